//! Branching robots, each with a float64 model.

use kinetree::kinematics::{Joint, Link, Robot};
use kinetree::{DAffine3, DQuat, DTransform3, DVec3};

use crate::arms::Random;
use crate::support::matrix::Matrix;

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    Fixed,
    Turn,
    Slide,
}

#[derive(Clone, Copy)]
pub struct Part {
    pub parent: usize,
    pub place: [f64; 3],
    /// An axis times an angle.
    pub tilt: [f64; 3],
    pub motion: Motion,
    pub axis: [f64; 3],
    pub limits: (f64, f64),
    pub mimic: Option<(usize, f64, f64)>,
}

/// Part `i` is link `i + 1`.
pub struct Body(pub Vec<Part>);

pub const SPEED: f64 = 3.0;
pub const HANDS: [usize; 2] = [11, 19];

/// A waist of three joints, and two arms of seven with a fixed hand.
pub fn torso() -> Body {
    let (x, y, z) = ([1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]);
    let turn = |parent, place, axis, limits| Part {
        parent,
        place,
        tilt: [0.0; 3],
        motion: Motion::Turn,
        axis,
        limits,
        mimic: None,
    };
    let mut parts = vec![
        turn(0, [0.0; 3], z, (-2.6, 2.6)),
        turn(1, [0.0, 0.0, 0.03], x, (-0.5, 0.5)),
        turn(2, [0.0, 0.0, 0.02], y, (-0.5, 0.5)),
    ];
    for side in [1.0, -1.0] {
        let (at, roll) = (parts.len(), if side > 0.0 { (-1.6, 2.2) } else { (-2.2, 1.6) });
        parts.extend([
            Part {
                tilt: [0.3 * side, 0.0, 0.0],
                ..turn(3, [0.0, 0.1 * side, 0.25], y, (-3.0, 2.6))
            },
            turn(at + 1, [0.0, 0.04 * side, -0.01], x, roll),
            turn(at + 2, [0.0, 0.01 * side, -0.1], z, (-2.6, 2.6)),
            turn(at + 3, [0.02, 0.0, -0.08], y, (-1.0, 2.1)),
            turn(at + 4, [0.1, 0.0, -0.01], x, (-2.0, 2.0)),
            turn(at + 5, [0.04, 0.0, 0.0], y, (-1.6, 1.6)),
            turn(at + 6, [0.05, 0.0, 0.0], z, (-1.6, 1.6)),
            Part { motion: Motion::Fixed, ..turn(at + 7, [0.04, 0.0, 0.0], z, (0.0, 0.0)) },
        ]);
    }
    Body(parts)
}

/// Every kind of joint on any axis, with mimics of earlier and later joints and of other mimics.
pub fn random_tree(random: &mut Random, count: usize) -> Body {
    let mut parts: Vec<Part> = Vec::new();
    for index in 0..count {
        let mut vector = || [(); 3].map(|()| random.between((-1.0, 1.0)));
        let (place, tilt, any_axis) = (vector(), vector(), vector());
        let mut pick = |count: usize| random.between((0.0, count as f64)) as usize;
        parts.push(Part {
            parent: index - pick(3).min(index),
            place,
            tilt: [tilt, [0.0; 3]][pick(2)],
            motion: [Motion::Fixed, Motion::Slide, Motion::Turn, Motion::Turn][pick(4)],
            axis: [any_axis, [-2.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, -1.0]][pick(4)],
            limits: (-9.0, 9.0),
            mimic: None,
        });
    }
    let moving: Vec<usize> = (0..count).filter(|&i| parts[i].motion != Motion::Fixed).collect();
    for [mimic, leader] in [[0, 3], [4, 0], [5, 2]].into_iter().filter(|_| moving.len() > 5) {
        parts[moving[mimic]].mimic = Some((moving[leader] + 1, random.between((-1.5, -0.5)), 0.25));
    }
    Body(parts)
}

impl Body {
    pub fn robot(&self) -> Robot {
        let names: Vec<String> = (1..=self.0.len()).map(|link| format!("link {link}")).collect();
        let links = self.0.iter().zip(&names).map(|(part, name)| {
            let origin = DTransform3::from_translation(part.place.into())
                .with_rotation(DQuat::from_scaled_axis(part.tilt.into()));
            let joint = match part.motion {
                Motion::Fixed => Joint::fixed(origin),
                Motion::Turn => Joint::revolute(origin, part.axis.into()),
                Motion::Slide => Joint::prismatic(origin, part.axis.into()),
            };
            let joint = joint.with_limits(part.limits.0, part.limits.1).with_speed_limit(SPEED);
            let joint = part
                .mimic
                .map_or(joint, |(leader, factor, offset)| joint.with_mimic(leader, factor, offset));
            Link::new(name, part.parent, joint)
        });
        Robot::new(&Vec::from_iter([Link::root("root")].into_iter().chain(links))).unwrap()
    }

    pub fn free(&self) -> impl Iterator<Item = &Part> {
        self.0.iter().filter(|part| part.motion != Motion::Fixed && part.mimic.is_none())
    }

    pub fn random(&self, random: &mut Random) -> Vec<f64> {
        self.free().map(|part| random.between(part.limits)).collect()
    }

    pub fn allows(&self, positions: &[f64]) -> bool {
        self.free()
            .zip(positions)
            .all(|(part, position)| (part.limits.0..=part.limits.1).contains(position))
    }

    /// The position of a link's own joint.
    pub fn value(&self, link: usize, positions: &[f64]) -> f64 {
        let part = &self.0[link - 1];
        match (part.mimic, self.free().position(|free| std::ptr::eq(free, part))) {
            (Some((leader, factor, offset)), _) => factor * self.value(leader, positions) + offset,
            (_, index) => index.map_or(0.0, |index| positions[index]),
        }
    }

    pub fn model(&self, positions: &[f64]) -> Vec<Matrix> {
        let length = |vector: [f64; 3]| vector.into_iter().fold(0.0, f64::hypot);
        let mut worlds = vec![Matrix::identity()];
        for part in &self.0 {
            let value = self.value(worlds.len(), positions);
            let motion = match part.motion {
                Motion::Slide => {
                    Matrix::translation(part.axis.map(|x| x * value / length(part.axis)))
                }
                _ => Matrix::rotation(part.axis, value),
            };
            worlds.push(
                worlds[part.parent]
                    * Matrix::translation(part.place)
                    * Matrix::rotation(part.tilt, length(part.tilt))
                    * motion,
            );
        }
        worlds
    }

    pub fn pose(&self, link: usize, positions: &[f64]) -> DAffine3 {
        let world = self.model(positions)[link];
        DAffine3::from_cols_array_2d(&[0, 1, 2, 3].map(|column| world.column(column)))
    }

    pub fn place(&self, link: usize, positions: &[f64]) -> DVec3 {
        self.pose(link, positions).translation()
    }
}

pub fn largest_move(from: &[f64], to: &[f64]) -> f64 {
    from.iter().zip(to).map(|(from, to)| (to - from).abs()).fold(0.0, f64::max)
}
