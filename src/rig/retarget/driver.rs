//! How a joint of the target gets its rotation in the model from the source's pose.

use alloc::vec::Vec;

use super::figure::{Figure, Frame};
use crate::math::{DQuat, DVec3};

/// A place on the source, `part` of the way from one joint to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub joints: [usize; 2],
    pub part: f64,
}

impl Point {
    pub const fn at(joint: usize) -> Self {
        Self { joints: [joint; 2], part: 0.0 }
    }

    pub fn place(self, frame: &dyn Fn(usize) -> Frame) -> DVec3 {
        let [from, to] = self.joints.map(|joint| frame(joint).place());
        from.lerp(to, self.part)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Driver {
    /// The source's joint that it turns with.
    pub follows: usize,
    /// The target's axes in that joint's.
    pub offset: DQuat,
    /// The bone also swings as the line between these does, where that bends away from `follows`.
    pub line: Option<[Point; 2]>,
}

impl Driver {
    pub fn rotation(&self, source: &Figure, frame: &dyn Fn(usize) -> Frame) -> DQuat {
        let rotation = frame(self.follows).rotation;
        let Some([from, to]) = self.line else { return rotation * self.offset };
        let line = |frame: &dyn Fn(usize) -> Frame| to.place(frame) - from.place(frame);
        let turn = rotation * source.frames[self.follows].rotation.inverse();
        let carried = turn * line(&|joint| source.frames[joint]);
        source.swing(carried, line(frame)) * rotation * self.offset
    }

    /// The source's joints that it reads.
    pub fn joints(&self) -> Vec<usize> {
        let ends = self.line.iter().flatten().flat_map(|point| point.joints);
        ends.chain([self.follows]).collect()
    }
}
