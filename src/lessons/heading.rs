//! Moving along a heading in 2D: a rectangle, then a tank with a barrel of its own.
//!
//! After §2-9 of "3Dプログラミング入門" by Redpoll's 60. Forward is +y, and a positive angle is to
//! the left.

use super::ConfigError;
use super::assembly::Assembly;
use super::check::{CONFIG_LIMIT, STATE_LIMIT};
use super::shape::input_axis;
use crate::{Affine2, Angle, Dim2, Mat3, Rot2, Transform2, Vec2};

record! {
    /// The heading lesson's speeds, for one frame.
    Config within CONFIG_LIMIT {
        /// How far the heading rotates. Default 2°.
        steer_step, with_steer_step: Angle = Angle::from_degrees(2.0);
        /// How far the barrel rotates on the body. Default 4°.
        barrel_step, with_barrel_step: Angle = Angle::from_degrees(4.0);
        /// How far it moves. Default 0.1.
        speed, with_speed: f64 = 0.1;
    }
}

record! {
    /// Where the vehicle is and what it is doing. The default is at the origin, facing +y, stopped.
    State within STATE_LIMIT {
        /// The position in the world.
        position, with_position: [f64; 2] = [0.0; 2];
        /// The rotation from +y to the direction of travel. It is read back within ±180°.
        heading, with_heading: Angle = Angle::ZERO;
        /// The barrel's rotation on the body. It is read back within ±180°.
        barrel_angle, with_barrel_angle: Angle = Angle::ZERO;
        /// Whether [`Input::toggle_drive`] has left the drive on. Programs without that control
        /// take no notice.
        driving, with_driving: bool = false;
    }
}

record! {
    /// What the driver asks for in one frame. The default is nothing.
    #[derive(Eq, Hash)]
    Input {
        /// Move the rectangle in this frame.
        move_forward, with_move_forward: bool = false;
        /// Start the tank if it is stopped, and stop it if it is driving.
        toggle_drive, with_toggle_drive: bool = false;
        /// Rotate the heading left. It wins over `steer_right`.
        steer_left, with_steer_left: bool = false;
        /// Rotate the heading right.
        steer_right, with_steer_right: bool = false;
        /// Rotate the barrel left. It wins over `barrel_right`.
        barrel_left, with_barrel_left: bool = false;
        /// Rotate the barrel right.
        barrel_right, with_barrel_right: bool = false;
    }
}

named_parts! {
    /// The rectangle of the first three programs.
    Rect = "rect",
    /// A line from the rectangle's position, along the heading.
    Guide = "guide",
    /// The tank's hull.
    Body = "body",
    /// A child of the body, which rotates about the body's origin.
    Barrel = "barrel",
}

programs! {
    /// The rectangle moves but never rotates; the guide shows the heading.
    Code1 = "code1",
    /// The rectangle and the guide rotate on the spot.
    Code2 = "code2",
    /// The rectangle rotates and moves.
    Code3 = "code3",
    /// The tank, assembled and still.
    Code4 = "code4",
    /// The tank rotates and drives.
    Code5 = "code5",
    /// The body and the barrel rotate independently, on the spot.
    Code6 = "code6",
    /// The lesson's else-if mistake: `Code6`, but steering locks the barrel's controls out.
    Chained = "chained",
    /// The tank drives, and its body and barrel rotate independently.
    #[default]
    Code7 = "code7",
}

impl Program {
    fn has(self, part: Part) -> bool {
        let is_rect = matches!(self, Self::Code1 | Self::Code2 | Self::Code3);
        match part {
            Part::Rect => is_rect,
            Part::Guide => is_rect && self != Self::Code3,
            Part::Body | Part::Barrel => !is_rect,
        }
    }
}

/// Runs the heading lesson: a rectangle or a tank that steers and drives in 2D.
///
/// ```
/// use kinetree::Angle;
/// use kinetree::lessons::heading::{Config, Heading, Part, Program, State};
///
/// let state = State::new()
///     .with_heading(Angle::from_degrees(45.0))
///     .with_barrel_angle(Angle::from_degrees(30.0));
/// let tank = Heading::from_state(Config::new(), Program::Code7, state)?;
/// let aim = tank.world(Part::Barrel).unwrap().x_axis().to_angle();
/// assert!((aim.to_degrees() - 75.0).abs() < 1e-4);
/// # Ok::<(), kinetree::lessons::ConfigError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    config: Config,
    program: Program,
    state: State,
    assembly: Assembly<Dim2, 4>,
}

impl Heading {
    new_in_default_state!();

    /// The lesson, starting from `state`.
    ///
    /// # Errors
    /// A [`ConfigError`] that names the field.
    pub fn from_state(config: Config, program: Program, state: State) -> Result<Self, ConfigError> {
        config.check_sizes()?;
        state.check_sizes()?;
        let (heading, barrel_angle) = (state.heading.wrapped(), state.barrel_angle.wrapped());
        let state = State { heading, barrel_angle, ..state };
        let mut lesson = Self { config, program, state, assembly: Assembly::EMPTY };
        for part in lesson.parts() {
            let parent = (part == Part::Barrel).then_some(Part::Body as usize);
            lesson.assembly.add(part as usize, parent);
        }
        lesson.pose();
        Ok(lesson)
    }

    /// Runs one frame. It moves along the heading that it has after steering.
    pub fn step(&mut self, input: Input) {
        let Self { config, program, state, .. } = self;
        let steer = input_axis(input.steer_left, input.steer_right);
        if *program != Program::Code4 {
            state.heading = (state.heading + config.steer_step * steer).wrapped();
        }
        let aims = match program {
            Program::Code6 | Program::Code7 => true,
            Program::Chained => steer == 0.0,
            _ => false,
        };
        if aims {
            let turn = config.barrel_step * input_axis(input.barrel_left, input.barrel_right);
            state.barrel_angle = (state.barrel_angle + turn).wrapped();
        }
        let moves = match program {
            Program::Code1 | Program::Code3 => input.move_forward,
            Program::Code5 | Program::Code7 => {
                state.driving ^= input.toggle_drive;
                state.driving
            }
            _ => false,
        };
        if moves {
            let (sin, cos) = state.heading.sin_cos();
            state.position[0] -= config.speed * f64::from(sin);
            state.position[1] += config.speed * f64::from(cos);
        }
        self.pose();
    }

    /// The parts that the program has, parents first.
    pub fn parts(&self) -> impl Iterator<Item = Part> + Clone + use<> {
        let program = self.program;
        Part::ALL.into_iter().filter(move |&part| program.has(part))
    }

    /// The map from the part's coordinates to the world's, or `None` if the program lacks the part.
    pub fn world(&self, part: Part) -> Option<Affine2> {
        self.assembly.world(part as usize)
    }

    reads!(Mat3, to_mat3);

    fn pose(&mut self) {
        let Self { program, state, assembly, .. } = self;
        let position = Vec2::from_array(state.position.map(|value| value as f32));
        let upright = Transform2::from_translation(position);
        let turned = upright.with_rotation(Rot2::from_angle(state.heading));
        let rect = if *program == Program::Code1 { upright } else { turned };
        let barrel = Transform2::from_rotation(Rot2::from_angle(state.barrel_angle));
        for (part, local) in Part::ALL.into_iter().zip([rect, turned, turned, barrel]) {
            assembly.place(part as usize, local);
        }
        assembly.solve();
    }
}
