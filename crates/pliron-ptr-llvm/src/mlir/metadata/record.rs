//! Reads and writes records.

use pliron_ptr_syntax::print::Handle;
use pliron_ptr_syntax::spec::AttrSyntax;

use super::field;
use crate::metadata::record::{LARGEST_TREE, RecordAttr};
use crate::metadata::schema::records::Schema;
use crate::metadata::schema::{Class, Form, Value};
use crate::prelude::*;

/// The records that were read. Equal ones share their content, which makes them quick to compare.
#[derive(Default)]
struct Read(FxHashSet<RecordAttr>);

/// The alias of each record that was written, and how many of each name there are.
#[derive(Default)]
struct Written(FxHashMap<RecordAttr, String>, FxHashMap<&'static str, u64>);

attach! {
    RecordAttr => AttrSyntax {
        name: "#",
        parse: None,
        print: |attr, p| reference(p, attr.downcast_ref().expect("it is the subject")),
    },
    RecordAttr => Handle { print_location: |_, _| false },
}

/// Reads what follows `#llvm.NAME`.
pub(super) fn parse(p: &mut Parser<'_>, name: &str) -> Result<AttrObj> {
    let schema @ &Schema { fields, separator, .. } = Schema::called(name);
    let mut values = vec![None; fields.len()];
    if separator.is_some() || p.at("<") {
        p.enclosed("<", ">", |p| {
            let Some(separator) = separator else {
                let owner = format_args!("llvm.{name}");
                return field::by_name(p, &owner, (fields, &mut values), |_, _| Ok(false));
            };
            for (position, field) in fields.iter().enumerate() {
                if position > 0 {
                    p.expect(separator)?;
                }
                values[position] = Some(field::value(p, field)?);
            }
            Ok(())
        })?;
    }
    for (field, value) in fields.iter().zip(&values) {
        let is_missing = field.is_required_in_mlir && value.is_none();
        ensure!(!is_missing, "`#llvm.{name}` needs the field `{}`", field.name);
        if let (Form::Named(names), &Some(Value::Number(number))) = (field.form, value) {
            names.name(number as u64).ok_or_else(|| names.unknown(&number.to_string()))?;
        }
    }
    let record = RecordAttr::new(schema, values)?;
    let Read(known) = p.options.extensions.get_or_default();
    if let Some(same) = known.get(&record) {
        return Ok(same.clone().into());
    }
    known.insert(record.clone());
    Ok(record.into())
}

/// Writes what follows the `#`.
fn reference(p: &mut Printer<'_>, record: &RecordAttr) {
    let name = record.schema().name;
    if !record.schema().is_aliased || !p.has_aliases() {
        return body(p.text("llvm.").text(name), record);
    }
    let Written(aliases, counts) = p.options.extensions.get_or_default();
    if let Some(alias) = aliases.get(record).cloned() {
        p.text(&alias);
        return;
    }
    let count = counts.entry(name).or_default();
    let alias = if *count == 0 { name.to_owned() } else { format!("{name}{count}") };
    *count += 1;
    aliases.insert(record.clone(), alias.clone());
    p.define_alias(|p| body(p.text("#").text(&alias).text(" = #llvm.").text(name), record));
    p.text(&alias);
}

fn body(p: &mut Printer<'_>, record: &RecordAttr) {
    let Schema { name, separator, .. } = *record.schema();
    if record.size() > LARGEST_TREE && !p.has_aliases() {
        p.text("<...>");
        return;
    } else if record.fields().next().is_none() && name == "tbaa_root" {
        return;
    }
    p.text("<");
    for (position, (field, value)) in record.fields().enumerate() {
        if position > 0 {
            p.text(separator.filter(|&own| own != ",").unwrap_or(", "));
        }
        if separator.is_none() {
            p.text(field.name).text(" = ");
        }
        let all = value.attributes();
        match (value, field.form) {
            (&Value::Number(number), form) => field::print_number(p, form, number),
            (Value::Location(location), _) => p.text("loc(").location(location).text(")"),
            (Value::Attribute(attr), Form::Node(Class::Attribute(..))) => p.attribute(&**attr),
            (_, Form::Braced(_)) => p.text("{").separated(all, stripped).text("}"),
            _ => p.separated(all, stripped),
        };
    }
    p.text(">");
}

/// A record in a field, where one without an alias needs no name.
fn stripped<'p, 'c>(p: &'p mut Printer<'c>, attr: &AttrObj) -> &'p mut Printer<'c> {
    match attr.downcast_ref::<RecordAttr>() {
        Some(record) if !record.schema().is_aliased => body(p, record),
        _ => _ = p.attribute(&**attr),
    }
    p
}
