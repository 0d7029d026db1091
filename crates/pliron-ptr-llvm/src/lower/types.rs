//! The LLVM type of each type.

use pliron::builtin::types::{FunctionType, IntegerType};
use pliron::r#type::Type;
use pliron_llvm::types::{FuncType, PointerType, VoidType};
use pliron_ptr::dialect::MetadataType;
use pliron_ptr::target::SpaceInfo;
use pliron_ptr::{Field, fat, memory_space, metadata_fields};
use pliron_ptr_syntax::builtin::ComplexType;
use pliron_ptr_syntax::ir::{downcast, is};
use smallvec::smallvec;

use crate::ir::opaque::{self, TargetType};
use crate::ir::types::{VECTOR, is_member, pointer, record, signature, twin_of, vector};
use crate::prelude::*;

/// The [model](model) of a type that is not pointer-like and can be lowered to LLVM. It gives the
/// type that stands for it, which is lowered in turn.
#[derive(Debug)]
pub struct TypeLowering(pub fn(&dyn Type, &Context, &Target) -> Result<TypeHandle>);

impl Model for TypeLowering {}

/// The types that have been lowered, and whether their LLVM types lose what they meant.
#[derive(Default)]
pub(crate) struct Types {
    known: FxHashMap<TypeHandle, (TypeHandle, bool)>,
    depth: usize,
}

/// Where a part is in its struct: a field, or an element of a field that is an array.
pub(super) type Path = SmallVec<[u32; 2]>;

/// The places of `parts` in their struct, in which fields that have an index form arrays.
pub(super) fn paths(parts: &[Option<Field>]) -> Vec<Path> {
    let mut member = 0;
    let path = |part: &Option<Field>| {
        let index = part.and_then(|field| field.index);
        member += u32::from(index.is_none_or(|index| index == 0));
        index.map_or(smallvec![member - 1], |index| smallvec![member - 1, index])
    };
    parts.iter().map(path).collect()
}

impl Types {
    pub(crate) fn lower(
        &mut self,
        ctx: &Context,
        target: &Target,
        ty: TypeHandle,
    ) -> Result<TypeHandle> {
        if let Some(&(lowered, _)) = self.known.get(&ty) {
            return Ok(lowered);
        }
        if self.depth >= limits::NESTING {
            return Err(limits::exceeded("a type holds itself, or nests deeper", limits::NESTING));
        }
        self.depth += 1;
        let lowered = match self.plain(ctx, target, ty).transpose() {
            Some(plain) => plain.map(|lowered| (lowered, false)),
            None => self.rich(ctx, target, ty).map(|lowered| (lowered, true)),
        };
        self.depth -= 1;
        Ok(self.known.entry(ty).insert_entry(lowered?).get().0)
    }

    pub(super) fn loses_meaning(&self, ty: TypeHandle) -> bool {
        self.known.get(&ty).is_some_and(|&(_, loses)| loses)
    }

    fn member(&mut self, ctx: &Context, target: &Target, ty: TypeHandle) -> Result<TypeHandle> {
        let lowered = self.lower(ctx, target, ty)?;
        ensure!(is_member(ctx, lowered), "no struct or array can hold {}", show(ctx, ty));
        Ok(lowered)
    }

    fn all(
        &mut self,
        ctx: &Context,
        target: &Target,
        types: impl IntoIterator<Item = TypeHandle>,
    ) -> Result<Vec<TypeHandle>> {
        types.into_iter().map(|ty| self.lower(ctx, target, ty)).collect()
    }

