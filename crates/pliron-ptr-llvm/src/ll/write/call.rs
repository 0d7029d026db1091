//! Calls, and the declarations of the intrinsics that they use.

use pliron_llvm::ops::{FuncOp, InlineAsmOp};
use pliron_llvm::types::FuncType;
use pliron_ptr::function::{ARG_ATTRS, RES_ATTRS, is_kernel_convention};
use pliron_ptr_syntax::symbol;

use super::Writer;
use crate::ir::assembly::{self, CONSTRAINTS, TEMPLATE};
use crate::ir::call::{self, INTRINSIC, TAIL, TAIL_KINDS};
use crate::ir::flags;
use crate::ir::function::{self, convention};
use crate::ir::prelude::*;
use crate::ir::symbol::{keyword, space};
use crate::ir::types::{signature, space_of};

impl Writer<'_> {
    pub(super) fn call(&mut self, op: Ptr<Operation>) -> Result<()> {
        let (ctx, target) = (self.ctx, &self.env.target);
        if Operation::is_op::<InlineAsmOp>(op, ctx) {
            return self.assembly(op);
        }
        let (pointer, arguments) = call::split_operands(ctx, op);
        let (callee, ty) = (call::callee(ctx, op), call::callee_type(ctx, op));
        let function = callee.as_ref().and_then(|name| self.definitions.get(name));
        let tail = keyword(ctx, op, &TAIL, &TAIL_KINDS);
        let is_intrinsic = pointer.is_none() && callee.is_none();
        self.call_mnemonic(tail)
            .flags(op, if is_intrinsic { &flags::INTRINSIC } else { &flags::CALL });
        // A call in another convention than its callee's is undefined, so one that states none has that.
        let inherited = || convention(ctx, function?).filter(|it| !is_kernel_convention(it));
        self.keyword(convention(ctx, op).or_else(inherited))
            .parameter_attributes(op, &RES_ATTRS, 0)?;
        let space = match pointer {
            Some(pointer) => space_of(ctx, pointer.get_type(ctx)),
            None => function.and_then(|function| space(ctx, function, target)),
        };
        if let Some(space) = space.filter(|&space| space != target.layout().program_space()) {
            self.space(space);
        }
        let is_variadic = ir::downcast::<FuncType>(ctx, ty).is_some_and(|ty| ty.is_var_arg());
        self.text(" ").ty(if is_variadic { ty } else { op.result_type(ctx) }).text(" ");
        if let Some(pointer) = pointer {
            self.value(pointer);
        } else if let Some(name) = callee {
            self.symbol(&name);
        } else if let Some(name) = INTRINSIC.get::<StringAttr>(ctx, op) {
            self.text("@").name(name.as_str().as_bytes());
            let known = self.intrinsics.entry(name.into()).or_insert(Some(ty));
            *known = known.filter(|&known| known == ty);
        }
        let is_variadic =
            |it| Operation::is_op::<FuncOp>(it, ctx) && function::signature(ctx, it).2;
        let forwards =
            tail == Some("musttail") && op.deref(ctx).get_parent_op(ctx).is_some_and(is_variadic);
        self.arguments(op, &arguments, forwards)?;
        let bundles = call::bundles(ctx, op);
        if !bundles.is_empty() {
            self.text(" [ ").separated(bundles, |w, (tag, values)| {
                w.string(tag).text("(").separated(values, Self::typed).text(")")
            });
            self.text(" ]");
        }
        Ok(())
    }

    fn assembly(&mut self, op: Ptr<Operation>) -> Result<()> {
        let (ctx, goto) = (self.ctx, assembly::goto_of(self.ctx, op));
        let tail = keyword(ctx, op, &assembly::TAIL, &TAIL_KINDS);
        match goto {
            Some(_) => self.text("callbr"),
            None => self.call_mnemonic(tail).flags(op, &flags::PHI_OR_ASSEMBLY),
        };
        self.parameter_attributes(op, &RES_ATTRS, 0)?
            .text(" ")
            .ty(op.result_type(ctx))
            .text(" asm");
        for (prop, keyword) in assembly::KEYWORDS {
            self.keyword(prop.is_set(ctx, op).then_some(keyword));
        }
        self.setting(op, " ", &TEMPLATE).setting(op, ", ", &CONSTRAINTS);
        self.arguments(op, &op.operands(ctx), false)?;
        if let Some(goto) = goto {
            self.text(if self.original.is_some() { "\n          to " } else { " to " })
                .successor(goto, 0)
                .text(" ")
                .successors_from(goto, 1);
        }
        Ok(())
    }

    fn call_mnemonic(&mut self, tail: Option<&str>) -> &mut Self {
        self.text(tail.unwrap_or_default()).text(if tail.is_some() { " call" } else { "call" })
    }

    /// The arguments, and the attributes after them.
    fn arguments(
        &mut self,
        op: Ptr<Operation>,
        values: &[Value],
        forwards: bool,
    ) -> Result<&mut Self> {
        self.parameters(op, &ir::types_of(self.ctx, values), values, forwards)?
            .function_attributes(op)
    }

    /// The parameters of a function or call, with their attributes and any `values`.
    pub(super) fn parameters(
        &mut self,
        op: Ptr<Operation>,
        types: &[TypeHandle],
        values: &[Value],
        is_variadic: bool,
    ) -> Result<&mut Self> {
        self.text("(");
        for (position, &ty) in types.iter().enumerate() {
            self.text(if position > 0 { ", " } else { "" })
                .ty(ty)
                .parameter_attributes(op, &ARG_ATTRS, position)?;
            if let Some(&value) = values.get(position) {
                self.text(" ").value(value);
            }
        }
        Ok(self.close_parameters(types, is_variadic))
    }

    /// One name with several types lacks its suffixes, which LLVM adds if it is not declared.
    pub(super) fn declare_intrinsics(&mut self) {
        let ctx = self.ctx;
        for (name, ty) in std::mem::take(&mut self.intrinsics) {
            let is_declared = self.definitions.get(&symbol::escape(&name)).is_some();
            if let Some((inputs, result, is_variadic)) =
                ty.filter(|_| !is_declared).and_then(|ty| signature(ctx, ty))
            {
                self.text("\ndeclare ").ty(result).text(" @").name(name.as_bytes());
                self.parameter_types(&inputs, is_variadic).text("\n");
            } else if ty.is_none() {
                // The linker declines this, since another part may declare the name with one type.
                self.text("\n; LLVM declares @").name(name.as_bytes()).text(" for each type\n");
            }
        }
    }
}
