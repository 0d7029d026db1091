//! The fields of nodes and records in MLIR's text.

use pliron_ptr_syntax::builtin::{integer_value, string_attr};

use crate::metadata::schema::names::Names;
use crate::metadata::schema::{Class, Field, Form, Value};
use crate::metadata::{Kind, RecordAttr};
use crate::prelude::*;

/// Reads `name = value, ...` of the attribute `owner` into `values`. `other` sees each item first,
/// and tells whether it read it.
pub(super) fn by_name(
    p: &mut Parser<'_>,
    owner: &dyn std::fmt::Display,
    (fields, values): (&[Field], &mut [Option<Value>]),
    mut other: impl FnMut(&mut Parser<'_>, &mut [Option<Value>]) -> Result<bool>,
) -> Result<()> {
    let mut has_more = !p.at(">");
    while has_more {
        if other(p, values)? {
            has_more = p.eat(",");
            continue;
        }
        let (start, name) = (p.offset(), p.word()?);
        let Some(position) = fields.iter().position(|field| field.mlir_name == name) else {
            return Err(p.error_at(start, format!("`#{owner}` has no field `{name}`")));
        };
        if values[position].is_some() {
            return Err(p.error_at(start, format!("the field `{name}` is given twice")));
        }
        p.expect("=")?;
        let parsed;
        (parsed, has_more) = match fields[position].form {
            Form::List(class) => list(p, class)?,
            _ => (value(p, &fields[position])?, p.eat(",")),
        };
        values[position] = Some(parsed);
    }
    Ok(())
}

/// Reads a list and any comma after it, and tells whether there was one. Without brackets, the list
/// runs up to the next field's name.
fn list(p: &mut Parser<'_>, class: Class) -> Result<(Value, bool)> {
    if matches!(class, Class::Any) && (p.eat_keyword("node") || p.peek_word() == Some("null")) {
        return Ok((Value::Attribute(element(p, class)?), p.eat(",")));
    } else if matches!(class, Class::Any) && p.at("[") {
        return Ok((Value::List(p.list("[", "]", |p| element(p, class))?), p.eat(",")));
    }
    let (mut elements, mut has_more) = (Vec::new(), false);
    while elements.is_empty() || has_more && p.peek_word().is_none() {
        elements.push(element(p, class)?);
        has_more = p.eat(",");
    }
    Ok((Value::List(elements), has_more))
}

/// Reads a member of `class`. The kind of a node is left to the verifier, as it may be defined later.
pub(super) fn element(p: &mut Parser<'_>, class: Class) -> Result<AttrObj> {
    let start = p.offset();
    let attr = match class {
        Class::Record(names) => p.stripped_attribute(if let [only] = names { only } else { "" })?,
        Class::Attribute(..) => p.attribute()?,
        _ if p.eat_keyword("null") => UnitAttr.into(),
        Class::Only(kind) => p.stripped_attribute(kind.mlir_name())?,
        _ => p.stripped_attribute(Kind::Expression.mlir_name())?,
    };
    let is_record = |name: &&str| RecordAttr::of(&*attr, &name["llvm.".len()..]).is_some();
    let fits = match class {
        Class::Record(names) => names.iter().any(is_record),
        Class::Attribute(_, test) => test(p.ctx, &*attr),
        _ => true,
    };
    if fits { Ok(attr) } else { Err(p.error_at(start, format!("expected {}", class.noun()))) }
}

pub(super) fn value(p: &mut Parser<'_>, field: &Field) -> Result<Value> {
    let (start, is_number) = (p.offset(), matches!(p.peek(), b'0'..=b'9' | b'-'));
    let text = |text: Vec<u8>| Ok(Value::Attribute(string_attr(text)));
    let number = match field.form {
        Form::Digits if is_number => return text(p.integer::<i128>()?.to_string().into()),
        Form::Text | Form::Digits => return text(p.string()?.into()),
        Form::Node(class) => return element(p, class).map(Value::Attribute),
        Form::Braced(class) => return p.list("{", "}", |p| element(p, class)).map(Value::List),
        Form::Space => return Ok(Value::Attribute(pliron_ptr::text::parse_space(p)?)),
        Form::Location => {
            let location = p.stated_location()?.map_or_else(|| p.location(), Ok)?;
            return Ok(Value::Location(location.into()));
        }
        Form::Size | Form::Bound if !is_number => {
            return element(p, Class::Any).map(Value::Attribute);
        }
        Form::Bound => {
            let attr = p.attribute()?;
            integer_value(p.ctx, &*attr).ok_or_else(|| p.error_at(start, "expected an integer"))?
        }
        Form::Bool => boolean(p)?.into(),
        Form::Named(names) if !is_number => enumerator(p, names.in_mlir())?.into(),
        Form::Flags(names) => flags(p, names)?.into(),
        _ => p.integer()?,
    };
    if field.integer(number).is_err() {
        return Err(p.error_at(start, format!("this is out of range for `{}`", field.mlir_name)));
    }
    Ok(Value::Number(number))
}

pub(super) fn enumerator(p: &mut Parser<'_>, names: &Names) -> Result<u64> {
    let start = p.offset();
    match p.eat_word_with(|word| Some(names.number(word))) {
        Some(number) => number.map_err(|problem| p.place(start, problem)),
        None => Err(p.expected("a name")),
    }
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

pub(super) fn boolean(p: &mut Parser<'_>) -> Result<bool> {
    p.eat_word_with(|word| word.parse().ok()).ok_or_else(|| p.expected("`true` or `false`"))
}

/// Writes the value of a field that holds a number.
pub(super) fn print_number<'p, 'c>(
    p: &'p mut Printer<'c>,
    form: Form,
    number: i128,
) -> &'p mut Printer<'c> {
    match form {
        Form::Bool => p.text(if number == 0 { "false" } else { "true" }),
        Form::Named(names) => match names.in_mlir().name(number as u64) {
            Some(name) if name.contains('-') => p.string(name),
            Some(name) => p.text(names.prefix()).text(name),
            None => p.number(number),
        },
        Form::Flags(names) => match names.flags(number as u64) {
            (set, 0) if set.len() == 1 => p.text(set[0]),
            (set, 0) => p.string(set.join("|")),
            _ => p.number(number),
        },
        Form::Signed => p.number(number as i64),
        Form::Bound => p.number(number as i64).text(" : i64"),
        _ => p.number(number),
    }
}
