//! Two-bone inverse kinematics.

use super::Reach;
use super::hierarchy::{Hierarchy, Pose, ROUNDING, finite_vector, turned};
use crate::float;
use crate::math::{Angle, Quat, Vec3, WideVec};
use crate::rig::{RigError, RigSpace};
use crate::scene::{Scene, Storage};
use crate::space::{Dim2, Dim3, NodeId};

/// Two-bone IK in 2D.
pub type TwoBoneIk2 = TwoBoneIk<Dim2>;
/// Two-bone IK in 3D.
pub type TwoBoneIk3 = TwoBoneIk<Dim3>;

/// A bend with a smaller sine may be only the rounding of a straight limb's rotations.
const STRAIGHT: f64 = 32.0 * ROUNDING;

/// Turns the two upper joints of a limb, such as a shoulder and an elbow, so that its tip is on a
/// target and the elbow is towards a pole.
///
/// A limb is three joints, each somewhere below the one before, so twist bones may lie between
/// them. Only two rotations change: bones never stretch. The parents may be turned, scaled,
/// mirrored or sheared. The tip turns with the lower bone: to keep a hand or a foot level, set its
/// [world](Scene::set_world) afterwards.
///
/// A pole that is zero or in line with the target is ignored, and the limb keeps its side.
///
/// ```
/// use kinetree::rig::{Reach, TwoBoneIk3};
/// use kinetree::{FixedScene3, Transform3, Vec3};
///
/// let mut scene = FixedScene3::<3>::new();
/// let hip = scene.insert(None, Transform3::from_xyz(0.0, 10.0, 0.0))?;
/// let knee = scene.insert(Some(hip), Transform3::from_xyz(0.0, -5.0, 0.0))?;
/// let foot = scene.insert(Some(knee), Transform3::from_xyz(0.0, -5.0, 0.0))?;
///
/// let leg = TwoBoneIk3::from_pole_vector(Vec3::Z);
/// let step = Vec3::new(0.0, 2.0, 0.0);
/// assert_eq!(leg.apply_to_scene(&mut scene, [hip, knee, foot], step)?, Reach::Reached);
/// assert!(scene.world(knee)?.translation().abs_diff_eq(Vec3::new(0.0, 6.0, 3.0), 1e-5));
/// # Ok::<(), kinetree::rig::RigError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TwoBoneIk<D: RigSpace> {
    pole: D::Vector,
    pole_is_point: bool,
    bend_axis: Option<Vec3>,
}

impl TwoBoneIk3 {
    /// Makes the elbow a hinge, which folds by a positive turn about `axis`, in the coordinates of
    /// the elbow's parent. Without this a bent limb keeps the hinge that it has, and a straight one
    /// takes whichever needs no twist at the shoulder.
    #[must_use]
    pub const fn with_bend_axis(self, axis: Vec3) -> Self {
        Self { bend_axis: Some(axis), ..self }
    }

    /// The elbow's hinge, if it was given one.
    pub const fn bend_axis(&self) -> Option<Vec3> {
        self.bend_axis
    }
}

impl<D: RigSpace> TwoBoneIk<D> {
    /// The elbow points in the direction `pole`, in the target's space. Its length does not matter.
    pub const fn from_pole_vector(pole: D::Vector) -> Self {
        Self { pole, pole_is_point: false, bend_axis: None }
    }

    /// The elbow points towards the point `pole`, in the target's space.
    pub const fn from_pole_point(pole: D::Vector) -> Self {
        Self { pole, pole_is_point: true, bend_axis: None }
    }

