//! The weighted mean of some layers.

use super::fade::Fraction;
use super::layer::{Layer, Layers, Rest};
use super::pair::Shares;
use super::pose::{Parts, mark};
use super::rotation_mean::{Arcs, Moments};
use crate::math::quat_lanes as quats;
use crate::rig::block::Block;
use crate::rig::error::WEIGHT_ROUNDING;
use crate::simd::Lanes;
use crate::solver::TransformLanes;

/// A mean of many samples this many layers once for the whole block.
const KEPT: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Mean<'a> {
    /// Those that are not averaged are passed over.
    pub layers: Layers<'a>,
    first_two: [Option<&'a Layer<'a>>; 2],
    count: usize,
    /// Whether one layer gives every part some weight.
    pub is_covered: bool,
}

impl<'a> Mean<'a> {
    #[inline(always)]
    pub fn of(layers: Layers<'a>) -> Self {
        let (mut first_two, mut count, mut is_covered) = ([None; 2], 0, false);
        for layer in layers.iter().filter(|layer| layer.is_averaged()) {
            // With no index, all this stays in registers.
            first_two =
                [first_two[0].or(Some(layer)), first_two[1].or(first_two[0].and(Some(layer)))];
            count += 1;
            is_covered |= layer.covers();
        }
        Self { layers, first_two, count, is_covered }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline(always)]
    fn averaged(&self) -> impl Iterator<Item = &'a Layer<'a>> + use<'a> {
        self.layers.iter().filter(|layer| layer.is_averaged())
    }

    /// A mask of the parts that have weight, in the joints from `first` on.
    #[inline(always)]
    pub fn moved<L: Lanes>(&self, first: usize, rest: Rest) -> Parts<L> {
        L::apart(
            #[inline(always)]
            || {
                let mut moved = [L::splat(0.0); 3];
                for layer in self.averaged() {
                    mark(&mut moved, layer.weights(first, rest));
                }
                moved
            },
        )
    }

    /// How much of each part it takes when it goes over others, from 0 to 1.
    #[inline(always)]
    pub fn claims<L: Lanes>(&self, first: usize) -> Parts<L> {
        L::apart(
            #[inline(always)]
            || {
                let mut claims = [L::splat(0.0); 3];
                for layer in self.averaged() {
                    for (sum, weight) in
                        claims.iter_mut().zip(layer.weights::<L>(first, Rest::Ignored))
                    {
                        *sum = *sum + L::splat(0.0).below(weight).and(L::splat(layer.claim));
                    }
                }
                for sum in &mut claims {
                    *sum = sum.below(L::splat(1.0 - WEIGHT_ROUNDING)).select(*sum, L::splat(1.0));
                }
                claims
            },
        )
    }

    /// Fills `mixed` with `count` groups of the joints from `first` on. Parts with no weight get any finite value.
    #[inline(always)]
    pub fn sample<L: Lanes>(&self, first: usize, count: usize, mixed: &mut Block<L>) {
        match (self.first_two, self.count) {
            ([Some(only), _], 1) => _ = only.sample(first, count, mixed),
            ([Some(a), Some(b)], 2) => two(a, b, first, count, mixed),
            _ => L::apart(
                #[inline(always)]
                || {
                    let mut kept = [Block::new(), Block::new(), Block::new(), Block::new()];
                    for (layer, block) in self.averaged().zip(&mut kept) {
                        layer.sample(first, count, block);
                    }
                    L::stage(
                        #[inline(always)]
                        || {
                            _ = mixed.refill(
                                count,
                                #[inline(always)]
                                |group| self.many(first + group * L::WIDTH, &mut kept, group),
                            )
                        },
                    );
                },
            ),
        }
    }

    /// The first layers' joints are the group `group` of `kept`. Those of the others are sampled for each pass.
    #[inline(always)]
    fn many<L: Lanes>(
        &self,
        first: usize,
        kept: &mut [Block<L>; KEPT],
        group: usize,
    ) -> TransformLanes<L> {
        let zero = L::splat(0.0);
        // Dividing by the greatest first keeps the sums from overflowing.
        let (mut greatest, mut sum) = ([zero; 3], zero);
        for layer in self.averaged() {
            for (greatest, weight) in
                greatest.iter_mut().zip(layer.weights::<L>(first, Rest::Faint))
            {
                *greatest = greatest.below(weight).select(weight, *greatest);
            }
        }
        for layer in self.averaged() {
            sum = sum + layer.weights::<L>(first, Rest::Faint)[1] / greatest[1];
        }
        let (mut mixed, mut block) = (TransformLanes::zeros(), Block::new());
        let (mut moments, mut shares, mut so_far) = (Moments::new(), [zero; KEPT], [zero; 3]);
        for (index, layer) in self.averaged().enumerate() {
            let joints = if index < KEPT {
                &kept[index].as_mut_slice()[group]
            } else {
                layer.sample::<L>(first, 1, &mut block);
                &block.as_mut_slice()[0]
            };
            let weights = layer.weights::<L>(first, Rest::Faint);
            // A running mean leaves a number on which all layers agree exactly as it is.
            for (part, mean, value) in [
                (0, &mut mixed.translation, joints.translation),
                (2, &mut mixed.scale, joints.scale),
            ] {
                let weight = weights[part] / greatest[part];
                so_far[part] = so_far[part] + weight;
                *mean = Fraction::new(zero.below(so_far[part]).and(weight / so_far[part]))
                    .lerp(*mean, value);
            }
            let share = weights[1] / greatest[1] / sum;
            L::stage(
                #[inline(always)]
                || moments.add(joints.rotation, share),
            );
            if let Some(place) = shares.get_mut(index) {
                *place = share;
            }
        }
        let mut axis = quats::identity();
        L::stage(
            #[inline(always)]
            || axis = moments.main_axis(),
        );
        let mut arcs = Arcs::around(axis);
        for (index, layer) in self.averaged().enumerate() {
            let (rotation, share) = if index < KEPT {
                (kept[index].as_mut_slice()[group].rotation, shares[index])
            } else {
                layer.sample(first, 1, &mut block);
                (
                    block.as_mut_slice()[0].rotation,
                    layer.weights::<L>(first, Rest::Faint)[1] / greatest[1] / sum,
                )
            };
            L::stage(
                #[inline(always)]
                || arcs.add(rotation, share),
            );
        }
        L::stage(
            #[inline(always)]
            || {
                mixed.rotation =
                    quats::select(zero.below(greatest[1]), arcs.end(), quats::identity())
            },
        );
        mixed
    }
}

