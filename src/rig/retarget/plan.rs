//! What becomes of each joint of the target, worked out once for all clips.

use alloc::vec::Vec;

use super::align::Alignment;
use super::body::Body;
use super::driver::Driver;
use super::figure::{Figure, MODEL};
use super::mirror;
use super::names::Sources;
use crate::math::DQuat;
use crate::rig::RigError;

#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// It stands in the target's model.
    pub source: Figure,
    pub target: Figure,
    pub joints: Vec<JointPlan>,
    /// A length that is as good as none in the target.
    pub negligible: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct JointPlan {
    /// The source's joint that it matches.
    pub twin: Option<usize>,
    /// The source's joint whose channels serve as they are.
    pub copies: Option<usize>,
    /// Whether a part that the clip leaves alone stays at the target's rest.
    pub keeps_rest: bool,
    pub driver: Option<Driver>,
    /// The nearest joint above it that has a driver, and the nearest that has a twin.
    pub driven_above: usize,
    pub matched_above: usize,
    /// From the target's reference to the source's, in the model.
    pub turn: DQuat,
    /// Whether translations and scales come along.
    pub stretches: bool,
}

impl Plan {
    pub fn between(mut source: Figure, target: Figure, sources: Sources) -> Result<Self, RigError> {
        let body = Body::new(&source, &target, sources);
        let same_rig = body.as_same_rig(&source, &target);
        let is_copy = |joint: usize| {
            body.is_below_hips[joint] || body.means_the_same(&source, &target, joint)
        };
        let copies: Vec<_> = (body.sources.iter().enumerate())
            .map(|(joint, twin)| twin.filter(|_| same_rig.is_some() && is_copy(joint)))
            .collect();

        source.stand_in(same_rig.unwrap_or_else(|| body.placement(&source, &target)))?;
        let stretches = same_rig.is_some() || body.has_same_proportions(&source, &target);
        let mut plan = Self::new(source, target, &body, &|_| true, stretches);
        for (index, joint) in plan.joints.iter_mut().enumerate().filter(|_| same_rig.is_some()) {
            joint.copies = copies[index];
            joint.keeps_rest = joint.copies.is_none() || body.is_carrier[index];
            if index == body.hips || body.is_below_hips[index] {
                joint.driver = joint.driver.map(|driver| match joint.twin {
                    Some(follows) => Driver { follows, offset: DQuat::IDENTITY, line: None },
                    None => driver,
                });
            }
        }
        Ok(plan)
    }

    pub fn mirror(target: Figure, opposites: Sources) -> Result<Self, RigError> {
        let is_symmetric = mirror::symmetric_joints(&target, &opposites);
        let body = Body::new(&target, &target, opposites);
        let mut source = target.clone();
        source.stand_in(mirror::reflection(&target, &body.sources, &is_symmetric))?;
        let mut plan = Self::new(source, target, &body, &|joint| is_symmetric[joint], true);
        for (index, joint) in plan.joints.iter_mut().enumerate() {
            joint.copies = joint.driver.is_none().then_some(index);
        }
        Ok(plan)
    }

    fn new(
        source: Figure,
        target: Figure,
        body: &Body,
        counts: &dyn Fn(usize) -> bool,
        stretches: bool,
    ) -> Self {
        let Alignment { turns, drivers, .. } =
            Alignment::new(&source, &target, body, counts, stretches);
        let negligible = body.negligible(&target);
        let mut joints: Vec<JointPlan> = Vec::new();
        for (joint, &parent) in target.parents.iter().enumerate() {
            let above = body.above[joint];
            // In a rig with no legs, what hangs from the model's origin is as free as hips are.
            let hangs_from_origin =
                body.sources[above].is_some() && target.offset(MODEL, above).length() <= negligible;
            let is_free =
                !body.is_below_hips[joint] || (hangs_from_origin && !body.is_carrier[MODEL]);
            joints.push(JointPlan {
                twin: body.sources[joint],
                copies: None,
                keeps_rest: false,
                driver: drivers[joint],
                driven_above: if drivers[parent].is_some() {
                    parent
                } else {
                    joints[parent].driven_above
                },
                matched_above: above,
                turn: turns[joint],
                stretches: stretches || is_free,
            });
        }
        Self { source, target, joints, negligible }
    }
}
