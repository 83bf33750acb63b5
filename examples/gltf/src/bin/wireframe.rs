//! The wireframe example for a character: `wireframe FILE [WALK RUN]` prints an animated SVG of its
//! bones as it goes from a walk to a run. It is here so that the library needs no glTF parser.

#[allow(dead_code, reason = "the lessons use the rest")]
#[path = "../../../wireframe/picture.rs"]
mod picture;
#[allow(dead_code, reason = "the lessons use the rest")]
#[path = "../../../wireframe/svg.rs"]
mod svg;
#[allow(dead_code, reason = "it has a main of its own")]
#[path = "../../../../crates/gltf/examples/walk_to_run.rs"]
mod walk_to_run;

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use kinetree::{Affine3, Vec3};
use kinetree_gltf::{Model, Skin};
use picture::{BLUE, Camera, GREY, ORANGE, Picture, Style, circle};
use svg::{Film, Playback, bounds};

/// A line between two joints of a skin, by their places in it.
struct Bone {
    ends: [usize; 2],
    is_body: bool,
}

/// Rigs hang their IK controls on the root, beside the body. The body is the largest such branch.
fn bones(model: &Model, skin: &Skin) -> Vec<Bone> {
    let parents = model.skeleton().parents();
    let mut places = vec![None; parents.len()];
    for (place, joint) in skin.joints().enumerate() {
        places[joint] = Some(place);
    }
    let (mut branches, mut sizes) = (vec![None; parents.len()], vec![0; parents.len()]);
    let mut bones = Vec::new();
    for (joint, parent) in parents.iter().map(|&parent| parent as usize).enumerate() {
        if let (Some(&Some(from)), Some(to)) = (places.get(parent), places[joint]) {
            let branch = branches[parent].unwrap_or(joint);
            branches[joint] = Some(branch);
            sizes[branch] += 1;
            bones.push(([from, to], branch, branch == joint));
        }
    }
    let body = (0..sizes.len()).max_by_key(|&branch| sizes[branch]);
    let bone = |(ends, branch, on_root): (_, _, bool)| Bone {
        ends,
        is_body: Some(branch) == body && !on_root,
    };
    bones.into_iter().map(bone).collect()
}

/// From the skinning matrices alone: each carries its joint's place in the bind pose, like a vertex.
fn draw(bones: &[Bone], bound: &[Vec3], matrices: &[Affine3]) -> Picture {
    // The camera is left-handed, and glTF is not.
    let mirror = Affine3::from_scale(Vec3::new(1.0, 1.0, -1.0));
    let camera = Camera::new(Vec3::ZERO, Vec3::new(1.0, -0.15, 0.6));
    let skinned = |place: usize| matrices[place].transform_point(bound[place]);
    let lines = |is_body| -> Vec<_> {
        let chosen = bones.iter().filter(|bone| bone.is_body == is_body);
        chosen.map(|bone| camera.shoot(mirror, &bone.ends.map(skinned))).collect()
    };
    let [low, high] = bounds(camera.shoot(mirror, bound).into_iter());
    let ring = circle(0.012 * (high - low).max_element(), 8);
    let body = lines(true);
    let joints = body.iter().map(|line| ring.iter().map(|&point| point + line[1]).collect());
    let mut picture = Picture::default();
    picture.add(GREY, Style::Faint, lines(false));
    picture.add(ORANGE, Style::Filled, joints.collect());
    picture.add(BLUE, Style::Line, body);
    picture
}

fn run() -> Result<(), Box<dyn Error>> {
    let (model, [walk, run]) = walk_to_run::arguments()?;
    let frames = walk_to_run::walk_to_run(&model, [&walk, &run])?;
    let skin = walk_to_run::main_skin(&model)?;
    let bones = bones(&model, skin);
    if bones.is_empty() {
        Err("its skin has no bone to draw: no joint is the child of another")?;
    }
    let bound =
        skin.inverse_binds().iter().map(|inverse| Some(inverse.try_inverse()?.translation()));
    let bound: Vec<_> = bound.collect::<Option<_>>().ok_or("an inverse bind matrix is singular")?;
    let moments = (0..).zip(&frames).step_by(2);
    let pictures =
        moments.map(|(frame, matrices)| (frame, draw(&bones, &bound, matrices))).collect();
    let mut out = BufWriter::new(io::stdout().lock());
    Film { pictures, playback: Playback::Blend }.write(&format!("{walk} to {run}"), &mut out)?;
    Ok(out.flush()?)
}

fn main() -> ExitCode {
    walk_to_run::finish(run())
}
