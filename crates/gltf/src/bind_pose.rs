//! The pose in which the skins were bound, as locals.
//!
//! An inverse bind matrix inverts to the joint's place in the mesh's space, and no file says where that
//! space is. Within a skin it cancels out. For a skin's top joint, `locate` picks it from those that exporters use.

use std::cmp::Reverse;

use kinetree::rig::Skeleton3;
use kinetree::{DAffine3, DTransform3, DVec3, Transform3};

use crate::skin::Skin;

/// The relative error of a matrix that an exporter multiplied out and inverted in f32.
const ROUNDING: f64 = 5e-5;
/// A relative difference that rounding does not explain, even down a long chain.
const CLEARLY: f64 = 1e-3;
/// How many of a skin's joints are tried as its top one. Each try reads the whole skin.
const MOST_TRIES: u8 = 8;

/// Each joint's bind local where a skin gives one, and else its rest local. `joint_skins` has the skin of each joint's mesh.
pub(crate) fn locals(
    skeleton: &Skeleton3,
    skins: &[Skin],
    joint_skins: &[Option<usize>],
) -> Vec<Transform3> {
    let mut meshes = vec![None; skins.len()];
    for (joint, skin) in joint_skins.iter().enumerate().rev() {
        skin.inspect(|&skin| meshes[skin] = Some(joint));
    }
    // Where skins disagree about a joint, the largest is likeliest to be the body's.
    let mut order: Vec<_> = (0..skins.len()).filter(|&i| skins[i].has_bind_pose()).collect();
    order.sort_by_key(|&i| Reverse(skins[i].joints().len()));
    let mut members = vec![Vec::new(); joint_skins.len()];
    for i in order {
        let joints = skins[i].joints().zip(skins[i].inverse_binds());
        for (joint, inverse) in joints.filter(|(_, m)| m.as_daffine3().try_inverse().is_some()) {
            members[joint].push((i, inverse));
        }
    }

    let (mut pose, mut spaces) = (Pose::new(skeleton), vec![None; skins.len()]);
    let mut tries = vec![MOST_TRIES; skins.len()];
    for (joint, members) in members.iter().enumerate() {
        let located = members.iter().find_map(|&(i, inverse)| Some((spaces[i]?, inverse)));
        let binding = located.or_else(|| {
            let &(i, inverse) = members.first()?;
            tries[i] = tries[i].checked_sub(1)?;
            Some((pose.locate(&skins[i], meshes[i], joint, inverse.as_daffine3())?, inverse))
        });
        if pose.push(binding.map(|(space, inverse)| (space, inverse.as_daffine3()))) {
            for &(i, inverse) in members {
                spaces[i].get_or_insert(pose.worlds[joint] * inverse.as_daffine3());
            }
        }
    }
    pose.locals
}

/// The bind pose of the joints so far.
struct Pose<'a> {
    skeleton: &'a Skeleton3,
    rest_worlds: Vec<DAffine3>,
    /// By joint: the root of its tree.
    roots: Vec<usize>,
    locals: Vec<Transform3>,
    worlds: Vec<DAffine3>,
    /// By joint: whether it or an ancestor has left its rest local.
    has_moved: Vec<bool>,
}

/// A place for a skin's top joint, and how it compares with the rest pose.
struct Guess {
    local: DTransform3,
    /// The mesh's space is of another scale, so that only the rotation comes from it.
    is_rescaled: bool,
    /// How far the skin's joints are from their rest, in sum.
    error: f64,
    /// That of the top joint alone.
    distance: f64,
}

impl Guess {
    fn beats(&self, other: &Self) -> bool {
        if self.is_rescaled != other.is_rescaled {
            other.is_rescaled
        } else if (self.error - other.error).abs() > CLEARLY * other.error {
            self.error < other.error
        } else {
            self.distance < other.distance
        }
    }
}

impl<'a> Pose<'a> {
    fn new(skeleton: &'a Skeleton3) -> Self {
        let (mut rest_worlds, mut roots) = (Vec::new(), Vec::new());
        for (&parent, rest) in skeleton.parents().iter().zip(skeleton.rest()) {
            rest_worlds.push(world_of(&rest_worlds, parent) * rest.as_dtransform3().to_affine());
            roots.push(roots.get(parent as usize).copied().unwrap_or(roots.len()));
        }
        let (locals, worlds, has_moved) = Default::default();
        Self { skeleton, rest_worlds, roots, locals, worlds, has_moved }
    }

    /// Adds the next joint, given its mesh's space and its inverse bind matrix. False if it has to stay at rest.
    fn push(&mut self, binding: Option<(DAffine3, DAffine3)>) -> bool {
        let joint = self.locals.len();
        let (parent, rest) = (self.skeleton.parents()[joint], self.skeleton.rest()[joint]);
        let above = world_of(&self.worlds, parent);
        let bound = binding.and_then(|(space, inverse)| {
            let (bind, to_parent) = (inverse.try_inverse()?, above.try_inverse()?);
            let local = decompose(to_parent * space * bind, &rest)?;
            // The matrices' rounding grows with the joint's distance from the origins.
            let reach = [space.transform_vector(bind.translation()), above.translation()]
                .map(|way| to_parent.transform_vector(way).length());
            let local = without_rounding(local, rest, reach[0] + reach[1]);
            local.is_finite().then_some((local, space * bind))
        });
        let (local, world) = bound.unwrap_or((rest, above * rest.as_dtransform3().to_affine()));
        self.has_moved.push(local != rest || self.has_moved.get(parent as usize) == Some(&true));
        self.locals.push(local);
        self.worlds.push(world);
        bound.is_some()
    }

