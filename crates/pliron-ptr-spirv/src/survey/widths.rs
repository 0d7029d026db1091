//! The sizes of the scalars in a type.

use crate::dialect::types::{Kind, contents};
use crate::prelude::*;

#[derive(Default)]
pub(crate) struct Widths(FxHashMap<TypeHandle, u32>);

impl Widths {
    /// The sizes in bytes, which are powers of two, or-ed together. Pointers are not followed.
    pub(crate) fn of(&mut self, ctx: &Context, ty: TypeHandle) -> u32 {
        if let Some(&known) = self.0.get(&ty) {
            return known;
        }
        // A struct that holds itself is the writer's to refuse.
        self.0.insert(ty, 0);
        let sizes = match Kind::of(ctx, ty) {
            Some(Kind::Pointer(_)) => 8,
            Some(Kind::Int { width, .. } | Kind::Float(width)) => width / 8,
            _ => contents(ctx, ty).into_iter().fold(0, |sizes, part| sizes | self.of(ctx, part)),
        };
        self.0.insert(ty, sizes);
        sizes
    }

    /// The least alignment that Vulkan allows for an access: that of the largest scalar.
    pub(crate) fn alignment(&mut self, ctx: &Context, ty: TypeHandle) -> u32 {
        1 << self.of(ctx, ty).max(1).ilog2()
    }
}
