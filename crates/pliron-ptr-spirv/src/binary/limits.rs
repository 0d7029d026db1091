//! What SPIR-V's specification calls its universal limits. Validators refuse a module past them.

use pliron_ptr_syntax::{ErrorKind, Result, error};
use tracel_rspirv::spirv::Op;

/// The largest bound on a module's ids.
pub(crate) const BOUND: u32 = 4_194_303;

/// How deep selections and loops nest at most.
pub(super) const CONSTRUCTS: usize = 1023;

pub(super) const GLOBAL_VARIABLES: usize = 65_535;
pub(super) const LOCAL_VARIABLES: usize = 524_287;

/// Checks the words of an instruction, counted with the first.
pub(super) fn check_length(op: Op, length: usize) -> Result<()> {
    let (fixed, most, what) = match op {
        Op::TypeFunction => (3, 255, "parameters"),
        Op::TypeStruct => (2, 16_383, "members"),
        Op::AccessChain | Op::InBoundsAccessChain => (4, 255, "indices"),
        _ => (0, u16::MAX.into(), "words"),
    };
    let count = length - fixed;
    if count > most {
        return Err(error!("needs an Op{op:?} of {count} {what}, but SPIR-V's limit is {most}")
            .of_kind(ErrorKind::Limit(most as u64)));
    }
    Ok(())
}
