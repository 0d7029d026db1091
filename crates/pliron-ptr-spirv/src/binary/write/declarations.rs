//! Constants and global variables, each declared when it is first needed.

use pliron_ptr_syntax::builtin::constant_type;
use tracel_rspirv::spirv::{Op, StorageClass};

use super::{Id, Writer, in_op, string};
use crate::dialect::constant::{Constant, bits_of};
use crate::dialect::decoration::{Decoration, complete_aliasing};
use crate::dialect::function::FuncOp;
use crate::dialect::globals::{
    self, GlobalVariableOp, SpecCompositeOp, SpecConstantOp, SpecOperationOp, spec_type,
    stated_type,
};
use crate::dialect::module::list;
use crate::dialect::types::{Kind, PointerType, member, member_count, without_arrays};
use crate::dialect::words::words;
use crate::prelude::*;

/// The words of a number. A narrow one has its sign extended just if its type is signed.
pub(super) fn literal(kind: &Kind, bits: u64) -> Vec<u32> {
    match *kind {
        Kind::Int { width: 64, .. } | Kind::Float(64) => vec![bits as u32, (bits >> 32) as u32],
        Kind::Int { width, signed: false } | Kind::Float(width) => {
            vec![bits as u32 & u32::MAX >> (32 - width)]
        }
        _ => vec![bits as u32],
    }
}

