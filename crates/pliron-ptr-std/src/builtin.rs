//! pliron's `builtin.func` as a function, and the expansion of any function into a `func.func`.

use core::any::TypeId;

use pliron::builtin::op_interfaces::ATTR_KEY_SYM_NAME;
use pliron::builtin::ops::FuncOp;
use pliron::builtin::type_interfaces::FunctionTypeInterface;
use pliron::builtin::types::FunctionType;
use pliron_ptr::fat::Expansion;
use pliron_ptr::flow::{Integers, Linked};
use pliron_ptr::function::FunctionLike;

use crate::func;
use crate::prelude::*;

type Types = Vec<TypeHandle>;

attach! {
    FuncOp => FunctionLike {
        signature,
        set_inputs: |ctx, op, inputs| set_signature(ctx, op, inputs, signature(ctx, op).1),
        convention: |_, _| None,
    },
    FuncOp => Linked {
        linkage: |ctx, op| (of_func::<Linked>().linkage)(ctx, op),
        set_results: |ctx, op, results| set_signature(ctx, op, signature(ctx, op).0, results),
        adopt_clone: |ctx, op| (of_func::<Linked>().adopt_clone)(ctx, op),
        finish: |_, _, _| {},
    },
    FuncOp => Integers {
        constant: |ctx, value| (of_func::<Integers>().constant)(ctx, value),
        add: |ctx, a, b| (of_func::<Integers>().add)(ctx, a, b),
    },
    FuncOp => Expansion(expand_builtin),
}

/// A model of `func.func` that looks only at named attributes, and so serves `builtin.func` too.
fn of_func<M: 'static>() -> &'static M {
    model::of(TypeId::of::<func::FuncOp>()).expect("`func.func` has the model")
}

fn typed(ctx: &Context, op: Ptr<Operation>) -> FuncOp {
    Operation::get_op(op, ctx).expect("the model is attached to this op")
}

fn signature(ctx: &Context, op: Ptr<Operation>) -> (Types, Types) {
    let ty = ir::downcast::<FunctionType>(ctx, typed(ctx, op).get_type(ctx));
    ty.map(|ty| (ty.arg_types(), ty.res_types())).unwrap_or_default()
}

fn set_signature(ctx: &Context, op: Ptr<Operation>, inputs: Types, results: Types) {
    let ty = TypeAttr::new(FunctionType::get(ctx, inputs, results).into());
    typed(ctx, op).set_attr_builtin_func_type(ctx, ty);
}

fn expand_builtin(rewriter: &mut Rewriter<'_>) -> Result<()> {
    for key in rewriter.op.deref(rewriter.ctx).attributes.0.keys() {
        let name: &str = key.as_ref();
        if ![&ATTR_KEY_SYM_NAME, &ir::ATTRIBUTES_KEY].contains(&key) && name != "builtin_func_type"
        {
            rewriter.env.dropped(rewriter.location(), name);
        }
    }
    expand_function(rewriter)
}

/// The [`Expansion`] of another dialect's [function](FunctionLike), which takes it to every back
/// end: a `func.func` with its name, signature, named attributes and body.
pub fn expand_function(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let (ctx, old) = (&mut *rewriter.ctx, rewriter.op);
    let Some((function, name)) = Function::of(ctx, old).zip(symbol::defined_by(ctx, old)) else {
        return Err(old.blame(ctx, error!("must be a symbol and `FunctionLike` to be a function")));
    };
    let (inputs, results) = (function.inputs(ctx), function.results(ctx));
    let is_kernel = function.is_kernel(ctx);
    let new = func::FuncOp::new(ctx, name, inputs, results).get_operation();
    let region = new.deref(ctx).get_region(0);
    for block in ir::blocks(ctx, old) {
        block.unlink(ctx);
        block.insert_at_back(region, ctx);
    }
    if new.entry(ctx, 0).is_some() {
        func::VISIBILITY.clear(ctx, new);
    }
    if is_kernel {
        crate::gpu::mark_kernel(ctx, new);
    }
    rewriter.insert(new);
    rewriter.replace_with(new)
}
