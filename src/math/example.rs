//! Examples for the methods that are compiled at both widths.

/// A doctest from doc comments, for `#[doc = ..]`. It names f32 types, so the f64 pages leave it out.
/// After `for` and a type's name, only the 3D type shows it.
macro_rules! example {
    ($(#[doc = $line:literal])+) => {
        by_width!(concat!(" ```\n", $($line, "\n",)+ " ```"), "")
    };
    (for Vec3 $($lines:tt)+) => { example!($($lines)+) };
    (for Transform3 $($lines:tt)+) => { example!($($lines)+) };
    (for $other:ident $($lines:tt)+) => { "" };
}
