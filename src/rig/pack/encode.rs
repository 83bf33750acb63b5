//! From keys to bytes, with the fewest bits that each row needs.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::measure::ErrorMeter;
use crate::float;
use crate::math::{Quat, Transform3, Vec3, Vec4};
use crate::motion::Wrap;
use crate::rig::packed::format::{
    self, CHECKED_FROM, CHECKSUM_AT, ENTRY_SIZE, GROUP, MARGIN, ROWS, Row,
};
use crate::rig::{PackError, RigSpace};
use crate::space::to_index;

pub(super) struct Encoder<'a> {
    times: &'a [f32],
    wrap: Wrap,
    /// The numbers of every joint at the first key, then at the next.
    values: Vec<[f32; ROWS]>,
    spreads: Vec<[Spread; ROWS]>,
    /// For each joint, the most that its rotation's numbers leave a straight line between two keys.
    bends: Vec<f64>,
}

/// What one number of one joint does over the clip.
#[derive(Clone, Copy)]
struct Spread {
    low: f64,
    high: f64,
    /// The most that a change of one in it moves any measured point.
    leverage: f64,
}

impl<'a> Encoder<'a> {
    pub fn new<D: RigSpace>(
        meter: &mut ErrorMeter<'_, D>,
        times: &'a [f32],
        wrap: Wrap,
    ) -> Result<Self, PackError> {
        let joints = meter.parents.len();
        let mut values = Vec::with_capacity(times.len() * joints);
        let mut spreads =
            vec![[Spread { low: f64::MAX, high: f64::MIN, leverage: 0.0 }; ROWS]; joints];
        let mut sides = vec![Quat::IDENTITY; joints];
        for &time in times {
            for ((local, side), spreads) in
                meter.pose_at(time)?.into_iter().zip(&mut sides).zip(&mut spreads)
            {
                let numbers = numbers_of(local, side);
                for (spread, number) in spreads.iter_mut().zip(numbers.map(f64::from)) {
                    (spread.low, spread.high) =
                        (-larger(-spread.low, -number), larger(spread.high, number));
                }
                values.push(numbers);
            }
        }
        find_leverages(&mut spreads, meter.parents, meter.shell);
        let mut bends = vec![0.0; joints];
        for (i, (from, to)) in values.iter().zip(values.iter().skip(joints)).enumerate() {
            bends[i % joints] = larger(bends[i % joints], bend(from, to));
        }
        Ok(Self { times, wrap, values, spreads, bends })
    }

