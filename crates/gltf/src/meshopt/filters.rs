//! What turns the decoded bytes into an accessor's numbers. Every operation here is correctly
//! rounded, so the bits are the same on every machine, and none can panic on a damaged value.

use std::array::from_fn;
use std::f32::consts::FRAC_1_SQRT_2;

use serde::Deserialize;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Filter {
    pub(super) fn fits(self, stride: usize) -> bool {
        match self {
            Self::None | Self::Exponential => true,
            Self::Octahedral | Self::Color => stride == 4 || stride == 8,
            Self::Quaternion => stride == 8,
        }
    }

    pub(super) fn apply(self, bytes: &mut [u8], stride: usize) {
        match self {
            Self::None => {}
            Self::Exponential => bytes.chunks_mut(4).for_each(exponential),
            Self::Octahedral => map_elements(bytes, stride, octahedral),
            Self::Quaternion => map_elements(bytes, stride, quaternion),
            Self::Color => map_elements(bytes, stride, color),
        }
    }
}

/// An element is four signed integers. `map` is also given the largest unsigned one of their size.
fn map_elements(bytes: &mut [u8], stride: usize, map: fn([i32; 4], i32) -> [f32; 4]) {
    let size = stride / 4;
    for element in bytes.chunks_mut(stride) {
        let stored = from_fn(|i| match size {
            1 => (element[i] as i8).into(),
            _ => i16::from_le_bytes([element[2 * i], element[2 * i + 1]]).into(),
        });
        for (place, value) in element.chunks_mut(size).zip(map(stored, (1 << (8 * size)) - 1)) {
            place.copy_from_slice(&(value.round() as i32).to_le_bytes()[..size]);
        }
    }
}

/// A signed mantissa of three bytes, and a signed exponent.
fn exponential(word: &mut [u8]) {
    let mantissa = i32::from_le_bytes([0, word[0], word[1], word[2]]) >> 8;
    let power = f64::from_bits(((1023 + i64::from(word[3] as i8)) as u64) << 52);
    word.copy_from_slice(&((f64::from(mantissa) * power) as f32).to_le_bytes());
}

/// A unit vector as a point on an unfolded octahedron.
fn octahedral([u, v, one, last]: [i32; 4], full: i32) -> [f32; 4] {
    let (u, v) = (u as f32 / one as f32, v as f32 / one as f32);
    let z = 1.0 - u.abs() - v.abs();
    let [x, y] = [u, v].map(|side| side - z.min(0.0).copysign(side));
    let scale = (full / 2) as f32 / (x * x + y * y + z * z).sqrt();
    [x * scale, y * scale, z * scale, last as f32]
}

/// The three smallest components. The last integer holds their scale, and the place of the fourth.
fn quaternion([a, b, c, last]: [i32; 4], full: i32) -> [f32; 4] {
    let [a, b, c] = [a, b, c].map(|small| small as f32 / (last | 3) as f32 * FRAC_1_SQRT_2);
    let mut components = [(1.0 - a * a - b * b - c * c).max(0.0).sqrt(), a, b, c];
    components.rotate_right((last & 3) as usize);
    components.map(|component| component * (full / 2) as f32)
}

/// Luma, two chromas and alpha, whose highest set bit marks the precision of all four.
fn color([luma, orange, green, alpha]: [i32; 4], full: i32) -> [f32; 4] {
    let (luma, alpha) = (luma & full, alpha & full);
    let one = (2 << (alpha | 1).ilog2()) - 1;
    let alpha = ((alpha << 1) & one) | (alpha & 1);
    let scale = full as f32 / one as f32;
    [luma + orange - green, luma + green, luma - orange - green, alpha].map(|n| n as f32 * scale)
}
