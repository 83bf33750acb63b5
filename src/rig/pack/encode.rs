//! From streams of keys to the bytes of version 2.

use alloc::vec;
use alloc::vec::Vec;

use super::bend::Bend;
use super::curve::{Curve, Range, length};
use super::key_times::{Member, Stream};
use super::quantize::{Field, exponent_for, units};
use crate::float::{self, in_f64::max};
use crate::rig::packed::format::{self, CHECKED_FROM, CHECKSUM_AT};
use crate::rig::packed::section::{
    self, FLOATS, JOINTS, LANES, ROTATION, SCALE, STRAIGHT, TRANSLATION,
};
use crate::rig::{RigSpace, Timeline};

/// The whole clip, from the bytes of its info and of each section.
pub(super) fn clip<D: RigSpace>(
    timeline: Timeline,
    joints: usize,
    info: &[u8],
    sections: &[Vec<u8>],
) -> Vec<u8> {
    let wrap = format::WRAPS.iter().position(|&wrap| wrap == timeline.wrap()).unwrap_or_default();
    let mut at = section::INFO_AT + info.len() + 4 * sections.len();
    let mut bytes = Vec::with_capacity(at + sections.iter().map(Vec::len).sum::<usize>());
    bytes.extend(format::MAGIC.into_iter().chain(format::VERSION.to_le_bytes()).chain([0; 4]));
    bytes.extend([format::dimensions(D::IS_PLANAR), wrap as u8]);
    let words =
        [joints as u32, timeline.start().to_bits(), timeline.end().to_bits(), info.len() as u32];
    bytes.extend(words.into_iter().flat_map(u32::to_le_bytes));
    bytes.extend(info);
    for section in sections {
        bytes.extend((at as u32).to_le_bytes());
        at += section.len();
    }
    sections.iter().for_each(|section| bytes.extend(section));
    let checksum = format::crc32(&bytes[CHECKED_FROM..]);
    bytes[CHECKSUM_AT..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// The section of `curves`, each of which is either `still` or in one of `streams`.
pub(super) fn section<D: RigSpace>(
    curves: &[Curve<'_, D>],
    still: &[Member<'_, D>],
    streams: &[Stream<'_, D>],
) -> Vec<u8> {
    let mut constants = Vec::new();
    for member in still {
        let Member { curve, for_keys, for_bits } = *member;
        let error = (for_keys + for_bits) / curve.gain(&curve.range) - length(curve.range.radii());
        constants
            .extend((0..3).map(|axis| Constant::new(curve, axis, &curve.range, error / SQRT_3)));
    }
    let streams: Vec<Vec<u8>> =
        streams.iter().filter_map(|each| stream(each, &mut constants)).collect();
    let rows = constant_rows(constants);

    let mut moved = [0u64; 3];
    for curve in curves.iter().filter(|curve| curve.channel.is_some()) {
        moved[curve.part] |= 1 << (curve.joint % JOINTS);
    }
    let mut bytes: Vec<u8> = moved.into_iter().flat_map(u64::to_le_bytes).collect();
    bytes.extend([rows.len() as u8, streams.len() as u8]);
    rows.iter().chain(&streams).for_each(|each| bytes.extend(each));
    bytes
}

const SQRT_3: f64 = 1.732_050_807_568_877_2;

fn slot<D: RigSpace>(curve: &Curve<'_, D>, axis: usize) -> u8 {
    (JOINTS * axis + curve.joint % JOINTS) as u8
}

/// One for each lane. Spare lanes repeat the last, which the reader then writes after them.
fn lanes<T>(items: &[T]) -> impl Iterator<Item = &T> {
    (0..LANES).map(|lane| &items[lane.min(items.len() - 1)])
}

struct Constant {
    part: usize,
    slot: u8,
    value: f64,
    error: f64,
}

impl Constant {
    fn new<D: RigSpace>(curve: &Curve<'_, D>, axis: usize, range: &Range, error: f64) -> Self {
        let value = (range.low[axis] + range.high[axis]) / 2.0;
        Self { part: curve.part, slot: slot(curve, axis), value, error: max(0.0, error) }
    }

    fn fits(&self, exponent: u8) -> bool {
        let stored = f64::from(units(self.value, exponent)) * f64::from(section::unit(exponent));
        (stored - self.value).abs() <= self.error
    }
}

/// Leaves out those that are near enough to the identity's. The rest take two bytes if they can.
fn constant_rows(mut constants: Vec<Constant>) -> Vec<Vec<u8>> {
    constants
        .retain(|each| (each.value - f64::from(u8::from(each.part == SCALE))).abs() > each.error);
    let mut rows: Vec<Vec<u8>> = (0..3 * JOINTS as u8)
        .step_by(LANES)
        .filter_map(|first| adjacent_row(&mut constants, first))
        .collect();
    // A row's unit suits its largest number, so that one comes first.
    constants.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
    for part in 0..3 {
        let mut left: Vec<&Constant> = constants.iter().filter(|each| each.part == part).collect();
        let mut floats = Vec::new();
        while let Some(first) = left.first() {
            let (exponent, mut row) = (exponent_for(part, first.value.abs()), Vec::new());
            if !first.fits(exponent) {
                floats.push(left.remove(0));
                continue;
            }
            left.retain(|&each| {
                let joins = row.len() < LANES && each.fits(exponent);
                row.extend(joins.then_some(each));
                !joins
            });
            // The spare lanes of the floats cost nothing.
            if left.is_empty() && row.len() <= floats.len().next_multiple_of(LANES) - floats.len() {
                floats.append(&mut row);
            } else {
                rows.push(constant_row(&row, exponent));
            }
        }
        rows.extend(floats.chunks(LANES).map(|row| constant_row(row, FLOATS)));
    }
    rows
}

/// Takes the translations of eight adjacent slots out of `constants`, if they fill most of a row, which then
/// plays with one store. The gaps get zeros, which later rows and bundles replace.
fn adjacent_row(constants: &mut Vec<Constant>, first: u8) -> Option<Vec<u8>> {
    let slots = first..first + LANES as u8;
    let is_within = |each: &Constant| each.part == TRANSLATION && slots.contains(&each.slot);
    let within = constants.iter().filter(|each| is_within(each));
    let exponent = exponent_for(TRANSLATION, within.map(|each| each.value.abs()).fold(0.0, max));
    let joins = |each: &Constant| is_within(each) && each.fits(exponent);
    if constants.iter().filter(|each| joins(each)).count() < LANES / 2 {
        return None;
    }
    let mut row: Vec<Constant> = slots
        .clone()
        .map(|slot| Constant { part: TRANSLATION, slot, value: 0.0, error: 0.0 })
        .collect();
    for each in constants.iter().filter(|each| joins(each)) {
        row[usize::from(each.slot - first)].value = each.value;
    }
    constants.retain(|each| !joins(each));
    Some(constant_row(&row.iter().collect::<Vec<_>>(), exponent))
}

fn constant_row(row: &[&Constant], exponent: u8) -> Vec<u8> {
    let mut bytes = vec![row[0].part as u8, exponent];
    bytes.extend(lanes(row).map(|each| each.slot));
    if exponent == FLOATS {
        bytes.extend(lanes(row).flat_map(|each| (each.value as f32).to_le_bytes()));
    } else {
        bytes.extend(lanes(row).flat_map(|each| units(each.value, exponent).to_le_bytes()));
    }
    bytes
}

/// One lane of a bundle: a rotation, or one axis of a translation or a scale.
struct Lane<'a, D: RigSpace> {
    curve: &'a Curve<'a, D>,
    axes: core::ops::Range<usize>,
    range: Range,
    /// For the length of the error in all its numbers.
    error: f64,
    /// The same if it is a rotation whose numbers may be linear between keys.
    straight_error: Option<f64>,
}

impl<D: RigSpace> Lane<'_, D> {
    /// For each axis. What the shorter axes leave of the error goes to the longer ones.
    fn fields(&self, exponent: u8, is_straight: bool) -> [Field; 3] {
        let (mut axes, radii): (Vec<usize>, _) = (self.axes.clone().collect(), self.range.radii());
        axes.sort_by(|&a, &b| radii[a].total_cmp(&radii[b]));
        let error = self.straight_error.filter(|_| is_straight).unwrap_or(self.error);
        let (mut fields, mut square) = ([Field::default(); 3], error * error);
        for (done, &axis) in axes.iter().enumerate() {
            let error = float::sqrt_f64(max(0.0, square) / (axes.len() - done) as f64);
            fields[axis] =
                Field::new((self.range.low[axis], self.range.high[axis]), exponent, error);
            square -= fields[axis].error * fields[axis].error;
        }
        fields
    }
}

/// The lanes of the numbers that move over the keys. The others join `constants`.
fn lanes_of<'a, D: RigSpace>(
    stream: &Stream<'a, D>,
    constants: &mut Vec<Constant>,
) -> Vec<Lane<'a, D>> {
    let mut lanes = Vec::new();
    for member @ &Member { curve, for_bits, .. } in &stream.members {
        let (numbers, mut bend) =
            (curve.numbers(stream.times.iter().map(|&time| time.into())), Bend::default());
        let range = Range::of(numbers.inspect(|&numbers| bend.add_key(numbers)));
        let (error, radii) = (for_bits / curve.gain(&range), range.radii());
        let is_still = |axis: &usize| radii[*axis] <= 0.5 * error / SQRT_3;
        let still = (0..3).filter(is_still).count();
        if curve.part == ROTATION && still < 3 {
            let straight_error =
                bend.left_for_bits(member, &stream.times).map(|left| left / curve.gain(&range));
            lanes.push(Lane { curve, axes: 0..3, range, error, straight_error });
            continue;
        }
        let for_still = if still == 3 { error / SQRT_3 } else { 0.6 * error / SQRT_3 };
        for (axis, radius) in radii.into_iter().enumerate() {
            if is_still(&axis) {
                constants.push(Constant::new(curve, axis, &range, for_still - radius));
            } else {
                let square = error * error - still as f64 * for_still * for_still;
                let error = float::sqrt_f64(square / (3 - still) as f64);
                lanes.push(Lane {
                    curve,
                    axes: axis..axis + 1,
                    range,
                    error,
                    straight_error: None,
                });
            }
        }
    }
    lanes
}

/// `None` if nothing in it moves after all.
fn stream<D: RigSpace>(stream: &Stream<'_, D>, constants: &mut Vec<Constant>) -> Option<Vec<u8>> {
    let moving = lanes_of(stream, constants);
    // A key's first bit says whether it holds.
    let (mut bundles, mut bundle_count, mut bits) = (Vec::new(), 0, 1);
    // For each lane: its curve, and the field and the first bit of each axis.
    let mut places = Vec::new();

    for part in [ROTATION, TRANSLATION, SCALE] {
        let of_part: Vec<&Lane<'_, D>> =
            moving.iter().filter(|lane| lane.curve.part == part).collect();
        for bundle in of_part.chunks(LANES) {
            let furthest = bundle
                .iter()
                .flat_map(|lane| lane.axes.clone().map(|axis| lane.range.furthest()[axis]));
            let exponent = exponent_for(part, furthest.fold(0.0, max));
            let is_straight = bundle.iter().all(|lane| lane.straight_error.is_some());
            bundles.extend([if is_straight { STRAIGHT } else { part } as u8, exponent]);
            bundles.extend(lanes(bundle).map(|lane| slot(lane.curve, lane.axes.start)));
            let first = places.len();
            places.extend(
                bundle.iter().map(|lane| (lane.curve, lane.fields(exponent, is_straight), [0; 3])),
            );
            for row in 0..bundle[0].axes.len() {
                let (from, mut fields) = (bits - bits % 8, Vec::new());
                for (lane, (_, own, starts)) in bundle.iter().zip(&mut places[first..]) {
                    let axis = lane.axes.start + row;
                    starts[axis] = bits;
                    bundles.push((bits - from) as u8);
                    bits += usize::from(own[axis].width);
                    fields.push(own[axis]);
                }
                fields.resize(LANES, Field::default());
                bundles.extend((bundle.len()..=LANES).map(|_| (bits - from) as u8));
                bundles.extend(fields.iter().flat_map(|field| field.base.to_le_bytes()));
                bundles.extend(fields.iter().map(|field| field.step));
            }
            bundle_count += 1;
        }
    }
    let (key_size, times) = (bits.div_ceil(8), &stream.times);
    let mut bytes = Vec::from((times.len() as u32).to_le_bytes());
    bytes.extend((key_size as u16).to_le_bytes().into_iter().chain([bundle_count]));
    bytes.extend(times.iter().flat_map(|time| time.to_le_bytes()));
    let keys_at = bytes.len();
    bytes.resize(keys_at + times.len() * key_size, 0);
    let keys = &mut bytes[keys_at..];
    keys.chunks_mut(key_size).zip(&stream.holds).for_each(|(key, &holds)| key[0] = holds.into());
    for (curve, fields, starts) in places {
        for (key, numbers) in
            keys.chunks_mut(key_size).zip(curve.numbers(times.iter().map(|&time| time.into())))
        {
            for axis in (0..3).filter(|&axis| fields[axis].width > 0) {
                let word = fields[axis].integer(numbers[axis]) << (starts[axis] % 8);
                key[starts[axis] / 8..]
                    .iter_mut()
                    .zip(word.to_le_bytes())
                    .for_each(|(byte, new)| *byte |= new);
            }
        }
    }
    bytes.extend(bundles);
    (bundle_count > 0).then_some(bytes)
}
