//! MLIR's custom form of calls.

use pliron_ptr::function::{adopt_dictionaries, dictionaries};
use pliron_ptr_syntax::parse;

use super::*;
use crate::prelude::*;

pub(super) fn parse_call(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    CONVENTION.parse(p, op)?;
    TAIL.parse(p, op)?;
    let pointer =
        if p.peek() == b'%' { Some(p.operand()?) } else { CALLEE.parse(p, op).map(|_| None)? };
    let arguments = p.list("(", ")", Parser::operand)?;
    if p.eat_keyword("vararg") {
        p.enclosed("(", ")", |p| CALLEE_TYPE.parse(p, op))?;
    }
    parse_rest(p, op, pointer, &arguments)
}

pub(super) fn parse_intrinsic(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    INTRINSIC.parse(p, op)?;
    let arguments = p.list("(", ")", Parser::operand)?;
    parse_rest(p, op, None, &arguments)
}

fn parse_rest(
    p: &mut Parser<'_>,
    op: &mut OpBuilder,
    pointer: Option<parse::Operand>,
    arguments: &[parse::Operand],
) -> Result<()> {
    let bundles = parse_bundles(p)?;
    p.attr_dict(op)?;
    p.expect(":")?;
    if let Some(pointer) = pointer {
        let ty = p.ty()?;
        op.operands(&[p.typed_as(pointer, ty)?]);
        p.expect(",")?;
    }
    let signature = p.signature()?;
    op.group(&p.all_typed_as(arguments, &signature.inputs)?).results(&signature.results);
    add_bundles(p.ctx, op, bundles);
    adopt_dictionaries(p.ctx, op, signature.input_attributes, signature.result_attributes);
    Ok(())
}

/// Reads the list of bundles, if one comes next.
pub(crate) fn parse_bundles(p: &mut Parser<'_>) -> Result<Vec<(String, Values)>> {
    let bundle = |p: &mut Parser<'_>| {
        let tag = String::from_utf8(p.string()?.into_owned())
            .map_err(|_| error!("a tag must be UTF-8"))?;
        Ok((tag, p.enclosed("(", ")", Parser::operands_with_types)?))
    };
    if p.at("[") { p.list("[", "]", bundle) } else { Ok(Vec::new()) }
}

pub(super) fn print_call(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (pointer, _) = split_operands(p.ctx, op);
    p.prop(" ", &CONVENTION, op)
        .prop(" ", &TAIL, op)
        .text(" ")
        .prop("", &CALLEE, op)
        .values(pointer.as_slice());
    print_rest(p, op);
}

pub(super) fn print_intrinsic(p: &mut Printer<'_>, op: Ptr<Operation>) {
    print_rest(p.prop(" ", &INTRINSIC, op), op);
}

fn print_rest(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let ctx = p.ctx;
    let ((pointer, arguments), results) = (split_operands(ctx, op), results(ctx, op));
    p.text("(").values(&arguments).text(")");
    if let Some(ty) = variadic_type(ctx, op).filter(|_| Operation::is_op::<CallOp>(op, ctx)) {
        p.text(" vararg(").ty(ty).text(")");
    }
    if BUNDLE_TAGS.is_set(ctx, op) {
        p.text(" [")
            .separated(bundles(ctx, op), |p, (tag, values)| {
                let p = p.string(tag).text("(");
                if values.is_empty() { p } else { p.operands_with_types(&values) }.text(")")
            })
            .text("]");
    }
    let inline = [
        &TAIL,
        &CONVENTION,
        &CALLEE,
        &INTRINSIC,
        &ARG_ATTRS,
        &RES_ATTRS,
        &BUNDLE_TAGS,
        &BUNDLE_SIZES,
    ];
    // Only `llvm.call` has a place for its tail kind.
    p.attr_dict(op, &inline[usize::from(INTRINSIC.is_set(ctx, op))..]).text(" : ");
    if pointer.is_some() {
        p.ty(op.operand_type(ctx, 0)).text(", ");
    }
    let [input_facts, result_facts] =
        [ARG_ATTRS, RES_ATTRS].map(|prop| dictionaries(ctx, op, &prop));
    p.signature(
        None,
        (&ir::types_of(ctx, &arguments), &input_facts),
        false,
        (&results, &result_facts),
    );
    p.text(if results.is_empty() { " -> ()" } else { "" });
}
