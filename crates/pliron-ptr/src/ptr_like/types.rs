//! `!ptr.ptr` and `!ptr.ptr_metadata`.

use pliron::common_traits::Verify;
use pliron::derive::{pliron_type, type_interface_impl};
use pliron::r#type::Type;
use pliron_ptr_syntax::ir::is;
use pliron_ptr_syntax::spec::rule::Rule;
use pliron_ptr_syntax::type_syntax;

use crate::prelude::*;
use crate::space::MemorySpace;
use crate::{PtrLike, ptr_like, text};

/// `!ptr.ptr<space>`: an address in a memory space, with no element type and no metadata.
#[pliron_type(name = "ptr.ptr", format = "`<` $space `>`")]
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct PtrType {
    space: Box<dyn MemorySpace>,
}

impl PtrType {
    /// The pointer into `space`.
    pub fn get(ctx: &Context, space: impl Into<Box<dyn MemorySpace>>) -> TypeHandle {
        Type::instantiate(Self { space: space.into() }, ctx).into()
    }

    /// Its space.
    pub fn space(&self) -> &dyn MemorySpace {
        &*self.space
    }
}

impl Verify for PtrType {
    fn verify(&self, ctx: &Context) -> pliron::result::Result<()> {
        Verify::verify(&*self.space, ctx)
    }
}

#[type_interface_impl]
impl PtrLike for PtrType {
    fn memory_space(&self, _: &Context) -> Box<dyn MemorySpace> {
        self.space.clone()
    }

    fn element_type(&self, _: &Context) -> Option<TypeHandle> {
        None
    }

    fn clone_with(
        &self,
        ctx: &Context,
        space: Box<dyn MemorySpace>,
        element: Option<TypeHandle>,
    ) -> Result<TypeHandle> {
        ensure!(element.is_none(), "`!ptr.ptr` cannot have an element type");
        Ok(Self::get(ctx, space))
    }
}

type_syntax!(
    PtrType as "ptr.ptr",
    |p| p.enclosed("<", ">", text::parse_space).map(|space| PtrType::get(p.ctx, space)),
    |ty, p| _ = text::print_space(p.text("<"), ty.space()).text(">"),
);

/// `!ptr.ptr_metadata<T>`: all of a pointer-like `T` but its data pointer.
#[pliron_type(name = "ptr.ptr_metadata", format = "`<` $of `>`")]
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct MetadataType {
    of: TypeHandle,
}

impl MetadataType {
    /// The metadata of `of`, which must be pointer-like and have some.
    pub fn get(ctx: &Context, of: TypeHandle) -> TypeHandle {
        Type::instantiate(Self { of }, ctx).into()
    }

    /// The type whose metadata this is.
    pub fn of(&self) -> TypeHandle {
        self.of
    }
}

impl Verify for MetadataType {
    fn verify(&self, ctx: &Context) -> pliron::result::Result<()> {
        ensure!(
            ptr_like(ctx, self.of).is_some_and(|of| of.has_metadata(ctx)),
            "{} has no metadata",
            show(ctx, self.of)
        );
        self.of.verify(ctx)
    }
}

type_syntax!(
    MetadataType as "ptr.ptr_metadata",
    |p| p.enclosed("<", ">", Parser::ty).map(|of| MetadataType::get(p.ctx, of)),
    |ty, p| _ = p.text("<").ty(ty.of).text(">"),
);

pub(crate) const POINTER: Rule = Rule::new("a `!ptr.ptr`", is::<PtrType>).short_for("ptr.ptr");
pub(crate) const POINTERS: Rule =
    Rule::new("a `!ptr.ptr`, or a vector or tensor of them", |ctx, ty| {
        is::<PtrType>(ctx, ty) || is::<PtrType>(ctx, element_type(ctx, ty))
    })
    .short_for("ptr.ptr");
pub(crate) const POINTER_ROW: Rule =
    Rule::new("a vector or tensor of `!ptr.ptr` with one dimension", |ctx, ty| {
        Shape::of(ctx, ty)
            .is_some_and(|shape| shape.sizes.len() == 1 && is::<PtrType>(ctx, shape.element))
    });
pub(crate) const PTR_LIKE: Rule = Rule::new("pointer-like", |ctx, ty| ptr_like(ctx, ty).is_some());
pub(crate) const METADATA: Rule =
    Rule::new("a `!ptr.ptr_metadata`", is::<MetadataType>).short_for("ptr.ptr_metadata");
