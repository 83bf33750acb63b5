//! Four f64 lanes, with the operations that the value types use. `Quad` is a plain array, which the
//! compiler vectorises as far as the target allows. AVX2 has a type of its own for the solver.

use core::ops::{Add, Div, Mul, Sub};

pub(crate) trait Arithmetic:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn splat(value: f64) -> Self;
}

impl Arithmetic for f64 {
    #[inline(always)]
    fn splat(value: f64) -> Self {
        value
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Quad([f64; 4]);

impl Arithmetic for Quad {
    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self([value; 4])
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),+) => {$(
        impl $operator for Quad {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(other, f64::$method)
            }
        }
    )+};
}

operators!(Add add, Sub sub, Mul mul, Div div);

/// Each method does what that of [`super::Lanes`] does.
pub(crate) trait Lanes: Arithmetic {
    fn from_array(quad: [f64; 4]) -> Self;
    fn to_array(self) -> [f64; 4];

    /// As [`Lanes::whole`](super::Lanes::whole).
    #[inline(always)]
    fn whole(self) -> Self {
        self
    }

    #[inline(always)]
    fn with(self, other: Self, each: impl Fn(f64, f64) -> f64) -> Self {
        let (a, b) = (self.to_array(), other.to_array());
        Self::from_array([each(a[0], b[0]), each(a[1], b[1]), each(a[2], b[2]), each(a[3], b[3])])
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.with(other, |a, b| f64::from_bits(a.to_bits() & b.to_bits()))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self.with(other, |a, b| f64::from_bits(a.to_bits() ^ b.to_bits()))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.with(self, |a, _| a.abs())
    }

    #[inline(always)]
    fn all_below(self, other: Self) -> bool {
        let (a, b) = (self.to_array(), other.to_array());
        (a[0] < b[0]) & (a[1] < b[1]) & (a[2] < b[2]) & (a[3] < b[3])
    }

    #[inline(always)]
    fn shuffle<const PICK: i32>(self, other: Self) -> Self {
        let (a, b, at) = (self.to_array(), other.to_array(), PICK as usize);
        Self::from_array([a[at & 3], a[at >> 2 & 3], b[at >> 4 & 3], b[at >> 6 & 3]])
    }

    #[inline(always)]
    fn permute<const PICK: i32>(self) -> Self {
        self.shuffle::<PICK>(self)
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self {
        self.with(other, |a, b| f64::from_bits(if a < b { u64::MAX } else { 0 }))
    }

    #[inline(always)]
    fn only_w(self) -> Self {
        Self::from_array([0.0, 0.0, 0.0, self.to_array()[3]])
    }

    #[inline(always)]
    fn sum(self) -> Self {
        let [x, y, z, w] = self.to_array();
        Self::splat((x + y) + (z + w))
    }

    /// `[a0, b0, a2, b2]` and `[a1, b1, a3, b3]`.
    #[inline(always)]
    fn unzip(self, other: Self) -> [Self; 2] {
        let (a, b) = (self.to_array(), other.to_array());
        [Self::from_array([a[0], b[0], a[2], b[2]]), Self::from_array([a[1], b[1], a[3], b[3]])]
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let (a, b, c, d) = (a.to_array(), b.to_array(), c.to_array(), d.to_array());
        let lane = |i: usize| Self::from_array([a[i], b[i], c[i], d[i]]);
        [lane(0), lane(1), lane(2), lane(3)]
    }
}

impl Lanes for Quad {
    #[inline(always)]
    fn from_array(quad: [f64; 4]) -> Self {
        Self(quad)
    }

    #[inline(always)]
    fn to_array(self) -> [f64; 4] {
        self.0
    }
}
