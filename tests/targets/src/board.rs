//! What the firmware programs share: output, exit, and the depth that the stack reached.

use core::fmt;

// Linked for its critical section, which semihosting needs.
use cortex_m as _;
use cortex_m_semihosting::{debug, heprintln, hio};

/// The linker symbols of cortex-m-rt that bound the stack, and the one after the code and the constants.
mod symbols {
    // SAFETY: only their addresses are used.
    unsafe extern "C" {
        pub static _stack_start: u32;
        pub static _stack_end: u32;
        pub static __sidata: u32;
    }
}

#[allow(dead_code, reason = "the hashed workload does not ask")]
pub fn flash_used() -> usize {
    (&raw const symbols::__sidata).addr()
}

/// The most bytes of stack used so far. Start-up paints it, so the first changed word marks the depth.
pub fn stack_used() -> usize {
    let (bottom, top) = (&raw const symbols::_stack_end, &raw const symbols::_stack_start);
    // SAFETY: every word from the bottom of the stack up to its top is RAM, and start-up has written it.
    let is_paint = |&address: &usize| unsafe { bottom.with_addr(address).read_volatile() } == cortex_m_rt::STACK_PAINT_VALUE;
    let untouched = (bottom.addr()..top.addr()).step_by(4).take_while(is_paint).count();
    // With no paint left, the stack has run into the statics.
    assert!(untouched > 0, "the stack overflowed");
    top.addr() - bottom.addr() - 4 * untouched
}

/// Runs `program` with the emulator's standard output, and ends the emulator with its outcome.
pub fn run(program: impl FnOnce(&mut hio::HostStream) -> fmt::Result) -> ! {
    let succeeded = hio::hstdout().is_ok_and(|mut out| program(&mut out).is_ok());
    stack_used();
    exit(succeeded)
}

fn exit(succeeded: bool) -> ! {
    loop {
        debug::exit(if succeeded { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE });
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
    heprintln!("{}", info.message().as_str().unwrap_or("panic"));
    exit(false)
}
