//! Reads `#llvm.di_...<...>` and `#ptr.node<...>`. Each becomes a term, to be [merged](super::merge).

use pliron_ptr_syntax::builtin::{DistinctAttr, integer_value};
use pliron_ptr_syntax::parse::Parser;
use pliron_ptr_syntax::{Result, bail, ensure, error};
use smallvec::{SmallVec, smallvec};

use super::merge::{Identity, Terms};
use crate::metadata::debug::nodes::Flags;
use crate::metadata::field::{Class, Field, Form};
use crate::metadata::names::{self, Names};
use crate::metadata::{Kind, Node, NodeAttr, Operand, Store};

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
            elements.push(Operand::Number(word(p, &names::OPERATIONS)?));
            if p.at("(") {
                elements.extend(p.list("(", ")", |p| match p.peek_word() {
                    Some(_) => word(p, &names::ENCODINGS).map(Operand::Number),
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
    let mut operands: SmallVec<[_; 32]> = smallvec![Operand::Null; fields.len()];
    let mut given = SmallVec::<[&str; 16]>::new();
    let (mut identity, mut is_self, mut is_uniqued) = (Identity::default(), false, false);
    // The comma after a list without brackets is read along with it.
    let mut more = !p.at(">");
    while more {
        more = false;
        if kind == Kind::File && p.peek() == b'"' {
            operands[0] = value(p, &fields[0])?;
            operands[1] = p.expect_keyword("in").and_then(|()| value(p, &fields[1]))?;
        } else if matches!(kind, Kind::Tuple | Kind::Each) && p.at("[") {
            operands.extend(p.list("[", "]", |p| operand(p, Class::Any))?);
        } else {
            let (offset, name) = (p.offset(), p.word()?);
            if given.contains(&name) {
                return Err(p.error_at(offset, format!("the field `{name}` is given twice")));
            }
            given.push(name);
            p.expect("=")?;
            match (name, fields.iter().position(|field| field.mlir_name == name)) {
                (_, Some(at)) if matches!(fields[at].form, Form::List) => {
                    (operands[at], more) = list(p)?;
                }
                (_, Some(at)) => operands[at] = value(p, &fields[at])?,
                ("recId", _) => identity.recursion = Some(distinct(p)?),
                ("id", _) => identity.id = Some(distinct(p)?),
                ("isRecSelf", _) => is_self = boolean(p)?,
                ("isUniqued", _) => is_uniqued = boolean(p)?,
                _ => {
                    let message = format!("`#{}` has no field `{name}`", kind.mlir_name());
                    return Err(p.error_at(offset, message));
                }
            }
        }
        more = more || p.eat(",");
    }
    if is_self {
        let Some(recursion) = identity.recursion else { bail!("`isRecSelf` needs a `recId`") };
        return Ok(Terms::self_reference(p, kind, recursion, start));
    }
    // What MLIR leaves out when it is empty, and LLVM cannot do without.
    for (of, name, empty) in [
        (Kind::SubroutineType, "types", Kind::Tuple),
        (Kind::GlobalVariableExpression, "expr", Kind::Expression),
    ] {
        if kind == of && !given.contains(&name) {
            let position = kind.position(name).expect("the kind has this field");
            operands[position] = Store::of_mut(p.ctx).unique(empty, &[]).into();
        }
    }
    // MLIR's importer drops the flag without which LLVM refuses a variable among the members.
    if let (Kind::DerivedType, Some(tag), Some(flags)) =
        (kind, kind.position("tag"), kind.position("flags"))
        && (operands[tag], operands[flags]) == (Operand::Number(0x34), Operand::Null)
    {
        operands[flags] = Operand::Number(Flags::STATIC_MEMBER.0.into());
    }
    identity.is_distinct = !is_uniqued && (identity.id.is_some() || kind.is_distinct(&operands));
    Ok(Terms::add(p, kind, identity, &operands, start))
}

/// Also tells whether it read a comma that another field follows.
fn list(p: &mut Parser<'_>) -> Result<(Operand, bool)> {
    if p.eat_keyword("node") || p.peek_word() == Some("null") {
        return Ok((operand(p, Class::Any)?, false));
    }
    let (start, mut elements, mut more) = (p.offset(), Vec::new(), false);
    if p.at("[") {
        elements = p.list("[", "]", |p| operand(p, Class::Any))?;
    } else {
        while elements.is_empty() || more && p.peek_word().is_none() {
            elements.push(operand(p, Class::Any)?);
            more = p.eat(",");
        }
    }
    Ok((Terms::add(p, Kind::Tuple, Identity::default(), &elements, start).into(), more))
}

fn operand(p: &mut Parser<'_>, class: Class) -> Result<Operand> {
    if p.eat_keyword("null") {
        return Ok(Operand::Null);
    }
    let start = p.offset();
    let kind = if let Class::Only(kind) = class { kind } else { Kind::Expression };
    let attr = p.stripped_attribute(kind.mlir_name())?;
    Store::of_mut(p.ctx).operand(p.ctx, &*attr).map_err(|problem| p.place(start, problem))
}

fn value(p: &mut Parser<'_>, field: &Field) -> Result<Operand> {
    let (start, is_number) = (p.offset(), matches!(p.peek(), b'0'..=b'9' | b'-'));
    let number = match field.form {
        Form::Text => {
            let text = p.string()?;
            return Ok(field.text(&mut Store::of_mut(p.ctx), &text));
        }
        Form::Digits => {
            let digits =
                if is_number { p.integer::<i128>()?.to_string() } else { p.text_string()? };
            return field.digits(&mut Store::of_mut(p.ctx), &digits).map_err(|e| p.place(start, e));
        }
        Form::Node(class) => return operand(p, class),
        Form::Space => {
            let space = pliron_ptr::text::parse_space(p)?;
            return Ok(Store::of_mut(p.ctx).constant(space));
        }
        Form::Bound if is_number => {
            let attr = p.attribute()?;
            integer_value(p.ctx, &*attr).ok_or_else(|| p.error_at(start, "expected an integer"))?
        }
        Form::List | Form::Size | Form::Bound if !is_number => return operand(p, Class::Any),
        Form::Bool => boolean(p)?.into(),
        Form::Named(names) if !is_number => word(p, names.in_mlir())?.into(),
        Form::Flags(names) => flags(p, names)?.into(),
        _ => p.integer()?,
    };
    let stored = field.integer(number);
    stored
        .ok_or_else(|| p.error_at(start, format!("this is out of range for `{}`", field.mlir_name)))
}

fn word(p: &mut Parser<'_>, names: &Names) -> Result<u64> {
    let start = p.offset();
    names.number(p.word()?).map_err(|problem| p.place(start, problem))
}

/// `Public`, `Public|Virtual` or `"Public|Virtual"`.
fn flags(p: &mut Parser<'_>, names: &Names) -> Result<u64> {
    let (mut bits, start) = (0, p.offset());
    loop {
        let text = match p.peek() {
            b'"' => p.text_string()?,
            b'0'..=b'9' => p.integer::<u32>()?.to_string(),
            _ => p.word()?.to_owned(),
        };
        for name in text.split('|').map(str::trim).filter(|name| !name.is_empty()) {
            let flag = names.bare_number(name).or_else(|| name.parse().ok());
            bits |= flag.ok_or_else(|| p.place(start, names.unknown(name)))?;
        }
        if !p.eat("|") {
            return Ok(bits);
        }
    }
}

fn boolean(p: &mut Parser<'_>) -> Result<bool> {
    p.eat_word_with(|word| word.parse().ok()).ok_or_else(|| p.expected("`true` or `false`"))
}

fn distinct(p: &mut Parser<'_>) -> Result<DistinctAttr> {
    let start = p.offset();
    let attr = p.attribute()?.downcast().map(|attr| *attr);
    attr.map_err(|_| p.place(start, error!("expected an id, such as `distinct[0]<>`")))
}
