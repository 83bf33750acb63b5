//! One `no_std`, heap-free workload for every target, which hashes the bits of all that it computes.
//! It must fit a chip with 16 KB of RAM.

pub mod hasher;
mod history;
mod ik;
mod kinematics;
mod lessons;
mod math;
mod math64;
mod motion;
mod playback;
pub mod player;
mod rig;
mod robot;
mod scene;
mod scene64;

use core::fmt::{self, Write};

use hasher::Hasher;

type Area = (&'static str, fn(&mut Hasher));

const AREAS: &[Area] = &[
    ("angles", math::angles),
    ("vectors", math::vectors),
    ("rotations", math::rotations),
    ("matrices", math::matrices),
    ("math64", math64::values),
    ("composition", math64::composition),
    ("scene2", scene::in_2d),
    ("scene3", scene::in_3d),
    ("inheritance2", scene::inheritance_2d),
    ("inheritance3", scene::inheritance_3d),
    ("solver", scene::slices),
    ("large-trees", scene::large_trees),
    ("instances", scene::instances),
    ("checksums", scene::checksums),
    ("between-steps", scene::between_steps),
    ("compaction", scene::compaction),
    ("scene2-f64", scene64::in_2d),
    ("scene3-f64", scene64::in_3d),
    ("tracks", motion::tracks),
    ("tracks-f64", motion::tracks_f64),
    ("paths", motion::paths),
    ("belts", motion::belts),
    ("springs", motion::springs),
    ("springs-f64", motion::springs_f64),
    ("rotation-springs", motion::rotation_springs),
    ("nearest-places", motion::nearest_places),
    ("history", history::lookups),
    ("frames-in-time", history::frames_in_time),
    ("blending", rig::blending),
    ("playback", playback::playback),
    ("ik", rig::aim_and_ik),
    ("ik-options", ik::options),
    ("ik-chains", ik::chains),
    ("ik-feet", ik::feet),
    ("pose-worlds", ik::pose_worlds),
    ("packed-clips", playback::packed_clips),
    ("packed-clips-2", playback::packed_clips_2),
    ("player", player::scripts),
    ("chains", kinematics::chains),
    ("robots", robot::branching),
    ("shm", lessons::shm),
    ("heading", lessons::heading),
    ("tank", lessons::tank),
    ("cube", lessons::cube),
    ("flight", lessons::flight),
];

/// Writes `AREA HASH` for each area, then `all HASH` for the hash of those.
pub fn report(out: &mut impl Write) -> fmt::Result {
    let mut all = Hasher::new();
    for (name, area) in AREAS {
        let mut hasher = Hasher::new();
        area(&mut hasher);
        all.add(hasher.finish());
        writeln!(out, "{name} {:016x}", hasher.finish())?;
    }
    writeln!(out, "all {:016x}", all.finish())
}
