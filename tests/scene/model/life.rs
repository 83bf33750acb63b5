//! What happens between the model's edits: copies, reordering, compaction, rollback, saving, and a renderer's look.

use std::collections::BTreeMap;

use kinetree::{Change, Fixed, NodeId, Scene, SceneError};
use proptest::prelude::*;

use super::{CAPACITY, reach};
use crate::spaces::{Graph, TestSpace};
use crate::support::tree::{Forest, Node};

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Nothing,
    Copy,
    CopyFromSnapshot,
    MoveBefore,
    Compact,
    Snapshot,
    Restore,
    Reload,
    Look,
    Interpolate,
}

pub fn any_event() -> impl Strategy<Value = Event> {
    use Event::*;
    let events = vec![
        Copy,
        CopyFromSnapshot,
        MoveBefore,
        Compact,
        Snapshot,
        Restore,
        Reload,
        Look,
        Look,
        Interpolate,
    ];
    prop_oneof![2 => Just(Nothing), 1 => prop::sample::select(events)]
}

pub struct World<'a, D: TestSpace> {
    pub fixed: &'a mut Scene<D, Fixed<CAPACITY>>,
    pub growable: &'a mut Graph<D>,
    pub model: &'a mut Forest<NodeId>,
    pub issued: &'a mut Vec<NodeId>,
    /// The nodes that the fixed scene's next solve must start from.
    pub edited: &'a mut Vec<NodeId>,
}

pub struct Life<D: TestSpace> {
    /// Two snapshots, so that a restore can go forward too, each with its model and the ids issued by then.
    snapshots: [(Graph<D>, Forest<NodeId>, Vec<NodeId>); 2],
    /// All that a renderer knows, from the change report alone.
    mirror: BTreeMap<usize, (NodeId, Vec<u64>)>,
}

impl<D: TestSpace> Life<D> {
    pub fn new(scene: &Graph<D>, model: &Forest<NodeId>) -> Self {
        let snapshots = [(); 2].map(|()| (scene.clone(), model.clone(), scene.iter().collect()));
        Self { snapshots, mirror: BTreeMap::new() }
    }

    pub fn take(&mut self, event: Event, picks: [usize; 2], mut world: World<'_, D>) {
        let pick = |model: &Forest<NodeId>, pick: usize| {
            model.0.get(pick % (model.0.len() + 1)).map(|node| node.id)
        };
        let [first, second] = picks.map(|number| pick(world.model, number));
        let (snapshot, its_model, its_ids) = &mut self.snapshots[picks[1] % 2];
        match (event, first, pick(its_model, picks[0])) {
            (Event::Copy, Some(top), _) => world.copy(None, &world.model.clone(), top, second),
            (Event::CopyFromSnapshot, _, Some(top)) => {
                world.copy(Some(snapshot), its_model, top, second)
            }
            (Event::MoveBefore, Some(id), _) => world.move_before(id, second),
            (Event::Compact, ..) => world.compact(),
            (Event::Snapshot, ..) => {
                snapshot.clone_from(world.growable);
                (*its_model, *its_ids) = (world.model.clone(), world.issued.clone());
                if picks[0] % 2 == 0 {
                    snapshot.solve();
                }
            }
            (Event::Restore, ..) => {
                let state = |scene: &Graph<D>, id| {
                    let parent = scene.parent(id).ok()?.map(NodeId::index);
                    Some((parent, format!("{:?}", scene.local(id)), scene.inherit(id)))
                };
                world.edited.retain(|&id| world.growable.contains(id));
                world.edited.extend(
                    snapshot.iter().filter(|&id| state(snapshot, id) != state(world.growable, id)),
                );
                assert_eq!(
                    [world.fixed.restore(snapshot), world.growable.restore(snapshot)],
                    [Ok(()); 2]
                );
                assert_eq!(world.fixed.checksum(), snapshot.checksum());
                (*world.model, *world.issued) = (its_model.clone(), its_ids.clone());
                world.edited.retain(|&id| snapshot.contains(id));
            }
            #[cfg(feature = "serde")]
            (Event::Reload, ..) => {
                D::reload(world.fixed, world.growable);
                world.edited.extend(world.fixed.iter());
            }
            (Event::Look, ..) => self.look(world),
            (Event::Interpolate, ..) => world.check_both_ends(snapshot, its_model),
            _ => {}
        }
    }

