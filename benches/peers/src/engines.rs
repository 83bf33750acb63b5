//! The two scene graphs among the peers, behind one small interface.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_tasks::{ComputeTaskPool, TaskPool};
use bevy_transform::prelude::*;
use bevy_transform::systems::{
    StaticTransformOptimizations, mark_dirty_trees, propagate_parent_transforms,
    sync_simple_transforms,
};
use kinetree::Transform3;
use scenix_scene::{SceneGraph, SceneNode};

use crate::harness::{flatten, without_last_row};
use crate::support::Tree;

/// Marks the entities that change, with their place in the list of new locals.
#[derive(Component)]
struct Animated(usize);

pub struct Bevy {
    world: World,
    schedule: Schedule,
    entities: Vec<Entity>,
    animated: QueryState<(&'static Animated, &'static mut Transform)>,
}

impl Bevy {
    pub fn local(local: &Transform3) -> Transform {
        let mut transform = Transform::from_translation(local.translation.to_array().into())
            .with_scale(local.scale.to_array().into());
        let rotation = &mut transform.rotation;
        [rotation.x, rotation.y, rotation.z, rotation.w] = local.rotation.to_array();
        transform
    }

    pub fn new(tree: &Tree, changing: &[usize]) -> Self {
        // Only its threaded systems pass over the subtrees that are still.
        ComputeTaskPool::get_or_init(TaskPool::default);
        let (mut world, mut entities) = (World::new(), Vec::new());
        for (&parent, local) in tree.parents.iter().zip(&tree.locals) {
            let mut entity = world.spawn(Self::local(local));
            if let Some(&parent) = entities.get(parent as usize) {
                entity.insert(ChildOf(parent));
            }
            entities.push(entity.id());
        }
        for (place, &node) in changing.iter().enumerate() {
            world.entity_mut(entities[node]).insert(Animated(place));
        }
        // Tracking static subtrees pays only when most of them are static.
        let is_sparse = changing.len() < entities.len() / 2;
        world.insert_resource(if is_sparse {
            StaticTransformOptimizations::Enabled
        } else {
            StaticTransformOptimizations::Disabled
        });
        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.add_systems(
            (mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms).chain(),
        );
        schedule.run(&mut world);
        let animated = world.query();
        Self { world, schedule, entities, animated }
    }

    pub fn update(&mut self, locals: &[Transform]) {
        self.world.clear_trackers();
        self.animated
            .iter_mut(&mut self.world)
            .for_each(|(place, mut transform)| *transform = locals[place.0]);
        self.schedule.run(&mut self.world);
    }

    pub fn worlds(&self) -> Vec<f32> {
        flatten(&self.entities, |&entity| {
            self.world.get::<GlobalTransform>(entity).unwrap().affine().to_cols_array()
        })
    }
}

pub struct Scenix {
    graph: SceneGraph,
    ids: Vec<scenix_core::NodeId>,
    changing: Vec<scenix_core::NodeId>,
}

impl Scenix {
    pub fn local(local: &Transform3) -> scenix_math::Transform {
        let vector = |v: kinetree::Vec3| scenix_math::Vec3::new(v.x, v.y, v.z);
        let [x, y, z, w] = local.rotation.to_array();
        scenix_math::Transform::new(
            vector(local.translation),
            scenix_math::Quat::new(x, y, z, w),
            vector(local.scale),
        )
    }

    pub fn new(tree: &Tree, changing: &[usize]) -> Self {
        let (mut graph, mut ids) = (SceneGraph::with_capacity(tree.parents.len()), Vec::new());
        for (&parent, local) in tree.parents.iter().zip(&tree.locals) {
            let node = SceneNode::empty("").transform(Self::local(local));
            ids.push(match ids.get(parent as usize) {
                Some(&parent) => graph.add_child(parent, node).unwrap(),
                None => graph.add(node),
            });
        }
        graph.update_world_transforms();
        Self { graph, changing: changing.iter().map(|&node| ids[node]).collect(), ids }
    }

    pub fn update(&mut self, locals: &[scenix_math::Transform]) {
        for (&id, &local) in self.changing.iter().zip(locals) {
            self.graph.set_local_transform(id, local).unwrap();
        }
        self.graph.update_world_transforms();
    }

    pub fn worlds(&self) -> Vec<f32> {
        flatten(&self.ids, |&id| {
            without_last_row(self.graph.world_matrix(id).unwrap().to_cols_array())
        })
    }
}
