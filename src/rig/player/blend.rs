//! Clips that play in step, at given weights or at a wanted speed.

use super::action::{Action, MEMBERS, Members};
use super::clock::marks_in_loop;
use super::line_up::{liveliness, shift_against};
use super::set::ClipSet;
use crate::float;
use crate::motion::Wrap;
use crate::rig::{Playable, RigError, RigSpace};

/// A clip slower than this part of the fastest is an idle.
const IDLE: f32 = 0.01;

/// Up to nine clips that play in step, from [`ClipSet::blend`]. It is a plain value, which borrows nothing.
///
/// [`with_weights`](Self::with_weights) and [`at_speed`](Self::at_speed) each give a looping [`Action`] to play.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("BlendTree", "BlendSpace"))]
pub struct Blend {
    members: Members,
    durations: [f64; MEMBERS],
    speeds: [f32; MEMBERS],
}

impl<D: RigSpace, C: Playable<D>> ClipSet<'_, D, C> {
    /// Puts some clips in step: by their marks, and those with none by lining their poses up.
    /// That samples each of them many times, so do it at load.
    ///
    /// # Errors
    /// [`RigError::InvalidBlend`], [`RigError::ClipOutOfRange`] and [`RigError::MarksDiffer`].
    pub fn blend(&self, clips: &[usize]) -> Result<Blend, RigError> {
        if !(1..=MEMBERS).contains(&clips.len()) {
            return Err(RigError::InvalidBlend);
        }
        let members = Members { count: clips.len() as u8, ..Action::from(0).members };
        let mut blend = Blend { members, durations: [0.0; MEMBERS], speeds: [0.0; MEMBERS] };
        for (position, &clip) in clips.iter().enumerate() {
            self.check_clip(clip)?;
            blend.members.clips[position] = clip as u16;
            blend.durations[position] = self.info(clip).timeline().duration();
            blend.speeds[position] = self.info(clip).ground_speed();
        }

        let is_marked = |clip: usize| !marks_in_loop(&self.info(clip)).1.is_empty();
        let marked = clips.iter().copied().find(|&clip| is_marked(clip));
        let (leader, lead) = match marked {
            Some(leader) => {
                let (info, (marks, within)) =
                    (self.info(leader), marks_in_loop(&self.info(leader)));
                blend.members.marks = u8::try_from(within.len())
                    .map_err(|_| RigError::MarksDiffer { clip: leader })?;
                let time = f64::from(marks.time(within.start)) - f64::from(info.timeline().start());
                (leader, (time / info.timeline().duration() * 256.0 + 0.5) as u32 as u8)
            }
            None => (self.liveliest(clips)?, 0),
        };
        let shifts = &mut blend.members.shifts[..clips.len()];
        for (shift, &clip) in shifts.iter_mut().zip(clips) {
            *shift = match clip {
                _ if is_marked(clip) => self.matching_mark(leader, clip)?,
                _ if clip == leader => 0,
                _ => shift_against(self, leader, clip)?.wrapping_add(lead),
            };
        }
        if marked.is_none() {
            let first = shifts[0];
            shifts.iter_mut().for_each(|shift| *shift = shift.wrapping_sub(first));
        }
        Ok(blend)
    }

    /// An idle has no stride for the others to line up with.
    fn liveliest(&self, clips: &[usize]) -> Result<usize, RigError> {
        let mut best = (clips[0], 0.0);
        for &clip in clips.iter().filter(|_| clips.len() > 2) {
            let liveliness = liveliness(self, clip)?;
            best = if liveliness > best.1 { (clip, liveliness) } else { best };
        }
        Ok(best.0)
    }

    /// The mark of `clip` from which its names are those of `leader`.
    fn matching_mark(&self, leader: usize, clip: usize) -> Result<u8, RigError> {
        let [(ours, own), (theirs, other)] =
            [leader, clip].map(|clip| marks_in_loop(&self.info(clip)));
        let count = own.len();
        let matches = |shift: &usize| {
            (0..count).all(|i| {
                ours.get(own.start + i).1 == theirs.get(other.start + (i + shift) % count).1
            })
        };
        let shift = if other.len() == count { (0..count).find(matches) } else { None };
        shift.map(|shift| shift as u8).ok_or(RigError::MarksDiffer { clip })
    }
}

