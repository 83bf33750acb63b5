//! One frame of characters from real files: sample two clips, mix them, and write the worlds and the palette.

mod cast;
mod ours;
mod with_glam;
mod with_player;

use std::hint::black_box;
use std::path::Path;
use std::rc::Rc;

use glam::{Mat4, Vec3};

use crate::harness::Workload;
use cast::{Cast, Cue};

const KNIGHT: &str = "characters/Knight.glb";
const CROWD: usize = 1_000;
/// How many poses the contenders are compared on, at least.
const COMPARED_POSES: usize = 600;

pub fn knight() -> Workload {
    workload(KNIGHT, Some(["Walking_A", "Running_A"]), 1, 1e-3, 0.03)
}

pub fn knight_crowd() -> Workload {
    workload(KNIGHT, None, CROWD, 1e-3, 0.2)
}

pub fn fox() -> Workload {
    workload("models/Fox/Fox.gltf", Some(["Walk", "Run"]), 1, 0.1, 3.0)
}

/// Keeps the worlds and the palette of each character of a cast.
trait Contender: 'static {
    /// What is timed.
    fn frame(&mut self, cast: &Cast, character: usize, cue: Cue);
    fn world(&self, character: usize, joint: usize) -> Mat4;
    fn palette(&self, character: usize, entry: usize) -> Mat4;
}

/// Plays the two named clips, or pairs from all. `nlerp_bound` is how far nlerp may move a point.
fn workload(
    file: &str,
    pair: Option<[&str; 2]>,
    characters: usize,
    tolerance: f32,
    nlerp_bound: f32,
) -> Workload {
    let folder = Path::new("../shared/gltf");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder).join(file);
    if !path.exists() {
        return Workload::skipped(format!("{} is absent", folder.join(file).display()));
    }
    let cast = &Rc::new(Cast::load(&path, pair, characters, tolerance));
    // The packer's promise is for one clip. In a mix, errors that cancelled along a limb may not.
    let (packed_bound, rounding) = (2.0 * tolerance, 0.02 * tolerance);

    let passes = COMPARED_POSES.div_ceil(characters).max(3);
    let mut all = Workload::new(1).with_points_from("glam-slerp", passes);
    add(&mut all, cast, "kinetree", ours::Packed::new(cast), packed_bound);
    if file == KNIGHT && characters == 1 {
        add(
            &mut all,
            cast,
            "kinetree-player",
            with_player::Playing::new(cast, "hips"),
            packed_bound,
        );
    }
    add(&mut all, cast, "kinetree-scene", ours::InScene::new(cast), packed_bound);
    add(&mut all, cast, "kinetree-clip", ours::Unpacked::new(cast), rounding);
    add(&mut all, cast, "glam", with_glam::Animator::<false>::new(cast), nlerp_bound);
    add(&mut all, cast, "glam-slerp", with_glam::Animator::<true>::new(cast), 0.0);
    all
}

fn add(
    workload: &mut Workload,
    cast: &Rc<Cast>,
    name: &'static str,
    contender: impl Contender,
    bound: f32,
) {
    workload.bound(name, bound);
    workload.add(
        name,
        (contender, Rc::clone(cast), 0),
        |(contender, cast, frame)| {
            *frame += 1;
            for character in 0..cast.characters() {
                contender.frame(cast, character, black_box(cast.cue(character, *frame)));
            }
        },
        |(contender, cast, frame)| points(contender, cast, *frame),
    );
}

/// The points that the packer's tolerance speaks of: once by each world, and once through the palette.
fn points(contender: &impl Contender, cast: &Cast, frame: u64) -> Vec<f32> {
    let on_joint =
        [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|axis| axis * 100.0 * cast.tolerance);
    let binds: Vec<Mat4> = (cast.inverse_binds.iter())
        .map(|&inverse| ours::to_glam(inverse.into()).inverse())
        .collect();
    let mut points = Vec::new();
    for character in (0..cast.characters()).filter(|&one| !cast.is_tied(cast.cue(one, frame))) {
        let worlds = (0..cast.joints()).map(|joint| contender.world(character, joint));
        let skinned = (0..).zip(&binds).map(|(k, &bind)| contender.palette(character, k) * bind);
        for matrix in worlds.chain(skinned) {
            points.extend(on_joint.iter().flat_map(|&at| matrix.project_point3(at).to_array()));
        }
    }
    points
}
