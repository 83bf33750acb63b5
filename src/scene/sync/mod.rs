//! Two states of one scene: snapshots, rollback, checksums, the change report and interpolation.

pub(super) mod changes;
mod checksum;
mod clone;
mod counterparts;
mod interpolate;
mod restore;
