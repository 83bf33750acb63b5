//! Histories, and lookups through them.

use kinetree::motion::{Histories, History, HistoryEntry, HistorySample, Velocity};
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

/// Changes of parent, cubic curves, velocities, the latest time and two times.
pub fn frames_in_time(h: &mut Hasher) {
    const PERIOD: i64 = 250_000_000;
    let mut scene = FixedDScene3::<3>::new();
    let [table, hand, cup] = [(); 3].map(|()| scene.insert(None, pose(h, 2.0)).unwrap());
    let mut past = Histories::new([const { History::new([HistoryEntry::EMPTY; 3]) }; 2]);
    for round in 0..48 {
        let holder = if round / 4 % 2 == 0 { table } else { hand };
        for (node, parent) in [(hand, None), (cup, Some(holder))] {
            let mut sample = HistorySample::new(pose(h, 0.5)).with_parent(parent);
            if round % 7 < 5 {
                let [linear, angular] = [(); 2].map(|()| pose(h, 0.0).translation);
                sample = sample.with_velocity(Velocity { linear, angular });
            }
            let stamp = NOW + round * PERIOD + h.below(30_000) as i64;
            add!(h: past.record(&mut scene, node, stamp, sample));
        }
        let history_of = |node| past.get(node);
        let latest = scene.latest_time(cup, hand, history_of);
        add!(h: latest.map(|time| time as u64));
        let now = latest.unwrap_or(NOW);
        let then = now - h.below(30_000) as i64 * 15_000;
        let map = scene.relative_across((cup, then), (hand, now), table, history_of);
        add!(h: map.map(|map| map.to_cols_array()));
        for time in [then, now] {
            let velocity = scene.velocity_at(cup, hand, time, history_of);
            add!(h: velocity.map(|velocity| (velocity.linear, velocity.angular)));
        }
    }
}
