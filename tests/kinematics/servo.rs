//! `step`, in a control loop.

use std::f64::consts::TAU;

use kinetree::kinematics::{Chain, Goal, Joint, Solution, Workspace};
use kinetree::{DTransform3, DVec3};

use crate::arms::{self, Arm, Random};
use crate::bodies::{HANDS, SPEED, largest_move, torso};

struct Servo {
    chain: Chain<Vec<Joint>>,
    positions: Vec<f64>,
    seconds: f64,
    /// The fastest joint's speed in the last step.
    speed: f64,
}

impl Servo {
    fn new(arm: &Arm, positions: &[f64], seconds: f64) -> Self {
        let joints =
            arm.chain().joints().iter().map(|joint| joint.with_speed_limit(SPEED)).collect();
        let tool = arm.tip(positions).translation()
            - arm.chain().links(positions).unwrap().last().unwrap().translation();
        let chain = Chain::new(joints, DTransform3::from_xyz(0.0, 0.0, tool.length())).unwrap();
        Self { chain, positions: positions.into(), seconds, speed: 0.0 }
    }

    fn step(&mut self, goal: Goal) -> Solution {
        let before = self.positions.clone();
        let solution = self.chain.step(&goal, self.seconds, &mut self.positions).unwrap();
        self.speed = largest_move(&before, &self.positions) / self.seconds;
        assert!(self.speed <= SPEED * (1.0 + 1e-12));
        for (joint, position) in self.chain.joints().iter().zip(&self.positions) {
            assert!((joint.limits().0..=joint.limits().1).contains(position));
        }
        solution
    }
}

#[test]
fn past_a_wrist_singularity_the_tool_lags_and_catches_up() {
    let arm = arms::ur5(TAU);
    let straight = arm.tip(&[0.3, -1.0, 1.4, -1.5, 0.0, 0.5]);
    // The tool tilts to and fro about its own x, and stays 1 mrad to one side.
    let goal = |tilt: f64| {
        let turn = kinetree::DQuat::from_scaled_axis(DVec3::new(tilt, 1e-3, 0.0));
        Goal::pose(straight * DTransform3::from_rotation(turn))
    };
    for seconds in [0.001, 0.008] {
        let mut servo = Servo::new(&arm, &[0.3, -1.0, 1.4, -1.5, 0.3, 0.5], seconds);
        assert!(servo.chain.solve(&goal(-0.3), &mut servo.positions).unwrap().is_reached());
        let (mut lag, mut miss, mut fastest, mut is_reached) = (0f64, 0f64, 0f64, false);
        for frame in 0..(4.0 / seconds) as i32 {
            let solution = servo.step(goal((-0.3 + 0.2 * seconds * f64::from(frame)).min(0.4)));
            (lag, miss) =
                (lag.max(solution.angle().to_radians_f64()), miss.max(solution.distance()));
            (fastest, is_reached) = (fastest.max(servo.speed), solution.is_reached());
        }
        assert!(is_reached && fastest > 0.99 * SPEED, "{fastest}");
        assert!((1e-4..0.05).contains(&lag) && miss < 0.005, "{lag} rad, {miss} m");
    }
}

#[test]
fn a_far_goal_is_approached_in_a_line_at_the_pace_of_the_slowest_joint() {
    let (arm, start, end) =
        (arms::ur5(TAU), [0.3, -1.0, 1.4, -1.5, 1.3, 1.5], [1.2, -1.4, 1.9, -1.2, 1.0, 0.9]);
    let (mut servo, [from, to]) =
        (Servo::new(&arm, &start, 0.002), [start, end].map(|q| arm.tip(&q).translation()));
    let frames = (1..400).find(|_| {
        let is_reached = servo.step(Goal::pose(arm.tip(&end))).is_reached();
        let way = arm.tip(&servo.positions).translation() - from;
        assert!(way.reject_from(to - from).length() < 0.02, "{way:?}");
        is_reached
    });
    assert!(frames.is_some_and(|frames| (150..220).contains(&frames)), "{frames:?}");
    assert!(largest_move(&servo.positions, &end) < 1e-4);
}

#[test]
fn out_of_reach_the_arm_comes_to_rest_stretched_and_then_returns() {
    let mut random = Random(7);
    for (arm, seconds) in [(arms::ur5(TAU), 0.002), (arms::all().remove(1), 0.01)] {
        for _ in 0..4 {
            let home = &[0.0, -1.0, 1.4, -1.5, 1.3, 1.5, 0.0][..arm.links.len()];
            let mut servo = Servo::new(&arm, home, seconds);
            let far = DVec3::new(random.between((-1.0, 1.0)), 1.0, random.between((0.5, 1.0)))
                * random.between((1.0, 3.0));
            let mut distance = f64::INFINITY;
            for _ in 0..(3.0 / seconds) as i32 {
                let next = servo.step(Goal::position(far)).distance();
                assert!(next <= distance);
                distance = next;
            }
            let nearest =
                servo.chain.solve(&Goal::position(far), &mut servo.positions.clone()).unwrap();
            assert!(
                servo.speed < 0.01 && distance < nearest.distance() + 1e-4,
                "{} {}",
                arm.name,
                servo.speed
            );
            let back = Goal::position(arm.tip(home).translation());
            assert!(
                (0..(3.0 / seconds) as i32).any(|_| servo.step(back).is_reached()),
                "{}",
                arm.name
            );
        }
    }
}

