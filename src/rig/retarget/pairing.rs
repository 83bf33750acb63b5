//! The tree of matched joints, and what its shape tells: the hips, the legs, and how two bodies compare.

use alloc::vec;
use alloc::vec::Vec;

use super::figure::{Figure, Frame, MODEL};
use super::names::{Sources, are_matched};
use crate::float::in_f64::{max, min};
use crate::math::{DAffine3, DMat3, DQuat, DTransform3, DVec3};

const AXES: [DVec3; 6] = [DVec3::Y, DVec3::Z, DVec3::X, DVec3::NEG_Y, DVec3::NEG_Z, DVec3::NEG_X];
/// Two lengths that differ by less than this part of the body's size are the same, as are two such angles.
const SAME: f64 = 2e-4;
/// The feet and the ground lie within this part of the body's height, and the hips twice as far above them.
const NEAR_THE_GROUND: f64 = 0.12;
/// The sine of the least slope of a leg's bone. A foot, and the step from the hips to a thigh, are flatter.
const STEEP: f64 = 0.8;

/// Two figures and their matches. Its indices are the target's, unless they are said to be the source's.
#[derive(Clone, Debug)]
pub(super) struct Pairing {
    pub source: Figure,
    pub target: Figure,
    pub sources: Sources,
    /// The matched joints, parents first, each with the source's.
    pub pairs: Vec<(usize, usize)>,
    /// The nearest matched joint above each joint.
    pub above: Vec<usize>,
    /// Where the legs begin, or the top of a rig that has none.
    pub hips: usize,
    pub is_below_hips: Vec<bool>,
    /// Joints above the hips of a body with legs. They carry it, and are no bones.
    pub is_carrier: Vec<bool>,
    /// The lower end of each bone of the legs.
    legs: Vec<usize>,
    /// A length that is as good as none in the target.
    pub negligible: f64,
}

impl Pairing {
    pub fn new(source: Figure, target: Figure, mut sources: Sources) -> Self {
        match_forks(&source, &target, &mut sources);
        let mut this = Self {
            pairs: target.joints().filter_map(|joint| Some((joint, sources[joint]?))).collect(),
            above: target.nearest_above(&sources),
            hips: MODEL,
            is_below_hips: vec![false; sources.len()],
            is_carrier: vec![false; sources.len()],
            legs: Vec::new(),
            negligible: 0.0,
            source,
            target,
            sources,
        };
        this.find_hips_and_legs();
        let distances =
            this.pairs.iter().map(|&(joint, _)| this.offsets(this.hips, joint)[1].length());
        this.negligible = SAME * distances.fold(0.0, max);
        this
    }

    /// The source's joint for a matched one.
    pub fn source_of(&self, joint: usize) -> usize {
        self.sources[joint].unwrap_or(MODEL)
    }

    /// The way from one matched joint to another, in the source and in the target.
    fn offsets(&self, from: usize, to: usize) -> [DVec3; 2] {
        [self.source.offset(self.source_of(from), self.source_of(to)), self.target.offset(from, to)]
    }

    /// The bone that ends at a matched joint, in both.
    pub fn bones(&self, joint: usize) -> [DVec3; 2] {
        self.offsets(self.above[joint], joint)
    }

