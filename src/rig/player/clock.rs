//! The one clock of an action, and the time that it gives each clip.
//!
//! A lap is cut into *stretches* at the marks that the clips share, or is one stretch. All the clips
//! are equally far through the same stretch, which takes the weighted mean of their times for it.

use core::ops::Range;

use super::action::Action;
use super::set::{ClipSet, MOST_LAPS};
use crate::float;
use crate::motion::Wrap;
use crate::rig::info::NamedTimes;
use crate::rig::{ClipInfo, Playable, RigError, RigSpace, Timeline};

/// The count is apart from the fraction, so that a day's run loses no digits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Clock {
    pub stretches: i64,
    /// From 0 to 1.
    pub fraction: f64,
}

/// A count that reaches this starts again, since it would soon not fit a float.
pub(super) const MOST_STRETCHES: u64 = 1 << 52;

impl Clock {
    const START: Self = Self { stretches: 0, fraction: 0.0 };
    const END: Self = Self { stretches: 1, fraction: 0.0 };
    /// An action that plays once waits outside its range, so that it hears an event at its end just once.
    const BEFORE: Self = Self { stretches: -1, fraction: 0.0 };
    const AFTER: Self = Self { stretches: 2, fraction: 0.0 };

    fn phase(self) -> f64 {
        self.stretches as f64 + self.fraction
    }

    /// The part of an action that plays once that is still to come.
    fn left(self, speed: f32) -> f64 {
        let done = self.phase().clamp(0.0, 1.0);
        if speed < 0.0 { done } else { 1.0 - done }
    }

    pub fn has_ended(self, action: &Action) -> bool {
        action.wrap() == Wrap::Clamp
            && self == if action.speed < 0.0 { Self::BEFORE } else { Self::AFTER }
    }

    /// With its count brought back from the limit, which keeps its place in the lap and its direction.
    #[inline]
    pub fn bounded(self, action: &Action) -> Self {
        if self.stretches.unsigned_abs() < MOST_STRETCHES {
            return self;
        }
        Self { stretches: self.stretches.rem_euclid(2 * stretch_count(action)), ..self }
    }

    #[inline]
    fn plus(self, stretches: f64) -> Self {
        let sum = self.fraction + stretches;
        if (0.0..1.0).contains(&sum) {
            return Self { fraction: sum, ..self };
        }
        let (whole, fraction) = split(sum);
        Self { stretches: self.stretches.saturating_add(whole), fraction }
    }
}

fn split(number: f64) -> (i64, f64) {
    let (whole, fraction) = Timeline::clamped(0.0, 1.0).laps_and_rest(number);
    (whole as i64, fraction)
}

/// In a lap.
#[inline]
fn stretch_count(action: &Action) -> i64 {
    if action.wrap() == Wrap::Loop { action.members.marks.max(1).into() } else { 1 }
}

/// A clip's marks, and those among them that lie in its loop. The end is the same moment as the start.
pub(super) fn marks_in_loop<'a, D: RigSpace>(
    info: &ClipInfo<'a, D>,
) -> (NamedTimes<'a>, Range<usize>) {
    let (marks, line) = (info.section().marks, info.timeline());
    let times = || (0..marks.len()).map(|mark| marks.time(mark));
    let first = times().take_while(|&time| time < line.start()).count();
    let has_end = line.duration() > 0.0 && times().nth(first) != Some(line.start());
    let end = times().take_while(|&time| time < line.end() || (has_end && time == line.end()));
    (marks, first..end.count())
}

/// One clip of an action.
pub(super) struct Member<'a> {
    /// With the action's wrap.
    pub timeline: Timeline,
    /// The duration, or a second for a still pose, so that its clock passes its events.
    lap: f64,
    stretches: i64,
    shift: u8,
    /// With the first in its loop.
    marks: Option<(NamedTimes<'a>, usize)>,
}

