//! Changes of parent, the latest time, two times, and velocities.

use kinetree::motion::{
    Histories, History, HistoryEntry, HistoryError, HistorySample, LookupError, Velocity,
};
use kinetree::{DAffine3, DQuat, DTransform3, DVec3, FixedDScene3, Keep, NodeId, SceneError};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::seeded;

const NOW: i64 = 1_790_000_000_123_456_789;
const SECOND: i64 = 1_000_000_000;

type Scene = FixedDScene3<5>;
type Past = Histories<Vec<History<Vec<HistoryEntry>>>>;

fn roots<const N: usize>(links: usize) -> (Scene, Past, [NodeId; N]) {
    let mut scene = Scene::new();
    let nodes = [(); N].map(|()| scene.insert(None, DTransform3::IDENTITY).unwrap());
    (scene, Histories::new(vec![History::new(vec![HistoryEntry::EMPTY; 128]); links]), nodes)
}

fn at(x: f64) -> DTransform3 {
    DTransform3::from_xyz(x, 0.0, 0.0)
}

fn under(parent: impl Into<Option<NodeId>>, x: f64) -> HistorySample {
    HistorySample::new(at(x)).with_parent(parent)
}

fn moving(local: DTransform3, linear: DVec3, angular: DVec3) -> HistorySample {
    HistorySample::new(local).with_velocity(Velocity { linear, angular })
}

fn turned(vector: DVec3) -> DTransform3 {
    DTransform3::from_rotation(DQuat::from_scaled_axis(vector))
}

fn fault<T>(node: NodeId, error: HistoryError) -> Result<T, LookupError> {
    Err(LookupError::History { node, error })
}

#[test]
fn a_cup_that_is_grasped_was_on_the_table_before() {
    let (mut scene, mut past, [table, hand, cup]) = roots(2);
    scene.set_local(table, at(10.0)).unwrap();
    scene.reparent(cup, Some(table), Keep::Local).unwrap();
    scene.set_local(cup, DTransform3::from_xyz(0.0, 0.0, 0.8)).unwrap();
    for second in 0..=8 {
        let stamp = NOW + second * SECOND;
        let reach = DTransform3::from_xyz(5.0 + second as f64, 0.0, 1.0);
        past.record(&mut scene, hand, stamp, reach).unwrap();
        if second == 5 {
            scene.reparent(cup, Some(hand), Keep::World).unwrap();
        }
        let local = scene.transform(cup).unwrap();
        past.record(&mut scene, cup, stamp, local).unwrap();
    }
    for (time, x, speed) in [
        (SECOND / 4, 10.0, 0.0),
        (9 * SECOND / 2, 10.0, 0.0),
        (5 * SECOND - 1, 10.0, 0.0),
        (5 * SECOND, 10.0, 1.0),
        (13 * SECOND / 2, 11.5, 1.0),
        (8 * SECOND, 13.0, 1.0),
    ] {
        let place = scene.relative_at(cup, None, NOW + time, |node| past.get(node)).unwrap();
        assert!(place.translation().abs_diff_eq(DVec3::new(x, 0.0, 0.8), 1e-15), "{time}");
        let velocity = scene.velocity_at(cup, None, NOW + time, |node| past.get(node));
        assert_eq!(velocity, Ok(Velocity { linear: DVec3::X * speed, angular: DVec3::ZERO }));
    }

    // A report from the table that arrives after the grasp.
    let late = NOW + SECOND / 2;
    assert_eq!(
        past.record(&mut scene, cup, late, at(1.0)),
        fault(cup, HistoryError::AmbiguousParent)
    );
    past.record(&mut scene, cup, late, under(table, 1.0)).unwrap();
    assert_eq!(scene.relative_at(cup, None, late, |node| past.get(node)), Ok(at(11.0).to_affine()));
    assert_eq!(scene.parent(cup), Ok(Some(hand)));
    assert_eq!(scene.world(cup).unwrap().translation().x, 13.0);
}

