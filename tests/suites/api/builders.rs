//! Each op of `ptr` and the standard dialects, built from Rust.

use std::collections::BTreeSet;

use expect_test::expect_file;
use pliron::basic_block::BasicBlock;
use pliron::context::{Context, Ptr};
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::r#type::Typed;
use pliron_ptr::dialect::*;
use pliron_ptr::flow::Index::{self, Known};
use pliron_ptr::pass::Env;
use pliron_ptr::syntax::builtin::IndexAttr;
use pliron_ptr::syntax::ir::{self, OpExt};
use pliron_ptr::syntax::parse::{self, Options, Source};
use pliron_ptr::syntax::{print, spec, symbol};
use pliron_ptr::target::{Scope, Target};
use pliron_ptr::{Rewriter, metadata_fields, verify};
use pliron_ptr_std::{arith, cf, func, gpu, memref, scf};
use ptr_tests::MLIR_OPT;

const FRAME: &str = "!p = !ptr.ptr<#ptr.generic_space>
func.func @f(%p: !p, %g: !ptr.ptr<1>, %i: index, %v: i32, %m: memref<?xf32, #ptr.generic_space>,
             %ps: vector<2x!p>, %mask: vector<2xi1>, %vs: vector<2xf32>) { return }";

pub(super) fn every_op() {
    let (ctx, env) = (&mut Context::new(), Env::new(Target::default()));
    let module = parse::module(ctx, Source::new("frame", FRAME), Options::default()).unwrap();
    let function = module.get_operation().entry(ctx, 0).unwrap().deref(ctx).get_head().unwrap();
    let entry = function.entry(ctx, 0).unwrap();
    let [p, g, i, v, m, ps, mask, vs] = ir::arguments(ctx, entry)[..] else { unreachable!() };
    let [pointer, global, index, int, memref] = [p, g, i, v, m].map(|value| value.get_type(ctx));
    let (end, size, four) =
        (entry.deref(ctx).get_tail().unwrap(), metadata_fields(ctx, memref)[2], Alignment::new(4));
    let atomic = |ordering| Modifiers::atomic(ordering, Scope::Workgroup).aligned(four);
    let mut hints = Modifiers::default();
    (hints.volatile, hints.nontemporal) = (true, true);

    let mut b = Rewriter::before(ctx, &env, end);
    b.add(|ctx| ConstantOp::null(ctx, pointer));
    b.add(|ctx| ConstantOp::address(ctx, global, 4096));
    b.add(|ctx| AllocaOp::new(ctx, i, int, pointer, four));
    b.add(|ctx| PtrAddOp::new(ctx, ps, i, AddFlags::Inbounds));
    b.add(|ctx| ElementPtrOp::new(ctx, p, i, int, AddFlags::Nuw));
    b.add(|ctx| PtrDiffOp::new(ctx, p, p, index, DiffFlags { nuw: true, nsw: false }));
    b.add(|ctx| TypeOffsetOp::new(ctx, int, index));
    b.add(|ctx| CmpOp::new(ctx, Predicate::Ult, ps, ps));
    b.add(|ctx| SpaceCastOp::new(ctx, g, pointer));
    b.add(|ctx| PtrToIntOp::new(ctx, p, int));
    b.add(|ctx| IntToPtrOp::new(ctx, v, global));
    b.add(|ctx| LoadOp::new(ctx, p, int, &atomic(Ordering::Acquire)));
    b.add(|ctx| StoreOp::new(ctx, v, p, &hints));
    b.add(|ctx| MaskedLoadOp::new(ctx, p, mask, vs, four));
    b.add(|ctx| MaskedStoreOp::new(ctx, vs, p, mask, None));
    b.add(|ctx| GatherOp::new(ctx, ps, mask, vs, None));
    b.add(|ctx| ScatterOp::new(ctx, vs, ps, mask, four));
    b.add(|ctx| AtomicRmwOp::new(ctx, AtomicKind::UMax, g, v, &atomic(Ordering::AcqRel)));
    b.add(|ctx| CmpXchgOp::new(ctx, g, v, v, Ordering::Monotonic, &atomic(Ordering::SeqCst)));
    b.add(|ctx| FenceOp::new(ctx, &Modifiers::atomic(Ordering::Release, Scope::System)));
    let data = b.value(|ctx| ToPtrOp::new(ctx, m));
    let old = b.value(|ctx| GetMetadataOp::new(ctx, m));
    let length = b.value(|ctx| MetadataFieldOp::new(ctx, old, &size));
    let new = b.value(|ctx| MakeMetadataOp::new(ctx, memref, &[data, length]));
    b.add(|ctx| FromPtrOp::new(ctx, data, Some(new), memref));

    verify::module(ctx, module, &env).unwrap();
    assert_all_built(ctx, &[function], &["ptr"]);
    expect_file!["builders.out"].assert_eq(&print::module(ctx, module, print::Options::default()));
}

