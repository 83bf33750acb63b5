//! Random sequences of every edit, valid and not, against a naive float64 tree.

mod life;

use std::collections::BTreeSet;

use kinetree::{DVec3, Fixed, Inherit, Keep, Local, NodeId, Scene, SceneError, Storage};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::spaces::{Graph, TestSpace, in_every_space};
use crate::support::matrix::{Matrix, assert_near};
use crate::support::seeded;
use crate::support::tree::{Forest, Node, orthogonal_factor};

const CAPACITY: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Insert,
    Remove,
    Reparent(Keep),
    SetLocal,
    SetLocals,
    SetWorld,
    SetWorldTranslation,
    SetWorldRotation,
    SetInherit(Inherit),
    SetTranslation,
    SetRotation,
    SetScale,
    Rotate,
    RotateLocal,
    RotateAround,
    RotateAroundWorld,
    Clear,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Transform,
    Sheared,
    Flat,
    NonFinite,
}

#[derive(Clone, Debug)]
struct Step<D: TestSpace> {
    action: Action,
    picks: [usize; 2],
    form: Form,
    values: [D::Transform; 2],
    then_solve: bool,
    then: life::Event,
}

fn any_step<D: TestSpace>(action: impl Strategy<Value = Action>) -> impl Strategy<Value = Step<D>> {
    let form = prop_oneof![24 => Just(Form::Transform), 5 => Just(Form::Sheared), 1 => Just(Form::Flat), 2 => Just(Form::NonFinite)];
    (
        action,
        [0..1000usize, 0..1000],
        form,
        [D::any_transform(), D::any_transform()],
        any::<bool>(),
        life::any_event(),
    )
        .prop_map(|(action, picks, form, values, then_solve, then)| Step {
            action,
            picks,
            form,
            values,
            then_solve,
            then,
        })
}

fn any_action() -> impl Strategy<Value = Action> {
    use Action::*;
    let common = vec![
        Insert,
        Insert,
        Insert,
        Remove,
        Reparent(Keep::Local),
        Reparent(Keep::World),
        Reparent(Keep::World),
        SetLocal,
        SetLocals,
        SetWorld,
        SetWorldTranslation,
        SetWorldRotation,
        SetInherit(Inherit::All),
        SetInherit(Inherit::Translation),
        SetInherit(Inherit::Unscaled),
        SetTranslation,
        SetRotation,
        SetScale,
        Rotate,
        RotateLocal,
        RotateAround,
        RotateAroundWorld,
    ];
    prop_oneof![150 => prop::sample::select(common), 1 => Just(Clear)]
}

/// A step with its ids and values worked out.
struct Call<D: TestSpace> {
    action: Action,
    id: NodeId,
    parent: Option<NodeId>,
    batch: Vec<NodeId>,
    local: Local<D>,
    /// The local's parts, or for a sheared one, those of its first factor.
    transform: D::Transform,
    form: Form,
}

impl<D: TestSpace> Call<D> {
    fn new(step: &Step<D>, model: &Forest<NodeId>, issued: &[NodeId]) -> Self {
        let live: Vec<NodeId> =
            model.0.iter().map(|node| node.id).collect::<BTreeSet<_>>().into_iter().collect();
        let choose = |pick: usize| {
            if pick % 10 == 0 || live.is_empty() {
                issued[pick / 10 % issued.len()]
            } else {
                live[pick % live.len()]
            }
        };
        let (translation, rotation, scale) = D::parts(step.values[0]);
        let spoiled = D::vector(DVec3::new(1.0, [f64::NAN, f64::INFINITY][step.picks[0] % 2], 1.0));
        let transform = match step.form {
            Form::Flat => D::transform(translation, rotation, D::vector(DVec3::new(0.0, 1.5, 1.0))),
            Form::NonFinite => D::transform(spoiled, D::about_z(f64::NAN), spoiled),
            _ => D::transform(translation, rotation, scale),
        };
        let local = match step.form {
            Form::Sheared => Local::Affine(D::affine(transform) * D::affine(step.values[1])),
            _ => Local::Transform(transform),
        };
        let id = choose(step.picks[0]);
        let batch = live.iter().copied().filter(|&other| other > id).take(step.picks[1] % CAPACITY);
        let parent = (step.picks[1] % 7 != 0).then(|| choose(step.picks[1]));
        Self {
            action: step.action,
            id,
            parent,
            batch: [id].into_iter().chain(batch).collect(),
            local,
            transform,
            form: step.form,
        }
    }

