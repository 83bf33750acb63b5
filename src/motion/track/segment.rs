use super::cursor::{Cursor, bisect};
use crate::motion::Wrap;

/// Where one time falls among some keys, for all the tracks that share those keys' times.
#[derive(Clone, Copy)]
pub(crate) struct Segment<'a> {
    times: &'a [f32],
    wrap: Wrap,
    pub(super) key: usize,
    /// Of the way to the next key. `None` on a key.
    pub fraction: Option<f64>,
}

impl<'a> Segment<'a> {
    /// Serves no track, since every track has a key.
    pub const NONE: Self = Self { times: &[], wrap: Wrap::Clamp, key: 0, fraction: None };

    /// Whether it was found among these very times.
    #[inline(always)]
    pub fn serves(&self, times: &[f32], wrap: Wrap) -> bool {
        core::ptr::eq(self.times, times) && self.wrap == wrap
    }

    #[inline(always)]
    pub fn find(times: &'a [f32], wrap: Wrap, time: f64, cursor: Option<&mut Cursor>) -> Self {
        let time = wrap.apply(time, times[0].into(), times[times.len() - 1].into());
        // Compares in f32, so that the f64 time 0.1 has reached the key 0.1, which is a little larger.
        let is_reached = |key: usize| times[key] <= time as f32;
        let key = match cursor {
            Some(cursor) => cursor.seek(times.len(), is_reached),
            None => bisect(0, times.len(), is_reached),
        };
        let from = f64::from(times[key]);
        let fraction =
            (times[key] != time as f32).then(|| (time - from) / (f64::from(times[key + 1]) - from));
        Self { times, wrap, key, fraction }
    }
}
