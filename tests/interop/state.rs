//! Whatever carries state from frame to frame goes on, after a save, with the same bits.

use std::fmt::Debug;

use kinetree::lessons::cube::{Move, Puzzle};
use kinetree::lessons::{cube, flight, heading, shm, tank};
use kinetree::motion::{
    Animatable, Cursor, Histories, History, HistoryEntry, Interpolation, Oscillator, Spring, Track,
    Wrap,
};
use kinetree::rig::Timeline;
use kinetree::{Angle, DQuat, DRot2, DTransform3, DVec2, DVec3, DVec4, Rot2, Vec2, Vec3, Vec4};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::text::{journeys, random, to_bytes};

const JSON: &str = include_str!("../fixtures/state-1.json");
const BYTES: &[u8] = include_bytes!("../fixtures/state-1.postcard");
const NOW: i64 = 1_700_000_000_000_000_001;

type Ring<const N: usize> = History<[HistoryEntry; N]>;

/// `Debug` prints every digit of every field, and tells 0 from -0.
fn check_same<T: Serialize + DeserializeOwned + Debug>(value: &T) {
    for (way, loaded) in journeys(value) {
        assert_eq!(format!("{loaded:?}"), format!("{value:?}"), "{way}");
    }
}

fn check_springs<T: Animatable>(make: fn([f64; 4]) -> T) {
    let mut random = random();
    for _ in 0..200 {
        let (frequency, damping) = (random().abs() as f32 * 3.0, random().abs() as f32 * 2.0);
        let mut value = || make([(); 4].map(|()| random() * 100.0));
        let mut spring = Spring::new(value(), frequency, damping).unwrap();
        let targets = [(); 10].map(|()| value());
        let run = |spring: &mut Spring<T>| {
            format!("{:?}", targets.map(|target| (spring.step(target, 0.016), spring.velocity())))
        };
        run(&mut spring);
        let expected = run(&mut { spring });
        for (way, mut loaded) in journeys(&spring) {
            assert_eq!(loaded, spring, "{way}");
            assert_eq!(run(&mut loaded), expected, "{way}");
        }
    }
}

#[test]
fn a_spring_of_any_type_goes_on_with_the_same_bits() {
    check_springs(|[x, ..]| x as f32);
    check_springs(|[x, y, ..]| Vec2::new(x as f32, y as f32));
    check_springs(|[x, y, z, _]| Vec3::new(x as f32, y as f32, z as f32));
    check_springs(|all| Vec4::from_array(all.map(|x| x as f32)));
    check_springs(|[x, ..]| x);
    check_springs(|[x, y, ..]| DVec2::new(x, y));
    check_springs(|[x, y, z, _]| DVec3::new(x, y, z));
    check_springs(DVec4::from_array);
    check_springs(|[x, ..]| Angle::from_degrees_f64(x));
    check_springs(|[x, ..]| Rot2::from_angle(Angle::from_degrees_f64(x)));
    check_springs(|[x, ..]| DRot2::from_angle(Angle::from_degrees_f64(x)));
    check_springs(|all| DQuat::from_array(all).as_quat());
    check_springs(DQuat::from_array);
    check_same(&Spring::new(Vec2::new(-0.0, f32::MIN), 0.0, f32::MAX).unwrap());
}

