//! Turns the terms of a text into a graph in which each node exists once.
//!
//! MLIR 22 writes a cycle as a tree whose leaves refer back to an enclosing `recId`, so a type
//! comes as many copies, with the `recId` or without. All definitions of one `recId` are first
//! taken to be one type, and terms that nothing tells apart are merged. Only where that proves
//! wrong is each self reference bound to the definition that encloses it.

use std::collections::hash_map::Entry;

use pliron_ptr_syntax::builtin::DistinctAttr;

use super::partition::{self, Edges};
use crate::metadata::{Kind, Node, Operand, Store};
use crate::prelude::*;

/// What makes a term itself, beside its content.
#[derive(Default)]
pub(super) struct Identity {
    pub(super) recursion: Option<DistinctAttr>,
    pub(super) id: Option<DistinctAttr>,
    pub(super) is_distinct: bool,
}

struct Term {
    node: Node,
    kind: Kind,
    offset: usize,
    identity: Identity,
    is_self: bool,
}

/// The terms so far, each after those in it.
#[derive(Default)]
pub(super) struct Terms {
    all: Vec<Term>,
    selves: FxHashMap<DistinctAttr, Node>,
}

impl Terms {
    pub(super) fn add(
        p: &mut Parser<'_>,
        kind: Kind,
        identity: Identity,
        operands: &[Operand],
        offset: usize,
    ) -> Node {
        let mut store = Store::of_mut(p.ctx);
        let node = store.placeholder();
        store.define(node, kind, identity.is_distinct, operands);
        drop(store);
        Self::push(p, Term { node, kind, offset, identity, is_self: false });
        node
    }

    pub(super) fn self_reference(
        p: &mut Parser<'_>,
        kind: Kind,
        recursion: DistinctAttr,
        offset: usize,
    ) -> Node {
        let selves = &mut p.options.extensions.get_or_default::<Self>().selves;
        match selves.entry(recursion.clone()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let node = *new.insert(Store::of_mut(p.ctx).placeholder());
                let identity = Identity { recursion: Some(recursion), ..Identity::default() };
                Self::push(p, Term { node, kind, offset, identity, is_self: true });
                node
            }
        }
    }

    fn push(p: &mut Parser<'_>, term: Term) {
        let all = &mut p.options.extensions.get_or_default::<Self>().all;
        all.push(term);
        if all.len() == 1 {
            p.when_done(|p| {
                let Self { all, .. } = std::mem::take(p.options.extensions.get_or_default());
                let merged = merge(&mut Store::of_mut(p.ctx), &all);
                merged.map_err(|(term, problem)| p.place(all[term].offset, problem))
            });
        }
    }
}

/// A term at fault, and why.
type Failure = (usize, Diagnostic);

/// The first vertices are the terms; any others are copies of them.
#[derive(Clone)]
struct Graph<'a> {
    terms: &'a [Term],
    origins: Vec<usize>,
    edges: Vec<Edges>,
}

fn merge(store: &mut Store, terms: &[Term]) -> Result<(), Failure> {
    let first = terms[0].node.index();
    let mut vertices = vec![None; store.len() - first];
    terms.iter().zip(0..).for_each(|(term, at)| vertices[term.node.index() - first] = Some(at));
    let vertex = |operand: &Operand| *vertices.get(operand.node()?.index().checked_sub(first)?)?;
    let edges =
        terms.iter().map(|term| store.operands(term.node).iter().filter_map(vertex).collect());
    let read = Graph { terms, origins: (0..terms.len()).collect(), edges: edges.collect() };
    let labels = numbered(terms.iter().map(|term| {
        let own = |operand: &Operand| Some(*operand).filter(|operand| vertex(operand).is_none());
        let content: Vec<_> = store.operands(term.node).iter().map(own).collect();
        let Identity { recursion, id, is_distinct } = &term.identity;
        (term.kind, *is_distinct, id, recursion.as_ref().filter(|_| term.is_self), content)
    }));

    let (mut scoped, mut budget) = (Ids::default(), (1 << 20) + 64 * terms.len());
    let (graph, bound, classes) = loop {
        let mut graph = read.clone();
        graph.bind_by_scope(&scoped, &mut budget)?;
        let bound = graph.bind_by_id(&scoped)?;
        let labels: Vec<_> = graph.origins.iter().map(|&term| labels[term]).collect();
        let classes = partition::classes(&labels, &graph.edges);
        let (before, mut class_of) = (scoped.len(), FxHashMap::default());
        for (vertex, recursion) in graph.definitions() {
            if *class_of.entry(recursion).or_insert(classes[vertex]) != classes[vertex] {
                scoped.insert(recursion);
            }
        }
        if scoped.len() == before {
            let classes = graph.keep_ids_apart(classes);
            break (graph, bound, classes);
        }
    };

    let mut firsts = vec![None; bound.len()];
    let leaders: Vec<_> =
        bound.iter().map(|&vertex| *firsts[classes[vertex]].get_or_insert(vertex)).collect();
    let mut nodes: Vec<_> = terms.iter().map(|term| term.node).collect();
    nodes.resize_with(leaders.len(), || store.placeholder());
    // Copies come first here, while the terms that they copy still have their own content.
    for (at, &node) in nodes.iter().enumerate().rev() {
        let term = &terms[graph.origins[at]];
        if leaders[at] != at {
            store.forward(node, nodes[leaders[at]]);
        } else if !term.is_self && (at >= terms.len() || graph.edges[at] != read.edges[at]) {
            let mut targets = graph.edges[at].iter().map(|&target| nodes[target]);
            let mut operands = store.operands(term.node).to_vec();
            for operand in operands.iter_mut().filter(|operand| vertex(operand).is_some()) {
                *operand = targets.next().into();
            }
            store.define(node, term.kind, term.identity.is_distinct, &operands);
        }
    }
    store.settle(first);
    let mut merged = terms.iter().enumerate().filter(|&(at, _)| leaders[at] == at);
    merged.try_for_each(|(at, term)| store.check(term.node).map_err(|problem| (at, problem)))
}

