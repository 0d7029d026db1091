//! Gives values and blocks the names that they had in the text that was read.
//!
//! The writer numbers all of a function as LLVM would, and [`Names`] maps each number to what is
//! written for it. A name goes to its first claimant, and a number is kept while numbers rise. What
//! is new gets a name, so that it renumbers nothing: a cast of `%p` is `%p.0`, and one of `%7` is
//! `%tmp.0`.

use std::borrow::Cow;

use pliron_ptr_syntax::location::line_and_column;

use super::Writer;
use super::body::Label;
use crate::ll::original::{self, Local, Original, Span};
use crate::prelude::*;

/// LLVM cuts a name at 1,024 bytes, and a suffix needs room.
const LONGEST_NAME: usize = 1000;
/// Where LLVM starts the comment after a label.
const COMMENT_COLUMN: usize = 50;

/// What has a number.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Result(Ptr<Operation>),
    Block(Ptr<BasicBlock>),
    Argument(Ptr<BasicBlock>, Value, usize),
}

/// What the text said of an [`Owner`].
#[derive(Clone, Copy, Default)]
struct Claim {
    name: Option<Local>,
    /// The name is another op's, with the same location, and serves only as a stem.
    is_borrowed: bool,
    /// The order of a phi's inputs, or the predecessors in a block's comment.
    detail: Option<Span>,
}

/// The names of the function that is being written.
#[derive(Default)]
pub(super) struct Names<'a> {
    original: Option<&'a Original>,
    /// Whether numbers may skip, as they may from LLVM 18 on.
    pub(super) allows_gaps: bool,
    /// Whether a number is written as a name, since a label or parameter cannot state one.
    pub(super) quotes_numbers: bool,
    owners: Vec<Owner>,
    claims: Vec<Claim>,
    /// For each number, its text in `text`. It is empty if numbers stand for themselves.
    spans: Vec<Span>,
    text: String,
    taken: FxHashSet<Cow<'a, [u8]>>,
    next_suffix: u32,
    /// Whether the entry block needs its label.
    pub(super) labels_entry: bool,
    /// Where the next instruction and the next block probably are in the original.
    guesses: [usize; 2],
}

impl<'a> Names<'a> {
    pub(super) fn new(original: Option<&'a Original>) -> Self {
        Self { original, allows_gaps: true, ..Self::default() }
    }

    /// Notes whose the next number is.
    #[inline]
    pub(super) fn note(&mut self, owner: Owner) {
        if self.original.is_some() {
            self.owners.push(owner);
        }
    }

    pub(super) fn restart(&mut self) {
        // A table that one large function has grown would make every small one after it slow to clear.
        if self.taken.capacity() > 1024 {
            self.taken = FxHashSet::default();
        }
        self.taken.clear();
        self.owners.clear();
        self.claims.clear();
        self.spans.clear();
        (self.next_suffix, self.labels_entry) = (0, self.quotes_numbers);
    }

    /// For each of the `count` inputs of the phi `number`, its position in the order of the blocks.
    pub(super) fn phi_order(&self, number: u32, count: usize) -> Option<&'a [u32]> {
        let order = self.claims.get(number as usize)?.detail?;
        Some(&self.original?.orders[order.range()]).filter(|order| order.len() == count)
    }

    fn block(&mut self, original: &'a Original, at: &Location) -> Option<&'a original::Block> {
        let place = line_and_column(at)?;
        self.guesses[1] = original::find(&original.blocks, place, self.guesses[1], |it| it.place)?;
        original.blocks.get(self.guesses[1])
    }

    fn claim_all(&mut self, ctx: &Context, original: &'a Original) {
        // The last instruction that was found, and the number and op that claim its name.
        let mut last: Option<(usize, usize, Ptr<Operation>)> = None;
        // The arguments of a block that has gained or lost some.
        let mut changed: (Option<Ptr<BasicBlock>>, FxHashMap<Value, &original::Argument>) =
            Default::default();
        for number in 0..self.owners.len() {
            let mut claim = Claim::default();
            match self.owners[number] {
                Owner::Block(block) => {
                    let found = self.block(original, block.deref(ctx).loc());
                    claim.name = found.map(|block| block.name);
                    claim.detail = found.and_then(|block| block.predecessors);
                }
                Owner::Argument(block, value, position) => {
                    let found = self.block(original, block.deref(ctx).loc());
                    let all = found.map_or(&[][..], |it| &original.arguments[it.arguments.range()]);
                    let argument = if all.len() == block.deref(ctx).get_num_arguments() {
                        all.get(position)
                    } else {
                        if changed.0 != Some(block) {
                            changed = (Some(block), all.iter().map(|it| (it.value, it)).collect());
                        }
                        changed.1.get(&value).copied()
                    };
                    claim.name = argument.map(|argument| argument.name);
                    claim.detail = argument.map(|argument| argument.order);
                }
                Owner::Result(op) => {
                    let (all, guess) = (&original.instructions, self.guesses[0]);
                    let place = line_and_column(op.deref(ctx).loc());
                    if let Some(at) =
                        place.and_then(|at| original::find(all, at, guess, |it| it.place))
                    {
                        (self.guesses[0], claim.name) = (at + 1, Some(all[at].name));
                        // Of ops with one location, the name is that of the first of the
                        // instruction's kind, or else of the last, which gives an expansion's result.
                        if let Some((_, rival, rival_op)) = last.filter(|last| last.0 == at) {
                            claim.is_borrowed = ir::kind(ctx, rival_op) == all[at].kind;
                            self.claims[rival].is_borrowed = !claim.is_borrowed;
                        }
                        last = if claim.is_borrowed { last } else { Some((at, number, op)) };
                    }
                }
            }
            self.claims.push(claim);
        }
    }
}

