//! Gives each node an alias, and defines it after those that it uses.

use pliron_ptr_syntax::builtin::DistinctAttr;

use super::syntax::{self, Header};
use crate::metadata::debug;
use crate::metadata::schema::Form;
use crate::metadata::{Kind, Node, NodeAttr, Operand, Store};
use crate::prelude::*;

/// The longest list that is written out again at each of its uses.
const SHORT_LIST: usize = 16;

#[derive(Clone, Copy)]
struct Alias {
    kind: Kind,
    number: usize,
}

impl Alias {
    fn write(self, p: &mut Printer<'_>) {
        let name = self.kind.mlir_name();
        p.text("#").text(name.split_once('.').map_or(name, |(_, short)| short));
        if self.number > 0 {
            p.number(self.number as u64);
        }
    }
}

#[derive(Default)]
pub(super) struct Aliases {
    defined: FxHashMap<Node, Alias>,
    /// The self references of the nodes that were used before their definition.
    selves: FxHashMap<Node, (Alias, DistinctAttr)>,
    /// The nodes that lead to a self reference.
    cyclic: FxHashSet<Node>,
    visits: FxHashMap<Node, u8>,
    counts: FxHashMap<Kind, usize>,
    /// The one node in which each long list is written out.
    owners: FxHashMap<Node, Node>,
    /// What the nodes hold that are distinct with no `id`. A second of the same needs one.
    contents: FxHashSet<(Kind, Vec<Operand>)>,
}

/// Writes the alias of `node`, and its definition if this is the first use.
pub(super) fn reference(p: &mut Printer<'_>, node: Node) {
    let store = &*Store::of(p.ctx);
    let node = store.canonical(node);
    if store.kind(node) == Some(Kind::Expression) {
        return syntax::expression(p, store.operands(node));
    } else if !p.has_aliases() {
        p.text("#ptr.undefined_node<").number(node.index() as u64).text(">");
        return;
    }
    let mut aliases: Aliases = std::mem::take(p.options.extensions.get_or_default());
    aliases.define_all(p, store, node);
    aliases.write(p, node);
    *p.options.extensions.get_or_default() = aliases;
}

/// Writes a `DILocation` with its position beside it, for people to read.
pub(super) fn location(attr: &dyn Attribute, p: &mut Printer<'_>) -> bool {
    let store = &*Store::of(p.ctx);
    let node = NodeAttr::node_of(attr).filter(|&node| store.kind(node) == Some(Kind::Location));
    let Some((file, line, column)) = node.map(|node| debug::position(store, node)) else {
        return false;
    };
    p.text("fused<").attribute(attr).text(">[").string(file);
    p.text(":").number(line).text(":").number(column).text("]");
    true
}

impl Aliases {
    fn define_all(&mut self, p: &mut Printer<'_>, store: &Store, root: Node) {
        let mut stack =
            Vec::from_iter((!self.defined.contains_key(&root)).then_some((root, false)));
        while let Some((node, is_leaving)) = stack.pop() {
            if self.defined.contains_key(&node) {
                continue;
            } else if is_leaving {
                self.define(p, store, node);
                continue;
            }
            // Going once more through a pointer or member cuts its cycle at the struct instead.
            let is_anchor = store.is_distinct(node)
                || matches!(store.kind(node), Some(Kind::CompositeType | Kind::Subprogram));
            let visits = self.visits.entry(node).or_default();
            if *visits < if is_anchor { 1 } else { 2 } {
                *visits += 1;
                stack.push((node, true));
                stack.extend(self.uses(store, node).into_iter().rev().map(|used| (used, false)));
            }
        }
    }

