//! A list of joints, parents first: its storage, and how positions reach them.

#[cfg(feature = "alloc")]
use alloc::{string::String, vec::Vec};
use core::fmt::Debug;

#[cfg(feature = "alloc")]
use super::ik::Workspace;
use super::ik::{FixedWorkspace, HasRoom};
use super::{ChainError, Joint};
use crate::math::DVec3;

/// How many mimics may stand between a joint and the one that moves by itself.
const MIMIC_DEPTH: usize = 16;

/// What a [`Chain`](super::Chain) or a [robot](super::GenericRobot) keeps its joints in: an array, or
/// with `alloc` a `Vec`. Sealed.
#[allow(private_bounds, reason = "the private supertrait seals it")]
pub trait Joints: AsRef<[Joint]> + AsMut<[Joint]> + Clone + Storage {}

pub(crate) trait Storage {
    /// Of each link, and of its joint.
    type Names: AsRef<[[Self::Name; 2]]> + Clone + Debug + PartialEq;
    type Name: AsRef<str>;

    /// One item for each joint.
    fn scratch<T: Copy>(&self, item: T) -> impl AsMut<[T]>;

    /// Enough for one goal.
    fn workspace() -> impl HasRoom;
}

impl<const N: usize> Joints for [Joint; N] {}

impl<const N: usize> Storage for [Joint; N] {
    type Names = [[&'static str; 2]; N];
    type Name = &'static str;

    fn scratch<T: Copy>(&self, item: T) -> impl AsMut<[T]> {
        [item; N]
    }

    fn workspace() -> impl HasRoom {
        FixedWorkspace::<N, 1>::new()
    }
}

#[cfg(feature = "alloc")]
impl Joints for Vec<Joint> {}

#[cfg(feature = "alloc")]
impl Storage for Vec<Joint> {
    type Names = Vec<[String; 2]>;
    type Name = String;

    fn scratch<T: Copy>(&self, item: T) -> impl AsMut<[T]> {
        alloc::vec![item; self.len()]
    }

    fn workspace() -> impl HasRoom {
        Workspace::new()
    }
}

/// Checks the joints, and leads each to its position. Returns the number of positions.
pub(super) const fn wire(joints: &mut [Joint]) -> Result<usize, ChainError> {
    let (mut index, mut positions) = (0, 0);
    while index < joints.len() {
        let joint = &mut joints[index];
        if let Err(error) = joint.check(index) {
            return Err(error);
        }
        (joint.wiring.position, joint.wiring.is_mimicked) = (positions, false);
        positions += joint.is_independent() as usize;
        index += 1;
    }
    index = 0;
    while index < joints.len() {
        let (mut leader, mut multiplier, mut offset, mut depth) = (index, 1.0f64, 0.0f64, 0);
        while let Some((next, factor, shift)) = joints[leader].mimic() {
            if next >= joints.len() || joints[next].is_fixed() || depth == MIMIC_DEPTH {
                return Err(ChainError::InvalidMimic { joint: index });
            }
            (leader, multiplier, offset) = (next, multiplier * factor, multiplier * shift + offset);
            depth += 1;
        }
        if !(multiplier.is_finite() && offset.is_finite()) {
            return Err(ChainError::NonFinite);
        }
        joints[leader].wiring.is_mimicked |= leader != index;
        let position = joints[leader].wiring.position;
        let wiring = &mut joints[index].wiring;
        (wiring.leader, wiring.position) = (leader, position);
        (wiring.multiplier, wiring.offset) = (multiplier, offset);
        index += 1;
    }
    Ok(positions)
}

/// Gives each joint that has a position its rest, or on an error none.
pub(super) fn set_rest(joints: &mut [Joint], positions: &[f64]) -> Result<(), ChainError> {
    let expected = joints.iter().filter(|joint| joint.is_independent()).count();
    ChainError::check_length(expected, positions.len())?;
    ChainError::check_finite(positions.iter().all(|position| position.is_finite()))?;
    let joints = joints.iter_mut().filter(|joint| joint.is_independent());
    joints.zip(positions).for_each(|(joint, &position)| joint.rest = Some(position));
    Ok(())
}

/// Adds a joint's share to a column of the Jacobian.
pub(super) fn add_to_column(column: &mut [f64; 6], velocity: [DVec3; 2]) {
    let shares = velocity.map(|part| part.to_array());
    column.iter_mut().zip(shares.as_flattened()).for_each(|(sum, share)| *sum += share);
}