#[inline(always)]
fn two<L: Lanes>(a: &Layer<'_>, b: &Layer<'_>, first: usize, count: usize, mixed: &mut Block<L>) {
    // Sampling hides the wait for its divisions.
    let t = share(L::splat(a.weight), L::splat(b.weight));
    let mut other = Block::new();
    let is_scaled = a.sample(first, count, mixed) | b.sample(first, count, &mut other);
    let (mixed, other) = (mixed.as_mut_slice(), other.as_mut_slice());
    let ([at, ar, a_scales], [bt, br, b_scales]) = (a.moved_bits(first), b.moved_bits(first));
    // A bit for each joint whose shares are not just those of the layers.
    let uneven = if a.covers() && b.covers() {
        (at ^ bt) | (ar ^ br) | if is_scaled { a_scales ^ b_scales } else { 0 }
    } else {
        u64::MAX
    };
    L::stage(
        #[inline(always)]
        || {
            let even = Shares::new([t; 3]);
            for (group, (mixed, other)) in mixed.iter_mut().zip(&*other).enumerate() {
                if (uneven >> (group * L::WIDTH)) % (1 << L::WIDTH) == 0 {
                    even.mix(mixed, other, is_scaled);
                    continue;
                }
                let first = first + group * L::WIDTH;
                L::apart(
                    #[inline(always)]
                    move || {
                        let (a, b) = (
                            a.weights::<L>(first, Rest::Faint),
                            b.weights::<L>(first, Rest::Faint),
                        );
                        let t = [share(a[0], b[0]), share(a[1], b[1]), share(a[2], b[2])];
                        Shares::new(t).mix(mixed, other, is_scaled);
                    },
                );
            }
        },
    );
}

/// The second weight's part of their sum. In this form no weight is too large or too small.
#[inline(always)]
fn share<L: Lanes>(first: L, second: L) -> L {
    let one = L::splat(1.0);
    L::splat(0.0).below(second).and(one / (one + first / second))
}
