//! Reads a `.gltf` or `.glb` file, poses it with kinetree, and prints where its nodes are.

mod options;
mod pose;
mod print;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use kinetree::rig::{self, PoseLayer};
use kinetree_gltf::Model;
use kinetree_gltf_example::clips::Clips;
use kinetree_gltf_example::packing::Packer;
use kinetree_gltf_example::play::{self, Performance};
use kinetree_gltf_example::{Context, Result, finish};
use options::{Format, Options};
use pose::{Pose, find_clip};

/// The rest pose, or that of `--clip`.
fn still(clips: &Clips, options: &Options, packer: &mut Packer) -> Result<Pose> {
    let (skeleton, is_packed) = (clips.model.skeleton(), options.tolerance.is_some());
    let mut locals = skeleton.rest().to_vec();
    if let Some(wanted) = &options.clip {
        let clip = clips.get(find_clip(clips.owner(), wanted)?)?;
        let place = format!("clip {wanted}");
        let played = if is_packed {
            let packed = packer.pack(&clip, skeleton).context(&place)?;
            rig::mix(&[PoseLayer::clip(&packed, options.time)], &mut locals)
        } else {
            clip.sample(options.time, &mut locals)
        };
        played.context(place)?;
    } else if is_packed {
        for index in 0..clips.owner().clip_names().len() {
            match clips.get(index) {
                Ok(clip) => {
                    _ = packer.pack(&clip, skeleton).context(format_args!("clip {index}"))?
                }
                Err(error) => writeln!(io::stderr(), "warning: not packed: {error}")?,
            }
        }
    }
    Pose::solve(clips.model, &locals)
}

fn show(options: &Options, out: &mut impl Write) -> Result<()> {
    let file = options.path.display();
    let model = Model::from_path(&options.path).context(&file)?;
    let clips = Clips::new(&model, &options.clips)?;
    // An error about a clip is about both files.
    let files = match &options.clips.from {
        Some(other) => format!("{} on {file}", other.display()),
        None => file.to_string(),
    };
    let mut packer = Packer::new(options.tolerance.unwrap_or(play::TOLERANCE));
    let print = match options.format {
        Format::Tree => print::tree,
        Format::Trace => print::trace,
    };
    if options.play.script.is_none() {
        let pose = still(&clips, options, &mut packer).context(&files)?;
        print_notes(&clips, options, &packer)?;
        return print(&model, &pose, out);
    }
    let performance = Performance::new(&clips, &options.play, &mut packer).context(&files)?;
    print_notes(&clips, options, &packer)?;
    performance.play(options.play.every.unwrap_or(performance.steps()), |frame, _, worlds| {
        let pose = Pose::from_worlds(&model, worlds.to_vec()).context(&file)?;
        writeln!(out, "frame {frame}")?;
        print(&model, &pose, out)
    })
}

fn print_notes(clips: &Clips, options: &Options, packer: &Packer) -> io::Result<()> {
    clips.warnings.iter().try_for_each(|warning| writeln!(io::stderr(), "warning: {warning}"))?;
    options.tolerance.map_or(Ok(()), |_| writeln!(io::stderr(), "{packer}"))
}

fn run() -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match Options::parse()? {
        None => out.write_all(options::HELP.concat().as_bytes())?,
        Some(options) => show(&options, &mut out)?,
    }
    Ok(out.flush()?)
}

fn main() -> ExitCode {
    finish(run())
}
