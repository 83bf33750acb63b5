//! Finding the shift of phase at which two loops move most alike.
//!
//! Each joint's motion is cut down to its first few harmonics. The correlation at any shift follows
//! from those, so no pose has to be kept.

use core::ops::Range;

use super::set::ClipSet;
use crate::float::{self, in_f64};
use crate::math::trig::sin_cos_degrees_f64;
use crate::math::{Quat, Vec3};
use crate::rig::mix::for_each_joint;
use crate::rig::{Playable, PoseLayer, RigError, RigSpace};

const SAMPLES: usize = 24;
const HARMONICS: usize = 3;
/// The joints taken at a time: few, for a small chip's stack.
const GROUP: usize = if crate::simd::IS_VECTOR_TARGET { 16 } else { 2 };

/// For each joint, its rotation and translation, and each harmonic: the sine's part and the cosine's.
type Spectrum = [[[[Vec3; 2]; HARMONICS]; 2]; GROUP];

/// The 256ths of a lap by which `clip` must be ahead of `leader`.
pub(super) fn shift_against<D: RigSpace>(
    set: &ClipSet<'_, D, impl Playable<D>>,
    leader: usize,
    clip: usize,
) -> Result<u8, RigError> {
    let terms = correlation(set, leader, clip)?;
    let score = |shift: u8| {
        let each = terms.iter().zip(1..).map(|(&[of_sin, of_cos], harmonic)| {
            let (sin, cos) =
                sin_cos_degrees_f64(f64::from(harmonic * i32::from(shift)) * (360.0 / 256.0));
            of_sin * sin + of_cos * cos
        });
        (shift, each.sum::<f64>())
    };
    Ok((1..=u8::MAX)
        .map(score)
        .fold(score(0), |best, next| if next.1 > best.1 { next } else { best })
        .0)
}

/// How much a clip moves.
pub(super) fn liveliness<D: RigSpace>(
    set: &ClipSet<'_, D, impl Playable<D>>,
    clip: usize,
) -> Result<f64, RigError> {
    Ok(correlation(set, clip, clip)?.iter().map(|[_, of_cos]| of_cos).sum())
}

/// For each harmonic, the factors of the sine and the cosine of the shift.
#[inline(never)]
fn correlation<D: RigSpace>(
    set: &ClipSet<'_, D, impl Playable<D>>,
    leader: usize,
    clip: usize,
) -> Result<[[f64; 2]; HARMONICS], RigError> {
    let (mut sums, mut size) = ([[[0.0; 2]; HARMONICS]; 2], 0.0);
    for first in (0..set.rest.len()).step_by(GROUP) {
        let joints = first..set.rest.len().min(first + GROUP);
        let ours = spectrum(set, leader, joints.clone(), &mut size)?;
        let theirs = spectrum(set, clip, joints, &mut size)?;
        for (ours, theirs) in ours.iter().zip(&theirs) {
            let pairs = ours.as_flattened().iter().zip(theirs.as_flattened());
            for (sum, (a, b)) in sums.as_flattened_mut().iter_mut().zip(pairs) {
                let ([a_sin, a_cos], [b_sin, b_cos]) =
                    (a.map(|part| part.as_dvec3()), b.map(|part| part.as_dvec3()));
                sum[0] += a_cos.dot(b_sin) - a_sin.dot(b_cos);
                sum[1] += a_cos.dot(b_cos) + a_sin.dot(b_sin);
            }
        }
    }
    // A translation as long as the longest counts like a radian, which is half as much in a quaternion.
    let area = in_f64::max(4.0 * f64::from(size) * f64::from(size), f64::MIN_POSITIVE);
    Ok(core::array::from_fn(|i| [0, 1].map(|j| sums[0][i][j] + sums[1][i][j] / area)))
}

/// Also raises `size` to the longest translation that it meets.
fn spectrum<D: RigSpace>(
    set: &ClipSet<'_, D, impl Playable<D>>,
    clip: usize,
    joints: Range<usize>,
    size: &mut f32,
) -> Result<Spectrum, RigError> {
    let (line, mut spectrum) = (set.info(clip).timeline(), Spectrum::default());
    let sample = |time: f64, visit: &mut dyn FnMut(usize, Quat, Vec3)| {
        let layers = [PoseLayer::pose(set.rest), PoseLayer::clip(&set.clips[clip], time).over()];
        for_each_joint(&layers, set.rest.len(), joints.clone(), &mut |joint, local| {
            visit(joint - joints.start, local.rotation, local.translation);
        })
    };
    // Travel that was left in the clip is no part of its stride.
    let (mut starts, mut drifts) = ([(Quat::IDENTITY, Vec3::ZERO); GROUP], [Vec3::ZERO; GROUP]);
    sample(line.start().into(), &mut |i, rotation, place| starts[i] = (rotation, place))?;
    let end = float::next_toward_f64(line.end().into(), f64::MIN);
    sample(end, &mut |i, _, place| drifts[i] = place - starts[i].1)?;

    for step in 0..SAMPLES {
        let phase = step as f64 / SAMPLES as f64;
        let waves: [_; HARMONICS] =
            core::array::from_fn(|i| sin_cos_degrees_f64(360.0 * phase * (i + 1) as f64));
        sample(line.time_at(phase), &mut |i, rotation, place| {
            // Both clips are measured from the rest pose, so that their axes agree.
            let from_rest = D::into_3d(set.rest[joints.start + i]).rotation.inverse();
            let [turn, first] = [rotation, starts[i].0].map(|rotation| {
                let turn = from_rest * rotation;
                if turn.w < 0.0 { -turn.xyz() } else { turn.xyz() }
            });
            let signals = [turn - first, place - starts[i].1 - drifts[i] * phase as f32];
            *size = float::max(*size, (place - drifts[i] * phase as f32).abs().max_element());
            for (harmonics, signal) in spectrum[i].iter_mut().zip(signals) {
                for (parts, (sin, cos)) in harmonics.iter_mut().zip(waves) {
                    *parts = [parts[0] + signal * sin as f32, parts[1] + signal * cos as f32];
                }
            }
        })?;
    }
    Ok(spectrum)
}
