//! A tank of 133 parts, whose tracks are keyframed by its mileage.
//!
//! After §4-19 of "3Dプログラミング入門" by Redpoll's 60. Forward is +x, up is +y, and the right
//! side is -z.

mod parts;
mod settings;

pub use parts::{BITS, Part, Program, Side};
use parts::{BITS_PER_SIDE, WHEELS_PER_SIDE};
pub use settings::{Config, Input, State};

use super::ConfigError;
use super::assembly::{Assembly, expect_ok};
use super::shape::input_axis;
use crate::motion::{Belt, BeltSegment};
use crate::{Affine3, Angle, Dim3, Mat4, SceneError, Transform2, Vec2, Vec3, solver};

const BODY: usize = 0;
const TURRET: usize = 1;
const BARREL: usize = 2;
const NODES: usize = 3 + 2 * WHEELS_PER_SIDE;

const fn wheel_node(side: Side, index: usize) -> usize {
    3 + side as usize * WHEELS_PER_SIDE + index
}

/// Runs the tank lesson: a tracked vehicle with a turret and a barrel.
///
/// Its scene holds the body, turret, barrel and wheels; the bits of the tracks go into
/// a buffer of yours.
///
/// ```
/// use kinetree::Affine3;
/// use kinetree::lessons::tank::{BITS, Config, Input, Part, Program, Tank};
///
/// let mut tank = Tank::new(Config::new(), Program::Code5)?;
/// tank.step(Input::new().with_toggle_drive(true));
/// for _ in 1..100 {
///     tank.step(Input::new().with_raise_barrel(true));
/// }
/// assert_eq!(tank.world(Part::Body).unwrap().translation().x, 1.0);
///
/// let mut bits = [Affine3::IDENTITY; BITS];
/// assert_eq!(tank.write_bits(&mut bits).len(), 116);
/// # Ok::<(), kinetree::lessons::ConfigError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Tank {
    config: Config,
    program: Program,
    state: State,
    belt: Belt<4>,
    /// The z of each track in the body's space.
    depths: [f32; 2],
    assembly: Assembly<Dim3, NODES>,
}

impl Tank {
    /// A tank in the default [`State`], with its speed and elevation brought within the limits.
    ///
    /// # Errors
    /// A [`ConfigError`] that names the field.
    #[inline]
    pub fn new(config: Config, program: Program) -> Result<Self, ConfigError> {
        let mut state = State::new();
        state.speed = config.limit_speed(state.speed);
        state.elevation = config.limit_elevation(state.elevation);
        Self::from_state(config, program, state)
    }

    /// A tank that starts from `state`.
    ///
    /// # Errors
    /// A [`ConfigError`] that names the field.
    pub fn from_state(config: Config, program: Program, state: State) -> Result<Self, ConfigError> {
        config.check()?;
        state.check(&config)?;
        let (heading, turret_angle) = (state.heading.wrapped(), state.turret_angle.wrapped());
        let state = State { heading, turret_angle, ..state };
        let (centre, depth) = if program.has(Part::Body) {
            (config.track_center, config.track_gauge * 0.5)
        } else {
            (Vec2::ZERO, 0.0)
        };
        let (belt, depths) = (track(&config, centre)?, [-depth, depth]);
        let mut tank = Self { config, program, state, belt, depths, assembly: Assembly::EMPTY };
        tank.assemble();
        tank.pose();
        Ok(tank)
    }

    /// Runs one frame. The body moves along the heading that it has after steering.
    pub fn step(&mut self, input: Input) {
        self.obey(input);
        self.travel();
        self.pose();
    }

    /// The parts that the program has: body, turret, barrel, wheels, bits, the right side first.
    pub fn parts(&self) -> impl Iterator<Item = Part> + Clone + use<> {
        let program = self.program;
        Part::all().filter(move |&part| program.has(part))
    }

    /// The map from the part's coordinates to the world's, or `None` if the program lacks the part.
    ///
    /// One bit costs about as much as half a track, so read many with
    /// [`write_bits`](Self::write_bits).
    pub fn world(&self, part: Part) -> Option<Affine3> {
        match part {
            _ if !self.program.has(part) => None,
            Part::Body => self.assembly.world(BODY),
            Part::Turret => self.assembly.world(TURRET),
            Part::Barrel => self.assembly.world(BARREL),
            Part::Wheel(side, index) => self.assembly.world(wheel_node(side, index)),
            Part::Bit(side, index) => Some(self.bit(side, index)),
        }
    }

    reads!(Mat4, to_mat4);

    /// The path of each track, in the body's xy plane. Distance zero is the rear end of the top run.
    pub const fn belt(&self) -> &Belt<4> {
        &self.belt
    }

