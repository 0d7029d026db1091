//! Variables and specialization constants of a module, and the ops that refer to them.

use pliron::builtin::op_interfaces::SymbolOpInterface;
use pliron_ptr::effects::SymbolUser;
use pliron_ptr_std::func::NAME;
use pliron_ptr_syntax::builtin::constant_type;
use pliron_ptr_syntax::spec::codec;
use tracel_rspirv::spirv::StorageClass;

use super::constant::Constant;
use super::decoration::{self, check_aliasing};
use super::function::LINKAGE;
use super::instruction::Row;
use super::module::list;
use super::shapes::{ANY, POINTER};
use super::types::{Kind, PointerType};
use super::words::{LITERALS, word_attr};
use crate::prelude::*;

pub(crate) const TYPE: Prop = Prop::field("type", key!("ptr_type"), &codec::TYPE).required();
/// A symbol, as in MLIR, or any constant.
pub(crate) const INITIALIZER: Prop =
    Prop::field("initializer", key!("ptr_initializer"), &codec::ANY);
const NUMBER: codec::Plain =
    codec::Plain(|attr| attr.is::<pliron::builtin::attributes::IntegerAttr>());
const SET: Prop = Prop::named("descriptor_set", &NUMBER);
const BINDING: Prop = Prop::named("binding", &NUMBER);
const BUILT_IN: Prop = Prop::named("built_in", &codec::STRING);
const SPEC_ID: Prop = Prop::named("spec_id", &NUMBER);
pub(crate) const DEFAULT: Prop =
    Prop::field("default_value", key!("ptr_value"), &codec::ANY).required();
pub(crate) const CONSTITUENTS: Prop =
    Prop::field("constituents", key!("ptr_values"), &codec::Plain(|attr| attr.is::<VecAttr>()))
        .required();
pub(crate) const OPERATION: Prop =
    Prop::field("operation", key!("ptr_operation"), &codec::STRING).required();
pub(crate) const INDICES: Prop = Prop::field("indices", key!("ptr_indices"), &LITERALS);
pub(crate) const VARIABLE: Prop =
    Prop::field("variable", key!("ptr_symbol"), &codec::SYMBOL).required();
pub(crate) const SPEC_CONSTANT: Prop =
    Prop::field("spec_const", key!("ptr_symbol"), &codec::SYMBOL).required();

define_ops! {
    /// `spirv.GlobalVariable`
    GlobalVariableOp = "ptr_spirv.GlobalVariable" as "spirv.GlobalVariable" [SymbolOpInterface] => |spec| spec
        .props(&[NAME, TYPE, INITIALIZER, SET, BINDING, LINKAGE])
        .custom(parse_variable, print_variable)
        .verifier(verify_variable);

    /// `spirv.SpecConstant`
    SpecConstantOp = "ptr_spirv.SpecConstant" as "spirv.SpecConstant" [SymbolOpInterface] => |spec| spec
        .props(&[NAME, DEFAULT])
        .custom(parse_scalar, print_scalar)
        .verifier(|ctx, op| {
            let is_scalar = spec_type(ctx, op).and_then(|ty| Kind::of(ctx, ty)).is_some_and(|kind| kind.is_scalar());
            ensure!(is_scalar, "must have a boolean, an integer or a float for its default");
            Ok(())
        });

    /// `spirv.SpecConstantComposite`. Beside symbols, its members may be constants.
    SpecCompositeOp = "ptr_spirv.SpecConstantComposite" as "spirv.SpecConstantComposite" [SymbolOpInterface] => |spec| spec
        .props(&[NAME, CONSTITUENTS, TYPE])
        .custom(parse_composite, print_composite)
        .verifier(|ctx, op| Constant::of(ctx, &VecAttr(list(ctx, op, &CONSTITUENTS)), stated_type(ctx, op)).map(drop));

    /// `spirv.SpecConstantOp @name "IMul"(@a, 2 : i32) : i32`, which MLIR lacks: a module's
    /// constant that an instruction computes.
    SpecOperationOp = "ptr_spirv.SpecConstantOp" as "spirv.SpecConstantOp" [SymbolOpInterface] => |spec| spec
        .props(&[NAME, OPERATION, CONSTITUENTS, INDICES, TYPE])
        .custom(parse_composite, print_composite)
        .verifier(|ctx, op| SpecOperationOp::row(ctx, op).map(drop));

    /// `spirv.mlir.addressof`
    AddressOfOp = "ptr_spirv.addressof" as "spirv.mlir.addressof" => |spec| spec
        .results(&[OpResult::one("pointer", POINTER)]).props(&[VARIABLE]).format("$variable attr-dict : type($pointer)");

    /// `spirv.mlir.referenceof`
    ReferenceOfOp = "ptr_spirv.referenceof" as "spirv.mlir.referenceof" => |spec| spec
        .results(&[OpResult::one("reference", ANY)]).props(&[SPEC_CONSTANT]).format("$spec_const attr-dict : type($reference)");
}

attach! {
    AddressOfOp => SymbolUser {
        symbol: VARIABLE,
        check: |ctx, op, variable, _| {
            let ty = Operation::is_op::<GlobalVariableOp>(variable, ctx).then(|| stated_type(ctx, variable));
            check_reference(ctx, op, ty, "a `spirv.GlobalVariable`")
        },
    },
    ReferenceOfOp => SymbolUser {
        symbol: SPEC_CONSTANT,
        check: |ctx, op, constant, _| check_reference(ctx, op, spec_type(ctx, constant), "a specialization constant"),
    },
}

