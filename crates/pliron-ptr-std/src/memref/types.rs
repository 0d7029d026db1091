//! `memref<...>` and `strided<...>`.

use std::cell::Ref;

use pliron::builtin::types::{FunctionType, UnitType};
use pliron::common_traits::Verify;
use pliron::derive::{pliron_attr, pliron_type, type_interface_impl};
use pliron::r#type::Type;
use pliron_ptr::dialect::PtrType;
use pliron_ptr::space::{self, AddressSpace, MemorySpace};
use pliron_ptr::{Field, FieldValue, PtrLike, text};
use pliron_ptr_syntax::builtin::{DYNAMIC, TensorType, TupleType};
use pliron_ptr_syntax::ir::is;
use pliron_ptr_syntax::spec::rule::Rule;
use pliron_ptr_syntax::{attr_syntax, quoted_syntax, type_syntax};

use super::unranked;
use crate::affine::AffineMap;
use crate::prelude::*;

/// `strided<[?, 1], offset: 4>`: element `[i, j]` is `offset + i * strides[0] + j * strides[1]`
/// elements from the data pointer. Any of them may be [`DYNAMIC`].
#[pliron_attr(name = "ptr_memref.strided", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StridedLayout {
    /// The distance between neighbours in each dimension.
    pub strides: Vec<i64>,
    /// Where the first element is.
    pub offset: i64,
}

fn parse_strided(p: &mut Parser<'_>) -> Result<StridedLayout> {
    p.enclosed("<", ">", |p| {
        let strides = p.list("[", "]", Parser::integer_or_dynamic)?;
        if !p.eat(",") {
            return Ok(StridedLayout { strides, offset: 0 });
        }
        p.expect_keyword("offset")?;
        p.expect(":")?;
        Ok(StridedLayout { strides, offset: p.integer_or_dynamic()? })
    })
}

attr_syntax!(StridedLayout as "strided", parse_strided, |layout, p| {
    p.text("<[").separated(&layout.strides, |p, &stride| p.integer_or_dynamic(stride)).text("]");
    if layout.offset != 0 {
        p.text(", offset: ").integer_or_dynamic(layout.offset);
    }
    p.text(">");
});
quoted_syntax!(attr StridedLayout);

/// The product of two sizes or strides, either of which may be [`DYNAMIC`].
pub(super) fn times(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.checked_mul(b).unwrap_or(DYNAMIC),
    }
}

/// The sum of two offsets, either of which may be [`DYNAMIC`].
pub(super) fn plus(a: i64, b: i64) -> i64 {
    if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.checked_add(b).unwrap_or(DYNAMIC) }
}

/// `memref<?x4xf32, strided<[?, 1]>, 3>`: a view of memory.
///
/// Its metadata is `allocated`, `offset`, and a `size` and a `stride` for each dimension. With the
/// data pointer after `allocated`, that is MLIR's descriptor. The metadata of `memref<*xf32>` is
/// its `rank`, and the address of such a `descriptor`.
#[pliron_type(name = "ptr_memref.memref")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemRefType {
    sizes: Option<Vec<i64>>,
    element: TypeHandle,
    layout: Option<StridedLayout>,
    /// How the layout is spelled, if not as `strided`. To MLIR, that makes it another type.
    map: Option<AffineMap>,
    space: Box<dyn MemorySpace>,
}

quoted_syntax!(type MemRefType);

pub(super) const MEMREF: Rule = Rule::new("a memref", is::<MemRefType>);
pub(crate) const RANKED: Rule = Rule::new("a ranked memref", |ctx, ty| {
    ir::downcast::<MemRefType>(ctx, ty).is_some_and(|ty| ty.sizes.is_some())
});

/// A type that passed [`MEMREF`].
pub(crate) fn memref(ctx: &Context, ty: TypeHandle) -> Ref<'_, MemRefType> {
    ir::downcast(ctx, ty).expect("the op's spec asks for a memref")
}

impl MemRefType {
    /// The memref with these sizes. Without a layout, its elements follow each other row by row.
    pub fn get(
        ctx: &Context,
        sizes: Vec<i64>,
        element: TypeHandle,
        layout: Option<StridedLayout>,
        space: impl Into<Box<dyn MemorySpace>>,
    ) -> TypeHandle {
        Type::instantiate(
            Self { sizes: Some(sizes), element, layout, map: None, space: space.into() },
            ctx,
        )
        .into()
    }

    /// Whether its rank is known.
    pub fn is_ranked(&self) -> bool {
        self.sizes.is_some()
    }

    /// Its sizes; none if it has no rank.
    pub fn sizes(&self) -> &[i64] {
        self.sizes.as_deref().unwrap_or_default()
    }

    /// The type of its elements.
    pub fn element(&self) -> TypeHandle {
        self.element
    }

    /// Its space, which is 0 if the text names none.
    pub fn space(&self) -> &dyn MemorySpace {
        &*self.space
    }

    /// The layout that it states.
    pub fn layout(&self) -> Option<&StridedLayout> {
        self.layout.as_ref()
    }

    /// Its strides and offset, stated or not.
    pub fn strided(&self) -> StridedLayout {
        let dense = || StridedLayout { strides: Self::dense_strides(self.sizes()), offset: 0 };
        self.layout.clone().unwrap_or_else(dense)
    }

