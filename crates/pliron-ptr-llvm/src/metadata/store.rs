//! The nodes of a context.

use std::cell::{Ref, RefCell, RefMut};
use std::hash::BuildHasher;
use std::panic;

use hashbrown::HashTable;
use indexmap::IndexSet;
use pliron_ptr_syntax::state_of;
use rustc_hash::FxBuildHasher;

use super::{Constant, Kind, Node, Operand, Text};
use crate::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    Reserved,
    /// To be uniqued, once its operands are known.
    Draft,
    Unique,
    Distinct,
    /// Merged into an equal node.
    Same(Node),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) kind: Kind,
    pub(super) state: State,
    start: u32,
    length: u32,
}

impl Entry {
    pub(super) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

/// The metadata of all modules of a context. See the [module's docs](super).
#[derive(Debug, Default)]
pub struct Store {
    pub(super) entries: Vec<Entry>,
    pub(super) operands: Vec<Operand>,
    /// The nodes that are not distinct, each with the hash of its content.
    pub(super) uniqued: HashTable<(u64, Node)>,
    texts: IndexSet<Box<[u8]>, FxBuildHasher>,
    constants: IndexSet<AttrObj, FxBuildHasher>,
    /// The node for each of MLIR's attributes that stands for one.
    pub(crate) translated: FxHashMap<AttrObj, Node>,
    /// Where a program reserved each node that it has not filled in.
    pub(super) reserved_at: FxHashMap<Node, &'static panic::Location<'static>>,
    /// The attachments that passed their rule, since most are shared by many instructions.
    pub(super) valid_attachments: FxHashSet<(usize, Node)>,
    /// What the verifier found for earlier parts of a module, which share their nodes.
    pub(super) verified: Vec<Option<Node>>,
    pub(super) statics: super::statics::Statics,
}

impl Store {
    /// The store of a context. As with pliron's `deref`, it cannot be changed while this lives.
    pub fn of(ctx: &Context) -> Ref<'_, Self> {
        state_of::<RefCell<Self>>(ctx).borrow()
    }

