//! Bending the target's reference pose into the source's, which gives each joint its driver.

use alloc::vec;
use alloc::vec::Vec;

use super::driver::{Driver, Point};
use super::figure::{Figure, MODEL};
use super::pairing::Pairing;
use crate::float::in_f64::max;
use crate::math::{DQuat, DVec3};

/// Two forks have one shape if a turn brings all their branches this near, in radians.
const SAME_SHAPE: f64 = 0.035;
/// A branch at a smaller sine than this to another cannot tell the twist about it.
const ASIDE: f64 = 0.15;

pub(super) struct Alignment<'a> {
    pairing: &'a Pairing,
    /// For each joint, what turns it from the target's reference to the source's, in the model.
    pub turns: Vec<DQuat>,
    pub drivers: Vec<Option<Driver>>,
}

impl<'a> Alignment<'a> {
    /// Only the bones that end at joints for which `counts` holds are compared. With `stretches`,
    /// translations come along, so a bone that is matched at both ends needs no swing.
    pub fn new(pairing: &'a Pairing, counts: &dyn Fn(usize) -> bool, stretches: bool) -> Self {
        let (source, count, negligible) =
            (&pairing.source, pairing.above.len(), pairing.negligible);
        let mut children = vec![Vec::new(); count];
        // The length of the longest way down from each joint.
        let mut reach = vec![0.0; count];
        for &(joint, _) in pairing.pairs.iter().rev().filter(|pair| counts(pair.0)) {
            let (above, [from, to]) = (pairing.above[joint], pairing.bones(joint));
            reach[above] = max(reach[above], reach[joint] + to.length());
            if from.length() > negligible
                && to.length() > negligible
                && above != MODEL
                && !pairing.is_carrier[above]
            {
                children[above].push(joint);
            }
        }

        let (turns, drivers) = (vec![DQuat::IDENTITY; count], vec![None; count]);
        let mut this = Self { pairing, turns, drivers };
        this.drive(MODEL, MODEL, DQuat::IDENTITY, None);
        let mut tips = vec![None; count];
        for &(joint, twin) in &pairing.pairs {
            let above = pairing.above[joint];
            let inherited = this.share_out(joint, tips[above] == Some(joint));
            tips[joint] = this.tip(&children[joint], &reach);
            let bones = |&child: &usize| pairing.bones(child);
            let fitted = this.fit(inherited, &Vec::from_iter(children[joint].iter().map(bones)));
            let turn = fitted.unwrap_or(inherited);
            let Some(tip) = tips[joint] else {
                this.drive(joint, twin, turn, None);
                continue;
            };
            let ([from, to], end) = (bones(&tip), pairing.source_of(tip));
            let line =
                (!stretches || source.parents[end] != twin).then(|| [twin, end].map(Point::at));
            this.drive(joint, twin, source.swing(turn * to, from) * turn, line);
        }
        this
    }

    fn drive(&mut self, joint: usize, follows: usize, turn: DQuat, line: Option<[Point; 2]>) {
        let aligned = turn * self.pairing.target.frames[joint].rotation;
        let offset = self.pairing.source.frames[follows].rotation.inverse() * aligned;
        (self.turns[joint], self.drivers[joint]) = (turn, Some(Driver { follows, offset, line }));
    }

    /// The child at which a joint's bone ends. A fork such as the hips or a hand has none, but a
    /// forearm with a twist joint beside its hand has.
    fn tip(&self, children: &[usize], reach: &[f64]) -> Option<usize> {
        let length = |child: usize| reach[child] + self.pairing.bones(child)[1].length();
        let main = children.iter().copied().max_by(|&a, &b| length(a).total_cmp(&length(b)))?;
        let is_minor = |&child: &usize| {
            length(child) < 0.9 * length(main) && reach[child] < 0.25 * length(main)
        };
        children.iter().all(|child| *child == main || is_minor(child)).then_some(main)
    }

