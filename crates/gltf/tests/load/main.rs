//! Loads files that the tests write.

mod character;
mod extensions;
mod files;
mod keys;
mod limits;
mod nodes;
mod support;
mod warnings;

/// A model can be loaded on another thread, and shared.
const fn shareable<T: Send + Sync + Clone + 'static>() {}
const _: () = shareable::<(kinetree_gltf::Model, kinetree_gltf::Error)>();
