//! Whole modules in pliron's syntax.

use pliron::location;
use pliron::printable::Printable;

use super::guarded;
use crate::document::Document;
use crate::location::in_file;
use crate::parse;
use crate::parse::Source;
use crate::prelude::FxHashSet;
use crate::prelude::*;

/// The [model](crate::model) that registers ops with pliron only when [`parse_module`] needs them.
///
/// It spares every other `Context` the cost of a dialect of hundreds of ops.
#[derive(Debug)]
pub struct LateRegistration(pub fn(&mut Context));

impl Model for LateRegistration {}

/// The [model](crate::model) of an op that only older files have. [`parse_module`] calls it to
/// replace the op, which is not verified.
#[derive(Debug)]
pub struct Migration(pub fn(&mut Context, Ptr<Operation>));

impl Model for Migration {}

/// Reads a module in pliron's syntax. It is not verified.
pub fn parse_module(ctx: &mut Context, source: Source<'_>) -> Result<ModuleOp> {
    crate::model::all::<LateRegistration>().for_each(|late| late.0(ctx));
    let file = location::Source::new_from_file(ctx, source.name);
    // Blank lines keep the positions right in a part of a longer file.
    let (document, length) = parse::leading_aliases(ctx, source, file)?;
    let (aliases, rest) = source.text.split_at(length);
    let text = "\n".repeat(source.first_line as usize - 1 + aliases.matches('\n').count()) + rest;
    if text.trim().is_empty() {
        let module = ModuleOp::new(ctx, crate::symbol::escape(""));
        module.get_operation().deref_mut(ctx).set_loc(in_file(file, source.first_line, 1));
        return Ok(module);
    }
    let op = document.around(|| guarded(ctx, file, &text, Operation::top_level_parse)).0?;
    check_types(ctx, op)?;
    for op in ir::nested(ctx, op) {
        if let Some(Migration(migrate)) = crate::model::of_op(ctx, op) {
            migrate(ctx, op);
        }
    }
    Operation::get_op(op, ctx).ok_or_else(|| {
        error!("the top-level op must be `builtin.module`").at(&in_file(file, source.first_line, 1))
    })
}

/// pliron's parser knows none of our limits, so each type is taken through the reader that does.
fn check_types(ctx: &Context, module: Ptr<Operation>) -> Result<()> {
    let (mut seen, mut uses) = (FxHashSet::default(), Vec::new());
    ir::walk(ctx, module, &mut |op| {
        let operation = op.deref(ctx);
        let fields =
            operation.attributes.0.values().filter_map(|field| field.downcast_ref::<TypeAttr>());
        let arguments = ir::blocks(ctx, op).into_iter().flat_map(|block| ir::arguments(ctx, block));
        let types = (operation.result_types())
            .chain(fields.map(|field| field.clone().into()))
            .chain(arguments.map(|argument| argument.get_type(ctx)));
        uses.extend(types.filter(|&ty| seen.insert(ty)).map(|ty| (op, ty)));
    });
    // A vector may come back as one of another dialect, which would redefine a struct that holds it.
    let scratch = &mut Context::new();
    uses.into_iter().try_for_each(|(op, ty)| {
        let read = parse::ty(scratch, &show(ctx, ty)).map(drop);
        read.map_err(|problem| op.locate(ctx, Diagnostic::error(problem.message())))
    })
}

/// Writes a module in pliron's syntax, after the aliases that its quoted attributes use.
pub fn print_module(ctx: &Context, module: ModuleOp) -> String {
    let (text, document) =
        Document::default().around(|| module.get_operation().disp(ctx).to_string());
    let mut text = document.definitions + &text;
    text.truncate(text.trim_end().len());
    text + "\n"
}
