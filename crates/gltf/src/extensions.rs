//! Which extensions a pose can do without.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use crate::document::Document;
use crate::error::{ErrorKind, Result};

pub(crate) const POINTER: &str = "KHR_animation_pointer";

/// The starts of the names of extensions that sit on a node or on the document, and move no node.
const MOTIONLESS: [&str; 15] = [
    "EXT_instance_features",
    "EXT_lights_",
    "EXT_mesh_gpu_instancing",
    "EXT_structural_metadata",
    "KHR_audio",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_node_visibility",
    "KHR_techniques_webgl",
    "KHR_xmp",
    "MSFT_audio_emitter",
    "MSFT_lod",
];

pub(crate) fn moves_no_node(name: &str) -> bool {
    MOTIONLESS.iter().any(|start| name.starts_with(start))
}

/// All that is kept of the extensions in one place.
#[derive(Default)]
pub(crate) struct Extensions {
    pub names: Vec<String>,
    /// What a channel's `KHR_animation_pointer` points at.
    pub pointer: Option<String>,
}

impl Extensions {
    pub(crate) fn add(&mut self, found: Map<String, Value>) {
        if let Some(pointer) = found.get(POINTER).and_then(|fields| fields["pointer"].as_str()) {
            self.pointer = Some(pointer.to_owned());
        }
        self.names.extend(found.into_iter().map(|(name, _)| name));
    }
}

/// The names alone.
impl<'de> Deserialize<'de> for Extensions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let found = Option::<BTreeMap<String, IgnoredAny>>::deserialize(deserializer)?;
        Ok(Self { names: found.unwrap_or_default().into_keys().collect(), pointer: None })
    }
}

impl Document {
    /// Refuses the extensions of an entry that a pose needs, if the file cannot be read without them.
    pub(crate) fn check_extensions(&self, found: &Extensions) -> Result<()> {
        let is_missed = |name: &&String| {
            self.extensions_required.contains(*name) && *name != POINTER && !moves_no_node(name)
        };
        found.names.iter().find(is_missed).map_or(Ok(()), |name| {
            Err(ErrorKind::Extension.error(format_args!("it needs {name}, which is not supported")))
        })
    }
}
