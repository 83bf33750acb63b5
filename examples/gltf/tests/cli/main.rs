//! Runs the program on files that the tests write.

mod asset;
mod faults;
mod poses;
mod wireframe;
