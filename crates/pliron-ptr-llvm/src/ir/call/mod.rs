//! Calls of functions and of intrinsics.

mod syntax;

use pliron::builtin::op_interfaces::ATTR_KEY_CALLEE_TYPE;
use pliron_llvm::ops::{CallIntrinsicOp, CallOp};
use pliron_llvm::types::{FuncType, VoidType};
use pliron_ptr::effects::SymbolUser;
use pliron_ptr::function::{
    ARG_ATTRS, ArgFacts, RES_ATTRS, check_facts, dictionaries, set_argument_facts,
};
use pliron_ptr::symbols::Callee;
use pliron_ptr_std::arith::CaseAttr;
use pliron_ptr_syntax::builtin::DenseArrayAttr;

use pliron_ptr_syntax::print::show_all;
use pliron_ptr_syntax::spec::codec::{self, Choice, Generic};
use pliron_ptr_syntax::spec::{Codec, Operand, rule};
use pliron_ptr_syntax::verbatim_attrs;

use super::address::type_in;
use super::arithmetic::FAST_MATH_FLAGS;
use super::function::{self, CONVENTION, function_type};
use super::intrinsic;
use super::parameter_attribute::{self, IMMEDIATE};
use super::symbol::{check_name, is_intrinsic, keyword};
use super::types::{POINTER, VALUE, signature, space_of, void};
use crate::prelude::*;

pub(crate) use syntax::parse_bundles;

pub(crate) const TAIL_KINDS: Choice<CaseAttr> = Choice::new(
    Generic::Words("llvm.tailcallkind"),
    &[
        ("none", 0, CaseAttr(0)),
        ("tail", 1, CaseAttr(1)),
        ("musttail", 2, CaseAttr(2)),
        ("notail", 3, CaseAttr(3)),
    ],
)
.first_is_default();

verbatim_attrs!("llvm.tailcallkind");

pub(crate) const CALLEE: Prop = Prop::field("callee", key!("llvm_call_callee"), &codec::SYMBOL);
pub(crate) const TAIL: Prop = Prop::named("TailCallKind", &TAIL_KINDS);
pub(crate) const INTRINSIC: Prop =
    Prop::field("intrin", key!("llvm_intrinsic_name"), &codec::STRING).required();
pub(crate) const INTRINSIC_FAST_MATH: Prop =
    Prop::field("fastmathFlags", key!("llvm_intrinsic_fastmath_flags"), &FAST_MATH_FLAGS);
pub(crate) const CALL_FAST_MATH: Prop =
    Prop::field("fastmathFlags", key!("llvm_call_fastmath_flags"), &FAST_MATH_FLAGS);
pub(crate) const CALLEE_TYPE: Prop =
    Prop::field(VARIADIC_TYPE, &ATTR_KEY_CALLEE_TYPE, &Implied).always_stored();
pub(crate) const INTRINSIC_TYPE: Prop =
    Prop::field(VARIADIC_TYPE, key!("llvm_intrinsic_type"), &Implied).always_stored();
const VARIADIC_TYPE: &str = "var_callee_type";
/// The operands of bundles come after the arguments.
const BUNDLE_TAGS: Prop = Prop::named(
    "op_bundle_tags",
    &codec::Plain(|tags| {
        tags.downcast_ref()
            .is_some_and(|VecAttr(tags)| tags.iter().all(|tag| tag.is::<StringAttr>()))
    }),
);
const BUNDLE_SIZES: Prop = Prop::named("op_bundle_sizes", &codec::DENSE_ARRAY);

/// A callee's type, which MLIR leaves to the operands unless it is variadic.
struct Implied;

impl Codec for Implied {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored.is::<TypeAttr>()
    }

    fn is_default(&self, _: &dyn Attribute) -> bool {
        true
    }
}

const fn calling(spec: OpSpec) -> OpSpec {
    spec.operands(&[Operand::many("operands", VALUE)])
        .results(&[OpResult::one("result", rule::ANY)])
        .hides_result(ir::is::<VoidType>)
        .export(export)
        .verifier(verify)
}

