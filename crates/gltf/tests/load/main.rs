//! Loads files that the tests write.

mod bind_pose;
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

#[test]
fn an_error_of_the_library_converts_with_its_message() {
    let cause = kinetree::motion::TrackError::NoKeys;
    let error = kinetree_gltf::Error::from(cause);
    assert_eq!(
        (error.kind(), error.to_string()),
        (kinetree_gltf::ErrorKind::Library, cause.to_string())
    );
}
