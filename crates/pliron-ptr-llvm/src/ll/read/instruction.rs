//! The instructions of a block.

use pliron::attribute::Attribute;
use pliron::basic_block::BasicBlock;
use pliron::builtin::types::UnitType;
use pliron::context::{Context, Ptr};
use pliron::r#type::TypeHandle;
use pliron::value::Value;
use pliron_llvm::attributes::{
    AggregateAttr, InsertExtractValueIndicesAttr, PoisonAttr, ShuffleVectorMaskAttr, SplatAttr,
    UndefAttr, ZeroAttr,
};
use pliron_llvm::ops::*;
use pliron_llvm::types::VoidType;
use pliron_ptr_syntax::builtin::{Shape, bool_type, integer_type, unsigned_value, with_element};
use pliron_ptr_syntax::ir::OpExt;
use pliron_ptr_syntax::spec::{self, OpBuilder, OpSpec, Prop};
use pliron_ptr_syntax::{Result, ensure, error};

use super::Reader;
use super::flags::Takes;
use crate::ir::aggregate;
use crate::ir::arithmetic::*;
use crate::ir::cast::*;
use crate::ir::control::ResumeOp;
use crate::ir::types::void;
use crate::metadata::attach;

const EXCEPTIONS: [&str; 7] =
    ["invoke", "landingpad", "catchswitch", "catchret", "catchpad", "cleanuppad", "cleanupret"];

/// Declares a lookup from an instruction's word to its op and the flags that it takes.
macro_rules! table {
    ($word:expr; $($takes:expr => $($name:literal $op:ty),+;)+) => {
        match $word {
            $($($name => Some((OpBuilder::new::<$op>(), $takes)),)+)+
            _ => None,
        }
    };
}

/// The instructions that take two operands after one type.
pub(super) fn plain_op(word: &str) -> Option<(OpBuilder, Takes)> {
    table! { word;
        Takes::Overflow(&OVERFLOW) => "add" AddOp, "sub" SubOp, "mul" MulOp, "shl" ShlOp;
        Takes::Word("exact", &EXACT) => "sdiv" SDivOp, "udiv" UDivOp, "ashr" AShrOp, "lshr" LShrOp;
        Takes::Word("disjoint", &DISJOINT) => "or" OrOp;
        Takes::Nothing => "and" AndOp, "xor" XorOp, "srem" SRemOp, "urem" URemOp;
        Takes::FastMath(&FAST_MATH) => "fadd" FAddOp, "fsub" FSubOp, "fmul" FMulOp, "fdiv" FDivOp, "frem" FRemOp;
    }
}

/// The instructions that take operands with a type each, and how many.
fn listed_op(word: &str) -> Option<((OpBuilder, Takes), usize)> {
    let op = table! { word;
        Takes::FastMath(&FAST_MATH) => "fneg" FNegOp;
        Takes::FastMath(&SELECT_FAST_MATH) => "select" SelectOp;
        Takes::Nothing => "freeze" FreezeOp, "extractelement" ExtractElementOp, "insertelement" InsertElementOp,
            "extractvalue" ExtractValueOp, "insertvalue" InsertValueOp, "shufflevector" ShuffleVectorOp, "va_arg" VAArgOp,
            "resume" ResumeOp;
    };
    let count = match word {
        "select" | "insertelement" => 3,
        "extractelement" | "insertvalue" | "shufflevector" => 2,
        _ => 1,
    };
    Some((op?, count))
}

/// The cast that gives a `ty`.
pub(super) fn cast_op(ctx: &Context, word: &str, ty: TypeHandle) -> Option<(OpBuilder, Takes)> {
    let of_vectors = table! { word;
        Takes::Nothing => "ptrtoint" VectorPtrToIntOp, "inttoptr" VectorIntToPtrOp, "addrspacecast" VectorAddrSpaceCastOp;
    };
    of_vectors.filter(|_| Shape::of(ctx, ty).is_some()).or_else(|| scalar_cast_op(word))
}

