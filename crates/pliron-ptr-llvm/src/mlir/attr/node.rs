//! The metadata node that a record stands for.

use pliron::attribute::AttrObj;
use pliron::context::Context;
use pliron_ptr_syntax::Result;
use pliron_ptr_syntax::builtin::integer_value;

use crate::metadata::debug::Subprogram;
use crate::metadata::record::{RecordAttr, Value};
use crate::metadata::schema::Hint;
use crate::metadata::{Node, Operand, Store};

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
                for (_, value) in self.fields().skip(1) {
                    value.operands(ctx, &mut operands)?;
                }
                return Ok(looped(ctx, operands));
            }
            "cgprofile_entry" => {
                for end in ["from", "to"] {
                    let symbol =
                        self.attribute(end).map(|end| Store::of_mut(ctx).operand(ctx, end));
                    operands.push(symbol.transpose()?.unwrap_or_default());
                }
                operands.extend(self.number("count").map(|count| integer(64, count)));
            }
            _ => self.operands(ctx, &mut operands)?,
        }
        Ok(tuple(ctx, &operands))
    }

    /// Adds an operand for each field.
    fn operands(&self, ctx: &Context, out: &mut Vec<Operand>) -> Result<()> {
        // A TBAA tag says nothing when it is not constant.
        let is_said = |name, value: &Value| name != "constant" || *value != Value::Number(0);
        let mut fields = self.fields().filter(|(field, value)| is_said(field.name, value));
        fields.try_for_each(|(_, value)| value.operands(ctx, out))
    }

    /// Adds a node for each field, which starts with LLVM's name for the field.
    fn hints(&self, ctx: &Context, out: &mut Vec<Operand>) -> Result<()> {
        for (field, value) in self.fields() {
            let is_true = *value != Value::Number(0);
            let (name, mut rest) = match (field.hint, value) {
                (Hint::Inner, Value::Records(inner)) => {
                    inner.iter().try_for_each(|inner| inner.hints(ctx, out))?;
                    continue;
                }
                (Hint::Inner, _) => {
                    value.operands(ctx, out)?;
                    continue;
                }
                (Hint::Switch(yes, no), _) => (if is_true { yes } else { no }, Vec::new()),
                (Hint::Bit(name), _) => (name, vec![integer(1, is_true.into())]),
                (Hint::NotBit(name), _) => (name, vec![integer(1, (!is_true).into())]),
                (Hint::Value(name), _) => (name, hint_value(ctx, name, value)?),
            };
            if !name.is_empty() {
                rest.insert(0, text(ctx, name));
                out.push(tuple(ctx, &rest).into());
            }
        }
        Ok(())
    }
}

fn hint_value(ctx: &Context, name: &str, value: &Value) -> Result<Vec<Operand>> {
    let (mut operands, is_loop) = (Vec::new(), name.starts_with("llvm.loop."));
    match value {
        &Value::Number(number) if is_loop => operands.push(integer(32, number)),
        Value::Attribute(count) if is_loop => {
            operands.extend(integer_value(ctx, &**count).map(|count| integer(32, count)));
        }
        Value::Records(_) if !is_loop => {
            value.operands(ctx, &mut operands)?;
            operands = vec![tuple(ctx, &operands).into()];
        }
        _ => value.operands(ctx, &mut operands)?,
    }
    Ok(operands)
}

impl Value {
    fn operands(&self, ctx: &Context, out: &mut Vec<Operand>) -> Result<()> {
        match self {
            &Self::Number(number) => out.push(integer(64, number)),
            Self::Word(word) => out.push(text(ctx, word)),
            Self::Attribute(attr) => out.push(Store::of_mut(ctx).operand(ctx, &**attr)?),
            Self::Location(location) => {
                out.extend(Subprogram::location(None, ctx, location).map(Operand::Node))
            }
            Self::Records(records) => {
                for record in records {
                    match record.schema().name {
                        "tbaa_member" => record.operands(ctx, out)?,
                        _ => out.push(record.node(ctx)?.into()),
                    }
                }
            }
        }
        Ok(())
    }
}
