//! The stored form of a player: version 1 in docs/reference/formats.md. A change needs a new version.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::action::{Action, MEMBERS, Members};
use super::clock::{Clock, MOST_STRETCHES};
use super::deck::{Deck, Fade, SLOTS, Slot};
use super::state::Player;
use crate::interop::exact::{self, Version};
use crate::interop::list::{Counted, read_list};
use crate::interop::stored_as;
use crate::motion::Wrap;
use crate::rig::timeline::saved::SavedWrap;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Player", deny_unknown_fields, expecting = "a saved player")]
struct Saved<const LAYERS: usize> {
    format: Version<1>,
    layers: List<Deck, LAYERS>,
    begun: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Layer", deny_unknown_fields)]
struct SavedDeck {
    actions: List<Slot, SLOTS>,
    waiting: Option<Slot>,
    #[serde(with = "exact")]
    fade: f64,
    #[serde(with = "exact")]
    wanted: [f32; MEMBERS],
    #[serde(with = "exact")]
    below: [f64; 2],
    #[serde(with = "exact")]
    weight: [f64; 2],
    #[serde(with = "exact")]
    target_weight: f32,
    paused: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Action", deny_unknown_fields)]
struct SavedSlot {
    clips: List<SavedMember, MEMBERS>,
    #[serde(with = "exact")]
    marks: u32,
    #[serde(with = "SavedWrap")]
    wrap: Wrap,
    #[serde(with = "exact")]
    rate: f32,
    #[serde(with = "exact")]
    fade_out: Option<f32>,
    #[serde(with = "exact")]
    stretches: i64,
    #[serde(with = "exact")]
    fraction: f64,
    #[serde(with = "exact")]
    leaving: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename = "Clip", deny_unknown_fields)]
struct SavedMember {
    #[serde(with = "exact")]
    clip: u32,
    #[serde(with = "exact")]
    shift: u32,
    #[serde(with = "exact")]
    weight: f32,
}

/// A sequence of at most `N` items, with no gaps.
struct List<T, const N: usize>([Option<T>; N]);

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

stored_as! {
    Deck: SavedDeck,
        |deck| SavedDeck::of(deck),
        |saved| saved.checked().ok_or_else(|| Error::custom("a layer's weights or fades are not possible"));
    Slot: SavedSlot,
        |slot| SavedSlot::of(slot),
        |saved| saved.checked().ok_or_else(|| Error::custom("an action's clips, weights or clock are not possible"));
}

/// How far rounding may take a weight, or a sum of them.
const ROUNDING: f64 = 1e-3;

fn numbers(fade: Fade) -> [f64; 2] {
    [fade.weight, fade.left]
}

fn checked_fade([weight, left]: [f64; 2]) -> Option<Fade> {
    ((0.0..=1.0 + ROUNDING).contains(&weight) && left >= 0.0).then_some(Fade { weight, left })
}

/// Whether the first `count` add up to 1, and the others are zero.
fn are_shares(weights: &[f32; MEMBERS], count: u8) -> bool {
    let (used, unused) = weights.split_at(count.into());
    let sum: f64 = used.iter().map(|&weight| f64::from(weight)).sum();
    (sum - 1.0).abs() < ROUNDING
        && used.iter().all(|&w| w >= 0.0)
        && unused.iter().all(|&w| w == 0.0)
}

impl SavedDeck {
    fn of(deck: &Deck) -> Self {
        Self {
            actions: List(deck.slots),
            waiting: deck.waiting,
            fade: deck.fade,
            wanted: deck.wanted,
            below: numbers(deck.below),
            weight: numbers(deck.weight),
            target_weight: deck.target_weight,
            paused: deck.is_paused,
        }
    }

    fn checked(self) -> Option<Deck> {
        let deck = Deck {
            slots: self.actions.0,
            waiting: self.waiting,
            fade: self.fade,
            wanted: self.wanted,
            below: checked_fade(self.below)?,
            weight: checked_fade(self.weight)?,
            target_weight: self.target_weight,
            is_paused: self.paused,
        };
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
        is_possible.then_some(deck)
    }
}

impl SavedSlot {
    fn of(Slot { action, clock, leaving }: &Slot) -> Self {
        let member = |i: usize| {
            let (shift, weight) = (action.members.shifts[i].into(), action.weights[i]);
            action.members.clips().get(i).map(|&clip| SavedMember {
                clip: clip.into(),
                shift,
                weight,
            })
        };
        Self {
            clips: List(core::array::from_fn(member)),
            marks: action.members.marks.into(),
            wrap: action.wrap(),
            rate: action.speed,
            fade_out: action.fade_out,
            stretches: clock.stretches,
            fraction: clock.fraction,
            leaving: leaving.map(numbers),
        }
    }

    fn checked(self) -> Option<Slot> {
        let marks = self.marks.try_into().ok()?;
        let mut members = Members { count: 0, marks, clips: [0; MEMBERS], shifts: [0; MEMBERS] };
        let mut weights = [0.0; MEMBERS];
        for (i, member) in self.clips.0.iter().flatten().enumerate() {
            (members.clips[i], members.shifts[i]) =
                (member.clip.try_into().ok()?, member.shift.try_into().ok()?);
            (weights[i], members.count) = (member.weight, members.count + 1);
        }
        let action = Action {
            members,
            weights,
            wrap: Some(self.wrap),
            speed: self.rate,
            fade_out: self.fade_out,
        };
        let clock = Clock { stretches: self.stretches, fraction: self.fraction };
        let leaving = match self.leaving {
            Some(fade) => Some(checked_fade(fade)?),
            None => None,
        };
        let is_possible = are_shares(&weights, members.count)
            && action.check_numbers().is_ok()
            && clock.stretches.unsigned_abs() < MOST_STRETCHES
            && (0.0..=1.0).contains(&clock.fraction);
        is_possible.then_some(Slot { action, clock, leaving })
    }
}
