//! One frame of a 64-joint character: sample two clips, blend them, solve, and skin.

#[path = "support/character.rs"]
mod character;

use std::hint::black_box;

use character::{CHANNELS, JOINTS, Keys, REST, WEIGHT};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use kinetree::motion::{Cursor, Wrap};
use kinetree::rig::{self, Clip3, TwoBoneIk3};
use kinetree::{Affine3, Vec3, solver};

fn character(criterion: &mut Criterion) {
    let (parents, keys) = (character::parents(), Keys::walk_and_run());
    let channels = keys.each_ref().map(Keys::channels);
    let [walk, run] =
        channels.each_ref().map(|channels| Clip3::new(channels).with_wrap(Wrap::Loop));
    let (mut pose, mut other) = (REST, REST);
    let [mut worlds, mut palette, inverse_binds] = [[Affine3::IDENTITY; JOINTS]; 3];
    let mut cursors = [[Cursor::new(); CHANNELS]; 2];
    run.sample(0.7, &mut other).unwrap();
    let mut frames = (1..).map(character::time_of);
    let mut tick = || black_box(frames.next().unwrap());

    let mut group = criterion.benchmark_group("rig64");
    group.throughput(Throughput::Elements(JOINTS as u64));
    group.bench_function("sample_by_search", |b| {
        b.iter(|| walk.sample(tick(), black_box(&mut pose)).unwrap())
    });
    group.bench_function("sample_with_cursors", |b| {
        b.iter(|| walk.sample_with(tick(), &mut cursors[0], black_box(&mut pose)).unwrap());
    });
    group.bench_function("blend", |b| {
        b.iter(|| rig::blend(black_box(&mut { pose }), &other, black_box(WEIGHT), None).unwrap());
    });
    group.bench_function("add_layer", |b| {
        b.iter(|| {
            rig::add_layer(black_box(&mut { pose }), &other, &REST, black_box(WEIGHT), None)
                .unwrap()
        });
    });
    group.bench_function("solve", |b| {
        b.iter(|| solver::solve(&parents, black_box(&pose), black_box(&mut worlds)).unwrap());
    });
    group.bench_function("palette", |b| {
        b.iter(|| {
            rig::palette(black_box(&worlds), 0..JOINTS, &inverse_binds, black_box(&mut palette))
                .unwrap()
        });
    });
    group.bench_function("two_bone_ik", |b| {
        let (ik, target) = (TwoBoneIk3::from_pole_vector(Vec3::Z), Vec3::new(0.2, 1.4, 0.1));
        b.iter(|| ik.apply(&parents, black_box(&mut pose), [4, 5, 6], black_box(target)).unwrap());
    });
    group.bench_function("sample_two_blend_solve", |b| {
        b.iter(|| {
            let time = tick();
            walk.sample_with(time, &mut cursors[0], &mut pose).unwrap();
            run.sample_with(time, &mut cursors[1], &mut other).unwrap();
            rig::blend(&mut pose, &other, black_box(WEIGHT), None).unwrap();
            solver::solve(&parents, &pose, black_box(&mut worlds)).unwrap();
        });
    });
    group.finish();
}

criterion_group!(benches, character);
criterion_main!(benches);
