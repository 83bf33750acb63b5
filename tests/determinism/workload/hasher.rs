//! A hash of bits, and a seeded source of input.

use core::hint::black_box;

use kinetree::{
    Affine2, Affine3, Angle, DQuat, DRot2, DVec3, Mat3, Mat4, Quat, Rot2, Transform2, Transform3,
    Vec2, Vec3, Vec4,
};

pub struct Hasher {
    hash: u64,
    seed: u32,
}

impl Hasher {
    pub fn new() -> Self {
        // A hidden seed keeps the compiler from doing the target's arithmetic for it.
        Self { hash: 0xcbf2_9ce4_8422_2325, seed: black_box(0x6b69_6e65) }
    }

    /// Each step is one to one, so a single changed word always changes the hash.
    #[inline(never)]
    fn word(&mut self, word: u32) {
        self.hash =
            (self.hash.rotate_left(23) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    pub fn add(&mut self, value: impl Bits) {
        value.feed(self);
    }

    pub fn finish(&self) -> u64 {
        self.hash
    }

    /// A whole number below `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        ((u64::from(self.seed) * limit as u64) >> 32) as usize
    }

    /// From -1 to 1, and now and then a zero of either sign.
    #[inline(never)]
    pub fn unit(&mut self) -> f32 {
        let value = self.below(1 << 24) as f32 / (1 << 23) as f32 - 1.0;
        if self.below(16) == 0 { value * 0.0 } else { value }
    }

    /// Mostly one; sometimes large or small enough to take the careful paths, or to give subnormals.
    pub fn magnitude(&mut self) -> f32 {
        [1.0, 1.0, 1.0, 1.0, 1.0, 37.0, 1e-7, 1e-20, 1e16, 3e-39][self.below(10)]
    }

    pub fn angle(&mut self) -> Angle {
        Angle::from_degrees(self.unit() * 400.0)
    }

    pub fn vec2(&mut self) -> Vec2 {
        Vec2::new(self.unit(), self.unit())
    }

    pub fn vec3(&mut self) -> Vec3 {
        self.vec2().extend(self.unit())
    }

    pub fn vec4(&mut self) -> Vec4 {
        self.vec3().extend(self.unit())
    }

    pub fn rot2(&mut self) -> Rot2 {
        Rot2::from_angle(self.angle())
    }

    pub fn quat(&mut self) -> Quat {
        Quat::from_vec4(self.vec4()).normalize_or_identity()
    }

    /// Near one, and sometimes a mirror.
    fn stretch(&mut self) -> f32 {
        (1.0 + 0.3 * self.unit()) * if self.below(8) == 0 { -1.0 } else { 1.0 }
    }

    pub fn transform2(&mut self) -> Transform2 {
        Transform2 {
            translation: self.vec2() * 3.0,
            rotation: self.rot2(),
            scale: Vec2::ONE.map(|_| self.stretch()),
        }
    }

    pub fn transform3(&mut self) -> Transform3 {
        Transform3 {
            translation: self.vec3() * 3.0,
            rotation: self.quat(),
            scale: Vec3::ONE.map(|_| self.stretch()),
        }
    }
}

pub trait Bits {
    fn feed(&self, hasher: &mut Hasher);
}

macro_rules! bits {
    ($($($name:ty),+ => |$value:ident, $hasher:ident| $body:expr;)+) => {$($(
        impl Bits for $name {
            #[inline(never)]
            fn feed(&self, $hasher: &mut Hasher) {
                let $value = *self;
                $body
            }
        }
    )+)+};
}

bits! {
    () => |_nothing, hasher| hasher.word(0);
    u32 => |value, hasher| hasher.word(value);
    bool, u8 => |value, hasher| hasher.word(value.into());
    usize => |value, hasher| hasher.add(value as u64);
    u64 => |value, hasher| hasher.add([value as u32, (value >> 32) as u32]);
    // Which NaN an operation gives is outside the promise.
    f32 => |value, hasher| hasher.word(if value.is_nan() { u32::MAX } else { value.to_bits() });
    f64 => |value, hasher| hasher.add(if value.is_nan() { u64::MAX } else { value.to_bits() });
    Angle => |angle, hasher| hasher.add(angle.to_degrees_f64());
    Vec2, Vec3, Vec4, Rot2, Quat, DVec3, DRot2, DQuat => |value, hasher| hasher.add(value.to_array());
    Mat3, Mat4, Affine2, Affine3 => |matrix, hasher| hasher.add(matrix.to_cols_array());
    Transform2, Transform3 => |t, hasher| hasher.add((t.translation, t.rotation, t.scale));
}

impl<T: Bits + ?Sized> Bits for &T {
    fn feed(&self, hasher: &mut Hasher) {
        T::feed(self, hasher);
    }
}

impl<T: Bits> Bits for [T] {
    fn feed(&self, hasher: &mut Hasher) {
        self.iter().for_each(|item| item.feed(hasher));
    }
}

impl<T: Bits, const N: usize> Bits for [T; N] {
    fn feed(&self, hasher: &mut Hasher) {
        self[..].feed(hasher);
    }
}

impl<T: Bits> Bits for Option<T> {
    fn feed(&self, hasher: &mut Hasher) {
        hasher.add((self.is_some(), self.as_slice()));
    }
}

impl<T: Bits, E> Bits for Result<T, E> {
    fn feed(&self, hasher: &mut Hasher) {
        hasher.add(self.as_ref().ok());
    }
}

macro_rules! tuple_bits {
    ($($item:ident $index:tt),+) => {
        impl<$($item: Bits),+> Bits for ($($item,)+) {
            fn feed(&self, hasher: &mut Hasher) {
                $(self.$index.feed(hasher);)+
            }
        }
    };
}

tuple_bits!(A 0, B 1);
tuple_bits!(A 0, B 1, C 2);

/// Adds each value in turn.
macro_rules! add {
    ($hasher:ident: $($value:expr),+ $(,)?) => {{
        $(let value = $value; $hasher.add(value);)+
    }};
}

pub(super) use add;
