//! Instances and jobs give the bits of one plain solve.

use kinetree::solver::{self, Job, NO_PARENT};
use kinetree::{
    Affine3, DAffine3, DDim3, DQuat, DTransform3, DVec3, Placement, SceneError, Space, Transform2,
    Transform3, Vec3,
};

use crate::spaces::{TestSpace, in_every_space};
use crate::support::matrix::assert_near;

/// Ordinary locals, with a few signed zeros and mirrors.
fn local<D: TestSpace>(i: usize) -> D::Transform {
    let wave = |k: usize| ((i * 97 + k * 41) as f64).sin();
    let zero = if i % 7 == 3 { -0.0 } else { 1.0 };
    D::planar(
        [wave(0) * zero, wave(1) * zero],
        180.0 * wave(2) * zero,
        [if i % 11 == 2 { -1.0 } else { 1.0 }, 1.0 + 1e-3 * wave(3)],
    )
}

fn blank<D: TestSpace>(count: usize) -> Vec<D::Affine> {
    vec![D::affine(D::at(9.0, 9.0)); count]
}

fn bits<D: TestSpace>(worlds: &[D::Affine]) -> Vec<u64> {
    worlds.iter().flat_map(|&world| D::bits(world)).collect()
}

fn check_instances<D: TestSpace>(parents: &[u32], locals: &[impl Placement<Space = D>]) {
    let [mut got, mut want] = [(); 2].map(|()| blank::<D>(locals.len()));
    solver::solve_instances(parents, locals, &mut got).unwrap();
    for (locals, worlds) in locals.chunks(parents.len()).zip(want.chunks_mut(parents.len())) {
        solver::solve(parents, locals, worlds).unwrap();
    }
    assert_eq!(bits::<D>(&got), bits::<D>(&want));
}

/// The parent of each node but the first, and whether the work should spread at once.
type Shape = (fn(u32) -> u32, bool);

const SHAPES: [Shape; 7] = [
    (|i| if i % 13 == 0 { NO_PARENT } else { i - 1 - i % 13 / 3 }, true),
    (
        |i| {
            if i % 4000 == 1 {
                0
            } else if i % 10 == 1 {
                (i - 1) / 4000 * 4000 + 1
            } else {
                i - 1
            }
        },
        true,
    ),
    (|_| 0, true),
    (|i| (i - 1) / 4, false),
    (|i| i - 1, false),
    (|i| i.wrapping_mul(2_654_435_761) % i, false),
    (|i| if i < 4500 { i - 1 } else { 8999 - i }, false),
];

fn shaped(parent_of: fn(u32) -> u32) -> Vec<u32> {
    [NO_PARENT].into_iter().chain((1..9000).map(parent_of)).collect()
}

in_every_space! {
    fn any_number_of_instances_has_the_bits_of_each_alone<D>() {
        let parents = [NO_PARENT, 0, 1, 0, 3, NO_PARENT, 5, 2];
        for (joints, poses) in (1..=8).flat_map(|joints| (0..20).map(move |poses| (joints, poses))) {
            let locals: Vec<_> = (0..joints * poses).map(local::<D>).collect();
            check_instances::<D>(&parents[..joints], &locals);
            check_instances::<D>(&parents[..joints], &locals.into_iter().map(D::affine).collect::<Vec<_>>());
        }
    }

    fn any_shape_has_the_same_bits_on_any_number_of_jobs<D>() {
        let locals: Vec<_> = (0..9000).map(local::<D>).collect();
        for (parent_of, spreads) in SHAPES {
            let (parents, mut want) = (shaped(parent_of), blank::<D>(9000));
            solver::solve(&parents, &locals, &mut want)?;
            for threads in [0, 2, 3, usize::MAX] {
                let (mut got, mut rounds) = (blank::<D>(9000), 0);
                solver::solve_parallel(&parents, &locals, &mut got, threads, |jobs| {
                    // Backwards, twice, and not all of them.
                    jobs.reverse();
                    jobs[1..].iter_mut().for_each(|job| [job.run(), job.run()][0]);
                    rounds += 1;
                })?;
                assert!(bits::<D>(&got) == bits::<D>(&want));
                assert!(if spreads && threads > 0 { rounds == 2 } else { rounds <= 7 }, "{rounds} rounds");
            }
        }
    }
}

