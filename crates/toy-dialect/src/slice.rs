//! A pointer-like type, whose metadata is a length.

use pliron::context::Context;
use pliron::derive::{pliron_type, type_interface_impl};
use pliron::r#type::TypeHandle;
use pliron_ptr::layout::{Extent, HasExtent};
use pliron_ptr::space::MemorySpace;
use pliron_ptr::syntax::builtin::index_type;
use pliron_ptr::syntax::{Result, attach, type_syntax};
use pliron_ptr::{Field, FieldValue, PtrLike, text};

/// `!toy.slice<i32, #toy.rom>`: elements that follow each other, and how many there are.
#[pliron_type(
    name = "toy.slice",
    format = "`<` $element `, ` $space `>`",
    generate_get = true,
    verifier = "succ"
)]
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct SliceType {
    element: TypeHandle,
    space: Box<dyn MemorySpace>,
}

type_syntax!(
    SliceType as "toy.slice",
    |p| p.enclosed("<", ">", |p| {
        let element = p.ty()?;
        p.expect(",")?;
        let space = text::parse_space(p)?;
        Ok(SliceType::get(p.ctx, element, space).into())
    }),
    |slice, p| {
        p.text("<").ty(slice.element).text(", ");
        text::print_space(p, &*slice.space).text(">");
    },
);

#[type_interface_impl]
impl PtrLike for SliceType {
    fn memory_space(&self, _: &Context) -> Box<dyn MemorySpace> {
        self.space.clone()
    }

    fn element_type(&self, _: &Context) -> Option<TypeHandle> {
        Some(self.element)
    }

    fn clone_with(
        &self,
        ctx: &Context,
        space: Box<dyn MemorySpace>,
        element: Option<TypeHandle>,
    ) -> Result<TypeHandle> {
        Ok(Self::get(ctx, element.unwrap_or(self.element), space).into())
    }

    fn metadata(&self, ctx: &Context) -> Vec<Field> {
        vec![Field::new("length", index_type(ctx), FieldValue::Dynamic)]
    }
}

attach!(SliceType => HasExtent(|_, _| Some(Extent::Elements(0))));
