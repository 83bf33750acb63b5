//! Evenly spaced poses round a belt, a vector of them at a time.

use core::hint::black_box;
use core::ops::Range;

use crate::float;
use crate::math::trig::sin_cos_quarters;
use crate::math::{Rot2, Transform2, Vec2};
use crate::simd::{Kernel, Lanes};
use crate::solver::{MODERATE, PlanarLocals, PlanarSource, Planes};

/// The pose at the start of a segment, and how it goes on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Key {
    /// The distance at which the segment ends.
    pub end: f64,
    /// Half the rotation for each unit of distance, in quarter turns. Zero on a line.
    pub half_bend: f64,
    pub position: Vec2,
    pub heading: Rot2,
    /// Negative on a clockwise arc.
    pub radius: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Links<'a> {
    pub keys: &'a [Key],
    pub length: f64,
    /// The distance of the first link, within one lap.
    pub phase: f64,
    /// At most 2²⁴.
    pub count: i32,
    /// The distance between links. It and its inverse are divided early, beside the phase.
    pub pitch: f64,
    pub density: f64,
}

/// Takes poses as `[x, y, cos, sin]`, a link to a quad.
trait Sink<L> {
    /// There are at most [`Lanes::WIDTH`] links.
    fn put(&mut self, links: Range<usize>, poses: &[L; 4]);

    /// Takes the poses `start + step * i`, from `i = 0`. The step has no rotation.
    fn put_line(&mut self, links: Range<usize>, start: L, step: L);
}

impl<L: Lanes> Sink<L> for [Transform2] {
    #[inline(always)]
    fn put(&mut self, links: Range<usize>, poses: &[L; 4]) {
        for (links, &poses) in self[links].chunks_mut(L::QUADS).zip(poses) {
            store(poses, links);
        }
    }

    #[inline(always)]
    fn put_line(&mut self, links: Range<usize>, start: L, step: L) {
        let mut steps = L::from_quads([[0.0; 4], [1.0; 4]]);
        for links in self[links].chunks_mut(L::QUADS) {
            store(start + step * steps, links);
            steps = steps + L::splat(L::QUADS as f32);
        }
    }
}

#[inline(always)]
fn store<L: Lanes>(poses: L, links: &mut [Transform2]) {
    for (link, [x, y, cos, sin]) in links.iter_mut().zip(poses.to_quads()) {
        *link = Transform2 {
            translation: Vec2::new(x, y),
            rotation: Rot2::from_unit(cos, sin),
            scale: Vec2::ONE,
        };
    }
}

impl<L: Lanes, const N: usize> Sink<L> for Planes<'_, L, N> {
    #[inline(always)]
    fn put(&mut self, links: Range<usize>, poses: &[L; 4]) {
        Planes::put(
            self,
            links,
            #[inline(always)]
            |i| Self::unscaled(poses[i % 4]),
        );
    }

    #[inline(always)]
    fn put_line(&mut self, links: Range<usize>, start: L, step: L) {
        Planes::put_line(self, links, start, step);
    }
}

pub(super) struct Place<'a>(pub Links<'a>, pub &'a mut [Transform2]);

impl Kernel for Place<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        self.0.pour::<L>(self.1);
    }
}

impl PlanarLocals for Links<'_> {}

impl PlanarSource for Links<'_> {
    #[inline]
    fn count(self) -> usize {
        self.count as usize
    }

    /// A belt is checked when it is made.
    #[inline]
    fn is_finite(self) -> bool {
        true
    }

    #[inline]
    fn is_moderate(self) -> bool {
        let start = self.keys.first().map_or(Vec2::ZERO, |key| key.position.abs());
        start.x + start.y + (self.length as f32) < MODERATE
    }

    #[inline(always)]
    fn emit<L: Lanes, const N: usize>(self, planes: &mut Planes<'_, L, N>) {
        // The planes' numbers outnumber the registers. Hidden, they stay in memory and are not juggled.
        self.pour::<L>(black_box(planes));
    }
}

