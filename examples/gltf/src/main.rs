//! Reads a `.gltf` or `.glb` file, poses it with kinetree, and prints where its nodes are.

mod options;
mod pose;
mod print;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use kinetree_gltf::Model;
use options::{Format, Options};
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

fn load_and_pose(options: &Options) -> Result<(Model, Pose)> {
    let model = Model::from_path(&options.path)?;
    let mut locals = model.skeleton().rest().to_vec();
    if let Some(wanted) = &options.clip {
        find_clip(&model, wanted)?
            .sample(options.time, &mut locals)
            .context(format!("clip {wanted}"))?;
    }
    let pose = Pose::solve(&model, &locals)?;
    Ok((model, pose))
}

fn run() -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match Options::parse(std::env::args_os().skip(1))? {
        None => out.write_all(options::HELP.as_bytes())?,
        Some(options) => {
            let (model, pose) = load_and_pose(&options).context(options.path.display())?;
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
