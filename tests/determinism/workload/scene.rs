//! Scene edits and solves, and the solver on slices.

use kinetree::rig::{RigSpace, TwoBoneIk};
use kinetree::{
    Affine3, Dim2, Dim3, Fixed, Inherit, Keep, Local, Scene, Space, Transform3, solver,
};

use super::hasher::{Bits, Hasher, add};

const NODES: usize = 36;

pub fn in_2d(h: &mut Hasher) {
    edits::<Dim2>(h, Hasher::transform2, Hasher::vec2, Hasher::rot2);
}

pub fn in_3d(h: &mut Hasher) {
    edits::<Dim3>(h, Hasher::transform3, Hasher::vec3, Hasher::quat);
}

fn edits<D>(
    h: &mut Hasher,
    transform: fn(&mut Hasher) -> D::Transform,
    vector: fn(&mut Hasher) -> D::Vector,
    rotation: fn(&mut Hasher) -> D::Rotation,
) where
    D: Space<Transform: Bits, Affine: Bits, Vector: Bits>,
{
    let mut scene = Scene::<D, Fixed<NODES>>::new();
    for round in 0..1500 {
        let (other, local) = (scene.id_at(h.below(NODES)), transform(h));
        let Some(id) = scene.id_at(h.below(NODES)) else {
            add!(h: scene.insert(other, local).map(|id| id.index()));
            continue;
        };
        let (point, turn) = (vector(h), rotation(h));
        let outcome = match h.below(24) {
            0 => scene.remove(id).map(drop),
            1..=3 => scene.reparent(id, other, Keep::World),
            4 => scene.reparent(id, other, Keep::Local),
            5 => scene.set_world(id, D::Affine::from(local)),
            6 => scene.set_translation(id, point),
            7 => scene.set_rotation(id, turn),
            8 => scene.set_scale(id, point),
            9 => scene.rotate(id, turn),
            10 => scene.rotate_local(id, turn),
            11 => scene.rotate_around(id, point, turn),
            12 => scene.rotate_around_world(id, point, turn),
            _ => scene.set_local(id, local),
        };
        add!(h: outcome, scene.world(id), scene.relative(id, other), scene.transform_point(other, id, point), scene.transform_vector(id, other, point));
        match scene.local(id) {
            Ok(Local::Transform(transform)) => h.add(transform),
            local => h.add(local.map(|local| local.to_affine())),
        }
        // Runs of frequent and of rare solves, for the sparse path and the dense one.
        if round / 100 % 2 == 0 || round % 25 == 0 {
            let solved = scene.solve();
            solved.changed().for_each(|id| h.add((id.index(), solved.world(id))));
        }
    }
    h.add(scene.solve().worlds());
}

pub fn inheritance_2d(h: &mut Hasher) {
    inheritance::<Dim2>(h, Hasher::transform2, Hasher::vec2, Hasher::rot2);
}

pub fn inheritance_3d(h: &mut Hasher) {
    inheritance::<Dim3>(h, Hasher::transform3, Hasher::vec3, Hasher::quat);
}

fn inheritance<D>(
    h: &mut Hasher,
    transform: fn(&mut Hasher) -> D::Transform,
    vector: fn(&mut Hasher) -> D::Vector,
    rotation: fn(&mut Hasher) -> D::Rotation,
) where
    D: RigSpace<Affine: Bits, Rotation: Bits>,
{
    const COUNT: usize = 16;
    let mut scene = Scene::<D, Fixed<COUNT>>::new();
    for round in 0..400 {
        let (other, local) = (scene.id_at(h.below(COUNT)), transform(h));
        let Some(id) = scene.id_at(h.below(COUNT)) else {
            add!(h: scene.insert(other, local).map(|id| id.index()));
            continue;
        };
        let (point, turn) = (vector(h), rotation(h));
        let outcome = match h.below(12) {
            0 => scene.set_inherit(id, Inherit::All),
            1 => scene.set_inherit(id, Inherit::Translation),
            2 | 3 => scene.set_inherit(id, Inherit::Unscaled),
            4 => scene.reparent(id, other, Keep::World),
            5 => scene.set_world(id, D::Affine::from(local)),
            6 => scene.set_world_translation(id, point),
            7 | 8 => scene.set_world_rotation(id, turn),
            9 => scene.rotate_around_world(id, point, turn),
            _ => scene.set_local(id, local),
        };
        let parent = |id| scene.parent(id).ok().flatten();
        if let Some(limb) = parent(id).and_then(|elbow| Some([parent(elbow)?, elbow, id])) {
            let ik = TwoBoneIk::<D>::from_pole_vector(vector(h));
            h.add(ik.apply_to_scene(&mut scene, limb, point).map(drop));
        }
        add!(h: outcome, scene.world(id), scene.world_rotation(id), scene.relative(id, other));
        if round % 5 == 0 {
            h.add(scene.solve().worlds());
        }
    }
}

