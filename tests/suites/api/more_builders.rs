//! The ops of `affine`, `index` and `ub`, the collectives, and those that make or reshape memory, built from Rust.

use pliron::basic_block::BasicBlock;
use pliron::context::{Context, Ptr};
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron_ptr::dialect::Alignment;
use pliron_ptr::pass::Env;
use pliron_ptr::syntax::builtin::{integer_attr, integer_type};
use pliron_ptr::syntax::ir::{self, OpExt};
use pliron_ptr::syntax::parse::{self, Options, Source};
use pliron_ptr::target::Target;
use pliron_ptr::{Rewriter, verify};
use pliron_ptr_std::affine::{self, AffineMap};
use pliron_ptr_std::{UnrealizedCastOp, arith, collective, index, memref, scf, ub};

const FRAME: &str =
    "func.func @f(%i: index, %x: f32, %m: memref<8xf32>, %bytes: memref<?xi8>) { return }";

/// A verified module that has each of them.
pub(super) fn module(ctx: &mut Context) -> Ptr<Operation> {
    let env = Env::new(Target::default());
    let module = parse::module(ctx, Source::new("frame", FRAME), Options::default()).unwrap();
    let function = module.get_operation().entry(ctx, 0).unwrap().deref(ctx).get_head().unwrap();
    let entry = function.entry(ctx, 0).unwrap();
    let [i, x, m, bytes] = ir::arguments(ctx, entry)[..] else { unreachable!() };
    let [number, signed, float, row, grid, base, pointer] =
        ["index", "si32", "f32", "memref<8xf32>", "memref<2x4xf32>", "memref<f32>", "!ptr.ptr<0>"]
            .map(|text| parse::ty(ctx, text).unwrap());
    let same = parse::attribute(ctx, "affine_map<(i) -> (i)>").unwrap();
    let same = || same.downcast_ref::<AffineMap>().unwrap().clone();
    let (end, sixteen) = (entry.deref(ctx).get_tail().unwrap(), Alignment::new(16).unwrap());
    let mut b = Rewriter::before(ctx, &env, end);

    let word =
        b.value(|ctx| arith::ConstantOp::new(ctx, integer_attr(ctx, integer_type(ctx, 32), 1)));
    b.add(collective::LaneIdOp::new);
    b.add(collective::SubgroupIdOp::new);
    b.add(collective::SubgroupSizeOp::new);
    b.add(collective::NumSubgroupsOp::new);
    b.add(collective::DynamicSharedMemoryOp::new);
    b.add(|ctx| collective::ShuffleOp::new(ctx, collective::ShuffleMode::Up, x, word, word));
    b.add(|ctx| {
        let sum = collective::SubgroupReduceOp::new(ctx, collective::Reduction::Add, x);
        sum.with_cluster_size(ctx, Some(4)).with_uniform(ctx, true)
    });
    let first = b.add(|ctx| collective::AllReduceOp::new(ctx, None, x));
    let region = first.deref(b.ctx).get_region(0);
    let block = BasicBlock::new(b.ctx, None, vec![float; 2]);
    block.insert_at_back(region, b.ctx);
    b.inside(block, |b| {
        b.add(|ctx| collective::YieldOp::new(ctx, &ir::arguments(ctx, block)[..1]))
    });

    macro_rules! binary {
        ($($op:ident)+) => {$(b.add(|ctx| index::$op::new(ctx, i, i));)+};
    }
    binary!(AddOp SubOp MulOp DivSOp DivUOp CeilDivSOp CeilDivUOp FloorDivSOp RemSOp RemUOp MaxSOp
        MaxUOp MinSOp MinUOp ShlOp ShrSOp ShrUOp AndOp OrOp XOrOp);
    b.add(|ctx| index::CmpOp::new(ctx, arith::IntegerPredicate::Ult, i, i));
    b.add(|ctx| index::CastSOp::new(ctx, i, signed));
    b.add(|ctx| index::CastUOp::new(ctx, i, signed));
    b.add(index::SizeOfOp::new);
    b.add(|ctx| index::BoolConstantOp::new(ctx, false));
    b.add(|ctx| ub::PoisonOp::new(ctx, float));
    b.add(|ctx| UnrealizedCastOp::new(ctx, &[i], &[signed]));

    b.add(|ctx| affine::ApplyOp::new(ctx, same(), &[i]));
    b.add(|ctx| affine::MinOp::new(ctx, same(), &[i]));
    b.add(|ctx| affine::MaxOp::new(ctx, same(), &[i]));
    b.add(|ctx| affine::LoadOp::new(ctx, same(), m, &[i]));
    b.add(|ctx| affine::StoreOp::new(ctx, same(), x, m, &[i]));

    let heap =
        b.value(|ctx| memref::AllocOp::new(ctx, row, &[]).with_alignment(ctx, Some(sixteen)));
    b.add(|ctx| memref::CopyOp::new(ctx, m, heap));
    b.add(|ctx| memref::DeallocOp::new(ctx, heap));
    let raw = b.value(|ctx| memref::AllocPtrOp::new(ctx, i, pointer));
    b.add(|ctx| memref::AssumeAlignmentPtrOp::new(ctx, raw, sixteen));
    b.add(|ctx| memref::DeallocPtrOp::new(ctx, raw));
    let split = b.value(|ctx| memref::ExpandShapeOp::new(ctx, m, &[2], &[], grid));
    b.add(|ctx| memref::CollapseShapeOp::new(ctx, split, &[2], row));
    b.add(|ctx| memref::TransposeOp::new(ctx, m, same(), row));
    b.add(|ctx| memref::ViewOp::new(ctx, bytes, i, &[], grid));
    b.add(|ctx| memref::AssumeAlignmentOp::new(ctx, m, sixteen));
    b.add(|ctx| memref::ExtractStridedMetadataOp::new(ctx, m, &[base, number, number, number]));
    b.add(|ctx| memref::ExtractAlignedPointerOp::new(ctx, m));
    b.add(|ctx| memref::RankOp::new(ctx, m));
    let update = b.add(|ctx| memref::GenericAtomicRmwOp::new(ctx, m, &[i]));
    b.inside(update.entry(b.ctx, 0).unwrap(), |b| b.add(|ctx| memref::AtomicYieldOp::new(ctx, x)));

    let switch = scf::IndexSwitchOp::new(b.ctx, i, &[3, -1], &[float]);
    assert_eq!(switch.cases(b.ctx), [3, -1]);
    let region = scf::ExecuteRegionOp::new(b.ctx, &[float]);
    for op in [switch.get_operation(), region.get_operation()] {
        for block in ir::blocks(b.ctx, op) {
            b.inside(block, |b| b.add(|ctx| scf::YieldOp::new(ctx, &[x])));
        }
        b.insert(op);
    }
    verify::module(ctx, module, &env).unwrap();
    module.get_operation()
}
