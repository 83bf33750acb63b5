//! Where a model's clips come from: its own file, or that of `--from`.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;

use kinetree::Dim3;
use kinetree::rig::{OwnedClip3, Retarget};
use kinetree_gltf::Model;

use crate::arguments::Value;
use crate::{Context, Result, map, one_line};

pub const HELP: &str = "  --from OTHER     take the clips from this file, and move them to FILE's joints of the same names
  --map NAMES      match the joints as this file says instead, with one SOURCE=TARGET on a line
";

/// How many joints a warning names.
const MOST_NAMED: usize = 8;

#[derive(Default)]
pub struct ClipOptions {
    pub from: Option<PathBuf>,
    map: Option<PathBuf>,
}

impl ClipOptions {
    /// Whether `name` is one of these options.
    pub fn read(&mut self, name: &str, value: Value) -> Result<bool> {
        match name {
            "--from" => self.from = Some(value()?.into()),
            "--map" => self.map = Some(value()?.into()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn check(&self) -> Result<()> {
        if self.from.is_none() && self.map.is_some() {
            Err("--map needs a --from")?;
        }
        Ok(())
    }
}

/// Clips for a model's skeleton.
pub struct Clips<'a> {
    pub model: &'a Model,
    other: Option<(Model, Retarget<Dim3>)>,
    /// About both files.
    pub warnings: Vec<String>,
}

impl<'a> Clips<'a> {
    pub fn new(model: &'a Model, options: &ClipOptions) -> Result<Self> {
        let mut warnings: Vec<_> = model.warnings().map(String::from).collect();
        let Some(path) = &options.from else { return Ok(Self { model, other: None, warnings }) };
        let file = one_line(&path.to_string_lossy());
        let other = Model::from_path(path).context(&file)?;
        let (source, target) = (other.skeleton(), model.skeleton());
        let retarget = match &options.map {
            Some(map) => map::retarget(map, source, target).context(map.display())?,
            None => Retarget::by_name(source, target)
                .map_err(|error| format!("{file}: {error}; give pairs of names with --map"))?,
        };
        // A map leaves joints out on purpose.
        let lost = options.map.is_none().then(|| lost_motion(&other, &retarget)).flatten();
        let notes = other.warnings().chain(lost.as_deref());
        warnings.extend(notes.map(|warning| format!("{file}: {warning}")));
        Ok(Self { model, other: Some((other, retarget)), warnings })
    }

    /// The model that names and numbers the clips.
    pub fn owner(&self) -> &Model {
        self.other.as_ref().map_or(self.model, |(other, _)| other)
    }

    pub fn get(&self, index: usize) -> Result<Cow<'_, OwnedClip3>> {
        let clip = self.owner().clip(index)?;
        Ok(match &self.other {
            Some((_, retarget)) => Cow::Owned(retarget.apply(clip)?),
            None => Cow::Borrowed(clip),
        })
    }
}

/// Names the joints that a clip moves and the target lacks, if there are any.
fn lost_motion(source: &Model, retarget: &Retarget<Dim3>) -> Option<String> {
    let clips = (0..source.clip_names().len()).filter_map(|index| source.clip(index).ok());
    let channels = clips.flat_map(|clip| clip.channels());
    let moved: BTreeSet<_> = channels.filter_map(|c| source.skeleton().name(c.joint())).collect();
    let lost: Vec<_> = retarget.unmatched_sources().filter(|name| moved.contains(name)).collect();
    let named = &lost[..lost.len().min(MOST_NAMED)];
    let (count, verb) = (lost.len(), if lost.len() == 1 { "has" } else { "have" });
    (count > 0).then(|| format!("{count} of its moving joints {verb} no match, such as {named:?}"))
}
