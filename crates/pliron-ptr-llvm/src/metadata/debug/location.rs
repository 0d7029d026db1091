//! An op's `!dbg` is part of its location, so it goes wherever a pass takes that.
//!
//! It has two forms. `fused<#node>[]` is exactly that `DILocation` or `DISubprogram`. MLIR's form is
//! a tree of positions, call sites and `fused<#scope>[...]`, which counts only in a function whose
//! own location is `fused<#subprogram>[position]`.

use pliron_ptr::flow::SourcePosition;
use pliron_ptr_syntax::location::{stated, with_stated};

use crate::metadata::schema::Class;
use crate::metadata::{Kind, Node, NodeAttr, Operand, Store};
use crate::prelude::*;

attach!(NodeAttr => SourcePosition(source_position));

/// The position that `op` has in LLVM IR, unless that is line 0.
fn source_position(ctx: &Context, op: Ptr<Operation>) -> Option<String> {
    let mut around = std::iter::successors(Some(op), |op| op.deref(ctx).get_parent_op(ctx));
    let function = around.find(|&op| Function::of(ctx, op).is_some())?;
    let subprogram = Subprogram::of(ctx, function);
    let of_op = || Subprogram::location(subprogram, ctx, op.deref(ctx).loc());
    let node = if op == function { subprogram?.node } else { of_op()? };
    let store = Store::of(ctx);
    let (file, line, column) = position(&store, node);
    let column = if column == 0 { String::new() } else { format!(":{column}") };
    let file = String::from_utf8_lossy(file).replace(char::is_control, "?");
    (line != 0).then(|| format!("{file}:{line}{column}"))
}

/// The location of an op that stands `here` in a text and has the `!dbg` `node`.
pub fn at(here: Location, node: Node) -> Location {
    at_place(here, fused(node, Vec::new()))
}

fn at_place(here: Location, stated: Location) -> Location {
    if here.is_unknown() || here == stated { stated } else { with_stated(here, stated) }
}

pub(crate) fn fused(node: Node, locations: Vec<Location>) -> Location {
    Location::Fused { metadata: Some(NodeAttr(node).into()), locations }
}

/// Replaces an op's `loc(...)`. Diagnostics still show its position in the input file.
pub(crate) fn restate(ctx: &Context, op: Ptr<Operation>, new: impl FnOnce(&Location) -> Location) {
    let old = op.deref(ctx).loc().clone();
    let new = at_place(place_in_text(&old), new(stated(&old)));
    op.deref_mut(ctx).set_loc(new);
}

/// Gives an op its `DILocation`, or a function its `DISubprogram`.
pub fn locate(ctx: &Context, op: Ptr<Operation>, node: impl Into<Node>) {
    let here = place_in_text(op.deref(ctx).loc());
    op.deref_mut(ctx).set_loc(at(here, node.into()));
}

/// What a diagnostic shows of a location.
fn place_in_text(location: &Location) -> Location {
    match location {
        Location::SrcPos { .. } => location.clone(),
        Location::Fused { locations, .. } => {
            locations.first().map_or(Location::Unknown, place_in_text)
        }
        _ => Location::Unknown,
    }
}

/// The file, line and column of a `DILocation` or `DISubprogram`.
pub(crate) fn position(store: &Store, node: Node) -> (&[u8], u64, u64) {
    let scope =
        store.field(node, "scope").node().filter(|_| store.kind(node) == Some(Kind::Location));
    let file = store.field(scope.unwrap_or(node), "file").node();
    let file = file.map_or(&[][..], |file| store.text_field(file, "filename"));
    (file, store.field(node, "line").number(), store.field(node, "column").number())
}

/// The `DISubprogram` of a function.
#[derive(Clone, Copy)]
pub(crate) struct Subprogram {
    pub(crate) node: Node,
    /// Whether plain positions in the function are those of its source.
    pub(crate) has_positions: bool,
}

impl Subprogram {
    pub(crate) fn of(ctx: &Context, function: Ptr<Operation>) -> Option<Self> {
        Self::find(ctx, function.deref(ctx).loc())
    }

