//! The instructions that allocate, address and access memory.

use pliron_llvm::attributes::{AlignmentAttr, GepNoWrapFlags};
use pliron_ptr::dialect::{Alignment, AtomicKind};

use super::Reader;
use crate::ir::address::{self, ALLOCATED, GepIndex};
use crate::ir::modifiers::{ALIGNMENT, ALL_ORDERINGS, WIDEST_ALIGNMENT};
use crate::ir::opcode::{Opcode, Syntax};
use crate::ir::types::pointer;
use crate::ir::{access, atomic};
use crate::prelude::*;

/// An alignment of LLVM's, which may be twice the most that an op's field holds.
#[derive(Clone, Copy)]
pub(super) struct Stated {
    pub(super) stored: Alignment,
    is_widest: bool,
}

impl Stated {
    pub(super) fn mark(self, op: &mut OpBuilder) {
        if self.is_widest {
            op.edit_attributes(|all| all.insert(WIDEST_ALIGNMENT, UnitAttr));
        }
    }
}

impl Reader<'_, '_> {
    /// Reads `align 8`, if it comes next.
    pub(super) fn alignment(&mut self) -> Result<Option<Stated>> {
        if !self.lexer.eat_keyword("align") {
            return Ok(None);
        }
        let (start, bytes) = (self.lexer.offset(), self.lexer.count("alignment", 1 << 32)?);
        let is_widest = bytes == 1 << 32;
        let stored = Alignment::new(bytes >> u8::from(is_widest));
        let stored = stored
            .ok_or_else(|| self.lexer.error_at(start, "an alignment must be a power of two"))?;
        Ok(Some(Stated { stored, is_widest }))
    }

    /// Reads any `, align 8`, and then builds the access.
    fn aligned(
        &mut self,
        mut modifiers: Modifiers,
        build: impl FnOnce(&Self, &Modifiers) -> OpBuilder,
    ) -> Result<OpBuilder> {
        if !self.more() {
            return Ok(build(self, &modifiers));
        }
        let alignment =
            self.alignment()?.ok_or_else(|| self.lexer.expected("`align` or an attachment"))?;
        modifiers.alignment = Some(alignment.stored);
        let mut op = build(self, &modifiers);
        alignment.mark(&mut op);
        Ok(op)
    }

    fn ordering(&mut self) -> Result<Ordering> {
        let known =
            |word| ALL_ORDERINGS.value(word).filter(|&ordering| ordering != Ordering::NotAtomic);
        self.lexer
            .eat_word_with(known)
            .ok_or_else(|| self.lexer.expected("an ordering, such as `monotonic`"))
    }

    /// Reads any `syncscope("name")`, and the ordering.
    fn synchronization(&mut self, modifiers: &mut Modifiers) -> Result<()> {
        if self.lexer.eat_keyword("syncscope") {
            modifiers.scope = Some(self.lexer.expect("(").and_then(|()| self.utf8())?);
            self.lexer.expect(")")?;
        }
        self.ordering().map(|ordering| modifiers.ordering = ordering)
    }

    /// Reads a comma, a type and a value.
    pub(super) fn next_operand(&mut self) -> Result<Value> {
        self.lexer.expect(",").and_then(|()| self.typed_value())
    }

    /// Reads what follows `load` or `store`.
    pub(super) fn access(&mut self, is_load: bool) -> Result<OpBuilder> {
        let (is_atomic, mut modifiers) = (self.lexer.eat_keyword("atomic"), Modifiers::default());
        modifiers.volatile = self.lexer.eat_keyword("volatile");
        let ty = self.ty()?;
        let stored = if is_load { None } else { Some(self.value(ty)?) };
        let address = self.next_operand()?;
        if is_atomic {
            self.synchronization(&mut modifiers)?;
        }
        self.aligned(modifiers, |r, modifiers| match stored {
            Some(value) => access::store(r.ctx, value, address, modifiers),
            None => access::load(r.ctx, address, ty, modifiers),
        })
    }

