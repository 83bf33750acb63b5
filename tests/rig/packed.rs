//! Packed clips keep their tolerance at every time.

mod clips;
mod format;
mod hard_clips;
mod mixing;
mod version1;

use kinetree::motion::{Interpolation, Track, Wrap};
use kinetree::rig::{
    self, Channel2, Channel3, OwnedClip, OwnedClip2, OwnedClip3, PackError, PackedClip, PoseLayer,
    RigError, RigSpace, Skeleton, Skeleton2, Skeleton3,
};
use kinetree::solver::NO_PARENT;
use kinetree::{Affine3, Angle, Quat, Transform2, Vec2, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::generate::{quat, transform3, vec3};
use crate::support::matrix::Matrix;
use crate::support::seeded;
use clips::{limb, swing};

const MODES: [Interpolation; 3] =
    [Interpolation::Step, Interpolation::Linear, Interpolation::Cubic];
const WRAPS: [Wrap; 3] = [Wrap::Clamp, Wrap::Loop, Wrap::PingPong];

/// The furthest that a measured point strays, in tolerances, from a float64 chain of the clip's locals.
fn worst_error<D: RigSpace>(
    clip: &OwnedClip<D>,
    skeleton: &Skeleton<D>,
    tolerance: f32,
    times: impl Iterator<Item = f64>,
) -> f64
where
    Matrix: From<D::Transform> + From<D::Affine>,
{
    let packed = PackedClip::pack(clip, skeleton, tolerance).unwrap();
    assert_eq!(packed.timeline(), clip.timeline());
    stray(&packed, clip, skeleton, tolerance, times)
}

/// [`worst_error`] for a clip that is packed already.
fn stray<D: RigSpace>(
    packed: &PackedClip<D, impl AsRef<[u8]>>,
    clip: &OwnedClip<D>,
    skeleton: &Skeleton<D>,
    tolerance: f32,
    times: impl Iterator<Item = f64>,
) -> f64
where
    Matrix: From<D::Transform> + From<D::Affine>,
{
    let (mut pose, tolerance, mut worst) = (skeleton.rest().to_vec(), f64::from(tolerance), 0f64);
    let mut worlds: Vec<D::Affine> = pose.iter().map(|&local| D::Affine::from(local)).collect();
    for time in times {
        clip.sample(time, &mut pose).unwrap();
        rig::mix_to_worlds(&[PoseLayer::clip(packed, time)], skeleton.parents(), &mut worlds)
            .unwrap();
        let mut exact: Vec<Matrix> = Vec::new();
        for (joint, &parent) in skeleton.parents().iter().enumerate() {
            exact.push(
                exact.get(parent as usize).copied().unwrap_or(Matrix::identity())
                    * Matrix::from(pose[joint]),
            );
            for (axis, reach) in (0..3).flat_map(|axis| [(axis, -100.0), (axis, 100.0)]) {
                let point =
                    std::array::from_fn(|i| if i == axis { reach * tolerance } else { 0.0 });
                let (want, got) =
                    (exact[joint].point(point), Matrix::from(worlds[joint]).point(point));
                let distance = (0..3).map(|i| (want[i] - got[i]).powi(2)).sum::<f64>().sqrt();
                assert!(distance.is_finite());
                worst = worst.max(distance / tolerance);
            }
        }
    }
    worst
}

fn sweep(from: f64, to: f64, steps: u32) -> impl Iterator<Item = f64> {
    (0..=steps).map(move |step| from + (to - from) * f64::from(step) / f64::from(steps))
}

#[test]
fn a_coarser_tolerance_takes_fewer_bytes_in_any_unit() {
    for unit in [1e-3, 1.0] {
        let (clip, skeleton) = (swing(12, unit), limb(12, unit));
        let sizes = [1e-4, 1e-2, 1.0].map(|tolerance| {
            assert!(worst_error(&clip, &skeleton, tolerance * unit, sweep(-1.0, 2.0, 997)) <= 1.0);
            PackedClip::pack(&clip, &skeleton, tolerance * unit).unwrap().as_bytes().len()
        });
        assert!(sizes[0] > sizes[1] && sizes[1] > sizes[2], "{sizes:?}");
    }
}

#[test]
fn keys_on_a_line_are_dropped() {
    let times: Vec<f32> = (0..5000u16).map(f32::from).collect();
    let places: Vec<Vec3> = times.iter().map(|&time| Vec3::X * time).collect();
    let clip = OwnedClip3::new(&[Channel3::translation(
        0,
        Track::new(Interpolation::Linear, &times, &places).unwrap(),
    )]);
    assert!(PackedClip::pack(&clip, &limb(1, 1.0), 1e-2).unwrap().as_bytes().len() < 200);
}

#[test]
fn a_jump_happens_at_its_very_key() {
    let track =
        Track::new(Interpolation::Step, &[0.0, 0.3, 1.0], &[Vec3::ZERO, Vec3::X, Vec3::Y]).unwrap();
    let around = [0.3f32, 1.0]
        .into_iter()
        .flat_map(|key| sweep(f64::from(key) - 2e-7, f64::from(key) + 2e-7, 101));
    assert!(
        worst_error(
            &OwnedClip3::new(&[Channel3::translation(0, track)]),
            &limb(2, 1.0),
            1e-3,
            around
        ) <= 1.0
    );
}

#[test]
fn a_cubic_rotation_that_passes_near_zero_is_followed() {
    let (zero, end) =
        (Quat::from_array([0.0; 4]), -Quat::from_rotation_z(Angle::from_degrees(1.0)));
    let keys = [zero, Quat::IDENTITY, Quat::from_xyzw(0.0, 0.0, 0.0, -0.7), zero, end, zero];
    let clip = OwnedClip3::new(&[Channel3::rotation(
        0,
        Track::new(Interpolation::Cubic, &[0.0, 1.0], &keys).unwrap(),
    )]);
    assert!(worst_error(&clip, &limb(2, 1.0), 1e-3, sweep(0.0, 1.0, 20_011)) <= 1.0);
}

#[test]
fn a_planar_clip_keeps_its_whole_turns() {
    let skeleton = Skeleton2::new([NO_PARENT, 0], [Transform2::from_xy(1.0, 0.0); 2]).unwrap();
    let angles = [Angle::ZERO, Angle::FULL_TURN * 48.0];
    let channels = [
        Channel2::angle(0, Track::new(Interpolation::Linear, &[0.0, 1.0], &angles).unwrap()),
        Channel2::scale(
            1,
            Track::new(Interpolation::Linear, &[0.2, 0.7], &[Vec2::ONE, Vec2::NEG_X]).unwrap(),
        ),
    ];
    assert!(
        worst_error(&OwnedClip2::new(&channels), &skeleton, 1e-3, sweep(0.0, 1.0, 4999)) <= 1.0
    );
}

#[test]
fn empty_clips_and_skeletons_pack() {
    for joints in [0, 1, 9] {
        assert!(
            worst_error(&OwnedClip3::new(&[]), &limb(joints, 0.3), 1e-4, sweep(-1.0, 1.0, 2))
                <= 1.0
        );
    }
}

#[test]
fn what_cannot_be_packed_says_why() {
    let (clip, skeleton) = (swing(3, 1.0), limb(3, 1.0));
    for tolerance in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(PackedClip::pack(&clip, &skeleton, tolerance), Err(PackError::InvalidTolerance));
    }
    for (skeleton, tolerance) in [(&skeleton, 1e-9), (&limb(3, 1e6), 1e-3), (&limb(3, 3e38), 1.0)] {
        let error = PackedClip::pack(&clip, skeleton, tolerance).unwrap_err();
        assert!(
            matches!(error, PackError::ToleranceNotMet { distance, .. } if distance > 0.5 * f64::from(tolerance)),
            "{error}"
        );
    }
    let missing = RigError::JointOutOfRange { joint: 2, count: 2 };
    assert_eq!(PackedClip::pack(&clip, &limb(2, 1.0), 1e-3), Err(missing.into()));
    let flicker = Track::new(Interpolation::Linear, &[0.0, 1e-6], &[Vec3::ZERO, Vec3::X]).unwrap();
    let endless = OwnedClip3::new(&[Channel3::translation(0, flicker.with_wrap(Wrap::PingPong))])
        .with_range(0.0, 1e9);
    assert_eq!(PackedClip::pack(&endless.unwrap(), &skeleton, 1e-3), Err(PackError::TooLarge));
}

