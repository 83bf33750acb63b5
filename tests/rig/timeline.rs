//! Ranges, phases and marks.

use kinetree::motion::Interpolation::Linear;
use kinetree::motion::Track;
use kinetree::motion::Wrap::{self, Clamp, Loop, PingPong};
use kinetree::rig::{Channel2, Clip2, RigError, Timeline};
use kinetree::{Transform2, Vec2};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::floats::{double, single};
use crate::support::seeded;

pub fn wrap() -> impl Strategy<Value = Wrap> {
    select(vec![Clamp, Loop, PingPong])
}

fn timeline(start: f32, end: f32, wrap: Wrap) -> Timeline {
    Timeline::new(start, end, wrap).unwrap()
}

fn crossed(timeline: Timeline, marks: &[f32], stops: &[f64]) -> Vec<usize> {
    stops.windows(2).flat_map(|step| timeline.crossings(marks, step[0], step[1]).unwrap()).collect()
}

#[test]
fn a_clip_loops_over_a_chosen_range() {
    let places = [Vec2::ZERO, Vec2::X, Vec2::ZERO];
    let channels =
        [Channel2::translation(0, Track::new(Linear, &[0.2, 0.6, 1.0], &places).unwrap())];
    let x_at = |clip: Clip2, time: f64| {
        let mut pose = [Transform2::IDENTITY];
        clip.sample(time, &mut pose).unwrap();
        pose[0].translation.x
    };
    let whole = Clip2::new(&channels).with_wrap(Loop);
    let clip = whole.with_range(0.2, 1.0).unwrap();
    assert_eq!(clip.timeline(), timeline(0.2, 1.0, Loop));
    assert_eq!((clip.timeline().start(), clip.timeline().end(), x_at(whole, 1.1)), (0.2, 1.0, 0.0));
    assert!((x_at(clip, 1.1) - 0.25).abs() < 1e-6);
    let part = whole.with_range(0.3, 0.5).unwrap().with_wrap(Clamp);
    assert!((x_at(part, 0.0) - 0.25).abs() < 1e-6 && (x_at(part, 9.0) - 0.75).abs() < 1e-6);
    assert_eq!(x_at(whole.with_range(0.6, 0.6).unwrap(), 7.3), 1.0);
    assert_eq!(whole.with_range(1.0, 0.2), Err(RigError::InvalidRange));
    assert_eq!(whole.with_range(f32::NAN, 0.2), Err(RigError::NonFinite));
    assert_eq!(whole.with_range(0.0, f32::INFINITY), Err(RigError::NonFinite));
}

#[test]
fn a_shared_lap_takes_the_weighted_mean_of_the_durations() {
    let (walk, run, still) =
        (timeline(1.0, 3.0, Loop), timeline(0.0, 1.0, Loop), timeline(4.0, 4.0, Loop));
    for scale in [1e-30, 1.0, 1e30] {
        let step = Timeline::phase_step(&[(walk, scale), (run, 4.0 * scale), (still, 9.0)], -0.6);
        assert!((step.unwrap() + 0.5).abs() < 1e-15);
    }
    assert_eq!([-0.5, 0.0, 2.25].map(|phase| walk.time_at(phase)), [0.0, 1.0, 5.5]);
    assert_eq!(Timeline::phase_step(&[(walk, 0.0), (still, 1.0)], 1.0), Ok(0.0));
    assert_eq!(Timeline::phase_step(&[], 1.0), Ok(0.0));
    assert_eq!(Timeline::phase_step(&[(walk, -1.0)], 1.0), Err(RigError::InvalidWeight));
    assert_eq!(Timeline::phase_step(&[(walk, f32::NAN)], 1.0), Err(RigError::NonFinite));
    assert_eq!(Timeline::phase_step(&[], f64::INFINITY), Err(RigError::NonFinite));
}

#[test]
fn a_mark_at_the_start_of_a_loop_is_crossed_once_a_lap() {
    for steps in [1, 2, 3, 6, 7, 30, 180, 1_000] {
        let mut stops: Vec<f64> =
            (0..=steps).map(|i| 0.5 + 3.0 * f64::from(i) / f64::from(steps)).collect();
        assert_eq!(crossed(timeline(0.0, 1.0, Loop), &[0.0], &stops), [0; 3]);
        stops.reverse();
        assert_eq!(crossed(timeline(0.0, 1.0, Loop), &[0.0], &stops), [0; 3]);
    }
}

#[test]
fn a_step_that_starts_at_a_marks_decimal_time_crosses_it() {
    // As f32, 0.1 is a little larger and 0.7 a little smaller.
    let (once, marks) = (timeline(0.0, 1.0, Loop), [0.1, 0.7]);
    assert_eq!(crossed(once, &marks, &[0.1, 0.7]), [0]);
    assert_eq!(crossed(once, &marks, &[0.7, 0.1]), [1]);
    assert_eq!(crossed(once, &marks, &[0.7, 0.8]), [1]);
}

