//! Metadata in LLVM's text. [`crate::metadata`] says where the rest of the reader calls this.

use std::borrow::Cow;

use pliron::attribute::AttrObj;
use pliron::builtin::ops::ModuleOp;
use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::value::Value;
use pliron_ptr_syntax::Result;
use rustc_hash::FxHashMap;

use super::lexer::{Lexer, Name};
use super::metadata_fields;
use crate::debug::{self, Argument, Record, RecordKind};
use crate::metadata::{Kind, Node, Operand, Store, add_named};

/// What the metadata reader needs of the reader around it.
pub(crate) trait Host<'a> {
    fn lexer(&mut self) -> &mut Lexer<'a>;
    fn ctx(&mut self) -> &mut Context;
    fn nodes(&mut self) -> &mut Nodes;
    /// Reads a type and a constant, such as `ptr @kernel`, as an attribute that has a type.
    /// Integers of at most 64 bits do not come here.
    fn typed_constant(&mut self) -> Result<AttrObj>;
    /// Reads a type and a value of the current function, which may be a constant or come later.
    fn typed_value(&mut self) -> Result<Value>;
}

/// The nodes of a text so far.
pub(crate) struct Nodes {
    first: usize,
    /// Each `!N`, with where it was first used if it is not defined yet.
    numbered: FxHashMap<u32, (Node, Option<usize>)>,
    /// The debug-info nodes, with where they stand.
    to_check: Vec<(Node, usize)>,
}

impl Nodes {
    pub(crate) fn new(ctx: &Context) -> Self {
        Self { first: Store::of(ctx).len(), numbered: FxHashMap::default(), to_check: Vec::new() }
    }
}

/// The metadata parts of the grammar.
pub(crate) trait ReadMetadata<'a>: Host<'a> + Sized {
    /// Reads `!7 = ...` or `!name = !{...}`.
    fn metadata_definition(&mut self, module: ModuleOp) -> Result<()> {
        let start = self.lexer().offset();
        if !self.lexer().rest().get(1).is_some_and(u8::is_ascii_digit) {
            let name = kind_name(self.lexer())?;
            ["=", "!"].iter().try_for_each(|token| self.lexer().expect(token))?;
            let nodes = list(self, "{", "}", Self::metadata_node)?;
            add_named(self.ctx(), module, &name, &nodes);
            return Ok(());
        }
        let (number, node) = numbered(self)?;
        if self.nodes().numbered.insert(number, (node, None)).is_some_and(|known| known.1.is_none())
        {
            return Err(self.lexer().error_at(start, format!("`!{number}` is defined twice")));
        }
        self.lexer().expect("=")?;
        content(self, node)
    }

    /// Reads `!7`, or a node that is written in place.
    fn metadata_node(&mut self) -> Result<Node> {
        if let [b'!', b'0'..=b'9', ..] = self.lexer().rest() {
            return Ok(numbered(self)?.1);
        } else if self.lexer().eat("!DIExpression()") {
            return Ok(Store::of_mut(self.ctx()).unique(Kind::Expression, &[]));
        }
        let node = Store::of_mut(self.ctx()).placeholder();
        self.lexer().enter()?;
        content(self, node)?;
        self.lexer().leave();
        Ok(node)
    }

    /// Reads a node, a string, a typed constant or `null`. `Store::to_attribute` makes it storable.
    fn metadata_operand(&mut self) -> Result<Operand> {
        let lexer = self.lexer();
        let start = lexer.offset();
        if lexer.at("!\"") {
            let text = lexer.expect("!").and_then(|()| lexer.string())?;
            return Ok(Store::of_mut(self.ctx()).text(text));
        } else if lexer.at("!") || lexer.peek_word() == Some("distinct") {
            return self.metadata_node().map(Operand::Node);
        } else if lexer.eat_keyword("null") {
            return Ok(Operand::Null);
        } else if let Some(integer) = small_integer(lexer) {
            return Ok(integer);
        }
        lexer.seek(start);
        let (constant, ctx) = (self.typed_constant()?, &*self.ctx());
        let operand = Store::of_mut(ctx).operand(ctx, &*constant);
        operand.map_err(|problem| self.lexer().place(start, problem))
    }

    /// Reads `!kind !7`.
    fn attachment(&mut self) -> Result<(Cow<'a, str>, Node)> {
        Ok((kind_name(self.lexer())?, self.metadata_node()?))
    }

