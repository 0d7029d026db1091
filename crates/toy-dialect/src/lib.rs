//! A small dialect on pliron-ptr: read-only memory, slices, and a pass that keeps indices in bounds.

mod clamp;
mod ops;
mod rom;
mod slice;

/// All of `ptr-opt`, and the toy's pass and target. Ops, types and attributes register themselves.
pub fn driver() -> ptr_opt::Driver {
    ptr_opt::Driver::new("toy-opt").with_pass(clamp::CLAMP_INDICES).with_target(rom::board())
}
