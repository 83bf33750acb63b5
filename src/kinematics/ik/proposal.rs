//! One step of damped least squares, within bounds.

use super::linear::{add_scaled, dot, set_product, solve_symmetric};
use super::slot::Slot;
use crate::simd::lanes_f64::Lanes;
use crate::simd::{self, Kernel};

/// What one step is asked to do.
#[derive(Clone, Copy)]
pub(super) struct Wish {
    /// Of the error, to remove.
    pub part: f64,
    /// Of each joint's way to its rest, as far as that adds no error.
    pub lean: f64,
    pub damping: f64,
    /// Whether only the ranges hold a joint back, and bounds are left to the caller.
    pub is_paced: bool,
}

/// Sets the slots' trial positions.
pub(super) struct Proposal<'a> {
    pub wish: Wish,
    pub slots: &'a mut [Slot],
    pub columns: &'a [f64],
    pub error: &'a [f64],
    pub matrix: &'a mut [f64],
    pub vectors: [&'a mut [f64]; 2],
}

impl Kernel for Proposal<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: simd::Lanes>(self) {
        let Self { wish, slots, columns, error, matrix, vectors } = self;
        if simd::IS_VECTOR_TARGET && error.len() == 6 {
            propose::<L::Double>(
                wish,
                slots,
                columns,
                error,
                &mut [0.0; 36],
                [&mut [0.0; 6], &mut [0.0; 6]],
            );
        } else {
            propose::<L::Double>(wish, slots, columns, error, matrix, vectors);
        }
    }
}

/// A joint that would pass a bound stops on it, and the others make up for that.
#[inline(always)]
fn propose<L: Lanes>(
    wish: Wish,
    slots: &mut [Slot],
    columns: &[f64],
    error: &[f64],
    normal: &mut [f64],
    [wanted, force]: [&mut [f64]; 2],
) {
    let rows = wanted.len();
    for i in 0..rows {
        wanted[i] = error[i] * wish.part;
    }
    let lean = |slot: &Slot| match slot.rest {
        Some(rest) if wish.lean != 0.0 => (rest - slot.position) / slot.unit * wish.lean,
        _ => 0.0,
    };
    for (index, slot) in slots.iter_mut().enumerate() {
        let column = &columns[index * rows..][..rows];
        (slot.trial, slot.is_held) = (slot.position, slot.bounds.0 == slot.bounds.1);
        if wish.lean != 0.0 && !slot.is_held {
            add_scaled(wanted, column, -lean(slot));
        }
    }
    for _ in 0..3 {
        set_product::<L>(
            normal,
            rows,
            [columns; 2],
            |slot| !slots[slot].is_held,
            true,
            wish.damping,
        );
        force.copy_from_slice(wanted);
        solve_symmetric(normal, force);
        let mut is_free = true;
        for (index, slot) in slots.iter_mut().enumerate() {
            let column = &columns[index * rows..][..rows];
            if slot.is_held {
                continue;
            }
            let (low, high) = if wish.is_paced { slot.range } else { slot.bounds };
            slot.trial = slot.position + (dot(column, force) + lean(slot)) * slot.unit;
            if slot.trial < low || slot.trial > high {
                slot.trial = if slot.trial < low { low } else { high };
                add_scaled(wanted, column, lean(slot) - (slot.trial - slot.position) / slot.unit);
                (slot.is_held, is_free) = (true, false);
            }
        }
        if is_free {
            return;
        }
    }
}
