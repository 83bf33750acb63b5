//! The manual: the pages of `docs/`. These modules hold no code.
//!
//! Start with [`scene`]. Each page does one task, and [`reference`](mod@reference) has the formats, the bounds and the rare cases.

/// The first definition of a link wins, so these take the place of a page's own, which name files.
macro_rules! links {
    () => {
        concat!(
            "[accuracy]: crate::guide::reference::accuracy\n",
            "[aim-and-two-bone-ik]: crate::guide::reference::animation#aim-and-two-bone-ik\n",
            "[animation]: crate::guide::reference::animation\n",
            "[characters]: crate::guide::characters\n",
            "[clips]: crate::guide::clips\n",
            "[crowds]: crate::guide::crowds\n",
            "[determinism]: crate::guide::reference::determinism\n",
            "[events-and-marks]: crate::guide::clips#events-and-marks\n",
            "[f64]: crate::guide::f64\n",
            "[fades-and-blends]: crate::guide::reference::animation#fades-and-blends\n",
            "[features]: crate::guide::reference::features\n",
            "[feet-on-uneven-ground]: crate::guide::ik#feet-on-uneven-ground\n",
            "[formats]: crate::guide::reference::formats\n",
            "[gltf]: crate::guide::reference::gltf\n",
            "[ik]: crate::guide::ik\n",
            "[inverse-kinematics]: crate::guide::reference::robotics#inverse-kinematics\n",
            "[math]: crate::guide::math\n",
            "[motion]: crate::guide::motion\n",
            "[packed]: crate::guide::reference::packed\n",
            "[packing]: crate::guide::clips#packing\n",
            "[performance]: crate::guide::performance\n",
            "[robotics]: crate::guide::reference::robotics\n",
            "[retargeting]: crate::guide::retargeting\n",
            "[robots]: crate::guide::robots\n",
            "[rollback]: crate::guide::rollback\n",
            "[root-motion]: crate::guide::clips#root-motion\n",
            "[scene]: crate::guide::scene\n",
            "[scenes]: crate::guide::reference::scenes\n",
            "[the-change-report]: crate::guide::reference::scenes#the-change-report\n",
            "[time]: crate::guide::time\n",
            "[tracks-springs-and-paths]: crate::guide::reference::animation#tracks-springs-and-paths\n",
            "[which-parts-are-f32-and-which-f64]: crate::guide::reference::features#which-parts-are-f32-and-which-f64\n",
            "[workloads]: crate::guide::performance#workloads\n",
        )
    };
}

macro_rules! pages {
    ($folder:literal: $($(#[$attribute:meta])* $page:ident,)+) => {$(
        $(#[$attribute])*
        #[doc = links!()]
        #[doc = include_str!(concat!($folder, stringify!($page), ".md"))]
        pub mod $page {}
    )+};
}

pages! {
    "../docs/":
    scene,
    math,
    #[cfg(any(not(doctest), feature = "serde"))]
    rollback,
    f64,
    motion,
    // Its program needs the importer, so examples/gltf tests it.
    #[cfg(not(doctest))]
    characters,
    clips,
    retargeting,
    crowds,
    ik,
    robots,
    time,
    performance,
    architecture,
}

/// Formats, bounds and rare cases.
pub mod reference {
    pages! {
        "../docs/reference/":
        scenes,
        accuracy,
        animation,
        robotics,
        gltf,
        #[cfg(any(not(doctest), feature = "serde"))]
        formats,
        packed,
        features,
        determinism,
        lessons,
    }
}
