use proptest::prelude::*;

use super::common::*;
use super::generate::angle;
use super::*;
use crate::support::matrix::{Matrix, assert_near};
use crate::support::seeded;

#[test]
fn quarter_turns_are_exact_in_every_order() {
    for (order, i) in ORDERS.into_iter().flat_map(|order| (0..64).map(move |i| (order, i))) {
        let [a, b, c] = [i % 4, i / 4 % 4, i / 16].map(|n| degrees(f64::from(n) * 90.0));
        let want = Matrix(euler_model(order, (a, b, c)).0.map(|row| row.map(f64::round)));
        let matrix = Mat3::from_euler(order, a, b, c);
        assert_eq!(Matrix::from(matrix), want);
        let (a, b, c) = matrix.to_euler(order);
        assert_near(Mat3::from_euler(order, a, b, c), want, 1e-14);
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn each_order_is_the_product_that_its_name_spells(a in angle(), b in angle(), c in angle()) {
        for order in ORDERS {
            let want = euler_model(order, (a, b, c));
            assert_near(Quat::from_euler(order, a, b, c), want, tol(1e-6));
            assert_near(Mat3::from_euler(order, a, b, c), want, tol(1e-6));
            assert_near(Mat4::from_euler(order, a, b, c), want, tol(1e-6));
        }
    }

    #[test]
    fn angles_in_range_come_back(a in -179f64..179.0, b in 10f64..170.0, c in -179f64..179.0) {
        for order in ORDERS {
            let [a, b, c] = [a, locks(order)[0] + b, c].map(degrees);
            let (q, matrix) = (Quat::from_euler(order, a, b, c), Mat4::from_euler(order, a, b, c));
            for got in [q.to_euler(order), (-q).to_euler(order), matrix.to_euler(order)] {
                for (got, want) in [(got.0, a), (got.1, b), (got.2, c)] {
                    assert_radians(got, want.to_radians_f64(), tol(2e-6));
                }
            }
        }
    }

    #[test]
    fn any_quaternion_gives_angles_in_range(q in any_length_quat()) {
        for order in ORDERS {
            let (a, b, c) = q.to_euler(order);
            let [low, high] = locks(order).map(degrees);
            assert!(a.abs() <= Angle::HALF_TURN && c.abs() <= Angle::HALF_TURN && low <= b && b <= high);
            assert_near(euler_model(order, (a, b, c)), q, 1e-13);
        }
    }

    #[test]
    fn at_the_lock_the_first_angle_does_all_the_turning(a in angle(), c in angle()) {
        for order in ORDERS {
            for b in locks(order).map(degrees) {
                let (q, matrix) = (Quat::from_euler(order, a, b, c), Mat3::from_euler(order, a, b, c));
                for got in [q.to_euler(order), matrix.to_euler(order)] {
                    assert_eq!((got.1, got.2), (b, Angle::ZERO));
                    assert_near(euler_model(order, got), euler_model(order, (a, b, c)), tol(1e-6));
                }
            }
        }
    }

    #[test]
    fn near_the_lock_the_rotation_is_kept(a in angle(), offset in signed_magnitude(by_width!(4.0, 8.0)), c in angle()) {
        for order in ORDERS {
            for lock in locks(order) {
                let q = Quat::from_euler(order, a, degrees(lock + f64::from(offset) * by_width!(1e-4, 1e-8)), c);
                assert_near(euler_model(order, q.to_euler(order)), q, tol(5e-7));
            }
        }
    }
}
