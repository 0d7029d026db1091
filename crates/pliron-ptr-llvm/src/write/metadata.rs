//! Metadata nodes, numbered by first use.

use std::fmt::Write;

use pliron::attribute::{AttrObj, Attribute};
use pliron::builtin::attributes::{StringAttr, VecAttr};
use pliron::context::Ptr;
use pliron::operation::Operation;
use pliron_ptr::dialect::Modifiers;
use pliron_ptr::function::METADATA;
use pliron_ptr_std::cf::WEIGHTS;
use pliron_ptr_syntax::builtin::{
    DenseArrayAttr, DictionaryAttr, integer_attr, integer_type, integer_width, string_bytes,
};
use pliron_ptr_syntax::{error, ir};
use rustc_hash::FxHashMap;

use super::Writer;

#[derive(Default)]
pub(super) struct Nodes {
    numbers: FxHashMap<String, usize>,
}

impl Writer<'_> {
    /// The attachments of `op`, each after `separator`.
    pub(super) fn attachments(&mut self, op: Ptr<Operation>, separator: &str) -> &mut Self {
        let Some(all) = ir::attribute(self.ctx, op, METADATA) else { return self };
        match all.downcast_ref::<DictionaryAttr>() {
            Some(all) => {
                all.iter().fold(self, |w, (kind, node)| w.text(separator).attachment(kind, &**node))
            }
            None => self.fail(error!("`{METADATA}` must be a dictionary")),
        }
    }

    /// The modifiers of an access that LLVM has as metadata.
    pub(super) fn hints(&mut self, modifiers: &Modifiers) -> &mut Self {
        let hints: [(_, _, &[i32]); 3] = [
            (modifiers.nontemporal, "nontemporal", &[1]),
            (modifiers.invariant, "invariant.load", &[]),
            (modifiers.invariant_group, "invariant.group", &[]),
        ];
        for (_, kind, numbers) in hints.into_iter().filter(|hint| hint.0) {
            let node = DenseArrayAttr::integers(self.ctx, 32, numbers.iter().copied());
            self.text(", ").attachment(kind, &node);
        }
        self
    }

    pub(super) fn weights(&mut self, op: Ptr<Operation>) -> &mut Self {
        let ctx = self.ctx;
        let Some(DenseArrayAttr { values, .. }) = WEIGHTS.get(ctx, op) else { return self };
        let weights = values
            .into_iter()
            .map(|weight| integer_attr(ctx, integer_type(ctx, 32), weight.into()));
        self.text(", ").attachment(
            "prof",
            &VecAttr(
                [AttrObj::from(StringAttr::from("branch_weights"))]
                    .into_iter()
                    .chain(weights)
                    .collect(),
            ),
        )
    }

    fn attachment(&mut self, kind: &str, node: &dyn Attribute) -> &mut Self {
        self.text("!");
        for (position, byte) in kind.bytes().enumerate() {
            match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'$' | b'.' | b'_' => self.out.push(byte.into()),
                b'0'..=b'9' if position > 0 => self.out.push(byte.into()),
                _ => _ = write!(self.out, "\\{byte:02X}"),
            }
        }
        self.text(" ").node(node)
    }

    fn node(&mut self, node: &dyn Attribute) -> &mut Self {
        let ctx = self.ctx;
        let operands = self.aside(|w| match (node.downcast_ref(), node.downcast_ref()) {
            (Some(VecAttr(operands)), _) => {
                _ = w.separated(operands, |w, operand| w.metadata_operand(&**operand))
            }
            (_, Some(DenseArrayAttr { element, values }))
                if integer_width(ctx, *element).is_some() =>
            {
                w.separated(values, |w, &value| w.ty(*element).text(" ").number(value));
            }
            _ => _ = w.fail(error!("a metadata node must be an array")),
        });
        let next = self.metadata.numbers.len();
        let number = *self.metadata.numbers.entry(operands).or_insert(next);
        self.text("!").number(number)
    }

    fn metadata_operand(&mut self, operand: &dyn Attribute) -> &mut Self {
        match string_bytes(operand) {
            Some(bytes) => self.text("!").string(bytes),
            None if operand.is::<VecAttr>() || operand.is::<DenseArrayAttr>() => self.node(operand),
            None => self.typed_constant(operand),
        }
    }

    pub(super) fn metadata_nodes(&mut self) {
        let mut nodes: Vec<_> =
            self.metadata.numbers.drain().map(|(operands, number)| (number, operands)).collect();
        nodes.sort_unstable();
        self.text(if nodes.is_empty() { "" } else { "\n" });
        for (number, operands) in nodes {
            self.text("!").number(number).text(" = !{").text(&operands).text("}\n");
        }
    }
}
