//! Terminators.

use pliron::builtin::op_interfaces::IsTerminatorInterface;
use pliron_llvm::attributes::CaseValuesAttr;
use pliron_llvm::ops::{BrOp, CondBrOp, ReturnOp, SwitchOp, UnreachableOp};
use pliron_ptr::effects::DebugOnly;
use pliron_ptr_std::cf::{self, WEIGHTS};
use pliron_ptr_syntax::spec::{Codec, Operand};

use super::alias::AliasOp;
use super::arithmetic::NAMED_FAST_MATH;
use super::function::PERSONALITY;
use super::types::VALUE;
use crate::prelude::*;

const CASES: Prop =
    Prop::field("case_values", key!("llvm_switch_case_values"), &Cases).always_stored();

struct Cases;

impl Codec for Cases {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored.is::<CaseValuesAttr>()
    }

    fn import(&self, ctx: &Context, generic: AttrObj) -> Option<AttrObj> {
        case_list(cf::unpack_cases(ctx, generic.downcast_ref()?)).map(AttrObj::from)
    }

    fn export(&self, ctx: &Context, stored: &dyn Attribute) -> AttrObj {
        cf::pack_cases(ctx, values_in(stored))
            .map_or_else(|| pliron::dyn_clone::clone_box(stored), AttrObj::from)
    }

    fn default(&self) -> Option<AttrObj> {
        case_list(Vec::new()).map(AttrObj::from)
    }
}

specs! {
    BrOp as "llvm.br" => |spec| cf::branch(spec);
    CondBrOp as "llvm.cond_br" => |spec| cf::conditional_branch(spec);
    SwitchOp as "llvm.switch" => |spec| cf::switch(spec)
        .props(&[CASES, WEIGHTS])
        .custom(parse_switch, print_switch)
        .verifier(|ctx, op| cf::check_cases(ctx, op, &cases(ctx, op)).and_then(|()| cf::check_weights(ctx, op)));
    UnreachableOp as "llvm.unreachable" => |spec| spec.format("attr-dict");
    ReturnOp as "llvm.return" => |spec| spec
        .operands(&[Operand::optional("value", VALUE)])
        .format("attr-dict {$value : type($value)}?")
        .verifier(verify_return);
}

define_ops! {
    /// `llvm.resume %exception : type`. rustc leaves it in blocks that nothing reaches, even when
    /// nothing unwinds.
    ResumeOp = "ptr_llvm.resume" as "llvm.resume" [IsTerminatorInterface] => |spec| spec
        .operands(&[Operand::one("value", VALUE)])
        .format("$value attr-dict : type($value)")
        .verifier(|ctx, op| {
            let has_routine = op.deref(ctx).get_parent_op(ctx).is_some_and(|function| PERSONALITY.is_set(ctx, function));
            ensure!(has_routine, "must be in a function with a personality");
            Ok(())
        });
    /// `ptr.llvm.phi %argument : f32 {...}`: the flags and metadata of the phi that an argument of
    /// its block stands for.
    PhiOp = "ptr_llvm.phi" as "ptr.llvm.phi" => |spec| spec
        .operands(&[Operand::one("argument", VALUE)])
        .props(&[NAMED_FAST_MATH])
        .format("$argument attr-dict : type($argument)");
}

attach!(PhiOp => DebugOnly);

/// Reads `[^a, ^b(%x : i32)]` and the attributes.
pub(super) fn parse_destinations(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    p.list("[", "]", |p| p.successor(op))?;
    p.attr_dict(op)
}

pub(super) fn print_destinations(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let ctx = p.ctx;
    let all = op.deref(ctx).successors().zip(ir::successor_operands(ctx, op)).collect::<Vec<_>>();
    p.text(" [")
        .separated(all, |p, (block, passed)| p.successor(block, &op.operands_in(ctx, passed)));
    p.text("]").attr_dict(op, &[]);
}

fn case_list(values: Vec<AttrObj>) -> Option<CaseValuesAttr> {
    values
        .into_iter()
        .map(|value| value.downcast().ok().map(|value| *value))
        .collect::<Option<_>>()
        .map(CaseValuesAttr)
}

fn values_in(stored: &dyn Attribute) -> Vec<AttrObj> {
    stored
        .downcast_ref::<CaseValuesAttr>()
        .into_iter()
        .flat_map(|all| &all.0)
        .map(|value| value.clone().into())
        .collect()
}

pub(crate) fn cases(ctx: &Context, op: Ptr<Operation>) -> Vec<AttrObj> {
    CASES.with(ctx, op, values_in).unwrap_or_default()
}

pub(crate) fn set_cases(ctx: &Context, op: &mut OpBuilder, values: Vec<AttrObj>) {
    op.set_some(ctx, &CASES, case_list(values));
}

fn parse_switch(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let ty = cf::parse_flag(p, op)?;
    p.successor(op)?;
    let values = p.list("[", "]", |p| cf::parse_case(p, op, ty))?;
    set_cases(p.ctx, op, values);
    p.attr_dict(op)
}

fn print_switch(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let ctx = p.ctx;
    cf::print_default(p.text(" ").operands_with_types(&[op.operand(ctx, 0)]).text(", "), op);
    cf::print_cases(p.text(" ["), op, &cases(ctx, op), "");
    p.attr_dict(op, &[&CASES]);
}

fn verify_return(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let parent = op.deref(ctx).get_parent_op(ctx);
    let is_in = |is: fn(Ptr<Operation>, &Context) -> bool| parent.filter(|&parent| is(parent, ctx));
    if let Some(function) = is_in(Operation::is_op::<FuncOp>).and_then(|it| Function::of(ctx, it)) {
        return function.check_return(ctx, &op.operands(ctx));
    }
    // A global or alias checks what its initializer returns.
    let is_initializer = is_in(Operation::is_op::<GlobalOp>).or(is_in(Operation::is_op::<AliasOp>));
    ensure!(is_initializer.is_some(), "must be in an `llvm.func`");
    Ok(())
}
