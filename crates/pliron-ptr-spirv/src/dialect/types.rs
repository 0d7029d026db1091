//! Pointers, arrays and matrices, and one view of all the types that SPIR-V has.

use pliron::builtin::types::IntegerType;
use pliron::derive::{pliron_type, type_interface_impl};
use pliron::r#type::Type;
use pliron_ptr::PtrLike;
use pliron_ptr::space::MemorySpace;
use pliron_ptr_syntax::{quoted_syntax, type_syntax};
use tracel_rspirv::spirv::StorageClass;

use super::attrs::{StorageClassAttr, parse_class};
use super::structs::StructType;
use crate::prelude::*;

/// `!spirv.ptr<pointee, Class>`, with `, stride=N` if `spirv.PtrAccessChain` is to step by it.
#[pliron_type(name = "ptr_spirv.ptr", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PointerType {
    pub(crate) pointee: TypeHandle,
    pub(crate) class: StorageClass,
    pub(crate) stride: Option<u32>,
}

impl PointerType {
    /// A pointer with no stride.
    pub fn get(ctx: &Context, pointee: TypeHandle, class: StorageClassAttr) -> TypeHandle {
        pointer(ctx, pointee, class.0)
    }

    pub(crate) fn of(ctx: &Context, ty: TypeHandle) -> Option<Self> {
        ir::downcast::<Self>(ctx, ty).map(|pointer| *pointer)
    }

    pub(crate) fn is_physical(self) -> bool {
        self.class == StorageClass::PhysicalStorageBuffer
    }
}

pub(crate) fn pointer(ctx: &Context, pointee: TypeHandle, class: StorageClass) -> TypeHandle {
    intern(ctx, PointerType { pointee, class, stride: None })
}

pub(crate) fn intern(ctx: &Context, ty: impl Type) -> TypeHandle {
    Type::instantiate(ty, ctx).into()
}

#[type_interface_impl]
impl PtrLike for PointerType {
    fn memory_space(&self, _: &Context) -> Box<dyn MemorySpace> {
        Box::new(StorageClassAttr(self.class))
    }

    fn element_type(&self, _: &Context) -> Option<TypeHandle> {
        Some(self.pointee)
    }

    fn clone_with(
        &self,
        ctx: &Context,
        space: Box<dyn MemorySpace>,
        element: Option<TypeHandle>,
    ) -> Result<TypeHandle> {
        let class = (&*space as &dyn Attribute).downcast_ref::<StorageClassAttr>();
        let class =
            class.ok_or_else(|| error!("the space of a `!spirv.ptr` must be a storage class"))?.0;
        Ok(intern(ctx, Self { pointee: element.unwrap_or(self.pointee), class, ..*self }))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Length {
    Fixed(u32),
    /// The value of a specialization constant.
    Symbol(Identifier),
}

#[pliron_type(name = "ptr_spirv.array", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ArrayType {
    pub length: Length,
    pub element: TypeHandle,
    pub stride: Option<u32>,
}

#[pliron_type(name = "ptr_spirv.runtime_array", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RuntimeArrayType {
    pub element: TypeHandle,
    pub stride: Option<u32>,
}

#[pliron_type(name = "ptr_spirv.matrix", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MatrixType {
    pub columns: u32,
    pub column: TypeHandle,
}

/// A type, as SPIR-V sees it.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Bool,
    Int { width: u32, signed: bool },
    Float(u32),
    Vector(u32, TypeHandle),
    Matrix(MatrixType),
    Array(ArrayType),
    RuntimeArray(RuntimeArrayType),
    Pointer(PointerType),
    Struct,
}

