//! A hierarchy of named joints, and its rest pose.

mod borrowed;
mod fingerprint;
mod generic;
mod key;
mod mask;
mod nodes;
#[cfg(feature = "alloc")]
mod owned;

pub use borrowed::{BorrowedSkeleton, BorrowedSkeleton2, BorrowedSkeleton3};
pub(super) use fingerprint::Fingerprint;
pub use generic::{GenericSkeleton, SkeletonStorage};
pub use key::JointKey;
#[cfg(feature = "alloc")]
pub use owned::{Skeleton, Skeleton2, Skeleton3};