#[test]
fn a_low_orbit_sampled_each_minute_is_within_a_metre() {
    let radius: f64 = 6_778_137.0;
    let rate = (3.986_004_418e14 / radius.powi(3)).sqrt();
    let state = |time: i64| {
        let angle = rate * time as f64 / 1e9;
        let (sin, cos) = angle.sin_cos();
        let local = turned(DVec3::Z * angle).with_translation(DVec3::new(cos, sin, 0.0) * radius);
        (local, DVec3::new(-sin, cos, 0.0) * (radius * rate))
    };
    let (mut scene, mut past, [craft]) = roots(1);
    for time in (0..=95).map(|minute| minute * 60 * SECOND) {
        let (local, linear) = state(time);
        past.record(&mut scene, craft, NOW + time, moving(local, linear, DVec3::Z * rate)).unwrap();
    }
    // The bound of a cubic Hermite curve: the fourth derivative times h⁴ / 384.
    let bound = radius * (rate * 60.0).powi(4) / 384.0;
    assert!(bound < 0.38);
    for time in (0..=95 * 12).map(|step| step * 5 * SECOND) {
        let (local, linear) = state(time);
        let map = scene.relative_at(craft, None, NOW + time, |node| past.get(node)).unwrap();
        assert!((map.translation() - local.translation).length() <= bound);
        assert!(map.x_axis().abs_diff_eq(local.translation / radius, 1e-14));
        let velocity = scene.velocity_at(craft, None, NOW + time, |node| past.get(node)).unwrap();
        assert!((velocity.linear - linear).length() < 0.02);
        assert!(velocity.angular.abs_diff_eq(DVec3::Z * rate, 1e-16));
    }
}

#[test]
fn a_wheel_may_make_many_turns_between_samples() {
    let axis = DVec3::new(2.0, -1.0, 2.0) / 3.0;
    let state = |t: f64| {
        (turned(axis * (40.0 * t + 4.0 * t * t + t * t * t)), 40.0 + 8.0 * t + 3.0 * t * t)
    };
    let mut wheel = History::new([HistoryEntry::EMPTY; 2]);
    for second in [0, 1] {
        let (local, rate) = state(second as f64);
        wheel.insert(second * SECOND, moving(local, DVec3::ZERO, axis * rate)).unwrap();
    }
    for step in 0..=16 {
        let ((local, rate), time) = (state(step as f64 / 16.0), step * SECOND / 16);
        assert!(wheel.sample(time).unwrap().to_affine().abs_diff_eq(local.to_affine(), 1e-13));
        assert!(wheel.velocity(time).unwrap().angular.abs_diff_eq(axis * rate, 1e-12));
    }
}

#[test]
fn the_error_of_a_tumbling_top_falls_with_the_fourth_power_of_the_period() {
    let state = |time: i64| {
        let t = time as f64 / 1e9;
        let precession = DQuat::from_scaled_axis(DVec3::Z * t);
        let rotation = precession * DQuat::from_scaled_axis(DVec3::X * (3.0 * t));
        (DTransform3::from_rotation(rotation), DVec3::new(3.0 * t.cos(), 3.0 * t.sin(), 1.0))
    };
    let [coarse, fine] = [SECOND / 5, SECOND / 10].map(|period| {
        let mut top = History::new([HistoryEntry::EMPTY; 2]);
        for time in [SECOND, SECOND + period] {
            top.insert(time, moving(state(time).0, DVec3::ZERO, state(time).1)).unwrap();
        }
        for time in [SECOND + 1, SECOND + period - 1] {
            assert!(top.velocity(time).unwrap().angular.abs_diff_eq(state(time).1, 1e-9));
        }
        let times = (1..10).map(|step| SECOND + period * step / 10);
        let miss = |time| top.sample(time).unwrap().rotation * state(time).0.rotation.inverse();
        times.map(|time| miss(time).to_scaled_axis().length()).fold(0.0, f64::max)
    });
    // The bound for a point that goes round at the top's rate, of √10 rad/s.
    let bound = (10.0_f64.sqrt() * 0.2).powi(4) / 384.0;
    assert!(coarse < bound && coarse / fine > 14.0, "{coarse} {fine}");
}

