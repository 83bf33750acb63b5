//! New keys for the joints that must give their travel up to the body.
//!
//! Those are the topmost joint of the chain that moves, and each branch beside the still joints above
//! it. All below them follow, and the still joints go with the body.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::path::{Path, ROUNDING};
use crate::float::in_f64::max;
use crate::math::{Angle, DQuat, DVec3, WideAffine, WideVec};
use crate::rig::clip::source::{Keys, Source, resample};
use crate::rig::info::Route;
use crate::rig::space::all_finite;
use crate::rig::{RigError, RigSpace};
use crate::solver::NO_PARENT;

/// How far a line between new keys may stray, as a part of the path's size and in radians.
const TOLERANCE: f64 = 5e-6;

/// The keys of each joint that needs new ones, by its index.
pub(super) fn new_keys<D: RigSpace>(
    source: &Source<'_, D>,
    parents: &[u32],
    path: &Path,
) -> Result<BTreeMap<usize, Keys<D::Transform>>, RigError> {
    let (mut joints, mut count) = (BTreeMap::new(), 0);
    if path.keys.is_empty() {
        return Ok(joints);
    }
    let still = still_worlds(source, path)?;
    let route_times: Vec<f32> = path.keys.iter().map(|&(time, _)| time).collect();
    for (joint, parent) in parents.iter().enumerate() {
        let Some(&parent) = still.get(parent).filter(|_| !still.contains_key(&(joint as u32)))
        else {
            continue;
        };
        let knots = source.knots(&[joint], &route_times)?;
        let (times, locals) = keys_of_joint(source, path, (joint, parent), &knots, count)?;
        count += times.len();
        joints.insert(joint, (times, locals));
    }
    Ok(joints)
}

/// For a joint below a still parent, whose world is `parent`. Other joints have `used` keys.
fn keys_of_joint<D: RigSpace>(
    source: &Source<'_, D>,
    path: &Path,
    (joint, parent): (usize, WideAffine),
    knots: &[f32],
    used: usize,
) -> Result<Keys<D::Transform>, RigError> {
    let (route, size) = (Route(&path.route), max(path.size, parent.translation.length()));
    let to_parent = parent.inverse_times(&WideAffine::IDENTITY).ok_or(RigError::NonFinite)?;
    // What in the parent's space turns as up does in the model's.
    let axis = DVec3::from_array(to_parent.transform_vector(WideVec(route.up().to_array())).0);
    let axis = if parent.determinant() < 0.0 { -axis } else { axis };
    let place = |mut local| parent.transform_point(D::widen_vector(*D::parts(&mut local).0));

    // The local that, on the moved body, puts the joint where the source does.
    let local_at = |time: f32| {
        let (mut local, body) = (source.local(joint, time)?, route.at(time.into()));
        let back = |axis| DQuat::from_axis_angle(axis, Angle::from_degrees_f64(-body.degrees));
        let offset = DVec3::from_array(place(local).0) - route.translation(body);
        let on_body = WideVec((back(route.up()) * offset).to_array());
        *D::parts(&mut local).0 = D::narrow_vector(to_parent.transform_point(on_body));
        D::rotate(&mut local, D::from_quat(back(axis).as_quat()));
        RigError::check_finite(all_finite(&[local])).map(|()| local)
    };
    let is_far = |wanted, played| {
        let [a, b] = [wanted, played].map(|local| D::into_3d(local).rotation);
        let (wanted, played) = (place(wanted), place(played));
        (wanted - played).length() > TOLERANCE * max(size, wanted.length())
            || a.angle_between(b).to_radians_f64() > TOLERANCE
    };
    resample::<D>(knots, used, local_at, is_far)
}

/// The worlds of the model itself, and of the chain's joints that can go with the body.
fn still_worlds<D: RigSpace>(
    source: &Source<'_, D>,
    path: &Path,
) -> Result<BTreeMap<u32, WideAffine>, RigError> {
    let mut above = WideAffine::IDENTITY;
    let mut worlds = BTreeMap::from([(NO_PARENT, above)]);
    for &joint in &path.chain[..path.chain.len() - 1] {
        let world_at =
            |time| source.local(joint, time).map(|local| above * D::widen_transform(&local));
        let world = world_at(source.timeline.start())?;
        let lengths = world.axes.map(WideVec::length);
        // Below an uneven scale, undoing a turn would take a shear.
        let is_even = lengths[..if D::IS_PLANAR { 2 } else { 3 }]
            .iter()
            .all(|length| (length - lengths[0]).abs() <= TOLERANCE * lengths[0]);
        if !world.is_invertible() || (!is_even && path.turns()) {
            break;
        }
        for &time in &path.knots {
            let now = world_at(time)?;
            let has_moved = (now.translation - world.translation).length() > ROUNDING * path.size
                || (0..3).any(|i| (now.axes[i] - world.axes[i]).length() > ROUNDING * lengths[i]);
            if has_moved {
                return Ok(worlds);
            }
        }
        worlds.insert(joint as u32, world);
        above = world;
    }
    Ok(worlds)
}
