use kinetree::motion::{Curve, CurvePoint, Path, Station, Wrap};
use kinetree::{Vec2, Vec3};
use proptest::prelude::*;

use crate::support::curve::{bezier, distance};
use crate::support::{generate, seeded};

fn measured<V: CurvePoint>(curve: Curve<V>) -> Path<V, Vec<Station>> {
    Path::new(curve, vec![Station::EMPTY; curve.table_len().unwrap()]).unwrap()
}

fn wide(point: Vec3) -> [f64; 3] {
    point.to_array().map(f64::from)
}

#[test]
fn a_repeated_point_adds_no_distance() {
    let points = [Vec2::ONE, Vec2::ONE, Vec2::new(4.0, 5.0)];
    let path = measured(Curve::polyline(&points));
    assert!((path.nearest(points[2]).unwrap() - 5.0).abs() < 1e-14);
    assert_eq!(path.nearest(Vec2::ZERO), Some(0.0));
    assert_eq!(
        [Vec2::splat(f32::NAN), Vec2::splat(f32::INFINITY)].map(|p| path.nearest(p)),
        [None; 2]
    );
    for wrap in [Wrap::Clamp, Wrap::Loop, Wrap::PingPong] {
        let path = path.clone().with_wrap(wrap);
        assert_eq!(path.sample(path.nearest(Vec2::splat(9.0)).unwrap()).position(), points[2]);
    }
}

#[test]
fn finds_the_top_of_an_arch_and_of_a_cusp_at_any_scale_and_from_any_distance() {
    let arch = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
    let cusp = [Vec2::ZERO, Vec2::ONE, Vec2::Y, Vec2::X];
    for shape in [arch, cusp] {
        for size in [1e-30, 1.0, 1e30] {
            let points = shape.map(|point| point * size);
            let path = measured(Curve::bezier(&points));
            for height in [size, f32::MAX] {
                let along = path.nearest(Vec2::new(0.5 * size, height)).unwrap();
                assert!((along / path.length() - 0.5).abs() < 1e-6, "{size}, {height}");
            }
        }
    }
}

/// No place that a scan finds is nearer, and a place on the path finds itself.
fn check<V: CurvePoint>(curve: Curve<V>, queries: [V; 6], embed: impl Fn(V) -> Vec3) {
    let path = measured(curve);
    let scan: Vec<V> =
        (0..=300).map(|i| path.sample(path.length() * f64::from(i) / 300.0).position()).collect();
    for query in queries.into_iter().chain(scan.iter().copied().step_by(43)) {
        let gap = |place: V| distance(wide(embed(place)), wide(embed(query)));
        let along = path.nearest(query).unwrap();
        assert!((0.0..=path.length()).contains(&along));
        let least = scan.iter().copied().map(gap).fold(f64::INFINITY, f64::min);
        let found = gap(path.sample(along).position());
        assert!(found <= least + 1e-6 * path.length(), "{found} for {least}");
    }
}

fn curves<V: CurvePoint>(points: &[V; 7]) -> impl Iterator<Item = Curve<'_, V>> {
    [Curve::polyline(points), Curve::bezier(points), Curve::catmull_rom(points)]
        .into_iter()
        .flat_map(|curve| [curve, curve.closed()])
        .chain([Curve::bezier(&points[..6]).closed()])
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn no_place_on_any_kind_of_curve_is_nearer(
        mut points in prop::array::uniform7(generate::vec3(4.0)),
        repeated in 1..12usize,
        queries in prop::array::uniform6(generate::vec3(5.0)),
    ) {
        if repeated < points.len() {
            points[repeated] = points[repeated - 1];
        }
        curves(&points).for_each(|curve| check(curve, queries, |point| point));
        let (flat, queries) = (points.map(Vec3::truncate), queries.map(Vec3::truncate));
        curves(&flat).for_each(|curve| check(curve, queries, |point| point.extend(0.0)));
    }

    #[test]
    fn agrees_with_a_scan_of_the_bezier_formula(
        points in prop::array::uniform4(generate::vec3(4.0)),
        query in generate::vec3(3.0),
    ) {
        let path = measured(Curve::bezier(&points));
        let controls = points.map(wide);
        let gaps = (0..=20_000).map(|i| distance(bezier(controls, f64::from(i) / 2e4), wide(query)));
        let found = distance(wide(path.sample(path.nearest(query).unwrap()).position()), wide(query));
        prop_assert!((found - gaps.fold(f64::INFINITY, f64::min)).abs() < 1e-6 * path.length());
    }
}
