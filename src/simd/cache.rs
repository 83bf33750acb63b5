//! Prefetching. It does nothing on a target without an instruction for it.

/// Asks for `count` items from `items[start]` on to be brought into the cache. They need not exist.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], start: usize, count: usize) {
    const LINE: usize = 64;
    let first = items.as_ptr().wrapping_add(start).cast::<i8>();
    for line in 0..(count * size_of::<T>()).div_ceil(LINE) {
        prefetch_line(first.wrapping_add(line * LINE));
    }
}

/// [`prefetch`] for one item of at most a line, which may lie across two.
#[inline(always)]
pub(crate) fn prefetch_item<T>(items: &[T], index: usize) {
    let first = items.as_ptr().wrapping_add(index).cast::<i8>();
    prefetch_line(first);
    prefetch_line(first.wrapping_add(size_of::<T>() - 1));
}

either! {
    if (all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2")) {
        use super::sse2::prefetch_line;
    } else {
        #[inline(always)]
        fn prefetch_line(_: *const i8) {}
    }
}