    /// Reads what follows `atomicrmw`, `cmpxchg` or `fence`.
    pub(super) fn atomic(&mut self, opcode: &Opcode) -> Result<OpBuilder> {
        let mut modifiers = Modifiers::default();
        if let Syntax::Fence = opcode.syntax {
            self.synchronization(&mut modifiers)?;
            ensure!(modifiers.ordering != Ordering::Unordered, "a fence cannot be `unordered`");
            return Ok(atomic::fence(self.ctx, modifiers.ordering, modifiers.scope.as_deref()));
        }
        let is_exchange = matches!(opcode.syntax, Syntax::CmpXchg);
        modifiers.weak = is_exchange && self.lexer.eat_keyword("weak");
        modifiers.volatile = self.lexer.eat_keyword("volatile");
        let operation = if is_exchange {
            None
        } else {
            // To update all lanes at once is one way to update each.
            self.lexer.eat_keyword("elementwise");
            if let Some(word @ ("fmaximumnum" | "fminimumnum")) = self.lexer.peek_word() {
                return Err(
                    self.unsupported(self.lexer.offset(), format_args!("`atomicrmw {word}`"))
                );
            }
            Some(self.case(&AtomicKind::CODEC, "an operation, such as `add`")?)
        };
        let mut operands = vec![self.typed_value()?, self.next_operand()?];
        if is_exchange {
            operands.push(self.next_operand()?);
        }
        self.synchronization(&mut modifiers)?;
        let failure = if is_exchange { self.ordering()? } else { modifiers.ordering };
        ensure!(
            ![modifiers.ordering, failure].contains(&Ordering::Unordered),
            "`{}` cannot be `unordered`",
            opcode.mnemonic
        );
        self.aligned(modifiers, |r, modifiers| match operation {
            Some(operation) => atomic::read_modify_write(r.ctx, operation, &operands, modifiers),
            None => atomic::compare_exchange(r.ctx, &operands, failure, modifiers),
        })
    }

    pub(super) fn alloca(&mut self, op: &mut OpBuilder) -> Result<()> {
        let (mut count, mut space) = (None, None);
        if self.lexer.peek_word() == Some("swifterror") {
            return Err(self.unsupported(self.lexer.offset(), "a `swifterror` slot"));
        }
        let ty = self.ty()?;
        while self.more() {
            if let Some(alignment) = self.alignment()? {
                alignment.mark(op.set(
                    self.ctx,
                    &ALIGNMENT,
                    AlignmentAttr(alignment.stored.bytes()),
                ));
            } else if let Some(stated) = self.space()? {
                space = Some(stated);
            } else {
                ensure!(
                    count.replace(self.typed_value()?).is_none(),
                    "an `alloca` has at most one count"
                );
            }
        }
        let word = integer_type(self.ctx, 32);
        let count =
            count.unwrap_or_else(|| self.implied(word, "1", |r| integer_attr(r.ctx, word, 1)));
        op.operands(&[count]).results(&[pointer(self.ctx, space.unwrap_or_default())]);
        op.set(self.ctx, &ALLOCATED, TypeAttr::new(ty));
        Ok(())
    }

    /// `number` as an index that a `getelementptr` holds itself, which it writes as an `i32`.
    pub(super) fn small_index(&self, ty: TypeHandle, number: i128) -> Option<i32> {
        i32::try_from(number)
            .ok()
            .filter(|&number| number != i32::MIN && integer_width(self.ctx, ty) == Some(32))
    }

    pub(super) fn element_pointer(&mut self) -> Result<OpBuilder> {
        let (element, base) = (self.ty()?, self.next_operand()?);
        let mut indices = SmallVec::<[GepIndex; 4]>::new();
        while self.more() {
            let (ty, atom) = (self.ty()?, self.lexer.peek_atom());
            match atom.parse::<i32>().ok().and_then(|number| self.small_index(ty, number.into())) {
                Some(number) => {
                    indices.push(self.lexer.number().map(|_| GepIndex::Constant(number))?)
                }
                None => indices.push(GepIndex::Dynamic(self.value(ty)?)),
            }
        }
        Ok(address::element_pointer(self.ctx, base, element, &indices, GepNoWrapFlags::empty()))
    }
}
