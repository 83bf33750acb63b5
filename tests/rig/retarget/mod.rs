//! Clips on other skeletons. Worlds come from the float64 matrices of `support`.

mod binding;
mod bodies;
mod builds;
mod mirroring;
