//! How far a root travels between two times, when each lap starts where the last one ended.

use super::Timeline;
use crate::math::{Quat, WideAffine, WideVec};
use crate::motion::Wrap;
use crate::rig::space::all_finite;
use crate::rig::{RigError, RigSpace};

impl Timeline {
    /// Where the root is at `to`, in its own frame at `from`, with its scale left out.
    ///
    /// `local_at` is given times within the range. It must not wrap them: the end is the end.
    pub(crate) fn root_motion<D: RigSpace>(
        &self,
        from: f64,
        to: f64,
        mut local_at: impl FnMut(f64) -> D::Transform,
    ) -> Result<D::Transform, RigError> {
        RigError::check_finite(from.is_finite() && to.is_finite())?;
        let mut frame_at = |time: f64| {
            let mut local = local_at(time);
            RigError::check_finite(all_finite(&[local]))?;
            *D::parts(&mut local).2 = D::narrow_vector(WideVec([1.0; 3]));
            Ok::<_, RigError>(D::widen_transform(&local))
        };
        let loops = self.wrap == Wrap::Loop && self.duration() > 0.0;
        let laps = if loops { self.laps_and_rest(to).0 - self.laps_and_rest(from).0 } else { 0.0 };
        RigError::check_finite(laps.is_finite())?;

        let (before, after) = (frame_at(self.wrapped(from))?, frame_at(self.wrapped(to))?);
        let motion = if laps == 0.0 {
            between(&before, &after)
        } else {
            let (start, end) = (frame_at(self.start.into())?, frame_at(self.end.into())?);
            let (entry, exit) = if laps > 0.0 { (start, end) } else { (end, start) };
            let whole_laps = power(between(&entry, &exit), laps.abs() - 1.0);
            between(&before, &exit) * whole_laps * between(&entry, &after)
        };

        let mut result = D::Transform::default();
        let (translation, rotation, _) = D::parts(&mut result);
        *translation = D::narrow_vector(motion.translation);
        *rotation = D::from_quat(Quat::from_frame(motion.axes));
        RigError::check_finite(all_finite(&[result])).map(|()| result)
    }
}

/// `from⁻¹ * to`, for frames with no scale.
fn between(from: &WideAffine, to: &WideAffine) -> WideAffine {
    let seen = |vector: WideVec| WideVec(from.axes.map(|axis| axis.dot(vector) + 0.0));
    WideAffine {
        // Exactly no rotation, so that a straight walk stays straight for any number of laps.
        axes: if from.axes == to.axes { WideVec::AXES } else { to.axes.map(seen) },
        translation: seen(to.translation - from.translation),
    }
}

/// `motion` repeated `count` times, by squaring.
fn power(mut motion: WideAffine, mut count: f64) -> WideAffine {
    let mut total = WideAffine::IDENTITY;
    while count >= 1.0 {
        // Every f64 from 2⁵³ on is even.
        if count < (1u64 << 53) as f64 && count as u64 & 1 == 1 {
            total = total * motion;
        }
        motion = straightened(motion * motion);
        count *= 0.5;
    }
    total
}

/// Squaring doubles the rounding in the axes' lengths and angles, unless it is taken out.
fn straightened(frame: WideAffine) -> WideAffine {
    let unit = |axis: WideVec| axis * (1.0 / axis.length());
    let (x, z) = (unit(frame.axes[0]), unit(frame.axes[0].cross(frame.axes[1])));
    WideAffine { axes: [x, z.cross(x), z], ..frame }
}
