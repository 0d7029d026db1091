//! Updates the signature and attributes of a function whose parameters or results change space.

use crate::flow::Linked;
use crate::function::{self, ARG_ATTRS, ArgFacts, Function, RES_ATTRS};
use crate::memory_space;
use crate::prelude::*;
use crate::target::Target;

/// How one parameter or result changes.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) ty: TypeHandle,
    /// Whether null is 0 in the new space too, so that what LLVM says of 0 still holds.
    pub(super) keeps_null: bool,
    /// Whether a null pointer, if its bits change, would make a difference to the program.
    pub(super) null_matters: bool,
}

/// The changes to a function's parameters and results.
#[derive(Default)]
pub(super) struct Changes {
    pub(super) inputs: Vec<Option<Change>>,
    pub(super) results: Vec<Option<Change>>,
}

impl Change {
    fn update(&self, ctx: &Context, target: &Target, facts: &mut ArgFacts) {
        if let Some(space) = memory_space(ctx, self.ty) {
            if let (Some(_), Ok(number)) = (facts.space(ctx), space.resolve(target)) {
                facts.set_space(ctx, number.into());
            }
            if let (Some(_), Some(number)) = (facts.opencl_space(ctx), space.opencl_number(target))
            {
                facts.set_opencl_space(ctx, number);
            }
        }
        let all = facts.attributes_mut();
        if !self.keeps_null {
            // 0 may be a valid address there, and null may be odd.
            let may_be_null = self.null_matters
                && !all.contains("llvm.nonnull")
                && !all.contains("llvm.dereferenceable");
            all.retain(|name| {
                !matches!(name, "llvm.nonnull" | "llvm.dereferenceable_or_null")
                    && (name != "llvm.align" || !may_be_null)
            });
        }
    }
}

impl Changes {
    pub(super) fn is_empty(&self) -> bool {
        self.inputs.iter().chain(&self.results).all(Option::is_none)
    }

    /// Updates the attributes of the arguments and results of a function, or of a call to it.
    pub(super) fn update_facts(&self, ctx: &Context, target: &Target, op: Ptr<Operation>) {
        let ty = |change: &Option<Change>| change.map(|change| change.ty);
        for (prop, changes) in [(ARG_ATTRS, &self.inputs), (RES_ATTRS, &self.results)] {
            let mut all: Vec<ArgFacts> =
                function::dictionaries(ctx, op, &prop).into_iter().map(Into::into).collect();
            if all.is_empty() {
                continue;
            }
            for (facts, change) in all.iter_mut().zip(changes) {
                if let Some(change) = change {
                    change.update(ctx, target, facts);
                }
                if ty(change) != self.results.first().and_then(ty) {
                    facts.attributes_mut().remove("llvm.returned");
                }
            }
            function::set_dictionaries(ctx, op, &prop, all.into_iter().map(Into::into).collect());
        }
    }

    /// Gives a function its new signature.
    pub(super) fn update_function(&self, ctx: &Context, target: &Target, function: Function) {
        let op = function.operation();
        let mut parameters = function.parameters(ctx);
        for (parameter, change) in parameters.iter_mut().zip(&self.inputs) {
            if let Some(change) = change {
                parameter.move_to_space(ctx, target, change.ty);
            }
        }
        function.set_parameters(ctx, &parameters);
        if let Some(linked) = model::of_op::<Linked>(ctx, op) {
            let results = function.results(ctx).into_iter().zip(&self.results);
            let results = results.map(|(ty, change)| change.map_or(ty, |change| change.ty));
            (linked.set_results)(ctx, op, results.collect());
        }
        self.update_facts(ctx, target, op);
    }
}
