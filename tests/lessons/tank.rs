use kinetree::lessons::tank::{BITS, Config, Input, Part, Program, Side, State, Tank};
use kinetree::{Affine3, Angle, FixedScene3, SceneError, Transform2, Vec2, Vec3};
use proptest::prelude::*;

use crate::common::{DAY, assert_pose, key_frames};
use crate::support::lessons::tank::{LAP, Model};
use crate::support::matrix::Matrix;
use crate::support::seeded;

const KEYS: &str = "THLDFJKNM";

pub fn input(held: &str) -> Input {
    Input::new()
        .with_toggle_drive(held.contains('T'))
        .with_steer_left(held.contains('H'))
        .with_steer_right(held.contains('L'))
        .with_turret_left(held.contains('D'))
        .with_turret_right(held.contains('F'))
        .with_lower_barrel(held.contains('J'))
        .with_raise_barrel(held.contains('K'))
        .with_slow_down(held.contains('N'))
        .with_speed_up(held.contains('M'))
}

fn starting_from(state: State) -> Tank {
    Tank::from_state(Config::new(), Program::Code5, state).unwrap()
}

fn bits(tank: &Tank) -> Vec<Affine3> {
    tank.write_bits(&mut [Affine3::IDENTITY; BITS]).to_vec()
}

fn raw(worlds: impl IntoIterator<Item = Affine3>) -> Vec<[u32; 12]> {
    worlds.into_iter().map(|world| world.to_cols_array().map(f32::to_bits)).collect()
}

