//! Shorthand for the operator and conversion traits.

/// `operator!(Mul mul, |a: A, b: B| -> C { .. })`, with the assigning form if it is named too.
macro_rules! operator {
    ($op:ident $method:ident, |$a:ident: $lhs:ty, $b:ident: $rhs:ty| -> $out:ty $body:block) => {
        impl core::ops::$op<$rhs> for $lhs {
            type Output = $out;

            #[inline]
            fn $method(self, $b: $rhs) -> $out {
                let $a = self;
                $body
            }
        }
    };
    ($op:ident $method:ident $assign:ident $assign_method:ident, |$a:ident: $lhs:ty, $b:ident: $rhs:ty| $body:block) => {
        operator!($op $method, |$a: $lhs, $b: $rhs| -> $lhs $body);

        impl core::ops::$assign<$rhs> for $lhs {
            #[inline]
            fn $assign_method(&mut self, other: $rhs) {
                *self = core::ops::$op::$method(*self, other);
            }
        }
    };
}

/// Unary minus.
macro_rules! negation {
    (|$value:ident: $name:ty| $body:expr) => {
        impl core::ops::Neg for $name {
            type Output = Self;

            #[inline]
            fn neg(self) -> Self {
                let $value = self;
                $body
            }
        }
    };
}

/// `conversion!(|a: A| -> B { .. })` implements `From<A> for B`.
macro_rules! conversion {
    (|$value:ident: $from:ty| -> $to:ty $body:block) => {
        impl From<$from> for $to {
            #[inline]
            fn from($value: $from) -> Self $body
        }
    };
}
#[cfg(any(feature = "glam", feature = "mint"))]
pub(crate) use conversion;

/// `Sum` or `Product`, over values and over references.
macro_rules! fold {
    ($fold:ident $method:ident, $name:ty, $start:expr, $combine:expr) => {
        impl core::iter::$fold for $name {
            fn $method<I: Iterator<Item = Self>>(items: I) -> Self {
                items.fold($start, $combine)
            }
        }

        impl<'a> core::iter::$fold<&'a Self> for $name {
            fn $method<I: Iterator<Item = &'a Self>>(items: I) -> Self {
                items.copied().$method()
            }
        }
    };
}

/// `Default` and `Product` for a type with an `IDENTITY` and a product.
macro_rules! group {
    ($name:ty) => {
        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self::IDENTITY
            }
        }

        fold!(Product product, $name, Self::IDENTITY, core::ops::Mul::mul);
    };
}
