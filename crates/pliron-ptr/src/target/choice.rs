//! Finds the target of a module.

use super::Target;
use super::triple::{architecture, is_physical_vulkan};
use crate::device;
use crate::layout::{DataLayout, DlSpecAttr};
use crate::prelude::*;

pub(crate) const TRIPLE_ATTRIBUTE: &str = "llvm.target_triple";
pub(crate) const LAYOUT_ATTRIBUTE: &str = "llvm.data_layout";
/// The unit attribute of a module whose layout stands although the back end has another. LLVM IR
/// gets it, since its front end has already relied on that layout.
pub const KEEPS_LAYOUT: &str = "ptr.keeps_layout";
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

/// A GPU's `index` is as wide as its device modules say, since their kernels' hosts rely on that.
fn with_device_index(ctx: &Context, root: ModuleOp, mut target: Target) -> Result<Target> {
    let mut width = None;
    for module in device::compiled_for(ctx, root, &target)
        .into_iter()
        .filter(|it| it.get_operation() != root.get_operation())
    {
        let op = module.get_operation();
        let spec = ir::attributes(ctx, op).and_then(|all| all.get_as(SPEC_ATTRIBUTE).cloned());
        let spec: DlSpecAttr = spec.unwrap_or(DlSpecAttr(Vec::new()));
        let own = spec.beyond_string(ctx).apply(ctx, target.clone());
        let own = own.map_err(|problem| op.locate(ctx, problem))?.index_width();
        if *width.get_or_insert(own) != own {
            let error = error!("has an `index` of {own} bits, unlike an earlier one");
            return Err(op.blame(ctx, error.with_help("compile it alone, with `--gpu-module`")));
        }
    }
    target.index_width =
        width.filter(|&width| width != target.index_width()).or(target.index_width);
    Ok(target)
}

impl TargetChoice {
    /// The attributes in which a module states its target.
    pub const ATTRIBUTES: [&str; 4] =
        [TRIPLE_ATTRIBUTE, LAYOUT_ATTRIBUTE, SPEC_ATTRIBUTE, KEEPS_LAYOUT];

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
        self.find(module_triple, module_layout).map_err(|error| error.of_kind(ErrorKind::Target))
    }

    fn find(&self, module_triple: Option<&str>, module_layout: Option<&str>) -> Result<Target> {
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

    /// Gives `module` the triple and layout of the LLVM IR that it is read from, and finds its target.
    pub fn import(
        &self,
        ctx: &Context,
        module: ModuleOp,
        triple: Option<String>,
        layout: Option<String>,
    ) -> Result<Target> {
        let target = self.resolve(triple.as_deref(), layout.as_deref())?;
        let differs = !self.replaces_layout(triple.as_deref()) && !target.has_back_end_layout();
        ir::edit_attributes(ctx, module.get_operation(), |all| {
            for (name, text) in [(TRIPLE_ATTRIBUTE, triple), (LAYOUT_ATTRIBUTE, layout)] {
                if let Some(text) = text {
                    all.insert(name, StringAttr::new(text));
                }
            }
            if differs {
                all.insert(KEEPS_LAYOUT, UnitAttr::new());
            }
        });
        Ok(target)
    }

    /// The target for `module`. What was chosen is written into the module's attributes, so that
    /// its text means the same when it is read again.
    pub fn apply(&self, ctx: &Context, module: ModuleOp) -> Result<Target> {
        let op = module.get_operation();
        let mut attributes = ir::edit_attributes(ctx, op, core::mem::take);
        let target = self.apply_to(ctx, &mut attributes);
        ir::edit_attributes(ctx, op, |all| *all = attributes);
        let target = target.and_then(|target| with_device_index(ctx, module, target));
        target.map_err(|problem| op.locate(ctx, problem.of_kind(ErrorKind::Target)))
    }

    fn apply_to(&self, ctx: &Context, attributes: &mut DictionaryAttr) -> Result<Target> {
        let string = |name| {
            let text = |value: &AttrObj| {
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
            attributes
                .retain(|name| ![LAYOUT_ATTRIBUTE, SPEC_ATTRIBUTE, KEEPS_LAYOUT].contains(&name));
            if let Some(spec) = kept {
                attributes.insert(SPEC_ATTRIBUTE, spec);
            }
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
        let mut target = self.resolve(triple.as_deref(), layout.as_deref())?;
        let is_stated = layout.is_some() || self.layout.is_some() || spec.is_some();
        if let Some(spec) = spec {
            target = spec.apply(ctx, target)?;
        }
        if is_stated && !attributes.contains(KEEPS_LAYOUT) {
            target = target.with_back_end_layout()?;
        }
        if let Some(triple) = &self.triple {
            attributes.insert(TRIPLE_ATTRIBUTE, StringAttr::new(triple.clone()));
        }
        if self.layout.is_some() || self.short_pointers {
            attributes.insert(LAYOUT_ATTRIBUTE, StringAttr::new(target.layout().to_string()));
        }
        Ok(target)
    }
}

impl Target {
    /// Writes the width of `index` into `module`, unless that is the layout's own.
    pub fn state_index_width(&self, ctx: &Context, module: ModuleOp) {
        let Some(width) = self.index_width else { return };
        let key: AttrObj = TypeAttr::new(index_type(ctx)).into();
        let width = integer_attr(ctx, integer_type(ctx, 32), width.into());
        ir::edit_attributes(ctx, module.get_operation(), |all| {
            let stated = all.get_as::<DlSpecAttr>(SPEC_ATTRIBUTE).map(|spec| spec.0.clone());
            let mut entries = stated.unwrap_or_default();
            entries.retain(|entry| !entry.0.eq_attr(&*key));
            entries.push((key, width));
            all.insert(SPEC_ATTRIBUTE, DlSpecAttr(entries));
        });
    }

    /// Whether the back end can be made to give each type the size that the layout does.
    fn has_back_end_layout(&self) -> bool {
        self.fixed_layout.as_ref().is_none_or(|fixed| fixed.agrees_with(&self.layout))
            || self.short_pointer_layout().is_some_and(|short| short.agrees_with(&self.layout))
    }

    /// This target with the sizes that its back end will use.
    fn with_back_end_layout(mut self) -> Result<Self> {
        if let Some(fixed) = &self.fixed_layout
            && !self.has_back_end_layout()
        {
            let layout = fixed.with_spaces_of(&self.layout, |space| self.space(space).is_some())?;
            self.overruled_layout = Some(core::mem::replace(&mut self.layout, layout).to_string());
        }
        Ok(self)
    }

    /// The warning that the layout which was asked for is not the one in use.
    pub(crate) fn layout_warning(&self) -> Option<Diagnostic> {
        let asked = self.overruled_layout.as_ref()?;
        let help = match self.short_pointer_layout() {
            Some(_) => "leave the layout out, and give `--nvptx-short-ptr` for 32-bit pointers",
            None => "leave the layout out, or choose a triple that has it",
        };
        Some(
            error!("the layout `{asked}` gives way to that of {self}, which llc always uses")
                .with_help(help),
        )
    }
}
