//! What may move a node in another reader, and is not applied here.

use std::collections::{BTreeSet, HashMap};

use gltf_json::Node;
use kinetree::Affine3;

use crate::document::{Animation, Document};
use crate::extensions::Extensions;
use crate::target::{Target, target};
use crate::{hierarchy, matrix};

pub(crate) fn list(document: &Document) -> Vec<String> {
    let extensions = unknown_extensions(document).into_iter().map(|name| {
        let name = name.replace(char::is_control, " ");
        format!("the extension {name} is not applied, and it may move nodes")
    });
    let nodes = document.nodes.iter().enumerate().filter(|(_, node)| has_two_poses(node));
    let nodes = nodes.map(|(node, _)| {
        format!("node {node}: its matrix is used, and not its translation, rotation or scale")
    });
    let clips = document.animations.iter().enumerate().filter_map(|(index, (_, clip))| {
        let [earlier, later] = first_override(clip.as_ref().ok()?)?;
        Some(format!("clip {index}: channel {later} overrides channel {earlier}"))
    });
    extensions.chain(nodes).chain(clips).collect()
}

/// An optional extension of a buffer or an accessor only gives the same numbers in another form.
fn unknown_extensions<'a>(document: &'a Document) -> BTreeSet<&'a str> {
    let clips = document.animations.iter().flat_map(|(_, clip)| clip).flat_map(|clip| {
        let channels = clip.channels.iter().map(|channel| &channel.extensions);
        let samplers = clip.samplers.iter().map(|sampler| &sampler.extensions);
        channels.chain(samplers).chain([&clip.extensions])
    });
    (document.nodes.iter().map(|node| &node.extensions))
        .chain(document.skins.iter().map(|skin| &skin.extensions))
        .chain(clips)
        .chain([&document.extensions])
        .flat_map(Extensions::unknown)
        .collect()
}

/// The specification forbids parts beside a matrix. Default ones, or the matrix's own, lose nothing.
fn has_two_poses(node: &Node) -> bool {
    let Some(Ok(matrix)) = node.matrix.as_ref().map(matrix::affine) else { return false };
    let parts = hierarchy::parts(node).to_affine();
    let (used, unused) = (matrix.to_cols_array(), parts.to_cols_array());
    let agree = used.chunks(3).zip(unused.chunks(3)).all(|(used, unused)| {
        let allowed = 1e-4 * used.iter().map(|entry| entry.abs()).sum::<f32>();
        used.iter().zip(unused).all(|(a, b)| (a - b).abs() <= allowed)
    });
    !agree && parts != Affine3::IDENTITY
}

/// Two channels that move the same part of a node by different samplers.
fn first_override(clip: &Animation) -> Option<[usize; 2]> {
    let mut drivers = HashMap::new();
    clip.channels.iter().enumerate().find_map(|(later, channel)| {
        let target = target(channel).ok()?.filter(|&target| target != Target::Other)?;
        let earlier = drivers.insert(target, later)?;
        (clip.channels[earlier].sampler != channel.sampler).then_some([earlier, later])
    })
}
