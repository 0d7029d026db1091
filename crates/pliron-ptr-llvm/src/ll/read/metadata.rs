//! Metadata in LLVM's text.
//!
//! A node that is defined further down has no content until [`Reader::finish_metadata`].

use std::borrow::Cow;

use super::lexer::{Lexer, Name};
use super::upgrade::debug::move_retained;
use super::{Mode, Reader, metadata_fields};
use crate::ir::debug_record::{Argument, Record, RecordKind};
use crate::metadata::{Kind, Node, Operand, Store, add_named, debug};
use crate::prelude::*;

/// The nodes of a text so far.
pub(super) struct Nodes {
    first: usize,
    /// Each `!N`, with where it was first used if it is not defined yet.
    numbered: FxHashMap<u32, (Node, Option<usize>)>,
    /// The debug-info nodes, with where they stand.
    to_check: Vec<(Node, usize)>,
}

impl Nodes {
    pub(super) fn new(ctx: &Context) -> Self {
        Self { first: Store::of(ctx).len(), numbered: FxHashMap::default(), to_check: Vec::new() }
    }

    /// The nodes so far are settled.
    pub(super) fn start_part(&mut self, ctx: &Context) {
        self.first = Store::of(ctx).len();
    }
}

impl<'a> Reader<'a, '_> {
    /// Reads `!7 = ...` or `!name = !{...}`.
    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        let start = self.lexer.offset();
        if !self.lexer.rest().get(1).is_some_and(u8::is_ascii_digit) {
            let name = kind_name(&mut self.lexer)?;
            self.lexer.expect("=")?;
            self.lexer.expect("!")?;
            let nodes = self.list("{", "}", Self::metadata_node)?;
            add_named(self.ctx, self.module, &name, &nodes);
            return Ok(());
        }
        let (number, node) = numbered(self)?;
        if self.nodes.numbered.insert(number, (node, None)).is_some_and(|known| known.1.is_none()) {
            return Err(self.lexer.place(start, ErrorKind::Redefined(format!("!{number}"))));
        }
        self.lexer.expect("=")?;
        content(self, node)
    }

    /// Reads `!7`, or a node that is written in place.
    pub(super) fn metadata_node(&mut self) -> Result<Node> {
        if let [b'!', b'0'..=b'9', ..] = self.lexer.rest() {
            return Ok(numbered(self)?.1);
        } else if self.lexer.eat("!DIExpression()") {
            return Ok(Store::of_mut(self.ctx).unique(Kind::Expression, &[]));
        }
        let node = Store::of_mut(self.ctx).placeholder();
        self.lexer.enter()?;
        content(self, node)?;
        self.lexer.leave();
        Ok(node)
    }

    /// Reads a node, a string, a typed constant or `null`. `Store::to_attribute` makes it storable.
    pub(super) fn metadata_operand(&mut self) -> Result<Operand> {
        let lexer = &mut self.lexer;
        let start = lexer.offset();
        if lexer.at("!\"") {
            let text = lexer.expect("!").and_then(|()| lexer.string())?;
            return Ok(Store::of_mut(self.ctx).text(text));
        } else if lexer.at("!") || lexer.peek_word() == Some("distinct") {
            return self.metadata_node().map(Operand::Node);
        } else if lexer.eat_keyword("null") {
            return Ok(Operand::Null);
        } else if let Some(integer) = small_integer(lexer) {
            return Ok(integer);
        }
        lexer.seek(start);
        let (constant, ctx) = (self.typed_constant()?, &*self.ctx);
        let operand = Store::of_mut(ctx).operand(ctx, &*constant);
        operand.map_err(|problem| self.lexer.place(start, problem))
    }

    /// Reads `!kind !7`.
    pub(super) fn attachment(&mut self) -> Result<(Cow<'a, str>, Node)> {
        Ok((kind_name(&mut self.lexer)?, self.metadata_node()?))
    }

    /// Reads `#dbg_value(...)` or another record, as an op that is in no block yet.
    pub(super) fn debug_record(&mut self) -> Result<Ptr<Operation>> {
        let lexer = &mut self.lexer;
        let start = lexer.offset();
        let here = lexer.location_at(start);
        let kind = lexer
            .expect("#")
            .map(|()| lexer.eat_word_with(|word| RecordKind::called(word.strip_prefix("dbg_")?)));
        let kind = kind?.ok_or_else(|| lexer.expected("a debug record, such as `#dbg_value`"))?;
        let mut arguments = self.list("(", ")", Self::record_argument)?;
        let Some(Argument::Node(location)) = arguments.pop() else {
            return Err(self.lexer.error_at(start, "a debug record must end in its location"));
        };
        let op = Record { kind, arguments }.build(self.ctx);
        op.deref_mut(self.ctx).set_loc(debug::at(here, location));
        Ok(op)
    }

    /// Reads a typed value, a `!DIArgList(...)` or a node.
    pub(super) fn record_argument(&mut self) -> Result<Argument> {
        Ok(if self.lexer.eat("!DIArgList") {
            Argument::List(self.list("(", ")", Self::typed_value)?)
        } else if self.lexer.at("!") {
            Argument::Node(self.metadata_node()?)
        } else {
            Argument::Value(self.typed_value()?)
        })
    }

    /// Makes equal nodes one, and checks them all.
    pub(super) fn finish_metadata(&mut self) -> Result<()> {
        let nodes = &mut self.nodes;
        let numbered =
            Some(&nodes.numbered).filter(|_| self.mode != Mode::Part).into_iter().flatten();
        let missing = numbered.clone().filter_map(|(&number, known)| Some((known.1?, number)));
        if let Some((offset, number)) = missing.min() {
            return Err(self.lexer.place(offset, ErrorKind::Undefined(format!("!{number}"))));
        }
        let (first, to_check) = (nodes.first, std::mem::take(&mut nodes.to_check));
        let mut store = Store::of_mut(self.ctx);
        let subprograms = to_check.iter().map(|checked| checked.0);
        let subprograms = subprograms.filter(|&node| store.kind(node) == Some(Kind::Subprogram));
        let subprograms: Vec<_> = subprograms.collect();
        move_retained(&mut store, subprograms.into_iter());
        store.settle(first);
        self.original.number_nodes(&store, numbered.map(|(&number, known)| (number, known.0)));
        let wrong = to_check.iter().find_map(|&(node, at)| Some((at, store.check(node).err()?)));
        drop(store);
        wrong.map_or(Ok(()), |(offset, problem)| Err(self.lexer.place(offset, problem)))
    }
}

