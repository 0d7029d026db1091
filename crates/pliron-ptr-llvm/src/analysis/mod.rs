//! How pointers [flow](pliron_ptr::flow) through LLVM's ops, types and functions.

mod assume;
mod assumptions;
pub(crate) mod bounds;
mod call;
mod debug;
pub(crate) mod intrinsic;
pub(crate) mod linkage;
mod opts;
pub(crate) mod range;
pub(crate) mod sync;

pub(crate) use call::forget_null_facts;

use pliron_llvm::attributes::{
    AggregateAttr, GepNoWrapFlags, GepNoWrapFlagsAttr, ICmpPredicateAttr, LinkageAttr, SplatAttr,
    SymbolAddrAttr,
};
use pliron_llvm::ops::*;
use pliron_llvm::types::{FuncType, PointerType, StructLayout};
use pliron_ptr::flow::{
    Aggregate, Aligned, Castable, Extent, Flow, Index, Integers, Label, Linkage, Linked, Members,
    Placed, Promise, Pure, Role, Step,
};
use pliron_ptr::function::HasForeignLists;
use pliron_ptr::symbols::{SymbolRefs, Visitor, walk_attribute};
use pliron_ptr_std::{arith, func};
use pliron_ptr_syntax::builtin::{constant_type, integer_value};

use self::linkage::linkage;
use crate::ir::address::GepIndex;
use crate::ir::address::{self, VectorGepOp, type_in};
use crate::ir::atomic::AnyRmwOp;
use crate::ir::cast::{VectorAddrSpaceCastOp, VectorIntToPtrOp, VectorPtrToIntOp};
use crate::ir::control::PhiOp;
use crate::ir::expression::ExpressionAttr;
use crate::ir::{
    aggregate, arithmetic, attributes, constant, function, global, modifiers, symbol, types,
};
use crate::metadata::{NodeAttr, Operand, Store};
use crate::prelude::*;

