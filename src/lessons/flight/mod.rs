//! A plane that pitches and rolls about its own axes, with a chase camera.
//!
//! After lriki's article "DXライブラリで、もっと線形代数する 2". The space is left-handed: the
//! plane's right is +x, its up +y and its forward +z.

mod attitude;

pub use attitude::{Attitude, Program};

use super::ConfigError;
use super::assembly::{Assembly, expect_ok};
use super::check::{CONFIG_LIMIT, NOT_NEGATIVE, POSITIVE, STATE_LIMIT, require};
use crate::{Affine3, Angle, Dim3, Mat4, ProjectionError, Quat, Vec3};

record! {
    /// The plane's speeds, for one frame, and the camera and the light.
    Config within CONFIG_LIMIT {
        /// How far the plane flies. Default 5.
        speed, with_speed: f64 = 5.0;
        /// How far it pitches. Default 0.02 rad.
        pitch_step, with_pitch_step: Angle = Angle::from_radians_f64(0.02);
        /// How far it rolls. Default 0.02 rad.
        roll_step, with_roll_step: Angle = Angle::from_radians_f64(0.02);
        /// How far behind it the camera is, not negative. Default 5.
        camera_distance, with_camera_distance: f32 = 5.0;
        /// The camera's vertical field of view, between 0° and 180°. Default 90°.
        field_of_view, with_field_of_view: Angle = Angle::QUARTER_TURN;
        /// The picture's width over its height, above zero. Default 640 / 480.
        aspect, with_aspect: f32 = 640.0 / 480.0;
        /// The distance to the near plane, above zero and below `far`. Default 1.
        near, with_near: f32 = 1.0;
        /// The distance to the far plane. Default 10,000.
        far, with_far: f32 = 10_000.0;
        /// The way that the sunlight travels, of any length but zero. Default (1, -1, -1).
        light_direction, with_light_direction: Vec3 = Vec3::new(1.0, -1.0, -1.0);
    }
}

impl Config {
    fn check(&self) -> Result<(), ConfigError> {
        self.check_sizes()?;
        require(self.camera_distance >= 0.0, "camera_distance", NOT_NEGATIVE)?;
        require(self.near > 0.0, "near", POSITIVE)?;
        require(self.near < self.far, "near", "be below `far`")?;
        require(self.light_direction != Vec3::ZERO, "light_direction", "not be zero")?;
        self.projection().map(drop).map_err(|error| match error {
            ProjectionError::FieldOfView => {
                ConfigError::new("field_of_view", "be between 0° and 180°")
            }
            ProjectionError::AspectRatio => {
                ConfigError::new("aspect", "be above zero, and leave the picture a width")
            }
            _ => ConfigError::new("near", "give a range of depth that f32 can hold"),
        })
    }

    fn projection(&self) -> Result<Mat4, ProjectionError> {
        Mat4::perspective_lh(self.field_of_view, self.aspect, self.near, self.far)
    }
}

record! {
    /// Where the plane is. The default is at the origin, level, facing +z.
    State within STATE_LIMIT {
        /// The position in the world.
        position, with_position: [f64; 3] = [0.0; 3];
        /// The way it faces.
        attitude, with_attitude: Attitude = Attitude::Quaternion(Quat::IDENTITY);
    }
}

record! {
    /// What the pilot asks for in one frame. Pitch comes before roll, and opposite controls
    /// cancel. The default is nothing.
    #[derive(Eq, Hash)]
    Input {
        /// Raise the nose: a negative rotation about the plane's x.
        pitch_up, with_pitch_up: bool = false;
        /// Lower the nose.
        pitch_down, with_pitch_down: bool = false;
        /// Lower the left wing: a positive rotation about the plane's z.
        roll_left, with_roll_left: bool = false;
        /// Lower the right wing.
        roll_right, with_roll_right: bool = false;
    }
}

named_parts! {
    /// The aircraft.
    Plane = "plane",
    /// The backdrop, which follows the plane's position and never rotates.
    Sky = "sky",
    /// A child of the plane, behind it. [`Flight::view`] is the inverse of its world.
    Camera = "camera",
}

