//! The stored form of a player: version 1 in docs/reference/formats.md. A change needs a new version.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::action::{Action, MEMBERS, Members};
use super::clock::{Clock, MOST_STRETCHES};
use super::deck::{Deck, Fade, SLOTS, Slot};
use super::state::Player;
use crate::interop::exact::{self, AlreadyExact, Exactly, Version, exact_as};
use crate::interop::list::{Counted, read_list};
use crate::interop::saved_fields;
use crate::motion::Wrap;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Player", deny_unknown_fields, expecting = "a saved player")]
struct Saved<const LAYERS: usize> {
    format: Version<1>,
    layers: List<Deck, LAYERS>,
    begun: bool,
}

impl<const LAYERS: usize> Serialize for Player<LAYERS> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Saved { format: Version(1), layers: List(self.decks.map(Some)), begun: self.has_begun }
            .serialize(to)
    }
}

impl<'de, const LAYERS: usize> Deserialize<'de> for Player<LAYERS> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let Saved::<LAYERS> { layers: List(decks), begun, .. } = Saved::deserialize(from)?;
        Ok(Self { decks: decks.map(|deck| deck.unwrap_or(Deck::EMPTY)), has_begun: begun })
    }
}

saved_fields! {
    #[serde(rename = "Layer")]
    Deck, |deck| {
        actions: List<Slot, SLOTS> = List(deck.slots),
        waiting: Option<Slot> = deck.waiting,
        fade: f64 = deck.fade,
        wanted: [f32; MEMBERS] = deck.wanted,
        below: Fade = deck.below,
        weight: Fade = deck.weight,
        target_weight: f32 = deck.target_weight,
        paused: bool = deck.is_paused,
    } => {
        let (slots, is_paused) = (actions.0, paused);
        checked_deck(Self { slots, waiting, fade, wanted, below, weight, target_weight, is_paused })
    }
}

saved_fields! {
    #[serde(rename = "Action")]
    Slot, |slot| {
        clips: List<Clip, MEMBERS> = clips_of(&slot.action),
        marks: u32 = slot.action.members.marks.into(),
        wrap: Wrap = slot.action.wrap(),
        rate: f32 = slot.action.speed,
        fade_out: Option<f32> = slot.action.fade_out,
        stretches: i64 = slot.clock.stretches,
        fraction: f64 = slot.clock.fraction,
        leaving: Option<Fade> = slot.leaving,
    } => {
        let (members, weights) = members_of(clips, marks)?;
        let action = Action { members, weights, wrap: Some(wrap), speed: rate, fade_out };
        checked_slot(Self { action, clock: Clock { stretches, fraction }, leaving })
    }
}

/// One member of an action.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Clip {
    #[serde(with = "exact")]
    clip: u32,
    #[serde(with = "exact")]
    shift: u32,
    #[serde(with = "exact")]
    weight: f32,
}

impl AlreadyExact for Clip {}

fn clips_of(Action { members, weights, .. }: &Action) -> List<Clip, MEMBERS> {
    List(core::array::from_fn(|i| {
        let &clip = members.clips().get(i)?;
        Some(Clip { clip: clip.into(), shift: members.shifts[i].into(), weight: weights[i] })
    }))
}

fn members_of<E: Error>(
    clips: List<Clip, MEMBERS>,
    marks: u32,
) -> Result<(Members, [f32; MEMBERS]), E> {
    let too_large = |_| E::custom(BAD_ACTION);
    let marks = marks.try_into().map_err(too_large)?;
    let mut members = Members { count: 0, marks, clips: [0; MEMBERS], shifts: [0; MEMBERS] };
    let mut weights = [0.0; MEMBERS];
    for (i, member) in clips.0.iter().flatten().enumerate() {
        members.clips[i] = member.clip.try_into().map_err(too_large)?;
        members.shifts[i] = member.shift.try_into().map_err(too_large)?;
        (weights[i], members.count) = (member.weight, members.count + 1);
    }
    Ok((members, weights))
}

const BAD_ACTION: &str = "an action's clips, weights or clock are not possible";
/// How far rounding may take a weight, or a sum of them.
const ROUNDING: f64 = 1e-3;

exact_as! {
    Fade: Exactly<[f64; 2]>, |fade| Exactly([fade.weight, fade.left]), |Exactly([weight, left])| {
        let is_possible = (0.0..=1.0 + ROUNDING).contains(&weight) && left >= 0.0;
        let refusal = || Error::custom("a fade's weight or time is not possible");
        is_possible.then_some(Self { weight, left }).ok_or_else(refusal)
    };
}

fn checked_deck<E: Error>(deck: Deck) -> Result<Deck, E> {
    let count = deck.slots().count();
    let fits = |(index, slot): (usize, &Slot)| {
        slot.leaving.is_some()
            || (index + 1 == count && are_shares(&deck.wanted, slot.action.members.count))
    };
    let is_possible = deck.slots().enumerate().all(fits)
        && deck.shares().map(|(_, share)| share).sum::<f64>() <= 1.0 + ROUNDING
        && deck.waiting.is_none_or(|slot| slot.leaving.is_none() && count == SLOTS)
        && deck.fade >= 0.0
        && (0.0..=1.0).contains(&deck.target_weight);
    is_possible
        .then_some(deck)
        .ok_or_else(|| E::custom("a layer's weights or fades are not possible"))
}

fn checked_slot<E: Error>(slot @ Slot { action, clock, .. }: Slot) -> Result<Slot, E> {
    let is_possible = are_shares(&action.weights, action.members.count)
        && action.check_numbers().is_ok()
        && clock.stretches.unsigned_abs() < MOST_STRETCHES
        && (0.0..=1.0).contains(&clock.fraction);
    is_possible.then_some(slot).ok_or_else(|| E::custom(BAD_ACTION))
}

/// Whether the first `count` add up to 1, and the others are zero.
fn are_shares(weights: &[f32; MEMBERS], count: u8) -> bool {
    let (used, unused) = weights.split_at(count.into());
    let sum: f64 = used.iter().map(|&weight| f64::from(weight)).sum();
    (sum - 1.0).abs() < ROUNDING
        && used.iter().all(|&w| w >= 0.0)
        && unused.iter().all(|&w| w == 0.0)
}

/// A sequence of at most `N` items, with no gaps.
#[derive(Clone, Copy)]
struct List<T, const N: usize>([Option<T>; N]);

impl<T: AlreadyExact + Copy, const N: usize> AlreadyExact for List<T, N> {}

impl<T: Serialize, const N: usize> Serialize for List<T, N> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let items = self.0.iter().flatten();
        Counted(items.clone().count(), items).serialize(to)
    }
}

impl<'de, T: Deserialize<'de> + Copy, const N: usize> Deserialize<'de> for List<T, N> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut items = [None; N];
        let mut free = items.iter_mut();
        let too_long = || Error::custom(format_args!("the list has more than {N} items"));
        read_list(from, "a list", |item| {
            *free.next().ok_or_else(too_long)? = Some(item);
            Ok(())
        })?;
        Ok(Self(items))
    }
}
