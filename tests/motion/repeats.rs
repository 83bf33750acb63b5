//! Points that repeat, exactly or but for rounding.

use std::f32::consts::TAU;

use kinetree::motion::{Curve, CurvePoint};
use kinetree::{Vec2, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::path::{flat, measure};
use crate::support::{generate, seeded};

#[track_caller]
fn assert_same_path<V: CurvePoint>(got: Curve<'_, V>, want: Curve<'_, V>) {
    let (got, want) = (measure(got), measure(want));
    assert_eq!(got.length(), want.length());
    for along in (0..=64).map(|i| want.length() * f64::from(i) / 64.0) {
        assert_eq!(got.sample(along), want.sample(along));
    }
}

#[test]
fn a_circle_whose_last_point_misses_the_first_has_no_seam() {
    for scale in [1e-20, 1e-6, 1.0, 1e20] {
        for centre in [Vec2::ZERO, Vec2::new(-10.0, 0.0), Vec2::new(1e4, 0.0)] {
            for count in [8, 500] {
                let around = |i| (i as f32 / count as f32 * TAU).sin_cos();
                let points: Vec<Vec2> = (0..=count)
                    .map(around)
                    .map(|(sin, cos)| (centre + Vec2::new(cos, sin) * 10.0) * scale)
                    .collect();
                assert_ne!(points[0], points[count]);
                for kind in [Curve::catmull_rom, Curve::polyline] {
                    assert_same_path(kind(&points).closed(), kind(&points[..count]).closed());
                }
            }
        }
    }
}

#[test]
fn real_detail_is_kept_however_small_or_far_away() {
    let far = flat([(1e7, 0.0), (1e7 + 1.0, 0.0), (1e7 + 1.0, 1.0), (1e7 + 3.0, 1.0)]);
    assert_eq!(measure(Curve::polyline(&far)).length(), 4.0);
    let mixed = flat([(0.0, 0.0), (0.25, 0.0), (0.25, 0.25), (8.25, 0.25), (8.25, 1e6)]);
    assert_eq!(Curve::polyline(&mixed).table_len(), Ok(4));
}

#[test]
fn a_long_run_of_repeats_is_one_point() {
    let [a, b, c, d] = flat([(0.0, 0.0), (2.0, 1.0), (1.0, 3.0), (-1.0, 2.0)]);
    for jitter in [0.0, 1.2e-7] {
        let run = (0..100_000).map(|i| b + Vec2::Y * (jitter * (i % 3) as f32));
        let points: Vec<Vec2> = [a].into_iter().chain(run).chain([c, d]).collect();
        assert_same_path(
            Curve::catmull_rom(&points).closed(),
            Curve::catmull_rom(&[a, b, c, d]).closed(),
        );
    }
}

#[test]
fn a_bezier_ignores_a_handle_a_segment_or_a_closing_line_made_of_rounding() {
    let [a, b, c, d] = flat([(1e4, 0.0), (1e4 + 1.0, 0.0), (1e4 + 1.0, 1.0), (1e4, 1.0)]);
    let miss = Vec2::new(0.0, 1e-3);
    assert_same_path(Curve::bezier(&[a, a - miss, b, c]), Curve::bezier(&[a, a, b, c]));
    let (looped, padded) = ([a, b, d, a - miss], [a, b, c, d, d + miss, d - miss, d + miss]);
    assert_eq!(Curve::bezier(&looped).closed().table_len(), Curve::bezier(&looped).table_len());
    assert_same_path(Curve::bezier(&padded), Curve::bezier(&padded[..4]));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_point_that_is_off_by_its_last_digits_counts_once(
        points in vec(generate::vec3(5.0), 3..6), centre in generate::vec3(1e3), noise in generate::vec3(2e-7),
        power in -25..25, index in 0..3usize,
    ) {
        let clean: Vec<Vec3> = points.iter().map(|&point| (centre + point) * 10f32.powi(power)).collect();
        let mut noisy = clean.clone();
        noisy.insert(index + 1, clean[index] + noise * clean[index].length());
        for kind in [Curve::catmull_rom, Curve::polyline] {
            assert_same_path(kind(&noisy).closed(), kind(&clean).closed());
            if index < 2 {
                assert_same_path(kind(&noisy), kind(&clean));
            }
        }
    }
}