#[test]
fn each_frame_crosses_its_own_mark_lap_after_lap() {
    for frames in [42, 41, 50, 60, 7] {
        let marks: Vec<f32> = (0..frames).map(|frame| frame as f32 / 60.0).collect();
        let line = timeline(0.0, frames as f32 / 60.0, Loop);
        for dt in [1.0 / 60.0, f64::from(1.0f32 / 60.0), -1.0 / 60.0] {
            let mut time = 0.0;
            for step in 0..4_200i32 {
                let own = (step * dt.signum() as i32).rem_euclid(frames) as usize;
                assert_eq!(
                    crossed(line, &marks, &[time, time + dt]),
                    [own],
                    "{frames} {dt} {step}"
                );
                time += dt;
            }
        }
    }
    let marks: Vec<f32> = (0..42).map(|frame| frame as f32 / 60.0).collect();
    for step in 5_184_000..5_184_100 {
        let a_day_later = [step, step + 1].map(|step| step as f64 / 60.0);
        assert_eq!(crossed(timeline(0.0, 0.7, Loop), &marks, &a_day_later), [step % 42]);
    }
}

#[test]
fn a_huge_step_is_listed_lazily_and_bad_marks_are_refused() {
    let walk = timeline(0.0, 1.0, Loop);
    assert!(walk.crossings(&[0.25, 0.75], 0.5, 1e300).unwrap().take(3).eq([1, 0, 1]));
    assert_eq!(crossed(walk, &[0.25, 0.75], &[1e12 + 0.5, 1e12 + 1.5]), [1, 0]);
    let error = |marks: &[f32], to| walk.crossings(marks, 0.0, to).err();
    assert_eq!(error(&[0.1, 0.5, 0.2], 1.0), Some(RigError::UnsortedMarks { index: 2 }));
    assert_eq!(error(&[f32::NAN], 1.0), Some(RigError::NonFinite));
    assert_eq!(error(&[], f64::NAN), Some(RigError::NonFinite));
}

/// Walks a clock of whole ticks one at a time, and notes the marks at each tick that it leaves.
fn ticked(start: i32, length: i32, wrap: Wrap, marks: &[i32], from: i32, to: i32) -> Vec<usize> {
    let at = |place: i32| (0..marks.len()).filter(move |&i| marks[i] == start + place);
    let (mut tick, mut list) = (from, Vec::new());
    while tick != to {
        let elapsed = tick - start;
        let mut here: Vec<usize> = match wrap {
            Loop if length > 0 => match elapsed.rem_euclid(length) {
                0 => at(length).chain(at(0)).collect(),
                place => at(place).collect(),
            },
            PingPong if length > 0 => match elapsed.rem_euclid(2 * length) {
                place if place < length => at(place).collect(),
                place => at(2 * length - place).rev().collect(),
            },
            _ => at(elapsed).filter(|_| (0..=length).contains(&elapsed)).collect(),
        };
        if to < from {
            here.reverse();
        }
        list.extend(here);
        tick += (to - from).signum();
    }
    list
}

proptest! {
    #![proptest_config(seeded(3_000))]

    #[test]
    fn crossings_match_a_clock_that_ticks(
        (start, length, wrap) in (-3..3, 0..6, wrap()),
        mut marks in vec(-4..9, 0..7),
        (from, to) in (-25..25, -25..25),
        tick in select(vec![0.125f32, 3.0, 1.0 / (1u128 << 100) as f32]),
    ) {
        marks.sort_unstable();
        let time = |ticks: i32| ticks as f32 * tick;
        let times: Vec<f32> = marks.iter().map(|&mark| time(mark)).collect();
        let line = timeline(time(start), time(start + length), wrap);
        let got = crossed(line, &times, &[time(from).into(), time(to).into()]);
        prop_assert_eq!(got, ticked(start, length, wrap, &marks, from, to));
    }

    #[test]
    fn any_split_gives_the_same_crossings(
        (start, length, wrap) in (-2f32..2.0, 0.01f32..2.0, wrap()),
        stops in vec((-12..12, select(vec![0.0, 1e-17, -1e-16, 1e-8, -1e-8, 3e-7, 0.1])), 2..12),
        backwards: bool,
    ) {
        let line = timeline(start, start + length, wrap);
        let marks = [0.0, 0.25, 0.5, 1.0].map(|phase| line.time_at(phase) as f32);
        let mut stops: Vec<f64> =
            stops.iter().map(|&(quarters, by)| line.time_at(f64::from(quarters) / 4.0) + by).collect();
        stops.sort_by(|a, b| if backwards { b.total_cmp(a) } else { a.total_cmp(b) });
        let whole = crossed(line, &marks, &[stops[0], stops[stops.len() - 1]]);
        prop_assert_eq!(crossed(line, &marks, &stops), whole);
    }

    #[test]
    fn any_floats_give_finite_times_and_marks_in_range(
        mut ends in [single(), single()],
        mut marks in vec(single(), 0..4),
        (wrap, from, to, weight) in (wrap(), double(), double(), single()),
    ) {
        ends.sort_by(f32::total_cmp);
        marks.sort_by(f32::total_cmp);
        let line = timeline(ends[0], ends[1], wrap);
        prop_assert!(line.time_at(from).is_finite());
        prop_assert!(Timeline::phase_step(&[(line, weight)], to).map_or(true, f64::is_finite));
        for mark in line.crossings(&marks, from, to).unwrap().take(9) {
            prop_assert!((ends[0]..=ends[1]).contains(&marks[mark]));
        }
    }
}
