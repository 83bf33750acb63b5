//! A Rubik's cube whose layers turn exactly.
//!
//! After §3-17 of "3Dプログラミング入門" by Redpoll's 60. The space is left-handed: right is +x,
//! up is +y, and the front face is at -z.

mod moves;
mod notation;
mod puzzle;

use core::fmt;

pub use moves::{Layer, Move, Turn};
pub use notation::NotationError;
use puzzle::CUBIES;
pub use puzzle::{Face, Puzzle};

use super::ConfigError;
use super::assembly::Assembly;
use super::check::{CONFIG_LIMIT, POSITIVE, STATE_LIMIT, require};
use crate::{Affine3, Angle, Dim3, Mat4, Vec3};

/// The node after the cubies'. It is the parent of the layer that turns.
const PIVOT: usize = CUBIES;

record! {
    /// The cube's size and speeds.
    Config within CONFIG_LIMIT {
        /// The frames that a move takes, be it a quarter or a half turn. Above zero. Default 30.
        frames_per_turn, with_frames_per_turn: u32 = 30;
        /// How far the right column turns in a frame of [`Program::Code1`]. Default 1°.
        spin_step, with_spin_step: Angle = Angle::from_degrees(1.0);
        /// The distance between the centres of neighbouring cubies, above zero. Default 2.
        spacing, with_spacing: f32 = 2.0;
    }
}

record! {
    /// The cubies, and the move under way. The default is solved and at rest.
    State {
        /// The cubies as the last finished move left them.
        puzzle, with_puzzle: Puzzle = Puzzle::SOLVED;
        /// The move under way. [`Program::Code1`] has none.
        turning, with_turning: Option<Move> = None;
        /// The frames of that move that have run: below `frames_per_turn`, and zero at rest.
        frames_turned, with_frames_turned: u32 = 0;
        /// The right column's angle, which only [`Program::Code1`] shows. It is read back within ±180°.
        spin, with_spin: Angle = Angle::ZERO;
    }
}

impl State {
    fn check(&self, config: &Config, program: Program) -> Result<(), ConfigError> {
        STATE_LIMIT.check("spin", self.spin)?;
        if self.turning.is_none() {
            return require(self.frames_turned == 0, "frames_turned", "be zero at rest");
        }
        require(program != Program::Code1, "turning", "be `None` in program code1")?;
        let is_under_way = self.frames_turned < config.frames_per_turn;
        require(is_under_way, "frames_turned", "be below `frames_per_turn`")
    }
}

record! {
    /// What the player asks for in one frame. The default is nothing.
    #[derive(Eq, Hash)]
    Input {
        /// The move to start. It is ignored while another is under way, or if the program lacks it.
        start_move, with_start_move: Option<Move> = None;
    }
}

/// A part of the cube. It prints as `cube0` to `cube25`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// One of the 26 cubies, numbered by its home with x fastest, then z, then y. Its shape is
    /// drawn at its [home](Cube::home), so its world is a pure rotation about the origin.
    Cubie(usize),
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Cubie(index) = self;
        write!(f, "cube{index}")
    }
}

programs! {
    /// The right column turns for ever, and there are no moves.
    Code1 = "code1",
    /// The moves of the upper and the right layer.
    Code2 = "code2",
    /// The moves of all twelve layers.
    #[default]
    Code3 = "code3",
}

/// Runs the cube lesson: a Rubik's cube that animates its moves.
///
/// Between moves, every entry of every world is exactly 0 or ±1.
///
/// ```
/// use kinetree::lessons::cube::{Config, Cube, Input, Program};
///
/// let mut cube = Cube::new(Config::new(), Program::Code3)?;
/// cube.step(Input::new().with_start_move(Some("R".parse()?)));
/// while cube.state().turning().is_some() {
///     cube.step(Input::new());
/// }
/// assert!(!cube.is_solved());
/// assert!(cube.state().puzzle().to_string().starts_with("UUFUUFUUF"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Cube {
    config: Config,
    program: Program,
    state: State,
    assembly: Assembly<Dim3, { CUBIES + 1 }>,
}

