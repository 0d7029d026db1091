//! What LLVM's ops compute, for [range analysis](pliron_ptr_std::range).

use pliron_llvm::ops::*;
use pliron_ptr::flow::{Index, Role, Step};
use pliron_ptr_std::arith::IntegerPredicate;
use pliron_ptr_std::computes;
use pliron_ptr_std::gpu::Dimension;
use pliron_ptr_std::range::{Arithmetic, Computes, FromFloat, Operator, Query, StatesBlockSize};

use super::call::name;
use super::intrinsic::is_in;
use crate::ir::arithmetic::{INTEGER_PREDICATE, INTEGER_PREDICATES};
use crate::ir::attributes;
use crate::metadata::{self, Operand, Store};
use crate::prelude::*;

computes! {
    AddOp => Signed(Add), SubOp => Signed(Sub), MulOp => Signed(Mul), ShlOp => Signed(Shl),
    AndOp => Signed(And), OrOp => Signed(Or), XorOp => Signed(Xor),
    SDivOp => Signed(Div), UDivOp => Unsigned(Div), SRemOp => Signed(Rem), URemOp => Unsigned(Rem),
    AShrOp => Signed(Shr), LShrOp => Unsigned(Shr),
    SExtOp | TruncOp | FreezeOp => SignedCast, ZExtOp => UnsignedCast,
    SelectOp => Select, CondBrOp => Branch,
}

attach! {
    FPToSIOp => FromFloat::Signed,
    FPToUIOp => FromFloat::Unsigned,
    ICmpOp => Computes(|ctx, op| {
        let keyword = INTEGER_PREDICATE.get(ctx, op).and_then(|own| INTEGER_PREDICATES.word(&own));
        keyword.and_then(IntegerPredicate::named).map_or(Arithmetic::Unknown, Arithmetic::Compare)
    }),
    CallOp | CallIntrinsicOp => Computes(|ctx, op| of_call(ctx, op).unwrap_or(Arithmetic::Unknown)),
    FuncOp => StatesBlockSize(required_size),
    LoadOp => Computes(|ctx, op| of_load(ctx, op).unwrap_or(Arithmetic::Unknown)),
}

const DIMENSIONS: [Dimension; 3] = [Dimension::X, Dimension::Y, Dimension::Z];

/// Each query, with the ends of the names of its intrinsics, and the functions that take a dimension.
#[rustfmt::skip]
const QUERIES: [(Query, &[&str], [&str; 2]); 5] = [
    (Query::ThreadId, &["sreg.tid", "amdgcn.workitem.id", "rocdl.workitem.id"], ["_Z12get_local_idj", "__ockl_get_local_id"]),
    (Query::BlockId, &["sreg.ctaid", "amdgcn.workgroup.id", "rocdl.workgroup.id"], ["_Z12get_group_idj", "__ockl_get_group_id"]),
    (Query::BlockDim, &["sreg.ntid", "rocdl.workgroup.dim"], ["_Z14get_local_sizej", "__ockl_get_local_size"]),
    (Query::GridDim, &["sreg.nctaid", "rocdl.grid.dim"], ["_Z14get_num_groupsj", "__ockl_get_num_groups"]),
    (Query::GlobalId, &[], ["_Z13get_global_idj", "__ockl_get_global_id"]),
];

const EXTREMES: [(&str, Arithmetic); 4] = [
    ("smin", Arithmetic::Signed(Operator::Min)),
    ("smax", Arithmetic::Signed(Operator::Max)),
    ("umin", Arithmetic::Unsigned(Operator::Min)),
    ("umax", Arithmetic::Unsigned(Operator::Max)),
];

/// Where AMDGPU keeps a workgroup's three sizes: the intrinsic that points there, and the offset.
const STORED: [(&str, i128); 2] =
    [("llvm.amdgcn.dispatch.ptr", 4), ("llvm.amdgcn.implicitarg.ptr", 12)];

/// What the intrinsic computes that has this name, in LLVM or in MLIR.
pub(crate) fn of_intrinsic(name: &str) -> Arithmetic {
    let bare = name.trim_start_matches("llvm.").trim_start_matches("intr.");
    let launch = || {
        let (stem, along) = name.rsplit_once('.')?;
        let row = QUERIES.iter().find(|row| row.1.iter().any(|end| stem.ends_with(end)))?;
        Some(Arithmetic::Launch(row.0, DIMENSIONS.into_iter().find(|it| it.name() == along)?))
    };
    let extreme = EXTREMES.iter().find(|row| is_in(bare, row.0));
    extreme.map(|row| row.1).or_else(launch).unwrap_or(Arithmetic::Unknown)
}

/// The size that a kernel's launch must have. clang also puts it on a helper that holds the kernel's
/// body, which another kernel may call.
pub(crate) fn required_size(ctx: &Context, op: Ptr<Operation>) -> Option<[u32; 3]> {
    Function::of(ctx, op).filter(|function| function.is_kernel(ctx))?;
    let sizes: Option<Vec<u32>> = match attributes::get(ctx, op, "nvvm.reqntid") {
        Some(text) => text.split(',').map(|size| size.trim().parse().ok()).collect(),
        None => {
            let mut attached = metadata::attachments(ctx, op).ok()?.into_iter();
            let (_, node) = attached.find(|(kind, _)| kind == "reqd_work_group_size")?;
            let size = |size: &Operand| match *size {
                Operand::Integer { value, .. } => value.try_into().ok(),
                _ => None,
            };
            Store::of(ctx).operands(node).iter().map(size).collect()
        }
    };
    let sizes = sizes.filter(|sizes| !sizes.is_empty() && !sizes.contains(&0))?;
    Some(std::array::from_fn(|at| sizes.get(at).copied().unwrap_or(1)))
}

fn constant(ctx: &Context, value: Value) -> Option<i128> {
    match Role::of(ctx, value.defining_op()?) {
        Role::Integer(number) => Some(number),
        _ => None,
    }
}

fn of_call(ctx: &Context, op: Ptr<Operation>) -> Option<Arithmetic> {
    let name = name(ctx, op)?;
    if name.starts_with("llvm.") {
        return Some(of_intrinsic(&name));
    }
    let query = QUERIES.iter().find(|row| row.2.contains(&name.as_str()))?.0;
    let position = usize::try_from(constant(ctx, *op.operands(ctx).first()?)?).ok()?;
    Some(Arithmetic::Launch(query, *DIMENSIONS.get(position)?))
}

fn of_load(ctx: &Context, op: Ptr<Operation>) -> Option<Arithmetic> {
    let address = op.operand(ctx, 0).defining_op()?;
    let Role::Offset(steps, _) = Role::of(ctx, address) else { return None };
    let [Step::Elements(element, index)] = steps[..] else { return None };
    let base = address.operand(ctx, 0);
    let call =
        ir::made_by::<CallOp>(ctx, base).or_else(|| ir::made_by::<CallIntrinsicOp>(ctx, base));
    let base = name(ctx, call?)?;
    let start = STORED.iter().find(|row| row.0 == base)?.1;
    let count = match index {
        Index::Known(count) => count.into(),
        Index::Value(count) => constant(ctx, count)?,
    };
    let element = integer_width(ctx, element).filter(|bits| [8, 16, 32].contains(bits))?;
    let offset = count.checked_mul((element / 8).into())?;
    let place = (0..3).position(|place| offset == start + 2 * place)?;
    (integer_width(ctx, op.result_type(ctx))? == 16)
        .then_some(Arithmetic::Launch(Query::BlockDim, DIMENSIONS[place]))
}
