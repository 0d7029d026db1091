//! The instructions of a block.

use pliron::builtin::types::UnitType;
use pliron_llvm::attributes::{
    AggregateAttr, InsertExtractValueIndicesAttr, ShuffleVectorMaskAttr, SplatAttr,
};
use pliron_llvm::types::VoidType;
use pliron_ptr_syntax::builtin::{bool_type, unsigned_value, with_element};
use pliron_ptr_syntax::spec;
use pliron_ptr_syntax::spec::codec::Choice;

use super::Reader;
use crate::ir::aggregate;
use crate::ir::arithmetic::{
    FLOAT_PREDICATE, FLOAT_PREDICATES, INTEGER_PREDICATE, INTEGER_PREDICATES,
};
use crate::ir::constant::{is_undefined, is_zero};
use crate::ir::flags::{FAST_MATH, Flags};
use crate::ir::opcode::{Opcode, Syntax};
use crate::ir::types::{POINTERS, void};
use crate::metadata::attach;
use crate::prelude::*;

const EXCEPTIONS: [&str; 7] =
    ["invoke", "landingpad", "catchswitch", "catchret", "catchpad", "cleanuppad", "cleanupret"];

pub(super) fn exception_handling(keyword: &str) -> Diagnostic {
    error!("`{keyword}` is not supported: it is exception handling")
        .with_help("compile with `-fno-exceptions`, or with `-C panic=abort`")
        .of_kind(ErrorKind::Unsupported)
}

impl Reader<'_, '_> {
    /// Reads the instructions of a block, up to its terminator.
    pub(super) fn block(&mut self, block: Ptr<BasicBlock>) -> Result<()> {
        let (mut phi_locations, mut is_past_phis) = (Vec::new(), false);
        loop {
            let start = self.lexer.offset();
            if self.lexer.peek() == b'#' {
                self.debug_record()?.insert_at_back(block, self.ctx);
                continue;
            }
            let mut name = None;
            if self.lexer.at("%") {
                name = Some(self.lexer.name(b'%')?);
                self.lexer.expect("=")?;
            }
            let mnemonic = self
                .lexer
                .eat_word_with(Some)
                .ok_or_else(|| self.lexer.expected("an instruction"))?;
            is_past_phis |= mnemonic != "phi";
            let result = match mnemonic {
                "phi" if is_past_phis => {
                    Err(error!("a phi must come before the other instructions of its block"))
                }
                "phi" => self.phi(block, start, &mut phi_locations).map(Some),
                "br" | "switch" | "indirectbr" => {
                    self.branch(mnemonic, block, start).map(|()| None)
                }
                _ => self.instruction(mnemonic, block, start),
            };
            match result.map_err(|problem| self.lexer.place(start, problem))? {
                Some(value) => self.define_value(name, value, start)?,
                None if name.is_some() => {
                    return Err(self
                        .lexer
                        .error_at(start, "this gives no value that could have a name"));
                }
                None => {}
            }
            if matches!(
                mnemonic,
                "br" | "ret" | "switch" | "unreachable" | "indirectbr" | "callbr" | "resume"
            ) {
                self.locate_phis(block, phi_locations);
                return Ok(());
            }
        }
    }

    /// Reads what follows `mnemonic`, and gives the result if there is one.
    fn instruction(
        &mut self,
        mnemonic: &str,
        block: Ptr<BasicBlock>,
        start: usize,
    ) -> Result<Option<Value>> {
        let op = match Opcode::named(mnemonic) {
            Some(opcode) if !matches!(opcode.syntax, Syntax::Call) => {
                let mut op = self.operation(opcode)?;
                self.build(&mut op, start)
            }
            _ if matches!(mnemonic, "call" | "tail" | "musttail" | "notail" | "callbr") => {
                self.call(mnemonic, block, start)?
            }
            _ if EXCEPTIONS.contains(&mnemonic) => return Err(exception_handling(mnemonic)),
            _ if mnemonic == "uselistorder" => {
                return Err(self.unsupported(start, "`uselistorder`"));
            }
            _ => bail!("expected an instruction, found `{mnemonic}`"),
        };
        let (attachments, ctx) = (self.attachments()?, &*self.ctx);
        if !attachments.is_empty() {
            attach(ctx, op, attachments);
        }
        op.insert_at_back(block, ctx);
        let Some(ty) = op.deref(ctx).result_types().next() else { return Ok(None) };
        let ty = ty.deref(ctx);
        if ty.is::<UnitType>() {
            // Its type could not be worked out, and the verifier knows why.
            spec::verify(ctx, OpSpec::of(ctx, op).expect("it was built from its spec"), op)?;
        }
        Ok((!ty.is::<VoidType>()).then(|| op.result(ctx)))
    }

