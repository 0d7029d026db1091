//! The ops of `math` and `vector`, built from Rust.

use pliron::context::{Context, Ptr};
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron_ptr::flow::Index;
use pliron_ptr::pass::Env;
use pliron_ptr::syntax::ir::{self, OpExt};
use pliron_ptr::syntax::parse::{self, Options, Source};
use pliron_ptr::target::Target;
use pliron_ptr::{Rewriter, verify};
use pliron_ptr_std::vector::CombiningKind;
use pliron_ptr_std::{math, vector};

const FRAME: &str = "func.func @f(%i: index, %x: f32, %m: memref<8xf32>) { return }";

/// A verified module that has each of them.
pub(super) fn module(ctx: &mut Context) -> Ptr<Operation> {
    let env = Env::new(Target::default());
    let module = parse::module(ctx, Source::new("frame", FRAME), Options::default()).unwrap();
    let function = module.get_operation().entry(ctx, 0).unwrap().deref(ctx).get_head().unwrap();
    let entry = function.entry(ctx, 0).unwrap();
    let [i, x, m] = ir::arguments(ctx, entry)[..] else { unreachable!() };
    let [floats, flags, indices] =
        ["vector<2xf32>", "vector<2xi1>", "vector<2xindex>"].map(|it| parse::ty(ctx, it).unwrap());
    let end = entry.deref(ctx).get_tail().unwrap();
    let mut b = Rewriter::before(ctx, &env, end);

    macro_rules! each {
        ($($operands:tt: $($op:ident)+;)+) => {$($(each!($op $operands);)+)+};
        ($op:ident ($($operand:ident),+)) => { b.add(|ctx| math::$op::new(ctx, $($operand),+)) };
    }
    each! {
        (x): AbsFOp CeilOp FloorOp TruncOp RoundOp RoundEvenOp SqrtOp RsqrtOp CbrtOp ExpOp Exp2Op
            ExpM1Op LogOp Log2Op Log10Op Log1pOp SinOp CosOp SincosOp TanOp AsinOp AcosOp AtanOp SinhOp
            CoshOp TanhOp AsinhOp AcoshOp AtanhOp ErfOp ErfcOp IsFiniteOp IsInfOp IsNaNOp IsNormalOp;
        (x, x): CopySignOp PowFOp Atan2Op;
        (x, x, x): FmaOp ClampFOp;
        (x, i): FPowIOp;
        (i): AbsIOp CountLeadingZerosOp CountTrailingZerosOp CtPopOp;
        (i, i): IPowIOp;
    }

    let v = b.value(|ctx| vector::BroadcastOp::new(ctx, x, floats));
    let steps = b.value(|ctx| vector::StepOp::new(ctx, indices));
    let mask = b.value(|ctx| vector::CreateMaskOp::new(ctx, i, flags));
    b.add(|ctx| vector::ConstantMaskOp::new(ctx, 1, flags));
    b.add(|ctx| vector::ExtractOp::new(ctx, v, Index::Known(1)));
    b.add(|ctx| vector::InsertOp::new(ctx, x, v, Index::Value(i)));
    b.add(|ctx| vector::FromElementsOp::new(ctx, &[x, x], floats));
    b.add(|ctx| vector::ToElementsOp::new(ctx, v));
    b.add(|ctx| vector::ShuffleOp::new(ctx, v, v, &[3, 0, -1]));
    b.add(|ctx| vector::FmaOp::new(ctx, v, v, v));
    b.add(|ctx| vector::ReductionOp::new(ctx, CombiningKind::MaxNumF, v, Some(x)));
    b.add(|ctx| vector::LoadOp::new(ctx, m, &[i], floats));
    b.add(|ctx| vector::StoreOp::new(ctx, v, m, &[i]));
    b.add(|ctx| vector::MaskedLoadOp::new(ctx, m, &[i], mask, v, floats));
    b.add(|ctx| vector::MaskedStoreOp::new(ctx, m, &[i], mask, v));
    b.add(|ctx| vector::GatherOp::new(ctx, m, &[i], steps, mask, v, floats));
    b.add(|ctx| vector::ScatterOp::new(ctx, m, &[i], steps, mask, v));
    verify::module(ctx, module, &env).unwrap();
    module.get_operation()
}
