//! Two ships dock to a millimetre while they orbit the Moon, the Moon the Earth, and
//! the Earth the Sun. Lengths are in metres, at true scale.

use kinetree::{Affine3, Angle, DQuat, DScene3, DTransform3, DVec3, Keep, SceneError};

const STEP: f64 = 1.0 / 60.0;
const DAY: f64 = 86_400.0;

fn main() -> Result<(), SceneError> {
    let mut scene = DScene3::new();
    let earth = scene.insert(None, DTransform3::from_xyz(1.496e11, 0.0, 0.0))?;
    let moon = scene.insert(Some(earth), DTransform3::from_xyz(3.844e8, 0.0, 0.0))?;
    let tanker = scene.insert(Some(moon), DTransform3::from_xyz(1.84e6, 0.0, 0.0))?;
    let port = scene.insert(Some(tanker), DTransform3::from_xyz(0.0, 0.0, 5.0))?;
    let ship = scene.insert(Some(moon), DTransform3::from_xyz(1.84e6 + 3.0, 4.0, 27.5))?;
    let nose = scene.insert(Some(ship), DTransform3::from_xyz(0.0, 0.0, -2.0))?;
    let periods = [(earth, 365.25 * DAY), (moon, 27.3 * DAY), (tanker, 7080.0), (ship, 7080.0)];

    // What a GPU would get: f32 matrices, relative to a camera on the nose.
    let mut seen = [Affine3::IDENTITY; 6];
    for step in 0..=30 * 60 {
        // Each body orbits the origin of its parent's space.
        for (body, period) in periods {
            let turn = DQuat::from_rotation_y(Angle::from_degrees_f64(360.0 * STEP / period));
            scene.rotate_around(body, DVec3::ZERO, turn)?;
        }

        // The ship closes in at 1 m/s, and slows down over the last metre.
        let gap = scene.relative(port, nose)?.translation();
        let velocity = scene.transform_vector(nose, moon, gap / gap.length().max(1.0))?;
        scene.set_translation(ship, scene.transform(ship)?.translation + velocity * STEP)?;

        scene.solve();
        scene.write_relative(nose, &mut seen)?;
        if step % 300 == 0 {
            let gap = seen[port.index()].translation().length();
            println!("{:2} s: the port is {gap:.4} m away", step / 60);
        }
    }

    scene.reparent(ship, Some(tanker), Keep::World)?;
    let [port, nose] = [scene.world(port)?, scene.world(nose)?].map(|world| world.translation());
    assert!(port.distance(nose) < 1e-3, "the ship missed the port");
    println!(
        "docked within {:.2} mm, {:.4e} m from the Sun",
        1e3 * port.distance(nose),
        port.length()
    );
    Ok(())
}
