//! `!llvm.ptr`, `!llvm.struct`, `!llvm.array`, `!llvm.func`, `!llvm.void`, and LLVM's vectors.

use std::borrow::Cow;

use pliron::builtin::type_interfaces::FunctionTypeInterface;
use pliron::r#type::Type;
use pliron_llvm::types::{FuncType, PointerType, VectorType, VectorTypeKind, VoidType};
use pliron_ptr::dialect::PtrType;
use pliron_ptr::layout::{self, HasLayout, Layout};
use pliron_ptr::space::Unsized;
use pliron_ptr::{ForeignPointer, text};
use pliron_ptr_syntax::builtin::{Shaped, is_float, is_signless};
use pliron_ptr_syntax::ir::{downcast, is};
use pliron_ptr_syntax::spec::TypeSyntax;
use pliron_ptr_syntax::spec::rule::Rule;
use pliron_ptr_syntax::type_syntax;

use super::opaque::{self, TargetType};
use crate::prelude::*;

pub(crate) const VALUE: Rule = Rule::new("an LLVM type that a value can have", is_value);
pub(crate) const SIZED: Rule = Rule::new("an LLVM type with a size", |ctx, ty| {
    is_member(ctx, ty) && downcast::<StructType>(ctx, ty).is_none_or(|ty| !ty.is_opaque())
});
pub(crate) const POINTER: Rule = Rule::new("an `!llvm.ptr`", is::<PointerType>);
pub(crate) const POINTERS: Rule = Rule::new("an `!llvm.ptr`, or a vector of them", |ctx, ty| {
    lanes_are(ctx, ty, is::<PointerType>)
});
pub(crate) const INTEGERS: Rule =
    Rule::new("a signless integer, or a vector of them", |ctx, ty| lanes_are(ctx, ty, is_signless));
pub(crate) const FLOATS: Rule =
    Rule::new("a float, or a vector of them", |ctx, ty| lanes_are(ctx, ty, is_float));
pub(crate) const VECTOR: Rule = Rule::new("a vector of one dimension", |ctx, ty| {
    Shape::of(ctx, ty).is_some() && is_value(ctx, ty)
});

/// LLVM's keyword for each format that it has.
pub(crate) const FLOAT_KEYWORDS: [(FloatKind, &str); 6] = [
    (FloatKind::F16, "half"),
    (FloatKind::BF16, "bfloat"),
    (FloatKind::F32, "float"),
    (FloatKind::F64, "double"),
    (FloatKind::F80, "x86_fp80"),
    (FloatKind::F128, "fp128"),
];

/// Whether `ty`, or each lane of it if it is a vector that LLVM has, passes `test`.
fn lanes_are(ctx: &Context, ty: TypeHandle, test: fn(&Context, TypeHandle) -> bool) -> bool {
    test(ctx, ty)
        || Shape::of(ctx, ty).is_some_and(|shape| {
            shape.is_vector && shape.sizes.len() == 1 && test(ctx, shape.element)
        })
}

fn is_scalar(ctx: &Context, ty: TypeHandle) -> bool {
    is_signless(ctx, ty)
        || is::<PointerType>(ctx, ty)
        || is::<PtrType>(ctx, ty)
        || is_float(ctx, ty)
}

/// Whether a struct or array can hold `ty`.
pub(crate) fn is_member(ctx: &Context, ty: TypeHandle) -> bool {
    lanes_are(ctx, ty, is_scalar)
        || is::<StructType>(ctx, ty)
        || is::<ArrayType>(ctx, ty)
        || is::<TargetType>(ctx, ty)
}

fn is_value(ctx: &Context, ty: TypeHandle) -> bool {
    is_member(ctx, ty) || opaque::keyword(ctx, ty).is_some()
}

/// Whether fast-math flags mean anything on a call, phi or `select` that gives a `ty`.
pub(crate) fn takes_fast_math(ctx: &Context, ty: TypeHandle) -> bool {
    if let Some(fields) = downcast::<StructType>(ctx, ty).filter(|ty| ty.name().is_none()) {
        let first = fields.fields().next().filter(|&first| FLOATS.allows(ctx, first));
        return first.is_some() && fields.fields().all(|field| Some(field) == first);
    }
    let inside = |&ty: &TypeHandle| downcast::<ArrayType>(ctx, ty).map(|array| array.elem_type());
    std::iter::successors(Some(ty), inside).last().is_some_and(|leaf| FLOATS.allows(ctx, leaf))
}

pub(crate) fn pointer(ctx: &Context, space: AddressSpace) -> TypeHandle {
    PointerType::get(ctx, space.into()).into()
}

/// The space of an `!llvm.ptr`, or of a vector of them.
pub(crate) fn space_of(ctx: &Context, ty: TypeHandle) -> Option<AddressSpace> {
    AddressSpace::new(downcast::<PointerType>(ctx, element_type(ctx, ty))?.address_space())
}

