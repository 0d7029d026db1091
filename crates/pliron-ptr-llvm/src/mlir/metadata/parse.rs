//! Reads `#llvm.di_...<...>` and `#ptr.node<...>`. Each becomes a term, to be [merged](super::merge).

use pliron_ptr_syntax::builtin::DistinctAttr;

use super::field;
use super::merge::{Identity, Terms};
use crate::metadata::debug::nodes::{Flags, Tag};
use crate::metadata::schema::{Class, Value, names};
use crate::metadata::{Kind, Node, NodeAttr, Operand, Store};
use crate::prelude::*;

/// Reads what follows the name of an attribute of `kind`.
pub(super) fn node(p: &mut Parser<'_>, kind: Kind) -> Result<NodeAttr> {
    let start = p.offset();
    let read = |p: &mut Parser<'_>| match kind {
        Kind::Expression => expression(p),
        _ => fields(p, kind, start),
    };
    p.enclosed("<", ">", read).map(NodeAttr).map_err(|problem| p.place(start, problem))
}

/// `<name = "a", value = "b">`, which LLVM keeps as a tuple of two strings.
pub(super) fn annotation(p: &mut Parser<'_>) -> Result<NodeAttr> {
    let mut pair = [Operand::Null; 2];
    p.list("<", ">", |p| {
        let position = p.eat_word_with(|word| ["name", "value"].iter().position(|&n| n == word));
        let position = position.ok_or_else(|| p.expected("`name` or `value`"))?;
        let text = p.expect("=").and_then(|()| p.string())?;
        pair[position] = Store::of_mut(p.ctx).text(text);
        Ok(())
    })?;
    ensure!(!pair.contains(&Operand::Null), "an annotation needs a `name` and a `value`");
    Ok(NodeAttr(Store::of_mut(p.ctx).tuple(&pair)))
}

fn expression(p: &mut Parser<'_>) -> Result<Node> {
    let mut elements = Vec::new();
    if p.at("[") {
        p.list("[", "]", |p| {
            let (start, first) = (p.offset(), elements.len());
            elements.push(Operand::Number(field::enumerator(p, &names::OPERATIONS)?));
            if p.at("(") {
                elements.extend(p.list("(", ")", |p| match p.peek_word() {
                    Some(_) => field::enumerator(p, &names::ENCODINGS).map(Operand::Number),
                    None => p.integer().map(Operand::Number),
                })?);
            }
            let count = names::operations(&elements[first..]).map(|all| all.len());
            match count.map_err(|problem| p.place(start, problem))? {
                1 => Ok(()),
                _ => Err(p.error_at(start, "this operation has too many arguments")),
            }
        })?;
    }
    Ok(Store::of_mut(p.ctx).unique(Kind::Expression, &elements))
}

fn fields(p: &mut Parser<'_>, kind: Kind, start: usize) -> Result<Node> {
    let fields = kind.fields();
    let mut values = vec![None; fields.len()];
    let (mut identity, mut elements) = (Identity::default(), Vec::new());
    let (mut is_self, mut is_uniqued) = (None, None);
    field::by_name(p, &kind.mlir_name(), (fields, &mut values), |p, values| {
        match (kind, p.peek()) {
            (Kind::File, b'"') => {
                values[0] = Some(field::value(p, &fields[0])?);
                p.expect_keyword("in")?;
                values[1] = Some(field::value(p, &fields[1])?);
            }
            (Kind::Tuple | Kind::Each, b'[') => {
                elements.extend(p.list("[", "]", |p| field::element(p, Class::Any))?);
            }
            (_, b'r') if p.eat_keyword("recId") => once(p, &mut identity.recursion, distinct)?,
            (_, b'i') if p.eat_keyword("id") => once(p, &mut identity.id, distinct)?,
            (_, b'i') if p.eat_keyword("isRecSelf") => once(p, &mut is_self, field::boolean)?,
            (_, b'i') if p.eat_keyword("isUniqued") => once(p, &mut is_uniqued, field::boolean)?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    if is_self == Some(true) {
        let Some(recursion) = identity.recursion else { bail!("`isRecSelf` needs a `recId`") };
        return Ok(Terms::self_reference(p, kind, recursion, start));
    }
    let (mut store, mut operands) = (Store::of_mut(p.ctx), SmallVec::<[_; 26]>::new());
    for element in elements {
        operands.push(store.operand(p.ctx, &*element)?);
    }
    for (field, value) in fields.iter().zip(&mut values) {
        operands.push(match value.take() {
            Some(Value::List(list)) => {
                let list = list.iter().map(|element| store.operand(p.ctx, &**element));
                let list = list.collect::<Result<SmallVec<[_; 8]>>>()?;
                drop(store);
                let list = Terms::add(p, Kind::Tuple, Identity::default(), &list, start);
                store = Store::of_mut(p.ctx);
                list.into()
            }
            Some(value) => field.operand(p.ctx, &mut store, value)?,
            // MLIR leaves these out when they are empty, but LLVM needs them.
            None if field.name == "types" => store.tuple(&[]).into(),
            None if field.name == "expr" => store.unique(Kind::Expression, &[]).into(),
            None => Operand::Null,
        });
    }
    drop(store);
    // MLIR's importer drops the flag without which LLVM refuses a variable among the members.
    if kind == Kind::DerivedType
        && operands[0] == Operand::Number(Tag::VARIABLE.0.into())
        && let Some(flags) = kind.position("flags").filter(|&at| operands[at] == Operand::Null)
    {
        operands[flags] = Operand::Number(Flags::STATIC_MEMBER.0.into());
    }
    identity.is_distinct =
        is_uniqued != Some(true) && (identity.id.is_some() || kind.is_distinct(&operands));
    Ok(Terms::add(p, kind, identity, &operands, start))
}

/// Reads the `= value` of a field that a node may have once.
fn once<T>(
    p: &mut Parser<'_>,
    slot: &mut Option<T>,
    value: fn(&mut Parser<'_>) -> Result<T>,
) -> Result<()> {
    if slot.is_some() {
        return Err(p.error_at(p.offset(), "this field is given twice"));
    }
    p.expect("=")?;
    *slot = Some(value(p)?);
    Ok(())
}

fn distinct(p: &mut Parser<'_>) -> Result<DistinctAttr> {
    let start = p.offset();
    let attr = p.attribute()?.downcast().map(|attr| *attr);
    attr.map_err(|_| p.place(start, error!("expected an id, such as `distinct[0]<>`")))
}