    /// The strides of a memref of these sizes that has no layout.
    pub(super) fn dense_strides(sizes: &[i64]) -> Vec<i64> {
        // As in MLIR, an empty dimension leaves the strides outside it open.
        let outward = |stride: &mut i64, &size: &i64| {
            Some(std::mem::replace(stride, if size == 0 { DYNAMIC } else { times(*stride, size) }))
        };
        let mut strides: Vec<_> = sizes.iter().rev().scan(1, outward).collect();
        strides.reverse();
        strides
    }

    /// How many values an allocation takes for its layout.
    pub(super) fn symbol_count(&self) -> usize {
        let numbers = self.layout.iter().flat_map(|it| it.strides.iter().chain([&it.offset]));
        let dynamic = || numbers.filter(|&&number| number == DYNAMIC).count();
        self.map.as_ref().map_or_else(dynamic, |map| map.symbols)
    }
}

impl Verify for MemRefType {
    fn verify(&self, ctx: &Context) -> pliron::result::Result<()> {
        let element = self.element;
        let held = !is::<TensorType>(ctx, element)
            && !is::<FunctionType>(ctx, element)
            && !is::<UnitType>(ctx, element)
            && !is::<TupleType>(ctx, element);
        ensure!(held, "a memref cannot hold {}", show(ctx, element));
        ensure!(
            self.sizes().iter().all(|&size| size >= 0 || size == DYNAMIC),
            "a memref's sizes cannot be negative"
        );
        let (rank, strides) = (
            self.sizes.as_ref().map(Vec::len),
            self.layout.as_ref().map(|layout| layout.strides.len()),
        );
        ensure!(
            strides.is_none() || strides == rank,
            "a memref's layout must have one stride for each dimension"
        );
        Verify::verify(&*self.space, ctx)
    }
}

/// The position of `offset` in the metadata. The sizes follow it, then the strides.
pub(super) const OFFSET: usize = 1;

#[type_interface_impl]
impl PtrLike for MemRefType {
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
        let clone = Self { space, element: element.unwrap_or(self.element), ..self.clone() };
        Verify::verify(&clone, ctx)?;
        Ok(Type::instantiate(clone, ctx).into())
    }

    fn has_metadata(&self, _: &Context) -> bool {
        true
    }

    fn metadata(&self, ctx: &Context) -> Vec<Field> {
        let Some(sizes) = &self.sizes else { return unranked::fields(ctx) };
        let (index, rank, layout) = (index_type(ctx), sizes.len(), self.strided());
        let field = |name, value, otherwise| {
            Field::new(
                name,
                index,
                if value == DYNAMIC { otherwise } else { FieldValue::Known(value) },
            )
        };
        let mut fields = Vec::with_capacity(2 + 2 * rank);
        fields.push(Field::new(
            "allocated",
            PtrType::get(ctx, self.space.clone()),
            FieldValue::DataByDefault,
        ));
        fields.push(field("offset", layout.offset, FieldValue::Dynamic));
        fields.extend(
            sizes
                .iter()
                .zip(0..)
                .map(|(&size, dimension)| field("size", size, FieldValue::Dynamic).at(dimension)),
        );
        fields.extend(layout.strides.iter().enumerate().map(|(dimension, &stride)| {
            let next_size = OFFSET + 2 + dimension;
            let dynamic = if self.layout.is_some() {
                FieldValue::Dynamic
            } else {
                FieldValue::Product(next_size, next_size + rank)
            };
            field("stride", stride, dynamic).at(dimension as u32)
        }));
        fields
    }

    fn data_position(&self) -> usize {
        1
    }

    fn is_indirect(&self) -> bool {
        !self.is_ranked()
    }
}

fn parse(p: &mut Parser<'_>) -> Result<TypeHandle> {
    p.expect("<")?;
    let mut ty = MemRefType {
        sizes: p.sizes()?,
        element: p.ty()?,
        layout: None,
        map: None,
        space: Box::new(AddressSpace::DEFAULT),
    };
    let mut has_layout = false;
    while p.eat(",") {
        let start = p.offset();
        if p.peek_word().is_some_and(|word| !["strided", "affine_map"].contains(&word)) {
            ty.space = text::parse_space(p)?;
            break;
        }
        let attr = p.attribute()?;
        let map = attr.downcast_ref::<AffineMap>();
        if has_layout || map.is_none() && !attr.is::<StridedLayout>() {
            ty.space = space::from_attr(p.ctx, attr).map_err(|problem| p.place(start, problem))?;
            break;
        }
        ty.layout = match map {
            Some(map) => {
                StridedLayout::of_map(map, ty.sizes().len()).map_err(|it| p.place(start, it))?
            }
            None => attr.downcast_ref().cloned(),
        };
        (ty.map, has_layout) = (map.filter(|_| ty.layout.is_some()).cloned(), true);
    }
    p.expect(">")?;
    Ok(Type::instantiate(ty, p.ctx).into())
}

fn print(ty: &MemRefType, p: &mut Printer<'_>) {
    p.text("<").sizes(ty.sizes.as_deref()).ty(ty.element);
    if let Some(map) = &ty.map {
        p.text(", ").attribute(map);
    } else if let Some(layout) = &ty.layout {
        p.text(", ").attribute(layout);
    }
    match ty.space.as_any().downcast_ref().filter(|_| !text::spells_out_numbers(p)) {
        Some(&AddressSpace::DEFAULT) => &mut *p,
        Some(&number) => text::print_address_space(p.text(", "), number),
        None => text::print_space(p.text(", "), ty.space()),
    }
    .text(">");
}

type_syntax!(MemRefType as "memref", parse, print);
