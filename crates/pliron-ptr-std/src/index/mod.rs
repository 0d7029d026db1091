//! Arithmetic on `index`. [`EXPAND`](pliron_ptr::fat::EXPAND) rewrites each op as its twin in
//! [`arith`], which also has [`index.constant`](arith::IndexConstantOp).

pub(crate) mod check;

use pliron_ptr::derive_interfaces;
use pliron_ptr::fat::Expansion;
use pliron_ptr::flow::{Flow, Index, Pure};
use pliron_ptr::opts::Deterministic;
use pliron_ptr_syntax::builtin::bool_type;
use pliron_ptr_syntax::spec::codec::Generic;
use pliron_ptr_syntax::spec::rule::{INDEX, Rule};
use pliron_ptr_syntax::verbatim_attrs;

use crate::arith::{self, INTEGER_PREDICATES, IntegerPredicate};
use crate::expand::index::value_of;
use crate::expand::replace_and_expand;
use crate::prelude::*;
use crate::unrealized::UnrealizedCastOp;

const PREDICATE: Prop = Prop::field(
    "pred",
    key!("ptr_predicate"),
    &INTEGER_PREDICATES.generic(Generic::Spaced("index.cmp_predicate")),
)
.required();
const TRUTH: Prop = Prop::field("value", key!("ptr_value"), &codec::BOOL).required();
verbatim_attrs!("index");

const PAIR: &[Operand] = &[Operand::one("lhs", INDEX), Operand::one("rhs", INDEX)];
const AN_INDEX: OpResult = OpResult::inferred("result", |ctx, _| Ok(index_type(ctx)));
const A_BOOL: OpResult = OpResult::inferred("result", |ctx, _| Ok(bool_type(ctx)));
const INTEGER: Rule = Rule::new("an integer or index", |ctx, ty| {
    is_index(ctx, ty) || integer_width(ctx, ty).is_some()
});

macro_rules! computations {
    ($operands:tt for $($op:ident),+) => {
        attach!($($op)|+ => Pure, $($op)|+ => Deterministic);
        derive_interfaces!(operands = $operands for $($op),+);
        derive_interfaces!(results = 1 for $($op),+);
        derive_interfaces!(effects for $($op),+);
    };
}

/// Defines each op of two indices, with its twin.
macro_rules! binary {
    ($($name:ident = $id:literal as $mlir:literal => $twin:ident;)+) => {
        define_ops! {$(
            #[doc = concat!("`", $mlir, "`: [`arith::", stringify!($twin), "`] on indices.")]
            $name = $id as $mlir { new(lhs, rhs) -> result } => |spec| spec
                .operands(PAIR).results(&[AN_INDEX]).format("$lhs, $rhs attr-dict");
        )+}
        attach!($($name => Expansion(become_twin::<arith::$twin>)),+);
        computations!(2 for $($name),+);
    };
}

binary! {
    AddOp = "ptr_index.add" as "index.add" => AddIOp;
    SubOp = "ptr_index.sub" as "index.sub" => SubIOp;
    MulOp = "ptr_index.mul" as "index.mul" => MulIOp;
    DivSOp = "ptr_index.divs" as "index.divs" => DivSIOp;
    DivUOp = "ptr_index.divu" as "index.divu" => DivUIOp;
    CeilDivSOp = "ptr_index.ceildivs" as "index.ceildivs" => CeilDivSIOp;
    CeilDivUOp = "ptr_index.ceildivu" as "index.ceildivu" => CeilDivUIOp;
    FloorDivSOp = "ptr_index.floordivs" as "index.floordivs" => FloorDivSIOp;
    RemSOp = "ptr_index.rems" as "index.rems" => RemSIOp;
    RemUOp = "ptr_index.remu" as "index.remu" => RemUIOp;
    MaxSOp = "ptr_index.maxs" as "index.maxs" => MaxSIOp;
    MaxUOp = "ptr_index.maxu" as "index.maxu" => MaxUIOp;
    MinSOp = "ptr_index.mins" as "index.mins" => MinSIOp;
    MinUOp = "ptr_index.minu" as "index.minu" => MinUIOp;
    ShlOp = "ptr_index.shl" as "index.shl" => ShLIOp;
    ShrSOp = "ptr_index.shrs" as "index.shrs" => ShRSIOp;
    ShrUOp = "ptr_index.shru" as "index.shru" => ShRUIOp;
    AndOp = "ptr_index.and" as "index.and" => AndIOp;
    OrOp = "ptr_index.or" as "index.or" => OrIOp;
    XOrOp = "ptr_index.xor" as "index.xor" => XOrIOp;
}

