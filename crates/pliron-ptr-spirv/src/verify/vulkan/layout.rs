//! The explicit layout of what the host shares with a shader.
//!
//! These are the rules of `scalarBlockLayout`, the loosest that a device can have.

use tracel_rspirv::spirv::Decoration as Decorate;

use crate::dialect::decoration::Decoration;
use crate::dialect::structs::{Body, StructType};
use crate::dialect::types::{
    ArrayType, Kind, Length, MatrixType, RuntimeArrayType, without_arrays,
};
use crate::prelude::*;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Up to the end of its last scalar.
    size: u64,
    alignment: u64,
}

const BYTE: Layout = Layout { size: 1, alignment: 1 };

#[derive(Default)]
pub(super) struct Layouts(FxHashMap<TypeHandle, Layout>);

impl Layouts {
    pub(super) fn of(&mut self, ctx: &Context, ty: TypeHandle) -> Result<Layout> {
        if let Some(&known) = self.0.get(&ty) {
            return Ok(known);
        }
        // A struct that holds itself is the writer's to refuse.
        self.0.insert(ty, BYTE);
        let scalar = |bytes| Layout { size: bytes, alignment: bytes };
        let mut repeated = |element, count: u32, stride: Option<u32>| {
            let Layout { size, alignment } = self.of(ctx, element)?;
            let stride =
                stride.map(u64::from).filter(|&stride| stride >= size && stride % alignment == 0);
            let stride = stride.ok_or_else(|| {
                error!("needs {} to have a stride that fits its elements", show(ctx, ty))
            })?;
            Result::<_>::Ok(Layout { size: stride * u64::from(count - 1) + size, alignment })
        };
        let layout = match Kind::expect(ctx, ty)? {
            Kind::Bool => bail!("has an i1 in memory that the host shares"),
            Kind::Int { width, .. } | Kind::Float(width) => scalar(u64::from(width) / 8),
            Kind::Pointer(pointer) if pointer.is_physical() => scalar(8),
            Kind::Pointer(_) => bail!("has {} in memory", show(ctx, ty)),
            Kind::Vector(count, part)
            | Kind::Matrix(MatrixType { columns: count, column: part }) => self
                .of(ctx, part)
                .map(|part| Layout { size: part.size * u64::from(count), ..part })?,
            Kind::Array(ArrayType { length: Length::Fixed(count), element, stride }) => {
                repeated(element, count, stride)?
            }
            Kind::Array(ArrayType { element, stride, .. })
            | Kind::RuntimeArray(RuntimeArrayType { element, stride }) => {
                repeated(element, 1, stride)?
            }
            Kind::Struct => {
                let body =
                    ir::downcast::<StructType>(ctx, ty).and_then(|record| record.body().cloned());
                self.of_members(ctx, ty, &body.unwrap_or_default())?
            }
        };
        self.0.insert(ty, layout);
        Ok(layout)
    }

    fn of_members(&mut self, ctx: &Context, ty: TypeHandle, body: &Body) -> Result<Layout> {
        let mut placed = Vec::new();
        for (position, member) in body.members.iter().enumerate() {
            let value = |kind| {
                member.decorations.iter().find(|each: &&Decoration| each.kind == kind)?.value
            };
            let (offset, layout) =
                (value(Decorate::Offset).map(u64::from), self.of(ctx, member.ty)?);
            let Some(offset) = offset.filter(|offset| offset % layout.alignment == 0) else {
                bail!(
                    "needs member {position} of {} to have an offset that is a multiple of {}",
                    show(ctx, ty),
                    layout.alignment
                )
            };
            let is_matrix =
                matches!(Kind::of(ctx, without_arrays(ctx, member.ty)), Some(Kind::Matrix(_)));
            ensure!(
                !is_matrix || value(Decorate::MatrixStride).is_some(),
                "needs member {position} of {} to have a MatrixStride",
                show(ctx, ty)
            );
            placed.push((offset, position, layout));
        }
        placed.sort_by_key(|member| member.0);
        placed.into_iter().try_fold(
            Layout { size: 0, ..BYTE },
            |before, (offset, position, own)| {
                ensure!(
                    offset >= before.size,
                    "needs member {position} of {} to overlap no other",
                    show(ctx, ty)
                );
                Ok(Layout {
                    size: offset.saturating_add(own.size),
                    alignment: before.alignment.max(own.alignment),
                })
            },
        )
    }
}
