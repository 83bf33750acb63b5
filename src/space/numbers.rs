//! What generic code needs of a transform or an affine as plain numbers.

/// A value of all zeros, so that an empty fixed scene in a `static` takes no flash.
pub(crate) trait Blank: Copy {
    const BLANK: Self;
}

/// A value's numbers in the order of memory, so that reading them is a plain load.
pub(super) trait Floats<F, const N: usize> {
    fn floats(&self) -> [F; N];
}

/// `P` is always the implementing type.
pub(crate) trait Numbers<P> {
    const IS_AFFINE: bool;
    /// What a saved scene calls the space.
    #[cfg(feature = "serde")]
    const SPACE_NAME: &str;

    fn is_finite(&self) -> bool;
    fn all_finite(items: &[P]) -> bool;
    fn have_same_bits(a: &[P], b: &[P]) -> bool;
    /// The bits of every number, 64 at a time, the same on every target.
    fn words(&self) -> impl IntoIterator<Item = u64>;
    /// Reads bare numbers, and normalises no value that a scene can hold.
    #[cfg(feature = "serde")]
    fn read_plain<'de, R: serde::Deserializer<'de>>(deserializer: R) -> Result<P, R::Error>;
    /// [`Exact`](crate::interop::exact::Exact), for code that is generic over the space.
    #[cfg(feature = "serde")]
    fn read_exact<'de, R: serde::Deserializer<'de>>(deserializer: R) -> Result<P, R::Error>;
    #[cfg(feature = "serde")]
    fn write_exact<W: serde::Serializer>(value: &P, serializer: W) -> Result<W::Ok, W::Error>;
}

impl Blank for () {
    const BLANK: Self = ();
}
