//! Finds zeros that are used as null pointers in a space whose null is -1, such as AMDGPU's stack.

use std::collections::BTreeSet;

use pliron::value::Use;
use pliron_llvm::attributes::{AggregateAttr, InsertExtractValueIndicesAttr as Position};
use pliron_llvm::ops::{ExtractValueOp, GetElementPtrOp, InsertValueOp, ZeroOp};
use pliron_ptr::effects::{MemoryAccess, TargetRule};
use pliron_ptr::memory_space;
use pliron_ptr::target::Null;

use super::address::VectorGepOp;
use super::aggregate::{EXTRACTED, INSERTED};
use super::constant::is_zero;
use super::types::{member, member_count};
use crate::prelude::*;

/// Marks a global whose zero pointers are meant as addresses, as they are in LLVM IR.
pub(crate) const ZERO_IS_ADDRESS: &str = "ptr.zero_is_address";

attach!(ZeroOp => TargetRule(check_uses));

/// The space of a pointer, anywhere in a `ty`, for which zero is an address and not null.
pub(crate) fn address_in_type(
    ctx: &Context,
    ty: TypeHandle,
    target: &Target,
) -> Option<AddressSpace> {
    target.spaces.iter().find(|info| info.null == Null::AllOnes)?;
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        let space = memory_space(ctx, ty).and_then(|space| space.resolve(target).ok());
        if space.is_some_and(|space| target.null(space) == Null::AllOnes) {
            return space;
        }
        let count = member_count(ctx, ty).unwrap_or(0);
        let distinct = if ir::is::<StructType>(ctx, ty) { count } else { count.min(1) };
        let members = (0..distinct).filter_map(|position| member(ctx, ty, position));
        pending.extend(members.filter(|&member| seen.insert(member)));
    }
    None
}

/// As [`address_in_type`], for the parts of a constant that are zero.
pub(crate) fn address_in_constant(
    ctx: &Context,
    value: &dyn Attribute,
    ty: TypeHandle,
    target: &Target,
) -> Option<AddressSpace> {
    let space = address_in_type(ctx, ty, target)?;
    let within = |position, value: &dyn Attribute| {
        address_in_constant(ctx, value, member(ctx, ty, position)?, target)
    };
    if let Some(VecAttr(members)) = value.downcast_ref() {
        (0..).zip(members).find_map(|(position, value)| within(position, &**value))
    } else if let Some(all) = value.downcast_ref::<AggregateAttr>() {
        (0..).zip(all.elements()).find_map(|(position, value)| within(position, &**value))
    } else {
        is_zero(value).then_some(space)
    }
}

pub(super) fn is_no_null(claim: &str, space: AddressSpace, target: &Target) -> Diagnostic {
    let space = target.show_space(space);
    error!("{claim}, but null is -1 in {space} on {target}, and 0 is a valid address")
        .with_help("for null, use `#ptr.null` or cast the generic null to the space; for address 0, use `llvm.inttoptr`")
}

/// Such a zero may be accessed, offset or replaced, but any other use of it most likely means null.
fn check_uses(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
    let ty = op.result_type(ctx);
    if address_in_type(ctx, ty, target).is_none() {
        return Ok(());
    }
    let claim = match memory_space(ctx, ty) {
        Some(_) => "is used as a null pointer",
        None => "holds a zero that is used as a null pointer",
    };
    for place in op.result(ctx).uses(ctx) {
        let mut zero = Remainder { ctx, target, replaced: BTreeSet::new() };
        if let Some((user, space)) = zero.misuse(place, ty) {
            let problem = is_no_null(claim, space, target);
            return Err(problem.with_note(user.deref(ctx).loc(), "it is used here"));
        }
    }
    Ok(())
}

/// What is left of a zero after a chain of `llvm.insertvalue`s.
struct Remainder<'a> {
    ctx: &'a Context,
    target: &'a Target,
    replaced: BTreeSet<Vec<u32>>,
}

impl Remainder<'_> {
    /// The op that takes a pointer for null, in the zero `ty` that is used at `place`.
    fn misuse(
        &mut self,
        mut place: Use<Value>,
        ty: TypeHandle,
    ) -> Option<(Ptr<Operation>, AddressSpace)> {
        let ctx = self.ctx;
        while Operation::is_op::<InsertValueOp>(place.user_op(), ctx) && place.find_index(ctx) == 0
        {
            self.replaced.insert(INSERTED.get::<Position>(ctx, place.user_op())?.0);
            match place.user_op().results(ctx).first()?.uses(ctx)[..] {
                [] => return None,
                [next] => place = next,
                _ => break,
            }
        }
        let user = place.user_op();
        let is_address = Operation::is_op::<GetElementPtrOp>(user, ctx)
            || Operation::is_op::<VectorGepOp>(user, ctx)
            || model::of_op::<MemoryAccess>(ctx, user)
                .is_some_and(|access| access.pointer == place.find_index(ctx));
        if is_address {
            return None;
        }
        let mut path = Vec::new();
        if Operation::is_op::<ExtractValueOp>(user, ctx) {
            path = EXTRACTED.get::<Position>(ctx, user)?.0;
        }
        let part = path.iter().try_fold(ty, |ty, &step| member(ctx, ty, step.into()))?;
        Some((user, self.address_at(&path, part)?))
    }

    /// As [`address_in_type`], for what is still zero of the `ty` at `path`.
    fn address_at(&self, path: &[u32], ty: TypeHandle) -> Option<AddressSpace> {
        if (1..=path.len()).any(|length| self.replaced.contains(&path[..length])) {
            return None;
        }
        let space = address_in_type(self.ctx, ty, self.target)?;
        if self.replaced.range(path.to_vec()..).next().is_none_or(|next| !next.starts_with(path)) {
            return Some(space);
        }
        (0..member_count(self.ctx, ty)?).find_map(|position| {
            let inner = [path, &[position.try_into().ok()?]].concat();
            self.address_at(&inner, member(self.ctx, ty, position)?)
        })
    }
}
