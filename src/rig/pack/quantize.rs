//! The fewest bits that keep one number within an error.

use crate::float::{self, in_f64::max};
use crate::rig::packed::format::max_exponent;
use crate::rig::packed::section::{self, ROTATION};
use crate::simd::{MAX_FIELD_BITS, minifloat};

/// Of the least power of two of which `magnitude` is at most 32,000, with room to round.
pub(super) fn exponent_for(part: usize, magnitude: f64) -> u8 {
    let exponent = ((magnitude / 32_000.0) as f32).to_bits().div_ceil(1 << 23);
    // Even the finest step of the least unit is a normal float.
    exponent.clamp(17, max_exponent(part == ROTATION).into()) as u8
}

/// The nearest count of units.
pub(super) fn units(value: f64, exponent: u8) -> i16 {
    float::floor_f64(value / f64::from(section::unit(exponent)) + 0.5) as i16
}

/// The integer `n` of `width` bits means `(base + n × step) × unit`.
#[derive(Clone, Copy, Default)]
pub(super) struct Field {
    pub width: u8,
    pub base: i16,
    /// A minifloat.
    pub step: u8,
    unit: f64,
    /// The most by which it misses.
    pub error: f64,
}

impl Field {
    /// For numbers from `low` to `high`. Where `error` cannot be had, it is as exact as it can be.
    pub fn new((low, high): (f64, f64), exponent: u8, error: f64) -> Self {
        let (unit, base) =
            (f64::from(section::unit(exponent)), units((low + high) / 2.0, exponent));
        let (low, high) = (low / unit, high / unit);
        let missed = max(high - f64::from(base), f64::from(base) - low) * unit;
        let mut field = Self { width: 0, base, step: 0, unit, error: missed };
        while field.error > error && field.width < MAX_FIELD_BITS {
            field.width += 1;
            let levels = f64::from(1u32 << field.width);
            // The outermost levels lie half a step within the range.
            let base_for = |step: f64| float::floor_f64(low + step / 2.0);
            let is_short = |code: usize| {
                let step = f64::from(minifloat(code as u8));
                base_for(step) + (levels - 0.5) * step < high
            };
            let code = if is_short(0) { crate::motion::bisect(0, 255, is_short) + 1 } else { 0 };
            let step = f64::from(minifloat(code as u8));
            (field.base, field.step, field.error) =
                (base_for(step) as i16, code as u8, step / 2.0 * unit);
        }
        field
    }

    pub fn integer(&self, value: f64) -> u32 {
        let steps = (value / self.unit - f64::from(self.base)) / f64::from(minifloat(self.step));
        ((steps + 0.5) as u32).min((1 << self.width) - 1)
    }
}
