//! Which argument of the source each final parameter comes from.
//!
//! The notes are a list among the kernel's metadata, with an entry for each final parameter. Like
//! `!kernel_arg_name`, it follows the parameters through every pass that changes a signature.

use pliron_ptr::function::METADATA;
use pliron_ptr::{Field, FieldValue, fat};
use pliron_ptr_launch::Parameter;
use pliron_ptr_syntax::builtin::{
    IndexAttr, integer_value, string_attr, string_bytes, unsigned_value,
};

use crate::prelude::*;

/// Notes which argument each final parameter of each kernel comes from, for
/// [`describe`](super::describe). Run it before any pass that may split or add parameters.
pub const NOTE_ARGUMENTS: Pass = Pass::new(
    "note-arguments",
    "Note which argument each parameter of a kernel comes from",
    Work::Function(note),
);

/// The [model] of a function whose source has names for its arguments that the IR does not hold.
#[derive(Debug)]
pub struct ArgumentNames(pub fn(&Context, Ptr<Operation>) -> Vec<Option<String>>);

impl Model for ArgumentNames {}

const LIST: &str = "kernel_arg_origin";

fn notes(ctx: &Context, kernel: Function) -> Option<Vec<AttrObj>> {
    let all = ir::attributes(ctx, kernel.operation())?;
    all.get_as::<DictionaryAttr>(METADATA)?.get_as(LIST).map(|VecAttr(notes)| notes.clone())
}

fn note(ctx: &mut Context, op: Ptr<Operation>, env: &Env) -> Result<()> {
    let kernels = match Function::of(ctx, op) {
        Some(function) => vec![function],
        None => super::kernels(ctx, op),
    };
    for kernel in kernels {
        if kernel.is_kernel(ctx) && kernel.entry(ctx).is_some() && notes(ctx, kernel).is_none() {
            kernel.set_metadata(ctx, LIST, VecAttr(entries(ctx, kernel, &env.target)?));
        }
    }
    Ok(())
}

/// `[argument, name]`, then the field of a fat pointer, then its value if the type fixes that.
fn entries(ctx: &Context, kernel: Function, target: &Target) -> Result<Vec<AttrObj>> {
    let (mut names, mut entries) = (kernel.final_names(ctx, target)?.into_iter(), Vec::new());
    let op = kernel.operation();
    let spelled = model::of_op(ctx, op).map(|ArgumentNames(all)| all(ctx, op));
    let mut spelled = spelled.unwrap_or_default().into_iter();
    for (ty, argument) in kernel.inputs(ctx).into_iter().zip(0..) {
        let mut spelled = spelled.next().flatten();
        let is_fat = fat::is_fat(ctx, ty);
        let is_split = is_fat && !kernel.has_bare_pointers(ctx);
        let parts = if is_split { fat::parts_of(ctx, ty)? } else { vec![None] };
        for (part, name) in parts.into_iter().zip(names.by_ref()) {
            let name = spelled.take_if(|_| name == format!("arg{argument}")).unwrap_or(name);
            let mut entry = vec![IndexAttr(argument).into(), string_attr(name)];
            entry.extend(is_fat.then(|| string_attr(field_name(part))));
            if let Some(Field { value: FieldValue::Known(value), .. }) = part {
                entry.push(IndexAttr(value).into());
            }
            entries.push(VecAttr(entry).into());
        }
    }
    Ok(entries)
}

fn field_name(part: Option<Field>) -> String {
    match part {
        None => "data".to_owned(),
        Some(Field { name, index: Some(index), .. }) => format!("{name}{index}"),
        Some(Field { name, .. }) => name.to_owned(),
    }
}

/// The parameters of a kernel whose fat pointers are split, with their names and origins.
pub(super) fn parameters(
    ctx: &Context,
    kernel: Function,
    target: &Target,
) -> Result<Vec<Parameter>> {
    let (mut notes, mut parameters) =
        (notes(ctx, kernel).unwrap_or_default().into_iter(), Vec::new());
    for name in kernel.final_names(ctx, target)? {
        // A parameter that a pass has added has a blank in place of an array.
        let note = notes.next().and_then(|note| note.downcast::<VecAttr>().ok());
        let note = note.map(|note| note.0).unwrap_or_default();
        let text =
            |at: usize| Some(String::from_utf8_lossy(string_bytes(&**note.get(at)?)?).into_owned());
        let mut parameter = Parameter::default();
        parameter.argument = note.first().and_then(|argument| unsigned_value(ctx, &**argument));
        (parameter.name, parameter.field) = (text(1).unwrap_or(name), text(2));
        parameter.value =
            note.get(3).and_then(|value| integer_value(ctx, &**value)?.try_into().ok());
        parameters.push(parameter);
    }
    Ok(parameters)
}

/// Removes the notes, which belong in no output.
pub(super) fn forget(ctx: &Context, kernel: Function) {
    ir::edit_attributes(ctx, kernel.operation(), |all| {
        let lists = all.remove(METADATA).and_then(|lists| lists.downcast::<DictionaryAttr>().ok());
        let mut lists = lists.unwrap_or_default();
        lists.remove(LIST);
        if !lists.is_empty() {
            all.insert(METADATA, lists as AttrObj);
        }
    });
}
