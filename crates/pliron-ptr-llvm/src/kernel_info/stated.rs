//! What LLVM's attributes and metadata state of a kernel.

use pliron_llvm::attributes::SymbolAddrAttr;
use pliron_ptr_std::kernel_info::{Access, Kernel, Kind};

use crate::analysis::range::required_size;
use crate::ir::attributes;
use crate::metadata::{self, Operand, Store};
use crate::prelude::*;

/// The numbers in `!nvvm.annotations`, by symbol and key, where older IR has a kernel's sizes.
pub(super) struct Annotations(FxHashMap<(Identifier, Vec<u8>), u32>);

impl Annotations {
    pub(super) fn of(ctx: &Context, module: ModuleOp) -> Result<Self> {
        let (lists, mut all) = (metadata::named(ctx, module)?, FxHashMap::default());
        let store = Store::of(ctx);
        for node in
            lists.into_iter().filter(|list| list.0 == "nvvm.annotations").flat_map(|list| list.1)
        {
            let [Operand::Constant(subject), pairs @ ..] = store.operands(node) else { continue };
            let Some(subject) = store.attribute(*subject).downcast_ref::<SymbolAddrAttr>() else {
                continue;
            };
            for pair in pairs.chunks(2) {
                if let [Operand::Text(key), value] = *pair {
                    let key = (subject.symbol().clone(), store.bytes(key).to_vec());
                    all.extend(number(&value).map(|number| (key, number)));
                }
            }
        }
        Ok(Self(all))
    }

    /// The sizes under the keys `{stem}x`, `{stem}y` and `{stem}z`, if any is there.
    fn sizes(&self, ctx: &Context, kernel: Ptr<Operation>, stem: &str) -> Option<Vec<u32>> {
        let name = symbol::defined_by(ctx, kernel)?;
        let each = ["x", "y", "z"]
            .map(|axis| self.0.get(&(name.clone(), format!("{stem}{axis}").into_bytes())));
        each.iter().any(Option::is_some).then(|| each.map(|size| size.copied().unwrap_or(1)).into())
    }
}

fn number(operand: &Operand) -> Option<u32> {
    if let Operand::Integer { value, .. } = *operand { value.try_into().ok() } else { None }
}

/// The entries of a function's metadata `!kind`.
fn list(ctx: &Context, op: Ptr<Operation>, kind: &str) -> Result<Vec<Operand>> {
    let node = metadata::attachments(ctx, op)?.into_iter().find(|(own, _)| own == kind);
    Ok(node.map(|(_, node)| Store::of(ctx).operands(node).to_vec()).unwrap_or_default())
}

/// Reads the sizes that a launch is held to.
pub(super) fn sizes(
    ctx: &Context,
    op: Ptr<Operation>,
    older: &Annotations,
    kernel: &mut Kernel,
) -> Result<()> {
    let numbers = |name: &str| -> Option<Vec<u32>> {
        attributes::get(ctx, op, name)?.split(',').map(|it| it.trim().parse().ok()).collect()
    };
    let most = numbers("nvvm.maxntid").or_else(|| older.sizes(ctx, op, "maxntid"));
    let annotated = || older.sizes(ctx, op, "reqntid")?.try_into().ok();
    kernel.workgroup_size = kernel.workgroup_size.or(required_size(ctx, op)).or_else(annotated);
    let product = |all: Vec<u32>| all.into_iter().fold(1, u32::saturating_mul);
    let flat = || numbers("amdgpu-flat-work-group-size")?.pop();
    kernel.max_workgroup_threads = most.map(product).or_else(flat);
    kernel.requires.subgroup_size =
        list(ctx, op, "intel_reqd_sub_group_size")?.first().and_then(number);
    Ok(())
}

/// clang passes an image, a sampler or a queue as a pointer, which only the lists tell from a buffer.
pub(super) fn handles(ctx: &Context, op: Ptr<Operation>, kernel: &mut Kernel) -> Result<()> {
    let (types, spaces) =
        (list(ctx, op, "kernel_arg_base_type")?, list(ctx, op, "kernel_arg_addr_space")?);
    for ((parameter, ty), space) in kernel.parameters.iter_mut().zip(types).zip(spaces) {
        let Operand::Text(ty) = ty else { continue };
        let ty = String::from_utf8_lossy(Store::of(ctx).bytes(ty)).into_owned();
        let is_image = ["image1d", "image2d", "image3d"].iter().any(|start| ty.starts_with(start));
        if is_image && ty.ends_with("_t") || ["sampler_t", "queue_t"].contains(&&*ty) {
            (parameter.kind, parameter.access, parameter.extent) =
                (Kind::Value, Access::None, None);
            parameter.opencl_address_space = parameter.opencl_address_space.and(number(&space));
        }
    }
    Ok(())
}
