//! Keeps what is said of a function's parameters and results true when their spaces change.

use pliron::attribute::AttrObj;
use pliron::builtin::attributes::{StringAttr, VecAttr};
use pliron::context::{Context, Ptr};
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron_ptr_syntax::builtin::{DenseArrayAttr, DictionaryAttr, integer_attr, integer_type};
use pliron_ptr_syntax::ir;

use crate::function::{
    self, ARG_ATTRS, ArgFacts, Function, METADATA, PASSTHROUGH, Parameter, RES_ATTRS,
};
use crate::memory_space;
use crate::prelude::*;
use crate::space::MemorySpace;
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
        let space = memory_space(ctx, self.ty);
        if facts.space(ctx).is_some() {
            space
                .iter()
                .filter_map(|space| space.resolve(target).ok())
                .for_each(|number| facts.set_space(ctx, number.into()));
        }
        if facts.opencl_space(ctx).is_some() {
            space
                .iter()
                .filter_map(|space| space.opencl_number(target))
                .for_each(|number| facts.set_opencl_space(ctx, number));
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
                change.iter().for_each(|change| change.update(ctx, target, facts));
                if ty(change) != self.results.first().and_then(ty) {
                    facts.attributes_mut().remove("llvm.returned");
                }
            }
            match function::dictionary_list(all.into_iter().map(Into::into).collect()) {
                Some(list) => prop.set(ctx, op, list),
                None => prop.clear(ctx, op),
            }
        }
    }

    /// Gives a function its new signature.
    pub(super) fn update_function(&self, ctx: &Context, target: &Target, function: Function) {
        let op = function.operation();
        let before = function.final_parameters(ctx).unwrap_or_default();
        let mut parameters = function.parameters(ctx);
        for (parameter, change) in parameters.iter_mut().zip(&self.inputs) {
            parameter.ty = change.map_or(parameter.ty, |change| change.ty);
        }
        function.set_parameters(ctx, &parameters);
        if let Some(linked) = pliron_ptr_syntax::model::of_op::<crate::flow::Linked>(ctx, op) {
            let results = function.results(ctx).into_iter().zip(&self.results);
            (linked.set_results)(
                ctx,
                op,
                results.map(|(ty, change)| change.map_or(ty, |change| change.ty)).collect(),
            );
        }
        self.update_facts(ctx, target, op);
        if ir::attributes(ctx, op).is_some() {
            let after = function.final_parameters(ctx).unwrap_or_default();
            let moved = |(old, new): (&Parameter, &Parameter)| {
                memory_space(ctx, new.ty).filter(|_| old.ty != new.ty)
            };
            let spaces: Vec<_> = before.iter().zip(&after).map(moved).collect();
            let list = |number: &dyn Fn(&dyn MemorySpace) -> Option<u32>| {
                spaces.iter().map(|space| number(space.as_deref()?)).collect::<Vec<_>>()
            };
            update_list(
                ctx,
                op,
                "arg_addr_space",
                &list(&|space| space.resolve(target).ok().map(u32::from)),
            );
            update_list(
                ctx,
                op,
                "kernel_arg_addr_space",
                &list(&|space| space.opencl_number(target)),
            );
        }
    }
}

/// Changes entries of a list of spaces that a function states, as metadata or in `passthrough`.
fn update_list(ctx: &Context, op: Ptr<Operation>, kind: &'static str, numbers: &[Option<u32>]) {
    ir::edit_attributes(ctx, op, |all| {
        if let Some(mut nodes) = all.get_as::<DictionaryAttr>(METADATA).cloned()
            && let Some(mut node) = nodes.remove(kind)
        {
            if let Some(DenseArrayAttr { values, .. }) = node.downcast_mut() {
                overwrite(values.iter_mut(), numbers, i64::from);
            } else if let Some(VecAttr(entries)) = node.downcast_mut() {
                overwrite(entries.iter_mut(), numbers, |number| {
                    integer_attr(ctx, integer_type(ctx, 32), number.into())
                });
            }
            nodes.insert(kind, node);
            all.insert(METADATA, nodes);
        }
        if let Some(VecAttr(mut entries)) = all.get_as(PASSTHROUGH).cloned() {
            let values = entries.iter_mut().filter_map(|entry| {
                match &mut entry.downcast_mut::<VecAttr>()?.0[..] {
                    [name, value] if name.downcast_ref::<StringAttr>()?.as_str() == kind => {
                        Some(value)
                    }
                    _ => None,
                }
            });
            overwrite(values, numbers, |number| AttrObj::from(StringAttr::new(number.to_string())));
            all.insert(PASSTHROUGH, VecAttr(entries));
        }
    });
}

fn overwrite<'a, T: 'a>(
    entries: impl Iterator<Item = &'a mut T>,
    numbers: &[Option<u32>],
    spell: impl Fn(u32) -> T,
) {
    for (entry, number) in entries.zip(numbers) {
        if let Some(number) = *number {
            *entry = spell(number);
        }
    }
}
