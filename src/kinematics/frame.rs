//! A link's pose while joints move it: three axes and a place, each in the lanes of one register.

use crate::math::{DAffine3, DMat3, DVec3};
use crate::simd::lanes_f64::Lanes;

#[derive(Clone, Copy)]
pub(super) struct Frame<L> {
    pub axes: [L; 3],
    pub place: L,
}

impl<L: Lanes> Frame<L> {
    #[inline(always)]
    pub fn of(pose: &DAffine3) -> Self {
        let [a, b, c] = pose.lanes();
        let [x, y, z, place] = L::transpose([a, b, c, c]);
        Self { axes: [x, y, z], place }
    }

    #[inline(always)]
    pub fn to_affine(self) -> DAffine3 {
        let [a, b, c, _] = L::transpose([self.axes[0], self.axes[1], self.axes[2], self.place]);
        DAffine3 { rows: [a.to_array(), b.to_array(), c.to_array()] }
    }

    #[inline(always)]
    fn rotate(&self, DVec3 { x, y, z }: DVec3) -> L {
        self.axes[0] * L::splat(x) + self.axes[1] * L::splat(y) + self.axes[2] * L::splat(z)
    }

    #[inline(always)]
    pub fn shift(&mut self, offset: DVec3) {
        self.place = self.place + self.rotate(offset);
    }

    #[inline(always)]
    pub fn turn(&mut self, turn: &DMat3) {
        self.axes = [self.rotate(turn.x_axis), self.rotate(turn.y_axis), self.rotate(turn.z_axis)];
    }

    /// Turns the axis `FROM` towards the axis `TO`.
    #[inline(always)]
    pub fn turn_in_plane<const FROM: usize, const TO: usize>(&mut self, sin: f64, cos: f64) {
        let (from, to, sin, cos) = (self.axes[FROM], self.axes[TO], L::splat(sin), L::splat(cos));
        (self.axes[FROM], self.axes[TO]) = (from * cos + to * sin, to * cos - from * sin);
    }
}
