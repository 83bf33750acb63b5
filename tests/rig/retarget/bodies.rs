//! People of several builds, a dance for them, and measures of how they move.

use std::array::from_fn;

use kinetree::motion::{Interpolation::Linear, Track};
use kinetree::rig::{Channel3, OwnedClip3, Skeleton3};
use kinetree::solver::NO_PARENT;
use kinetree::{Angle, Quat, Transform3, Vec3};

use crate::support::matrix::Matrix;

pub const KEYS: [f32; 4] = [0.0, 0.4, 0.7, 1.0];
/// At keys and between them.
pub const TIMES: [f32; 7] = [0.0, 0.13, 0.4, 0.55, 0.7, 0.91, 1.0];

#[derive(Clone, Debug)]
pub struct Joint {
    pub name: String,
    pub parent: String,
    /// In the model.
    pub place: Vec3,
    pub axes: Quat,
}

#[derive(Clone, Copy)]
pub struct Build {
    pub leg: f32,
    pub arm: f32,
    /// How far the arms hang below level, in degrees.
    pub droop: f32,
    pub spine: &'static [&'static str],
}

pub const ADULT: Build = Build { leg: 0.9, arm: 0.6, droop: 0.0, spine: &["spine"] };

pub fn person(Build { leg, arm, droop, spine }: Build) -> Vec<Joint> {
    let mut joints: Vec<Joint> = Vec::new();
    let mut add = |name: &str, parent: &str, offset: Vec3| {
        let above = joints.iter().find(|joint| joint.name == parent);
        let place = above.map_or(Vec3::ZERO, |joint| joint.place) + offset;
        joints.push(Joint {
            name: name.into(),
            parent: parent.into(),
            place,
            axes: Quat::IDENTITY,
        });
    };
    add("root", "", Vec3::ZERO);
    add("hips", "root", Vec3::Y * (leg * 1.1));
    let mut below = "hips";
    for &name in spine.iter().chain(&["chest"]) {
        add(name, below, Vec3::Y * (0.4 / (spine.len() + 1) as f32));
        below = name;
    }
    add("head", "chest", Vec3::Y * 0.25);
    for (side, x) in [("L", 1.0), ("R", -1.0)] {
        let (sin, cos) = droop.to_radians().sin_cos();
        let along = Vec3::new(x * cos, -sin, 0.0) * arm;
        let limbs = [
            ("arm", "chest".into(), Vec3::new(x * 0.2, 0.1, 0.0)),
            ("forearm", format!("arm.{side}"), along * 0.55),
            ("hand", format!("forearm.{side}"), along * 0.45),
            ("thigh", "hips".into(), Vec3::new(x * 0.1, -0.05 * leg, 0.0)),
            ("shin", format!("thigh.{side}"), Vec3::Y * (-0.5 * leg)),
            ("foot", format!("shin.{side}"), Vec3::Y * (-0.5 * leg)),
            ("toe", format!("foot.{side}"), Vec3::new(0.0, -0.05 * leg, 0.15)),
        ];
        for (name, parent, offset) in limbs {
            add(&format!("{name}.{side}"), &parent, offset);
        }
    }
    joints
}

/// The two ends of each bone of the limbs.
pub fn limb_bones() -> Vec<[String; 2]> {
    let bones = [
        ["arm", "forearm"],
        ["forearm", "hand"],
        ["thigh", "shin"],
        ["shin", "foot"],
        ["foot", "toe"],
    ];
    ["L", "R"].iter().flat_map(|side| bones.map(|b| b.map(|end| format!("{end}.{side}")))).collect()
}

