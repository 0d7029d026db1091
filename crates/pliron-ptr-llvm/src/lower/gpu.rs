//! Thread indices, barriers and the size of a kernel's workgroups, which the vendor provides.

use pliron_llvm::ops::{AddOp, CallIntrinsicOp, MulOp, ZExtOp};
use pliron_ptr::function::RES_ATTRS;
use pliron_ptr_std::gpu::{self, Dimension};
use pliron_ptr_syntax::builtin::{DenseArrayAttr, IndexAttr, VerbatimAttr};

use super::vendor::{self, Query, Vendor};
use super::{Lowerer, Lowering};
use crate::ir::parameter_attribute::RANGE;
use crate::prelude::*;

/// What MLIR's own lowerings make of a stated size, and leave beside it.
const LOWERED_BLOCK_SIZES: [&str; 3] =
    ["nvvm.maxntid", "nvvm.reqntid", "rocdl.reqd_work_group_size"];

attach! {
    gpu::ThreadIdOp => Lowering(|l| lower_query(l, Query::ThreadId)),
    gpu::BlockIdOp => Lowering(|l| lower_query(l, Query::BlockId)),
    gpu::BlockDimOp => Lowering(|l| lower_query(l, Query::BlockDim)),
    gpu::GridDimOp => Lowering(|l| lower_query(l, Query::GridDim)),
    gpu::GlobalIdOp => Lowering(|l| lower_query(l, Query::GlobalId)),
    gpu::BarrierOp => Lowering(|l| {
        let barrier = l.vendor()?.barrier(l)?;
        l.replace_with(barrier)
    }),
}

fn lower_query(l: &mut Lowerer<'_>, query: Query) -> Result<()> {
    let dimension = Dimension::of(l.ctx, l.op).expect("a verified op has its dimension");
    let value = ask(l, query, dimension)?;
    gpu::UPPER_BOUND.clear(l.ctx, l.op);
    l.replace(&[value])
}

/// The answer as an `index`.
fn ask(l: &mut Lowerer<'_>, query: Query, dimension: Dimension) -> Result<Value> {
    let (vendor, size) = (l.vendor()?, known_size(l, query, dimension));
    match (query, size) {
        (Query::BlockDim, Some(size)) => return l.integer(l.result_type(), size.into()),
        (Query::ThreadId, Some(1)) => return l.integer(l.result_type(), 0),
        _ => {}
    }
    match vendor.query(l, query, dimension)? {
        Some(answer) => {
            state_range(l, query, answer, size);
            Ok(l.resize::<ZExtOp>(answer, l.result_type()))
        }
        None if query == Query::GlobalId => {
            let [block, size, thread] = [Query::BlockId, Query::BlockDim, Query::ThreadId]
                .map(|part| ask(l, part, dimension));
            let first = l.binary::<MulOp>(block?, size?);
            Ok(l.binary::<AddOp>(first, thread?))
        }
        None => Err(l.no_form()),
    }
}

/// The size of a block or of the grid, whichever `query` is about, if the `gpu.func` stated it.
fn known_size(l: &Lowerer<'_>, query: Query, dimension: Dimension) -> Option<i64> {
    let name = match query {
        Query::ThreadId | Query::BlockDim => "known_block_size",
        Query::BlockId | Query::GridDim => "known_grid_size",
        _ => return None,
    };
    let ctx = &*l.ctx;
    let mut around = core::iter::successors(Some(l.op), |op| op.deref(ctx).get_parent_op(ctx));
    let function = around.find(|&op| Function::of(ctx, op).is_some())?;
    let sizes = DenseArrayAttr::values_of::<i64>(&**ir::attribute(ctx, function, name)?)?;
    sizes.get(dimension as usize).copied().filter(|&size| size > 0)
}

/// Tells LLVM what bounds an answer that is a register's: the op's own hint, or the known `size`.
fn state_range(l: &Lowerer<'_>, query: Query, answer: Value, size: Option<i64>) {
    let ctx = &*l.ctx;
    // The hint of a global id is none of its parts'.
    let is_part = Operation::is_op::<gpu::GlobalIdOp>(l.op, ctx);
    let hint = gpu::UPPER_BOUND.get::<IndexAttr>(ctx, l.op).filter(|_| !is_part);
    if let Some(bound) = hint.map(|hint| hint.0).or(size)
        && (1..i64::from(i32::MAX)).contains(&bound)
        && let Some(call) = ir::made_by::<CallIntrinsicOp>(ctx, answer)
        && l.type_of(answer) == l.integer_type(32)
    {
        let least = i64::from(matches!(query, Query::BlockDim | Query::GridDim));
        let range = VerbatimAttr::new(RANGE, &format!("i32, {least}, {}", bound + least));
        let mut facts = DictionaryAttr::default();
        facts.insert("llvm.range", range);
        RES_ATTRS.set(ctx, call, VecAttr(vec![facts.into()]));
    }
}

impl Lowerer<'_> {
    fn vendor(&self) -> Result<&'static dyn Vendor> {
        vendor::of(&self.env.target).ok_or_else(|| {
            self.no_form()
                .with_help("choose an NVPTX, AMDGPU or OpenCL SPIR-V target with `--target`")
        })
    }

    fn no_form(&self) -> Diagnostic {
        self.op.blame(self.ctx, error!("has no form in LLVM IR for {}", self.env.target))
    }

    /// Gives a kernel OpenCL's `!reqd_work_group_size`.
    pub(crate) fn require_block_size(&self, kernel: Function, size: [u16; 3]) {
        let size = DenseArrayAttr::integers(self.ctx, 32, size);
        kernel.set_metadata(self.ctx, "reqd_work_group_size", size);
    }
}

/// Turns `gpu.known_block_size` and its kin into what the target's back end reads.
pub(super) fn lower_block_size(l: &Lowerer<'_>, function: Function) -> Result<()> {
    let (ctx, op) = (&*l.ctx, function.operation());
    ir::edit_attributes(ctx, op, |all| all.retain(|name| !gpu::LAUNCH_HINTS.contains(&name)));
    let has = |name: &&str| ir::attribute(ctx, op, name).is_some();
    let is_portable = |name: &&str| !LOWERED_BLOCK_SIZES.contains(name);
    let Some(name) = gpu::BLOCK_SIZE_ATTRIBUTES.into_iter().filter(is_portable).find(has) else {
        return Ok(());
    };
    let Some(size) = gpu::block_size(ctx, op).map_err(|problem| op.blame(ctx, problem))? else {
        return Ok(());
    };
    let [Ok(x), Ok(y), Ok(z)] = size.map(u16::try_from) else {
        return Err(op.blame(ctx, error!("must have sizes from 1 to 65535 in `{name}`")));
    };
    ir::edit_attributes(ctx, op, |all| all.remove(name));
    match vendor::of(&l.env.target).filter(|_| function.is_kernel(ctx)) {
        _ if LOWERED_BLOCK_SIZES.iter().any(has) => {}
        Some(vendor) => vendor.set_block_size(l, function, [x, y, z])?,
        None => l.env.dropped(l.location(), name),
    }
    Ok(())
}
