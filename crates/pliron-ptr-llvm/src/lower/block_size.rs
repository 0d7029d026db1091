//! The size of a kernel's workgroups, in each vendor's way.

use pliron_ptr::function::Function;
use pliron_ptr_syntax::builtin::DenseArrayAttr;
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::{Result, error};

use super::Lowerer;
use crate::ir::attributes;

const BLOCK_SIZE: &str = "gpu.known_block_size";
/// What MLIR's own lowerings make of it, and leave beside it.
const VENDOR_SIZES: [&str; 3] = ["nvvm.maxntid", "nvvm.reqntid", "rocdl.reqd_work_group_size"];

/// Turns `gpu.known_block_size` into what the target's back end reads.
pub(super) fn state_block_size(l: &Lowerer<'_>, function: Function) -> Result<()> {
    let (ctx, op) = (&*l.ctx, function.operation());
    let Some(stated) = ir::attribute(ctx, op, BLOCK_SIZE).map(|stated| stated.clone()) else {
        return Ok(());
    };
    let sizes = DenseArrayAttr::values_of::<u16>(&*stated).filter(|sizes| !sizes.contains(&0));
    let Some(&[x, y, z]) = sizes.as_deref() else {
        return Err(
            op.blame(ctx, error!("must have three sizes from 1 to 65535 for `{BLOCK_SIZE}`"))
        );
    };
    ir::edit_attributes(ctx, op, |all| all.remove(BLOCK_SIZE));
    if VENDOR_SIZES.iter().any(|name| ir::attribute(ctx, op, name).is_some()) {
        return Ok(());
    }
    let pass_through = |key, value: String| attributes::set_default(ctx, op, key, &value);
    match l.env.target.vendor.filter(|_| function.is_kernel(ctx)) {
        None => l.env.dropped(l.location(), BLOCK_SIZE),
        Some("nvptx") => pass_through("nvvm.reqntid", format!("{x},{y},{z}"))?,
        Some(vendor) => {
            function.set_metadata(
                ctx,
                "reqd_work_group_size",
                DenseArrayAttr::integers(ctx, 32, [x, y, z]),
            );
            if vendor == "amdgpu" {
                let threads: u64 = [x, y, z].into_iter().map(u64::from).product();
                pass_through("amdgpu-flat-work-group-size", format!("{threads},{threads}"))?;
            }
        }
    }
    Ok(())
}
