//! Finds ids that were never filled in, and fields that hold the wrong kind of node.

use std::any::Any;

use pliron::attribute::Attribute;
use pliron::builtin::attributes::VecAttr;
use pliron::builtin::ops::ModuleOp;
use pliron::context::{Context, Ptr};
use pliron::location::Location;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron_ptr::verify::ModuleRule;
use pliron_ptr_syntax::builtin::DictionaryAttr;
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::location::{ARGUMENT_LOCATIONS_KEY, ArgumentLocationsAttr, stated};
use pliron_ptr_syntax::{Diagnostic, Result, attach, bail, ensure, error};
use rustc_hash::FxHashSet;

use super::schema::{Class, Form, names};
use super::{Kind, Node, NodeAttr, Operand, Store};

impl Store {
    /// Checks a node's own operands. One that is only reserved passes for anything.
    pub(crate) fn check(&self, node: Node) -> Result<()> {
        let Some(kind) = self.kind(node) else { return Ok(()) };
        let (fields, operands) = (kind.fields(), self.operands(node));
        if kind == Kind::Expression {
            return names::operations(operands).map(drop);
        }
        if fields.is_empty() {
            let is_bare = |operand: &Operand| matches!(operand, Operand::Number(_));
            ensure!(!operands.iter().any(is_bare), "a tuple cannot hold a number with no type");
            let is_list = |child| self.kind(child) == Some(Kind::Each);
            ensure!(!self.children(node).any(is_list), "a tuple cannot hold a {}", Kind::Each);
            return Ok(());
        }
        if operands.len() > fields.len() {
            // It was unrolled, and a self reference has no fields.
            return Ok(());
        }
        for (position, field) in fields.iter().enumerate() {
            let class = match field.form {
                Form::Node(class) => class,
                Form::List(_) => Class::Only(Kind::Tuple),
                Form::Size | Form::Bound => Class::Any,
                _ => continue,
            };
            let found = match operands.get(position).copied().unwrap_or_default() {
                Operand::Null if !matches!(class, Class::LocalScope) => continue,
                Operand::Null => "null".to_owned(),
                Operand::Node(child) => match self.kind(child) {
                    Some(found) if !class.admits(found) => format!("a {found}"),
                    _ => continue,
                },
                _ if matches!(class, Class::Any) => continue,
                _ => "a constant".to_owned(),
            };
            let (name, wanted) = (field.name, class.noun());
            bail!("`{name}` of {} must be {wanted}, but is {found}", self.describe(node));
        }
        Ok(())
    }

    /// LLVM follows these links with no guard. `ending` has the nodes whose links are known to end.
    fn check_nesting(&self, node: Node, ending: &mut FxHashSet<Node>) -> Result<()> {
        let outer = |&node: &Node| {
            let link = match self.kind(node)? {
                Kind::LexicalBlock | Kind::LexicalBlockFile | Kind::Namespace => "scope",
                Kind::Location => "inlinedAt",
                _ => return None,
            };
            Some(self.canonical(self.field(node, link).node()?))
        };
        let chain = std::iter::successors(outer(&node), outer);
        let unknown: Vec<_> =
            chain.take_while(|node| !ending.contains(node)).take(self.len()).collect();
        ensure!(
            unknown.len() < self.len(),
            "{} lies in a scope that lies in itself",
            self.describe(node)
        );
        ending.extend(unknown);
        Ok(())
    }

    /// Such as `the DIDerivedType "next"`.
    pub(crate) fn describe(&self, node: Node) -> String {
        let kind = self.kind(node).unwrap_or(Kind::Tuple);
        match self.text_field(node, "name") {
            [] => format!("a {kind}"),
            name => format!("the {kind} {:?}", String::from_utf8_lossy(name)),
        }
    }

    /// `path` leads from an op to the node that was never filled in.
    fn unfilled(&self, node: Node, path: impl Iterator<Item = Node>) -> Diagnostic {
        let (mut uses, mut child) = (String::new(), node);
        for user in path.take(8) {
            let kind = self.kind(user).unwrap_or(Kind::Tuple);
            let is_child =
                |operand: &Operand| operand.node().map(|n| self.canonical(n)) == Some(child);
            let position = self.operands(user).iter().position(is_child).unwrap_or(0);
            let place = kind.fields().get(position).map(|field| format!("`{}`", field.name));
            let place = place.unwrap_or_else(|| format!("element {position}"));
            uses += &format!("{place} of {}, ", self.describe(user));
            if !self.text_field(user, "name").is_empty() {
                break;
            }
            (uses, child) = (uses + "which is ", user);
        }
        let uses = if uses.is_empty() {
            uses
        } else {
            format!("as {}", uses.trim_end_matches("which is "))
        };
        match self.reserved_at.get(&node) {
            Some(place) => error!(
                "the metadata id reserved at {place} was never filled in, but is used {uses}by this op"
            ),
            None => error!(
                "a self reference, used {uses}by this op, stands in none of the types that have \
                 its `recId`, and those differ"
            ),
        }
    }
}

