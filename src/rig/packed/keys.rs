//! A packed clip of any version at one time, as the mixer sees it.

use super::format::Layout;
use super::section::{JOINTS, Section};
use super::{decode, version1};
use crate::math::Transform3;
use crate::rig::block::{BLOCK_JOINTS, Block};
use crate::simd::{self, Kernel, Lanes, MAX_WIDTH};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Keys<'a> {
    bytes: &'a [u8],
    pub(in crate::rig) layout: &'a Layout,
    time: f64,
}

impl<'a> Keys<'a> {
    /// `time` is within the clip.
    #[inline]
    pub(super) fn at(bytes: &'a [u8], layout: &'a Layout, time: f64) -> Self {
        Self { bytes, layout, time }
    }

    /// Fills `block` with `count` groups of the joints from `first` on, which is a multiple of the
    /// lanes' width. They lie within one block of the skeleton. It is out of line, for all paths to share one copy.
    #[inline(always)]
    pub fn sample<L: Lanes>(&self, first: usize, count: usize, block: &mut Block<L>) {
        let Self { bytes, layout, time } = *self;
        if layout.is_version_1 {
            L::apart(
                #[inline(always)]
                || {
                    block.refill(
                        count,
                        #[inline(always)]
                        |group| version1::decode(bytes, layout, time, first + group * L::WIDTH),
                    );
                },
            );
        } else if L::QUADS == 2 && layout.has_short_rows {
            L::apart(
                #[inline(always)]
                || decode::decode::<L, true>(bytes, layout, time, (first, count), block),
            );
        } else {
            L::apart(
                #[inline(always)]
                || decode::decode::<L, false>(bytes, layout, time, (first, count), block),
            );
        }
    }

    /// For each part, a bit for each joint from `first` to the end of its block: whether the clip moves it.
    #[inline(always)]
    pub fn moved(&self, first: usize) -> [u64; 3] {
        if first < JOINTS {
            let [t, r, s] = self.layout.first_moved;
            return [t >> first, r >> first, s >> first];
        }
        let section = if self.layout.is_version_1 {
            None
        } else {
            Section::of(self.bytes, self.layout, first)
        };
        let Some(section) = section else { return [u64::MAX; 3] };
        let shift = first % JOINTS;
        [section.moved(0) >> shift, section.moved(1) >> shift, section.moved(2) >> shift]
    }

    /// Gives `visit` each joint and its local.
    #[inline(never)]
    pub(super) fn for_each(&self, visit: &mut dyn FnMut(usize, Transform3)) {
        simd::run(EachJoint { keys: self, visit });
    }
}

struct EachJoint<'a> {
    keys: &'a Keys<'a>,
    visit: &'a mut dyn FnMut(usize, Transform3),
}

impl Kernel for EachJoint<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (mut block, mut locals) = (Block::<L>::new(), [Transform3::IDENTITY; MAX_WIDTH]);
        let end = self.keys.layout.joint_count;
        for first in (0..end).step_by(BLOCK_JOINTS) {
            self.keys.sample(first, (end - first).min(BLOCK_JOINTS).div_ceil(L::WIDTH), &mut block);
            for (group, first) in block.as_mut_slice().iter().zip((first..).step_by(L::WIDTH)) {
                group.store(&mut locals);
                for joint in first..end.min(first + L::WIDTH) {
                    (self.visit)(joint, locals[joint - first]);
                }
            }
        }
    }
}
