//! `--play` and its options: a script of clips, through a player.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use kinetree::motion::Wrap;
use kinetree::rig::{Action, ClipSet, PackedClip3, Player};
use kinetree::{Affine3, DTransform3, Vec3};
use kinetree_gltf::Model;

use crate::arguments::Value;
use crate::clips::Clips;
use crate::packing::Packer;
use crate::{Context, Result, script};

pub const HELP: &str = "  --play SCRIPT    words such as \"Idle:60 Walk+Run@0.3:120\". Each loops a clip for that many steps of
                   1/60 s; A+B@W blends two in step, with weight W on B. A clip is a name or a number
  --fade SECONDS   the time in which each word after the first fades in, 0.25 by default
  --root JOINT     that joint's travel over the ground moves the body. Up is +y
";

/// The tolerance for a script's clips, without `--packed`.
pub const TOLERANCE: f32 = 1e-3;

#[derive(Default, PartialEq)]
pub struct PlayOptions {
    pub script: Option<String>,
    fade: Option<f64>,
    root: Option<String>,
    pub every: Option<u64>,
}

impl PlayOptions {
    /// Whether `name` is one of these options.
    pub fn read(&mut self, name: &str, value: Value) -> Result<bool> {
        match name {
            "--play" => self.script = Some(value()?),
            "--root" => self.root = Some(value()?),
            "--fade" => {
                let text = value()?;
                let fade = text.trim().parse().ok().filter(|&s: &f64| s.is_finite() && s >= 0.0);
                let problem = format!("--fade needs seconds from zero, such as 0.25, not `{text}`");
                self.fade = Some(fade.ok_or(problem)?);
            }
            "--every" => {
                let text = value()?;
                let every = text.trim().parse().ok().filter(|&steps| steps > 0);
                let problem = format!("--every needs a whole number from 1, not `{text}`");
                self.every = Some(every.ok_or(problem)?);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn check(&self) -> Result<()> {
        if self.script.is_none() && *self != Self::default() {
            Err("--fade, --root and --every need a --play")?;
        }
        Ok(())
    }
}

/// A script that is checked and ready to play.
pub struct Performance<'a> {
    model: &'a Model,
    packed: Vec<PackedClip3<Vec<u8>>>,
    /// Each with its steps.
    actions: Vec<(Action, u64)>,
    fade: f64,
}

impl<'a> Performance<'a> {
    pub fn new(source: &Clips<'a>, options: &PlayOptions, packer: &mut Packer) -> Result<Self> {
        let (model, skeleton) = (source.model, source.model.skeleton());
        let words = script::parse(options.script.as_deref().unwrap_or(""), source.owner())?;
        let find = |name| skeleton.find(name).ok_or(format!("--root: no node is named `{name}`"));
        let root = options.root.as_deref().map(find).transpose()?;
        let mut pack = |index| {
            let looped = source.get(index)?.into_owned().with_wrap(Wrap::Loop);
            match root {
                Some(root) => {
                    packer.pack(&looped.extract_travel(skeleton, root, Vec3::Y)?, skeleton)
                }
                None => packer.pack(&looped, skeleton),
            }
        };
        let (mut packed, mut places) = (Vec::new(), BTreeMap::new());
        for word in &words {
            for &(clip, _) in &word.clips {
                if let Entry::Vacant(place) = places.entry(clip) {
                    place.insert(packed.len());
                    packed.push(pack(clip).context(format_args!("`{}`", word.text))?);
                }
            }
        }

        let clips = ClipSet::new(skeleton, &packed)?;
        let mut actions = Vec::new();
        for word in &words {
            let (members, weights): (Vec<_>, Vec<_>) =
                word.clips.iter().map(|(clip, weight)| (places[clip], weight)).unzip();
            let action = clips.blend(&members).and_then(|blend| blend.with_weights(&weights));
            actions.push((action.context(format_args!("`{}`", word.text))?, word.steps));
        }
        Ok(Self { model, packed, actions, fade: options.fade.unwrap_or(0.25) })
    }

    pub fn steps(&self) -> u64 {
        self.actions.iter().map(|(_, steps)| steps).sum()
    }

    /// After each step whose number is a multiple of `every`, gives `show` that number, the body's
    /// position, and the joints' worlds with the body's included.
    pub fn play(
        &self,
        every: u64,
        mut show: impl FnMut(u64, Vec3, &[Affine3]) -> Result<()>,
    ) -> Result<()> {
        let clips = ClipSet::new(self.model.skeleton(), &self.packed)?;
        let mut worlds = vec![Affine3::IDENTITY; self.model.skeleton().parents().len()];
        // In f64, so that a long way is as exact as a short one.
        let (mut player, mut body, mut frame) = (Player::new(), DTransform3::IDENTITY, 0);
        for &(action, steps) in &self.actions {
            player.play(&clips, action, self.fade)?;
            for _ in 0..steps {
                player.advance(&clips, 1.0 / 60.0)?.move_body(&mut body)?;
                frame += 1;
                if frame % every == 0 {
                    player.pose_to_worlds(&clips, &mut worlds)?;
                    let body = body.as_transform3().to_affine();
                    worlds.iter_mut().for_each(|world| *world = body * *world);
                    show(frame, body.translation(), &worlds)?;
                }
            }
        }
        Ok(())
    }
}