/// Runs the flight lesson: a plane, its sky and its camera.
///
/// ```
/// use kinetree::Vec3;
/// use kinetree::lessons::flight::{Config, Flight, Input, Part, Program};
///
/// let mut flight = Flight::new(Config::new(), Program::Quaternion)?;
/// for _ in 0..30 {
///     flight.step(Input::new().with_pitch_up(true));
/// }
/// let plane = flight.world(Part::Plane).unwrap().translation();
/// assert!(plane.y > 40.0);
/// assert!(flight.view().transform_point3(plane).abs_diff_eq(Vec3::new(0.0, 0.0, 5.0), 1e-4));
/// # Ok::<(), kinetree::lessons::ConfigError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Flight {
    config: Config,
    program: Program,
    state: State,
    assembly: Assembly<Dim3, 3>,
}

impl Flight {
    new_in_default_state!();

    /// The lesson, starting from `state`.
    ///
    /// # Errors
    /// A [`ConfigError`] that names the field.
    pub fn from_state(config: Config, program: Program, state: State) -> Result<Self, ConfigError> {
        config.check()?;
        state.check_sizes()?;
        let attitude = state.attitude.fitted_to(program);
        let state =
            state.with_attitude(attitude.ok_or(ConfigError::new("attitude", "be a rotation"))?);
        let mut flight = Self { config, program, state, assembly: Assembly::EMPTY };
        for part in flight.parts() {
            let parent = (part == Part::Camera).then_some(Part::Plane as usize);
            flight.assembly.add(part as usize, parent);
        }
        let behind = Affine3::from_translation(Vec3::new(0.0, 0.0, -config.camera_distance));
        flight.assembly.place(Part::Camera as usize, behind);
        flight.fly(0.0);
        Ok(flight)
    }

    /// Runs one frame. The plane rotates, and then flies along its new forward.
    pub fn step(&mut self, input: Input) {
        let net = |positive: bool, negative: bool| f32::from(positive) - f32::from(negative);
        let pitch = self.config.pitch_step * net(input.pitch_down, input.pitch_up);
        let roll = self.config.roll_step * net(input.roll_left, input.roll_right);
        // Rounding must not nudge a plane that flies straight.
        if pitch != Angle::ZERO || roll != Angle::ZERO {
            self.state.attitude = self.state.attitude.turned(pitch, roll);
        }
        self.fly(self.config.speed);
    }

    /// The parts, parents first. Both programs have them all.
    pub fn parts(&self) -> impl Iterator<Item = Part> + Clone + use<> {
        Part::ALL.into_iter()
    }

    /// The map from the part's coordinates to the world's, or `None` if the program lacks the part.
    pub fn world(&self, part: Part) -> Option<Affine3> {
        self.assembly.world(part as usize)
    }

    reads!(Mat4, to_mat4);

    /// The camera's left-handed view matrix. It looks at the plane, and has the plane's up.
    pub fn view(&self) -> Mat4 {
        // By direction, since far from the origin f32 cannot tell the eye from the target.
        let view = self.world(Part::Camera).and_then(|camera| {
            Mat4::look_to_lh(camera.translation(), camera.z_axis(), camera.y_axis())
        });
        expect_ok(view.ok_or(()))
    }

    /// The camera's left-handed perspective, with depth 0 at the near plane and 1 at the far.
    pub fn projection(&self) -> Mat4 {
        expect_ok(self.config.projection())
    }

    /// The opacity of a white veil, out of 255: zero until the nose is within 60° of the sun, and
    /// 127 straight at it.
    pub fn glare(&self) -> u8 {
        let forward = self.state.attitude.to_mat3().z_axis;
        let facing = -forward.dot(self.config.light_direction.normalize_or_zero());
        // The cast rounds down, and takes a negative number to zero.
        (255.0 * (facing - 0.5)) as u8
    }

    fn fly(&mut self, distance: f64) {
        let Self { state, assembly, .. } = self;
        let axes = state.attitude.to_mat3();
        for (coordinate, share) in state.position.iter_mut().zip(axes.z_axis.to_array()) {
            *coordinate += distance * f64::from(share);
        }
        let position = Vec3::from_array(state.position.map(|value| value as f32));
        assembly.place(Part::Plane as usize, Affine3::from_mat3_translation(axes, position));
        assembly.place(Part::Sky as usize, Affine3::from_translation(position));
        assembly.solve();
    }
}
