//! A six-joint arm reaches for a cup that a moving camera saw 80 ms earlier. Nothing here needs a heap.

use std::f64::consts::PI;

use kinetree::kinematics::{Chain, Goal, Joint};
use kinetree::motion::{History, HistoryEntry};
use kinetree::{Angle, DQuat, DTransform3, DVec3, FixedDScene3};

const MS: i64 = 1_000_000;
/// A Unix time, in nanoseconds.
const START: i64 = 1_790_000_000_000 * MS;
const CUP: DVec3 = DVec3::new(1.4, 0.3, 0.9);

/// A UR5, from its published link lengths and twists.
fn joints() -> [Joint; 6] {
    let links = [
        (0.0, 0.089159, 0.0),
        (0.0, 0.0, 90.0),
        (-0.425, 0.0, 0.0),
        (-0.39225, 0.10915, 0.0),
        (0.0, 0.09465, 90.0),
        (0.0, 0.0823, -90.0),
    ];
    links.map(|(a, d, twist)| {
        let twist = DQuat::from_rotation_x(Angle::from_degrees(twist));
        let origin =
            DTransform3::from_translation(twist * DVec3::new(a, 0.0, d)).with_rotation(twist);
        Joint::revolute(origin, DVec3::Z).with_limits(-PI, PI)
    })
}

/// Where the camera's cart really is: it drives at 1 m/s while it turns.
fn cart_at(time: i64) -> DTransform3 {
    let seconds = (time - START) as f64 / 1e9;
    DTransform3::from_xyz(seconds, -1.0, 0.0)
        .with_rotation(DQuat::from_rotation_z(Angle::from_degrees_f64(40.0 * seconds)))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = FixedDScene3::<3>::new();
    let base = scene.insert(None, DTransform3::from_xyz(1.0, 0.0, 0.7))?;
    let cart = scene.insert(None, cart_at(START))?;
    let camera = scene.insert(Some(cart), DTransform3::from_xyz(0.2, 0.0, 1.5))?;
    let arm = Chain::new(joints(), DTransform3::from_xyz(0.0, 0.0, 0.1))?;

    // The picture is taken between two reports of the cart, which come at 500 Hz.
    let taken = START + 221 * MS;
    scene.set_local(cart, cart_at(taken))?;
    let seen = scene.transform_point(None, camera, CUP)?;

    let (mut odometry, now) = (History::new([HistoryEntry::EMPTY; 64]), taken + 80 * MS);
    for time in (START..=now + MS).step_by(2 * MS as usize) {
        odometry.insert(time, cart_at(time))?;
    }

    for (name, time) in [("the camera as it is now", now), ("the camera as it was then", taken)] {
        let to_base =
            scene.relative_at(camera, base, time, |node| (node == cart).then_some(&odometry))?;
        let from_above =
            Goal::position_and_axis(to_base.transform_point(seen), DVec3::Z, DVec3::NEG_Z);
        let mut positions = [0.0; 6];
        assert!(arm.search(&from_above, &mut positions)?.is_reached());

        let miss = (scene.world(base)? * arm.forward(&positions)?).translation().distance(CUP);
        println!("with {name}, the gripper is {:.3} mm from the cup", miss * 1e3);
        assert_eq!(miss < 1e-5, time == taken);
    }
    Ok(())
}