    /// The turn that takes each of a fork's branches to the source's, if the forks have one shape.
    /// Otherwise the difference is one of build, and not of pose.
    fn fit(&self, inherited: DQuat, bones: &[[DVec3; 2]]) -> Option<DQuat> {
        let bones: Vec<[DVec3; 2]> =
            bones.iter().map(|pair| pair.map(DVec3::normalize_or_zero)).collect();
        let [from, to] = *bones.first().filter(|_| bones.len() > 1)?;
        let mut turn = self.pairing.source.swing(inherited * to, from) * inherited;
        let aside = |pair: &&[DVec3; 2]| pair[0].cross(from).length();
        let widest = bones.iter().max_by(|a, b| aside(a).total_cmp(&aside(b)));
        if let Some(widest) =
            widest.filter(|pair| aside(pair) > ASIDE && !self.pairing.source.is_planar)
        {
            turn =
                DQuat::from_axis_angle(from, (turn * widest[1]).angle_to(widest[0], from)) * turn;
        }
        // Least squares, so that no branch counts for more by coming first.
        for _ in 0..100 {
            let torque =
                bones.iter().fold(DVec3::ZERO, |sum, &[from, to]| sum + (turn * to).cross(from));
            turn = (DQuat::from_scaled_axis(torque / bones.len() as f64) * turn)
                .normalize_or_identity();
        }
        bones.iter().all(|&[from, to]| (turn * to).distance(from) < SAME_SHAPE).then_some(turn)
    }

    /// If both rigs have joints of their own on the way to `end`, each of the target's bones there follows
    /// the same stretch of the source's, by length. Gives the turn that `end` inherits.
    fn share_out(&mut self, end: usize, is_tip: bool) -> DQuat {
        let (source, target, top) =
            (&self.pairing.source, &self.pairing.target, self.pairing.above[end]);
        let (mut turn, parent) = (self.turns[top], target.parents[end]);
        if top == MODEL || self.pairing.is_carrier[top] || parent == top {
            return turn;
        }
        let twins = [top, end].map(|joint| self.pairing.source_of(joint));
        let (ours, theirs) = (target.span(&[top, end]), source.span(&twins));
        // The way in the source may not lead straight down.
        if theirs[0] != twins[0] {
            return turn;
        }
        let (Some(our_parts), Some(their_parts)) = (parts(target, &ours), parts(source, &theirs))
        else {
            return turn;
        };
        if self.drivers[ours[1]].is_some() {
            return self.turns[ours[1]];
        }
        let point = |part: f64| {
            let link =
                their_parts.partition_point(|&start| start <= part).clamp(1, theirs.len() - 1);
            let (from, to) = (their_parts[link - 1], their_parts[link]);
            let part = if to > from { (part - from) / (to - from) } else { 0.0 };
            Point { joints: [theirs[link - 1], theirs[link]], part }
        };
        let line = |link: usize| {
            let [from, to] = [our_parts[link], our_parts[link + 1]];
            (to - from > 1e-3).then(|| [point(from), point(to)])
        };
        if is_tip {
            self.drive(top, theirs[0], turn, line(0));
        } else {
            let start = point(our_parts[1]).place(&|joint| source.frames[joint]);
            let wanted = source.place(twins[1]) - start;
            if our_parts[1] < 0.5 {
                turn = source.swing(turn * target.offset(ours[1], end), wanted) * turn;
            }
        }
        for link in 1..ours.len() - 1 {
            let follows = point(0.5 * (our_parts[link] + our_parts[link + 1])).joints[0];
            self.drive(ours[link], follows, turn, line(link));
        }
        turn
    }
}

/// How far along a chain each joint is, from 0 to 1. `None` if it has no length, or no joint between its ends.
fn parts(figure: &Figure, chain: &[usize]) -> Option<Vec<f64>> {
    let mut lengths = vec![0.0];
    for link in chain.windows(2) {
        lengths.push(lengths[lengths.len() - 1] + figure.offset(link[0], link[1]).length());
    }
    let whole = lengths[lengths.len() - 1];
    (chain.len() > 2 && whole > 0.0).then(|| lengths.iter().map(|length| length / whole).collect())
}