fn nodes_in(attr: &dyn Attribute, found: &mut Vec<Node>) {
    if let Some(VecAttr(elements)) = (attr as &dyn Any).downcast_ref() {
        elements.iter().for_each(|element| nodes_in(&**element, found));
    } else if let Some(entries) = (attr as &dyn Any).downcast_ref::<DictionaryAttr>() {
        entries.iter().for_each(|(_, value)| nodes_in(&**value, found));
    } else {
        found.extend(NodeAttr::node_of(attr));
    }
}

fn nodes_at(location: &Location, found: &mut Vec<Node>) {
    match location {
        Location::Fused { metadata, locations } => {
            metadata.iter().for_each(|attr| nodes_in(&**attr, found));
            locations.iter().for_each(|part| nodes_at(part, found));
        }
        Location::CallSite { callee, caller } => {
            [callee, caller].iter().for_each(|part| nodes_at(part, found));
        }
        Location::Named { child_loc, .. } => nodes_at(child_loc, found),
        Location::SrcPos { .. } | Location::Unknown => {}
    }
}

/// Adds the nodes that `op` refers to, with those of its blocks' arguments.
fn nodes_of(ctx: &Context, op: Ptr<Operation>, found: &mut Vec<Node>) {
    op.deref(ctx).attributes.0.iter().for_each(|(_, attr)| nodes_in(&**attr, found));
    nodes_at(op.deref(ctx).loc(), found);
    if op.deref(ctx).num_regions() == 0 {
        return;
    }
    for block in ir::blocks(ctx, op) {
        let block = block.deref(ctx);
        let own = block.attributes.get::<ArgumentLocationsAttr>(&ARGUMENT_LOCATIONS_KEY);
        own.iter().flat_map(|all| &all.0).for_each(|location| nodes_at(location, found));
    }
}

attach!(NodeAttr => ModuleRule(verify));

/// Checks every node that a module uses, as the verifier does. An error stands at the first op that leads to the node.
pub fn verify(ctx: &Context, module: ModuleOp) -> Result<()> {
    let store = Store::of(ctx);
    if store.len() == 0 {
        return Ok(());
    }
    // The node through which each was first reached; itself if an op refers to it.
    let mut users: Vec<Option<Node>> = vec![None; store.len()];
    let mut ending = FxHashSet::default();
    let (mut roots, mut stack) = (Vec::new(), Vec::new());
    let mut check = |op: Ptr<Operation>| {
        if let Location::Fused { metadata: Some(attr), locations } = stated(op.deref(ctx).loc())
            && let (Some(node), []) = (NodeAttr::node_of(&**attr), &locations[..])
            && let Some(kind) = store.kind(node)
        {
            let is_place = kind == Kind::Location || Class::LocalScope.admits(kind);
            ensure!(is_place, "a `!dbg` must be a location or a subprogram, but is a {kind}");
        }
        nodes_of(ctx, op, &mut roots);
        stack.extend(roots.drain(..).map(|root| store.canonical(root)).map(|root| (root, root)));
        while let Some((node, user)) = stack.pop() {
            if users[node.index()].is_some() {
                continue;
            }
            users[node.index()] = Some(user);
            if store.kind(node).is_none() {
                let above = |&node: &Node| users[node.index()].filter(|&user| user != node);
                return Err(store.unfilled(node, std::iter::successors(above(&node), above)));
            }
            store.check(node)?;
            store.check_nesting(node, &mut ending)?;
            stack.extend(store.children(node).map(|child| (child, node)));
        }
        Ok(())
    };
    let (root, mut outcome) = (module.get_operation(), Ok(()));
    let mut visit = |op: Ptr<Operation>| {
        if outcome.is_ok() {
            outcome = check(op).map_err(|problem| op.locate(ctx, problem));
        }
    };
    ir::walk(ctx, root, &mut visit);
    visit(root);
    outcome
}
