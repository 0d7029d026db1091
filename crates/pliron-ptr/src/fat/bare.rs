//! `llvm.bareptr`: MLIR's calling convention in which a memref is only its data pointer.
//!
//! The type must fix everything else. Unlike the usual split, this changes results too, and a call
//! must know its callee, so it is a step of its own.

use super::{data, data_type, is_fat, parts_of};
use crate::dialect::FromPtrOp;
use crate::flow::{Linked, Role};
use crate::function::{BARE_POINTERS, Function};
use crate::pass::Env;
use crate::prelude::*;
use crate::{FieldValue, Rewriter, symbols};

pub(super) fn run(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<()> {
    let module = module.get_operation();
    let (mut names, mut errors) = (FxHashSet::default(), Vec::new());
    for op in ir::children(ctx, module) {
        if let Some(function) = Function::of(ctx, op).filter(|it| it.has_bare_pointers(ctx)) {
            env.require_whole_module()?;
            names.extend(symbol::defined_by(ctx, op));
            errors.extend(definition(ctx, function, env).err().map(|it| op.blame(ctx, it)));
        }
    }
    // A module inside has symbols of its own.
    let mut items = if names.is_empty() { Vec::new() } else { ir::children(ctx, module) };
    items.retain(|&op| !Operation::is_op::<ModuleOp>(op, ctx));
    for op in items.into_iter().flat_map(|op| ir::nested(ctx, op)).collect::<Vec<_>>() {
        if symbols::used_by(ctx, op).is_none_or(|name| !names.contains(&name)) {
            continue;
        }
        if matches!(Role::of(ctx, op), Role::Call) {
            call(ctx, op, env);
        } else {
            let error = error!("takes the address of a function that has `{BARE_POINTERS}`");
            errors.push(op.blame(ctx, error.with_help("call the function directly")));
        }
    }
    Diagnostics::check(errors).map_err(Into::into)
}

fn check(ctx: &Context, ty: TypeHandle) -> Result<()> {
    let is_fixed = |field: &crate::Field| field.value != FieldValue::Dynamic;
    if !is_fat(ctx, ty) || parts_of(ctx, ty).is_ok_and(|all| all.iter().flatten().all(is_fixed)) {
        return Ok(());
    }
    let error = error!("has `{BARE_POINTERS}`, but {} is more than a pointer", show(ctx, ty));
    Err(error.with_help("make its sizes, strides and offset static, or leave the attribute out"))
}

fn passed_as(ctx: &Context, ty: TypeHandle) -> TypeHandle {
    if is_fat(ctx, ty) { data_type(ctx, ty) } else { ty }
}

fn definition(ctx: &mut Context, function: Function, env: &Env) -> Result<()> {
    let (op, results) = (function.operation(), function.results(ctx));
    function.inputs(ctx).iter().chain(&results).try_for_each(|&ty| check(ctx, ty))?;
    let mut parameters = function.parameters(ctx);
    parameters.iter_mut().for_each(|parameter| parameter.ty = passed_as(ctx, parameter.ty));
    function.set_parameters(ctx, &parameters);
    if let Some(Linked { set_results, .. }) = model::of_op(ctx, op) {
        set_results(ctx, op, results.into_iter().map(|ty| passed_as(ctx, ty)).collect());
    }
    // As in MLIR, C can call such a function as it is, and gets no wrapper.
    ir::edit_attributes(ctx, op, |all| {
        all.retain(|name| ![BARE_POINTERS, "llvm.emit_c_interface"].contains(&name));
    });
    let Some(entry) = function.entry(ctx) else { return Ok(()) };
    let first = entry.deref(ctx).get_head().expect("a verified block has a terminator");
    let arguments = ir::arguments(ctx, entry);
    receive(&mut Rewriter::before(ctx, env, first), &arguments);
    for inner in ir::nested(ctx, op) {
        if matches!(Role::of(ctx, inner), Role::Return) {
            send(&mut Rewriter::before(ctx, env, inner));
        }
    }
    Ok(())
}

fn call(ctx: &mut Context, op: Ptr<Operation>, env: &Env) {
    let (results, next) = (op.results(ctx), op.deref(ctx).get_next());
    let mut rewriter = Rewriter::before(ctx, env, op);
    send(&mut rewriter);
    if let Some(next) = next {
        rewriter.op = next;
        receive(&mut rewriter, &results);
    }
}

/// Replaces each fat operand of the rewriter's op by its data pointer.
fn send(rewriter: &mut Rewriter<'_>) {
    for (position, operand) in rewriter.op.operands(rewriter.ctx).into_iter().enumerate() {
        if is_fat(rewriter.ctx, ir::type_of(rewriter.ctx, operand)) {
            let pointer = data(rewriter, operand);
            Operation::replace_operand(rewriter.op, rewriter.ctx, position, pointer);
        }
    }
}

/// Makes a data pointer of each fat value, whose uses get what is built from that.
fn receive(rewriter: &mut Rewriter<'_>, values: &[Value]) {
    for &value in values {
        let ty = ir::type_of(rewriter.ctx, value);
        if is_fat(rewriter.ctx, ty) {
            value.set_type(rewriter.ctx, data_type(rewriter.ctx, ty));
            let made = rewriter.add(|ctx| FromPtrOp::new(ctx, value, None, ty));
            let whole = made.result(rewriter.ctx);
            value.replace_some_uses_with(rewriter.ctx, |_, place| place.user_op() != made, &whole);
        }
    }
}