    /// Reads any of these flags, and gives their bits.
    pub(super) fn flags(&mut self, flags: &Flags) -> u32 {
        let mut bits = 0;
        while let Some(more) = self.lexer.eat_word_with(|keyword| flags.bits_of(keyword)) {
            bits |= more;
        }
        bits
    }

    pub(super) fn operation(&mut self, opcode: &'static Opcode) -> Result<OpBuilder> {
        match opcode.syntax {
            Syntax::Load | Syntax::Store => {
                return self.access(matches!(opcode.syntax, Syntax::Load));
            }
            Syntax::AtomicRmw | Syntax::CmpXchg | Syntax::Fence => return self.atomic(opcode),
            _ => {}
        }
        let mut flags = self.flags(&opcode.flags);
        if matches!(opcode.mnemonic, "sitofp" | "uitofp") {
            // LLVM 23 has fast-math flags on these, which LLVM 22 does without.
            self.flags(&FAST_MATH);
            flags |= self.flags(&opcode.flags);
        }
        if !matches!(opcode.syntax, Syntax::IntegerCompare | Syntax::FloatCompare) {
            self.open_constant()?;
        }
        let mut op = match opcode.syntax {
            Syntax::Gep => self.element_pointer()?,
            Syntax::Cast => {
                let value = self.typed_value()?;
                let ty = self.lexer.expect_keyword("to").and_then(|()| self.ty())?;
                let mut op = self.cast_of_bytes(opcode, value, ty).builder_for(self.ctx, ty);
                op.operands(&[value]);
                op
            }
            _ => opcode.builder(),
        };
        opcode.flags.set(self.ctx, &mut op, flags);
        match opcode.syntax {
            Syntax::Binary => _ = self.pair(&mut op)?,
            Syntax::IntegerCompare => {
                self.comparison(&mut op, &INTEGER_PREDICATE, &INTEGER_PREDICATES)?
            }
            Syntax::FloatCompare => {
                self.comparison(&mut op, &FLOAT_PREDICATE, &FLOAT_PREDICATES)?
            }
            Syntax::Operands(count) => self.operands(&mut op, count)?,
            Syntax::Member(count, prop) => {
                self.operands(&mut op, count)?;
                self.path(&mut op, prop)?;
            }
            Syntax::Shuffle => {
                self.operands(&mut op, 2)?;
                self.mask(&mut op)?;
            }
            Syntax::VaArg => {
                self.operands(&mut op, 1)?;
                op.results(&[self.lexer.expect(",").and_then(|()| self.ty())?]);
            }
            Syntax::Alloca => self.alloca(&mut op)?,
            Syntax::Return => {
                let ty = self.ty()?;
                let value = if ty == void(self.ctx) { None } else { Some(self.value(ty)?) };
                op.group(value.as_slice());
            }
            _ => {}
        }
        Ok(op)
    }

    /// Reads the bracket before the operands, if the operation is a constant.
    fn open_constant(&mut self) -> Result<()> {
        if self.body.is_in_constant { self.lexer.expect("(") } else { Ok(()) }
    }

