//! What becomes of each joint of the target, worked out once for all clips.

use alloc::{vec, vec::Vec};

use super::align::Alignment;
use super::driver::Driver;
use super::figure::{Figure, MODEL};
use super::mirror;
use super::names::Sources;
use super::pairing::Pairing;
use crate::math::DQuat;
use crate::rig::RigError;

/// Each list has an item for each joint of the target.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// Its source stands in the target's model.
    pub pairing: Pairing,
    /// The source's joint whose channels serve as they are.
    pub copies: Vec<Option<usize>>,
    /// Whether a part that the clip leaves alone stays at the target's rest.
    pub keeps_rest: Vec<bool>,
    pub drivers: Vec<Option<Driver>>,
    /// The nearest joint above it that has a driver.
    pub driven_above: Vec<usize>,
    /// From the target's reference to the source's, in the model.
    pub turns: Vec<DQuat>,
    /// Whether translations and scales come along.
    pub stretches: Vec<bool>,
}

impl Plan {
    pub fn between(source: Figure, target: Figure, sources: Sources) -> Result<Self, RigError> {
        let mut pairing = Pairing::new(source, target, sources);
        let Some(same_rig) = pairing.as_same_rig() else {
            pairing.source.stand_in(pairing.placement())?;
            let stretches = pairing.has_same_proportions();
            return Ok(Self::new(pairing, &|_| true, stretches));
        };
        let is_copy = |joint: usize| pairing.is_below_hips[joint] || pairing.means_the_same(joint);
        let twins = pairing.sources.iter().enumerate();
        let copies = twins.map(|(joint, twin)| twin.filter(|_| is_copy(joint))).collect();

        pairing.source.stand_in(same_rig)?;
        let mut plan = Self { copies, ..Self::new(pairing, &|_| true, true) };
        let Pairing { sources, hips, is_below_hips, is_carrier, .. } = &plan.pairing;
        for (joint, driver) in plan.drivers.iter_mut().enumerate() {
            plan.keeps_rest[joint] = plan.copies[joint].is_none() || is_carrier[joint];
            if let Some(follows) = sources[joint].filter(|_| joint == *hips || is_below_hips[joint])
            {
                *driver = Some(Driver { follows, offset: DQuat::IDENTITY, line: None });
            }
        }
        Ok(plan)
    }

    pub fn mirror(figure: Figure, opposites: Sources) -> Result<Self, RigError> {
        let is_symmetric = mirror::symmetric_joints(&figure, &opposites);
        let mut pairing = Pairing::new(figure.clone(), figure, opposites);
        let reflection = mirror::reflection(&pairing.target, &pairing.sources, &is_symmetric);
        pairing.source.stand_in(reflection)?;
        let mut plan = Self::new(pairing, &|joint| is_symmetric[joint], true);
        for (joint, driver) in plan.drivers.iter().enumerate() {
            plan.copies[joint] = driver.is_none().then_some(joint);
        }
        Ok(plan)
    }

    fn new(pairing: Pairing, counts: &dyn Fn(usize) -> bool, stretches: bool) -> Self {
        let Alignment { turns, drivers, .. } = Alignment::new(&pairing, counts, stretches);
        let is_free = |joint: usize| {
            let above = pairing.above[joint];
            // In a rig with no legs, what hangs from the model's origin is as free as hips are.
            let hangs_from_origin = pairing.sources[above].is_some()
                && pairing.target.offset(MODEL, above).length() <= pairing.negligible;
            !pairing.is_below_hips[joint] || (hangs_from_origin && !pairing.is_carrier[MODEL])
        };
        let stretches = (0..turns.len()).map(|joint| stretches || is_free(joint)).collect();
        let (copies, keeps_rest) = (vec![None; turns.len()], vec![false; turns.len()]);
        let driven_above = pairing.target.nearest_above(&drivers);
        Self { pairing, copies, keeps_rest, drivers, driven_above, turns, stretches }
    }
}