#[test]
fn instances_with_odd_rotations_have_the_bits_of_each_alone() {
    let tilted = |i: usize| {
        let [x, y, z, w] = [0, 1, 2, 3].map(|k| ((i * 31 + k * k * 17) as f32).sin());
        let length = [1.0, 0.0, 1e-25, 3e20].get(i % 29).copied().unwrap_or(1.0);
        let rotation = kinetree::Quat::from_xyzw(x, y, z, w).normalize_or_identity() * length;
        Transform3 { translation: Vec3::new(z, x, y), rotation, scale: Vec3::new(y, z, x) }
    };
    check_instances(&[NO_PARENT, 0, 1, 0, 3], &(0..500).map(tilted).collect::<Vec<_>>());
}

#[test]
fn an_f64_rotation_of_any_length_only_rotates() -> Result<(), SceneError> {
    let unit = |i: usize| {
        let [x, y, z, w] = [0, 1, 2, 3].map(|k| ((i * 31 + k * k * 17 + 1) as f64).sin());
        let rotation = DQuat::from_xyzw(x, y, z, w).normalize_or_identity();
        DTransform3 { translation: DVec3::new(z, x, y), rotation, scale: DVec3::new(y, z, x) }
    };
    let lengths = [0.0, 1e-300, 1e-160, 1e-150, 1e-25, 1.0 + 1e-9, 3e20, 1e150, 1e160, 1e308];
    let length = |i: usize| lengths.get(i % 29).copied().unwrap_or(1.0);
    let locals: Vec<_> =
        (0..500).map(|i| unit(i).with_rotation(unit(i).rotation * length(i))).collect();
    let [mut roots, mut children] = [(); 2].map(|()| blank::<DDim3>(500));
    solver::solve(&[NO_PARENT; 500], &locals, &mut roots)?;
    solver::solve_children(&DAffine3::IDENTITY, &locals, &mut children)?;
    for (i, local) in locals.iter().enumerate() {
        let want = if length(i) == 0.0 { unit(i).with_rotation(DQuat::IDENTITY) } else { unit(i) };
        assert_near(roots[i], want, 2e-15);
        assert_eq!([roots[i], children[i]], [local.to_affine(); 2]);
    }
    check_instances(&[NO_PARENT, 0, 1, 0, 3], &locals);
    Ok(())
}

fn on_threads<P: Placement + Sync>(jobs: &mut [Job<'_, P>])
where
    <P::Space as Space>::Affine: Send + Sync,
{
    std::thread::scope(|scope| jobs.iter_mut().for_each(|job| drop(scope.spawn(|| job.run()))));
}

#[test]
fn a_fault_in_any_job_or_pose_changes_nothing() {
    let (parents, locals) = (shaped(|_| 0), vec![Transform3::IDENTITY; 9000]);
    let mut worlds = vec![Affine3::from_scale(Vec3::ZERO); 9000];
    for index in [0, 4499, 4500, 8999] {
        let (mut late, mut spoiled) = (parents.clone(), locals.clone());
        (late[index], spoiled[index].scale.x) = (index as u32, f32::NAN);
        assert_eq!(
            solver::solve_parallel(&late, &locals, &mut worlds, 2, on_threads),
            Err(SceneError::ParentAfterChild { index })
        );
        assert_eq!(
            solver::solve_parallel(&parents, &spoiled, &mut worlds, 2, on_threads),
            Err(SceneError::NonFinite)
        );
        assert_eq!(
            solver::solve_instances(&parents[..9], &spoiled, &mut worlds),
            Err(SceneError::NonFinite)
        );
    }
    let mismatch = |expected, found| Err(SceneError::LengthMismatch { expected, found });
    assert_eq!(
        solver::solve_parallel(&parents, &locals[1..], &mut worlds, 2, on_threads),
        mismatch(9000, 8999)
    );
    assert_eq!(solver::solve_instances(&parents[..7], &locals, &mut worlds), mismatch(9002, 9000));
    assert_eq!(solver::solve_instances(&[], &locals, &mut worlds), mismatch(0, 9000));
    assert_eq!(
        solver::solve_instances(&[0], &locals, &mut worlds),
        Err(SceneError::ParentAfterChild { index: 0 })
    );
    assert!(worlds.iter().all(|world| *world == Affine3::from_scale(Vec3::ZERO)));
    assert_eq!(solver::solve_instances(&[], &[Transform2::IDENTITY; 0], &mut []), Ok(()));
}
