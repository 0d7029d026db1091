//! Types, each declared when it is first needed.

use super::{Id, Writer, string};
use crate::dialect::decoration::Decoration;
use crate::dialect::globals::spec_type;
use crate::dialect::structs::StructType;
use crate::dialect::types::{ArrayType, Kind, Length, PointerType, RuntimeArrayType};
use crate::prelude::*;
use tracel_rspirv::spirv::{self, Op};

fn stride(stride: Option<u32>) -> Vec<Decoration> {
    Vec::from_iter(stride.map(|bytes| Decoration::with(spirv::Decoration::ArrayStride, bytes)))
}

impl Writer<'_> {
    pub(super) fn result_type(&mut self, ty: Option<TypeHandle>) -> Result<Id> {
        match ty {
            Some(ty) => self.ty(ty),
            None => self.unique(Op::TypeVoid, None, &[], &[]),
        }
    }

    pub(super) fn ty(&mut self, ty: TypeHandle) -> Result<Id> {
        if let Some(&known) = self.types.get(&ty) {
            return known.ok_or_else(|| {
                error!(
                    "uses {}, which holds itself other than by a pointer to it",
                    show(self.ctx, ty)
                )
            });
        }
        let id = self.nested(|writer| writer.new_type(ty))?;
        self.types.insert(ty, Some(id));
        // These wait until no struct is open, for their pointees may hold it.
        while let Some((id, pointer)) = self.forward.pop_if(|_| self.open_structs == 0) {
            self.open_structs += 1;
            let pointee = self.ty(pointer.pointee)?;
            self.open_structs -= 1;
            self.declarations.add(Op::TypePointer, &[&[id, pointer.class as u32, pointee]])?;
            self.decorate(id, &stride(pointer.stride))?;
        }
        Ok(id)
    }

    fn new_type(&mut self, ty: TypeHandle) -> Result<Id> {
        let (op, operands, step) = match Kind::expect(self.ctx, ty)? {
            Kind::Bool => (Op::TypeBool, vec![], None),
            Kind::Int { width, signed } => (Op::TypeInt, vec![width, signed.into()], None),
            Kind::Float(width) => (Op::TypeFloat, vec![width], None),
            Kind::Vector(lanes, lane) => (Op::TypeVector, vec![self.ty(lane)?, lanes], None),
            Kind::Matrix(matrix) => {
                (Op::TypeMatrix, vec![self.ty(matrix.column)?, matrix.columns], None)
            }
            Kind::RuntimeArray(RuntimeArrayType { element, stride }) => {
                (Op::TypeRuntimeArray, vec![self.ty(element)?], stride)
            }
            Kind::Array(ArrayType { length, element, stride }) => {
                let length = match length {
                    Length::Fixed(count) => self.word_constant(count)?,
                    Length::Symbol(name) => {
                        let kind = spec_type(self.ctx, self.definition(&name)?)
                            .and_then(|ty| Kind::of(self.ctx, ty));
                        ensure!(
                            matches!(kind, Some(Kind::Int { .. })),
                            "needs an integer specialization constant for the length {}",
                            symbol::show(&name)
                        );
                        self.symbol(&name)?
                    }
                };
                (Op::TypeArray, vec![self.ty(element)?, length], stride)
            }
            Kind::Pointer(pointer) => return self.pointer(ty, pointer),
            Kind::Struct => return self.record(ty),
        };
        self.unique(op, None, &operands, &stride(step))
    }

    fn pointer(&mut self, ty: TypeHandle, pointer: PointerType) -> Result<Id> {
        ensure!(
            self.is_physical || !pointer.is_physical(),
            "uses {}, which needs the addressing model PhysicalStorageBuffer64",
            show(self.ctx, ty)
        );
        let is_named = ir::downcast::<StructType>(self.ctx, pointer.pointee)
            .is_some_and(|record| record.name().is_some());
        let state = self.types.get(&pointer.pointee);
        if is_named
            && (state == Some(&None)
                || state.is_none() && pointer.is_physical() && self.open_structs > 0)
        {
            let id = self.id();
            self.forward.push((id, pointer));
            self.declarations.add(Op::TypeForwardPointer, &[&[id, pointer.class as u32]])?;
            return Ok(id);
        }
        let operands = [pointer.class as u32, self.ty(pointer.pointee)?];
        match self.types.get(&ty) {
            Some(&Some(declared_inside)) => Ok(declared_inside),
            _ => self.unique(Op::TypePointer, None, &operands, &stride(pointer.stride)),
        }
    }

    fn record(&mut self, ty: TypeHandle) -> Result<Id> {
        let record = ir::downcast::<StructType>(self.ctx, ty).expect("its kind is a struct");
        let Some(body) = record.body() else {
            bail!("uses {}, which has no body", show(self.ctx, ty))
        };
        self.types.insert(ty, None);
        self.open_structs += 1;
        let members =
            body.members.iter().map(|member| self.ty(member.ty)).collect::<Result<Vec<_>>>()?;
        self.open_structs -= 1;
        let id = self.id();
        self.declarations.add(Op::TypeStruct, &[&[id], &members])?;
        // Mesa copies between two layouts of a struct only if they have the same name.
        if let Some(name) = record.name().and_then(|name| name.split('.').next()) {
            self.names.add(Op::Name, &[&[id], &string(name)?])?;
        }
        for (member, position) in body.members.iter().zip(0..) {
            for decoration in &member.decorations {
                let start = [id, position, decoration.kind as u32];
                self.annotations.add(Op::MemberDecorate, &[&start, decoration.value.as_slice()])?;
            }
        }
        self.decorate(id, &body.decorations)?;
        self.types.insert(ty, Some(id));
        if body.members.last().is_some_and(|last| ir::is::<RuntimeArrayType>(self.ctx, last.ty)) {
            self.make_block(ty)?;
        }
        Ok(id)
    }

    /// MLIR's text may leave out that the struct of a buffer is a `Block`.
    pub(super) fn make_block(&mut self, ty: TypeHandle) -> Result<()> {
        let id = self.ty(ty)?;
        let is_stated =
            self.decorated.contains(&(id, Decoration::plain(spirv::Decoration::BufferBlock)));
        if self.is_shader && !is_stated && ir::is::<StructType>(self.ctx, ty) {
            self.decorate(id, &[Decoration::plain(spirv::Decoration::Block)])?;
        }
        Ok(())
    }
}
