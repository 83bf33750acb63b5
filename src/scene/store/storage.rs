//! Where a scene keeps its arrays.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use crate::space::Blank;

/// Where a [`Scene`](crate::scene::Scene) keeps its nodes: [`Fixed`], or `Growable` with `alloc`.
///
/// Sealed; name it to write one function for both.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait Storage: Arrays + 'static {}

pub(crate) trait Arrays {
    const CAN_GROW: bool;
    type Array<T: Blank>: Array<T>;
}

/// One column of a scene.
pub(crate) trait Array<T>: Clone + DerefMut<Target = [T]> + Resize {
    const EMPTY: Self;
}

/// What a growable scene does to every column alike. A fixed column ignores it.
pub(crate) trait Resize {
    /// Makes room for `length` items, without changing the length.
    fn try_reserve(&mut self, _length: usize) -> bool {
        false
    }

    /// Lengthens the column into the room that was reserved, or shortens it, and frees the rest.
    fn set_length(&mut self, _length: usize) {}
}

impl Blank for u8 {
    const BLANK: Self = 0;
}

impl Blank for u32 {
    const BLANK: Self = 0;
}

/// Scene [`Storage`] for at most `N` nodes inside the scene value itself, with no heap.
#[derive(Clone, Copy, Debug)]
pub enum Fixed<const N: usize> {}

pub(crate) struct Inline<T, const N: usize>([T; N]);

impl<T: Copy, const N: usize> Clone for Inline<T, N> {
    fn clone(&self) -> Self {
        Self(self.0)
    }

    /// In place: the derived form passes the whole array over the stack unless it is optimised.
    fn clone_from(&mut self, source: &Self) {
        self.0.copy_from_slice(&source.0);
    }
}

impl<T, const N: usize> Deref for Inline<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T, const N: usize> DerefMut for Inline<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<const N: usize> Storage for Fixed<N> {}

impl<const N: usize> Arrays for Fixed<N> {
    const CAN_GROW: bool = false;
    type Array<T: Blank> = Inline<T, N>;
}

impl<T: Blank, const N: usize> Array<T> for Inline<T, N> {
    const EMPTY: Self = Self([T::BLANK; N]);
}

impl<T, const N: usize> Resize for Inline<T, N> {}

/// Scene [`Storage`] on the heap that grows as needed.
#[cfg(feature = "alloc")]
#[derive(Clone, Copy, Debug)]
pub enum Growable {}

#[cfg(feature = "alloc")]
impl Storage for Growable {}

#[cfg(feature = "alloc")]
impl Arrays for Growable {
    const CAN_GROW: bool = true;
    type Array<T: Blank> = Vec<T>;
}

#[cfg(feature = "alloc")]
impl<T: Blank> Array<T> for Vec<T> {
    const EMPTY: Self = Self::new();
}

#[cfg(feature = "alloc")]
impl<T: Blank> Resize for Vec<T> {
    fn try_reserve(&mut self, length: usize) -> bool {
        self.try_reserve_exact(length.saturating_sub(self.len())).is_ok()
    }

    fn set_length(&mut self, length: usize) {
        self.resize(length, T::BLANK);
        self.shrink_to_fit();
    }
}
