//! The player, and the calls that change it.

use super::action::{Action, duration};
use super::clock::Member;
use super::deck::{Deck, Fade, SLOTS, ease};
use super::set::{ClipSet, check_layer};
use super::step::{Span, Step};
use crate::float::in_f64;
use crate::motion::Wrap;
use crate::rig::{Playable, RigError, RigSpace};

/// What one character is playing, on each of its layers. [The manual](crate::guide::characters) has a whole program.
///
/// It holds only indices and numbers, so a copy is a snapshot. The clips are in a [`ClipSet`], which a crowd shares.
/// Times are in seconds, and layer 0 is the base. A call that is refused has changed nothing.
///
/// [`new`](Player::new) has room for four layers. For another number, write `Player::<1>::default()`.
///
/// ```
/// use kinetree::motion::{Interpolation::Linear, Track};
/// use kinetree::rig::{Action, BorrowedSkeleton3, Channel3, Clip3, ClipSet, Player};
/// use kinetree::{Transform3, Vec3, solver::NO_PARENT};
///
/// let skeleton = BorrowedSkeleton3::new(&[NO_PARENT], &[Transform3::IDENTITY])?;
/// let rise = [Channel3::translation(0, Track::new(Linear, &[0.0, 1.0], &[Vec3::ZERO, Vec3::Y])?)];
/// let clips = [Clip3::new(&rise)];
/// let clips = ClipSet::new(&skeleton, &clips)?;
///
/// let (mut player, mut pose) = (Player::new(), [Transform3::IDENTITY]);
/// player.play(&clips, Action::looped(0), 0.2)?;
/// player.advance(&clips, 2.5)?;
/// player.pose(&clips, &mut pose)?;
/// assert_eq!(pose[0].translation.y, 0.5);
/// # Ok::<(), kinetree::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("Animator", "AnimationPlayer", "AnimationMixer"))]
pub struct Player<const LAYERS: usize = 4> {
    pub(super) decks: [Deck; LAYERS],
    /// Whether it has advanced, or played on its base layer. Until then there is no pose to fade from.
    pub(super) has_begun: bool,
}

/// A clip that shows in a [`Player`]'s pose, from [`Player::active`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActiveClip {
    /// Its index.
    pub clip: usize,
    /// The layer on which it plays.
    pub layer: usize,
    /// Its time, within its range.
    pub time: f64,
    /// The product of its weights in its blend and its fade, and its layer's. A layer's add up to at most 1.
    pub weight: f32,
}

impl Player {
    /// A player of four layers that plays nothing, and so gives the rest pose.
    pub const fn new() -> Self {
        Self { decks: [Deck::EMPTY; 4], has_begun: false }
    }
}

impl<const LAYERS: usize> Default for Player<LAYERS> {
    fn default() -> Self {
        Self { decks: [Deck::EMPTY; LAYERS], has_begun: false }
    }
}

impl<const LAYERS: usize> Player<LAYERS> {
    /// [`play_on`](Self::play_on) the base layer.
    #[doc(alias("CrossFade", "crossFadeTo"))]
    pub fn play<D: RigSpace>(
        &mut self,
        clips: &ClipSet<'_, D, impl Playable<D>>,
        action: impl Into<Action>,
        fade: impl Into<f64>,
    ) -> Result<(), RigError> {
        self.play_on(0, clips, action, fade)
    }

    /// Fades `action` in over `fade` seconds, and whatever the layer had out.
    ///
    /// If the layer is playing the same clips with the same wrap, they carry on at the new rate, and
    /// a blend's weights go to the new ones within `fade`. So it is safe to call in every frame.
    /// To start a clip again, [`stop`](Self::stop) it first.
    ///
    /// The base layer's first action starts at full weight, unless the player has advanced already.
    ///
    /// Three actions can show at once on a layer. A fourth waits, for at most `fade`, until one has faded out.
    ///
    /// # Errors
    /// [`RigError::LayerOutOfRange`], [`RigError::ClipOutOfRange`], [`RigError::NonFinite`] and [`RigError::InvalidTime`].
    pub fn play_on<D: RigSpace>(
        &mut self,
        layer: usize,
        clips: &ClipSet<'_, D, impl Playable<D>>,
        action: impl Into<Action>,
        fade: impl Into<f64>,
    ) -> Result<(), RigError> {
        let (mut action, fade) = (action.into(), duration(fade.into())?);
        check_layer(layer, LAYERS.min(clips.layers().len()))?;
        clips.check_members(&action.members)?;
        action.check_numbers()?;
        let first = action.members.clips[0].into();
        action.wrap.get_or_insert_with(|| clips.info(first).timeline().wrap());
        let fade = if layer == 0 && !self.has_begun { 0.0 } else { fade };
        self.has_begun |= layer == 0;
        let deck = &mut self.decks[layer];
        let shared =
            deck.latest().and_then(|old| clips.shared_clock(&old.action, old.clock, &action));
        deck.play(action, shared.unwrap_or_else(|| clips.first_clock(&action)), fade);
        Ok(())
    }

