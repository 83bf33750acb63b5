//! Uses the packages as a crate that depends on them would. `tests/consumer/run` builds it.

use std::error::Error;

use kinetree::lessons::tank::{BITS, Config, Input, Part, Program, Tank};
use kinetree::{Affine3, DAffine3, DVec3, Vec3, solver};
use kinetree_gltf::Model;

/// A lift that rises by 4 in 2 seconds, with a lamp 1 to its side.
const LIFT: &str = r#"{
    "asset": {"version": "2.0"},
    "nodes": [{"name": "lift", "children": [1]}, {"name": "lamp", "translation": [1, 0, 0]}],
    "buffers": [{"uri": "keys.bin", "byteLength": 32}],
    "bufferViews": [{"buffer": 0, "byteLength": 32}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"}
    ],
    "animations": [{
        "name": "rise",
        "samplers": [{"input": 0, "output": 1}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]
    }]
}"#;
const KEYS: [f32; 8] = [0.0, 2.0, 0.0, 0.0, 0.0, 0.0, 4.0, 0.0];

fn drive_the_tank() -> Result<Vec3, Box<dyn Error>> {
    let mut tank = Tank::new(Config::new(), Program::Code5)?;
    for frame in 0..100 {
        tank.step(Input::new().with_toggle_drive(frame == 0));
    }
    let body = tank.world(Part::Body).ok_or("the tank has no body")?;
    let mut bits = [Affine3::IDENTITY; BITS];
    let first_bit = tank.write_bits(&mut bits)[0].translation();
    // 100 frames at 0.01, and the top run of a track moves at twice the body's speed.
    assert!((body.translation().x - 1.0).abs() < 1e-6);
    assert!((first_bit.x - (-2.7 + 2.0)).abs() < 1e-5);
    Ok(body.translation())
}

fn raise_the_lamp() -> Result<Vec3, Box<dyn Error>> {
    let keys = KEYS.map(f32::to_le_bytes).concat();
    let model = Model::from_bytes_with(LIFT.as_bytes(), |_| Ok(keys.clone()))?;
    let skeleton = model.skeleton();
    let (mut pose, mut worlds) = (skeleton.rest().to_vec(), [Affine3::IDENTITY; 2]);
    model.clip_named("rise")?.sample(0.5, &mut pose)?;
    solver::solve(skeleton.parents(), &pose, &mut worlds)?;
    let lamp = worlds[skeleton.find("lamp").ok_or("the lift has no lamp")?].translation();
    assert_eq!(lamp, Vec3::new(1.0, 1.0, 0.0));
    Ok(lamp)
}

fn slide_the_carriage() -> Result<DVec3, Box<dyn Error>> {
    let robot = kinetree_urdf::from_str(
        r#"<robot name="rail"> <link name="rail"/> <link name="carriage"/>
            <joint name="slide" type="prismatic">
                <parent link="rail"/> <child link="carriage"/> <origin xyz="0 0 1"/> <limit upper="2"/>
            </joint>
        </robot>"#,
    )?;
    let mut links = [DAffine3::IDENTITY; 2];
    robot.forward(&[0.5], &mut links)?;
    assert_eq!(links[1].translation(), DVec3::new(0.5, 0.0, 1.0));
    Ok(links[1].translation())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "the tank drove to {:.2}, the lamp rose to {}, and the carriage slid to {}",
        drive_the_tank()?,
        raise_the_lamp()?,
        slide_the_carriage()?
    );
    Ok(())
}
