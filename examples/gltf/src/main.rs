//! Reads a `.gltf` or `.glb` file, poses it with kinetree, and prints where its nodes are.

mod options;
mod packing;
mod pose;
mod print;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use kinetree::rig::{self, PoseLayer};
use kinetree_gltf::Model;
use options::{Format, Options};
use packing::Packer;
use pose::{Pose, find_clip};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

trait Context<T> {
    /// Puts the place at fault in front of an error.
    fn context(self, place: impl std::fmt::Display) -> Result<T>;
}

impl<T, E: std::fmt::Display> Context<T> for std::result::Result<T, E> {
    fn context(self, place: impl std::fmt::Display) -> Result<T> {
        self.map_err(|error| format!("{place}: {error}").into())
    }
}

fn load_and_pose(options: &Options, packer: Option<&mut Packer>) -> Result<(Model, Pose)> {
    let model = Model::from_path(&options.path)?;
    let skeleton = model.skeleton();
    let mut locals = skeleton.rest().to_vec();
    if let Some(wanted) = &options.clip {
        let (clip, place) = (find_clip(&model, wanted)?, format!("clip {wanted}"));
        let played = match packer {
            Some(packer) => {
                let packed = packer.pack(clip, skeleton).context(&place)?;
                rig::mix(&[PoseLayer::clip(&packed, options.time)], &mut locals)
            }
            None => clip.sample(options.time, &mut locals),
        };
        played.context(place)?;
    } else if let Some(packer) = packer {
        for index in 0..model.clip_names().len() {
            match model.clip(index) {
                Ok(clip) => {
                    _ = packer.pack(clip, skeleton).context(format_args!("clip {index}"))?
                }
                Err(error) => writeln!(io::stderr(), "warning: not packed: {error}")?,
            }
        }
    }
    let pose = Pose::solve(&model, &locals)?;
    Ok((model, pose))
}

fn run() -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match Options::parse(std::env::args_os().skip(1))? {
        None => out.write_all(options::HELP.as_bytes())?,
        Some(options) => {
            let mut packer = options.tolerance.map(Packer::new);
            let (model, pose) =
                load_and_pose(&options, packer.as_mut()).context(options.path.display())?;
            for warning in model.warnings() {
                writeln!(io::stderr(), "warning: {warning}")?;
            }
            if let Some(sizes) = packer {
                writeln!(io::stderr(), "{sizes}")?;
            }
            match options.format {
                Format::Tree => print::tree(&model, &pose, &mut out)?,
                Format::Trace => print::trace(&model, &pose, &mut out)?,
            }
        }
    }
    Ok(out.flush()?)
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    // If standard error is closed too, the exit code is all that is left to say.
    let _ = writeln!(io::stderr(), "error: {}", print::one_line(&error.to_string()));
    ExitCode::FAILURE
}
