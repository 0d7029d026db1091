//! Each instruction's text, after the name of its result.

use pliron::context::Ptr;
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron_llvm::attributes::{
    FastmathFlagsAttr, GepNoWrapFlagsAttr, IntegerOverflowFlagsAttr, ShuffleVectorMaskAttr,
};
use pliron_llvm::ops::*;
use pliron_ptr::dialect::{Modifiers, Ordering};
use pliron_ptr_syntax::builtin::Shape;
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::spec::Prop;
use pliron_ptr_syntax::{attach, error};

use super::Writer;
use crate::ir::address::{self, VectorGepOp, type_in};
use crate::ir::arithmetic::*;
use crate::ir::assembly::AsmGotoOp;
use crate::ir::atomic::{self, AnyRmwOp};
use crate::ir::cast::{
    self, PtrToAddrOp, VectorAddrSpaceCastOp, VectorIntToPtrOp, VectorPtrToIntOp,
};
use crate::ir::control::{PhiOp, ResumeOp};
use crate::ir::types::{space_of, takes_fast_math};
use crate::ir::{aggregate, control, modifiers};

type Write = for<'w, 'a> fn(&'w mut Writer<'a>, Ptr<Operation>) -> &'w mut Writer<'a>;

/// The model of an op that is an instruction.
pub(super) struct Instruction(pub(super) Write);

/// The model of an op that is also a constant expression, if its operands are constants.
pub(super) struct Expression(pub(super) Write);

/// The model of an op that is written as a part of something else.
pub(super) struct Implicit;

/// Instructions that differ only in their word.
macro_rules! family {
    ($model:ident, $form:ident: $($($op:ty)|+ => $word:literal),+ $(,)?) => {
        attach!($($($op)|+ => $model(|w, op| w.text($word).$form(op))),+);
    };
}

family!(Instruction, binary:
    AddOp => "add", SubOp => "sub", MulOp => "mul", ShlOp => "shl", SDivOp => "sdiv", UDivOp => "udiv",
    SRemOp => "srem", URemOp => "urem", AShrOp => "ashr", LShrOp => "lshr", AndOp => "and", OrOp => "or", XorOp => "xor",
    FAddOp => "fadd", FSubOp => "fsub", FMulOp => "fmul", FDivOp => "fdiv", FRemOp => "frem",
);
family!(Instruction, operands:
    FNegOp => "fneg", FreezeOp => "freeze", ResumeOp => "resume", SelectOp => "select", ExtractElementOp => "extractelement", InsertElementOp => "insertelement",
);
family!(Instruction, cast:
    SExtOp => "sext", ZExtOp => "zext", TruncOp => "trunc", FPExtOp => "fpext", FPTruncOp => "fptrunc",
    SIToFPOp => "sitofp", UIToFPOp => "uitofp", FPToSIOp => "fptosi", FPToUIOp => "fptoui", PtrToAddrOp => "ptrtoaddr", BitcastOp => "bitcast",
    PtrToIntOp | VectorPtrToIntOp => "ptrtoint", IntToPtrOp | VectorIntToPtrOp => "inttoptr",
    AddrSpaceCastOp | VectorAddrSpaceCastOp => "addrspacecast",
);
family!(Expression, binary_expression: AddOp => "add", SubOp => "sub", XorOp => "xor");
family!(Expression, cast_expression:
    TruncOp => "trunc", PtrToAddrOp => "ptrtoaddr", BitcastOp => "bitcast", PtrToIntOp | VectorPtrToIntOp => "ptrtoint",
    IntToPtrOp | VectorIntToPtrOp => "inttoptr", AddrSpaceCastOp | VectorAddrSpaceCastOp => "addrspacecast",
);

