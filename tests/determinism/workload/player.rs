//! Players on random scripts, with no heap.

use kinetree::motion::{Interpolation::Linear, Track, Wrap};
use kinetree::rig::{
    Action, BorrowedSkeleton2, BorrowedSkeleton3, Channel2, Clip2, ClipSet, Layer, PackedClip3,
    Playable, Player, RigSpace,
};
use kinetree::solver::NO_PARENT;
use kinetree::{Transform2, Transform3};

use super::hasher::{Bits, Hasher, add};
use super::motion::TIMES;

static PACKED: &[u8] = include_bytes!("../../fixtures/packed-clip-2.bin");
static PARENTS: [u32; 10] = [NO_PARENT, 0, 1, 2, 3, 4, 5, 6, 7, 8];
static REST: [Transform3; 10] = [Transform3::from_xyz(0.0, 0.5, 0.0); 10];
static FLAT_REST: [Transform2; 10] = [Transform2::from_xy(0.5, 0.0); 10];
static MASK: [f32; 10] = [0.0, 0.0, 0.5, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0];

pub fn scripts(h: &mut Hasher) {
    packed(h);
    planar(h);
}

#[inline(never)]
fn packed(h: &mut Hasher) {
    let (skeleton, clip) =
        (BorrowedSkeleton3::new(&PARENTS, &REST).unwrap(), PackedClip3::new(PACKED).unwrap());
    // The fixture has travel, events and a mark. Clips in 2D get theirs in `extraction.rs`.
    let clips = [clip, clip.with_range(0.25, 1.0).unwrap()];
    let mut set = ClipSet::new(&skeleton, &clips).unwrap();
    set.add_layer(Layer::over_in_model_space().with_mask(&MASK)).unwrap();
    script(h, &set);
}

#[inline(never)]
fn planar(h: &mut Hasher) {
    let skeleton = BorrowedSkeleton2::new(&PARENTS, &FLAT_REST).unwrap();
    let (angles, places) = (TIMES.map(|_| h.angle()), TIMES.map(|_| h.vec2()));
    let channels = [
        Channel2::angle(3, Track::new(Linear, &TIMES, &angles).unwrap()),
        Channel2::translation(5, Track::new(Linear, &TIMES, &places).unwrap()),
    ];
    let clips = [Clip2::new(&channels), Clip2::new(&channels[..1]).with_range(0.5, 1.5).unwrap()];
    let mut set = ClipSet::new(&skeleton, &clips).unwrap();
    set.add_layer(Layer::additive(&FLAT_REST).with_mask(&MASK)).unwrap();
    script(h, &set);
}

#[inline(never)]
pub fn script<D: RigSpace<Transform: Bits, Affine: Bits, Vector: Bits>>(
    h: &mut Hasher,
    set: &ClipSet<'_, D, impl Playable<D>>,
) {
    let blend = set.blend(&[0, 1]).unwrap().with_speeds(&[1.0, 3.0]).unwrap();
    let mut player = Player::<2>::default();
    for _ in 0..32 {
        let (layer, fade) = (h.below(2), h.unit().abs());
        let wrap = [Wrap::Clamp, Wrap::Loop, Wrap::PingPong][h.below(3)];
        let clip = Action::from(h.below(2)).with_wrap(wrap).with_rate(2.0 * h.unit());
        match h.below(8) {
            0 => player.stop(layer, fade),
            1 => player.seek(layer, set, 9.0 * h.unit()),
            2 => player.set_weight(layer, h.unit().abs(), fade),
            3 | 4 => player.play_on(layer, set, blend.at_speed(4.0 * h.unit()).unwrap(), fade),
            _ => player.play_on(layer, set, clip.then_fade_out(0.1), fade),
        }
        .unwrap();
        advance(h, &mut player, set);
        pose(h, &player, set);
        worlds(h, &player, set);
    }
}

#[inline(never)]
fn advance<D: RigSpace<Vector: Bits>>(
    h: &mut Hasher,
    player: &mut Player<2>,
    set: &ClipSet<'_, D, impl Playable<D>>,
) {
    let step = player.advance(set, 0.2 * h.unit().abs()).unwrap();
    let travel = step.travel().unwrap();
    add!(h: travel.translation(), travel.turn(), player.checksum(), player.remaining(0, set));
    step.events().for_each(|event| h.add((event.time, event.weight)));
    player.active(set).unwrap().for_each(|active| h.add((active.time, active.weight)));
}

/// Apart from [`worlds`], so that the stack holds only one of them.
#[inline(never)]
fn pose<D: RigSpace<Transform: Bits>>(
    h: &mut Hasher,
    player: &Player<2>,
    set: &ClipSet<'_, D, impl Playable<D>>,
) {
    let mut pose = [D::Transform::default(); 10];
    player.pose(set, &mut pose).unwrap();
    h.add(&pose[..]);
}

#[inline(never)]
fn worlds<D: RigSpace<Affine: Bits>>(
    h: &mut Hasher,
    player: &Player<2>,
    set: &ClipSet<'_, D, impl Playable<D>>,
) {
    let mut worlds = [D::Affine::default(); 10];
    player.pose_to_worlds(set, &mut worlds).unwrap();
    h.add(&worlds[..]);
}