impl<'a> Writer<'a> {
    /// What stands for `number` after a `%`.
    #[inline]
    pub(super) fn local(&mut self, number: u32) -> &mut Self {
        let start = self.out.len();
        match self.locals.spans.get(number as usize) {
            Some(span) => self.out.push_str(&self.locals.text[span.range()]),
            None => _ = self.number(number),
        }
        if self.locals.quotes_numbers && self.out.as_bytes()[start].is_ascii_digit() {
            self.out.insert(start, '"');
            self.out.push('"');
        }
        self
    }

    /// A name that starts with `stem`, and that nothing else in the function has.
    pub(super) fn fresh_name(&mut self, stem: &[u8]) -> Vec<u8> {
        loop {
            let mut name = [stem, b"."].concat();
            name.extend(itoa::Buffer::new().format(self.locals.next_suffix).bytes());
            self.locals.next_suffix += 1;
            if self.locals.taken.insert(name.clone().into()) {
                return name;
            }
        }
    }

    /// Chooses the text of each number. With `has_own_labels`, the writer names some blocks itself.
    pub(super) fn restore_names(&mut self, has_own_labels: bool) {
        let Some(original) = self.locals.original else { return };
        self.locals.claim_all(self.ctx, original);
        if self.locals.claims.iter().all(|claim| claim.name.is_none()) {
            return;
        }
        let quotes_numbers = self.locals.quotes_numbers;
        let is_own = |name: &[u8]| {
            let stem = name.split(|&byte| byte == b'.').next();
            has_own_labels && matches!(stem, Some(b"tag" | b"edge"))
                || quotes_numbers && name.iter().all(u8::is_ascii_digit)
        };
        let text = |claim: Claim| match claim.name {
            Some(Local::Text(span)) => Some(original.bytes(span)).filter(|name| {
                (1..=LONGEST_NAME).contains(&name.len()) && !name.contains(&0) && !is_own(name)
            }),
            _ => None,
        };
        let entry = self.locals.owners.iter().position(|owner| matches!(owner, Owner::Block(_)));
        let (start, mut next, mut nameless) = (self.out.len(), 0u32, Vec::new());
        for number in 0..self.locals.claims.len() {
            let (claim, from) = (self.locals.claims[number], self.out.len() - start);
            let mut is_implied = false;
            match claim.name.filter(|_| !claim.is_borrowed) {
                Some(Local::Number(own)) if (next..u32::MAX).contains(&own) => {
                    let own = if self.locals.allows_gaps { own } else { next };
                    (is_implied, next) = (own == next, own + 1);
                    self.number(own);
                }
                kept => match kept.and(text(claim)) {
                    Some(name) if self.locals.taken.insert(name.into()) => _ = self.name(name),
                    _ => nameless.push(number),
                },
            }
            self.locals.labels_entry |= Some(number) == entry && !is_implied;
            self.locals.spans.push(Span::new(from..self.out.len() - start));
        }
        for number in nameless {
            let name = self.fresh_name(text(self.locals.claims[number]).unwrap_or(b"tmp"));
            let from = self.out.len() - start;
            self.name(&name);
            self.locals.spans[number] = Span::new(from..self.out.len() - start);
        }
        self.out[start..].clone_into(&mut self.locals.text);
        self.out.truncate(start);
    }

    /// `; preds = %1, %2` after a label that starts at `start`, if it had such a comment.
    pub(super) fn predecessors(&mut self, label: Label, block: Ptr<BasicBlock>, start: usize) {
        let Label::Number(number) = label else { return };
        let said = self.locals.claims.get(number as usize).and_then(|claim| claim.detail);
        let Some(said) = self.locals.original.zip(said).map(|(all, span)| all.text(span)) else {
            return;
        };
        let padding = COMMENT_COLUMN.saturating_sub(self.out.len() - start).max(1);
        self.text(&"                                                  "[..padding]);
        let blocks = block.preds(self.ctx);
        self.text(if blocks.is_empty() { "; No predecessors!" } else { "; preds = " });
        let list = self.out.len();
        self.separated(blocks, |w, block| w.text("%").block_label(block));
        // LLVM's order is that of its own lists of uses, so only the text knows it.
        if self.out[list..] != *said && sorted(&self.out[list..]) == sorted(said) {
            self.out.truncate(list);
            self.text(said);
        }
    }
}

fn sorted(list: &str) -> SmallVec<[&str; 4]> {
    let mut items: SmallVec<_> = list.split(',').map(str::trim_ascii_start).collect();
    items.sort_unstable();
    items
}
