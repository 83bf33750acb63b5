//! A hierarchy of named joints, and its rest pose.

mod borrowed;
mod generic;
#[cfg(feature = "alloc")]
mod owned;

pub use borrowed::{BorrowedSkeleton, BorrowedSkeleton2, BorrowedSkeleton3};
pub use generic::{GenericSkeleton, SkeletonStorage};
#[cfg(feature = "alloc")]
pub use owned::{Skeleton, Skeleton2, Skeleton3};
