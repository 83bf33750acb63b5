//! A limb's bones, measured once, and the ways in which its elbow can bend.
//!
//! Each joint rotates rigidly in its parent's space. So the elbow is bent in its own parent's (the
//! inner space), and the limb is swung in the shoulder's parent's (the outer space). Both have their
//! origin on the shoulder here.

use super::bend::{self, Bend, FOLDED, STRAIGHT, TipEllipse};
use super::hinge_rounding::{SLIGHT_BEND, round_across, settle};
use crate::float::in_f64::{max, sqrt};
use crate::math::WideVec;
use crate::rig::hierarchy::Hierarchy;
use crate::rig::ik::maps::{EVEN, ROUNDING, is_even, linear};
use crate::rig::ik::target_space::TargetSpace;
use crate::rig::ik::wide_rotation::WideRotation;
use crate::rig::{RigError, RigSpace};
use crate::space::LocalChain;

/// A bend with a smaller sine may be only the rounding of a straight limb's rotations.
const IN_LINE: f64 = 32.0 * ROUNDING;

/// The most that an elbow stays short of straight or folded, in radians, to keep its hinge.
const KEPT_BEND: f64 = 1.0 / 4096.0;

/// The bend that a limb of equal bones keeps with its tip on its shoulder. The tip still counts as
/// on target, and half of this is still more than the rounding of a half turn.
const SHUT_BEND: f64 = 12.0 * ROUNDING;

/// A tip within this fraction of the upper bone is near the shoulder.
const NEAR_SHOULDER: f64 = 1e-3;

/// The fractions of [`Limb::blur`] that careful rounding aims to leave across the plane of the bend,
/// and that is taken for rounding when the hinge is read back.
const ROUNDED_TO: f64 = 1.0 / 384.0;
const READ_TO: f64 = 1.0 / 128.0;

/// A pose of the elbow.
#[derive(Clone, Copy)]
pub(super) struct Fold {
    /// The inner unit vector towards which the lower bone leaves the line of the upper one.
    pub side: WideVec,
    pub bend: Bend,
    /// How far the tip's distance from the shoulder is from the one that was asked for.
    pub miss: f64,
}

pub(super) struct Limb<D: RigSpace> {
    pub shoulder: D::Transform,
    pub elbow: D::Transform,
    /// The elbow's rotation, as a [`WideRotation::vector`].
    elbow_turn: WideVec,
    /// From the target's space to the outer.
    pub space: TargetSpace,
    /// From the inner space to the outer.
    arm: LocalChain,
    /// The inner directions of the upper bone and the lower.
    pub along: WideVec,
    lower: WideVec,
    /// The upper bone in the outer space, and the lower one's inner length.
    upper: WideVec,
    lower_length: f64,
    /// The outer length when straight.
    pub length: f64,
}

impl<D: RigSpace> Limb<D> {
    pub fn measure(
        hierarchy: &dyn Hierarchy<D>,
        [shoulder, elbow, tip]: [usize; 3],
        frame: Option<usize>,
    ) -> Result<Self, RigError> {
        let shoulder_local = hierarchy.link(shoulder)?.rotatable()?;
        let elbow_local = hierarchy.link(elbow)?.rotatable()?;
        let (arm, is_arm_unscaled) = hierarchy.space_in(shoulder, WideVec::ZERO, elbow)?;
        let end = hierarchy.link(tip)?.local.widen().translation;
        let (hand, is_hand_unscaled) = hierarchy.space_in(elbow, end, tip)?;
        let (shoulder_map, elbow_map) =
            (D::widen_transform(&shoulder_local), D::widen_transform(&elbow_local));
        let space = TargetSpace::find(hierarchy, shoulder_map.translation, shoulder, frame)?;
        let arm = arm.under(linear(shoulder_map));
        // An unscaled bone follows a joint rigidly only if that joint rotates in an evenly scaled space.
        if ((is_arm_unscaled || is_hand_unscaled) && !is_even::<D>(&space.joint.map, EVEN))
            || (is_hand_unscaled && !is_even::<D>(&arm.map, EVEN))
        {
            return Err(RigError::NotALimb);
        }

        let upper = elbow_map.translation - arm.point_below(WideVec::ZERO)?;
        let lower = elbow_map.transform_vector(hand.map.translation);
        let (along, lower_direction) =
            upper.try_normalize().zip(lower.try_normalize()).ok_or(RigError::ZeroLengthBone)?;
        let length = arm.map.transform_vector(upper + along * lower.length()).length();
        RigError::check_finite(length.is_finite())?;
        Ok(Self {
            shoulder: shoulder_local,
            elbow: elbow_local,
            elbow_turn: WideRotation::of::<D>(elbow_local).vector(),
            space,
            arm,
            along,
            lower: lower_direction,
            upper: arm.map.transform_vector(upper),
            lower_length: lower.length(),
            length,
        })
    }

