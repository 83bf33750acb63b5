//! The manual: the pages of `docs/`. These modules hold no code.
//!
//! Start with [`scene`] and [`conventions`]. The [front page](crate#which-module-for-which-job) says
//! which page serves which job.

/// The first definition of a link wins, so these take the place of a page's own, which name files.
macro_rules! links {
    () => {
        concat!(
            "[scene]: crate::guide::scene\n",
            "[rollback]: crate::guide::rollback\n",
            "[saving]: crate::guide::saving\n",
            "[f64]: crate::guide::f64\n",
            "[motion]: crate::guide::motion\n",
            "[animation]: crate::guide::animation\n",
            "[characters]: crate::guide::characters\n",
            "[player]: crate::guide::player\n",
            "[retargeting]: crate::guide::retargeting\n",
            "[packed]: crate::guide::packed\n",
            "[gltf]: crate::guide::gltf\n",
            "[ik]: crate::guide::ik\n",
            "[robots]: crate::guide::robots\n",
            "[time]: crate::guide::time\n",
            "[features]: crate::guide::features\n",
            "[performance]: crate::guide::performance\n",
            "[compaction]: crate::guide::scene#compaction\n",
            "[drift]: crate::guide::scene#running-for-a-day\n",
            "[mixing]: crate::guide::characters#mixing\n",
        )
    };
}

macro_rules! pages {
    ($($(#[$attribute:meta])* $page:ident,)+) => {$(
        $(#[$attribute])*
        #[doc = ""]
        #[doc = links!()]
        #[doc = include_str!(concat!("../docs/", stringify!($page), ".md"))]
        pub mod $page {}
    )+};
}

pages! {
    /// Edits, reads, inheritance, compaction, errors and costs; the solver on slices and threads.
    scene,
    /// Axes, angles, degenerate cases and accuracy; coming from Unity, glam or three.js.
    conventions,
    /// Snapshots, the change report, prefabs, and drawing between fixed steps.
    rollback,
    /// Saving scenes and values with `serde`, and their formats.
    #[cfg(any(not(doctest), feature = "serde"))]
    saving,
    /// Large worlds, and drawing them in f32 relative to a camera.
    f64,
    /// Keyframe tracks, paths, belts, smoothing and springs.
    motion,
    /// Clips, blending, skinning, events and root motion.
    animation,
    /// Compressed clips, and mixing many layers.
    characters,
    /// A whole character: fades, layers, blends in step, root motion and events.
    player,
    /// Playing a clip on another skeleton, and mirroring it.
    retargeting,
    /// The bytes of a packed clip, and how the packer chooses them.
    packed,
    /// Loading skeletons, skins and clips with `kinetree-gltf`.
    gltf,
    /// Look-at, two-bone IK and chains, on a pose or a scene.
    ik,
    /// Robots and arms: poses, Jacobians, inverse kinematics and control loops.
    robots,
    /// Stamped histories, and where a frame was at a given time; coming from tf2.
    time,
    /// Five small simulations, and their sources.
    lessons,
    /// `alloc`, `mint`, `bytemuck` and `approx`.
    features,
    /// The same bits on every machine: the promise, its edges, and microcontrollers.
    determinism,
    /// Benchmarks against other libraries.
    performance,
    /// How the source is laid out, for contributors.
    architecture,
}
