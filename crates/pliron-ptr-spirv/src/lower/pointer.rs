//! The `ptr` ops that touch no memory.

use pliron_ptr::dialect::*;
use pliron_ptr::{Field, FieldValue, layout, metadata_fields};
use tracel_rspirv::spirv::Op;

use super::provenance::Root;
use super::scalars::values;
use super::{Lowerer, Lowering, Scalar};
use crate::prelude::*;

type Lowered = Result<Vec<Scalar>>;

attach! {
    PtrAddOp => Lowering(|l, op| advance(l, op, 1)),
    ElementPtrOp => Lowering(|l, op| advance(l, op, l.size_of(l.this::<ElementPtrOp>(op).element_type(l.ctx))?)),
    TypeOffsetOp => Lowering(|l, op| {
        let size = l.size_of(l.this::<TypeOffsetOp>(op).element_type(l.ctx))?;
        Ok(vec![l.constant(l.result_lane(op)?, size).into()])
    }),
    PtrDiffOp => Lowering(|l, op| {
        let ty = l.result_lane(op)?;
        l.each_lane(op, |l, pair| {
            l.relate(pair[0], pair[1])?;
            let distance = l.same(Op::ISub, &values(pair));
            Ok(l.resize(distance, ty, true).into())
        })
    }),
    CmpOp => Lowering(compare),
    ConstantOp => Lowering(|l, op| {
        let value = l.this::<ConstantOp>(op).value(l.ctx);
        let address = value.downcast_ref::<AddressAttr>().map(|attr| attr.address).or(value.is::<NullAttr>().then_some(0));
        let address = address.ok_or_else(|| error!("has a value with no lowering to SPIR-V"))?;
        Ok(vec![l.constant(l.int(64), address.cast_unsigned()).into()])
    }),
    SpaceCastOp => Lowering(|l, op| {
        let (from, to) = (l.class(op.operand_type(l.ctx, 0))?, l.class(op.result_type(l.ctx))?);
        ensure!(from == to, "cannot cast from {from:?} to {to:?} in Vulkan");
        l.operands(op)
    }),
    PtrToIntOp | IntToPtrOp => Lowering(|l, op| {
        let (ty, leaf) = (l.result_lane(op)?, l.operand_leaf(op, 0));
        l.each_lane(op, |l, only| {
            let mut bits = l.escape(only[0], leaf, "make an integer of")?;
            // A variable may start at 0 for now, which must not be taken for null later.
            if matches!(only[0].root, Some(root) if root != Root::Null) {
                bits = l.same(Op::CopyObject, &[bits]);
            }
            Ok(l.resize(bits, ty, false).into())
        })
    }),

    ToPtrOp => Lowering(|l, op| Ok(l.operands(op)?[..1].to_vec())),
    GetMetadataOp => Lowering(|l, op| Ok(l.operands(op)?[1..].to_vec())),
    FromPtrOp => Lowering(from_pointer),
    MakeMetadataOp => Lowering(|l, op| {
        let fields = described(l, op.result_type(l.ctx));
        let given = l.this::<MakeMetadataOp>(op).operands_for(l.ctx, &fields);
        let given = given.into_iter().map(|value| value.map(|value| Ok(l.scalars(value)?[0])).transpose());
        let given = given.collect::<Result<Vec<_>>>()?;
        stored_fields(l, &fields, &given)
    }),
    MetadataFieldOp => Lowering(|l, op| {
        let fields = described(l, op.operand_type(l.ctx, 0));
        let position = l.this::<MetadataFieldOp>(op).position_in(l.ctx, &fields).expect("a verified op has its field");
        let mut stored = l.operands(op)?.into_iter();
        let given: Vec<_> = fields.iter().map(|field| field.is_stored().then(|| stored.next()).flatten()).collect();
        Ok(vec![field(l, &fields, &given, position)?])
    }),
}