impl Kind {
    pub(crate) fn of(ctx: &Context, handle: TypeHandle) -> Option<Self> {
        let ty = &*handle.deref(ctx);
        if let Some(integer) = ty.downcast_ref::<IntegerType>() {
            return match integer.width() {
                1 => integer.is_signless().then_some(Self::Bool),
                width @ (8 | 16 | 32 | 64) => {
                    Some(Self::Int { width, signed: integer.is_signed() })
                }
                _ => None,
            };
        }
        if let Some(kind) = FloatKind::of(ctx, handle) {
            let exists = matches!(kind, FloatKind::F16 | FloatKind::F32 | FloatKind::F64);
            return exists.then(|| Self::Float(kind.width()));
        }
        let vector = || {
            let shape =
                Shape::of(ctx, handle).filter(|shape| shape.is_vector && shape.scalable == 0)?;
            let [lanes @ (2 | 3 | 4 | 8 | 16)] = shape.sizes[..] else { return None };
            let is_scalar = Self::of(ctx, shape.element)?.is_scalar();
            is_scalar.then_some(Self::Vector(lanes as u32, shape.element))
        };
        (ty.downcast_ref().copied().map(Self::Pointer))
            .or_else(|| ty.is::<StructType>().then_some(Self::Struct))
            .or_else(|| ty.downcast_ref().cloned().map(Self::Array))
            .or_else(|| ty.downcast_ref().copied().map(Self::RuntimeArray))
            .or_else(|| ty.downcast_ref().copied().map(Self::Matrix))
            .or_else(vector)
    }

    pub(crate) fn expect(ctx: &Context, ty: TypeHandle) -> Result<Self> {
        Self::of(ctx, ty).ok_or_else(|| error!("SPIR-V has no type {}", show(ctx, ty)))
    }

    /// The kind of a scalar, or of a vector's lanes.
    pub(crate) fn of_lane(ctx: &Context, ty: TypeHandle) -> Option<Self> {
        match Self::of(ctx, ty)? {
            Self::Vector(_, lane) => Self::of(ctx, lane),
            kind => kind.is_scalar().then_some(kind),
        }
    }

    pub(crate) fn is_scalar(&self) -> bool {
        matches!(self, Self::Bool | Self::Int { .. } | Self::Float(_))
    }

    /// The width of a number.
    pub(crate) fn width(&self) -> Option<u32> {
        if let Self::Int { width, .. } | Self::Float(width) = *self { Some(width) } else { None }
    }

    /// What all the members of a composite are, unless it is a struct.
    pub(crate) fn element(&self) -> Option<TypeHandle> {
        match *self {
            Self::Vector(_, element)
            | Self::Matrix(MatrixType { column: element, .. })
            | Self::Array(ArrayType { element, .. })
            | Self::RuntimeArray(RuntimeArrayType { element, .. }) => Some(element),
            _ => None,
        }
    }
}

/// How many members a composite has, if that is known.
pub(crate) fn member_count(ctx: &Context, ty: TypeHandle) -> Option<u32> {
    match Kind::of(ctx, ty)? {
        Kind::Vector(count, _)
        | Kind::Matrix(MatrixType { columns: count, .. })
        | Kind::Array(ArrayType { length: Length::Fixed(count), .. }) => Some(count),
        Kind::Struct => Some(ir::downcast::<StructType>(ctx, ty)?.body()?.members.len() as u32),
        _ => None,
    }
}

/// The type of a composite's member.
pub(crate) fn member(ctx: &Context, ty: TypeHandle, position: u32) -> Result<TypeHandle> {
    let found = match ir::downcast::<StructType>(ctx, ty) {
        Some(record) => {
            record.body().and_then(|body| Some(body.members.get(position as usize)?.ty))
        }
        None => Kind::of(ctx, ty)
            .and_then(|kind| kind.element())
            .filter(|_| member_count(ctx, ty).is_none_or(|count| position < count)),
    };
    found.ok_or_else(|| {
        error!("asks for member {position} of {}, which has none such", show(ctx, ty))
    })
}

/// The types that a value of `ty` is made of, each once for an array.
pub(crate) fn contents(ctx: &Context, ty: TypeHandle) -> Vec<TypeHandle> {
    match ir::downcast::<StructType>(ctx, ty) {
        Some(record) => {
            record.body().iter().flat_map(|body| &body.members).map(|member| member.ty).collect()
        }
        None => Kind::of(ctx, ty).and_then(|kind| kind.element()).into_iter().collect(),
    }
}

/// `ty` and the types that it holds or points to, but for those in `seen`, which they join.
pub(crate) fn unseen_types(
    ctx: &Context,
    ty: TypeHandle,
    seen: &mut FxHashSet<TypeHandle>,
) -> Vec<TypeHandle> {
    let (mut all, mut next) = (Vec::from_iter(seen.insert(ty).then_some(ty)), 0);
    while let Some(&ty) = all.get(next) {
        let pointee = PointerType::of(ctx, ty).map(|pointer| pointer.pointee);
        all.extend(contents(ctx, ty).into_iter().chain(pointee).filter(|&part| seen.insert(part)));
        next += 1;
    }
    all
}

