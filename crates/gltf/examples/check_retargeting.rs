//! Moves real clips between real characters, and measures the result in plain f64.
//!
//! `cargo run --release -p kinetree-gltf --example check_retargeting -- FOLDER`, where the folder has
//! `models/Fox/Fox.gltf`, `compressed/Mannequin.glb`, and in `characters/` the files that `main` names.

mod plain;
#[allow(dead_code, reason = "it has a main of its own")]
#[path = "retarget.rs"]
mod retarget;

use std::error::Error;
use std::path::PathBuf;

use kinetree::rig::{
    ChannelTrack, OwnedClip3, PackedClip3, Retarget, RetargetError, RigError, Skeleton3,
};
use kinetree_gltf::Model;
use plain::Matrix;
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Vector = [f64; 3];

const CLIPS: [&str; 3] = ["Walk_Loop", "Jog_Fwd_Loop", "Roll"];
/// The library's joints down an arm and a leg, without their side.
const LIMBS: [&[&str]; 2] = [&["upper_arm", "forearm", "hand"], &["thigh", "shin", "foot", "toe"]];

/// A skeleton's worlds at one moment.
struct Pose<'a>(&'a Skeleton3, Vec<Matrix>);

impl<'a> Pose<'a> {
    fn at(skeleton: &'a Skeleton3, clip: &OwnedClip3, time: f64) -> Result<Self> {
        let mut pose = skeleton.rest().to_vec();
        clip.sample(time, &mut pose)?;
        Ok(Self(skeleton, plain::worlds(skeleton.parents(), &pose)))
    }

    fn bound(skeleton: &'a Skeleton3) -> Self {
        Self(skeleton, plain::worlds(skeleton.parents(), skeleton.reference()))
    }

    fn world(&self, name: &str) -> Result<Matrix> {
        Ok(self.1[self.0.find(name).ok_or(format!("there is no joint {name}"))?])
    }

    fn bone(&self, [from, to]: [&str; 2]) -> Result<Vector> {
        let (from, to) = (self.world(from)?, self.world(to)?);
        Ok([0, 1, 2].map(|i| to[i][3] - from[i][3]))
    }

    /// The largest difference in any number of any world, from the other's joint of the same name.
    fn gap_to(&self, other: &Self) -> Result<f64> {
        let mut gap = 0.0;
        for (joint, ours) in self.1.iter().enumerate() {
            let theirs = other.world(self.0.name(joint).unwrap_or_default())?;
            let numbers = ours.as_flattened().iter().zip(theirs.as_flattened());
            gap = numbers.fold(gap, |gap, (a, b)| worse(gap, (a - b).abs()));
        }
        Ok(gap)
    }
}

/// Unlike `max`, it keeps a NaN.
fn worse(a: f64, b: f64) -> f64 {
    if a.is_nan() || a > b { a } else { b }
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn degrees(a: Vector, b: Vector) -> f64 {
    (dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()).clamp(-1.0, 1.0).acos().to_degrees()
}

/// Each key's time, and two times between each key and the next.
fn times(clip: &OwnedClip3) -> Result<Vec<f64>> {
    let mut keys = Vec::new();
    for channel in clip.channels() {
        if let ChannelTrack::Rotation(track) = channel.track() {
            keys.extend(track.times().iter().map(|&time| f64::from(time)));
        }
    }
    keys.sort_by(f64::total_cmp);
    keys.dedup();
    let between = keys.windows(2).flat_map(|k| [0.21, 0.5].map(|part| k[0] + part * (k[1] - k[0])));
    if keys.len() < 2 {
        Err("the clip is still".into())
    } else {
        Ok(between.chain(keys.clone()).collect())
    }
}

fn at_most(limit: f64, found: f64, what: &str) -> Result<()> {
    let report = format!("{what}: {found:.2e}, of at most {limit}");
    println!("{report}");
    if found <= limit { Ok(()) } else { Err(report.into()) }
}

fn pair_of<'a>(pairs: &[(&'a str, &'a str)], joint: &str) -> Result<(&'a str, &'a str)> {
    Ok(*pairs.iter().find(|pair| pair.0 == joint).ok_or(format!("{joint} has no pair"))?)
}

