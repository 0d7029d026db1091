//! `gpu.module`, and the targets that it states.

use pliron_ptr::device;
use pliron_ptr_syntax::builtin::{MODULE_KIND, VerbatimAttr};
use pliron_ptr_syntax::verbatim_attrs;

use crate::func::NAME;
use crate::prelude::*;

/// The attribute of a module whose functions may launch kernels.
pub const CONTAINER: &str = "gpu.container_module";

const LIST: codec::Plain =
    codec::Plain(|list| list.downcast_ref().is_some_and(|VecAttr(all)| !all.is_empty()));
pub(super) const TARGETS: Prop = Prop::named("targets", &LIST);
pub(super) const HANDLER: Prop = Prop::named("offloadingHandler", &codec::ANY);

verbatim_attrs!("nvvm.target", "rocdl.target", "xevm.target", "gpu.select_object");

/// The subject of the spec, since the op itself is pliron's module.
struct DeviceModule;

attach!(DeviceModule => OpSpec::module_kind(device::MODULE)
    .props(&[NAME, TARGETS, HANDLER, MODULE_KIND])
    .custom(parse, print));

/// An empty `gpu.module`, outside any block.
pub fn new_module(ctx: &mut Context, name: Identifier) -> ModuleOp {
    let module = ModuleOp::new(ctx, name);
    MODULE_KIND.set(ctx, module.get_operation(), StringAttr::from(device::MODULE));
    module
}

fn parse(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    NAME.parse(p, op)?;
    if p.at("<") {
        p.enclosed("<", ">", |p| HANDLER.parse(p, op))?;
    }
    if p.at("[") {
        TARGETS.parse(p, op)?;
    }
    p.attr_dict_with_keyword(op)?;
    p.region(op, &[])
}

fn print(p: &mut Printer<'_>, op: Ptr<Operation>) {
    p.prop(" ", &NAME, op);
    if HANDLER.is_set(p.ctx, op) {
        p.prop("<", &HANDLER, op).text(">");
    }
    let inline = [&NAME, &TARGETS, &HANDLER, &MODULE_KIND];
    p.prop(" ", &TARGETS, op).attr_dict_with_keyword(op, &inline).text(" ").body(op, 0);
}

/// A vendor's target attribute, its marker for kernels, and the triple that both stand for.
const VENDORS: [(&str, &str, &str); 2] = [
    ("#nvvm.target", "nvvm.kernel", "nvptx64-nvidia-cuda"),
    ("#rocdl.target", "rocdl.kernel", "amdgcn-amd-amdhsa"),
];

/// The triple of the device code in `root`, if its modules' targets and kernels name one vendor.
pub fn stated_triple(ctx: &Context, root: ModuleOp) -> Option<&'static str> {
    let modules = device::modules(ctx, root);
    let targets = modules.iter().filter_map(|module| TARGETS.get(ctx, module.get_operation()));
    let text = |target: AttrObj| target.downcast::<VerbatimAttr>().ok().map(|text| text.0);
    let targets: Vec<_> = targets.flat_map(|VecAttr(all)| all).filter_map(text).collect();
    let ops: Vec<_> = modules.iter().flat_map(|it| ir::children(ctx, it.get_operation())).collect();
    let mut named = VENDORS.into_iter().filter(|&(attribute, marker, _)| {
        targets.iter().any(|target| target.starts_with(attribute))
            || ops.iter().any(|&op| ir::attribute(ctx, op, marker).is_some())
    });
    let (.., triple) = named.next().filter(|_| named.next().is_none())?;
    let agrees = |target: &String| !target.contains("triple") || target.contains(triple);
    targets.iter().all(agrees).then_some(triple)
}
