//! Loads files that the tests write.

mod character;
mod extensions;
mod files;
mod keys;
mod limits;
mod nodes;
mod support;
mod warnings;
