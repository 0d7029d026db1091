//! Constants, specialization constants and global variables.

use pliron_ptr_std::func::NAME;
use pliron_ptr_syntax::builtin::{DenseAttr, unsigned_value};
use tracel_rspirv::grammar::OperandKind;
use tracel_rspirv::spirv::{BuiltIn, Decoration, Op};

use super::Reader;
use super::stream::{Id, Instruction};
use crate::dialect::constant::{MOST_SCALARS, Null, scalar};
use crate::dialect::globals::{
    self, GlobalVariableOp, SpecCompositeOp, SpecConstantOp, SpecOperationOp,
};
use crate::dialect::instruction::{Code, Row, grammar_of};
use crate::dialect::module::{WORKGROUP_SIZE, reference};
use crate::dialect::types::{Kind, PointerType, member, member_count};
use crate::dialect::words::Words;
use crate::prelude::*;

/// A value that is declared outside the functions, with its type.
#[derive(Clone)]
pub(super) enum Global {
    /// A number, a vector or a null.
    Simple(TypeHandle, AttrObj),
    /// Its members, and how many scalars they have in all. Members are shared until it is used.
    Composite(TypeHandle, Vec<Id>, u64),
    Undefined(TypeHandle),
    /// A specialization constant.
    Special(TypeHandle),
    Variable(TypeHandle),
}

impl Global {
    pub(super) fn ty(&self) -> TypeHandle {
        let (Self::Simple(ty, _)
        | Self::Composite(ty, ..)
        | Self::Undefined(ty)
        | Self::Special(ty)
        | Self::Variable(ty)) = *self;
        ty
    }
}