const fn cast(spec: OpSpec) -> OpSpec {
    arith::cast(spec, INTEGER, INTEGER).verifier(verify_cast)
}

define_ops! {
    /// `%less = index.cmp slt(%a, %b)`
    CmpOp = "ptr_index.cmp" as "index.cmp" { new(pred: IntegerPredicate, lhs, rhs) -> result } => |spec| spec
        .operands(PAIR).results(&[A_BOOL]).props(&[PREDICATE]).format("$pred($lhs, $rhs) attr-dict");

    /// `%i = index.casts %x : si32 to index`: to or from any integer, keeping the sign.
    CastSOp = "ptr_index.casts" as "index.casts" { new(value, ty: type) -> result } => |spec| cast(spec);

    /// `%i = index.castu %x : ui32 to index`: to or from any integer, with zeros.
    CastUOp = "ptr_index.castu" as "index.castu" { new(value, ty: type) -> result } => |spec| cast(spec);

    /// `%bits = index.sizeof`: the width of `index` on the target.
    SizeOfOp = "ptr_index.sizeof" as "index.sizeof" { new() -> result } => |spec| spec
        .results(&[AN_INDEX]).format("attr-dict");

    /// `%yes = index.bool.constant true`
    BoolConstantOp = "ptr_index.bool_constant" as "index.bool.constant"
        { new(value: bool) -> result } => |spec| spec.results(&[A_BOOL]).props(&[TRUTH]).format("attr-dict $value");
}

computations!(0 for SizeOfOp, BoolConstantOp);
computations!(1 for CastSOp, CastUOp);
computations!(2 for CmpOp);

attach! {
    MulOp => Flow(|_, _| Role::Product),
    CmpOp => Expansion(|r| {
        let own = CmpOp { op: r.op };
        let new = r.add(|ctx| arith::CmpIOp::new(ctx, own.pred(ctx), own.lhs(ctx), own.rhs(ctx)));
        r.replace_with(new)
    }),
    CastSOp => Expansion(expand_cast::<arith::IndexCastOp>),
    CastUOp => Expansion(expand_cast::<arith::IndexCastUIOp>),
    SizeOfOp => Expansion(|r| {
        let bits = value_of(r, Index::Known(r.env.target.index_width().into()));
        r.replace(&[bits])
    }),
    BoolConstantOp => Expansion(|r| {
        let truth = integer_attr(r.ctx, bool_type(r.ctx), BoolConstantOp { op: r.op }.value(r.ctx).into());
        let new = r.add(|ctx| arith::ConstantOp::new(ctx, truth));
        r.replace_with(new)
    }),
}

fn verify_cast(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let (from, to) = (op.operand_type(ctx, 0), op.result_type(ctx));
    ensure!(is_index(ctx, from) != is_index(ctx, to), "must have `index` on just one side");
    Ok(())
}

fn become_twin<T: Op>(r: &mut Rewriter<'_>) -> Result<()> {
    let operands = r.op.operands(r.ctx);
    let new = r.add(|ctx| arith::apply::<T>(ctx, &operands));
    replace_and_expand(r, new)
}

/// `arith` casts only signless integers.
fn expand_cast<T: Op>(r: &mut Rewriter<'_>) -> Result<()> {
    let (value, ty) = (r.op.operand(r.ctx, 0), r.op.result_type(r.ctx));
    let [from, to] = [ir::type_of(r.ctx, value), ty]
        .map(|ty| integer_width(r.ctx, ty).map_or(ty, |width| integer_type(r.ctx, width)));
    let value = retyped(r, value, from);
    let cast = r.build(OpBuilder::new::<T>().operands(&[value]).results(&[to]));
    r.move_attributes_to(cast);
    let result = retyped(r, cast.result(r.ctx), ty);
    r.replace(&[result])
}

fn retyped(r: &mut Rewriter<'_>, value: Value, ty: TypeHandle) -> Value {
    if ir::type_of(r.ctx, value) == ty {
        return value;
    }
    r.value(|ctx| UnrealizedCastOp::new(ctx, &[value], &[ty]))
}
