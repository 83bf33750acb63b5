//! The operations that every back end offers.

use core::ops::{Add, Div, Mul, Sub};

use super::lanes_f64;

/// What a plain `f32` and the lane types share, so that one formula serves both.
pub(crate) trait Arithmetic:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    fn splat(value: f32) -> Self;
}

impl Arithmetic for f32 {
    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }
}

/// The most quads in any back end.
pub(crate) const MAX_QUADS: usize = 2;
/// The most lanes in any back end.
pub(crate) const MAX_WIDTH: usize = 4 * MAX_QUADS;

/// The widest bit field. An f32 holds it exactly, and four bytes hold it wherever it begins.
pub(crate) const MAX_FIELD_BITS: u8 = 24;
/// Eight fields that end within so many bits are quicker to read.
pub(crate) const SHORT_ROW_BITS: u8 = 128;
/// The bytes that reading bit fields may touch.
pub(crate) const FIELD_WINDOW: usize = 36;

/// The bits of the least [`minifloat`], 2⁻¹⁶.
pub(super) const LEAST_MINIFLOAT: i32 = (127 - 16) << 23;

/// The number with five bits of exponent and three of fraction: (1 + byte % 8 / 8) × 2^(byte / 8 − 16).
#[inline(always)]
pub(crate) fn minifloat(byte: u8) -> f32 {
    f32::from_bits((u32::from(byte) << 20) + LEAST_MINIFLOAT as u32)
}

/// One or two quads: groups of four `f32` lanes. Shuffles act within each quad.
pub(crate) trait Lanes: Arithmetic {
    /// Four f64 lanes that the same CPU has.
    type Double: lanes_f64::Lanes;

    const QUADS: usize;
    const WIDTH: usize = 4 * Self::QUADS;

    /// Takes the first [`Self::QUADS`] quads.
    fn from_quads(quads: [[f32; 4]; MAX_QUADS]) -> Self;

    /// A one-quad type repeats its quad.
    fn to_quads(self) -> [[f32; 4]; MAX_QUADS];

    /// Bitwise and.
    fn and(self, other: Self) -> Self;

    /// Bitwise exclusive or.
    fn xor(self, other: Self) -> Self;

    fn sqrt(self) -> Self;

    /// All ones in each lane that is below its counterpart, and zero elsewhere.
    fn below(self, other: Self) -> Self;

    /// `yes` where `self`, a mask from [`below`](Self::below), is set.
    #[inline(always)]
    fn select(self, yes: Self, no: Self) -> Self {
        no.xor(self.and(yes.xor(no)))
    }

    /// Converts [`Self::WIDTH`] signed little-endian integers of `SIZE` bytes each.
    #[inline(always)]
    fn from_integers<const SIZE: usize>(bytes: &[u8]) -> Self {
        let (bytes, mut floats) = (&bytes[..SIZE * Self::WIDTH], [0.0; MAX_WIDTH]);
        for (float, integer) in floats.iter_mut().zip(bytes.chunks_exact(SIZE)) {
            *float = match *integer {
                [a] => f32::from(a as i8),
                [a, b] => f32::from(i16::from_le_bytes([a, b])),
                _ => i32::from_le_bytes([integer[0], integer[1], integer[2], integer[3]]) as f32,
            };
        }
        Self::load(&floats)
    }

    /// Converts [`Self::WIDTH`] bytes, each a [`minifloat`].
    #[inline(always)]
    fn from_minifloats(bytes: &[u8]) -> Self {
        let mut floats = [0.0; MAX_WIDTH];
        for (float, &byte) in floats.iter_mut().zip(&bytes[..Self::WIDTH]) {
            *float = minifloat(byte);
        }
        Self::load(&floats)
    }

    /// Converts [`Self::WIDTH`] unsigned fields of each window. Lane `i` takes the bits from `bounds[i]`
    /// up to `bounds[i + 1]`, which are at most [`MAX_FIELD_BITS`]. With eight lanes the first is below 8.
    /// `is_short` promises that they end within [`SHORT_ROW_BITS`].
    #[inline(always)]
    fn from_fields(windows: [&[u8; FIELD_WINDOW]; 2], bounds: &[u8], _is_short: bool) -> [Self; 2] {
        let (bounds, mut floats) = (&bounds[..=Self::WIDTH], [[0.0; MAX_WIDTH]; 2]);
        for lane in 0..Self::WIDTH {
            let (start, width) = (bounds[lane], bounds[lane + 1].wrapping_sub(bounds[lane]));
            for (floats, window) in floats.iter_mut().zip(windows) {
                let field = field_word(window, start) >> (start % 8) & !(u32::MAX << (width % 32));
                floats[lane] = field as i32 as f32;
            }
        }
        [Self::load(&floats[0]), Self::load(&floats[1])]
    }

    /// Whether every lane is below its counterpart. A NaN is below nothing.
    fn all_below(self, other: Self) -> bool;

    /// Two lanes of `self`, then two of `other`, chosen by a [`pick`].
    #[inline(always)]
    fn shuffle<const PICK: i32>(self, other: Self) -> Self {
        const { assert!(Self::QUADS == 1) };
        let (a, b, at) = (self.to_array(), other.to_array(), PICK as usize);
        Self::from_array([a[at & 3], a[at >> 2 & 3], b[at >> 4 & 3], b[at >> 6 & 3]])
    }

    /// `[a1, a2, a3, b0]`.
    #[inline(always)]
    fn shift_in(self, other: Self) -> Self {
        self.shuffle::<{ pick(1, 2, 0, 2) }>(self.shuffle::<{ pick(3, 3, 0, 0) }>(other))
    }

