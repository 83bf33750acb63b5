//! How a scene holds its nodes.
//!
//! `columns` declares the scene, and `slots` moves nodes in and out. The other files keep its
//! bookkeeping on plain slices.

pub(super) mod births;
pub(super) mod columns;
pub(super) mod dirty;
pub(super) mod flag_words;
pub(super) mod flags;
pub(super) mod links;
pub(super) mod locals;
pub(super) mod order;
pub(super) mod slots;
pub(super) mod storage;
pub(super) mod unreported;
