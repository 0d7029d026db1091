//! Casts any pointer-like value to another space.

use super::*;
use crate::Rewriter;
use crate::flow::Castable;
use crate::prelude::*;
use crate::ptr_like::{data_type, described, is_bare_pointer, is_fat, metadata_fields, ptr_like};

/// Casts `value` to `ty`, which is its own type [in another space](crate::flow::in_space).
pub(crate) fn cast_to_space(rewriter: &mut Rewriter<'_>, value: Value, ty: TypeHandle) -> Value {
    let ctx = &*rewriter.ctx;
    let from = value.get_type(ctx);
    if from == ty {
        return value;
    }
    if let Some(model) = model::of_type::<Castable>(ctx, element_type(ctx, ty)) {
        let op = (model.cast)(rewriter.ctx, value, ty);
        return rewriter.insert(op).result(rewriter.ctx);
    }
    if let Some((old, new)) = described(ctx, from).zip(described(ctx, ty)) {
        let pairs = metadata_fields(ctx, old).into_iter().zip(metadata_fields(ctx, new));
        let mut fields = Vec::new();
        for (old, new) in pairs.filter(|(old, _)| old.is_stored()) {
            let field = rewriter.value(|ctx| MetadataFieldOp::new(ctx, value, &old));
            fields.push(cast_to_space(rewriter, field, new.ty));
        }
        return rewriter.value(|ctx| MakeMetadataOp::new(ctx, new, &fields));
    }
    if ptr_like(ctx, ty).is_none() || is_bare_pointer(ctx, ty) {
        return rewriter.value(|ctx| SpaceCastOp::new(ctx, value, ty));
    }
    let pointer = data_type(ctx, ty);
    let metadata_type = is_fat(ctx, ty).then(|| MetadataType::get(ctx, ty));
    let data = rewriter.value(|ctx| ToPtrOp::new(ctx, value));
    let data = cast_to_space(rewriter, data, pointer);
    let metadata = metadata_type.map(|ty| {
        let metadata = rewriter.value(|ctx| GetMetadataOp::new(ctx, value));
        cast_to_space(rewriter, metadata, ty)
    });
    rewriter.value(|ctx| FromPtrOp::new(ctx, data, metadata, ty))
}