    pub fn outward(&self, inner: WideVec) -> WideVec {
        self.arm.map.transform_vector(inner)
    }

    /// Where the tip is now, in the outer space.
    pub fn present_tip(&self) -> WideVec {
        self.upper + self.outward(self.lower * self.lower_length)
    }

    /// Where `fold` puts the tip before the shoulder rotates, in the outer space.
    pub fn tip(&self, fold: Fold) -> WideVec {
        self.ellipse(fold.side).tip(fold.bend)
    }

    /// Whether a tip is on the shoulder.
    pub fn is_closed(&self, tip: WideVec) -> bool {
        tip.length() <= ROUNDING * self.upper.length()
    }

    /// Whether a tip is within the fraction `part` of [`NEAR_SHOULDER`].
    fn is_near_shoulder(&self, tip: WideVec, part: f64) -> bool {
        tip.length() <= part * NEAR_SHOULDER * self.upper.length()
    }

    /// The side to which a rotation, as a [`WideRotation::vector`], bends a plain hinge.
    fn side_of_axis(&self, turn: WideVec) -> Option<WideVec> {
        Some(turn.direction_across(self.along)?.cross(self.along))
    }

    fn ellipse(&self, side: WideVec) -> TipEllipse {
        let [straight, square] = [self.along, side].map(|v| self.outward(v * self.lower_length));
        TipEllipse { upper: self.upper, straight, square }
    }

    /// The side to which the elbow is bent now, unless the bones are in line.
    pub fn present_side(&self) -> Option<WideVec> {
        let tip = self.present_tip();
        let of_axis = || self.side_of_axis(self.elbow_turn);
        let is_near = self.is_near_shoulder(tip, 1.0);
        let in_line = if is_near { 0.5 * SHUT_BEND } else { IN_LINE };
        let side = self.lower.direction_across(self.along);
        let Some(side) = side.filter(|side| side.dot(self.lower) > in_line) else {
            // A tip on the shoulder leaves little room for a kept bend, but a half turn has an axis.
            return of_axis().filter(|_| is_near);
        };
        let sine = side.dot(self.lower);
        if sine > SLIGHT_BEND || D::IS_PLANAR {
            return Some(side);
        }
        // Rounding blurs the side of a slight bend. The axis of a plain hinge's rotation has it sharply.
        // Near the shoulder that blur would pass a skew elbow for a plain one, so all are rounded with care.
        let blur = self.blur() * if self.is_near_shoulder(tip, 0.5) { READ_TO } else { 1.0 };
        let agrees = |sharp: &WideVec| (*sharp - side).length() * sine <= blur;
        Some(match of_axis().filter(agrees) {
            Some(sharp) if sine <= 2.0 * KEPT_BEND => sharp,
            Some(_) => side,
            None => settle(side, self.along, READ_TO * self.blur() / sine),
        })
    }

    /// How far the rounding of the elbow's rotation can rotate the lower bone, in radians.
    fn blur(&self) -> f64 {
        2.0 * ROUNDING * self.elbow_turn.length()
    }

    /// The side that bends the limb by a positive rotation about the outer vector `normal`.
    pub fn side_in_plane(&self, normal: WideVec) -> Option<WideVec> {
        self.arm.vector_below(normal.cross(self.upper)).ok()?.direction_across(self.along)
    }

    /// The fold towards `side` that puts the tip nearest to `distance` from the shoulder.
    pub fn fold(&self, side: WideVec, distance: f64) -> Fold {
        let (bend, miss) =
            self.ellipse(side).solve(distance, bend::between(self.along, self.lower));
        Fold { side, bend, miss }
    }

    /// `fold`, or the one towards `side` if that is nearer by more than rounding.
    pub fn or_towards(&self, fold: Fold, side: WideVec, distance: f64) -> Fold {
        let margin = ROUNDING * self.length;
        if fold.miss <= margin || self.is_even() {
            return fold;
        }
        let other = self.fold(side, distance);
        if other.miss < fold.miss - margin { other } else { fold }
    }

    /// `fold`, or the nearest about any other hinge: a scan round the bone, then ever finer steps.
    pub fn or_any_hinge(&self, fold: Fold, distance: f64) -> Fold {
        if fold.miss <= ROUNDING * self.length || self.is_even() {
            return fold;
        }
        let turned = |side: WideVec, tangent: f64| {
            let side = side + self.along.cross(side) * tangent;
            side * (1.0 / side.length())
        };
        let nearer = |best: Fold, side| {
            let other = self.fold(side, distance);
            if other.miss < best.miss { other } else { best }
        };
        let (mut best, mut side, mut step) = (fold, fold.side, 0.2);
        for _ in 0..31 {
            side = turned(side, step);
            best = nearer(best, side);
            if best.miss == 0.0 {
                return best;
            }
        }
        for _ in 0..14 {
            step *= 0.5;
            best = [step, -step].map(|step| turned(best.side, step)).into_iter().fold(best, nearer);
        }
        self.or_towards(fold, best.side, distance)
    }

