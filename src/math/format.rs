//! `Display` for lists of numbers.

use core::fmt::{self, Display, Formatter};

/// Prints `[a, b, c]`, passing the width and precision on to each item.
pub(super) fn list<T: Display>(f: &mut Formatter<'_>, items: &[T]) -> fmt::Result {
    f.write_str("[")?;
    for (i, item) in items.iter().enumerate() {
        if i > 0 {
            f.write_str(", ")?;
        }
        item.fmt(f)?;
    }
    f.write_str("]")
}
