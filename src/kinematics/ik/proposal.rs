//! One step of damped least squares, within bounds.

use super::linear::{add_product, add_scaled, dot, set_diagonal, solve_symmetric};
use super::slot::Slot;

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

/// A joint that would pass a bound stops on it, and the others make up for that.
#[inline(always)]
pub(super) fn propose(
    wish: Wish,
    slots: &mut [Slot],
    columns: &[f64],
    error: &[f64],
    normal: &mut [f64],
    [wanted, force]: [&mut [f64]; 2],
) {
    let rows = wanted.len();
    wanted.iter_mut().zip(error).for_each(|(wanted, error)| *wanted = error * wish.part);
    let lean = |slot: &Slot| match slot.rest {
        Some(rest) if wish.lean != 0.0 => (rest - slot.position) / slot.unit * wish.lean,
        _ => 0.0,
    };
    for (slot, column) in slots.iter_mut().zip(columns.chunks_exact(rows)) {
        (slot.trial, slot.is_held) = (slot.position, slot.bounds.0 == slot.bounds.1);
        if wish.lean != 0.0 && !slot.is_held {
            add_scaled(wanted, column, -lean(slot));
        }
    }
    for _ in 0..3 {
        set_diagonal(normal, rows, wish.damping);
        for (slot, column) in slots.iter().zip(columns.chunks_exact(rows)) {
            if !slot.is_held {
                add_product(normal, column, column);
            }
        }
        force.copy_from_slice(wanted);
        solve_symmetric(normal, force);
        let mut is_free = true;
        for (slot, column) in slots.iter_mut().zip(columns.chunks_exact(rows)) {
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
