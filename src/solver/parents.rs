//! Parent arrays, and the check that parents come first.

use crate::simd;
use crate::space::{SceneError, to_index};

/// The parent of a root, in a parent array.
pub const NO_PARENT: u32 = u32::MAX;

pub(crate) fn check_order(parents: &[u32]) -> Result<(), SceneError> {
    if parents.len() > NO_PARENT as usize {
        return Err(SceneError::Full);
    }
    if are_in_order(parents, 0) {
        return Ok(());
    }
    let index =
        (0..NO_PARENT).zip(parents).position(|(i, &parent)| is_late(i, parent)).unwrap_or_default();
    Err(if to_index(parents[index]) < parents.len() {
        SceneError::ParentAfterChild { index }
    } else {
        SceneError::ParentOutOfRange { index }
    })
}

/// Whether the nodes from `first` on, which have these parents, each come after theirs.
#[inline]
pub(super) fn are_in_order(parents: &[u32], first: u32) -> bool {
    // No early exit, so that the usual case runs in lanes.
    let step = |(late, index), &parent| (late | u32::from(is_late(index, parent)), index + 1);
    simd::vectorized(|| parents.iter().fold((0, first), step).0) == 0
}

#[inline(always)]
pub(super) fn is_late(index: u32, parent: u32) -> bool {
    // Adding one takes NO_PARENT to zero, which comes before every node.
    parent.wrapping_add(1) > index
}