    /// The store of a context, to change. Nothing else can look at it while this lives.
    pub fn of_mut(ctx: &Context) -> RefMut<'_, Self> {
        state_of::<RefCell<Self>>(ctx).borrow_mut()
    }

    /// The operand for a string of any bytes.
    pub fn text(&mut self, text: impl AsRef<[u8]>) -> Operand {
        let known = self.texts.get_index_of(text.as_ref());
        let index = known.unwrap_or_else(|| self.texts.insert_full(text.as_ref().into()).0);
        Operand::Text(Text(index as u32))
    }

    pub(crate) fn constant(&mut self, constant: AttrObj) -> Operand {
        Operand::Constant(Constant(self.constants.insert_full(constant).0 as u32))
    }

    pub(crate) fn constants(&self) -> impl Iterator<Item = &AttrObj> {
        self.constants.iter()
    }

    /// The bytes of a string.
    pub fn bytes(&self, text: Text) -> &[u8] {
        &self.texts[text.0 as usize]
    }

    /// The attribute of a constant.
    pub fn attribute(&self, constant: Constant) -> &AttrObj {
        &self.constants[constant.0 as usize]
    }

    /// `!{...}`: the one tuple of these operands.
    pub fn tuple(&mut self, operands: &[Operand]) -> Node {
        self.unique(Kind::Tuple, operands)
    }

    /// `distinct !{...}`: a new tuple that equals no other.
    pub fn distinct_tuple(&mut self, operands: &[Operand]) -> Node {
        self.distinct(Kind::Tuple, operands)
    }

    /// An id that other nodes can refer to before its own is filled in. To write or verify a
    /// module that uses one which never was is an error.
    #[track_caller]
    pub fn reserve(&mut self) -> Node {
        let node = self.placeholder();
        self.reserved_at.insert(node, panic::Location::caller());
        node
    }

    /// Makes a [reserved](Self::reserve) id a distinct tuple.
    ///
    /// # Panics
    /// If it is already filled in.
    #[track_caller]
    pub fn fill_tuple(&mut self, reserved: Node, operands: &[Operand]) {
        self.fill(reserved, Kind::Tuple, operands);
    }

    #[track_caller]
    pub(crate) fn fill(&mut self, reserved: Node, kind: Kind, operands: &[Operand]) {
        assert!(self.reserved_at.remove(&reserved).is_some(), "this node is already filled in");
        self.define(reserved, kind, true, operands);
    }

    pub(crate) fn unique(&mut self, kind: Kind, operands: &[Operand]) -> Node {
        let (node, start) = (self.placeholder(), self.operands.len());
        self.define(node, kind, false, operands);
        let found = self.intern(node);
        if found != node {
            self.entries.pop();
            self.operands.truncate(start);
        }
        found
    }

    pub(crate) fn distinct(&mut self, kind: Kind, operands: &[Operand]) -> Node {
        let node = self.placeholder();
        self.define(node, kind, true, operands);
        node
    }

    pub(crate) fn placeholder(&mut self) -> Node {
        self.entries.push(Entry { kind: Kind::Tuple, state: State::Reserved, start: 0, length: 0 });
        Node::at(self.entries.len() - 1)
    }

    /// Gives a placeholder its content. Unless it is distinct, it awaits [`settle`](Self::settle).
    pub(crate) fn define(&mut self, node: Node, kind: Kind, distinct: bool, operands: &[Operand]) {
        let defaults = operands.iter().rev().take_while(|&&operand| operand == Operand::Null);
        let length = operands.len() - if kind.fields().is_empty() { 0 } else { defaults.count() };
        let start = u32::try_from(self.operands.len()).expect("offsets have 32 bits");
        self.operands.extend(&operands[..length]);
        let state = if distinct { State::Distinct } else { State::Draft };
        self.entries[node.index()] = Entry { kind, state, start, length: length as u32 };
    }

    /// Hash-conses a draft, and gives the node that has its content.
    pub(super) fn intern(&mut self, node: Node) -> Node {
        self.update_operands(node);
        let (entries, operands) = (&self.entries, &self.operands);
        let content = |node: Node| {
            let entry = entries[node.index()];
            (entry.kind, &operands[entry.range()])
        };
        let hash = FxBuildHasher.hash_one(content(node));
        let is_same = |&(other_hash, other): &(u64, Node)| {
            other_hash == hash && content(other) == content(node)
        };
        let found = self.uniqued.entry(hash, is_same, |known| known.0).or_insert((hash, node));
        let found = found.get().1;
        self.entries[node.index()].state = State::Unique;
        self.canonical(found)
    }

    /// Replaces each operand that turned out to be another node by that node.
    pub(super) fn update_operands(&mut self, node: Node) {
        for index in self.entries[node.index()].range() {
            if let Operand::Node(operand) = self.operands[index] {
                self.operands[index] = self.canonical(operand).into();
            }
        }
    }

    /// The number of ids so far.
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The ids from the `first` on.
    pub(crate) fn nodes_from(&self, first: usize) -> impl Iterator<Item = Node> + use<> {
        (first..self.len()).map(Node::at)
    }

    /// The one id of a node. A reader hands out ids before it knows which of them are the same.
    pub fn canonical(&self, mut node: Node) -> Node {
        while let State::Same(other) = self.entries[node.index()].state {
            node = other;
        }
        node
    }

    fn entry(&self, node: Node) -> Entry {
        self.entries[self.canonical(node).index()]
    }

    /// What a node is; nothing if it is only reserved.
    pub fn kind(&self, node: Node) -> Option<Kind> {
        let Entry { kind, state, .. } = self.entry(node);
        (state != State::Reserved).then_some(kind)
    }

    /// Whether a node equals only itself.
    pub fn is_distinct(&self, node: Node) -> bool {
        self.entry(node).state == State::Distinct
    }

    /// Whether a node was unrolled for MLIR 22, and so holds its identity past its fields.
    pub(crate) fn is_unrolled(&self, node: Node) -> bool {
        let fields = self.entry(node).kind.fields().len();
        fields > 0 && self.operands(node).len() > fields
    }

    /// The elements of a tuple. For a debug-info node see [`field`](Self::field).
    pub fn operands(&self, node: Node) -> &[Operand] {
        &self.operands[self.entry(node).range()]
    }

    /// The nodes that a node refers to.
    pub fn children(&self, node: Node) -> impl DoubleEndedIterator<Item = Node> {
        self.operands(node).iter().filter_map(|operand| Some(self.canonical(operand.node()?)))
    }

    /// The field that LLVM's text calls `name`; null if it is at its default or there is none.
    pub fn field(&self, node: Node, name: &str) -> Operand {
        let position = self.entry(node).kind.position(name);
        position.and_then(|at| self.operands(node).get(at).copied()).unwrap_or_default()
    }

    /// The string in the field `name`, which is empty if there is none.
    pub fn text_field(&self, node: Node, name: &str) -> &[u8] {
        if let Operand::Text(text) = self.field(node, name) { self.bytes(text) } else { &[] }
    }
}
