//! Solving a scene, and reading the result in bulk.

use super::batches::solve_slots;
use crate::scene::store::dirty::{Plan, Planner};
use crate::scene::store::flag_words::none_and_all;
use crate::scene::store::flags::{self, INHERIT, STATE};
use crate::scene::store::locals::StoredLocals;
use crate::scene::{Scene, Storage};
use crate::simd;
use crate::solver::batch::Locals;
use crate::solver::{SMALL_TREE, try_solve_small_tree};
use crate::space::{NodeId, Numbers, SceneError, Space, is_live, to_index};

/// Every world transform of a scene, up to date, to read in bulk or send to a GPU.
///
/// [`Scene::solve`] returns it. It borrows the scene, so it cannot go stale.
///
/// ```
/// use kinetree::{FixedScene3, Transform3, Vec3};
///
/// let mut scene = FixedScene3::<3>::new();
/// let body = scene.insert(None, Transform3::IDENTITY)?;
/// let wheel = scene.insert(Some(body), Transform3::IDENTITY)?;
/// let _tree = scene.insert(None, Transform3::IDENTITY)?;
/// scene.solve();
///
/// scene.set_translation(body, Vec3::X)?;
/// let solved = scene.solve();
/// assert!(solved.changed().eq([body, wheel]));
///
/// let mut instances = [[0.0; 16]; 3];
/// solved.write_cols_arrays(&mut instances)?;
/// assert_eq!(instances[wheel.index()][12..], [1.0, 0.0, 0.0, 1.0]);
/// # Ok::<(), kinetree::SceneError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Solved<'a, D: Space> {
    worlds: &'a [D::Affine],
    generations: &'a [u32],
    changed: &'a [u32],
}

impl<D: Space, S: Storage> Scene<D, S> {
    /// Brings every stored world transform up to date, and returns them.
    ///
    /// It computes only the nodes at or below an edit, in time proportional to their number, and
    /// is O(1) when there are none. It never changes what [`world`](Self::world) returns.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3, Vec3};
    ///
    /// let mut scene = FixedScene3::<2>::new();
    /// let table = scene.insert(None, Transform3::from_xyz(5.0, 0.0, 0.0))?;
    /// let cup = scene.insert(Some(table), Transform3::from_xyz(0.0, 1.0, 0.0))?;
    /// let worlds = scene.solve().worlds();
    /// assert_eq!(worlds[cup.index()].translation(), Vec3::new(5.0, 1.0, 0.0));
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    #[doc(alias("updateMatrixWorld", "propagate_transforms", "update"))]
    #[inline]
    pub fn solve(&mut self) -> Solved<'_, D> {
        self.solve_shared().1
    }

    /// [`solve`](Self::solve), and lends the scene back, to read the hierarchy beside the worlds.
    ///
    /// ```
    /// use kinetree::{FixedScene3, Transform3};
    ///
    /// let mut scene = FixedScene3::<2>::new();
    /// let hip = scene.insert(None, Transform3::IDENTITY)?;
    /// scene.insert(Some(hip), Transform3::from_xyz(0.0, -1.0, 0.0))?;
    ///
    /// let (scene, solved) = scene.solve_shared();
    /// for (id, world) in solved.iter() {
    ///     if let Some(parent) = scene.parent(id)? {
    ///         let bone = world.translation() - solved.world(parent)?.translation();
    ///         assert_eq!(bone.y, -1.0);
    ///     }
    /// }
    /// # Ok::<(), kinetree::SceneError>(())
    /// ```
    #[inline]
    pub fn solve_shared(&mut self) -> (&Self, Solved<'_, D>) {
        let mut plan =
            if self.counters.dirty.is_empty() { Plan::Listed(0) } else { self.update_worlds() };
        if simd::IS_VECTOR_TARGET && self.counters.dirty.take_all_moved() {
            plan = Plan::Everything;
            if !self.counters.order.is_intact() {
                self.mend_order();
            }
        }
        let used = self.counters.used as usize;
        let changed = plan.slots(&self.order[..self.len()], &self.scratch);
        (
            self,
            Solved {
                worlds: &self.worlds[..used],
                generations: &self.generations[..used],
                changed,
            },
        )
    }

    #[inline(never)]
    pub(in crate::scene) fn mend_order(&mut self) {
        let used = self.counters.used as usize;
        let links = self.counters.links(&self.parents, &self.child_links);
        let (generations, flags) = (&self.generations[..used], &mut self.flags[..used]);
        self.counters.order.mend(links, generations, flags, &mut self.order);
    }

    #[inline(never)]
    fn update_worlds(&mut self) -> Plan {
        let used = self.counters.used as usize;
        let planner = Planner {
            links: self.counters.links(&self.parents, &self.child_links),
            generations: &self.generations[..used],
            flags: &mut self.flags[..used],
            edits: &self.edits,
            order_state: &mut self.counters.order,
            order: &mut self.order,
            live: self.counters.live as usize,
            changed: &mut self.scratch,
            report: &mut self.counters.report,
            unreported: &mut self.unreported,
        };
        let plan = planner.plan(&mut self.counters.dirty);
        self.compute_worlds(plan);
        plan
    }

    #[inline]
    pub(in crate::scene) fn compute_worlds(&mut self, plan: Plan) {
        let worlds = &mut self.worlds[..self.counters.used as usize];
        let changed = plan.slots(&self.order[..self.counters.live as usize], &self.scratch);
        // A few nodes that are still cost less than a list, and get the same bits again.
        let used = worlds.len();
        if simd::IS_VECTOR_TARGET
            && used <= SMALL_TREE
            && used == self.counters.live as usize
            && changed.len() >= used - used / 4
            && none_and_all(&self.flags[..used], STATE).0
            && try_solve_small_tree::<D>(&self.parents[..used], &self.transforms[..used], worlds)
        {
            return;
        }
        let locals =
            StoredLocals { transforms: &self.transforms, tails: &self.tails, flags: &self.flags };
        if self.counters.partial == 0 {
            solve_slots::<D>(changed, locals, &self.parents, worlds);
        } else {
            solve_inheriting::<D>(changed, locals, &self.parents, worlds);
        }
    }
}