impl<'a> Member<'a> {
    #[inline]
    pub fn of<D: RigSpace>(
        set: &ClipSet<'a, D, impl Playable<D>>,
        action: &Action,
        position: usize,
    ) -> Self {
        let info = set.info(action.members.clips[position].into());
        let timeline = info.timeline().with_wrap(action.wrap());
        let lap = if timeline.duration() > 0.0 { timeline.duration() } else { 1.0 };
        let mut member = Self { timeline, lap, stretches: 1, shift: 0, marks: None };
        if action.wrap() == Wrap::Loop {
            (member.stretches, member.shift) =
                (stretch_count(action), action.members.shifts[position]);
            if action.members.marks > 0 {
                let (marks, within) = marks_in_loop(&info);
                let are_shared = within.len() == usize::from(action.members.marks);
                member.marks = are_shared.then_some((marks, within.start));
            }
        }
        member
    }

    /// When a stretch of the first few laps starts.
    #[inline]
    fn start_of(&self, stretch: i64) -> f64 {
        let Some((marks, first)) = self.marks else {
            let phase = f64::from(self.shift) / 256.0 + stretch as f64 / self.stretches as f64;
            return f64::from(self.timeline.start()) + phase * self.lap;
        };
        let mark = stretch + i64::from(self.shift);
        let (laps, mark) = (mark / self.stretches, (mark % self.stretches) as usize);
        f64::from(marks.time(first + mark)) + laps as f64 * self.lap
    }

    /// A number of whole laps, and the time after them. In a ping-pong it is even, to keep the direction.
    #[inline]
    fn laps_and_time(&self, clock: Clock) -> (i64, f64) {
        if self.stretches == 1 && self.marks.is_none() {
            let laps = match self.timeline.wrap() {
                Wrap::Clamp => 0,
                Wrap::Loop => clock.stretches,
                Wrap::PingPong => clock.stretches & !1,
            };
            let phase = (clock.stretches - laps) as f64 + clock.fraction;
            let shifted = phase + f64::from(self.shift) / 256.0;
            return (laps, f64::from(self.timeline.start()) + shifted * self.lap);
        }
        let stretch = clock.stretches.rem_euclid(self.stretches);
        let (from, to) = (self.start_of(stretch), self.start_of(stretch + 1));
        (clock.stretches.div_euclid(self.stretches), from + (to - from) * clock.fraction)
    }

    /// Within the clip's range.
    #[inline]
    pub fn time(&self, clock: Clock) -> f64 {
        self.timeline.wrapped(self.laps_and_time(clock).1)
    }

    /// With every lap counted, for events.
    pub fn whole_time(&self, clock: Clock) -> f64 {
        let (laps, time) = self.laps_and_time(clock);
        laps as f64 * self.lap + time
    }

    /// Both ends of a step with only the laps between them counted, for travel.
    #[inline]
    pub fn step(&self, from: Clock, to: Clock) -> [f64; 2] {
        let ((before, from), (after, to)) = (self.laps_and_time(from), self.laps_and_time(to));
        [from, (after - before) as f64 * self.lap + to]
    }

    /// The clock at which this clip is at `time`.
    pub fn clock_at(&self, time: f64) -> Result<Clock, RigError> {
        let phase = (time - self.start_of(0)) / self.lap;
        if self.timeline.wrap() == Wrap::Clamp {
            return Ok(Clock::START.plus(phase.clamp(0.0, 1.0)));
        } else if phase.abs() > MOST_LAPS {
            return Err(RigError::InvalidTime);
        } else if self.stretches == 1 {
            return Ok(Clock::START.plus(phase));
        }
        let (laps, fraction) = split(phase);
        let time = self.start_of(0) + fraction * self.lap;
        let stretch = (1..self.stretches).take_while(|&i| self.start_of(i) <= time).count() as i64;
        let (from, to) = (self.start_of(stretch), self.start_of(stretch + 1));
        let fraction = if to > from { ((time - from) / (to - from)).clamp(0.0, 1.0) } else { 0.0 };
        Ok(Clock { stretches: laps * self.stretches + stretch, fraction })
    }
}

