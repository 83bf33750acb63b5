//! The host gives the committed hashes. `tests/targets/run` checks the other targets.

#[path = "../support/counting.rs"]
mod counting;
#[cfg(feature = "alloc")]
mod extraction;
#[cfg(feature = "alloc")]
mod retargeting;
mod workload;

#[test]
fn every_area_has_its_committed_hash() {
    let mut report = String::new();
    workload::report(&mut report).unwrap();
    let expected: Vec<&str> = include_str!("hashes.txt").lines().collect();
    let differing: Vec<&str> = report.lines().filter(|line| !expected.contains(line)).collect();
    assert!(
        report.lines().eq(expected),
        "these areas differ: {differing:?}\nthe whole report:\n{report}"
    );
}

/// The workload steps every lesson program, edits and solves fixed scenes, and animates.
#[test]
fn the_workload_allocates_nothing() {
    let mut report = String::new();
    assert_eq!(counting::allocations(|| report.reserve(4096)), 1);
    assert_eq!(counting::allocations(|| workload::report(&mut report).unwrap()), 0);
    assert!(report.contains("tank"));
}