    /// The clip, with no single number moving a point further than `allowance` if that can be done.
    pub fn bytes(&self, allowance: f64, is_planar: bool) -> Vec<u8> {
        let (joints, keys) = (self.spreads.len(), self.times.len());
        let plan_row = |group: &[[Spread; ROWS]], index: usize| {
            let plans = [0, 2, 4].map(|base_size| RowPlan::new(group, index, base_size, allowance));
            let cost = |plan: &RowPlan| (!plan.fits, plan.size(keys));
            plans.into_iter().reduce(|best, plan| {
                if cost(&plan) < cost(&best) || !best.fits { plan } else { best }
            })
        };
        let groups: Vec<Vec<RowPlan>> = self
            .spreads
            .chunks(GROUP)
            .map(|group| (0..ROWS).filter_map(|index| plan_row(group, index)).collect())
            .collect();

        let constants_at = format::HEADER_SIZE + 4 * keys + ENTRY_SIZE * groups.len();
        let (mut entries, mut constants, mut key_size) = (Vec::new(), Vec::new(), 0);
        for ((plans, spreads), bends) in
            groups.iter().zip(self.spreads.chunks(GROUP)).zip(self.bends.chunks(GROUP))
        {
            entries.extend([constants_at + constants.len(), key_size].into_iter().flat_map(word));
            let group_at = key_size;
            for plan in plans {
                entries.extend(plan.row(key_size - group_at));
                plan.push_constants(&mut constants);
                key_size += plan.key_size * plan.lanes.len();
            }
            // Straight lines play faster, but what they take from the allowance costs bits.
            let mut errors =
                spreads.iter().zip(bends).map(|(joint, bend)| bend * joint[3].leverage);
            entries.push(u8::from(errors.any(|error| error > 0.25 * allowance)));
        }

        let wrap = format::WRAPS.iter().position(|&wrap| wrap == self.wrap).unwrap_or_default();
        let mut bytes =
            Vec::with_capacity(constants_at + constants.len() + keys * key_size + MARGIN);
        bytes.extend(format::MAGIC.into_iter().chain(format::VERSION.to_le_bytes()).chain([0; 4]));
        bytes.extend([format::dimensions(is_planar), wrap as u8]);
        bytes.extend([joints, keys, key_size].into_iter().flat_map(word));
        bytes.extend(self.times.iter().flat_map(|time| time.to_le_bytes()));
        bytes.extend(entries.into_iter().chain(constants));
        for key in self.values.chunks(joints.max(1)) {
            for (group, plans) in key.chunks(GROUP).zip(&groups) {
                plans
                    .iter()
                    .enumerate()
                    .for_each(|(index, plan)| plan.push_key(group, index, &mut bytes));
            }
        }
        bytes.extend([0; MARGIN]);
        let checksum = format::crc32(&bytes[CHECKED_FROM..]);
        bytes[CHECKSUM_AT..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }
}

fn word(value: usize) -> [u8; 4] {
    (value as u32).to_le_bytes()
}

fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Keeps the rotation on the `side` of the key before, so that its numbers span little, unless that
/// would take them towards infinity.
fn numbers_of(
    Transform3 { translation: t, rotation, scale: s }: Transform3,
    side: &mut Quat,
) -> [f32; ROWS] {
    let nearer =
        if Vec4::from(rotation).dot(Vec4::from(*side)) < 0.0 { -rotation } else { rotation };
    *side = if nearer.w < -0.5 { -nearer } else { nearer };
    let Vec3 { x, y, z } = project(*side);
    [t.x, t.y, t.z, x, y, z, s.x, s.y, s.z]
}

fn project(rotation: Quat) -> Vec3 {
    (rotation.xyz().widen() * (1.0 / (1.0 + f64::from(rotation.w)))).narrow()
}

/// How far the numbers of a slerp between two keys are from the straight line between them.
fn bend(from: &[f32; ROWS], to: &[f32; ROWS]) -> f64 {
    let [from, to] = [from, to].map(|numbers| Vec3::new(numbers[3], numbers[4], numbers[5]));
    if from == to {
        return 0.0;
    }
    let [a, b] = [from, to].map(|p| Quat::from_vec4((p * 2.0).extend(1.0 - p.dot(p))).unit());
    if Vec4::from(a).dot(Vec4::from(b)) <= 0.0 {
        return f64::INFINITY;
    }
    let gaps =
        [0.25, 0.5, 0.75].map(|t| (project(a.slerp(b, t)) - from.lerp(to, t)).widen().length());
    gaps.into_iter().fold(0.0, larger)
}

fn find_leverages(spreads: &mut [[Spread; ROWS]], parents: &[u32], shell: f64) {
    let extreme = |spread: &Spread| larger(-spread.low, spread.high);
    let scale_of = |joint: &[Spread; ROWS]| joint[6..].iter().map(extreme).fold(0.0, larger);
    // How far the measured points below each joint are from it, in its own units.
    let mut reaches = vec![shell; parents.len()];
    for (joint, &parent) in parents.iter().enumerate().rev() {
        let offset = float::sqrt_f64(
            spreads[joint][..3].iter().map(|spread| extreme(spread) * extreme(spread)).sum(),
        );
        let reach = offset + scale_of(&spreads[joint]) * reaches[joint];
        if let Some(parents_reach) = reaches.get_mut(to_index(parent)) {
            *parents_reach = larger(*parents_reach, reach);
        }
    }
    for (joint, &parent) in parents.iter().enumerate() {
        let above = spreads
            .get(to_index(parent))
            .map_or(1.0, |parent| parent[0].leverage * scale_of(parent));
        // A rotation's numbers are about a quarter of its angle.
        let by_part = [1.0, 4.0 * scale_of(&spreads[joint]) * reaches[joint], reaches[joint]];
        for (index, spread) in spreads[joint].iter_mut().enumerate() {
            spread.leverage = above * by_part[index / 3];
        }
    }
}

/// One way to store a row.
struct RowPlan {
    base_size: usize,
    key_size: usize,
    exponent: u8,
    /// The lanes that keys store.
    lanes: Range<usize>,
    stored_bases: [i32; GROUP],
    bases: [f64; GROUP],
    extents: [i16; GROUP],
    fits: bool,
}

impl RowPlan {
    fn new(group: &[[Spread; ROWS]], index: usize, base_size: usize, allowance: f64) -> Self {
        let default = f64::from(Row::default_base(index));
        let (spreads, centre) =
            (group.iter().map(|joint| joint[index]), if base_size == 0 { default } else { 0.0 });
        let magnitude = spreads
            .clone()
            .map(|spread| larger(spread.high - centre, centre - spread.low))
            .fold(0.0, larger);
        // The least power of two of which the largest number is at most 32,000, with room to round.
        let exponent = ((magnitude / 32_000.0) as f32).to_bits().div_ceil(1 << 23);
        let exponent = exponent.clamp(9, Row::max_exponent(index).into()) as u8;
        let mut plan = Self {
            base_size,
            key_size: 0,
            exponent,
            lanes: 0..0,
            stored_bases: [0; GROUP],
            bases: [default; GROUP],
            extents: [0; GROUP],
            fits: true,
        };

        let unit = plan.unit();
        let base_unit = if base_size == 4 { unit / 65_536.0 } else { unit };
        for (lane, spread) in spreads.enumerate() {
            if base_size != 0 {
                plan.stored_bases[lane] =
                    nearest((spread.low + spread.high) / 2.0 / base_unit, base_size);
                plan.bases[lane] = f64::from(plan.stored_bases[lane] as f32) * base_unit;
            }
            let deviation = larger(spread.high - plan.bases[lane], plan.bases[lane] - spread.low);
            if deviation * spread.leverage > allowance {
                plan.extents[lane] = float::ceil_f64(deviation / unit * (128.0 / 127.0)) as i16;
                let suffices =
                    |size: &usize| plan.step(lane, *size) / 2.0 * spread.leverage <= allowance;
                let size = [1, 2, 4].into_iter().find(suffices);
                plan.fits &= size.is_some();
                plan.key_size = plan.key_size.max(size.unwrap_or(4));
                plan.lanes = if plan.lanes.is_empty() { lane } else { plan.lanes.start }..lane + 1;
            }
        }
        plan
    }

