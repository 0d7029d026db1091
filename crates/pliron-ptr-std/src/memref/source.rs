//! A memref that an expansion takes apart.

use pliron_ptr::dialect::{AddFlags, ElementPtrOp, PtrType, SpaceCastOp};
use pliron_ptr::flow::Index::{self, Known};
use pliron_ptr::space::{Access, AccessKind, GenericSpace, Usage};
use pliron_ptr::{Field, FieldValue, fat, memory_space, metadata_fields};

use super::types::{OFFSET, memref};
use super::unranked::Descriptor;
use crate::expand::index::{add, multiply, value_of};
use crate::prelude::*;

/// A memref, whose fields are read only when they are asked for.
pub(crate) struct Source {
    value: Value,
    form: Form,
    pub(super) element: TypeHandle,
    /// For an unranked memref this is 0, until the op says what rank it must have.
    pub(super) rank: usize,
}

enum Form {
    Ranked(Vec<Field>),
    Unranked(Descriptor),
}

impl Source {
    pub(crate) fn of(rewriter: &mut Rewriter<'_>, value: Value) -> Self {
        let (ctx, ty) = (&*rewriter.ctx, ir::type_of(rewriter.ctx, value));
        let (element, rank, is_ranked) = {
            let shape = memref(ctx, ty);
            (shape.element(), shape.sizes().len(), shape.is_ranked())
        };
        let form = if is_ranked {
            Form::Ranked(metadata_fields(ctx, ty))
        } else {
            Form::Unranked(Descriptor::of(rewriter, value))
        };
        Self { value, form, element, rank }
    }

    pub(super) fn operand(rewriter: &mut Rewriter<'_>, position: usize) -> Self {
        Self::of(rewriter, rewriter.op.operand(rewriter.ctx, position))
    }

    /// Its descriptor, if it has no rank.
    pub(super) fn descriptor(&self) -> Option<Descriptor> {
        if let Form::Unranked(descriptor) = self.form { Some(descriptor) } else { None }
    }

    pub(super) fn data(&self, rewriter: &mut Rewriter<'_>) -> Value {
        match self.form {
            Form::Ranked(_) => fat::data(rewriter, self.value),
            Form::Unranked(descriptor) => descriptor.data(rewriter),
        }
    }

    pub(super) fn allocated(&self, rewriter: &mut Rewriter<'_>) -> Value {
        match &self.form {
            Form::Ranked(fields) => fat::field(rewriter, self.value, fields, 0),
            Form::Unranked(descriptor) => descriptor.allocated(rewriter),
        }
    }

    /// The offset, or a size or stride, by its position in the metadata.
    pub(super) fn field(&self, rewriter: &mut Rewriter<'_>, position: usize) -> Index {
        match &self.form {
            Form::Ranked(fields) => match fields[position].value {
                FieldValue::Known(number) => Known(number),
                _ => Index::Value(fat::field(rewriter, self.value, fields, position)),
            },
            Form::Unranked(descriptor) => {
                Index::Value(descriptor.number(rewriter, Known((position - OFFSET) as i64)))
            }
        }
    }

    pub(super) fn size(&self, rewriter: &mut Rewriter<'_>, dimension: usize) -> Index {
        self.field(rewriter, OFFSET + 1 + dimension)
    }

    pub(crate) fn stride(&self, rewriter: &mut Rewriter<'_>, dimension: usize) -> Index {
        self.field(rewriter, OFFSET + 1 + self.rank + dimension)
    }

    /// How many elements from the data pointer the element at `indices` is.
    pub(super) fn position(
        &self,
        rewriter: &mut Rewriter<'_>,
        indices: impl IntoIterator<Item = Index>,
    ) -> Index {
        let offset = self.field(rewriter, OFFSET);
        indices.into_iter().enumerate().filter(|(_, index)| !matches!(index, Known(0))).fold(
            offset,
            |sum, (dimension, index)| {
                let stride = self.stride(rewriter, dimension);
                let distance = multiply(rewriter, index, stride);
                add(rewriter, sum, distance)
            },
        )
    }

