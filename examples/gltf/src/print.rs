//! The two output formats.

use std::io::Write;

use kinetree::Affine3;
use kinetree_gltf::Model;
use kinetree_gltf_example::{Result, one_line};

use crate::pose::Pose;

/// Deeper nodes state their depth instead, so that a long chain's output stays linear.
const MOST_INDENTS: usize = 40;

pub fn tree(model: &Model, pose: &Pose, out: &mut impl Write) -> Result<()> {
    let skeleton = model.skeleton();
    let mut nodes = vec![None; pose.worlds.len()];
    for (node, &joint) in model.node_joints().iter().enumerate() {
        nodes[joint] = Some(node);
    }
    let mut child_depths = Vec::new();
    for (joint, &parent) in skeleton.parents().iter().enumerate() {
        let depth = child_depths.get(parent as usize).copied().unwrap_or(0);
        // The extra joint of a sheared node is not in the file.
        child_depths.push(depth + usize::from(nodes[joint].is_some()));
        let Some(index) = nodes[joint] else { continue };
        write!(out, "{}", "  ".repeat(depth.min(MOST_INDENTS)))?;
        if depth > MOST_INDENTS {
            write!(out, "(depth {depth}) ")?;
        }
        let name = skeleton.name(joint).unwrap_or("node");
        let [x, y, z] = pose.worlds[joint].translation().to_array().map(short);
        writeln!(out, "{} #{index} at ({x}, {y}, {z})", one_line(name))?;
    }
    Ok(())
}

/// Four decimals, without trailing zeros or the sign of a zero.
fn short(value: f32) -> String {
    let text = format!("{value:.4}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        digits => digits.into(),
    }
}

pub fn trace(model: &Model, pose: &Pose, out: &mut impl Write) -> Result<()> {
    let numbers =
        |affine: &Affine3| affine.to_cols_array().map(|n| (n + 0.0).to_string()).join(" ");
    for (node, &joint) in model.node_joints().iter().enumerate() {
        writeln!(out, "world {node} {}", numbers(&pose.worlds[joint]))?;
    }
    for (i, palette) in pose.palettes.iter().enumerate() {
        for (k, entry) in palette.iter().enumerate() {
            writeln!(out, "joint {i} {k} {}", numbers(entry))?;
        }
    }
    Ok(())
}
