//! The memory that inverse kinematics works in. It carries nothing from one call to the next.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::linkage::Stage;
use super::slot::Slot;
use super::target::Target;
use crate::kinematics::ChainError;
use crate::math::DAffine3;

/// Each part may be longer than the call needs.
pub(crate) struct Room<'a> {
    pub(super) stages: &'a mut [Stage],
    pub(super) poses: &'a mut [DAffine3],
    pub(super) slots: &'a mut [Slot],
    pub(super) targets: &'a mut [Target],
    /// For two Jacobians, a square matrix, and four vectors.
    pub(super) numbers: [&'a mut [f64]; 3],
}

pub(crate) trait HasRoom {
    fn room(&mut self, links: usize, goals: usize) -> Result<Room<'_>, ChainError>;
}

/// Memory for a robot's inverse kinematics. It grows in the first call, so a loop that keeps it allocates nothing.
///
/// It holds no state, and serves any robot.
#[cfg(feature = "alloc")]
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    stages: Vec<Stage>,
    poses: Vec<DAffine3>,
    slots: Vec<Slot>,
    targets: Vec<Target>,
    numbers: Vec<f64>,
}

#[cfg(feature = "alloc")]
impl Workspace {
    /// The most goals that one call takes. Its time grows with their cube.
    const MOST_GOALS: usize = 256;

    /// One that has not yet allocated.
    pub const fn new() -> Self {
        Self {
            stages: Vec::new(),
            poses: Vec::new(),
            slots: Vec::new(),
            targets: Vec::new(),
            numbers: Vec::new(),
        }
    }
}

#[cfg(feature = "alloc")]
impl HasRoom for Workspace {
    fn room(&mut self, links: usize, goals: usize) -> Result<Room<'_>, ChainError> {
        let too_small = ChainError::WorkspaceTooSmall { links, goals };
        let rows = 6 * Some(goals).filter(|&goals| goals <= Self::MOST_GOALS).ok_or(too_small)?;
        let length = rows.checked_mul(2 * links + rows + 4).ok_or(too_small)?;
        let Self { stages, poses, slots, targets, numbers } = self;
        stages.resize(links, Stage::EMPTY);
        poses.resize(links, DAffine3::IDENTITY);
        slots.resize(links, Slot::EMPTY);
        targets.resize(goals, Target::EMPTY);
        numbers.resize(length, 0.0);
        let (columns, rest) = numbers.split_at_mut(2 * links * rows);
        let (matrix, vectors) = rest.split_at_mut(rows * rows);
        Ok(Room { stages, poses, slots, targets, numbers: [columns, matrix, vectors] })
    }
}

/// Memory for the inverse kinematics of a robot of up to `LINKS` links with up to `GOALS` goals, with no allocator.
///
/// It holds no state, and can lie on the stack or in a static.
#[derive(Clone, Debug)]
pub struct FixedWorkspace<const LINKS: usize, const GOALS: usize> {
    stages: [Stage; LINKS],
    poses: [DAffine3; LINKS],
    slots: [Slot; LINKS],
    targets: [Target; GOALS],
    columns: [[[f64; 12]; GOALS]; LINKS],
    matrix: [[[f64; 36]; GOALS]; GOALS],
    vectors: [[f64; 24]; GOALS],
}

impl<const LINKS: usize, const GOALS: usize> FixedWorkspace<LINKS, GOALS> {
    /// A new one.
    pub const fn new() -> Self {
        Self {
            stages: [Stage::EMPTY; LINKS],
            poses: [DAffine3::IDENTITY; LINKS],
            slots: [Slot::EMPTY; LINKS],
            targets: [Target::EMPTY; GOALS],
            columns: [[[0.0; 12]; GOALS]; LINKS],
            matrix: [[[0.0; 36]; GOALS]; GOALS],
            vectors: [[0.0; 24]; GOALS],
        }
    }
}

impl<const LINKS: usize, const GOALS: usize> Default for FixedWorkspace<LINKS, GOALS> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const LINKS: usize, const GOALS: usize> HasRoom for FixedWorkspace<LINKS, GOALS> {
    fn room(&mut self, links: usize, goals: usize) -> Result<Room<'_>, ChainError> {
        if links > LINKS || goals > GOALS {
            return Err(ChainError::WorkspaceTooSmall { links, goals });
        }
        let Self { stages, poses, slots, targets, columns, matrix, vectors } = self;
        let numbers = [
            columns.as_flattened_mut().as_flattened_mut(),
            matrix.as_flattened_mut().as_flattened_mut(),
            vectors.as_flattened_mut(),
        ];
        Ok(Room { stages, poses, slots, targets, numbers })
    }
}
