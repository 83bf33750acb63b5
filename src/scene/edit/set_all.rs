//! Replacing every local. No stored world survives that, so the new ones are computed at once, from
//! the caller's locals while those are at hand.

use super::runs::{are_these, each_run};
use crate::scene::query::batches::solve_and_store;
use crate::scene::store::dirty::{DirtyState, Plan};
use crate::scene::store::flag_words::{change_all, in_each_byte};
use crate::scene::store::flags::{AFFINE, EDITED, UNREPORTED};
use crate::scene::{Scene, Storage};
use crate::solver::{SMALL_TREE, check_order, try_solve_small_tree};
use crate::space::{LocalSlice, NodeId, Placement, Space};

/// Runs that are shorter on average do not repay a start of the solver each.
const LONG_RUN: usize = 64;

impl<D: Space, S: Storage> Scene<D, S> {
    /// False, with nothing changed, unless `ids` are every slot in order and the solver's kernel for
    /// small trees accepts the locals.
    #[inline(always)]
    pub(super) fn try_set_small_tree<P: Placement<Space = D>>(
        &mut self,
        ids: &[NodeId],
        locals: &[P],
    ) -> bool {
        let (LocalSlice::Transform(locals), used) = (P::by_kind(locals), ids.len()) else {
            return false;
        };
        let is_solved = used <= SMALL_TREE
            && used == self.counters.used as usize
            && self.counters.partial == 0
            && are_these(ids, 0, &self.generations[..used])
            && try_solve_small_tree::<D>(&self.parents[..used], locals, &mut self.worlds[..used]);
        if is_solved {
            self.transforms[..used].copy_from_slice(locals);
            self.mark_all_moved(AFFINE);
        }
        is_solved
    }

    /// For finite locals, and the ids of all the nodes, in which [`find_runs`](Self::find_runs) found so many `runs`.
    pub(super) fn set_all<P: Placement<Space = D>>(
        &mut self,
        ids: &[NodeId],
        locals: &[P],
        runs: usize,
    ) {
        let used = self.counters.used as usize;
        let is_in_order = self.counters.partial == 0
            && runs <= 1 + ids.len() / LONG_RUN
            && check_order(&self.parents[..used]).is_ok();
        if is_in_order {
            for (slots, locals) in each_run(&self.scratch[..runs], ids, locals) {
                solve_and_store::<D>(
                    slots.clone(),
                    P::by_kind(locals),
                    &mut self.transforms,
                    &mut self.tails,
                    &self.parents,
                    &mut self.worlds[..used],
                );
                if P::IS_AFFINE {
                    change_all(&mut self.flags[slots], |flags| flags | in_each_byte(AFFINE));
                }
            }
        } else {
            self.store_runs(ids, locals);
            self.mend_order();
            self.compute_worlds(Plan::Everything);
        }
        self.mark_all_moved(if P::IS_AFFINE { 0 } else { AFFINE });
    }

    /// Passes every slot from the dirty state to the report, as a solve would, and takes off the flags in `clear`.
    #[inline(always)]
    fn mark_all_moved(&mut self, clear: u8) {
        change_all(&mut self.flags[..self.counters.used as usize], |flags| {
            flags & !in_each_byte(EDITED | clear) | in_each_byte(UNREPORTED)
        });
        self.counters.report.discard_list();
        self.counters.dirty = DirtyState::ALL_MOVED;
    }
}
