//! Runs the program on files that the tests write.

mod asset;
mod faults;
mod from;
mod packed;
mod play;
mod poses;
mod wireframe;
