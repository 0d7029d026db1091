//! What the [provenance analysis](super::provenance) finds for one kernel.

use std::collections::HashMap;

use pliron_ptr::flow::Index;
use pliron_ptr::memory_space;
use pliron_ptr_launch::Access;

use super::body::Lost;
use crate::prelude::*;

type OpPtr = Ptr<Operation>;

/// Memory that the launch gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Root {
    Parameter(usize),
    LaunchSized,
}

/// A function, in the context of one chain of calls. The kernel's is the first.
pub(super) struct Frame {
    pub function: Function,
    /// The frame and the op that call it.
    pub caller: Option<(usize, OpPtr)>,
    pub depth: usize,
}

/// The last of a chain of [`Link`]s, unless it is empty.
pub(super) type Chain = Option<usize>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Offset(OpPtr),
    /// These offset ops, once for each earlier turn of the loop that carries this value.
    Turns(Value, Vec<OpPtr>),
}

/// One step of a chain.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Link {
    pub before: Chain,
    pub frame: usize,
    pub step: Step,
    /// Whether every op of the chain is in the kernel's entry block, and so runs once.
    pub is_invariant: bool,
}

/// How much an access touches.
#[derive(Clone, Copy)]
pub(super) enum Size {
    Of(TypeHandle),
    /// An atomic access, which works on a whole word if the type is narrower.
    Atomic(TypeHandle),
    Bytes(Index),
}

/// An access through a root.
pub(super) struct Touch {
    pub frame: usize,
    pub op: OpPtr,
    /// None for an escape.
    pub access: Option<Access>,
    pub reach: Result<(Chain, Size), Lost>,
}

#[derive(Default)]
pub(super) struct Trace {
    pub frames: Vec<Frame>,
    pub links: Vec<Link>,
    pub touches: HashMap<Root, Vec<Touch>>,
    pub untraced: Option<Lost>,
    pub uses_launch_sized: bool,
}

impl Trace {
    pub(super) fn touches(&self, root: Root) -> &[Touch] {
        self.touches.get(&root).map_or(&[], Vec::as_slice)
    }

    /// What is done through a root, with `escaped` for what is done once it escapes.
    pub(super) fn access(&self, root: Root, escaped: Access) -> Access {
        let each = self.touches(root).iter().map(|touch| touch.access.unwrap_or(escaped));
        each.fold(Access::None, |all, one| all | one)
    }
}

/// The bits at which the offsets of a pointer wrap.
pub(super) fn index_width(ctx: &Context, target: &Target, ty: TypeHandle) -> Option<u32> {
    Some(target.layout().pointer(memory_space(ctx, ty)?.resolve(target).ok()?).index_width)
}
