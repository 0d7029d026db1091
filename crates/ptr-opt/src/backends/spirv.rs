//! SPIR-V.

use pliron_ptr_spirv::{CONVERT, LOWERING, MAX_PUSH_CONSTANTS, default_target, read, write};

use crate::{Driver, Format};

const SPIRV: Format = Format::new("spirv", "spv", |ctx, module, env, _| write(ctx, module, env))
    .read_by(|ctx, input, _| read(ctx, input.bytes))
    .lowered_by(LOWERING)
    .with_default_target(default_target);

pub(super) fn register(driver: Driver) -> Driver {
    driver.with_pass(CONVERT).with_switch(MAX_PUSH_CONSTANTS).with_format(SPIRV)
}
