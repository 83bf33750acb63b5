use super::cursor::{Cursor, bisect};
use super::key_time::KeyTime;
use crate::motion::Wrap;

/// Where one time falls among some keys, for all the tracks that share those keys' times.
#[derive(Clone, Copy)]
pub(crate) struct Segment<'a, K = f32> {
    times: &'a [K],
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
        Self::locate(times, wrap, time, cursor, false)
    }
}

impl<'a, K: KeyTime> Segment<'a, K> {
    /// Unless `is_exact`, it compares in the keys' width, so that the f64 time 0.1 has reached the
    /// f32 key 0.1, which is a little larger.
    #[inline(always)]
    pub(super) fn locate(
        times: &'a [K],
        wrap: Wrap,
        time: f64,
        cursor: Option<&mut Cursor>,
        is_exact: bool,
    ) -> Self {
        let time = wrap.apply(time, times[0].into(), times[times.len() - 1].into());
        let is_reached = |key: usize| {
            if is_exact { times[key].into() <= time } else { times[key] <= K::nearest(time) }
        };
        let key = match cursor {
            Some(cursor) => cursor.seek(times.len(), is_reached),
            None => bisect(0, times.len(), is_reached),
        };
        let from: f64 = times[key].into();
        let is_on_key = if is_exact { from == time } else { times[key] == K::nearest(time) };
        let fraction = (!is_on_key).then(|| (time - from) / (times[key + 1].into() - from));
        Self { times, wrap, key, fraction }
    }
}
