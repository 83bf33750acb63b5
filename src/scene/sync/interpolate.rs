//! The worlds between two fixed steps.

use super::counterparts::Counterparts;
use crate::math::{WideAffine, WideVec};
use crate::scene::edit::closest_local::only_turning;
use crate::scene::store::links::NONE;
use crate::scene::{Scene, Storage};
use crate::space::{Local, Numbers, SceneError, Space, WideOf, WideVecOf};

impl<D: Space, S: Storage> Scene<D, S> {
    /// Writes the worlds at `fraction` of the way from `previous`, a clone from the step before, to
    /// this scene: for drawing between two fixed steps. Each goes to its node's [index](crate::NodeId::index),
    /// and any other index gets the identity.
    ///
    /// Locals are blended, so a child follows its parent round an arc. A node whose parent or
    /// inheritance changed goes from its old world to its new one instead, and a new node has its present local.
    /// A node that [`compact`](Self::compact) moved is still the same node.
    ///
    /// ```
    /// use kinetree::{Affine2, FixedScene2, Keep, Transform2};
    ///
    /// let mut scene = FixedScene2::<2>::new();
    /// let hand = scene.insert(None, Transform2::from_xy(100.0, 0.0))?;
    /// let cup = scene.insert(None, Transform2::from_xy(101.0, 0.0))?;
    ///
    /// let previous = scene.clone();
    /// scene.reparent(cup, Some(hand), Keep::World)?;
    /// let mut worlds = [Affine2::IDENTITY; 2];
    /// scene.interpolate(&previous, 0.5, &mut worlds)?;
    /// assert_eq!(worlds[cup.index()].translation().x, 101.0);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::NonFinite`] for `fraction`, which is otherwise clamped to 0 to 1, and for a world
    /// that overflows. That shows only in the products, and so leaves `worlds` overwritten.
    /// [`SceneError::LengthMismatch`] if `worlds` is shorter than [`Solved::worlds`](crate::scene::Solved::worlds).
    #[doc(alias = "lerp", alias = "physics_interpolation")]
    pub fn interpolate(
        &self,
        previous: &Scene<D, impl Storage>,
        fraction: impl Into<f64>,
        worlds: &mut [D::Affine],
    ) -> Result<(), SceneError> {
        let fraction = fraction.into();
        SceneError::check_finite(fraction.is_finite())?;
        let used = self.counters.used as usize;
        SceneError::check_length(used, worlds.len().min(used))?;
        let counterparts = Counterparts::new(self, previous, worlds);
        for slot in self.links().descendants(NONE) {
            let (parent, inherit) = (self.links().parent(slot), self.inherit_at(slot));
            let mut local = self.local_at(slot);
            if let Some(old) = counterparts.of(slot, worlds) {
                let had_this_parent = counterparts.are_same(parent, previous.links().parent(old));
                if !had_this_parent || previous.inherit_at(old) != inherit {
                    let [from, to] =
                        [previous.world_at(old), self.world_at(slot)].map(Local::Affine);
                    worlds[slot as usize] = blend::<D>(from, to, fraction).to_affine();
                    continue;
                }
                local = blend(previous.local_at(old), local, fraction);
            }
            let frame = worlds
                .get(parent as usize)
                .map_or(*D::IDENTITY, |&world| inherit.frame::<D>(world));
            worlds[slot as usize] = frame * local.to_affine();
        }
        for (index, world) in worlds.iter_mut().enumerate() {
            if self.id_at(index).is_none() {
                *world = *D::IDENTITY;
            }
        }
        SceneError::check_finite(D::Affine::all_finite(&worlds[..used]))
    }
}

/// Exact at both ends, and between equal locals.
fn blend<D: Space>(from: Local<D>, to: Local<D>, fraction: f64) -> Local<D> {
    match (from, to) {
        _ if fraction >= 1.0 || from == to => to,
        _ if fraction <= 0.0 => from,
        (Local::Transform(from), Local::Transform(to)) => {
            Local::Transform(D::lerp(from, to, fraction))
        }
        // A world that overflowed has no parts.
        _ if !(from.is_finite() && to.is_finite()) => to,
        _ => Local::Affine(D::narrow_affine(&blend_affines::<D>(from, to, fraction))),
    }
}

/// Slerps the nearest rotations, and changes what remains entry by entry, so nothing rigid shrinks on the way.
fn blend_affines<D: Space>(from: Local<D>, to: Local<D>, fraction: f64) -> WideOf<D> {
    let mut like = [from, to].into_iter().find_map(|local| match local {
        Local::Transform(transform) => Some(transform),
        Local::Affine(_) => None,
    });
    let [(first, start), (last, end)] = [from, to].map(|local| {
        let affine = local.widen();
        // Both ends put a mirror on the same axis.
        let mut nearest = D::nearest_transform(&affine, &like.unwrap_or_default());
        like = Some(nearest);
        let rotation = only_turning::<D>(*D::parts(&mut nearest).1);
        let axes = D::widen_transform(&rotation).axes;
        let remainder = affine.axes.map(|axis| WideVec(axes.map(|row| row.dot(axis))));
        (rotation, WideAffine { axes: remainder, ..affine })
    });
    let (t, turn) =
        (D::WideNumber::from(fraction), D::widen_transform(&D::lerp(first, last, fraction)));
    let between = |a: WideVecOf<D>, b: WideVecOf<D>| a + (b - a) * t;
    WideAffine {
        axes: core::array::from_fn(|i| turn.transform_vector(between(start.axes[i], end.axes[i]))),
        translation: between(start.translation, end.translation),
    }
}
