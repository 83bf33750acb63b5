//! Telling a world that was read and set again from one that was turned, however slightly.
//!
//! Taking a world apart and putting it together again turns it about as much as the smallest steps
//! that a caller makes, so no tolerance can tell the two apart. But that rounding can be repeated here.

use core::array::from_fn;

use super::closest_local::{Noise, directions, only_turning};
use crate::math::Real;
use crate::scene::{Scene, Storage};
use crate::space::{Space, WideOf, WideVecOf};

impl<D: Space, S: Storage> Scene<D, S> {
    /// If `world` has the rotation of something that can be read from the slot, how many times as
    /// long it makes each axis. `now` is the slot's world.
    pub(super) fn stretch_if_unturned(
        &self,
        slot: u32,
        [world, now]: [&WideOf<D>; 2],
        noise: Noise,
    ) -> Option<[D::WideNumber; 3]> {
        let lengths = |i: usize| [world, now].map(|affine| affine.axes[i].length());
        let is_flattened = |i| lengths(i)[0] == 0.0;
        let mut whole = *world;
        whole.axes = from_fn(|i| if is_flattened(i) { now.axes[i] } else { world.axes[i] });
        let is_near =
            directions::<D>(&whole).departure_from(&directions::<D>(now)) <= noise.rotation;
        if !is_near {
            return None;
        }
        let as_matrix = |transform| D::widen_affine(&D::Affine::from(transform));
        let as_turn = |rotation| as_matrix(only_turning::<D>(rotation));
        let is_along =
            |read: &WideOf<D>| (0..3).all(|i| are_parallel::<D>(world.axes[i], read.axes[i]));
        // The world that was read, if this one has its rotation, whole or put together from its parts.
        let source = |read: WideOf<D>| {
            let mut parts = D::nearest_transform(&read, &Default::default());
            let (rebuilt, rotation) = (as_matrix(parts), *D::parts(&mut parts).1);
            if is_along(&as_turn(rotation)) {
                Some([read, rebuilt])
            } else {
                is_along(&read).then_some([read; 2])
            }
        };
        let reads = if world.axes == now.axes { Some([*now; 2]) } else { source(*now) }
            .or_else(|| source(D::widen_affine(&D::narrow_affine(&self.exact_world(slot).map))))
            .or_else(|| {
                let rotation = self.world_rotation(self.id(slot)).ok()?;
                is_along(&as_turn(rotation)).then_some([*now; 2])
            })?;
        Some(from_fn(|i| {
            let [new, old] = lengths(i);
            let is_kept = reads.iter().any(|read| read.axes[i] == world.axes[i])
                || (new - old).abs() <= old * D::WideNumber::threshold(4e-7, 3e-15);
            if is_kept { D::WideNumber::ONE } else { new / old }
        }))
    }
}

/// Whether `a` could be a multiple of `b`, rounded.
fn are_parallel<D: Space>(a: WideVecOf<D>, b: WideVecOf<D>) -> bool {
    [(0, 1), (0, 2), (1, 2)].into_iter().all(|(i, j)| {
        let (one, other) = (a.0[i] * b.0[j], a.0[j] * b.0[i]);
        (one - other).abs() <= one.abs() * D::WideNumber::threshold(1.2e-7, 5e-16)
    })
}