    /// The nodes whose aliases the text of `node` holds.
    fn uses(&mut self, store: &Store, node: Node) -> Vec<Node> {
        let fields = store.kind(node).map_or(&[][..], Kind::fields);
        let mut uses = Vec::new();
        for (position, operand) in store.operands(node).iter().enumerate() {
            let Some(used) = operand.node().map(|used| store.canonical(used)) else { continue };
            let is_list =
                fields.get(position).is_some_and(|field| matches!(field.form, Form::List(_)));
            if is_list && store.operands(used).len() > SHORT_LIST {
                self.owners.entry(used).or_insert(node);
            }
            if is_list && self.is_written_out(store, node, used) {
                uses.extend(store.children(used));
            } else {
                uses.push(used);
            }
        }
        uses.retain(|&used| store.kind(used) != Some(Kind::Expression));
        uses
    }

    fn new_alias(&mut self, kind: Kind) -> Alias {
        let count = self.counts.entry(kind).or_default();
        *count += 1;
        Alias { kind, number: *count - 1 }
    }

    fn define_self(&mut self, p: &mut Printer<'_>, store: &Store, node: Node) -> Alias {
        let kind = store.kind(node).unwrap_or(Kind::Tuple);
        let (alias, id) = (self.new_alias(kind), DistinctAttr::new(None));
        p.define_alias(|p| {
            alias.write(p);
            p.text(" = #").text(kind.mlir_name());
            p.text("<recId = ").attribute(&id).text(", isRecSelf = true>");
        });
        self.selves.insert(node, (alias, id));
        alias
    }

    fn define(&mut self, p: &mut Printer<'_>, store: &Store, node: Node) {
        let Some(kind) = store.kind(node) else {
            // An id that was never filled in stays undefined, which no reader accepts.
            let alias = self.define_self(p, store, node);
            self.defined.insert(node, alias);
            return;
        };
        for used in self.uses(store, node) {
            if !self.defined.contains_key(&used) && !self.selves.contains_key(&used) {
                self.define_self(p, store, used);
                self.cyclic.insert(used);
            }
            if self.cyclic.contains(&used) {
                self.cyclic.insert(node);
            }
        }
        let header = Header::stored(store, node).unwrap_or_else(|| self.header(store, node, kind));
        let alias = self.new_alias(kind);
        p.define_alias(|p| {
            alias.write(p);
            syntax::node(p.text(" = "), store, node, &header, self);
        });
        self.defined.insert(node, alias);
    }

    /// The reader merges what looks alike, so this gives an id to all that it might mistake.
    fn header(&mut self, store: &Store, node: Node, kind: Kind) -> Header {
        let (operands, is_distinct) = (store.operands(node), store.is_distinct(node));
        let is_implied = kind.is_distinct(operands);
        let needs_id = is_distinct
            && (!is_implied
                || matches!(kind, Kind::CompileUnit | Kind::Subprogram | Kind::AssignId)
                || !self.contents.insert((kind, operands.to_vec())));
        let is_recursive = matches!(kind, Kind::CompositeType | Kind::Subprogram);
        let recursion = self.selves.get(&node).map(|(_, id)| id.clone());
        let has_id = needs_id || recursion.is_some() && !is_recursive;
        let needs_recursion = is_recursive && !has_id && self.cyclic.contains(&node);
        Header {
            recursion: recursion
                .or(needs_recursion.then(|| DistinctAttr::new(None)))
                .map(Into::into),
            id: has_id.then(|| DistinctAttr::new(None).into()),
            is_uniqued: (is_implied || has_id) && !is_distinct,
            ..Header::default()
        }
    }

    /// Writes the alias of a node, or of its self reference until it is defined.
    pub(super) fn write(&self, p: &mut Printer<'_>, node: Node) {
        self.defined.get(&node).unwrap_or_else(|| &self.selves[&node].0).write(p);
    }

    /// Whether `user` holds the elements of `list` instead of its alias.
    pub(super) fn is_written_out(&self, store: &Store, user: Node, list: Node) -> bool {
        store.kind(list) == Some(Kind::Tuple)
            && !store.is_distinct(list)
            && self.owners.get(&list).is_none_or(|&owner| owner == user)
    }
}