    fn find_hips_and_legs(&mut self) {
        let (source, target) = (&self.source, &self.target);
        let span = |axis: DVec3| {
            let heights = self.pairs.iter().map(|&(_, joint)| source.place(joint).dot(axis));
            heights
                .fold((f64::MAX, f64::MIN), |(low, high), next| (min(low, next), max(high, next)))
        };
        let height = |axis| span(axis).1 - span(axis).0;
        let stands = |&axis: &DVec3| span(axis).0.abs() <= NEAR_THE_GROUND * height(axis);
        let taller = |up, axis| if height(axis) > height(up) { axis } else { up };
        let up = AXES.into_iter().filter(stands).fold(DVec3::Y, taller);
        let (margin, level) = (NEAR_THE_GROUND * height(up), |joint| source.place(joint).dot(up));

        let mut lowest = vec![f64::MAX; self.sources.len()];
        let mut weight = vec![0usize; self.sources.len()];
        for &(joint, twin) in self.pairs.iter().rev() {
            let above = self.above[joint];
            (lowest[joint], weight[joint]) = (min(lowest[joint], level(twin)), weight[joint] + 1);
            (lowest[above], weight[above]) =
                (min(lowest[above], lowest[joint]), weight[above] + weight[joint]);
        }
        let has_legs = |&(joint, twin): &(usize, usize)| level(twin) - lowest[joint] > 2.0 * margin;
        let hips = self.pairs.iter().copied().max_by_key(|pair| (has_legs(pair), weight[pair.0]));
        let Some(hips) = hips else { return };

        self.hips = hips.0;
        for joint in target.joints() {
            let parent = target.parents[joint];
            self.is_below_hips[joint] = parent == self.hips || self.is_below_hips[parent];
        }
        if !has_legs(&hips) {
            return;
        }
        for joint in target.span(&[MODEL, target.parents[self.hips]]) {
            self.is_carrier[joint] = true;
        }
        let is_leg = |&joint: &usize| {
            let bone = self.bones(joint)[0];
            self.is_below_hips[joint]
                && lowest[joint] <= lowest[self.hips] + margin
                && -bone.dot(up) > STEEP * bone.length()
        };
        self.legs = self.pairs.iter().map(|pair| pair.0).filter(is_leg).collect();
    }

    /// The matched joints below the hips.
    fn below_hips(&self) -> impl Iterator<Item = usize> {
        self.pairs.iter().map(|pair| pair.0).filter(|&joint| self.is_below_hips[joint])
    }

    /// Where the source's model goes if the two are one rig, whose locals mean the same in both.
    pub fn as_same_rig(&self) -> Option<Frame> {
        let Self { source, target, .. } = self;
        let has_same_bone =
            |joint| self.any_locals(joint, |a, b| is_near(a.translation, b.translation));
        let is_in_same_place = |joint| {
            let [from, to] = self.offsets(self.hips, joint);
            is_near(from, to)
        };
        let has_same_axes = |joint| {
            is_same_turn(
                source.frames[self.source_of(joint)].rotation,
                target.frames[joint].rotation,
            )
        };
        // One pose with other rotations: the bones are rolled about their length.
        let is_rolled =
            self.below_hips().all(is_in_same_place) && !self.below_hips().all(has_same_axes);
        if is_rolled || !self.below_hips().all(has_same_bone) || !self.means_the_same(self.hips) {
            return None;
        }
        let [from, to] = self.parent_frames(self.hips);
        let affine = to.affine * from.affine.try_inverse()?;
        Some(Frame { affine, rotation: to.rotation * from.rotation.inverse() })
    }

    fn parent_frames(&self, joint: usize) -> [Frame; 2] {
        let sides = [(&self.source, self.source_of(joint)), (&self.target, joint)];
        sides.map(|(figure, joint)| figure.frames[figure.parents[joint]])
    }

    /// A file with no skin has only its rest pose, which may be the other's reference.
    fn any_locals(&self, joint: usize, agree: fn(&DTransform3, &DTransform3) -> bool) -> bool {
        let locals = |figure: &Figure, joint: usize| [figure.rest[joint], figure.reference[joint]];
        let [from, to] = [locals(&self.source, self.source_of(joint)), locals(&self.target, joint)];
        from.iter().any(|a| to.iter().any(|b| agree(a, b)))
    }

    /// Whether a local of the source's joint would serve for this one.
    pub fn means_the_same(&self, joint: usize) -> bool {
        let [a, b] = self.parent_frames(joint);
        let columns = |a: DAffine3| [a.x_axis(), a.y_axis(), a.z_axis(), a.translation()];
        columns(a.affine).into_iter().zip(columns(b.affine)).all(|(a, b)| is_near(a, b))
            || self.any_locals(joint, |a, b| {
                is_near(a.translation, b.translation)
                    && is_same_turn(a.rotation, b.rotation)
                    && is_near(a.scale, b.scale)
            })
    }

