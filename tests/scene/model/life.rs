//! What happens between the model's edits: copies, reordering, compaction, rollback, saving, and a renderer's look.

use std::collections::BTreeMap;
use std::mem::swap;

use kinetree::{Change, ChangeReader, Fixed, NodeId, Scene, SceneError};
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
    Rollback(Way),
    Reload,
    /// The renderer applies only the start of the report.
    Glance,
    Look,
    Interpolate,
}

#[derive(Clone, Copy, Debug)]
pub enum Way {
    Restore,
    RestoreFromGrowable,
    CloneFrom,
    Assign,
    /// The branch becomes the scene, and the scene a branch, with no copy made.
    Swap,
}

pub fn any_event() -> impl Strategy<Value = Event> {
    use Event::*;
    let events = vec![
        Copy,
        CopyFromSnapshot,
        MoveBefore,
        Compact,
        Snapshot,
        Snapshot,
        Snapshot,
        Rollback(Way::Restore),
        Rollback(Way::Restore),
        Rollback(Way::RestoreFromGrowable),
        Rollback(Way::CloneFrom),
        Rollback(Way::Assign),
        Rollback(Way::Swap),
        Reload,
        Glance,
        Look,
        Look,
        Look,
        Look,
        Interpolate,
    ];
    prop_oneof![1 => Just(Nothing), 1 => prop::sample::select(events)]
}

pub struct World<'a, D: TestSpace> {
    pub fixed: &'a mut Scene<D, Fixed<CAPACITY>>,
    pub growable: &'a mut Graph<D>,
    pub model: &'a mut Forest<NodeId>,
    pub issued: &'a mut Vec<NodeId>,
    /// The nodes that the fixed scene's next solve must start from.
    pub edited: &'a mut Vec<NodeId>,
}

/// Which thing, such as a mesh, each node stands for. No two insertions make the same one.
type Things = BTreeMap<NodeId, u32>;

/// All of a [`World`], put aside. Play goes on from any of them, so they come to lie on different branches.
#[derive(Clone)]
struct Branch<D: TestSpace> {
    fixed: Scene<D, Fixed<CAPACITY>>,
    growable: Graph<D>,
    model: Forest<NodeId>,
    issued: Vec<NodeId>,
    edited: Vec<NodeId>,
    things: Things,
}

pub struct Life<D: TestSpace> {
    branches: Vec<Branch<D>>,
    things: Things,
    things_made: u32,
    reader: ChangeReader<Fixed<CAPACITY>>,
    /// All that a renderer knows, from the change report alone: ids, things and worlds.
    mirror: BTreeMap<usize, (NodeId, u32, Vec<u64>)>,
}

impl<D: TestSpace> Life<D> {
    pub fn new(
        fixed: &Scene<D, Fixed<CAPACITY>>,
        growable: &Graph<D>,
        model: &Forest<NodeId>,
    ) -> Self {
        let things: Things = fixed.iter().zip(0..).collect();
        let branch = Branch {
            fixed: fixed.clone(),
            growable: growable.clone(),
            model: model.clone(),
            issued: fixed.iter().collect(),
            edited: fixed.iter().collect(),
            things: things.clone(),
        };
        Self {
            branches: vec![branch; 3],
            things_made: things.len() as u32,
            things,
            reader: ChangeReader::new(),
            mirror: BTreeMap::new(),
        }
    }

    pub fn take(&mut self, event: Event, picks: [usize; 2], mut world: World<'_, D>) {
        self.things.retain(|&id, _| world.growable.contains(id));
        for id in world.growable.iter() {
            self.things_made += 1;
            self.things.entry(id).or_insert(self.things_made);
        }
        let pick = |model: &Forest<NodeId>, pick: usize| {
            model.0.get(pick % (model.0.len() + 1)).map(|node| node.id)
        };
        let [first, second] = picks.map(|number| pick(world.model, number));
        let branch = &mut self.branches[picks[1] % 3];
        match (event, first, pick(&branch.model, picks[0])) {
            (Event::Copy, Some(top), _) => world.copy(None, &world.model.clone(), top, second),
            (Event::CopyFromSnapshot, _, Some(top)) => {
                world.copy(Some(&branch.growable), &branch.model, top, second)
            }
            (Event::MoveBefore, Some(id), _) => world.move_before(id, second),
            (Event::Compact, ..) => world.compact(&mut self.things),
            (Event::Snapshot, ..) => {
                branch.fixed.clone_from(world.fixed);
                branch.growable.clone_from(world.growable);
                (branch.model, branch.issued) = (world.model.clone(), world.issued.clone());
                (branch.edited, branch.things) = (world.edited.clone(), self.things.clone());
                if picks[0] % 2 == 0 {
                    // Another renderer looks at it.
                    let mut reader = ChangeReader::new();
                    while branch.fixed.poll_change(&mut reader).is_some() {}
                    branch.growable.solve();
                    branch.edited.clear();
                }
            }
            (Event::Rollback(way), ..) => world.roll_back(way, branch, &mut self.things),
            #[cfg(feature = "serde")]
            (Event::Reload, ..) => {
                if picks[0] % 2 == 0 {
                    D::reload(world.fixed, world.growable);
                } else {
                    let mut loaded = Scene::default();
                    D::reload(&mut loaded, world.growable);
                    *world.fixed = loaded;
                }
                world.edited.extend(world.fixed.iter());
            }
            (Event::Glance, ..) => self.apply_changes(&mut world, 1 + picks[0] % 8),
            (Event::Look, ..) => self.look(world),
            (Event::Interpolate, ..) => world.check_both_ends(branch, &self.things),
            _ => {}
        }
    }

