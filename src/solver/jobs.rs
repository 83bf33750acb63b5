//! One solve as independent jobs, for the caller's threads.
//!
//! Each job owns a stretch of the worlds. It needs no other job's: where a parent lies in another
//! stretch, it multiplies down to that parent itself, which gives the same bits.

use core::cell::Cell;
use core::fmt;

use super::batch::{Contiguous, as_cells};
use super::columns::{Column, Parents};
use super::{NO_PARENT, are_in_order, solve, streams};
use crate::simd;
use crate::space::{Numbers, Placement, SceneError, Space, to_index};

const MAX_JOBS: usize = 64;
/// A shorter job does not pay for waking a thread.
const SHORTEST: usize = 1024;
/// The longest way down that a job repeats.
const MAX_DEPTH: usize = 64;
/// After this many rounds, one job takes all that is left.
const ROUNDS: usize = 6;

/// [`solve`] on your own threads, with the same bits for any number of them.
///
/// The library starts no thread. It calls `run_all` a few times, each with at most `threads`
/// independent jobs, and at most 64. Run them in parallel; any that you leave is run afterwards. A
/// depth-first order spreads best, one big tree as well as a forest. Below 2,048 nodes it just solves.
///
/// ```
/// use kinetree::solver::{self, NO_PARENT};
/// use kinetree::{Affine3, Transform3};
///
/// let parents: Vec<u32> = (0..5000).map(|i| if i == 0 { NO_PARENT } else { 0 }).collect();
/// let locals = vec![Transform3::from_xyz(1.0, 0.0, 0.0); 5000];
/// let mut worlds = vec![Affine3::IDENTITY; 5000];
///
/// // With rayon: |jobs| jobs.par_iter_mut().for_each(Job::run)
/// solver::solve_parallel(&parents, &locals, &mut worlds, 2, |jobs| {
///     std::thread::scope(|scope| jobs.iter_mut().for_each(|job| drop(scope.spawn(|| job.run()))));
/// })?;
/// assert_eq!(worlds[4999].translation().x, 2.0);
/// # Ok::<(), kinetree::SceneError>(())
/// ```
///
/// # Errors
/// Those of `solve`.
#[doc(alias = "rayon", alias = "threads")]
pub fn solve_parallel<D: Space, P: Placement<Space = D>>(
    parents: &[u32],
    locals: &[P],
    worlds: &mut [D::Affine],
    threads: usize,
    mut run_all: impl FnMut(&mut [Job<'_, P>]),
) -> Result<(), SceneError> {
    let count = parents.len();
    let jobs_for = |nodes: usize| threads.min(nodes / SHORTEST).clamp(1, MAX_JOBS);
    let fits = count == locals.len() && count == worlds.len() && count as u64 <= NO_PARENT.into();
    let mut round = |task, done, jobs, worlds: &mut [D::Affine]| {
        run_round(
            Job { task, parents, locals, first: done, ready: &[], worlds, done: None },
            jobs,
            &mut run_all,
        )
    };
    if !fits || jobs_for(count) == 1 || round(Task::Check, 0, jobs_for(count), worlds) < count {
        // This also finds which error it is.
        return solve(parents, locals, worlds);
    }
    let (mut done, mut rounds) = (0, 0);
    while done < count {
        let jobs = if rounds < ROUNDS { jobs_for(count - done) } else { 1 };
        let before = done;
        done = round(Task::Solve, before, jobs, worlds);
        // The first job always gets somewhere, unless it overflows.
        SceneError::check_finite(done > before)?;
        rounds += 1;
    }
    Ok(())
}

/// Splits what is left into `count` jobs and runs them. Returns how many nodes are then done without a gap.
fn run_round<D: Space, P: Placement<Space = D>>(
    whole: Job<'_, P>,
    count: usize,
    run_all: &mut impl FnMut(&mut [Job<'_, P>]),
) -> usize {
    let Job { task, parents, locals, first: done, .. } = whole;
    let (ready, rest) = whole.worlds.split_at_mut(done);
    let (length, ready) = (rest.len().div_ceil(count), &*ready);
    let mut stretches = rest.chunks_mut(length);
    let mut jobs: [_; MAX_JOBS] = core::array::from_fn(|i| {
        let worlds = stretches.next().unwrap_or_default();
        let first = parents.len().min(done.saturating_add(i.saturating_mul(length)));
        Job { task, parents, locals, first, ready, worlds, done: None }
    });
    if count > 1 {
        run_all(&mut jobs[..count]);
    }
    // The caller may have reordered them.
    let ends = jobs[..count].iter_mut().filter_map(|job| {
        job.run();
        job.done.filter(|&done| done < job.worlds.len()).map(|done| job.first + done)
    });
    ends.min().unwrap_or(parents.len())
}

/// A piece of the work of [`solve_parallel`], to run on any thread.
pub struct Job<'a, P: Placement> {
    task: Task,
    parents: &'a [u32],
    locals: &'a [P],
    /// The index of its first node.
    first: usize,
    /// The worlds of the first nodes, from earlier rounds.
    ready: &'a [<P::Space as Space>::Affine],
    worlds: &'a mut [<P::Space as Space>::Affine],
    /// Once it has run, how many of its nodes it got through.
    done: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
enum Task {
    Check,
    Solve,
}

impl<D: Space, P: Placement<Space = D>> Job<'_, P> {
    /// Does the job, unless it is done.
    pub fn run(&mut self) {
        if self.done.is_none() {
            self.done = Some(match self.task {
                Task::Check => usize::from(self.is_valid()) * self.worlds.len(),
                Task::Solve => {
                    let done = self.solve();
                    usize::from(D::Affine::all_finite(&self.worlds[..done])) * done
                }
            });
        }
    }

    fn is_valid(&self) -> bool {
        let nodes = self.first..self.first + self.worlds.len();
        P::all_finite(&self.locals[nodes.clone()])
            && are_in_order(&self.parents[nodes], self.first as u32)
    }

    /// Goes by runs that have only one parent in other jobs, and gives up if those are many or deep.
    fn solve(&mut self) -> usize {
        let (count, mut done) = (self.worlds.len(), 0);
        let parents = &self.parents[self.first..][..count];
        let mut outsider = NO_PARENT;
        for _ in 0..=MAX_DEPTH + 1 + count / 256 {
            let length = self.run_length(&parents[done..], outsider);
            let Some(outside) = self.world_of(outsider) else { break };
            let (own, run) = (as_cells(self.worlds), &parents[done..][..length]);
            let nodes = Contiguous::<D, _, _> {
                locals: &self.locals[self.first + done..][..length],
                parents: Split::<D> {
                    parents: run,
                    ready: self.ready,
                    first: self.first as u32,
                    own,
                    outside: &Cell::new(outside),
                },
                worlds: &own[done..][..length],
            };
            streams::solve_interleaved(nodes, run, (self.first + done) as u32);
            done += length;
            let Some(&next) = parents.get(done) else { break };
            outsider = next;
        }
        done
    }

    /// How many of these parents are ready, the job's own, or `outsider`.
    fn run_length(&self, parents: &[u32], outsider: u32) -> usize {
        const CHUNK: usize = 256;
        let (ready, first) = (self.ready.len() as u32, self.first as u32);
        let is_foreign = |&parent: &u32| {
            (parent != outsider)
                & ((parent.wrapping_sub(ready) < first - ready) | (parent == NO_PARENT))
        };
        let has_foreign = |chunk: &[u32]| {
            chunk.iter().fold(0, |any, parent| any | u32::from(is_foreign(parent))) != 0
        };
        let Some(chunk) = simd::vectorized(|| parents.chunks(CHUNK).position(has_foreign)) else {
            return parents.len();
        };
        chunk * CHUNK
            + parents[chunk * CHUNK..].iter().take_while(|parent| !is_foreign(parent)).count()
    }

    /// The world of another job's node, or the identity for none. `None` if it is too deep.
    fn world_of(&self, mut node: u32) -> Option<D::Affine> {
        let (mut path, mut depth) = ([0; MAX_DEPTH], 0);
        while node != NO_PARENT && node as usize >= self.ready.len() {
            *path.get_mut(depth)? = node as usize;
            (node, depth) = (self.parents[node as usize], depth + 1);
        }
        let top = *self.ready.get(to_index(node)).unwrap_or(D::IDENTITY);
        Some(
            path[..depth]
                .iter()
                .rev()
                .fold(top, |world, &node| world * self.locals[node].into().to_affine()),
        )
    }
}

impl<P: Placement> fmt::Debug for Job<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Job({:?} {:?})", self.task, self.first..self.first + self.worlds.len())
    }
}

/// Parents that are among the ready worlds or the job's own, or else are the one outside.
#[derive(Clone, Copy)]
struct Split<'a, D: Space> {
    parents: &'a [u32],
    ready: &'a [D::Affine],
    /// The index of the first of `own`.
    first: u32,
    own: &'a [Cell<D::Affine>],
    outside: &'a Cell<D::Affine>,
}

impl<D: Space> Column for Split<'_, D> {
    #[inline(always)]
    fn window(self, start: usize, count: usize) -> Self {
        Self { parents: self.parents.window(start, count), ..self }
    }
}

impl<D: Space> Parents<D> for Split<'_, D> {
    #[inline(always)]
    fn world(self, i: usize) -> D::Affine {
        match self.ready.get(to_index(self.parents[i])) {
            Some(&world) => world,
            None => self
                .own
                .get(to_index(self.parents[i].wrapping_sub(self.first)))
                .unwrap_or(self.outside)
                .get(),
        }
    }

    #[inline(always)]
    fn are_the_same(self) -> bool {
        false
    }

    #[inline(always)]
    fn sharing(self, twin: Self) -> Self {
        Self { parents: self.parents, ..twin }
    }
}