impl<D: RigSpace, C: Playable<D>> ClipSet<'_, D, C> {
    pub(super) fn first_clock(&self, action: &Action) -> Clock {
        if action.wrap() == Wrap::Clamp && action.speed < 0.0 {
            return Clock::END;
        }
        let first = Member::of(self, action, 0);
        first.clock_at(first.timeline.start().into()).unwrap_or(Clock::START)
    }

    /// Where two loops share a clip, the clock at which `new` has it at the time that `old` has.
    pub(super) fn shared_clock(&self, old: &Action, clock: Clock, new: &Action) -> Option<Clock> {
        if old.members == new.members || [old.wrap(), new.wrap()] != [Wrap::Loop; 2] {
            return None;
        }
        old.weighted().find_map(|(before, clip, _)| {
            let after = new.members.clips().iter().position(|&each| usize::from(each) == clip)?;
            Member::of(self, new, after).clock_at(Member::of(self, old, before).time(clock)).ok()
        })
    }

    /// How long a lap takes at a rate of 1. Zero if all that have weight are still poses.
    #[inline]
    pub(super) fn lap_time(&self, action: &Action) -> f64 {
        self.mean_time(action, |_, duration| duration)
    }

    /// Until an action that plays once has ended. Infinite if its rate is zero.
    pub(super) fn seconds_left(&self, action: &Action, clock: Clock) -> f64 {
        let time = clock.left(action.speed) * self.lap_time(action);
        if time > 0.0 { time / f64::from(action.speed.abs()) } else { 0.0 }
    }

    /// A still pose has no say in the pace.
    #[inline]
    fn mean_time(&self, action: &Action, time: impl Fn(usize, f64) -> f64) -> f64 {
        let (mut times, mut weights) = (0.0, 0.0);
        for (position, clip, weight) in action.weighted() {
            let duration = self.info(clip).timeline().duration();
            if duration > 0.0 {
                times += f64::from(weight) * time(position, duration);
                weights += f64::from(weight);
            }
        }
        if weights > 0.0 { times / weights } else { 0.0 }
    }

    /// The clock after `dt`.
    #[inline]
    pub(super) fn advanced(&self, action: &Action, clock: Clock, dt: f64) -> Clock {
        let (time, lap) = (dt * f64::from(action.speed), self.lap_time(action));
        if time == 0.0 {
            clock
        } else if action.wrap() == Wrap::Clamp {
            match clock.phase().clamp(0.0, 1.0) + time / lap {
                phase if phase > 1.0 || (phase == 1.0 && clock == Clock::AFTER && time > 0.0) => {
                    Clock::AFTER
                }
                phase if phase < 0.0 => Clock::BEFORE,
                phase => Clock::START.plus(phase),
            }
        } else if lap == 0.0 {
            clock
        } else if stretch_count(action) == 1 {
            clock.plus(time / lap)
        } else {
            self.through_stretches(action, clock, time, lap)
        }
    }

    fn through_stretches(&self, action: &Action, mut clock: Clock, time: f64, lap: f64) -> Clock {
        let (count, (laps, fraction)) = (stretch_count(action), split(time.abs() / lap));
        let (mut left, is_forward) = (fraction * lap, time > 0.0);
        clock.stretches += count * if is_forward { laps } else { -laps };
        for _ in 0..=count {
            let stretch = clock.stretches.rem_euclid(count);
            let length = self.mean_time(action, |position, _| {
                let member = Member::of(self, action, position);
                member.start_of(stretch + 1) - member.start_of(stretch)
            });
            let room = length * if is_forward { 1.0 - clock.fraction } else { clock.fraction };
            if left < room {
                let fraction = (clock.fraction + (left / length).copysign(time)).clamp(0.0, 1.0);
                return Clock { fraction, ..clock };
            }
            left = float::in_f64::max(left - room, 0.0);
            clock = match is_forward {
                true => Clock { stretches: clock.stretches + 1, fraction: 0.0 },
                false => Clock { stretches: clock.stretches - 1, fraction: 1.0 },
            };
        }
        clock
    }
}
