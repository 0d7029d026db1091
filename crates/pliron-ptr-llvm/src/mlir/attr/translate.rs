//! Replaces an op's attributes that only MLIR has by `passthrough` entries and metadata.

use std::sync::LazyLock;

use pliron_ptr::function::{PASSTHROUGH, argument_facts, set_argument_facts};
use pliron_ptr::symbols::Callee;
use pliron_ptr_syntax::builtin::string_attr;

use super::named::{Becomes, Place, ROWS, Reading, Row};
use crate::ir::attributes;
use crate::ir::parameter_attribute::STRINGS;
use crate::ir::types::POINTER;
use crate::metadata::{self, RecordAttr};
use crate::prelude::*;

const GRID_CONSTANT: &str = "nvvm.grid_constant";
const WORKGROUP_ATTRIBUTION: &str = "llvm.workgroup_attribution";

static BY_NAME: LazyLock<FxHashMap<&str, &Row>> =
    LazyLock::new(|| ROWS.iter().map(|row| (row.name, row)).collect());

/// Translates the attributes of one op.
pub(crate) fn translate(ctx: &Context, op: Ptr<Operation>, env: &Env) -> Result<()> {
    let Some(all) = ir::attributes(ctx, op) else { return Ok(()) };
    let rows: SmallVec<[&Row; 4]> =
        all.iter().filter_map(|(name, _)| BY_NAME.get(name).copied()).collect();
    drop(all);
    let mut rows = rows.into_iter().filter(|row| row.place.admits(ctx, op));
    rows.try_for_each(|row| apply(ctx, op, row, env)).map_err(|problem| op.blame(ctx, problem))
}

impl Place {
    fn admits(self, ctx: &Context, op: Ptr<Operation>) -> bool {
        let is_function = Function::of(ctx, op).is_some();
        match self {
            Self::Function => is_function,
            Self::FunctionOrCall => is_function || Callee::of(ctx, op).is_some(),
            Self::Instruction => pliron_ptr_syntax::symbol::defined_by(ctx, op).is_none(),
            Self::Global => Operation::is_op::<GlobalOp>(op, ctx),
            Self::Branch => op.deref(ctx).get_num_successors() > 0,
        }
    }
}

impl<T> Reading<T> {
    fn of(&self, ctx: &Context, name: &str, value: &dyn Attribute) -> Result<T> {
        let wrong =
            || error!("has `{name}` = {}, which must have {}", show_attr(ctx, value), self.0);
        self.1(ctx, value).ok_or_else(wrong)
    }
}

fn apply(ctx: &Context, op: Ptr<Operation>, row: &Row, env: &Env) -> Result<()> {
    let Some(value) = ir::edit_attributes(ctx, op, |all| all.remove(row.name)) else {
        return Ok(());
    };
    match &row.becomes {
        Becomes::Attribute(name, reading) => {
            let text = reading.of(ctx, row.name, &*value)?;
            // As in MLIR, `passthrough` overrides an op's own attribute, but not a dialect's.
            if (*name, &*text) != ("uwtable", "none") {
                let set =
                    if row.name.contains('.') { attributes::set } else { attributes::set_default };
                set(ctx, op, name, &text)?;
            }
        }
        Becomes::Metadata(kind, reading) => {
            let node = reading.of(ctx, row.name, &*value)?;
            let mut kind = *kind;
            if let Some(bytes) = RecordAttr::of(&*value, "dereferenceable") {
                let gives_pointer =
                    op.results(ctx).len() == 1 && POINTER.allows(ctx, op.result_type(ctx));
                ensure!(gives_pointer, "must give a pointer to be `dereferenceable`");
                if bytes.number("mayBeNull") == Some(1) {
                    kind = "dereferenceable_or_null";
                }
            }
            if let Some(node) = node {
                metadata::Store::of_mut(ctx).check_attachment(kind, node)?;
                metadata::attach(ctx, op, [(kind, node)]);
            }
        }
        Becomes::Entries => {
            ensure!(value.is::<VecAttr>(), "must have an array for `{}`", row.name);
            ir::edit_attributes(ctx, op, |all| {
                let both = [entries(all.remove(PASSTHROUGH)), entries(Some(value))];
                all.insert(PASSTHROUGH, VecAttr(both.concat()));
            });
        }
        Becomes::Nothing => env.dropped(op.deref(ctx).loc(), row.name),
    }
    Ok(())
}

fn entries(list: Option<AttrObj>) -> Vec<AttrObj> {
    list.and_then(|list| list.downcast::<VecAttr>().ok()).map(|list| list.0).unwrap_or_default()
}

/// Translates the attributes of a kernel's arguments.
pub(crate) fn translate_arguments(ctx: &Context, op: Ptr<Operation>, env: &Env) -> Result<()> {
    let mut facts = argument_facts(ctx, op);
    for (position, one) in facts.iter_mut().enumerate() {
        let all = one.attributes_mut();
        if all.remove(WORKGROUP_ATTRIBUTION).is_some() {
            env.dropped(op.deref(ctx).loc(), WORKGROUP_ATTRIBUTION);
        }
        if all.remove(GRID_CONSTANT).is_some() {
            ensure!(
                all.contains("llvm.byval"),
                "argument #{position} must be `llvm.byval` to be `{GRID_CONSTANT}`"
            );
            let strings = [entries(all.remove(STRINGS)), vec![string_attr(GRID_CONSTANT)]];
            all.insert(STRINGS, VecAttr(strings.concat()));
        }
    }
    set_argument_facts(ctx, op, facts);
    Ok(())
}