impl<'a, D: Space> Solved<'a, D> {
    /// One node's world transform.
    ///
    /// # Errors
    /// [`SceneError::NonFinite`] if it overflowed.
    #[inline]
    pub fn world(&self, id: NodeId) -> Result<D::Affine, SceneError> {
        if !id.is_in(self.generations) {
            return Err(SceneError::StaleId(id));
        }
        let world = self.worlds[id.index()];
        SceneError::check_finite(world.is_finite()).map(|()| world)
    }

    /// Every world transform, at its node's [index](NodeId::index). An index that no node has now
    /// holds the identity, and a world that overflowed is not finite.
    #[inline]
    pub fn worlds(&self) -> &'a [D::Affine] {
        self.worlds
    }

    /// Every node with its world transform, by rising index.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &'a D::Affine)> + Clone + use<'a, D> {
        let slots = self.generations.iter().zip(self.worlds).zip(0..);
        slots
            .filter(|((generation, _), _)| is_live(**generation))
            .map(|((&generation, world), slot)| (NodeId::new(slot, generation), world))
    }

    /// The nodes whose world transforms may have changed, parents first: those that were inserted,
    /// edited or reparented since the last solve, and everything below them.
    pub fn changed(&self) -> impl ExactSizeIterator<Item = NodeId> + Clone + use<'a, D> {
        let generations = self.generations;
        self.changed.iter().map(|&slot| NodeId::new(slot, generations[slot as usize]))
    }

    /// Writes [`worlds`](Self::worlds) as homogeneous matrices, column after column, ready for a
    /// GPU buffer: 16 floats each in 3D, and 9 in 2D.
    ///
    /// # Errors
    /// [`SceneError::LengthMismatch`] unless `out` is as long as `worlds`, and
    /// [`SceneError::NonFinite`] if a world overflowed.
    pub fn write_cols_arrays(&self, out: &mut [D::ColsArray]) -> Result<(), SceneError> {
        SceneError::check_length(self.worlds.len(), out.len())?;
        SceneError::check_finite(D::Affine::all_finite(self.worlds))?;
        out.iter_mut().zip(self.worlds).for_each(|(out, world)| *out = D::to_cols_array(world));
        Ok(())
    }
}

/// [`solve_slots`] for the runs of nodes that inherit all, and one by one for those between.
#[inline(never)]
fn solve_inheriting<D: Space>(
    mut slots: &[u32],
    locals: StoredLocals<'_, D>,
    parents: &[u32],
    worlds: &mut [D::Affine],
) {
    while let Some(cut) = slots.iter().position(|&slot| locals.flags[slot as usize] & INHERIT != 0)
    {
        solve_slots::<D>(&slots[..cut], locals, parents, worlds);
        let slot = slots[cut] as usize;
        let parent = *worlds.get(to_index(parents[slot])).unwrap_or(D::IDENTITY);
        let frame = flags::inherit_of(locals.flags[slot]).frame::<D>(parent);
        worlds[slot] = frame * locals.local(slot).to_affine();
        slots = &slots[cut + 1..];
    }
    solve_slots::<D>(slots, locals, parents, worlds);
}
