//! What a config and a starting state must satisfy.

use core::fmt;

use crate::{Angle, Vec2, Vec3};

/// Why a lesson refused a config or a starting state.
///
/// Besides the rules of each field, every number of a config is at most 1e18 in magnitude, and every
/// number of a state at most 1e36. Within those, no run can overflow.
///
/// ```
/// use kinetree::lessons::tank::{Config, Program, Tank};
///
/// let error = Tank::new(Config::new().with_wheel_radius(0.0), Program::Code5).unwrap_err();
/// assert_eq!(error.field(), "wheel_radius");
/// assert_eq!(error.to_string(), "`wheel_radius` must be above zero");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ConfigError {
    field: &'static str,
    rule: &'static str,
}

impl ConfigError {
    pub(super) const fn new(field: &'static str, rule: &'static str) -> Self {
        Self { field, rule }
    }

    /// The field at fault, by the name of its getter on the `Config` or the `State`.
    pub const fn field(&self) -> &'static str {
        self.field
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` must {}", self.field, self.rule)
    }
}

impl core::error::Error for ConfigError {}

/// `rule` completes "the field must".
pub(super) fn require(
    holds: bool,
    field: &'static str,
    rule: &'static str,
) -> Result<(), ConfigError> {
    if holds { Ok(()) } else { Err(ConfigError::new(field, rule)) }
}

pub(super) const POSITIVE: &str = "be above zero";
pub(super) const NOT_NEGATIVE: &str = "not be negative";

/// The largest magnitude that a number may have.
pub(super) struct Limit(f64, &'static str);

// An f64 sum stops growing at 2^54 times its step, so steps within the first limit never carry a
// state past the second, which leaves f32 room for the parts' offsets.
pub(super) const CONFIG_LIMIT: Limit = Limit(1e18, "be finite and at most 1e18 in size");
pub(super) const STATE_LIMIT: Limit = Limit(1e36, "be finite and at most 1e36 in size");

impl Limit {
    pub(super) fn check(&self, field: &'static str, value: impl Size) -> Result<(), ConfigError> {
        require(value.is_within(self.0), field, self.1)
    }
}

pub(super) trait Size: Copy {
    /// False for NaN, and true for what holds no float.
    fn is_within(self, limit: f64) -> bool;
}

macro_rules! size {
    ($($type:ty: |$value:pat_param, $limit:pat_param| $is_within:expr;)+) => {$(
        impl Size for $type {
            fn is_within(self, $limit: f64) -> bool {
                let $value = self;
                $is_within
            }
        }
    )+};
}

size! {
    bool: |_, _| true;
    u32: |_, _| true;
    f64: |value, limit| value.abs() <= limit;
    f32: |value, limit| f64::from(value).is_within(limit);
    Angle: |angle, limit| angle.to_degrees_f64().is_within(limit);
    Vec2: |vector, limit| vector.to_array().is_within(limit);
    Vec3: |vector, limit| vector.to_array().is_within(limit);
}

impl<T: Size, const N: usize> Size for [T; N] {
    fn is_within(self, limit: f64) -> bool {
        self.iter().all(|value| value.is_within(limit))
    }
}
