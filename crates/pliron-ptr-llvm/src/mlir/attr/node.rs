//! The metadata node that a record stands for.

use pliron_ptr_syntax::builtin::integer_value;

use crate::metadata::debug::Subprogram;
use crate::metadata::schema::records::Hint;
use crate::metadata::schema::{Field, Form, Value};
use crate::metadata::{Node, Operand, RecordAttr, Store};
use crate::prelude::*;

pub(crate) fn tuple(ctx: &Context, operands: &[Operand]) -> Node {
    Store::of_mut(ctx).tuple(operands)
}

pub(crate) fn text(ctx: &Context, text: impl AsRef<[u8]>) -> Operand {
    Store::of_mut(ctx).text(text)
}

pub(crate) fn integer(width: u8, number: i128) -> Operand {
    Operand::integer(width, number as i64)
}

/// A distinct node whose first operand is itself.
fn looped(ctx: &Context, rest: Vec<Operand>) -> Node {
    let mut store = Store::of_mut(ctx);
    let node = store.reserve();
    store.fill_tuple(node, &[vec![node.into()], rest].concat());
    node
}

impl RecordAttr {
    /// A record is known by its content, of which a `distinct[N]<>` is part, so all ops that use
    /// one get the same node, even if that is distinct.
    pub(crate) fn node(&self, ctx: &Context) -> Result<Node> {
        let key = self.clone().into();
        if let Some(&node) = Store::of(ctx).translated.get::<AttrObj>(&key) {
            return Ok(node);
        }
        let node = self.translate(ctx)?;
        Store::of_mut(ctx).translated.insert(key, node);
        Ok(node)
    }

    fn translate(&self, ctx: &Context) -> Result<Node> {
        let mut operands = Vec::new();
        match self.schema().name {
            "access_group" => return Ok(Store::of_mut(ctx).distinct_tuple(&[])),
            "loop_annotation" => {
                self.hints(ctx, &mut operands)?;
                return Ok(looped(ctx, operands));
            }
            "profile_summary" => self.hints(ctx, &mut operands)?,
            "tbaa_root" | "alias_scope_domain" | "alias_scope" if self.bytes("id").is_none() => {
                for (field, value) in self.fields().skip(1) {
                    add_operands(ctx, field, value, &mut operands)?;
                }
                return Ok(looped(ctx, operands));
            }
            "cgprofile_entry" => {
                for end in ["from", "to"] {
                    let symbol = self.attribute(end).unwrap_or(&UnitAttr);
                    operands.push(Store::of_mut(ctx).operand(ctx, symbol)?);
                }
                operands.extend(self.number("count").map(|count| integer(64, count)));
            }
            _ => self.operands(ctx, &mut operands)?,
        }
        Ok(tuple(ctx, &operands))
    }

    /// Adds an operand for each field.
    fn operands(&self, ctx: &Context, out: &mut Vec<Operand>) -> Result<()> {
        for (field, value) in self.fields() {
            // A TBAA tag that is not constant has no operand for that.
            if field.name != "constant" || *value != Value::Number(0) {
                add_operands(ctx, field, value, out)?;
            }
        }
        Ok(())
    }

    /// Adds a node for each field, which starts with LLVM's name for the field.
    fn hints(&self, ctx: &Context, out: &mut Vec<Operand>) -> Result<()> {
        for (field, value) in self.fields() {
            let is_true = *value != Value::Number(0);
            let (name, mut rest) = match field.hint {
                Hint::Inner => {
                    match value.attributes().first().and_then(|attr| attr.downcast_ref::<Self>()) {
                        Some(inner) => inner.hints(ctx, out)?,
                        None => add_operands(ctx, field, value, out)?,
                    }
                    continue;
                }
                Hint::Switch(yes, no) => (if is_true { yes } else { no }, Vec::new()),
                Hint::Bit(name) => (name, vec![integer(1, is_true.into())]),
                Hint::NotBit(name) => (name, vec![integer(1, (!is_true).into())]),
                Hint::Value(name) => (name, hint_value(ctx, name, field, value)?),
            };
            if !name.is_empty() {
                rest.insert(0, text(ctx, name));
                out.push(tuple(ctx, &rest).into());
            }
        }
        Ok(())
    }
}

/// A loop's numbers are `i32`s, and a profile summary's list is a tuple of its own.
fn hint_value(ctx: &Context, name: &str, field: &Field, value: &Value) -> Result<Vec<Operand>> {
    let (mut operands, is_loop) = (Vec::new(), name.starts_with("llvm.loop."));
    add_operands(ctx, field, value, &mut operands)?;
    Ok(match value {
        Value::List(_) if !is_loop => vec![tuple(ctx, &operands).into()],
        &Value::Number(number) if is_loop => vec![integer(32, number)],
        Value::Attribute(count) if is_loop && !count.is::<RecordAttr>() => {
            Vec::from_iter(integer_value(ctx, &**count).map(|count| integer(32, count)))
        }
        _ => operands,
    })
}

fn add_operands(ctx: &Context, field: &Field, value: &Value, out: &mut Vec<Operand>) -> Result<()> {
    match (value, field.form) {
        (&Value::Number(number), Form::Named(names)) => {
            out.extend(names.name(number as u64).map(|name| text(ctx, name)));
        }
        (&Value::Number(number), _) => out.push(integer(64, number)),
        (Value::Location(location), _) => {
            out.extend(Subprogram::location(None, ctx, location).map(Operand::Node));
        }
        _ => {}
    }
    for attr in value.attributes() {
        match attr.downcast_ref::<RecordAttr>() {
            Some(member) if member.schema().name == "tbaa_member" => member.operands(ctx, out)?,
            Some(record) => out.push(record.node(ctx)?.into()),
            None => out.push(Store::of_mut(ctx).operand(ctx, &**attr)?),
        }
    }
    Ok(())
}
