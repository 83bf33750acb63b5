//! The chain between two links.

use super::generic::GenericRobot;
use crate::kinematics::joint::BASE;
use crate::kinematics::{Chain, ChainError, Joints};
use crate::math::rigid::Rigid;

impl<J: Joints> GenericRobot<J> {
    /// The chain whose base is the link `base` and whose tool is the link `tool`. The way may lead up the
    /// tree and down again, as from a foot to a hand.
    ///
    /// It has the moving joints on that way, in that order, and their positions mean what they do in the robot.
    /// A mimic whose leader is not on the way gets a position of its own.
    ///
    /// # Errors
    /// [`ChainError::LinkOutOfRange`], and [`ChainError::NonFinite`] if an origin overflows.
    #[doc(alias = "getChain")]
    pub fn chain(&self, base: usize, tool: usize) -> Result<Chain<J>, ChainError> {
        self.check_link(base).and(self.check_link(tool))?;
        let (ours, mut way) = (self.joints(), self.joints.scratch(0));
        let way = way.as_mut();
        // Parents come first, so the later of two links is not the other's ancestor.
        let (mut ends, mut ups, mut first_down) = ([base, tool], 0, way.len());
        while ends[0] != ends[1] {
            let side = usize::from(ends[1] > ends[0]);
            (ups, first_down) = (ups + 1 - side, first_down - side);
            way[[ups.wrapping_sub(1), first_down][side]] = ends[side];
            ends[side] = ours[ends[side]].wiring.parent;
        }
        let steps = way[..ups].iter().map(|&link| (link, true));
        let steps = steps.chain(way[first_down..].iter().map(|&link| (link, false)));

        let (mut storage, mut moved_to) = (self.joints.clone(), self.joints.scratch(BASE));
        let (joints, moved_to) = (storage.as_mut(), moved_to.as_mut());
        let (mut length, mut pending) = (0, Rigid::IDENTITY);
        for (link, is_up) in steps.clone() {
            let joint = &ours[link];
            if !is_up {
                pending = pending.then(joint.origin);
            }
            if !joint.is_fixed() {
                joints[length] =
                    joint.remounted(pending, if is_up { -joint.axis() } else { joint.axis() });
                (moved_to[link], length, pending) = (length, length + 1, Rigid::IDENTITY);
            }
            if is_up {
                pending = pending.then(joint.origin.inverse());
            }
        }

        // The joint of the chain that stands for each leader, with that one's multiplier and offset.
        let mut stand_ins = self.joints.scratch(None);
        for (link, _) in steps.filter(|&(link, _)| ours[link].mimic().is_some()) {
            let (wiring, index) = (ours[link].wiring, moved_to[link]);
            let stand_in = &mut stand_ins.as_mut()[wiring.leader];
            let leader =
                Some((moved_to[wiring.leader], 1.0, 0.0)).filter(|leader| leader.0 != BASE);
            if let Some((leader, multiplier, offset)) = leader.or(*stand_in) {
                let ratio = wiring.multiplier / multiplier;
                joints[index] =
                    joints[index].with_mimic(leader, ratio, wiring.offset - ratio * offset);
            } else if wiring.multiplier != 0.0 {
                *stand_in = Some((index, wiring.multiplier, wiring.offset));
            }
        }
        Chain::of_first(length, storage, pending.to_transform())
    }
}