specs! {
    CallOp as "llvm.call" => |spec| calling(spec)
        .props(&[CALLEE, CALLEE_TYPE, CALL_FAST_MATH, CONVENTION, TAIL, ARG_ATTRS, RES_ATTRS, BUNDLE_TAGS, BUNDLE_SIZES])
        .custom(syntax::parse_call, syntax::print_call)
        .after_parse(|ctx, op| complete(ctx, op, &CALLEE_TYPE, op.get::<IdentifierAttr>(ctx, &CALLEE).is_none()));
    CallIntrinsicOp as "llvm.call_intrinsic" => |spec| calling(spec)
        .props(&[INTRINSIC, INTRINSIC_TYPE, INTRINSIC_FAST_MATH, TAIL, ARG_ATTRS, RES_ATTRS, BUNDLE_TAGS, BUNDLE_SIZES])
        .custom(syntax::parse_intrinsic, syntax::print_intrinsic)
        .after_parse(|ctx, op| complete(ctx, op, &INTRINSIC_TYPE, false));
}

attach!(CallOp => SymbolUser {
    symbol: CALLEE,
    check: |ctx, op, callee, target| {
        if super::alias::is_indirect(ctx, callee) {
            return Ok(());
        }
        let Some(function) = Function::of(ctx, callee).filter(|_| Operation::is_op::<FuncOp>(callee, ctx)) else {
            bail!("must refer to an `llvm.func`")
        };
        let (stated, actual) = (callee_type(ctx, op), type_in(ctx, callee, &function::TYPE));
        ensure!(stated == actual, "has the type {}, which does not match {}", show(ctx, stated), show(ctx, actual));
        if is_intrinsic(ctx, callee) {
            let arguments = split_operands(ctx, op).1;
            for (position, facts) in dictionaries(ctx, callee, &ARG_ATTRS).iter().enumerate() {
                if let Some(&argument) = arguments.get(position).filter(|_| facts.contains(IMMEDIATE)) {
                    intrinsic::check_immediate(ctx, argument, position)?;
                }
            }
        }
        function.check_callable(ctx, target)
    },
});

pub(crate) fn callee(ctx: &Context, op: Ptr<Operation>) -> Option<Identifier> {
    CALLEE.get::<IdentifierAttr>(ctx, op).map(Identifier::from)
}

/// The name of the intrinsic that a call of either kind calls, if it calls one.
pub(crate) fn intrinsic_name(ctx: &Context, op: Ptr<Operation>) -> Option<String> {
    let of_callee = CALLEE.with(ctx, op, |callee| {
        let name = symbol::unescape(callee.downcast_ref::<IdentifierAttr>()?.as_ref());
        name.starts_with(b"llvm.").then(|| String::from_utf8_lossy(&name).into_owned())
    });
    of_callee.unwrap_or_else(|| INTRINSIC.get::<StringAttr>(ctx, op).map(String::from))
}

/// The type of what a call of either kind calls.
pub(crate) fn callee_type(ctx: &Context, op: Ptr<Operation>) -> TypeHandle {
    type_in(
        ctx,
        op,
        if Operation::is_op::<CallOp>(op, ctx) { &CALLEE_TYPE } else { &INTRINSIC_TYPE },
    )
}

/// The pointer that an indirect call calls, and the arguments.
pub(crate) fn split_operands(ctx: &Context, op: Ptr<Operation>) -> (Option<Value>, Values) {
    let mut operands = op.operands(ctx);
    operands.truncate(operands.len().saturating_sub(bundle_sizes(ctx, op).iter().sum()));
    let is_indirect =
        Operation::is_op::<CallOp>(op, ctx) && !CALLEE.is_set(ctx, op) && !operands.is_empty();
    (is_indirect.then(|| operands.remove(0)), operands)
}

fn bundle_sizes(ctx: &Context, op: Ptr<Operation>) -> Vec<usize> {
    let sizes = BUNDLE_SIZES.with(ctx, op, DenseArrayAttr::values_of::<u32>).flatten();
    sizes.into_iter().flatten().map(|size| size as usize).collect()
}

/// The tag and operands of each bundle of a verified call.
pub(crate) fn bundles(ctx: &Context, op: Ptr<Operation>) -> Vec<(String, Values)> {
    let Some(VecAttr(tags)) = BUNDLE_TAGS.get(ctx, op) else { return Vec::new() };
    let (operands, sizes) = (op.operands(ctx), bundle_sizes(ctx, op));
    let mut rest = operands[operands.len() - sizes.iter().sum::<usize>()..].iter().copied();
    let tags = tags.into_iter().filter_map(|tag| tag.downcast::<StringAttr>().ok());
    tags.zip(sizes).map(|(tag, size)| ((*tag).into(), rest.by_ref().take(size).collect())).collect()
}