#[test]
fn a_post_seen_from_a_carousel_goes_round_backwards() {
    let (mut scene, mut past, [carousel, post]) = roots(1);
    scene.set_local(post, at(3.0)).unwrap();
    past.record(&mut scene, carousel, 0, at(0.0)).unwrap();
    let lone = scene.velocity_at(post, carousel, 0, |node| past.get(node));
    assert_eq!(lone, fault(carousel, HistoryError::NoVelocity));
    past.record(&mut scene, carousel, 2 * SECOND, turned(DVec3::Z)).unwrap();
    for (time, angle) in [(0, 0.0_f64), (SECOND, 0.5), (2 * SECOND, 1.0)] {
        let seen = scene.velocity_at(post, carousel, time, |node| past.get(node)).unwrap();
        assert!(seen.linear.abs_diff_eq(DVec3::new(angle.sin(), angle.cos(), 0.0) * -1.5, 1e-15));
        assert!(seen.angular.abs_diff_eq(DVec3::Z * -0.5, 1e-15));
    }
    let across = |fixed: Option<NodeId>| {
        scene.relative_across((carousel, 0), (carousel, 2 * SECOND), fixed, |node| past.get(node))
    };
    assert!(across(Some(post)).unwrap().abs_diff_eq(turned(-DVec3::Z).to_affine(), 1e-15));
    assert!(across(None).unwrap().abs_diff_eq(turned(-DVec3::Z).to_affine(), 1e-15));
    assert_eq!(across(Some(carousel)), Ok(DAffine3::IDENTITY));

    scene.set_scale(post, DVec3::new(1.0, 0.0, 1.0)).unwrap();
    let flat = scene.velocity_at(carousel, post, 0, |node| past.get(node));
    assert_eq!(flat, Err(SceneError::SingularParent.into()));
}

#[test]
fn a_removed_parent_and_a_loop_in_time_are_named() {
    let (mut scene, mut past, [a, b, tray]) = roots(2);
    for (node, stamp, parent) in [(a, 30, None), (b, 30, None), (a, 10, Some(b)), (b, 10, Some(a))]
    {
        past.record(&mut scene, node, stamp, under(parent, 1.0)).unwrap();
    }
    past.record(&mut scene, a, 0, under(tray, 1.0)).unwrap();
    scene.remove(tray).unwrap();
    let error = scene.relative_at(a, None, 20, |node| past.get(node)).unwrap_err();
    assert!(matches!(error, LookupError::Loop { node } if node == a || node == b));
    assert_eq!(scene.velocity_at(a, None, 20, |node| past.get(node)), Err(error));
    let stale = LookupError::StaleParent { node: a, parent: tray };
    assert_eq!(scene.relative_at(a, None, 5, |node| past.get(node)), Err(stale));
    assert_eq!(scene.latest_time(a, b, |node| past.get(node)), Ok(30));
}

#[test]
fn a_refused_sample_changes_neither_the_store_nor_the_scene() {
    let (mut scene, mut past, [a, b, c, gone]) = roots(2);
    scene.remove(gone).unwrap();
    past.record(&mut scene, a, 0, at(1.0)).unwrap();
    past.record(&mut scene, b, 0, under(a, 2.0)).unwrap();
    let before = (format!("{past:?}"), scene.checksum());
    let wild = moving(at(0.0), DVec3::ZERO, DVec3::splat(f64::NAN));
    for (node, sample, refusal) in [
        (a, under(b, 0.0), Err(SceneError::Cycle.into())),
        (a, under(a, 0.0), Err(SceneError::Cycle.into())),
        (a, under(gone, 0.0), Err(SceneError::StaleId(gone).into())),
        (gone, under(a, 0.0), Err(SceneError::StaleId(gone).into())),
        (a, wild, fault(a, HistoryError::NonFinite)),
        (c, under(a, 0.0), fault(c, HistoryError::StoreFull)),
    ] {
        assert_eq!(past.record(&mut scene, node, 1, sample), refusal);
        assert_eq!((format!("{past:?}"), scene.checksum()), before);
    }
    scene.remove(b).unwrap();
    past.record(&mut scene, c, -5, at(3.0)).unwrap();
    assert_eq!(past.get(c).unwrap().span(), Some(-5..=-5));
    past.clear();
    assert_eq!(scene.latest_time(c, None, |node| past.get(node)), fault(c, HistoryError::Empty));
}

