//! Calls of functions, intrinsics and inline assembly.

use pliron_llvm::ops::{AddressOfOp, CallOp, InlineAsmOp};
use pliron_llvm::types::FuncType;
use pliron_ptr::function::adopt_dictionaries;
use pliron_ptr_std::arith::CaseAttr;

use super::Reader;
use super::instruction::exception_handling;
use super::lexer::Name;
use super::upgrade::pointers;
use crate::ir::address::type_in;
use crate::ir::call::{self, CALL_FAST_MATH, CALLEE, CALLEE_TYPE, TAIL, TAIL_KINDS};
use crate::ir::debug_record::{Record, RecordKind};
use crate::ir::expression::{ExpressionAttr, Operator};
use crate::ir::global::ADDRESSED;
use crate::ir::opaque::{METADATA_VALUE, MetadataOp, MetadataType};
use crate::ir::types::pointer;
use crate::ir::{assembly, flags, fold, function};
use crate::metadata::Store;
use crate::prelude::*;

/// A call of a symbol, which may turn out to be no function of the call's type.
pub(super) struct Direct {
    op: Ptr<Operation>,
    symbol: usize,
    /// The type of the symbol's address.
    pointer: TypeHandle,
    offset: usize,
}

/// For each argument that is a typed pointer, what it points to.
type Pointees = SmallVec<[Option<TypeHandle>; 8]>;

fn is_block_address(ctx: &Context, value: Value) -> bool {
    let literal = value.defining_op().and_then(|op| fold::literal(ctx, op)?.ok());
    let expression = literal.and_then(|it| (it as AttrObj).downcast::<ExpressionAttr>().ok());
    expression.is_some_and(|expression| expression.operator == Operator::BlockAddress)
}

impl Reader<'_, '_> {
    /// Reads what follows `call`, `callbr` or a tail kind.
    pub(super) fn call(
        &mut self,
        word: &str,
        block: Ptr<BasicBlock>,
        start: usize,
    ) -> Result<Ptr<Operation>> {
        let (op, tail) = (&mut OpBuilder::new::<CallOp>(), TAIL_KINDS.value(word));
        if tail.is_some() {
            self.lexer.expect_keyword("call")?;
        }
        let fast_math = self.flags(&flags::CALL);
        self.convention(op)?;
        let (result_facts, space) = (self.parameter_attributes()?, self.space()?);
        let (stated, offset) = (self.ty()?, self.lexer.offset());
        let pointer = pointer(self.ctx, space.unwrap_or(self.target.layout().program_space()));
        let (is_assembly, mut symbol) = (self.lexer.eat_keyword("asm"), None);
        if word == "callbr" && !is_assembly {
            return Err(self.unsupported(start, "a `callbr` of anything but assembly"));
        }
        if is_assembly {
            self.assembly(op.set_some(self.ctx, &assembly::TAIL, tail), start)?;
            flags::PHI_OR_ASSEMBLY.set(self.ctx, op, fast_math);
        } else if let Some(record) = self.debug_intrinsic(start)? {
            return Ok(record);
        } else {
            flags::CALL.set(self.ctx, op.set_some(self.ctx, &TAIL, tail), fast_math);
            match self.lexer.peek() {
                b'@' => symbol = Some(self.symbol()?),
                _ => _ = op.operands(&[self.value(pointer)?]),
            }
        }
        let (mut arguments, mut facts, pointees) = self.arguments(word == "musttail")?;
        if is_assembly
            && let Some(constraints) = op.get::<StringAttr>(self.ctx, &assembly::CONSTRAINTS)
        {
            pointers::add_element_types(constraints.as_str(), &pointees, &mut facts);
            // Before LLVM 15, the labels of a `callbr` were also its last arguments.
            let is_label = |&&value: &&Value| word == "callbr" && is_block_address(self.ctx, value);
            let labels = arguments.iter().rev().take_while(is_label).count();
            if let Some(new) = pointers::label_constraints(constraints.as_str(), labels) {
                op.set(self.ctx, &assembly::CONSTRAINTS, StringAttr::new(new));
                arguments.truncate(arguments.len() - labels);
                facts.truncate(arguments.len());
            }
        }
        let result = ir::downcast::<FuncType>(self.ctx, stated).map(|ty| ty.result_type());
        op.group(&arguments).results(&[result.unwrap_or(stated)]);
        adopt_dictionaries(self.ctx, op, facts, vec![result_facts]);
        let attributes = self.function_attributes()?;
        if !is_assembly {
            let types = ir::types_of(self.ctx, &arguments);
            let implied = || FuncType::get(self.ctx, stated, types, false).into();
            let ty = if result.is_some() { stated } else { implied() };
            op.set(self.ctx, &CALLEE_TYPE, TypeAttr::new(ty));
            self.bundles(op)?;
        }
        let callee =
            symbol.map(|symbol| IdentifierAttr::new(self.symbols.all[symbol].identifier.clone()));
        let op = self.build(op.set_some(self.ctx, &CALLEE, callee), start);
        self.give_attributes(op, attributes);
        self.symbols.calls.extend(symbol.map(|symbol| Direct { op, symbol, pointer, offset }));
        if word == "callbr" {
            self.assembly_labels(block, start)?;
        }
        Ok(op)
    }

