use super::*;
use crate::space::numbers::Floats;
use crate::space::{Blank, Kind, Local, LocalSlice, Numbers, Placement};

const IS_F64: bool = size_of::<Float>() == 8;

macro_rules! placement {
    ($name:ident, $space:ident, $variant:ident, $is_affine:literal, $count:literal, |$value:ident| $floats:expr) => {
        impl Placement for $name {
            type Space = $space;
        }

        impl Numbers<Self> for $name {
            const IS_AFFINE: bool = $is_affine;
            #[cfg(feature = "serde")]
            const SPACE_NAME: &str =
                if IS_F64 { concat!("D", stringify!($space)) } else { stringify!($space) };

            #[inline(always)]
            fn words(&self) -> impl IntoIterator<Item = u64> {
                let floats = self.floats();
                let bits = move |i: usize| u64::from(floats[i].to_bits());
                let count = if IS_F64 { $count } else { $count / 2 };
                (0..count).map(
                    move |i| if IS_F64 { bits(i) } else { bits(2 * i) | bits(2 * i + 1) << 32 },
                )
            }

            #[inline]
            fn is_finite(&self) -> bool {
                finite::one(self)
            }

            #[inline]
            fn all_finite(items: &[Self]) -> bool {
                finite::all(items)
            }

            #[inline]
            fn have_same_bits(a: &[Self], b: &[Self]) -> bool {
                let mut differing = [0; $count];
                for (a, b) in a.iter().zip(b) {
                    for ((bits, a), b) in differing.iter_mut().zip(a.floats()).zip(b.floats()) {
                        *bits |= a.to_bits() ^ b.to_bits();
                    }
                }
                differing == [0; $count]
            }
        }

        impl Kind<Self> for $name {
            #[inline(always)]
            fn by_kind(items: &[Self]) -> LocalSlice<'_, $space> {
                LocalSlice::$variant(items)
            }
        }

        impl Floats<Float, $count> for $name {
            #[inline(always)]
            fn floats(&self) -> [Float; $count] {
                let $value = self;
                $floats
            }
        }

        impl From<$name> for Local<$space> {
            #[inline(always)]
            fn from(value: $name) -> Self {
                Self::$variant(value)
            }
        }
    };
}

placement!(Transform2, Dim2, Transform, false, 6, |t| {
    let Transform2 { translation: t, rotation: r, scale: s } = *t;
    [t.x, t.y, r.cos(), r.sin(), s.x, s.y]
});
placement!(Transform3, Dim3, Transform, false, 10, |t| {
    let Transform3 { translation: t, rotation: q, scale: s } = *t;
    [t.x, t.y, t.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z]
});
placement!(Affine2, Dim2, Affine, true, 6, |a| core::array::from_fn(|i| a.rows[i / 3][i % 3]));
placement!(Affine3, Dim3, Affine, true, 12, |a| core::array::from_fn(|i| a.rows[i / 4][i % 4]));

impl Blank for Transform2 {
    const BLANK: Self = Self::from_scale(Vec2::ZERO).with_rotation(Rot2::from_unit(0.0, 0.0));
}

impl Blank for Transform3 {
    const BLANK: Self = Self::from_scale(Vec3::ZERO).with_rotation(Quat::from_array([0.0; 4]));
}

impl Blank for Affine2 {
    const BLANK: Self = Self::from_scale(Vec2::ZERO);
}

impl Blank for Affine3 {
    const BLANK: Self = Self::from_scale(Vec3::ZERO);
}

impl Blank for [Float; 2] {
    const BLANK: Self = [0.0; 2];
}
