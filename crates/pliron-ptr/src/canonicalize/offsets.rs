//! Reassociates `(p + a) + b` to `p + (a + b)`.

use pliron::value::Use;

use super::Fold;
use super::folds::{constant, fits, integers, width};
use crate::dialect::{AddFlags, ElementPtrOp, PtrAddOp};
use crate::flow::has_known_layout;
use crate::prelude::*;
use crate::{Rewriter, flow, layout, memory_space};

attach!(PtrAddOp | ElementPtrOp => Fold(join));

struct Offset {
    base: Value,
    count: Value,
    /// What it counts in, unless that is bytes.
    element: Option<TypeHandle>,
    flags: AddFlags,
}

impl Offset {
    /// `op` as an offset of one pointer that has no attributes to lose.
    fn of(ctx: &Context, op: Ptr<Operation>) -> Option<Self> {
        let bytes = Operation::get_op::<PtrAddOp>(op, ctx).map(|op| (None, op.flags(ctx)));
        let elements = || {
            Operation::get_op::<ElementPtrOp>(op, ctx)
                .map(|op| (Some(op.element_type(ctx)), op.flags(ctx)))
        };
        let (element, flags) = bytes.or_else(elements)?;
        let is_plain =
            Shape::of(ctx, op.result_type(ctx)).is_none() && ir::attributes(ctx, op).is_none();
        let (base, count) = (op.operand(ctx, 0), op.operand(ctx, 1));
        is_plain.then_some(Self { base, count, element, flags })
    }
}

/// The flags that hold for the sum of two offsets. `sum_is_exact` says that it cannot overflow.
fn common_flags(a: AddFlags, b: AddFlags, sum_is_exact: bool) -> AddFlags {
    use AddFlags::{Inbounds, Nusw, Nuw};
    match (a, b) {
        (Inbounds, Inbounds) | (Nuw, Nuw) => a,
        (Inbounds | Nusw, Inbounds | Nusw) if sum_is_exact => Nusw,
        _ => AddFlags::None,
    }
}

fn join(rewriter: &mut Rewriter<'_>) -> Option<Value> {
    let (ctx, target) = (&*rewriter.ctx, &rewriter.env.target);
    let outer = Offset::of(ctx, rewriter.op)?;
    let inner = Offset::of(ctx, outer.base.defining_op()?)
        .filter(|inner| inner.element == outer.element)?;
    let (ty, is_known) = (outer.count.get_type(ctx), has_known_layout(target));
    let space = memory_space(ctx, outer.base.get_type(ctx))?.resolve(target).ok()?;
    let address_width = target.layout().pointer(space).index_width;
    let (count, is_exact) = if let Some((a, b)) =
        flow::integer(ctx, inner.count).zip(flow::integer(ctx, outer.count))
    {
        let sum = a.checked_add(b)?;
        if sum == 0 {
            return Some(inner.base);
        }
        let size = outer
            .element
            .map_or(Some(1), |element| Some(layout::of(ctx, target, element).ok()?.size));
        let bytes = size.and_then(|size| sum.checked_mul(size.into()));
        let is_exact =
            bytes.is_some_and(|bytes| fits(bytes, if is_known { address_width } else { 16 }));
        (constant(rewriter, ty, sum)?, is_exact)
    } else {
        // A narrower sum would wrap before it is extended. A second user would keep the first offset alive.
        let is_wide = if is_known {
            width(ctx, target, ty)? >= address_width
        } else {
            integer_width(ctx, ty).is_none_or(|width| width >= 64)
        };
        let block = |op: Ptr<Operation>| op.deref(ctx).get_parent_block();
        let first = outer.base.defining_op()?;
        let is_code = |usage: &Use<Value>| super::dead::forget(ctx, usage.user_op()).is_none();
        let other_user = first.deref(ctx).uses().filter(is_code).nth(1);
        let is_near = other_user.is_none() && block(first) == block(rewriter.op);
        if !is_wide || !is_near || inner.count.get_type(ctx) != ty {
            return None;
        }
        let sum = (integers(rewriter)?.add)(rewriter.ctx, inner.count, outer.count);
        (rewriter.insert(sum).result(rewriter.ctx), false)
    };
    let flags = common_flags(inner.flags, outer.flags, is_exact);
    Some(match outer.element {
        Some(element) => {
            rewriter.value(|ctx| ElementPtrOp::new(ctx, inner.base, count, element, flags))
        }
        None => rewriter.value(|ctx| PtrAddOp::new(ctx, inner.base, count, flags)),
    })
}
