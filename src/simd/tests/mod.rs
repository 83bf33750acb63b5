//! Lets a test choose the back end.

mod operations;

use std::cell::Cell;

#[derive(Clone, Copy, Debug)]
pub(super) enum BackEnd {
    Scalar,
    Quad,
}

std::thread_local! {
    pub(super) static FORCED: Cell<Option<BackEnd>> = const { Cell::new(None) };
}

/// Calls `work` with the kernels on the scalar, the four-lane and the fastest back end in turn.
pub(crate) fn on_every_back_end<T>(mut work: impl FnMut() -> T) -> [T; 3] {
    [Some(BackEnd::Scalar), Some(BackEnd::Quad), None].map(|back_end| {
        FORCED.set(back_end);
        work()
    })
}

#[test]
fn every_operation_matches_plain_floats_on_every_back_end() {
    let widths = on_every_back_end(operations::check);
    assert_eq!(widths[..2], [4, 4]);
    #[cfg(all(target_arch = "x86_64", not(kinetree_no_avx2)))]
    assert_eq!(widths[2] == 8, std::is_x86_feature_detected!("avx2"));
}