pub fn slices(h: &mut Hasher) {
    let mut worlds = [Affine3::IDENTITY; NODES];
    for count in 0..=NODES {
        let parents: [u32; NODES] =
            core::array::from_fn(|i| (h.below(i + 1) as u32).wrapping_sub(1));
        let mut locals = [(); NODES].map(|()| h.transform3());
        locals[h.below(NODES)].rotation *= h.magnitude();
        let parent = h.transform3().to_affine();
        add!(h: solver::solve(&parents[..count], &locals[..count], &mut worlds[..count]), &worlds);
        add!(h: solver::solve_children(&parent, &locals[..count], &mut worlds[..count]), &worlds);
        let (flat, depths, count) =
            ([(); NODES / 3].map(|()| h.transform2()), h.vec3().to_array(), count / 3);
        add!(h: solver::solve_planar_children(&parent, &flat[..count], &depths, &mut worlds[..3 * count]), &worlds);
    }
}

/// Just large enough for the solver to work on two parts in turns, where the target has SIMD.
pub fn large_trees(h: &mut Hasher) {
    const COUNT: usize = 131;
    let mut worlds = [Affine3::IDENTITY; COUNT];
    let mut parents = [solver::NO_PARENT; COUNT];
    let mut locals = [Transform3::IDENTITY; COUNT];
    for _ in 0..4 {
        for i in 1..COUNT {
            parents[i] = if i % 10 == 0 { 0 } else { (i - 1 - h.below(i % 10)) as u32 };
            locals[i] = h.transform3();
        }
        solver::solve(&parents, &locals, &mut worlds).unwrap();
        h.add(&worlds[..]);
    }
}

pub fn checksums(h: &mut Hasher) {
    checksums_in::<Dim2>(h, Hasher::transform2);
    checksums_in::<Dim3>(h, Hasher::transform3);
}

fn checksums_in<D: Space>(h: &mut Hasher, transform: fn(&mut Hasher) -> D::Transform) {
    use kinetree::Inherit::{All, Translation, Unscaled};
    const SLOTS: usize = 12;
    let mut scene = Scene::<D, Fixed<SLOTS>>::new();
    for _ in 0..300 {
        let (other, local) = (scene.id_at(h.below(SLOTS)), transform(h));
        let outcome = match (scene.id_at(h.below(SLOTS)), h.below(5)) {
            (None, _) => scene.insert(other, local).map(drop),
            (Some(id), 0) => scene.remove(id).map(drop),
            (Some(id), 1) => scene.reparent(id, other, Keep::Local),
            (Some(id), 2) => scene.set_inherit(id, [All, Translation, Unscaled][h.below(3)]),
            (Some(id), 3) => scene.set_local(id, D::Affine::from(local)),
            (Some(id), _) => scene.set_local(id, local),
        };
        add!(h: outcome, scene.checksum());
    }
}

pub fn between_steps(h: &mut Hasher) {
    let mut scene = kinetree::FixedScene3::<8>::new();
    let root = scene.insert(None, h.transform3()).unwrap();
    let limb = scene.insert(Some(root), h.transform3()).unwrap();
    let (start, mut worlds) = (scene.clone(), [Affine3::IDENTITY; 8]);
    for _ in 0..20 {
        let copy = scene.copy_subtree(root, Some(limb), |_, _| ()).unwrap();
        let previous = scene.clone();
        scene.set_local(root, h.transform3()).unwrap();
        scene.set_local(limb, h.transform3().to_affine() * h.transform3().to_affine()).unwrap();
        scene.reparent(copy, None, Keep::Local).unwrap();
        add!(h: scene.interpolate(&previous, h.unit().abs(), &mut worlds), &worlds);
        add!(h: scene.restore(&start), scene.checksum());
    }
}

pub fn instances(h: &mut Hasher) {
    let mut worlds = [Affine3::IDENTITY; 4 * 13];
    for _ in 0..8 {
        let mut locals = [(); 4 * 13].map(|()| h.transform3());
        locals[h.below(4 * 13)].rotation *= h.magnitude();
        add!(h: solver::solve_instances(&[solver::NO_PARENT, 0, 1, 0], &locals, &mut worlds), &worlds);
    }
}

pub fn compaction(h: &mut Hasher) {
    const SLOTS: usize = 12;
    let mut scene = kinetree::FixedScene3::<SLOTS>::new();
    for _ in 0..200 {
        let (other, local) = (scene.id_at(h.below(SLOTS)), h.transform3());
        match (other, h.below(8)) {
            (_, 0) => scene.compact(|old, new| h.add((old.index(), new.index()))),
            (Some(id), 1) => h.add(scene.remove(id)),
            _ => h.add(scene.insert(other, local).map(drop)),
        }
        add!(h: scene.checksum(), scene.solve().worlds());
    }
}