pub fn skeleton(joints: &[Joint]) -> Skeleton3 {
    let parent = |joint: &Joint| joints.iter().position(|other| other.name == joint.parent);
    let local = |joint: &Joint| {
        let (place, axes) = parent(joint)
            .map_or((Vec3::ZERO, Quat::IDENTITY), |p| (joints[p].place, joints[p].axes));
        Transform3::from_translation(axes.inverse() * (joint.place - place))
            .with_rotation(axes.inverse() * joint.axes)
    };
    let parents: Vec<u32> =
        joints.iter().map(|j| parent(j).map_or(NO_PARENT, |p| p as u32)).collect();
    let skeleton = Skeleton3::new(parents, Vec::from_iter(joints.iter().map(local))).unwrap();
    skeleton.with_names(joints.iter().map(|joint| joint.name.as_str())).unwrap()
}

/// Every joint turns by up to a radian, and the hips move.
pub fn dance(skeleton: &Skeleton3, seed: f32) -> OwnedClip3 {
    let wave = |joint: usize, key: usize| {
        let phase = seed + 1.7 * joint as f32 + 2.3 * key as f32;
        Vec3::new((3.0 * phase).sin(), (5.0 * phase).sin(), (7.0 * phase).sin()) * 0.5
    };
    let (hips, rest) = (skeleton.find("hips").unwrap(), skeleton.rest());
    let places = from_fn::<_, 4, _>(|key| rest[hips].translation + wave(99, key));
    let turns: Vec<[Quat; 4]> = (0..rest.len())
        .map(|joint| from_fn(|key| rest[joint].rotation * Quat::from_scaled_axis(wave(joint, key))))
        .collect();
    let mut channels =
        vec![Channel3::translation(hips, Track::new(Linear, &KEYS, &places).unwrap())];
    for (joint, turns) in turns.iter().enumerate().skip(hips) {
        channels.push(Channel3::rotation(joint, Track::new(Linear, &KEYS, turns).unwrap()));
    }
    OwnedClip3::new(&channels).with_skeleton(skeleton).unwrap()
}

pub fn quarter_about(axis: Vec3) -> Quat {
    Quat::from_axis_angle(axis, Angle::QUARTER_TURN)
}

pub struct Posed<'a> {
    skeleton: &'a Skeleton3,
    worlds: Vec<Matrix>,
}

impl<'a> Posed<'a> {
    pub fn new(skeleton: &'a Skeleton3, pose: &[Transform3]) -> Self {
        let mut worlds: Vec<Matrix> = Vec::new();
        for (&parent, &local) in skeleton.parents().iter().zip(pose) {
            let above = worlds.get(parent as usize).copied().unwrap_or(Matrix::identity());
            worlds.push(above * Matrix::from(local));
        }
        Self { skeleton, worlds }
    }

    pub fn at(skeleton: &'a Skeleton3, clip: &OwnedClip3, time: f32) -> Self {
        let mut pose = skeleton.rest().to_vec();
        clip.sample(time, &mut pose).unwrap();
        Self::new(skeleton, &pose)
    }

    pub fn world(&self, name: &str) -> Matrix {
        self.worlds[self.skeleton.find(name).unwrap()]
    }

    pub fn place(&self, name: &str) -> [f64; 3] {
        self.world(name).column(3)
    }

    pub fn bone(&self, from: &str, to: &str) -> [f64; 3] {
        from_fn(|i| self.place(to)[i] - self.place(from)[i])
    }

    /// How the joint has turned in the model since the reference pose, whatever its own axes.
    pub fn turn(&self, name: &str) -> Matrix {
        let reference = Self::new(self.skeleton, self.skeleton.reference()).world(name);
        let mut turn = self.world(name) * reference.inverse().unwrap();
        (0..3).for_each(|row| turn.0[row][3] = 0.0);
        turn
    }
}

pub fn length(a: [f64; 3]) -> f64 {
    a.into_iter().fold(0.0, f64::hypot)
}

pub fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    length(from_fn(|i| a[i] - b[i]))
}

pub fn degrees_between(a: [f64; 3], b: [f64; 3]) -> f64 {
    let unit = |v: [f64; 3]| v.map(|x| x / length(v));
    (2.0 * (0.5 * distance(unit(a), unit(b))).asin()).to_degrees()
}
