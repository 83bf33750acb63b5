//! From a player to the mixer's layers.

use super::clock::Member;
use super::deck::{Deck, SLOTS};
use super::model_space::{Shown, hold_rotations};
use super::output::Output;
use super::set::ClipSet;
use super::{action::MEMBERS, state::Player};
use crate::float;
use crate::motion::Wrap;
use crate::rig::{Playable, PoseLayer, RigError, RigSpace};

impl<const LAYERS: usize> Player<LAYERS> {
    /// Writes every joint of `pose`. One that nothing moves is at rest.
    ///
    /// # Errors
    /// [`RigError::LengthMismatch`], [`RigError::NonFinite`] for an overflow, and those of [`active`](Self::active).
    pub fn pose<D: RigSpace>(
        &self,
        clips: &ClipSet<'_, D, impl Playable<D>>,
        pose: &mut [D::Transform],
    ) -> Result<(), RigError> {
        RigError::check_length(clips.rest.len(), pose.len())?;
        self.write(clips, Output::Pose(pose))
    }

    /// Writes each joint's transform in the model's space: [`pose`](Self::pose) and then
    /// [`solver::solve`](crate::solver::solve), but faster. A longer buffer keeps its other entries, so one serves every level of detail.
    ///
    /// # Errors
    /// As [`pose`](Self::pose). A world that overflows is the one error that leaves `worlds` overwritten.
    pub fn pose_to_worlds<D: RigSpace>(
        &self,
        clips: &ClipSet<'_, D, impl Playable<D>>,
        worlds: &mut [D::Affine],
    ) -> Result<(), RigError> {
        let (expected, found) = (clips.rest.len(), worlds.len());
        let worlds =
            worlds.get_mut(..expected).ok_or(RigError::LengthMismatch { expected, found })?;
        self.write(clips, Output::Worlds(worlds))
    }

    fn write<D: RigSpace>(
        &self,
        set: &ClipSet<'_, D, impl Playable<D>>,
        output: Output<'_, D>,
    ) -> Result<(), RigError> {
        self.check(set, 0.0)?;
        let [base, upper @ ..] = &self.decks[..] else {
            return output.mix(&[PoseLayer::pose(set.rest)], set.parents);
        };
        // The usual frame has one clip or two, which the mixer takes as they are.
        if base.slots[0].is_some() && upper.iter().all(|deck| deck.slots[0].is_none()) {
            let mut voices = [PoseLayer::pose(set.rest); 2];
            if let Some((count, weight)) = fill(set, base, &mut voices) {
                if is_whole(set, &voices[..count], weight) {
                    return output.mix(&voices[..count], set.parents);
                }
            }
        }
        // Only a rare frame pays for the stack that the fullest player needs.
        let slots = self.decks.iter().flat_map(Deck::slots);
        match slots.map(|slot| slot.action.weighted().count()).sum::<usize>().div_ceil(LAYERS) {
            ..=4 => self.write_layers::<D, 4>(set, output),
            5..=8 => self.write_layers::<D, 8>(set, output),
            _ => self.write_layers::<D, { SLOTS * MEMBERS }>(set, output),
        }
    }

    #[inline(never)]
    fn write_layers<D: RigSpace, const VOICES: usize>(
        &self,
        set: &ClipSet<'_, D, impl Playable<D>>,
        output: Output<'_, D>,
    ) -> Result<(), RigError> {
        let rest = PoseLayer::pose(set.rest);
        let mut voices = [[rest; VOICES]; LAYERS];
        let mut shown = [Shown { voices: &[], weight: 0.0 }; LAYERS];
        let mut free = voices.as_flattened_mut();
        for (deck, shown) in self.decks.iter().zip(&mut shown) {
            let (count, weight) = fill(set, deck, free).unwrap_or_default();
            let (voices, after) = free.split_at_mut(count);
            (*shown, free) = (Shown { voices, weight }, after);
        }

        // Two for the base and one for each other layer. The first is the rest pose, unless the base hides it.
        let mut layers = [[rest; 2]; LAYERS];
        let (layers, mut count, mut holds) = (layers.as_flattened_mut(), 1, false);
        for (index, (&Shown { voices, weight }, layer)) in
            shown.iter().zip(set.layers()).enumerate()
        {
            if index == 0 && voices.len() <= 2 && is_whole(set, voices, weight) {
                count = voices.len();
                layers[..count].copy_from_slice(voices);
            } else if weight > 0.0 {
                let mut mean = PoseLayer::mean_over(voices).with_weight(weight);
                mean = layer.mask.map_or(mean, |mask| mean.with_mask(mask));
                mean = layer.reference.map_or(mean, |reference| mean.additive(reference));
                holds |= layer.is_in_model_space;
                (layers[count], count) = (mean, count + 1);
            }
        }
        if !holds {
            return output.mix(&layers[..count], set.parents);
        }
        let hold = |output: &mut Output<'_, D>| hold_rotations(set, &shown, output);
        output.mix_and_edit(&layers[..count], set.parents, hold)
    }
}

/// Whether the plain mean of these clips is the same as their mean over the rest pose.
#[inline]
fn is_whole<D: RigSpace, C>(
    set: &ClipSet<'_, D, C>,
    voices: &[PoseLayer<'_, D>],
    weight: f32,
) -> bool {
    let are_alike = || voices.iter().all(|voice| voice.is_packed_like(&voices[0]));
    weight == 1.0 && set.summary.holds_rest && (set.summary.are_alike || are_alike())
}

/// Lists a deck's clips. Gives their number and the weight of their mean, or `None` if they do not fit.
#[inline(always)]
fn fill<'a, D: RigSpace>(
    set: &ClipSet<'a, D, impl Playable<D>>,
    deck: &Deck,
    voices: &mut [PoseLayer<'a, D>],
) -> Option<(usize, f32)> {
    let (mut shares, mut total, mut count) = ([0.0; SLOTS], 0.0, 0);
    for (place, (_, share)) in shares.iter_mut().zip(deck.shares()) {
        (*place, total) = (share, total + share);
    }
    for (slot, share) in deck.slots.iter().zip(shares) {
        let Some(slot) = slot.as_ref().filter(|_| share > 0.0) else { continue };
        let (action, share) = (&slot.action, (share / total) as f32);
        // Clips of equal weight in a blend each play whole where the others move nothing.
        let weights = &action.weights[..action.members.clips().len()];
        let heaviest = weights.iter().copied().fold(0.0, float::max);
        for (position, clip, weight) in action.weighted() {
            let (clip, mut time) =
                (&set.clips[clip], Member::of(set, action, position).time(slot.clock));
            let own = clip.info().timeline();
            if own.wrap() == Wrap::Loop && time == f64::from(own.end()) {
                // The clip itself would take its end for its start.
                time = float::next_toward_f64(time, f64::MIN);
            }
            let voice = PoseLayer::clip(clip, time).with_weight(share * weight);
            *voices.get_mut(count)? = voice.with_claim(share * weight / heaviest);
            count += 1;
        }
    }
    Some((count, float::min((total * deck.weight.weight) as f32, 1.0)))
}