#[test]
fn a_packed_clip_mixes_and_adds_as_its_source_does() {
    let (clip, skeleton) = (swing(10, 0.2), limb(10, 0.2));
    let (packed, rest) = (PackedClip::pack(&clip, &skeleton, 1e-5).unwrap(), skeleton.rest());
    let [a, b, c] = [0.13, 0.58, 7.91].map(|time| {
        let mut pose = rest.to_vec();
        clip.sample(time, &mut pose).map(|()| pose).unwrap()
    });
    let mut want = a;
    rig::blend(&mut want, &b, 0.25, None).unwrap();
    rig::add_layer(&mut want, &c, rest, 0.5, None).unwrap();
    let layers = [
        PoseLayer::clip(&packed, 0.13).with_weight(3.0),
        PoseLayer::clip(&packed, 7.91).additive(rest).with_weight(0.5),
        PoseLayer::clip(&packed, 0.58),
    ];
    let mut got = rest.to_vec();
    rig::mix(&layers, &mut got).unwrap();
    assert!(got.iter().zip(want).all(|(&got, want)| Matrix::from(got).distance(want) < 1e-2));
    assert!(Matrix::from(got[0]).distance(rest[0]) > 0.1);

    let never = rig::mix_to_worlds(
        &[PoseLayer::clip(&packed, f64::NAN)],
        skeleton.parents(),
        &mut [Affine3::IDENTITY; 10],
    );
    assert_eq!(never, Err(RigError::NonFinite));
}