impl Lowerer<'_> {
    pub(super) fn this<T: pliron::op::Op>(&self, op: Ptr<Operation>) -> T {
        Operation::get_op(op, self.ctx).expect("the model is attached to this op")
    }

    pub(super) fn size_of(&self, ty: TypeHandle) -> Result<u64> {
        Ok(layout::of(self.ctx, &self.env.target, ty)?.size)
    }

    pub(super) fn moved(&mut self, pointer: Scalar, bytes: Value) -> Scalar {
        Scalar { value: self.sum(pointer.value, bytes), ..pointer }
    }
}

fn advance(l: &mut Lowerer<'_>, op: Ptr<Operation>, size: u64) -> Lowered {
    let leaf = l.operand_leaf(op, 1);
    l.each_lane(op, |l, pair| {
        let (count, size) =
            (l.resize_leaf(pair[1].value, leaf, l.int(64), true), l.constant(l.int(64), size));
        let bytes = l.product(count, size);
        Ok(l.moved(pair[0], bytes))
    })
}

fn compare(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Lowered {
    let code = match l.this::<CmpOp>(op).predicate(l.ctx) {
        Predicate::Eq => Op::IEqual,
        Predicate::Ne => Op::INotEqual,
        Predicate::Ult => Op::ULessThan,
        Predicate::Ule => Op::ULessThanEqual,
        Predicate::Ugt => Op::UGreaterThan,
        Predicate::Uge => Op::UGreaterThanEqual,
    };
    l.each_lane(op, |l, pair| {
        // No variable is another, and none is null.
        let roots = [pair[0].root, pair[1].root];
        let is_one = |root| matches!(root, None | Some(Root::Null | Root::Variable(_)));
        if roots[0] != roots[1]
            && roots.into_iter().all(is_one)
            && matches!(code, Op::IEqual | Op::INotEqual)
        {
            return Ok(l.constant(l.int(1), (code == Op::INotEqual).into()).into());
        }
        l.relate(pair[0], pair[1]).map(|()| l.test(code, &values(pair)).into())
    })
}

fn described(l: &Lowerer<'_>, metadata: TypeHandle) -> Vec<Field> {
    ir::downcast::<MetadataType>(l.ctx, metadata)
        .map(|ty| metadata_fields(l.ctx, ty.of()))
        .unwrap_or_default()
}

/// One field: the one that is given, or else what its type says of it.
fn field(
    l: &mut Lowerer<'_>,
    fields: &[Field],
    given: &[Option<Scalar>],
    position: usize,
) -> Result<Scalar> {
    Ok(match (given[position], fields[position].value) {
        (Some(scalar), _) => scalar,
        (None, FieldValue::Known(number)) => {
            l.constant(l.lowered(fields[position].ty)?, number.cast_unsigned()).into()
        }
        (None, FieldValue::Product(a, b)) => {
            let (a, b) = (field(l, fields, given, a)?, field(l, fields, given, b)?);
            l.product(a.value, b.value).into()
        }
        (None, _) => return Err(error!("lacks the field {}", fields[position])),
    })
}

fn stored_fields(l: &mut Lowerer<'_>, fields: &[Field], given: &[Option<Scalar>]) -> Lowered {
    (0..fields.len())
        .filter(|&at| fields[at].is_stored())
        .map(|at| field(l, fields, given, at))
        .collect()
}

fn from_pointer(l: &mut Lowerer<'_>, op: Ptr<Operation>) -> Lowered {
    let mut all = l.operands(op)?;
    if l.this::<FromPtrOp>(op).metadata(l.ctx).is_none() {
        let fields = metadata_fields(l.ctx, op.result_type(l.ctx));
        let given: Vec<_> = fields
            .iter()
            .map(|field| (field.value == FieldValue::DataByDefault).then_some(all[0]))
            .collect();
        all.extend(stored_fields(l, &fields, &given)?);
    }
    Ok(all)
}