    fn find(ctx: &Context, location: &Location) -> Option<Self> {
        match location {
            Location::Fused { metadata, locations } => {
                let node = metadata.as_ref().and_then(|attr| NodeAttr::node_of(&**attr));
                let is_one =
                    |&node: &Node| Store::of(ctx).kind(node).is_none_or(|k| k == Kind::Subprogram);
                let own = node
                    .filter(is_one)
                    .map(|node| Self { node, has_positions: !locations.is_empty() });
                own.or_else(|| locations.iter().find_map(|part| Self::find(ctx, part)))
            }
            Location::Named { child_loc: inner, .. } | Location::CallSite { callee: inner, .. } => {
                Self::find(ctx, inner)
            }
            Location::SrcPos { .. } | Location::Unknown => None,
        }
    }

    /// The `DILocation` of an op. Inlined code may have one in a function with no subprogram.
    pub(crate) fn location(own: Option<Self>, ctx: &Context, location: &Location) -> Option<Node> {
        let scope = own.filter(|own| own.has_positions).map(|own| own.node);
        let is_plain = matches!(location, Location::SrcPos { .. } | Location::Unknown);
        if is_plain && scope.is_none() {
            return None;
        }
        translate(&mut Store::of_mut(ctx), location, scope, None)
    }

    /// Line 0 of the function, for an op that must have a location.
    pub(crate) fn line_zero(self, ctx: &Context) -> Node {
        node(&mut Store::of_mut(ctx), (0, 0), self.node, None)
    }
}

/// A `DILocation`. As in LLVM, a column that needs more than 16 bits is left out.
pub(super) fn node(
    store: &mut Store,
    at: (u64, u64),
    scope: Node,
    inlined_at: Option<Node>,
) -> Node {
    let number = |number| if number == 0 { Operand::Null } else { Operand::Number(number) };
    let column = if at.1 > u16::MAX.into() { 0 } else { at.1 };
    store.unique(Kind::Location, &[number(at.0), number(column), scope.into(), inlined_at.into()])
}

fn translate(
    store: &mut Store,
    location: &Location,
    scope: Option<Node>,
    inlined_at: Option<Node>,
) -> Option<Node> {
    match stated(location) {
        Location::Unknown => None,
        Location::SrcPos { pos, .. } => {
            let at = (pos.line.cast_unsigned().into(), pos.column.cast_unsigned().into());
            Some(node(store, at, scope?, inlined_at))
        }
        Location::Named { child_loc, .. } => translate(store, child_loc, scope, inlined_at),
        Location::CallSite { callee, caller } => {
            let caller = translate(store, caller, scope, inlined_at).or(inlined_at)?;
            translate(store, callee, None, Some(caller)).or(Some(caller))
        }
        Location::Fused { metadata, locations } => {
            let own = metadata.as_ref().and_then(|attr| NodeAttr::node_of(&**attr));
            let inner = match own.map(|own| store.kind(own)) {
                Some(Some(Kind::Location) | None) => return own,
                Some(Some(kind)) if Class::LocalScope.admits(kind) => own,
                _ => scope,
            };
            if let (Some(own), []) = (own.filter(|_| inner == own), &locations[..]) {
                return Some(node(store, (0, 0), own, inlined_at));
            }
            // A range has its own mark, and stands for its start.
            let parts = pliron_ptr_syntax::location::range_start(stated(location));
            let parts = parts.map_or(&locations[..], std::slice::from_ref);
            let nodes: Vec<_> =
                parts.iter().filter_map(|part| translate(store, part, inner, inlined_at)).collect();
            nodes.into_iter().reduce(|a, b| merged(store, a, b, inner, inlined_at))
        }
    }
}

/// What two locations have in common.
fn merged(
    store: &mut Store,
    a: Node,
    b: Node,
    scope: Option<Node>,
    inlined_at: Option<Node>,
) -> Node {
    let shared = |name| Some(store.field(a, name)).filter(|&own| own == store.field(b, name));
    match (shared("scope").and_then(Operand::node), shared("inlinedAt"), scope) {
        (Some(scope), Some(inlined_at), _) => {
            let line = shared("line").unwrap_or_default().number();
            let column = shared("column").filter(|_| line != 0).unwrap_or_default().number();
            node(store, (line, column), scope, inlined_at.node())
        }
        (_, _, Some(scope)) => node(store, (0, 0), scope, inlined_at),
        _ => a,
    }
}
