//! `alloca` and `getelementptr`.

use pliron_llvm::attributes::{GepIndexAttr, GepIndicesAttr, GepNoWrapFlags, GepNoWrapFlagsAttr};
use pliron_llvm::ops::VAArgOp;
use pliron_llvm::ops::{AllocaOp, GetElementPtrOp};
use pliron_ptr::effects::TargetRule;
use pliron_ptr_syntax::builtin::same_shape;
use pliron_ptr_syntax::spec::codec::{self, Flag, Flags, Generic, List};
use pliron_ptr_syntax::spec::{Operand, rule};

use super::cast::for_vectors;
use super::modifiers::ALIGNMENT;
use super::types::{INTEGERS, POINTER, POINTERS, SIZED, member, space_of};
use crate::prelude::*;

/// In MLIR's list of indices, the place of one that is an operand.
const DYNAMIC: i64 = i32::MIN as i64;

pub(crate) const NO_WRAP_FLAGS: Flags<GepNoWrapFlagsAttr> = Flags {
    words: &[("inbounds", 3), ("nusw", 2), ("nuw", 4)],
    keyword: None,
    generic: Generic::Integer(32),
    from_bits: |bits| GepNoWrapFlags::from_bits_truncate(bits as u8).into(),
    to_bits: |flags| flags.0.normalized().bits().into(),
};

pub(crate) const ALLOCATED: Prop =
    Prop::field("elem_type", key!("llvm_alloca_element_type"), &codec::TYPE).required();
pub(crate) const IN_ALLOCA: Prop = Prop::named("inalloca", &Flag("inalloca"));
pub(crate) const INDEXED: Prop =
    Prop::field("elem_type", key!("llvm_gep_src_elem_type"), &codec::TYPE).required();
pub(crate) const NO_WRAP: Prop =
    Prop::field("noWrapFlags", key!("llvm_gep_no_wrap_flags"), &NO_WRAP_FLAGS);
const INDICES: Prop = Prop::field(
    "rawConstantIndices",
    key!("llvm_gep_indices"),
    &List {
        width: 32,
        from: |_, numbers| index_list(numbers),
        to: |indices| {
            let number = |index: &GepIndexAttr| match index {
                GepIndexAttr::Constant(number) => number.cast_signed().into(),
                GepIndexAttr::OperandIdx(_) => DYNAMIC,
            };
            indices.0.iter().map(number).collect()
        },
    },
)
.required();

/// An index of a `getelementptr`.
#[derive(Clone, Copy)]
pub(crate) enum GepIndex {
    Constant(i32),
    Dynamic(Value),
}

impl GepIndex {
    fn operand(&self) -> Option<Value> {
        if let Self::Dynamic(value) = *self { Some(value) } else { None }
    }
}

const fn indexing(spec: OpSpec) -> OpSpec {
    spec.operands(&[Operand::one("base", POINTERS), Operand::many("indices", INTEGERS)])
        .results(&[OpResult::one("result", POINTERS)])
        .props(&[INDEXED, INDICES, NO_WRAP])
        .custom(parse, print)
        .verifier(verify)
}

specs! {
    AllocaOp as "llvm.alloca" => |spec| spec
        .operands(&[Operand::one("count", rule::SIGNLESS)])
        .results(&[OpResult::one("result", POINTER)])
        .props(&[ALLOCATED, ALIGNMENT, IN_ALLOCA])
        .format("$inalloca $count x $elem_type attr-dict : signature($count)")
        .verifier(|ctx, op| sized_type(ctx, op, &ALLOCATED).map(drop));
    VAArgOp as "llvm.va_arg" => |spec| spec
        .operands(&[Operand::one("list", POINTER)])
        .results(&[OpResult::one("result", SIZED)])
        .format("$list attr-dict : signature($list)");
    GetElementPtrOp as "llvm.getelementptr" => |spec| indexing(spec).after_parse(for_vectors::<VectorGepOp>);
}

define_ops! {
    /// A `getelementptr` that gives a vector of pointers.
    VectorGepOp = "ptr_llvm.vector_gep" as "llvm.getelementptr" => |spec| indexing(spec).variant();
}

attach!(AllocaOp => TargetRule(|ctx, op, target| {
    target.check_stack(space_of(ctx, op.result_type(ctx)).unwrap_or_default())?;
    pliron_ptr::verify::check_slot_size(ctx, op, target)
}));

/// The type that a verified op holds in `prop`.
pub(crate) fn type_in(ctx: &Context, op: Ptr<Operation>, prop: &Prop) -> TypeHandle {
    prop.get::<TypeAttr>(ctx, op).expect("a verified op has its type").into()
}

fn sized_type(ctx: &Context, op: Ptr<Operation>, prop: &Prop) -> Result<TypeHandle> {
    let ty = type_in(ctx, op, prop);
    ensure!(
        SIZED.allows(ctx, ty),
        "needs an LLVM type with a size, which {} is not",
        show(ctx, ty)
    );
    Ok(ty)
}

fn index_list(numbers: impl IntoIterator<Item = i64>) -> Option<GepIndicesAttr> {
    let mut operands = 1..;
    let index = |number| match number {
        DYNAMIC => operands.next().map(GepIndexAttr::OperandIdx),
        _ => Some(GepIndexAttr::Constant(i32::try_from(number).ok()?.cast_unsigned())),
    };
    numbers.into_iter().map(index).collect::<Option<_>>().map(GepIndicesAttr)
}

