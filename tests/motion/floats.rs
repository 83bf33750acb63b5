//! Finite floats of every magnitude, with the extremes far more often than chance gives them.

use proptest::prelude::*;
use proptest::sample::select;

pub fn single() -> impl Strategy<Value = f32> + Clone {
    let edges = vec![0.0, 1e-45, f32::MIN_POSITIVE, 0.5, 1.0, 1e19, 1e38, f32::MAX];
    let bits = (0..f32::INFINITY.to_bits()).prop_map(f32::from_bits);
    (prop_oneof![select(edges), bits, 0f32..4.0], any::<bool>())
        .prop_map(|(magnitude, is_negative)| if is_negative { -magnitude } else { magnitude })
}

pub fn double() -> impl Strategy<Value = f64> + Clone {
    let bits = (0..f64::INFINITY.to_bits()).prop_map(f64::from_bits);
    (
        prop_oneof![select(vec![5e-324, 1e308, f64::MAX]), bits, single().prop_map(f64::from)],
        any::<bool>(),
    )
        .prop_map(|(magnitude, is_negative)| if is_negative { -magnitude } else { magnitude })
}
