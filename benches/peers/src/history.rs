//! One frame relative to another at a random time, across 5 moving links of 1,000 samples each.

use kinetree::motion::{History, HistoryEntry};
use kinetree::{DAffine3, DQuat, DScene3, DTransform3, DVec3};
use transforms::geometry::{Quaternion, Vector3};
use transforms::time::{Stamp, Timestamp};
use transforms::{Registry, Transform};

use crate::harness::{Workload, flatten};
use crate::support::Random;

const FRAMES: [&str; 6] = ["base", "upper", "fore", "tool", "mast", "camera"];
/// Each link's parent and child: three lead to the tool, and two to the camera.
const LINKS: [(usize, usize); 5] = [(0, 1), (1, 2), (2, 3), (0, 4), (4, 5)];
const TOOL: usize = 3;
const CAMERA: usize = 5;
const SAMPLES: usize = 1_000;
const QUERIES: usize = 1_024;
const START: i64 = 1_790_000_000_000_000_000;
const PERIOD: i64 = 2_000_000;

/// A random walk at 500 Hz, whose stamps jitter by a quarter of the period.
fn samples(random: &mut Random, turn: f32) -> Vec<(i64, DTransform3)> {
    let wide = |v: kinetree::Vec3| DVec3::from_array(v.to_array().map(f64::from));
    let mut pose = DTransform3::from_translation(wide(random.vec3(-1.0, 1.0)));
    pose.rotate(DQuat::from_scaled_axis(wide(random.vec3(-2.0, 2.0))));
    (0..SAMPLES as i64)
        .map(|i| {
            pose.translation += wide(random.vec3(-0.01, 0.01));
            pose.rotate(DQuat::from_scaled_axis(wide(random.vec3(-turn, turn))));
            (START + i * PERIOD + (random.between(-0.25, 0.25) * PERIOD as f32) as i64, pose)
        })
        .collect()
}

fn numbers(map: &DAffine3) -> [f32; 12] {
    map.to_cols_array().map(|number| number as f32)
}

/// From one sample to the next, a link turns by up to `turn` radians about each axis.
pub fn workload(turn: f32) -> Workload {
    let mut random = Random(17);
    let (mut scene, mut registry) = (DScene3::new(), Registry::<Timestamp>::new());
    let mut nodes = vec![scene.insert(None, DTransform3::IDENTITY).unwrap()];
    let mut histories = vec![None];
    for (parent, child) in LINKS {
        let mut history = History::new(vec![HistoryEntry::EMPTY; SAMPLES]);
        for (stamp, pose) in samples(&mut random, turn) {
            history.insert(stamp, pose).unwrap();
            let (v, q) = (pose.translation, pose.rotation);
            let sample = Transform::new(
                FRAMES[parent],
                FRAMES[child],
                Vector3::new(v.x, v.y, v.z),
                Quaternion::from_wxyz(q.w, q.x, q.y, q.z),
                Stamp::At(Timestamp::from_nanos(stamp as u64)),
            );
            registry.add_transform(sample.unwrap()).unwrap();
        }
        nodes.push(scene.insert(Some(nodes[parent]), DTransform3::IDENTITY).unwrap());
        histories.push(Some(history));
    }
    let times: Vec<i64> = (0..QUERIES)
        .map(|_| START + (random.between(1.0, (SAMPLES - 2) as f32) * PERIOD as f32) as i64)
        .collect();

    let mut workload = Workload::new(QUERIES);
    workload.add(
        "kinetree",
        (scene, histories, [nodes[CAMERA], nodes[TOOL]], times.clone(), Vec::new()),
        |(scene, histories, [from, to], times, maps)| {
            maps.clear();
            maps.extend(times.iter().map(|&time| {
                scene
                    .relative_at(*from, *to, time, |node| histories[node.index()].as_ref())
                    .unwrap()
            }));
        },
        |(.., maps)| flatten(maps, numbers),
    );
    workload.add(
        "transforms",
        (registry, times, Vec::new()),
        |(registry, times, poses)| {
            poses.clear();
            poses.extend(times.iter().map(|&time| {
                let time = Timestamp::from_nanos(time as u64);
                let found = registry.get_transform(FRAMES[TOOL], FRAMES[CAMERA], time).unwrap();
                (found.translation(), found.rotation())
            }));
        },
        |(.., poses)| {
            flatten(poses, |(v, q): &(Vector3, Quaternion)| {
                let rotation = DQuat::from_xyzw(q.x, q.y, q.z, q.w);
                numbers(&DTransform3::from_xyz(v.x, v.y, v.z).with_rotation(rotation).to_affine())
            })
        },
    );
    workload
}
