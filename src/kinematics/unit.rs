//! Normalising at compile time, so that a robot can be a static.

use crate::float::in_f64::max;

/// `None` for zeros or a value that is not finite. What has unit length already keeps its bits.
pub(super) const fn unit([x, y, z, w]: [f64; 4]) -> Option<[f64; 4]> {
    if (x * x + y * y + z * z + w * w - 1.0).abs() <= 2.0 * f64::EPSILON {
        return Some([x, y, z, w]);
    }
    let largest = max(max(x.abs(), y.abs()), max(z.abs(), w.abs()));
    let [x, y, z, w] = [x / largest, y / largest, z / largest, w / largest];
    let square = x * x + y * y + z * z + w * w;
    if !square.is_finite() {
        return None;
    }
    // The square is between 1 and 4, where Heron's method settles in five rounds.
    let (mut length, mut round) = (0.5 * (1.0 + square), 0);
    while round < 5 {
        (length, round) = (0.5 * (length + square / length), round + 1);
    }
    Some([x / length, y / length, z / length, w / length])
}
