//! Reads and writes records.

use pliron::attribute::{AttrObj, Attribute};
use pliron_ptr_syntax::builtin::integer_value;
use pliron_ptr_syntax::parse::Parser;
use pliron_ptr_syntax::print::{Handle, Printer};
use pliron_ptr_syntax::spec::{AttrSyntax, Codec, Prop};
use pliron_ptr_syntax::{Result, attach, error};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::metadata::record::{LARGEST_TREE, RecordAttr, Value};
use crate::metadata::schema::{Kind, Schema, each_aliased, each_inline};
use crate::mlir::metadata::attribute;

/// The records that were read. Equal ones share their content, which makes them quick to compare.
#[derive(Default)]
struct Read(FxHashSet<RecordAttr>);

/// The number in the alias of each record that was written, and how many of each name there are.
#[derive(Default)]
struct Written(FxHashMap<RecordAttr, u64>, FxHashMap<&'static str, u64>);

attach! {
    RecordAttr => AttrSyntax {
        name: "#",
        parse: None,
        print: |attr, p| reference(p, attr.downcast_ref().expect("it is the subject")),
    },
    RecordAttr => Handle { print_location: |_, _| false },
}

macro_rules! register {
    ($name:literal) => {
        attribute!(concat!("llvm.", $name), |p| parse(p, Schema::called($name)).map(Into::into));
    };
}

each_aliased!(register);
each_inline!(register);

/// Reads what follows the name of a record.
fn parse(p: &mut Parser<'_>, schema: &'static Schema) -> Result<RecordAttr> {
    let mut values = vec![None; schema.fields.len()];
    match schema.separator {
        Some(separator) => p.enclosed("<", ">", |p| {
            for (position, field) in schema.fields.iter().enumerate() {
                (position > 0).then(|| p.expect(separator)).transpose()?;
                values[position] = Some(value(p, field.kind)?);
            }
            Ok(())
        })?,
        None if p.at("<") => named_fields(p, schema, &mut values)?,
        None => {}
    }
    let mut fields = schema.fields.iter().zip(&values);
    if let Some((field, _)) = fields.find(|(field, value)| field.is_required && value.is_none()) {
        return Err(error!("`#llvm.{}` needs the field `{}`", schema.name, field.name));
    }
    let (record, Read(known)) =
        (RecordAttr::new(schema, values)?, p.options.extensions.get_or_default());
    Ok(known.get(&record).cloned().unwrap_or_else(|| {
        known.insert(record.clone());
        record
    }))
}

fn named_fields(p: &mut Parser<'_>, schema: &Schema, values: &mut [Option<Value>]) -> Result<()> {
    let mut last = None::<usize>;
    p.list("<", ">", |p| {
        if let Some(last) = last.filter(|_| p.peek_word().is_none())
            && let (Kind::Records(names), Some(Value::Records(records))) =
                (schema.fields[last].kind, &mut values[last])
        {
            return record(p, names).map(|next| records.push(next));
        }
        let is_open = |at: &usize| values[*at].is_none();
        let find =
            |word: &str| schema.fields.iter().position(|field| field.name == word).filter(is_open);
        let Some(position) = p.eat_word_with(find) else {
            let open = (0..values.len()).filter(is_open).map(|at| schema.fields[at].name);
            let open = open.collect::<Vec<_>>().join(", ");
            return Err(p.expected(format_args!("a field of `#llvm.{}` ({open})", schema.name)));
        };
        p.expect("=")?;
        (values[position], last) = (Some(value(p, schema.fields[position].kind)?), Some(position));
        Ok(())
    })
    .map(drop)
}

fn value(p: &mut Parser<'_>, kind: Kind) -> Result<Value> {
    let start = p.offset();
    let expected = |p: &Parser<'_>, what: &str| p.error_at(start, format!("expected {what}"));
    Ok(match kind {
        Kind::Truth => {
            let truth = p.eat_word_with(|word| word.parse::<bool>().ok());
            Value::Number(truth.ok_or_else(|| p.expected("`true` or `false`"))?.into())
        }
        Kind::Number => {
            let range = i128::from(i64::MIN)..=u64::MAX.into();
            let number = Some(p.integer()?).filter(|number| range.contains(number));
            Value::Number(number.ok_or_else(|| expected(p, "an integer of 64 bits"))?)
        }
        Kind::Count => {
            let (attr, range) = (p.attribute()?, i128::from(i32::MIN)..=u32::MAX.into());
            let fits = integer_value(p.ctx, &*attr).is_some_and(|number| range.contains(&number));
            Value::Attribute(
                fits.then_some(attr).ok_or_else(|| expected(p, "an integer of 32 bits"))?,
            )
        }
        Kind::Word(words) => {
            let word = p.eat_word_with(|word| words.iter().find(|own| **own == word));
            Value::Word(
                word.ok_or_else(|| p.expected(format_args!("one of {}", words.join(", "))))?,
            )
        }
        Kind::Attribute(what, test) => {
            let attr = Some(p.attribute()?).filter(|attr| test(&**attr));
            Value::Attribute(attr.ok_or_else(|| expected(p, what))?)
        }
        Kind::Record(names) | Kind::Records(names) => Value::Records(vec![record(p, names)?]),
        Kind::Braced(names) => Value::Records(p.list("{", "}", |p| record(p, names))?),
        Kind::Location => Value::Location(match p.stated_location()? {
            Some(location) => location,
            None => p.location()?,
        }),
    })
}

fn record(p: &mut Parser<'_>, names: &[&str]) -> Result<RecordAttr> {
    let start = p.offset();
    if let ([name], true) = (names, p.at("<")) {
        return p
            .nested(|p| parse(p, Schema::called(name)))
            .map_err(|problem| p.place(start, problem));
    }
    let attr = p.attribute()?;
    let record = names.iter().find_map(|name| RecordAttr::of(&*attr, name)).cloned();
    record.ok_or_else(|| {
        p.error_at(start, format!("expected an `#llvm.{}`", names.join("` or `#llvm.")))
    })
}

/// Writes what follows the `#`.
fn reference(p: &mut Printer<'_>, record: &RecordAttr) {
    let name = record.schema().name;
    if !record.schema().is_aliased || !p.has_aliases() {
        return body(p.text("llvm.").text(name), record);
    }
    let alias = |p: &mut Printer<'_>, number: u64| match number {
        0 => _ = p.text(name),
        _ => _ = p.text(name).number(number),
    };
    let Written(numbers, counts) = p.options.extensions.get_or_default();
    let number = numbers.get(record).copied().ok_or_else(|| {
        let count = counts.entry(name).or_default();
        numbers.insert(record.clone(), *count);
        std::mem::replace(count, *count + 1)
    });
    if let Err(number) = number {
        p.define_alias(|p| {
            alias(p.text("#"), number);
            body(p.text(" = #llvm.").text(name), record);
        });
    }
    alias(p, number.unwrap_or_else(|new| new));
}

