//! Each instruction's text, after the name of its result.

use pliron_llvm::attributes::ShuffleVectorMaskAttr;

use super::Writer;
use crate::ir::address::GepIndex;
use crate::ir::address::{self, type_in};
use crate::ir::arithmetic::{
    FLOAT_PREDICATE, FLOAT_PREDICATES, INTEGER_PREDICATE, INTEGER_PREDICATES,
};
use crate::ir::flags::Flags;
use crate::ir::opcode::{Opcode, Syntax};
use crate::ir::types::space_of;
use crate::ir::{aggregate, atomic, control, modifiers};
use crate::prelude::*;
use crate::version::feature::ATOMIC_ALIGNMENT;

impl Writer<'_> {
    /// Any instruction but a call.
    pub(super) fn operation(&mut self, op: Ptr<Operation>, opcode: &Opcode) -> &mut Self {
        let (ctx, w) = (self.ctx, self.mnemonic(opcode.mnemonic).flags(op, &opcode.flags));
        let has_operands = op.deref(ctx).get_num_operands() > 0;
        match opcode.syntax {
            Syntax::Binary => w.pair(op),
            Syntax::IntegerCompare => {
                let predicate = INTEGER_PREDICATE.get(ctx, op);
                w.keyword(predicate.and_then(|it| INTEGER_PREDICATES.word(&it))).pair(op)
            }
            Syntax::FloatCompare => {
                let predicate =
                    FLOAT_PREDICATE.get(ctx, op).and_then(|it| FLOAT_PREDICATES.word(&it));
                w.keyword(predicate.map(|keyword| keyword.trim_start_matches('_'))).pair(op)
            }
            Syntax::Cast => w.text(" ").conversion(op),
            Syntax::Return if !has_operands => w.text(" void"),
            Syntax::Operands(0) | Syntax::Call => w,
            Syntax::Operands(_) | Syntax::Return => w.operands(op),
            Syntax::Member(_, prop) => {
                let path = aggregate::position(ctx, op, prop);
                w.operands(op).text(", ").separated(path, Self::number)
            }
            Syntax::Shuffle => w.operands(op).mask(op),
            Syntax::VaArg => w.operands(op).text(", ").ty(op.result_type(ctx)),
            Syntax::Gep => w.text(" ").indexing(op),
            Syntax::Alloca => {
                let count = w.text(" ").ty(type_in(ctx, op, &address::ALLOCATED)).out.len();
                if w.text(",").operands(op).original.is_some() && w.out[count..] == *", i32 1" {
                    w.out.truncate(count);
                }
                w.alignment(op, ", ", &modifiers::of(ctx, op));
                match space_of(ctx, op.result_type(ctx)).filter(|&it| it != Default::default()) {
                    Some(space) => w.text(",").space(space),
                    None => w,
                }
            }
            Syntax::Load | Syntax::Store | Syntax::AtomicRmw | Syntax::CmpXchg => {
                w.access(op, opcode.syntax)
            }
            Syntax::Fence => w.ordering(&modifiers::of(ctx, op)),
            Syntax::Branch if op.deref(ctx).get_num_successors() == 1 => {
                w.text(" ").successor(op, 0)
            }
            Syntax::Branch => {
                w.selector(op).successor(op, 0).text(", ").successor(op, 1).weights(op)
            }
            Syntax::IndirectBranch => w.selector(op).successors_from(op, 0),
            Syntax::Switch => {
                w.selector(op).successor(op, 0).text(" [\n");
                for (case, position) in control::cases(ctx, op).iter().zip(1..) {
                    w.text("    ").typed_constant(&**case).text(", ");
                    w.successor(op, position).text("\n");
                }
                w.text("  ]").weights(op)
            }
        }
    }

    /// An op whose operands are constants, as a constant expression.
    pub(super) fn constant_operation(&mut self, op: Ptr<Operation>, opcode: &Opcode) -> &mut Self {
        let (ty, pointee) = (op.result_type(self.ctx), self.result_pointee(op, opcode.syntax));
        self.neutral_constant(ty, pointee, |w| w.bare_constant_operation(op, opcode))
    }

    fn bare_constant_operation(&mut self, op: Ptr<Operation>, opcode: &Opcode) -> &mut Self {
        let (ctx, w) = (self.ctx, self.mnemonic(opcode.mnemonic));
        match opcode.syntax {
            Syntax::Cast => w.text(" (").conversion(op),
            Syntax::Gep => w.flags(op, &opcode.flags).text(" (").indexing(op),
            _ => w.flags(op, &opcode.flags).text(" (").separated(op.operands(ctx), Self::typed),
        }
        .text(")")
    }

    pub(super) fn flags(&mut self, op: Ptr<Operation>, flags: &Flags) -> &mut Self {
        let bits = flags.get(self.ctx, op);
        if bits != 0 {
            let mnemonic = Opcode::of(self.ctx, op).map_or("phi", |opcode| opcode.mnemonic);
            let ty = op.deref(self.ctx).result_types().next();
            for keyword in flags.keywords(bits) {
                self.flag(mnemonic, keyword, ty);
            }
        }
        self
    }

    /// The operand by which a terminator chooses its successor.
    fn selector(&mut self, op: Ptr<Operation>) -> &mut Self {
        let value = op.operand(self.ctx, 0);
        self.text(" ").typed(value).text(", ")
    }

    /// `[label %a, label %b]`
    pub(super) fn successors_from(&mut self, op: Ptr<Operation>, first: usize) -> &mut Self {
        let positions = first..op.deref(self.ctx).get_num_successors();
        self.text("[").separated(positions, |w, position| w.successor(op, position)).text("]")
    }

    fn pair(&mut self, op: Ptr<Operation>) -> &mut Self {
        let ctx = self.ctx;
        self.text(" ").typed(op.operand(ctx, 0)).text(", ").value(op.operand(ctx, 1))
    }

    fn operands(&mut self, op: Ptr<Operation>) -> &mut Self {
        let operands = op.operands(self.ctx);
        self.text(" ").separated(operands, Self::typed)
    }

    fn conversion(&mut self, op: Ptr<Operation>) -> &mut Self {
        let ctx = self.ctx;
        self.typed(op.operand(ctx, 0)).text(" to ").ty(op.result_type(ctx))
    }

    fn indexing(&mut self, op: Ptr<Operation>) -> &mut Self {
        let ctx = self.ctx;
        let indexed = type_in(ctx, op, &address::INDEXED);
        self.ty(indexed).text(", ").address(op.operand(ctx, 0), indexed);
        for index in address::indices(ctx, op) {
            match index {
                GepIndex::Constant(number) => self.text(", i32 ").number(number),
                GepIndex::Dynamic(value) => self.text(", ").typed(value),
            };
        }
        self
    }

    fn mask(&mut self, op: Ptr<Operation>) -> &mut Self {
        let ShuffleVectorMaskAttr(lanes) =
            aggregate::MASK.get(self.ctx, op).expect("a verified shuffle has a mask");
        if Shape::of(self.ctx, op.result_type(self.ctx)).is_some_and(|shape| shape.scalable != 0) {
            return self.text(", <vscale x ").number(lanes.len()).text(" x i32> zeroinitializer");
        }
        self.text(", <").number(lanes.len()).text(" x i32> ");
        if self.original.is_some() && lanes.iter().all(|&lane| lane == 0) {
            return self.text("zeroinitializer");
        }
        let poison = self.poison();
        if self.original.is_some() && lanes.iter().all(|&lane| lane < 0) {
            return self.text(poison);
        }
        self.text("<");
        self.separated(lanes, |w, lane| {
            if lane < 0 { w.text("i32 ").text(poison) } else { w.text("i32 ").number(lane) }
        })
        .text(">")
    }

    fn access(&mut self, op: Ptr<Operation>, syntax: Syntax) -> &mut Self {
        let (ctx, modifiers) = (self.ctx, modifiers::of(self.ctx, op));
        let is_plain = matches!(syntax, Syntax::Load | Syntax::Store);
        let is_exchange = matches!(syntax, Syntax::CmpXchg);
        self.keyword((is_plain && modifiers.ordering != Ordering::NotAtomic).then_some("atomic"))
            .keyword((is_exchange && modifiers.weak).then_some("weak"))
            .keyword(modifiers.volatile.then_some("volatile"));
        match syntax {
            Syntax::Load => self.text(" ").ty(op.result_type(ctx)).text(","),
            Syntax::AtomicRmw => self.keyword(Some(atomic::operation(ctx, op).name())),
            _ => self,
        };
        let (operands, place) = (op.operands(ctx), usize::from(matches!(syntax, Syntax::Store)));
        let data =
            operands.get(1 - place).map_or_else(|| op.result_type(ctx), |&it| ir::type_of(ctx, it));
        self.text(" ").separated(operands.into_iter().enumerate(), |w, (position, operand)| {
            if position == place { w.address(operand, data) } else { w.typed(operand) }
        });
        self.ordering(&modifiers);
        self.keyword(is_exchange.then(|| atomic::failure_ordering(ctx, op).name()));
        if is_plain || self.consumer.has(ATOMIC_ALIGNMENT) {
            self.alignment(op, ", ", &modifiers);
        }
        if is_plain { self.hints(&modifiers) } else { self }
    }

    fn ordering(&mut self, modifiers: &Modifiers) -> &mut Self {
        if let Some(scope) = &modifiers.scope {
            self.text(" syncscope(").string(scope).text(")");
        }
        self.keyword((modifiers.ordering != Ordering::NotAtomic).then(|| modifiers.ordering.name()))
    }

    /// `before` and the alignment of `op`, if it has one.
    pub(super) fn alignment(
        &mut self,
        op: Ptr<Operation>,
        before: &str,
        modifiers: &Modifiers,
    ) -> &mut Self {
        let Some(bytes) = modifiers.alignment.map(|alignment| u64::from(alignment.bytes())) else {
            return self;
        };
        let is_widest =
            bytes == 1 << 31 && ir::attribute(self.ctx, op, modifiers::WIDEST_ALIGNMENT).is_some();
        self.text(before).text("align ").number(bytes << u8::from(is_widest))
    }
}
