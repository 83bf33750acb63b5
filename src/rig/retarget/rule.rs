//! One part of one joint of the target, as a function of a few of the source's locals.

use alloc::vec::Vec;

use super::driver::Driver;
use super::figure::{Figure, Frame, MODEL, half_turn_in};
use super::pairing::Pairing;
use super::plan::Plan;
use crate::math::{DMat3, DQuat, DTransform3, DVec3};
use crate::rig::clip::channel::{ROTATION, SCALE, TRANSLATION};

/// A joint of the source, its part, and whether a line between that part's keys maps to a line.
type Input = (usize, usize, bool);

pub(super) struct Rule<'a> {
    plan: &'a Plan,
    pub joint: usize,
    pub part: usize,
    formula: Formula,
    /// The source's joints that it reads, parents first. The first stands in its reference pose.
    pub span: Vec<usize>,
    /// The parts of those that count.
    pub inputs: Vec<Input>,
}

enum Formula {
    /// The part is that of the target's reference.
    Still,
    Translation {
        twin: usize,
        above: usize,
        into_parent: DMat3,
    },
    Rotation {
        driver: Driver,
        above: Driver,
    },
    Scale {
        twin: usize,
        offset: DQuat,
    },
}

impl<'a> Rule<'a> {
    pub fn new(plan: &'a Plan, joint: usize, part: usize) -> Self {
        let source = &plan.pairing.source;
        let formula = Self::formula(plan, joint, part).unwrap_or(Formula::Still);
        let mut inputs = Vec::new();
        let read = match formula {
            Formula::Still => Vec::from([MODEL]),
            Formula::Translation { twin, above, .. } => {
                add_places(&mut inputs, source, &[twin, above], true);
                if source.span(&[twin, above])[0] != above {
                    inputs.push((above, ROTATION, false));
                }
                Vec::from([twin, above])
            }
            Formula::Rotation { driver, above } => {
                let path = source.span(&[driver.follows, above.follows]);
                inputs.extend(path[1..].iter().map(|&joint| (joint, ROTATION, true)));
                for driver in [driver, above].iter().filter(|driver| driver.line.is_some()) {
                    add_places(&mut inputs, source, &driver.joints(), false);
                    let path = source.span(&driver.joints());
                    let to_followed = source.span(&[path[0], driver.follows]);
                    inputs.extend(to_followed[1..].iter().map(|&joint| (joint, ROTATION, false)));
                }
                inputs.retain(|&(_, part, _)| part != SCALE);
                [driver.joints(), above.joints()].concat()
            }
            Formula::Scale { twin, .. } => {
                inputs.push((twin, SCALE, true));
                Vec::from([twin, source.parents[twin]])
            }
        };
        // Of two entries for one part, the one that does not keep lines comes first.
        inputs.sort_unstable();
        inputs.dedup_by_key(|&mut (joint, part, _)| (joint, part));
        Self { plan, joint, part, formula, span: source.span(&read), inputs }
    }

    fn formula(plan: &Plan, joint: usize, part: usize) -> Option<Formula> {
        let Pairing { target, sources, above, .. } = &plan.pairing;
        let twin = sources[joint].filter(|_| plan.stretches[joint]);
        Some(match part {
            TRANSLATION => {
                let turn_back = DMat3::from_quat(plan.turns[above[joint]].inverse());
                let parent = target.frames[target.parents[joint]].affine.matrix3();
                let into_parent = parent.try_inverse()? * turn_back;
                Formula::Translation { twin: twin?, above: sources[above[joint]]?, into_parent }
            }
            ROTATION => Formula::Rotation {
                driver: plan.drivers[joint]?,
                above: plan.drivers[plan.driven_above[joint]]?,
            },
            _ => Formula::Scale { twin: twin?, offset: plan.drivers[joint]?.offset },
        })
    }

    /// The joint's reference, with this part set from the locals of [`span`](Self::span).
    pub fn apply(&self, locals: &[DTransform3]) -> DTransform3 {
        let Pairing { source, target, .. } = &self.plan.pairing;
        let reference = target.reference[self.joint];
        let at = |joint: usize| self.span.partition_point(|&other| other < joint);
        let mut frames = Vec::from([source.frames[self.span[0]]]);
        for (&joint, local) in self.span.iter().zip(locals).skip(1) {
            let scale = source.reference[joint].scale;
            let is_rigid = matches!(self.formula, Formula::Rotation { .. });
            let local = if is_rigid { local.with_scale(scale) } else { *local };
            frames.push(frames[at(source.parents[joint])].child(&local, scale));
        }
        let frame = |joint: usize| -> Frame { frames[at(joint)] };
        match self.formula {
            Formula::Still => reference,
            Formula::Translation { twin, above, into_parent } => {
                let turn_back = source.frames[above].rotation * frame(above).rotation.inverse();
                let moved = turn_back * (frame(twin).place() - frame(above).place())
                    - source.offset(above, twin);
                reference.with_translation(reference.translation + into_parent * moved)
            }
            Formula::Rotation { driver, above } => {
                let [top, parent] =
                    [self.plan.driven_above[self.joint], target.parents[self.joint]];
                let between =
                    target.frames[top].rotation.inverse() * target.frames[parent].rotation;
                let parent = above.rotation(source, &frame) * between;
                let rotation = parent.inverse() * driver.rotation(source, &frame);
                reference.with_rotation(
                    (rotation * half_turn_in(reference.scale).inverse()).normalize_or_identity(),
                )
            }
            Formula::Scale { twin, offset } => {
                let (scale, usual) =
                    (locals[at(twin)].scale.to_array(), source.reference[twin].scale.to_array());
                // Each of the target's axes takes the factor of the source's axis that is nearest.
                let factor = |axis: DVec3, own: f64| {
                    let along = (offset * axis).abs().to_array();
                    let i = (0..3).max_by(|&a, &b| along[a].total_cmp(&along[b])).unwrap_or(0);
                    if usual[i] == 0.0 { scale[i] } else { own * (scale[i] / usual[i]) }
                };
                let DVec3 { x, y, z } = reference.scale;
                reference.with_scale(DVec3::new(
                    factor(DVec3::X, x),
                    factor(DVec3::Y, y),
                    factor(DVec3::Z, z),
                ))
            }
        }
    }
}

/// Adds all that moves these joints' places apart: the translations between them, and the rest of each parent.
fn add_places(inputs: &mut Vec<Input>, source: &Figure, joints: &[usize], is_linear: bool) {
    let span = source.span(joints);
    for &joint in &span[1..] {
        inputs.push((joint, TRANSLATION, is_linear));
        let parent = source.parents[joint];
        if parent != span[0] {
            inputs.extend([(parent, ROTATION, false), (parent, SCALE, is_linear)]);
        }
    }
}
