//! Histories, and lookups through them.

use kinetree::motion::{History, HistoryEntry};
use kinetree::{DQuat, DTransform3, DVec3, FixedDScene3, Quat};

use super::hasher::{Hasher, add};

const NOW: i64 = 1_790_000_000_123_456_789;

fn pose(h: &mut Hasher, spread: f32) -> DTransform3 {
    let rotation = Quat::IDENTITY + h.quat() * spread;
    DTransform3::from_translation(DVec3::from_array(h.vec3().to_array().map(f64::from)))
        .with_rotation(DQuat::from_array(rotation.to_array().map(f64::from)))
}

pub fn lookups(h: &mut Hasher) {
    let mut scene = FixedDScene3::<3>::new();
    let base = scene.insert(None, pose(h, 2.0)).unwrap();
    let [arm, camera] = [(); 2].map(|()| scene.insert(Some(base), pose(h, 2.0)).unwrap());
    let mut history = History::new([HistoryEntry::EMPTY; 6]);
    for round in 0..96 {
        let stamp = NOW + round * 2_000_000;
        let scale = DVec3::new(1.0, if round % 24 == 0 { 1.5 } else { 1.0 }, 1.0);
        let sample = pose(h, if round < 48 { 0.03 } else { 2.0 }).with_scale(scale);
        add!(h: history.insert(stamp - h.below(5_000_000) as i64, sample));
        for (from, to) in [(Some(arm), Some(camera)), (None, Some(arm))] {
            let time = stamp - h.below(14_000_000) as i64;
            let map = scene.relative_at(from, to, time, |node| (node == arm).then_some(&history));
            add!(h: map.map(|map| map.to_cols_array()));
        }
    }
}
