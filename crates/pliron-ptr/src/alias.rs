//! Whether two pointers may reach the same memory, as far as their spaces tell.
//!
//! ```
//! use pliron_ptr::{alias, target::Target};
//!
//! let nvptx = Target::for_triple("nvptx64-nvidia-cuda").unwrap();
//! let [generic, global, shared, cluster] =
//!     ["generic", "global", "shared", "shared_cluster"].map(|name| nvptx.space_named(name).unwrap());
//! assert!(!alias::spaces_may_alias(&nvptx, global, shared));
//! assert!(alias::spaces_may_alias(&nvptx, generic, shared));
//! assert!(alias::spaces_may_alias(&nvptx, shared, cluster));
//! ```

use crate::effects::SpaceCast;
use crate::flow::Role;
use crate::memory_space;
use crate::prelude::*;
use crate::space::AddressSpace;
use crate::target::{Sharing, Target};

/// How many ops [`may_alias`] looks back through, so that a query takes constant time.
const LOOK_BACK: usize = 32;

/// Whether some memory can be reached through both spaces. `false` is a proof, and `true` is not.
///
/// On a target that [casts freely](Target::casts_freely), any two spaces may alias.
pub fn spaces_may_alias(target: &Target, a: AddressSpace, b: AddressSpace) -> bool {
    let (Some(first), Some(second)) = (target.space(a), target.space(b)) else { return true };
    let overlap = target
        .spaces
        .iter()
        .any(|inner| target.encloses(a, inner.number) && target.encloses(b, inner.number));
    // A space outside the generic one, such as a buffer's, can be another view of global memory.
    let is_view = |space| target.generic.is_none_or(|generic| !target.encloses(generic, space));
    let both_global = first.sharing == Sharing::Program && second.sharing == Sharing::Program;
    target.casts_freely || overlap || both_global && (is_view(a) || is_view(b))
}

/// Whether an access through `a` and one through `b` may reach the same memory.
///
/// A pointer that was cast from a narrower space, perhaps with offsets since, counts as in that one.
pub fn may_alias(ctx: &Context, target: &Target, a: Value, b: Value) -> bool {
    match (narrowest_space(ctx, target, a), narrowest_space(ctx, target, b)) {
        (Some(a), Some(b)) => spaces_may_alias(target, a, b),
        _ => true,
    }
}

fn narrowest_space(ctx: &Context, target: &Target, pointer: Value) -> Option<AddressSpace> {
    let source = |value: &Value| {
        let op = value.defining_op()?;
        match Role::of(ctx, op) {
            Role::Offset(..) => Some(op.operand(ctx, 0)),
            Role::Forward(ties) if op.deref(ctx).num_regions() == 0 => match &ties[..] {
                [tie] if tie.sources.len() == 1 => Some(op.operand(ctx, tie.sources[0].1)),
                _ => None,
            },
            _ => model::of_op::<SpaceCast>(ctx, op).map(|_| op.operand(ctx, 0)),
        }
    };
    core::iter::successors(Some(pointer), source)
        .take(LOOK_BACK)
        .map_while(|value| memory_space(ctx, value.get_type(ctx))?.resolve(target).ok())
        .reduce(|known, earlier| if target.encloses(known, earlier) { earlier } else { known })
}
