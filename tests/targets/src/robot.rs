//! A robot with a waist and two arms of six joints, as firmware. It plans a pose for both hands, servos
//! there, and prints what that takes.

#![no_std]
#![no_main]

mod board;

use core::fmt::Write;
use core::hint::black_box;

use kinetree::kinematics::{FixedRobot, FixedWorkspace, Goal, Joint, Link};
use kinetree::{DAffine3, DTransform3, DVec3};

const LINKS: usize = 14;
const HANDS: [usize; 2] = [7, 13];

const fn hinge(parent: usize, y: f64, z: f64, axis: DVec3) -> Link<'static> {
    let joint = Joint::revolute(DTransform3::from_xyz(0.0, y, z), axis);
    Link::new("", parent, joint.with_limits(-2.5, 2.5).with_speed_limit(3.0))
}

static ROBOT: FixedRobot<LINKS> = match FixedRobot::new([
    Link::root("base"),
    hinge(0, 0.0, 0.1, DVec3::Z),
    hinge(1, 0.2, 0.4, DVec3::Y),
    hinge(2, 0.0, 0.0, DVec3::X),
    hinge(3, 0.0, -0.3, DVec3::Y),
    hinge(4, 0.0, -0.25, DVec3::Z),
    hinge(5, 0.0, 0.0, DVec3::Y),
    hinge(6, 0.0, -0.05, DVec3::X),
    hinge(1, -0.2, 0.4, DVec3::Y),
    hinge(8, 0.0, 0.0, DVec3::X),
    hinge(9, 0.0, -0.3, DVec3::Y),
    hinge(10, 0.0, -0.25, DVec3::Z),
    hinge(11, 0.0, 0.0, DVec3::Y),
    hinge(12, 0.0, -0.05, DVec3::X),
]) {
    Ok(robot) => robot,
    Err(_) => panic!("the robot is not valid"),
};

type Workspace = FixedWorkspace<LINKS, 2>;

#[inline(never)]
fn goals() -> Option<[(usize, Goal); 2]> {
    let mut links = [DAffine3::IDENTITY; LINKS];
    ROBOT.forward(black_box(&[-0.7; LINKS - 1]), &mut links).ok()?;
    Some(HANDS.map(|hand| (hand, Goal::pose(links[hand]))))
}

/// Returns whether each method got there.
#[inline(never)]
fn reach() -> Option<bool> {
    let (goals, mut workspace, start) = (goals()?, const { Workspace::new() }, [-0.3; LINKS - 1]);
    let is_planned = ROBOT.search(&goals, &mut [0.0; LINKS - 1], &mut workspace).ok()?.is_reached();
    let is_solved = ROBOT.solve(&goals, &mut { start }, &mut workspace).ok()?.is_reached();
    let mut positions = start;
    let mut step = || ROBOT.step(&goals, 0.01, &mut positions, &mut workspace);
    Some(is_planned && is_solved && (0..100).any(|_| step().is_ok_and(|step| step.is_reached())))
}

#[cortex_m_rt::entry]
fn main() -> ! {
    board::run(|out| {
        assert!(reach() == Some(true), "the hands did not get there");
        let (flash, stack, workspace) =
            (board::flash_used(), board::stack_used(), size_of::<Workspace>());
        writeln!(out, "robot: workspace {workspace} B, stack with it {stack} B, flash {flash} B")
    })
}
