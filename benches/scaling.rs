//! Time and memory for each node of one chain and one flat fan, at 100,000 and at a million nodes.

#[path = "../tests/support/counting.rs"]
mod counting;

use std::hint::black_box;
use std::time::Duration;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use kinetree::{NodeId, Scene3, Transform3};

const STEP: Transform3 = Transform3::from_xyz(1.0, 0.0, 0.0);

fn build(nodes: usize, is_chain: bool) -> (Scene3, NodeId) {
    let mut scene = Scene3::new();
    let root = fill(&mut scene, nodes, is_chain);
    (scene, root)
}

fn fill(scene: &mut Scene3, nodes: usize, is_chain: bool) -> NodeId {
    let root = scene.insert(None, STEP).unwrap();
    (1..nodes).fold(root, |last, _| {
        scene.insert(Some(if is_chain { last } else { root }), STEP).unwrap()
    });
    root
}

fn scaling(criterion: &mut Criterion) {
    for (shape, is_chain) in [("chain", true), ("fan", false)] {
        for nodes in [100_000, 1_000_000] {
            let before = counting::live_bytes();
            let (mut scene, root) = build(nodes, is_chain);
            println!(
                "{shape}-{nodes}: {:.1} bytes a node",
                (counting::live_bytes() - before) as f64 / nodes as f64
            );
            let ids: Vec<NodeId> = scene.iter().collect();

            let mut group = criterion.benchmark_group(format!("{shape}-{nodes}"));
            group.throughput(Throughput::Elements(nodes as u64)).sample_size(10);
            group.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
            group.bench_function("build", |b| b.iter(|| build(nodes, is_chain)));
            let mut reused = scene.clone();
            group.bench_function("clear-and-rebuild", |b| {
                b.iter(|| {
                    reused.clear();
                    fill(&mut reused, nodes, is_chain)
                });
            });
            group.bench_function("set-and-solve", |b| {
                b.iter(|| {
                    ids.iter().for_each(|&id| scene.set_local(id, STEP).unwrap());
                    black_box(scene.solve());
                });
            });
            group.bench_function("remove", |b| {
                b.iter_batched_ref(
                    || scene.clone(),
                    |scene| scene.remove(root),
                    BatchSize::PerIteration,
                )
            });
            scene.set_local(root, STEP).unwrap();
            group.bench_function("read-unsolved", |b| {
                b.iter(|| scene.world(black_box(ids[nodes - 1])))
            });
        }
    }
}

fn rollback(criterion: &mut Criterion) {
    for nodes in [1_000, 100_000] {
        let (mut scene, _) = build(nodes, false);
        scene.solve();
        let (still, mut moved) = (scene.clone(), scene.clone());
        still.iter().for_each(|id| moved.set_local(id, Transform3::IDENTITY).unwrap());

        let mut group = criterion.benchmark_group(format!("rollback-{nodes}"));
        group.throughput(Throughput::Elements(nodes as u64)).sample_size(10);
        group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
        group.bench_function("copy", |b| b.iter(|| scene.clone_from(black_box(&still))));
        group.bench_function("checksum", |b| b.iter(|| black_box(&scene).checksum()));
        group.bench_function("restore-same", |b| b.iter(|| scene.restore(black_box(&still))));
        let mut snapshots = [&moved, &still].into_iter().cycle();
        group.bench_function("restore-all-moved", |b| {
            b.iter(|| scene.restore(black_box(snapshots.next().unwrap())))
        });
    }
}

criterion_group!(benches, scaling, rollback);
criterion_main!(benches);
