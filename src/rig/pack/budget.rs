//! Sharing the tolerance out among the curves.

use alloc::vec;
use alloc::vec::Vec;

use super::curve::{Curve, length};
use crate::float::in_f64::{max, min};
use crate::rig::RigSpace;
use crate::rig::packed::section::{ROTATION, SCALE, TRANSLATION};
use crate::space::to_index;

/// What precision in a constant costs, beside one for each key of a number that moves.
const COST_OF_A_CONSTANT: f64 = 6.0;

pub(super) struct Budget {
    /// For each curve, the most that an error of one in it moves any measured point, in any pose.
    pub leverages: Vec<f64>,
    /// For each curve, its part of the tolerance. From a root to any leaf they add up to at most one.
    pub shares: Vec<f64>,
}

fn vector<D: RigSpace>(curve: &Curve<'_, D>) -> [f64; 3] {
    [0, 1, 2].map(|axis| f64::from(curve.rest[axis]).abs())
}

fn greatest(numbers: [f64; 3]) -> f64 {
    numbers.into_iter().fold(0.0, max)
}

/// Whether the clip's translations are so much shorter than the bones that they must be differences.
pub(super) fn holds_differences<D: RigSpace>(curves: &[Curve<'_, D>]) -> bool {
    let keyed = curves.iter().filter(|curve| curve.part == TRANSLATION && curve.channel.is_some());
    let bones: f64 = keyed.clone().map(|curve| length(vector(curve))).sum();
    let kept = keyed.map(|curve| min(length(curve.range.furthest()), length(vector(curve))));
    kept.sum::<f64>() < 0.5 * bones
}

/// Whether the clip shrinks a joint, so that its own worlds hide errors that a fade would show.
pub(super) fn hides_joints<D: RigSpace>(curves: &[Curve<'_, D>]) -> bool {
    curves.iter().filter(|curve| curve.part == SCALE).any(|curve| {
        let (least, rest) = (curve.range.nearest(), vector(curve));
        (0..3).any(|axis| least[axis] <= 0.5 * rest[axis])
    })
}

impl Budget {
    /// `shell` is the distance of the points on a joint's axes.
    pub fn new<D: RigSpace>(
        curves: &[Curve<'_, D>],
        parents: &[u32],
        (tolerance, shell): (f64, f64),
        is_additive: bool,
    ) -> Self {
        let leverages = leverages(curves, parents, shell, is_additive);
        let cost = |(curve, leverage): (&Curve<'_, D>, &f64)| {
            let moves =
                |radius: &f64| radius * curve.gain(&curve.range) * leverage > 0.1 * tolerance;
            let moving = curve.range.radii().into_iter().filter(moves).count();
            COST_OF_A_CONSTANT + (moving * curve.knots.len()) as f64
        };
        let costs: Vec<f64> = curves.iter().zip(&leverages).map(cost).collect();

        // The fewest bits come from giving each joint its part of the cost of all that is below it.
        let mut below: Vec<f64> = costs.chunks(3).map(|joint| joint.iter().sum()).collect();
        let own = below.clone();
        for (joint, &parent) in parents.iter().enumerate().rev() {
            let cost = below[joint];
            if let Some(above) = below.get_mut(to_index(parent)) {
                *above += cost;
            }
        }
        let (mut left, mut shares) = (Vec::<f64>::new(), Vec::new());
        for (joint, &parent) in parents.iter().enumerate() {
            let rate = left.get(to_index(parent)).unwrap_or(&1.0) / below[joint];
            shares.extend(costs[3 * joint..][..3].iter().map(|cost| rate * cost));
            left.push(rate * (below[joint] - own[joint]));
        }
        Self { leverages, shares }
    }
}

/// Bones and scales count as in the clip or at rest, whichever is greater, since a mix lies between.
fn leverages<D: RigSpace>(
    curves: &[Curve<'_, D>],
    parents: &[u32],
    shell: f64,
    is_additive: bool,
) -> Vec<f64> {
    let adds = |curve: &Curve<'_, D>| is_additive && curve.channel.is_some();
    let scale_of = |joint: usize| {
        let curve = &curves[3 * joint + SCALE];
        // The third axis of a 2D joint stretches nothing.
        let in_space = |[x, y, z]: [f64; 3]| greatest([x, y, if D::IS_PLANAR { 0.0 } else { z }]);
        let (own, rest) = (in_space(curve.range.furthest()), in_space(vector(curve)));
        // Whatever shows a joint that is hidden at rest most likely gives it a scale of one.
        let rest = if rest == 0.0 { 1.0 } else { rest };
        max(max(own, rest), if adds(curve) { own * rest } else { 0.0 })
    };
    // How far the measured points below each joint are from it, in its own units.
    let mut reaches = vec![shell; parents.len()];
    for (joint, &parent) in parents.iter().enumerate().rev() {
        let curve = &curves[3 * joint + TRANSLATION];
        let (own, rest) = (length(curve.range.furthest()), length(vector(curve)));
        let offset = if adds(curve) { own + rest } else { max(own, rest) };
        let reach = offset + scale_of(joint) * reaches[joint];
        if let Some(above) = reaches.get_mut(to_index(parent)) {
            *above = max(*above, reach);
        }
    }
    let mut leverages = vec![0.0; curves.len()];
    for (joint, &parent) in parents.iter().enumerate() {
        let parent = Some(to_index(parent)).filter(|&parent| parent < joint);
        let above = parent.map_or(1.0, |parent| leverages[3 * parent] * scale_of(parent));
        let scale = &curves[3 * joint + SCALE];
        let multiplied = if adds(scale) { max(1.0, greatest(vector(scale))) } else { 1.0 };
        leverages[3 * joint + TRANSLATION] = above;
        leverages[3 * joint + ROTATION] = above * scale_of(joint) * reaches[joint];
        leverages[3 * joint + SCALE] = above * multiplied * reaches[joint];
    }
    leverages
}