    /// Where the source's model goes so that it has the target's hips, facing and length of leg.
    pub fn placement(&self) -> Frame {
        let ratio = |joints: &mut dyn Iterator<Item = usize>| {
            let lengths = joints.map(|joint| self.bones(joint).map(DVec3::length));
            let [from, to] =
                lengths.fold([0.0; 2], |sum, next| [sum[0] + next[0], sum[1] + next[1]]);
            (from > 0.0 && to > 0.0).then(|| to / from)
        };
        let size = ratio(&mut self.legs.iter().copied())
            .or_else(|| ratio(&mut self.below_hips()))
            .or_else(|| ratio(&mut [self.hips].into_iter()));
        let turn = self.facing();
        let linear = turn * size.unwrap_or(1.0);
        let origin =
            self.target.place(self.hips) - linear * self.source.place(self.source_of(self.hips));
        Frame {
            affine: DAffine3::from_mat3_translation(linear, origin),
            rotation: DQuat::from_mat3(&turn),
        }
    }

    /// Files differ in which axes are up and forward, so this is one of the 24 turns from axes to axes.
    fn facing(&self) -> DMat3 {
        let branches = self.below_hips().filter(|&joint| self.above[joint] == self.hips);
        if self.source.is_planar || self.legs.is_empty() || branches.count() < 2 {
            return DMat3::IDENTITY;
        }
        let directions: Vec<[DVec3; 2]> = (self.below_hips())
            .map(|joint| self.offsets(self.hips, joint).map(DVec3::normalize_or_zero))
            .collect();
        let (mut best, mut best_fit) = (DMat3::IDENTITY, f64::MIN);
        for (x, y) in
            AXES.into_iter().flat_map(|x| AXES.map(|y| (x, y))).filter(|(x, y)| x.dot(*y) == 0.0)
        {
            let turn = DMat3::from_cols(x, y, x.cross(y));
            let fit = directions.iter().map(|&[from, to]| (turn * from).dot(to)).sum::<f64>();
            // Of turns that fit about as well, the least.
            let fit = fit / directions.len() as f64 + 0.005 * (x.x + y.y + x.cross(y).z);
            if fit > best_fit {
                (best, best_fit) = (turn, fit);
            }
        }
        best
    }

    /// Whether every bone is as long in both, once the source is placed.
    pub fn has_same_proportions(&self) -> bool {
        self.below_hips().all(|joint| {
            let [from, to] = self.bones(joint);
            (from.length() - to.length()).abs() <= self.negligible
        })
    }
}

fn is_near(a: DVec3, b: DVec3) -> bool {
    a.distance(b) <= SAME * max(a.length(), b.length())
}

fn is_same_turn(a: DQuat, b: DQuat) -> bool {
    a.angle_between(b).to_radians_f64() <= SAME
}

/// Where matched limbs part in both rigs, as at a chest, those two joints match whatever their names.
fn match_forks(source: &Figure, target: &Figure, sources: &mut Sources) {
    let [mut is_taken, _] = are_matched(sources, source.parents.len());
    let mut source_branches = vec![0usize; source.parents.len()];
    for twin in source.joints().rev() {
        source_branches[source.parents[twin]] +=
            usize::from(is_taken[twin] || source_branches[twin] > 0);
    }
    // The number of matched branches, and the source's joint at the top of one.
    let mut below = vec![(0usize, MODEL); sources.len()];
    for joint in target.joints().rev() {
        let (branches, twin) = below[joint];
        if sources[joint].is_none() && branches > 1 {
            let mut fork = source.parents[twin];
            while !is_taken[fork] && source_branches[fork] < 2 {
                fork = source.parents[fork];
            }
            sources[joint] = (!core::mem::replace(&mut is_taken[fork], true)).then_some(fork);
        }
        if sources[joint].is_some() || branches > 0 {
            let parent = target.parents[joint];
            below[parent] = (below[parent].0 + 1, sources[joint].unwrap_or(twin));
        }
    }
}
