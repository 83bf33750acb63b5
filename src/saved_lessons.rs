//! The stored forms of the lessons: version 1 in docs/reference/formats.md. A change needs a new version.
//!
//! They stand outside `lessons`, which is written on the public API alone.

use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize, Serializer};

use crate::interop::exact::{self, AlreadyExact, Exact};
use crate::interop::saved_fields;
use crate::lessons::cube::{Move, Puzzle};
use crate::lessons::flight::Attitude;
use crate::math::{Angle, Mat3, Quat, Vec2, Vec3};

/// Stores a `Config` or a `State` as the fields listed, in that order.
macro_rules! record {
    ($name:ident { $($field:ident, $with:ident: $type:ty;)+ }) => {
        saved_fields! {
            $name version 1, |record| { $($field: $type = record.$field(),)+ } => Ok(Self::new()$(.$with($field))+)
        }
    };
}

/// Stores a lesson as the arguments of its `from_state`, which checks them.
macro_rules! lessons {
    ($($module:ident::$lesson:ident $config:tt $state:tt)+) => {$(
        mod $module {
            use super::*;
            use crate::lessons::$module::{Config, Program, State, $lesson};

            record!(Config $config);
            record!(State $state);
            saved_fields! {
                $lesson version 1, |lesson| {
                    config: Config = lesson.config(),
                    program: Program = lesson.program(),
                    state: State = lesson.state(),
                } => Self::from_state(config, program, state).map_err(Error::custom)
            }

            impl AlreadyExact for Program {}

            impl Serialize for Program {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    serializer.serialize_str(self.name())
                }
            }

            impl<'de> Deserialize<'de> for Program {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let expected = concat!("a program of the lesson ", stringify!($module));
                    exact::parse(deserializer, expected, Self::from_name)
                }
            }
        }
    )+};
}

lessons! {
    shm::Shm {
        foundation_amplitude, with_foundation_amplitude: f32;
        foundation_step, with_foundation_step: Angle;
        tower_amplitude, with_tower_amplitude: f32;
        tower_step, with_tower_step: Angle;
        tower_height, with_tower_height: f32;
    } {
        foundation_phase, with_foundation_phase: Angle;
        tower_phase, with_tower_phase: Angle;
    }
    heading::Heading {
        steer_step, with_steer_step: Angle;
        barrel_step, with_barrel_step: Angle;
        speed, with_speed: f64;
    } {
        position, with_position: [f64; 2];
        heading, with_heading: Angle;
        barrel_angle, with_barrel_angle: Angle;
        driving, with_driving: bool;
    }
    tank::Tank {
        steer_step, with_steer_step: Angle;
        turret_step, with_turret_step: Angle;
        elevation_step, with_elevation_step: Angle;
        min_elevation, with_min_elevation: Angle;
        max_elevation, with_max_elevation: Angle;
        speed_step, with_speed_step: f64;
        min_speed, with_min_speed: f64;
        max_speed, with_max_speed: f64;
        track_speed, with_track_speed: f64;
        turret_offset, with_turret_offset: Vec3;
        barrel_offset, with_barrel_offset: Vec3;
        track_center, with_track_center: Vec2;
        track_gauge, with_track_gauge: f32;
        track_straight, with_track_straight: f32;
        track_radius, with_track_radius: f32;
        wheel_radius, with_wheel_radius: f32;
        wheel_spacing, with_wheel_spacing: f32;
    } {
        position, with_position: [f64; 3];
        heading, with_heading: Angle;
        turret_angle, with_turret_angle: Angle;
        elevation, with_elevation: Angle;
        speed, with_speed: f64;
        mileage, with_mileage: f64;
        driving, with_driving: bool;
    }
    cube::Cube {
        frames_per_turn, with_frames_per_turn: u32;
        spin_step, with_spin_step: Angle;
        spacing, with_spacing: f32;
    } {
        puzzle, with_puzzle: Puzzle;
        turning, with_turning: Option<Move>;
        frames_turned, with_frames_turned: u32;
        spin, with_spin: Angle;
    }
    flight::Flight {
        speed, with_speed: f64;
        pitch_step, with_pitch_step: Angle;
        roll_step, with_roll_step: Angle;
        camera_distance, with_camera_distance: f32;
        field_of_view, with_field_of_view: Angle;
        aspect, with_aspect: f32;
        near, with_near: f32;
        far, with_far: f32;
        light_direction, with_light_direction: Vec3;
    } {
        position, with_position: [f64; 3];
        attitude, with_attitude: Attitude;
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Attitude", rename = "Attitude")]
enum SavedAttitude {
    Quaternion(#[serde(with = "exact")] Quat),
    Matrix(#[serde(with = "exact")] Mat3),
}

impl Exact for Attitude {
    fn write<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedAttitude::serialize(&self, serializer)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedAttitude::deserialize(deserializer)
    }
}

impl Exact for Move {
    fn write<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self)
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        exact::parse(deserializer, "one move, such as R2", |text| text.parse().ok())
    }
}

saved_fields! {
    Puzzle version 1, |puzzle| { cubies: Letters = Letters(*puzzle), } => Ok(cubies.0)
}

#[derive(Clone, Copy)]
struct Letters(Puzzle);

impl Exact for Letters {
    fn write<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0.letters())
    }

    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let expected = "two adjacent faces for each of 26 cubies, no two of them in one place";
        exact::parse(deserializer, expected, Puzzle::from_letters).map(Self)
    }
}