pub(crate) fn void(ctx: &Context) -> TypeHandle {
    VoidType::get(ctx).into()
}

pub(crate) fn record(ctx: &Context, fields: Vec<TypeHandle>) -> TypeHandle {
    StructType::get_unnamed(ctx, (fields, false.into())).into()
}

/// The LLVM vector with the last dimension of `shape`.
pub(crate) fn vector(shape: Shape, ctx: &Context) -> TypeHandle {
    let kind = if shape.scalable == 0 { VectorTypeKind::Fixed } else { VectorTypeKind::Scalable };
    VectorType::get(ctx, shape.element, shape.sizes.last().map_or(1, |&lanes| lanes as u32), kind)
        .into()
}

/// How many members a struct, array or fixed vector has.
pub(crate) fn member_count(ctx: &Context, ty: TypeHandle) -> Option<u64> {
    let fields = || {
        downcast::<StructType>(ctx, ty)
            .filter(|ty| !ty.is_opaque())
            .map(|ty| ty.num_fields() as u64)
    };
    let lanes = || Shape::of(ctx, ty).filter(|shape| shape.scalable == 0)?.count();
    downcast::<ArrayType>(ctx, ty).map(|array| array.size()).or_else(fields).or_else(lanes)
}

/// The type of a member of a struct, array or vector. Only a struct's bounds are checked.
pub(crate) fn member(ctx: &Context, ty: TypeHandle, position: u64) -> Option<TypeHandle> {
    if let Some(fields) = downcast::<StructType>(ctx, ty) {
        return (position < member_count(ctx, ty)?).then(|| fields.field_type(position as usize));
    }
    downcast::<ArrayType>(ctx, ty)
        .map(|array| array.elem_type())
        .or_else(|| Some(Shape::of(ctx, ty)?.element))
}

/// The parameters, the result, and whether there may be more arguments.
pub(crate) fn signature(
    ctx: &Context,
    ty: TypeHandle,
) -> Option<(Vec<TypeHandle>, TypeHandle, bool)> {
    downcast::<FuncType>(ctx, ty).map(|ty| (ty.arg_types(), ty.result_type(), ty.is_var_arg()))
}

/// A named struct's body cannot change, so one whose fields are lowered has a twin. The twin's
/// identifier ends in a NUL, which is no part of its name.
pub(crate) fn twin_of(name: &Identifier) -> Identifier {
    symbol::escape([&symbol::unescape(name), &b"\0"[..]].concat())
}

pub(crate) fn struct_name(name: &Identifier) -> Cow<'_, [u8]> {
    let name = symbol::unescape(name);
    name.strip_suffix(b"\0").map(|own| own.to_vec().into()).unwrap_or(name)
}

fn known<T: Type>(ty: &dyn Type) -> &T {
    ty.downcast_ref().expect("the model is attached to this type")
}

attach! {
    PointerType => ForeignPointer { space: |ty| known::<PointerType>(ty).address_space() },
    VectorType => Shaped {
        shape: |ty| {
            let ty = known::<VectorType>(ty);
            let sizes = [ty.num_elements().into()][..].into();
            Some(Shape { is_vector: true, sizes, scalable: ty.is_scalable().into(), element: ty.elem_type() })
        },
        with_shape: vector,
    },
    ArrayType => HasLayout(|ty, ctx, target| {
        let array = known::<ArrayType>(ty);
        layout::of(ctx, target, array.elem_type())?.repeated(array.size())
    }),
    VoidType => Unsized(|_| true),
    StructType => Unsized(|ty| known::<StructType>(ty).is_opaque()),
    StructType => HasLayout(|ty, ctx, target| {
        let fields = known::<StructType>(ty);
        ensure!(!fields.is_opaque(), "an opaque struct has no size");
        Layout::of_struct(ctx, target, fields.fields(), fields.layout().into())
    }),
}

/// Inside an LLVM type, another needs no `!llvm.` before it.
fn parse_inner(p: &mut Parser<'_>) -> Result<TypeHandle> {
    let is_named =
        |word: &str, syntax: &&TypeSyntax| syntax.name.strip_prefix("llvm.") == Some(word);
    match p.eat_word_with(|word| model::all::<TypeSyntax>().find(|syntax| is_named(word, syntax))) {
        Some(syntax) => p.type_body(syntax.name),
        None => p.ty(),
    }
}

fn parse_member(p: &mut Parser<'_>) -> Result<TypeHandle> {
    let (start, ty) = (p.offset(), parse_inner(p)?);
    if is_value(p.ctx, ty) {
        Ok(ty)
    } else {
        Err(p.error_at(start, format!("an LLVM type cannot hold {}", show(p.ctx, ty))))
    }
}

