//! Two peers play the same inputs. One gets an input late and rolls back, the other saves and loads.
//!
//! A character walks by its clip's travel. On an input it throws, and the clip's event lets a stone go.
//!
//! `cargo run --example lockstep --features serde`

use std::error::Error;

use kinetree::motion::{Interpolation::Linear, Track};
use kinetree::rig::{Action, Channel3, ClipSet, Layer, OwnedClip3, Player, Skeleton3};
use kinetree::solver::NO_PARENT;
use kinetree::{Angle, Dim3, Keep, NodeId, Quat, Scene3, Transform3, Vec3};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Clips<'a> = ClipSet<'a, Dim3, OwnedClip3>;

const FRAMES: u32 = 90;
const THROW_AT: u32 = 40;
const WALK: usize = 0;
const THROW: usize = 1;
const ARM_LAYER: usize = 1;

/// All that changes. The ids are those of the body, the hips and the arm.
type State = (Scene3, Player, [NodeId; 3]);

fn walk_and_throw(skeleton: &Skeleton3) -> Result<[OwnedClip3; 2]> {
    let stride = [Vec3::Y, Vec3::new(0.0, 1.1, 0.7), Vec3::new(0.0, 1.0, 1.4)];
    let walk = Channel3::translation(0, Track::new(Linear, &[0.0, 0.5, 1.0], &stride)?);
    let swing = [-60.0, 80.0].map(|degrees| Quat::from_rotation_x(Angle::from_degrees(degrees)));
    let throw = Channel3::rotation(1, Track::new(Linear, &[0.0, 0.4], &swing)?);
    Ok([
        OwnedClip3::new(&[walk]).extract_travel(skeleton, 0, Vec3::Y)?,
        OwnedClip3::new(&[throw]).with_events(&[(0.25, "let go")])?,
    ])
}

fn step((scene, player, nodes): &mut State, clips: &Clips, throws: bool) -> Result<()> {
    let [body, hips, arm] = *nodes;
    if throws {
        player.play_on(ARM_LAYER, clips, Action::once(THROW).then_fade_out(0.5), 0.1)?;
    }
    let step = player.advance(clips, 1.0 / 60.0)?;
    step.move_node(scene, body)?;
    let mut pose = [Transform3::IDENTITY; 2];
    player.pose(clips, &mut pose)?;
    scene.set_locals(&[hips, arm], &pose)?;
    for _ in step.events().filter(|event| event.name == "let go") {
        let stone = scene.insert(Some(arm), Transform3::from_xyz(0.0, 0.6, 0.0))?;
        scene.reparent(stone, None, Keep::World)?;
    }
    Ok(())
}

fn show(when: &str, ours: &State, theirs: &State) -> bool {
    let [ours, theirs] =
        [ours, theirs].map(|(scene, player, _)| [scene.checksum(), player.checksum()]);
    println!("{when:<22}{ours:016x?} {} {theirs:016x?}", if ours == theirs { "==" } else { "!=" });
    ours == theirs
}

fn main() -> Result<()> {
    let skeleton = Skeleton3::new([NO_PARENT, 0], [Transform3::from_xyz(0.0, 1.0, 0.0); 2])?;
    let clips = walk_and_throw(&skeleton)?;
    let mut clips = ClipSet::new(&skeleton, &clips)?;
    assert_eq!(clips.add_layer(Layer::over())?, ARM_LAYER);

    let (mut scene, mut player) = (Scene3::new(), Player::new());
    let body = scene.insert(None, Transform3::IDENTITY)?;
    let [hips, arm] = skeleton.insert_into_array(&mut scene, Some(body))?;
    player.play(&clips, Action::looped(WALK), 0.0)?;
    let mut ours = (scene, player, [body, hips, arm]);
    let (mut theirs, mut snapshot) = (ours.clone(), ours.clone());

    // They throw. We have not heard from them since that frame, and guess that they did not.
    for frame in 0..FRAMES {
        if frame == THROW_AT {
            snapshot.0.clone_from(&ours.0);
            snapshot.1 = ours.1;
        }
        step(&mut ours, &clips, false)?;
        step(&mut theirs, &clips, frame == THROW_AT)?;
    }
    assert!(!show("an input is late", &ours, &theirs));

    ours.0.restore(&snapshot.0)?;
    ours.1 = snapshot.1;
    for frame in THROW_AT..FRAMES {
        step(&mut ours, &clips, frame == THROW_AT)?;
    }
    assert!(show("we roll back", &ours, &theirs));
    assert_eq!(ours.0.roots().count(), 2, "the body, and one stone");

    // The throw is still fading out.
    let mut theirs: State = serde_json::from_str(&serde_json::to_string(&theirs)?)?;
    assert!(show("they save and load", &ours, &theirs));

    for frame in 0..FRAMES {
        step(&mut ours, &clips, frame == 0)?;
        step(&mut theirs, &clips, frame == 0)?;
    }
    assert!(show("both play on", &ours, &theirs));
    Ok(())
}
