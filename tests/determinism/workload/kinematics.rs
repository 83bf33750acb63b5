//! A jointed chain, forwards and inverse.

use kinetree::kinematics::{Chain, Goal, Joint};
use kinetree::{DTransform3, DVec3};

use super::hasher::{Hasher, add};

pub fn chains(h: &mut Hasher) {
    let joints: [Joint; 6] = core::array::from_fn(|i| {
        let origin =
            DTransform3::from_translation(h.vec3().as_dvec3()).with_rotation(h.quat().as_dquat());
        let joint = if i == 2 { Joint::prismatic } else { Joint::revolute };
        joint(origin, DVec3::Z).with_limits(-2.0, 1.0 + i as f64)
    });
    let arm = Chain::new(joints, DTransform3::from_xyz(0.1, 0.0, 0.2)).unwrap();
    for kind in 0..4 {
        let tool = arm.forward(&joints.map(|_| f64::from(h.unit()))).unwrap();
        let goal = match kind {
            0 => Goal::pose(tool),
            1 => Goal::position(tool.translation()),
            2 => Goal::position_and_axis(tool.translation(), DVec3::X, tool.x_axis()),
            _ => Goal::position(DVec3::splat(50.0)).with_effort(60),
        };
        let mut positions = [0.0; 6];
        let solution = arm.search(&goal, &mut positions).unwrap();
        assert_eq!(solution.is_reached(), kind < 3);
        add!(h: tool.to_cols_array(), positions, solution.distance(), solution.angle());
        h.add(f64::from(u8::from(solution.has_left_branch())));
        for mut positions in [[0.0; 6], positions.map(|position| position + 0.05)] {
            let solution = arm.solve(&goal, &mut positions).unwrap();
            add!(h: positions, solution.distance(), solution.angle());
        }
        arm.jacobian(&positions).unwrap().for_each(|column| h.add(column));
    }
}
