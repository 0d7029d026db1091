//! Inline assembly.

use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron_llvm::ops::InlineAsmOp;
use pliron_llvm::types::VoidType;
use pliron_ptr::function::{ARG_ATTRS, RES_ATTRS, check_facts, dictionaries, dictionary_list};
use pliron_ptr_std::arith::CaseAttr;
use pliron_ptr_syntax::spec::codec::{self, Choice, Flag, Generic};
use pliron_ptr_syntax::spec::{Operand, Successors, rule};

use super::arithmetic::NAMED_FAST_MATH;
use super::call::{self, TAIL_KINDS};
use super::control;
use super::types::{VALUE, void};
use crate::prelude::*;

const DIALECTS: Choice<CaseAttr> =
    Choice::new(Generic::Integer(64), &[("att", 0, CaseAttr(0)), ("intel", 1, CaseAttr(1))])
        .first_is_default();

pub(crate) const TEMPLATE: Prop =
    Prop::field("asm_string", key!("llvm_inline_asm_template"), &codec::STRING).required();
pub(crate) const CONSTRAINTS: Prop =
    Prop::field("constraints", key!("llvm_inline_asm_constraints"), &codec::STRING).required();
pub(crate) const SIDE_EFFECTS: Prop = Prop::field(
    "has_side_effects",
    key!("llvm_inline_asm_side_effects"),
    &Flag("has_side_effects"),
)
.always_stored();
pub(crate) const ALIGNS_STACK: Prop = Prop::named("is_align_stack", &Flag("is_align_stack"));
pub(crate) const DIALECT: Prop = Prop::named("asm_dialect", &DIALECTS);
pub(crate) const TAIL: Prop = Prop::named("tail_call_kind", &TAIL_KINDS);
/// The keywords that may follow LLVM's `asm`, in order.
pub(crate) const KEYWORDS: [(&Prop, &str); 3] =
    [(&SIDE_EFFECTS, "sideeffect"), (&ALIGNS_STACK, "alignstack"), (&DIALECT, "inteldialect")];
/// MLIR's list of the operands' attributes, whose names lack `llvm.`.
const OPERAND_ATTRIBUTES: &str = "operand_attrs";

specs! {
    InlineAsmOp as "llvm.inline_asm" => |spec| spec
        .operands(&[Operand::many("operands", VALUE)])
        .results(&[OpResult::one("result", rule::ANY)])
        .hides_result(ir::is::<VoidType>)
        .props(&[TEMPLATE, CONSTRAINTS, SIDE_EFFECTS, ALIGNS_STACK, DIALECT, TAIL, NAMED_FAST_MATH, ARG_ATTRS, RES_ATTRS])
        .custom(parse, print)
        .after_parse(|ctx, op| complete(ctx, op))
        .export(|ctx, op, properties| {
            if let Some(list) = operand_attributes(ctx, op) {
                properties.remove(ARG_ATTRS.name());
                properties.insert(OPERAND_ATTRIBUTES, list);
            }
        })
        .verifier(|ctx, op| {
            super::attributes::verify(ctx, op)?;
            check_facts(ctx, op, &ir::types_of(ctx, &op.operands(ctx)), &call::results(ctx, op))?;
            super::parameter_attribute::verify(ctx, op, false)
        });
}

define_ops! {
    /// `ptr.llvm.asm_goto [^next, ^label]`: where the assembly before it may go on. The two are
    /// LLVM's `callbr`.
    AsmGotoOp = "ptr_llvm.asm_goto" as "ptr.llvm.asm_goto" [IsTerminatorInterface] => |spec| spec
        .successors(Successors::Cases)
        .custom(control::parse_destinations, control::print_destinations)
        .verifier(|ctx, op| {
            let follows = op.deref(ctx).get_prev().is_some_and(|before| Operation::is_op::<InlineAsmOp>(before, ctx));
            ensure!(follows, "must follow an `llvm.inline_asm`");
            Ok(())
        });
}

