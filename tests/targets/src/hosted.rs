//! Prints the workload's report on a target with an operating system.

// The lane type is private, so its source is compiled in here to be checked on this target.
#[allow(dead_code, unused_imports, reason = "the lanes use only its square root")]
#[path = "../../../src/float.rs"]
mod float;
#[path = "../../../src/simd/tests/operations.rs"]
mod operations;
#[allow(dead_code, reason = "only the lane operations are used")]
#[path = "../../../src/simd/mod.rs"]
mod simd;
#[path = "../../determinism/workload/mod.rs"]
mod workload;

fn main() -> std::fmt::Result {
    operations::check();
    let mut report = String::new();
    workload::report(&mut report).map(|()| print!("{report}"))
}