fn print_inner<'p, 'c>(p: &'p mut Printer<'c>, ty: TypeHandle) -> &'p mut Printer<'c> {
    let (ctx, syntax) = (p.ctx, model::of_type::<TypeSyntax>(p.ctx, ty));
    let Some((syntax, word)) =
        syntax.and_then(|syntax| Some((syntax, syntax.name.strip_prefix("llvm.")?)))
    else {
        return p.ty(ty);
    };
    (syntax.print)(&*ty.deref(ctx), p.text(word));
    p
}

type_syntax!(VoidType as "llvm.void", |p| Ok(void(p.ctx)), |_, _| {});

type_syntax!(
    PointerType as "llvm.ptr",
    |p| {
        let space = if p.at("<") { p.enclosed("<", ">", text::parse_address_space)? } else { <_>::default() };
        Ok(pointer(p.ctx, space))
    },
    |ty, p| match AddressSpace::new(ty.address_space()) {
        Some(AddressSpace::DEFAULT) => {}
        Some(space) => _ = text::print_address_space(p.text("<"), space).text(">"),
        None => _ = p.text("<").number(ty.address_space()).text(">"),
    },
);

type_syntax!(
    ArrayType as "llvm.array",
    |p| p.enclosed("<", ">", |p| {
        let length = p.size()?.and_then(|length| length.try_into().ok()).ok_or_else(|| p.expected("a length"))?;
        let element = p.expect("x").and_then(|()| parse_member(p))?;
        Ok(ArrayType::get(p.ctx, element, length).into())
    }),
    |ty, p| _ = print_inner(p.text("<").number(ty.size()).text(" x "), ty.elem_type()).text(">"),
);

type_syntax!(FuncType as "llvm.func", |p| p.enclosed("<", ">", parse_function), |ty, p| {
    let inputs = ty.arg_types();
    print_inner(p.text("<"), ty.result_type()).text(" (").separated(inputs.iter().copied(), print_inner);
    p.text(if !ty.is_var_arg() { "" } else if inputs.is_empty() { "..." } else { ", ..." }).text(")>");
});

fn parse_function(p: &mut Parser<'_>) -> Result<TypeHandle> {
    let result = parse_inner(p)?;
    ensure!(
        result == void(p.ctx) || is_value(p.ctx, result),
        "an LLVM function cannot return {}",
        show(p.ctx, result)
    );
    let mut inputs =
        p.list("(", ")", |p| if p.eat("...") { Ok(None) } else { parse_member(p).map(Some) })?;
    let is_variadic = inputs.pop_if(|last| last.is_none()).is_some();
    let inputs =
        inputs.into_iter().collect::<Option<_>>().ok_or_else(|| error!("`...` must come last"))?;
    Ok(FuncType::get(p.ctx, result, inputs, is_variadic).into())
}

type_syntax!(StructType as "llvm.struct", |p| p.enclosed("<", ">", parse_struct), print_struct);

/// The names of the structs that were read as opaque, or that are being printed.
#[derive(Default)]
struct Names(FxHashSet<Identifier>);

fn parse_struct(p: &mut Parser<'_>) -> Result<TypeHandle> {
    let body = |p: &mut Parser<'_>| {
        let is_packed = p.eat_keyword("packed");
        p.list("(", ")", parse_member).map(|fields| (fields, is_packed.into()))
    };
    if p.peek() != b'"' {
        return body(p).map(|body| StructType::get_unnamed(p.ctx, body).into());
    }
    let text = p.string()?;
    ensure!(!text.contains(&0), "the name of a struct cannot have a NUL in it");
    ensure!(p.eat(","), "a struct cannot hold itself, and needs its body wherever it is named");
    let (name, is_opaque) = (symbol::escape(&text), p.eat_keyword("opaque"));
    let body = if is_opaque { None } else { Some(body(p)?) };
    let opaque = &mut p.options.extensions.get_or_default::<Names>().0;
    opaque.extend(is_opaque.then(|| name.clone()));
    let agrees = opaque.contains(&name) == is_opaque;
    let ty = if agrees { StructType::get_named(p.ctx, name, body).ok() } else { None };
    let ty = ty.filter(|ty| ty.deref(p.ctx).is_opaque() == is_opaque);
    ty.map(Into::into).ok_or_else(|| {
        error!("the struct {:?} has another body elsewhere", String::from_utf8_lossy(&text))
    })
}

fn print_struct(ty: &StructType, p: &mut Printer<'_>) {
    p.text("<");
    if let Some(name) = ty.name() {
        p.string(struct_name(&name));
        // pliron's own syntax lets a struct hold itself.
        if !p.options.extensions.get_or_default::<Names>().0.insert(name) {
            p.text(">");
            return;
        }
        p.text(", ");
    }
    if ty.is_opaque() {
        p.text("opaque>");
    } else {
        p.text(if ty.layout().into() { "packed (" } else { "(" })
            .separated(ty.fields(), print_inner)
            .text(")>");
    }
    if let Some(name) = ty.name() {
        p.options.extensions.get_or_default::<Names>().0.remove(&name);
    }
}
