//! Finding how far each foot and the hips move. Nothing is written until all of it is known.

use super::FootIk;
use super::leg::{Leg, space_in_body};
use crate::float::in_f64;
use crate::math::WideVec;
use crate::rig::hierarchy::Hierarchy;
use crate::rig::ik::target_space::finite_vector;
use crate::rig::{RigError, RigSpace};
use crate::space::{LocalChain, Numbers};

impl<D: RigSpace, const N: usize> FootIk<D, N> {
    /// With no `body`, its coordinates are those that the roots are in.
    pub(super) fn solve(
        &self,
        body: Option<usize>,
        body_world: D::Affine,
        ground: &mut dyn FnMut(D::Vector) -> Option<D::Vector>,
        hierarchy: &mut dyn Hierarchy<D>,
    ) -> Result<[bool; N], RigError> {
        RigError::check_weight(self.weight)?;
        let up = self.up;
        RigError::check_finite(body_world.is_finite())?;
        let body_world = LocalChain::EMPTY.under(D::widen_affine(&body_world));
        let mut hips = hierarchy.link(self.hips)?.rotatable()?;
        let hips_up = space_in_body(hierarchy, body, self.hips)?.vector_below(up)?;

        let (mut legs, mut lifts, mut is_planted) = ([None; N], [0.0; N], [false; N]);
        for (i, &joints) in self.legs.iter().enumerate() {
            let leg = legs[i].insert(Leg::measure(hierarchy, body, joints, self.hinges[i])?);
            self.check_place(hierarchy, i)?;
            if let Some(height) = ground_height::<D>(&body_world, leg.foot, up, ground)? {
                // The foot of a cliff must not pull the character down.
                let most = 0.5 * leg.length;
                lifts[i] = height.clamp(-most, most) * f64::from(self.weight);
                is_planted[i] = height.abs() <= most;
            }
        }

        let lowest = lifts.into_iter().reduce(|a, b| in_f64::min(b, a)).unwrap_or(0.0);
        let mut bent = [None; N];
        for (i, leg) in legs.iter().flatten().enumerate().filter(|&(i, _)| lifts[i] > lowest) {
            let (rise, room) = (lifts[i] - lowest, leg.headroom(up));
            let (locals, reach) = leg.moved(hierarchy, up * in_f64::min(rise, room))?;
            bent[i] = Some(locals);
            is_planted[i] &= rise <= room && reach.is_reached();
        }
        if lowest != 0.0 {
            let translation = D::parts(&mut hips).0;
            *translation = D::narrow_vector(D::widen_vector(*translation) + hips_up * lowest);
            RigError::check_finite(hips.is_finite())?;
            hierarchy.set_local(self.hips, hips)?;
        }
        for (joints, locals) in self.legs.into_iter().zip(bent) {
            for (joint, local) in joints.into_iter().zip(locals.into_iter().flatten()) {
                hierarchy.set_local(joint, local)?;
            }
        }
        Ok(is_planted)
    }

    /// The hips must carry the leg, and no earlier leg may carry it or be carried by it.
    fn check_place(&self, hierarchy: &dyn Hierarchy<D>, leg: usize) -> Result<(), RigError> {
        let thigh = self.legs[leg][0];
        hierarchy.space_in(self.hips, WideVec::ZERO, thigh)?;
        for &[other, ..] in &self.legs[..leg] {
            let fork = hierarchy.common_ancestor(thigh, other)?;
            if fork == Some(thigh) || fork == Some(other) {
                return Err(RigError::NotALimb);
            }
        }
        Ok(())
    }
}

/// The height over the body's floor of the ground at `foot`, all in the body's coordinates.
fn ground_height<D: RigSpace>(
    body_world: &LocalChain,
    foot: WideVec,
    up: WideVec,
    ground: &mut dyn FnMut(D::Vector) -> Option<D::Vector>,
) -> Result<Option<f64>, RigError> {
    let in_world = D::narrow_vector(body_world.map.transform_point(foot));
    finite_vector::<D>(in_world)?;
    let Some(point) = ground(in_world) else { return Ok(None) };
    Ok(Some(body_world.point_below(finite_vector::<D>(point)?)?.dot(up)))
}
