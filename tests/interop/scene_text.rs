//! Scenes keep their bits in text, whoever reads or rewrites it.

use kinetree::{
    Affine2, Affine3, Angle, DAffine2, DAffine3, DDim2, DDim3, DQuat, DRot2, DTransform2,
    DTransform3, DVec2, DVec3, Dim2, Dim3, Growable, Local, Quat, Rot2, Scene, Scene2, Scene3,
    Space, Transform2, Transform3, Vec2, Vec3,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::scene::{JSON_2D, JSON_3D, id};
use crate::text::{journeys, random, with_fractions};

fn check_bits<D: Space>(count: usize, mut local: impl FnMut(usize) -> Local<D>)
where
    Local<D>: Serialize + DeserializeOwned,
{
    let (mut scene, mut last) = (Scene::<D, Growable>::new(), None);
    for i in 0..count {
        last = Some(scene.insert(last.filter(|_| i % 4 != 0), local(i)).unwrap());
    }
    for (way, loaded) in journeys(&scene) {
        let changed = scene.iter().filter(|&id| loaded.local(id) != scene.local(id)).count();
        assert_eq!((changed, loaded.checksum()), (0, scene.checksum()), "{way}");
    }
}

macro_rules! keeps_its_bits {
    ($test:ident, $count:expr, $float:ident, $space:ty, $affine:ident, |$next:ident| $transform:expr) => {
        #[test]
        fn $test() {
            // The last is the f32 whose shortest text changes if it is read as an f64 first.
            let edges = [-0.0, $float::MAX, $float::from_bits(1), 1e22, 1e23, 7.038531e-26];
            let mut random = random();
            check_bits::<$space>($count, |i| {
                let mut $next = || (random() * 1e3) as $float;
                match (edges.get(i), i % 8) {
                    (Some(&edge), _) => $affine::from_cols_array(&[edge; _LEN]).into(),
                    (_, 0) => $affine::from_cols_array(&[(); _LEN].map(|()| $next())).into(),
                    _ => $transform.into(),
                }
            });
            const _LEN: usize = size_of::<$affine>() / size_of::<$float>();
        }
    };
}

keeps_its_bits!(a_dscene3_keeps_its_bits, 10_000, f64, DDim3, DAffine3, |next| DTransform3 {
    translation: DVec3::new(next(), next(), next()),
    rotation: DQuat::from_xyzw(next(), next(), next(), next()),
    scale: DVec3::new(next(), next(), next()),
});
keeps_its_bits!(a_scene3_keeps_its_bits, 500, f32, Dim3, Affine3, |next| Transform3 {
    translation: Vec3::new(next(), next(), next()),
    rotation: Quat::from_xyzw(next(), next(), next(), next()),
    scale: Vec3::new(next(), next(), next()),
});
keeps_its_bits!(a_dscene2_keeps_its_bits, 500, f64, DDim2, DAffine2, |next| DTransform2 {
    translation: DVec2::new(next(), next()),
    rotation: DRot2::from_angle(Angle::from_degrees_f64(next())),
    scale: DVec2::new(next(), next()),
});
keeps_its_bits!(a_scene2_keeps_its_bits, 500, f32, Dim2, Affine2, |next| Transform2 {
    translation: Vec2::new(next(), next()),
    rotation: Rot2::from_angle(Angle::from_degrees(next())),
    scale: Vec2::new(next(), next()),
});

#[test]
fn version_1_loads_with_every_integer_written_as_a_float() {
    for text in [JSON_2D, include_str!("../fixtures/scene-1-2d-compacted.json")] {
        let rewritten = with_fractions(&text.parse().unwrap());
        assert!(rewritten.contains(r#""format":1.0"#));
        let [clean, loaded] = [text, &rewritten].map(serde_json::from_str::<Scene2>);
        assert_eq!(loaded.unwrap().checksum(), clean.unwrap().checksum());
    }
}

#[test]
fn an_integer_that_is_not_whole_or_in_range_is_refused() {
    for path in ["/format", "/start", "/order/0", "/table/0/generation", "/table/0/node/parent"] {
        for bad in [json!(1.5), json!(-1), json!(-1.0), json!(1_u64 << 32), json!(1e10)] {
            let mut data: Value = JSON_3D.parse().unwrap();
            *data.pointer_mut(path).unwrap() = bad;
            let error = serde_json::from_value::<Scene3>(data).unwrap_err().to_string();
            assert!(error.contains("a whole number from 0 to 4294967295"), "{path}: {error}");
        }
    }
}

#[test]
fn a_float_may_be_typed_with_or_without_quotes() {
    let saved = json!(serde_json::from_str::<Scene3>(JSON_3D).unwrap());
    let load = |x: Value| {
        let mut data = saved.clone();
        *data.pointer_mut("/table/2/node/local/Transform/translation/0").unwrap() = x;
        let scene = serde_json::from_value::<Scene3>(data).map_err(|error| error.to_string());
        scene.map(|scene| scene.transform(id("2v1")).unwrap().translation.x)
    };
    for five in [json!(5), json!(5.0), json!("5"), json!("+0.5E1"), json!(" 5.0 ")] {
        assert_eq!(load(five), Ok(5.0));
    }
    for bad in [json!("NaN"), json!("inf"), json!("1e39"), json!(1e39), json!("1,5"), json!("")] {
        assert!(load(bad).unwrap_err().contains("a finite number"));
    }
}

#[test]
fn the_version_may_come_after_the_table() {
    let scene: Scene3 = serde_json::from_str(JSON_3D).unwrap();
    for saved in [JSON_3D.parse().unwrap(), json!(scene)] {
        let fields = saved.as_object().unwrap().iter().rev();
        let fields: Vec<_> = fields.map(|(key, value)| format!("{key:?}:{value}")).collect();
        let loaded: Scene3 = serde_json::from_str(&format!("{{{}}}", fields.join(","))).unwrap();
        assert_eq!(loaded.checksum(), scene.checksum());
    }
}
