//! What [`--check-bounds`](pliron_ptr_std::bounds) needs of LLVM's ops and types.

use pliron::builtin::attributes::BoolAttr;
use pliron_llvm::attributes::{
    InsertExtractValueIndicesAttr as Position, IntegerOverflowFlagsAttr,
};
use pliron_llvm::ops::*;
use pliron_llvm::types::PointerType;
use pliron_ptr::Rewriter;
use pliron_ptr::flow::Promises;
use pliron_ptr_std::bounds::{Allocated, Allocation, Footprint, LlvmLike, ThreadLocal, Zero};
use pliron_ptr_std::func;

use super::call::name;
use super::sync::is_no_sync;
use crate::ir::address::{self, VectorGepOp, type_in};
use crate::ir::atomic::AnyRmwOp;
use crate::ir::{aggregate, arithmetic, attributes, cast, global, types};
use crate::prelude::*;

attach! {
    AtomicRmwOp | AnyRmwOp | AtomicCmpxchgOp => Footprint::Value,
    CallOp | CallIntrinsicOp => Footprint::Lanes,
    CallOp | CallIntrinsicOp => ThreadLocal(|ctx, op| name(ctx, op).is_some_and(|name| is_thread_local(&name))),
    GlobalOp => Allocated(|ctx, op| {
        let ty = type_in(ctx, op, &global::TYPE);
        Some(Allocation { ty, count: 1, may_go_on: global::is_declaration(ctx, op) && is_open_ended(ctx, ty) })
    }),
    PointerType | StructType | ArrayType => Zero(|ctx, ty| ZeroOp::new(ctx, ty).get_operation()),
    FuncOp | AtomicCmpxchgOp => LlvmLike { pointer: types::pointer, record: types::record, pack, member },

    AddOp | SubOp | MulOp | ShlOp => Promises(|ctx, op| arithmetic::OVERFLOW.set(ctx, op, IntegerOverflowFlagsAttr { nsw: false, nuw: false })),
    UDivOp | SDivOp | LShrOp | AShrOp => Promises(|ctx, op| arithmetic::EXACT.clear(ctx, op)),
    OrOp => Promises(|ctx, op| arithmetic::DISJOINT.clear(ctx, op)),
    ICmpOp => Promises(|ctx, op| arithmetic::SAME_SIGN.clear(ctx, op)),
    TruncOp => Promises(|ctx, op| cast::TRUNCATION_OVERFLOW.clear(ctx, op)),
    ZExtOp => Promises(|ctx, op| cast::NON_NEGATIVE.set(ctx, op, BoolAttr::new(false))),
    GetElementPtrOp | VectorGepOp => Promises(|ctx, op| address::NO_WRAP.clear(ctx, op)),
    FuncOp | CallOp | func::FuncOp => Promises(forget_effects),
}

/// Parts of the names of the intrinsics that order no memory, but pass values between lanes.
const ACROSS_LANES: [&str; 7] = [".ballot", ".ds.", "lane", ".match", ".redux", ".shfl", ".vote"];

/// Whether the intrinsic or builtin `name` has nothing to do with other threads.
pub(crate) fn is_thread_local(name: &str) -> bool {
    is_no_sync(name) && !ACROSS_LANES.iter().any(|part| name.contains(part))
}

/// Whether a declaration of this type may stand for more: a scalar marks a place, as `_sdata` does,
/// and a struct may end in a flexible array.
fn is_open_ended(ctx: &Context, ty: TypeHandle) -> bool {
    let last =
        |&ty: &TypeHandle| types::member(ctx, ty, types::member_count(ctx, ty)?.checked_sub(1)?);
    types::member_count(ctx, ty).is_none()
        || std::iter::successors(Some(ty), last).any(|ty| types::member_count(ctx, ty) == Some(0))
}

/// The function may now trap, or write the failure record.
fn forget_effects(ctx: &Context, op: Ptr<Operation>) {
    for name in ["memory", "readnone", "readonly", "argmemonly", "speculatable", "willreturn"] {
        attributes::remove(ctx, op, name);
    }
    ir::edit_attributes(ctx, op, |all| {
        all.retain(|name| !["memory_effects", "llvm.readnone"].contains(&name))
    });
}

fn pack(rewriter: &mut Rewriter<'_>, ty: TypeHandle, members: &[Value]) -> Value {
    let empty = rewriter.value(|ctx| PoisonOp::new(ctx, ty));
    members.iter().zip(0..).fold(empty, |container, (&member, at)| {
        let mut op = OpBuilder::new::<InsertValueOp>();
        op.operands(&[container, member]).set(
            rewriter.ctx,
            &aggregate::INSERTED,
            Position(vec![at]),
        );
        rewriter.build(&mut op).result(rewriter.ctx)
    })
}

fn member(rewriter: &mut Rewriter<'_>, container: Value, at: u32) -> Value {
    let mut op = OpBuilder::new::<ExtractValueOp>();
    op.operands(&[container]).set(rewriter.ctx, &aggregate::EXTRACTED, Position(vec![at]));
    rewriter.build(&mut op).result(rewriter.ctx)
}