#[derive(Clone, Debug)]
struct RandomChannel {
    joint: prop::sample::Index,
    /// The part, the interpolation and the track's own wrap.
    kinds: [usize; 3],
    times: Vec<f32>,
    vectors: Vec<Vec3>,
    rotations: Vec<Quat>,
}

impl RandomChannel {
    fn strategy() -> impl Strategy<Value = Self> {
        let parts = (
            any::<prop::sample::Index>(),
            prop::array::uniform3(0..3usize),
            vec(1..12u8, 1..5),
            vec(vec3(1.5), 12),
            vec(quat(), 12),
        );
        parts.prop_map(|(joint, kinds, gaps, vectors, rotations)| {
            // Sixteenths, so that a track's own laps end at times that f32 can hold.
            let times = (1..=gaps.len())
                .map(|end| f32::from(gaps[..end].iter().sum::<u8>()) / 16.0)
                .collect();
            Self { joint, kinds, times, vectors, rotations }
        })
    }

    fn channel(&self, joints: usize) -> Channel3<'_> {
        let (joint, mode, wrap) =
            (self.joint.index(joints), MODES[self.kinds[1]], WRAPS[self.kinds[2]]);
        let count = self.times.len() * if mode == Interpolation::Cubic { 3 } else { 1 };
        let vectors =
            Track::new(mode, &self.times, &self.vectors[..count]).unwrap().with_wrap(wrap);
        match self.kinds[0] {
            0 => Channel3::translation(joint, vectors),
            1 => Channel3::scale(joint, vectors),
            _ => Channel3::rotation(
                joint,
                Track::new(mode, &self.times, &self.rotations[..count]).unwrap().with_wrap(wrap),
            ),
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_tolerance_holds_between_keys_for_every_kind_of_channel(
        joints in vec((0..3u32, transform3()), 1..12),
        channels in vec(RandomChannel::strategy(), 1..8),
        tolerance in prop::sample::select(&[1e-3f32, 1e-2, 0.2][..]),
        wrap in prop::sample::select(&WRAPS[..]),
    ) {
        let parents: Vec<u32> = (0u32..).zip(&joints).map(|(joint, (up, _))| joint.checked_sub(up + 1).unwrap_or(NO_PARENT)).collect();
        let skeleton = Skeleton3::new(parents, joints.iter().map(|joint| joint.1).collect::<Vec<_>>()).unwrap();
        let channels: Vec<_> = channels.iter().map(|random| random.channel(joints.len())).collect();
        let clip = OwnedClip3::new(&channels).with_wrap(wrap);
        // No time is within an f32's rounding of a sixteenth, where a track's own wrap jumps.
        let worst = worst_error(&clip, &skeleton, tolerance, sweep(-0.4001, 3.0001, 1499));
        prop_assert!(worst <= 1.0, "{worst} tolerances");
    }
}
