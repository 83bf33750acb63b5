//! Animating a hierarchy: clips, blending, skinning matrices, look-at and inverse kinematics (IK), in 2D and 3D.
//!
//! A *pose* is a slice with one local transform for each joint. Where the hierarchy matters it
//! comes with a parent array, as in the [`solver`](crate::solver) but in any order. Clips, palettes,
//! aim and IK each have a twin that works on the nodes of a [`Scene`](crate::Scene). [`mix`] and
//! its shorthands, [`blend`] and [`add_layer`], work on poses only: pass the result to [`Scene::set_locals`](crate::Scene::set_locals).
//!
//! For characters, pack each clip into a [`PackedClip`] and play them with a [`Player`]. Below it, [`mix`] and
//! [`mix_to_worlds`] blend any number of clips at times and weights of your own.
//!
//! Only building an asset allocates, and a call that refuses its input has changed nothing.

mod block;
mod clip;
#[cfg(feature = "alloc")]
mod detail;
mod error;
mod hierarchy;
mod ik;
mod info;
mod joint_world;
mod mix;
#[cfg(feature = "alloc")]
mod pack;
mod packed;
mod player;
#[cfg(feature = "alloc")]
mod retarget;
mod retarget_error;
mod skeleton;
mod skinning;
mod space;
mod timeline;

pub use clip::{
    Channel, Channel2, Channel3, ChannelTrack, Clip, Clip2, Clip3, ClipStorage, GenericClip,
};
#[cfg(feature = "alloc")]
pub use clip::{OwnedClip, OwnedClip2, OwnedClip3};
#[cfg(feature = "alloc")]
pub use detail::LevelOfDetail;
pub use error::RigError;
pub use ik::{
    Aim, Aim2, Aim3, ChainIk, ChainIk2, ChainIk3, FootIk, FootIk2, FootIk3, Reach, TwoBoneIk,
    TwoBoneIk2, TwoBoneIk3,
};
pub use info::{Body, ClipInfo, Travel};
pub use joint_world::{set_world_rotation, set_world_translation, world, world_rotation};
pub use mix::{Playable, PoseLayer, add_layer, blend, mix, mix_to_worlds};
pub use packed::{PackError, PackedClip, PackedClip2, PackedClip3};
#[cfg(feature = "alloc")]
pub use player::PackedSet;
pub use player::{Action, ActiveClip, Blend, ClipEvent, ClipSet, Layer, Player, Step};
#[cfg(feature = "alloc")]
pub use retarget::Retarget;
pub use retarget_error::{JointNames, RetargetError};
pub use skeleton::{
    BorrowedSkeleton, BorrowedSkeleton2, BorrowedSkeleton3, GenericSkeleton, JointKey,
    SkeletonStorage,
};
#[cfg(feature = "alloc")]
pub use skeleton::{Skeleton, Skeleton2, Skeleton3};
pub use skinning::{palette, palette_from_scene};
pub use space::RigSpace;
pub use timeline::Timeline;
