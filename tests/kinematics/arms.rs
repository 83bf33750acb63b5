//! Arms of several kinds, with a float64 model of each.

use std::f64::consts::{PI, TAU};

use kinetree::kinematics::{Chain, Joint};
use kinetree::{Angle, DAffine3, DQuat, DTransform3, DVec3};

use crate::support::matrix::Matrix;

/// Rx(`alpha` degrees) · T(`a`, 0, `d`), then a turn about z or a slide along it.
#[derive(Clone, Copy)]
pub struct Link {
    a: f64,
    d: f64,
    alpha: f64,
    pub slides: bool,
    pub limits: (f64, f64),
}

#[derive(Clone)]
pub struct Arm {
    pub name: &'static str,
    pub links: Vec<Link>,
    tool: [f64; 3],
}

pub struct Random(pub u64);

impl Random {
    pub fn between(&mut self, (low, high): (f64, f64)) -> f64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        low + (high - low) * (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }
}

fn turn(a: f64, d: f64, alpha: f64, limits: (f64, f64)) -> Link {
    Link { a, d, alpha, slides: false, limits }
}

fn slide(a: f64, alpha: f64, limits: (f64, f64)) -> Link {
    Link { a, d: 0.0, alpha, slides: true, limits }
}

pub fn ur5(limit: f64) -> Arm {
    let links = [
        (0.0, 0.089159, 0.0),
        (0.0, 0.0, 90.0),
        (-0.425, 0.0, 0.0),
        (-0.39225, 0.10915, 0.0),
        (0.0, 0.09465, 90.0),
        (0.0, 0.0823, -90.0),
    ];
    Arm {
        name: "UR5",
        links: links.map(|(a, d, alpha)| turn(a, d, alpha, (-limit, limit))).to_vec(),
        tool: [0.0; 3],
    }
}

pub fn all() -> Vec<Arm> {
    let (wide, half) = ((-2.8973, 2.8973), (-1.7628, 1.7628));
    let panda = vec![
        turn(0.0, 0.333, 0.0, wide),
        turn(0.0, 0.0, -90.0, half),
        turn(0.0, 0.316, 90.0, wide),
        turn(0.0825, 0.0, 90.0, (-3.0718, -0.0698)),
        turn(-0.0825, 0.384, -90.0, wide),
        turn(0.0, 0.0, 90.0, (-0.0175, 3.7525)),
        turn(0.088, 0.0, 90.0, wide),
    ];
    let wrist =
        [turn(0.0, 0.0, 0.0, wide), turn(0.0, 0.0, -90.0, half), turn(0.0, 0.0, 90.0, wide)];
    let boom =
        [turn(0.0, 0.4, 0.0, wide), turn(0.0, 0.15, -90.0, wide), slide(0.0, 90.0, (0.3, 1.3))];
    let scara = vec![
        turn(0.0, 0.3, 0.0, (-2.3, 2.3)),
        turn(0.35, 0.0, 0.0, (-2.5, 2.5)),
        slide(0.25, 180.0, (0.0, 0.2)),
        turn(0.0, 0.0, 0.0, (-TAU, TAU)),
    ];
    let rail =
        [vec![slide(0.0, 90.0, (-5.0, 5.0)), turn(0.0, 0.3, -90.0, wide)], panda[1..6].to_vec()]
            .concat();
    let snake = (0..20)
        .map(|i| turn(0.1, 0.0, if i % 2 == 0 { 90.0 } else { -90.0 }, (-0.6, 0.6)))
        .collect();
    vec![
        ur5(PI),
        Arm { name: "Panda", links: panda, tool: [0.0, 0.0, 0.107] },
        Arm { name: "boom", links: [boom, wrist].concat(), tool: [0.02, 0.0, 0.2] },
        Arm { name: "SCARA", links: scara, tool: [0.03, 0.0, 0.1] },
        Arm { name: "rail", links: rail, tool: [0.0, 0.05, 0.1] },
        Arm { name: "wrist", links: wrist.to_vec(), tool: [0.0; 3] },
        Arm { name: "snake", links: snake, tool: [0.1, 0.0, 0.0] },
    ]
}

impl Arm {
    pub fn in_unit(&self, unit: f64) -> Self {
        let links = self.links.iter().map(|&link| {
            let factor = if link.slides { unit } else { 1.0 };
            Link {
                a: link.a * unit,
                d: link.d * unit,
                limits: (link.limits.0 * factor, link.limits.1 * factor),
                ..link
            }
        });
        Self {
            name: self.name,
            links: links.collect(),
            tool: self.tool.map(|length| length * unit),
        }
    }

    pub fn chain(&self) -> Chain<Vec<Joint>> {
        let joints = self.links.iter().map(|link| {
            let rotation = DQuat::from_rotation_x(Angle::from_degrees_f64(link.alpha));
            // Neither the rotation nor the axis needs unit length.
            let origin = DTransform3::from_translation(rotation * DVec3::new(link.a, 0.0, link.d))
                .with_rotation(rotation * 3.0);
            let joint = if link.slides { Joint::prismatic } else { Joint::revolute };
            joint(origin, DVec3::Z * 0.5).with_limits(link.limits.0, link.limits.1)
        });
        Chain::new(joints.collect(), DTransform3::from_translation(self.tool.into())).unwrap()
    }

    /// Each link's world, and then the tool's.
    pub fn model(&self, positions: &[f64]) -> Vec<Matrix> {
        let (mut world, mut worlds) = (Matrix::identity(), Vec::new());
        for (link, &position) in self.links.iter().zip(positions) {
            let motion = if link.slides {
                Matrix::translation([0.0, 0.0, position])
            } else {
                Matrix::rotation([0.0, 0.0, 1.0], position)
            };
            world = world
                * Matrix::rotation([1.0, 0.0, 0.0], link.alpha.to_radians())
                * Matrix::translation([link.a, 0.0, link.d])
                * motion;
            worlds.push(world);
        }
        [worlds, vec![world * Matrix::translation(self.tool)]].concat()
    }

    pub fn tip(&self, positions: &[f64]) -> DAffine3 {
        let tool = self.model(positions)[self.links.len()];
        DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(|column| tool.column(column)))
    }

    pub fn random(&self, random: &mut Random) -> Vec<f64> {
        self.links.iter().map(|link| random.between(link.limits)).collect()
    }

    pub fn middle(&self) -> Vec<f64> {
        self.links.iter().map(|link| (link.limits.0 + link.limits.1) / 2.0).collect()
    }

    pub fn allows(&self, positions: &[f64]) -> bool {
        self.links
            .iter()
            .zip(positions)
            .all(|(link, position)| (link.limits.0..=link.limits.1).contains(position))
    }
}