fn kind_name<'a>(lexer: &mut Lexer<'a>) -> Result<Cow<'a, str>> {
    let start = lexer.offset();
    let name = match lexer.name(b'!')? {
        Name::Text(Cow::Borrowed(name)) => str::from_utf8(name).ok().map(Cow::Borrowed),
        Name::Text(Cow::Owned(name)) => String::from_utf8(name).ok().map(Cow::Owned),
        Name::Number(_) => None,
    };
    let name = name.filter(|name| !name.is_empty());
    name.ok_or_else(|| lexer.error_at(start, "expected a name in UTF-8, such as `!tbaa`"))
}

fn numbered(reader: &mut Reader<'_, '_>) -> Result<(u32, Node)> {
    let start = reader.lexer.offset();
    let Name::Number(number) = reader.lexer.name(b'!')? else {
        return Err(reader.lexer.error_at(start, "expected the number of a node"));
    };
    if let Some(&(node, _)) = reader.nodes.numbered.get(&number) {
        return Ok((number, node));
    }
    if reader.mode == Mode::Part {
        return Err(reader.undefined(start, format!("!{number}")));
    }
    let node = Store::of_mut(reader.ctx).placeholder();
    reader.nodes.numbered.insert(number, (node, Some(start)));
    Ok((number, node))
}

/// `i32 7`. It may read a part of anything else.
fn small_integer(lexer: &mut Lexer<'_>) -> Option<Operand> {
    let width = lexer.eat_word_with(|word| word.strip_prefix('i')?.parse::<u8>().ok())?;
    let value: i128 = match lexer.eat_word_with(|word| word.parse::<bool>().ok()) {
        Some(truth) if width == 1 => truth.into(),
        None if matches!(lexer.peek(), b'0'..=b'9' | b'-') => lexer.integer().ok()?,
        _ => return None,
    };
    ((1..=64).contains(&width) && (-1 << (width - 1)..1 << width).contains(&value))
        .then(|| Operand::integer(width, value as i64))
}

/// Reads `!{...}` or `!DI...(...)`, with any `distinct` before it, as the content of `node`.
fn content(reader: &mut Reader<'_, '_>, node: Node) -> Result<()> {
    let lexer = &mut reader.lexer;
    let (is_distinct, start) = (lexer.eat_keyword("distinct"), lexer.offset());
    if !lexer.eat("!") {
        return Err(lexer.expected("a metadata node"));
    }
    let kind = match lexer.eat_word_with(Some) {
        None => Kind::Tuple,
        Some(name) => Kind::called(name)
            .ok_or_else(|| lexer.error_at(start, format!("`!{name}` is not supported here")))?,
    };
    let operands = match kind {
        Kind::Tuple => reader.list("{", "}", |reader| reader.metadata_operand())?.into(),
        _ => {
            reader.nodes.to_check.push((node, start));
            metadata_fields::read(reader, kind, start)?
        }
    };
    let is_distinct = is_distinct && kind != Kind::Expression;
    Store::of_mut(reader.ctx).define(node, kind, is_distinct, &operands);
    Ok(())
}
