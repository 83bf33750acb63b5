//! Numbers that spread the starts of inverse kinematics.

/// A linear congruential generator. Its seed is fixed, so a call's result depends on its arguments alone.
pub(super) struct Random(u64);

impl Random {
    pub const SEEDED: Self = Self(0x6b69_6e65);

    pub fn fraction(&mut self) -> f64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        f64::from((self.0 >> 32) as u32) / 4_294_967_296.0
    }
}
