//! Moves both hands of Unitree's G1 round circles in a control loop, and prints an SVG drawing of it.
//!
//! `cargo run -p kinetree-urdf --example hands -- g1.urdf > g1.svg`

mod drawing;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use kinetree::kinematics::{Goal, Workspace};
use kinetree::{Angle, DAffine3, DQuat, DVec3};

const TICKS: u32 = 200;
const SECONDS_A_TICK: f64 = 0.01;

fn run() -> Result<(), Box<dyn Error>> {
    let file = std::env::args_os().nth(1).ok_or("usage: hands G1.urdf > g1.svg")?;
    let robot = kinetree_urdf::from_path(file)?;
    let mut positions = vec![0.0; robot.position_count()];
    let robot = robot.with_rest(&positions)?;
    let find = |name| robot.link(name).map_err(|_| format!("the robot has no link {name}"));
    let hands = [find("left_rubber_hand")?, find("right_rubber_hand")?];

    let mut links = vec![DAffine3::IDENTITY; robot.joints().len()];
    robot.forward(&positions, &mut links)?;
    let starts = hands.map(|hand| links[hand].translation());
    let centres = [starts[0] + DVec3::new(0.0, 0.1, 0.1), starts[1] + DVec3::new(0.0, -0.1, 0.1)];

    let (mut workspace, mut frames, mut lag) = (Workspace::new(), Vec::new(), 0.0_f64);
    for tick in 0..=TICKS {
        let turn = DQuat::from_rotation_x(Angle::from_degrees_f64(
            f64::from(360 * tick) / f64::from(TICKS),
        ));
        let goals = [0, 1]
            .map(|i| (hands[i], Goal::position(centres[i] + turn * (starts[i] - centres[i]))));
        // It keeps every joint within its limits and its speed limit, so `positions` can go to the motors.
        let solution = robot.step(&goals, SECONDS_A_TICK, &mut positions, &mut workspace)?;
        lag = lag.max(solution.distance());
        robot.forward(&positions, &mut links)?;
        frames.push(links.clone());
    }

    eprintln!("the hands were at most {:.4} mm from their paths", lag * 1000.0);
    Ok(io::stdout().write_all(drawing::svg(&robot, hands, &frames, SECONDS_A_TICK)?.as_bytes())?)
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