    fn look(&mut self, world: World<'_, D>) {
        while let Some(change) = world.fixed.poll_change() {
            let (id, known) = match change {
                Change::Added(id) => (id, None),
                Change::Moved(id) | Change::Removed(id) => (id, Some(id)),
                _ => unreachable!(),
            };
            assert_eq!(self.mirror.remove(&id.index()).map(|(id, _)| id), known, "{change:?}");
            if change != Change::Removed(id) {
                self.mirror.insert(id.index(), (id, D::bits(world.fixed.world(id).unwrap())));
            }
        }
        world.edited.clear();
        let mut fresh = world.growable.clone();
        let (fresh, solved) = fresh.solve_shared();
        let want = fresh.iter().map(|id| (id.index(), (id, D::bits(solved.world(id).unwrap()))));
        assert_eq!(self.mirror, want.collect());
        assert_eq!(world.fixed.solve().worlds(), solved.worlds());
    }
}

impl<D: TestSpace> World<'_, D> {
    fn copy(
        &mut self,
        source: Option<&Graph<D>>,
        from: &Forest<NodeId>,
        top: NodeId,
        parent: Option<NodeId>,
    ) {
        let originals = [vec![top], from.descendants(Some(top))].concat();
        let mut pairs = Vec::new();
        let record = |old, new| pairs.push((old, new));
        let outcome = match source {
            Some(source) => self.fixed.copy_subtree_from(source, top, parent, record),
            None => self.fixed.copy_subtree(top, parent, record),
        };
        if self.model.0.len() + originals.len() > CAPACITY {
            return assert_eq!((outcome, pairs), (Err(SceneError::Full), vec![]));
        }
        let source = source.cloned().unwrap_or_else(|| self.growable.clone());
        assert_eq!(self.growable.copy_subtree_from(&source, top, parent, |_, _| ()), outcome);
        assert_eq!(outcome, Ok(pairs[0].1));
        assert!(pairs.iter().map(|pair| pair.0).eq(originals));
        for &(old, id) in &pairs {
            let original = from.get(old).unwrap().clone();
            let copied_parent = pairs.iter().find(|pair| Some(pair.0) == original.parent);
            let parent = copied_parent.map_or(parent, |pair| Some(pair.1));
            assert!(!self.issued.contains(&id));
            self.model.0.push(Node { id, parent, ..original });
            self.issued.push(id);
            self.edited.push(id);
        }
    }

    fn compact(&mut self) {
        let mut pairs = Vec::new();
        self.fixed.compact(|old, new| pairs.push((old, new)));
        self.growable.compact(|_, _| ());
        assert!(pairs.iter().map(|pair| pair.0).eq(self.model.descendants(None)));
        assert!(pairs.iter().map(|pair| pair.1.index()).eq(0..self.growable.capacity()));
        for &(old, new) in pairs.iter().filter(|(old, new)| old != new) {
            assert!(old.index() != new.index() && !self.issued.contains(&new));
            self.issued.push(new);
            self.edited.push(new);
        }
        let renamed: BTreeMap<_, _> = pairs.into_iter().collect();
        for node in &mut self.model.0 {
            (node.id, node.parent) = (renamed[&node.id], node.parent.map(|id| renamed[&id]));
        }
    }

    fn move_before(&mut self, id: NodeId, sibling: Option<NodeId>) {
        let parent_of = |id| self.model.get(id).unwrap().parent;
        let is_allowed = sibling.is_none_or(|sibling| parent_of(sibling) == parent_of(id));
        let want = if is_allowed { Ok(()) } else { Err(SceneError::NotSiblings) };
        assert_eq!(
            [self.fixed.move_before(id, sibling), self.growable.move_before(id, sibling)],
            [want; 2]
        );
        if is_allowed && sibling != Some(id) {
            let nodes = &mut self.model.0;
            let node = nodes.remove(nodes.iter().position(|node| node.id == id).unwrap());
            let place = nodes.iter().position(|node| Some(node.id) == sibling);
            nodes.insert(place.unwrap_or(nodes.len()), node);
        }
    }

    /// At 0 each node that was there is where it was, and at 1 every node is where it is.
    fn check_both_ends(&self, previous: &Graph<D>, its_model: &Forest<NodeId>) {
        for (fraction, model) in [(0.0, its_model), (1.0, self.model)] {
            let mut worlds = [D::Affine::default(); CAPACITY];
            self.fixed.interpolate(previous, fraction, &mut worlds).unwrap();
            for id in self.fixed.iter().filter(|&id| model.get(id).is_some()) {
                let error = model.world(Some(id)).distance(D::model(worlds[id.index()]));
                assert!(error <= D::tolerance(2e-6) * reach(model, id));
            }
        }
    }
}
