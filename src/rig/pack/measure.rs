//! How far an approximation strays from a clip, at the joints' worlds.

use alloc::vec;
use alloc::vec::Vec;

use super::knots;
use crate::math::{Transform3, WideAffine};
use crate::motion::Interpolation;
use crate::rig::{ChannelTrack, Clip, PackError, RigSpace};
use crate::space::to_index;

/// The distance of the points on a joint's axes, in tolerances.
const SHELL: f64 = 100.0;
/// No chain of joints rotates more radians than this between two probes, so an error that rotates
/// with it peaks at most 2% above them.
const TURN_BETWEEN_PROBES: f64 = 0.4;

pub(super) struct ErrorMeter<'a, D: RigSpace> {
    source: Clip<'a, D>,
    pub parents: &'a [u32],
    pub shell: f64,
    pub knots: Vec<f32>,
    /// How many probes follow each knot.
    probes: Vec<u16>,
    pose: Vec<D::Transform>,
    exact: Vec<WideAffine>,
    played: Vec<WideAffine>,
}

impl<'a, D: RigSpace> ErrorMeter<'a, D> {
    pub fn new(
        source: Clip<'a, D>,
        parents: &'a [u32],
        rest: &[D::Transform],
        tolerance: f64,
    ) -> Result<Self, PackError> {
        let mut meter = Self {
            source,
            parents,
            shell: SHELL * tolerance,
            knots: knots::find(&source, rest.len())?,
            probes: Vec::new(),
            pose: rest.to_vec(),
            exact: Vec::new(),
            played: Vec::new(),
        };
        meter.count_probes()?;
        Ok(meter)
    }

    fn count_probes(&mut self) -> Result<(), PackError> {
        let has_cubics = self.source.channels().iter().any(|channel| match channel.track() {
            ChannelTrack::Translation(track) | ChannelTrack::Scale(track) => track.interpolation(),
            ChannelTrack::Rotation(track) => track.interpolation(),
            ChannelTrack::Angle(track) => track.interpolation(),
        } == Interpolation::Cubic);
        let least = if has_cubics { 12.0 } else { 4.0 };
        let (mut before, mut turns) = (self.pose_at(self.knots[0])?, vec![0.0; self.pose.len()]);
        for knot in 1..self.knots.len() {
            let (after, mut greatest) = (self.pose_at(self.knots[knot])?, 0.0);
            for (joint, &parent) in self.parents.iter().enumerate() {
                let own = before[joint]
                    .rotation
                    .angle_between(after[joint].rotation)
                    .to_degrees_f64()
                    .to_radians();
                turns[joint] = own + turns.get(to_index(parent)).unwrap_or(&0.0);
                greatest = if turns[joint] > greatest { turns[joint] } else { greatest };
            }
            // An even number, so that one probe is at the middle.
            self.probes
                .push(2 * ((least + greatest / TURN_BETWEEN_PROBES) / 2.0).min(128.0) as u16);
            before = after;
        }
        self.probes.push(1);
        Ok(())
    }

    /// The source's locals, with unit rotations.
    pub fn pose_at(&mut self, time: f32) -> Result<Vec<Transform3>, PackError> {
        self.source.sample(time, &mut self.pose)?;
        let spatial = self.pose.iter().map(|&local| D::into_3d(local));
        Ok(spatial.map(|local| local.with_rotation(local.rotation.unit())).collect())
    }

    /// Checks the worlds that `play` pushes for times from `from` on and before `to`, or at `from` if they are equal.
    pub fn check(
        &mut self,
        from: f32,
        to: f32,
        limit: f64,
        mut play: impl FnMut(f64, &mut Vec<WideAffine>) -> Result<(), PackError>,
    ) -> Result<(), PackError> {
        let (mut knot, mut start) = (self.knots.partition_point(|&knot| knot <= from) - 1, from);
        loop {
            let end = self.knots.get(knot + 1).map_or(to, |&next| crate::float::min(next, to));
            let span = f64::from(end) - f64::from(start);
            // A track holds a key's value for as long as the time rounds to the key's. Probe the end of that.
            let (held, probes) = match crate::float::next_toward(start, end) {
                next if next == end => (0.0, 1),
                next => (0.49 * (f64::from(next) - f64::from(start)), self.probes[knot]),
            };
            for probe in 0..probes {
                let time = f64::from(start)
                    + if probe == 0 { held } else { span * f64::from(probe) / f64::from(probes) };
                self.played.clear();
                play(time, &mut self.played)?;
                self.compare(time, limit)?;
            }
            if end == to {
                return Ok(());
            }
            (knot, start) = (knot + 1, end);
        }
    }

    fn compare(&mut self, time: f64, limit: f64) -> Result<(), PackError> {
        self.source.sample(time, &mut self.pose)?;
        self.exact.clear();
        push_worlds(self.parents, self.pose.iter().map(D::widen_transform), &mut self.exact);
        for (joint, (exact, played)) in self.exact.iter().zip(&self.played).enumerate() {
            let origin = played.translation - exact.translation;
            let [x, y, z] = [0, 1, 2].map(|i| (played.axes[i] - exact.axes[i]) * self.shell);
            // Of the two points on an axis, the worse. The origin is between them.
            let squares = [x, y, z]
                .map(|axis| origin.dot(origin) + axis.dot(axis) + 2.0 * origin.dot(axis).abs());
            if let Some(square) =
                squares.into_iter().find(|square| square.is_nan() || *square > limit * limit)
            {
                let distance =
                    if square.is_nan() { f64::INFINITY } else { crate::float::sqrt_f64(square) };
                return Err(PackError::ToleranceNotMet { joint, time, distance });
            }
        }
        Ok(())
    }
}

pub(super) fn push_worlds(
    parents: &[u32],
    locals: impl Iterator<Item = WideAffine>,
    worlds: &mut Vec<WideAffine>,
) {
    for (&parent, local) in parents.iter().zip(locals) {
        worlds.push(worlds.get(to_index(parent)).map_or(local, |&parent| parent * local));
    }
}
