//! Checks that contenders agree, then times them in interleaved rounds.

use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 41;
const ROUND_TIME: Duration = Duration::from_millis(4);

trait Job {
    fn repeat(&mut self, calls: u32);
    fn output(&mut self) -> Vec<f32>;
}

struct Closures<S, Run, Read>(S, Run, Read);

impl<S, Run: FnMut(&mut S), Read: FnMut(&mut S) -> Vec<f32>> Job for Closures<S, Run, Read> {
    fn repeat(&mut self, calls: u32) {
        // The compiler may assume nothing about the state between calls, nor drop a result.
        (0..calls).for_each(|_| (self.1)(black_box(&mut self.0)));
    }

    fn output(&mut self) -> Vec<f32> {
        (self.2)(&mut self.0)
    }
}

pub type Named = (&'static str, fn() -> Workload);

/// The first contender is ours, and the reference for the others unless one is named.
pub struct Workload {
    contenders: Vec<(&'static str, Box<dyn Job>)>,
    /// How many of the operations that are reported one run holds.
    operations: usize,
    /// How far two contenders' numbers may differ, relative to those above one.
    tolerance: f32,
    rounds: usize,
    /// What to print after a contender's time.
    remarks: Vec<(&'static str, String)>,
    /// For outputs that are points: the contender to measure from, and over how many runs.
    points_from: Option<(&'static str, usize)>,
    /// How far each contender's points may be from those.
    bounds: Vec<(&'static str, f32)>,
    skipped: Option<String>,
}

impl Workload {
    pub fn new(operations: usize) -> Self {
        Self {
            contenders: Vec::new(),
            operations,
            tolerance: 1e-4,
            rounds: ROUNDS,
            remarks: Vec::new(),
            points_from: None,
            bounds: Vec::new(),
            skipped: None,
        }
    }

    pub fn skipped(reason: String) -> Self {
        Self { skipped: Some(reason), ..Self::new(1) }
    }

    pub fn why_skipped(&self) -> Option<&str> {
        self.skipped.as_deref()
    }

    /// For contenders that read out points, each within a [`bound`](Self::bound) of its own from `reference`'s.
    pub fn with_points_from(self, reference: &'static str, passes: usize) -> Self {
        Self { points_from: Some((reference, passes)), ..self }
    }

    pub fn bound(&mut self, name: &'static str, distance: f32) {
        self.bounds.push((name, distance));
    }

    /// For a workload in which a contender approximates by design.
    pub fn with_tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// For a workload whose one run is long enough to be steady.
    pub fn with_rounds(self, rounds: usize) -> Self {
        Self { rounds, ..self }
    }

    pub fn remark(&mut self, name: &'static str, remark: String) {
        self.remarks.push((name, remark));
    }

    /// `run` is timed. `read` is not, and returns all that the last run produced.
    pub fn add<S: 'static>(
        &mut self,
        name: &'static str,
        state: S,
        run: impl FnMut(&mut S) + 'static,
        read: impl FnMut(&mut S) -> Vec<f32> + 'static,
    ) {
        self.contenders.push((name, Box::new(Closures(state, run, read))));
    }

    /// The floor: copying `count` of our worlds.
    pub fn add_copy(&mut self, count: usize) {
        let buffers = (vec![[1f32; 12]; count], vec![[2f32; 12]; count]);
        self.add("copy", buffers, |(from, to)| to.copy_from_slice(from), |_| Vec::new());
    }

    pub fn check(&mut self) -> Result<(), String> {
        if let Some((reference, passes)) = self.points_from {
            return self.check_points(reference, passes);
        }
        // Several passes, so that whatever advances with each call is compared at several places.
        for _ in 0..3 {
            let mut reference = None;
            for (name, job) in self.contenders.iter_mut().filter(|(name, _)| *name != "copy") {
                job.repeat(1);
                let got = job.output();
                let want: &Vec<f32> = reference.get_or_insert_with(|| got.clone());
                if got.is_empty() || got.len() != want.len() {
                    return Err(format!("{name} gave {} numbers for {}", got.len(), want.len()));
                }
                let is_near = |(got, want): (&f32, &f32)| {
                    (got - want).abs() <= self.tolerance * want.abs().max(1.0)
                };
                if let Some(i) = got.iter().zip(want).position(|pair| !is_near(pair)) {
                    return Err(format!("{name} gave {} for {} at number {i}", got[i], want[i]));
                }
            }
        }
        Ok(())
    }

    fn check_points(&mut self, reference: &str, passes: usize) -> Result<(), String> {
        let outputs: Vec<(&'static str, Vec<f32>)> = (self.contenders.iter_mut())
            .map(|(name, job)| {
                let pass = |_| {
                    job.repeat(1);
                    job.output()
                };
                (*name, (0..passes).flat_map(pass).collect())
            })
            .collect();
        let want = &outputs.iter().find(|(name, _)| *name == reference).unwrap().1;
        let mut faults = Vec::new();
        for &(name, ref got) in outputs.iter().filter(|(name, _)| *name != reference) {
            if got.is_empty() || got.len() != want.len() {
                return Err(format!("{name} gave {} numbers for {}", got.len(), want.len()));
            }
            let point = glam::Vec3::from_slice;
            let worst = (got.chunks(3).zip(want.chunks(3)))
                .map(|(got, want)| point(got).distance(point(want)).abs())
                .max_by(f32::total_cmp)
                .unwrap();
            let bound = self.bounds.iter().find(|(about, _)| *about == name).unwrap().1;
            if worst.is_nan() || worst > bound {
                faults.push(format!("{name} is {worst:e} from {reference}, and may be {bound:e}"));
            }
            self.remarks.push((name, format!("worst point {worst:.1e}")));
        }
        if faults.is_empty() { Ok(()) } else { Err(faults.join("; ")) }
    }

    /// Prints each contender's best round.
    pub fn report(&mut self, workload: &str) {
        let calls: Vec<u32> = (self.contenders.iter_mut())
            .map(|(_, job)| {
                (0..31)
                    .map(|power| 1 << power)
                    .find(|&calls| time(job.as_mut(), calls) >= ROUND_TIME)
                    .unwrap()
            })
            .collect();
        let mut best = vec![f64::INFINITY; calls.len()];
        for _ in 0..self.rounds {
            for (((_, job), &calls), best) in self.contenders.iter_mut().zip(&calls).zip(&mut best)
            {
                // Everyone starts with its own data in the caches.
                job.repeat(1);
                let nanoseconds = time(job.as_mut(), calls).as_secs_f64() * 1e9;
                *best = best.min(nanoseconds / f64::from(calls) / self.operations as f64);
            }
        }
        let time_of =
            |wanted| self.contenders.iter().position(|(name, _)| *name == wanted).map(|i| best[i]);
        for ((name, _), nanoseconds) in self.contenders.iter().zip(&best) {
            let ratios: String =
                (["kinetree", "kinetree-scene", "kinetree-clip", "kinetree-2threads"].into_iter())
                    .filter_map(|ours| {
                        Some(format!(
                            "  {:.2} x {ours}",
                            nanoseconds / time_of(ours).filter(|_| ours != *name)?
                        ))
                    })
                    .collect();
            let remarks = self.remarks.iter().filter(|(about, _)| about == name);
            let remarks: String = remarks.map(|(_, remark)| format!("  {remark}")).collect();
            println!("{workload} {name} {nanoseconds:.2}{ratios}{remarks}");
        }
    }
}

fn time(job: &mut dyn Job, calls: u32) -> Duration {
    let start = Instant::now();
    job.repeat(calls);
    start.elapsed()
}

/// The numbers of many values, one after another.
pub fn flatten<T, const N: usize>(values: &[T], numbers: impl Fn(&T) -> [f32; N]) -> Vec<f32> {
    values.iter().flat_map(numbers).collect()
}

/// A 4×4 matrix by columns, without its last row.
pub fn without_last_row(entries: [f32; 16]) -> [f32; 12] {
    std::array::from_fn(|i| entries[i / 3 * 4 + i % 3])
}