    fn apply<S: Storage>(&self, scene: &mut Scene<D, S>) -> Result<Option<NodeId>, SceneError> {
        let (id, (translation, rotation, scale)) = (self.id, D::parts(self.transform));
        match self.action {
            Action::Insert => return scene.insert(self.parent, self.local).map(Some),
            Action::Remove => scene.remove(id).map(drop)?,
            Action::Reparent(keep) => scene.reparent(id, self.parent, keep)?,
            Action::SetLocal => scene.set_local(id, self.local)?,
            Action::SetLocals => match self.local {
                Local::Transform(transform) => {
                    scene.set_locals(&self.batch, &vec![transform; self.batch.len()])?
                }
                Local::Affine(affine) => {
                    scene.set_locals(&self.batch, &vec![affine; self.batch.len()])?
                }
            },
            Action::SetWorld => scene.set_world(id, self.local.to_affine())?,
            Action::SetWorldTranslation => scene.set_world_translation(id, translation)?,
            Action::SetWorldRotation => scene.set_world_rotation(id, rotation)?,
            Action::SetInherit(inherit) => scene.set_inherit(id, inherit)?,
            Action::SetTranslation => scene.set_translation(id, translation)?,
            Action::SetRotation => scene.set_rotation(id, rotation)?,
            Action::SetScale => scene.set_scale(id, scale)?,
            Action::Rotate => scene.rotate(id, rotation)?,
            Action::RotateLocal => scene.rotate_local(id, rotation)?,
            Action::RotateAround => scene.rotate_around(id, translation, rotation)?,
            Action::RotateAroundWorld => scene.rotate_around_world(id, translation, rotation)?,
            Action::Clear => scene.clear(),
        }
        Ok(None)
    }

    fn edits_one_part(&self) -> bool {
        use Action::*;
        [SetTranslation, SetRotation, SetWorldRotation, SetScale, Rotate, RotateLocal]
            .contains(&self.action)
    }

    /// Every reason for refusing the call. The scene may name any of them.
    fn faults(&self, model: &Forest<NodeId>) -> Vec<SceneError> {
        use Action::*;
        let is_reparent = matches!(self.action, Reparent(_));
        let id = (![Insert, Clear].contains(&self.action)).then_some(self.id);
        let parent = self.parent.filter(|_| self.action == Insert || is_reparent);
        let stale = id.into_iter().chain(parent).filter(|&id| model.get(id).is_none());
        let mut faults: Vec<_> = stale.map(SceneError::StaleId).collect();
        if !faults.is_empty() {
            return faults;
        }
        let node = id.and_then(|id| model.get(id));
        let inverted = match self.action {
            _ if node.is_some_and(|node| node.inherit != Inherit::All) => None,
            SetWorld | SetWorldTranslation | SetWorldRotation | RotateAroundWorld => {
                node.unwrap().parent
            }
            Reparent(Keep::World) if parent != node.unwrap().parent => parent,
            _ => None,
        };
        let checks = [
            (
                SceneError::NonFinite,
                self.form == Form::NonFinite
                    && !is_reparent
                    && !matches!(self.action, Remove | Clear | SetInherit(_)),
            ),
            (SceneError::Full, self.action == Insert && model.0.len() == CAPACITY),
            (SceneError::Cycle, is_reparent && model.lineage(parent).contains(&self.id)),
            (SceneError::SingularParent, model.is_flat(inverted)),
            (
                SceneError::Sheared,
                self.edits_one_part() && shear(node.unwrap().local) > D::tolerance(1e-5),
            ),
        ];
        faults.extend(checks.into_iter().filter(|check| check.1).map(|check| check.0));
        faults
    }

    /// Applies a valid call to the model, and returns the nodes that get a new local.
    /// `old` is the scene's own split of the local, since a mirror can be put on any axis.
    fn apply_to_model(
        &self,
        model: &mut Forest<NodeId>,
        inserted: Option<NodeId>,
        old: Option<D::Transform>,
    ) -> Vec<NodeId> {
        let (given, is_flat) = (D::model(self.local), self.form == Form::Flat);
        match self.action {
            Action::Insert => model.0.push(Node {
                id: inserted.unwrap(),
                parent: self.parent,
                local: given,
                is_flat,
                inherit: Inherit::All,
            }),
            Action::SetInherit(inherit) => {
                model.get_mut(self.id).inherit = inherit;
                return vec![self.id];
            }
            Action::Remove => drop(model.remove(self.id)),
            Action::Clear => model.0.clear(),
            Action::SetLocals => {
                for &id in &self.batch {
                    let node = model.get_mut(id);
                    (node.local, node.is_flat) = (given, is_flat);
                }
                return self.batch.clone();
            }
            _ => {
                let new = self.new_local(model, old.unwrap_or_default());
                let node = model.get_mut(self.id);
                (node.local, node.is_flat) = new;
                if let Action::Reparent(_) = self.action {
                    model.reparent(self.id, self.parent);
                }
                return vec![self.id];
            }
        }
        inserted.into_iter().collect()
    }

