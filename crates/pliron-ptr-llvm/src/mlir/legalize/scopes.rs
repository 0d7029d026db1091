//! LLVM IR's alias scopes are distinct tuples, which MLIR 22 cannot spell, so their declarations
//! are erased too.

use crate::ir::call;
use crate::ir::opaque::MetadataOp;
use crate::prelude::*;

const DECLARATION: &[u8] = b"llvm.experimental.noalias.scope.decl";

pub(super) fn erase_declarations(ctx: &mut Context, root: Ptr<Operation>) {
    let (mut calls, mut scopes) = (Vec::new(), Vec::new());
    ir::walk(ctx, root, &mut |op| {
        if Operation::is_op::<MetadataOp>(op, ctx) {
            scopes.push(op);
        } else if call::callee(ctx, op).is_some_and(|name| *symbol::unescape(&name) == *DECLARATION)
        {
            calls.push(op);
        }
    });
    calls.into_iter().for_each(|call| Operation::erase(call, ctx));
    scopes.retain(|scope| !scope.deref(ctx).has_use());
    scopes.into_iter().for_each(|scope| Operation::erase(scope, ctx));
}
