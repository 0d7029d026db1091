//! Runs the verifiers of the pliron interfaces on an op that has a spec.

use pliron::op::{OP_INTERFACE_VERIFIERS_MAP, OpInterfaceVerifier, op_impls};

use crate::dialect::{AsksItsSpace, LoadOp};
use crate::prelude::*;

/// The [model] of another crate's op whose spec stands in for the verifiers of its interfaces,
/// which are slow or refuse what the spec allows.
#[derive(Debug)]
pub struct SpecOnly;
impl model::Model for SpecOnly {}

attach!(ModuleOp => SpecOnly);

/// The verifiers to run for each kind of op, by the address of its spec. Most have none.
#[derive(Default)]
pub(super) struct InterfaceVerifiers(FxHashMap<*const OpSpec, &'static [OpInterfaceVerifier]>);

impl InterfaceVerifiers {
    pub(super) fn check(&mut self, ctx: &Context, spec: &OpSpec, op: Ptr<Operation>) -> Result<()> {
        for verify in *self.0.entry(spec).or_insert_with(|| needed(ctx, op)) {
            let object = Operation::get_op_dyn(op, ctx);
            let Err(problem) = verify(object.op_ref(), ctx) else { continue };
            // The verifier asks the space itself, with the target.
            let is_from_space = op_impls::<dyn AsksItsSpace>(object.op_ref())
                && <LoadOp as AsksItsSpace>::verify(object.op_ref(), ctx)
                    .is_err_and(|own| own.err.to_string() == problem.err.to_string());
            if !is_from_space {
                return Err(op.locate(ctx, problem.into()));
            }
        }
        Ok(())
    }
}

fn needed(ctx: &Context, op: Ptr<Operation>) -> &'static [OpInterfaceVerifier] {
    let all = OP_INTERFACE_VERIFIERS_MAP.get(&ir::kind(ctx, op)).map_or(&[][..], Vec::as_slice);
    let only_asks_space = all.len() == 1 && ir::implements::<dyn AsksItsSpace>(ctx, op);
    if only_asks_space || model::of_op::<SpecOnly>(ctx, op).is_some() { &[] } else { all }
}
