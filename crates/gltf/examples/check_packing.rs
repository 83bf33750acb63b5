//! Packs every clip of every glTF file under a folder at three tolerances, and plays each against its source.
//!
//! `cargo run --release -p kinetree-gltf --example check_packing -- FOLDER`

mod plain;

use std::error::Error;
use std::path::{Path, PathBuf};

use kinetree::Affine3;
use kinetree::rig::{self, OwnedClip3, PackError, PackedClip3, PoseLayer, Skeleton3};
use kinetree_gltf::Model;

const TOLERANCES: [f32; 3] = [1e-2, 1e-3, 1e-4];
/// A prime, so that the times miss those at which the packer looked.
const TIMES: u32 = 307;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn files_under(path: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut pending) = (Vec::new(), vec![path.to_owned()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            for entry in path.read_dir()? {
                pending.push(entry?.path());
            }
        } else if path.extension().is_some_and(|end| end == "gltf" || end == "glb") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// The furthest that a point strays from a float64 chain of the source's locals, in tolerances.
fn worst_error(
    packed: &PackedClip3<Vec<u8>>,
    clip: &OwnedClip3,
    skeleton: &Skeleton3,
    tolerance: f64,
) -> Result<f64> {
    let (mut pose, mut worst) = (skeleton.rest().to_vec(), 0f64);
    let mut worlds = vec![Affine3::IDENTITY; pose.len()];
    for step in 0..=TIMES {
        let time = clip.timeline().time_at(f64::from(step) / f64::from(TIMES));
        clip.sample(time, &mut pose)?;
        rig::mix_to_worlds(&[PoseLayer::clip(packed, time)], skeleton.parents(), &mut worlds)?;
        for (want, world) in plain::worlds(skeleton.parents(), &pose).iter().zip(&worlds) {
            let got = kinetree::Mat4::from(*world).to_cols_array();
            let gap = |i: usize, j: usize| f64::from(got[4 * j + i]) - want[i][j];
            for (axis, reach) in (0..3).flat_map(|axis| [(axis, -100.0), (axis, 100.0)]) {
                let squares =
                    (0..3).map(|i| (gap(i, 3) / tolerance + reach * gap(i, axis)).powi(2));
                worst = worst.max(squares.sum::<f64>().sqrt());
            }
        }
    }
    Ok(worst)
}

fn check(model: &Model, tolerance: f32) -> Result<String> {
    let (mut bytes, mut worst, mut refused) = (0, 0f64, String::new());
    for clip in (0..model.clip_names().len()).filter_map(|index| model.clip(index).ok()) {
        match PackedClip3::pack(clip, model.skeleton(), tolerance) {
            Ok(packed) => {
                bytes += packed.as_bytes().len();
                worst = worst.max(worst_error(&packed, clip, model.skeleton(), tolerance.into())?);
            }
            // Only the finest tolerance is near f32's rounding, and only for models a hundred units across.
            Err(error @ PackError::ToleranceNotMet { distance, .. })
                if tolerance == TOLERANCES[2] && distance > 0.6 * f64::from(tolerance) =>
            {
                refused = format!("; refused: {error}");
            }
            Err(error) => Err(error)?,
        }
    }
    let report = format!("{bytes} bytes, {worst:.2} of the tolerance{refused}");
    if worst <= 1.0 { Ok(report) } else { Err(report.into()) }
}

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).ok_or("usage: check_packing FOLDER")?;
    let mut checked = 0;
    for path in files_under(folder.as_ref())? {
        let model = match Model::from_path(&path) {
            Ok(model) if model.clip_names().len() == 0 => continue,
            Ok(model) => model,
            Err(error) => {
                println!("{}: not loaded: {error}", path.display());
                continue;
            }
        };
        for tolerance in TOLERANCES {
            let place = format!("{} at {tolerance}", path.display());
            println!(
                "{place}: {}",
                check(&model, tolerance).map_err(|error| format!("{place}: {error}"))?
            );
        }
        checked += 1;
    }
    if checked > 0 { Ok(()) } else { Err("no file has a clip".into()) }
}
