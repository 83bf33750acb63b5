//! Writing many locals at once.

use crate::scene::store::dirty::is_dense;
use crate::scene::store::flags::AFFINE;
use crate::scene::store::locals::{AffineTail, store_local};
use crate::scene::{Scene, Storage};
use crate::simd;
use crate::space::{NodeId, Placement, SceneError, Space};

/// Up to this many locals stay in the caches.
const CACHED: usize = 1 << 13;

impl<D: Space, S: Storage> Scene<D, S> {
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
        let is_in_runs = is_dense(ids.len(), self.counters.used as usize) && self.find_runs(ids);
        if !is_in_runs {
            ids.iter().try_for_each(|&id| self.slot(id).map(drop))?;
        }
        SceneError::check_finite(P::all_finite(locals))?;
        if is_in_runs {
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

    /// Whether the ids are all live, and their indices rise. If so, `scratch` starts with the length
    /// of each run of consecutive indices.
    fn find_runs(&mut self, mut ids: &[NodeId]) -> bool {
        let (generations, mut lengths) = (&*self.generations, self.scratch.iter_mut());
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
            (self.scratch.iter(), simd::IS_VECTOR_TARGET && ids.len() > CACHED);
        simd::vectorized(
            #[inline(always)]
            move || {
                while let (Some(first), Some(&length)) = (ids.first(), lengths.next()) {
                    let run = first.index()..first.index() + length as usize;
                    let (transforms, tails) =
                        (&mut transforms[run.clone()], &mut tails[run.clone()]);
                    let done = if is_large { store_ahead(transforms, tails, locals) } else { 0 };
                    store_each(&mut transforms[done..], &mut tails[done..], &locals[done..]);
                    (ids, locals) = (&ids[run.len()..], &locals[run.len()..]);
                    dirty.mark_many(&mut flags[run], kind);
                }
            },
        );
    }
}

#[inline(always)]
fn store_each<D: Space>(
    transforms: &mut [D::Transform],
    tails: &mut [AffineTail<D>],
    locals: &[impl Placement<Space = D>],
) {
    for ((transform, tail), &local) in transforms.iter_mut().zip(tails).zip(locals) {
        store_local(transform, tail, local.into());
    }
}

/// [`store_each`] for whole groups, asking for later ones as it goes. Says how many slots it filled.
#[inline(always)]
fn store_ahead<D: Space>(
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
        store_each(transforms, &mut tails[group.clone()], &locals[group]);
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
