//! `llvm.intr.*`

use pliron::builtin::attributes::IntegerAttr;
use pliron_ptr::flow::{Index, Role, Transfer};
use pliron_ptr::space::{Access, AccessKind};
use pliron_ptr_syntax::spec::codec::{Flag, Plain};
use pliron_ptr_syntax::spec::rule::SIGNLESS;

use super::call::{inline_transfer, masked, matrix_access, strict};
use super::property::{
    EXCEPTIONS, FAST_MATH, Immediate, Probability, ROUNDING, SCOPE, held, number,
};
use super::signature::Term::{self, Free, Held, Int, Lane, Mask, Maybe, Own, Pointer, Same};
use super::{CALL_FORM, Row, Table, row};
use crate::ir::types::{FLOATS, INTEGERS, POINTER, POINTERS, VALUE, VECTOR};
use crate::prelude::*;

pub(super) const FLOAT: Term = Own(FLOATS);
pub(super) const INTEGER: Term = Own(INTEGERS);
pub(super) const SCALAR: Term = Own(SIGNLESS);
pub(super) const ANY: Term = Own(VALUE);
pub(super) const I32: Term = Int(32);
const ADDRESS: Term = Own(POINTER);
const ADDRESSES: Term = Own(POINTERS);
const LANES: Term = Own(VECTOR);
/// Of the type of the first term that has its own.
pub(super) const IT: Term = Same(0);
const MASK: Term = Mask(0);

const VOLATILE: Term = held::<1>("isVolatile");
const LENGTH: Term = Held(Prop::named("len", &Plain(|attr| attr.is::<IntegerAttr>())).required());
const ROWS: Term = held::<32>("rows");
const COLUMNS: Term = held::<32>("columns");
const POSITION: Term = held::<64>("pos");
const SIZE: Term = held::<64>("size");
const ALIGNMENT: Prop = Prop::named("alignment", &Immediate::<32>).required();
const NONTEMPORAL: Prop = Prop::named("nontemporal", &Flag("nontemporal"));

const ON_ONE: &str = "$a attr-dict : type($a)";
pub(super) const RESULT_ONLY: &str = "attr-dict : type($result)";
pub(super) const LISTED: &str = "$operands attr-dict : signature($operands)";
const MASKED_STORE: &str = "$a, $b, $c attr-dict : type($a), type($c) into type($b)";
const ROUNDED: &str = "$a $roundingmode $fpExceptionBehavior attr-dict : type($a) to type($result)";

const fn call(names: &'static str, result: &'static [Term], arguments: &'static [Term]) -> Row {
    row(names, result, arguments).format(CALL_FORM)
}

const fn math(names: &'static str, result: &'static [Term], arguments: &'static [Term]) -> Row {
    call(names, result, arguments).props(&[FAST_MATH])
}

fn marker(_: &Context, _: Ptr<Operation>) -> Role {
    Role::Marker
}

fn copy(ctx: &Context, op: Ptr<Operation>) -> Role {
    transfer(ctx, op, Some(1))
}

fn fill(ctx: &Context, op: Ptr<Operation>) -> Role {
    transfer(ctx, op, None)
}

fn transfer(ctx: &Context, op: Ptr<Operation>, source: Option<usize>) -> Role {
    let held = || Index::Known(number(ctx, op, "len") as i64);
    let length = op.operands(ctx).get(2).map_or_else(held, |&length| Index::Value(length));
    let is_volatile = number(ctx, op, "isVolatile") != 0;
    let fills_zero = source.is_none() && pliron_ptr::flow::is_zero(ctx, op.operand(ctx, 1));
    Role::Transfer(Transfer { destination: 0, source, fills_zero, length, is_volatile })
}

fn loads(ctx: &Context, op: Ptr<Operation>) -> Role {
    Role::Reach(0, Access::new(AccessKind::Load, op.result_type(ctx)))
}

fn stores(ctx: &Context, op: Ptr<Operation>) -> Role {
    Role::Reach(1, Access::new(AccessKind::Store, op.operand_type(ctx, 0)))
}

