//! A `<joint>`'s type, origin, axis and limits, with URDF's defaults.

use kinetree::kinematics::Joint;
use kinetree::{Angle, DQuat, DTransform3, DVec3, EulerRot};

use crate::element::Element;
use crate::error::{ErrorKind, Result, quoted};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Version {
    V1_0,
    /// An origin may have a quaternion.
    V1_1,
    /// A position limit that is left out is infinite.
    V1_2,
}

impl Version {
    pub(crate) fn of(robot: &Element) -> Result<Self> {
        match robot.text("version")?.as_deref().map(str::trim) {
            None | Some("1" | "1.0") => Ok(Self::V1_0),
            Some("1.1") => Ok(Self::V1_1),
            Some("1.2") => Ok(Self::V1_2),
            Some(other) => {
                let message = format!("URDF version {} is not 1.0, 1.1 or 1.2", quoted(other));
                Err(robot.error(ErrorKind::Unsupported, message))
            }
        }
    }
}

/// All but its mimic, which needs the order of the links.
pub(crate) fn read(source: &Element, version: Version) -> Result<Joint> {
    let origin = source.part("origin").map(|origin| read_origin(origin, version));
    let origin = origin.transpose()?.unwrap_or(DTransform3::IDENTITY);
    let limited = |joint| with_range(joint, source.required_part("limit")?, version);
    let joint = match &*source.required("type")? {
        "fixed" => return Ok(Joint::fixed(origin)),
        "continuous" => Joint::continuous(origin, read_axis(source)?),
        "revolute" => limited(Joint::revolute(origin, read_axis(source)?))?,
        "prismatic" => limited(Joint::prismatic(origin, read_axis(source)?))?,
        kind @ ("floating" | "planar") => {
            let advice = "make it fixed, or write it as prismatic and continuous joints";
            let message = format!("a {kind} joint is not supported; {advice}");
            return Err(source.error(ErrorKind::Unsupported, message));
        }
        other => {
            let known = "fixed, revolute, continuous or prismatic";
            let message = format!("its type is {}, and must be {known}", quoted(other));
            return Err(source.error(ErrorKind::InvalidJoint, message));
        }
    };
    source.part("limit").map_or(Ok(joint), |limit| with_speed(joint, limit))
}

fn read_origin(origin: &Element, version: Version) -> Result<DTransform3> {
    let invalid = |message| Err(origin.error(ErrorKind::InvalidJoint, message));
    let rotation = match (origin.finite("rpy")?, origin.finite("quat_xyzw")?) {
        (None, None) => DQuat::IDENTITY,
        (Some(angles), None) => {
            let [roll, pitch, yaw] = angles.map(Angle::from_radians_f64);
            DQuat::from_euler(EulerRot::ZYX, yaw, pitch, roll)
        }
        (Some(_), Some(_)) => return invalid("its origin has both rpy and quat_xyzw"),
        // ROS would leave the rotation out, which the author cannot have meant.
        _ if version == Version::V1_0 => {
            return invalid(r#"quat_xyzw needs <robot version="1.1">"#);
        }
        (None, Some([0.0, 0.0, 0.0, 0.0])) => return invalid("its quaternion is all zeros"),
        (None, Some(parts)) => DQuat::from_array(parts),
    };
    let translation = origin.finite("xyz")?.map_or(DVec3::ZERO, DVec3::from_array);
    Ok(DTransform3 { translation, rotation, ..DTransform3::IDENTITY })
}

fn read_axis(source: &Element) -> Result<DVec3> {
    let Some(axis) = source.part("axis") else { return Ok(DVec3::X) };
    match axis.finite("xyz")? {
        Some([0.0, 0.0, 0.0]) => Err(axis.error(ErrorKind::InvalidJoint, "its axis is zero")),
        parts => Ok(parts.map_or(DVec3::X, DVec3::from_array)),
    }
}

fn with_range(joint: Joint, limit: &Element, version: Version) -> Result<Joint> {
    let (least, most) =
        if version == Version::V1_2 { (f64::NEG_INFINITY, f64::INFINITY) } else { (0.0, 0.0) };
    let lower = limit.bound("lower")?.unwrap_or(least);
    let upper = limit.bound("upper")?.unwrap_or(most);
    if lower > upper || lower == f64::INFINITY || upper == f64::NEG_INFINITY {
        let message = format!("no position is between lower={lower:?} and upper={upper:?}");
        return Err(limit.error(ErrorKind::InvalidJoint, message));
    }
    Ok(joint.with_limits(lower, upper))
}

fn with_speed(joint: Joint, limit: &Element) -> Result<Joint> {
    match limit.bound("velocity")? {
        // Exporters write zero for a field that was not filled in.
        None | Some(0.0) => Ok(joint),
        Some(speed) if speed > 0.0 => Ok(joint.with_speed_limit(speed)),
        Some(speed) => {
            let message = format!("velocity={speed:?} is negative; for no speed limit, write 0");
            Err(limit.error(ErrorKind::InvalidJoint, message))
        }
    }
}
