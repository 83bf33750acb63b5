//! Loads a character, blends its walk into its run in phase, and prints its skinning matrices.
//!
//! `walk_to_run FILE [WALK RUN]`, where the clips are those of KayKit's Knight unless they are named.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use kinetree::Affine3;
use kinetree::motion::Wrap;
use kinetree::rig::{self, PackedClip, PoseLayer, Timeline};
use kinetree_gltf::{Model, Skin};

/// The first skin that the default scene shows, or else the file's first.
pub fn main_skin(model: &Model) -> Result<&Skin, &'static str> {
    let shown = model.default_scene().into_iter().flat_map(|scene| scene.joints());
    let index = shown.filter_map(|joint| model.skin_of(joint)).min().unwrap_or(0);
    model.skins().get(index).ok_or("it has no skin")
}

/// The skinning matrices of each frame at 60 Hz: a second of walking, two of speeding up, one of running.
pub fn walk_to_run(model: &Model, clips: [&str; 2]) -> Result<Vec<Vec<Affine3>>, Box<dyn Error>> {
    let (skeleton, skin) = (model.skeleton(), main_skin(model)?);
    let pack = |name| -> Result<_, Box<dyn Error>> {
        let looping = model.clip_named(name)?.clone().with_wrap(Wrap::Loop);
        Ok(PackedClip::pack(&looping, skeleton, 1e-3)?)
    };
    let (walk, run) = (pack(clips[0])?, pack(clips[1])?);

    let mut worlds = vec![Affine3::IDENTITY; skeleton.parents().len()];
    let mut frames = vec![vec![Affine3::IDENTITY; skin.joints().len()]; 240];
    let mut phase = 0.0;
    for (frame, matrices) in frames.iter_mut().enumerate() {
        let weight = ((frame as f32 - 60.0) / 120.0).clamp(0.0, 1.0);
        let gaits = [(&walk, 1.0 - weight), (&run, weight)];
        let layers = gaits.map(|(clip, weight)| {
            PoseLayer::clip(clip, clip.timeline().time_at(phase)).with_weight(weight)
        });
        rig::mix_to_worlds(&layers, skeleton.parents(), &mut worlds)?;
        rig::palette(&worlds, skin.joints(), skin.inverse_binds(), matrices)?;
        let paces = gaits.map(|(clip, weight)| (clip.timeline(), weight));
        phase += Timeline::phase_step(&paces, 1.0 / 60.0)?;
    }
    Ok(frames)
}

const USAGE: &str = "FILE [WALK RUN]: a .gltf or .glb, and the names of two of its clips";

/// The model and the two clips that the command line names.
pub fn arguments() -> Result<(Model, [String; 2]), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let (path, clips) = match &arguments[..] {
        [flag] if flag == "--help" || flag == "-h" => {
            println!("usage: {USAGE}");
            std::process::exit(0)
        }
        [path] => (path, ["Walking_A", "Running_A"].map(String::from)),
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
    for (frame, matrices) in walk_to_run(&model, [&walk, &run])?.iter().enumerate() {
        for (joint, matrix) in matrices.iter().enumerate() {
            writeln!(out, "frame {frame} joint {joint} {:?}", matrix.to_cols_array())?;
        }
    }
    Ok(out.flush()?)
}

/// Reports an error, unless it is only that the reader has had enough, as `head` does.
pub fn finish(result: Result<(), Box<dyn Error>>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn main() -> ExitCode {
    finish(print())
}