fn assert_all_built(ctx: &Context, roots: &[Ptr<Operation>], dialects: &[&str]) {
    let mut built = BTreeSet::new();
    for &root in roots {
        ir::walk(ctx, root, &mut |op| _ = built.insert(spec::name_of(ctx, op).into_owned()));
    }
    for (name, spec) in dialects.iter().flat_map(|dialect| crate::manual::ops_of(dialect)) {
        assert!(built.contains(name), "{name} is not built here");
        // A `gpu.module` is pliron's own module.
        assert!(spec.has_accessors() || name == "gpu.module", "{name} has no accessors");
    }
}

const STANDARD_FRAME: &str = "func.func @f(%c: i1, %i: index, %a: i32, %z: i32, %w: i64, %x: f32,
    %y: f32, %d: f64, %m: memref<8xf32>) { return }";

/// Builds ops of `arith` that have the same parts, and reads those back.
macro_rules! each {
    ($b:ident, $lhs:ident, $rhs:ident: $($op:ident)+) => {$(
        let op = arith::$op::new($b.ctx, $lhs, $rhs);
        $b.insert(op.get_operation());
        assert_eq!([op.lhs($b.ctx), op.rhs($b.ctx)], [$lhs, $rhs]);
    )+};
    ($b:ident, $value:ident as $ty:ident: $($op:ident)+) => {
        $($b.add(|ctx| arith::$op::new(ctx, $value, $ty));)+
    };
}

