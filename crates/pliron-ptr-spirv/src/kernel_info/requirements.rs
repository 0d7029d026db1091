//! What a module needs of a device, in Vulkan's names.

use pliron_ptr_std::kernel_info::Requirements;
use tracel_rspirv::spirv::{Capability as Cap, ExecutionMode, StorageClass};

use crate::dialect::instruction::Row;
use crate::dialect::module::{ExecutionModeOp, MODE, MODE_LITERALS, ModuleOp};
use crate::dialect::types::{Kind, PointerType};
use crate::dialect::words::{word, words};
use crate::prelude::*;
use crate::survey::{self, Version};

/// The feature that enables each capability, from Vulkan's appendix on SPIR-V.
const FEATURES: [(Cap, &str); 14] = [
    (Cap::PhysicalStorageBufferAddresses, "bufferDeviceAddress"),
    (Cap::Int8, "shaderInt8"),
    (Cap::Int16, "shaderInt16"),
    (Cap::Int64, "shaderInt64"),
    (Cap::Float16, "shaderFloat16"),
    (Cap::Float64, "shaderFloat64"),
    (Cap::StorageBuffer8BitAccess, "storageBuffer8BitAccess"),
    (Cap::StorageBuffer16BitAccess, "storageBuffer16BitAccess"),
    (Cap::StoragePushConstant8, "storagePushConstant8"),
    (Cap::StoragePushConstant16, "storagePushConstant16"),
    (Cap::VariablePointers, "variablePointers"),
    (Cap::VariablePointersStorageBuffer, "variablePointersStorageBuffer"),
    (Cap::VulkanMemoryModel, "vulkanMemoryModel"),
    (Cap::VulkanMemoryModelDeviceScope, "vulkanMemoryModelDeviceScope"),
];

/// The middle of the name of the `VkSubgroupFeatureFlagBits` for each capability.
const SUBGROUP_FLAGS: [(Cap, &str); 8] = [
    (Cap::GroupNonUniform, "BASIC"),
    (Cap::GroupNonUniformVote, "VOTE"),
    (Cap::GroupNonUniformArithmetic, "ARITHMETIC"),
    (Cap::GroupNonUniformBallot, "BALLOT"),
    (Cap::GroupNonUniformShuffle, "SHUFFLE"),
    (Cap::GroupNonUniformShuffleRelative, "SHUFFLE_RELATIVE"),
    (Cap::GroupNonUniformClustered, "CLUSTERED"),
    (Cap::GroupNonUniformQuad, "QUAD"),
];

/// A device loads a module whole, so all its kernels need the same.
pub(super) fn of(ctx: &Context, module: ModuleOp, target: &Target) -> Result<Requirements> {
    let (declared, mut all) = (survey::requirements(ctx, module)?, Requirements::default());
    all.version = Version::of(target).map(|version| format!("1.{}", version.vulkan));
    all.capabilities = declared.capabilities.iter().map(|it| format!("{it:?}")).collect();
    for capability in declared.capabilities.into_iter().flat_map(survey::implied_by) {
        let named = |table: &[(Cap, &'static str)]| {
            table.iter().find(|row| row.0 == capability).map(|row| row.1)
        };
        all.features.extend(named(&FEATURES).map(str::to_owned));
        all.properties
            .extend(named(&SUBGROUP_FLAGS).map(|name| format!("VK_SUBGROUP_FEATURE_{name}_BIT")));
    }
    module.ops(ctx).into_iter().for_each(|op| add_needs_of(ctx, op, &mut all));
    Ok(all)
}

/// Adds what a capability leaves open: the width of a float, or the memory of an atomic access.
fn add_needs_of(ctx: &Context, op: Ptr<Operation>, all: &mut Requirements) {
    if Operation::is_op::<ExecutionModeOp>(op, ctx)
        && let Some(mode) = ExecutionMode::from_u32(word(ctx, op, &MODE))
        && let [width] = words(ctx, op, &MODE_LITERALS)[..]
    {
        all.properties.insert(format!("shader{mode:?}Float{width}"));
    }
    let Some(name) = model::of_op::<Row>(ctx, op).map(|row| row.grammar().opname) else { return };
    if name.starts_with("GroupNonUniform") {
        let types = op.deref(ctx).result_types().collect::<Vec<_>>();
        let is_extended = |ty| match Kind::of_lane(ctx, ty) {
            Some(Kind::Int { width, .. }) => width != 32,
            Some(Kind::Float(width)) => width == 16,
            _ => false,
        };
        if types.into_iter().any(is_extended) {
            all.features.insert("shaderSubgroupExtendedTypes".to_owned());
        }
    } else if name.starts_with("Atomic")
        && let Some(pointer) = PointerType::of(ctx, op.operand_type(ctx, 0))
    {
        let memory = if pointer.class == StorageClass::Workgroup { "Shared" } else { "Buffer" };
        match Kind::of(ctx, pointer.pointee) {
            Some(Kind::Int { width: 64, .. }) => {
                all.features.insert(format!("shader{memory}Int64Atomics"));
            }
            Some(Kind::Float(width)) => {
                let operation = match name {
                    "AtomicFAddEXT" => "AtomicAdd",
                    "AtomicFMinEXT" | "AtomicFMaxEXT" => "AtomicMinMax",
                    _ => "Atomics",
                };
                let second = if width == 16 || operation == "AtomicMinMax" { "2" } else { "" };
                all.features.insert(format!("shader{memory}Float{width}{operation}"));
                all.extensions.insert(format!("VK_EXT_shader_atomic_float{second}"));
            }
            _ => {}
        }
    }
}
