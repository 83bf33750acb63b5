//! The keys of a sampler.

use std::collections::HashMap;
use std::rc::Rc;

use gltf_json::validation::Checked::{Invalid, Valid};
use gltf_json::{Accessor, Index, animation};
use kinetree::motion::{Animatable, Interpolation, Track, TrackError};

use crate::accessor::{self, sparse_count};
use crate::buffers::Buffers;
use crate::document::Document;
use crate::error::{Context, Result, bad_keys, invalid};
use crate::json::Entry;
use crate::{limits, repeats};

/// Equal samplers have the same keys.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Sampler {
    input: Index<Accessor>,
    output: Index<Accessor>,
    mode: Interpolation,
}

/// Owns what a track borrows.
pub(crate) struct Keys<T> {
    pub mode: Interpolation,
    pub times: Rc<[f32]>,
    pub values: Vec<T>,
}

/// Most of a clip's samplers have the same input, and so can share one copy of it.
pub(crate) type SharedTimes = HashMap<Index<Accessor>, Rc<[f32]>>;

pub(crate) fn values_per_key(mode: Interpolation) -> usize {
    if mode == Interpolation::Cubic { 3 } else { 1 }
}

impl Sampler {
    pub(crate) fn new(document: &Document, sampler: &Entry<animation::Sampler>) -> Result<Self> {
        document.check_extensions(&sampler.extensions)?;
        let mode = match sampler.interpolation {
            Valid(animation::Interpolation::Step) => Interpolation::Step,
            Valid(animation::Interpolation::Linear) => Interpolation::Linear,
            Valid(animation::Interpolation::CubicSpline) => Interpolation::Cubic,
            Invalid => return Err(invalid("its interpolation is not STEP, LINEAR or CUBICSPLINE")),
        };
        Ok(Self { input: sampler.input, output: sampler.output, mode })
    }

    /// How many numbers [`times`](Self::times) decodes.
    pub(crate) fn time_cost(&self, document: &Document) -> Result<u64> {
        let input = document.accessor(self.input)?;
        limits::KEYS.check(input.count.0)?;
        Ok(sparse_count(input).saturating_add(input.count.0))
    }

    /// How many numbers its times and values take, if a value has so many `components`.
    pub(crate) fn cost(&self, document: &Document, components: u64) -> Result<u64> {
        let times = self.time_cost(document)?;
        let (input, output) = (document.accessor(self.input)?, document.accessor(self.output)?);
        let values = input.count.0 * values_per_key(self.mode) as u64;
        let changes = sparse_count(output).saturating_mul(components.min(4));
        Ok(times.saturating_add(values.saturating_mul(components)).saturating_add(changes))
    }

    /// How many weights there are to a key. The counts tell, so no mesh need be read.
    pub(crate) fn morph_targets(&self, document: &Document) -> Result<u64> {
        let (input, output) = (document.accessor(self.input)?, document.accessor(self.output)?);
        Ok((output.count.0 / input.count.0.max(1) / values_per_key(self.mode) as u64).max(1))
    }

    /// In the file's order, with the weights of all morph targets side by side.
    pub(crate) fn read_weights(
        &self,
        buffers: &Buffers,
        shared: &mut SharedTimes,
    ) -> Result<Keys<f32>> {
        let targets = self.morph_targets(buffers.document)? as usize;
        let Keys { mode, times, values } = self.read::<[f32; 1], 1>(buffers, shared, targets)?;
        Ok(Keys { mode, times, values: values.into_flattened() })
    }

    /// A key has `width` values, or three times as many with its tangents.
    pub(crate) fn read<T: From<[f32; N]> + Into<[f32; N]> + Copy + PartialEq, const N: usize>(
        &self,
        buffers: &Buffers,
        shared: &mut SharedTimes,
        width: usize,
    ) -> Result<Keys<T>> {
        let (mode, stride) = (self.mode, values_per_key(self.mode) * width);
        let times = self.times(buffers, shared)?;
        let expected = times.len() * stride;
        let values: Vec<T> = accessor::read(buffers, self.output, expected)?;
        let found =
            buffers.document.accessor(self.output)?.count.0.try_into().unwrap_or(usize::MAX);
        if found != expected {
            let key = values.len() / stride;
            return Err(bad_keys(TrackError::LengthMismatch { key, expected, found }));
        }
        // Now, while the keys still have the file's numbers.
        let is_finite = |&value: &T| value.into().iter().all(|number| number.is_finite());
        if let Some(bad) = values.iter().position(|value| !is_finite(value)) {
            return Err(bad_keys(TrackError::NonFiniteValue { key: bad / stride }));
        }
        if times.windows(2).all(|pair| pair[0] < pair[1]) {
            return Ok(Keys { mode, times, values });
        }
        let (times, values) = repeats::separate(&times, &values, values_per_key(self.mode), width);
        Ok(Keys { mode, times: times.into(), values })
    }

    /// At least one, all finite and in order. They may repeat.
    pub(crate) fn times(&self, buffers: &Buffers, shared: &mut SharedTimes) -> Result<Rc<[f32]>> {
        if let Some(times) = shared.get(&self.input) {
            return Ok(Rc::clone(times));
        }
        let times = self.read_times(buffers)?;
        repeats::check_times(&times).map_err(bad_keys)?;
        shared.insert(self.input, Rc::clone(&times));
        Ok(times)
    }

    /// The times bound the values, so their own count must be backed by data.
    fn read_times(&self, buffers: &Buffers) -> Result<Rc<[f32]>> {
        let input = buffers.document.accessor(self.input)?;
        let count = input.count.0;
        if input.buffer_view.is_none() && count.saturating_sub(1) > sparse_count(input) {
            buffers.document.check_extensions(&input.extensions)?;
            let error = invalid(format_args!("it has {count} times and no buffer view"));
            return Err(error).within("accessor", self.input);
        }
        Ok(accessor::read::<[f32; 1], 1>(buffers, self.input, usize::MAX)?.as_flattened().into())
    }
}

impl<T: Animatable> Keys<T> {
    pub(crate) fn track(&self) -> Result<Track<'_, T>> {
        Track::new(self.mode, &self.times, &self.values).map_err(bad_keys)
    }
}