    /// For keys that follow `before` bytes of the group's earlier rows.
    fn row(&self, before: usize) -> impl IntoIterator<Item = u8> {
        let offset = before + MARGIN - self.key_size * self.lanes.start;
        Row::bytes(self.base_size, self.key_size, offset, self.unit() as f32)
    }

    fn unit(&self) -> f64 {
        f32::from_bits(u32::from(self.exponent) << 23).into()
    }

    fn step(&self, lane: usize, key_size: usize) -> f64 {
        f64::from(self.extents[lane]) * self.unit() / f64::from(1u32 << (8 * key_size - 1))
    }

    fn size(&self, keys: usize) -> usize {
        format::constants_size(self.base_size, self.key_size)
            + keys * self.key_size * self.lanes.len()
    }

    fn push_constants(&self, bytes: &mut Vec<u8>) {
        for base in self.stored_bases {
            bytes.extend(&base.to_le_bytes()[..self.base_size]);
        }
        if self.key_size != 0 {
            bytes.extend(self.extents.iter().flat_map(|extent| extent.to_le_bytes()));
        }
    }

    fn push_key(&self, group: &[[f32; ROWS]], index: usize, bytes: &mut Vec<u8>) {
        let key_size = self.key_size;
        for (lane, joint) in group.iter().enumerate().take(self.lanes.end).skip(self.lanes.start) {
            let (offset, step) =
                (f64::from(joint[index]) - self.bases[lane], self.step(lane, key_size));
            let integer = if step > 0.0 { nearest(offset / step, key_size) } else { 0 };
            bytes.extend(&integer.to_le_bytes()[..key_size]);
        }
    }
}

/// The nearest signed integer that fits in `size` bytes.
fn nearest(value: f64, size: usize) -> i32 {
    let greatest = i32::MAX >> (32 - 8 * size);
    (float::floor_f64(value + 0.5) as i32).clamp(-greatest, greatest)
}
