//! The results and attributes of a function that takes or gives a window.

use pliron_ptr::flow::Linked;
use pliron_ptr::function::{RES_ATTRS, argument_facts, set_argument_facts};
use pliron_ptr::symbols::Callee;

use super::LlvmLike;
use super::build::Builder;
use super::calls::{self, CallGraph};
use super::provenance::{Joint, Merge, Provenance};
use crate::prelude::*;

/// Fits a function and its calls to the values that a merge has just got.
pub(super) fn widen_signature(b: &mut Builder<'_>, graph: &CallGraph, merge: &Merge) {
    let (Joint::Parameter(function, position) | Joint::Result(function, position)) = merge.joint
    else {
        return;
    };
    let (ctx, node) = (&*b.ctx, &graph.functions[function]);
    let is_result = matches!(merge.joint, Joint::Result(..));
    for op in node.calls.iter().map(|call| call.0).chain([node.op]) {
        let mut facts = argument_facts(ctx, op);
        for (at, one) in facts.iter_mut().enumerate() {
            // The pointer may now be out of bounds, and LLVM must not load from it ahead of its check.
            one.attributes_mut().retain(|name| match is_result {
                true => name != "llvm.returned",
                false => at != position || !name.starts_with("llvm.dereferenceable"),
            });
        }
        set_argument_facts(ctx, op, facts);
        if is_result {
            RES_ATTRS.clear(ctx, op);
        }
    }
    if is_result && model::of_op::<LlvmLike>(ctx, node.op).is_none() {
        set_results(ctx, node.op, [node.function.results(ctx), vec![b.word; 2]].concat());
    }
}

fn set_results(ctx: &Context, function: Ptr<Operation>, results: Vec<TypeHandle>) {
    let linked =
        model::of_op::<Linked>(ctx, function).expect("only such a function's signature changes");
    (linked.set_results)(ctx, function, results);
}

/// Makes one result of the three that each such function of LLVM's has had in the meantime.
pub(super) fn pack_results(b: &mut Builder<'_>, graph: &CallGraph, provenance: &Provenance) {
    let mut packed = FxHashMap::default();
    for merge in provenance.merges_with_windows() {
        let Joint::Result(function, _) = merge.joint else { continue };
        let node = &graph.functions[function];
        let Some(llvm) = model::of_op::<LlvmLike>(b.ctx, node.op) else { continue };
        let ty = (llvm.record)(b.ctx, [node.function.results(b.ctx), vec![b.word; 2]].concat());
        set_results(b.ctx, node.op, vec![ty]);
        for &end in &node.returns {
            b.before(end);
            let members = end.operands(b.ctx);
            let whole = (llvm.pack)(b, ty, &members);
            members.iter().for_each(|_| _ = Operation::pop_operand(end, b.ctx));
            Operation::push_operand(end, b.ctx, whole);
        }
        packed.insert(node.op, (llvm, ty));
    }
    for caller in graph.functions.iter().filter(|_| !packed.is_empty()) {
        for call in ir::nested(b.ctx, caller.op) {
            let callee = Callee::symbol(b.ctx, call).and_then(|name| graph.symbols.get(&name));
            let Some(&(llvm, ty)) = callee.and_then(|callee| packed.get(&callee)) else { continue };
            let old = call.results(b.ctx);
            let position = Operation::push_result(call, b.ctx, ty);
            let whole = call.deref(b.ctx).get_result(position);
            b.after(whole);
            for (one, at) in old.iter().zip(0..) {
                let member = (llvm.member)(b, whole, at);
                one.replace_all_uses_with(b.ctx, &member);
            }
            old.iter().for_each(|_| Operation::remove_result(call, b.ctx, 0));
            calls::retype(b.ctx, call);
        }
    }
}
