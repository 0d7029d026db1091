//! How pointers [flow](pliron_ptr::flow) through these ops.

use pliron::builtin::types::FunctionType;
use pliron_ptr::flow::{
    Aligned, Castable, Extent, Flow, Index, Integers, Linkage, Linked, NoSync, Pure, Tie,
};
use pliron_ptr_syntax::builtin::{DenseAttr, VerbatimAttr};

use crate::arith::*;
use crate::func::C_INTERFACE;
use crate::func::LINKAGE;
use crate::prelude::*;
use crate::{affine, cf, func, gpu, memref, scf};

attach! {
    func::FuncOp => Linked {
        linkage,
        set_results: |ctx, op, results| {
            let inputs = Function::of(ctx, op).map(|function| function.inputs(ctx)).unwrap_or_default();
            func::TYPE.set(ctx, op, TypeAttr::new(FunctionType::get(ctx, inputs, results).into()));
        },
        adopt_clone: |ctx, op| {
            func::VISIBILITY.set(ctx, op, StringAttr::from("private"));
            // Lowering makes even a private function external, unless it says otherwise.
            ir::edit_attributes(ctx, op, |all| {
                all.remove(C_INTERFACE);
                all.insert(LINKAGE, VerbatimAttr::new(LINKAGE, "internal"));
            });
        },
        finish: |_, _, _| {},
    },
    func::FuncOp => Integers {
        constant: |ctx, value| ConstantOp::new(ctx, value).get_operation(),
        add: |ctx, a, b| AddIOp::new(ctx, a, b).get_operation(),
    },
    func::CallOp => Flow(|_, _| Role::Call),
    func::ReturnOp => Flow(|_, _| Role::Return),

    cf::BranchOp | cf::CondBranchOp | cf::SwitchOp => Flow(|_, _| Role::Branch),
    scf::IfOp => Flow(choice),
    scf::ForOp => Flow(counted_loop),
    scf::WhileOp => Flow(|ctx, op| {
        let Some((condition, next)) = end(ctx, op, 0).zip(end(ctx, op, 1)) else { return Role::Unknown };
        let before = ties(&[(op, 0), (next, 0)], &[&arguments(ctx, op, 0)]);
        Role::Forward([before, ties(&[(condition, 1)], &[&arguments(ctx, op, 1), &op.results(ctx)])].concat())
    }),

    ConstantOp | IndexConstantOp | pliron::builtin::ops::ConstantOp => Flow(constant),
    MulIOp => Flow(|_, _| Role::Product),
    SelectOp => Flow(|ctx, op| Role::forward(ctx, op, 1..3)),
    cf::AssertOp => NoSync(|_, _| true),
    gpu::BarrierOp => Flow(|_, _| Role::Barrier),

    memref::MemRefType => Castable {
        in_space: None,
        cast: |ctx, value, ty| memref::MemorySpaceCastOp::new(ctx, value, ty).get_operation(),
    },
    memref::AllocaOp => Flow(alloca),
    memref::LoadOp => Flow(|_, _| Role::Access { extent: Extent::Element, stored: None, is_volatile: false }),
    memref::StoreOp => Flow(|_, _| Role::Access { extent: Extent::Element, stored: Some(0), is_volatile: false }),
    memref::DimOp => Flow(|_, _| Role::Inspect),
    memref::CastOp | memref::SubViewOp | memref::ReinterpretCastOp => Flow(|ctx, op| Role::forward(ctx, op, [0])),
    memref::GetGlobalOp | memref::GetGlobalPtrOp => Flow(|_, _| Role::Symbol),
    memref::GlobalOp => Aligned(|ctx, op| Operation::get_op::<memref::GlobalOp>(op, ctx)?.alignment(ctx)),
}