attach! {
    GetElementPtrOp | VectorGepOp => Instruction(|w, op| w.text("getelementptr").flags(op).text(" ").indexing(op)),
    GetElementPtrOp | VectorGepOp => Expression(|w, op| w.text("getelementptr").flags(op).text(" (").indexing(op).text(")")),
    ICmpOp => Instruction(|w, op| {
        let predicate = INTEGER_PREDICATE.get(w.ctx, op).and_then(|predicate| INTEGER_PREDICATES.word(&predicate));
        w.text("icmp").flags(op).word(predicate).pair(op)
    }),
    FCmpOp => Instruction(|w, op| {
        let predicate = FLOAT_PREDICATE.get(w.ctx, op).and_then(|predicate| FLOAT_PREDICATES.word(&predicate));
        w.text("fcmp").flags(op).word(predicate.map(|word| word.trim_start_matches('_'))).pair(op)
    }),
    ExtractValueOp => Instruction(|w, op| w.text("extractvalue").operands(op).path(op, &aggregate::EXTRACTED)),
    InsertValueOp => Instruction(|w, op| w.text("insertvalue").operands(op).path(op, &aggregate::INSERTED)),
    ShuffleVectorOp => Instruction(|w, op| w.text("shufflevector").operands(op).mask(op)),
    AllocaOp => Instruction(|w, op| {
        let ctx = w.ctx;
        w.text("alloca").word(address::IN_ALLOCA.is_set(ctx, op).then_some("inalloca")).text(" ");
        w.ty(type_in(ctx, op, &address::ALLOCATED)).text(", ").typed(op.operand(ctx, 0)).alignment(op, ", ", &modifiers::of(ctx, op));
        match space_of(ctx, op.result_type(ctx)).filter(|&space| space != Default::default()) {
            Some(space) => w.text(",").space(space),
            None => w,
        }
    }),
    LoadOp | AtomicLoadOp => Instruction(|w, op| {
        let (ctx, modifiers) = (w.ctx, modifiers::of(w.ctx, op));
        w.text("load").access(&modifiers).text(" ").ty(op.result_type(ctx)).text(", ").typed(op.operand(ctx, 0));
        w.ordering(&modifiers).alignment(op, ", ", &modifiers).hints(&modifiers)
    }),
    StoreOp | AtomicStoreOp => Instruction(|w, op| {
        let modifiers = modifiers::of(w.ctx, op);
        w.text("store").access(&modifiers).operands(op).ordering(&modifiers).alignment(op, ", ", &modifiers).hints(&modifiers)
    }),
    AtomicRmwOp | AnyRmwOp => Instruction(|w, op| {
        let (operation, modifiers) = (atomic::operation(w.ctx, op), modifiers::of(w.ctx, op));
        w.text("atomicrmw").word(modifiers.volatile.then_some("volatile")).word(Some(operation.name()));
        w.operands(op).ordering(&modifiers).alignment(op, ", ", &modifiers)
    }),
    AtomicCmpxchgOp => Instruction(|w, op| {
        let (failure, modifiers) = (atomic::failure_ordering(w.ctx, op), modifiers::of(w.ctx, op));
        w.text("cmpxchg").word(modifiers.weak.then_some("weak")).word(modifiers.volatile.then_some("volatile"));
        w.operands(op).ordering(&modifiers).word(Some(failure.name())).alignment(op, ", ", &modifiers)
    }),
    FenceOp => Instruction(|w, op| {
        let modifiers = modifiers::of(w.ctx, op);
        w.text("fence").ordering(&modifiers)
    }),
    CallOp | CallIntrinsicOp => Instruction(|w, op| w.call(op)),
    ReturnOp => Instruction(|w, op| if op.deref(w.ctx).get_num_operands() == 0 { w.text("ret void") } else { w.text("ret").operands(op) }),
    InlineAsmOp => Instruction(|w, op| w.assembly(op)),
    VAArgOp => Instruction(|w, op| {
        let ty = op.result_type(w.ctx);
        w.text("va_arg").operands(op).text(", ").ty(ty)
    }),
    IndirectBrOp => Instruction(|w, op| {
        let address = op.operand(w.ctx, 0);
        w.text("indirectbr ").typed(address).text(", ").successors_from(op, 0)
    }),
    BlockTagOp | PhiOp | AsmGotoOp => Implicit,
    UnreachableOp => Instruction(|w, _| w.text("unreachable")),
    BrOp => Instruction(|w, op| w.text("br ").successor(op, 0)),
    CondBrOp => Instruction(|w, op| {
        let condition = op.operand(w.ctx, 0);
        w.text("br ").typed(condition).text(", ").successor(op, 0).text(", ").successor(op, 1).weights(op)
    }),
    SwitchOp => Instruction(|w, op| {
        let (flag, cases) = (op.operand(w.ctx, 0), control::cases(w.ctx, op));
        w.text("switch ").typed(flag).text(", ").successor(op, 0).text(" [\n");
        for (case, position) in cases.iter().zip(1..) {
            w.text("    ").typed_constant(&**case).text(", ").successor(op, position).text("\n");
        }
        w.text("  ]").weights(op)
    }),
}

/// The flags that ops keep among their named attributes.
const NAMED_FLAGS: [(&Prop, &str); 3] =
    [(&SAME_SIGN, "samesign"), (&EXACT, "exact"), (&DISJOINT, "disjoint")];

