//! `set_locals` has a way for each size and shape. All of them leave what single edits would.

use std::collections::{BTreeSet, HashSet};

use kinetree::solver::NO_PARENT;
use kinetree::{
    Change, ChangeReader, Growable, Inherit, Keep, Local, NodeId, Placement, Quat, Scene3,
    SceneError, Transform3, Vec3,
};

use crate::spaces::{Graph, TestSpace, in_every_space};

const SIZES: [usize; 9] = [2, 4, 6, 23, 64, 128, 129, 150, 333];

fn local<D: TestSpace>(i: usize) -> D::Transform {
    let wave = |k: usize| ((i * 97 + k * 41) as f64).sin();
    D::planar([wave(0), wave(1)], 180.0 * wave(2), [1.0, 1.0 + 0.1 * wave(3)])
}

fn parents(nodes: usize) -> Vec<u32> {
    let parent = |i: u32| if i % 37 == 0 { NO_PARENT } else { i - 1 - i % 37 / 4 };
    (0..nodes as u32).map(parent).collect()
}

fn by_index<D: TestSpace>(scene: &Graph<D>) -> Vec<NodeId> {
    (0..scene.capacity()).filter_map(|index| scene.id_at(index)).collect()
}

#[derive(Clone, Copy, Debug)]
enum Event {
    Nothing,
    Edit,
    Insert,
    Remove,
    LateParent,
    Unscale,
    Compact,
    Rollback,
}

const EVENTS: [Event; 8] = {
    use Event::*;
    [Nothing, Edit, Insert, Remove, LateParent, Unscale, Compact, Rollback]
};

/// A scene, and a renderer that follows it.
struct Watched<D: TestSpace> {
    scene: Graph<D>,
    snapshot: Graph<D>,
    reader: ChangeReader<Growable>,
}

impl<D: TestSpace> Watched<D> {
    fn new(nodes: usize) -> Result<Self, SceneError> {
        let scene = Graph::<D>::from_parents(&parents(nodes), &vec![D::at(1.0, 2.0); nodes])?;
        let mut watched = Self { snapshot: scene.clone(), scene, reader: ChangeReader::new() };
        watched.changes();
        Ok(watched)
    }

    fn changes(&mut self) -> HashSet<Change> {
        std::iter::from_fn(|| self.scene.poll_change(&mut self.reader)).collect()
    }

    fn apply(&mut self, event: Event) -> Result<(), SceneError> {
        let (ids, scene) = (by_index(&self.scene), &mut self.scene);
        let middle = ids[ids.len() / 2];
        match event {
            Event::Nothing => {}
            Event::Edit => scene.set_local(middle, D::affine(local::<D>(7)))?,
            Event::Insert => drop(scene.insert(Some(middle), local::<D>(8))?),
            Event::Remove | Event::Compact if ids.len() == 1 => {}
            Event::Remove => drop(scene.remove(middle)?),
            Event::LateParent => {
                let parent = scene.insert(None, local::<D>(9))?;
                scene.reparent(middle, Some(parent), Keep::Local)?;
            }
            Event::Unscale => scene.set_inherit(middle, Inherit::Unscaled)?,
            Event::Compact => scene.compact(|_, _| ()),
            Event::Rollback => scene.restore(&self.snapshot)?,
        }
        Ok(())
    }

    fn nodes(&self) -> Vec<(Local<D>, Vec<u64>)> {
        let node = |id| (self.scene.local(id).unwrap(), D::bits(self.scene.world(id).unwrap()));
        self.scene.iter().map(node).collect()
    }

    /// What a solve reports, which must come parents first.
    fn solve(&mut self) -> BTreeSet<NodeId> {
        let (scene, solved) = self.scene.solve_shared();
        let mut waiting: BTreeSet<_> = solved.changed().collect();
        let changed = waiting.clone();
        for id in solved.changed() {
            assert!(scene.parent(id).unwrap().is_none_or(|parent| !waiting.contains(&parent)));
            assert!(waiting.remove(&id));
        }
        changed
    }
}

