//! Loads files that the tests write.

mod character;
mod extensions;
mod faults;
mod files;
mod folder;
mod keys;
mod limits;
mod meshopt;
mod morphs;
mod nodes;
mod scenes;
mod support;
mod warnings;

/// A model can be loaded on another thread, and shared.
const fn shareable<T: Send + Sync + Clone + 'static>() {}
const _: () = shareable::<(kinetree_gltf::Model, kinetree_gltf::Error)>();
