//! `builtin.unrealized_conversion_cast`, which MLIR's partial conversions leave behind.

use pliron_ptr::derive_interfaces;
use pliron_ptr::fat::{Expansion, Packing};
use pliron_ptr::flow::Pure;
use pliron_ptr_syntax::builtin::UnregisteredOp;
use pliron_ptr_syntax::print::show_all;

use crate::prelude::*;

/// How many casts back a value is looked for, which keeps a long chain of them linear.
const LOOK_BACK: usize = 16;

define_ops! {
    /// `%n = builtin.unrealized_conversion_cast %i : index to i64`
    ///
    /// Casts that lead back to the types that they started from cancel. Any other lowers only if
    /// the back end holds both types alike, and then keeps the bits.
    UnrealizedCastOp = "ptr_builtin.unrealized_conversion_cast" as "builtin.unrealized_conversion_cast"
        { new(inputs: many, types: types) -> outputs: many } => |spec| spec
        .operands(&[Operand::many("inputs", rule::ANY)])
        .results(&[OpResult::many("outputs")])
        .format("{$inputs : type($inputs)}? to type($outputs) attr-dict")
        .verifier(|ctx, op| {
            ensure!(op.deref(ctx).get_num_results() > 0, "must have a result");
            Ok(())
        });
}

attach! {
    UnrealizedCastOp => Pure,
    UnrealizedCastOp => Packing,
    UnrealizedCastOp => Expansion(reconcile),
}
derive_interfaces!(effects for UnrealizedCastOp);

impl UnrealizedCastOp {
    /// The error of a back end that does not hold the inputs and the outputs alike.
    pub fn refusal(self, ctx: &Context) -> Diagnostic {
        let [from, to] = [self.inputs(ctx), self.outputs(ctx)]
            .map(|values| show_all(ctx, &ir::types_of(ctx, &values)));
        error!("would cast ({from}) to ({to}), which are not the same on this target")
            .with_help("finish the conversion that left it, or use a cast that says what to do")
    }
}

/// The cast whose outputs are all the inputs of `op`. In an unknown op's region, that may be `op`.
fn producer(ctx: &Context, op: Ptr<Operation>) -> Option<Ptr<Operation>> {
    let inputs = op.operands(ctx);
    let cast = ir::made_by::<UnrealizedCastOp>(ctx, *inputs.first()?)?;
    let is_ordered = !Operation::is_op::<UnregisteredOp>(cast.deref(ctx).get_parent_op(ctx)?, ctx);
    (is_ordered && cast.results(ctx) == inputs).then_some(cast)
}

fn reconcile(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let (ctx, op) = (&*rewriter.ctx, rewriter.op);
    let chain = std::iter::successors(Some(op), |&cast| producer(ctx, cast));
    let wanted = ir::types_of(ctx, &op.results(ctx));
    let mut inputs = chain.take(LOOK_BACK).map(|cast| cast.operands(ctx));
    let origin = inputs.find(|inputs| ir::types_of(ctx, inputs) == wanted);
    origin.map_or(Ok(()), |origin| rewriter.replace(&origin))
}
