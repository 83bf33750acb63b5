//! The parts of the JSON that a pose depends on. A fault or an extension elsewhere does not matter.

use std::collections::BTreeSet;

use gltf_json::{Accessor, Buffer, Index, Node, Skin, animation, buffer};
use serde::Deserialize;

use crate::error::{Context, ErrorKind, Result, no_such};
use crate::extensions::Extensions;
use crate::json::{self, Entry, Field, LazyList, Object};
use crate::limits;

/// Its indices are unchecked: follow them with [`entry`], or a list's own `get`.
pub(crate) struct Document<'a> {
    pub accessors: LazyList<'a, Accessor>,
    /// Each with its name, which a fault in the rest does not hide.
    pub animations: Vec<(String, Result<Animation>)>,
    pub buffer_views: LazyList<'a, buffer::View>,
    pub buffers: LazyList<'a, Buffer>,
    pub extensions: Extensions,
    extensions_required: BTreeSet<String>,
    pub nodes: Vec<Entry<Node>>,
    scene: Option<usize>,
    pub scenes: Vec<SceneRoots>,
    pub skins: Vec<Entry<Skin>>,
}

pub(crate) struct Animation {
    pub channels: Vec<Entry<Channel>>,
    pub samplers: Vec<Entry<animation::Sampler>>,
    pub extensions: Extensions,
}

/// `gltf_json`'s own demands a node, which a channel of an extension lacks.
#[derive(Deserialize)]
pub(crate) struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub(crate) struct Target {
    pub node: Option<usize>,
    pub path: String,
}

pub(crate) struct SceneRoots {
    pub name: String,
    pub nodes: Vec<usize>,
}

pub(crate) fn entry<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| no_such(kind, index))
}

impl<'a> Document<'a> {
    pub(crate) fn parse(text: &'a [u8]) -> Result<Self> {
        let text = std::str::from_utf8(text).map_err(|error| {
            ErrorKind::Syntax.error(format_args!("not valid JSON, which must be UTF-8: {error}"))
        })?;
        limits::JSON_VALUES.check(json::count(text, b",[{"))?;
        let root = Object::parse(text)?;
        check_version(root.field("asset"))?;
        let nodes = root.field("nodes").at_most(&limits::NODES)?;
        let clips = root.field("animations").at_most(&limits::CLIPS)?;
        let scenes =
            root.field("scenes").at_most(&limits::SCENES)?.items()?.into_iter().enumerate();
        let scenes = scenes.map(|(i, text)| SceneRoots::parse(text.get()).within("scene", i));
        Ok(Self {
            accessors: root.field("accessors").lazy("accessor")?,
            animations: clips.items()?.iter().map(|text| Animation::parse(text.get())).collect(),
            buffer_views: root.field("bufferViews").lazy("buffer view")?,
            buffers: root.field("buffers").lazy("buffer")?,
            extensions: root.field("extensions").extensions()?,
            extensions_required: root.field("extensionsRequired").parse()?.unwrap_or_default(),
            nodes: nodes.entries("node")?,
            scene: root.field("scene").parse()?,
            scenes: scenes.collect::<Result<_>>()?,
            skins: root.field("skins").entries("skin")?,
        })
    }

    /// The first, if the file names none. Some exporters name scene 0 and write no scenes.
    pub(crate) fn default_scene(&self) -> Result<Option<usize>> {
        match self.scene.unwrap_or(0) {
            0 if self.scenes.is_empty() => Ok(None),
            index => entry(&self.scenes, index, "scene").map(|_| Some(index)),
        }
    }

    pub(crate) fn accessor(&self, index: Index<Accessor>) -> Result<&Entry<Accessor>> {
        self.accessors.get(index.value())
    }

    /// Refuses the extensions of an entry that a pose needs, if the file cannot be read without them.
    pub(crate) fn check_extensions(&self, found: &Extensions) -> Result<()> {
        found.unknown().find(|&name| self.extensions_required.contains(name)).map_or(
            Ok(()),
            |name| {
                Err(ErrorKind::Extension
                    .error(format_args!("it needs {name}, which is not supported")))
            },
        )
    }
}

impl Animation {
    fn parse(text: &str) -> (String, Result<Self>) {
        let mut title = String::new();
        let clip = Object::parse(text).and_then(|clip| {
            title = clip.field("name").parse()?.unwrap_or_default();
            Ok(Self {
                channels: clip.field("channels").required()?.entries("channel")?,
                samplers: clip.field("samplers").required()?.entries("sampler")?,
                extensions: clip.field("extensions").extensions()?,
            })
        });
        (title, clip)
    }
}

impl SceneRoots {
    fn parse(text: &str) -> Result<Self> {
        let scene = Object::parse(text)?;
        Ok(Self {
            name: scene.field("name").parse()?.unwrap_or_default(),
            nodes: scene.field("nodes").parse()?.unwrap_or_default(),
        })
    }
}

fn check_version(asset: Field) -> Result<()> {
    let text =
        asset.text().ok_or_else(|| ErrorKind::Syntax.error("not glTF: it has no `asset`"))?;
    let needed = Object::parse(text).and_then(|asset| {
        let version = asset.field("version").required()?.parse::<String>()?;
        let least = asset.field("minVersion").parse::<String>()?.filter(|least| least != "2.0");
        Ok(least.or(version.filter(|version| !version.starts_with("2."))))
    });
    match needed.map_err(|error| error.kind().error(format_args!("asset: {error}")))? {
        Some(needed) => {
            Err(ErrorKind::Version
                .error(format_args!("it needs glTF {needed}, and only 2.0 is read")))
        }
        None => Ok(()),
    }
}
