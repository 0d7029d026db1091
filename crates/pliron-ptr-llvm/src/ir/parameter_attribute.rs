//! LLVM's attributes of a parameter or result, and their names among an argument's attributes.

use std::sync::LazyLock;

use pliron_ptr::function::{ARG_ATTRS, RES_ATTRS, passthrough_entry};
use pliron_ptr_syntax::builtin::{VerbatimAttr, u64_value};
use pliron_ptr_syntax::verbatim_attrs;

use crate::prelude::*;

/// What an attribute's value is.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    Flag,
    Number,
    Type,
    /// `#llvm.constant_range<i32, 0, 5>`
    Range,
    /// The text in LLVM's parentheses, which must pass this test.
    Text(fn(&str) -> bool),
}

/// A value of each [`Form`].
pub(crate) enum Argument<'a> {
    None,
    Number(u64),
    Type(TypeHandle),
    Range([&'a str; 3]),
    Text(&'a str),
}

pub(crate) struct ParameterAttribute {
    /// MLIR's name, after `llvm.`, or ours, after `ptr.`. What follows the dot is LLVM's keyword.
    pub(crate) name: &'static str,
    pub(crate) form: Form,
    pub(crate) suits_results: bool,
}

pub(crate) const RANGE: &str = "llvm.constant_range";
verbatim_attrs!("llvm.constant_range");

/// Holds a parameter's string attributes, as `passthrough` does a function's.
pub(crate) const STRINGS: &str = "ptr.passthrough";
/// MLIR's name for `captures(none)`.
pub(crate) const NO_CAPTURE: &str = "llvm.nocapture";
pub(crate) const CAPTURES: &str = "ptr.captures";
pub(super) const IMMEDIATE: &str = "ptr.immarg";

const fn anywhere(name: &'static str, form: Form) -> ParameterAttribute {
    ParameterAttribute { name, form, suits_results: true }
}

const fn parameter(name: &'static str, form: Form) -> ParameterAttribute {
    ParameterAttribute { name, form, suits_results: false }
}

/// The most common come first.
const ALL: &[ParameterAttribute] = &[
    anywhere("llvm.noundef", Form::Flag),
    anywhere("llvm.nonnull", Form::Flag),
    anywhere("llvm.align", Form::Number),
    anywhere("llvm.dereferenceable", Form::Number),
    anywhere("llvm.noalias", Form::Flag),
    parameter(NO_CAPTURE, Form::Flag),
    parameter(CAPTURES, Form::Text(is_capture_list)),
    parameter("llvm.readonly", Form::Flag),
    anywhere("llvm.range", Form::Range),
    anywhere("llvm.zeroext", Form::Flag),
    anywhere("llvm.signext", Form::Flag),
    parameter("llvm.writeonly", Form::Flag),
    anywhere("llvm.dereferenceable_or_null", Form::Number),
    anywhere("llvm.alignstack", Form::Number),
    anywhere("llvm.inreg", Form::Flag),
    anywhere("ptr.noext", Form::Flag),
    anywhere("ptr.nofpclass", Form::Text(is_class_list)),
    parameter("llvm.allocalign", Form::Flag),
    parameter("llvm.allocptr", Form::Flag),
    parameter("llvm.byref", Form::Type),
    parameter("llvm.byval", Form::Type),
    parameter("llvm.dead_on_return", Form::Flag),
    parameter("llvm.dead_on_unwind", Form::Flag),
    parameter("llvm.elementtype", Form::Type),
    parameter("llvm.inalloca", Form::Type),
    parameter("llvm.nest", Form::Flag),
    parameter("llvm.nofree", Form::Flag),
    parameter("llvm.preallocated", Form::Type),
    parameter("llvm.readnone", Form::Flag),
    parameter("llvm.returned", Form::Flag),
    parameter("llvm.sret", Form::Type),
    parameter("llvm.writable", Form::Flag),
    parameter(IMMEDIATE, Form::Flag),
    parameter("ptr.initializes", Form::Text(is_range_list)),
    parameter("ptr.swiftasync", Form::Flag),
    parameter("ptr.swifterror", Form::Flag),
    parameter("ptr.swiftself", Form::Flag),
];

impl ParameterAttribute {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|attribute| attribute.name == name)
    }

    /// The attribute that LLVM calls `word`.
    pub(crate) fn called(word: &str) -> Option<&'static Self> {
        static BY_WORD: LazyLock<FxHashMap<&str, &ParameterAttribute>> =
            LazyLock::new(|| ALL.iter().map(|attribute| (attribute.word(), attribute)).collect());
        BY_WORD.get(word).copied()
    }

    /// What `value` says, unless it is not of this attribute's form.
    pub(crate) fn argument<'a>(&self, ctx: &Context, value: &'a AttrObj) -> Result<Argument<'a>> {
        let text = value.downcast_ref().map(StringAttr::as_str);
        let argument = match self.form {
            Form::Flag => value.is::<UnitAttr>().then_some(Argument::None),
            Form::Number => u64_value(ctx, &**value).map(Argument::Number),
            Form::Type => {
                value.downcast_ref::<TypeAttr>().map(|ty| Argument::Type(ty.clone().into()))
            }
            Form::Range => {
                VerbatimAttr::body(&**value, RANGE).and_then(range_parts).map(Argument::Range)
            }
            Form::Text(is_valid) => text.filter(|text| is_valid(text)).map(Argument::Text),
        };
        argument.ok_or_else(|| error!("cannot have `{}` = {}", self.name, show_attr(ctx, &**value)))
    }

    pub(crate) fn word(&self) -> &'static str {
        &self.name[if self.name.starts_with('l') { "llvm.".len() } else { "ptr.".len() }..]
    }
}

