//! Finds the target of a module.

use pliron::builtin::attributes::StringAttr;
use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;
use pliron::op::Op;
use pliron_ptr_syntax::builtin::DictionaryAttr;
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::{Diagnostic, Result, ensure, error};

use super::Target;
use super::triple::{architecture, is_physical_vulkan};
use crate::layout::{DataLayout, DlSpecAttr};
use crate::prelude::*;

pub(crate) const TRIPLE_ATTRIBUTE: &str = "llvm.target_triple";
pub(crate) const LAYOUT_ATTRIBUTE: &str = "llvm.data_layout";
const SPEC_ATTRIBUTE: &str = "dlti.dl_spec";

/// What the user says of the target. The module says the rest.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TargetChoice {
    /// The triple.
    pub triple: Option<String>,
    /// The layout.
    pub layout: Option<DataLayout>,
    /// Whether NVPTX has [short pointers](Target::with_short_pointers).
    pub short_pointers: bool,
    /// Targets besides the built-in ones. Each serves its own triple.
    pub custom: Vec<Target>,
}

fn no_short_pointers() -> Diagnostic {
    error!("only nvptx64 has short pointers")
}

impl TargetChoice {
    /// The choice of one triple.
    pub fn triple(triple: impl Into<String>) -> Self {
        Self { triple: Some(triple.into()), ..Self::default() }
    }

    /// Whether the module was written for another architecture than the chosen one.
    fn retargets(&self, module_triple: Option<&str>) -> bool {
        let triples = self.triple.as_deref().zip(module_triple);
        triples.is_some_and(|(chosen, stated)| architecture(chosen) != architecture(stated))
    }

    /// Whether the module's layout is not to be used: another was given, or it is another machine's.
    fn replaces_layout(&self, module_triple: Option<&str>) -> bool {
        self.retargets(module_triple) || self.layout.is_some() || self.short_pointers
    }

    /// The target for a module that states this triple and this layout string.
    pub fn resolve(
        &self,
        module_triple: Option<&str>,
        module_layout: Option<&str>,
    ) -> Result<Target> {
        let module_triple = module_triple.filter(|triple| !triple.is_empty());
        let stated = module_layout
            .filter(|layout| !layout.is_empty() && !self.replaces_layout(module_triple));
        let layout = stated.map(str::parse).transpose()?.or(self.layout.clone());
        let Some(triple) = self.triple.as_deref().or(module_triple) else {
            if self.short_pointers {
                return Err(no_short_pointers());
            }
            return Ok(Target::default().with_layout(layout.unwrap_or_default()));
        };
        let mut custom = self.custom.iter().filter(|target| target.triple() == Some(triple));
        let known = custom.next().cloned().or_else(|| Target::for_triple(triple));
        ensure!(custom.next().is_none(), "the target `{triple}` is registered twice");
        if known.is_none() && is_physical_vulkan(triple) {
            return Err(error!(
                "the target `{}` mixes OpenCL's architecture with Vulkan",
                triple.escape_debug()
            )
            .with_help(
                "use `spirv-unknown-vulkan1.3-compute` for Vulkan, or `spirv64` for OpenCL",
            ));
        }
        if self.short_pointers {
            return known.and_then(Target::with_short_pointers).ok_or_else(no_short_pointers);
        }
        match (known, layout) {
            (Some(target), Some(layout)) => Ok(target.with_layout(layout)),
            (Some(target), None) => Ok(target),
            (None, Some(layout)) => Ok(Target::new(triple, layout)),
            (None, None) => {
                Err(error!("the layout of the target `{}` is not known", triple.escape_debug())
                    .with_help("give it with `--data-layout`, or choose one of `--list-targets`"))
            }
        }
    }

    /// The target for `module`. What was chosen is written into the module's attributes, so that
    /// its text means the same when it is read again.
    pub fn apply(&self, ctx: &Context, module: ModuleOp) -> Result<Target> {
        let op = module.get_operation();
        let mut attributes = ir::edit_attributes(ctx, op, core::mem::take);
        let target = self.apply_to(ctx, &mut attributes);
        ir::edit_attributes(ctx, op, |all| *all = attributes);
        target.map_err(|problem| op.locate(ctx, problem))
    }

    fn apply_to(&self, ctx: &Context, attributes: &mut DictionaryAttr) -> Result<Target> {
        let string = |name| {
            let text = |value: &pliron::attribute::AttrObj| {
                value
                    .downcast_ref::<StringAttr>()
                    .cloned()
                    .map(String::from)
                    .ok_or_else(|| error!("`{name}` must be a string"))
            };
            attributes.get(name).map(text).transpose()
        };
        let (triple, mut layout) = (string(TRIPLE_ATTRIBUTE)?, string(LAYOUT_ATTRIBUTE)?);
        if self.replaces_layout(triple.as_deref()) {
            let kept = attributes
                .get_as::<DlSpecAttr>(SPEC_ATTRIBUTE)
                .map(|spec| spec.beyond_string(ctx))
                .filter(|spec| !spec.0.is_empty() && !self.retargets(triple.as_deref()));
            attributes.retain(|name| name != LAYOUT_ATTRIBUTE && name != SPEC_ATTRIBUTE);
            kept.into_iter().for_each(|spec| attributes.insert(SPEC_ATTRIBUTE, spec));
        }
        let spec = attributes.get(SPEC_ATTRIBUTE).map(|spec| {
            spec.downcast_ref::<DlSpecAttr>()
                .ok_or_else(|| error!("`{SPEC_ATTRIBUTE}` must be a `#{SPEC_ATTRIBUTE}`"))
        });
        let spec = spec.transpose()?;
        if spec.is_some() && self.resolve(triple.as_deref(), layout.as_deref()).is_err() {
            // The spec is a layout too, so an unknown triple is no obstacle.
            layout.get_or_insert_with(|| "e".to_owned());
        }
        let target = self.resolve(triple.as_deref(), layout.as_deref())?;
        let target = match spec {
            Some(spec) => spec.apply(ctx, target)?,
            None => target,
        };
        let chosen = [
            (TRIPLE_ATTRIBUTE, self.triple.clone()),
            (
                LAYOUT_ATTRIBUTE,
                (self.layout.is_some() || self.short_pointers).then(|| target.layout().to_string()),
            ),
        ];
        for (name, value) in chosen {
            value.into_iter().for_each(|value| attributes.insert(name, StringAttr::new(value)));
        }
        Ok(target)
    }
}
