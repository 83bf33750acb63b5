//! A branching robot with a mimic and a rest posture.

use kinetree::kinematics::{FixedRobot, FixedWorkspace, Goal, Joint, Link};
use kinetree::{Angle, DAffine3, DQuat, DTransform3, DVec3, Transform3};

use super::hasher::{Hasher, add};

const TILTED: DTransform3 = DTransform3 {
    rotation: DQuat::from_xyzw(0.1, 0.2, 0.3, 1.0),
    ..DTransform3::from_xyz(0.3, 0.1, 0.2)
};
const BONE: DTransform3 = DTransform3::from_xyz(0.4, 0.0, 0.0);

static ROBOT: FixedRobot<7> = match FixedRobot::new([
    Link::root("base"),
    Link::new("waist", 0, Joint::continuous(TILTED, DVec3::Z).with_speed_limit(1.0)),
    Link::new("arm", 1, Joint::revolute(BONE, DVec3::ONE).with_limits(-2.0, 2.0).with_rest(0.3)),
    Link::new("forearm", 2, Joint::revolute(TILTED, DVec3::Y).with_rest(1.0)),
    Link::new("hand", 3, Joint::prismatic(BONE, DVec3::X).with_limits(0.0, 0.5)),
    Link::new("neck", 1, Joint::revolute(TILTED, DVec3::NEG_X)),
    Link::new("head", 5, Joint::revolute(BONE, DVec3::Y).with_mimic(5, 0.5, 0.1)),
]) {
    Ok(robot) => robot,
    Err(_) => panic!(),
};

pub fn branching(h: &mut Hasher) {
    let [hand, head] = forwards(h);
    let look = Goal::axis(DVec3::X, head.x_axis()).with_tolerance(0.0, Angle::from_degrees(20.0));
    inverse(h, &[(4, Goal::position(hand.translation()).with_effort(200)), (6, look)]);
}

#[inline(never)]
fn forwards(h: &mut Hasher) -> [DAffine3; 2] {
    let positions = [(); 5].map(|()| 0.5 * f64::from(h.unit()));
    let (mut links, mut pose) = ([DAffine3::IDENTITY; 7], [Transform3::IDENTITY; 7]);
    let mut columns = [[0.0; 6]; 5];
    ROBOT.forward(&positions, &mut links).and(ROBOT.pose(&positions, &mut pose)).unwrap();
    ROBOT.jacobian(&positions, 6, DVec3::Y, &mut columns).unwrap();
    add!(h: links.map(|link| link.to_cols_array()), pose, columns);
    [links[4], links[6]]
}

#[inline(never)]
fn inverse(h: &mut Hasher, goals: &[(usize, Goal)]) {
    let workspace = &mut const { FixedWorkspace::<7, 2>::new() };
    let mut answers = [[0.0; 5]; 3];
    assert!(ROBOT.search(goals, &mut answers[0], workspace).unwrap().is_reached());
    h.add(ROBOT.solve(goals, &mut answers[1], workspace).unwrap().distance());
    for _ in 0..12 {
        h.add(ROBOT.step(goals, 0.05, &mut answers[2], workspace).unwrap().angle());
    }
    h.add(answers);
}
