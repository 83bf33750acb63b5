//! New keys for the joints that must give their travel up to the body.
//!
//! Those are the topmost joint of the chain that moves, and each branch beside the still joints above
//! it. All below them follow, and the still joints go with the body.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::path::{Path, ROUNDING};
use crate::float::in_f64::max;
use crate::math::{Angle, DQuat, DVec3, WideAffine, WideVec};
use crate::motion::{Interpolation::Linear, Track};
use crate::rig::clip::channel::Channel;
use crate::rig::clip::source::{Source, resample};
use crate::rig::info::Route;
use crate::rig::space::all_finite;
use crate::rig::{RigError, RigSpace};
use crate::solver::NO_PARENT;

/// How far a line between new keys may stray, as a part of the path's size and in radians.
const TOLERANCE: f64 = 5e-6;

pub(super) struct InPlace<D: RigSpace> {
    joints: BTreeMap<usize, NewKeys<D>>,
    turns: bool,
}

struct NewKeys<D: RigSpace> {
    times: Vec<f32>,
    translations: Vec<D::Vector>,
    rotations: Vec<D::Rotation>,
}

impl<D: RigSpace> InPlace<D> {
    pub fn of(source: &Source<'_, D>, path: &Path, route: Route<'_>) -> Result<Self, RigError> {
        let (mut joints, turns, mut count) = (BTreeMap::new(), path.turns(), 0);
        if path.keys.is_empty() {
            return Ok(Self { joints, turns });
        }
        let still = still_worlds(source, path)?;
        let route_times: Vec<f32> = path.keys.iter().map(|&(time, _)| time).collect();
        for (joint, parent) in source.parents.iter().enumerate() {
            let Some(&parent) = still.get(parent).filter(|_| !still.contains_key(&(joint as u32)))
            else {
                continue;
            };
            let knots = source.knots(&[joint], &route_times)?;
            let keys = Joint::new(source, route, joint, parent, path.size)?.keys(&knots, count)?;
            count += keys.times.len();
            joints.insert(joint, keys);
        }
        Ok(Self { joints, turns })
    }

    pub fn has(&self, joint: usize) -> bool {
        self.joints.contains_key(&joint)
    }

    pub fn add_channels<'a>(&'a self, channels: &mut Vec<Channel<'a, D>>) -> Result<(), RigError> {
        for (&joint, NewKeys { times, translations, rotations }) in &self.joints {
            let track = Track::new(Linear, times, translations).map_err(|_| RigError::NonFinite)?;
            channels.push(Channel::translation(joint, track));
            if self.turns {
                let track =
                    Track::new(Linear, times, rotations).map_err(|_| RigError::NonFinite)?;
                channels.push(Channel::rotation(joint, track));
            }
        }
        Ok(())
    }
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

/// A joint below a still parent.
struct Joint<'a, D: RigSpace> {
    source: &'a Source<'a, D>,
    route: Route<'a>,
    index: usize,
    parent: WideAffine,
    to_parent: WideAffine,
    /// What in the parent's space turns as up does in the model's.
    axis: DVec3,
    size: f64,
}

impl<'a, D: RigSpace> Joint<'a, D> {
    fn new(
        source: &'a Source<'a, D>,
        route: Route<'a>,
        index: usize,
        parent: WideAffine,
        size: f64,
    ) -> Result<Self, RigError> {
        let to_parent = parent.inverse_times(&WideAffine::IDENTITY).ok_or(RigError::NonFinite)?;
        let axis = DVec3::from_array(to_parent.transform_vector(WideVec(route.up().to_array())).0);
        let axis = if parent.determinant() < 0.0 { -axis } else { axis };
        let size = max(size, parent.translation.length());
        Ok(Self { source, route, index, parent, to_parent, axis, size })
    }

    /// Other joints have `used` keys.
    fn keys(&self, knots: &[f32], used: usize) -> Result<NewKeys<D>, RigError> {
        let (times, mut locals) =
            resample::<D>(knots, used, |time| self.local(time), |a, b| self.is_far(a, b))?;
        Ok(NewKeys {
            times,
            translations: locals.iter_mut().map(|local| *D::parts(local).0).collect(),
            rotations: locals.iter_mut().map(|local| *D::parts(local).1).collect(),
        })
    }

    /// The local that, on the moved body, puts the joint where the source does.
    fn local(&self, time: f32) -> Result<D::Transform, RigError> {
        let (mut local, body) = (self.source.local(self.index, time)?, self.route.at(time.into()));
        let back = |axis| DQuat::from_axis_angle(axis, Angle::from_degrees_f64(-body.degrees));
        let place = DVec3::from_array(self.place(local).0) - self.route.translation(body);
        let place = WideVec((back(self.route.up()) * place).to_array());
        *D::parts(&mut local).0 = D::narrow_vector(self.to_parent.transform_point(place));
        D::rotate(&mut local, D::from_quat(back(self.axis).as_quat()));
        RigError::check_finite(all_finite(&[local])).map(|()| local)
    }

    fn is_far(&self, wanted: D::Transform, played: D::Transform) -> bool {
        let [a, b] = [wanted, played].map(|local| D::into_3d(local).rotation);
        let (wanted, played) = (self.place(wanted), self.place(played));
        (wanted - played).length() > TOLERANCE * max(self.size, wanted.length())
            || a.angle_between(b).to_radians_f64() > TOLERANCE
    }

    fn place(&self, mut local: D::Transform) -> WideVec {
        self.parent.transform_point(D::widen_vector(*D::parts(&mut local).0))
    }
}
