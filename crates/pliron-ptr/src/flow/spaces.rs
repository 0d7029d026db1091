//! What a target lets a pass rely on when it moves a pointer between spaces.

use crate::layout::DataLayout;
use crate::space::AddressSpace;
use crate::target::Target;

/// Whether sizes are final, and not left for LLVM to choose.
pub(crate) fn has_known_layout(target: &Target) -> bool {
    target.triple().is_some() || *target.layout() != DataLayout::default()
}

/// Whether a pointer in `inner` can be cast to `outer` and back, and reaches the same memory in both.
///
/// The target must state it. A space that it does not list may be a segment, or a collected heap.
pub(crate) fn is_within(target: &Target, inner: AddressSpace, outer: AddressSpace) -> bool {
    let Some(info) = target.space(inner).filter(|_| inner != outer) else { return inner == outer };
    let is_stated = match target.triple() {
        None => target.generic == Some(outer),
        Some(_) => info.within.contains(&outer.into()),
    };
    is_stated && !info.is_per_function && target.layout().is_integral(inner)
}

/// Whether the bits of a pointer in `space` are also the generic address of the same memory.
pub(crate) fn is_flat(target: &Target, space: AddressSpace) -> bool {
    let width = |space| target.layout().pointer(space).width;
    target.space(space).is_some_and(|info| info.is_flat)
        && target.generic.map(width) == Some(width(space))
}