pub(crate) fn indices(ctx: &Context, op: Ptr<Operation>) -> Vec<GepIndex> {
    let resolve = |index: &GepIndexAttr| match *index {
        GepIndexAttr::Constant(number) => GepIndex::Constant(number.cast_signed()),
        GepIndexAttr::OperandIdx(position) => GepIndex::Dynamic(op.operand(ctx, position)),
    };
    let all = INDICES.with(ctx, op, |all| {
        Some(all.downcast_ref::<GepIndicesAttr>()?.0.iter().map(resolve).collect())
    });
    all.flatten().unwrap_or_default()
}

/// The type of the address that `base` and `indices` give: a vector if any of them is one.
fn address_type(ctx: &Context, operands: &[Value]) -> TypeHandle {
    let types: SmallVec<[_; 4]> =
        operands.iter().map(|&operand| ir::type_of(ctx, operand)).collect();
    address_of_types(ctx, &types)
}

pub(crate) fn address_of_types(ctx: &Context, types: &[TypeHandle]) -> TypeHandle {
    let (base, lanes) = (types[0], types.iter().copied().find(|&ty| Shape::of(ctx, ty).is_some()));
    lanes
        .filter(|&lanes| lanes != base)
        .map_or(base, |lanes| pliron_ptr_syntax::builtin::with_element(ctx, lanes, base))
}

pub(crate) fn element_pointer(
    ctx: &Context,
    base: Value,
    element: TypeHandle,
    indices: &[GepIndex],
    flags: GepNoWrapFlags,
) -> OpBuilder {
    let operands: ir::Values =
        [base].into_iter().chain(indices.iter().filter_map(GepIndex::operand)).collect();
    let (ty, mut positions) = (address_type(ctx, &operands), 1..);
    let index = |index: &GepIndex| match index {
        GepIndex::Constant(number) => GepIndexAttr::Constant(number.cast_unsigned()),
        GepIndex::Dynamic(_) => GepIndexAttr::OperandIdx(positions.next().unwrap_or_default()),
    };
    let mut op = if POINTER.allows(ctx, ty) {
        OpBuilder::new::<GetElementPtrOp>()
    } else {
        OpBuilder::new::<VectorGepOp>()
    };
    op.operands(&operands)
        .results(&[ty])
        .set(ctx, &INDEXED, TypeAttr::new(element))
        .set(ctx, &INDICES, GepIndicesAttr(indices.iter().map(index).collect()))
        .set_some(ctx, &NO_WRAP, (!flags.is_empty()).then(|| GepNoWrapFlagsAttr::from(flags)));
    op
}

fn verify(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let (operands, listed) = (
        op.operands(ctx),
        INDICES.get::<GepIndicesAttr>(ctx, op).map(|all| all.0).unwrap_or_default(),
    );
    let positions = listed.iter().filter_map(|index| {
        if let GepIndexAttr::OperandIdx(at) = index { Some(*at) } else { None }
    });
    ensure!(positions.eq(1..operands.len()), "needs one operand for each of its dynamic indices");
    let (stated, implied) = (op.result_type(ctx), address_type(ctx, &operands));
    ensure!(stated == implied, "must give {}, but gives {}", show(ctx, implied), show(ctx, stated));
    let mut vectors = operands
        .iter()
        .map(|operand| operand.get_type(ctx))
        .filter(|&ty| Shape::of(ctx, ty).is_some());
    ensure!(vectors.all(|ty| same_shape(ctx, ty, stated)), "has vectors of different lengths");
    let number = |index: &GepIndexAttr| {
        if let GepIndexAttr::Constant(number) = index { Some(u64::from(*number)) } else { None }
    };
    check_path(ctx, sized_type(ctx, op, &INDEXED)?, listed.iter().map(number))
}

/// Checks that indices, of which some are known, stay inside `ty`.
pub(super) fn check_path(
    ctx: &Context,
    mut ty: TypeHandle,
    indices: impl Iterator<Item = Option<u64>>,
) -> Result<()> {
    for (position, number) in indices.enumerate().skip(1) {
        ensure!(
            number.is_some() || !ir::is::<StructType>(ctx, ty),
            "index #{position} is into a struct, so it must be a constant"
        );
        ty = member(ctx, ty, number.unwrap_or(0))
            .ok_or_else(|| error!("index #{position} is outside {}", show(ctx, ty)))?;
    }
    Ok(())
}

fn parse(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    NO_WRAP.parse(p, op)?;
    let mut operands = vec![p.operand()?];
    let numbers = p.list("[", "]", |p| match p.peek() {
        b'%' => p.operand().map(|operand| operands.push(operand)).map(|()| DYNAMIC),
        _ => p.integer::<i32>().map(i64::from),
    })?;
    p.attr_dict(op.set_some(p.ctx, &INDICES, index_list(numbers)))?;
    let (inputs, results) = p.expect(":").and_then(|()| p.function_type())?;
    op.operands(&p.all_typed_as(&operands, &inputs)?).results(&results);
    let element = p.expect(",").and_then(|()| p.ty())?;
    op.set(p.ctx, &INDEXED, TypeAttr::new(element));
    Ok(())
}

fn print(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, operands) = (p.ctx, op.operands(p.ctx));
    p.prop(" ", &NO_WRAP, op).text(" ").value(operands[0]).text("[");
    p.separated(indices(ctx, op), |p, index| match index {
        GepIndex::Constant(number) => p.number(number),
        GepIndex::Dynamic(value) => p.value(value),
    });
    p.text("]").attr_dict(op, &[&NO_WRAP, &INDICES, &INDEXED]).text(" : ");
    p.function_type(&ir::types_of(ctx, &operands), &[op.result_type(ctx)])
        .text(", ")
        .ty(type_in(ctx, op, &INDEXED));
}