fn any_state() -> impl Strategy<Value = State> {
    (prop::array::uniform3(-100.0..100.0), -400f32..400.0, -1e3..1e3).prop_map(|(at, turn, run)| {
        State::new().with_position(at).with_heading(Angle::from_degrees(turn)).with_mileage(run)
    })
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn every_program_matches_the_model(frames in key_frames(KEYS, 300)) {
        for &program in Program::ALL {
            let mut tank = Tank::new(Config::new(), program).unwrap();
            let mut model = Model::new(program.name());
            for (frame, held) in frames.iter().enumerate() {
                tank.step(input(held));
                model.step(held);
                if frame % 97 == 0 || frame + 1 == frames.len() {
                    // A bend magnifies the f32 rounding of the track's length, lap after lap.
                    assert_pose(&pose!(tank), &model.pose(), 2e-6 + 1e-7 * model.mileage, 3.0);
                }
            }
        }
    }

    #[test]
    fn a_clone_and_a_restored_state_replay_with_the_same_bits(
        frames in key_frames(KEYS, 40),
        state in any_state(),
    ) {
        for &program in Program::ALL {
            let tank = Tank::from_state(Config::new(), program, state).unwrap();
            assert_replays!(Tank, tank, frames.iter().map(|held| input(held)));
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_bits_are_those_of_116_ordinary_children_of_the_body(state in any_state()) {
        let tank = starting_from(state);
        let mut links = [Transform2::IDENTITY; BITS / 2];
        tank.belt().place(state.mileage(), &mut links).unwrap();
        let mut scene = FixedScene3::<117>::new();
        let body = scene.insert(None, tank.world(Part::Body).unwrap()).unwrap();
        for depth in [-1.4, 1.4] {
            for link in links {
                scene.insert(Some(body), link.to_affine().extend(depth)).unwrap();
            }
        }
        assert_eq!(raw(bits(&tank)), raw(scene.solve().worlds()[1..].to_vec()));
    }

    #[test]
    fn one_bit_at_a_time_and_any_pose_give_the_same_bits(state in any_state()) {
        for &program in Program::ALL {
            let tank = Tank::from_state(Config::new(), program, state).unwrap();
            let singly = tank.parts().filter(|part| matches!(part, Part::Bit(..)));
            assert_eq!(raw(bits(&tank)), raw(singly.map(|part| tank.world(part).unwrap())));

            let body = tank.world(Part::Body).unwrap_or(Affine3::IDENTITY);
            let (fresh, mut out) = (Tank::new(Config::new(), program).unwrap(), [body; BITS]);
            assert_eq!(fresh.write_bits_at(&body, state.mileage(), &mut out).unwrap(), bits(&tank));
        }
    }
}

#[test]
fn a_pose_that_is_not_finite_is_refused_and_nothing_is_written() {
    let (tank, mut out) = (starting_from(State::new()), [Affine3::IDENTITY; BITS]);
    let lost = Affine3::from_translation(Vec3::splat(f32::NAN));
    for (body, mileage) in [(Affine3::IDENTITY, f64::INFINITY), (lost, 0.0)] {
        assert_eq!(tank.write_bits_at(&body, mileage, &mut out), Err(SceneError::NonFinite));
    }
    assert_eq!(out, [Affine3::IDENTITY; BITS]);
}

#[test]
fn a_part_that_the_program_lacks_has_no_world() {
    let whole = starting_from(State::new());
    assert_eq!(whole.parts().count(), 133);
    for &program in Program::ALL {
        let tank = Tank::new(Config::new(), program).unwrap();
        assert!(whole.parts().filter(|&part| tank.world(part).is_some()).eq(tank.parts()));
    }
    for part in [Part::Wheel(Side::Right, 7), Part::Bit(Side::Left, usize::MAX)] {
        assert_eq!((whole.world(part), whole.matrix(part)), (None, None));
    }
}

#[test]
fn a_wheel_turns_1_36_degrees_a_frame() {
    let mut tank = Tank::new(Config::new(), Program::Beta4a).unwrap();
    tank.step(Input::new());
    let spoke = tank.world(Part::Wheel(Side::Right, 3)).unwrap().x_axis();
    assert!((spoke.truncate().to_angle().to_degrees() + 1.36).abs() < 0.005);
}

#[test]
fn the_controls_stop_at_their_limits() {
    let mut tank = starting_from(State::new());
    for (held, speed, degrees) in [("KM", 0.06, 20.0), ("JKNM", 0.01, 0.0)] {
        (0..600).for_each(|_| tank.step(input(held)));
        assert_eq!((tank.state().speed(), tank.state().elevation().to_degrees()), (speed, degrees));
    }
    assert_eq!(tank.state().mileage(), 0.0);
}

#[test]
fn the_ground_run_stands_still_while_the_tank_drives_straight() {
    let state = State::new().with_heading(Angle::from_degrees(33.0)).with_driving(true);
    let mut tank = starting_from(state);
    for _ in 0..600 {
        let before = bits(&tank);
        tank.step(input("M"));
        let grounded: Vec<_> = (before.into_iter().zip(bits(&tank)))
            .filter(|(old, new)| old.y_axis().y == -1.0 && new.y_axis().y == -1.0)
            .filter(|(old, new)| old.x_axis().y == 0.0 && new.x_axis().y == 0.0)
            .collect();
        assert!(grounded.len() >= 44);
        assert!(grounded.iter().all(|(old, new)| old.abs_diff_eq(*new, 5e-6)));
    }
}

#[test]
fn the_bits_are_evenly_spaced_and_move_smoothly_across_the_joints() {
    let (pitch, step) = (LAP as f32 / 58.0, 0.001);
    let shortest_chord = 0.92 * (pitch / 0.92).sin();
    let mut tank = Tank::new(Config::new().with_track_speed(step.into()), Program::Beta3a).unwrap();
    // Two pitches take a bit over each joint, the end of the lap included.
    for _ in 0..500 {
        let before = bits(&tank);
        tank.step(Input::new());
        let now = bits(&tank);
        for (i, bit) in now.iter().enumerate() {
            let place = bit.translation();
            let chord = place.distance(now[(i + 1) % 58].translation());
            assert!((shortest_chord - 2e-6..pitch + 2e-6).contains(&chord));
            let moved = place - before[i].translation();
            assert!(moved.abs_diff_eq(bit.x_axis() * step, 3e-6), "bit {i} moved {moved}");
            assert!(bit.x_axis().distance(before[i].x_axis()) <= step / 0.46 + 2e-6);
            let nearest_on_axles = Vec3::new(place.x.clamp(-2.7, 2.7), 0.0, 0.0);
            assert!((place.distance(nearest_on_axles) - 0.46).abs() < 1e-6);
        }
    }
}

#[test]
fn after_a_day_every_part_is_within_0_02_of_the_closed_form() {
    // Off the axes, so that the rounding of the heading's sine counts too.
    let state = State::new().with_heading(Angle::from_degrees(-37.25)).with_driving(true);
    let mut tank = starting_from(state);
    (0..DAY).for_each(|_| tank.step(Input::new()));
    let mut model = Model::new("code5");
    model.mileage = 0.01 * f64::from(DAY);
    model.body = Matrix::rotation([0.0, 1.0, 0.0], -37.25f64.to_radians())
        * Matrix::translation([model.mileage, 0.0, 0.0]);
    assert_pose(&pose!(tank), &model.pose(), 0.02, 1.0);
}

#[test]
fn each_field_of_the_config_counts() {
    let config = Config::new()
        .with_steer_step(Angle::HALF_TURN)
        .with_turret_step(Angle::HALF_TURN)
        .with_elevation_step(Angle::from_degrees(60.0))
        .with_min_elevation(Angle::from_degrees(30.0))
        .with_max_elevation(Angle::HALF_TURN)
        .with_speed_step(1.0)
        .with_min_speed(2.0)
        .with_max_speed(4.0)
        .with_turret_offset(Vec3::new(1.0, 2.0, 3.0))
        .with_barrel_offset(Vec3::new(10.0, 20.0, 30.0))
        .with_track_center(Vec2::new(0.5, 7.0))
        .with_track_gauge(6.0)
        .with_track_straight(8.0)
        .with_track_radius(2.0)
        .with_wheel_radius(1.5)
        .with_wheel_spacing(4.0);
    let mut tank = Tank::new(config, Program::Code5).unwrap();
    tank.step(input("THDKM"));
    let world = |part| tank.world(part).unwrap();
    assert_eq!(world(Part::Body).translation(), Vec3::new(-3.0, 0.0, 0.0));
    assert_eq!(world(Part::Barrel).translation(), Vec3::new(6.0, 22.0, 27.0));
    assert_eq!(world(Part::Barrel).x_axis(), Vec3::Y);
    assert_eq!(world(Part::Bit(Side::Left, 0)).translation(), Vec3::new(-2.5, 9.0, -3.0));
    let wheel = world(Part::Wheel(Side::Right, 0));
    assert_eq!(wheel.translation(), Vec3::new(8.5, 7.0, 3.0));
    assert!((wheel.x_axis().y + 2f32.sin()).abs() < 1e-6);
}

#[test]
fn the_tank_and_its_buffer_fit_in_12_kilobytes() {
    assert!(size_of::<Tank>() <= 3200, "{}", size_of::<Tank>());
    assert!(size_of::<Tank>() + size_of::<[Affine3; BITS]>() <= 12_000);
}