    fn new_local(&self, model: &Forest<NodeId>, old: D::Transform) -> (Matrix, bool) {
        let node = model.get(self.id).unwrap();
        let split = |transform| {
            let ((translation, rotation, scale), (origin, still, unit)) =
                (D::parts(transform), D::parts(Default::default()));
            [(translation, still, unit), (origin, rotation, unit), (origin, still, scale)]
                .map(|(t, r, s)| D::model(D::transform(t, r, s)))
        };
        let ([t, r, s], [new_t, new_r, new_s]) = (split(old), split(self.transform));
        let under = |parent, world| model.frame(self.id, parent).inverse().unwrap() * world;
        let (world, is_flat) = (model.world(Some(self.id)), self.form == Form::Flat);
        let orbit = new_t * new_r * new_t.inverse().unwrap_or(new_t);
        match self.action {
            Action::Reparent(Keep::World) if self.parent != node.parent => {
                (under(self.parent, world), model.is_flat(Some(self.id)))
            }
            Action::SetLocal => (D::model(self.local), is_flat),
            Action::SetWorld => (under(node.parent, D::model(self.local)), is_flat),
            Action::SetWorldTranslation => {
                let (place, old) = (under(node.parent, new_t).column(3), node.local.column(3));
                (
                    Matrix::translation([0, 1, 2].map(|i| place[i] - old[i])) * node.local,
                    node.is_flat,
                )
            }
            // `old` has the rotation that the scene chose, which `assert_world_rotation` judges.
            Action::SetWorldRotation => (t * r * s, node.is_flat),
            Action::SetTranslation => (new_t * t.inverse().unwrap() * node.local, node.is_flat),
            Action::SetRotation => (t * new_r * s, node.is_flat),
            Action::SetScale => (t * r * new_s, is_flat),
            Action::Rotate => (t * new_r * r * s, node.is_flat),
            Action::RotateLocal => (t * r * new_r * s, node.is_flat),
            Action::RotateAround => (orbit * node.local, node.is_flat),
            Action::RotateAroundWorld => (under(node.parent, orbit * world), node.is_flat),
            _ => (node.local, node.is_flat),
        }
    }
}

/// The largest cosine between two axes.
fn shear(matrix: Matrix) -> f64 {
    let dot = |a, b| (0..3).map(|r| matrix.column(a)[r] * matrix.column(b)[r]).sum::<f64>();
    let cosine = |(a, b)| dot(a, b).abs() / (dot(a, a) * dot(b, b)).sqrt();
    [(0, 1), (0, 2), (1, 2)].map(cosine).into_iter().fold(0.0, f64::max)
}

/// The largest matrix met on the way down, which sets the size of a world's rounding errors.
fn reach(model: &Forest<NodeId>, id: NodeId) -> f64 {
    let step = |id| {
        model.frame(id, model.get(id).unwrap().parent).size() * model.get(id).unwrap().local.size()
    };
    model.lineage(Some(id)).into_iter().map(step).fold(1.0, f64::max)
}

/// Without its stretch, the node's world has the axes of the given rotation, each up to a mirror.
fn assert_world_rotation<D: TestSpace>(scene: &Graph<D>, model: &Forest<NodeId>, call: &Call<D>) {
    let turn = |rotation| {
        let (origin, _, unit) = D::parts(Default::default());
        D::model(D::transform(origin, rotation, unit))
    };
    let (node, want) = (model.get(call.id).unwrap(), turn(D::parts(call.transform).1));
    assert_near(turn(scene.world_rotation(call.id).unwrap()), want, D::tolerance(1e-5));
    if !node.is_flat {
        let world = model.frame(call.id, node.parent) * D::model(scene.local(call.id).unwrap());
        let mirrors = want.inverse().unwrap() * orthogonal_factor(world);
        assert_near(
            mirrors,
            Matrix::scale([0, 1, 2].map(|i| mirrors.0[i][i].signum())),
            D::tolerance(1e-5),
        );
    }
}

fn assert_same_tree<D: TestSpace>(scene: &Graph<D>, model: &Forest<NodeId>, focus: NodeId) {
    assert_eq!(scene.len(), model.0.len());
    assert_eq!(scene.iter().collect::<Vec<_>>(), model.descendants(None));
    assert_eq!(scene.roots().collect::<Vec<_>>(), model.children(None));
    assert!(model.0.iter().all(|node| scene.parent(node.id) == Ok(node.parent)));
    assert!(model.0.iter().all(|node| scene.inherit(node.id) == Ok(node.inherit)));
    assert_eq!(scene.contains(focus), model.get(focus).is_some());
    if scene.contains(focus) {
        assert_eq!(scene.children(focus).unwrap().collect::<Vec<_>>(), model.children(Some(focus)));
        assert_eq!(
            scene.descendants(focus).unwrap().collect::<Vec<_>>(),
            model.descendants(Some(focus))
        );
        assert_eq!(
            scene.ancestors(focus).unwrap().collect::<Vec<_>>(),
            model.lineage(Some(focus))[1..]
        );
    }
}