    /// Writes the worlds of the bits that the program has, the right track first, and returns them.
    pub fn write_bits<'a>(&self, out: &'a mut [Affine3; BITS]) -> &'a [Affine3] {
        expect_ok(self.write_bits_at(&self.track_carrier(), self.state.mileage, out))
    }

    /// [`write_bits`](Self::write_bits) for any pose of the body and any mileage, such as those
    /// between two steps.
    ///
    /// # Errors
    /// [`SceneError::NonFinite`].
    #[inline]
    pub fn write_bits_at<'a>(
        &self,
        body: &Affine3,
        mileage: f64,
        out: &'a mut [Affine3; BITS],
    ) -> Result<&'a [Affine3], SceneError> {
        let tracks = self.program.tracks();
        let out = &mut out[..tracks * BITS_PER_SIDE];
        let links = self.belt.links(mileage, BITS_PER_SIDE).map_err(|_| SceneError::NonFinite)?;
        solver::solve_planar_children(body, links, &self.depths[..tracks], out)?;
        Ok(out)
    }

    /// Places the whole track, since a lone sample would round differently.
    fn bit(&self, side: Side, index: usize) -> Affine3 {
        let mut links = [Transform2::IDENTITY; BITS_PER_SIDE];
        expect_ok(self.belt.place(self.state.mileage, &mut links));
        self.track_carrier() * links[index].to_affine().extend(self.depths[side as usize])
    }

    fn track_carrier(&self) -> Affine3 {
        self.assembly.world(BODY).unwrap_or(Affine3::IDENTITY)
    }

    /// Lets the live controls act.
    fn obey(&mut self, input: Input) {
        let Self { config, program, state, .. } = self;
        if program.drives() {
            let turn = config.steer_step * input_axis(input.steer_left, input.steer_right);
            state.driving ^= input.toggle_drive;
            state.heading = (state.heading - turn).wrapped();
        }
        if program.turns_turret() {
            let turn = config.turret_step * input_axis(input.turret_left, input.turret_right);
            state.turret_angle = (state.turret_angle - turn).wrapped();
        }
        if program.raises_barrel() {
            let fall = config.elevation_step * input_axis(input.lower_barrel, input.raise_barrel);
            state.elevation = config.limit_elevation(state.elevation - fall);
        }
        if program.changes_speed() {
            let loss = config.speed_step * f64::from(input_axis(input.slow_down, input.speed_up));
            state.speed = config.limit_speed(state.speed - loss);
        }
    }

    fn travel(&mut self) {
        let Self { config, program, state, .. } = self;
        if program.is_on_stand() {
            state.mileage += config.track_speed;
        } else if program.drives() && state.driving {
            let (sin, cos) = state.heading.sin_cos();
            state.position[0] += state.speed * f64::from(cos);
            state.position[2] -= state.speed * f64::from(sin);
            state.mileage += state.speed;
        }
    }

    fn assemble(&mut self) {
        for part in self.parts() {
            match part {
                Part::Body => self.assembly.add(BODY, None),
                Part::Turret => self.assembly.add(TURRET, Some(BODY)),
                Part::Barrel => self.assembly.add(BARREL, Some(TURRET)),
                Part::Wheel(side, index) => self.assembly.add(wheel_node(side, index), Some(BODY)),
                Part::Bit(..) => break,
            }
        }
    }

    fn pose(&mut self) {
        let Self { config, state, depths, assembly, .. } = self;
        let position = Vec3::from_array(state.position.map(|value| value as f32));
        let body = Affine3::from_rotation_y(state.heading);
        assembly.place(BODY, body.with_translation(position));
        let turret = Affine3::from_rotation_y(state.turret_angle);
        assembly.place(TURRET, turret.with_translation(config.turret_offset));
        let barrel = Affine3::from_rotation_z(state.elevation);
        assembly.place(BARREL, barrel.with_translation(config.barrel_offset));

        let rolled = Angle::from_radians_f64(state.mileage / f64::from(config.wheel_radius));
        let (wheel, centre) = (Affine3::from_rotation_z(-rolled), config.track_center);
        for side in Side::BOTH {
            for index in 0..WHEELS_PER_SIDE {
                let along = config.wheel_spacing * (index as f32 - (WHEELS_PER_SIDE / 2) as f32);
                let axle = Vec3::new(centre.x + along, centre.y, depths[side as usize]);
                assembly.place(wheel_node(side, index), wheel.with_translation(axle));
            }
        }
        assembly.solve();
    }
}

fn track(config: &Config, centre: Vec2) -> Result<Belt<4>, ConfigError> {
    let (straight, radius) = (config.track_straight, config.track_radius);
    let (run, bend) = (BeltSegment::line(straight), BeltSegment::arc(radius, -Angle::HALF_TURN));
    Belt::new(centre + Vec2::new(straight * -0.5, radius), Angle::ZERO, [run, bend, run, bend])
        .map_err(|_| ConfigError::new("track_center", "not be so far out that the track is lost"))
}
