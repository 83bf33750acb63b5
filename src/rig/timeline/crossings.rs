//! The marks that a step crosses.
//!
//! Every crossing that the endless clock ever makes has a number, and a step lists those between
//! the numbers of its two ends. Each end's number depends on that time alone, so no split of a step
//! can lose a crossing or repeat one.

use core::fmt::Debug;
use core::ops::Range;

use super::Timeline;
use crate::float;
use crate::motion::{Wrap, bisect};
use crate::rig::RigError;

impl Timeline {
    /// Animation events: the index of each of `marks` that the clock crosses from the time `from` to
    /// the time `to`, in the order of crossing, forwards or backwards, and once for every lap.
    ///
    /// A mark at `from` counts and one at `to` does not, so any split of a step gives the same
    /// crossings. Marks outside the range are never crossed. In a loop the end is the same moment as
    /// the start, and a ping-pong crosses a mark at either end once as it reverses.
    ///
    /// A clock that has passed a mark by no more than f32 rounding can explain is still at it. So if
    /// marks are on frames and the steps are frames, each step crosses its own mark, lap after lap.
    ///
    /// The list is lazy: after a long pause, [`take`](Iterator::take) as many as are of use.
    ///
    /// ```
    /// use kinetree::motion::Wrap;
    /// use kinetree::rig::Timeline;
    ///
    /// let (walk, footsteps) = (Timeline::new(0.0, 1.0, Wrap::Loop)?, [0.25, 0.75]);
    /// assert!(walk.crossings(&footsteps, 0.5, 2.0)?.eq([1, 0, 1]));
    /// # Ok::<(), kinetree::rig::RigError>(())
    /// ```
    ///
    /// # Errors
    /// [`RigError::NonFinite`] for a time or a mark, and [`RigError::UnsortedMarks`].
    #[doc(alias = "events", alias = "AnimationEvent", alias = "notifies")]
    pub fn crossings<F: Into<f64>, T: Into<f64>>(
        &self,
        marks: &[f32],
        from: F,
        to: T,
    ) -> Result<impl Iterator<Item = usize> + Clone + Debug + use<F, T>, RigError> {
        RigError::check_finite(marks.iter().all(|mark| mark.is_finite()))?;
        if let Some(before) = marks.windows(2).position(|pair| pair[1] < pair[0]) {
            return Err(RigError::UnsortedMarks { index: before + 1 });
        }
        self.sorted_crossings(marks.len(), &|index| marks[index], [from.into(), to.into()])
    }

    /// [`crossings`](Self::crossings) of `count` marks that are known to be finite and in order.
    pub(in crate::rig) fn sorted_crossings(
        &self,
        count: usize,
        marks: Marks<'_>,
        [from, to]: [f64; 2],
    ) -> Result<impl Iterator<Item = usize> + Clone + Debug + use<>, RigError> {
        RigError::check_finite(from.is_finite() && to.is_finite())?;
        let (cycle, backwards) = (Cycle::new(*self, count, marks), to < from);
        let [from, to] = [from, to].map(|time| {
            let behind = if backwards { time + self.slack(time) } else { time - self.slack(time) };
            cycle.crossings_before(marks, behind, backwards)
        });
        let count = if backwards { from.saturating_sub(to) } else { to.saturating_sub(from) };
        Ok((0..count).map(move |i| cycle.mark(if backwards { from - 1 - i } else { from + i })))
    }

    /// How far past a mark the clock still counts as at it. A duration such as 0.7, or a step such as
    /// 1/60, is rounded in f32, and that error adds up lap after lap.
    fn slack(&self, time: f64) -> f64 {
        // Even a time near zero can wrap to the far end.
        let lap = if self.wrap == Wrap::Clamp { 0.0 } else { self.duration() };
        float::in_f64::min((time.abs() + lap) * f64::from(f32::EPSILON), self.duration() / 256.0)
    }
}

/// The time of each mark, by its index.
type Marks<'a> = &'a dyn Fn(usize) -> f32;

/// The crossings that repeat, as two runs of indices into the marks.
#[derive(Clone, Debug)]
struct Cycle {
    timeline: Timeline,
    first: Range<usize>,
    /// In a ping-pong this is the way back, and is crossed in reverse.
    second: Range<usize>,
}

/// How many of the marks in `run` are before `time`, or also at it if `inclusive`.
fn count_before(marks: Marks<'_>, run: &Range<usize>, time: f32, inclusive: bool) -> usize {
    let is_before = |mark| if inclusive { marks(mark) <= time } else { marks(mark) < time };
    bisect(0, run.len() + 1, |count| is_before(run.start + count - 1))
}

impl Cycle {
    fn new(timeline: Timeline, count: usize, marks: Marks<'_>) -> Self {
        let around = |time| [false, true].map(|at| count_before(marks, &(0..count), time, at));
        let ([start, after_start], [end, after_end]) =
            (around(timeline.start), around(timeline.end));
        let wrap = if timeline.duration() > 0.0 { timeline.wrap } else { Wrap::Clamp };
        let (first, second) = match wrap {
            Wrap::Clamp => (start..after_end, 0..0),
            Wrap::Loop => (end..after_end, start..end),
            Wrap::PingPong => (start..end, after_start..after_end),
        };
        Self { timeline: timeline.with_wrap(wrap), first, second }
    }

    fn len(&self) -> i128 {
        (self.first.len() + self.second.len()) as i128
    }

    /// The number of the first crossing from `time` on, or after it if `inclusive`. Times are
    /// compared in f32, as a track's are.
    fn crossings_before(&self, marks: Marks<'_>, time: f64, inclusive: bool) -> i128 {
        let Timeline { start, end, wrap } = self.timeline;
        let (first, second) = (&self.first, &self.second);
        if wrap == Wrap::Clamp {
            return count_before(marks, first, time as f32, inclusive) as i128;
        }
        let (laps, rest) = self.timeline.laps_and_rest(time);
        let is_return = |lap: i128| wrap == Wrap::PingPong && lap & 1 == 1;
        let mut lap = i128::from(laps as i64);
        let (mut at, lap_end) = if is_return(lap) {
            ((f64::from(end) - rest) as f32, start)
        } else {
            ((f64::from(start) + rest) as f32, end)
        };
        if at == lap_end {
            lap += 1;
            at = if is_return(lap) { end } else { start };
        }
        let (cycles, within) = if wrap == Wrap::Loop {
            let at_the_seam = if inclusive || at > start { first.len() } else { 0 };
            (lap, at_the_seam + count_before(marks, second, at, inclusive))
        } else if is_return(lap) {
            (lap >> 1, first.len() + second.len() - count_before(marks, second, at, !inclusive))
        } else {
            (lap >> 1, count_before(marks, first, at, inclusive))
        };
        cycles * self.len() + within as i128
    }

    /// The mark that the crossing with this number crosses.
    fn mark(&self, crossing: i128) -> usize {
        let within = crossing.rem_euclid(self.len()) as usize;
        match within.checked_sub(self.first.len()) {
            None => self.first.start + within,
            Some(past) if self.timeline.wrap == Wrap::PingPong => self.second.end - 1 - past,
            Some(past) => self.second.start + past,
        }
    }
}
