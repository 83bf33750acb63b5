//! Rows of floats on the stack, which are written one by one and read in lanes.

use core::mem::MaybeUninit;

use super::{Lanes, MAX_WIDTH};

/// Only the corner that will be read is cleared, but a write may go anywhere and needs no check for that.
#[repr(C)]
pub(crate) struct Sheet<L, const ROWS: usize, const COLUMNS: usize> {
    alignment: [L; 0],
    /// The bits of floats. As integers they are copied without the vector units, which are busy.
    cells: [[MaybeUninit<u32>; COLUMNS]; ROWS],
}

impl<L: Lanes, const ROWS: usize, const COLUMNS: usize> Sheet<L, ROWS, COLUMNS> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { alignment: [], cells: [const { [const { MaybeUninit::uninit() }; COLUMNS] }; ROWS] }
    }

    /// The first `groups` groups of lanes of no rows yet.
    #[inline(always)]
    pub fn corner(&mut self, groups: usize) -> Corner<'_, L, ROWS, COLUMNS> {
        Corner { sheet: self, rows: 0, groups: groups.min(COLUMNS / L::WIDTH) }
    }
}

/// A sheet whose first `rows` rows have been written, in their first `groups` groups of lanes.
pub(crate) struct Corner<'a, L, const ROWS: usize, const COLUMNS: usize> {
    sheet: &'a mut Sheet<L, ROWS, COLUMNS>,
    rows: usize,
    groups: usize,
}

impl<L: Lanes, const ROWS: usize, const COLUMNS: usize> Corner<'_, L, ROWS, COLUMNS> {
    /// Takes in `N` more rows, full of `value`.
    #[inline(always)]
    pub fn add_rows<const N: usize>(&mut self, value: f32) {
        for group in 0..self.groups {
            for row in self.rows..self.rows + N {
                self.store(row, group * L::WIDTH, L::splat(value));
            }
        }
        self.rows += N;
    }

    /// A column past the end of its row is in a later one.
    #[inline(always)]
    pub fn set(&mut self, row: usize, column: usize, value: f32) {
        self.sheet.cells.as_flattened_mut()[row * COLUMNS + column].write(value.to_bits());
    }

    /// [`set`](Self::set) for adjacent columns.
    #[inline(always)]
    pub fn store(&mut self, row: usize, column: usize, lanes: L) {
        let cells = &mut self.sheet.cells.as_flattened_mut()[row * COLUMNS + column..][..L::WIDTH];
        for (cell, lane) in cells.iter_mut().zip(lanes.to_quads().as_flattened()) {
            cell.write(lane.to_bits());
        }
    }

    /// Three rows from `row` on, within the corner.
    #[inline(always)]
    pub fn load(&self, row: usize, group: usize) -> [L; 3] {
        assert!(self.rows.saturating_sub(row) >= 3 && group < self.groups);
        let mut floats = [[0.0; MAX_WIDTH]; 3];
        for (floats, cells) in floats.iter_mut().zip(&self.sheet.cells[row..]) {
            for (float, cell) in floats.iter_mut().zip(&cells[group * L::WIDTH..][..L::WIDTH]) {
                // SAFETY: the cell is in the corner, so `add_rows` wrote it.
                *float = f32::from_bits(unsafe { cell.assume_init() });
            }
        }
        [L::load(&floats[0]), L::load(&floats[1]), L::load(&floats[2])]
    }
}