impl Writer<'_> {
    pub(super) fn nested<T>(&mut self, declare: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::NESTING {
            return Err(limits::exceeded("needs declarations that nest deeper", limits::NESTING));
        }
        self.depth += 1;
        let declared = declare(self);
        self.depth -= 1;
        declared
    }

    /// Declares what has no name, unless an equal one exists. `ty` is that of a constant.
    pub(super) fn unique(
        &mut self,
        op: Op,
        ty: Option<Id>,
        operands: &[u32],
        decorations: &[Decoration],
    ) -> Result<Id> {
        let mut key = [&[op as u32, operands.len() as u32], ty.as_slice(), operands].concat();
        key.extend(decorations.iter().flat_map(|each| [each.kind as u32, each.value.unwrap_or(0)]));
        if let Some(&id) = self.unique.get(&key) {
            return Ok(id);
        }
        let id = self.id();
        self.unique.insert(key, id);
        self.declarations.add(op, &[ty.as_slice(), &[id], operands])?;
        self.decorate(id, decorations).map(|()| id)
    }

    pub(super) fn word_constant(&mut self, word: u32) -> Result<Id> {
        self.constant(&Constant::Bits(word.into()), integer_type(self.ctx, 32), false)
    }

    /// `may_refer` allows symbols in it.
    pub(super) fn constant(
        &mut self,
        constant: &Constant,
        ty: TypeHandle,
        may_refer: bool,
    ) -> Result<Id> {
        let (op, operands) = match (constant, Kind::expect(self.ctx, ty)?) {
            (Constant::Null, _) => (Op::ConstantNull, vec![]),
            (Constant::Bits(0), Kind::Bool) => (Op::ConstantFalse, vec![]),
            (Constant::Bits(_), Kind::Bool) => (Op::ConstantTrue, vec![]),
            (&Constant::Bits(bits), kind) => (Op::Constant, literal(&kind, bits)),
            (Constant::Composite(members), _) => {
                (Op::ConstantComposite, self.members(members, ty, false)?)
            }
            (Constant::Splat(each), _) => {
                let count = member_count(self.ctx, ty).unwrap_or(0);
                self.repeated += u64::from(count);
                if self.repeated > limits::CONSTANT_LENGTH {
                    let excess = "makes the module's constants repeat more members";
                    return Err(limits::exceeded(excess, limits::CONSTANT_LENGTH));
                }
                let each = self.constant(each, member(self.ctx, ty, 0)?, false)?;
                (Op::ConstantComposite, vec![each; count as usize])
            }
            (Constant::Symbol(name), _) => {
                let definition = self.definition(name)?;
                let variable = || {
                    Operation::is_op::<GlobalVariableOp>(definition, self.ctx)
                        .then(|| stated_type(self.ctx, definition))
                };
                ensure!(may_refer, "cannot have {} inside a constant", symbol::show(name));
                ensure!(
                    spec_type(self.ctx, definition).or_else(variable) == Some(ty),
                    "needs {} to be of type {}",
                    symbol::show(name),
                    show(self.ctx, ty)
                );
                return self.symbol(name);
            }
        };
        let ty = self.ty(ty)?;
        self.unique(op, Some(ty), &operands, &[])
    }

    fn members(
        &mut self,
        members: &[Constant],
        ty: TypeHandle,
        may_refer: bool,
    ) -> Result<Vec<Id>> {
        let each = members.iter().zip(0..);
        each.map(|(each, at)| self.constant(each, member(self.ctx, ty, at)?, may_refer)).collect()
    }

    /// A list of symbols, and of constants that state their own types.
    pub(super) fn typed_constants(&mut self, op: Ptr<Operation>, prop: &Prop) -> Result<Vec<Id>> {
        let ctx = self.ctx;
        let each = list(ctx, op, prop).into_iter().map(|attr| {
            let symbol = attr
                .downcast_ref::<pliron_ptr_syntax::builtin::SymbolRefAttr>()
                .and_then(|path| path.0.first());
            let ty = match symbol {
                Some(name) => spec_type(ctx, self.definition(name)?),
                None => constant_type(ctx, &*attr),
            };
            let ty = ty.ok_or_else(|| {
                error!("takes only numbers, vectors and specialization constants")
            })?;
            self.constant(&Constant::of(ctx, &*attr, ty)?, ty, true)
        });
        each.collect()
    }

    /// The id of a function, a global variable or a specialization constant.
    pub(super) fn symbol(&mut self, name: &Identifier) -> Result<Id> {
        if let Some(&known) = self.symbols.get(name) {
            return known.ok_or_else(|| error!("makes {} depend on itself", symbol::show(name)));
        }
        let (op, id) = (self.definition(name)?, self.id());
        self.symbols.insert(name.clone(), None);
        let declared = self.nested(|writer| {
            writer.names.add(Op::Name, &[&[id], &string(symbol::unescape(name))?])?;
            let decorations = writer.attributes(op, Some(id))?;
            writer.declare(op, id, decorations)
        });
        declared.map_err(in_op(self.ctx, op))?;
        self.symbols.insert(name.clone(), Some(id));
        Ok(id)
    }

    fn declare(
        &mut self,
        op: Ptr<Operation>,
        id: Id,
        mut decorations: Vec<Decoration>,
    ) -> Result<()> {
        let ctx = self.ctx;
        let (ty, code, operands) = if Operation::is_op::<FuncOp>(op, ctx) {
            return Ok(());
        } else if Operation::is_op::<GlobalVariableOp>(op, ctx) {
            let ty = stated_type(ctx, op);
            let PointerType { pointee, class, .. } =
                PointerType::of(ctx, ty).expect("a verified variable is a pointer");
            self.global_variables += 1;
            if let StorageClass::PushConstant
            | StorageClass::StorageBuffer
            | StorageClass::Uniform = class
            {
                self.make_block(without_arrays(ctx, pointee))?;
            }
            complete_aliasing(ctx, ty, &mut decorations, false);
            self.decorate(id, &decorations)?;
            let initial = globals::INITIALIZER
                .get_any(ctx, op)
                .map(|value| self.constant(&Constant::of(ctx, &*value, pointee)?, pointee, true));
            (ty, Op::Variable, [class as u32].into_iter().chain(initial.transpose()?).collect())
        } else if let Some(ty) =
            spec_type(ctx, op).filter(|_| Operation::is_op::<SpecConstantOp>(op, ctx))
        {
            let bits =
                globals::DEFAULT.with(ctx, op, |value| bits_of(ctx, value)).flatten().unwrap_or(0);
            match Kind::expect(ctx, ty)? {
                Kind::Bool if bits == 0 => (ty, Op::SpecConstantFalse, vec![]),
                Kind::Bool => (ty, Op::SpecConstantTrue, vec![]),
                kind => (ty, Op::SpecConstant, literal(&kind, bits)),
            }
        } else if Operation::is_op::<SpecCompositeOp>(op, ctx) {
            let (ty, listed) =
                (stated_type(ctx, op), VecAttr(list(ctx, op, &globals::CONSTITUENTS)));
            let Constant::Composite(members) = Constant::of(ctx, &listed, ty)? else {
                unreachable!("a list is a composite")
            };
            (ty, Op::SpecConstantComposite, self.members(&members, ty, true)?)
        } else if Operation::is_op::<SpecOperationOp>(op, ctx) {
            let parts = [
                vec![SpecOperationOp::row(ctx, op)?.code.0],
                self.typed_constants(op, &globals::CONSTITUENTS)?,
                words(ctx, op, &globals::INDICES),
            ];
            (stated_type(ctx, op), Op::SpecConstantOp, parts.concat())
        } else {
            bail!("has no place in a SPIR-V module");
        };
        let ty = self.ty(ty)?;
        self.declarations.add(code, &[&[ty, id], &operands])
    }
}
