//! The one walk down a tree of joints, which gives every link's pose.

use super::Joint;
use super::frame::Frame;
use crate::float::{SMALL_ANGLE, quick_sin_cos_f64, small_sin_cos_f64};
use crate::math::DAffine3;
use crate::simd::{self, Kernel, Lanes};

/// How many joints take their sines together, in lanes.
const GROUP: usize = 8;

/// Writes the pose of each link for which `position` gives its joint's own.
#[inline(always)]
pub(super) fn place_links(
    joints: &[Joint],
    position: impl Fn(usize, &Joint) -> Option<f64>,
    links: &mut [DAffine3],
) {
    simd::run(Walk { joints, position, links });
}

struct Walk<'a, F> {
    joints: &'a [Joint],
    position: F,
    links: &'a mut [DAffine3],
}

impl<F: Fn(usize, &Joint) -> Option<f64>> Kernel for Walk<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let Self { joints, position, links } = self;
        let (mut next, mut last) = (0, usize::MAX);
        let mut frame = Frame::<L::Double>::of(&DAffine3::IDENTITY);
        while next < joints.len() {
            let (mut group, mut positions, mut count) = ([0; GROUP], [0.0; GROUP], 0);
            while count < GROUP && next < joints.len() {
                if let Some(position) = position(next, &joints[next]) {
                    (group[count], positions[count], count) = (next, position, count + 1);
                }
                next += 1;
            }
            let [sines, cosines] = sines_and_cosines(&positions, count);
            for i in 0..count {
                let (link, joint) = (group[i], &joints[group[i]]);
                // Down a limb, the parent is still in the registers.
                if joint.wiring.parent != last {
                    frame =
                        Frame::of(links.get(joint.wiring.parent).unwrap_or(&DAffine3::IDENTITY));
                }
                joint.advance(&mut frame, positions[i], (sines[i], cosines[i]));
                (links[link], last) = (frame.to_affine(), link);
            }
        }
    }
}

#[inline(always)]
fn sines_and_cosines(angles: &[f64; GROUP], count: usize) -> [[f64; GROUP]; 2] {
    let [mut sines, mut cosines] = [[0.0; GROUP]; 2];
    if simd::IS_VECTOR_TARGET
        && angles.iter().fold(true, |all, angle| all & (angle.abs() < SMALL_ANGLE))
    {
        for i in 0..GROUP {
            (sines[i], cosines[i]) = small_sin_cos_f64(angles[i]);
        }
    } else {
        for i in 0..count {
            (sines[i], cosines[i]) = quick_sin_cos_f64(angles[i]);
        }
    }
    [sines, cosines]
}