    /// The space of a skin's mesh, in the model's. `top` is the next joint, and the skin's first with a usable matrix.
    fn locate(
        &self,
        skin: &Skin,
        mesh: Option<usize>,
        top: usize,
        top_inverse: DAffine3,
    ) -> Option<DAffine3> {
        let (parent, rest) = (self.skeleton.parents()[top], &self.skeleton.rest()[top]);
        let (above, at_rest) = (world_of(&self.worlds, parent), rest.as_dtransform3());
        let (to_parent, top_bind) = (above.try_inverse()?, top_inverse.try_inverse()?);
        let from_rest = self.rest_worlds[top].try_inverse()?;
        // Each other joint as the top one sees it: bound, and at rest.
        let others = skin.joints().zip(skin.inverse_binds()).filter(|&(joint, _)| joint != top);
        let seen = others.filter_map(|(joint, inverse)| {
            let bound = top_inverse * inverse.as_daffine3().try_inverse()?;
            Some([bound, from_rest * self.rest_worlds[joint]])
        });
        let seen: Vec<_> = seen.collect();
        let size = seen.iter().map(|[_, rest]| rest.translation().length()).fold(0.0, f64::max);

        let guess = |space: DAffine3| {
            let found = decompose(to_parent * space * top_bind, rest)?;
            let is_rescaled = !found.scale.abs_diff_eq(at_rest.scale, CLEARLY * largest(&at_rest));
            let local = if is_rescaled { at_rest.with_rotation(found.rotation) } else { found };
            let errors = seen.iter().map(|[bound, resting]| {
                let bound = local.transform_vector(bound.translation());
                bound.distance(at_rest.transform_vector(resting.translation()))
            });
            let distance = local.translation.distance(at_rest.translation);
            // A body may rest far from where it was bound, and then only its shape tells.
            let error = errors.map(|error| error + distance.min(size)).sum();
            Some(Guess { local, is_rescaled, error, distance })
        };
        // Exporters bind in the space of the model, the mesh, the armature or the node that turns up to y.
        // One that quantises the mesh then adds a scale and an offset, which gltfpack also gives to the mesh's node.
        let (mesh_world, mesh_local) = mesh.map_or((above, DAffine3::IDENTITY), |mesh| {
            (self.rest_worlds[mesh], self.skeleton.rest()[mesh].as_dtransform3().to_affine())
        });
        let root = self.worlds.get(self.roots[top]).copied().unwrap_or(above);
        let spaces = [DAffine3::IDENTITY, above, root].map(|space| [space, space * mesh_local]);
        let guesses = spaces.into_iter().flatten().chain([mesh_world]).filter_map(guess);
        let best = guesses.reduce(|best, next| if next.beats(&best) { next } else { best })?;

        // A skin that rests as it was bound stays put, unless it plainly continues a limb that has moved.
        let rests_as_bound = seen.iter().all(|[bound, rest]| {
            has_same_axes(bound, rest)
                && bound.translation().distance(rest.translation()) <= CLEARLY * size
        });
        let continues_limb = self.has_moved.get(parent as usize) == Some(&true)
            && !best.is_rescaled
            && best.distance < CLEARLY * at_rest.translation.length();
        let local = if rests_as_bound && !continues_limb { at_rest } else { best.local };
        Some(above * local.to_affine() * top_inverse)
    }
}

fn world_of(worlds: &[DAffine3], joint: u32) -> DAffine3 {
    worlds.get(joint as usize).copied().unwrap_or(DAffine3::IDENTITY)
}

fn largest(local: &DTransform3) -> f64 {
    local.scale.abs().max_element()
}

fn has_same_axes(a: &DAffine3, b: &DAffine3) -> bool {
    let pairs = [(a.x_axis(), b.x_axis()), (a.y_axis(), b.y_axis()), (a.z_axis(), b.z_axis())];
    pairs.iter().all(|&(a, b)| a.distance(b) <= CLEARLY * b.length())
}

/// The transform with the signs of `rest`'s scale. `None` if the matrix is sheared, or mirrors where `rest` does not.
fn decompose(matrix: DAffine3, rest: &Transform3) -> Option<DTransform3> {
    let signs = DVec3::from(rest.scale.to_array().map(|s| if s < 0.0 { -1.0 } else { 1.0 }));
    let upright = (matrix * DAffine3::from_scale(signs)).nearest_transform();
    let local = upright.with_scale(upright.scale * signs);
    (upright.scale.min_element() > 0.0 && has_same_axes(&local.to_affine(), &matrix))
        .then_some(local)
}

/// `local`, with the bits of `rest` in each part that differs only by rounding.
fn without_rounding(local: DTransform3, rest: Transform3, reach: f64) -> Transform3 {
    let (wide, mut result) = (rest.as_dtransform3(), local.as_transform3());
    let reach = reach + wide.translation.length();
    if local.translation.distance(wide.translation) <= ROUNDING * reach {
        result.translation = rest.translation;
    }
    let turn = wide.rotation.normalize_or_identity().inverse() * local.rotation;
    if turn.xyz().length() <= ROUNDING {
        result.rotation = rest.rotation;
    }
    if (local.scale / wide.scale).abs_diff_eq(DVec3::ONE, ROUNDING) {
        result.scale = rest.scale;
    }
    result
}
