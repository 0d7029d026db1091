//! Calls, and the declarations of the intrinsics that they use.

use pliron::builtin::attributes::StringAttr;
use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::Typed;
use pliron_llvm::ops::{CallIntrinsicOp, CallOp};
use pliron_ptr::function::ARG_ATTRS;
use pliron_ptr::function::KERNEL_CONVENTIONS;
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::symbol;

use super::Writer;
use super::attributes::is_function_attribute;
use crate::dialect::call::{self, INTRINSIC, TAIL, TAIL_KINDS};
use crate::dialect::function::convention;
use crate::dialect::symbol::keyword;
use crate::dialect::types::{FLOATS, signature, space_of};

/// Whether `op` is a call, and `name` an attribute that is written after its arguments.
pub(super) fn takes_attribute(ctx: &Context, op: Ptr<Operation>, name: &str) -> bool {
    (Operation::is_op::<CallOp>(op, ctx) || Operation::is_op::<CallIntrinsicOp>(op, ctx))
        && is_function_attribute(name)
}

impl Writer<'_> {
    pub(super) fn call(&mut self, op: Ptr<Operation>) -> &mut Self {
        let ctx = self.ctx;
        let ((pointer, arguments), callee, ty) =
            (call::split_operands(ctx, op), call::callee(ctx, op), call::callee_type(ctx, op));
        let function = callee.as_ref().and_then(|name| self.definition(name));
        let tail = keyword(ctx, op, &TAIL, &TAIL_KINDS);
        self.text(tail.unwrap_or_default()).text(if tail.is_some() { " call" } else { "call" });
        if FLOATS.allows(ctx, op.result_type(ctx)) {
            self.flags(op);
        }
        // A call in another convention than its callee's is undefined, so one that states none has that.
        self.word(convention(ctx, op).or_else(|| {
            convention(ctx, function?).filter(|own| !KERNEL_CONVENTIONS.contains(own))
        }))
        .result_attributes(op);
        let space = pointer.and_then(|pointer| space_of(ctx, pointer.get_type(ctx)));
        if let Some(space) =
            space.filter(|&space| space != self.env.target.layout().program_space())
        {
            self.space(space);
        }
        let is_variadic = pliron_ptr_syntax::ir::downcast::<pliron_llvm::types::FuncType>(ctx, ty)
            .is_some_and(|ty| ty.is_var_arg());
        self.text(" ").ty(if is_variadic { ty } else { op.result_type(ctx) }).text(" ");
        match (pointer, callee) {
            (Some(pointer), _) => _ = self.value(pointer),
            (_, Some(name)) => _ = self.symbol(&name),
            _ => {
                let name =
                    INTRINSIC.get::<StringAttr>(ctx, op).map(String::from).unwrap_or_default();
                self.text("@").name(name.as_bytes());
                self.intrinsics
                    .entry(name)
                    .and_modify(|known| *known = known.filter(|&known| known == ty))
                    .or_insert(Some(ty));
            }
        }
        self.parameter_list(arguments.into_iter().enumerate(), false, |w, (position, argument)| {
            w.ty(argument.get_type(ctx))
                .parameter_attributes(op, &ARG_ATTRS, position)
                .text(" ")
                .value(argument)
        });
        self.function_attributes(op)
    }

    /// One name with several types lacks its suffixes, which LLVM adds if it is not declared.
    pub(super) fn declare_intrinsics(&mut self) {
        let ctx = self.ctx;
        for (name, ty) in std::mem::take(&mut self.intrinsics) {
            let is_declared = self.definition(&symbol::escape(&name)).is_some();
            if let Some((inputs, result, is_variadic)) =
                ty.filter(|_| !is_declared).and_then(|ty| signature(ctx, ty))
            {
                self.text("\ndeclare ").ty(result).text(" @").name(name.as_bytes());
                self.parameter_list(inputs.into_iter(), is_variadic, Self::ty).text("\n");
            }
        }
    }
}
