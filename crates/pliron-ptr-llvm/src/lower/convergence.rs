//! Marks as `convergent` each function that may reach a barrier.
//!
//! Without the mark, LLVM may copy a call into both arms of a branch, and the threads that take
//! different arms then wait at different barriers. A function that is lowered always has the mark.
//! For one that came as `llvm` ops, it spreads up the call graph from the convergent and
//! the indirect calls.

use pliron_llvm::ops::CallOp;

use super::vendor;
use crate::ir::opcode::Opcode;
use crate::ir::{attributes, call};
use crate::prelude::*;

const CONVERGENT: &str = "convergent";

pub(super) const MARK_CONVERGENT: Pass = Pass::new(
    "mark-convergent",
    "Make each function that may reach a barrier `convergent`",
    Work::CallGraph(mark),
);

/// Marks a function whose ops were just lowered, and its indirect calls, whose callees are unknown.
pub(super) fn mark_lowered(ctx: &Context, function: Ptr<Operation>) -> Result<()> {
    let mut marked = Vec::from_iter(Operation::is_op::<FuncOp>(function, ctx).then_some(function));
    ir::walk(ctx, function, &mut |op| {
        if is_indirect_call(ctx, op) {
            marked.push(op);
        }
    });
    marked.into_iter().try_for_each(|op| attributes::set(ctx, op, CONVERGENT, ""))
}

fn is_indirect_call(ctx: &Context, op: Ptr<Operation>) -> bool {
    Operation::is_op::<CallOp>(op, ctx) && call::callee(ctx, op).is_none()
}

fn mark(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<()> {
    let (ctx, module) = (&*ctx, module.get_operation());
    let is_marked = |op| attributes::has(ctx, op, CONVERGENT);
    let Some(vendor) = vendor::of(&env.target) else { return Ok(()) };
    let functions =
        ir::children(ctx, module).into_iter().filter(|&op| Function::of(ctx, op).is_some());
    let (marked, unmarked): (Vec<_>, Vec<_>) = functions.partition(|&op| is_marked(op));
    // By name, since a visit to each callee would miss the cache.
    let marked: FxHashSet<_> =
        marked.into_iter().filter_map(|op| symbol::defined_by(ctx, op)).collect();
    let is_convergent = |name: &Identifier| {
        marked.contains(name)
            || env.outside_symbol(name).is_some_and(is_marked)
            || vendor.is_convergent(&String::from_utf8_lossy(&symbol::unescape(name)))
    };
    let (mut worklist, mut calls) = (Vec::new(), Vec::new());
    for function in unmarked {
        let is_call =
            |&op: &Ptr<Operation>| Opcode::of(ctx, op).is_none_or(|it| it.mnemonic == "call");
        for op in ir::nested(ctx, function).into_iter().filter(is_call) {
            let name = call::callee(ctx, op);
            let is_source = match &name {
                Some(name) => is_convergent(name),
                None if Operation::is_op::<CallOp>(op, ctx) => {
                    attributes::set(ctx, op, CONVERGENT, "")?;
                    true
                }
                None => {
                    call::intrinsic_name(ctx, op).is_some_and(|name| vendor.is_convergent(&name))
                }
            };
            if is_source || is_marked(op) {
                worklist.push(function);
            } else {
                calls.extend(name.map(|name| (name, function)));
            }
        }
    }
    // Nothing calls a kernel, so its mark would not matter.
    let is_helper =
        |&op: &Ptr<Operation>| Function::of(ctx, op).is_some_and(|it| !it.is_kernel(ctx));
    worklist.retain(is_helper);
    if worklist.is_empty() {
        return Ok(());
    }
    env.require_whole_module()?;
    let mut callers = FxHashMap::<_, Vec<_>>::default();
    calls.into_iter().for_each(|(name, function)| callers.entry(name).or_default().push(function));
    while let Some(function) = worklist.pop() {
        attributes::set(ctx, function, CONVERGENT, "")?;
        let own = symbol::defined_by(ctx, function).and_then(|name| callers.remove(&name));
        worklist.extend(own.into_iter().flatten().filter(is_helper));
    }
    Ok(())
}
