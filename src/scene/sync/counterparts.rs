//! Finds each node's slot in another state of the scene, across any number of compactions.

use crate::math::{Real, WideAffine};
use crate::scene::store::links::NONE;
use crate::scene::{Scene, Storage};
use crate::space::{Space, is_live};

/// Matches the nodes of `ours` with those of `theirs`: by id, or by birth where ids have changed.
pub(super) struct Counterparts<'a, D: Space, S: Storage, T: Storage> {
    ours: &'a Scene<D, S>,
    theirs: &'a Scene<D, T>,
    by_birth: bool,
}

impl<'a, D: Space, S: Storage, T: Storage> Counterparts<'a, D, S, T> {
    /// There is no heap, so it keeps a hash table in `scratch`, which has an affine for each of our slots.
    pub fn new(ours: &'a Scene<D, S>, theirs: &'a Scene<D, T>, scratch: &mut [D::Affine]) -> Self {
        let by_birth = ours.counters.layout != theirs.counters.layout
            && ours.lineage.is_related_to(&theirs.lineage)
            && !ours.is_empty();
        if by_birth {
            match_births(ours, theirs, &mut scratch[..ours.counters.used as usize]);
        }
        Self { ours, theirs, by_birth }
    }

    /// Their slot for the node in ours. Only this slot's affine need still be as `new` left it.
    #[inline]
    pub fn of(&self, slot: u32, scratch: &[D::Affine]) -> Option<u32> {
        if self.by_birth {
            Some(Entry::read::<D>(&scratch[slot as usize]).found).filter(|&found| found < SEVERAL)
        } else {
            self.theirs.contains(self.ours.id(slot)).then_some(slot)
        }
    }

    /// Whether our slot and theirs hold the same node, or both are [`NONE`].
    #[inline]
    pub fn are_same(&self, ours: u32, theirs: u32) -> bool {
        if ours == NONE || theirs == NONE {
            ours == theirs
        } else if self.by_birth {
            self.ours.births[ours as usize] == self.theirs.births[theirs as usize]
        } else {
            self.ours.id(ours) == self.theirs.id(theirs)
        }
    }
}

/// Births have 32 bits, so two nodes may share one. Neither then has a counterpart.
const SEVERAL: u32 = NONE - 1;

fn match_births<D: Space>(
    ours: &Scene<D, impl Storage>,
    theirs: &Scene<D, impl Storage>,
    table: &mut [D::Affine],
) {
    let buckets = table.len() as u64;
    let bucket =
        |birth: u32| ((u64::from(birth.wrapping_mul(0x9e37_79b9)) * buckets) >> 32) as usize;
    table.fill(Entry { first: NONE, next: NONE, found: NONE }.to_affine::<D>());
    for (slot, birth) in live_births(ours) {
        let (head, own) = (bucket(birth), slot as usize);
        let before = Entry::read::<D>(&table[head]);
        table[head] = Entry { first: slot, ..before }.to_affine::<D>();
        table[own] = Entry { next: before.first, ..Entry::read::<D>(&table[own]) }.to_affine::<D>();
    }
    for (their_slot, birth) in live_births(theirs) {
        let mut slot = Entry::read::<D>(&table[bucket(birth)]).first;
        while slot != NONE {
            let entry = Entry::read::<D>(&table[slot as usize]);
            if ours.births[slot as usize] == birth {
                let found = if entry.found == NONE { their_slot } else { SEVERAL };
                table[slot as usize] = Entry { found, ..entry }.to_affine::<D>();
            }
            slot = entry.next;
        }
    }
}

fn live_births<D: Space>(scene: &Scene<D, impl Storage>) -> impl Iterator<Item = (u32, u32)> {
    let slots = (0..scene.counters.used).filter(|&slot| is_live(scene.generations[slot as usize]));
    slots.map(|slot| (slot, scene.births[slot as usize]))
}

/// Three slots in the six numbers that even a 2D affine has, each as two halves that f32 holds exactly.
#[derive(Clone, Copy)]
struct Entry {
    /// Our first slot in the bucket with this index.
    first: u32,
    /// Our next slot in this slot's bucket.
    next: u32,
    /// Their slot for this one.
    found: u32,
}

impl Entry {
    fn read<D: Space>(affine: &D::Affine) -> Self {
        let WideAffine { axes: [x, y, _], translation } = D::widen_affine(affine);
        let [first, next, found] = [x, y, translation]
            .map(|halves| halves.0[0].to_f64() as u32 | (halves.0[1].to_f64() as u32) << 16);
        Self { first, next, found }
    }

    fn to_affine<D: Space>(self) -> D::Affine {
        let mut affine = WideAffine::<D::WideNumber>::IDENTITY;
        let WideAffine { axes: [x, y, _], translation } = &mut affine;
        for (halves, slot) in [(x, self.first), (y, self.next), (translation, self.found)] {
            halves.0[0] = f64::from(slot & 0xffff).into();
            halves.0[1] = f64::from(slot >> 16).into();
        }
        D::narrow_affine(&affine)
    }
}
