//! A skin's bones and the ground below them, seen by a camera that follows the body.

use kinetree::{Affine3, Vec2, Vec3};
use kinetree_gltf::{Model, Skin};
use kinetree_gltf_example::Result;

use crate::picture::{BLUE, Camera, GREEN, GREY, ORANGE, Picture, Style, circle};
use crate::svg::bounds;

/// A line between two joints of a skin, by their places in it.
struct Bone {
    ends: [usize; 2],
    is_body: bool,
}

/// Rigs hang their IK controls on the root, beside the body. The body is the largest such branch.
fn bones(model: &Model, skin: &Skin) -> Vec<Bone> {
    let parents = model.skeleton().parents();
    let mut places = vec![None; parents.len()];
    for (place, joint) in skin.joints().enumerate() {
        places[joint] = Some(place);
    }
    let (mut branches, mut sizes) = (vec![None; parents.len()], vec![0; parents.len()]);
    let mut bones = Vec::new();
    for (joint, parent) in parents.iter().map(|&parent| parent as usize).enumerate() {
        if let (Some(&Some(from)), Some(to)) = (places.get(parent), places[joint]) {
            let branch = branches[parent].unwrap_or(joint);
            branches[joint] = Some(branch);
            sizes[branch] += 1;
            bones.push(([from, to], branch, branch == joint));
        }
    }
    let body = (0..sizes.len()).max_by_key(|&branch| sizes[branch]);
    let bone = |(ends, branch, on_root): (_, _, bool)| Bone {
        ends,
        is_body: Some(branch) == body && !on_root,
    };
    bones.into_iter().map(bone).collect()
}

pub fn shoot(body: Vec3, line: &[Vec3]) -> Vec<Vec2> {
    // The camera is left-handed, and glTF is not.
    let mirror = Affine3::from_scale(Vec3::new(1.0, 1.0, -1.0));
    Camera::new(mirror.transform_point(body), Vec3::new(1.0, -0.15, 0.6)).shoot(mirror, line)
}

pub struct Figure {
    bones: Vec<Bone>,
    /// Each joint's place in the bind pose.
    bound: Vec<Vec3>,
    /// That of the bind pose in a picture.
    size: f32,
}

impl Figure {
    pub fn new(model: &Model, skin: &Skin) -> Result<Self> {
        let bones = bones(model, skin);
        if bones.is_empty() {
            Err("its skin has no bone to draw: no joint is the child of another")?;
        }
        let bound =
            skin.inverse_binds().iter().map(|inverse| Some(inverse.try_inverse()?.translation()));
        let bound: Vec<_> =
            bound.collect::<Option<_>>().ok_or("an inverse bind matrix is singular")?;
        let [low, high] = bounds(shoot(Vec3::ZERO, &bound).into_iter());
        Ok(Self { bones, bound, size: (high - low).max_element() })
    }

    /// A grid round the body, whose lines stay still in the world. `drop` puts a point on the ground, which is a plane.
    pub fn ground(&self, body: Vec3, drop: impl Fn(Vec3) -> Vec3) -> Picture {
        let cell = if self.size > 0.0 { self.size / 4.0 } else { 1.0 };
        let middle = (body / cell).round() * cell;
        let lines = (-4..=4_i8).flat_map(|i| {
            [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)].map(|(across, along)| {
                let ends =
                    [-5.0, 5.0].map(|end| middle + (across * f32::from(i) + along * end) * cell);
                shoot(body, &ends.map(&drop))
            })
        });
        let mut picture = Picture::default();
        picture.add(GREEN, Style::Backdrop, lines.collect());
        picture
    }

    /// From the skinning matrices alone: each carries its joint's place in the bind pose, like a vertex.
    pub fn draw(&self, body: Vec3, matrices: &[Affine3], mut picture: Picture) -> Picture {
        let skinned = |place: usize| matrices[place].transform_point(self.bound[place]);
        let lines = |is_body| -> Vec<_> {
            let chosen = self.bones.iter().filter(|bone| bone.is_body == is_body);
            chosen.map(|bone| shoot(body, &bone.ends.map(skinned))).collect()
        };
        let (ring, limbs) = (circle(0.012 * self.size, 8), lines(true));
        let joints = limbs.iter().map(|line| ring.iter().map(|&point| point + line[1]).collect());
        picture.add(GREY, Style::Faint, lines(false));
        picture.add(ORANGE, Style::Filled, joints.collect());
        picture.add(BLUE, Style::Line, limbs);
        picture
    }
}
