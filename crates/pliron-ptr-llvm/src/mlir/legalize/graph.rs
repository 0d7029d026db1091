//! Copies a graph of nodes into trees, whose leaves refer back to an enclosing type or subprogram.
//!
//! It is a depth-first walk with an explicit stack. A back edge becomes a self reference, and a
//! finished tree is reused for as long as the nodes that it refers back to are on the stack. For
//! `A -> B -> A`, `A` becomes `A(B(self A))`, and `B` on its own becomes `B(A(self B))`.

use pliron_ptr_syntax::builtin::DistinctAttr;

use super::Losses;
use super::fields::{Parts, unspellable};
use crate::metadata::{Kind, Node, Operand, Store};
use crate::prelude::*;

/// How many copies of nodes, past the first of each, unrolling may make.
pub const MOST_COPIES: usize = 200_000;

#[derive(Clone, Default)]
struct Tree {
    /// Nothing if MLIR 22 cannot spell the node.
    root: Option<Node>,
    /// The depths of the enclosing nodes that it refers back to, in order.
    open: Vec<usize>,
}

struct Frame {
    node: Node,
    parts: Parts,
    /// The trees for the first of `parts.children`.
    trees: Vec<Option<Node>>,
    open: Vec<usize>,
    /// The nodes whose trees hold only as long as this one encloses them.
    dependents: Vec<Node>,
}

#[derive(Default)]
pub(super) struct Graph {
    pub(super) losses: Losses,
    trees: FxHashMap<Node, Tree>,
    seen: FxHashSet<Node>,
    copies: usize,
    /// A node's `recId` (false) and `id` (true).
    ids: FxHashMap<(Node, bool), Operand>,
}

impl Graph {
    pub(super) fn unroll(
        &mut self,
        ctx: &Context,
        target: &Target,
        root: Node,
    ) -> Result<Option<Node>> {
        let store = &mut *Store::of_mut(ctx);
        let (mut stack, mut depths) = (Vec::<Frame>::new(), FxHashMap::default());
        let mut next = Some(store.canonical(root));
        loop {
            let tree = if let Some(node) = next {
                if let Some(&depth) = depths.get(&node) {
                    let identity = [self.id(store, node, false), Operand::Null, Operand::Number(1)];
                    let kind = store.kind(node).expect("it is being copied");
                    let operands =
                        [&vec![Operand::Null; kind.fields().len()], &identity[..]].concat();
                    Some(Tree { root: Some(store.unique(kind, &operands)), open: vec![depth] })
                } else if let Some(known) = self.trees.get(&node) {
                    Some(known.clone())
                } else if let Some(what) = unspellable(store, node) {
                    self.losses.add(what.into());
                    Some(Tree::default())
                } else if store.kind(node) == Some(Kind::Expression) || store.is_unrolled(node) {
                    Some(Tree { root: Some(node), open: Vec::new() })
                } else {
                    let parts = Parts::of(ctx, store, target, node, &mut self.losses)?;
                    self.copies += usize::from(!self.seen.insert(node));
                    if self.copies > MOST_COPIES {
                        return Err(too_large(store, &stack, node));
                    } else if matches!(parts.kind, Kind::CompositeType | Kind::Subprogram) {
                        depths.insert(node, stack.len());
                    }
                    let (trees, open, dependents) = Default::default();
                    stack.push(Frame { node, parts, trees, open, dependents });
                    None
                }
            } else {
                let frame = stack.pop().expect("only a frame has no next child");
                depths.remove(&frame.node);
                Some(self.finish(store, frame, &mut stack))
            };
            let Some(frame) = stack.last_mut() else { return Ok(tree.and_then(|tree| tree.root)) };
            if let Some(Tree { root, open }) = tree {
                frame.trees.push(root);
                if !open.is_empty() {
                    frame.open.extend(open);
                    frame.open.sort();
                    frame.open.dedup();
                }
            }
            next = frame.parts.children.get(frame.trees.len()).copied();
        }
    }

    fn finish(&mut self, store: &mut Store, frame: Frame, stack: &mut [Frame]) -> Tree {
        let Frame { node, parts, trees, mut open, dependents } = frame;
        for dependent in &dependents {
            self.trees.remove(dependent);
        }
        let is_recursive = open.pop_if(|depth| *depth == stack.len()).is_some();
        let has_id =
            store.is_distinct(node) && matches!(parts.kind, Kind::CompileUnit | Kind::Subprogram);
        let [recursion, id] = [(is_recursive, false), (has_id, true)]
            .map(|(has, is_id)| if has { self.id(store, node, is_id) } else { Operand::Null });
        let root = parts.build(store, trees, [recursion, id, Operand::Number(0)], &mut self.losses);
        if let Some(&depth) = open.last() {
            stack[depth].dependents.push(node);
        }
        self.trees.entry(node).insert_entry(Tree { root, open }).get().clone()
    }

    fn id(&mut self, store: &mut Store, node: Node, is_id: bool) -> Operand {
        let new = || store.constant(DistinctAttr::new(None).into());
        *self.ids.entry((node, is_id)).or_insert_with(new)
    }
}

fn too_large(store: &Store, stack: &[Frame], node: Node) -> Diagnostic {
    let mut types = stack.iter().filter(|frame| frame.parts.kind == Kind::CompositeType);
    let cause = match types.next() {
        Some(first) => format!(
            "{} and at least {} more types lead to one another, and MLIR 22 wants a copy of a type \
             for each path to it",
            store.describe(first.node),
            types.count()
        ),
        None => {
            format!("{} is in a cycle with no composite type or subprogram", store.describe(node))
        }
    };
    error!("unrolling the debug info needs more than the limit of {MOST_COPIES} copies: {cause}")
        .of_kind(ErrorKind::Limit(MOST_COPIES as u64))
        .with_help("leave out `--unroll-debug-info`: our own text has each node once")
}