/// Sets the locals of the nodes that `pick` keeps, between two events.
fn compare<D: TestSpace, P: Placement<Space = D>>(
    nodes: usize,
    [before, after]: [Event; 2],
    pick: fn(&[NodeId]) -> &[NodeId],
    local: fn(usize) -> P,
) -> Result<(), SceneError> {
    let (mut bulk, mut single) = (Watched::<D>::new(nodes)?, Watched::<D>::new(nodes)?);
    bulk.apply(before)?;
    single.apply(before)?;
    let all = by_index(&bulk.scene);
    let (ids, case) = (pick(&all), format!("{nodes} nodes, {before:?}, {after:?}"));
    let locals: Vec<_> = (0..ids.len()).map(local).collect();
    bulk.scene.set_locals(ids, &locals)?;
    ids.iter().zip(locals).try_for_each(|(&id, local)| single.scene.set_local(id, local))?;
    bulk.apply(after)?;
    single.apply(after)?;
    assert!(bulk.nodes() == single.nodes(), "{case}");
    // A poll solves too, so half of the cases leave it to that.
    if (before as usize + after as usize + nodes) % 2 == 0 {
        assert_eq!(bulk.solve(), single.solve(), "{case}");
    }
    assert_eq!(bulk.changes(), single.changes(), "{case}");
    assert!(bulk.solve().is_empty() && bulk.nodes() == single.nodes(), "{case}");
    assert_eq!(bulk.scene.checksum(), single.scene.checksum(), "{case}");
    Ok(())
}

in_every_space! {
    fn setting_every_local_is_like_single_edits<D>() {
        for nodes in SIZES {
            for events in EVENTS.iter().flat_map(|&before| EVENTS.map(|after| [before, after])) {
                compare::<D, _>(nodes, events, |all| all, local::<D>)?;
                compare::<D, _>(nodes, events, |all| all, |i| D::affine(local::<D>(i)))?;
            }
        }
    }

    fn setting_a_short_run_is_like_single_edits<D>() {
        let middle: fn(&[NodeId]) -> &[NodeId] = |all| &all[all.len() / 2 - 5..][..12];
        for events in EVENTS.iter().flat_map(|&before| EVENTS.map(|after| [before, after])) {
            compare::<D, _>(333, events, middle, local::<D>)?;
            compare::<D, _>(333, events, middle, |i| D::affine(local::<D>(i)))?;
        }
    }

    fn a_fault_anywhere_changes_and_reports_nothing<D>() {
        for (nodes, count) in SIZES.map(|nodes| (nodes, nodes)).into_iter().chain([(333, 12)]) {
            let mut watched = Watched::<D>::new(nodes)?;
            let (ids, before) = (&by_index(&watched.scene)[..count], watched.nodes());
            let mut later = watched.scene.clone();
            later.clear();
            for at in 0..count {
                let (mut stale, mut locals) = (ids.to_vec(), vec![local::<D>(1); count]);
                stale[at] = later.insert(None, local::<D>(1))?;
                assert_eq!(watched.scene.set_locals(&stale, &locals), Err(SceneError::StaleId(stale[at])));
                locals[at] = [D::at(f64::NAN, 0.0), D::turned(f64::NAN), D::scaled(1.0, f64::INFINITY)][at % 3];
                assert_eq!(watched.scene.set_locals(ids, &locals), Err(SceneError::NonFinite));
            }
            assert!(watched.nodes() == before && watched.solve().is_empty() && watched.changes().is_empty());
        }
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_refused_load_leaves_every_node_to_be_reported() -> Result<(), SceneError> {
    let mut scene = Scene3::from_parents(&parents(6), &[Transform3::IDENTITY; 6])?;
    let saved = serde_json::to_string(&scene).unwrap();
    for length in (0..saved.len()).step_by(7) {
        let ids = by_index(&scene);
        scene.set_locals(&ids, &[Transform3::from_xyz(1.0, 0.0, 0.0); 6])?;
        assert!(scene.load(&mut serde_json::Deserializer::from_str(&saved[..length])).is_err());
        assert!(scene.solve().changed().eq(ids));
    }
    Ok(())
}

#[test]
fn odd_rotations_and_worlds_that_overflow_are_stored_too() -> Result<(), SceneError> {
    for nodes in SIZES {
        let mut scene = Scene3::from_parents(&parents(nodes), &vec![Transform3::IDENTITY; nodes])?;
        let (ids, mut locals) =
            (by_index(&scene), vec![Transform3::from_xyz(1.0, 0.0, 0.0); nodes]);
        locals[0].rotation = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0);
        for (scale, second) in [(1.0, Ok(2.0)), (1e30, Err(SceneError::NonFinite))] {
            [locals[0].scale, locals[1].scale] = [Vec3::splat(scale); 2];
            scene.set_locals(&ids, &locals)?;
            assert_eq!(scene.world(ids[1]).map(|world| world.translation().x), second);
            assert!(ids.iter().zip(&locals).all(|(&id, &local)| scene.transform(id) == Ok(local)));
        }
    }
    Ok(())
}