/// The terminator that lists the labels of the assembly `op`, if it has any.
pub(crate) fn goto_of(ctx: &Context, op: Ptr<Operation>) -> Option<Ptr<Operation>> {
    op.deref(ctx).get_next().filter(|&next| Operation::is_op::<AsmGotoOp>(next, ctx))
}

fn complete(ctx: &Context, op: &mut OpBuilder) -> Result<()> {
    if op.result_types().is_empty() {
        op.results(&[void(ctx)]);
    }
    let Some(list) = op.edit_attributes(|all| all.remove(OPERAND_ATTRIBUTES)) else {
        return Ok(());
    };
    let prefixed = |entry: &AttrObj| {
        let mut facts = DictionaryAttr::default();
        for (name, value) in entry.downcast_ref::<DictionaryAttr>()?.iter() {
            facts.insert(format!("llvm.{name}"), value.clone());
        }
        Some(facts)
    };
    let all = list
        .downcast_ref()
        .and_then(|VecAttr(all)| all.iter().map(prefixed).collect::<Option<Vec<_>>>());
    let mut all = all.ok_or_else(|| error!("must have dictionaries in `{OPERAND_ATTRIBUTES}`"))?;
    all.resize(all.len().max(op.operand_types(ctx).len()), DictionaryAttr::default());
    op.set_some(ctx, &ARG_ATTRS, dictionary_list(all));
    Ok(())
}

/// MLIR's `operand_attrs` for `op`, unless an operand has an attribute that the list cannot hold.
fn operand_attributes(ctx: &Context, op: Ptr<Operation>) -> Option<AttrObj> {
    let bare = |facts: &DictionaryAttr| {
        let mut own = DictionaryAttr::default();
        for (name, value) in facts.iter() {
            own.insert((name == "llvm.elementtype").then_some("elementtype")?, value.clone());
        }
        Some(own)
    };
    dictionary_list(dictionaries(ctx, op, &ARG_ATTRS).iter().map(bare).collect::<Option<_>>()?)
}

fn parse(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    SIDE_EFFECTS.parse(p, op)?;
    ALIGNS_STACK.parse(p, op)?;
    if p.eat_keyword(TAIL.name()) {
        p.expect("=").and_then(|()| p.enclosed("<", ">", |p| TAIL.parse(p, op)))?;
    }
    if p.eat_keyword(DIALECT.name()) {
        p.expect("=").and_then(|()| DIALECT.parse(p, op))?;
    }
    if p.eat_keyword(OPERAND_ATTRIBUTES) {
        let list = p.expect("=").and_then(|()| p.attribute())?;
        op.edit_attributes(|all| all.insert(OPERAND_ATTRIBUTES, list));
    }
    p.attr_dict(op)?;
    TEMPLATE.parse(p, op)?;
    p.expect(",").and_then(|()| CONSTRAINTS.parse(p, op))?;
    let operands = p.operands()?;
    let (inputs, results) = p.expect(":").and_then(|()| p.function_type())?;
    op.group(&p.all_typed_as(&operands, &inputs)?).results(&results);
    Ok(())
}

fn print(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, operands) = (p.ctx, op.operands(p.ctx));
    p.prop(" ", &SIDE_EFFECTS, op).prop(" ", &ALIGNS_STACK, op);
    let mut inline = vec![&SIDE_EFFECTS, &ALIGNS_STACK, &TEMPLATE, &CONSTRAINTS];
    if let Some(list) = operand_attributes(ctx, op) {
        p.text(" ").text(OPERAND_ATTRIBUTES).text(" = ").attribute(&*list);
        inline.push(&ARG_ATTRS);
    }
    p.attr_dict(op, &inline);
    p.prop(" ", &TEMPLATE, op).prop(", ", &CONSTRAINTS, op).text(" ").values(&operands).text(" : ");
    p.function_type(&ir::types_of(ctx, &operands), &call::results(ctx, op));
}