fn scalar_cast_op(word: &str) -> Option<(OpBuilder, Takes)> {
    table! { word;
        Takes::Word("nneg", &NON_NEGATIVE) => "zext" ZExtOp, "uitofp" UIToFPOp;
        Takes::Overflow(&TRUNCATION_OVERFLOW) => "trunc" TruncOp;
        Takes::FastMath(&FAST_MATH) => "fpext" FPExtOp, "fptrunc" FPTruncOp;
        Takes::Nothing => "sext" SExtOp, "sitofp" SIToFPOp, "fptosi" FPToSIOp, "fptoui" FPToUIOp, "bitcast" BitcastOp,
            "ptrtoint" PtrToIntOp, "ptrtoaddr" PtrToAddrOp, "inttoptr" IntToPtrOp, "addrspacecast" AddrSpaceCastOp;
    }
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
            let name = self.lexer.at("%").then(|| self.lexer.name(b'%')).transpose()?;
            name.is_some().then(|| self.lexer.expect("=")).transpose()?;
            let word = self
                .lexer
                .eat_word_with(Some)
                .ok_or_else(|| self.lexer.expected("an instruction"))?;
            is_past_phis |= word != "phi";
            let result = match word {
                "phi" if is_past_phis => {
                    Err(error!("a phi must come before the other instructions of its block"))
                }
                "phi" => self.phi(block, start, &mut phi_locations).map(Some),
                "br" | "switch" | "indirectbr" => self.branch(word, block, start).map(|()| None),
                _ => self.instruction(word, block, start),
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
                word,
                "br" | "ret" | "switch" | "unreachable" | "indirectbr" | "callbr" | "resume"
            ) {
                self.locate_phis(block, phi_locations);
                return Ok(());
            }
        }
    }

    /// Reads what follows `word`, and gives the result if there is one.
    fn instruction(
        &mut self,
        word: &str,
        block: Ptr<BasicBlock>,
        start: usize,
    ) -> Result<Option<Value>> {
        let op = if matches!(word, "call" | "tail" | "musttail" | "notail" | "callbr") {
            self.call(word, block, start)?
        } else {
            let mut op = self.operation(word)?;
            self.build(&mut op, start)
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

    fn operation(&mut self, word: &str) -> Result<OpBuilder> {
        match word {
            "load" | "store" => return self.access(word == "load"),
            "getelementptr" => return self.element_pointer(),
            "icmp" | "fcmp" => return self.comparison(word == "icmp"),
            "alloca" => return self.alloca(),
            "atomicrmw" | "cmpxchg" | "fence" => return self.atomic(word),
            "unreachable" => return Ok(OpBuilder::new::<UnreachableOp>()),
            "ret" => {
                let (ty, mut op) = (self.ty()?, OpBuilder::new::<ReturnOp>());
                op.group((ty != void(self.ctx)).then(|| self.value(ty)).transpose()?.as_slice());
                return Ok(op);
            }
            _ => {}
        }
        if let Some((mut op, takes)) = plain_op(word) {
            self.flags(takes).apply(self.ctx, &mut op);
            self.pair(&mut op).map(|_| op)
        } else if let Some((_, takes)) = scalar_cast_op(word) {
            let (flags, value) = (self.flags(takes), self.typed_value()?);
            let ty = self.lexer.expect_keyword("to").and_then(|()| self.ty())?;
            let (mut op, _) = cast_op(self.ctx, word, ty).expect("the word is a cast's");
            flags.apply(self.ctx, op.operands(&[value]).results(&[ty]));
            Ok(op)
        } else if let Some(((mut op, takes), count)) = listed_op(word) {
            self.flags(takes).apply(self.ctx, &mut op);
            self.operands(&mut op, count)?;
            match word {
                "extractvalue" => self.path(&mut op, &aggregate::EXTRACTED)?,
                "insertvalue" => self.path(&mut op, &aggregate::INSERTED)?,
                "shufflevector" => self.mask(&mut op)?,
                "va_arg" => _ = op.results(&[self.lexer.expect(",").and_then(|()| self.ty())?]),
                _ => {}
            }
            Ok(op)
        } else if EXCEPTIONS.contains(&word) {
            Err(error!("`{word}` is not supported: it is exception handling")
                .with_help("compile with `-fno-exceptions`, or with `-C panic=abort`"))
        } else if word == "uselistorder" {
            Err(error!("`{word}` is not supported"))
        } else {
            Err(error!("expected an instruction, found `{word}`"))
        }
    }

    /// Reads `T a, b`, and gives the type.
    fn pair(&mut self, op: &mut OpBuilder) -> Result<TypeHandle> {
        let ty = self.ty()?;
        op.operands(&[self.value(ty)?, self.lexer.expect(",").and_then(|()| self.value(ty))?]);
        Ok(ty)
    }

    fn operands(&mut self, op: &mut OpBuilder, count: usize) -> Result<()> {
        (0..count).try_for_each(|position| {
            (position > 0).then(|| self.lexer.expect(",")).transpose()?;
            self.typed_value().map(|value| _ = op.operands(&[value]))
        })
    }

    fn comparison(&mut self, of_integers: bool) -> Result<OpBuilder> {
        let (mut op, takes) = match of_integers {
            true => (OpBuilder::new::<ICmpOp>(), Takes::Word("samesign", &SAME_SIGN)),
            false => (OpBuilder::new::<FCmpOp>(), Takes::FastMath(&FAST_MATH)),
        };
        self.flags(takes).apply(self.ctx, &mut op);
        let predicate = self.lexer.eat_word_with(|word| match word {
            _ if of_integers => INTEGER_PREDICATES
                .value(word)
                .map(|it| op.set(self.ctx, &INTEGER_PREDICATE, it))
                .map(drop),
            _ => (FLOAT_PREDICATES
                .value(word)
                .or_else(|| FLOAT_PREDICATES.value(&format!("_{word}"))))
            .map(|it| _ = op.set(self.ctx, &FLOAT_PREDICATE, it)),
        });
        predicate.ok_or_else(|| self.lexer.expected("a predicate"))?;
        let ty = self.pair(&mut op)?;
        op.results(&[with_element(self.ctx, ty, bool_type(self.ctx))]);
        Ok(op)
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
        let lane = |lane: &dyn Attribute| match () {
            () if lane.is::<PoisonAttr>() || lane.is::<UndefAttr>() => Some(-1),
            () if lane.is::<ZeroAttr>() => Some(0),
            () => unsigned_value(ctx, lane),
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