fn check_reference(
    ctx: &Context,
    op: Ptr<Operation>,
    ty: Option<TypeHandle>,
    what: &str,
) -> Result<()> {
    let Some(ty) = ty else { bail!("must refer to {what}") };
    ensure!(
        ty == op.result_type(ctx),
        "must give {}, but gives {}",
        show(ctx, ty),
        show(ctx, op.result_type(ctx))
    );
    Ok(())
}

pub(crate) fn stated_type(ctx: &Context, op: Ptr<Operation>) -> TypeHandle {
    TYPE.get::<TypeAttr>(ctx, op).expect("a verified op has its type").into()
}

/// The type of a specialization constant, if `op` is one.
pub(crate) fn spec_type(ctx: &Context, op: Ptr<Operation>) -> Option<TypeHandle> {
    if Operation::is_op::<SpecConstantOp>(op, ctx) {
        return DEFAULT.with(ctx, op, |value| constant_type(ctx, value))?;
    }
    TYPE.get::<TypeAttr>(ctx, op).filter(|_| CONSTITUENTS.is_set(ctx, op)).map(Into::into)
}

impl SpecOperationOp {
    pub(crate) fn row(ctx: &Context, op: Ptr<Operation>) -> Result<&'static Row> {
        let name = OPERATION.get::<StringAttr>(ctx, op).map(String::from).unwrap_or_default();
        let row = Row::named(&name).filter(|row| row.extended().is_none());
        row.ok_or_else(|| error!("has the unknown operation {name:?}"))
    }
}

fn verify_variable(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let ty = stated_type(ctx, op);
    let Some(PointerType { pointee, class, .. }) = PointerType::of(ctx, ty) else {
        bail!("must have a `!spirv.ptr` for its type")
    };
    ensure!(
        !matches!(
            class,
            StorageClass::Function | StorageClass::Generic | StorageClass::PhysicalStorageBuffer
        ),
        "cannot be in the storage class {class:?}"
    );
    INITIALIZER.with(ctx, op, |value| Constant::of(ctx, value, pointee)).transpose()?;
    check_aliasing(ctx, ty, &decoration::of_op(ctx, op)?)
}

/// `keyword(number, ...)`, if it comes next.
fn parse_numbers(
    p: &mut Parser<'_>,
    op: &mut OpBuilder,
    keyword: &str,
    props: &[&Prop],
) -> Result<()> {
    if p.eat_keyword(keyword) {
        let numbers = p.list("(", ")", Parser::integer::<u32>)?;
        ensure!(numbers.len() == props.len(), "`{keyword}` takes {} numbers", props.len());
        for (prop, number) in props.iter().zip(numbers) {
            op.set(p.ctx, prop, word_attr(p.ctx, number));
        }
    }
    Ok(())
}

/// Prints what [`parse_numbers`] reads, if the op has all of it. Gives the properties it printed.
fn print_numbers<'a>(
    p: &mut Printer<'_>,
    op: Ptr<Operation>,
    keyword: &str,
    props: &'a [&'a Prop],
) -> &'a [&'a Prop] {
    let ctx = p.ctx;
    let number = |prop: &&Prop| prop.with(ctx, op, |value| super::words::word_of(ctx, value))?;
    let Some(numbers) = props.iter().map(number).collect::<Option<Vec<_>>>() else { return &[] };
    p.text(" ").text(keyword).text("(").separated(numbers, Printer::number).text(")");
    props
}

fn parse_type(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    p.attr_dict(op)?;
    p.expect(":")?;
    TYPE.parse(p, op).map(drop)
}

fn parse_variable(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    NAME.parse(p, op)?;
    if p.eat_keyword("initializer") {
        p.enclosed("(", ")", |p| INITIALIZER.parse(p, op))?;
    }
    parse_numbers(p, op, "bind", &[&SET, &BINDING])?;
    if p.eat_keyword("built_in") {
        p.enclosed("(", ")", |p| BUILT_IN.parse(p, op))?;
    }
    parse_type(p, op)
}

fn print_variable(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let enclosed = |p: &mut Printer<'_>, keyword, prop: &Prop| {
        if prop.is_set(p.ctx, op) {
            p.prop(keyword, prop, op).text(")");
        }
    };
    enclosed(p.prop(" ", &NAME, op), " initializer(", &INITIALIZER);
    let bound = print_numbers(p, op, "bind", &[&SET, &BINDING]);
    enclosed(p, " built_in(", &BUILT_IN);
    p.attr_dict(op, &[bound, &[&NAME, &TYPE, &INITIALIZER, &BUILT_IN]].concat())
        .prop(" : ", &TYPE, op);
}

fn parse_scalar(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    NAME.parse(p, op)?;
    parse_numbers(p, op, "spec_id", &[&SPEC_ID])?;
    p.expect("=")?;
    DEFAULT.parse(p, op)?;
    p.attr_dict(op)
}

fn print_scalar(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let id = print_numbers(p.prop(" ", &NAME, op), op, "spec_id", &[&SPEC_ID]);
    p.prop(" = ", &DEFAULT, op).attr_dict(op, &[id, &[&NAME, &DEFAULT]].concat());
}

fn parse_composite(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    NAME.parse(p, op)?;
    if p.at("\"") {
        OPERATION.parse(p, op)?;
    }
    let members = p.list("(", ")", Parser::attribute)?;
    parse_type(p, op.set(p.ctx, &CONSTITUENTS, VecAttr(members)))
}

fn print_composite(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let members = list(p.ctx, op, &CONSTITUENTS);
    p.prop(" ", &NAME, op).text(" ").prop("", &OPERATION, op);
    p.text("(").separated(&members, |p, member| p.attribute(&**member)).text(")");
    p.attr_dict(op, &[&NAME, &OPERATION, &CONSTITUENTS, &TYPE]).prop(" : ", &TYPE, op);
}