    /// `[a0, a1, a2, b3]`.
    #[inline(always)]
    fn with_w_of(self, other: Self) -> Self {
        self.shuffle::<{ pick(0, 1, 0, 2) }>(self.shuffle::<{ pick(2, 2, 3, 3) }>(other))
    }

    /// `[a0, b0, a1, b1]` and `[a2, b2, a3, b3]`.
    fn zip(self, other: Self) -> [Self; 2];

    /// Turns one vector for each of three rows, a matrix to a quad, into the order of memory:
    /// all of the first matrix, then all of the second.
    #[inline(always)]
    fn interleave(rows: [Self; 3]) -> [Self; 3] {
        const { assert!(Self::QUADS == 1) };
        rows
    }

    /// Calls `work`, which must be an `#[inline(always)]` closure, from a function compiled for these lanes.
    #[inline]
    fn call(work: impl FnOnce()) {
        work();
    }

    /// Like [`call`](Self::call), but never inlined, so that several callers share one copy of `work`.
    #[inline(never)]
    fn apart<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    /// Runs one stage of a large kernel. An unoptimised build gives every inlined temporary its own
    /// stack slot, so there each stage gets a frame of its own. So it does on a chip, whose stack is small.
    #[inline(always)]
    fn stage(work: impl FnOnce()) {
        if cfg!(target_os = "none") {
            Self::apart(work)
        } else if cfg!(debug_assertions) {
            Self::call(work)
        } else {
            work()
        }
    }

    /// The same four values in every quad.
    #[inline(always)]
    fn from_array(quad: [f32; 4]) -> Self {
        Self::from_quads([quad; MAX_QUADS])
    }

    /// Takes the first [`Self::WIDTH`] floats.
    #[inline(always)]
    fn load(floats: &[f32]) -> Self {
        let mut quads = [[0.0; 4]; MAX_QUADS];
        quads.as_flattened_mut()[..Self::WIDTH].copy_from_slice(&floats[..Self::WIDTH]);
        Self::from_quads(quads)
    }

    /// Fills the first [`Self::QUADS`] quads.
    #[inline(always)]
    fn store(self, quads: &mut [[f32; 4]]) {
        quads[..Self::QUADS].copy_from_slice(&self.to_quads()[..Self::QUADS]);
    }

    /// The same lanes. Where they are about to be stored as separate floats, this keeps the compiler
    /// from storing them one at a time.
    #[inline(always)]
    fn whole(self) -> Self {
        self
    }

    /// The same lanes, computed by this point. The compiler otherwise puts off a running sum to the
    /// end of its loop, and keeps every term on the stack until then.
    #[inline(always)]
    fn settled(self) -> Self {
        self
    }

    /// The first quad.
    #[inline(always)]
    fn to_array(self) -> [f32; 4] {
        self.to_quads()[0]
    }

    #[inline(always)]
    fn permute<const PICK: i32>(self) -> Self {
        self.shuffle::<PICK>(self)
    }

    /// x, y and z, each in every lane, and [`only_w`](Self::only_w). Only for a kernel's own lanes:
    /// SSE2's version is slow inside an AVX2 kernel.
    #[inline(always)]
    fn spread(self) -> [Self; 4] {
        [self.permute::<XXXX>(), self.permute::<YYYY>(), self.permute::<ZZZZ>(), self.only_w()]
    }

    #[inline(always)]
    fn abs(self) -> Self {
        self.and(Self::splat(f32::from_bits(u32::MAX >> 1)))
    }

    /// `[0, 0, 0, w]`.
    #[inline(always)]
    fn only_w(self) -> Self {
        self.and(Self::from_array([0.0, 0.0, 0.0, f32::from_bits(u32::MAX)]))
    }

    /// `(x + y) + (z + w)` in every lane, by ordinary additions.
    #[inline(always)]
    fn sum(self) -> Self {
        let pairs = self + self.permute::<{ pick(1, 0, 3, 2) }>();
        pairs + pairs.permute::<{ pick(2, 3, 0, 1) }>()
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let ([ab_low, ab_high], [cd_low, cd_high]) = (a.zip(b), c.zip(d));
        [
            ab_low.shuffle::<{ pick(0, 1, 0, 1) }>(cd_low),
            ab_low.shuffle::<{ pick(2, 3, 2, 3) }>(cd_low),
            ab_high.shuffle::<{ pick(0, 1, 0, 1) }>(cd_high),
            ab_high.shuffle::<{ pick(2, 3, 2, 3) }>(cd_high),
        ]
    }
}

/// The four bytes from the one that holds this bit.
#[inline(always)]
pub(super) fn field_word(window: &[u8; FIELD_WINDOW], bit: u8) -> u32 {
    window[usize::from(bit / 8)..].first_chunk().map_or(0, |&word| u32::from_le_bytes(word))
}

/// Names the source lane of each lane of a shuffle.
pub(crate) const fn pick(x: i32, y: i32, z: i32, w: i32) -> i32 {
    x | y << 2 | z << 4 | w << 6
}

pub(crate) const XXXX: i32 = pick(0, 0, 0, 0);
pub(crate) const YYYY: i32 = pick(1, 1, 1, 1);
pub(crate) const ZZZZ: i32 = pick(2, 2, 2, 2);
pub(crate) const WWWW: i32 = pick(3, 3, 3, 3);

/// A computation over many values that can run on any back end.
///
/// `run` and everything it calls with lanes must be `#[inline(always)]`, closures too:
/// only code inlined into the dispatcher is compiled for AVX2.
pub(crate) trait Kernel {
    type Output;

    fn run<L: Lanes>(self) -> Self::Output;
}