#[rustfmt::skip]
pub(super) static GENERAL: Table = Table { mlir: "llvm.intr.", llvm: "llvm.", vendor: None, rows: &[
    math("sqrt fabs ceil floor trunc rint nearbyint round roundeven exp exp2 exp10 log log2 log10 \
          sin cos tan asin acos atan sinh cosh tanh", &[FLOAT], &[IT]),
    math("pow atan2 copysign maxnum minnum maximum minimum", &[FLOAT], &[IT, IT]),
    math("fma fmuladd", &[FLOAT], &[IT, IT, IT]),
    math("powi ldexp", &[FLOAT], &[IT, SCALAR]),
    math("frexp", &[FLOAT, INTEGER], &[IT]),
    math("sincos", &[FLOAT, IT], &[IT]),
    call("lround llround lrint llrint", &[INTEGER], &[FLOAT]),
    row("is.fpclass", &[MASK], &[FLOAT, held::<32>("bit")]),
    row("experimental.constrained.fptrunc", &[FLOAT], &[FLOAT, ROUNDING, EXCEPTIONS]).format(ROUNDED).emit(strict),
    row("experimental.constrained.sitofp experimental.constrained.uitofp", &[FLOAT], &[INTEGER, ROUNDING, EXCEPTIONS]).format(ROUNDED).emit(strict),
    row("experimental.constrained.fpext", &[FLOAT], &[FLOAT, EXCEPTIONS])
        .format("$a $fpExceptionBehavior attr-dict : type($a) to type($result)").emit(strict),

    call("bitreverse bswap ctpop", &[INTEGER], &[IT]),
    call("smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat", &[INTEGER], &[IT, IT]),
    call("fshl fshr", &[INTEGER], &[IT, IT, IT]),
    call("scmp ucmp", &[INTEGER], &[INTEGER, Same(1)]),
    row("abs", &[INTEGER], &[IT, held::<1>("is_int_min_poison")]),
    row("ctlz cttz", &[INTEGER], &[IT, held::<1>("is_zero_poison")]),
    row("sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow \
         smul.with.overflow umul.with.overflow", &[INTEGER, MASK], &[IT, IT]),

    row("memcpy memmove", &[], &[ADDRESS, ADDRESS, SCALAR, VOLATILE]).role(copy),
    row("memcpy.inline", &[], &[ADDRESS, ADDRESS, LENGTH, VOLATILE]).role(copy).emit(inline_transfer),
    row("memset", &[], &[ADDRESS, Int(8), SCALAR, VOLATILE]).role(fill),
    row("memset.inline", &[], &[ADDRESS, Int(8), LENGTH, VOLATILE]).role(fill).emit(inline_transfer),
    row("prefetch", &[], &[ADDRESS, held::<32>("rw"), held::<32>("hint"), held::<32>("cache")]),
    row("lifetime.start lifetime.end", &[], &[ADDRESS]).format(ON_ONE).role(marker),
    row("invariant.start", &[Pointer(0)], &[SIZE, ADDRESS]).format("$size, $a attr-dict : type($a)").role(marker),
    row("invariant.end", &[], &[Pointer(0), SIZE, ADDRESS]).format("$a, $size, $b attr-dict : type($b)").role(marker),
    row("experimental.noalias.scope.decl", &[], &[SCOPE]).format("$scope attr-dict").role(marker),
    row("launder.invariant.group strip.invariant.group", &[ADDRESS], &[IT]).format(ON_ONE).role(|_, _| Role::Derive),
    row("ptrmask", &[ADDRESSES], &[IT, INTEGER]).format(LISTED).role(|_, _| Role::Derive),
    row("threadlocal.address", &[ADDRESS], &[IT]),
    row("stacksave", &[ADDRESS], &[]).format(RESULT_ONLY),
    row("stackrestore", &[], &[ADDRESS]).format(ON_ONE),
    row("vastart=va_start vaend=va_end", &[], &[ADDRESS]).format(ON_ONE),
    row("vacopy=va_copy", &[], &[ADDRESS, IT]).format("$b to $a attr-dict : type($a), type($b)"),

    row("trap debugtrap", &[], &[]).format("attr-dict"),
    row("ubsantrap", &[], &[held::<8>("failureKind")]).format("<attr-dict>"),
    row("expect", &[SCALAR], &[IT, IT]).format("$a, $b attr-dict : type($a)"),
    row("expect.with.probability", &[SCALAR], &[IT, IT, Held(Prop::named("prob", &Probability).required())])
        .format("$a, $b, $prob attr-dict : type($a)"),
    row("is.constant", &[Int(1)], &[ANY]),
    row("ssa.copy", &[ANY], &[IT]).format(ON_ONE),
    row("annotation", &[SCALAR], &[IT, ADDRESS, Same(1), I32]),
    row("ptr.annotation", &[ADDRESS], &[IT, ADDRESS, Same(1), I32, Same(1)]),
    row("var.annotation", &[], &[ADDRESS, ADDRESS, Same(1), I32, Same(1)]),

    row("masked.load", &[LANES], &[ADDRESS, MASK, Maybe(&IT)])
        .format(LISTED).props(&[ALIGNMENT, NONTEMPORAL]).role(loads).emit(masked),
    row("masked.gather", &[LANES], &[ADDRESSES, MASK, Maybe(&IT)])
        .format(LISTED).props(&[ALIGNMENT]).role(loads).emit(masked),
    row("masked.store", &[], &[LANES, ADDRESS, MASK])
        .format(MASKED_STORE).props(&[ALIGNMENT]).role(stores).emit(masked),
    row("masked.scatter", &[], &[LANES, ADDRESSES, MASK])
        .format(MASKED_STORE).props(&[ALIGNMENT]).role(stores).emit(masked),
    row("masked.expandload", &[LANES], &[Pointer(0), MASK, IT]),
    row("masked.compressstore", &[], &[LANES, Pointer(0), MASK]),
    row("get.active.lane.mask", &[LANES], &[SCALAR, Same(1)])
        .format("$a, $b attr-dict : type($a), type($b) to type($result)"),

    row("vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor \
         vector.reduce.smax vector.reduce.smin vector.reduce.umax vector.reduce.umin", &[Lane(0)], &[LANES]),
    row("vector.reduce.fadd vector.reduce.fmul", &[Lane(0)], &[Lane(0), LANES]).props(&[FAST_MATH]),
    math("vector.reduce.fmax vector.reduce.fmin vector.reduce.fmaximum vector.reduce.fminimum", &[Lane(0)], &[LANES]),
    row("vector.extract", &[LANES], &[LANES, POSITION]).format("$a[$pos] attr-dict : type($result) from type($a)"),
    row("vector.insert", &[LANES], &[IT, LANES, POSITION]).format("$b, $a[$pos] attr-dict : type($b) into type($result)"),
    row("vector.interleave2", &[LANES], &[Free(VECTOR), Free(VECTOR)]),
    row("vector.deinterleave2", &[Free(VECTOR), Free(VECTOR)], &[LANES]),
    row("stepvector", &[LANES], &[]).format(RESULT_ONLY),
    row("vscale", &[SCALAR], &[]),

    row("matrix.multiply", &[LANES], &[LANES, LANES, held::<32>("lhs_rows"), held::<32>("lhs_columns"), held::<32>("rhs_columns")])
        .format(LISTED),
    row("matrix.transpose", &[LANES], &[IT, ROWS, COLUMNS]).format("$a attr-dict : type($a) into type($result)"),
    row("matrix.column.major.load", &[LANES], &[Pointer(0), SCALAR, VOLATILE, ROWS, COLUMNS])
        .format("$a, <stride = $b> attr-dict : type($result) from type($a) stride type($b)").emit(matrix_access),
    row("matrix.column.major.store", &[], &[LANES, Pointer(0), SCALAR, VOLATILE, ROWS, COLUMNS])
        .format("$a, $b, <stride = $c> attr-dict : type($a) to type($b) stride type($c)").emit(matrix_access),

    row("vp.add vp.sub vp.mul vp.sdiv vp.udiv vp.srem vp.urem vp.and vp.or vp.xor vp.shl vp.lshr \
         vp.ashr vp.smax vp.smin vp.umax vp.umin", &[INTEGER], &[IT, IT, MASK, I32]),
    row("vp.fadd vp.fsub vp.fmul vp.fdiv vp.frem", &[FLOAT], &[IT, IT, MASK, I32]),
    row("vp.fneg", &[FLOAT], &[IT, MASK, I32]),
    row("vp.fma vp.fmuladd", &[FLOAT], &[IT, IT, IT, MASK, I32]),
    row("vp.trunc vp.zext vp.sext vp.fptrunc vp.fpext vp.fptosi vp.fptoui vp.sitofp vp.uitofp \
         vp.ptrtoint vp.inttoptr", &[LANES], &[LANES, MASK, I32]),
    row("vp.reduce.add vp.reduce.mul vp.reduce.and vp.reduce.or vp.reduce.xor vp.reduce.smax \
         vp.reduce.smin vp.reduce.umax vp.reduce.umin", &[Lane(0)], &[Lane(0), INTEGER, MASK, I32]),
    row("vp.reduce.fadd vp.reduce.fmul vp.reduce.fmax vp.reduce.fmin", &[Lane(0)], &[Lane(0), FLOAT, MASK, I32]),
    row("vp.select vp.merge", &[LANES], &[MASK, IT, IT, I32]),
    row("vp.load", &[LANES], &[ADDRESS, MASK, I32]),
    row("vp.store", &[], &[LANES, ADDRESS, MASK, I32]),
    row("experimental.vp.strided.load", &[LANES], &[ADDRESS, SCALAR, MASK, I32]),
    row("experimental.vp.strided.store", &[], &[LANES, ADDRESS, SCALAR, MASK, I32]),
]};
