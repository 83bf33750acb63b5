//! Compiles a function that uses the kernels once for each space, in this crate.
//!
//! Generic code is compiled again in every crate that calls it, and the kernels take long. Plain
//! functions are not, and the linker drops those that a program does not call.

/// Turns each function over `D: Kernels` into one over `D: Space`, which calls a plain copy for that
/// space. It finds the copy in a constant [`Table`](crate::space::Table), so the call is a direct one.
///
/// The copies have `D` as an alias, so a signature says `AffineOf<D>` for `D::Affine`.
macro_rules! compile_once {
    ($(
        $(#[doc = $doc:literal])*
        $(#[inline($inline:ident)])?
        $visibility:vis fn $name:ident<D: Kernels>($($argument:ident: $type:ty),+ $(,)?)
            $(-> $output:ty)? $body:block
    )+) => {$(
        $(#[doc = $doc])*
        #[inline(always)]
        $visibility fn $name<D: $crate::space::Space>($($argument: $type),+) $(-> $output)? {
            #[inline(always)]
            fn generic<D: Kernels>($($argument: $type),+) $(-> $output)? $body

            struct Copies;
            impl $crate::space::Table for Copies {
                type Entry<D: $crate::space::Space> = fn($($type),+) $(-> $output)?;
            }
            compile_once!(for Dim2, Dim3, DDim2, DDim3: {
                $(#[inline($inline)])?
                fn plain($($argument: $type),+) $(-> $output)? {
                    generic::<D>($($argument),+)
                }
            });
            D::look_up::<Copies>()($($argument),+)
        }
    )+};
    (for $($space:ident),+: { $plain:item }) => {$(
        impl $crate::space::ForSpace<$crate::space::$space> for Copies {
            const ENTRY: Self::Entry<$crate::space::$space> = {
                type D = $crate::space::$space;
                $plain
                plain
            };
        }
    )+};
}
pub(crate) use compile_once;
