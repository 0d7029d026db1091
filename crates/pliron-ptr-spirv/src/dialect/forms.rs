//! The custom forms that no format can say.

use pliron::builtin::types::UnitType;
use pliron_ptr_syntax::parse::Operand;
use tracel_rspirv::spirv::StorageClass;

use super::attrs::parse_class;
use super::shapes::{ACCESS, EXECUTION_SCOPE, GROUP_OPERATION, SOURCE_ACCESS};
use super::types::{PointerType, intern};
use crate::prelude::*;

/// `"Class" %pointer`, which gets its type once the pointee is read.
struct Place(StorageClass, Operand);

impl Place {
    fn parse(p: &mut Parser<'_>) -> Result<Self> {
        Ok(Self(parse_class(p)?, p.operand()?))
    }

    fn typed(self, p: &mut Parser<'_>, pointee: TypeHandle) -> Result<Value> {
        // The form has no room for a stride, so any will do.
        let known = self.1.value.get_type(p.ctx);
        let stride = PointerType::of(p.ctx, known).and_then(|pointer| pointer.stride);
        p.typed_as(self.1, intern(p.ctx, PointerType { pointee, class: self.0, stride }))
    }

    /// Prints an operand, and gives its pointee.
    fn print(p: &mut Printer<'_>, op: Ptr<Operation>, position: usize) -> TypeHandle {
        let (ctx, value) = (p.ctx, op.operand(p.ctx, position));
        let Some(pointer) = PointerType::of(ctx, value.get_type(ctx)) else {
            return UnitType::get(ctx).into();
        };
        p.text(&format!(" \"{:?}\" ", pointer.class)).value(value);
        pointer.pointee
    }
}

/// `["Aligned", 4]`, if it comes next.
fn parse_memory_operand(
    p: &mut Parser<'_>,
    op: &mut OpBuilder,
    [mask, alignment, _]: &[Prop; 3],
) -> Result<()> {
    if p.eat("[") {
        mask.parse(p, op)?;
        if p.eat(",") {
            alignment.parse(p, op)?;
        }
        p.expect("]")?;
    }
    Ok(())
}

fn print_memory_operand(
    p: &mut Printer<'_>,
    op: Ptr<Operation>,
    before: &str,
    [mask, alignment, _]: &[Prop; 3],
) {
    if mask.is_set(p.ctx, op) {
        p.text(before).prop("[", mask, op).prop(", ", alignment, op).text("]");
    }
}

/// A load has one operand, and a store two.
pub(super) fn parse_access<const OPERANDS: usize>(
    p: &mut Parser<'_>,
    op: &mut OpBuilder,
) -> Result<()> {
    let place = Place::parse(p)?;
    let value = if OPERANDS == 2 { Some(p.expect(",").and_then(|()| p.operand())?) } else { None };
    parse_memory_operand(p, op, &ACCESS)?;
    p.attr_dict(op)?;
    let ty = p.expect(":").and_then(|()| p.ty())?;
    op.operands(&[place.typed(p, ty)?]);
    let Some(value) = value else {
        op.results(&[ty]);
        return Ok(());
    };
    let value = p.typed_as(value, ty)?;
    p.attr_dict(op.operands(&[value]))
}

pub(super) fn print_access(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ty, inline) = (Place::print(p, op, 0), [&ACCESS[0], &ACCESS[1]]);
    let value = op.operands(p.ctx).get(1).copied();
    print_memory_operand(
        value.into_iter().fold(p, |p, value| p.text(", ").value(value)),
        op,
        " ",
        &ACCESS,
    );
    match value {
        Some(_) => p.text(" : ").ty(ty).attr_dict(op, &inline),
        None => p.attr_dict(op, &inline).text(" : ").ty(ty),
    };
}

