//! Loads a character, blends its walk into its run in step, and prints its skinning matrices.
//!
//! `walk_to_run FILE [WALK RUN]`, where the clips are those of KayKit's Knight unless they are named.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use kinetree::Affine3;
use kinetree::rig::{self, ClipSet, OwnedClip3, PackedClip, Player};
use kinetree_gltf::{Model, Skin};

pub const CLIPS: [&str; 2] = ["Walking_A", "Running_A"];

/// The first skin that the default scene shows, or else the file's first.
pub fn main_skin(model: &Model) -> Result<&Skin, &'static str> {
    let shown = model.default_scene().into_iter().flat_map(|scene| scene.joints());
    let index = shown.filter_map(|joint| model.skin_of(joint)).min().unwrap_or(0);
    model.skins().get(index).ok_or("it has no skin")
}

/// The skinning matrices of each frame at 60 Hz: a second of walking, two of speeding up, one of running.
pub fn walk_to_run(
    model: &Model,
    clips: [&OwnedClip3; 2],
) -> Result<Vec<Vec<Affine3>>, Box<dyn Error>> {
    let (skeleton, skin) = (model.skeleton(), main_skin(model)?);
    let pack = |clip| PackedClip::pack(clip, skeleton, 1e-3);
    let packed = [pack(clips[0])?, pack(clips[1])?];
    let clips = ClipSet::new(skeleton, &packed)?;
    let (gait, mut player) = (clips.blend(&[0, 1])?, Player::new());

    let mut worlds = vec![Affine3::IDENTITY; skeleton.parents().len()];
    let mut frames = vec![vec![Affine3::IDENTITY; skin.joints().len()]; 240];
    for (frame, matrices) in frames.iter_mut().enumerate() {
        let weight = ((frame as f32 - 60.0) / 120.0).clamp(0.0, 1.0);
        player.play(&clips, gait.with_weights(&[1.0 - weight, weight])?, 0.0)?;
        player.pose_to_worlds(&clips, &mut worlds)?;
        rig::palette(&worlds, skin.joints(), skin.inverse_binds(), matrices)?;
        player.advance(&clips, 1.0 / 60.0)?;
    }
    Ok(frames)
}

const USAGE: &str = "FILE [WALK RUN]: a .gltf or .glb, and the names of two of its clips";

/// The model and the two clips that the command line names.
fn arguments() -> Result<(Model, [String; 2]), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let (path, clips) = match &arguments[..] {
        [flag] if flag == "--help" || flag == "-h" => {
            println!("usage: {USAGE}");
            std::process::exit(0)
        }
        [path] => (path, CLIPS.map(String::from)),
        [path, walk, run] => (path, [walk, run].map(|name| name.to_string_lossy().into_owned())),
        _ => Err(format!("give {USAGE}"))?,
    };
    let model = Model::from_path(path).map_err(|error| format!("{path:?}: {error}"))?;
    model.warnings().for_each(|warning| eprintln!("warning: {warning}"));
    Ok((model, clips))
}

fn print() -> Result<(), Box<dyn Error>> {
    let (model, [walk, run]) = arguments()?;
    let mut out = io::BufWriter::new(io::stdout().lock());
    let clips = [model.clip_named(&walk)?, model.clip_named(&run)?];
    for (frame, matrices) in walk_to_run(&model, clips)?.iter().enumerate() {
        for (joint, matrix) in matrices.iter().enumerate() {
            writeln!(out, "frame {frame} joint {joint} {:?}", matrix.to_cols_array())?;
        }
    }
    Ok(out.flush()?)
}

fn main() -> ExitCode {
    let Err(error) = print() else { return ExitCode::SUCCESS };
    // The reader has had enough, as `head` does.
    if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
