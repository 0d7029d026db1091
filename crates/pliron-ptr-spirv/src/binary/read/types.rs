//! Reads the declarations of types.

use pliron::builtin::types::{IntegerType, Signedness};
use pliron_ptr_syntax::builtin::{VectorType, bool_type};
use tracel_rspirv::spirv::{Decoration, Op, StorageClass};

use super::Reader;
use super::constants::Global;
use super::stream::{Id, Instruction};
use crate::binary::DEEPEST;
use crate::dialect::structs::{Body, Member, StructType};
use crate::dialect::types::{
    ArrayType, Kind, Length, MatrixType, PointerType, RuntimeArrayType, contents, intern,
};
use crate::prelude::*;

/// A struct whose text would have more parts than this gets a name, by which it can be mentioned.
const LARGEST_UNNAMED: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct Known {
    ty: TypeHandle,
    depth: usize,
    /// How many types its text has, with a named struct as one.
    parts: usize,
    /// False for a struct that so far only a forward pointer has mentioned.
    is_complete: bool,
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn ty(&self, id: Id) -> Result<TypeHandle> {
        let known = self.types.get(&id).filter(|known| known.is_complete);
        Ok(known
            .ok_or_else(|| error!("%{id} is no type of a value that is declared before this"))?
            .ty)
    }

    /// The type of a function's result, which is none for `void`.
    pub(super) fn result_type(&self, id: Id) -> Result<Option<TypeHandle>> {
        if self.stream.definition(id)?.op == Op::TypeVoid {
            Ok(None)
        } else {
            self.ty(id).map(Some)
        }
    }

    pub(super) fn declare_type(&mut self, mut each: Instruction<'a>) -> Result<()> {
        let (mut depth, mut parts) = (1, 1usize);
        let mut part = |reader: &Self, id: Id| {
            let ty = reader.ty(id)?;
            (depth, parts) = (
                depth.max(reader.types[&id].depth + 1),
                parts.saturating_add(reader.types[&id].parts),
            );
            Result::<_>::Ok(ty)
        };
        let ty = match each.op {
            Op::TypeVoid | Op::TypeFunction => return Ok(()),
            Op::TypeForwardPointer => return self.forward_pointer(each),
            Op::TypeBool => bool_type(self.ctx),
            Op::TypeInt => {
                let width = each.choice("integer width", |width| {
                    [8, 16, 32, 64].contains(&width).then_some(width)
                })?;
                let sign = each.choice("signedness", |sign| {
                    [Signedness::Signless, Signedness::Signed].get(sign as usize).copied()
                })?;
                IntegerType::get(self.ctx, width, sign).into()
            }
            Op::TypeFloat => {
                let kinds = [FloatKind::F16, FloatKind::F32, FloatKind::F64];
                each.choice("float width", |width| {
                    kinds.into_iter().find(|kind| kind.width() == width)
                })?
                .ty(self.ctx)
            }
            Op::TypeVector => {
                let lane = part(self, each.word()?)?;
                VectorType::get(self.ctx, each.word()?, lane)
            }
            Op::TypeMatrix => {
                MatrixType { column: part(self, each.word()?)?, columns: each.word()? }
                    .checked(self.ctx)?
            }
            Op::TypeArray => {
                let (element, length, stride) =
                    (part(self, each.word()?)?, self.length(each.word()?)?, self.stride(each.id)?);
                intern(self.ctx, ArrayType { length, element, stride })
            }
            Op::TypeRuntimeArray => {
                let (element, stride) = (part(self, each.word()?)?, self.stride(each.id)?);
                intern(self.ctx, RuntimeArrayType { element, stride })
            }
            Op::TypePointer if self.types.contains_key(&each.id) => return Ok(()),
            Op::TypePointer => {
                let class = each.choice("storage class", StorageClass::from_u32)?;
                let (pointee, stride) = (part(self, each.word()?)?, self.stride(each.id)?);
                intern(self.ctx, PointerType { pointee, class, stride })
            }
            Op::TypeStruct => {
                let types = std::mem::take(&mut each.rest)
                    .iter()
                    .map(|&id| part(self, id))
                    .collect::<Result<Vec<_>>>()?;
                let is_named = parts > LARGEST_UNNAMED
                    || self.notes.name(each.id).is_some()
                    || self.types.contains_key(&each.id);
                parts = if is_named { 1 } else { parts };
                self.record(each.id, &types, is_named)?
            }
            _ => return Err(each.not_covered()),
        };
        if depth > DEEPEST {
            return Err(limits::exceeded("types nest deeper", DEEPEST));
        }
        Kind::expect(self.ctx, ty)?;
        self.types.insert(each.id, Known { ty, depth, parts, is_complete: true });
        each.end()
    }

    fn stride(&mut self, id: Id) -> Result<Option<u32>> {
        let stride = self.notes.take_value(id, Decoration::ArrayStride);
        ensure!(stride != Some(0), "the stride of %{id} is 0");
        Ok(stride)
    }

    fn length(&self, id: Id) -> Result<Length> {
        if let Some(Global::Special(_)) = self.globals.get(&id) {
            return Ok(Length::Symbol(self.symbols[&id].clone()));
        }
        let count = self.word_constant(id)?;
        ensure!(count > 0, "an array has no elements");
        Ok(Length::Fixed(count))
    }

    fn record(&mut self, id: Id, types: &[TypeHandle], is_named: bool) -> Result<TypeHandle> {
        let members = types.iter().zip(0..).map(|(&ty, position)| {
            let mut decorations = self.notes.take(id, Some(position));
            decorations.sort_by_key(|decoration| decoration.kind != Decoration::Offset);
            Member { ty, decorations }
        });
        let body = Body { members: members.collect(), decorations: self.notes.take(id, None) };
        if !is_named {
            return Ok(StructType::literal(self.ctx, body));
        }
        let ty = self.named_struct(id);
        StructType::define(self.ctx, ty, body).map(|()| ty)
    }

    fn named_struct(&mut self, id: Id) -> TypeHandle {
        if let Some(known) = self.types.get(&id) {
            return known.ty;
        }
        let letters = self
            .notes
            .name(id)
            .unwrap_or("Struct")
            .chars()
            .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '_' });
        let mut name: String = letters.collect();
        if name.starts_with(|first: char| first.is_ascii_digit()) {
            name.insert(0, '_');
        }
        // The context may have another module's struct of this name.
        let is_free = |ctx: &Context, name: &str| {
            ir::downcast::<StructType>(ctx, StructType::named(ctx, name))
                .is_some_and(|record| record.body().is_none())
        };
        let name = self.unique_name(true, name, id, is_free);
        let ty = StructType::named(self.ctx, &name);
        self.types.insert(id, Known { ty, depth: 1, parts: 1, is_complete: false });
        ty
    }

    /// Looks ahead for the pointee, and names it so that the pointer can exist before its body.
    fn forward_pointer(&mut self, mut each: Instruction<'a>) -> Result<()> {
        let mut pointer = self.stream.definition(each.word()?)?;
        ensure!(pointer.op == Op::TypePointer, "%{} is no pointer type", pointer.id);
        let (class, pointee) =
            (pointer.choice("storage class", StorageClass::from_u32)?, pointer.word()?);
        let record = self.stream.definition(pointee)?;
        ensure!(record.op == Op::TypeStruct, "a forward pointer must point to a struct");
        let (pointee, stride) = (self.named_struct(pointee), self.stride(pointer.id)?);
        let ty = intern(self.ctx, PointerType { pointee, class, stride });
        self.types.entry(pointer.id).or_insert(Known { ty, depth: 2, parts: 2, is_complete: true });
        Ok(())
    }

    /// The text of a type spells out the structs that it points to, each inside the last.
    pub(super) fn check_cycles(&self) -> Result<()> {
        fn descend(
            ctx: &Context,
            ty: TypeHandle,
            depth: usize,
            seen: &mut FxHashSet<TypeHandle>,
        ) -> Result<()> {
            if depth > 2 * DEEPEST {
                bail!(
                    "structs that point to each other nest deeper than the limit of {}",
                    2 * DEEPEST
                );
            }
            let inner = PointerType::of(ctx, ty)
                .map_or_else(|| contents(ctx, ty), |pointer| vec![pointer.pointee]);
            inner.into_iter().try_for_each(|part| {
                if seen.insert(part) { descend(ctx, part, depth + 1, seen) } else { Ok(()) }
            })
        }
        ensure!(
            self.types.values().all(|known| known.is_complete),
            "a forward pointer's struct is not declared"
        );
        for each in self.stream.instructions.iter().filter(|each| each.op == Op::TypeForwardPointer)
        {
            let pointer = each.rest.first().and_then(|id| self.types.get(id));
            pointer
                .map_or(Ok(()), |known| descend(self.ctx, known.ty, 0, &mut FxHashSet::default()))
                .map_err(|problem| each.place(problem))?;
        }
        Ok(())
    }
}
