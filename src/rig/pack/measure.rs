//! How far an approximation strays from a clip, at the joints' worlds.

use alloc::vec;
use alloc::vec::Vec;

use super::curve::{Curve, square_gap, value_of};
use super::key_times::probes;
use crate::float::{self, in_f64::max, in_f64::min};
use crate::math::WideAffine;
use crate::rig::clip::knots::CUBIC_PROBES;
use crate::rig::packed::section::{ROTATION, SCALE};
use crate::rig::{Clip, PackError, PackedClip, PoseLayer, RigError, RigSpace, mix_to_worlds};
use crate::space::to_index;

/// No chain of joints rotates more radians than this between two probes, so an error that rotates
/// with it peaks at most 2% above them.
const TURN_BETWEEN_PROBES: f64 = 0.4;

/// The furthest that a joint's measured points stray.
#[derive(Clone, Copy, Default)]
pub(super) struct Stray {
    pub joint: usize,
    pub time: f64,
    pub distance: f64,
}

pub(super) fn worst(strays: &[Stray]) -> Stray {
    strays.iter().fold(
        Stray::default(),
        |worst, &each| if each.distance > worst.distance { each } else { worst },
    )
}

pub(super) struct ErrorMeter<'a, D: RigSpace> {
    source: Clip<'a, D>,
    parents: &'a [u32],
    shell: f64,
    has_cubics: bool,
    has_wraps: bool,
    pose: Vec<D::Transform>,
    exact: Vec<WideAffine>,
    played: Vec<D::Affine>,
}

impl<'a, D: RigSpace> ErrorMeter<'a, D> {
    /// `source` clamps, and `shell` is the distance of the points on a joint's axes.
    pub fn new(
        source: Clip<'a, D>,
        curves: &[Curve<'_, D>],
        parents: &'a [u32],
        rest: &[D::Transform],
        shell: f64,
    ) -> Self {
        Self {
            source,
            parents,
            shell,
            has_cubics: curves.iter().any(|curve| curve.is_cubic),
            has_wraps: curves.iter().any(|curve| curve.wraps),
            pose: rest.to_vec(),
            exact: Vec::new(),
            played: vec![*D::IDENTITY; parents.len()],
        }
    }

    /// The times at which to look, between each pair of knots.
    pub fn probes(&mut self, spans: impl Iterator<Item = [f32; 2]>) -> Result<Vec<f64>, PackError> {
        let mut times =
            vec![self.source.timeline().start().into(), self.source.timeline().end().into()];
        for [from, to] in spans {
            let least = if self.has_cubics { CUBIC_PROBES } else { 4 };
            let extra = min(self.greatest_turn(from, to)? / TURN_BETWEEN_PROBES, 256.0) as u32;
            // An even number, so that one probe is at the middle.
            times.extend(probes(from, to, least + extra.next_multiple_of(2), self.has_wraps));
        }
        Ok(times)
    }

    /// Of any chain of joints. A change of scale bends errors as a turn does.
    fn greatest_turn(&mut self, from: f32, to: f32) -> Result<f64, PackError> {
        self.source.sample(from, &mut self.pose)?;
        let before = self.pose.clone();
        self.source.sample(to, &mut self.pose)?;
        let mut turns = Vec::<f64>::with_capacity(before.len());
        for ((&a, &b), &parent) in before.iter().zip(&self.pose).zip(self.parents) {
            let values = |part| [a, b].map(|local| value_of(D::into_3d(local), part));
            let ([a, b], [c, d]) = (values(ROTATION), values(SCALE));
            let size = max(square_gap(SCALE, c, [0.0; 4]), square_gap(SCALE, d, [0.0; 4]));
            let growth =
                if c == d { 0.0 } else { 2.0 * float::sqrt_f64(square_gap(SCALE, c, d) / size) };
            let own = float::sqrt_f64(square_gap(ROTATION, a, b)) + growth;
            turns.push(own + turns.get(to_index(parent)).unwrap_or(&0.0));
        }
        Ok(turns.into_iter().fold(0.0, max))
    }

    /// For each joint, as a user would play `packed`. With none it plays the source, to show what f32 alone costs.
    pub fn measure(
        &mut self,
        packed: Option<&PackedClip<D, &[u8]>>,
        times: &[f64],
    ) -> Result<Vec<Stray>, PackError> {
        let mut strays: Vec<_> =
            (0..self.parents.len()).map(|joint| Stray { joint, ..Stray::default() }).collect();
        for &time in times {
            self.source.sample(time, &mut self.pose)?;
            let layer =
                packed.map_or(PoseLayer::pose(&self.pose), |clip| PoseLayer::clip(clip, time));
            match mix_to_worlds(&[layer], self.parents, &mut self.played) {
                // It shows below as an infinite distance.
                Err(RigError::NonFinite) => {}
                result => result?,
            }
            self.exact.clear();
            for (joint, stray) in strays.iter_mut().enumerate() {
                let local = D::widen_transform(&self.pose[joint]);
                let parent = self.exact.get(to_index(self.parents[joint]));
                let exact = parent.map_or(local, |&parent| parent * local);
                let square =
                    square_distance(&exact, &D::widen_affine(&self.played[joint]), self.shell);
                if square > stray.distance * stray.distance {
                    (stray.time, stray.distance) = (time, float::sqrt_f64(square));
                }
                self.exact.push(exact);
            }
        }
        Ok(strays)
    }
}

/// Of the worst of the six points on a joint's axes. Its origin is between them.
fn square_distance(exact: &WideAffine, played: &WideAffine, shell: f64) -> f64 {
    let origin = played.translation - exact.translation;
    (0..3).fold(0.0, |worst, i| {
        let axis = (played.axes[i] - exact.axes[i]) * shell;
        let square = origin.dot(origin) + axis.dot(axis) + 2.0 * origin.dot(axis).abs();
        if square.is_nan() { f64::INFINITY } else { max(worst, square) }
    })
}
