//! The command line.

use std::path::PathBuf;

use kinetree_gltf_example::clips::{self, ClipOptions};
use kinetree_gltf_example::play::{self, PlayOptions};
use kinetree_gltf_example::{Result, arguments};

pub const HELP: [&str; 4] = [
    "\
Poses a glTF 2.0 model and prints where its nodes are.

Usage: pose-gltf FILE [--clip N|NAME] [--time SECONDS] [--format tree|trace] [--packed TOLERANCE]
       pose-gltf FILE --play SCRIPT [--fade SECONDS] [--root JOINT] [--every N] [--format ...] [--packed ...]
       pose-gltf FILE --from OTHER [--map NAMES] ...

  FILE             a .gltf or .glb; its images need not be there
  --clip N|NAME    an animation, counted from 0 or by name; without it, the rest pose
  --time SECONDS   the time in the clip, 0 by default; it clamps to the keys
",
    clips::HELP,
    play::HELP,
    "  --every N        print `frame K` and the pose after every Nth step; without it, after the last
  --format tree    the named nodes with their world positions (the default)
  --format trace   `world NODE` and `joint SKIN K` lines, each with a 3x4 matrix by columns
  --packed TOLERANCE
                   pose through a packed clip whose joints stay within this distance, and print
                   its size as floats and packed on standard error; without --clip, that of all clips.
                   --play packs its clips in any case, by default at 0.001
  -h, --help       this text
",
];

pub enum Format {
    Tree,
    Trace,
}

pub struct Options {
    pub path: PathBuf,
    pub clip: Option<String>,
    pub time: f64,
    pub format: Format,
    pub tolerance: Option<f32>,
    pub clips: ClipOptions,
    pub play: PlayOptions,
}

impl Options {
    /// `None` if they ask for help.
    pub fn parse() -> Result<Option<Self>> {
        let (mut clip, mut time, mut format) = (None, None, Format::Tree);
        let (mut tolerance, mut play) = (None, PlayOptions::default());
        let mut clips = ClipOptions::default();
        let files = arguments::parse(|name, value| {
            match name {
                "--clip" => clip = Some(value()?),
                "--time" => time = Some(seconds(&value()?)?),
                "--packed" => tolerance = Some(arguments::distance(&value()?)?),
                "--format" => {
                    format = match value()?.to_lowercase().as_str() {
                        "tree" => Format::Tree,
                        "trace" => Format::Trace,
                        other => Err(format!("unknown format `{other}`; use tree or trace"))?,
                    }
                }
                _ => return Ok(clips.read(name, value)? || play.read(name, value)?),
            }
            Ok(true)
        })?;
        let path = match files.as_deref() {
            None => return Ok(None),
            Some([]) => Err("name a .gltf or .glb file; see --help")?,
            Some([path]) => PathBuf::from(path),
            Some([_, second, ..]) => {
                Err(format!("one file at a time, but `{}` is a second", second.display()))?
            }
        };
        clips.check()?;
        play.check()?;
        if play.script.is_some() && (clip.is_some() || time.is_some()) {
            Err("--play takes the place of --clip and --time")?;
        } else if time.is_some() && clip.is_none() {
            Err("--time needs a --clip")?;
        }
        Ok(Some(Self { path, clip, time: time.unwrap_or(0.0), format, tolerance, clips, play }))
    }
}

fn seconds(text: &str) -> Result<f64> {
    let seconds = text.trim().parse().ok().filter(|seconds: &f64| seconds.is_finite());
    Ok(seconds.ok_or(format!("--time needs a number of seconds, such as 1.5, not `{text}`"))?)
}
