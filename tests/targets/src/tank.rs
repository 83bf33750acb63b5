//! The whole tank as firmware, with its state and its worlds on the stack. Prints what it takes.

#![no_std]
#![no_main]

mod board;

use core::fmt::Write;
use core::hint::black_box;

use kinetree::Affine3;
use kinetree::lessons::tank::{BITS, Config, Input, Part, Program, Tank};

const FRAMES: u16 = 600;
const STATE: usize = size_of::<Tank>();
const BUFFER: usize = size_of::<[Affine3; BITS]>();
const _: () = assert!(STATE + BUFFER <= 12 * 1024);

/// Returns how far the tank got.
#[inline(never)]
fn drive() -> Option<f32> {
    let mut tank = Tank::new(black_box(Config::new()), black_box(Program::Code5)).ok()?;
    let mut bits = [Affine3::IDENTITY; BITS];
    for frame in 0..FRAMES {
        tank.step(black_box(Input::new().with_toggle_drive(frame == 0).with_turret_left(true)));
        black_box(tank.write_bits(&mut bits));
    }
    Some(tank.world(Part::Body)?.translation().x)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    board::run(|out| {
        assert!(
            drive().is_some_and(|x| (x - 0.01 * f32::from(FRAMES)).abs() < 1e-5),
            "the tank is in the wrong place"
        );
        let (flash, stack) = (board::flash_used(), board::stack_used());
        writeln!(
            out,
            "tank: state {STATE} B, buffer {BUFFER} B, stack with both {stack} B, flash {flash} B"
        )
    })
}