fn run_steps<D: TestSpace>(steps: &[Step<D>]) {
    // The fixed scene is solved now and then, and the growable one never.
    let (mut fixed, mut growable) = (Scene::<D, Fixed<CAPACITY>>::new(), Graph::<D>::new());
    let first = fixed.insert(None, D::Transform::default()).unwrap();
    assert_eq!(growable.insert(None, D::Transform::default()), Ok(first));
    let mut model = Forest(vec![Node {
        id: first,
        parent: None,
        local: Matrix::identity(),
        is_flat: false,
        inherit: Inherit::All,
    }]);
    let (mut issued, mut edited) = (vec![first], vec![first]);
    let mut life = life::Life::new(&fixed, &growable, &model);

    for step in steps {
        let call = Call::new(step, &model, &issued);
        let (before, faults) = (fixed.clone(), call.faults(&model));
        let outcome = call.apply(&mut fixed);
        if outcome != Err(SceneError::Full) && !faults.contains(&SceneError::Full) {
            assert_eq!(call.apply(&mut growable), outcome);
        }
        match outcome {
            Err(error) => {
                assert!(
                    faults.contains(&error),
                    "{error:?} for {:?}, not one of {faults:?}",
                    call.action
                );
                assert_eq!(fixed, before);
            }
            Ok(inserted) => {
                assert_eq!(faults, [], "{:?} was accepted", call.action);
                assert!(inserted.is_none_or(|id| !issued.contains(&id)));
                issued.extend(inserted);
                let mut old = before.local(call.id).ok().and_then(|local| local.to_transform());
                if call.action == Action::SetWorldRotation {
                    let (translation, _, scale) = D::parts(old.unwrap());
                    let rotation = D::parts(fixed.transform(call.id).unwrap()).1;
                    old = Some(D::transform(translation, rotation, scale));
                    assert_world_rotation(&growable, &model, &call);
                }
                for id in call.apply_to_model(&mut model, inserted, old) {
                    // Each edit is judged alone: the model goes on from what the scene stored.
                    let (stored, parent) =
                        (fixed.local(id).unwrap(), model.get(id).unwrap().parent);
                    let gain =
                        if matches!(call.action, Action::SetWorld | Action::SetWorldTranslation) {
                            reach(&model, id) * model.frame(id, parent).inverse().unwrap().size()
                        } else {
                            1.0
                        };
                    assert_near(
                        D::model(stored),
                        model.get(id).unwrap().local,
                        D::tolerance(2e-6) * gain,
                    );
                    if [Action::SetWorld, Action::Reparent(Keep::World)].contains(&call.action)
                        && Ok(stored) != before.local(id)
                    {
                        assert!(
                            matches!(stored, Local::Transform(_))
                                || shear(D::model(stored)) > D::tolerance(1e-6)
                        );
                    }
                    model.get_mut(id).local = D::model(stored);
                    edited.push(id);
                }
            }
        }
        let world = life::World {
            fixed: &mut fixed,
            growable: &mut growable,
            model: &mut model,
            issued: &mut issued,
            edited: &mut edited,
        };
        life.take(step.then, step.picks, world);
        assert_eq!(fixed, growable);
        assert_eq!(fixed.checksum(), growable.checksum());
        assert_same_tree(&growable, &model, call.id);

        if step.then_solve {
            let changed: Vec<NodeId> = fixed.solve().changed().collect();
            let mut want: Vec<NodeId> = model.0.iter().map(|node| node.id).collect();
            want.retain(|&id| model.lineage(Some(id)).iter().any(|above| edited.contains(above)));
            assert_eq!(changed.len(), want.len());
            for id in want {
                let place = changed.iter().position(|&other| other == id).unwrap();
                assert!(
                    fixed
                        .parent(id)
                        .unwrap()
                        .is_none_or(|parent| !changed[place..].contains(&parent))
                );
            }
            edited.clear();
        }
        let mut full = growable.clone();
        let full = full.solve();
        for &Node { id, .. } in &model.0 {
            let world = full.world(id).unwrap();
            assert!(
                model.world(Some(id)).distance(D::model(world))
                    <= D::tolerance(2e-6) * reach(&model, id)
            );
            assert_eq!(D::bits(fixed.world(id).unwrap()), D::bits(world));
            assert_eq!(D::bits(growable.world(id).unwrap()), D::bits(world));
        }
    }
}

in_every_space! {
    fn any_sequence_of_edits_matches_the_model<D>() {
        let steps = (vec(any_step::<D>(Just(Action::Insert)), 0..70), vec(any_step::<D>(any_action()), 0..90));
        proptest!(seeded(64), |((growth, edits) in steps)| {
            run_steps(&[growth, edits].concat());
        });
    }
}
