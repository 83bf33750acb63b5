//! Writing many locals at once.

use super::runs::{is_one_run, kind_of, store_each};
use crate::scene::store::dirty::is_dense;
use crate::scene::{Scene, Storage};
use crate::simd;
use crate::space::{NodeId, Placement, SceneError, Space};

/// Fewer ids than this are stored sooner one by one than as a run.
const SHORT_RUN: usize = 8;

impl<D: Space, S: Storage> Scene<D, S> {
    /// Gives node `ids[i]` the local transform `locals[i]`: all of them, or on an error none. If an
    /// id is repeated, the last wins. It is fastest for ids in the order of their indices.
    ///
    /// Given every node in that order, it may compute the worlds in the same pass. The next
    /// [`solve`](Self::solve) then only reports them.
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
    #[inline]
    pub fn set_locals<P: Placement<Space = D>>(
        &mut self,
        ids: &[NodeId],
        locals: &[P],
    ) -> Result<(), SceneError> {
        SceneError::check_length(ids.len(), locals.len())?;
        if simd::IS_VECTOR_TARGET && self.try_set_small_tree(ids, locals) {
            return Ok(());
        }
        self.check_and_store(ids, locals)
    }

    #[inline(never)]
    fn check_and_store<P: Placement<Space = D>>(
        &mut self,
        ids: &[NodeId],
        locals: &[P],
    ) -> Result<(), SceneError> {
        let is_long = ids.len() >= SHORT_RUN;
        if is_long && is_dense(ids.len(), self.counters.used as usize) || ids.len() == self.len() {
            if let Some(runs) = self.find_runs(ids) {
                SceneError::check_finite(P::all_finite(locals))?;
                // The ids are live, and none is repeated.
                if simd::IS_VECTOR_TARGET && ids.len() == self.len() {
                    self.set_all(ids, locals, runs);
                } else {
                    self.store_runs(ids, locals);
                }
                return Ok(());
            }
        } else if simd::IS_VECTOR_TARGET && is_long && is_one_run(ids, &self.generations) {
            SceneError::check_finite(P::all_finite(locals))?;
            let run = ids[0].index()..ids[0].index() + ids.len();
            store_each(&mut self.transforms[run.clone()], &mut self.tails[run.clone()], locals);
            self.counters.dirty.mark_run(&mut self.flags, &mut self.edits, run, kind_of::<P>());
            return Ok(());
        }
        ids.iter().try_for_each(|&id| self.slot(id).map(drop))?;
        SceneError::check_finite(P::all_finite(locals))?;
        ids.iter().zip(locals).for_each(|(id, &local)| self.store(id.slot, local.into()));
        Ok(())
    }
}