    /// Whether the tip's distance is the same for a bend to any side, to within rounding.
    fn is_even(&self) -> bool {
        is_even::<D>(&self.arm.map, ROUNDING)
    }

    /// Stops `fold` just short of straight or folded, where the pose would forget its hinge.
    pub fn keeping_hinge(&self, fold: Fold) -> Fold {
        let fold = self.short_of_line(fold);
        let shut = Fold { bend: FOLDED - SHUT_BEND, ..fold };
        if fold.bend <= shut.bend || !self.is_near_shoulder(self.tip(fold), 1.0) {
            return fold;
        }
        // Only an elbow whose rotation is about its hinge alone can fold further and still show it.
        let shown = self.side_of_axis(self.rotation_at(fold).vector());
        if shown.is_some_and(|side| (side - fold.side).length() <= IN_LINE) { fold } else { shut }
    }

    /// The fraction `weight` of the way to `fold`, if that ends near the shoulder. There a blend of
    /// rotations would round the hinge away.
    pub fn part_way_near_shoulder(&self, fold: Fold, weight: f64) -> Option<Fold> {
        let present = bend::between(self.along, self.lower);
        let part = Fold { bend: present + (fold.bend - present) * weight, ..fold };
        self.is_near_shoulder(self.tip(part), 1.0).then_some(part)
    }

    /// `fold`, as far short of straight or folded as the tip's distance can afford.
    fn short_of_line(&self, fold: Fold) -> Fold {
        let end = if fold.bend < 0.0 { STRAIGHT } else { FOLDED };
        let gap = (fold.bend - end).abs();
        if gap >= KEPT_BEND {
            return fold;
        }
        // A rotation near the identity is rounded more finely, so a slighter bend is enough.
        let at_end = self.rotation_at(Fold { bend: end, ..fold });
        let mut kept = max(1.5 * IN_LINE, KEPT_BEND * sqrt(at_end.vector().length()));
        // The kept bend may cost less than rounding. Under uneven scale even the slightest costs
        // more, which only a limb that misses anyway can afford, or one that would lose its hinge.
        let can_afford = !self.is_even() && fold.miss > 3.0 * IN_LINE * self.length;
        let cost = self.length * if can_afford { 3.0 * IN_LINE } else { 0.25 * ROUNDING };
        let distance = self.tip(fold).length();
        while kept > gap && kept > ROUNDING / 16.0 {
            let short = Fold { bend: end * (1.0 - kept), ..fold };
            let is_last_chance = kept < 3.0 * IN_LINE && !self.is_even();
            if is_last_chance || (self.tip(short).length() - distance).abs() <= cost {
                return short;
            }
            kept *= 0.5;
        }
        fold
    }

    fn bending(&self, Fold { side, bend, .. }: Fold) -> WideRotation {
        WideRotation::about(
            self.along.cross(side),
            self.lower,
            bend::direction(self.along, side, bend),
        )
    }

    fn rotation_at(&self, fold: Fold) -> WideRotation {
        self.bending(fold).after(WideRotation::of::<D>(self.elbow))
    }

    /// The elbow's local for `fold`. One that is there already is not rounded again.
    pub fn bent_elbow(&self, fold: Fold, has_bend_axis: bool) -> Result<D::Transform, RigError> {
        let lower = bend::direction(self.along, fold.side, fold.bend);
        if (lower - self.lower).length() <= self.blur() {
            return Ok(self.elbow);
        }
        let axis = self.along.cross(fold.side);
        let mut elbow = self.bending(fold).applied_to::<D>(self.elbow)?;
        // Whether the hinge will be read back from the rotation's axis.
        let is_plain = || {
            let is_shut = fold.bend > FOLDED - 0.25 * SHUT_BEND;
            self.elbow_turn.cross(axis).length() <= self.blur()
                && (is_shut || !self.is_near_shoulder(self.tip(fold), 1.0))
        };
        if !(D::IS_PLANAR || has_bend_axis || lower.dot(fold.side) > SLIGHT_BEND || is_plain()) {
            let exact = self.rotation_at(fold).to_dquat();
            let tolerance = ROUNDED_TO * 2.0 * ROUNDING * exact.xyz().length();
            *D::parts(&mut elbow).1 =
                D::from_quat(round_across(exact, lower.cross(axis), tolerance));
        }
        Ok(elbow)
    }
}
