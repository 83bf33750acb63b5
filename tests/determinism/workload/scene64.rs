//! Scenes in f64, and their export to f32.

use kinetree::{
    Affine2, Affine3, DDim2, DDim3, DTransform2, DTransform3, Fixed, Inherit, Keep, NodeId, Scene,
    Space,
};

use super::hasher::{Hasher, add};

const NODES: usize = 6;

type Small<D> = Scene<D, Fixed<NODES>>;

/// Fills the low bits of a widened f32.
const FILL: f64 = 0.999_999_999_123_456_7;

pub fn in_2d(h: &mut Hasher) {
    let parts = |h: &mut Hasher, reach: f64| {
        let DTransform2 { translation, rotation, scale } = h.transform2().as_dtransform2();
        let translation = translation * reach;
        (DTransform2 { translation, rotation, scale: scale * FILL }, translation, rotation)
    };
    edits::<DDim2>(h, parts, |h, scene, id, affines| {
        let mut seen = [Affine2::IDENTITY; NODES];
        add!(h: scene.write_relative(id, &mut seen), &seen, affines.map(|affine| affine.to_cols_array()));
        add!(h: scene.world_rotation(id).map(|rotation| rotation.to_array()));
    });
}

pub fn in_3d(h: &mut Hasher) {
    let parts = |h: &mut Hasher, reach: f64| {
        let DTransform3 { translation, rotation, scale } = h.transform3().as_dtransform3();
        let translation = translation * reach;
        (DTransform3 { translation, rotation, scale: scale * FILL }, translation, rotation)
    };
    edits::<DDim3>(h, parts, |h, scene, id, affines| {
        let mut seen = [Affine3::IDENTITY; NODES];
        add!(h: scene.write_relative(id, &mut seen), &seen, affines.map(|affine| affine.to_cols_array()));
        add!(h: scene.world_rotation(id).map(|rotation| rotation.to_array()));
    });
}

#[inline(never)]
fn edits<D: Space>(
    h: &mut Hasher,
    parts: impl Fn(&mut Hasher, f64) -> (D::Transform, D::Vector, D::Rotation),
    look: impl Fn(&mut Hasher, &Small<D>, NodeId, [D::Affine; 3]),
) {
    let (mut scene, mut previous) = (Small::<D>::new(), Small::<D>::new());
    for round in 0..200 {
        let reach =
            [FILL, FILL, FILL, 1.5e11, 1e-160, 1e160][h.below(if round < 150 { 4 } else { 6 })];
        let (other, (local, point, turn)) = (scene.id_at(h.below(NODES)), parts(h, reach));
        let Some(id) = scene.id_at(h.below(NODES)) else {
            add!(h: scene.insert(other, local).map(|id| id.index()));
            continue;
        };
        let outcome = match h.below(12) {
            0 => scene.remove(id).map(drop),
            1 | 2 => scene.reparent(id, other, Keep::World),
            3 => scene.set_world(id, D::Affine::from(local)),
            4 => scene.set_world_translation(id, point),
            5 => scene.set_world_rotation(id, turn),
            6 => scene.rotate_around(id, point, turn),
            7 => scene.rotate_around_world(id, point, turn),
            8 | 9 => scene.set_inherit(
                id,
                [Inherit::All, Inherit::Translation, Inherit::Unscaled][h.below(3)],
            ),
            _ => scene.set_local(id, local),
        };
        let mut drawn = [D::Affine::default(); NODES];
        add!(h: outcome, scene.checksum(), scene.interpolate(&previous, 0.3, &mut drawn));
        if round % 3 == 0 {
            scene.solve();
            previous.clone_from(&scene);
        }
        if let (Ok(world), Ok(relative)) = (scene.world(id), scene.relative(id, other)) {
            look(h, &scene, id, [world, relative, drawn[id.index()]]);
        }
    }
}