    /// Reads `#dbg_value(...)` or another record, as an op that is in no block yet.
    fn debug_record(&mut self) -> Result<Ptr<Operation>> {
        let lexer = self.lexer();
        let start = lexer.offset();
        let here = lexer.location_at(start);
        let kind = lexer
            .expect("#")
            .map(|()| lexer.eat_word_with(|word| RecordKind::called(word.strip_prefix("dbg_")?)));
        let kind = kind?.ok_or_else(|| lexer.expected("a debug record, such as `#dbg_value`"))?;
        let mut arguments = list(self, "(", ")", Self::record_argument)?;
        let Some(Argument::Node(location)) = arguments.pop() else {
            return Err(self.lexer().error_at(start, "a debug record must end in its location"));
        };
        let op = Record { kind, arguments }.build(self.ctx());
        op.deref_mut(self.ctx()).set_loc(debug::at(here, location));
        Ok(op)
    }

    /// Reads a typed value, a `!DIArgList(...)` or a node.
    fn record_argument(&mut self) -> Result<Argument> {
        Ok(if self.lexer().eat("!DIArgList") {
            Argument::List(list(self, "(", ")", Self::typed_value)?)
        } else if self.lexer().at("!") {
            Argument::Node(self.metadata_node()?)
        } else {
            Argument::Value(self.typed_value()?)
        })
    }

    /// Makes equal nodes one, and checks them all.
    fn finish_metadata(&mut self) -> Result<()> {
        let nodes = self.nodes();
        let missing = nodes.numbered.iter().filter_map(|(&number, known)| Some((known.1?, number)));
        if let Some((offset, number)) = missing.min() {
            return Err(self.lexer().error_at(offset, format!("`!{number}` is not defined")));
        }
        let (first, to_check) = (nodes.first, std::mem::take(&mut nodes.to_check));
        let mut store = Store::of_mut(self.ctx());
        store.settle(first);
        let wrong = to_check.iter().find_map(|&(node, at)| Some((at, store.check(node).err()?)));
        drop(store);
        wrong.map_or(Ok(()), |(offset, problem)| Err(self.lexer().place(offset, problem)))
    }
}

impl<'a, H: Host<'a>> ReadMetadata<'a> for H {}

/// Reads items with commas between, inside `open` and `close`.
pub(super) fn list<'a, H: Host<'a>, T>(
    host: &mut H,
    open: &str,
    close: &str,
    mut item: impl FnMut(&mut H) -> Result<T>,
) -> Result<Vec<T>> {
    host.lexer().expect(open)?;
    let (mut items, mut more) = (Vec::new(), !host.lexer().at(close));
    while more {
        items.push(item(host)?);
        more = host.lexer().eat(",");
    }
    host.lexer().expect(close).map(|()| items)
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

fn numbered<'a>(host: &mut impl Host<'a>) -> Result<(u32, Node)> {
    let start = host.lexer().offset();
    let Name::Number(number) = host.lexer().name(b'!')? else {
        return Err(host.lexer().error_at(start, "expected the number of a node"));
    };
    if let Some(&(node, _)) = host.nodes().numbered.get(&number) {
        return Ok((number, node));
    }
    let node = Store::of_mut(host.ctx()).placeholder();
    host.nodes().numbered.insert(number, (node, Some(start)));
    Ok((number, node))
}

/// `i32 7`. It may read a part of anything else.
fn small_integer(lexer: &mut Lexer<'_>) -> Option<Operand> {
    let width = lexer.eat_word_with(|word| word.strip_prefix('i')?.parse::<u8>().ok())?;
    let value: i128 = match lexer.eat_word_with(|word| word.parse::<bool>().ok()) {
        Some(truth) => (width == 1).then_some(truth.into())?,
        None => matches!(lexer.peek(), b'0'..=b'9' | b'-').then(|| lexer.integer().ok())??,
    };
    ((1..=64).contains(&width) && (-1 << (width - 1)..1 << width).contains(&value))
        .then(|| Operand::integer(width, value as i64))
}

/// Reads `!{...}` or `!DI...(...)`, with any `distinct` before it, as the content of `node`.
fn content<'a>(host: &mut impl Host<'a>, node: Node) -> Result<()> {
    let lexer = host.lexer();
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
        Kind::Tuple => list(host, "{", "}", |host| host.metadata_operand())?.into(),
        _ => {
            host.nodes().to_check.push((node, start));
            metadata_fields::read(host, kind, start)?
        }
    };
    let is_distinct = is_distinct && kind != Kind::Expression;
    Store::of_mut(host.ctx()).define(node, kind, is_distinct, &operands);
    Ok(())
}