fn body(p: &mut Printer<'_>, record: &RecordAttr) {
    let separator = record.schema().separator;
    if record.size() > LARGEST_TREE && !p.has_aliases() {
        p.text("<...>");
        return;
    } else if record.fields().next().is_none() && record.schema().name == "tbaa_root" {
        return;
    }
    for (position, (field, value)) in record.fields().enumerate() {
        p.text(if position == 0 {
            "<"
        } else {
            separator.filter(|&own| own != ",").unwrap_or(", ")
        });
        if separator.is_none() {
            p.text(field.name).text(" = ");
        }
        match (value, field.kind) {
            (&Value::Number(truth), Kind::Truth) => {
                p.text(if truth == 0 { "false" } else { "true" })
            }
            (&Value::Number(number), _) => p.number(number),
            (Value::Word(word), _) if word.contains('-') => p.string(word),
            (Value::Word(word), _) => p.text(word),
            (Value::Attribute(attr), _) => p.attribute(&**attr),
            (Value::Records(all), Kind::Braced(_)) => p.text("{").separated(all, inner).text("}"),
            (Value::Records(all), _) => p.separated(all, inner),
            (Value::Location(location), _) => p.text("loc(").location(location).text(")"),
        };
    }
    p.text(if record.fields().next().is_none() { "<>" } else { ">" });
}

/// A record in a field, where one without an alias needs no name.
fn inner<'p, 'c>(p: &'p mut Printer<'c>, record: &RecordAttr) -> &'p mut Printer<'c> {
    if record.schema().is_aliased {
        return p.attribute(record);
    }
    body(p, record);
    p
}

/// A record whose name the custom form may leave out.
struct Only(&'static str);

impl Codec for Only {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        RecordAttr::of(stored, self.0).is_some()
    }

    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        record(p, &[self.0]).map(|record| Some(record.into()))
    }
}

/// The scope that `llvm.intr.experimental.noalias.scope.decl` declares.
pub(crate) const ALIAS_SCOPE: Prop = Prop::named("scope", &Only("alias_scope")).required();
