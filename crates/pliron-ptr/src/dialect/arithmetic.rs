//! Offsets, differences and comparisons.

use pliron::derive::pliron_attr;
use pliron_ptr_syntax::builtin::{DYNAMIC, bool_type, same_shape, with_element};
use pliron_ptr_syntax::spec::codec::{self, Choice, Flags, Generic};
use pliron_ptr_syntax::spec::{Operand, PropAttr, rule};

use crate::flow::Promises;
use crate::prelude::*;
use crate::ptr_like::types::{POINTER, POINTERS};

/// What is promised of an offset. If the promise is broken, the result is poison.
#[pliron_attr(name = "ptr.add_flags", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AddFlags {
    /// Nothing.
    #[default]
    None,
    /// The address, unsigned, plus the offset, signed, does not wrap.
    Nusw,
    /// The address plus the offset, both unsigned, does not wrap.
    Nuw,
    /// [`Nusw`](Self::Nusw), and both pointers are in one allocation or just past it.
    Inbounds,
}

/// What is promised of a difference. If the promise is broken, the result is poison.
#[pliron_attr(name = "ptr.diff_flags", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DiffFlags {
    /// It is not negative.
    pub nuw: bool,
    /// It does not overflow as a signed number.
    pub nsw: bool,
}

/// How two addresses are compared. They are unsigned.
#[pliron_attr(name = "ptr.predicate", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    /// `==`
    Eq,
    /// `!=`
    Ne,
    /// `<`
    Ult,
    /// `<=`
    Ule,
    /// `>`
    Ugt,
    /// `>=`
    Uge,
}

impl PropAttr for AddFlags {}
impl PropAttr for DiffFlags {}
impl PropAttr for Predicate {}

const ADD_CASES: &[(&str, i64, AddFlags)] = &[
    ("none", 0, AddFlags::None),
    ("nusw", 1, AddFlags::Nusw),
    ("nuw", 2, AddFlags::Nuw),
    ("inbounds", 3, AddFlags::Inbounds),
];
const ADD_FLAGS: Prop = Prop::field(
    "flags",
    key!("ptr_flags"),
    &Choice::new(Generic::Integer(32), ADD_CASES).first_is_default(),
);
const DIFF_FLAGS: Prop = Prop::field(
    "flags",
    key!("ptr_flags"),
    &Flags {
        words: &[("nuw", 1), ("nsw", 2)],
        keyword: None,
        generic: Generic::Integer(8),
        from_bits: |bits| DiffFlags { nuw: bits & 1 != 0, nsw: bits & 2 != 0 },
        to_bits: |flags| u32::from(flags.nuw) | u32::from(flags.nsw) << 1,
    },
);
const PREDICATES: &[(&str, i64, Predicate)] = &[
    ("eq", 0, Predicate::Eq),
    ("ne", 1, Predicate::Ne),
    ("ult", 6, Predicate::Ult),
    ("ule", 7, Predicate::Ule),
    ("ugt", 8, Predicate::Ugt),
    ("uge", 9, Predicate::Uge),
];
const PREDICATE: Prop =
    Prop::field("predicate", key!("ptr_predicate"), &Choice::new(Generic::Integer(64), PREDICATES))
        .required();
pub(super) const ELEMENT: Prop =
    Prop::field("elementType", key!("ptr_element_type"), &codec::TYPE).required();
const PAIR: &[Operand] = &[Operand::one("lhs", POINTERS), Operand::like("rhs", 0)];

