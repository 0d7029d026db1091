//! The extent of each root.

use pliron::context::Context;
use pliron_ptr::target::Target;
use pliron_ptr_launch::{Extent, Parameter};

use super::body::Lost;
use super::trace::{Root, Trace};

pub(super) struct Extents<'a> {
    ctx: &'a Context,
    trace: &'a Trace,
}

impl<'a> Extents<'a> {
    pub(super) fn new(ctx: &'a Context, _: &Target, trace: &'a Trace, _: &[Parameter]) -> Self {
        Self { ctx, trace }
    }

    pub(super) fn of(&mut self, root: Root) -> Extent {
        let Some(touch) = self.trace.touches(root).first() else { return Extent::default() };
        let lost = touch.reach.err().unwrap_or(Lost(touch.op, "has an offset with no known bound"));
        Extent::Unknown(lost.describe(self.ctx))
    }
}
