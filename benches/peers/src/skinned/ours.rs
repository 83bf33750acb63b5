//! The manual's programs for a character.

use kinetree::rig::{self, PoseLayer};
use kinetree::{Affine3, Dim3, Mat4, NodeId, Scene3, Transform3, solver};

use super::Contender;
use super::cast::{Cast, Cue};

pub fn to_glam(matrix: Mat4) -> glam::Mat4 {
    glam::Mat4::from_cols_array(&matrix.to_cols_array())
}

fn layers(cast: &Cast, cue: Cue) -> [PoseLayer<'_, Dim3>; 2] {
    [
        PoseLayer::clip(&cast.packed[cue.clips[0]], cue.time).with_weight(1.0 - cue.weight),
        PoseLayer::clip(&cast.packed[cue.clips[1]], cue.time).with_weight(cue.weight),
    ]
}

pub struct Packed {
    worlds: Vec<Vec<Affine3>>,
    palettes: Vec<Vec<Mat4>>,
}

impl Packed {
    pub fn new(cast: &Cast) -> Self {
        Self {
            worlds: cast.for_each(Affine3::IDENTITY, cast.joints()),
            palettes: cast.for_each(Mat4::IDENTITY, cast.skin_joints.len()),
        }
    }

    fn write_palette(&mut self, cast: &Cast, character: usize) {
        let (joints, out) = (cast.skin_joints.iter().copied(), &mut self.palettes[character]);
        rig::palette(&self.worlds[character], joints, &cast.inverse_binds, out).unwrap();
    }
}

impl Contender for Packed {
    fn frame(&mut self, cast: &Cast, character: usize, cue: Cue) {
        let worlds = &mut self.worlds[character];
        rig::mix_to_worlds(&layers(cast, cue), cast.skeleton.parents(), worlds).unwrap();
        self.write_palette(cast, character);
    }

    fn world(&self, character: usize, joint: usize) -> glam::Mat4 {
        to_glam(self.worlds[character][joint].into())
    }

    fn palette(&self, character: usize, entry: usize) -> glam::Mat4 {
        to_glam(self.palettes[character][entry])
    }
}

pub struct Unpacked {
    poses: [Vec<Transform3>; 2],
    out: Packed,
}

impl Unpacked {
    pub fn new(cast: &Cast) -> Self {
        Self { poses: [(); 2].map(|()| cast.skeleton.rest().to_vec()), out: Packed::new(cast) }
    }
}

impl Contender for Unpacked {
    fn frame(&mut self, cast: &Cast, character: usize, cue: Cue) {
        for (pose, clip) in self.poses.iter_mut().zip(cue.clips) {
            pose.copy_from_slice(cast.skeleton.rest());
            cast.clips[clip].sample(cue.time, pose).unwrap();
        }
        let [pose, other] = &mut self.poses;
        rig::blend(pose, other, cue.weight, None).unwrap();
        solver::solve(cast.skeleton.parents(), pose, &mut self.out.worlds[character]).unwrap();
        self.out.write_palette(cast, character);
    }

    fn world(&self, character: usize, joint: usize) -> glam::Mat4 {
        self.out.world(character, joint)
    }

    fn palette(&self, character: usize, entry: usize) -> glam::Mat4 {
        self.out.palette(character, entry)
    }
}

/// All the characters share one scene, which the program never solves.
pub struct InScene {
    scene: Scene3,
    pose: Vec<Transform3>,
    nodes: Vec<Vec<NodeId>>,
    skin_nodes: Vec<Vec<NodeId>>,
    palettes: Vec<Vec<Mat4>>,
}

impl InScene {
    pub fn new(cast: &Cast) -> Self {
        let (mut scene, skeleton) = (Scene3::new(), &cast.skeleton);
        let insert_character = |_| {
            let body = scene.insert(None, Transform3::IDENTITY).unwrap();
            skeleton.insert_into(&mut scene, Some(body)).unwrap()
        };
        let nodes: Vec<Vec<NodeId>> = (0..cast.characters()).map(insert_character).collect();
        let skin_nodes = (nodes.iter())
            .map(|nodes| cast.skin_joints.iter().map(|&joint| nodes[joint]).collect())
            .collect();
        let palettes = cast.for_each(Mat4::IDENTITY, cast.skin_joints.len());
        Self { scene, pose: skeleton.rest().to_vec(), nodes, skin_nodes, palettes }
    }
}

impl Contender for InScene {
    fn frame(&mut self, cast: &Cast, character: usize, cue: Cue) {
        rig::mix(&layers(cast, cue), &mut self.pose).unwrap();
        self.scene.set_locals(&self.nodes[character], &self.pose).unwrap();
        let (joints, out) = (&self.skin_nodes[character], &mut self.palettes[character]);
        rig::palette_from_scene(&self.scene, joints, &cast.inverse_binds, out).unwrap();
    }

    fn world(&self, character: usize, joint: usize) -> glam::Mat4 {
        to_glam(self.scene.world(self.nodes[character][joint]).unwrap().into())
    }

    fn palette(&self, character: usize, entry: usize) -> glam::Mat4 {
        to_glam(self.palettes[character][entry])
    }
}
