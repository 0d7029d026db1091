//! Holds constant indices against the width that `index` has on the target.

use pliron_ptr_syntax::builtin::{DenseAttr, IndexAttr};

use crate::memref::{GlobalOp, Initializer};
use crate::prelude::*;
use crate::{arith, scf};

/// The step of a back end that refuses a constant index which would become another number. It goes
/// after [`fat::EXPAND`](pliron_ptr::fat::EXPAND), which makes constants of static sizes.
pub const CHECK_INDICES: Pass = Pass::new(
    "check-indices",
    "Refuse each constant index that the target's `index` cannot hold",
    Work::Function(check_all),
)
.only_if(|env| env.target.index_width() < 64);

fn check_all(ctx: &mut Context, root: Ptr<Operation>, env: &Env) -> Result<()> {
    for op in [root].into_iter().chain(ir::nested(ctx, root)) {
        check(ctx, op, &env.target).map_err(|problem| op.locate(ctx, problem))?;
    }
    Ok(())
}

fn check(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
    if let Some(switch) = Operation::get_op::<scf::IndexSwitchOp>(op, ctx) {
        return switch.check_cases(ctx, target);
    }
    let initializer = Operation::get_op::<GlobalOp>(op, ctx).map(|global| global.initializer(ctx));
    let numbers = match (arith::constant_value(ctx, op), initializer) {
        (Some(value), _) => indices(ctx, &*value),
        (_, Some(Initializer::Elements(elements))) => indices(ctx, &elements),
        _ => return Ok(()),
    };
    let width = target.index_width();
    let half = 1i128 << (width - 1);
    for &index in &numbers {
        ensure!(
            (-half..2 * half).contains(&index),
            "the index {index} does not fit the {width} bits that it has on {target}"
        );
    }
    // An index has no sign, so a mask or an address may need the top bit.
    let Some(index) = numbers.into_iter().find(|&index| index >= half) else { return Ok(()) };
    let mut uses = op.results(ctx).into_iter().flat_map(|result| result.uses(ctx));
    if uses.any(|place| reads_sign(ctx, place.user_op(), place.find_index(ctx), width)) {
        return Err(error!(
            "the index {index} is used as a signed number, which is {} in the {width} bits that it has on {target}",
            index - 2 * half
        )
        .with_help("use the unsigned form of the op, such as `scf.for unsigned`, or a wider integer"));
    }
    Ok(())
}

/// The indices in a constant, of which a splat has one.
fn indices(ctx: &Context, value: &dyn Attribute) -> Vec<i128> {
    let number = |value: &dyn Attribute| value.downcast_ref().map(|&IndexAttr(index)| index.into());
    match value.downcast_ref::<DenseAttr>() {
        Some(dense) if is_index(ctx, element_type(ctx, dense.ty())) => {
            let count = Shape::of(ctx, dense.ty()).and_then(|shape| shape.count()).unwrap_or(0);
            let count = if dense.is_splat() { 1 } else { count as usize };
            (0..count).filter_map(|position| number(&*dense.element(ctx, position))).collect()
        }
        _ => number(value).into_iter().collect(),
    }
}

/// Whether `op` takes the top bit of an operand, an index of `width` bits, for its sign.
fn reads_sign(ctx: &Context, op: Ptr<Operation>, position: usize, width: u32) -> bool {
    if let Some(counted) = Operation::get_op::<scf::ForOp>(op, ctx) {
        return position < scf::BOUNDS && !counted.is_unsigned(ctx);
    }
    if let Some(comparison) = Operation::get_op::<arith::CmpIOp>(op, ctx) {
        return comparison.predicate(ctx).is_signed();
    }
    if Operation::is_op::<arith::IndexCastOp>(op, ctx) {
        return integer_width(ctx, element_type(ctx, op.result_type(ctx))) > Some(width);
    }
    let signed = [
        Operation::is_op::<arith::DivSIOp>,
        Operation::is_op::<arith::CeilDivSIOp>,
        Operation::is_op::<arith::FloorDivSIOp>,
        Operation::is_op::<arith::RemSIOp>,
        Operation::is_op::<arith::MaxSIOp>,
        Operation::is_op::<arith::MinSIOp>,
        Operation::is_op::<arith::ShRSIOp>,
        Operation::is_op::<arith::MulSIExtendedOp>,
    ];
    signed.iter().any(|is| is(op, ctx))
}
