//! Verifies the nodes that a module uses: ids that were never filled in, fields that hold the wrong
//! kind of node, and attachments of the wrong [form](super::rules).

use std::any::Any;

use pliron_ptr_syntax::location::{ARGUMENT_LOCATIONS_KEY, ArgumentLocationsAttr, stated};

use super::debug::{Subprogram, pointer};
use super::rules::{self, MODULE_FLAGS};
use super::schema::{Class, Form, names};
use super::{Kind, NativeTable, Node, NodeAttr, Operand, Store, named};
use crate::prelude::*;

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
            return self.children(node).try_for_each(|child| self.check_is_single(child));
        }
        if self.is_unrolled(node) {
            // Its self references have no fields.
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

    /// Checks that `node` is a node in LLVM too, and not several that are attached under one name.
    pub(crate) fn check_is_single(&self, node: Node) -> Result<()> {
        let name = Kind::Each.mlir_name();
        ensure!(self.kind(node) != Some(Kind::Each), "`#{name}` can only be attached");
        Ok(())
    }

    /// LLVM loops forever on a cycle of scopes. `acyclic` has the nodes that are known to have none.
    fn check_nesting(&self, node: Node, acyclic: &mut FxHashSet<Node>) -> Result<()> {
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
            chain.take_while(|node| !acyclic.contains(node)).take(self.len()).collect();
        if unknown.len() == self.len() {
            bail!("{} lies in a scope that lies in itself", self.describe(node));
        }
        acyclic.extend(unknown);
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
        if !uses.is_empty() {
            uses = format!("as {}", uses.trim_end_matches("which is "));
        }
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

type Nodes = SmallVec<[Node; 8]>;

fn nodes_in(attr: &dyn Attribute, found: &mut Nodes) {
    if let Some(VecAttr(elements)) = (attr as &dyn Any).downcast_ref() {
        elements.iter().for_each(|element| nodes_in(&**element, found));
    } else if let Some(entries) = (attr as &dyn Any).downcast_ref::<DictionaryAttr>() {
        entries.iter().for_each(|(_, value)| nodes_in(&**value, found));
    } else {
        found.extend(NodeAttr::node_of(attr));
    }
}

fn nodes_at(location: &Location, found: &mut Nodes) {
    match location {
        Location::Fused { metadata, locations } => {
            if let Some(attr) = metadata {
                nodes_in(&**attr, found);
            }
            locations.iter().for_each(|part| nodes_at(part, found));
        }
        Location::CallSite { callee, caller } => {
            nodes_at(callee, found);
            nodes_at(caller, found);
        }
        Location::Named { child_loc, .. } => nodes_at(child_loc, found),
        Location::SrcPos { .. } | Location::Unknown => {}
    }
}

/// Adds the nodes that `op` refers to, with those of its blocks' arguments.
fn nodes_of(ctx: &Context, op: Ptr<Operation>, found: &mut Nodes) {
    op.deref(ctx).attributes.0.iter().for_each(|(_, attr)| nodes_in(&**attr, found));
    nodes_at(op.deref(ctx).loc(), found);
    if op.deref(ctx).num_regions() == 0 {
        return;
    }
    for block in ir::blocks(ctx, op) {
        let block = block.deref(ctx);
        if let Some(ArgumentLocationsAttr(all)) = block.attributes.get(&ARGUMENT_LOCATIONS_KEY) {
            all.iter().for_each(|location| nodes_at(location, found));
        }
    }
}

/// Checks a constant in a node against the module.
type CheckConstant<'a> = &'a dyn Fn(&dyn Attribute) -> Result<()>;

/// Checks all metadata that a module uses, as the verifier does, but for symbols and what depends on
/// a target. An error stands at the first op that leads to the node.
pub fn verify(ctx: &Context, module: ModuleOp) -> Result<()> {
    verify_with(ctx, module, None, false, &|_| Ok(()))
}

pub(crate) fn verify_with(
    ctx: &Context,
    module: ModuleOp,
    target: Option<&Target>,
    is_part: bool,
    constant: CheckConstant<'_>,
) -> Result<()> {
    let (root, native) = (module.get_operation(), NativeTable::of(ctx, module)?);
    let has_nodes = Store::of(ctx).len() > 0;
    let users = if is_part { std::mem::take(&mut Store::of_mut(ctx).verified) } else { Vec::new() };
    let acyclic = FxHashSet::default();
    let mut verifier = Verifier { ctx, target, constant, native, users, acyclic };
    let mut outcome = Ok(());
    let mut visit = |op: Ptr<Operation>| {
        // With an empty store, all metadata is trees of plain attributes.
        if outcome.is_ok() && (has_nodes || ir::attributes(ctx, op).is_some()) {
            outcome = verifier.op(op).map_err(|problem| op.locate(ctx, problem));
        }
    };
    ir::walk(ctx, root, &mut visit);
    visit(root);
    outcome?;
    verifier.named_lists(module).map_err(|problem| root.locate(ctx, problem))?;
    if is_part {
        Store::of_mut(ctx).verified = verifier.users;
    }
    Ok(())
}

struct Verifier<'a> {
    ctx: &'a Context,
    target: Option<&'a Target>,
    constant: CheckConstant<'a>,
    native: NativeTable,
    /// The node through which each was first reached; itself if an op refers to it.
    users: Vec<Option<Node>>,
    acyclic: FxHashSet<Node>,
}

impl Verifier<'_> {
    fn op(&mut self, op: Ptr<Operation>) -> Result<()> {
        let (ctx, mut roots) = (self.ctx, Nodes::new());
        nodes_of(ctx, op, &mut roots);
        let mut attachment = |store: &mut Store, kind: &str, node| {
            roots.push(node);
            store.check_attachment(kind, node)
        };
        if ir::attributes(ctx, op).is_some() {
            Store::of_mut(ctx).each_attachment(ctx, op, &mut attachment)?;
        }
        for (kind, node) in self.native.attachments(ctx, op)? {
            attachment(&mut Store::of_mut(ctx), &kind, node)?;
        }
        if roots.is_empty() {
            return Ok(());
        }
        self.graph(&Store::of(ctx), &roots)?;
        check_location(ctx, op)
    }

    /// Checks each node that `roots` lead to, unless an earlier op led to it.
    fn graph(&mut self, store: &Store, roots: &[Node]) -> Result<()> {
        let users = &mut self.users;
        users.resize(store.len(), None);
        let roots = roots.iter().map(|&root| store.canonical(root));
        let mut stack: SmallVec<[_; 16]> = roots.map(|root| (root, root)).collect();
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
            store.check_nesting(node, &mut self.acyclic)?;
            if let Some(target) = self.target {
                pointer::on_target(self.ctx, store, node, target)?;
            }
            for operand in store.operands(node) {
                if let Operand::Constant(constant) = *operand {
                    (self.constant)(&**store.attribute(constant))?;
                }
            }
            stack.extend(store.children(node).map(|child| (child, node)));
        }
        Ok(())
    }

    fn named_lists(&mut self, module: ModuleOp) -> Result<()> {
        let lists = [named(self.ctx, module)?, self.native.named(self.ctx, module)?].concat();
        let (store, mut flags) = (Store::of(self.ctx), Vec::new());
        for (name, nodes) in lists {
            nodes.iter().try_for_each(|&node| store.check_is_single(node))?;
            self.graph(&store, &nodes)?;
            if name == MODULE_FLAGS {
                flags.extend(nodes);
            }
        }
        rules::module_flags(&store, &flags)
    }
}

fn check_location(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let store = Store::of(ctx);
    if let Location::Fused { metadata: Some(attr), locations } = stated(op.deref(ctx).loc())
        && let (Some(node), []) = (NodeAttr::node_of(&**attr), &locations[..])
        && let Some(kind) = store.kind(node)
    {
        let is_place = kind == Kind::Location || Class::LocalScope.admits(kind);
        ensure!(is_place, "a `!dbg` must be a location or a subprogram, but is a {kind}");
    }
    if op.entry(ctx, 0).is_some()
        && Function::of(ctx, op).is_some()
        && let Some(Subprogram { node, .. }) = Subprogram::of(ctx, op)
    {
        // A node that was unrolled for MLIR 22 is not distinct, whatever it stands for.
        let is_definition = store.is_distinct(node) || store.is_unrolled(node);
        ensure!(is_definition, "the subprogram of a function with a body must be a definition");
    }
    Ok(())
}