impl Writer<'_> {
    /// All that an op promises of its result.
    pub(super) fn flags(&mut self, op: Ptr<Operation>) -> &mut Self {
        let ctx = self.ctx;
        for value in op.deref(ctx).attributes.0.values() {
            if let Some(flags) = value.downcast_ref() {
                self.overflow(flags);
            } else if let Some(flags) = value.downcast_ref::<FastmathFlagsAttr>() {
                FAST_MATH_FLAGS.words_of(flags).for_each(|word| _ = self.word(Some(word)));
            } else if let Some(flags) = value.downcast_ref::<GepNoWrapFlagsAttr>() {
                address::NO_WRAP_FLAGS.words_of(flags).for_each(|word| _ = self.word(Some(word)));
            }
        }
        if ir::attributes(ctx, op)
            .is_some_and(|all| NAMED_FLAGS.iter().any(|(prop, _)| all.contains(prop.name())))
        {
            let spec =
                pliron_ptr_syntax::spec::OpSpec::of(ctx, op).expect("an instruction has a spec");
            for (prop, word) in NAMED_FLAGS {
                self.word((spec.has_prop(prop.name()) && prop.is_set(ctx, op)).then_some(word));
            }
        }
        self
    }

    /// The fast-math flags of an op that has no field for them and gives a `ty`.
    pub(super) fn named_fast_math(&mut self, op: Ptr<Operation>, ty: TypeHandle) -> &mut Self {
        let flags = NAMED_FAST_MATH.get(self.ctx, op).filter(|_| takes_fast_math(self.ctx, ty));
        flags
            .iter()
            .flat_map(|flags| FAST_MATH_FLAGS.words_of(flags))
            .fold(self, |w, word| w.word(Some(word)))
    }

    /// `[label %a, label %b]`
    pub(super) fn successors_from(&mut self, op: Ptr<Operation>, first: usize) -> &mut Self {
        let positions = first..op.deref(self.ctx).get_num_successors();
        self.text("[").separated(positions, |w, position| w.successor(op, position)).text("]")
    }

    fn overflow(&mut self, flags: &IntegerOverflowFlagsAttr) -> &mut Self {
        self.word(flags.nuw.then_some("nuw")).word(flags.nsw.then_some("nsw"))
    }

    fn pair(&mut self, op: Ptr<Operation>) -> &mut Self {
        let ctx = self.ctx;
        self.text(" ").typed(op.operand(ctx, 0)).text(", ").value(op.operand(ctx, 1))
    }

    fn binary(&mut self, op: Ptr<Operation>) -> &mut Self {
        self.flags(op).pair(op)
    }

    fn binary_expression(&mut self, op: Ptr<Operation>) -> &mut Self {
        let operands = op.operands(self.ctx);
        self.flags(op).text(" (").separated(operands, Self::typed).text(")")
    }

    fn operands(&mut self, op: Ptr<Operation>) -> &mut Self {
        let (ctx, operands) = (self.ctx, op.operands(self.ctx));
        if Operation::is_op::<SelectOp>(op, ctx) && !takes_fast_math(ctx, op.result_type(ctx)) {
            // MLIR lets any `select` have fast-math flags, but they say nothing of other types.
            return self.text(" ").separated(operands, Self::typed);
        }
        self.flags(op).text(" ").separated(operands, Self::typed)
    }

    fn conversion(&mut self, op: Ptr<Operation>) -> &mut Self {
        let ctx = self.ctx;
        self.typed(op.operand(ctx, 0)).text(" to ").ty(op.result_type(ctx))
    }

    fn cast(&mut self, op: Ptr<Operation>) -> &mut Self {
        let ctx = self.ctx;
        if let Some(flags) =
            cast::TRUNCATION_OVERFLOW.get(ctx, op).filter(|_| Operation::is_op::<TruncOp>(op, ctx))
        {
            self.overflow(&flags);
        }
        self.flags(op)
            .word(cast::NON_NEGATIVE.is_set(ctx, op).then_some("nneg"))
            .text(" ")
            .conversion(op)
    }

    fn cast_expression(&mut self, op: Ptr<Operation>) -> &mut Self {
        self.text(" (").conversion(op).text(")")
    }

    fn indexing(&mut self, op: Ptr<Operation>) -> &mut Self {
        let ctx = self.ctx;
        self.ty(type_in(ctx, op, &address::INDEXED)).text(", ").typed(op.operand(ctx, 0));
        address::indices(ctx, op).into_iter().fold(self, |w, index| match index {
            Ok(number) => w.text(", i32 ").number(number),
            Err(value) => w.text(", ").typed(value),
        })
    }

    fn path(&mut self, op: Ptr<Operation>, prop: &Prop) -> &mut Self {
        aggregate::position(self.ctx, op, prop)
            .into_iter()
            .fold(self, |w, step| w.text(", ").number(step))
    }

    fn mask(&mut self, op: Ptr<Operation>) -> &mut Self {
        let Some(ShuffleVectorMaskAttr(lanes)) = aggregate::MASK.get(self.ctx, op) else {
            return self.fail(error!("needs a mask"));
        };
        if Shape::of(self.ctx, op.result_type(self.ctx)).is_some_and(|shape| shape.scalable != 0) {
            return self.text(", <vscale x ").number(lanes.len()).text(" x i32> zeroinitializer");
        }
        self.text(", <").number(lanes.len()).text(" x i32> <");
        self.separated(lanes, |w, lane| {
            if lane < 0 { w.text("i32 poison") } else { w.text("i32 ").number(lane) }
        })
        .text(">")
    }

    fn access(&mut self, modifiers: &Modifiers) -> &mut Self {
        self.word((modifiers.ordering != Ordering::NotAtomic).then_some("atomic"))
            .word(modifiers.volatile.then_some("volatile"))
    }

    fn ordering(&mut self, modifiers: &Modifiers) -> &mut Self {
        if let Some(scope) = &modifiers.scope {
            self.text(" syncscope(").string(scope).text(")");
        }
        self.word((modifiers.ordering != Ordering::NotAtomic).then(|| modifiers.ordering.name()))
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
