//! Clips to pack. The fixtures were made from them, so they must not change.

use kinetree::motion::{Interpolation, Track, Wrap};
use kinetree::rig::{Channel3, OwnedClip3, Skeleton3};
use kinetree::{Angle, Quat, Transform3, Vec3};

pub fn limb(joints: u32, bone: f32) -> Skeleton3 {
    let parents: Vec<u32> = (0..joints).map(|joint| joint.wrapping_sub(1)).collect();
    Skeleton3::new(parents, vec![Transform3::from_xyz(0.0, bone, 0.0); joints as usize]).unwrap()
}

/// Every joint of a limb swings, with keys a tenth of a second apart.
pub fn swing(joints: usize, bone: f32) -> OwnedClip3 {
    let times: Vec<f32> = (0..=10u8).map(|key| f32::from(key) / 10.0).collect();
    let wave = |joint: usize, time: f32| (6.0 * time + joint as f32).sin();
    let rotation = |joint, time| {
        Quat::from_axis_angle(
            Vec3::new(1.0, joint as f32, 2.0),
            Angle::from_degrees(80.0 * wave(joint, time)),
        )
    };
    let rotations: Vec<Vec<Quat>> = (0..joints)
        .map(|joint| times.iter().map(|&time| rotation(joint, time)).collect())
        .collect();
    let places: Vec<Vec3> =
        times.iter().map(|&time| Vec3::new(time, wave(0, time), 0.0) * bone).collect();
    let mut channels =
        vec![Channel3::translation(0, Track::new(Interpolation::Linear, &times, &places).unwrap())];
    channels.extend(rotations.iter().enumerate().map(|(joint, keys)| {
        Channel3::rotation(joint, Track::new(Interpolation::Linear, &times, keys).unwrap())
    }));
    OwnedClip3::new(&channels).with_wrap(Wrap::Loop)
}

/// For `limb(10, 0.25)`: a swing of eight joints, a slight sway, a stretch, a jump,
/// and all that a clip can carry.
pub fn stroll() -> OwnedClip3 {
    let swing = swing(8, 0.25);
    let mut channels: Vec<_> = swing.channels().collect();
    let sway =
        [-3.0, 3.0].map(|degrees| Quat::from_axis_angle(Vec3::ONE, Angle::from_degrees(degrees)));
    channels.push(Channel3::rotation(
        8,
        Track::new(Interpolation::Linear, &[0.0, 1.0], &sway).unwrap(),
    ));
    let scales = [Vec3::ONE, Vec3::new(1.5, 0.8, 1.0)];
    let places = [Vec3::new(0.0, 0.25, 0.0), Vec3::new(0.1, 0.3, 0.0)];
    channels
        .push(Channel3::scale(7, Track::new(Interpolation::Linear, &[0.2, 0.6], &scales).unwrap()));
    channels.push(Channel3::translation(
        8,
        Track::new(Interpolation::Step, &[0.0, 0.45], &places).unwrap(),
    ));
    (OwnedClip3::new(&channels).with_wrap(Wrap::Loop))
        .extract_travel(&limb(10, 0.25), 0, Vec3::Y)
        .and_then(|clip| clip.with_events(&[(0.25, "step"), (0.75, "pas léger")]))
        .and_then(|clip| clip.with_marks(&[(0.5, "left")]))
        .unwrap()
}