fn check_limbs(name: &str, library: &Model, target: &Model, pairs: &[(&str, &str)]) -> Result<()> {
    let (source, target) = (library.skeleton(), target.skeleton());
    let pair = |joint: &str| pair_of(pairs, joint);
    let mut bones = Vec::new();
    for ends in LIMBS.iter().flat_map(|limb| limb.windows(2)) {
        for side in ["L", "R"] {
            bones.push([
                pair(&format!("DEF-{}.{side}", ends[0]))?,
                pair(&format!("DEF-{}.{side}", ends[1]))?,
            ]);
        }
    }
    let (retarget, bound) =
        (Retarget::by_pairs(source, target, pairs.iter().copied())?, Pose::bound(target));
    for clip_name in CLIPS {
        let clip = library.clip_named(clip_name)?;
        let moved = retarget.apply(clip)?;
        let (mut angle, mut stretch) = (0.0, 0.0);
        for time in times(clip)? {
            let (from, to) = (Pose::at(source, clip, time)?, Pose::at(target, &moved, time)?);
            for ends in &bones {
                let (theirs, ours) = (ends.map(|end| end.0), ends.map(|end| end.1));
                let (bone, usual) = (to.bone(ours)?, bound.bone(ours)?);
                angle = worse(angle, degrees(bone, from.bone(theirs)?));
                stretch =
                    worse(stretch, ((dot(bone, bone) / dot(usual, usual)).sqrt() - 1.0).abs());
            }
        }
        let place = format!("{clip_name} on {name}");
        at_most(2.0, angle, &format!("{place}, degrees from the source's limbs"))?;
        at_most(1e-4, stretch, &format!("{place}, stretch"))?;
    }
    Ok(())
}

/// Where a joint takes the mesh's axes. It reads the inverse bind matrix, and not the skeleton's reference.
fn mesh_axes(model: &Model, pose: &Pose, name: &str) -> Result<[Vector; 3]> {
    let skin = model.skins().first().ok_or("there is no skin")?;
    let place = skin.joints().position(|joint| pose.0.name(joint) == Some(name));
    let inverse = skin.inverse_binds()[place.ok_or(format!("{name} is not in the skin"))?];
    let world = pose.world(name)?;
    Ok([inverse.x_axis(), inverse.y_axis(), inverse.z_axis()]
        .map(|axis| world.map(|[x, y, z, _]| dot([x, y, z], axis.to_array().map(f64::from)))))
}

/// Directions say nothing of twist, nor of joints where no bone starts. These rigs are all bound in a T.
fn check_walk(name: &str, library: &Model, target: &Model, pairs: &[(&str, &str)]) -> Result<()> {
    let (source, skeleton) = (library.skeleton(), target.skeleton());
    let clip = library.clip_named(CLIPS[0])?;
    let moved = Retarget::by_pairs(source, skeleton, pairs.iter().copied())?.apply(clip)?;
    let twin = |joint| pair_of(pairs, joint).map(|pair| pair.1);
    let (trunk, foot) = ([twin("DEF-hips")?, twin("DEF-head")?], twin("DEF-foot.L")?);
    let (mut turn, mut lean, mut lowest) = (0.0, 0.0, f64::MAX);
    for time in times(clip)? {
        let (from, to) = (Pose::at(source, clip, time)?, Pose::at(skeleton, &moved, time)?);
        for joint in ["DEF-hips", "DEF-spine.003", "DEF-head", "DEF-hand.L", "DEF-hand.R"] {
            let axes = mesh_axes(library, &from, joint)?.into_iter().zip(mesh_axes(
                target,
                &to,
                twin(joint)?,
            )?);
            turn = axes.fold(turn, |turn, (theirs, ours)| worse(turn, degrees(theirs, ours)));
        }
        lean = worse(lean, degrees(to.bone(trunk)?, [0.0, 1.0, 0.0]));
        lowest = lowest.min(to.world(foot)?[1][3]);
    }
    let standing = Pose::bound(skeleton).world(foot)?[1][3];
    at_most(15.0, lean, &format!("{name} walking, degrees from upright"))?;
    at_most(
        8.0,
        turn,
        &format!("{name} walking, degrees from the source's trunk, head and hands"),
    )?;
    at_most(
        0.02,
        (lowest - standing).abs(),
        &format!("{name} walking, lowest ankle from its standing height"),
    )
}

/// A `.glb` as an exporter writes it for its clips alone: with no mesh nodes, and perhaps no skins.
fn without_meshes(glb: &[u8], keeps_skins: bool) -> Result<Model> {
    let length = u32::from_le_bytes(glb[12..16].try_into()?) as usize;
    let mut file: Value = serde_json::from_slice(&glb[20..20 + length])?;
    let nodes = file["nodes"].as_array().ok_or("it has no nodes")?.clone();
    let kept = Vec::from_iter((0..nodes.len()).filter(|&node| nodes[node].get("mesh").is_none()));
    let renumber = |node: &Value| kept.iter().position(|&kept| *node == kept);
    file["nodes"] = kept.iter().map(|&node| nodes[node].clone()).collect();
    for (entries, key) in [("nodes", "children"), ("scenes", "nodes"), ("skins", "joints")] {
        for entry in file[entries].as_array_mut().into_iter().flatten() {
            if let Some(list) = entry.get(key).and_then(Value::as_array) {
                entry[key] = list.iter().filter_map(renumber).collect();
            }
        }
    }
    for clip in file["animations"].as_array_mut().into_iter().flatten() {
        for channel in clip["channels"].as_array_mut().into_iter().flatten() {
            channel["target"]["node"] = json!(renumber(&channel["target"]["node"]));
        }
    }
    if !keeps_skins {
        file["skins"] = json!([]);
    }
    file["buffers"][0]["uri"] = json!("chunk");
    Ok(Model::from_bytes_with(&serde_json::to_vec(&file)?, |_| Ok(glb[28 + length..].to_vec()))?)
}

