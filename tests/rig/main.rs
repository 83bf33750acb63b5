//! Clips, blending, skinning palettes, aim and IK.

#[path = "../support/mod.rs"]
mod support;

mod aim;
#[cfg(feature = "alloc")]
mod assets;
mod blend;
mod clip;
#[cfg(feature = "alloc")]
mod detail;
mod feet;
#[path = "../motion/floats.rs"]
mod floats;
mod ik;
mod ik_any_input;
mod ik_chain;
mod ik_drift;
mod ik_frames;
mod ik_options;
mod ik_reach;
#[cfg(feature = "alloc")]
mod info;
mod joint_world;
mod layers;
mod many_channels;
mod mixing;
#[cfg(feature = "alloc")]
mod packed;
mod palette;
#[cfg(feature = "alloc")]
mod player;
#[cfg(feature = "alloc")]
mod retarget;
#[cfg(feature = "alloc")]
mod root_motion;
mod skeleton_nodes;
mod strand;
mod timeline;