    /// Poses the limb `[shoulder, elbow, tip]`. `target` is in the space that the pose's roots are in.
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`], [`RigError::JointOutOfRange`], [`RigError::NonFinite`],
    /// [`RigError::NotALimb`], [`RigError::ZeroLengthBone`], [`RigError::InvalidAxis`], and
    /// [`RigError::Scene`] for a flattened parent or a broken parent array.
    pub fn apply(
        &self,
        parents: &[u32],
        pose: &mut [D::Transform],
        limb: [usize; 3],
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(&mut Pose::new(parents, pose)?, limb, target)
    }

    /// Poses the nodes `[shoulder, elbow, tip]`. `target` is in world space.
    ///
    /// # Errors
    /// As [`apply`](Self::apply), with [`RigError::Scene`] also for a stale id, or a sheared
    /// shoulder or elbow.
    pub fn apply_to_scene<S: Storage>(
        &self,
        scene: &mut Scene<D, S>,
        limb: [NodeId; 3],
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        self.solve(scene, limb, target)
    }

    /// Each joint turns rigidly in its parent's space, so the elbow is bent in its own parent's
    /// (the inner space), and the limb is then swung in the shoulder's parent's (the outer space).
    fn solve<K: Hierarchy<D>>(
        &self,
        hierarchy: &mut K,
        [shoulder, elbow, tip]: [K::Joint; 3],
        target: D::Vector,
    ) -> Result<Reach, RigError> {
        let (shoulder_local, outer) = hierarchy.turnable(shoulder)?;
        let (elbow_local, inner) = hierarchy.turnable(elbow)?;
        hierarchy.chain(inner, Some(shoulder))?;
        let hand = hierarchy.chain(hierarchy.link(tip)?.1, Some(elbow))?;
        let (world, arm) = (hierarchy.chain(outer, None)?, hierarchy.chain(inner, outer)?);

        let origin = D::widen_transform(&shoulder_local).translation;
        let elbow_map = D::widen_transform(&elbow_local);
        let upper = elbow_map.translation - arm.point_below(origin)?;
        let tip_offset = hand.map().transform_point(hierarchy.link(tip)?.0.widen().translation);
        let lower = elbow_map.transform_vector(tip_offset);
        let (Some(along), Some(lower_direction)) = (upper.try_normalize(), lower.try_normalize())
        else {
            return Err(RigError::ZeroLengthBone);
        };

        let outward = |vector| arm.map().transform_vector(vector);
        let offset = world.point_below(finite_vector::<D>(target)?)? - origin;
        let size = origin.length() + outward(upper).length() + outward(lower).length();
        let direction_of = |v: WideVec| v.try_normalize().filter(|_| !world.is_negligible(v, size));
        // A target on the shoulder leaves the tip in the direction that it has.
        let heading = direction_of(offset).or_else(|| direction_of(outward(upper + lower)));
        let pole = finite_vector::<D>(self.pole)?;
        let pole = if self.pole_is_point {
            world.point_below(pole)? - origin
        } else {
            world.vector_below(pole)?
        };
        let wanted_normal = heading.and_then(|to| Some(pole.direction_across(to)?.cross(to)));

        // The lower bone leaves the line of the upper one towards `side`.
        let side = match (self.own_side(along, lower_direction)?, wanted_normal.zip(heading)) {
            (Some(side), wanted) if !D::IS_PLANAR || wanted.is_none() => side,
            (_, Some((normal, heading))) => {
                let swing =
                    Quat::from_rotation_arc(heading.narrow(), unit(outward(along)).narrow());
                let normal = if D::IS_PLANAR { normal } else { swing.rotate_wide(normal) };
                let side = arm.vector_below(normal.cross(outward(along)))?;
                side.direction_across(along).unwrap_or_else(|| any_side::<D>(along))
            }
            _ => any_side::<D>(along),
        };
        let reach_of = |direction| outward(upper + direction * lower.length());
        let bent = bend(along, side, offset.dot(offset), reach_of);
        let span = reach_of(bent);

        let normal = unit(outward(along).cross(outward(side)));
        // With its tip on its shoulder, a limb faces the way that it would open.
        let is_closed = span.length() <= ROUNDING * outward(upper).length();
        let facing = unit(if is_closed { outward(side) } else { span });
        let heading = heading.unwrap_or(facing);
        let shoulder_turn = match wanted_normal {
            Some(wanted) => Quat::from_frame(core::array::from_fn(|i| {
                heading * facing.0[i]
                    + wanted * normal.0[i]
                    + heading.cross(wanted) * facing.cross(normal).0[i]
            })),
            None => arc_about(normal, facing, heading),
        };
        let elbow_turn = arc_about(along.cross(side), lower_direction, bent);
        let locals =
            [turned::<D>(shoulder_local, shoulder_turn)?, turned::<D>(elbow_local, elbow_turn)?];
        hierarchy.put(shoulder, locals[0])?;
        hierarchy.put(elbow, locals[1])?;

        Ok(if world.is_negligible(heading * span.length() - offset, size) {
            Reach::Reached
        } else if offset.length() > span.length() {
            Reach::TooFar
        } else {
            Reach::TooNear
        })
    }

    /// The side that the elbow's hinge, or else its present bend, calls for.
    fn own_side(&self, along: WideVec, lower: WideVec) -> Result<Option<WideVec>, RigError> {
        let Some(axis) = self.bend_axis else {
            return Ok(lower.direction_across(along).filter(|side| side.dot(lower) > STRAIGHT));
        };
        let axis = finite_vector::<Dim3>(axis)?.direction_across(along);
        Ok(Some(axis.ok_or(RigError::InvalidAxis)?.cross(along)))
    }
}

fn unit(vector: WideVec) -> WideVec {
    vector * (1.0 / vector.length())
}

fn any_side<D: RigSpace>(along: WideVec) -> WideVec {
    if D::IS_PLANAR { WideVec::AXES[2].cross(along) } else { along.any_orthonormal() }
}

/// The direction of the lower bone, between `along` and its opposite by way of `side`, that puts
/// the tip nearest to a squared distance from the shoulder.
fn bend(along: WideVec, side: WideVec, square: f64, tip: impl Fn(WideVec) -> WideVec) -> WideVec {
    let direction = |cos: f64| along * cos + side * float::sqrt_f64((1.0 - cos) * (1.0 + cos));
    let probe = |cos: f64| {
        let tip = tip(direction(cos));
        (cos, tip.dot(tip) - square)
    };
    let (mut folded, mut straight) = (probe(-1.0), probe(1.0));
    if straight.1 <= 0.0 || folded.1 >= 0.0 {
        return if straight.1 <= 0.0 { along } else { -along };
    }
    // The first step of false position is the law of cosines. Only a limb that is unevenly scaled
    // within itself needs more, and every other step then halves the bracket.
    let (enough, mut last) = (1e-15 * (straight.1 + square), folded);
    for step in 0..100 {
        let share = if step % 2 == 0 { folded.1 / (folded.1 - straight.1) } else { 0.5 };
        last = probe(folded.0 * (1.0 - share) + straight.0 * share);
        if last.1.abs() <= enough + 1e-9 * square {
            break;
        }
        if last.1 < 0.0 { folded = last } else { straight = last }
    }
    direction(last.0)
}

/// Takes one unit vector to another: about the unit `axis` as far as that goes, so that opposite
/// vectors stay in its plane, and then by the shortest arc.
fn arc_about(axis: WideVec, from: WideVec, to: WideVec) -> Quat {
    let level = from.dot(to) - from.dot(axis) * to.dot(axis);
    let about =
        Quat::from_axis_angle(axis.narrow(), Angle::atan2_f64(from.cross(to).dot(axis), level));
    Quat::from_rotation_arc(about.rotate_wide(from).narrow(), to.narrow()) * about
}
