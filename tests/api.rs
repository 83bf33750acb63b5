//! Promises about the API that the compiler checks: breaking one stops this file from building.

use std::error::Error;
use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

use kinetree::kinematics::{Chain, ChainError, Goal, Joint, Solution};
use kinetree::lessons::{ConfigError, cube, flight, heading, shm, tank};
use kinetree::motion::*;
use kinetree::rig::*;
use kinetree::*;

/// The lessons' source builds out here, where only the public API is in reach.
#[allow(dead_code, unused_imports, clippy::wrong_self_convention, clippy::enum_variant_names)]
#[path = "../src/lessons/mod.rs"]
mod lessons;

const fn value<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug>() {}
const fn error<T: Error + Send + Sync + Copy + Eq + Hash + Into<kinetree::Error> + 'static>() {}

macro_rules! each {
    ($check:ident: $($type:ty),+) => {$(const _: () = $check::<$type>();)+};
}

each!(value: Angle, Vec2, Vec3, Vec4, Rot2, Quat, Mat3, Mat4, Affine2, Affine3, Transform2, Transform3);
each!(value: DVec2, DVec3, DVec4, DRot2, DQuat, DMat3, DMat4, DAffine2, DAffine3);
each!(value: DTransform2, DTransform3, FixedDScene2<4>, FixedDScene3<4>, Change, Inherit);
each!(value: NodeId, Local<Dim2>, Local<Dim3>, FixedScene2<4>, FixedScene3<4>, Solved<Dim2>, Solved<Dim3>);
#[cfg(feature = "alloc")]
each!(value: Scene2, Scene3, OwnedClip2, OwnedClip3, Skeleton2, Skeleton3);
each!(value: Track<Quat>, Cursor, Curve<Vec2>, Path<Vec3, [Station; 4]>, Belt<4>, Oscillator, Smoothing);
each!(value: Spring<Vec3>, Spring<DQuat>, Track<DVec3, f64>, kinetree::Error, History<[HistoryEntry; 4]>);
each!(value: Histories<[History<[HistoryEntry; 4]>; 2]>, HistorySample, Velocity);
each!(value: kinetree::rig::Player, kinetree::rig::Action, kinetree::rig::Blend);
each!(value: Clip2, Clip3, Timeline, Aim2, Aim3, ChainIk2, ChainIk3, TwoBoneIk2, TwoBoneIk3);
each!(value: BorrowedSkeleton2, BorrowedSkeleton3);
each!(value: PackedClip3<&[u8]>, PoseLayer<Dim3>, Chain<[Joint; 6]>, Goal, Solution);
each!(value: shm::Shm, heading::Heading, tank::Tank, cube::Cube, flight::Flight);

each!(error: ProjectionError, SceneError, RigError, ConfigError, cube::NotationError);
each!(error: TrackError, PathError, BeltError, OscillatorError, SmoothingError);
each!(error: SpringError, HistoryError, LookupError, ChainError);

#[test]
fn the_one_error_holds_its_cause_and_prints_its_message() {
    fn wrap<E: Error + Copy + Into<kinetree::Error>>(cause: E) -> kinetree::Error {
        assert_eq!(cause.into().to_string(), cause.to_string());
        cause.into()
    }
    assert_eq!(wrap(TrackError::NoKeys), kinetree::Error::Track(TrackError::NoKeys));
    let unread = PackedClip3::new(&[0u8][..]).unwrap_err();
    assert_eq!(wrap(unread), kinetree::Error::Pack(unread));
}

const _: History<[HistoryEntry; 4]> = History::new([HistoryEntry::EMPTY; 4]);

/// Whatever takes a clip's time takes it in f32 as well as in f64.
const _: fn(Clip3, PackedClip3<&[u8]>) = |clip, packed| {
    let line = clip.timeline();
    let _ = clip.info().travel(line.start(), line.end());
    let _ = packed.info().events_between(line.start(), 0.5_f64);
    let _ = line.crossings(&[], line.start(), 0.5_f64);
};
