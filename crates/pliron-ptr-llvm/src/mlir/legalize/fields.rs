//! What MLIR 22 can spell of one node.

use super::Losses;
use crate::metadata::debug::nodes::{Flags, Tag};
use crate::metadata::debug::pointer;
use crate::metadata::schema::{Field, Form};
use crate::metadata::{Kind, Node, Operand, Store};
use crate::prelude::*;

/// `DW_OP_consts`
const SIGNED_CONSTANT: u64 = 0x11;

/// The fields that are kept of a node.
pub(super) struct Parts {
    pub(super) kind: Kind,
    operands: Vec<Operand>,
    /// The nodes in those fields and in their lists, in order.
    pub(super) children: Vec<Node>,
}

/// What `node` is, if MLIR 22 cannot spell that.
pub(super) fn unspellable(store: &Store, node: Node) -> Option<&'static str> {
    let kind = store.kind(node).unwrap_or(Kind::Tuple);
    // Without its flag, which MLIR has no field for, it would be an ordinary member.
    let is_static = store.field(node, "flags").number() & u64::from(Flags::STATIC_MEMBER.0) != 0
        || store.field(node, "tag").number() == u64::from(Tag::VARIABLE.0);
    if kind == Kind::DerivedType && is_static {
        return Some("static member");
    }
    (!kind.mlir_name().starts_with("llvm.")).then(|| kind.name())
}

/// Whether a field that MLIR has can hold this value there.
fn fits(store: &Store, field: &Field, value: Operand) -> bool {
    let kind = value.node().and_then(|node| store.kind(node));
    match (field.form, field.name) {
        (Form::Size, _) => kind.is_none(),
        (Form::Node(_), "dataLocation" | "associated" | "allocated") => {
            kind == Some(Kind::Expression)
        }
        (Form::Node(_), "extraData") => kind.is_some_and(|kind| kind != Kind::Expression),
        (Form::Bound, "rank") => kind.is_none_or(|kind| kind == Kind::Expression),
        _ => true,
    }
}

impl Parts {
    pub(super) fn of(
        ctx: &Context,
        store: &mut Store,
        target: &Target,
        node: Node,
        losses: &mut Losses,
    ) -> Result<Self> {
        let kind = store.kind(node).expect("MLIR can spell the node");
        let operands = pointer::on_target(ctx, store, node, target)?;
        let mut operands = operands.unwrap_or_else(|| store.operands(node).to_vec());
        operands.resize(kind.fields().len(), Operand::Null);
        let (mut children, mut has_list) = (Vec::new(), false);
        for (field, operand) in kind.fields().iter().zip(&mut operands) {
            let is_list = matches!(field.form, Form::List(_));
            // MLIR 22's parser takes no field after a list, so one is the most.
            let is_kept =
                field.is_in_mlir && fits(store, field, *operand) && !(is_list && has_list);
            match *operand {
                Operand::Null if field.name == "types" => *operand = store.tuple(&[]).into(),
                Operand::Null => {}
                Operand::Node(list)
                    if is_list && field.name != "types" && store.operands(list).is_empty() =>
                {
                    *operand = Operand::Null;
                }
                _ if !is_kept => {
                    // MLIR lists the globals again when it exports.
                    if field.name != "globals" {
                        losses.add(format!("`{}` in a {kind}", field.name));
                    }
                    *operand = Operand::Null;
                }
                Operand::Node(_) if field.name == "annotations" => {}
                Operand::Node(list) if is_list => {
                    has_list = true;
                    children.extend(store.children(list));
                }
                Operand::Node(child) => children.push(store.canonical(child)),
                Operand::Number(_) if kind == Kind::GenericSubrange || field.name == "rank" => {
                    let elements = [Operand::Number(SIGNED_CONSTANT), *operand];
                    let expression = store.unique(Kind::Expression, &elements);
                    children.push(expression);
                    *operand = expression.into();
                }
                _ => {}
            }
        }
        Ok(Self { kind, operands, children })
    }

    /// The node with these `trees` for its children, unless it lost one that it needs.
    pub(super) fn build(
        mut self,
        store: &mut Store,
        trees: Vec<Option<Node>>,
        identity: [Operand; 3],
        losses: &mut Losses,
    ) -> Option<Node> {
        let mut trees = trees.into_iter().map(Operand::from);
        for (field, operand) in self.kind.fields().iter().zip(&mut self.operands) {
            let Some(old) = operand.node().filter(|_| field.name != "annotations") else {
                continue;
            };
            if !matches!(field.form, Form::List(_)) {
                *operand = trees.next().unwrap_or_default();
                continue;
            }
            // A type that is lost keeps its place, as `void`.
            let has_gaps = field.name == "types";
            let elements =
                store.operands(old).iter().map(|old| old.node().and_then(|_| trees.next()));
            let elements = elements.map(Option::unwrap_or_default);
            let elements: Vec<_> =
                elements.filter(|&new| has_gaps || new != Operand::Null).collect();
            *operand = (has_gaps || !elements.is_empty()).then(|| store.tuple(&elements)).into();
        }
        let needed: &[_] = match self.kind {
            Kind::ImportedEntity => &["entity"],
            Kind::GlobalVariable => &["file", "type"],
            Kind::GlobalVariableExpression => &["var"],
            _ => &[],
        };
        let has =
            |name| self.kind.position(name).is_some_and(|at| self.operands[at] != Operand::Null);
        let Some(missing) = needed.iter().find(|name| !has(name)) else {
            return Some(store.unique(self.kind, &[&self.operands, &identity[..]].concat()));
        };
        // The others lack a field only if its node was lost, which has had its warning.
        if self.kind == Kind::GlobalVariable {
            losses.add(format!("{} without a `{missing}`", self.kind));
        }
        None
    }
}