#[test]
fn stored_springs_of_rotations_load() {
    let stored = include_str!("../fixtures/rotation-springs-1.json");
    let (flat, solid): (Spring<Rot2>, Spring<DQuat>) = serde_json::from_str(stored).unwrap();
    assert_eq!(
        (flat.value(), flat.velocity()),
        (Angle::HALF_TURN.into(), Angle::from_degrees(-4.0))
    );
    assert!(
        solid.value().abs_diff_eq(DQuat::from_xyzw(0.0, 0.25f64.cos(), 0.25f64.sin(), 0.0), 1e-15)
    );
    assert_eq!(solid.velocity(), DVec3::new(1.0, 2.0, 3.0));
    let no_direction = stored.replacen(r#"["0.0", "1.0"]"#, r#"["0.0", "0.0"]"#, 1);
    assert!(serde_json::from_str::<(Spring<Rot2>, Spring<DQuat>)>(&no_direction).is_err());
}

#[test]
fn oscillators_timelines_and_cursors_keep_their_bits() {
    let (mut random, mut cursor) = (random(), Cursor::new());
    let mut wave = Oscillator::new(-0.0, Angle::ZERO).unwrap();
    let track = Track::new(Interpolation::Linear, &[0.0, 0.3, 0.6, 1.0], &[0.0_f32; 4]).unwrap();
    for wrap in [Wrap::Clamp, Wrap::Loop, Wrap::PingPong].repeat(30) {
        wave.advance_at(random() as f32, 0.016).unwrap();
        check_same(&wave);
        check_same(&Timeline::new(random() as f32, 2.0 + random() as f32, wrap).unwrap());
        let _ = track.sample_with(random(), &mut cursor);
        check_same(&cursor);
    }
}

fn samples<T: AsRef<[HistoryEntry]>>(history: &History<T>) -> String {
    let times = history.span().into_iter().flatten();
    format!("{:?}", times.map(|time| (time, history.sample(time))).collect::<Vec<_>>())
}

#[test]
fn a_history_keeps_its_samples_however_its_ring_is_turned() {
    let (mut random, mut history) = (random(), Ring::new([HistoryEntry::EMPTY; 5]));
    for i in 0..40 {
        let rotation = DQuat::from_xyzw(random(), random(), random(), random());
        let place = DTransform3::from_xyz(random(), random(), -0.0).with_rotation(rotation);
        let mut next = history.clone();
        next.insert(NOW + 3 * (i ^ 1), place).unwrap();
        for (way, mut loaded) in journeys(&history) {
            assert_eq!(samples(&loaded), samples(&history), "{way}");
            loaded.insert(NOW + 3 * (i ^ 1), place).unwrap();
            assert_eq!(samples(&loaded), samples(&next), "{way}");
        }
        let storage = &mut [HistoryEntry::EMPTY; 5][..];
        assert_eq!(json!(History::from_saved(storage, json!(history)).unwrap()), json!(history));
        #[cfg(feature = "alloc")]
        for (way, loaded) in journeys(&History::<Vec<_>>::deserialize(json!(history)).unwrap()) {
            assert_eq!(to_bytes(&loaded), to_bytes(&history), "{way}");
        }
        history = next;
    }
    let error = Ring::<4>::deserialize(json!(history)).unwrap_err();
    assert!(error.to_string().contains("does not fit"), "{error}");
}

#[test]
fn a_store_of_histories_keeps_its_parents_and_velocities() {
    type Past = Histories<[Ring<2>; 2]>;
    let saved: Value = include_str!("../fixtures/histories-2.json").parse().unwrap();
    let bytes = include_bytes!("../fixtures/histories-2.postcard");
    let mut scene = kinetree::FixedDScene3::<2>::new();
    let [_table, cup] =
        [10.0, 0.0].map(|x| scene.insert(None, DTransform3::from_xyz(x, 0.0, 0.0)).unwrap());
    for past in [Past::deserialize(&saved).unwrap(), postcard::from_bytes(bytes).unwrap()] {
        assert_eq!((json!(past), to_bytes(&past)), (saved.clone(), bytes.to_vec()));
        check_same(&past);
        let x = |time| scene.relative_at(cup, None, time, |n| past.get(n)).unwrap().translation().x;
        assert_eq!([x(9), x(10)], [11.5, 1.5]);
        let velocity = past.get(cup).unwrap().velocity(10).unwrap();
        assert_eq!(
            (velocity.linear, velocity.angular),
            (DVec3::new(1.0, 2.0, 3.0), DVec3::Z * 0.5)
        );
    }
    for (path, value, cause) in [
        ("/1", saved[0].clone(), "node 1v0 has two histories"),
        ("/1/node", json!("0v0"), "must name their parents"),
        ("/0/entries/1/Detailed/parent", json!("Unnamed"), "name their parent, or none"),
        ("/0/entries/1/Detailed/velocity/0/0", json!("inf"), "a finite number"),
    ] {
        let mut data = saved.clone();
        *data.pointer_mut(path).unwrap() = value;
        let error = Past::deserialize(data).unwrap_err().to_string();
        assert!(error.contains(cause), "{path}: {error}");
    }
    assert!((0..bytes.len()).all(|end| postcard::from_bytes::<Past>(&bytes[..end]).is_err()));
}

macro_rules! lesson_goes_on {
    ($test:ident, $module:ident::$lesson:ident, |$frame:pat_param| $input:expr) => {
        #[test]
        fn $test() {
            use $module::{Config, Input, Program, $lesson};
            for &program in Program::ALL {
                let mut lesson = $lesson::new(Config::new(), program).unwrap();
                for frame in 0..400_usize {
                    let $frame = frame;
                    let mut next = lesson.clone();
                    next.step($input);
                    if frame % 57 == 0 {
                        check_same(&lesson.state());
                        for (way, mut loaded) in journeys(&lesson) {
                            loaded.step($input);
                            assert_eq!(
                                (loaded.config(), loaded.state()),
                                (next.config(), next.state())
                            );
                            assert!(
                                next.parts().all(|part| loaded.world(part) == next.world(part)),
                                "{way}"
                            );
                        }
                    }
                    lesson = next;
                }
            }
        }
    };
}

lesson_goes_on!(shm_goes_on, shm::Shm, |_| Input::new());
lesson_goes_on!(heading_goes_on, heading::Heading, |frame| {
    let input = Input::new().with_toggle_drive(frame == 0).with_move_forward(true);
    input.with_steer_left(frame % 3 == 0).with_barrel_left(true)
});
lesson_goes_on!(tank_goes_on, tank::Tank, |frame| {
    let input = Input::new().with_toggle_drive(frame == 0).with_speed_up(true);
    input.with_steer_left(true).with_turret_left(true).with_raise_barrel(frame % 5 == 0)
});
lesson_goes_on!(cube_goes_on, cube::Cube, |frame| {
    Input::new().with_start_move(["R", "U'", "M2", "x", "F"][frame % 5].parse().ok())
});
lesson_goes_on!(flight_goes_on, flight::Flight, |frame| {
    Input::new().with_pitch_up(true).with_roll_left(frame % 3 == 0)
});

#[derive(Debug, Serialize, Deserialize)]
struct Everything {
    spring: Spring<Vec2>,
    oscillator: Oscillator,
    timeline: Timeline,
    cursor: Cursor,
    history: Ring<3>,
    shm: shm::Shm,
    heading: heading::Heading,
    tank: tank::Tank,
    cube: cube::Cube,
    flights: [flight::Flight; 2],
}

#[test]
fn the_fixtures_read_and_write_as_specified() {
    let loaded: [Everything; 2] =
        [serde_json::from_str(JSON).unwrap(), postcard::from_bytes(BYTES).unwrap()];
    for all in loaded {
        assert_eq!(json!(all), JSON.parse::<Value>().unwrap());
        assert_eq!(to_bytes(&all), BYTES);
        assert_eq!(all.spring.value(), Vec2::new(1.5, 1.75));
        assert_eq!(all.spring.velocity(), Vec2::new(0.3, -4.0));
        assert_eq!(all.oscillator.value(), -3.0);
        assert_eq!(Ok(all.timeline), Timeline::new(0.1, 2.5, Wrap::PingPong));
        assert_eq!(all.history.span(), Some(NOW..=NOW + 4));
        assert_eq!(all.history.sample(NOW + 1).unwrap().translation.x, 2.0);
        assert_eq!(all.shm.state().tower_phase().to_degrees(), 2.0);
        assert_eq!(all.heading.state().position(), [1.0, 2.0]);
        assert_eq!((all.tank.config(), all.tank.state().mileage()), (tank::Config::new(), 6.0));
        let (mut puzzle, right) = (Puzzle::SOLVED, "R".parse::<Move>().unwrap());
        puzzle.apply(right);
        assert_eq!(all.cube.state().puzzle(), puzzle);
        assert_eq!(all.cube.state().turning(), Some(right.inverse()));
        assert_eq!(
            all.flights.map(|flight| flight.state().attitude().to_mat3().x_axis),
            [-Vec3::X; 2]
        );
    }
}

/// As a format with no null, such as TOML, writes it.
fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        Value::Object(fields) => (fields.iter().filter(|(_, item)| !item.is_null()))
            .map(|(key, item)| (key.clone(), without_nulls(item)))
            .collect(),
        other => other.clone(),
    }
}

