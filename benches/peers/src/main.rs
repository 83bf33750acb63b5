//! Prints `WORKLOAD CONTENDER NANOSECONDS_PER_CALL` for every workload whose name starts with one
//! of the arguments, or for all of them.

#[path = "../../support/character.rs"]
mod character;
mod churn;
mod engines;
mod harness;
mod history;
mod ik;
mod instances;
mod math;
mod rig;
mod robot;
mod skinned;
#[path = "../../support/mod.rs"]
mod support;
mod track;
mod tree;
mod tree_f64;

use std::process::ExitCode;

use harness::Named;

fn main() -> ExitCode {
    let mut workloads: Vec<Named> = vec![
        ("track", track::workload),
        ("small-6", || tree::workload(6, 1)),
        ("small-23", || tree::workload(23, 1)),
        ("small-64", || tree::workload(64, 1)),
        ("tree-1k", || tree::workload(1_000, 1)),
        ("tree-100k", || tree::workload(100_000, 1)),
        ("tree-1m", || tree::workload(1_000_000, 1)),
        ("tree-f64", tree_f64::workload),
        ("sparse-100k", || tree::workload(100_000, 100)),
        ("instances", instances::workload),
        ("churn-1k", || churn::churned(1_000)),
        ("churn-100k", || churn::churned(100_000)),
        ("hole-100k", || churn::with_a_hole(100_000)),
        ("ik-ur5", ik::ur5),
        ("ik-panda", ik::panda),
        ("fk-g1", robot::forward),
        ("ik-g1", robot::inverse),
        ("history", || history::workload(0.01)),
        ("history-coarse", || history::workload(1.0)),
        ("rig64", || rig::workload(1)),
        ("crowd", || rig::workload(1_000)),
        ("knight", skinned::knight),
        ("knight-crowd", skinned::knight_crowd),
        ("fox", skinned::fox),
    ];
    workloads.extend(math::WORKLOADS);

    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--check").collect();
    let check_only = std::env::args().any(|word| word == "--check");
    if let Some(unknown) =
        wanted.iter().find(|word| !workloads.iter().any(|(name, _)| name.starts_with(*word)))
    {
        let names: Vec<_> = workloads.iter().map(|(name, _)| *name).collect();
        eprintln!(
            "no workload `{unknown}`; choose from {}, and add --check to skip the timing",
            names.join(", ")
        );
        return ExitCode::FAILURE;
    }
    for (name, build) in workloads {
        if !(wanted.is_empty() || wanted.iter().any(|word| name.starts_with(word))) {
            continue;
        }
        let mut workload = build();
        if let Some(reason) = workload.why_skipped() {
            eprintln!("{name}: skipped, since {reason}");
            continue;
        }
        if let Err(difference) = workload.check() {
            eprintln!("{name}: {difference}");
            return ExitCode::FAILURE;
        }
        if check_only {
            println!("{name}: all contenders agree");
        } else {
            workload.report(name);
        }
    }
    ExitCode::SUCCESS
}
