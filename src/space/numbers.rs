//! What generic code needs of a transform or an affine as plain numbers.

#[cfg(feature = "serde")]
pub(crate) use crate::interop::SavedLocal;
// Without serde it asks for nothing.
#[cfg(not(feature = "serde"))]
pub(crate) use core::marker::Sized as SavedLocal;

/// A value of all zeros, so that an empty fixed scene in a `static` takes no flash.
pub(crate) trait Blank: Copy {
    const BLANK: Self;
}

/// A value's numbers in the order of memory, so that reading them is a plain load.
pub(super) trait Floats<F, const N: usize> {
    fn floats(&self) -> [F; N];
}

/// `P` is always the implementing type.
pub(crate) trait Numbers<P>: SavedLocal {
    const IS_AFFINE: bool;
    /// What a saved scene calls the space.
    #[cfg(feature = "serde")]
    const SPACE_NAME: &str;

    fn is_finite(&self) -> bool;
    fn all_finite(items: &[P]) -> bool;
    fn have_same_bits(a: &[P], b: &[P]) -> bool;
    /// The bits of every number, 64 at a time, the same on every target.
    fn words(&self) -> impl IntoIterator<Item = u64>;
}

impl Blank for () {
    const BLANK: Self = ();
}