    /// Reads what follows `asm`.
    fn assembly(&mut self, op: &mut OpBuilder, start: usize) -> Result<()> {
        if op.get::<CaseAttr>(self.ctx, &function::CONVENTION).is_some() {
            return Err(self.unsupported(start, "assembly with a calling convention"));
        }
        op.become_variant::<InlineAsmOp>();
        self.flag(op, "sideeffect", &assembly::SIDE_EFFECTS);
        self.flag(op, "alignstack", &assembly::ALIGNS_STACK);
        let is_intel = self.lexer.eat_keyword("inteldialect");
        op.set_some(self.ctx, &assembly::DIALECT, is_intel.then_some(CaseAttr(1)));
        if self.lexer.eat_keyword("unwind") {
            return Err(exception_handling("unwind"));
        }
        let (template, constraints) =
            (self.utf8()?, self.lexer.expect(",").and_then(|()| self.utf8())?);
        op.set(self.ctx, &assembly::TEMPLATE, StringAttr::new(template));
        op.set(self.ctx, &assembly::CONSTRAINTS, StringAttr::new(constraints));
        Ok(())
    }

    /// Reads `@llvm.dbg.value(...)`, as LLVM 18 and before spell a debug record, if one comes next.
    fn debug_intrinsic(&mut self, start: usize) -> Result<Option<Ptr<Operation>>> {
        let name = self.lexer.at("@llvm.dbg.").then(|| self.lexer.peek_atom());
        let Some(kind) = name.and_then(|name| RecordKind::called(&name["@llvm.dbg.".len()..]))
        else {
            return Ok(None);
        };
        let mut arguments = Vec::new();
        self.lexer.name(b'@').and_then(|_| self.lexer.expect("("))?;
        self.items(")", |r| {
            r.lexer.expect_keyword("metadata")?;
            r.record_argument().map(|argument| arguments.push(argument))
        })?;
        self.function_attributes()?;
        let op = Record { kind, arguments }.build(self.ctx);
        op.deref_mut(self.ctx).set_loc(self.lexer.location_at(start));
        Ok(Some(op))
    }

