//! Damaged saves are refused, and leave the scene as it was.

use kinetree::{
    ChangeReader, DDim3, DScene2, DScene3, Dim2, Dim3, FixedScene3, Growable, Local, Scene, Scene2,
    Scene3, Space,
};
use proptest::prelude::RngCore;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::scene::{
    BYTES_2D, BYTES_3D, BYTES_3D_F64, JSON_2D, JSON_3D, JSON_3D_F64, QUOTED_2D, changes, id,
};
use crate::text::to_bytes;

#[test]
fn an_error_names_its_cause() {
    for (path, value, cause) in [
        ("/format", json!(3), "format version 3"),
        ("/format", json!(0), "format version 0"),
        ("/space", json!("Dim2"), r#"space is "Dim2", not "Dim3""#),
        ("/table/2/node/parent", json!(5), "cycle"),
        ("/table/0/node/parent", json!(0), "node 0 is its own ancestor"),
        ("/table/0/node/parent", json!(1), "parent of node 0, 1, is not a node"),
        ("/table/0/node/parent", json!(6), "parent of node 0, 6, is not a node"),
        ("/table/0/node/parent", json!(u32::MAX), "is not a node"),
        ("/table/0/generation", json!(2), "slot 0 has a node but an even generation"),
        ("/table/1/generation", json!(3), "slot 1 has an odd generation but no node"),
        ("/table/5/node/local/Affine/3", json!(1e39), "node 5 holds NaN or infinity"),
        ("/table/5/node/inherit", json!("Scale"), "unknown variant `Scale`"),
        ("/table/5/node", json!({"Parent": 2}), "unknown field `Parent`"),
        ("/order/1", json!(2), "lists slot 2 twice"),
        ("/order/1", json!(3), "slot 3, which is retired or not in the table"),
        ("/order/1", json!(4_000_000_000_u32), "not in the table"),
        ("/order", json!([2, 5, 0, 4]), "leaves out slot 1"),
        ("", json!({"format": 1, "space": "Dim3", "table": []}), "missing field `order`"),
    ] {
        let mut data: Value = serde_json::from_str(JSON_3D).unwrap();
        *data.pointer_mut(path).unwrap() = value;
        let error = serde_json::from_value::<Scene3>(data).unwrap_err().to_string();
        assert!(error.contains(cause), "{path}: {error}");
    }
    let sorted: Value = serde_json::from_str(JSON_3D).unwrap();
    for (error, cause) in [
        (serde_json::from_value::<Scene2>(sorted).err(), "space"),
        (serde_json::from_str::<FixedScene3<5>>(JSON_3D).err(), "too many nodes"),
        (serde_json::from_str::<Scene3>(r#"{"table":[],"table":[]}"#).err(), "duplicate field"),
    ] {
        assert!(error.unwrap().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_scene_of_the_other_width_is_refused_by_name() {
    for (error, cause) in [
        (serde_json::from_str::<DScene3>(JSON_3D).err(), r#"space is "Dim3", not "DDim3""#),
        (serde_json::from_str::<DScene2>(JSON_2D).err(), r#"space is "Dim2", not "DDim2""#),
        (serde_json::from_str::<Scene3>(JSON_3D_F64).err(), r#"space is "DDim3", not "Dim3""#),
    ] {
        assert!(error.unwrap().to_string().contains(cause), "{cause}");
    }
    let refused = Some(postcard::Error::SerdeDeCustom);
    assert_eq!(postcard::from_bytes::<DScene3>(BYTES_3D).err(), refused);
    assert_eq!(postcard::from_bytes::<Scene3>(BYTES_3D_F64).err(), refused);
}

#[test]
fn a_length_in_the_data_reserves_nothing() {
    let claims_four_billion_slots = b"\x01\x04Dim3\xff\xff\xff\xff\x0f\x02\x00";
    let mut scene = Scene3::new();
    let loaded = scene.load(&mut postcard::Deserializer::from_bytes(claims_four_billion_slots));
    assert_eq!(loaded, Err(postcard::Error::DeserializeUnexpectedEnd));
    assert_eq!(scene.capacity(), 0);
}

/// Loads damaged copies of `saved` over a scene that has edits and changes pending.
fn fuzz<D: Space>(saved: &[u8], alphabet: &[u8], load: fn(&mut Scene<D, Growable>, &[u8]) -> bool)
where
    Local<D>: Serialize + DeserializeOwned,
{
    let pending = || {
        let (mut scene, mut reader) = (Scene::<D, Growable>::new(), ChangeReader::new());
        assert!(load(&mut scene, saved));
        changes(&mut scene, &mut reader);
        scene.remove(id("5v0")).unwrap();
        scene.solve();
        scene.insert(Some(id("0v0")), D::Transform::default()).unwrap();
        (scene, reader)
    };
    let before = pending().0;

    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let mut accepted = 0;
    for _ in 0..2000 {
        let mut data = saved.to_vec();
        for _ in 0..=below(2) {
            let (at, byte) = (below(data.len()), alphabet[below(alphabet.len())]);
            match below(8) {
                0 => data.insert(at, byte),
                1 => drop(data.remove(at)),
                _ => data[at] = byte,
            }
        }
        let (mut scene, reader) = pending();
        if load(&mut scene, &data) {
            accepted += 1;
            exercise(scene);
            continue;
        }
        let (mut untouched, its_reader) = pending();
        assert_eq!((to_bytes(&scene), scene.capacity()), (to_bytes(&before), before.capacity()));
        assert!(scene.solve().changed().eq(untouched.solve().changed()));
        assert_eq!(scene.solve().worlds(), untouched.solve().worlds());
        let [ours, theirs] = [(scene, reader), (untouched, its_reader)]
            .map(|(mut scene, mut reader)| changes(&mut scene, &mut reader));
        assert!(ours.len() == theirs.len() && ours.iter().all(|change| theirs.contains(change)));
    }
    assert!((20..1900).contains(&accepted), "{accepted}");
}

fn exercise<D: Space>(mut scene: Scene<D, Growable>)
where
    Local<D>: Serialize + DeserializeOwned,
{
    let again: Scene<D, Growable> = postcard::from_bytes(&to_bytes(&scene)).unwrap();
    assert_eq!(again.checksum(), scene.checksum());
    let ids: Vec<_> = scene.iter().collect();
    assert_eq!(scene.len(), ids.len());
    assert_eq!(scene.solve().changed().len(), ids.len());
    changes(&mut scene, &mut ChangeReader::new());
    for _ in 0..4 {
        let new = scene.insert(ids.last().copied(), D::Transform::default()).unwrap();
        assert!(!ids.contains(&new));
    }
    let total = scene.len();
    assert_eq!(ids.iter().filter_map(|&id| scene.remove(id).ok()).sum::<usize>(), total);
}

#[test]
fn damaged_data_gives_a_working_scene_or_changes_nothing() {
    fn binary<D: Space>(scene: &mut Scene<D, Growable>, data: &[u8]) -> bool
    where
        Local<D>: DeserializeOwned,
    {
        scene.load(&mut postcard::Deserializer::from_bytes(data)).is_ok()
    }
    let bytes = [0, 1, 2, 3, 4, 5, 6, 0x7f, 0x80, 0xff];
    fuzz::<Dim2>(BYTES_2D, &bytes, binary);
    fuzz::<Dim3>(BYTES_3D, &bytes, binary);
    fuzz::<DDim3>(BYTES_3D_F64, &bytes, binary);
    for text in [JSON_2D, QUOTED_2D] {
        fuzz::<Dim2>(text.as_bytes(), b"0123456-e,]} ", |scene, data| {
            scene.load(&mut serde_json::Deserializer::from_slice(data)).is_ok()
        });
    }
}

#[test]
fn a_failed_load_keeps_the_removals_of_slots_that_were_given_back() {
    let mut scene = kinetree::Scene3::new();
    let ids = [(); 2].map(|()| scene.insert(None, kinetree::Transform3::IDENTITY).unwrap());
    let mut cycle = serde_json::to_value(&scene).unwrap();
    *cycle.pointer_mut("/table/0/node/parent").unwrap() = json!(0);
    let mut reader = ChangeReader::new();
    while scene.poll_change(&mut reader).is_some() {}
    scene.clear();
    scene.compact(|_, _| ());
    let first = scene.poll_change(&mut reader);
    assert!(scene.load(cycle).is_err());
    let removals = ids.map(|id| Some(kinetree::Change::Removed(id)));
    assert_eq!(
        [first, scene.poll_change(&mut reader), scene.poll_change(&mut reader)],
        [removals[1], removals[0], None]
    );
}

#[test]
fn rebuilding_over_a_node_in_its_last_generation_is_refused() {
    let (root, local) = (kinetree::solver::NO_PARENT, kinetree::Transform3::IDENTITY);
    let mut scene = FixedScene3::<2>::from_parents(&[root, 0], &[local; 2]).unwrap();
    let mut worn = serde_json::to_value(&scene).unwrap();
    *worn.pointer_mut("/table/1/generation").unwrap() = json!(u32::MAX);
    scene.load(worn).unwrap();
    let before = scene.clone();
    // Removing node 1 retires its slot, so no new node can have that index.
    assert_eq!(scene.rebuild(&[root, 0], &[local; 2]), Err(kinetree::SceneError::Full));
    assert_eq!(scene, before);
    scene.rebuild(&[root], &[local]).unwrap();
    assert!(scene.iter().map(|id| id.index()).eq([0]));
}
