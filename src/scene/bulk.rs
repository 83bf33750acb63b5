//! Building and writing many nodes at once.

use super::dirty::is_dense;
use super::links::{NONE, has_cycle};
use super::{Scene, Storage};
use crate::simd;
use crate::solver::{AFFINE, AffineTail, pack};
use crate::space::{NodeId, Placement, SceneError, Space, to_index};

/// Up to this many locals stay in the caches.
const CACHED: usize = 1 << 13;

impl<D: Space, S: Storage> Scene<D, S> {
    /// A scene in which node `i` has the parent `parents[i]`, or none for
    /// [`NO_PARENT`](crate::solver::NO_PARENT). A child may come before its parent, as in glTF.
    ///
    /// Node `i` gets the index `i`, so [`id_at`](Self::id_at) gives its id. Siblings are in the
    /// order of their indices.
    ///
    /// ```
    /// use kinetree::solver::NO_PARENT;
    /// use kinetree::{FixedScene2, Transform2, Vec2};
    ///
    /// let step = Transform2::from_xy(1.0, 0.0);
    /// let scene = FixedScene2::<3>::from_parents(&[2, NO_PARENT, 1], &[step; 3])?;
    /// let leaf = scene.id_at(0).unwrap();
    /// assert_eq!(scene.world(leaf)?.translation(), Vec2::new(3.0, 0.0));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::LengthMismatch`], [`SceneError::NonFinite`], [`SceneError::Full`],
    /// [`SceneError::ParentOutOfRange`], [`SceneError::Cycle`].
    pub fn from_parents<P: Placement<Space = D>>(
        parents: &[u32],
        locals: &[P],
    ) -> Result<Self, SceneError> {
        let mut scene = Self::default();
        scene.rebuild(parents, locals)?;
        Ok(scene)
    }

    /// [`from_parents`](Self::from_parents) in place: it replaces every node, and old ids stay refused.
    /// It needs little stack, so it can fill a large fixed scene in a `static`.
    ///
    /// ```
    /// use std::sync::Mutex;
    ///
    /// use kinetree::solver::NO_PARENT;
    /// use kinetree::{FixedScene3, Transform3};
    ///
    /// static LEVEL: Mutex<FixedScene3<4096>> = Mutex::new(FixedScene3::new());
    /// let mut level = LEVEL.lock().unwrap();
    /// level.rebuild(&[NO_PARENT, 0], &[Transform3::IDENTITY; 2])?;
    /// assert_eq!(level.len(), 2);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// Those of `from_parents`.
    pub fn rebuild<P: Placement<Space = D>>(
        &mut self,
        parents: &[u32],
        locals: &[P],
    ) -> Result<(), SceneError> {
        let count = parents.len();
        SceneError::check_length(count, locals.len())?;
        SceneError::check_finite(P::all_finite(locals))?;
        if let Some(index) =
            parents.iter().position(|&parent| parent != NONE && to_index(parent) >= count)
        {
            return Err(SceneError::ParentOutOfRange { index });
        }
        // A retired slot cannot take the node that has its index.
        if self.generations[..count.min(self.counters.used as usize)].contains(&0) {
            return Err(SceneError::Full);
        }
        let capacity = self.capacity();
        self.grow_to(count)?;
        if has_cycle(parents, &mut self.changed[..count]) {
            self.shrink_to(capacity);
            return Err(SceneError::Cycle);
        }
        self.clear();
        for &local in locals {
            let slot = self.claim_slot();
            self.store(slot, local.into());
        }
        for (&parent, slot) in parents.iter().zip(0..) {
            self.links_mut().attach(slot, parent);
        }
        self.counters.order.discard();
        Ok(())
    }

    /// Gives node `ids[i]` the local transform `locals[i]`: all of them, or on an error none. If an
    /// id is repeated, the last wins. It is fastest for ids in the order of their indices.
    ///
    /// ```
    /// use kinetree::{FixedScene2, Transform2};
    ///
    /// let mut scene = FixedScene2::<2>::new();
    /// let upper = scene.insert(None, Transform2::IDENTITY)?;
    /// let lower = scene.insert(Some(upper), Transform2::IDENTITY)?;
    /// scene.set_locals(&[upper, lower], &[Transform2::from_xy(1.0, 0.0); 2])?;
    /// assert_eq!(scene.world(lower)?.translation().x, 2.0);
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// [`SceneError::LengthMismatch`], [`SceneError::NonFinite`].
    pub fn set_locals<P: Placement<Space = D>>(
        &mut self,
        ids: &[NodeId],
        locals: &[P],
    ) -> Result<(), SceneError> {
        SceneError::check_length(ids.len(), locals.len())?;
        let is_in_bulk = is_dense(ids.len(), self.counters.used as usize) && self.find_runs(ids);
        if !is_in_bulk {
            ids.iter().try_for_each(|&id| self.slot(id).map(drop))?;
        }
        SceneError::check_finite(P::all_finite(locals))?;
        if is_in_bulk {
            self.store_runs(ids, locals);
            // They are live, and none is repeated.
            if ids.len() == self.len() {
                self.counters.dirty.mark_total();
            }
        } else {
            ids.iter().zip(locals).for_each(|(id, &local)| self.store(id.slot, local.into()));
        }
        Ok(())
    }

