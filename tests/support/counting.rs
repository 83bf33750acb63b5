//! Replaces the global allocator with one that counts, for each thread.

#![allow(dead_code, reason = "each user needs its own counter")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static CALLS: Cell<usize> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
    static CAP: Cell<isize> = const { Cell::new(isize::MAX) };
}

/// Runs `work` with allocations refused once they would hold `bytes` more than now.
pub fn capped<T>(bytes: isize, work: impl FnOnce() -> T) -> T {
    CAP.set(BYTES.get() + bytes);
    let result = work();
    CAP.set(isize::MAX);
    result
}

fn fits(bytes: isize) -> bool {
    BYTES.get().saturating_add(bytes) <= CAP.get()
}

/// How often `work` allocates or reallocates on this thread.
pub fn allocations(work: impl FnOnce()) -> usize {
    let before = CALLS.get();
    work();
    CALLS.get() - before
}

/// What this thread has allocated, less what it has freed.
pub fn live_bytes() -> isize {
    BYTES.get()
}

fn count(calls: usize, bytes: isize) {
    CALLS.set(CALLS.get() + calls);
    BYTES.set(BYTES.get() + bytes);
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is refused or goes to the system allocator unchanged, and counting does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if !fits(layout.size() as isize) {
            return std::ptr::null_mut();
        }
        count(1, layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(0, -(layout.size() as isize));
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if !fits(size as isize - layout.size() as isize) {
            return std::ptr::null_mut();
        }
        count(1, size as isize - layout.size() as isize);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.realloc(block, layout, size) }
    }
}
