//! The tank's config, state and input.

use crate::lessons::ConfigError;
use crate::lessons::check::{CONFIG_LIMIT, NOT_NEGATIVE, POSITIVE, STATE_LIMIT, require};
use crate::{Angle, Vec2, Vec3};

record! {
    /// The tank's sizes, speeds and limits. Speeds and steps are for one frame.
    Config within CONFIG_LIMIT {
        /// How far the body rotates. Default 0.25°.
        steer_step, with_steer_step: Angle = Angle::from_degrees(0.25);
        /// How far the turret rotates. Default 1°.
        turret_step, with_turret_step: Angle = Angle::from_degrees(1.0);
        /// How far the barrel rises or falls. Default 0.2°.
        elevation_step, with_elevation_step: Angle = Angle::from_degrees_f64(0.2);
        /// The barrel's lowest angle, not above its highest. Default 0°.
        min_elevation, with_min_elevation: Angle = Angle::ZERO;
        /// The barrel's highest angle. Default 20°.
        max_elevation, with_max_elevation: Angle = Angle::from_degrees(20.0);
        /// How much the speed changes. Default 0.0001.
        speed_step, with_speed_step: f64 = 0.0001;
        /// The lowest speed, not above the highest. Below zero the tank reverses. Default 0.01.
        min_speed, with_min_speed: f64 = 0.01;
        /// The highest speed. Default 0.06.
        max_speed, with_max_speed: f64 = 0.06;
        /// How fast the tracks run in the programs whose body stays still. Default 0.01.
        track_speed, with_track_speed: f64 = 0.01;
        /// The turret's pivot, in the body's space. Default (0.2, 1.6, 0).
        turret_offset, with_turret_offset: Vec3 = Vec3::new(0.2, 1.6, 0.0);
        /// The barrel's pivot, in the turret's space. Default (0.9, 0.35, 0).
        barrel_offset, with_barrel_offset: Vec3 = Vec3::new(0.9, 0.35, 0.0);
        /// The centre of each track, in the body's xy plane. Default (0, 0.5).
        track_center, with_track_center: Vec2 = Vec2::new(0.0, 0.5);
        /// The distance between the two tracks, not negative. Default 2.8.
        track_gauge, with_track_gauge: f32 = 2.8;
        /// The length of a track's top run and of its ground run, not negative. Default 5.4.
        track_straight, with_track_straight: f32 = 5.4;
        /// The radius of a track's two ends, above zero. Default 0.46.
        track_radius, with_track_radius: f32 = 0.46;
        /// A wheel's radius, above zero. Default 0.42.
        wheel_radius, with_wheel_radius: f32 = 0.42;
        /// The distance from one axle to the next, not negative. Default 0.9.
        wheel_spacing, with_wheel_spacing: f32 = 0.9;
    }
}

impl Config {
    pub(super) fn check(&self) -> Result<(), ConfigError> {
        self.check_sizes()?;
        let is_ordered = self.min_elevation <= self.max_elevation;
        require(is_ordered, "min_elevation", "not be above `max_elevation`")?;
        require(self.min_speed <= self.max_speed, "min_speed", "not be above `max_speed`")?;
        require(self.track_gauge >= 0.0, "track_gauge", NOT_NEGATIVE)?;
        require(self.track_straight >= 0.0, "track_straight", NOT_NEGATIVE)?;
        require(self.track_radius > 0.0, "track_radius", POSITIVE)?;
        require(self.wheel_radius > 0.0, "wheel_radius", POSITIVE)?;
        require(self.wheel_spacing >= 0.0, "wheel_spacing", NOT_NEGATIVE)
    }

    pub(super) fn limit_elevation(&self, elevation: Angle) -> Angle {
        elevation.clamp(self.min_elevation, self.max_elevation)
    }

    pub(super) fn limit_speed(&self, speed: f64) -> f64 {
        // `f64::clamp` panics on limits that have not been checked yet.
        let speed = if speed < self.min_speed { self.min_speed } else { speed };
        if speed > self.max_speed { self.max_speed } else { speed }
    }
}

record! {
    /// Where the tank is and what it is doing. The default is at the origin, facing +x, stopped.
    State within STATE_LIMIT {
        /// The body's position in the world.
        position, with_position: [f64; 3] = [0.0; 3];
        /// The body's rotation about y, positive to the right. It is read back within ±180°.
        heading, with_heading: Angle = Angle::ZERO;
        /// The turret's rotation on the body, positive to the right. It is read back within ±180°.
        turret_angle, with_turret_angle: Angle = Angle::ZERO;
        /// The barrel's angle above the level, within the config's limits.
        elevation, with_elevation: Angle = Angle::ZERO;
        /// The distance a frame while driving, within the config's limits. Default 0.01.
        speed, with_speed: f64 = 0.01;
        /// How far the tracks have run.
        mileage, with_mileage: f64 = 0.0;
        /// Whether the drive is on. Programs without that control stay still regardless.
        driving, with_driving: bool = false;
    }
}

impl State {
    pub(super) fn check(&self, config: &Config) -> Result<(), ConfigError> {
        self.check_sizes()?;
        let is_in_range = config.limit_elevation(self.elevation) == self.elevation;
        require(is_in_range, "elevation", "be from `min_elevation` to `max_elevation`")?;
        let is_in_range = config.limit_speed(self.speed) == self.speed;
        require(is_in_range, "speed", "be from `min_speed` to `max_speed`")
    }
}

record! {
    /// What the driver asks for in one frame. The default is nothing.
    #[derive(Eq, Hash)]
    Input {
        /// Start if stopped, and stop if driving.
        toggle_drive, with_toggle_drive: bool = false;
        /// Rotate the body left. It wins over `steer_right`.
        steer_left, with_steer_left: bool = false;
        /// Rotate the body right.
        steer_right, with_steer_right: bool = false;
        /// Rotate the turret left. It wins over `turret_right`.
        turret_left, with_turret_left: bool = false;
        /// Rotate the turret right.
        turret_right, with_turret_right: bool = false;
        /// Lower the barrel. It wins over `raise_barrel`.
        lower_barrel, with_lower_barrel: bool = false;
        /// Raise the barrel.
        raise_barrel, with_raise_barrel: bool = false;
        /// Lower the speed, also while stopped. It wins over `speed_up`.
        slow_down, with_slow_down: bool = false;
        /// Raise the speed, also while stopped.
        speed_up, with_speed_up: bool = false;
    }
}
