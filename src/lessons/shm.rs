//! Simple harmonic motion in 2D: a tower slides on a foundation that bobs.
//!
//! After §2-5 of "3Dプログラミング入門" by Redpoll's 60. The foundation's shape spans x = ±4 and
//! y = 4 to 5, and the tower's base x = ±0.6, so by default it slides exactly from edge to edge.

use super::ConfigError;
use super::assembly::{Assembly, expect_ok};
use super::check::{CONFIG_LIMIT, STATE_LIMIT};
use crate::motion::Oscillator;
use crate::{Affine2, Angle, Dim2, Mat3, Transform2};

record! {
    /// The amplitudes and speeds of the two motions.
    Config within CONFIG_LIMIT {
        /// How far the foundation rises and sinks. Default 3.
        foundation_amplitude, with_foundation_amplitude: f32 = 3.0;
        /// How much the foundation's phase grows in a frame. Default 2°.
        foundation_step, with_foundation_step: Angle = Angle::from_degrees(2.0);
        /// How far the tower slides each way. Default 3.4.
        tower_amplitude, with_tower_amplitude: f32 = 3.4;
        /// How much the tower's phase grows in a frame. Default 2°.
        tower_step, with_tower_step: Angle = Angle::from_degrees(2.0);
        /// The y of the tower's base in its parent's space. Default 5.
        tower_height, with_tower_height: f32 = 5.0;
    }
}

record! {
    /// The two phases, which are read back from 0° and below 360°. The default is zero.
    State within STATE_LIMIT {
        /// The phase of the foundation's rise.
        foundation_phase, with_foundation_phase: Angle = Angle::ZERO;
        /// The phase of the tower's slide.
        tower_phase, with_tower_phase: Angle = Angle::ZERO;
    }
}

record! {
    /// The input for one frame, which is empty: this lesson has no controls.
    #[derive(Eq, Hash)]
    Input {}
}

named_parts! {
    /// The slab that moves along y.
    Foundation = "foundation",
    /// What stands on it.
    Tower = "tower",
}

programs! {
    /// The foundation alone.
    Code1 = "code1",
    /// The tower rides on the foundation.
    Code2 = "code2",
    /// The lesson's mistake: the tower has no parent, and is left behind.
    Detached = "detached",
    /// The tower slides on a still foundation.
    Beta3 = "beta3",
    /// The tower slides on a moving foundation.
    #[default]
    Code3 = "code3",
}

impl Program {
    fn has(self, part: Part) -> bool {
        part == Part::Foundation || self != Self::Code1
    }
}

/// Runs the harmonic motion lesson: a foundation and its tower.
///
/// ```
/// use kinetree::Vec2;
/// use kinetree::lessons::shm::{Config, Input, Part, Program, Shm};
///
/// let mut shm = Shm::new(Config::new(), Program::Code3)?;
/// for _ in 0..45 {
///     shm.step(Input::new());
/// }
/// assert_eq!(shm.world(Part::Tower).unwrap().translation(), Vec2::new(3.4, 8.0));
/// # Ok::<(), kinetree::lessons::ConfigError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Shm {
    config: Config,
    program: Program,
    state: State,
    assembly: Assembly<Dim2, 2>,
}

impl Shm {
    new_in_default_state!();

    /// The lesson, starting from `state`.
    ///
    /// # Errors
    /// A [`ConfigError`] that names the field.
    pub fn from_state(config: Config, program: Program, state: State) -> Result<Self, ConfigError> {
        config.check_sizes()?;
        state.check_sizes()?;
        let mut shm = Self { config, program, state, assembly: Assembly::EMPTY };
        for part in shm.parts() {
            let rides = part == Part::Tower && program != Program::Detached;
            shm.assembly.add(part as usize, rides.then_some(Part::Foundation as usize));
        }
        shm.advance(Angle::ZERO, Angle::ZERO);
        Ok(shm)
    }

    /// Runs one frame. The phases grow before they are used, so the first frame shows sin 2°.
    pub fn step(&mut self, input: Input) {
        let Input {} = input;
        self.advance(self.config.foundation_step, self.config.tower_step);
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

    fn advance(&mut self, foundation_step: Angle, tower_step: Angle) {
        let Self { config, program, state, assembly } = self;
        let rise = swing(config.foundation_amplitude, &mut state.foundation_phase, foundation_step);
        let slide = swing(config.tower_amplitude, &mut state.tower_phase, tower_step);
        let rise = if *program == Program::Beta3 { 0.0 } else { rise };
        let slide = if matches!(program, Program::Beta3 | Program::Code3) { slide } else { 0.0 };
        assembly.place(Part::Foundation as usize, Transform2::from_xy(0.0, rise));
        assembly.place(Part::Tower as usize, Transform2::from_xy(slide, config.tower_height));
        assembly.solve();
    }
}

/// Moves `phase` on, and gives the displacement there.
fn swing(amplitude: f32, phase: &mut Angle, step: Angle) -> f32 {
    let mut oscillator = expect_ok(Oscillator::new(amplitude, *phase));
    expect_ok(oscillator.advance(step));
    *phase = oscillator.phase();
    oscillator.value()
}
