//! Blends and layers that are fed their own output, against closed forms.

use kinetree::rig::{add_layer, blend};
use kinetree::{Angle, Quat, Transform2, Transform3, Vec3};
use proptest::prelude::*;

use crate::support::matrix::Matrix;
use crate::support::{generate, seeded};

const STEPS: i32 = 20_000;

/// A start in 3D and 2D, and the same moved by `scale`, grown by `growth` and rotated by `angle`.
#[derive(Debug)]
struct Case {
    start: Quat,
    axis: Vec3,
    angle: Angle,
    scale: f32,
    growth: f32,
}

impl Case {
    fn ends(&self) -> ([Transform3; 2], [Transform2; 2]) {
        let rotations = [self.start, self.start * Quat::from_axis_angle(self.axis, self.angle)];
        let solid = [0, 1].map(|i| Transform3 {
            translation: Vec3::splat([0.5, 1.0][i] * self.scale),
            rotation: rotations[i],
            scale: Vec3::splat([1.0, self.growth][i] * self.scale),
        });
        let flat = [0, 1].map(|i| Transform2 {
            translation: solid[i].translation.truncate(),
            rotation: [Angle::ZERO, self.angle][i].into(),
            scale: solid[i].scale.truncate(),
        });
        (solid, flat)
    }

    /// The pose has gone `fraction` of the way between the ends, and has the scale `scale`.
    #[track_caller]
    fn assert_at(
        &self,
        solid: Transform3,
        flat: Transform2,
        fraction: f64,
        scale: f64,
        allowed: f64,
    ) {
        let (x, radians) = (
            0.5 * (1.0 + fraction) * f64::from(self.scale),
            self.angle.to_radians_f64() * fraction,
        );
        let want = Matrix::from(self.start)
            * Matrix::rotation(self.axis.to_array().map(f64::from), radians);
        let errors = [
            f64::from(solid.translation.x) / x - 1.0,
            f64::from(flat.translation.x) / x - 1.0,
            f64::from(solid.scale.x) / scale - 1.0,
            f64::from(flat.scale.x) / scale - 1.0,
            want.distance(solid.rotation),
            (flat.rotation.to_angle() - Angle::from_radians_f64(radians))
                .wrapped()
                .to_radians_f64(),
        ];
        assert!(errors.iter().all(|error| error.abs() <= allowed), "{errors:?} of {allowed}");
        for length in [solid.rotation.length(), flat.rotation.cos().hypot(flat.rotation.sin())] {
            assert!((length - 1.0).abs() <= 1e-6);
        }
    }
}

fn case() -> impl Strategy<Value = Case> {
    (generate::quat(), generate::vec3(1.0), -179f32..179.0, -20..=20, 0.999f32..1.001).prop_map(
        |(start, axis, degrees, power, growth)| Case {
            start,
            axis,
            angle: Angle::from_degrees(degrees),
            scale: 10f32.powi(power),
            growth,
        },
    )
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_repeated_blend_stays_on_the_exponential(case in case(), slowness in 0f32..3.5) {
        let (([solid, goal], [flat, flat_goal]), weight) = (case.ends(), 10f32.powf(-slowness));
        let (mut pose, mut flat) = ([solid], [flat]);
        for step in 1..=STEPS {
            blend(&mut pose, &[goal], weight, None).unwrap();
            blend(&mut flat, &[flat_goal], weight, None).unwrap();
            if step % 500 == 0 {
                let done = 1.0 - (1.0 - f64::from(weight)).powi(step);
                let scale = f64::from(solid.scale.x) * (1.0 - done) + f64::from(goal.scale.x) * done;
                case.assert_at(pose[0], flat[0], done, scale, 5e-7 / f64::from(weight));
            }
        }
    }

    #[test]
    fn a_repeated_layer_adds_up(case in case(), weight in 0f32..1.0) {
        let ([reference, layer], [flat_reference, flat_layer]) = case.ends();
        let (mut pose, mut flat) = ([reference], [flat_reference]);
        for _ in 0..STEPS {
            add_layer(&mut pose, &[layer], &[reference], weight, None).unwrap();
            add_layer(&mut flat, &[flat_layer], &[flat_reference], weight, None).unwrap();
        }
        let [from, to, weight] = [reference.scale.x, layer.scale.x, weight].map(f64::from);
        let scale = from * (1.0 + (to / from - 1.0) * weight).powi(STEPS);
        case.assert_at(pose[0], flat[0], weight * f64::from(STEPS), scale, 5e-7 * f64::from(STEPS));
    }
}
