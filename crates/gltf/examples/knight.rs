//! A whole character. KayKit's Knight idles, walks and runs up a slope with his feet on the ground,
//! and chops with a sword as he runs.
//!
//! `knight Knight.glb` prints where he and the tip of his sword are in each frame.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use kinetree::rig::{Action, ClipSet, FootIk3, Layer, PackedClip, Player};
use kinetree::{NodeId, Scene3, Transform3, Vec3};
use kinetree_gltf::Model;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const CLIPS: [&str; 4] = ["Idle", "Walking_A", "Running_A", "1H_Melee_Attack_Chop"];
/// His clips stay in place, so these are the speeds of their feet on the ground.
const SPEEDS: [f32; 3] = [0.0, 0.8, 3.5];
const LEGS: [[&str; 3]; 2] =
    [["upperleg.l", "lowerleg.l", "foot.l"], ["upperleg.r", "lowerleg.r", "foot.r"]];
const DT: f32 = 1.0 / 60.0;

/// The point of the ground below or above `at`.
pub fn ground(at: Vec3) -> Vec3 {
    at.with_y(0.3 * at.x + 0.2 * at.z)
}

/// What the user asks for in a frame: a speed, and whether to chop.
fn input(frame: u32) -> (f32, bool) {
    let push = |from: f32| ((frame as f32 - from) / 45.0).clamp(0.0, 1.0);
    (0.8 * push(45.0) + 2.7 * push(165.0) - 3.5 * push(345.0), frame == 240)
}

/// The nodes that a renderer needs.
pub struct Knight {
    pub body: NodeId,
    pub joints: Vec<NodeId>,
    pub sword_tip: NodeId,
}

/// Plays seven seconds, and calls `show` after each frame.
pub fn play(model: &Model, mut show: impl FnMut(&Scene3, &Knight) -> Result<()>) -> Result<()> {
    let skeleton = model.skeleton();
    let pack = |name| Ok(PackedClip::pack(model.clip_named(name)?, skeleton, 1e-3)?);
    let packed = CLIPS.into_iter().map(pack).collect::<Result<Vec<_>>>()?;
    let upper_body = skeleton.mask("spine", 1)?;
    let mut clips = ClipSet::new(skeleton, &packed)?;
    let arms = clips.add_layer(Layer::over().with_mask(&upper_body))?;
    let gait = clips.blend(&[0, 1, 2])?.with_speeds(&SPEEDS)?;
    let feet = FootIk3::new(skeleton, "hips", LEGS, Vec3::Y, Vec3::Z)?;

    let mut scene = Scene3::new();
    let body = scene.insert(None, Transform3::IDENTITY)?;
    let joints = skeleton.insert_into(&mut scene, Some(body))?;
    let hand = joints[skeleton.joint("handslot.r")?];
    let sword_tip = scene.insert(Some(hand), Transform3::from_xyz(0.0, 1.2, 0.0))?;

    let knight = Knight { body, joints, sword_tip };
    let (mut player, mut pose) = (Player::new(), skeleton.rest().to_vec());
    for (speed, chops) in (0..420).map(input) {
        player.play(&clips, gait.at_speed(speed)?, 0.1)?;
        if chops {
            player.play_on(arms, &clips, Action::once(3).then_fade_out(0.2), 0.1)?;
        }
        player.advance(&clips, DT)?;
        player.pose(&clips, &mut pose)?;
        scene.set_locals(&knight.joints, &pose)?;
        let ahead = scene.transform(body)?.translation + Vec3::Z * speed * DT;
        scene.set_translation(body, ground(ahead))?;
        feet.apply_to_scene(&mut scene, &knight.joints, body, |foot| Some(ground(foot)))?;
        show(&scene, &knight)?;
    }
    Ok(())
}

fn print() -> Result<()> {
    let path = std::env::args_os().nth(1).ok_or("give the path of KayKit's Knight.glb")?;
    let model = Model::from_path(&path).map_err(|error| format!("{path:?}: {error}"))?;
    let mut text = String::new();
    play(&model, |scene, knight| {
        let place = |node| scene.world(node).map(|world| world.translation().to_array());
        text +=
            &format!("body {:.3?} sword {:.3?}\n", place(knight.body)?, place(knight.sword_tip)?);
        Ok(())
    })?;
    Ok(io::stdout().write_all(text.as_bytes())?)
}

fn main() -> ExitCode {
    print()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