    fn apply_changes(&mut self, world: &mut World<'_, D>, most: usize) {
        world.edited.clear();
        for _ in 0..most {
            let Some(change) = world.fixed.poll_change(&mut self.reader) else { return };
            let (id, known) = match change {
                Change::Added(id) => (id, None),
                Change::Moved(id) | Change::Removed(id) => (id, Some(id)),
                _ => unreachable!(),
            };
            let shown = self.mirror.remove(&id.index());
            assert_eq!(shown.as_ref().map(|shown| shown.0), known, "{change:?}");
            if change != Change::Removed(id) {
                let thing = shown.map_or(self.things[&id], |shown| shown.1);
                self.mirror
                    .insert(id.index(), (id, thing, D::bits(world.fixed.world(id).unwrap())));
            }
        }
    }

    fn look(&mut self, mut world: World<'_, D>) {
        self.apply_changes(&mut world, usize::MAX);
        let mut fresh = world.growable.clone();
        let solved = fresh.solve();
        let want = solved.iter().map(|(id, &at)| (id.index(), (id, self.things[&id], D::bits(at))));
        assert_eq!(self.mirror, want.collect());
        assert_eq!(world.fixed.solve().worlds(), solved.worlds());
    }
}

impl<D: TestSpace> World<'_, D> {
    fn roll_back(&mut self, way: Way, branch: &mut Branch<D>, things: &mut Things) {
        let checksum = branch.growable.checksum();
        match way {
            Way::Restore | Way::RestoreFromGrowable => {
                let state = |scene: &Graph<D>, id| {
                    let parent = scene.parent(id).ok()?.map(NodeId::index);
                    Some((parent, format!("{:?}", scene.local(id)), scene.inherit(id)))
                };
                let (ours, theirs) = (&*self.growable, &branch.growable);
                self.edited.retain(|&id| ours.contains(id) && theirs.contains(id));
                self.edited
                    .extend(theirs.iter().filter(|&id| state(theirs, id) != state(ours, id)));
                match way {
                    Way::Restore => self.fixed.restore(&branch.fixed).unwrap(),
                    _ => self.fixed.restore(theirs).unwrap(),
                }
                self.growable.restore(theirs).unwrap();
            }
            Way::CloneFrom => {
                self.fixed.clone_from(&branch.fixed);
                self.growable.clone_from(&branch.growable);
                self.edited.clone_from(&branch.edited);
            }
            Way::Assign => {
                Branch { fixed: *self.fixed, growable: *self.growable, edited: *self.edited, .. } =
                    branch.clone();
            }
            Way::Swap => {
                swap(self.fixed, &mut branch.fixed);
                swap(self.growable, &mut branch.growable);
                swap(self.edited, &mut branch.edited);
                swap(self.model, &mut branch.model);
                swap(self.issued, &mut branch.issued);
                return swap(things, &mut branch.things);
            }
        }
        assert_eq!(self.fixed.checksum(), checksum);
        (*self.model, *self.issued) = (branch.model.clone(), branch.issued.clone());
        things.clone_from(&branch.things);
    }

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

    fn compact(&mut self, things: &mut Things) {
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
        *things = things.iter().map(|(id, &thing)| (renamed[id], thing)).collect();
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

    /// At 0 each thing that was there is where it was, whatever its id is now. At 1 every node is where it is.
    fn check_both_ends(&self, previous: &Branch<D>, things: &Things) {
        let [mut start, mut end] = [[D::Affine::default(); CAPACITY]; 2];
        self.growable.interpolate(&previous.growable, 0.0, &mut start).unwrap();
        self.fixed.interpolate(&previous.growable, 1.0, &mut end).unwrap();
        let check = |drawn: D::Affine, model: &Forest<NodeId>, id| {
            let error = model.world(Some(id)).distance(D::model(drawn));
            assert!(error <= D::tolerance(2e-6) * reach(model, id));
        };
        for (&id, thing) in things {
            check(end[id.index()], self.model, id);
            if let Some((&old, _)) = previous.things.iter().find(|old| old.1 == thing) {
                check(start[id.index()], &previous.model, old);
            }
        }
    }
}
