//! What Vulkan asks of a compute module, beyond what SPIR-V does.

mod code;
mod layout;
mod variables;

pub(crate) use variables::lanes_of;

use pliron_ptr::symbols::Callee;

use tracel_rspirv::spirv::{Capability as Cap, ExecutionMode, ExecutionModel, MemoryModel};

use crate::dialect::attrs::Requirements;
use crate::dialect::function::LINKAGE;
use crate::dialect::module::{
    self, EntryPointOp, ExecutionModeIdOp, ExecutionModeOp, ModuleOp, in_op, referent,
};
use crate::dialect::words::{word, words};
use crate::prelude::*;
use crate::survey::{Version, implied_by};

/// Checks a module that has these requirements.
pub(super) fn check(
    ctx: &Context,
    module: ModuleOp,
    needs: &Requirements,
    version: Version,
) -> Result<()> {
    let whole = module.get_operation();
    let mut entries = Entries::default();
    for op in module.body(ctx).iter(ctx).filter(|&op| Operation::is_op::<EntryPointOp>(op, ctx)) {
        entries.add(ctx, op).map_err(in_op(ctx, op))?;
    }
    let mut types = variables::Types::new(needs.minor);
    let mut check = |op| {
        ensure!(!LINKAGE.is_set(ctx, op), "has linkage, but Vulkan does not link");
        entries.check_use(ctx, op, version)?;
        variables::check(ctx, op, &mut types)?;
        code::check(ctx, op, module)
    };
    module.ops(ctx).into_iter().try_for_each(|op| check(op).map_err(in_op(ctx, op)))?;
    check_header(ctx, module, needs, version).map_err(in_op(ctx, whole))?;
    entries.check_sizes(ctx, whole).map_err(in_op(ctx, whole))
}

fn check_header(
    ctx: &Context,
    module: ModuleOp,
    needs: &Requirements,
    version: Version,
) -> Result<()> {
    let model = if needs.capabilities.contains(&Cap::VulkanMemoryModel) {
        MemoryModel::Vulkan
    } else {
        MemoryModel::GLSL450
    };
    ensure!(
        word(ctx, module.get_operation(), &module::MEMORY) == model as u32,
        "must have the memory model {model:?}"
    );
    ensure!(
        needs.minor <= version.newest_spirv(),
        "is SPIR-V 1.{}, which Vulkan 1.{} does not take",
        needs.minor,
        version.vulkan
    );
    for &stated in &needs.capabilities {
        let is_lacking =
            |each| matches!(each, Cap::Kernel | Cap::Addresses | Cap::Linkage | Cap::SampledRect);
        ensure!(
            !implied_by(stated).any(is_lacking),
            "has the capability {stated:?}, which Vulkan lacks"
        );
    }
    Ok(())
}

#[derive(Default)]
struct Entries {
    functions: FxHashSet<Identifier>,
    names: FxHashSet<Vec<u8>>,
    sized: FxHashSet<Identifier>,
}

impl Entries {
    fn add(&mut self, ctx: &Context, op: Ptr<Operation>) -> Result<()> {
        ensure!(
            word(ctx, op, &module::MODEL) == ExecutionModel::GLCompute as u32,
            "must be GLCompute for this target"
        );
        let function = referent(ctx, op, &module::FUNCTION);
        let name = module::ENTRY_NAME
            .get::<StringAttr>(ctx, op)
            .map(|name| String::from(name).into_bytes());
        ensure!(
            self.names.insert(name.unwrap_or_else(|| symbol::unescape(&function).into_owned())),
            "has the name of another entry point"
        );
        self.functions.insert(function);
        Ok(())
    }

    fn check_use(&mut self, ctx: &Context, op: Ptr<Operation>, version: Version) -> Result<()> {
        if let Some(callee) = Callee::symbol(ctx, op) {
            ensure!(!self.functions.contains(&callee), "cannot call an entry point");
        }
        let by_id = Operation::is_op::<ExecutionModeIdOp>(op, ctx);
        if !by_id && !Operation::is_op::<ExecutionModeOp>(op, ctx) {
            return Ok(());
        }
        let (function, number) =
            (referent(ctx, op, &module::FUNCTION), word(ctx, op, &module::MODE));
        ensure!(self.functions.contains(&function), "must be for an entry point");
        match ExecutionMode::from_u32(number).expect("the codec holds only modes") {
            ExecutionMode::LocalSize if !by_id => ensure!(
                !words(ctx, op, &module::MODE_LITERALS).contains(&0),
                "must have positive sizes"
            ),
            ExecutionMode::LocalSizeId if by_id => ensure!(version.vulkan >= 3, "needs Vulkan 1.3"),
            // The modes of the core that are left are for graphics or OpenCL.
            mode => {
                ensure!(
                    number > ExecutionMode::LocalSizeHintId as u32,
                    "cannot have the mode {mode:?} in a compute shader"
                );
                return Ok(());
            }
        }
        ensure!(self.sized.insert(function), "gives its entry point a second size");
        Ok(())
    }

    fn check_sizes(&self, ctx: &Context, module: Ptr<Operation>) -> Result<()> {
        let without = self.functions.difference(&self.sized).map(symbol::show).min();
        match without.filter(|_| !module::WORKGROUP_SIZE.is_set(ctx, module)) {
            Some(name) => Err(error!("gives {name} no workgroup size")
                .with_help(format!("add `spirv.ExecutionMode {name} \"LocalSize\", 1, 1, 1`"))),
            None => Ok(()),
        }
    }
}