    fn plain(
        &mut self,
        ctx: &Context,
        target: &Target,
        ty: TypeHandle,
    ) -> Result<Option<TypeHandle>> {
        // Making a type needs the context's table of types, so nothing stays borrowed from it.
        let width = downcast::<IntegerType>(ctx, ty).map(|integer| integer.width());
        let array = downcast::<ArrayType>(ctx, ty).map(|array| (array.elem_type(), array.size()));
        let complex = downcast::<ComplexType>(ctx, ty).map(|complex| complex.element);
        Ok(Some(
            if let Some(width) = width.or_else(|| is_index(ctx, ty).then(|| target.index_width())) {
                integer_type(ctx, width)
            } else if let Some(kind) = FloatKind::of(ctx, ty) {
                ensure!(kind.width() > 8, "LLVM has no type {}", kind.name());
                ty
            } else if let Some(number) =
                downcast::<PointerType>(ctx, ty).map(|pointer| pointer.address_space())
            {
                AddressSpace::try_from(i128::from(number)).map(|_| ty)?
            } else if let Some(shape) = Shape::of(ctx, ty).filter(|shape| shape.is_vector) {
                self.rows(ctx, target, shape, ty)?
            } else if let Some((element, length)) = array {
                ArrayType::get(ctx, self.member(ctx, target, element)?, length).into()
            } else if is::<StructType>(ctx, ty) {
                self.fields(ctx, target, ty)?
            } else if let Some((inputs, result, is_variadic)) = signature(ctx, ty) {
                FuncType::get(
                    ctx,
                    self.lower(ctx, target, result)?,
                    self.all(ctx, target, inputs)?,
                    is_variadic,
                )
                .into()
            } else if let Some(part) = complex {
                record(ctx, self.all(ctx, target, [part; 2])?)
            } else if is::<VoidType>(ctx, ty)
                || is::<TargetType>(ctx, ty)
                || opaque::keyword(ctx, ty).is_some()
            {
                ty
            } else if is::<FunctionType>(ctx, ty) {
                pointer(ctx, target.layout().program_space())
            } else if let Some(space) = memory_space(ctx, ty)
                .filter(|_| !fat::is_fat(ctx, ty) && Shape::of(ctx, ty).is_none())
            {
                let number = space.number(ctx, target)?;
                if target.space(number).is_some_and(SpaceInfo::is_physical_storage_buffer) {
                    return Err(error!(
                        "LLVM has no address space for Vulkan's physical storage buffers"
                    )
                    .with_help("use `--emit spirv`"));
                }
                pointer(ctx, number)
            } else {
                return Ok(None);
            },
        ))
    }

    fn rich(&mut self, ctx: &Context, target: &Target, ty: TypeHandle) -> Result<TypeHandle> {
        if let Some(TypeLowering(lower)) = model::of_type(ctx, ty) {
            let stand_in = lower(&*ty.deref(ctx), ctx, target)?;
            return if stand_in == ty { Ok(ty) } else { self.lower(ctx, target, stand_in) };
        }
        if let Some(of) = downcast::<MetadataType>(ctx, ty).map(|metadata| metadata.of()) {
            fat::parts_of(ctx, of)?;
            let stored = metadata_fields(ctx, of).into_iter().filter(Field::is_stored);
            return Ok(record(ctx, self.all(ctx, target, stored.map(|field| field.ty))?));
        }
        ensure!(fat::is_fat(ctx, ty), "{} cannot be lowered to LLVM", show(ctx, ty));
        let mut members = Vec::new();
        for (path, part) in paths(&fat::parts_of(ctx, ty)?).into_iter().zip(self.all(
            ctx,
            target,
            fat::part_types(ctx, ty)?,
        )?) {
            members.truncate(path[0] as usize);
            members.push(
                path.get(1)
                    .map_or(part, |&last| ArrayType::get(ctx, part, u64::from(last) + 1).into()),
            );
        }
        Ok(record(ctx, members))
    }

    /// A vector of several dimensions is arrays of its last.
    fn rows(
        &mut self,
        ctx: &Context,
        target: &Target,
        shape: Shape,
        ty: TypeHandle,
    ) -> Result<TypeHandle> {
        let outer = shape.sizes[..shape.sizes.len().saturating_sub(1)].to_vec();
        let (rows, limit) = (outer.iter().product::<i64>().cast_unsigned(), limits::PACKED as u64);
        if rows > limit {
            return Err(limits::exceeded(format_args!("{} has more rows", show(ctx, ty)), limit));
        }
        let is_fixed_outside = shape.scalable == 0 || outer.is_empty();
        let row = vector(Shape { element: self.lower(ctx, target, shape.element)?, ..shape }, ctx);
        ensure!(
            is_fixed_outside && VECTOR.allows(ctx, row),
            "{} cannot be lowered to LLVM",
            show(ctx, ty)
        );
        Ok(outer
            .iter()
            .rev()
            .fold(row, |inner, &size| ArrayType::get(ctx, inner, size.cast_unsigned()).into()))
    }

    fn fields(&mut self, ctx: &Context, target: &Target, ty: TypeHandle) -> Result<TypeHandle> {
        let body = downcast::<StructType>(ctx, ty).filter(|ty| !ty.is_opaque());
        let Some((name, fields, layout)) =
            body.map(|ty| (ty.name(), ty.fields().collect::<Vec<_>>(), ty.layout()))
        else {
            return Ok(ty);
        };
        let lowered = fields.iter().map(|&field| self.member(ctx, target, field));
        let lowered = lowered.collect::<Result<Vec<_>>>()?;
        Ok(match name {
            _ if lowered == fields => ty,
            Some(name) => {
                StructType::get_named(ctx, twin_of(&name), Some((lowered, layout)))?.into()
            }
            None => StructType::get_unnamed(ctx, (lowered, layout)).into(),
        })
    }
}
