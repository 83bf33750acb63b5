//! A player's whole frame: advance, root motion, pose and palette.

use kinetree::rig::{self, Action, ClipSet, PackedClip, PackedClip3, Player};
use kinetree::{Affine3, Dim3, Mat4, Transform3, Vec3};

use super::Contender;
use super::cast::{Cast, Cue};
use super::ours::to_glam;

/// The other contenders play each clip at its own pace, as a fade does and a blend does not. A fade
/// this many seconds long holds its weight for a whole run.
const FADE: f64 = 1e10;

/// The first character of a cast.
pub struct Playing {
    clips: ClipSet<'static, Dim3, PackedClip3<Vec<u8>>>,
    player: Player,
    time: f64,
    body: Transform3,
    worlds: Vec<Affine3>,
    palette: Vec<Mat4>,
}

impl Playing {
    /// The travel of the joint `root` moves the body.
    pub fn new(cast: &Cast, root: &str) -> Self {
        let (skeleton, cue) = (&*Box::leak(Box::new(cast.skeleton.clone())), cast.cue(0, 0));
        let root = skeleton.find(root).unwrap();
        let packed = cue.clips.map(|clip| {
            let in_place = cast.clips[clip].extract_travel(skeleton, root, Vec3::Y).unwrap();
            PackedClip::pack(&in_place, skeleton, cast.tolerance).unwrap()
        });
        let clips = ClipSet::new(skeleton, Vec::from(packed).leak()).unwrap();

        let mut player = Player::new();
        player.play(&clips, Action::looped(0), 0.0).unwrap();
        player.play(&clips, Action::looped(1), FADE).unwrap();
        player.set_paused(0, true).unwrap();
        player.advance(&clips, FADE * f64::from(cue.weight)).unwrap();
        player.set_paused(0, false).unwrap();
        Self {
            clips,
            player,
            time: 0.0,
            body: Transform3::IDENTITY,
            worlds: vec![Affine3::IDENTITY; cast.joints()],
            palette: vec![Mat4::IDENTITY; cast.skin_joints.len()],
        }
    }

    fn placed(&self, matrix: Mat4) -> glam::Mat4 {
        to_glam(self.body.to_affine().into()) * to_glam(matrix)
    }
}

impl Contender for Playing {
    fn frame(&mut self, cast: &Cast, _: usize, cue: Cue) {
        let dt = cue.time - std::mem::replace(&mut self.time, cue.time);
        self.player.advance(&self.clips, dt).unwrap().move_body(&mut self.body).unwrap();
        self.player.pose_to_worlds(&self.clips, &mut self.worlds).unwrap();
        let joints = cast.skin_joints.iter().copied();
        rig::palette(&self.worlds, joints, &cast.inverse_binds, &mut self.palette).unwrap();
    }

    fn world(&self, _: usize, joint: usize) -> glam::Mat4 {
        self.placed(self.worlds[joint].into())
    }

    fn palette(&self, _: usize, entry: usize) -> glam::Mat4 {
        self.placed(self.palette[entry])
    }
}