impl Cube {
    new_in_default_state!();

    /// The lesson, starting from `state`.
    ///
    /// # Errors
    /// A [`ConfigError`] that names the field.
    pub fn from_state(config: Config, program: Program, state: State) -> Result<Self, ConfigError> {
        config.check_sizes()?;
        require(config.frames_per_turn > 0, "frames_per_turn", POSITIVE)?;
        require(config.spacing > 0.0, "spacing", POSITIVE)?;
        state.check(&config, program)?;
        let state = state.with_spin(state.spin.wrapped());
        let mut cube = Self { config, program, state, assembly: Assembly::EMPTY };
        (0..=PIVOT).for_each(|node| cube.assembly.add(node, None));
        cube.seat_cubies();
        cube.pose();
        Ok(cube)
    }

    /// Runs one frame. The frame that starts a move picks the layer and turns nothing; the next
    /// `frames_per_turn` frames turn it.
    pub fn step(&mut self, input: Input) {
        let Self { config, program, state, .. } = self;
        let before = state.turning;
        if *program == Program::Code1 {
            state.spin = (state.spin + config.spin_step).wrapped();
        } else if let Some(turning) = state.turning {
            state.frames_turned += 1;
            if state.frames_turned == config.frames_per_turn {
                state.puzzle.apply(turning);
                (state.turning, state.frames_turned) = (None, 0);
            }
        } else {
            state.turning = input.start_move.filter(|next| {
                *program == Program::Code3 || matches!(next.layer(), Layer::Up | Layer::Right)
            });
        }
        if state.turning != before {
            self.seat_cubies();
        }
        self.pose();
    }

    /// The cubies, in order. Every program has them all.
    pub fn parts(&self) -> impl Iterator<Item = Part> + Clone + use<> {
        (0..CUBIES).map(Part::Cubie)
    }

    /// The map from the part's coordinates to the world's, or `None` if there is no such part.
    pub fn world(&self, part: Part) -> Option<Affine3> {
        self.assembly.world(cubie(part)?)
    }

    reads!(Mat4, to_mat4);

    /// The centre of the part's shape in its own coordinates, or `None` if there is no such part.
    pub fn home(&self, part: Part) -> Option<Vec3> {
        Some(Vec3::from_array(puzzle::home(cubie(part)?).map(f32::from)) * self.config.spacing)
    }

    /// Whether no layer is turning and each face has one colour, whichever way the cube is held.
    /// The column of [`Program::Code1`] is always turning.
    pub fn is_solved(&self) -> bool {
        self.motion().is_none() && self.state.puzzle.is_solved()
    }

    /// The layer that is on the pivot, and its angle.
    fn motion(&self) -> Option<(Layer, Angle)> {
        if self.program == Program::Code1 {
            return Some((Layer::Right, self.state.spin));
        }
        let turning = self.state.turning?;
        let done = 90.0 * f64::from(turning.quarters()) * f64::from(self.state.frames_turned);
        Some((
            turning.layer(),
            Angle::from_degrees_f64(done / f64::from(self.config.frames_per_turn)),
        ))
    }

    /// Gives each cubie its exact resting local, and hangs the layer that turns on the pivot.
    fn seat_cubies(&mut self) {
        let (motion, puzzle) = (self.motion(), &self.state.puzzle);
        for cubie in 0..CUBIES {
            let turns = motion.is_some_and(|(layer, _)| layer.holds(puzzle.place(cubie)));
            self.assembly.attach(cubie, turns.then_some(PIVOT));
            self.assembly.place(cubie, Affine3::from_mat3(puzzle.rotation(cubie)));
        }
    }

    fn pose(&mut self) {
        let pivot = self.motion().map_or(Affine3::IDENTITY, |(layer, angle)| {
            Affine3::from_axis_angle(Vec3::AXES[layer.axis()], angle)
        });
        self.assembly.place(PIVOT, pivot);
        self.assembly.solve();
    }
}

fn cubie(Part::Cubie(index): Part) -> Option<usize> {
    (index < CUBIES).then_some(index)
}