/// What is left of `ty` without the arrays around it.
pub(crate) fn without_arrays(ctx: &Context, mut ty: TypeHandle) -> TypeHandle {
    while let Some(kind @ (Kind::Array(_) | Kind::RuntimeArray(_))) = Kind::of(ctx, ty) {
        ty = kind.element().expect("an array has elements");
    }
    ty
}

/// A type that may be a part of another.
pub(super) fn parse_part(p: &mut Parser<'_>) -> Result<TypeHandle> {
    let (start, ty) = (p.offset(), p.ty()?);
    Kind::expect(p.ctx, ty).map(|_| ty).map_err(|problem| p.place(start, problem))
}

/// The end of a type that may have a stride.
fn parse_stride(p: &mut Parser<'_>) -> Result<Option<u32>> {
    let mut stride = None;
    if p.eat(",") {
        p.expect_keyword("stride")?;
        p.expect("=")?;
        stride = Some(p.integer::<u32>()?);
    }
    ensure!(stride != Some(0), "a stride must be positive");
    p.expect(">").map(|()| stride)
}

fn print_stride(p: &mut Printer<'_>, stride: Option<u32>) {
    stride.into_iter().fold(p, |p, stride| p.text(", stride=").number(stride)).text(">");
}

fn parse_count(p: &mut Parser<'_>) -> Result<u32> {
    let count = p.size()?.and_then(|count| count.try_into().ok()).filter(|&count| count > 0);
    count.ok_or_else(|| error!("the number of elements must be positive, and fit 32 bits"))
}

type_syntax!(
    PointerType as "spirv.ptr",
    |p| {
        let (pointee, class) = (p.enclosed("<", ",", parse_part)?, parse_class(p)?);
        parse_stride(p).map(|stride| intern(p.ctx, PointerType { pointee, class, stride }))
    },
    |ty, p| print_stride(p.text("<").ty(ty.pointee).text(&format!(", {:?}", ty.class)), ty.stride),
);

type_syntax!(
    ArrayType as "spirv.array",
    |p| {
        let length = p.enclosed("<", "x", |p| match p.peek() {
            b'@' => p.symbol().map(Length::Symbol),
            _ => parse_count(p).map(Length::Fixed),
        })?;
        let (element, stride) = (parse_part(p)?, parse_stride(p)?);
        Ok(intern(p.ctx, ArrayType { length, element, stride }))
    },
    |ty, p| {
        match &ty.length {
            Length::Fixed(count) => p.text("<").number(*count),
            Length::Symbol(name) => p.text("<").symbol(name),
        };
        print_stride(p.text(" x ").ty(ty.element), ty.stride);
    },
);

type_syntax!(
    RuntimeArrayType as "spirv.rtarray",
    |p| {
        p.expect("<")?;
        let (element, stride) = (parse_part(p)?, parse_stride(p)?);
        Ok(intern(p.ctx, RuntimeArrayType { element, stride }))
    },
    |ty, p| print_stride(p.text("<").ty(ty.element), ty.stride),
);

impl MatrixType {
    pub(crate) fn checked(self, ctx: &Context) -> Result<TypeHandle> {
        let is_column = matches!(Kind::of(ctx, self.column), Some(Kind::Vector(2..=4, _)))
            && matches!(Kind::of_lane(ctx, self.column), Some(Kind::Float(_)));
        ensure!(
            is_column && (2..=4).contains(&self.columns),
            "a matrix has 2 to 4 columns, each a vector of 2 to 4 floats"
        );
        Ok(intern(ctx, self))
    }
}

type_syntax!(
    MatrixType as "spirv.matrix",
    |p| {
        let (columns, column) = (p.enclosed("<", "x", parse_count)?, parse_part(p)?);
        p.expect(">")?;
        MatrixType { columns, column }.checked(p.ctx)
    },
    |ty, p| _ = p.text("<").number(ty.columns).text(" x ").ty(ty.column).text(">"),
);

quoted_syntax!(type PointerType, ArrayType, RuntimeArrayType, MatrixType);
