//! The text of one node.

use std::fmt::Write;

use pliron_ptr_syntax::{Result, ensure};

use super::{Numbers, WriteConstant};
use crate::metadata::schema::names::{self, Names};
use crate::metadata::schema::{Field, Form};
use crate::metadata::{Kind, Node, Operand, Store};

fn number(out: &mut String, number: impl itoa::Integer) {
    out.push_str(itoa::Buffer::new().format(number));
}

fn escaped(out: &mut String, bytes: &[u8], is_plain: impl Fn(usize, u8) -> bool) {
    for (position, &byte) in bytes.iter().enumerate() {
        if is_plain(position, byte) {
            out.push(byte.into());
        } else {
            _ = write!(out, "\\{byte:02X}");
        }
    }
}

fn string(out: &mut String, bytes: &[u8]) {
    out.push('"');
    escaped(out, bytes, |_, byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\');
    out.push('"');
}

/// Writes `!name`.
pub(super) fn name(out: &mut String, name: &str) {
    out.push('!');
    escaped(out, name.as_bytes(), |position, byte| {
        byte.is_ascii_alphabetic()
            || b"-$._".contains(&byte)
            || byte.is_ascii_digit() && position > 0
    });
}

fn word(out: &mut String, names: &Names, value: u64) {
    match names.name(value) {
        Some(name) => out.extend([names.prefix(), name]),
        None => number(out, value),
    }
}

fn flags(out: &mut String, names: &Names, bits: u64) {
    let (set, rest) = names.flags(bits);
    for (position, name) in set.iter().enumerate() {
        out.extend([if position > 0 { " | " } else { "" }, names.prefix(), name]);
    }
    if rest != 0 || set.is_empty() {
        out.push_str(if set.is_empty() { "" } else { " | " });
        number(out, rest);
    }
}

fn expression(out: &mut String, elements: &[Operand]) {
    out.push_str("!DIExpression(");
    let operations = names::operations(elements).expect("expressions are checked when made");
    for (position, (operation, name, arguments)) in operations.into_iter().enumerate() {
        out.extend([if position > 0 { ", " } else { "" }, "DW_OP_", name]);
        for (position, argument) in arguments.iter().enumerate() {
            out.push_str(", ");
            match (operation, position) {
                (names::CONVERT, 1) => word(out, &names::ENCODINGS, argument.number()),
                _ => number(out, argument.number()),
            }
        }
    }
    out.push(')');
}

impl Numbers<'_> {
    /// The number of a node, unless it is written out wherever it is used.
    pub(super) fn number(&mut self, store: &Store, node: Node) -> Option<u32> {
        let node =
            Some(store.canonical(node)).filter(|&n| store.kind(n) != Some(Kind::Expression))?;
        let kept = self.kept.get(node.index()).copied().filter(|&kept| kept != 0);
        if let Some(part) = &mut self.part {
            let Some(kept) = kept else {
                return Some(*part.new.entry(node).or_insert_with(|| {
                    self.nodes.push(node);
                    self.next += 1;
                    self.next - 1
                }));
            };
            if !std::mem::replace(&mut part.written[node.index()], true) {
                self.nodes.push(node);
            }
            return Some(kept - 1);
        }
        self.of_node.resize(store.len(), 0);
        if self.of_node[node.index()] == 0 {
            self.nodes.push(node);
            self.next += u32::from(kept.is_none());
            self.of_node[node.index()] = kept.unwrap_or(self.next);
        }
        Some(self.of_node[node.index()] - 1)
    }

    pub(super) fn reference(&mut self, out: &mut String, store: &Store, node: Node) {
        match self.number(store, node) {
            Some(known) => {
                out.push('!');
                number(out, known);
            }
            None => expression(out, store.operands(node)),
        }
    }

    pub(super) fn operand(
        &mut self,
        out: &mut String,
        store: &Store,
        operand: Operand,
        constant: &mut WriteConstant<'_>,
    ) -> Result<()> {
        match operand {
            Operand::Null => out.push_str("null"),
            Operand::Node(node) => self.reference(out, store, node),
            Operand::Number(bare) => number(out, bare),
            Operand::Constant(known) => constant(out, &**store.attribute(known))?,
            Operand::Integer { width: 1, value } => _ = write!(out, "i1 {}", value != 0),
            Operand::Integer { width, value } => _ = write!(out, "i{width} {value}"),
            Operand::Text(text) => {
                out.push('!');
                string(out, store.bytes(text));
            }
        }
        Ok(())
    }

    /// Writes the line that defines `node`, with these `operands`.
    pub(super) fn definition(
        &mut self,
        out: &mut String,
        store: &Store,
        node: Node,
        operands: &[Operand],
        constant: &mut WriteConstant<'_>,
    ) -> Result<()> {
        let start = out.len();
        self.line(out, store, node, operands, constant)?;
        if !self.kept.is_empty() {
            let number = self.number(store, node);
            self.lines.push((number, start..out.len()));
        }
        Ok(())
    }

    fn line(
        &mut self,
        out: &mut String,
        store: &Store,
        node: Node,
        operands: &[Operand],
        constant: &mut WriteConstant<'_>,
    ) -> Result<()> {
        let adapted = self.older.as_mut().map(|older| older.adapt(store, node, operands));
        let (kind, operands) = match &adapted {
            Some((kind, operands)) => (*kind, &operands[..]),
            None => (store.kind(node).unwrap_or(Kind::Tuple), operands),
        };
        self.reference(out, store, node);
        out.push_str(if store.is_distinct(node) { " = distinct !" } else { " = !" });
        let mut separator = "";
        if kind == Kind::Tuple {
            out.push('{');
            for &operand in operands {
                out.push_str(std::mem::replace(&mut separator, ", "));
                self.operand(out, store, operand, constant)?;
            }
            out.push_str("}\n");
            return Ok(());
        }
        ensure!(
            !store.is_unrolled(node),
            "debug info that was unrolled for MLIR 22 cannot be written as LLVM IR"
        );
        out.extend([kind.name(), "("]);
        for (position, field) in kind.fields().iter().enumerate() {
            let operand = operands.get(position).copied().unwrap_or_default();
            if operand != Operand::Null || field.is_always_written {
                out.push_str(std::mem::replace(&mut separator, ", "));
                if !self.older.as_ref().is_some_and(|older| older.respell(out, field, operand)) {
                    out.extend([field.name, ": "]);
                    self.field(out, store, field, operand, constant)?;
                }
            }
        }
        out.push_str(")\n");
        Ok(())
    }

    fn field(
        &mut self,
        out: &mut String,
        store: &Store,
        field: &Field,
        operand: Operand,
        constant: &mut WriteConstant<'_>,
    ) -> Result<()> {
        let value = field.value(operand);
        match (field.form, operand) {
            (Form::Text, Operand::Text(text)) => string(out, store.bytes(text)),
            (Form::Text, _) => string(out, b""),
            (Form::Digits, Operand::Text(digits)) => escaped(out, store.bytes(digits), |_, _| true),
            (Form::Bool, _) => out.push_str(if value == 0 { "false" } else { "true" }),
            (Form::Named(names), _) => word(out, names, value),
            (Form::Flags(names), _) => flags(out, names, value),
            (Form::Signed, _) | (Form::Bound, Operand::Number(_)) => {
                number(out, value.cast_signed())
            }
            (Form::Unsigned(_) | Form::Digits, _) => number(out, value),
            _ => self.operand(out, store, operand, constant)?,
        }
        Ok(())
    }
}