attach! {
    PointerType => Castable {
        in_space: Some(|ctx, _, _, space| Some(types::pointer(ctx, space))),
        cast: |ctx, value, ty| {
            let mut op = match Shape::of(ctx, ty) {
                Some(_) => OpBuilder::new::<VectorAddrSpaceCastOp>(),
                None => OpBuilder::new::<AddrSpaceCastOp>(),
            };
            op.operands(&[value]).results(&[ty]).build(ctx)
        },
    },
    StructType => Aggregate(|ty| {
        let ty = ty.downcast_ref::<StructType>().filter(|ty| !ty.is_opaque())?;
        let fields = ty.fields().collect();
        Some(if ty.layout() == StructLayout::Packed { Members::Packed(fields) } else { Members::Struct(fields) })
    }),
    StructType => pliron_ptr_syntax::parse::Nominal("struct"),
    ArrayType => Aggregate(|ty| ty.downcast_ref::<ArrayType>().map(|ty| Members::Array(ty.elem_type(), ty.size()))),

    SymbolAddrAttr | AggregateAttr | SplatAttr | ExpressionAttr => SymbolRefs(symbols_in),
    // The metadata that gives a function a meaning, such as `!nvvm.annotations`, names it directly.
    NodeAttr => SymbolRefs(symbols_in_node),
    GlobalOp => Placed(global::space),
    GlobalOp => Aligned(|ctx, op| modifiers::of(ctx, op).alignment),
    // clang moves an OpenCL kernel's body, with a copy of its lists, to a function of this name.
    FuncOp => HasForeignLists(|ctx, op| symbol::link_name(ctx, op).starts_with(b"__clang_ocl_kern_imp_")),
    FuncOp => Linked { linkage, set_results, adopt_clone, finish },
    FuncOp => Integers {
        constant: |ctx, value| match constant_type(ctx, &*value).filter(|&ty| !is_index(ctx, ty)) {
            Some(ty) => OpBuilder::new::<ConstantOp>().results(&[ty]).set(ctx, &constant::CONSTANT, value).build(ctx),
            None => arith::ConstantOp::new(ctx, value).get_operation(),
        },
        add: |ctx, a, b| match is_index(ctx, a.get_type(ctx)) {
            true => arith::apply::<arith::AddIOp>(ctx, &[a, b]).get_operation(),
            false => OpBuilder::new::<AddOp>().operands(&[a, b]).build(ctx),
        },
    },

    LoadOp | AtomicLoadOp => Flow(|ctx, op| Role::access(None, modifiers::of(ctx, op).volatile)),
    StoreOp | AtomicStoreOp => Flow(|ctx, op| Role::access(Some(0), modifiers::of(ctx, op).volatile)),
    AtomicRmwOp | AnyRmwOp | AtomicCmpxchgOp => Flow(|ctx, op| {
        Role::Access { extent: Extent::Other, stored: None, is_volatile: modifiers::of(ctx, op).volatile }
    }),
    AllocaOp => Flow(|ctx, op| {
        let count = Some(Index::Value(op.operand(ctx, 0)));
        Role::Stack(type_in(ctx, op, &address::ALLOCATED), count, modifiers::of(ctx, op).alignment)
    }),
    GetElementPtrOp | VectorGepOp => Flow(offset),
    AddressOfOp => Flow(|_, _| Role::Symbol),
    ZeroOp => Flow(|_, _| Role::Null),
    UndefOp | PoisonOp => Flow(|_, _| Role::Undefined),
    ConstantOp => Flow(|ctx, op| constant::CONSTANT.with(ctx, op, |value| of_constant(ctx, op, value)).unwrap_or(Role::Unknown)),
    PtrToIntOp | VectorPtrToIntOp => Flow(|_, _| Role::ToInteger),
    IntToPtrOp | VectorIntToPtrOp => Flow(|_, _| Role::FromInteger),
    MulOp => Flow(|_, _| Role::Product),
    ICmpOp => Flow(|ctx, op| {
        let predicate = arithmetic::INTEGER_PREDICATE.get(ctx, op);
        Role::Compare { is_ordered: !matches!(predicate, Some(ICmpPredicateAttr::EQ | ICmpPredicateAttr::NE)) }
    }),
    SelectOp => Flow(|ctx, op| Role::forward(ctx, op, 1..3)),
    FreezeOp | BitcastOp | ExtractElementOp => Flow(|ctx, op| Role::forward(ctx, op, [0])),
    InsertElementOp | ShuffleVectorOp => Flow(|ctx, op| Role::forward(ctx, op, 0..2)),
    InsertValueOp => Flow(|ctx, op| Role::Insert(aggregate::position(ctx, op, &aggregate::INSERTED))),
    ExtractValueOp => Flow(|ctx, op| Role::Extract(aggregate::position(ctx, op, &aggregate::EXTRACTED))),
    BrOp | CondBrOp | SwitchOp => Flow(|_, _| Role::Branch),
    ReturnOp => Flow(|_, _| Role::Return),
    BlockTagOp => Flow(|_, _| Role::NoClone),
    BlockTagOp => Label(|ctx| UnreachableOp::new(ctx).get_operation()),
    PhiOp => Flow(|_, _| Role::Marker),

    // pliron-llvm says this of its other ops itself.
    AddrSpaceCastOp | GetElementPtrOp | VectorGepOp | VectorAddrSpaceCastOp | VectorIntToPtrOp | VectorPtrToIntOp => Pure,
}

fn symbols_in(ctx: &Context, attr: &dyn Attribute, visit: &mut Visitor<'_>) {
    if let Some(address) = attr.downcast_ref::<SymbolAddrAttr>() {
        visit(address.symbol());
    } else if let Some(aggregate) = attr.downcast_ref::<AggregateAttr>() {
        aggregate.elements().iter().for_each(|element| walk_attribute(ctx, &**element, visit));
    } else if let Some(expression) = attr.downcast_ref::<ExpressionAttr>() {
        expression.operands.iter().for_each(|operand| walk_attribute(ctx, &**operand, visit));
    } else if let Some(splat) = attr.downcast_ref::<SplatAttr>() {
        walk_attribute(ctx, splat.element(), visit);
    }
}

