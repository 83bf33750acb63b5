//! Scenes that have lost and gained nodes, beside new ones of the same shape.

use kinetree::{Affine3, NodeId, Scene3, Transform3};

use crate::harness::{Workload, flatten};
use crate::support::Random;

/// One root, which holds subtrees of 1 to 19 nodes.
struct Level {
    scene: Scene3,
    root: NodeId,
    subtrees: Vec<NodeId>,
    random: Random,
}

impl Level {
    fn new(nodes: usize) -> Self {
        let (mut scene, mut random) = (Scene3::new(), Random(1));
        let root = scene.insert(None, random.transform()).unwrap();
        let mut level = Self { scene, root, subtrees: Vec::new(), random };
        while level.scene.len() < nodes {
            level.spawn();
        }
        level
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.random.between(0.0, limit as f32) as usize).min(limit - 1)
    }

    /// Depth first. Before each node it steps up for as long as a 0.45 chance holds.
    fn spawn(&mut self) {
        let top = self.scene.insert(Some(self.root), self.random.transform()).unwrap();
        self.subtrees.push(top);
        let mut path = vec![top];
        for _ in 0..self.below(19) {
            while path.len() > 1 && self.random.between(0.0, 1.0) < 0.45 {
                path.pop();
            }
            path.push(self.scene.insert(path.last().copied(), self.random.transform()).unwrap());
        }
    }

    /// Replaces 2% of the subtrees.
    fn churn(&mut self) {
        let count = self.subtrees.len().div_ceil(50);
        for _ in 0..count {
            let pick = self.below(self.subtrees.len());
            self.scene.remove(self.subtrees.swap_remove(pick)).unwrap();
        }
        (0..count).for_each(|_| self.spawn());
    }
}

pub fn churned(nodes: usize) -> Workload {
    let mut level = Level::new(nodes);
    for _ in 0..400 {
        level.churn();
        // As in the frames that are timed, everything moves.
        let (ids, locals) = by_index(&level.scene);
        level.scene.set_locals(&ids, &locals).unwrap();
        level.scene.solve();
    }
    beside_a_fresh_scene(level.scene)
}

pub fn with_a_hole(nodes: usize) -> Workload {
    let mut scene = Level::new(nodes).scene;
    let is_leaf = |&id: &NodeId| scene.children(id).unwrap().next().is_none();
    let leaf = scene.iter().skip(nodes / 2).find(is_leaf).unwrap();
    scene.remove(leaf).unwrap();
    beside_a_fresh_scene(scene)
}

fn by_index(scene: &Scene3) -> (Vec<NodeId>, Vec<Transform3>) {
    let ids = (0..scene.capacity()).filter_map(|index| scene.id_at(index));
    ids.map(|id| (id, scene.transform(id).unwrap())).unzip()
}

fn beside_a_fresh_scene(scene: Scene3) -> Workload {
    let mut fresh = Scene3::new();
    fresh.copy_subtree_from(&scene, scene.roots().next().unwrap(), None, |_, _| ()).unwrap();
    let mut workload = Workload::new(1);
    for (name, mut scene) in [("kinetree-scene", scene), ("kinetree-fresh", fresh)] {
        let (ids, locals) = by_index(&scene);
        // Other values at first, so that the check sees whether the scene took the new ones.
        scene.set_locals(&ids, &vec![Transform3::IDENTITY; ids.len()]).unwrap();
        scene.solve();
        workload.add(
            name,
            (scene, ids, locals),
            |(scene, ids, locals)| {
                scene.set_locals(ids, locals).unwrap();
                scene.solve();
            },
            |(scene, ..)| {
                let worlds: Vec<_> = scene.iter().map(|id| scene.world(id).unwrap()).collect();
                flatten(&worlds, Affine3::to_cols_array)
            },
        );
    }
    workload
}
