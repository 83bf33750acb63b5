use std::collections::BTreeMap;

use kinetree::motion::{History, HistoryEntry, HistoryError, LookupError};
use kinetree::{Angle, DQuat, DTransform3, DVec3, FixedDScene3, Inherit, NodeId, SceneError};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{generate, seeded};

const NOW: i64 = 1_790_000_000_123_456_789;

fn at(x: f64) -> DTransform3 {
    DTransform3::from_xyz(x, 0.0, 0.0)
}

fn between(start: DTransform3, end: DTransform3) -> History<[HistoryEntry; 2]> {
    let mut history = History::new([HistoryEntry::EMPTY; 2]);
    history.insert(NOW, start).unwrap();
    history.insert(NOW + 1000, end).unwrap();
    history
}

#[test]
fn samples_at_500_hz_in_unix_time_are_kept_apart() {
    let mut history = History::new(vec![HistoryEntry::EMPTY; 1000]);
    let stamp = |i: i32| NOW + i64::from(i) * 2_000_000;
    (0..1500).for_each(|i| history.insert(stamp(i), at(i.into())).unwrap());
    assert_eq!(history.span(), Some(stamp(500)..=stamp(1499)));
    for i in 500..1499 {
        assert_eq!(history.sample(stamp(i)), Ok(at(i.into())));
        let moved = history.sample(stamp(i) + 1).unwrap().translation.x - f64::from(i);
        assert!((moved - 5e-7).abs() < 1e-12);
    }
    assert_eq!(history.sample(stamp(500) - 1), Err(HistoryError::TooEarly { nanoseconds: 1 }));
    let late = history.sample(stamp(1500) + 1).unwrap_err();
    assert_eq!(late, HistoryError::TooLate { nanoseconds: 2_000_001 });
    assert_eq!(late.to_string(), "the time is 0.002000001 s after the newest sample");
}

#[test]
fn bad_samples_change_nothing_and_any_stamp_will_do() {
    assert_eq!(History::new([]).insert(0, at(0.0)), Err(HistoryError::NoStorage));
    let mut storage = [HistoryEntry::EMPTY; 2];
    let mut history = History::new(&mut storage[..]);
    history.insert(i64::MAX, at(f64::MAX)).unwrap();
    assert_eq!(history.sample(i64::MIN), Err(HistoryError::TooEarly { nanoseconds: u64::MAX }));
    history.insert(i64::MIN, at(f64::MIN)).unwrap();
    let spun = DTransform3::from_rotation(DQuat::IDENTITY * f64::NAN);
    for bad in [at(f64::INFINITY), spun, DTransform3::from_scale(DVec3::splat(f64::NAN))] {
        assert_eq!(history.insert(0, bad), Err(HistoryError::NonFinite));
    }
    assert_eq!(history.sample(0), Ok(at(0.0)));
    history.clear();
    assert_eq!((history.span(), history.sample(0)), (None, Err(HistoryError::Empty)));
}

#[test]
fn turns_at_constant_speed_the_short_way_whatever_the_length_of_a_quaternion() {
    let turn = |degrees| {
        DQuat::from_axis_angle(DVec3::new(1.0, -2.0, 3.0), Angle::from_degrees_f64(degrees))
    };
    for degrees in [0.0, 1e-9, 0.3, 10.1, 10.2, 30.0, 179.9] {
        for length in [1.0, -1.0, 1e-200, -1e200] {
            let ends = [turn(20.0), turn(20.0 + degrees) * length].map(DTransform3::from_rotation);
            for step in [1, 250, 500, 999] {
                let got = between(ends[0], ends[1]).sample(NOW + step).unwrap().rotation;
                let want = turn(20.0 + degrees * step as f64 / 1000.0);
                assert!(got.abs_diff_eq(want, 1e-15), "{degrees}: {got} for {want}");
            }
        }
    }
}

