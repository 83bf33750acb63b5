//! Which extensions a pose can do without.

use serde_json::{Map, Value};

pub(crate) const POINTER: &str = "KHR_animation_pointer";
const MESHOPT: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];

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
    /// How a buffer view is compressed.
    pub meshopt: Option<Box<Value>>,
}

impl Extensions {
    pub(crate) fn add(&mut self, found: Map<String, Value>) {
        if let Some(pointer) = found.get(POINTER).and_then(|fields| fields["pointer"].as_str()) {
            self.pointer = Some(pointer.to_owned());
        }
        for (name, fields) in found {
            if MESHOPT.contains(&name.as_str()) {
                self.meshopt = Some(Box::new(fields));
            }
            self.names.push(name);
        }
    }

    /// Those that are not applied, and may move a node.
    pub(crate) fn unknown(&self) -> impl Iterator<Item = &str> {
        let names = self.names.iter().map(String::as_str);
        names.filter(|&name| name != POINTER && !MESHOPT.contains(&name) && !moves_no_node(name))
    }
}
