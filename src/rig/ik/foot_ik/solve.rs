//! Finding how far each foot and the hips move. Nothing is written until all of it is known.

use super::FootIk;
use super::leg::{Leg, space_in_body};
use super::stance::Stance;
use crate::math::{WideAffine, WideVec};
use crate::rig::hierarchy::Hierarchy;
use crate::rig::ik::target_space::finite_vector;
use crate::rig::{RigError, RigSpace};
use crate::space::{Numbers, SceneError};

impl<D: RigSpace> FootIk<D> {
    pub(super) fn solve<const N: usize>(
        &self,
        stance: &Stance<D, N>,
        ground: &mut dyn FnMut(D::Vector) -> Option<D::Vector>,
        hierarchy: &mut dyn Hierarchy<D>,
    ) -> Result<[bool; N], RigError> {
        RigError::check_weight(self.weight)?;
        let [up, across] = self.axes()?;
        RigError::check_finite(stance.body_world.is_finite())?;
        let body_world = D::widen_affine(&stance.body_world);
        let mut hips = hierarchy.link(stance.hips)?.rotatable()?;
        let hips_up = space_in_body(hierarchy, stance.body, stance.hips)?.vector_below(up)?;

        let (mut legs, mut lifts, mut is_planted) = ([None; N], [0.0; N], [false; N]);
        for (i, &joints) in stance.legs.iter().enumerate() {
            let leg = legs[i].insert(Leg::measure(hierarchy, stance.body, joints, across)?);
            stance.check_place(hierarchy, i)?;
            if let Some(height) = ground_height::<D>(&body_world, leg.foot, up, ground)? {
                // Any further, and one foot could rise past the hips while they go down with the other.
                let most = 0.5 * leg.length;
                lifts[i] = height.clamp(-most, most) * f64::from(self.weight);
                is_planted[i] = height.abs() <= most;
            }
        }

        let lowest = lifts.into_iter().reduce(|a, b| if b < a { b } else { a }).unwrap_or(0.0);
        let mut bent = [None; N];
        for (i, leg) in legs.iter().flatten().enumerate().filter(|&(i, _)| lifts[i] > lowest) {
            let (locals, reach) = leg.moved(hierarchy, up * (lifts[i] - lowest))?;
            bent[i] = Some(locals);
            is_planted[i] &= reach.is_reached();
        }
        if lowest != 0.0 {
            let translation = D::parts(&mut hips).0;
            *translation = D::narrow_vector(D::widen_vector(*translation) + hips_up * lowest);
            RigError::check_finite(hips.is_finite())?;
            hierarchy.set_local(stance.hips, hips)?;
        }
        for (joints, locals) in stance.legs.into_iter().zip(bent) {
            for (joint, local) in joints.into_iter().zip(locals.into_iter().flatten()) {
                hierarchy.set_local(joint, local)?;
            }
        }
        Ok(is_planted)
    }

    /// Unit vectors: up, and the axis about which a knee bends forward.
    fn axes(&self) -> Result<[WideVec; 2], RigError> {
        let (up, forward) = (finite_vector::<D>(self.up)?, finite_vector::<D>(self.forward)?);
        let up = up.try_normalize().ok_or(RigError::InvalidAxis)?;
        Ok([up, up.cross(forward.direction_across(up).ok_or(RigError::InvalidAxis)?)])
    }
}

/// The height over the body's floor of the ground at `foot`, all in the body's coordinates.
fn ground_height<D: RigSpace>(
    body_world: &WideAffine,
    foot: WideVec,
    up: WideVec,
    ground: &mut dyn FnMut(D::Vector) -> Option<D::Vector>,
) -> Result<Option<f64>, RigError> {
    let in_world = D::narrow_vector(body_world.transform_point(foot));
    finite_vector::<D>(in_world)?;
    let Some(point) = ground(in_world) else { return Ok(None) };
    let placed = WideAffine { translation: finite_vector::<D>(point)?, ..WideAffine::IDENTITY };
    let in_body = body_world.inverse_times(&placed).ok_or(SceneError::SingularParent)?;
    let height = in_body.translation.dot(up);
    RigError::check_finite(height.is_finite()).map(|()| Some(height))
}
