//! A model at one moment.

use kinetree::rig;
use kinetree::{Affine3, Transform3, solver};
use kinetree_gltf::Model;
use kinetree_gltf_example::{Context, Result};

pub struct Pose {
    /// One for each joint of the skeleton.
    pub worlds: Vec<Affine3>,
    /// One for each skin.
    pub palettes: Vec<Vec<Affine3>>,
}

/// The index of the clip with this number or, failing that, this name.
pub fn find_clip(model: &Model, wanted: &str) -> Result<usize> {
    let number = wanted.parse().ok().filter(|&index| index < model.clip_names().len());
    Ok(number.map_or_else(|| model.clip_index(wanted), Ok)?)
}

impl Pose {
    pub fn solve(model: &Model, locals: &[Transform3]) -> Result<Self> {
        let mut worlds = vec![Affine3::IDENTITY; locals.len()];
        let solved = solver::solve(model.skeleton().parents(), locals, &mut worlds);
        // The solver finds that a world overflowed, and leaves it there to be named.
        let pose = Self::from_worlds(model, worlds)?;
        Ok(solved.map(|()| pose)?)
    }

    pub fn from_worlds(model: &Model, worlds: Vec<Affine3>) -> Result<Self> {
        if let Some(node) = model.node_joints().iter().position(|&joint| !worlds[joint].is_finite())
        {
            Err(format!("the world of node {node} is too large for f32"))?;
        }
        let mut palettes = Vec::new();
        for (i, skin) in model.skins().iter().enumerate() {
            let mut palette = vec![Affine3::IDENTITY; skin.joints().len()];
            rig::palette(&worlds, skin.joints(), skin.inverse_binds(), &mut palette)
                .context(format_args!("skin {i}"))?;
            palettes.push(palette);
        }
        Ok(Self { worlds, palettes })
    }
}