fn symbols_in_node(ctx: &Context, attr: &dyn Attribute, visit: &mut Visitor<'_>) {
    let store = Store::of(ctx);
    for operand in NodeAttr::node_of(attr).map_or(&[][..], |node| store.operands(node)) {
        if let Operand::Constant(constant) = *operand {
            walk_attribute(ctx, &**store.attribute(constant), visit);
        }
    }
}

fn of_constant(ctx: &Context, op: Ptr<Operation>, value: &dyn Attribute) -> Role {
    let ty = op.result_type(ctx);
    // The attribute's own type may be wider than the result's.
    let wrapped = |number| integer_value(ctx, &*integer_attr(ctx, ty, number));
    match integer_width(ctx, ty).and_then(|_| wrapped(integer_value(ctx, value)?)) {
        Some(number) => Role::Integer(number),
        None if constant::is_undefined(value) => Role::Undefined,
        None if constant::is_zero(value) => Role::Null,
        None => Role::Unknown,
    }
}

fn offset(ctx: &Context, op: Ptr<Operation>) -> Role {
    let mut ty = type_in(ctx, op, &address::INDEXED);
    let mut steps = Vec::new();
    for (position, index) in address::indices(ctx, op).into_iter().enumerate() {
        let (field, count) = match index {
            GepIndex::Constant(number) => {
                let is_field = position > 0 && ir::is::<StructType>(ctx, ty);
                (is_field.then_some(number.cast_unsigned()), Index::Known(number.into()))
            }
            GepIndex::Dynamic(value) => (None, Index::Value(value)),
        };
        let outer = ty;
        if position > 0 {
            let Some(inner) = types::member(ctx, ty, field.unwrap_or(0).into()) else {
                return Role::Unknown;
            };
            ty = inner;
        }
        steps.push(field.map_or(Step::Elements(ty, count), |field| Step::Field(outer, field)));
    }
    let promise = match address::NO_WRAP.get(ctx, op) {
        Some(GepNoWrapFlagsAttr(flags)) if flags.contains(GepNoWrapFlags::INBOUNDS) => {
            Promise::InBounds
        }
        Some(GepNoWrapFlagsAttr(flags)) if !flags.is_empty() => Promise::NoWrap,
        _ => Promise::None,
    };
    Role::Offset(steps, promise)
}

fn set_results(ctx: &Context, op: Ptr<Operation>, results: Vec<pliron::r#type::TypeHandle>) {
    let (inputs, void, is_variadic) = function::signature(ctx, op);
    let ty = FuncType::get(ctx, results.first().copied().unwrap_or(void), inputs, is_variadic);
    function::TYPE.set(ctx, op, TypeAttr::new(ty.into()));
}

fn adopt_clone(ctx: &mut Context, op: Ptr<Operation>) {
    function::LINKAGE.set(ctx, op, LinkageAttr::InternalLinkage);
    for prop in [symbol::VISIBILITY, symbol::DLL_STORAGE, symbol::LINK_NAME, func::VISIBILITY] {
        prop.clear(ctx, op);
    }
    ir::edit_attributes(ctx, op, |all| {
        all.retain(|name| !["comdat", func::C_INTERFACE].contains(&name))
    });
    symbol::reveal_name(ctx, op);
    debug::copy_subprogram(ctx, op);
}

/// What AMDGPU's attributor says of a function that casts no local or private pointer to a flat one.
const NO_CASTS: [&str; 3] =
    ["amdgpu-no-flat-scratch-init", "amdgpu-no-implicitarg-ptr", "amdgpu-no-queue-ptr"];

fn finish(ctx: &mut Context, op: Ptr<Operation>, target: &pliron_ptr::target::Target) {
    debug::follow_spaces(ctx, op, target);
    // A kernel already had whatever its callees needed, and the cast came from one of them.
    if linkage(ctx, op) == Linkage::Internal {
        NO_CASTS.iter().for_each(|name| attributes::remove(ctx, op, name));
    }
}
