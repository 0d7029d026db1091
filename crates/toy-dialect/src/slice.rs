//! A pointer-like type, whose metadata is a length.

use pliron::attribute::AttrObj;
use pliron::context::Context;
use pliron::derive::{pliron_type, type_interface_impl};
use pliron::r#type::TypeHandle;
use pliron_ptr::dialect::PtrType;
use pliron_ptr::space::{self, MemorySpace};
use pliron_ptr::syntax::builtin::index_type;
use pliron_ptr::syntax::{Result, type_syntax};
use pliron_ptr::{Field, FieldValue, PtrLike, memory_space, text};

/// `!toy.slice<i32, #toy.rom>`: elements that follow each other, and how many there are.
#[pliron_type(
    name = "toy.slice",
    format = "`<` $element `, ` $data `>`",
    generate_get = true,
    verifier = "succ"
)]
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct SliceType {
    element: TypeHandle,
    /// A `!ptr.ptr`.
    data: TypeHandle,
}

type_syntax!(
    SliceType as "toy.slice",
    |p| p.enclosed("<", ">", |p| {
        let element = p.ty()?;
        p.expect(",")?;
        let space = text::parse_space(p)?;
        Ok(SliceType::get(p.ctx, element, PtrType::get(p.ctx, space)).into())
    }),
    |slice, p| {
        let space = slice.memory_space(p.ctx);
        text::print_space(p.text("<").ty(slice.element).text(", "), &*space).text(">");
    },
);

#[type_interface_impl]
impl PtrLike for SliceType {
    fn memory_space(&self, ctx: &Context) -> Box<dyn MemorySpace> {
        memory_space(ctx, self.data).unwrap_or_else(|| space::AddressSpace::DEFAULT.into())
    }

    fn element_type(&self, _: &Context) -> Option<TypeHandle> {
        Some(self.element)
    }

    fn clone_with(
        &self,
        ctx: &Context,
        space: AttrObj,
        element: Option<TypeHandle>,
    ) -> Result<TypeHandle> {
        let data = PtrType::get(ctx, space::from_attr(ctx, space)?);
        Ok(Self::get(ctx, element.unwrap_or(self.element), data).into())
    }

    fn metadata(&self, ctx: &Context) -> Vec<Field> {
        vec![Field::new("length", index_type(ctx), FieldValue::Dynamic)]
    }
}