    /// A `musttail` call in a variadic function always passes on its `...`, so that need not be kept.
    fn arguments(&mut self, may_forward: bool) -> Result<(Values, Vec<DictionaryAttr>, Pointees)> {
        let (mut arguments, mut facts, mut pointees) = (Values::new(), Vec::new(), Pointees::new());
        self.lexer.expect("(")?;
        self.items(")", |r| {
            if may_forward && r.dots()? {
                return Ok(());
            }
            let ty = r.ty()?;
            pointees.push(r.pointee());
            facts.push(r.parameter_attributes()?);
            let is_metadata = ir::is::<MetadataType>(r.ctx, ty);
            arguments.push(if is_metadata { r.metadata_argument(ty)? } else { r.value(ty)? });
            Ok(())
        })?;
        Ok((arguments, facts, pointees))
    }

    fn metadata_argument(&mut self, ty: TypeHandle) -> Result<Value> {
        let (start, operand) = (self.lexer.offset(), self.metadata_operand()?);
        let (value, mut op) =
            (Store::of(self.ctx).to_attribute(self.ctx, operand), OpBuilder::new::<MetadataOp>());
        op.results(&[ty]).set(self.ctx, &METADATA_VALUE, value);
        Ok(self.hoist(&mut op, start).result(self.ctx))
    }

    fn bundles(&mut self, op: &mut OpBuilder) -> Result<()> {
        let mut bundles = Vec::new();
        if self.lexer.eat("[") {
            self.items("]", |r| {
                let (tag, mut values) = (r.utf8()?, Values::new());
                r.lexer.expect("(")?;
                r.items(")", |r| r.typed_value().map(|value| values.push(value)))?;
                bundles.push((tag, values));
                Ok(())
            })?;
        }
        call::add_bundles(self.ctx, op, bundles);
        Ok(())
    }

    /// Makes a call go through its callee's address, unless that is a function of its type and convention.
    pub(super) fn resolve_call(&mut self, Direct { op, symbol, pointer, offset }: Direct) {
        // An error in the rest of its line kept it out of its block.
        if !op.is_linked(self.ctx) {
            return;
        }
        if self.symbols.all[symbol].former.is_some_and(|former| former.replace(self.ctx, op)) {
            return;
        }
        let (ctx, callee) = (&*self.ctx, &self.symbols.all[symbol]);
        if let (None, Name::Text(name)) = (callee.definition, &callee.name)
            && let Some(name) = str::from_utf8(name).ok().filter(|name| name.starts_with("llvm."))
        {
            return self.call_intrinsic(op, name.to_owned());
        }
        let fits = callee.definition.is_some_and(|callee| {
            Operation::is_op::<FuncOp>(callee, ctx)
                && type_in(ctx, callee, &function::TYPE) == call::callee_type(ctx, op)
                && function::convention(ctx, callee) == function::convention(ctx, op)
        });
        let name = self.note_use(symbol, pointer, offset);
        if !fits {
            let mut address = OpBuilder::new::<AddressOfOp>();
            address.results(&[pointer]).set(self.ctx, &ADDRESSED, IdentifierAttr::new(name));
            let address = self.build(&mut address, offset);
            address.insert_before(self.ctx, op);
            Operation::insert_operand(op, self.ctx, 0, address.result(self.ctx));
            CALLEE.clear(self.ctx, op);
        }
    }

    /// LLVM declares an intrinsic that the text does not.
    fn call_intrinsic(&mut self, old: Ptr<Operation>, name: String) {
        let ctx = &mut *self.ctx;
        let mut new = call::intrinsic(ctx, name, &old.operands(ctx), old.result_type(ctx));
        new.set_some(ctx, &call::INTRINSIC_FAST_MATH, CALL_FAST_MATH.get_any(ctx, old));
        new.set_some(ctx, &call::INTRINSIC_TYPE, CALLEE_TYPE.get_any(ctx, old));
        new.edit_attributes(|all| *all = ir::edit_attributes(ctx, old, std::mem::take));
        let (new, location) = (new.build(ctx), old.deref(ctx).loc().clone());
        new.deref_mut(ctx).set_loc(location);
        new.insert_before(ctx, old);
        ir::replace(ctx, old, &[new.result(ctx)]);
    }
}
