//! Calls, and the declarations of the intrinsics that they use.

use pliron::builtin::attributes::StringAttr;
use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::Typed;
use pliron_llvm::ops::{CallIntrinsicOp, CallOp, FuncOp, InlineAsmOp};
use pliron_ptr::function::ARG_ATTRS;
use pliron_ptr::function::KERNEL_CONVENTIONS;
use pliron_ptr_syntax::ir::{OpExt, Values};
use pliron_ptr_syntax::symbol;

use super::Writer;
use crate::ir::assembly::{self, CONSTRAINTS, TEMPLATE};
use crate::ir::attributes;
use crate::ir::call::{self, INTRINSIC, TAIL, TAIL_KINDS};
use crate::ir::flags;
use crate::ir::function::{self, convention};
use crate::ir::symbol::{keyword, space};
use crate::ir::types::{signature, space_of};

/// Whether `op` is a call, and `name` an attribute that is written after its arguments.
pub(super) fn takes_attribute(ctx: &Context, op: Ptr<Operation>, name: &str) -> bool {
    (Operation::is_op::<CallOp>(op, ctx)
        || Operation::is_op::<InlineAsmOp>(op, ctx)
        || Operation::is_op::<CallIntrinsicOp>(op, ctx))
        && attributes::is_stored_under(name)
}

impl Writer<'_> {
    pub(super) fn call(&mut self, op: Ptr<Operation>) -> &mut Self {
        let ctx = self.ctx;
        if Operation::is_op::<InlineAsmOp>(op, ctx) {
            return self.assembly(op);
        }
        let ((pointer, arguments), callee, ty) =
            (call::split_operands(ctx, op), call::callee(ctx, op), call::callee_type(ctx, op));
        let function = callee.as_ref().and_then(|name| self.definition(name));
        if function.is_none()
            && let Some((inputs, result, _)) = signature(ctx, ty)
        {
            self.require(super::rules::signature(ctx, &inputs, result, pointer.is_none()));
        }
        let tail = keyword(ctx, op, &TAIL, &TAIL_KINDS);
        if tail == Some("musttail") {
            self.require(super::rules::sure_tail_call(ctx, op));
        }
        let is_intrinsic = pointer.is_none() && callee.is_none();
        self.call_word(tail).flags(op, if is_intrinsic { &flags::INTRINSIC } else { &flags::CALL });
        // A call in another convention than its callee's is undefined, so one that states none has that.
        self.word(convention(ctx, op).or_else(|| {
            convention(ctx, function?).filter(|own| !KERNEL_CONVENTIONS.contains(own))
        }))
        .result_attributes(op);
        let space = match pointer {
            Some(pointer) => space_of(ctx, pointer.get_type(ctx)),
            None => function.and_then(|function| space(ctx, function, &self.env.target)),
        };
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
        self.arguments(op, arguments, tail);
        let bundles = call::bundles(ctx, op);
        if !bundles.is_empty() {
            self.text(" [ ")
                .separated(bundles, |w, (tag, values)| {
                    w.string(tag).parameter_list(values.into_iter(), false, Self::typed)
                })
                .text(" ]");
        }
        self
    }

    fn assembly(&mut self, op: Ptr<Operation>) -> &mut Self {
        let (ctx, goto) = (self.ctx, assembly::goto_of(self.ctx, op));
        match goto {
            Some(_) => self.text("callbr"),
            None => self
                .call_word(keyword(ctx, op, &assembly::TAIL, &TAIL_KINDS))
                .flags(op, &flags::PHI_OR_ASSEMBLY),
        };
        self.result_attributes(op).text(" ").ty(op.result_type(ctx)).text(" asm");
        for (prop, word) in assembly::WORDS {
            self.word(prop.is_set(ctx, op).then_some(word));
        }
        let [template, constraints] = [TEMPLATE, CONSTRAINTS]
            .map(|prop| prop.get::<StringAttr>(ctx, op).map(String::from).unwrap_or_default());
        self.text(" ").string(template).text(", ").string(constraints).arguments(
            op,
            op.operands(ctx),
            None,
        );
        goto.into_iter().fold(self, |w, goto| {
            w.text(" to ").successor(goto, 0).text(" ").successors_from(goto, 1)
        })
    }

    fn call_word(&mut self, tail: Option<&str>) -> &mut Self {
        self.text(tail.unwrap_or_default()).text(if tail.is_some() { " call" } else { "call" })
    }

    /// The arguments, and the attributes after them.
    fn arguments(
        &mut self,
        op: Ptr<Operation>,
        arguments: Values,
        tail: Option<&str>,
    ) -> &mut Self {
        let ctx = self.ctx;
        let is_variadic =
            |caller| Operation::is_op::<FuncOp>(caller, ctx) && function::signature(ctx, caller).2;
        let forwards =
            tail == Some("musttail") && op.deref(ctx).get_parent_op(ctx).is_some_and(is_variadic);
        self.parameter_list(
            arguments.into_iter().enumerate(),
            forwards,
            |w, (position, argument)| {
                w.ty(argument.get_type(ctx))
                    .parameter_attributes(op, &ARG_ATTRS, position)
                    .text(" ")
                    .value(argument)
            },
        );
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
            } else if ty.is_none() {
                // The linker declines this, since another part may declare the name with one type.
                self.text("\n; LLVM declares @").name(name.as_bytes()).text(" for each type\n");
            }
        }
    }
}
