//! The portable back end, and the reference for the others.

use super::{Arithmetic, Lanes, MAX_QUADS};

#[derive(Clone, Copy)]
pub(crate) struct Scalar([f32; 4]);

macro_rules! operators {
    ($($operator:ident $method:ident),+) => {$(
        impl core::ops::$operator for Scalar {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                let (a, b) = (self.0, other.0);
                Self([a[0].$method(b[0]), a[1].$method(b[1]), a[2].$method(b[2]), a[3].$method(b[3])])
            }
        }
    )+};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Arithmetic for Scalar {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value; 4])
    }
}

impl Lanes for Scalar {
    type Double = super::lanes_f64::Quad;

    const QUADS: usize = 1;

    #[inline(always)]
    fn from_quads(quads: [[f32; 4]; MAX_QUADS]) -> Self {
        Self(quads[0])
    }

    #[inline(always)]
    fn to_quads(self) -> [[f32; 4]; MAX_QUADS] {
        [self.0; MAX_QUADS]
    }

    #[inline]
    fn and(self, other: Self) -> Self {
        Self(core::array::from_fn(|i| f32::from_bits(self.0[i].to_bits() & other.0[i].to_bits())))
    }

    #[inline]
    fn xor(self, other: Self) -> Self {
        Self(core::array::from_fn(|i| f32::from_bits(self.0[i].to_bits() ^ other.0[i].to_bits())))
    }

    #[inline]
    fn sqrt(self) -> Self {
        Self(self.0.map(crate::float::sqrt))
    }

    #[inline]
    fn below(self, other: Self) -> Self {
        let mask = |i: usize| if self.0[i] < other.0[i] { u32::MAX } else { 0 };
        Self(core::array::from_fn(|i| f32::from_bits(mask(i))))
    }

    #[inline]
    fn all_below(self, other: Self) -> bool {
        (0..4).all(|i| self.0[i] < other.0[i])
    }

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        let (a, b) = (self.0, other.0);
        [Self([a[0], b[0], a[1], b[1]]), Self([a[2], b[2], a[3], b[3]])]
    }
}
