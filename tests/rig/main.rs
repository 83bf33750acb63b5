//! Clips, blending, skinning palettes, aim and IK.

#[path = "../support/mod.rs"]
mod support;

mod aim;
mod blend;
mod clip;
mod ik;
mod ik_any_input;
mod ik_drift;
mod ik_reach;
mod palette;
mod strand;