    /// The address of the element at `indices`, or with none, of the first.
    pub(crate) fn address(
        &self,
        rewriter: &mut Rewriter<'_>,
        indices: &[Value],
        flags: AddFlags,
    ) -> Result<Value> {
        let (mut address, element) = (self.data(rewriter), self.element);
        let index = self.position(rewriter, indices.iter().copied().map(Index::Value));
        if !matches!(index, Known(0)) {
            let index = value_of(rewriter, index);
            address = rewriter.value(|ctx| ElementPtrOp::new(ctx, address, index, element, flags));
        }
        if fat::is_fat(rewriter.ctx, element) {
            address = able_to_hold(rewriter, address, element)?;
        }
        Ok(address)
    }

    /// A view of its allocation at `data`, of the ranked type `ty`. `field` is asked for each field
    /// from the offset on that `ty` does not fix.
    pub(super) fn view(
        &self,
        rewriter: &mut Rewriter<'_>,
        ty: TypeHandle,
        data: Value,
        mut field: impl FnMut(&mut Rewriter<'_>, usize) -> Index,
    ) -> Value {
        let (fields, pointer) =
            (metadata_fields(rewriter.ctx, ty), fat::data_type(rewriter.ctx, ty));
        let [data, allocated] =
            [data, self.allocated(rewriter)].map(|old| in_type(rewriter, old, pointer));
        let mut stored = vec![allocated];
        for position in (OFFSET..fields.len()).filter(|&position| fields[position].is_stored()) {
            let index = field(rewriter, position);
            stored.push(value_of(rewriter, index));
        }
        fat::assemble(rewriter, ty, data, &stored)
    }

    /// Replaces the op by a [view](Self::view) with the same data pointer.
    pub(super) fn replace_by_view(
        &self,
        rewriter: &mut Rewriter<'_>,
        field: impl FnMut(&mut Rewriter<'_>, usize) -> Index,
    ) -> Result<()> {
        let (ty, data) = (rewriter.op.result_type(rewriter.ctx), self.data(rewriter));
        let view = self.view(rewriter, ty, data, field);
        rewriter.replace(&[view])
    }

    /// Replaces the op by a view with the same offset, and with these sizes and strides.
    pub(super) fn replace_by_shape(
        &self,
        rewriter: &mut Rewriter<'_>,
        sizes: &[Index],
        strides: &[Index],
    ) -> Result<()> {
        let numbers = [&[self.field(rewriter, OFFSET)], sizes, strides].concat();
        self.replace_by_view(rewriter, |_, position| numbers[position - OFFSET])
    }
}

pub(super) fn in_type(rewriter: &mut Rewriter<'_>, pointer: Value, ty: TypeHandle) -> Value {
    if ir::type_of(rewriter.ctx, pointer) == ty {
        pointer
    } else {
        rewriter.value(|ctx| SpaceCastOp::new(ctx, pointer, ty))
    }
}

/// `address` in a space that can hold the fat `element`: its own, or else the generic one, since
/// LLVM's spaces hold only LLVM's types.
fn able_to_hold(rewriter: &mut Rewriter<'_>, address: Value, element: TypeHandle) -> Result<Value> {
    let (ctx, target) = (&*rewriter.ctx, &rewriter.env.target);
    let space = memory_space(ctx, ir::type_of(ctx, address)).expect("an address has a space");
    if space.permits(ctx, &Usage::Access(Access::new(AccessKind::Load, element))).is_ok() {
        return Ok(address);
    }
    let number = space.number(ctx, target)?;
    if !target.generic.is_some_and(|generic| target.encloses(generic, number)) {
        let (element, space) = (show(ctx, element), target.show_space(number));
        return Err(error!(
            "cannot access {element} in {space}, which no generic pointer reaches on {target}"
        )
        .with_help("keep its pointer and its metadata there, and join them with `ptr.from_ptr`"));
    }
    let generic = PtrType::get(ctx, GenericSpace);
    Ok(in_type(rewriter, address, generic))
}