    /// Fades out all that a layer plays. Below the base layer is the rest pose.
    ///
    /// # Errors
    /// [`RigError::LayerOutOfRange`], [`RigError::NonFinite`] and [`RigError::InvalidTime`].
    pub fn stop(&mut self, layer: usize, fade: impl Into<f64>) -> Result<(), RigError> {
        let fade = duration(fade.into())?;
        self.deck(layer).map(|deck| deck.stop(fade, 0.0))
    }

    /// Takes a layer's weight, which starts at 1, to `weight` in `fade` seconds. Asking again for the same weight does not delay it.
    ///
    /// # Errors
    /// As [`stop`](Self::stop), and [`RigError::InvalidWeight`] outside 0 to 1.
    #[doc(alias = "SetLayerWeight")]
    pub fn set_weight(
        &mut self,
        layer: usize,
        weight: f32,
        fade: impl Into<f64>,
    ) -> Result<(), RigError> {
        let (weight, fade) = (RigError::unit_weight(weight)?, duration(fade.into())?);
        let deck = self.deck(layer)?;
        let left =
            if weight == deck.target_weight { in_f64::min(deck.weight.left, fade) } else { fade };
        (deck.target_weight, deck.weight) = (weight, Fade { left, ..deck.weight });
        deck.weight.advance(weight.into(), 0.0);
        Ok(())
    }

    /// Stops or restarts the clocks of a layer. Its fades go on.
    ///
    /// # Errors
    /// [`RigError::LayerOutOfRange`].
    #[doc(alias("pause", "resume"))]
    pub fn set_paused(&mut self, layer: usize, is_paused: bool) -> Result<(), RigError> {
        self.deck(layer).map(|deck| deck.is_paused = is_paused)
    }

    /// Jumps to `time` in what a layer plays, with no events and no travel. In a blend it is the first clip's time.
    ///
    /// # Errors
    /// As [`play_on`](Self::play_on).
    pub fn seek<D: RigSpace>(
        &mut self,
        layer: usize,
        clips: &ClipSet<'_, D, impl Playable<D>>,
        time: impl Into<f64>,
    ) -> Result<(), RigError> {
        let time = time.into();
        RigError::check_finite(time.is_finite())?;
        if let Some(slot) = self.deck(layer)?.latest_mut() {
            clips.check_members(&slot.action.members)?;
            slot.clock = Member::of(clips, &slot.action, 0).clock_at(time)?;
        }
        Ok(())
    }

    /// The clip that a layer was last told to play, or the heaviest of its blend. `None` once it is stopped, or if there is no such layer.
    pub fn playing(&self, layer: usize) -> Option<usize> {
        let members = self.decks.get(layer)?.latest()?.action.weighted();
        members.reduce(|a, b| if b.2 > a.2 { b } else { a }).map(|(_, clip, _)| clip)
    }

    /// The seconds of play until a layer's action ends: zero if it has ended or there is none, and
    /// `None` if it never will, as in a loop.
    ///
    /// # Errors
    /// [`RigError::LayerOutOfRange`] and [`RigError::ClipOutOfRange`].
    pub fn remaining<D: RigSpace>(
        &self,
        layer: usize,
        clips: &ClipSet<'_, D, impl Playable<D>>,
    ) -> Result<Option<f64>, RigError> {
        check_layer(layer, LAYERS)?;
        let Some(slot) = self.decks[layer].latest() else { return Ok(Some(0.0)) };
        let action = &slot.action;
        clips.check_members(&action.members)?;
        let seconds = clips.seconds_left(action, slot.clock);
        Ok((action.wrap() == Wrap::Clamp && seconds.is_finite()).then_some(seconds))
    }

