//! The text of one node.

use super::field::print_number;
use super::print::Aliases;
use crate::metadata::schema::{Field, Form, names};
use crate::metadata::{Kind, Node, Operand, Store};
use crate::prelude::*;

/// The fields that give a node's identity.
#[derive(Default)]
pub(super) struct Header {
    pub(super) recursion: Option<AttrObj>,
    pub(super) id: Option<AttrObj>,
    pub(super) is_self: bool,
    pub(super) is_uniqued: bool,
    pub(super) is_unrolled: bool,
}

impl Header {
    /// A node that was unrolled for MLIR 22 holds its `recId`, `id` and `isRecSelf` past its fields.
    pub(super) fn stored(store: &Store, node: Node) -> Option<Self> {
        let fields = store.kind(node).map(Kind::fields).filter(|fields| !fields.is_empty())?;
        let &[recursion, id, is_self] = store.operands(node).get(fields.len()..)? else {
            return None;
        };
        let attr = |operand| match operand {
            Operand::Constant(id) => Some(store.attribute(id).clone()),
            _ => None,
        };
        let (recursion, id, is_self) = (attr(recursion), attr(id), is_self.number() != 0);
        Some(Self { recursion, id, is_self, is_uniqued: false, is_unrolled: true })
    }
}

struct Line<'a, 'c> {
    p: &'a mut Printer<'c>,
    store: &'a Store,
    aliases: &'a Aliases,
    node: Node,
    is_unrolled: bool,
    is_empty: bool,
}

pub(super) fn node(
    p: &mut Printer<'_>,
    store: &Store,
    node: Node,
    header: &Header,
    aliases: &Aliases,
) {
    let (kind, operands) = (store.kind(node).unwrap_or(Kind::Tuple), store.operands(node));
    let operand = |position: usize| operands.get(position).copied().unwrap_or_default();
    let p = p.text("#").text(kind.mlir_name()).text("<");
    let mut line =
        Line { p, store, aliases, node, is_unrolled: header.is_unrolled, is_empty: true };
    for (name, id) in [("recId", &header.recursion), ("id", &header.id)] {
        if let Some(id) = id {
            line.key(name).attribute(&**id);
        }
    }
    for (name, is_set) in [("isRecSelf", header.is_self), ("isUniqued", header.is_uniqued)] {
        if is_set {
            line.key(name).text("true");
        }
    }
    let mut fields = kind.fields().iter().enumerate();
    match kind {
        _ if header.is_self => fields = [].iter().enumerate(),
        Kind::Tuple | Kind::Each => {
            line.item();
            line.list(operands, true);
        }
        Kind::File => {
            let text = |name| store.text_field(node, name);
            line.item().string(text("filename")).text(" in ").string(text("directory"));
            fields.nth(1);
        }
        _ => {}
    }
    // MLIR 22 reads a list only at the end.
    for lists in [false, true] {
        for (position, field) in fields.clone() {
            if matches!(field.form, Form::List(_)) == lists {
                line.field(field, operand(position));
            }
        }
    }
    line.p.text(">");
}

impl<'c> Line<'_, 'c> {
    fn item(&mut self) -> &mut Printer<'c> {
        self.p.text(if std::mem::take(&mut self.is_empty) { "" } else { ", " })
    }

    fn key(&mut self, name: &str) -> &mut Printer<'c> {
        self.item().text(name).text(" = ")
    }

    fn field(&mut self, field: &Field, operand: Operand) {
        let (store, is_types) = (self.store, field.name == "types");
        // Leaving `types` out stands for the empty list, not for null.
        let is_default = match operand {
            Operand::Node(list) => {
                is_types && !store.is_distinct(list) && store.operands(list).is_empty()
            }
            Operand::Null => !field.is_required_in_mlir && !is_types,
            _ => false,
        };
        if is_default {
            return;
        }
        let number = field.value(operand);
        let p = self.key(field.mlir_name);
        match (field.form, operand) {
            (Form::Text, Operand::Null) => p.string(""),
            (Form::Digits, Operand::Text(digits)) => {
                match String::from_utf8_lossy(store.bytes(digits)).parse::<i128>() {
                    Ok(number) => p.number(number),
                    Err(_) => p.string(store.bytes(digits)),
                }
            }
            (Form::Size | Form::Bound, Operand::Number(_))
            | (
                Form::Bool | Form::Named(_) | Form::Flags(_) | Form::Signed | Form::Unsigned(_),
                _,
            ) => print_number(p, field.form, number.into()),
            (Form::List(_), Operand::Node(list)) => {
                self.list_field(store.canonical(list));
                &mut *self.p
            }
            _ => {
                self.operand(operand);
                &mut *self.p
            }
        };
    }

    fn list_field(&mut self, list: Node) {
        let elements = self.store.operands(list);
        if !self.aliases.is_written_out(self.store, self.node, list) {
            self.p.text("node ");
            return self.operand(list.into());
        }
        let is_attribute = |element: &Operand| matches!(element, Operand::Node(_) | Operand::Null);
        self.list(elements, elements.is_empty() || !elements.iter().all(is_attribute));
    }

    fn list(&mut self, elements: &[Operand], has_brackets: bool) {
        self.p.text(if has_brackets { "[" } else { "" });
        for (position, &element) in elements.iter().enumerate() {
            self.p.text(if position > 0 { ", " } else { "" });
            match element {
                Operand::Null if !has_brackets => _ = self.p.text("#llvm.di_null_type"),
                _ => self.operand(element),
            }
        }
        self.p.text(if has_brackets { "]" } else { "" });
    }

    fn operand(&mut self, operand: Operand) {
        let (p, store) = (&mut *self.p, self.store);
        match operand {
            Operand::Null => _ = p.text("null"),
            Operand::Text(text) => _ = p.string(store.bytes(text)),
            Operand::Node(node) => match (store.kind(node), store.operands(node)) {
                (Some(Kind::Expression), elements) => expression(p, elements),
                (Some(Kind::Tuple), &[Operand::Text(name), Operand::Text(value)])
                    if self.is_unrolled =>
                {
                    p.text("#llvm.di_annotation<name = ").string(store.bytes(name));
                    p.text(", value = ").string(store.bytes(value)).text(">");
                }
                _ => self.aliases.write(p, store.canonical(node)),
            },
            _ => _ = p.attribute(&*store.to_attribute(p.ctx, operand)),
        }
    }
}

pub(super) fn expression(p: &mut Printer<'_>, elements: &[Operand]) {
    if elements.is_empty() {
        p.text("#llvm.di_expression<>");
        return;
    }
    let operations = names::operations(elements).expect("expressions are checked when made");
    p.text("#llvm.di_expression<[").separated(operations, |p, (operation, name, arguments)| {
        p.text("DW_OP_").text(name).text(if arguments.is_empty() { "" } else { "(" });
        p.separated(arguments.iter().enumerate(), |p, (position, argument)| {
            match (operation, position) {
                (names::CONVERT, 1) => {
                    print_number(p, Form::Named(&names::ENCODINGS), argument.number().into())
                }
                _ => p.number(argument.number()),
            }
        });
        p.text(if arguments.is_empty() { "" } else { ")" })
    });
    p.text("]>");
}