impl<'a> Reader<'_, 'a> {
    fn global(&self, id: Id) -> Result<&Global> {
        self.globals
            .get(&id)
            .ok_or_else(|| error!("%{id} is no constant that is declared before this"))
    }

    /// A constant, or a reference to a symbol.
    pub(super) fn attr(&self, id: Id) -> Result<AttrObj> {
        Ok(match self.global(id)? {
            Global::Simple(_, attr) => attr.clone(),
            Global::Composite(_, members, _) => VecAttr(self.attrs(members)?).into(),
            Global::Undefined(ty) => self.null(*ty)?,
            Global::Special(_) | Global::Variable(_) => reference(&self.symbols[&id]),
        })
    }

    pub(super) fn attrs(&self, ids: &[Id]) -> Result<Vec<AttrObj>> {
        ids.iter().map(|&id| self.attr(id)).collect()
    }

    pub(super) fn word_constant(&self, id: Id) -> Result<u32> {
        let number = || error!("%{id} must be a constant from 0 to 2^32 - 1");
        let Global::Simple(_, attr) = self.global(id)? else { return Err(number()) };
        unsigned_value(self.ctx, &**attr).ok_or_else(number)
    }

    /// Zeros where MLIR can spell them.
    fn null(&self, ty: TypeHandle) -> Result<AttrObj> {
        Ok(match Kind::expect(self.ctx, ty)? {
            Kind::Vector(_, lane) => {
                DenseAttr::new(self.ctx, ty, [scalar(self.ctx, lane, 0)])?.into()
            }
            kind if kind.is_scalar() => scalar(self.ctx, ty, 0),
            _ => Null.into(),
        })
    }

    fn scalar(&self, each: &mut Instruction<'a>, ty: TypeHandle) -> Result<AttrObj> {
        let kind = Kind::expect(self.ctx, ty)?;
        let bits = match (each.op, kind.width()) {
            (Op::Constant | Op::SpecConstant, Some(width)) => each.bits(width)?,
            (Op::ConstantTrue | Op::SpecConstantTrue, None) if kind.is_scalar() => 1,
            (Op::ConstantFalse | Op::SpecConstantFalse, None) if kind.is_scalar() => 0,
            (op, _) => bail!("Op{op:?} cannot be of type %{}", each.ty),
        };
        each.end().map(|()| scalar(self.ctx, ty, bits))
    }

    pub(super) fn declare_value(&mut self, mut each: Instruction<'a>) -> Result<()> {
        let ty = self
            .ty(each.ty)
            .map_err(|problem| if each.op == Op::ExtInst { each.not_covered() } else { problem })?;
        let global = match each.op {
            Op::Undef => Global::Undefined(ty),
            Op::ConstantNull => Global::Simple(ty, self.null(ty)?),
            Op::Constant | Op::ConstantTrue | Op::ConstantFalse => {
                Global::Simple(ty, self.scalar(&mut each, ty)?)
            }
            Op::ConstantComposite => self.composite(each, ty)?,
            _ => self.declare_symbol(each, ty)?,
        };
        self.globals.insert(each.id, global);
        Ok(())
    }

    /// Whether a constant is the built-in `WorkgroupSize`, whose decoration is then used up.
    fn take_workgroup_size(&mut self, id: Id) -> bool {
        self.notes.value(id, Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32)
            && self.notes.take_value(id, Decoration::BuiltIn).is_some()
    }

    fn composite(&mut self, each: Instruction<'a>, ty: TypeHandle) -> Result<Global> {
        ensure!(
            member_count(self.ctx, ty) == Some(each.rest.len() as u32),
            "a constant has the wrong number of members"
        );
        let mut scalars = 1;
        for (&id, position) in each.rest.iter().zip(0..) {
            ensure!(
                self.global(id)?.ty() == member(self.ctx, ty, position)?,
                "member {position} of a constant has the wrong type"
            );
            scalars += if let Global::Composite(.., count) = self.global(id)? { *count } else { 1 };
        }
        if scalars > MOST_SCALARS {
            return Err(limits::exceeded("a constant has more scalars", MOST_SCALARS));
        }
        if self.take_workgroup_size(each.id) {
            self.workgroup_size =
                Some(each.rest.iter().map(|&id| self.word_constant(id)).collect::<Result<_>>()?);
        }
        Ok(match Kind::of(self.ctx, ty) {
            Some(Kind::Vector(..)) => {
                Global::Simple(ty, DenseAttr::new(self.ctx, ty, self.attrs(each.rest)?)?.into())
            }
            _ => Global::Composite(ty, each.rest.to_vec(), scalars),
        })
    }

    fn declare_symbol(&mut self, mut each: Instruction<'a>, ty: TypeHandle) -> Result<Global> {
        let mut op = match each.op {
            Op::Variable => OpBuilder::new::<GlobalVariableOp>(),
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse => {
                OpBuilder::new::<SpecConstantOp>()
            }
            Op::SpecConstantComposite => OpBuilder::new::<SpecCompositeOp>(),
            Op::SpecConstantOp => OpBuilder::new::<SpecOperationOp>(),
            _ => return Err(each.not_covered()),
        };
        let (name, stated) = (IdentifierAttr::new(self.symbol(each.id)), TypeAttr::new(ty));
        if each.op == Op::SpecConstantComposite && self.take_workgroup_size(each.id) {
            WORKGROUP_SIZE.set(self.ctx, self.module.get_operation(), name.clone());
        }
        let ctx = &*self.ctx;
        match each.op {
            Op::Variable => {
                ensure!(
                    PointerType::of(ctx, ty).map(|pointer| pointer.class as u32)
                        == Some(each.word()?),
                    "a variable's type is no pointer to its storage class"
                );
                let initial = each.optional().map(|id| self.attr(id)).transpose()?;
                each.end()?;
                op.set_some(ctx, &globals::INITIALIZER, initial).set(ctx, &globals::TYPE, stated)
            }
            Op::SpecConstantComposite => op
                .set(ctx, &globals::CONSTITUENTS, VecAttr(self.attrs(each.rest)?))
                .set(ctx, &globals::TYPE, stated),
            Op::SpecConstantOp => {
                let inner = each.choice("opcode", grammar_of)?;
                let row = Row::of(Code(inner.opcode as u32))
                    .ok_or_else(|| Instruction { op: inner.opcode, ..each }.not_covered())?;
                // Those that have literals take a fixed number of ids before them.
                let count = |kind| inner.operands.iter().filter(|slot| slot.kind == kind).count();
                let has_literals = count(OperandKind::LiteralInteger) > 0;
                let ids = if has_literals { count(OperandKind::IdRef) } else { usize::MAX };
                let (ids, literals) = each.rest.split_at(ids.min(each.rest.len()));
                let indices = has_literals.then(|| Words(literals.to_vec()));
                op.set(ctx, &globals::OPERATION, StringAttr::from(row.name()))
                    .set(ctx, &globals::CONSTITUENTS, VecAttr(self.attrs(ids)?))
                    .set_some(ctx, &globals::INDICES, indices)
                    .set(ctx, &globals::TYPE, stated)
            }
            _ => op.set(ctx, &globals::DEFAULT, self.scalar(&mut each, ty)?),
        }
        .set(ctx, &NAME, name);
        let op = op.build(self.ctx);
        self.add(op, each)?;
        Ok(if each.op == Op::Variable { Global::Variable(ty) } else { Global::Special(ty) })
    }
}