fn check_binding(name: &str, bare: &Model, knight: &Model) -> Result<()> {
    let (skeleton, run) = (knight.skeleton(), bare.clip_named("Running_A")?);
    let sampled = run.sample(0.0, &mut skeleton.rest().to_vec());
    if !matches!(sampled, Err(RigError::WrongSkeleton { .. }))
        || PackedClip3::pack(run, skeleton, 1e-3).is_ok()
    {
        Err(format!("the run {name} was not refused"))?;
    }
    let bound = Retarget::by_name(bare.skeleton(), skeleton)?.apply(run)?;
    at_most(
        0.0,
        gap(skeleton, knight.clip_named("Running_A")?, &bound)?,
        &format!("the run {name}, once bound"),
    )
}

fn gap(skeleton: &Skeleton3, a: &OwnedClip3, b: &OwnedClip3) -> Result<f64> {
    times(a)?.into_iter().try_fold(0.0, |gap, time| {
        Ok(worse(gap, Pose::at(skeleton, a, time)?.gap_to(&Pose::at(skeleton, b, time)?)?))
    })
}

fn check_mirror(knight: &Model) -> Result<()> {
    let (skeleton, mirror) = (knight.skeleton(), Retarget::mirror(knight.skeleton())?);
    for name in ["Running_A", "Running_Strafe_Left", "1H_Melee_Attack_Chop"] {
        let clip = knight.clip_named(name)?;
        let (once, mut miss) = (mirror.apply(clip)?, 0.0);
        for time in times(clip)? {
            let (from, to) = (Pose::at(skeleton, clip, time)?, Pose::at(skeleton, &once, time)?);
            for (left, right) in [("hand.l", "hand.r"), ("toes.r", "toes.l"), ("head", "head")] {
                let ([x, y, z], found) = (from.bone(["root", left])?, to.bone(["root", right])?);
                let apart = [found[0] + x, found[1] - y, found[2] - z];
                miss = worse(miss, dot(apart, apart).sqrt());
            }
        }
        at_most(1e-3, miss, &format!("{name} mirrored, from its reflection"))?;
        at_most(
            1e-3,
            gap(skeleton, clip, &mirror.apply(&once)?)?,
            &format!("{name} mirrored twice"),
        )?;
    }
    Ok(())
}

fn check_fox(fox: &Model, knight: &Model) -> Result<()> {
    let walk = fox.clip_named("Walk")?;
    match Retarget::by_name(fox.skeleton(), knight.skeleton()).and_then(|to| to.apply(walk)) {
        Err(error @ RetargetError::NoMatch(_)) if error.to_string().contains("b_Hip_01") => {
            println!("the Fox's walk on the Knight: {error}");
            Ok(())
        }
        other => Err(format!("the Fox's walk on the Knight gave {:?}", other.map(|_| ())).into()),
    }
}

fn main() -> Result<()> {
    let folder =
        PathBuf::from(std::env::args_os().nth(1).ok_or("usage: check_retargeting FOLDER")?);
    let load = |path: &str| {
        Model::from_path(folder.join(path)).map_err(|error| format!("{path}: {error}"))
    };
    let library = load("characters/AnimationLibrary_Godot_Standard.gltf")?;
    let knight = load("characters/Knight.glb")?;
    let map = std::fs::read_to_string(folder.join("characters/library-to-mannequin.txt"))?;
    let pairs: Vec<_> = map.lines().filter_map(|line| line.split_once('=')).collect();
    let glb = std::fs::read(folder.join("characters/Knight.glb"))?;

    for (name, target, pairs) in [
        ("the Mannequin", &load("characters/Mannequin.glb")?, &pairs[..]),
        ("gltfpack's Mannequin", &load("compressed/Mannequin.glb")?, &pairs),
        ("the Knight", &knight, &retarget::PAIRS),
    ] {
        check_limbs(name, &library, target, pairs)?;
        check_walk(name, &library, target, pairs)?;
    }
    check_binding("without meshes", &without_meshes(&glb, true)?, &knight)?;
    check_binding("without meshes or skins", &without_meshes(&glb, false)?, &knight)?;
    check_fox(&load("models/Fox/Fox.gltf")?, &knight)?;
    check_mirror(&knight)
}