// A `while` is left out, since it may never end.
attach! {
    AddIOp | SubIOp | MulIOp | ShLIOp | DivSIOp | DivUIOp | ShRSIOp | ShRUIOp | CeilDivSIOp | CeilDivUIOp
    | FloorDivSIOp | RemSIOp | RemUIOp | AndIOp | OrIOp | XOrIOp | MaxSIOp | MaxUIOp | MinSIOp | MinUIOp
    | MulSIExtendedOp | MulUIExtendedOp | AddUIExtendedOp | AddFOp | SubFOp | MulFOp | DivFOp | RemFOp
    | MaximumFOp | MinimumFOp | MaxNumFOp | MinNumFOp | NegFOp | ConstantOp | IndexConstantOp | CmpIOp
    | CmpFOp | SelectOp | ExtSIOp | ExtUIOp | TruncIOp | ExtFOp | TruncFOp | SIToFPOp | UIToFPOp
    | FPToSIOp | FPToUIOp | IndexCastOp | IndexCastUIOp | BitcastOp
    | func::ConstantOp | scf::IfOp | scf::ForOp | scf::YieldOp
    | gpu::ThreadIdOp | gpu::BlockIdOp | gpu::BlockDimOp | gpu::GridDimOp | gpu::GlobalIdOp
    | memref::AllocaOp | memref::DimOp | memref::CastOp | memref::MemorySpaceCastOp | memref::SubViewOp
    | memref::ReinterpretCastOp | memref::GetGlobalOp | memref::GetGlobalPtrOp => Pure,
}

/// The linkage that a function is lowered with. As in MLIR, `private` alone leaves it external.
fn linkage(ctx: &Context, op: Ptr<Operation>) -> Linkage {
    let Some(stated) = ir::attribute(ctx, op, LINKAGE) else { return Linkage::Exported };
    let text = pliron_ptr_syntax::print::show_attr(ctx, &**stated);
    match Linkage::named(text.split(['<', '>']).nth(1).unwrap_or_default().trim_matches('"')) {
        Linkage::Internal if ir::attribute(ctx, op, C_INTERFACE).is_some() => Linkage::Exported,
        linkage => linkage,
    }
}

fn constant(ctx: &Context, op: Ptr<Operation>) -> Role {
    let is_zero = || constant_value(ctx, op)?.downcast_ref().map(DenseAttr::is_zero);
    match constant_integer(ctx, op.result(ctx)) {
        Some(number) => Role::Integer(number),
        None if is_zero() == Some(true) => Role::Null,
        None => Role::Unknown,
    }
}

/// The role of an op whose results are what one of its blocks yields.
pub(crate) fn choice(ctx: &Context, op: Ptr<Operation>) -> Role {
    let ends = ir::blocks(ctx, op).into_iter().filter_map(|block| block.deref(ctx).get_tail());
    let ends: Vec<_> = ends.filter(|&end| is_yield(ctx, end)).map(|end| (end, 0)).collect();
    Role::Forward(ties(&ends, &[&op.results(ctx)]))
}

pub(crate) fn is_yield(ctx: &Context, op: Ptr<Operation>) -> bool {
    Operation::is_op::<scf::YieldOp>(op, ctx) || Operation::is_op::<affine::YieldOp>(op, ctx)
}

/// The role of a loop whose last operands are the first of the values that it carries.
pub(crate) fn counted_loop(ctx: &Context, op: Ptr<Operation>) -> Role {
    let results = op.results(ctx);
    let initial = (op, op.deref(ctx).get_num_operands() - results.len());
    let sources: Vec<_> =
        [initial].into_iter().chain(end(ctx, op, 0).map(|end| (end, 0))).collect();
    Role::Forward(ties(&sources, &[&arguments(ctx, op, 0)[1..], &results]))
}

/// The terminator of a region of one block.
fn end(ctx: &Context, op: Ptr<Operation>, region: usize) -> Option<Ptr<Operation>> {
    op.entry(ctx, region)?.deref(ctx).get_tail()
}

fn arguments(ctx: &Context, op: Ptr<Operation>, region: usize) -> ir::Values {
    op.entry(ctx, region).map(|block| ir::arguments(ctx, block)).unwrap_or_default()
}

/// Ties lists of operands, each given by its op and first position, to lists of values, one by one.
fn ties(sources: &[(Ptr<Operation>, usize)], values: &[&[Value]]) -> Vec<Tie> {
    let tie = |at| Tie {
        sources: sources.iter().map(|&(op, first)| (op, first + at)).collect(),
        values: values.iter().map(|list| list[at]).collect(),
    };
    (0..values[0].len()).map(tie).collect()
}

fn alloca(ctx: &Context, op: Ptr<Operation>) -> Role {
    let Some(ty) = ir::downcast::<memref::MemRefType>(ctx, op.result_type(ctx)) else {
        return Role::Unknown;
    };
    let count = ty
        .sizes()
        .iter()
        .try_fold(1i64, |count, &size| count.checked_mul(size).filter(|_| size >= 0));
    let count = count.filter(|_| ty.layout().is_none()).map(Index::Known);
    Role::Stack(ty.element(), count, memref::ALIGNMENT.get(ctx, op))
}
