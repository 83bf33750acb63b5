//! A list on the stack whose unused room is never written.

use core::mem::MaybeUninit;

/// At most `N` items. Unlike an array, it costs a kernel nothing to declare.
pub(crate) struct StackList<T: Copy, const N: usize> {
    items: [MaybeUninit<T>; N],
    /// So many of the first items have been written.
    len: usize,
}

impl<T: Copy, const N: usize> StackList<T, N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { items: [const { MaybeUninit::uninit() }; N], len: 0 }
    }

    /// Replaces the items with `count` new ones, or `N` if that is fewer. In a kernel, `item` must be `#[inline(always)]`.
    #[inline(always)]
    pub fn refill(&mut self, count: usize, mut item: impl FnMut(usize) -> T) -> &mut [T] {
        let count = count.min(N);
        for (i, place) in self.items[..count].iter_mut().enumerate() {
            place.write(item(i));
        }
        self.len = count;
        self.as_mut_slice()
    }

    /// Adds `item` if there is room.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if let Some(place) = self.items.get_mut(self.len) {
            place.write(item);
            self.len += 1;
        }
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: the first `len` items have been written, and `MaybeUninit<T>` has the layout of `T`.
        unsafe { core::slice::from_raw_parts_mut(self.items.as_mut_ptr().cast(), self.len) }
    }
}