/// The names and values in a parameter's list of [`STRINGS`].
pub(crate) fn strings<'a>(
    ctx: &Context,
    list: &'a AttrObj,
) -> Result<Vec<(&'a str, Option<&'a str>)>> {
    let entries = list
        .downcast_ref()
        .map(|VecAttr(all)| all.iter().map(|one| passthrough_entry(ctx, one)).collect());
    entries
        .and_then(Result::ok)
        .ok_or_else(|| error!("cannot have `{STRINGS}` = {}", show_attr(ctx, &**list)))
}

/// Checks the attributes of the parameters and the result of a function or call.
pub(super) fn verify(ctx: &Context, op: Ptr<Operation>, is_intrinsic: bool) -> Result<()> {
    let Some(named) = ir::attributes(ctx, op) else { return Ok(()) };
    let lists = [ARG_ATTRS, RES_ATTRS].map(|prop| named.get_as::<VecAttr>(prop.name()));
    let mut later = lists[0].into_iter().flat_map(|list| &list.0).skip(2);
    ensure!(
        !later.any(|one| one
            .downcast_ref()
            .is_some_and(|one: &DictionaryAttr| one.contains("llvm.sret"))),
        "can have `llvm.sret` only on its first or second argument"
    );
    for (list, is_result) in lists.into_iter().zip([false, true]) {
        let all = list.into_iter().flat_map(|list| &list.0).enumerate();
        for (position, one) in
            all.filter_map(|(at, one)| Some((at, one.downcast_ref::<DictionaryAttr>()?)))
        {
            let ty = || value_types(ctx, op, is_result).get(position).copied();
            one.iter()
                .try_for_each(|(name, value)| verify_one(ctx, name, value, is_intrinsic, ty))?;
        }
    }
    Ok(())
}

fn verify_one(
    ctx: &Context,
    name: &str,
    value: &AttrObj,
    is_intrinsic: bool,
    ty: impl Fn() -> Option<TypeHandle>,
) -> Result<()> {
    ensure!(
        is_intrinsic || name != IMMEDIATE,
        "cannot have `{name}`, which is only for an intrinsic"
    );
    if name == STRINGS {
        return strings(ctx, value).map(drop);
    }
    let argument = ParameterAttribute::named(name).map(|attribute| attribute.argument(ctx, value));
    if let Some(Argument::Range([stated, low, high])) = argument.transpose()? {
        ensure!(low != high || low == "0", "cannot have a `{name}` whose bounds are both {low}");
        if let Some(ty) =
            ty().map(|ty| show(ctx, pliron_ptr_syntax::builtin::element_type(ctx, ty)))
        {
            ensure!(
                ty == stated || ty == "index",
                "cannot have a `{name}` of {stated} on a value of type {ty}"
            );
        }
    }
    Ok(())
}

/// The types of the arguments, or of the results, of a function or call.
fn value_types(ctx: &Context, op: Ptr<Operation>, of_results: bool) -> Vec<TypeHandle> {
    match (pliron_ptr::function::Function::of(ctx, op), of_results) {
        (Some(function), false) => function.inputs(ctx),
        (Some(function), true) => function.results(ctx),
        (None, false) => ir::types_of(ctx, &super::call::split_operands(ctx, op).1),
        (None, true) => ir::types_of(ctx, &op.results(ctx)),
    }
}

fn is_capture_list(text: &str) -> bool {
    let parts = ["none", "address", "address_is_null", "provenance", "read_provenance"];
    text.split(',').all(|part| parts.contains(&part.trim().trim_start_matches("ret:").trim()))
}

fn is_class_list(text: &str) -> bool {
    let classes = "all nan snan qnan inf ninf pinf norm nnorm pnorm sub nsub psub zero nzero pzero";
    let is_class = |word| classes.split(' ').any(|class| class == word);
    !text.trim().is_empty() && text.split_whitespace().all(is_class)
        || text.parse().is_ok_and(|mask: u16| (1..1024).contains(&mask))
}

fn is_range_list(text: &str) -> bool {
    let text: String = text.split_whitespace().collect();
    let is_range = |range: &str| {
        let bounds = range.split_once(',').map(|(low, high)| (low.parse::<i64>(), high.parse()));
        matches!(bounds, Some((Ok(low), Ok(high))) if low < high)
    };
    let inner = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    inner.is_some_and(|inner| inner.split("),(").all(is_range))
}

/// The type and the two bounds in the body of a [`RANGE`].
pub(crate) fn range_parts(body: &str) -> Option<[&str; 3]> {
    let parts: [_; 3] = body.split(',').map(str::trim).collect::<Vec<_>>().try_into().ok()?;
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_bound = |text: &&str| is_number(text.strip_prefix('-').unwrap_or(text));
    (is_number(parts[0].strip_prefix('i')?) && parts[1..].iter().all(is_bound)).then_some(parts)
}
