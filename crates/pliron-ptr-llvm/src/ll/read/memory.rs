//! The instructions that allocate, address and access memory.

use pliron::builtin::attributes::{TypeAttr, UnitAttr};
use pliron::r#type::TypeHandle;
use pliron_llvm::attributes::AlignmentAttr;
use pliron_llvm::ops::AllocaOp;
use pliron_ptr::dialect::{Alignment, AtomicKind, Modifiers, Ordering};
use pliron_ptr_syntax::builtin::{integer_attr, integer_type, integer_width};
use pliron_ptr_syntax::spec::OpBuilder;
use pliron_ptr_syntax::{Result, ensure};
use smallvec::SmallVec;

use super::Reader;
use super::flags::Takes;
use crate::ir::address::{self, ALLOCATED, IN_ALLOCA, Index};
use crate::ir::modifiers::{ALIGNMENT, ALL_ORDERINGS, WIDEST_ALIGNMENT};
use crate::ir::types::pointer;
use crate::ir::{access, atomic};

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
        let alignment = match self.more() {
            true => Some(
                self.alignment()?.ok_or_else(|| self.lexer.expected("`align` or an attachment"))?,
            ),
            false => None,
        };
        modifiers.alignment = alignment.map(|alignment| alignment.stored);
        let mut op = build(self, &modifiers);
        alignment.into_iter().for_each(|alignment| alignment.mark(&mut op));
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
    fn next_operand(&mut self) -> Result<pliron::value::Value> {
        self.lexer.expect(",").and_then(|()| self.typed_value())
    }

    /// Reads what follows `load` or `store`.
    pub(super) fn access(&mut self, is_load: bool) -> Result<OpBuilder> {
        let (is_atomic, mut modifiers) = (self.lexer.eat_keyword("atomic"), Modifiers::default());
        modifiers.volatile = self.lexer.eat_keyword("volatile");
        let ty = self.ty()?;
        let (stored, address) =
            ((!is_load).then(|| self.value(ty)).transpose()?, self.next_operand()?);
        is_atomic.then(|| self.synchronization(&mut modifiers)).transpose()?;
        self.aligned(modifiers, |r, modifiers| match stored {
            Some(value) => access::store(r.ctx, value, address, modifiers),
            None => access::load(r.ctx, address, ty, modifiers),
        })
    }

    /// Reads what follows `atomicrmw`, `cmpxchg` or `fence`.
    pub(super) fn atomic(&mut self, word: &str) -> Result<OpBuilder> {
        let mut modifiers = Modifiers::default();
        if word == "fence" {
            self.synchronization(&mut modifiers)?;
            ensure!(modifiers.ordering != Ordering::Unordered, "a fence cannot be `unordered`");
            return Ok(atomic::fence(self.ctx, modifiers.ordering, modifiers.scope.as_deref()));
        }
        modifiers.weak = word == "cmpxchg" && self.lexer.eat_keyword("weak");
        modifiers.volatile = self.lexer.eat_keyword("volatile");
        let operation = (word == "atomicrmw").then(|| {
            let known = |word| {
                AtomicKind::CODEC
                    .value(word)
                    .or_else(|| AtomicKind::CODEC.value(&format!("_{word}")))
            };
            self.lexer
                .eat_word_with(known)
                .ok_or_else(|| self.lexer.expected("an operation, such as `add`"))
        });
        let (operation, mut operands) =
            (operation.transpose()?, vec![self.typed_value()?, self.next_operand()?]);
        operands.extend(operation.is_none().then(|| self.next_operand()).transpose()?);
        self.synchronization(&mut modifiers)?;
        let failure = if operation.is_none() { self.ordering()? } else { modifiers.ordering };
        ensure!(
            ![modifiers.ordering, failure].contains(&Ordering::Unordered),
            "`{word}` cannot be `unordered`"
        );
        self.aligned(modifiers, |r, modifiers| match operation {
            Some(operation) => atomic::read_modify_write(r.ctx, operation, &operands, modifiers),
            None => atomic::compare_exchange(r.ctx, &operands, failure, modifiers),
        })
    }

    pub(super) fn alloca(&mut self) -> Result<OpBuilder> {
        let (mut op, mut count, mut space) = (OpBuilder::new::<AllocaOp>(), None, None);
        self.flag(&mut op, "inalloca", &IN_ALLOCA);
        ensure!(!self.lexer.eat_keyword("swifterror"), "a `swifterror` slot is not supported");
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
        Ok(op)
    }

    /// `number` as an index that a `getelementptr` holds itself, which it writes as an `i32`.
    pub(super) fn small_index(&self, ty: TypeHandle, number: i128) -> Option<i32> {
        i32::try_from(number)
            .ok()
            .filter(|&number| number != i32::MIN && integer_width(self.ctx, ty) == Some(32))
    }

    pub(super) fn element_pointer(&mut self) -> Result<OpBuilder> {
        let (flags, element, base) = (self.flags(Takes::NoWrap), self.ty()?, self.next_operand()?);
        let mut indices = SmallVec::<[Index; 4]>::new();
        while self.more() {
            let (ty, atom) = (self.ty()?, self.lexer.peek_atom());
            match atom.parse::<i32>().ok().and_then(|number| self.small_index(ty, number.into())) {
                Some(number) => indices.push(self.lexer.number().map(|_| Ok(number))?),
                None => indices.push(Err(self.value(ty)?)),
            }
        }
        Ok(address::element_pointer(self.ctx, base, element, &indices, flags.no_wrap()))
    }
}