#[test]
fn a_goal_that_moves_out_of_reach_is_followed_without_shaking() {
    let homes = [[0.16, -1.02, 1.19, 1.4, 1.57, 0.0], [0.0, -1.2, 1.5, -1.9, -1.57, 0.0]];
    for (home, points_down) in homes.iter().flat_map(|home| [(home, false), (home, true)]) {
        let mut servo = Servo::new(&arms::ur5(TAU), home, 0.004);
        let (mut last, mut reversals) = ([0.0; 6], 0);
        for frame in 0..1500 {
            let (sin, cos) = (0.008 * f64::from(frame)).sin_cos();
            let point = DVec3::new(1.5 + 0.1 * cos, 0.1 + 0.1 * sin, 0.3);
            let before = servo.positions.clone();
            _ = servo.step(match points_down {
                true => Goal::position_and_axis(point, DVec3::Z, DVec3::NEG_Z),
                false => Goal::position(point),
            });
            for (joint, last) in last.iter_mut().enumerate() {
                let speed = (servo.positions[joint] - before[joint]) / 0.004;
                // The goal moves at 0.2 m/s, so a joint that follows it turns round slowly.
                reversals += usize::from(frame >= 1000 && speed * *last < -0.01);
                *last = speed;
            }
        }
        assert_eq!(reversals, 0, "{home:?} {points_down}");
    }
}

#[test]
fn a_straight_arm_folds_for_a_goal_on_its_own_line() {
    let link = DTransform3::from_xyz(1.0, 0.0, 0.0);
    let joints = [DTransform3::IDENTITY, link]
        .map(|origin| Joint::revolute(origin, DVec3::Z).with_speed_limit(0.5));
    let (arm, mut positions) = (Chain::new(joints, link).unwrap(), [0.0; 2]);
    // The elbow has to turn by 2.094 rad, which takes 4,189 steps.
    let frames = (1..5000)
        .find(|_| arm.step(&Goal::position(DVec3::X), 0.001, &mut positions).unwrap().is_reached());
    assert!(frames.is_some_and(|frames| (4189..4300).contains(&frames)), "{frames:?}");
}

#[test]
fn nothing_jumps_from_outside_the_limits_or_without_a_speed_limit() {
    let hinge = Joint::revolute(DTransform3::IDENTITY, DVec3::Z);
    let goal = Goal::axis(DVec3::X, DVec3::Y);
    let cases = [
        (hinge.with_limits(-1.0, 1.0).with_speed_limit(2.0), 1.5, 1.48),
        (hinge.with_speed_limit(0.0), 0.0, 0.0),
        (hinge, 0.0, 0.01 * TAU),
    ];
    for (joint, from, to) in cases {
        let (arm, mut positions) = (Chain::new([joint], DTransform3::IDENTITY).unwrap(), [from]);
        assert!(!arm.step(&goal, 0.0, &mut positions).unwrap().is_reached() && positions == [from]);
        assert!(!arm.step(&goal, 0.01, &mut positions).unwrap().is_reached());
        assert!((positions[0] - to).abs() < 1e-15, "{positions:?}");
    }
}

#[test]
fn two_hands_arrive_within_the_speed_limits_and_then_hold_still() {
    let (body, mut random, mut workspace) = (torso(), Random(9), Workspace::new());
    let robot = body.robot();
    for _ in 0..10 {
        let posture: Vec<f64> = body.random(&mut random).iter().map(|q| 0.4 * q).collect();
        let (goals, mut positions) =
            (HANDS.map(|hand| (hand, Goal::pose(body.pose(hand, &posture)))), [0.0; 17]);
        let mut speed = 0.0;
        for _ in 0..400 {
            let before = positions;
            _ = robot.step(&goals, 0.005, &mut positions, &mut workspace).unwrap();
            speed = largest_move(&before, &positions) / 0.005;
            assert!(speed <= SPEED * (1.0 + 1e-12) && body.allows(&positions));
        }
        assert_eq!(speed, 0.0);
        assert!(
            HANDS
                .iter()
                .all(|&hand| body.place(hand, &positions).distance(body.place(hand, &posture))
                    < 1e-6)
        );
    }
}

#[test]
fn joints_that_no_goal_needs_ease_to_their_rest() {
    let (robot, mut positions) = (torso().robot().with_rest(&[0.4; 17]).unwrap(), [0.0; 17]);
    for frame in 0..400 {
        assert!(robot.step(&[], 0.01, &mut positions, &mut Workspace::new()).unwrap().is_reached());
        assert!(positions[0] <= 0.01 * SPEED * f64::from(frame + 1));
    }
    assert!(largest_move(&positions, &[0.4; 17]) < 1e-6);
}
