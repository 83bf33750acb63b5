//! Hands the workload's report to the embedder, a byte at a time.

#![no_std]

// The lane type is private, so its source is compiled in here to be checked on this target.
#[allow(dead_code, unused_imports, reason = "the lanes use only its square root")]
#[path = "../../../src/float.rs"]
mod float;
#[path = "../../../src/simd/tests/operations.rs"]
mod operations;
#[allow(dead_code, reason = "only the lane operations are used")]
#[path = "../../../src/simd/mod.rs"]
mod simd;
#[path = "../../determinism/workload/mod.rs"]
mod workload;

use core::fmt::{self, Write};

#[link(wasm_import_module = "host")]
// SAFETY: wasm.mjs supplies a function with this signature, which touches no memory.
unsafe extern "C" {
    safe fn put(byte: u32);
}

struct Host;

impl Write for Host {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| put(byte.into()));
        Ok(())
    }
}

// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn report() -> bool {
    operations::check();
    workload::report(&mut Host).is_ok()
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}