define_ops! {
    /// `%q = ptr.ptr_add inbounds %p, %bytes : !p, index`. The offset is signed. If only one
    /// operand is a vector or tensor, the other serves every lane.
    PtrAddOp = "ptr.ptr_add" as "ptr.ptr_add"
        { new(base, offset, flags: AddFlags) -> result } => |spec| spec
        .operands(&[Operand::one("base", POINTERS), Operand::one("offset", rule::INTEGER_LIKE)])
        .results(&[OpResult::inferred("result", sum_type)])
        .props(&[ADD_FLAGS])
        .format("$flags $base, $offset attr-dict : type($base), type($offset)");

    /// `%q = ptr.element_ptr inbounds %p[%i] of f32 : !p, index`: [`PtrAddOp`] in elements. The
    /// index is scaled at the width of the space's addresses, so a narrow one cannot overflow.
    ElementPtrOp = "ptr.element_ptr" as "ptr.element_ptr"
        { new(base, index, element_type: TypeHandle, flags: AddFlags) -> result } => |spec| spec
        .operands(&[Operand::one("base", POINTER), Operand::one("index", rule::INTEGER)])
        .results(&[OpResult::like("result", 0)])
        .props(&[ADD_FLAGS, ELEMENT])
        .format("$flags $base[$index] of $elementType attr-dict : type($base), type($index)");

    /// `%bytes = ptr.ptr_diff %p, %q : !p -> i64`: `p - q` at the width of the space's addresses,
    /// then sign-extended or truncated.
    PtrDiffOp = "ptr.ptr_diff" as "ptr.ptr_diff"
        { new(lhs, rhs, ty: type, flags: DiffFlags) -> result } => |spec| spec
        .operands(PAIR)
        .results(&[OpResult::one("result", rule::INTEGER_LIKE)])
        .props(&[DIFF_FLAGS])
        .format("$flags $lhs, $rhs attr-dict : type($lhs) -> type($result)")
        .verifier(keeps_shape);

    /// `%bytes = ptr.type_offset f32 : index`: the distance between two elements of an array.
    TypeOffsetOp = "ptr.type_offset" as "ptr.type_offset"
        { new(element_type: TypeHandle, ty: type) -> result } => |spec| spec
        .results(&[OpResult::one("result", rule::INTEGER)])
        .props(&[ELEMENT])
        .format("$elementType attr-dict : type($result)");

    /// `%same = ptr.cmp eq %p, %q : !p`
    CmpOp = "ptr.cmp" as "ptr.cmp" { new(predicate: Predicate, lhs, rhs) -> result } => |spec| spec
        .operands(PAIR)
        .results(&[OpResult::inferred("result", |ctx, op| Ok(with_element(ctx, op.operand_type(ctx, 0), bool_type(ctx))))])
        .props(&[PREDICATE])
        .format("$predicate {,}? $lhs, $rhs attr-dict : type($lhs)");
}

attach!(PtrAddOp | ElementPtrOp => Promises(|ctx, op| ADD_FLAGS.clear(ctx, op)));

fn sum_type(ctx: &Context, op: Ptr<Operation>) -> Result<TypeHandle> {
    let sum = PtrAddOp { op };
    let [base, offset] = [sum.base(ctx), sum.offset(ctx)].map(|value| ir::type_of(ctx, value));
    if Shape::of(ctx, offset).is_none() {
        return Ok(base);
    }
    if Shape::of(ctx, base).is_none() {
        return Ok(with_element(ctx, offset, base));
    }
    ensure!(
        same_shape(ctx, base, offset),
        "has a base of type {}, whose shape is not that of {}",
        show(ctx, base),
        show(ctx, offset)
    );
    Ok(base)
}

pub(super) fn keeps_shape(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let (from, to) = (op.operand_type(ctx, 0), op.result_type(ctx));
    // As in MLIR, a dynamic size of a tensor fits any other.
    let tensors_fit = || {
        let tensor = |ty| Shape::of(ctx, ty).filter(|shape| !shape.is_vector);
        tensor(from).zip(tensor(to)).is_some_and(|(a, b)| {
            let fits = |(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC;
            a.sizes.len() == b.sizes.len() && a.sizes.iter().zip(&b.sizes).all(fits)
        })
    };
    ensure!(
        same_shape(ctx, from, to) || tensors_fit(),
        "must keep the shape of {}, but gives {}",
        show(ctx, from),
        show(ctx, to)
    );
    Ok(())
}
