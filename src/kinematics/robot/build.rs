//! From a list of links to a robot.

#[cfg(feature = "alloc")]
use alloc::{string::String, vec::Vec};

#[cfg(feature = "alloc")]
use super::generic::Robot;
use super::generic::{FixedRobot, Size};
use crate::float::in_f64::max;
use crate::kinematics::joint::BASE;
use crate::kinematics::joints::wire;
use crate::kinematics::{ChainError, Joint};
use crate::math::{DTransform3, DVec3};

/// One link of a [robot](super::GenericRobot), with the joint that carries it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link<'a> {
    names: [&'a str; 2],
    parent: Option<usize>,
    joint: Joint,
}

impl<'a> Link<'a> {
    /// The first link, which does not move.
    pub const fn root(name: &'a str) -> Self {
        Self { names: [name, ""], parent: None, joint: Joint::fixed(DTransform3::IDENTITY) }
    }

    /// A link on `joint`, which is mounted on the link of index `parent`. The joint takes the link's name.
    pub const fn new(name: &'a str, parent: usize, joint: Joint) -> Self {
        Self { names: [name; 2], parent: Some(parent), joint }
    }

    /// This link with another name for its joint.
    #[must_use]
    pub const fn with_joint_name(self, name: &'a str) -> Self {
        Self { names: [self.names[0], name], ..self }
    }
}

impl<const N: usize> FixedRobot<N> {
    /// The root comes first, and each parent before its children.
    ///
    /// # Errors
    /// [`ChainError::InvalidParent`], and those of [`Chain::new`](crate::kinematics::Chain::new).
    pub const fn new(links: [Link<'static>; N]) -> Result<Self, ChainError> {
        let (mut joints, mut names) = ([Link::root("").joint; N], [[""; 2]; N]);
        let mut index = 0;
        while index < N {
            (joints[index], names[index]) = (links[index].joint, links[index].names);
            index += 1;
        }
        match connect(&links, &mut joints) {
            Ok(size) => Ok(Self { joints, names, size }),
            Err(error) => Err(error),
        }
    }
}

#[cfg(feature = "alloc")]
impl Robot {
    /// The root comes first, and each parent before its children.
    ///
    /// # Errors
    /// [`ChainError::InvalidParent`], and those of [`Chain::new`](crate::kinematics::Chain::new).
    pub fn new(links: &[Link<'_>]) -> Result<Self, ChainError> {
        let mut joints: Vec<Joint> = links.iter().map(|link| link.joint).collect();
        let size = connect(links, &mut joints)?;
        Ok(Self {
            joints,
            names: links.iter().map(|link| link.names.map(String::from)).collect(),
            size,
        })
    }
}

const fn connect(links: &[Link<'_>], joints: &mut [Joint]) -> Result<Size, ChainError> {
    let mut size = match wire(joints) {
        Ok(positions) => Size { positions, extent: 0.0, gain: 0.0 },
        Err(error) => return Err(error),
    };
    let mut link = 0;
    while link < links.len() {
        let joint = &mut joints[link];
        joint.wiring.parent = match links[link].parent {
            None if link == 0 => BASE,
            Some(parent) if parent < link => parent,
            _ => return Err(ChainError::InvalidParent { link }),
        };
        let DVec3 { x, y, z } = joint.origin.translation;
        size.extent += x.abs() + y.abs() + z.abs() + joint.wiring.offset.abs();
        size.gain += max(joint.wiring.multiplier.abs(), 1.0);
        link += 1;
    }
    Ok(size)
}