impl Links<'_> {
    /// The links on one segment are consecutive, so it goes by segments and no link searches for its key.
    #[inline(always)]
    fn pour<L: Lanes>(self, sink: &mut (impl Sink<L> + ?Sized)) {
        let Self { keys, length, phase, count, pitch, density } = self;
        let mut placed = 0;
        let mut held = Held { links: 0..0, poses: [L::splat(0.0); 4] };
        'laps: for lap_start in [-phase, length - phase] {
            let mut start = lap_start;
            for key in keys {
                let end = lap_start + key.end;
                // A segment that ends before the first link is spared the rounding.
                let first_beyond = if end > 0.0 { ceil(end * density).min(count) } else { 0 };
                if first_beyond > placed {
                    let run = Run {
                        from: placed as usize,
                        to: first_beyond as usize,
                        offset: f64::from(placed) * pitch - start,
                        pitch,
                    };
                    if key.half_bend == 0.0 {
                        run.on_line(key, sink)
                    } else {
                        run.on_arc(key, &mut held, sink)
                    }
                    placed = first_beyond;
                }
                if placed == count {
                    break 'laps;
                }
                start = end;
            }
        }
        sink.put(held.links, &held.poses);
    }
}

/// The latest poses from an arc. They take long to arrive, so other links go to the sink first.
struct Held<L> {
    links: Range<usize>,
    poses: [L; 4],
}

/// The links on one segment.
struct Run {
    from: usize,
    to: usize,
    /// How far along the segment the first one is.
    offset: f64,
    pitch: f64,
}

impl Run {
    #[inline(always)]
    fn on_line<L: Lanes>(self, key: &Key, sink: &mut (impl Sink<L> + ?Sized)) {
        let [cos, sin] = key.heading.to_array();
        let along = L::from_array([cos, sin, 0.0, 0.0]);
        let origin = L::from_array([key.position.x, key.position.y, cos, sin])
            + along * L::splat(self.offset as f32);
        sink.put_line(self.from..self.to, origin, along * L::splat(narrow_step(self.pitch)));
    }

    /// Works from the chord, not the centre, so that a very wide arc is as precise as a line.
    #[inline(always)]
    fn on_arc<L: Lanes>(self, key: &Key, held: &mut Held<L>, sink: &mut (impl Sink<L> + ?Sized)) {
        // After the transposition below, this order of lanes is the order of the links.
        let order = if L::QUADS == 1 {
            [[0.0, 1.0, 2.0, 3.0]; 2]
        } else {
            [[0.0, 2.0, 4.0, 6.0], [1.0, 3.0, 5.0, 7.0]]
        };
        let (first, step) = (
            L::splat((self.offset * key.half_bend) as f32),
            L::splat(narrow_step(self.pitch * key.half_bend)),
        );
        let heading = [L::splat(key.heading.cos()), L::splat(key.heading.sin())];
        let (mut index, mut steps) = (self.from, L::from_quads(order));
        while index < self.to {
            let (sin, cos) = sin_cos_quarters(first + step * steps);
            // The links that were held fill the wait for the sines.
            let (sin, cos) = (sin.settled(), cos.settled());
            sink.put(held.links.clone(), &held.poses);
            let along_chord = turn(heading, cos, sin);
            let [link_cos, link_sin] = turn(along_chord, cos, sin);
            let chord = L::splat(key.radius) * (sin + sin);
            let x = L::splat(key.position.x) + along_chord[0] * chord;
            let y = L::splat(key.position.y) + along_chord[1] * chord;
            let poses = L::transpose([x, y, link_cos, link_sin]);
            *held = Held { links: index..self.to.min(index + L::WIDTH), poses };
            index += L::WIDTH;
            steps = steps + L::splat(L::WIDTH as f32);
        }
    }
}

/// Rounds up a value within ±2³¹.
#[inline(always)]
fn ceil(value: f64) -> i32 {
    let (whole, low_bits) = float::round_f64(value);
    low_bits + i32::from(whole < value)
}

/// A step beyond f32 is taken zero times, and must not be infinite for that.
#[inline(always)]
fn narrow_step(step: f64) -> f32 {
    float::max(float::min(step as f32, f32::MAX), f32::MIN)
}

#[inline(always)]
fn turn<L: Lanes>([x, y]: [L; 2], cos: L, sin: L) -> [L; 2] {
    [x * cos - y * sin, x * sin + y * cos]
}