pub(super) fn parse_copy(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let (target, source) = (Place::parse(p)?, p.expect(",").and_then(|()| Place::parse(p))?);
    parse_memory_operand(p, op, &ACCESS)?;
    if p.eat(",") {
        parse_memory_operand(p, op, &SOURCE_ACCESS)?;
    }
    p.attr_dict(op)?;
    let ty = p.expect(":").and_then(|()| p.ty())?;
    op.operands(&[target.typed(p, ty)?, source.typed(p, ty)?]);
    p.attr_dict(op)
}

pub(super) fn print_copy(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let ty = Place::print(p, op, 0);
    Place::print(p.text(","), op, 1);
    print_memory_operand(p, op, " ", &ACCESS);
    print_memory_operand(p, op, ", ", &SOURCE_ACCESS);
    p.text(" : ")
        .ty(ty)
        .attr_dict(op, &[&ACCESS[0], &ACCESS[1], &SOURCE_ACCESS[0], &SOURCE_ACCESS[1]]);
}

/// `attr-dict : types -> type`, for operands that were read.
fn parse_types(p: &mut Parser<'_>, op: &mut OpBuilder, operands: &[Operand]) -> Result<()> {
    p.attr_dict(op)?;
    let types = p.enclosed(":", "->", |p| p.separated(Parser::ty))?;
    op.group(&p.all_typed_as(operands, &types)?).results(&[p.ty()?]);
    Ok(())
}

fn print_types(p: &mut Printer<'_>, op: Ptr<Operation>, inline: &[&Prop]) {
    let (types, result) = (ir::types_of(p.ctx, &op.operands(p.ctx)), op.result_type(p.ctx));
    p.attr_dict(op, inline).text(" : ").types(&types).text(" -> ").ty(result);
}

pub(super) fn parse_chain(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let mut operands = vec![p.operand()?];
    p.expect("[")?;
    while !p.eat("]") {
        operands.push(p.operand()?);
        p.eat(",");
    }
    parse_types(p, op, &operands)
}

/// MLIR has no comma after the element of a pointer's chain.
pub(super) fn print_chain<const HAS_ELEMENT: bool>(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let operands = op.operands(p.ctx);
    let (element, indices) = operands[1..].split_at(HAS_ELEMENT.into());
    p.text(" ").value(operands[0]).text("[").values(element);
    p.text(if HAS_ELEMENT && !indices.is_empty() { " " } else { "" });
    print_types(p.values(indices).text("]"), op, &[]);
}

pub(super) fn parse_reduction(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    EXECUTION_SCOPE.parse(p, op)?;
    GROUP_OPERATION.parse(p, op)?;
    let mut operands = vec![p.operand()?];
    if p.eat_keyword("cluster_size") {
        operands.push(p.enclosed("(", ")", Parser::operand)?);
    }
    parse_types(p, op, &operands)
}

pub(super) fn print_reduction(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let operands = op.operands(p.ctx);
    p.prop(" ", &EXECUTION_SCOPE, op).prop(" ", &GROUP_OPERATION, op).text(" ").value(operands[0]);
    if let Some(&size) = operands.get(1) {
        p.text(" cluster_size(").value(size).text(")");
    }
    print_types(p, op, &[&EXECUTION_SCOPE, &GROUP_OPERATION]);
}

pub(super) fn parse_rotation(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    EXECUTION_SCOPE.parse(p, op)?;
    let mut operands = vec![p.operand()?, p.expect(",").and_then(|()| p.operand())?];
    if p.eat(",") {
        p.expect_keyword("cluster_size")?;
        operands.push(p.enclosed("(", ")", Parser::operand)?);
    }
    parse_types(p, op, &operands)
}

pub(super) fn print_rotation(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let operands = op.operands(p.ctx);
    p.prop(" ", &EXECUTION_SCOPE, op).text(" ").values(&operands[..2]);
    if let Some(&size) = operands.get(2) {
        p.text(", cluster_size(").value(size).text(")");
    }
    print_types(p, op, &[&EXECUTION_SCOPE]);
}