#[test]
fn a_missing_option_is_none() {
    fn check<T: Serialize + DeserializeOwned>(saved: Value) {
        let sparse = without_nulls(&saved);
        assert_ne!(sparse, saved);
        assert_eq!(json!(T::deserialize(sparse).unwrap()), saved);
    }
    check::<Histories<[Ring<2>; 2]>>(include_str!("../fixtures/histories-2.json").parse().unwrap());
    check::<kinetree::rig::Player<2>>(include_str!("../fixtures/player-1.json").parse().unwrap());
    check::<cube::State>(json!(cube::State::new()));
}

#[test]
fn a_bad_save_is_refused_with_its_cause() {
    let saved: Value = JSON.parse().unwrap();
    let refusal = |path: &str, value: Value| {
        let mut data = saved.clone();
        *data.pointer_mut(path).expect(path) = value;
        Everything::deserialize(data).expect_err(path).to_string()
    };
    let cubies = |start: &str| json!(format!("{start}{}", "UR".repeat(25)));
    for (path, value, cause) in [
        ("/spring/of", json!("DVec2"), "expected Vec2"),
        ("/spring/frequency", json!("-1"), "frequency is negative"),
        ("/spring/damping_ratio", json!(-1), "damping ratio is negative"),
        ("/spring/target/0", json!("1e39"), "beyond the range of Vec2"),
        ("/spring/offset/1", json!("NaN"), "a finite number"),
        ("/spring/velocity", json!(["0"]), "length 2"),
        ("/oscillator/phase", json!("inf"), "a finite number"),
        ("/timeline/wrap", json!("Once"), "unknown variant `Once`"),
        ("/timeline/end", json!("0"), &*kinetree::rig::RigError::InvalidRange.to_string()),
        ("/cursor/key", json!(-1), "a whole number"),
        ("/cursor", json!({"format": 1, "Key": 0}), "unknown field `Key`"),
        ("/history", json!({"entries": []}), "missing field `format`"),
        ("/history/entries/1/Sample/stamp", json!(NOW), "not later than"),
        ("/history/entries/1/Sample/stamp", json!(1.8e18), "2^53"),
        ("/history/entries/1/Sample/transform/rotation", json!([0, 0, 0, 0]), "all zeros"),
        ("/shm/program", json!("code9"), "a program of the lesson shm"),
        ("/tank/config/wheel_radius", json!(0), "`wheel_radius` must be above zero"),
        ("/tank/state/speed", json!(5), "`speed` must"),
        ("/cube/state/turning", json!("R U"), "one move"),
        ("/cube/state/puzzle/cubies", cubies("UD"), "two adjacent faces"),
        ("/cube/state/puzzle/cubies", cubies("UF"), "in one place"),
        ("/cube/state/puzzle/cubies", cubies("é"), "26 cubies"),
        ("/flights/0/state/attitude", json!({"Quaternion": [0, 0, 0, 0]}), "be a rotation"),
    ] {
        let error = refusal(path, value);
        assert!(error.contains(cause), "{path}: {error}");
    }
    let parts =
        "spring oscillator timeline cursor history tank tank/config tank/state cube/state/puzzle";
    for part in parts.split(' ') {
        assert!(
            refusal(&format!("/{part}/format"), json!(3)).contains("format version 3"),
            "{part}"
        );
    }
    assert!((0..BYTES.len()).all(|end| postcard::from_bytes::<Everything>(&BYTES[..end]).is_err()));
}