impl Blend {
    /// The clips with a weight each. Only the ratios count.
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`], [`RigError::NonFinite`], and [`RigError::InvalidWeight`] if one is negative or all are zero.
    pub fn with_weights(&self, weights: &[f32]) -> Result<Action, RigError> {
        RigError::check_length(self.members.clips().len(), weights.len())?;
        let mut checked = [0.0; MEMBERS];
        for (checked, &weight) in checked.iter_mut().zip(weights) {
            *checked = RigError::rounded_weight(weight)?.into();
        }
        match checked.iter().sum::<f64>() {
            sum if sum > 0.0 => Ok(self.action(checked.map(|weight| (weight / sum) as f32), 1.0)),
            _ => Err(RigError::InvalidWeight),
        }
    }

    /// This blend with a speed over the ground for each clip, in place of that of its travel. Clips that were made in place need it.
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`], [`RigError::NonFinite`] and [`RigError::InvalidSpeed`].
    pub fn with_speeds(mut self, speeds: &[f32]) -> Result<Self, RigError> {
        RigError::check_length(self.members.clips().len(), speeds.len())?;
        RigError::check_finite(speeds.iter().all(|speed| speed.is_finite()))?;
        self.speeds[..speeds.len()].copy_from_slice(speeds);
        if speeds.iter().all(|&speed| speed >= 0.0) {
            Ok(self)
        } else {
            Err(RigError::InvalidSpeed)
        }
    }

    /// The mix of the two clips nearest in speed that covers the ground at `speed`, in the model's units a second.
    ///
    /// Beyond the fastest clip, or below the slowest, that clip plays faster or slower. Below zero they play backwards.
    ///
    /// # Errors
    /// [`RigError::NonFinite`], and [`RigError::InvalidSpeed`] if no clip has a speed.
    pub fn at_speed(&self, speed: f32) -> Result<Action, RigError> {
        RigError::check_finite(speed.is_finite())?;
        let (speeds, wanted) = (&self.speeds[..self.members.clips().len()], speed.abs());
        if speeds.iter().all(|&speed| speed == 0.0) {
            return Err(RigError::InvalidSpeed);
        }
        let nearest = |is_faster: bool| {
            let side = (0..speeds.len()).filter(|&i| (speeds[i] > wanted) == is_faster);
            side.reduce(|a, b| {
                if speeds[b] != speeds[a] && (speeds[b] < speeds[a]) == is_faster { b } else { a }
            })
        };
        let mut weights = [0.0; MEMBERS];
        let rate = match (nearest(false), nearest(true)) {
            (Some(slow), Some(fast)) => {
                // A lap's length and its duration both go by the weights. A still pose takes the other's pace.
                let (a, b) = (self.durations[slow], self.durations[fast]);
                let (a, b) = if a > 0.0 && b > 0.0 { (a, b) } else { (1.0, 1.0) };
                let above = a * (f64::from(wanted) - f64::from(speeds[slow]));
                let below = b * (f64::from(speeds[fast]) - f64::from(wanted));
                weights[slow] = (below / (above + below)) as f32;
                weights[fast] = (above / (above + below)) as f32;
                1.0
            }
            (slow, fast) => {
                let only = slow.or(fast).unwrap_or_default();
                weights[only] = 1.0;
                // An idle that creeps must not freeze when it is asked to stand.
                let is_idle = speeds.iter().any(|&speed| speed * IDLE > speeds[only]);
                if is_idle { 1.0 } else { float::min(wanted / speeds[only], f32::MAX) }
            }
        };
        Ok(self.action(weights, if speed < 0.0 { -rate } else { rate }))
    }

    fn action(&self, weights: [f32; MEMBERS], speed: f32) -> Action {
        Action { members: self.members, weights, wrap: Some(Wrap::Loop), speed, fade_out: None }
    }
}
