//! What the text of a module said that its ops do not: names, numbers and orders.
//!
//! The reader fills this in and the writer consults it, so that a diff shows only what a pass did.
//! None of it has a meaning, so it may be stale: the writer checks whatever it takes.
//!
//! A name is found by the line and column of its op or block. Passes copy locations, so a clone or
//! a replacement gets its name at no cost to them, and an op holds nothing extra.

use std::any::TypeId;
use std::cell::{Ref, RefCell};
use std::hash::{Hash, Hasher};
use std::ops::Range;

use pliron::uniqued_any;
use pliron_ptr_std::kernel_info::ArgumentNames;
use pliron_ptr_syntax::location::line_and_column;

use crate::metadata::{Node, Store};
use crate::prelude::*;

/// A line and a column.
pub(super) type Place = (u32, u32);

/// A range of one of the lists of an [`Original`].
#[derive(Clone, Copy, Default)]
pub(super) struct Span(u32, u32);

impl Span {
    /// An empty span stands in for one past 4 GB.
    pub(super) fn new(range: Range<usize>) -> Self {
        let ends = range.start.try_into().ok().zip(range.end.try_into().ok());
        ends.map(|(start, end)| Self(start, end)).unwrap_or_default()
    }

    pub(super) fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

/// The name of a value or block.
#[derive(Clone, Copy)]
pub(super) enum Local {
    Number(u32),
    Text(Span),
}

pub(super) struct Instruction {
    pub(super) place: Place,
    pub(super) name: Local,
    /// The Rust type of its op, which tells it from others that a pass gave its location.
    pub(super) kind: TypeId,
}

pub(super) struct Block {
    pub(super) place: Place,
    pub(super) name: Local,
    pub(super) arguments: Span,
    /// The list in its comment `; preds = %1, %2`, if it had that comment.
    pub(super) predecessors: Option<Span>,
}

/// A parameter or a phi.
pub(super) struct Argument {
    pub(super) value: Value,
    pub(super) name: Local,
    /// For each input of a phi, its position if they were in the order of their blocks.
    pub(super) order: Span,
}

#[derive(Default)]
pub(super) struct Original {
    bytes: Vec<u8>,
    /// In the order of their places, as are the blocks.
    pub(super) instructions: Vec<Instruction>,
    pub(super) blocks: Vec<Block>,
    pub(super) arguments: Vec<Argument>,
    pub(super) orders: Vec<u32>,
    /// The attribute groups, by number.
    pub(super) groups: Vec<(u32, DictionaryAttr)>,
    /// By a node's index; 0 if it had no number, or else one more than its number.
    pub(super) nodes: Vec<u32>,
    /// The first number that no node had.
    pub(super) first_new_node: u32,
    /// The position of each named type among the definitions, by its spelling.
    pub(super) types: FxHashMap<Box<str>, usize>,
    /// How many bytes the types come to at all their uses, where a text has no names for them.
    pub(super) inline_types: u64,
    /// How long the text is.
    pub(super) length: u64,
    /// The comment `; ModuleID = 'a.c'`.
    pub(super) module_id: Option<Span>,
    /// Whether functions had the comment `; Function Attrs:`.
    pub(super) lists_attributes: bool,
    /// For a part of an [`Outline`](crate::Outline), how many ops it was read as.
    pub(super) part_items: Option<usize>,
    /// By a node's index, whether an earlier part has its definition.
    pub(super) written: RefCell<Vec<bool>>,
    /// How many of the `bytes` are the outline's.
    shared_bytes: usize,
}

/// All registries are equal, so a context's table of unique values holds exactly one.
#[derive(Default)]
struct Registry(RefCell<FxHashMap<Ptr<Operation>, Original>>);

impl PartialEq for Registry {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Registry {}

impl Hash for Registry {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

fn registry(ctx: &Context) -> &Registry {
    uniqued_any::get(ctx, uniqued_any::save(ctx, Registry::default()))
}

impl Original {
    /// That of a module that was read from LLVM IR.
    pub(super) fn of(ctx: &Context, module: ModuleOp) -> Option<Ref<'_, Self>> {
        Ref::filter_map(registry(ctx).0.borrow(), |all| all.get(&module.get_operation())).ok()
    }

    pub(super) fn save(self, ctx: &Context, module: ModuleOp) {
        registry(ctx).0.borrow_mut().insert(module.get_operation(), self);
    }

    pub(super) fn take(ctx: &Context, module: ModuleOp) -> Option<Self> {
        registry(ctx).0.borrow_mut().remove(&module.get_operation())
    }

    pub(super) fn end_outline(&mut self) {
        self.shared_bytes = self.bytes.len();
        self.written.get_mut().resize(self.nodes.len(), false);
    }

    /// Forgets the names in the last part.
    pub(super) fn start_part(&mut self) {
        self.bytes.truncate(self.shared_bytes);
        self.instructions.clear();
        self.blocks.clear();
        self.arguments.clear();
        self.orders.clear();
    }

    /// Keeps the `numbers` of nodes that are settled in `store`.
    pub(super) fn number_nodes(
        &mut self,
        store: &Store,
        numbers: impl Iterator<Item = (u32, Node)>,
    ) {
        // New nodes need room above the old.
        for (number, node) in numbers.filter(|&(number, _)| number < 1 << 30) {
            self.nodes.resize(store.len(), 0);
            let kept = &mut self.nodes[store.canonical(node).index()];
            *kept = if *kept == 0 { number + 1 } else { (number + 1).min(*kept) };
            self.first_new_node = self.first_new_node.max(number + 1);
        }
    }

    pub(super) fn keep(&mut self, bytes: &[u8]) -> Span {
        self.bytes.extend_from_slice(bytes);
        Span::new(self.bytes.len() - bytes.len()..self.bytes.len())
    }

    pub(super) fn bytes(&self, span: Span) -> &[u8] {
        &self.bytes[span.range()]
    }

    /// A span that was kept from a string.
    pub(super) fn text(&self, span: Span) -> &str {
        str::from_utf8(self.bytes(span)).unwrap_or_default()
    }
}

/// The position of the item at `place`. It is nearly always `guess`, the one after the last found.
pub(super) fn find<T>(
    items: &[T],
    place: Place,
    guess: usize,
    place_of: impl Fn(&T) -> Place,
) -> Option<usize> {
    if items.get(guess).is_some_and(|item| place_of(item) == place) {
        return Some(guess);
    }
    items.binary_search_by_key(&place, place_of).ok()
}

attach!(FuncOp => ArgumentNames(|ctx, op| parameter_names(ctx, op).unwrap_or_default()));

fn parameter_names(ctx: &Context, function: Ptr<Operation>) -> Option<Vec<Option<String>>> {
    let module = Operation::get_op(function.deref(ctx).get_parent_op(ctx)?, ctx)?;
    let (original, entry) = (Original::of(ctx, module)?, function.entry(ctx, 0)?);
    let place = line_and_column(entry.deref(ctx).loc())?;
    let block = &original.blocks[find(&original.blocks, place, 0, |block| block.place)?];
    let pairs =
        original.arguments.get(block.arguments.range())?.iter().zip(ir::arguments(ctx, entry));
    let name = |(argument, value): (&Argument, Value)| match argument.name {
        Local::Text(span) if argument.value == value => {
            Some(String::from_utf8_lossy(original.bytes(span)).into_owned())
        }
        _ => None,
    };
    Some(pairs.map(name).collect())
}
