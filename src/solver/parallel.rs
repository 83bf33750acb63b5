//! One solve as independent jobs, for the caller's threads.

use core::fmt;

use super::compiled::solve_stretch;
use super::parents::{NO_PARENT, are_in_order};
use super::slices::solve;
use super::stretch::Stretch;
use crate::space::{Placement, SceneError, Space};

const MAX_JOBS: usize = 64;
/// A shorter job does not pay for waking a thread.
const SHORTEST: usize = 1024;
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
    // Splits what is left into jobs and runs them. Returns how many nodes are then done without a gap.
    let mut round = |task, done: usize, job_count: usize, worlds: &mut [D::Affine]| {
        let (ready, rest) = worlds.split_at_mut(done);
        let (length, ready) = (rest.len().div_ceil(job_count), &*ready);
        let mut stretches = rest.chunks_mut(length);
        let mut jobs: [_; MAX_JOBS] = core::array::from_fn(|i| {
            let worlds = stretches.next().unwrap_or_default();
            let first = count.min(done.saturating_add(i.saturating_mul(length)));
            Job { task, locals, stretch: Stretch { parents, first, ready, worlds }, done: None }
        });
        if job_count > 1 {
            run_all(&mut jobs[..job_count]);
        }
        // The caller may have reordered them.
        let ends = jobs[..job_count].iter_mut().filter_map(|job| {
            job.run();
            let nodes = job.stretch.nodes();
            job.done.map(|done| nodes.start + done).filter(|&end| end < nodes.end)
        });
        ends.min().unwrap_or(count)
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

/// A piece of the work of [`solve_parallel`], to run on any thread.
pub struct Job<'a, P: Placement> {
    task: Task,
    locals: &'a [P],
    stretch: Stretch<'a, P::Space>,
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
                Task::Check => usize::from(self.is_valid()) * self.stretch.worlds.len(),
                Task::Solve => solve_stretch(&mut self.stretch, P::by_kind(self.locals)),
            });
        }
    }

    fn is_valid(&self) -> bool {
        let nodes = self.stretch.nodes();
        P::all_finite(&self.locals[nodes.clone()])
            && are_in_order(&self.stretch.parents[nodes], self.stretch.first as u32)
    }
}

impl<P: Placement> fmt::Debug for Job<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Job({:?} {:?})", self.task, self.stretch.nodes())
    }
}
