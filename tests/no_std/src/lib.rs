//! Checks that the core, with every feature enabled, does not link `std`. `make lint` compiles this crate for wasm32.
//!
//! `std` defines a panic handler, so linking it makes the handler below fail with E0152 (duplicate lang item `panic_impl`).

#![no_std]
// A host build of the whole workspace enables the `std` features of shared dependencies.
#![cfg(target_family = "wasm")]

use core::arch::wasm32;
use core::panic::PanicInfo;

// The compiler loads a dependency only if the source refers to it.
use partition_lab_core as _;

#[panic_handler]
fn handle_panic(_: &PanicInfo) -> ! {
    wasm32::unreachable()
}
