//! Keys that share a time, which exporters write and a `Track` refuses.

use kinetree::motion::TrackError;

/// As a `Track` would, but a time may repeat.
pub(crate) fn check_times(times: &[f32]) -> Result<(), TrackError> {
    if times.is_empty() {
        return Err(TrackError::NoKeys);
    }
    if let Some(key) = times.iter().position(|time| !time.is_finite()) {
        return Err(TrackError::NonFiniteTime { key });
    }
    match times.windows(2).position(|pair| pair[1] < pair[0]) {
        Some(before) => Err(TrackError::TimeNotIncreasing { key: before + 1 }),
        None => Ok(()),
    }
}

/// The same curve with times that strictly increase. Of the keys at one time, the curve arrives at
/// the first and leaves from the last. If the two differ, the first moves to the f32 just before.
///
/// A key has `parts` runs of `width` values: one run, or three with its tangents.
pub(crate) fn separate<T: Copy + PartialEq>(
    times: &[f32],
    values: &[T],
    parts: usize,
    width: usize,
) -> (Vec<f32>, Vec<T>) {
    let (mut new_times, mut new_values) = (Vec::new(), Vec::new());
    let (mut rest, stride, middle) = (values, parts * width, parts / 2 * width);
    for run in times.chunk_by(|a, b| a == b) {
        let (keys, later) = rest.split_at(run.len() * stride);
        let (first, last) = (&keys[..stride], &keys[keys.len() - stride..]);
        let (time, before) = (run[0], run[0].next_down());
        // No time can fall before a clip's start at zero, or between neighbouring floats.
        let has_room = new_times.last().map_or(time != 0.0, |&previous| previous < before);
        if first[middle..][..width] != last[middle..][..width] && has_room && before.is_finite() {
            new_times.push(before);
            new_values.extend(first);
        }
        new_times.push(time);
        new_values.extend(first[..middle].iter().chain(&last[middle..]));
        rest = later;
    }
    (new_times, new_values)
}
