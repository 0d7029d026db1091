//! The declarations of [variables](super::variable), and SPIR-V's pointers to what an access touches.

use pliron_ptr_std::func::NAME;
use tracel_rspirv::spirv::{Decoration, Op, StorageClass};

use super::provenance::Root;
use super::variable::Variable;
use super::{Lowerer, Scalar};
use crate::dialect::function::VariableOp;
use crate::dialect::globals::{self, AddressOfOp, GlobalVariableOp, SpecOperationOp};
use crate::dialect::module::reference;
use crate::dialect::types::{ArrayType, Length, intern, pointer};
use crate::dialect::words::word_attr;
use crate::prelude::*;

/// The specialization constant for the bytes of workgroup memory that the launch sizes.
const LAUNCH_BYTES_ID: u32 = 3;
/// Its default: the workgroup memory that every device has.
const LAUNCH_BYTES: u32 = 16384;

/// A variable, as one run of the lowering has declared it.
#[derive(Clone)]
pub(super) struct Place {
    base: Base,
    class: StorageClass,
    cell: u32,
}

#[derive(Clone)]
enum Base {
    Function(Value),
    /// The name, and the type of the pointer to it.
    Module(Identifier, TypeHandle),
}

/// The variable of a pointer that an access goes [through](Lowerer::through).
fn number(at: Scalar) -> Option<u32> {
    if let Some(Root::Variable(number)) = at.root { Some(number) } else { None }
}

impl Lowerer<'_> {
    /// The bytes that a scalar of this type takes in memory.
    pub(super) fn bytes(&self, ty: TypeHandle) -> u32 {
        self.width(ty).div_ceil(8)
    }

    /// Declares a variable, unless this run has. An access may come before the op that names it.
    pub(super) fn declare(&mut self, number: u32) -> Result<()> {
        if self.variables.places.contains_key(&number) {
            return Ok(());
        }
        let Variable { mut name, location, mut class, cell, bytes, initial, .. } =
            self.variables.all[number as usize].clone();
        let user = std::mem::replace(&mut self.location, location);
        // Any function may load its address. With no recursion, one for each thread is enough.
        if name.is_none() && self.provenance.escapes(number) {
            (name, class) = (Some(self.invent(format!("slot{number}"))), StorageClass::Private);
        }
        let length = match bytes {
            Some(bytes) => Length::Fixed(bytes.div_ceil(cell).max(1)),
            None => self.launch_length(cell)?,
        };
        let array = ArrayType { length, element: self.int(8 * cell), stride: None };
        let ty = pointer(self.ctx, intern(self.ctx, array), class);
        let base = if let Some(name) = name {
            let variable = self.global_variable(&name, ty);
            if let Some(initial) = initial {
                globals::INITIALIZER.set(self.ctx, variable, initial);
            }
            Base::Module(name, ty)
        } else {
            let variable = OpBuilder::new::<VariableOp>().results(&[ty]).build(self.ctx);
            Base::Function(self.hoist(variable))
        };
        self.location = user;
        self.variables.places.insert(number, Place { base, class, cell });
        Ok(())
    }

    /// How many cells hold the bytes that the launch asks for.
    fn launch_length(&mut self, cell: u32) -> Result<Length> {
        let mut name = self.invent("workgroup_bytes");
        self.specialization_constant(&name, LAUNCH_BYTES_ID, LAUNCH_BYTES)?;
        for (operation, operand) in [("IAdd", cell - 1), ("UDiv", cell)] {
            let operands = VecAttr(vec![reference(&name), word_attr(self.ctx, operand)]);
            name = self.invent("workgroup_cells");
            let op = OpBuilder::new::<SpecOperationOp>()
                .set(self.ctx, &NAME, IdentifierAttr::new(name.clone()))
                .set(self.ctx, &globals::OPERATION, StringAttr::new(operation.to_owned()))
                .set(self.ctx, &globals::CONSTITUENTS, operands)
                .set(self.ctx, &globals::TYPE, TypeAttr::new(self.int(32)))
                .build(self.ctx);
            self.add_to_module(op);
        }
        Ok(Length::Symbol(name))
    }

    /// Asks that the workgroup variable behind a pointer have cells of at least `bytes`, and gives
    /// the size that they will have.
    pub(super) fn widen_cells(&mut self, at: Scalar, bytes: u32) -> u32 {
        let number = number(at).expect("a workgroup access has a variable");
        let variable = &mut self.variables.all[number as usize];
        self.variables.has_narrow_cells |= variable.cell < bytes;
        variable.cell = variable.cell.max(bytes);
        variable.cell
    }

    pub(super) fn check_writable(&self, at: Scalar) -> Result<()> {
        if let Some(Variable { name: Some(name), is_copy: true, .. }) =
            number(at).map(|number| &self.variables.all[number as usize])
        {
            let error = error!(
                "writes to {}, which all threads share, but only the host can allocate such memory in Vulkan",
                symbol::show(name)
            );
            return Err(error.with_help(
                "pass the kernel a pointer, or put the global in the workgroup or the private space",
            ));
        }
        Ok(())
    }

    pub(super) fn global_variable(&mut self, name: &Identifier, ty: TypeHandle) -> Ptr<Operation> {
        let mut op = OpBuilder::new::<GlobalVariableOp>();
        let op = op
            .set(self.ctx, &NAME, IdentifierAttr::new(name.clone()))
            .set(self.ctx, &globals::TYPE, TypeAttr::new(ty))
            .build(self.ctx);
        self.add_to_module(op);
        op
    }

    pub(super) fn address_of(&mut self, name: &Identifier, ty: TypeHandle) -> Value {
        let name = IdentifierAttr::new(name.clone());
        let mut op = OpBuilder::new::<AddressOfOp>();
        self.add(op.results(&[ty]).set(self.ctx, &globals::VARIABLE, name)).result(self.ctx)
    }

    /// The storage class and the cell of the variable that an access is in, unless it has an address.
    pub(super) fn variable_of(&mut self, at: Scalar) -> Result<Option<(StorageClass, u32)>> {
        let Some(number) = number(at) else { return Ok(None) };
        self.declare(number)?;
        let Place { class, cell, .. } = self.variables.places[&number];
        Ok(Some((class, cell)))
    }

    /// A SPIR-V pointer to the `ty` at an address, or to the cell that holds an offset.
    pub(super) fn typed_pointer(&mut self, at: Scalar, ty: TypeHandle, is_coherent: bool) -> Value {
        let Some(Place { base, class, cell }) =
            number(at).map(|number| self.variables.places[&number].clone())
        else {
            let typed = pointer(self.ctx, ty, StorageClass::PhysicalStorageBuffer);
            if !is_coherent {
                return self.typed(Op::ConvertUToPtr, &[at.value], typed);
            }
            // Only a member can be declared coherent behind an address.
            let block = self.block_pointer(ty, Decoration::Coherent);
            let block = self.typed(Op::ConvertUToPtr, &[at.value], block);
            let first = self.constant(self.int(32), 0);
            return self.typed(Op::AccessChain, &[block, first], typed);
        };
        let base = match base {
            Base::Function(variable) => variable,
            Base::Module(name, ty) => self.address_of(&name, ty),
        };
        let offset = self.resize(at.value, self.int(32), false);
        let index = self.by(Op::ShiftRightLogical, offset, cell.ilog2().into());
        self.typed(Op::AccessChain, &[base, index], pointer(self.ctx, ty, class))
    }
}
