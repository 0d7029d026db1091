//! SPIR-V.

use pliron_ptr_spirv::{binary, lower};

use crate::{Driver, Format};

const SPIRV: Format =
    Format::new("spirv", "spv", |ctx, module, env, _| Ok(binary::write(ctx, module, env)?))
        .read_by(|ctx, input, _| Ok(binary::read(ctx, input.bytes)?))
        .lowered_by(&[lower::CONVERT]);

pub(super) fn register(driver: Driver) -> Driver {
    driver.with_pass(lower::CONVERT).with_format(SPIRV)
}