    /// Each clip that has weight, with its time, from the base layer up. Use them to sample tracks of your own, such as morph weights.
    ///
    /// # Errors
    /// [`RigError::LayerOutOfRange`] and [`RigError::ClipOutOfRange`], if the player has played with a larger set.
    pub fn active<D: RigSpace, C: Playable<D>>(
        &self,
        clips: &ClipSet<'_, D, C>,
    ) -> Result<impl Iterator<Item = ActiveClip>, RigError> {
        self.check(clips, 0.0)?;
        let all = self.decks.iter().enumerate().flat_map(move |(layer, deck)| {
            deck.shares().flat_map(move |(slot, share)| {
                slot.action.weighted().map(move |(position, clip, weight)| ActiveClip {
                    clip,
                    layer,
                    time: Member::of(clips, &slot.action, position).time(slot.clock),
                    weight: (deck.weight.weight * share * f64::from(weight)) as f32,
                })
            })
        });
        Ok(all.filter(|active| active.weight > 0.0))
    }

    /// Moves the clocks and the fades on by `dt` seconds. It poses nothing, so its cost does not depend on the skeleton.
    ///
    /// # Errors
    /// [`RigError::NonFinite`] and [`RigError::InvalidTime`] for `dt`, and those of [`active`](Self::active).
    #[inline(always)]
    #[doc(alias("update", "tick"))]
    pub fn advance<'s, D: RigSpace, C: Playable<D>>(
        &mut self,
        clips: &'s ClipSet<'s, D, C>,
        dt: impl Into<f64>,
    ) -> Result<Step<'s, D, C, LAYERS>, RigError> {
        let dt = duration(dt.into())?;
        self.check(clips, dt)?;
        self.has_begun = true;
        let mut step = Step { set: clips, spans: [[None; SLOTS]; LAYERS] };
        for (deck, spans) in self.decks.iter_mut().zip(&mut step.spans) {
            if deck.slots[0].is_some() || deck.weight.left > 0.0 {
                advance_deck(deck, clips, dt, spans);
            }
        }
        Ok(step)
    }

    /// That the set has all that is playing, and that no clock would overflow in `dt`.
    #[inline]
    pub(super) fn check<D: RigSpace>(
        &self,
        clips: &ClipSet<'_, D, impl Playable<D>>,
        dt: f64,
    ) -> Result<(), RigError> {
        for (layer, deck) in self.decks.iter().enumerate() {
            for slot in deck.slots() {
                check_layer(layer, clips.layers().len())?;
                clips.check_members(&slot.action.members)?;
                if dt * f64::from(slot.action.speed.abs()) > clips.summary.longest_step {
                    return Err(RigError::InvalidTime);
                }
            }
        }
        Ok(())
    }

    fn deck(&mut self, layer: usize) -> Result<&mut Deck, RigError> {
        check_layer(layer, LAYERS).map(|()| &mut self.decks[layer])
    }
}

fn advance_deck<D: RigSpace>(
    deck: &mut Deck,
    clips: &ClipSet<'_, D, impl Playable<D>>,
    dt: f64,
    spans: &mut [Option<Span>; SLOTS],
) {
    let layer_weight = deck.weight.mean_over(deck.target_weight.into(), dt);
    let mut spare = 1.0 - deck.below.mean_over(0.0, dt);
    let (mut is_fading, mut fade_out) = (false, None);
    for (slot, span) in deck.slots.iter_mut().map_while(Option::as_mut).zip(spans) {
        let (time, share, step_share) = if let Some(fade) = &mut slot.leaving {
            let (time, share) = fade.advance(0.0, dt);
            let step_share = if time < dt { share * (time / dt) } else { share };
            (spare, is_fading) = (in_f64::max(spare - step_share, 0.0), true);
            (time, share, step_share)
        } else {
            ease(&mut slot.action.weights, &deck.wanted, dt, deck.fade);
            (dt, spare, spare)
        };
        let (action, from) = (slot.action, slot.clock);
        let to = if deck.is_paused { from } else { clips.advanced(&action, from, time) };
        slot.clock = to.bounded(&action);
        let (weight, step_weight) = (layer_weight * share, layer_weight * step_share);
        *span = Some(Span { action, from, to, weight, step_weight });
        let has_ended = slot.leaving.is_none() && to.has_ended(&action);
        let since = || in_f64::max(dt - clips.seconds_left(&action, from), 0.0);
        fade_out = action.fade_out.filter(|_| has_ended).map(|fade| (fade, since()));
    }
    if is_fading {
        deck.sweep();
    }
    if deck.waiting.is_some() {
        deck.admit();
    } else if let Some((fade, since)) = fade_out {
        deck.stop(fade.into(), since);
    }
}
