//! The module, and ops of unknown dialects.

use pliron::builtin::op_interfaces::{ATTR_KEY_SYM_NAME, IsTerminatorInterface};

use crate::prelude::*;
use crate::spec::codec;

/// pliron's module always has a name; an unnamed one has the empty name.
const MODULE_NAME: Prop =
    Prop::field("sym_name", &ATTR_KEY_SYM_NAME, &codec::SymbolName { optional: true })
        .always_stored();

/// The MLIR name of a module of another [kind](OpSpec::module_kind). MLIR's text does not show it.
pub const MODULE_KIND: Prop = Prop::named("ptr.module_kind", &codec::STRING);

const PLAIN: &str = "builtin.module";

attach!(ModuleOp => OpSpec::module_kind(PLAIN).props(&[MODULE_NAME]).custom(parse_module, print_module));

impl OpSpec {
    /// Starts the spec of an op that is pliron's module under another `name`, so that whatever works
    /// on modules works on it. Its properties must include [`MODULE_KIND`], and any type may be the
    /// subject that it is attached to.
    pub const fn module_kind(name: &'static str) -> Self {
        let mut spec = Self::new::<ModuleOp>(name)
            .regions(1)
            .after_parse(complete_module)
            .export(|_, _, properties| _ = properties.remove(MODULE_KIND.name()))
            .verifier(verify_module);
        spec.is_module = true;
        spec
    }

    pub(crate) fn is_module_kind(&self) -> bool {
        self.is_module && self.name != PLAIN
    }
}

/// The spec of a module that is not a plain one.
pub(crate) fn module_kind(ctx: &Context, op: Ptr<Operation>) -> Option<&'static OpSpec> {
    let name: StringAttr = MODULE_KIND.get(ctx, op)?;
    crate::spec::registry::op(name.as_str()).filter(|spec| spec.is_module_kind())
}

fn complete_module(ctx: &mut Context, op: &mut OpBuilder) -> Result<()> {
    if op.regions[0].deref(ctx).get_head().is_none() {
        BasicBlock::new(ctx, None, Vec::new()).insert_at_back(op.regions[0], ctx);
    }
    if op.spec.is_module_kind() {
        op.set(ctx, &MODULE_KIND, StringAttr::from(op.spec.name));
    }
    Ok(())
}

fn parse_module(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    if p.peek() == b'@' {
        MODULE_NAME.parse(p, op)?;
    }
    p.attr_dict_with_keyword(op)?;
    p.region(op, &[])
}

fn print_module(p: &mut Printer<'_>, op: Ptr<Operation>) {
    if let Some(name) =
        symbol::defined_by(p.ctx, op).filter(|name| !symbol::unescape(name).is_empty())
    {
        p.text(" ").symbol(&name);
    }
    p.attr_dict_with_keyword(op, &[&MODULE_NAME]).text(" ").body(op, 0);
}

fn verify_module(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let [body] = ir::blocks(ctx, op)[..] else { crate::bail!("must have exactly one block") };
    ensure!(body.deref(ctx).get_num_arguments() == 0, "must not have block arguments");
    let last = body.deref(ctx).get_tail();
    match last.filter(|&last| ir::implements::<dyn IsTerminatorInterface>(ctx, last)) {
        Some(terminator) => {
            Err(terminator.locate(ctx, crate::error!("must not hold a terminator")))
        }
        None => Ok(()),
    }
}

/// The fields of an [`UnregisteredOp`].
pub(crate) struct Unregistered {
    pub(crate) name: Prop,
    pub(crate) properties: Prop,
}

pub(crate) const UNREGISTERED: Unregistered = Unregistered {
    name: Prop::field("name", key!("ptr_op_name"), &codec::STRING).required(),
    properties: Prop::field("properties", key!("ptr_properties"), &codec::ANY),
};

define_ops! {
    /// An op of an unknown dialect. It is read and printed in the generic form, and nothing is
    /// assumed of it.
    UnregisteredOp = "ptr_builtin.unregistered" as "" => |spec| spec.props(&[UNREGISTERED.name, UNREGISTERED.properties]).any_shape();
}

impl UnregisteredOp {
    /// The name that the text gave it.
    pub fn name(self, ctx: &Context) -> String {
        UNREGISTERED.name.get::<StringAttr>(ctx, self.op).map(String::from).unwrap_or_default()
    }
}