/// A number for each item, the same for equal ones.
fn numbered<T: Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<usize> {
    let mut numbers = FxHashMap::default();
    items.enumerate().map(|(at, item)| *numbers.entry(item).or_insert(at)).collect()
}

type Ids<'a> = FxHashSet<&'a DistinctAttr>;

impl<'a> Graph<'a> {
    fn term(&self, vertex: usize) -> &'a Term {
        &self.terms[self.origins[vertex]]
    }

    /// The vertices that define a `recId`.
    fn definitions(&self) -> impl Iterator<Item = (usize, &'a DistinctAttr)> {
        (0..self.edges.len())
            .filter(|&vertex| !self.term(vertex).is_self)
            .filter_map(|vertex| Some((vertex, self.term(vertex).identity.recursion.as_ref()?)))
    }

    /// Points the self references that are not `scoped` at the first definition of their id, and
    /// gives the vertex that each stands for.
    fn bind_by_id(&mut self, scoped: &Ids<'a>) -> Result<Vec<usize>, Failure> {
        let mut firsts = FxHashMap::default();
        for (vertex, id) in self.definitions() {
            firsts.entry(id).or_insert(vertex);
        }
        let mut bound: Vec<_> = (0..self.edges.len()).collect();
        for (at, term) in self.terms.iter().enumerate().filter(|(_, term)| term.is_self) {
            let id = term.identity.recursion.as_ref().expect("a self reference has an id");
            let name = term.kind.mlir_name();
            let first = firsts.get(id).filter(|&&first| self.term(first).kind == term.kind);
            let first = first.ok_or_else(|| (at, error!("no `#{name}` defines this `recId`")))?;
            if !scoped.contains(id) {
                bound[at] = *first;
            }
        }
        self.edges.iter_mut().flatten().for_each(|target| *target = bound[*target]);
        Ok(bound)
    }

    /// Gives each definition of a `scoped` id its own copy of all that leads to a self reference.
    fn bind_by_scope(&mut self, scoped: &Ids<'a>, budget: &mut usize) -> Result<(), Failure> {
        let definitions: Vec<_> =
            self.definitions().filter(|(_, id)| scoped.contains(id)).collect();
        let mut work = self.edges.len();
        for (definition, id) in definitions {
            let mut users = FxHashMap::from_iter([(definition, Vec::new())]);
            let (mut stack, mut copied) = (vec![definition], Vec::new());
            while let Some(vertex) = stack.pop() {
                let term = self.term(vertex);
                if term.is_self && term.identity.recursion.as_ref() == Some(id) {
                    copied.push(vertex);
                }
                work += self.edges[vertex].len();
                for &target in &self.edges[vertex] {
                    if !users.contains_key(&target) {
                        stack.push(target);
                    }
                    users.entry(target).or_default().push(vertex);
                }
            }
            *budget = budget.checked_sub(std::mem::take(&mut work)).ok_or_else(|| {
                let problem =
                    error!("too many types that differ share their `recId`s to tell apart");
                (definition, problem.with_help("give each type a `recId` of its own"))
            })?;
            let mut copies: FxHashMap<_, _> =
                copied.iter().chain([&definition]).map(|&vertex| (vertex, definition)).collect();
            let first_copy = self.edges.len();
            while let Some(vertex) = copied.pop() {
                for &user in &users[&vertex] {
                    copies.entry(user).or_insert_with(|| {
                        copied.push(user);
                        self.origins.push(self.origins[user]);
                        self.edges.push(self.edges[user].clone());
                        self.edges.len() - 1
                    });
                }
            }
            for vertex in (first_copy..self.edges.len()).chain([definition]) {
                for target in &mut self.edges[vertex] {
                    *target = copies.get(target).copied().unwrap_or(*target);
                }
            }
        }
        Ok(())
    }

    /// Splits the classes that hold several `recId`s: types may look alike and yet be two.
    fn keep_ids_apart(&self, classes: Vec<usize>) -> Vec<usize> {
        let (mut ids, mut mixed) = (FxHashMap::default(), FxHashSet::default());
        for (vertex, id) in self.definitions() {
            if *ids.entry(classes[vertex]).or_insert(id) != id {
                mixed.insert(classes[vertex]);
            }
        }
        if mixed.is_empty() {
            return classes;
        }
        let labels = numbered(classes.iter().enumerate().map(|(vertex, class)| {
            (class, self.term(vertex).identity.recursion.as_ref().filter(|_| mixed.contains(class)))
        }));
        partition::classes(&labels, &self.edges)
    }
}
