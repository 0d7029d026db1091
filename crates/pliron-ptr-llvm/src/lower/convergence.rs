//! Marks as `convergent` each function that may reach a barrier.
//!
//! Without the mark, LLVM may copy a call into both arms of a branch, and the threads that take
//! different arms then wait at different barriers. A function that is lowered always has the mark.
//! For one that came as `llvm` ops, it spreads up the call graph from the convergent and
//! the indirect calls.

use pliron_llvm::ops::CallOp;
use pliron_ptr::symbols::SymbolTable;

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
    let is_unmarked = |&op: &Ptr<Operation>| Function::of(ctx, op).is_some() && !is_marked(op);
    let unmarked: Vec<_> = ir::children(ctx, module).into_iter().filter(is_unmarked).collect();
    let Some(vendor) = vendor::of(&env.target).filter(|_| !unmarked.is_empty()) else {
        return Ok(());
    };
    let symbols = SymbolTable::of(ctx, module);
    let (mut worklist, mut callers) = (Vec::new(), FxHashMap::<_, Vec<_>>::default());
    for function in unmarked {
        let is_call =
            |&op: &Ptr<Operation>| Opcode::of(ctx, op).is_none_or(|it| it.mnemonic == "call");
        for op in ir::nested(ctx, function).into_iter().filter(is_call) {
            if is_indirect_call(ctx, op) {
                attributes::set(ctx, op, CONVERGENT, "")?;
            }
            let name = call::callee(ctx, op);
            let callee =
                name.as_ref().and_then(|name| symbols.get(name).or(env.outside_symbol(name)));
            let is_builtin = match &name {
                Some(name) => {
                    vendor.is_convergent(&String::from_utf8_lossy(&symbol::unescape(name)))
                }
                None => {
                    call::intrinsic_name(ctx, op).is_some_and(|name| vendor.is_convergent(&name))
                }
            };
            if is_builtin || is_marked(op) || callee.is_some_and(is_marked) {
                worklist.push(function);
            } else if let Some(callee) = callee {
                callers.entry(callee).or_default().push(function);
            }
        }
    }
    // Nothing calls a kernel, so its mark would not matter.
    let is_helper =
        |&op: &Ptr<Operation>| Function::of(ctx, op).is_some_and(|it| !it.is_kernel(ctx));
    worklist.retain(is_helper);
    if !worklist.is_empty() {
        env.require_whole_module()?;
    }
    while let Some(function) = worklist.pop() {
        attributes::set(ctx, function, CONVERGENT, "")?;
        worklist.extend(callers.remove(&function).into_iter().flatten().filter(is_helper));
    }
    Ok(())
}