/// Adds bundles to a call that has its arguments.
pub(crate) fn add_bundles(ctx: &Context, op: &mut OpBuilder, bundles: Vec<(String, Values)>) {
    if !bundles.is_empty() {
        let sizes = bundles.iter().map(|(_, values)| values.len() as u32);
        op.set(ctx, &BUNDLE_SIZES, DenseArrayAttr::integers(ctx, 32, sizes));
        for (_, values) in &bundles {
            op.group(values);
        }
        let tags = bundles.into_iter().map(|(tag, _)| StringAttr::new(tag).into());
        op.set(ctx, &BUNDLE_TAGS, VecAttr(tags.collect()));
    }
}

fn variadic_type(ctx: &Context, op: Ptr<Operation>) -> Option<TypeHandle> {
    Some(callee_type(ctx, op))
        .filter(|&ty| ir::downcast::<FuncType>(ctx, ty).is_some_and(|ty| ty.is_var_arg()))
}

pub(super) fn results(ctx: &Context, op: Ptr<Operation>) -> Vec<TypeHandle> {
    Some(op.result_type(ctx)).filter(|&ty| !ir::is::<VoidType>(ctx, ty)).into_iter().collect()
}

fn typed(
    ctx: &Context,
    mut op: OpBuilder,
    prop: &Prop,
    arguments: &[Value],
    result: TypeHandle,
) -> OpBuilder {
    let ty = FuncType::get(ctx, result, ir::types_of(ctx, arguments), false);
    op.group(arguments).results(&[result]).set(ctx, prop, TypeAttr::new(ty.into()));
    op
}

/// A call of a symbol or a pointer. The `result` may be void.
pub(crate) fn call(
    ctx: &Context,
    callee: Callee,
    arguments: &[Value],
    result: TypeHandle,
) -> OpBuilder {
    let mut op = OpBuilder::new::<CallOp>();
    match callee {
        Callee::Symbol(name) => op.set(ctx, &CALLEE, IdentifierAttr::new(name)),
        Callee::Value(pointer) => op.operands(&[pointer]),
    };
    typed(ctx, op, &CALLEE_TYPE, arguments, result)
}

/// A call of an intrinsic. The `result` may be void.
pub(crate) fn intrinsic(
    ctx: &Context,
    name: String,
    arguments: &[Value],
    result: TypeHandle,
) -> OpBuilder {
    let mut op = OpBuilder::new::<CallIntrinsicOp>();
    op.set(ctx, &INTRINSIC, StringAttr::new(name));
    typed(ctx, op, &INTRINSIC_TYPE, arguments, result)
}

/// Adds what pliron-llvm keeps and MLIR does not: the callee's type, and a void result.
pub(crate) fn complete(
    ctx: &Context,
    op: &mut OpBuilder,
    ty: &Prop,
    is_indirect: bool,
) -> Result<()> {
    let sizes =
        op.get::<DenseArrayAttr>(ctx, &BUNDLE_SIZES).map(|sizes| sizes.values).unwrap_or_default();
    op.edit_attributes(|named| {
        named.retain(|name| {
            name != "operandSegmentSizes" && !(sizes.is_empty() && name.starts_with("op_bundle_"))
        })
    });
    if op.get::<TypeAttr>(ctx, ty).is_none() {
        let mut inputs: Vec<_> =
            op.operand_types(ctx).into_iter().skip(is_indirect.into()).collect();
        inputs.truncate(
            sizes.iter().fold(inputs.len(), |left, &size| left.saturating_sub(size as usize)),
        );
        let implied = function_type(ctx, inputs, op.result_types(), false)?;
        op.set(ctx, ty, implied);
    }
    if op.result_types().is_empty() {
        op.results(&[void(ctx)]);
    }
    Ok(())
}

fn export(ctx: &Context, op: Ptr<Operation>, properties: &mut DictionaryAttr) {
    let sizes =
        |sizes: &[u32]| AttrObj::from(DenseArrayAttr::integers(ctx, 32, sizes.iter().copied()));
    let bundled = bundle_sizes(ctx, op).iter().sum::<usize>() as u32;
    properties.insert(
        "operandSegmentSizes",
        sizes(&[op.deref(ctx).get_num_operands() as u32 - bundled, bundled]),
    );
    if !BUNDLE_SIZES.is_set(ctx, op) {
        properties.insert(BUNDLE_SIZES.name(), sizes(&[]));
    }
    if let Some(ty) = variadic_type(ctx, op) {
        properties.insert(VARIADIC_TYPE, TypeAttr::new(ty));
    }
}

