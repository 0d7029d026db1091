//! Calls, and the declarations of the intrinsics that they use.

use pliron_llvm::ops::InlineAsmOp;
use pliron_llvm::types::FuncType;
use pliron_ptr::function::{ARG_ATTRS, RES_ATTRS, is_kernel_convention};

use super::Writer;
use crate::ir::assembly::{self, CONSTRAINTS, TEMPLATE};
use crate::ir::call::{self, TAIL, TAIL_KINDS};
use crate::ir::flags;
use crate::ir::function::{self, convention};
use crate::ir::symbol::{keyword, space};
use crate::ir::types::{signature, space_of};
use crate::prelude::*;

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
        self.newer_keyword(convention(ctx, op).or_else(inherited))
            .parameter_attributes(op, &RES_ATTRS, 0)?;
        let space = match pointer {
            Some(pointer) => space_of(ctx, pointer.get_type(ctx)),
            None => function.and_then(|function| space(ctx, function, target)),
        };
        if let Some(space) = space.filter(|&space| space != target.layout().program_space()) {
            self.space(space);
        }
        let is_variadic = ir::downcast::<FuncType>(ctx, ty).is_some_and(|ty| ty.is_var_arg());
        let intrinsic = self.undeclared_intrinsic(op, callee.as_ref());
        let pointees = match &intrinsic {
            Some(name) => self.intrinsic_pointees(name, ty),
            None => self.pointees(&[op, function.unwrap_or(op)]),
        };
        self.text(" ");
        if is_variadic { self.function_type(ty, &pointees) } else { self.ty(op.result_type(ctx)) }
            .text(" ");
        match (intrinsic, pointer, callee) {
            (Some(name), ..) => self.intrinsic(name, ty),
            (_, Some(pointer), _) if self.is_typed() => {
                let pointee = self.aside(|w| _ = w.function_type(ty, &pointees));
                self.cast(pointer, &pointee);
            }
            (_, Some(pointer), _) => _ = self.value(pointer),
            // The call alone says that an argument is passed by value.
            (.., Some(name)) if pointees != self.pointees(function.as_slice()) => {
                self.text("bitcast (").typed_symbol(&name).text(" to ");
                self.function_type(ty, &pointees).text("*)");
            }
            (.., Some(name)) => _ = self.symbol(&name),
            _ => {}
        }
        let is_variadic =
            |it| Operation::is_op::<FuncOp>(it, ctx) && function::signature(ctx, it).2;
        let forwards =
            tail == Some("musttail") && op.deref(ctx).get_parent_op(ctx).is_some_and(is_variadic);
        self.arguments(op, &arguments, &pointees, forwards)?;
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
            Some(_) => self.mnemonic("callbr"),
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
        self.arguments(op, &op.operands(ctx), &self.pointees(&[op]), false)?;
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
        pointees: &[Option<TypeHandle>],
        forwards: bool,
    ) -> Result<&mut Self> {
        let types = ir::types_of(self.ctx, values);
        self.parameters(op, &types, values, pointees, Self::argument)?;
        self.close_parameters(&types, forwards).function_attributes(op)
    }

    /// The parameters of a function or call, with their attributes and the `name` of any `values`,
    /// up to the closing parenthesis.
    pub(super) fn parameters(
        &mut self,
        op: Ptr<Operation>,
        types: &[TypeHandle],
        values: &[Value],
        pointees: &[Option<TypeHandle>],
        name: fn(&mut Self, Value, Option<TypeHandle>) -> &mut Self,
    ) -> Result<&mut Self> {
        self.text("(");
        for (position, &ty) in types.iter().enumerate() {
            let pointee = pointees.get(position).copied().flatten();
            self.text(if position > 0 { ", " } else { "" })
                .parameter_type(ty, pointee)
                .parameter_attributes(op, &ARG_ATTRS, position)?;
            if let Some(&value) = values.get(position) {
                name(self.text(" "), value, pointee);
            }
        }
        Ok(self)
    }

    /// One name with several types lacks its suffixes, which LLVM adds if it is not declared.
    pub(super) fn declare_intrinsics(&mut self) {
        let ctx = self.ctx;
        for (name, count) in std::mem::take(&mut self.debug_intrinsics) {
            self.text("\ndeclare void @").text(&name).text("(");
            self.separated(0..count, |w, _| w.text("metadata")).text(")\n");
        }
        for (name, ty) in std::mem::take(&mut self.intrinsics) {
            let own = symbol::escape(&name);
            // The downgrade of another part may have erased its declaration.
            let is_declared = !self.hidden.contains(&own)
                && (self.definitions.symbols.contains(&own)
                    || self.consumer.is_latest() && self.definitions.get(&own).is_some());
            if let Some(ty) = ty.filter(|_| !is_declared)
                && let Some((inputs, result, is_variadic)) = signature(ctx, ty)
            {
                let (pointees, name) =
                    (self.intrinsic_pointees(&name, ty), self.intrinsic_name(name, ty));
                self.text("\ndeclare ").ty(result).text(" @").name(name.as_bytes());
                self.parameter_types(&inputs, &pointees, is_variadic).text("\n");
            } else if ty.is_none() {
                // The linker declines this, since another part may declare the name with one type.
                self.text("\n; LLVM declares @").name(name.as_bytes()).text(" for each type\n");
            }
        }
    }
}