#[test]
fn a_link_marked_as_moving_is_refused_until_its_first_sample() {
    let mut scene = Scene::new();
    let [cart, other] = [(); 2].map(|()| scene.insert(None, DTransform3::IDENTITY).unwrap());
    let mut past = Histories::new([History::new([HistoryEntry::EMPTY; 2])]);
    past.mark_moving(&scene, cart).unwrap();
    let place = scene.relative_at(cart, None, 7, |node| past.get(node));
    assert_eq!(place, fault(cart, HistoryError::Empty));
    assert_eq!(past.mark_moving(&scene, other), fault(other, HistoryError::StoreFull));

    past.record(&mut scene, cart, 7, at(3.0)).unwrap();
    past.mark_moving(&scene, cart).unwrap();
    let place = scene.relative_at(cart, None, 7, |node| past.get(node));
    assert_eq!(place.unwrap().translation().x, 3.0);
}

#[test]
fn a_history_refuses_mixed_parents_and_a_curve_that_overflows() {
    let mut history = History::new([HistoryEntry::EMPTY; 2]);
    for (linear, angular) in [(f64::MAX, 0.0), (0.0, f64::MAX)] {
        for (stamp, sign) in [(0, 1.0), (100 * SECOND, -1.0)] {
            let sample = moving(at(0.0), DVec3::X * linear * sign, DVec3::X * angular);
            history.insert(stamp, sample).unwrap();
        }
        assert_eq!(history.sample(50 * SECOND), Err(HistoryError::NonFinite));
        assert_eq!(history.velocity(50 * SECOND), Err(HistoryError::NonFinite));
    }
    assert_eq!(history.insert(1, under(None, 0.0)), Err(HistoryError::MixedParents));
}

#[test]
fn a_store_follows_a_compacted_scene() {
    let (mut scene, mut past, [gap, table, cup]) = roots(1);
    scene.set_local(table, at(10.0)).unwrap();
    past.record(&mut scene, cup, 0, under(table, 1.0)).unwrap();
    past.record(&mut scene, cup, 9, under(None, 2.0)).unwrap();
    scene.remove(gap).unwrap();
    scene.compact(|old, new| past.renumber(old, new));
    let cup = scene.roots().last().unwrap();
    assert_eq!(scene.relative_at(cup, None, 5, |node| past.get(node)), Ok(at(11.0).to_affine()));
}

/// A stamp, the index of a parent, and a place along x.
type Row = (i64, Option<usize>, f64);