fn verify(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let (sizes, tags) = (bundle_sizes(ctx, op), BUNDLE_TAGS.get::<VecAttr>(ctx, op));
    ensure!(
        tags.map_or(0, |tags| tags.0.len()) == sizes.len()
            && sizes.iter().sum::<usize>() <= op.deref(ctx).get_num_operands(),
        "needs a tag and enough operands for each bundle"
    );
    let (pointer, arguments) = split_operands(ctx, op);
    let name = intrinsic_name(ctx, op);
    if let Some(name) = name.as_deref() {
        // AMD's device library stands in for some intrinsics.
        ensure!(
            name.starts_with("llvm.") || name.starts_with("__ockl_"),
            "must name an intrinsic, which starts with `llvm.`"
        );
        check_name(name.as_bytes())?;
    } else {
        let has_pointer = pointer.is_some() && POINTER.allows(ctx, op.operand_type(ctx, 0));
        ensure!(has_pointer || CALLEE.is_set(ctx, op), "needs a symbol or an `!llvm.ptr` to call");
    }
    let (ty, given, results) =
        (callee_type(ctx, op), ir::types_of(ctx, &arguments), results(ctx, op));
    let Some((inputs, result, is_variadic)) = signature(ctx, ty) else {
        bail!("must call an `!llvm.func`")
    };
    let fits = result == op.result_type(ctx)
        && if is_variadic { given.starts_with(&inputs) } else { given == inputs };
    ensure!(
        fits,
        "passes ({}) and takes ({}), which does not fit {}",
        show_all(ctx, &given),
        show_all(ctx, &results),
        show(ctx, ty)
    );
    ensure!(
        results.iter().all(|&ty| VALUE.allows(ctx, ty)),
        "cannot give {}, which is no LLVM type",
        show(ctx, result)
    );
    if !CALLEE.is_set(ctx, op) {
        function::check_signature(ctx, &inputs, result, name.is_some())?;
    }
    if let Some(name) = &name {
        intrinsic::check_call(ctx, name, ty, &arguments)?;
    }
    if keyword(ctx, op, &TAIL, &TAIL_KINDS) == Some("musttail")
        && let Some(caller) = op.deref(ctx).get_parent_op(ctx).and_then(|it| Function::of(ctx, it))
    {
        let returned = caller.results(ctx);
        ensure!(
            results == returned,
            "is `musttail`, so it must give ({}), as its caller does",
            show_all(ctx, &returned)
        );
        // These two conventions can grow the frame.
        let may_differ = matches!(caller.convention(ctx), Some("tailcc" | "swifttailcc"));
        ensure!(
            may_differ || name.is_some() || inputs == caller.inputs(ctx),
            "is `musttail`, so it must take ({}), as its caller does",
            show_all(ctx, &caller.inputs(ctx))
        );
    }
    super::attributes::verify(ctx, op)?;
    check_facts(ctx, op, &given, &results)?;
    parameter_attribute::verify(ctx, op, name.is_some())
}

/// A copy of a direct call, in no block, with other arguments and another result.
pub(crate) fn with_arguments(
    ctx: &mut Context,
    old: Ptr<Operation>,
    arguments: Vec<(Value, ArgFacts)>,
    result: TypeHandle,
) -> Ptr<Operation> {
    let (values, facts): (Vec<_>, Vec<_>) = arguments.into_iter().unzip();
    let mut copy = OpBuilder::new::<CallOp>();
    *copy.fields() = old.deref(ctx).attributes.clone();
    let new = typed(ctx, copy, &CALLEE_TYPE, &values, result).build(ctx);
    new.deref_mut(ctx).set_loc(old.deref(ctx).loc().clone());
    set_argument_facts(ctx, new, facts);
    if result != old.result_type(ctx) {
        RES_ATTRS.clear(ctx, new);
    }
    new
}

/// The name of an intrinsic, with a suffix for each type that it is `overloaded` on.
pub(crate) fn mangle(ctx: &Context, name: &str, overloaded: &[TypeHandle]) -> String {
    overloaded.iter().fold(name.to_owned(), |name, &ty| format!("{name}.{}", suffix(ctx, ty)))
}

/// How the name of an intrinsic spells a type.
fn suffix(ctx: &Context, ty: TypeHandle) -> String {
    if let Some(shape) = Shape::of(ctx, ty) {
        format!(
            "{}v{}{}",
            if shape.scalable == 0 { "" } else { "nx" },
            shape.sizes[0],
            suffix(ctx, shape.element)
        )
    } else if let Some(space) = space_of(ctx, ty) {
        format!("p{space}")
    } else {
        FloatKind::of(ctx, ty).map_or_else(
            || format!("i{}", integer_width(ctx, ty).unwrap_or(0)),
            |kind| kind.name().to_owned(),
        )
    }
}
