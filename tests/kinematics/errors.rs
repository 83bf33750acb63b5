use kinetree::kinematics::{Chain, ChainError, Goal, Joint};
use kinetree::{Angle, DAffine3, DQuat, DScene3, DTransform3, DVec3, Inherit, SceneError};
use proptest::prelude::*;

use crate::support::seeded;

const STILL: DTransform3 = DTransform3::IDENTITY;
const HINGE: Joint = Joint::revolute(STILL, DVec3::Z);

#[test]
fn a_bad_joint_is_named() {
    let cases = [
        (Joint::prismatic(STILL, DVec3::ZERO), ChainError::InvalidAxis { joint: 1 }),
        (Joint::revolute(STILL, DVec3::INFINITY), ChainError::NonFinite),
        (
            Joint::revolute(STILL.with_scale(DVec3::splat(2.0)), DVec3::Z),
            ChainError::Scaled { joint: 1 },
        ),
        (HINGE.with_limits(1.0, 0.0), ChainError::InvalidLimits { joint: 1 }),
        (HINGE.with_limits(f64::NAN, 0.0), ChainError::InvalidLimits { joint: 1 }),
        (HINGE.with_limits(f64::INFINITY, f64::INFINITY), ChainError::InvalidLimits { joint: 1 }),
    ];
    for (joint, error) in cases {
        assert_eq!(Chain::new([HINGE, joint], STILL), Err(error));
    }
    assert_eq!(
        Chain::new([HINGE], STILL.with_scale(DVec3::NEG_ONE)),
        Err(ChainError::Scaled { joint: 1 })
    );
}

#[test]
fn a_refused_call_changes_nothing() {
    let (chain, origin) =
        (Chain::new([HINGE.with_limits(0.0, 1.0); 2], STILL).unwrap(), Goal::position(DVec3::ZERO));
    let cases = [
        (Goal::position(DVec3::splat(f64::NAN)), ChainError::NonFinite),
        (Goal::position_and_axis(DVec3::ZERO, DVec3::X, DVec3::ZERO), ChainError::InvalidGoal),
        (Goal::pose(DAffine3::from_scale(DVec3::new(1.0, -1.0, 1.0))), ChainError::InvalidGoal),
        (origin.with_tolerance(-1.0, Angle::ZERO), ChainError::InvalidGoal),
    ];
    for (goal, error) in cases {
        let mut positions = [5.0; 2];
        assert_eq!((chain.solve(&goal, &mut positions), positions), (Err(error), [5.0; 2]));
        assert_eq!((chain.search(&goal, &mut positions), positions), (Err(error), [5.0; 2]));
    }
    assert_eq!(
        chain.solve(&origin, &mut [0.0]),
        Err(ChainError::LengthMismatch { expected: 2, found: 1 })
    );
    assert_eq!(chain.forward(&[0.0, f64::INFINITY]), Err(ChainError::NonFinite));

    let mut scene = DScene3::new();
    let nodes = [(); 2].map(|()| scene.insert(None, STILL).unwrap());
    scene.remove(nodes[1]).unwrap();
    assert_eq!(
        chain.apply_to_scene(&mut scene, &nodes, &[1.0; 2]),
        Err(SceneError::StaleId(nodes[1]).into())
    );
    assert_eq!(scene.transform(nodes[0]), Ok(STILL));
    assert!(Chain::new([], STILL).unwrap().solve(&origin, &mut []).unwrap().is_reached());
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn any_floats_give_finite_results_or_an_error(
        numbers in prop::collection::vec(prop_oneof![6 => -3f64..3.0, 3 => any::<f64>(), 1 => prop::sample::select(&[0.0, f64::MAX, f64::MIN, 5e-324][..])], 32),
        searches: bool,
    ) {
        let vector = |at: usize| DVec3::new(numbers[at], numbers[at + 1], numbers[at + 2]);
        let joint = |at: usize, kind: fn(DTransform3, DVec3) -> Joint| kind(DTransform3::from_translation(vector(at)), vector(at + 3));
        let limited = |joint: Joint, at: usize| joint.with_limits(numbers[at].min(numbers[at + 1]), numbers[at].max(numbers[at + 1]));
        let joints = [limited(joint(0, Joint::revolute), 18), limited(joint(6, Joint::prismatic), 20), joint(12, Joint::revolute)];
        let Ok(chain) = Chain::new(joints, STILL) else { return Ok(()) };
        let (goal, mut positions) = (Goal::position_and_axis(vector(22), DVec3::X, vector(25)).with_effort(40), vector(28).to_array());
        prop_assert!(chain.forward(&positions).map_or(true, |tool| tool.is_finite()));
        let method = if searches { Chain::search } else { Chain::solve };
        match method(&chain, &goal, &mut positions) {
            Ok(solution) => {
                prop_assert!(solution.distance().is_finite() && solution.angle().is_finite());
                for (joint, position) in chain.joints().iter().zip(positions) {
                    prop_assert!(position.is_finite() && (joint.limits().0..=joint.limits().1).contains(&position));
                }
            }
            Err(_) => prop_assert_eq!(positions, vector(28).to_array()),
        }
    }
}

#[test]
fn a_quaternion_of_zeros_is_refused() {
    let unfilled = STILL.with_rotation(DQuat::IDENTITY * 0.0);
    let joint = Joint::revolute(unfilled, DVec3::Z);
    assert_eq!(Chain::new([HINGE, joint], STILL), Err(ChainError::ZeroRotation { joint: 1 }));
    assert_eq!(Chain::new([HINGE], unfilled), Err(ChainError::ZeroRotation { joint: 1 }));
    let chain = Chain::new([HINGE], STILL).unwrap();
    assert_eq!(chain.solve(&Goal::pose(unfilled), &mut [1.0]), Err(ChainError::InvalidGoal));
}

#[test]
fn nodes_that_cannot_follow_the_chain_are_refused() {
    let (chain, mut scene) = (Chain::new([HINGE; 2], STILL).unwrap(), DScene3::new());
    let upper = scene.insert(None, STILL).unwrap();
    let [lower, loose] = [(); 2].map(|()| scene.insert(Some(upper), STILL).unwrap());
    let below_loose = scene.insert(Some(loose), STILL).unwrap();
    scene.set_inherit(loose, Inherit::Translation).unwrap();
    for nodes in [[lower, upper], [upper, upper], [upper, loose], [upper, below_loose]] {
        let result = chain.apply_to_scene(&mut scene, &nodes, &[1.0; 2]);
        assert_eq!(result, Err(ChainError::NotAChain { joint: 1 }));
        assert_eq!(nodes.map(|node| scene.transform(node)), [Ok(STILL); 2]);
    }
}