/// Each node from `node` up, with the offset of `node` from it, for as long as there are samples.
fn lineage(rows: &[Vec<Row>], mut node: Option<usize>, time: i64) -> Vec<(Option<usize>, f64)> {
    let (mut found, mut x) = (vec![(node, 0.0)], 0.0);
    while let Some(rows) = node.map(|node| &rows[node]).filter(|_| found.len() < 12) {
        let before = rows.iter().rfind(|row| row.0 <= time);
        let (parent, offset) = match (before, rows.iter().find(|row| row.0 >= time)) {
            _ if rows.is_empty() => (None, 0.0),
            (Some(a), Some(b)) if a.0 == b.0 || a.1 != b.1 => (a.1, a.2),
            (Some(a), Some(b)) => {
                (a.1, a.2 + (b.2 - a.2) * (time - a.0) as f64 / (b.0 - a.0) as f64)
            }
            _ => break,
        };
        (node, x) = (parent, x + offset);
        found.push((node, x));
    }
    found
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn changing_parents_agree_with_a_plain_model(
        samples in vec((0..5usize, 0..24i64, 0..8usize, -9.0..9.0), 1..24),
    ) {
        let (mut scene, mut past, nodes) = roots::<5>(5);
        let (mut rows, id) = (vec![Vec::<Row>::new(); 5], |index: Option<usize>| index.map(|i| nodes[i]));
        for (node, stamp, parent, x) in samples {
            let parent = (parent < 5).then_some(parent);
            if past.record(&mut scene, nodes[node], stamp, under(id(parent), x)).is_ok() {
                rows[node].retain(|row| row.0 != stamp);
                rows[node].push((stamp, parent, x));
                rows[node].sort_by_key(|row| row.0);
            }
        }
        for (from, to) in [(0, Some(1)), (2, Some(3)), (4, Some(0)), (3, Some(3)), (1, None)] {
            let mut latest = None;
            for time in (-1..25).chain([i64::MAX]) {
                let [up, down] = [Some(from), to].map(|end| lineage(&rows, end, time));
                let meeting = |a: &(_, f64)| down.iter().find(|b| b.0 == a.0).map(|b| a.1 - b.1);
                let got = scene.relative_at(nodes[from], id(to), time, |node| past.get(node));
                // A loop is in the way unless the frames are joined as they are in the scene.
                let ancestor = id(to).and_then(|to| scene.common_ancestor(nodes[from], to).unwrap());
                let rise = |line: &[(Option<usize>, f64)]| {
                    let top = line.iter().position(|step| id(step.0) == ancestor)?;
                    let is_kept = |i: usize| scene.parent(nodes[line[i].0.unwrap()]) == Ok(id(line[i + 1].0));
                    (0..top).all(is_kept).then_some(line[top].1)
                };
                let as_now = rise(&up).zip(rise(&down)).map(|(a, b)| a - b);
                if as_now.is_none() && up.len().max(down.len()) == 12 {
                    prop_assert!(matches!(got, Err(LookupError::Loop { .. })), "{got:?}");
                } else if let Some(x) = as_now.or(up.iter().find_map(meeting)) {
                    prop_assert!(got.unwrap().abs_diff_eq(at(x).to_affine(), 1e-13));
                    latest = Some(time);
                } else {
                    prop_assert!(matches!(got, Err(LookupError::History { .. })), "{got:?}");
                }
            }
            let got = scene.latest_time(nodes[from], id(to), |node| past.get(node));
            prop_assert_eq!(got.ok(), latest);
        }
    }

    #[test]
    fn a_velocity_is_the_slope_of_the_lookup(
        links in vec((0..5usize, 0..4, vec(prop::array::uniform3(-1.0..1.0), 8)), 5),
        time in SECOND / 10..SECOND * 9 / 10,
    ) {
        let (mut scene, mut past, nodes) = roots::<5>(5);
        for (i, (parent, kind, numbers)) in links.into_iter().enumerate() {
            scene.reparent(nodes[i], nodes[..i].get(parent % (i + 1)).copied(), Keep::Local).unwrap();
            for (stamp, numbers) in [0, SECOND].into_iter().zip(numbers.chunks(4)) {
                let [place, turn, linear, angular] = [0, 1, 2, 3].map(|k| DVec3::from_array(numbers[k]));
                let local = turned(turn).with_translation(place);
                let grown = local.with_scale(DVec3::splat(1.5 + linear.x));
                match kind {
                    0 => scene.set_local(nodes[i], grown.with_scale(-grown.scale).to_affine()).unwrap(),
                    1 => past.record(&mut scene, nodes[i], stamp, local).unwrap(),
                    2 => past.record(&mut scene, nodes[i], stamp, grown).unwrap(),
                    _ => past.record(&mut scene, nodes[i], stamp, moving(local, linear, angular)).unwrap(),
                }
            }
        }
        for (from, to) in [(4, Some(3)), (1, Some(4)), (3, None)] {
            let (from, to) = (nodes[from], to.map(|to| nodes[to]));
            let [a, b] = [-1000, 1000].map(|step| scene.relative_at(from, to, time + step, |node| past.get(node)).unwrap());
            let linear = (b.translation() - a.translation()) / 2e-6;
            let swept = |axis| a.transform_vector(axis).normalize_or_zero().cross(b.transform_vector(axis).normalize_or_zero());
            let angular = (swept(DVec3::X) + swept(DVec3::Y) + swept(DVec3::Z)) / 4e-6;
            let got = scene.velocity_at(from, to, time, |node| past.get(node)).unwrap();
            prop_assert!(got.linear.abs_diff_eq(linear, 1e-7 * (1.0 + linear.length())), "{got:?} {linear}");
            prop_assert!(got.angular.abs_diff_eq(angular, 1e-7), "{got:?} {angular}");
        }
    }
}
