//! A skeleton's two sides, and the plane between them.

use alloc::string::String;
use alloc::vec::Vec;

use super::figure::{Figure, Frame, MODEL};
use super::names::{Sources, count_matches, match_by, named, no_sources};
use super::sides::{side_of, swapped};
use crate::math::{DAffine3, DQuat, DVec3};
use crate::rig::{JointNames, RetargetError};

/// Each joint's opposite. A joint of the middle is its own, and one that only one side has gets none.
pub(super) fn opposites(figure: &Figure) -> Result<Sources, RetargetError> {
    let as_left = |side: usize, name: &str| match side_of(name) {
        Some(0) if side == 0 => name.into(),
        Some(1) if side == 1 => swapped(name),
        _ => String::new(),
    };
    let (names, mut lefts) = ([&figure.names[..]; 2], no_sources(figure.names.len()));
    match_by(names, &mut lefts, as_left)?;
    // Some exporters end each name with the node's own number.
    match_by(names, &mut lefts, |side, name| {
        as_left(side, name).trim_end_matches(char::is_numeric).to_lowercase()
    })?;

    let mut opposites = lefts.clone();
    for (right, left) in lefts.iter().enumerate() {
        left.inspect(|&left| opposites[left] = Some(right));
    }
    if count_matches(&opposites) == 0 {
        return Err(RetargetError::NoSides(JointNames::of(named(&figure.names))));
    }
    for joint in figure.joints() {
        let parent = figure.parents[joint];
        if opposites[parent] == Some(parent) && side_of(&figure.names[joint]).is_none() {
            opposites[joint] = Some(joint);
        }
    }
    Ok(opposites)
}

/// Whether each joint has an opposite, or is above one that has. Others, such as a lock of hair on
/// one side, say nothing of how the body stands.
pub(super) fn symmetric_joints(figure: &Figure, opposites: &Sources) -> Vec<bool> {
    let is_sided =
        |(joint, other): (usize, &Option<usize>)| other.is_some_and(|other| other != joint);
    let mut is_symmetric: Vec<bool> = opposites.iter().enumerate().map(is_sided).collect();
    for joint in figure.joints().rev() {
        is_symmetric[figure.parents[joint]] |= is_symmetric[joint];
    }
    is_symmetric
}

/// The reflection that best takes each joint to its opposite.
pub(super) fn reflection(figure: &Figure, opposites: &Sources, is_symmetric: &[bool]) -> Frame {
    let pairs = || {
        let joints = figure.joints().filter(|&joint| is_symmetric[joint]);
        joints.map(|joint| (joint, opposites[joint].unwrap_or(joint)))
    };
    let sum = |term: &dyn Fn(usize, usize) -> DVec3| {
        pairs().fold(DVec3::ZERO, |sum, (joint, other)| sum + term(joint, other))
    };
    let centre = sum(&|joint, _| figure.place(joint)) / pairs().count() as f64;
    let is_left = |joint: usize| joint != MODEL && side_of(&figure.names[joint]) == Some(0);
    let across =
        sum(&|joint, other| if is_left(joint) { figure.offset(other, joint) } else { DVec3::ZERO });

    let about = |normal: DVec3| {
        let [x, y, z] = [DVec3::X, DVec3::Y, DVec3::Z].map(|axis| axis.reflect(normal));
        Frame {
            affine: DAffine3::from_cols(x, y, z, centre - centre.reflect(normal)),
            rotation: DQuat::from_xyzw(normal.x, normal.y, normal.z, 0.0),
        }
    };
    let misfit = |frame: &Frame| {
        let miss = |(joint, other)| {
            frame.affine.transform_point(figure.place(joint)) - figure.place(other)
        };
        pairs().map(|pair| miss(pair).length_squared()).sum::<f64>()
    };
    // Most models are built square to their axes, so a slanted plane must fit much better.
    let slanted = across.normalize_or(DVec3::X);
    let planes = [(DVec3::X, 1.0), (DVec3::Z, 1.0), (DVec3::Y, 1.0), (slanted, 16.0)];
    let scored =
        planes.map(|(normal, handicap)| (about(normal), misfit(&about(normal)) * handicap));
    scored.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(Frame::IDENTITY, |best| best.0)
}