    /// LLVM 23 has a `bitcast` between bytes and pointers. Our bytes are integers.
    fn cast_of_bytes(
        &self,
        opcode: &'static Opcode,
        value: Value,
        to: TypeHandle,
    ) -> &'static Opcode {
        if !self.types.has_bytes || opcode.mnemonic != "bitcast" {
            return opcode;
        }
        let mnemonic = match [value.get_type(self.ctx), to].map(|ty| POINTERS.allows(self.ctx, ty))
        {
            [true, false] => "ptrtoint",
            [false, true] => "inttoptr",
            _ => "bitcast",
        };
        Opcode::named(mnemonic).unwrap_or(opcode)
    }

    /// Reads `T a, b`, or a constant's `T a, T b`, and gives the type.
    fn pair(&mut self, op: &mut OpBuilder) -> Result<TypeHandle> {
        let ty = self.ty()?;
        let first = self.value(ty)?;
        self.lexer.expect(",")?;
        let second = if self.body.is_in_constant { self.typed_value()? } else { self.value(ty)? };
        op.operands(&[first, second]);
        Ok(ty)
    }

    fn operands(&mut self, op: &mut OpBuilder, count: usize) -> Result<()> {
        for position in 0..count {
            op.operands(&[if position == 0 { self.typed_value()? } else { self.next_operand()? }]);
        }
        Ok(())
    }

    fn comparison<T: Attribute + Clone + PartialEq>(
        &mut self,
        op: &mut OpBuilder,
        prop: &Prop,
        predicates: &Choice<T>,
    ) -> Result<()> {
        let predicate = self.case(predicates, "a predicate")?;
        self.open_constant()?;
        let ty = self.pair(op)?;
        op.set(self.ctx, prop, predicate).results(&[with_element(
            self.ctx,
            ty,
            bool_type(self.ctx),
        )]);
        Ok(())
    }

    /// Reads one of `cases`. MLIR's name for it may start with `_`.
    pub(super) fn case<T: Clone + PartialEq>(
        &mut self,
        cases: &Choice<T>,
        what: &str,
    ) -> Result<T> {
        let known = |keyword| cases.value(keyword).or_else(|| cases.value(&format!("_{keyword}")));
        self.lexer.eat_word_with(known).ok_or_else(|| self.lexer.expected(what))
    }

    fn path(&mut self, op: &mut OpBuilder, prop: &Prop) -> Result<()> {
        let mut steps = Vec::new();
        while self.more() {
            steps.push(self.lexer.integer()?);
        }
        op.set(self.ctx, prop, InsertExtractValueIndicesAttr(steps));
        Ok(())
    }

    fn mask(&mut self, op: &mut OpBuilder) -> Result<()> {
        let ty = self.lexer.expect(",").and_then(|()| self.ty())?;
        let (mask, ctx) = (self.constant(ty)?, &*self.ctx);
        let shape = Shape::of(ctx, ty).filter(|shape| shape.element == integer_type(ctx, 32));
        let count = shape.as_ref().map_or(0, |shape| shape.sizes[0] as u64);
        self.spare_lanes = self.spare_lanes.checked_sub(count).ok_or_else(|| {
            limits::exceeded("the module's masks have more lanes", limits::CONSTANT_LENGTH)
        })?;
        let lane = |lane: &dyn Attribute| {
            if is_undefined(lane) {
                Some(-1)
            } else if is_zero(lane) {
                Some(0)
            } else {
                unsigned_value(ctx, lane)
            }
        };
        let mask: &dyn Attribute = &*mask;
        let lanes = shape.and_then(|shape| match mask.downcast_ref::<AggregateAttr>() {
            Some(all) => all.elements().iter().map(|one| lane(&**one)).collect(),
            None => {
                let only = mask.downcast_ref::<SplatAttr>().map_or(mask, |splat| splat.element());
                Some(vec![lane(only)?; shape.sizes[0] as usize])
            }
        });
        ensure!(lanes.is_some(), "a mask must be a vector of `i32` lanes");
        op.set_some(ctx, &aggregate::MASK, lanes.map(ShuffleVectorMaskAttr));
        Ok(())
    }
}
