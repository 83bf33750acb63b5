//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::Result;

pub const HELP: &str = "\
Poses a glTF 2.0 model and prints where its nodes are.

Usage: pose-gltf FILE [--clip N|NAME] [--time SECONDS] [--format tree|trace] [--packed TOLERANCE]

  FILE             a .gltf or .glb; its images need not be there
  --clip N|NAME    an animation, counted from 0 or by name; without it, the rest pose
  --time SECONDS   the time in the clip, 0 by default; it clamps to the keys
  --format tree    the named nodes with their world positions (the default)
  --format trace   `world NODE` and `joint SKIN K` lines, each with a 3x4 matrix by columns
  --packed TOLERANCE
                   pose through a packed clip whose joints stay within this distance, and print
                   its size as floats and packed on standard error; without --clip, that of all clips
  -h, --help       this text
";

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
}

impl Options {
    /// `None` if they ask for help.
    pub fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Option<Self>> {
        let (mut path, mut clip, mut time, mut format) = (None, None, None, Format::Tree);
        let mut tolerance = None;
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy();
            let (name, attached) =
                text.split_once('=').map_or((&*text, None), |(n, v)| (n, Some(v)));
            let mut value = || {
                let next = || arguments.next().map(|value| value.to_string_lossy().into_owned());
                attached.map(str::to_owned).or_else(next).ok_or(format!("{name} needs a value"))
            };
            match name {
                "-h" | "--help" => return Ok(None),
                "--clip" => clip = Some(value()?),
                "--time" => time = Some(seconds(&value()?)?),
                "--packed" => tolerance = Some(distance(&value()?)?),
                "--format" => {
                    format = match value()?.to_lowercase().as_str() {
                        "tree" => Format::Tree,
                        "trace" => Format::Trace,
                        other => Err(format!("unknown format `{other}`; use tree or trace"))?,
                    }
                }
                _ if name.starts_with('-') => Err(format!("unknown option {name}; see --help"))?,
                _ if path.is_some() => {
                    Err(format!("one file at a time, but `{text}` is a second"))?
                }
                _ => path = Some(PathBuf::from(&argument)),
            }
        }
        if time.is_some() && clip.is_none() {
            Err("--time needs a --clip")?;
        }
        let path = path.ok_or("name a .gltf or .glb file; see --help")?;
        Ok(Some(Self { path, clip, time: time.unwrap_or(0.0), format, tolerance }))
    }
}

fn distance(text: &str) -> Result<f32> {
    let distance = text.trim().parse().ok().filter(|&d: &f32| d.is_finite() && d > 0.0);
    Ok(distance
        .ok_or(format!("--packed needs a distance above zero, such as 0.001, not `{text}`"))?)
}

fn seconds(text: &str) -> Result<f64> {
    let seconds = text.trim().parse().ok().filter(|seconds: &f64| seconds.is_finite());
    Ok(seconds.ok_or(format!("--time needs a number of seconds, such as 1.5, not `{text}`"))?)
}