pub(super) fn every_standard_op() {
    use arith::{FastMath, FloatPredicate, IntegerPredicate, Overflow, RoundingMode};

    let (ctx, env) = (&mut Context::new(), Env::new(Target::default()));
    let source = Source::new("frame", STANDARD_FRAME);
    let module = parse::module(ctx, source, Options::default()).unwrap();
    let top = module.get_operation().entry(ctx, 0).unwrap();
    let function = top.deref(ctx).get_head().unwrap();
    let entry = function.entry(ctx, 0).unwrap();
    let end = entry.deref(ctx).get_tail().unwrap();
    Operation::erase(end, ctx);
    let [c, i, a, z, w, x, y, d, m] = ir::arguments(ctx, entry)[..] else { unreachable!() };
    let [index, int, long, float, double, row] = [i, a, w, x, d, m].map(|it| it.get_type(ctx));
    let [dynamic, far, part, whole, signature, pointer] = [
        "memref<?xf32>",
        "memref<8xf32, 1>",
        "memref<4xf32, strided<[2], offset: ?>>",
        "memref<?xf32, strided<[1]>>",
        "(i32) -> i32",
        "!ptr.ptr<#ptr.generic_space>",
    ]
    .map(|text| parse::ty(ctx, text).unwrap());
    let (helper, table) = (symbol::escape("helper"), symbol::escape("table"));

    let mut b = Rewriter::at_end(ctx, &env, entry);
    each!(b, a, z: AddIOp SubIOp MulIOp ShLIOp DivSIOp DivUIOp ShRSIOp ShRUIOp CeilDivSIOp);
    each!(b, a, z: CeilDivUIOp FloorDivSIOp RemSIOp RemUIOp AndIOp OrIOp XOrIOp MaxSIOp MaxUIOp);
    each!(b, a, z: MinSIOp MinUIOp MulSIExtendedOp MulUIExtendedOp AddUIExtendedOp);
    each!(b, x, y: AddFOp SubFOp MulFOp DivFOp RemFOp MaximumFOp MinimumFOp MaxNumFOp MinNumFOp);
    each!(b, a as long: ExtSIOp ExtUIOp);
    each!(b, a as float: SIToFPOp UIToFPOp BitcastOp);
    each!(b, a as index: IndexCastOp IndexCastUIOp);
    each!(b, x as int: FPToSIOp FPToUIOp);
    each!(b, x as double: ExtFOp);
    b.add(|ctx| {
        arith::TruncIOp::new(ctx, w, int).with_overflow(ctx, Overflow::NSW | Overflow::NUW)
    });
    b.add(|ctx| arith::TruncFOp::new(ctx, d, float).with_rounding(ctx, Some(RoundingMode::Upward)));
    b.add(|ctx| arith::DivUIOp::new(ctx, a, z).with_exact(ctx, true));
    b.add(|ctx| arith::NegFOp::new(ctx, x).with_fast_math(ctx, FastMath::FAST));
    b.add(|ctx| arith::CmpIOp::new(ctx, IntegerPredicate::Sle, a, z));
    b.add(|ctx| {
        let op = arith::CmpFOp::new(ctx, FloatPredicate::Une, x, y);
        assert_eq!((op.predicate(ctx), op.fast_math(ctx)), (FloatPredicate::Une, FastMath::NONE));
        let flags = FastMath::NNAN | FastMath::NSZ;
        assert_eq!(op.with_fast_math(ctx, flags).fast_math(ctx), flags);
        op
    });
    b.add(|ctx| arith::SelectOp::new(ctx, c, a, z));
    b.add(|ctx| arith::IndexConstantOp::new(ctx, IndexAttr(7)));
    let zero = b.value(|ctx| arith::ConstantOp::new(ctx, IndexAttr(0)));

    b.add(|ctx| {
        gpu::ThreadIdOp::new(ctx, gpu::Dimension::X).with_upper_bound(ctx, Some(IndexAttr(8)))
    });
    b.add(|ctx| gpu::BlockIdOp::new(ctx, gpu::Dimension::Y));
    b.add(|ctx| gpu::BlockDimOp::new(ctx, gpu::Dimension::Z));
    b.add(|ctx| gpu::GridDimOp::new(ctx, gpu::Dimension::X));
    b.add(|ctx| gpu::GlobalIdOp::new(ctx, gpu::Dimension::Y));
    b.add(gpu::BarrierOp::new);

    b.add(|ctx| memref::AllocaOp::new(ctx, dynamic, &[i]).with_alignment(ctx, Alignment::new(16)));
    b.add(|ctx| memref::LoadOp::new(ctx, m, &[i]).with_nontemporal(ctx, true));
    b.add(|ctx| {
        let op = memref::StoreOp::new(ctx, x, m, &[i]);
        assert_eq!((op.value(ctx), op.memref(ctx), &op.indices(ctx)[..]), (x, m, &[i][..]));
        op
    });
    b.add(|ctx| memref::AtomicRmwOp::new(ctx, AtomicKind::FAdd, x, m, &[i]));
    b.add(|ctx| memref::DimOp::new(ctx, m, zero));
    b.add(|ctx| memref::CastOp::new(ctx, m, dynamic));
    b.add(|ctx| memref::MemorySpaceCastOp::new(ctx, m, far));
    let given = [Index::Value(i)];
    b.add(|ctx| memref::SubViewOp::new(ctx, m, [&given, &[Known(4)], &[Known(2)]], part));
    b.add(|ctx| memref::ReinterpretCastOp::new(ctx, m, [&[Known(0)], &given, &[Known(1)]], whole));
    b.add(|ctx| memref::GetGlobalOp::new(ctx, table.clone(), row));

    b.add(|ctx| func::CallOp::new(ctx, helper.clone(), &[a], &[int]));
    let callee = b.value(|ctx| func::ConstantOp::new(ctx, helper.clone(), signature));
    b.add(|ctx| func::CallIndirectOp::new(ctx, callee, &[a], &[int]));

    let counted = scf::ForOp::build(&mut b, [zero, i, i], &[a], |b, _, carried| {
        vec![b.value(|ctx| arith::AddIOp::new(ctx, carried[0], z))]
    });
    let sum = counted.with_unsigned(b.ctx, true).results(b.ctx)[0];
    let (choice, repeat) = (scf::IfOp::new(b.ctx, c, &[]), scf::WhileOp::new(b.ctx, &[], &[]));
    b.insert(choice.get_operation());
    b.insert(repeat.get_operation());
    b.inside(repeat.before(b.ctx), |b| b.add(|ctx| scf::ConditionOp::new(ctx, c, &[])));
    for block in [choice.then(b.ctx), choice.otherwise(b.ctx).unwrap(), repeat.after(b.ctx)] {
        b.inside(block, |b| b.add(|ctx| scf::YieldOp::new(ctx, &[])));
    }

    let [fork, jump, exit] = [vec![], vec![int], vec![]].map(|it| BasicBlock::new(b.ctx, None, it));
    [exit, jump, fork].iter().for_each(|block| block.insert_after(b.ctx, entry));
    b.add(|ctx| cf::AssertOp::new(ctx, c, "holds".to_owned()));
    b.add(|ctx| {
        let op = cf::SwitchOp::new(ctx, a, (fork, &[]), &[(-1, jump, &[sum]), (2, exit, &[])]);
        assert!(op.flag(ctx) == a && op.case(ctx, 0) == (jump, [sum][..].into()));
        op
    });
    b.inside(fork, |b| b.add(|ctx| cf::CondBranchOp::new(ctx, c, (jump, &[z]), (exit, &[]))));
    b.inside(jump, |b| b.add(|ctx| cf::BranchOp::new(ctx, exit, &[])));
    b.inside(exit, |b| b.add(|ctx| func::ReturnOp::new(ctx, &[])));

    let helper = func::FuncOp::new(b.ctx, helper, vec![int], vec![int]);
    let body = helper.with_linkage(b.ctx, func::Linkage::Internal).define(b.ctx);
    let arguments = ir::arguments(b.ctx, body);
    b.inside(body, |b| b.add(|ctx| func::ReturnOp::new(ctx, &arguments)));
    b.inside(top, |b| {
        b.insert(helper.get_operation());
        b.add(|ctx| {
            memref::GlobalOp::new(ctx, table.clone(), row, memref::Initializer::Uninitialized)
                .with_visibility(ctx, func::Visibility::Private)
        });
    });
    gpu::set_block_size(ctx, function, [4, 2, 1]);
    assert_eq!(gpu::block_size(ctx, function).unwrap(), Some([4, 2, 1]));

    verify::module(ctx, module, &env).unwrap();
    let text = print::module(ctx, module, print::Options::default());
    expect_file!["standard_builders.out"].assert_eq(&text);
    MLIR_OPT.text("", text);

    // MLIR has no such op.
    let own = memref::GetGlobalPtrOp::new(ctx, table, pointer).get_operation();
    own.insert_at_front(exit, ctx);
    let dialects = ["memref", "gpu", "func", "scf", "cf", "arith", "index", "math", "vector"];
    let others = super::more_builders::module(ctx);
    let launches = super::gpu_builders::module(ctx);
    let numbers = super::math_builders::module(ctx);
    assert_all_built(ctx, &[module.get_operation(), launches, others, numbers], &dialects);
}
