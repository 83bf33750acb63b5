//! Saved scenes live on as the originals do.

use std::collections::BTreeMap;
use std::sync::Mutex;

use kinetree::{
    Affine2, Affine3, Change, ChangeReader, DAffine2, DAffine3, DDim2, DDim3, DQuat, DRot2,
    DScene3, DTransform2, DTransform3, DVec2, DVec3, Dim2, Dim3, FixedScene2, FixedScene3,
    Growable, Inherit, Keep, Local, NodeId, Quat, Rot2, Scene, Scene2, Scene3, Space, Transform2,
    Transform3, Vec2, Vec3,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::text::to_bytes;

pub const JSON_2D: &str = include_str!("../fixtures/scene-1-2d.json");
pub const JSON_3D: &str = include_str!("../fixtures/scene-1-3d.json");
pub const QUOTED_2D: &str = include_str!("../fixtures/scene-2-2d.json");
pub const BYTES_2D: &[u8] = include_bytes!("../fixtures/scene-1-2d.postcard");
pub const BYTES_3D: &[u8] = include_bytes!("../fixtures/scene-1-3d.postcard");
pub const JSON_3D_F64: &str = include_str!("../fixtures/scene-1-3d-f64.json");
pub const BYTES_3D_F64: &[u8] = include_bytes!("../fixtures/scene-1-3d-f64.postcard");

pub fn id(text: &str) -> NodeId {
    serde_json::from_value(json!(text)).unwrap()
}

pub fn changes<D: Space>(
    scene: &mut Scene<D, Growable>,
    reader: &mut ChangeReader<Growable>,
) -> Vec<Change> {
    std::iter::from_fn(|| scene.poll_change(reader)).collect()
}

/// Through JSON, JSON with sorted keys, and postcard.
fn reloaded<T: DeserializeOwned>(value: &impl Serialize) -> [T; 3] {
    [
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap(),
        serde_json::from_value(serde_json::to_value(value).unwrap()).unwrap(),
        postcard::from_bytes(&to_bytes(value)).unwrap(),
    ]
}

/// `texts` holds versions 1 and 2.
fn check_fixture<D: Space>(
    texts: [&str; 2],
    bytes: &[u8],
    transform: D::Transform,
    affine: D::Affine,
) where
    Local<D>: Serialize + DeserializeOwned,
{
    let loaded = texts.map(|text| serde_json::from_str::<Scene<D, Growable>>(text).unwrap());
    for mut scene in loaded.into_iter().chain([postcard::from_bytes(bytes).unwrap()]) {
        let written: Value = serde_json::from_str(&serde_json::to_string(&scene).unwrap()).unwrap();
        assert_eq!(written, serde_json::from_str::<Value>(texts[1]).unwrap());
        assert_eq!(to_bytes(&scene), bytes);
        let (root, first, second) = (id("2v1"), id("5v0"), id("0v0"));
        assert!(scene.iter().eq([root, first, second]));
        for (node, parent, local, inherit) in [
            (root, None, transform.into(), Inherit::All),
            (first, Some(root), affine.into(), Inherit::Unscaled),
            (second, Some(root), transform.into(), Inherit::Translation),
        ] {
            let found = (scene.parent(node), scene.local(node), scene.inherit(node));
            assert_eq!(found, (Ok(parent), Ok(local), Ok(inherit)));
        }
        // The free slots in their order, and then a new one: slot 3 is retired.
        let next = [(); 3].map(|()| scene.insert(None, transform).unwrap());
        assert_eq!(next, ["4v150", "1v1", "6v0"].map(id));
    }
}

#[test]
fn the_fixtures_read_and_write_as_specified() {
    let flat = Transform2 {
        translation: Vec2::new(1.0, -0.0),
        rotation: Rot2::try_from_array([0.6, -0.8]).unwrap(),
        scale: Vec2::new(2.0, 3.0),
    };
    check_fixture::<Dim2>(
        [JSON_2D, QUOTED_2D],
        BYTES_2D,
        flat,
        Affine2::from_cols_array(&crate::counting()),
    );
    let solid = Transform3 {
        translation: Vec3::new(1.0, -0.0, 0.5),
        rotation: Quat::from_xyzw(1.0, 2.0, 3.0, 4.0),
        scale: Vec3::new(2.0, 3.0, -1.0),
    };
    let texts = [JSON_3D, include_str!("../fixtures/scene-2-3d.json")];
    check_fixture::<Dim3>(texts, BYTES_3D, solid, Affine3::from_cols_array(&crate::counting()));
}

#[test]
fn the_f64_fixtures_read_and_write_as_specified() {
    let flat = DTransform2 {
        translation: DVec2::new(149_597_870_700.001, -0.0),
        rotation: DRot2::try_from_array([0.6, -0.8]).unwrap(),
        scale: DVec2::new(2.0, 3.0),
    };
    let texts = [
        include_str!("../fixtures/scene-1-2d-f64.json"),
        include_str!("../fixtures/scene-2-2d-f64.json"),
    ];
    let bytes = include_bytes!("../fixtures/scene-1-2d-f64.postcard");
    check_fixture::<DDim2>(texts, bytes, flat, DAffine2::from_cols_array(&crate::counting()));
    let solid = DTransform3 {
        translation: flat.translation.extend(0.5),
        rotation: DQuat::from_xyzw(1.0, 2.0, 3.0, 4.0),
        scale: DVec3::new(2.0, 3.0, -1.0),
    };
    check_fixture::<DDim3>(
        [JSON_3D_F64, include_str!("../fixtures/scene-2-3d-f64.json")],
        BYTES_3D_F64,
        solid,
        DAffine3::from_cols_array(&crate::counting()),
    );
}

#[test]
fn an_f64_scene_keeps_every_bit() {
    let mut scene = DScene3::new();
    let local = DTransform3::from_xyz(1.0 / 7.0, 5e-324, f64::MAX);
    let root = scene.insert(None, local).unwrap();
    scene.insert(Some(root), local.to_affine()).unwrap();
    assert_eq!(reloaded::<DScene3>(&scene).map(|loaded| loaded.checksum()), [scene.checksum(); 3]);

    let read = |cos: f64| {
        let parts = json!({"translation": [0, 0], "rotation": [cos, 0], "scale": [1, 1]});
        let local = serde_json::from_value::<Local<DDim2>>(json!({"Transform": parts}));
        local.unwrap().to_transform().unwrap().rotation.cos()
    };
    assert_eq!([1.0 + 4e-15, 1.0 + 1e-13].map(read), [1.0 + 4e-15, 1.0]);
}

#[test]
fn a_compacted_scene_keeps_the_generation_that_new_slots_start_from() {
    let text = include_str!("../fixtures/scene-1-2d-compacted.json");
    let bytes = include_bytes!("../fixtures/scene-1-2d-compacted.postcard");
    let loaded: [Scene2; 2] =
        [serde_json::from_str(text).unwrap(), postcard::from_bytes(bytes).unwrap()];
    for mut scene in loaded {
        assert_eq!(json!(scene), text.replace(": 1,", ": 2,").parse::<Value>().unwrap());
        assert_eq!(to_bytes(&scene), bytes);
        let next = [(); 2].map(|()| scene.insert(None, Transform2::IDENTITY).unwrap());
        assert_eq!(next, ["0v1", "1v3"].map(id));
    }
    for (from, to, cause) in
        [("6", "7", "not an even generation"), ("6", "2147483650", "not an even generation")]
    {
        let error = serde_json::from_str::<Scene2>(&text.replace(from, to)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_scene_with_15_reused_slots_lives_on_as_the_original() {
    let mut scene = Scene3::new();
    let insert = |scene: &mut Scene3, parent, i: usize| {
        scene.insert(parent, Transform3::from_xyz(i as f32 / 7.0, -0.0, 1e-42)).unwrap()
    };
    let root = insert(&mut scene, None, 0);
    let mut ids: Vec<_> = (0..30).map(|i| insert(&mut scene, Some(root), i)).collect();
    (0..20).for_each(|i| assert_eq!(scene.remove(ids[i * 7 % 30]), Ok(1)));
    for i in 0..15 {
        let parent = if i % 3 == 0 { root } else { ids[ids.len() - 1] };
        ids.push(insert(&mut scene, Some(parent), i));
    }
    scene.set_scale(root, Vec3::new(1.0, 2.0, 3.0)).unwrap();
    scene.set_rotation(ids[30], Quat::from_xyzw(0.1, 0.2, 0.3, 0.9)).unwrap();
    scene.reparent(ids[31], None, Keep::World).unwrap();
    scene.set_inherit(ids[34], Inherit::Translation).unwrap();

    for fixed in reloaded::<FixedScene3<31>>(&scene) {
        assert_eq!(fixed.checksum(), scene.checksum());
        assert_eq!(to_bytes(&fixed), to_bytes(&scene));
    }
    for mut loaded in reloaded::<Scene3>(&scene) {
        let mut original = scene.clone();
        assert_eq!(loaded, original);
        assert_eq!(loaded.capacity(), 31);
        assert!(ids.iter().all(|&id| loaded.world(id) == original.world(id)));
        assert_eq!(loaded.solve().changed().len(), original.len());
        assert_eq!(loaded.solve().worlds(), original.solve().worlds());
        for i in 0..8 {
            assert_eq!(insert(&mut loaded, Some(root), i), insert(&mut original, Some(root), i));
        }
        assert_eq!(loaded.checksum(), original.checksum());
    }
}

#[test]
fn a_planar_rotation_keeps_its_rounding_and_any_other_length_is_normalised() {
    let read = |cos: f32| {
        let parts = json!({"translation": [0, 0], "rotation": [cos, 0], "scale": [1, 1]});
        let local = serde_json::from_value::<Local<Dim2>>(json!({"Transform": parts}));
        local.ok().map(|local| local.to_transform().unwrap().rotation.cos())
    };
    assert_eq!([1.000001, 1.001, 0.0].map(read), [Some(1.000001), Some(1.0), None]);
}

#[test]
fn an_empty_scene_and_a_cleared_one_load() {
    let mut scene = Scene2::new();
    assert!(reloaded::<FixedScene2<0>>(&scene).iter().all(|loaded| loaded.is_empty()));
    scene.insert(None, Transform2::IDENTITY).unwrap();
    scene.clear();
    assert_eq!(reloaded::<Scene2>(&scene).map(|loaded| loaded.checksum()), [scene.checksum(); 3]);
}

#[test]
fn an_id_can_be_a_key_and_a_bad_one_is_refused() {
    let names = BTreeMap::from([(id("3v0"), 1), (id("7v2147483647"), 2)]);
    assert_eq!(serde_json::to_string(&names).unwrap(), r#"{"3v0":1,"7v2147483647":2}"#);
    assert!(reloaded::<BTreeMap<NodeId, u8>>(&names).iter().all(|loaded| *loaded == names));
    assert_eq!(to_bytes(&id("3v2")), [3, 2]);
    for bad in ["", "3", "v", "3v", "-1v0", "3v0v0", "3v2147483648", "4294967295v0"] {
        let error = serde_json::from_value::<NodeId>(json!(bad)).unwrap_err();
        assert!(error.to_string().contains("node id"), "{error}");
    }
}

#[test]
fn a_load_reports_old_nodes_as_removed_even_where_the_id_comes_back() {
    let mut scene = Scene3::new();
    let old = [(); 9].map(|()| scene.insert(None, Transform3::IDENTITY).unwrap());
    let mut reader = ChangeReader::new();
    changes(&mut scene, &mut reader);
    scene.load(&mut postcard::Deserializer::from_bytes(BYTES_3D)).unwrap();
    let report = changes(&mut scene, &mut reader);
    let at = |change| report.iter().position(|&found| found == change).unwrap();
    assert_eq!(report.len(), old.len() + 3);
    assert!(old.iter().all(|&id| report.contains(&Change::Removed(id))));
    assert!(scene.iter().all(|id| at(Change::Removed(old[id.index()])) < at(Change::Added(id))));
    assert_eq!(to_bytes(&scene), BYTES_3D);
}

#[test]
fn a_long_chain_loads_on_a_stack_smaller_than_the_scene() {
    static LEVEL: Mutex<FixedScene3<4096>> = Mutex::new(FixedScene3::new());
    let parents: Vec<u32> = (1..4096).chain([u32::MAX]).collect();
    let locals = vec![Transform3::from_xyz(1.0, 0.0, 0.0); 4096];
    let saved = to_bytes(&Scene3::from_parents(&parents, &locals).unwrap());
    let work = move || {
        let level = &mut *LEVEL.lock().unwrap();
        level.load(&mut postcard::Deserializer::from_bytes(&saved)).unwrap();
        assert_eq!(level.solve().worlds()[0].translation().x, 4096.0);
    };
    std::thread::Builder::new().stack_size(64 << 10).spawn(work).unwrap().join().unwrap();
}