#[test]
fn a_lookup_names_the_link_at_fault_and_reads_none_above_the_ancestor() {
    let mut scene = FixedDScene3::<4>::new();
    let base = scene.insert(None, at(1e15)).unwrap();
    let [arm, camera, gone] = [0.0, 0.125, 0.0].map(|x| scene.insert(Some(base), at(x)).unwrap());
    scene.remove(gone).unwrap();
    let (empty, moving) = (History::new([HistoryEntry::EMPTY; 1]), between(at(0.0), at(4.0)));
    let links: [(NodeId, &History<[HistoryEntry]>); 2] = [(base, &empty), (arm, &moving)];
    let history_of = |node| links.iter().find(|link| link.0 == node).map(|link| link.1);

    let seen = scene.relative_at(arm, camera, NOW + 250, history_of);
    assert_eq!(seen, Ok(at(0.875).to_affine()));
    let late = LookupError::History { node: arm, error: HistoryError::TooLate { nanoseconds: 7 } };
    assert_eq!(scene.relative_at(camera, arm, NOW + 1007, history_of), Err(late));
    let unknown = LookupError::History { node: base, error: HistoryError::Empty };
    assert_eq!(scene.relative_at(arm, None, NOW, history_of), Err(unknown));
    for (from, to) in [(Some(gone), None), (None, Some(gone)), (Some(gone), Some(gone))] {
        let stale = SceneError::StaleId(gone).into();
        assert_eq!(scene.relative_at(from, to, NOW, history_of), Err(stale));
    }

    scene.set_scale(camera, DVec3::ZERO).unwrap();
    let flat = SceneError::SingularParent.into();
    assert_eq!(scene.relative_at(arm, camera, NOW, history_of), Err(flat));
    scene.set_local(camera, at(f64::MAX)).unwrap();
    let far = between(at(f64::MIN), at(f64::MIN));
    let overflowed = scene.relative_at(arm, camera, NOW, |node| (node == arm).then_some(&far));
    assert_eq!(overflowed, Err(SceneError::NonFinite.into()));
    scene.set_inherit(camera, Inherit::Translation).unwrap();
    let partial = LookupError::PartialInheritance { node: camera };
    assert_eq!(scene.relative_at(arm, camera, NOW, history_of), Err(partial));
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn late_and_repeated_samples_act_as_in_a_sorted_map(
        capacity in 1..24usize,
        samples in vec((0..40i64, -9.0..9.0), 1..60),
    ) {
        let mut history = History::new(vec![HistoryEntry::EMPTY; capacity]);
        let mut model = BTreeMap::<i64, f64>::new();
        for (root, x) in samples {
            // Uneven gaps defeat the search's first guess.
            let stamp = (root - 20).pow(3) * 2;
            model.insert(stamp, x);
            let dropped = (model.len() > capacity).then(|| model.pop_first().unwrap().0);
            let (first, last) = (*model.keys().next().unwrap(), *model.keys().last().unwrap());
            let early = HistoryError::TooEarly { nanoseconds: first.abs_diff(stamp) };
            let want = if dropped == Some(stamp) { Err(early) } else { Ok(()) };
            prop_assert_eq!(history.insert(stamp, at(x)), want);
            prop_assert_eq!(history.span(), Some(first..=last));
            for ((&from, &a), (&to, &b)) in model.iter().zip(model.iter().skip(1)) {
                prop_assert_eq!([from, to].map(|t| history.sample(t)), [Ok(at(a)), Ok(at(b))]);
                let middle = history.sample((from + to) / 2).unwrap();
                prop_assert!(middle.abs_diff_eq(at((a + b) / 2.0), 1e-14));
            }
        }
    }

    #[test]
    fn a_lookup_agrees_with_a_scene_posed_for_that_time(
        links in vec((0..8usize, 0..8, generate::dtransform3(), generate::dtransform3()), 1..8),
        step in 0..=1000i64,
    ) {
        let (mut scene, mut posed) = (FixedDScene3::<8>::new(), FixedDScene3::<8>::new());
        let (mut nodes, mut histories) = (vec![None], Vec::new());
        for (parent, kind, start, end) in links {
            let [start, end] = [start, end].map(|t| if kind < 2 { t } else { t.with_scale(DVec3::ONE) });
            let (parent, moves) = (nodes[parent % nodes.len()], kind % 2 == 1);
            let node = scene.insert(parent, start).unwrap();
            if kind == 2 {
                scene.set_local(node, start.to_affine()).unwrap();
            }
            let end = end.with_scale(start.scale * if kind == 1 { 1.5 } else { 1.0 });
            posed.insert(parent, if moves { start.lerp(end, step as f64 / 1e3) } else { start }).unwrap();
            histories.push(moves.then(|| between(start, end)));
            nodes.push(Some(node));
        }
        for (&from, &to) in nodes.iter().zip(nodes.iter().rev()) {
            let got = scene.relative_at(from, to, NOW + step, |node| histories[node.index()].as_ref());
            let want = posed.relative(from, to).unwrap();
            let size = want.to_cols_array().iter().fold(1.0, |size: f64, x| size.max(x.abs()));
            prop_assert!(got.unwrap().abs_diff_eq(want, 1e-13 * size), "{got:?} for {want:?}");
        }
    }
}

#[test]
fn a_quaternion_of_zeros_is_refused() {
    let mut history = History::new([HistoryEntry::EMPTY; 2]);
    history.insert(0, at(1.0)).unwrap();
    for (stamp, zero) in [(0, 0.0), (1, -0.0)] {
        let unfilled = DTransform3::from_rotation(DQuat::IDENTITY * zero);
        assert_eq!(history.insert(stamp, unfilled), Err(HistoryError::ZeroRotation));
    }
    assert_eq!((history.span(), history.sample(0)), (Some(0..=0), Ok(at(1.0))));
}
