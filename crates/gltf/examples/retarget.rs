//! Plays a walk from Quaternius's animation library on KayKit's Knight, who has other joints and far shorter legs.
//!
//! `retarget AnimationLibrary_Godot_Standard.gltf Knight.glb` prints where his left foot goes.

use std::error::Error;
use std::process::ExitCode;

use kinetree::rig::Retarget;
use kinetree::{Affine3, solver};
use kinetree_gltf::Model;

/// Rigs whose joints have the same names need no such list: use `Retarget::by_name`.
pub const PAIRS: [(&str, &str); 19] = [
    ("root", "root"),
    ("DEF-hips", "hips"),
    ("DEF-spine.001", "spine"),
    ("DEF-spine.003", "chest"),
    ("DEF-head", "head"),
    ("DEF-upper_arm.L", "upperarm.l"),
    ("DEF-upper_arm.R", "upperarm.r"),
    ("DEF-forearm.L", "lowerarm.l"),
    ("DEF-forearm.R", "lowerarm.r"),
    ("DEF-hand.L", "wrist.l"),
    ("DEF-hand.R", "wrist.r"),
    ("DEF-thigh.L", "upperleg.l"),
    ("DEF-thigh.R", "upperleg.r"),
    ("DEF-shin.L", "lowerleg.l"),
    ("DEF-shin.R", "lowerleg.r"),
    ("DEF-foot.L", "foot.l"),
    ("DEF-foot.R", "foot.r"),
    ("DEF-toe.L", "toes.l"),
    ("DEF-toe.R", "toes.r"),
];

fn run() -> Result<(), Box<dyn Error>> {
    let [library, knight] = &Vec::from_iter(std::env::args_os().skip(1))[..] else {
        Err("give two files: AnimationLibrary_Godot_Standard.gltf and Knight.glb")?
    };
    let (library, knight) = (Model::from_path(library)?, Model::from_path(knight)?);
    let skeleton = knight.skeleton();
    let retarget = Retarget::by_pairs(library.skeleton(), skeleton, PAIRS)?;
    let walk = retarget.apply(library.clip_named("Walk_Loop")?)?;

    // From here on it is a clip like the Knight's own, to sample, pack or give to a player.
    let foot = skeleton.find("foot.l").ok_or("the Knight has no left foot")?;
    let mut pose = skeleton.rest().to_vec();
    let mut worlds = vec![Affine3::IDENTITY; pose.len()];
    for time in (0..=10).map(|step| walk.timeline().time_at(f64::from(step) / 10.0)) {
        walk.sample(time, &mut pose)?;
        solver::solve(skeleton.parents(), &pose, &mut worlds)?;
        println!("{time:.2} s: {:.3?}", worlds[foot].translation().to_array());
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
