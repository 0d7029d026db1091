//! The LLVM ops that lowerings are made of.

use std::cmp::Ordering;

use pliron_llvm::attributes::{ICmpPredicateAttr, InsertExtractValueIndicesAttr as Position};
use pliron_llvm::ops::*;
use pliron_ptr_syntax::builtin::{DenseAttr, bool_type, with_element};

use super::Lowerer;
use crate::ir::types::{member, pointer, space_of};
use crate::ir::{aggregate, arithmetic, call, cast, constant};
use crate::prelude::*;

impl Lowerer<'_> {
    /// Builds an op and inserts it, and gives its result.
    pub fn build_value(&mut self, builder: &mut OpBuilder) -> Value {
        self.build(builder).result(self.ctx)
    }

    /// An LLVM op that needs no more than its operands and result type, such as `AddOp` or `ZExtOp`.
    pub fn apply<T: Op>(&mut self, operands: &[Value], ty: TypeHandle) -> Value {
        self.build_value(OpBuilder::new::<T>().operands(operands).results(&[ty]))
    }

    /// An integer constant, in every lane if `ty` is a vector.
    pub fn integer(&mut self, ty: TypeHandle, value: i128) -> Result<Value> {
        let scalar = element_type(self.ctx, ty);
        let mut value = integer_attr(self.ctx, scalar, value);
        if scalar != ty {
            value = constant::typed(self.ctx, &DenseAttr::new(self.ctx, ty, [value])?, ty)?;
        }
        let mut op = OpBuilder::new::<ConstantOp>();
        Ok(self.build_value(op.results(&[ty]).set(self.ctx, &constant::CONSTANT, value)))
    }

    /// The member of a struct or array at `path`.
    pub fn extract(&mut self, container: Value, path: &[u32]) -> Value {
        let ty = path
            .iter()
            .try_fold(self.type_of(container), |ty, &step| member(self.ctx, ty, step.into()));
        let mut op = OpBuilder::new::<ExtractValueOp>();
        op.operands(&[container]).results(ty.as_slice()).set(
            self.ctx,
            &aggregate::EXTRACTED,
            Position(path.to_vec()),
        );
        self.build_value(&mut op)
    }

    /// The struct or array `ty` with each value at its path.
    pub fn aggregate<P: AsRef<[u32]>>(
        &mut self,
        ty: TypeHandle,
        members: impl IntoIterator<Item = (P, Value)>,
    ) -> Value {
        let empty = self.apply::<PoisonOp>(&[], ty);
        members.into_iter().fold(empty, |container, (path, value)| {
            let mut op = OpBuilder::new::<InsertValueOp>();
            op.operands(&[container, value]).set(
                self.ctx,
                &aggregate::INSERTED,
                Position(path.as_ref().to_vec()),
            );
            self.build_value(&mut op)
        })
    }

    /// A call of the intrinsic `name`, with the suffixes of the types that it is `overloaded` on.
    pub fn intrinsic(
        &mut self,
        name: &str,
        overloaded: &[TypeHandle],
        arguments: &[Value],
        result: TypeHandle,
    ) -> Ptr<Operation> {
        let name = call::mangle(self.ctx, name, overloaded);
        let mut op = call::intrinsic(self.ctx, name, arguments, result);
        self.build(&mut op)
    }

    /// The op, as what its lowering is attached to.
    pub(super) fn this<T: Op>(&self) -> T {
        Operation::get_op(self.op, self.ctx).expect("the lowering is attached to this op")
    }

    pub(crate) fn type_of(&self, value: Value) -> TypeHandle {
        ir::type_of(self.ctx, value)
    }

    /// An operand of the op.
    pub fn operand(&self, position: usize) -> Value {
        self.op.operand(self.ctx, position)
    }

    /// The type of the op's first result.
    pub fn result_type(&self) -> TypeHandle {
        self.op.result_type(self.ctx)
    }

    /// The integer type of `width` bits.
    pub fn integer_type(&self, width: u32) -> TypeHandle {
        integer_type(self.ctx, width)
    }

    pub(crate) fn binary<T: Op>(&mut self, lhs: Value, rhs: Value) -> Value {
        self.apply::<T>(&[lhs, rhs], self.type_of(lhs))
    }

    pub(crate) fn compare(
        &mut self,
        predicate: ICmpPredicateAttr,
        lhs: Value,
        rhs: Value,
    ) -> Value {
        let (mut op, ty) = (
            OpBuilder::new::<ICmpOp>(),
            with_element(self.ctx, self.type_of(lhs), bool_type(self.ctx)),
        );
        self.build_value(op.operands(&[lhs, rhs]).results(&[ty]).set(
            self.ctx,
            &arithmetic::INTEGER_PREDICATE,
            predicate,
        ))
    }

    /// Integers as a `ty`, by truncation or by the op `Extend`.
    pub(crate) fn resize<Extend: Op>(&mut self, value: Value, ty: TypeHandle) -> Value {
        let width = |ty| integer_width(self.ctx, element_type(self.ctx, ty));
        match width(self.type_of(value)).cmp(&width(ty)) {
            Ordering::Less => self.apply::<Extend>(&[value], ty),
            Ordering::Equal => value,
            Ordering::Greater => self.apply::<TruncOp>(&[value], ty),
        }
    }

    fn pointer_cast<Scalar: Op, Vector: Op>(&mut self, value: Value, ty: TypeHandle) -> Value {
        if Shape::of(self.ctx, ty).is_some() {
            self.apply::<Vector>(&[value], ty)
        } else {
            self.apply::<Scalar>(&[value], ty)
        }
    }

    pub(super) fn ptr_to_int(&mut self, pointers: Value, ty: TypeHandle) -> Value {
        self.pointer_cast::<PtrToIntOp, cast::VectorPtrToIntOp>(pointers, ty)
    }

    pub(super) fn int_to_ptr(&mut self, integers: Value, ty: TypeHandle) -> Value {
        self.pointer_cast::<IntToPtrOp, cast::VectorIntToPtrOp>(integers, ty)
    }

    /// Pointers as a `ty`. Two spaces that are one on the target need no cast.
    pub(crate) fn space_cast(&mut self, pointers: Value, ty: TypeHandle) -> Value {
        if self.type_of(pointers) == ty {
            pointers
        } else {
            self.pointer_cast::<AddrSpaceCastOp, cast::VectorAddrSpaceCastOp>(pointers, ty)
        }
    }

    pub(crate) fn pointer_type(&self, space: AddressSpace) -> TypeHandle {
        pointer(self.ctx, space)
    }

    pub(crate) fn space_of(&self, ty: TypeHandle) -> AddressSpace {
        space_of(self.ctx, ty).expect("the op's spec asks for pointers")
    }

    /// Replaces the op by `values`. Its named attributes go to the op that was just made for them.
    pub(super) fn finish(&mut self, values: &[Value]) -> Result<()> {
        let last = self.op.deref(self.ctx).get_prev();
        let is_new = |value: &&Value| !self.op.operands(self.ctx).contains(value);
        if ir::attributes(self.ctx, self.op).is_some()
            && let Some(replacement) = values
                .first()
                .filter(is_new)
                .and_then(Value::defining_op)
                .filter(|&replacement| Some(replacement) == last)
        {
            self.move_attributes_to(replacement);
        }
        self.replace(values)
    }

    /// Replaces the op by what `builder` makes.
    pub(super) fn finish_with(&mut self, builder: &mut OpBuilder) -> Result<()> {
        let replacement = self.build(builder);
        self.replace_with(replacement)
    }

    /// Replaces an op that works lane by lane. `lower` is given the operands and the first result's
    /// type, once for each row if they are vectors of several dimensions.
    pub(super) fn lanewise<R: IntoIterator<Item = Value>>(
        &mut self,
        lower: impl Fn(&mut Self, &[Value], TypeHandle) -> Result<R>,
    ) -> Result<()> {
        let (operands, types) = (
            self.op.operands(self.ctx),
            self.op.deref(self.ctx).result_types().collect::<smallvec::SmallVec<[_; 2]>>(),
        );
        let results = self.rows(&operands, &types, &lower)?;
        self.finish(&results)
    }

    fn rows<R: IntoIterator<Item = Value>>(
        &mut self,
        operands: &[Value],
        types: &[TypeHandle],
        lower: &impl Fn(&mut Self, &[Value], TypeHandle) -> Result<R>,
    ) -> Result<Values> {
        let Some(count) =
            ir::downcast::<ArrayType>(self.ctx, types[0]).map(|array| array.size() as u32)
        else {
            return Ok(lower(self, operands, types[0])?.into_iter().collect());
        };
        let row_types: Vec<_> = types.iter().filter_map(|&ty| member(self.ctx, ty, 0)).collect();
        let mut rows = Vec::new();
        for row in 0..count {
            let part = |&whole: &Value| {
                if ir::is::<ArrayType>(self.ctx, self.type_of(whole)) {
                    self.extract(whole, &[row])
                } else {
                    whole
                }
            };
            let parts: Values = operands.iter().map(part).collect();
            rows.push(self.rows(&parts, &row_types, lower)?);
        }
        let whole = |(result, &ty): (usize, &TypeHandle)| {
            self.aggregate(ty, (0..).zip(&rows).map(|(row, values)| ([row], values[result])))
        };
        Ok(types.iter().enumerate().map(whole).collect())
    }
}
