//! Tracks, paths, smoothing, springs, histories and the oscillator.

#[path = "../support/mod.rs"]
mod support;

mod any_input;
mod drift;
mod floats;
mod frames_in_time;
mod history;
mod in_f64;
mod nearest;
mod oscillator;
mod path;
mod path_frames;
mod repeats;
mod smoothing;
mod spring;
mod track;
