//! The tank's parts, and which of them and of the controls each program has.

use core::fmt;

/// The wheels on one side.
pub(super) const WHEELS_PER_SIDE: usize = 7;
/// The bits of one track.
pub(super) const BITS_PER_SIDE: usize = 58;
/// The bits of both tracks: the length of the buffer for [`Tank::write_bits`](super::Tank::write_bits).
pub const BITS: usize = 2 * BITS_PER_SIDE;

/// A side of the tank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Towards the body's -z.
    Right,
    /// Towards the body's +z.
    Left,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Right, Self::Left];

    const fn letter(self) -> char {
        match self {
            Self::Right => 'r',
            Self::Left => 'l',
        }
    }
}

/// A part of the tank. It prints as `body`, `turret`, `barrel`, `wheel_r3` or `bit_l57`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Part {
    /// The hull. Forward is its +x, and up its +y.
    Body,
    /// A child of the body, which rotates about y.
    Turret,
    /// A child of the turret, which rotates about z.
    Barrel,
    /// A child of the body, numbered from the rear and below 7.
    Wheel(Side, usize),
    /// A link of a track, with its x along the path, numbered below 58.
    Bit(Side, usize),
}

impl Part {
    pub(super) fn all() -> impl Iterator<Item = Self> + Clone {
        let on_both_sides = |count, part: fn(Side, usize) -> Self| {
            (0..2 * count).map(move |i| part(Side::BOTH[i / count], i % count))
        };
        [Self::Body, Self::Turret, Self::Barrel]
            .into_iter()
            .chain(on_both_sides(WHEELS_PER_SIDE, Self::Wheel))
            .chain(on_both_sides(BITS_PER_SIDE, Self::Bit))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Body => f.write_str("body"),
            Self::Turret => f.write_str("turret"),
            Self::Barrel => f.write_str("barrel"),
            Self::Wheel(side, index) => write!(f, "wheel_{}{index}", side.letter()),
            Self::Bit(side, index) => write!(f, "bit_{}{index}", side.letter()),
        }
    }
}

programs! {
    /// Body, turret and barrel, standing still.
    Beta1 = "beta1",
    /// Body, turret and barrel; it drives and steers.
    Code1 = "code1",
    /// Body, turret and barrel; the turret rotates.
    Beta2a = "beta2a",
    /// Body, turret and barrel; the turret rotates and the barrel rises.
    Beta2b = "beta2b",
    /// Body, turret and barrel, with every control but the speed.
    Code2 = "code2",
    /// The right track alone, running, centred on the origin.
    Beta3a = "beta3a",
    /// The right track, running on a still body.
    Beta3b = "beta3b",
    /// Both tracks, running on a still body.
    Code3 = "code3",
    /// The right track and its middle wheel, running on a still body.
    Beta4a = "beta4a",
    /// The right track and its wheels, running on a still body.
    Beta4b = "beta4b",
    /// Both tracks and all wheels, running on a still body.
    Code4 = "code4",
    /// All 133 parts, and every control.
    #[default]
    Code5 = "code5",
}

impl Program {
    pub(super) const fn drives(self) -> bool {
        matches!(self, Self::Code1 | Self::Code2 | Self::Code5)
    }

    pub(super) const fn turns_turret(self) -> bool {
        self.raises_barrel() || matches!(self, Self::Beta2a)
    }

    pub(super) const fn raises_barrel(self) -> bool {
        matches!(self, Self::Beta2b | Self::Code2 | Self::Code5)
    }

    pub(super) const fn changes_speed(self) -> bool {
        matches!(self, Self::Code5)
    }

    /// Whether it shows only the running gear, which then runs by itself.
    pub(super) const fn is_on_stand(self) -> bool {
        self.tracks() > 0 && !self.drives()
    }

    /// How many tracks there are. The right one comes first.
    pub(super) const fn tracks(self) -> usize {
        match self {
            Self::Beta1 | Self::Code1 | Self::Beta2a | Self::Beta2b | Self::Code2 => 0,
            Self::Beta3a | Self::Beta3b | Self::Beta4a | Self::Beta4b => 1,
            Self::Code3 | Self::Code4 | Self::Code5 => 2,
        }
    }

    pub(super) const fn has(self, part: Part) -> bool {
        match part {
            Part::Body => !matches!(self, Self::Beta3a),
            Part::Turret | Part::Barrel => !self.is_on_stand(),
            Part::Wheel(side, _) | Part::Bit(side, _) if side as usize >= self.tracks() => false,
            Part::Wheel(_, index) => match self {
                Self::Beta4a => index == WHEELS_PER_SIDE / 2,
                Self::Beta4b | Self::Code4 | Self::Code5 => index < WHEELS_PER_SIDE,
                _ => false,
            },
            Part::Bit(_, index) => index < BITS_PER_SIDE,
        }
    }
}
