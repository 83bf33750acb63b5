//! Two peers play the same inputs. One gets an input late and rolls back, the other saves and loads.
//!
//! `cargo run --example lockstep --features serde`

use std::error::Error;

use kinetree::{Angle, Keep, NodeId, Quat, Scene3, SceneError, Transform3};

const FRAMES: u32 = 60;
const FIRE_AT: u32 = 40;

fn step(scene: &mut Scene3, turret: NodeId, fire: bool) -> Result<(), SceneError> {
    scene.rotate(turret, Quat::from_rotation_y(Angle::from_degrees(1.5)))?;
    if fire {
        let shell = scene.insert(Some(turret), Transform3::from_xyz(2.0, 0.0, 0.0))?;
        scene.reparent(shell, None, Keep::World)?;
    }
    Ok(())
}

fn show(when: &str, ours: &Scene3, theirs: &Scene3) -> bool {
    let (ours, theirs) = (ours.checksum(), theirs.checksum());
    println!("{when:<22}{ours:016x} {} {theirs:016x}", if ours == theirs { "==" } else { "!=" });
    ours == theirs
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut ours = Scene3::new();
    let turret = ours.insert(None, Transform3::from_xyz(0.0, 1.6, 0.0))?;
    let (mut theirs, mut snapshot) = (ours.clone(), ours.clone());

    // They fire. We have not heard from them since that frame, and guess that they did not.
    for frame in 0..FRAMES {
        if frame == FIRE_AT {
            snapshot.clone_from(&ours);
        }
        step(&mut ours, turret, false)?;
        step(&mut theirs, turret, frame == FIRE_AT)?;
    }
    assert!(!show("an input is late", &ours, &theirs));

    ours.restore(&snapshot)?;
    for frame in FIRE_AT..FRAMES {
        step(&mut ours, turret, frame == FIRE_AT)?;
    }
    assert!(show("we roll back", &ours, &theirs));

    let saved = serde_json::to_string(&(&theirs, turret))?;
    let (mut theirs, their_turret): (Scene3, NodeId) = serde_json::from_str(&saved)?;
    assert!(show("they save and load", &ours, &theirs));

    step(&mut ours, turret, true)?;
    step(&mut theirs, their_turret, true)?;
    assert!(show("both play on", &ours, &theirs));
    Ok(())
}