    /// Whether the ids are all live, and their indices rise. If so, `changed` starts with the length
    /// of each run of consecutive indices.
    fn find_runs(&mut self, mut ids: &[NodeId]) -> bool {
        let (generations, mut lengths) = (&*self.generations, self.changed.iter_mut());
        simd::vectorized(
            #[inline(always)]
            move || {
                let mut lowest = 0;
                while let Some(first) = ids.first() {
                    let length = live_run(ids, generations.get(first.index()..).unwrap_or(&[]));
                    match lengths.next() {
                        Some(entry) if length > 0 && first.slot >= lowest => *entry = length as u32,
                        _ => return false,
                    }
                    (ids, lowest) = (&ids[length..], first.slot + length as u32);
                }
                true
            },
        )
    }

    /// Copies the runs that [`find_runs`](Self::find_runs) found.
    fn store_runs<P: Placement<Space = D>>(&mut self, mut ids: &[NodeId], mut locals: &[P]) {
        let kind = if P::IS_AFFINE { AFFINE } else { 0 };
        let (transforms, tails) = (&mut *self.transforms, &mut *self.tails);
        let (flags, dirty) = (&mut *self.flags, &mut self.counters.dirty);
        let (mut lengths, is_large) =
            (self.changed.iter(), simd::IS_VECTOR_TARGET && ids.len() > CACHED);
        simd::vectorized(
            #[inline(always)]
            move || {
                while let (Some(first), Some(&length)) = (ids.first(), lengths.next()) {
                    let run = first.index()..first.index() + length as usize;
                    let (transforms, tails) =
                        (&mut transforms[run.clone()], &mut tails[run.clone()]);
                    let done = if is_large { pack_ahead(transforms, tails, locals) } else { 0 };
                    pack_each(&mut transforms[done..], &mut tails[done..], &locals[done..]);
                    (ids, locals) = (&ids[run.len()..], &locals[run.len()..]);
                    dirty.mark_many(&mut flags[run], kind);
                }
            },
        );
    }
}

#[inline(always)]
fn pack_each<D: Space>(
    transforms: &mut [D::Transform],
    tails: &mut [AffineTail<D>],
    locals: &[impl Placement<Space = D>],
) {
    for ((transform, tail), &local) in transforms.iter_mut().zip(tails).zip(locals) {
        pack(transform, tail, local.into());
    }
}

/// [`pack_each`] for whole groups, asking for later ones as it goes. Says how many slots it filled.
#[inline(always)]
fn pack_ahead<D: Space>(
    transforms: &mut [D::Transform],
    tails: &mut [AffineTail<D>],
    locals: &[impl Placement<Space = D>],
) -> usize {
    const GROUP: usize = 8;
    const AHEAD: usize = 96;
    let mut done = 0;
    loop {
        simd::prefetch(transforms, done + AHEAD, GROUP);
        simd::prefetch(locals, done + AHEAD, GROUP);
        let group = done..done + GROUP;
        let Some(transforms) = transforms.get_mut(group.clone()) else { return done };
        pack_each(transforms, &mut tails[group.clone()], &locals[group]);
        done += GROUP;
    }
}

/// How many of the first ids count up by one and have these generations.
#[inline(always)]
fn live_run(ids: &[NodeId], generations: &[u32]) -> usize {
    const CHUNK: usize = 32;
    let mismatch = |i: usize, id: &NodeId, generation: u32| {
        (id.slot ^ ids[0].slot.wrapping_add(i as u32)) | (id.generation.get() ^ generation)
    };
    let mut length = 0;
    for (ids, generations) in ids.chunks_exact(CHUNK).zip(generations.chunks_exact(CHUNK)) {
        let mut any = 0;
        for i in 0..CHUNK {
            any |= mismatch(length + i, &ids[i], generations[i]);
        }
        if any != 0 {
            break;
        }
        length += CHUNK;
    }
    let rest = ids.iter().zip(generations).enumerate().skip(length);
    length + rest.take_while(|&(i, (id, &generation))| mismatch(i, id, generation) == 0).count()
}
