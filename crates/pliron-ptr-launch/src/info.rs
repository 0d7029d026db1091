//! The description of a module's kernels. Each field has the same name in JSON.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::{Extent, Loss};

/// What a host must know to launch the kernels of a module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KernelInfo {
    /// The triple that the kernels are compiled for.
    pub target: String,
    /// The kernels that the module defines, in its order.
    pub kernels: Vec<Kernel>,
}

impl KernelInfo {
    /// The kernel that the driver knows as `name`.
    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }
}

/// One kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Kernel {
    /// The name of its symbol or entry point.
    pub name: String,
    /// The threads in each dimension of a workgroup, unless the launch chooses them.
    pub workgroup_size: Option<[u32; 3]>,
    /// The most threads that it is compiled to have in a workgroup.
    pub max_workgroup_threads: Option<u32>,
    /// The workgroups in each dimension of the grid, unless the launch chooses them.
    pub grid_size: Option<[u32; 3]>,
    /// On Vulkan, the specialization constants that take a workgroup size which the launch chooses.
    pub workgroup_size_constants: Option<[u32; 3]>,
    /// The bytes of the workgroup variables that it and its callees name. A driver may pad them.
    pub static_workgroup_memory: u64,
    /// The workgroup memory that the launch sizes, if it uses that.
    pub launch_sized_workgroup_memory: Option<LaunchSizedMemory>,
    /// What it needs of the device.
    pub requires: Requirements,
    /// Where its parameters lie.
    pub parameter_block: ParameterBlock,
    /// Its parameters, once fat pointers are split and the back end has added its own.
    pub parameters: Vec<Parameter>,
    /// Where it first gets a pointer from memory, an integer or unknown code. No parameter's
    /// `access` or `extent` covers what it does with that.
    pub untraced_pointer: Option<Loss>,
}

/// Workgroup memory whose size the host gives: as the launch's dynamic shared memory, unless a
/// field says otherwise.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LaunchSizedMemory {
    /// On OpenCL, the position of the parameter that takes the size.
    pub parameter: Option<usize>,
    /// On Vulkan, the specialization constant that takes the size.
    pub constant: Option<u32>,
    /// What the kernel may do to it.
    pub access: Access,
    /// The bytes that the kernel may touch.
    pub extent: Extent,
}

/// What a kernel needs of the device, in the names of the target's own API.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Requirements {
    /// A version of Vulkan or an NVIDIA architecture, or any later; or an AMD processor.
    pub version: Option<String>,
    /// The threads in a subgroup, if it is compiled for one number.
    pub subgroup_size: Option<u32>,
    /// Vulkan's features, which the host must enable, or OpenCL C's.
    pub features: BTreeSet<String>,
    /// Vulkan's properties that must be true, and its flags for subgroup operations.
    pub properties: BTreeSet<String>,
    /// The extensions of Vulkan or OpenCL.
    pub extensions: BTreeSet<String>,
    /// SPIR-V's capabilities, from which Vulkan's features follow.
    pub capabilities: BTreeSet<String>,
    /// The functions and globals that it uses and that another module must define.
    pub symbols: BTreeSet<String>,
}

/// The memory that holds a kernel's parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ParameterBlock {
    /// How it reaches the kernel.
    pub passed_as: Passing,
    /// Its bytes, to the end of the last parameter.
    pub size: u64,
}

/// How a [`ParameterBlock`] reaches the kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Passing {
    /// The driver takes the parameters one by one, or the block as it is.
    #[default]
    Arguments,
    /// It is Vulkan's push constants, from offset 0.
    PushConstants,
    /// It lies in a buffer, whose address is the one push constant.
    Buffer,
}

/// One value that the host passes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name, as in `!kernel_arg_name`: `x`, or `x.size0` for a field of `x`.
    pub name: String,
    /// The position of the source's argument that it comes from, unless the compiler added it.
    pub argument: Option<usize>,
    /// Which part of a fat pointer it is: `data`, or a field of the metadata such as `size0`.
    pub field: Option<String>,
    /// What the host gives for it.
    pub kind: Kind,
    /// Its type as MLIR spells it, with `ptr` for any pointer and an integer for `index`.
    #[serde(rename = "type")]
    pub ty: String,
    /// The value of a field that the argument's type fixes.
    pub value: Option<i64>,
    /// Where it starts in the [`ParameterBlock`].
    pub offset: u64,
    /// Its bytes there.
    pub size: u64,
    /// Its alignment there.
    pub alignment: u64,
    /// The target's number for the space of a pointer.
    pub address_space: Option<u32>,
    /// OpenCL's number for that space, if it has one.
    pub opencl_address_space: Option<u32>,
    /// What the kernel may do to the memory that it points at.
    pub access: Access,
    /// The bytes from a pointer that the kernel may touch.
    pub extent: Option<Extent>,
}

/// What the host gives for a [`Parameter`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// The bytes of a number, vector, struct or handle.
    #[default]
    Value,
    /// A buffer, or its address.
    Buffer,
    /// A size, of which the driver allocates workgroup memory.
    WorkgroupMemory,
    /// A zeroed buffer in which `--check-bounds` records the first access that fails, or null.
    FailureRecord,
}

/// What a kernel may do to some memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// It neither reads nor writes it.
    #[default]
    None,
    /// It only reads it.
    Read,
    /// It only writes it.
    Write,
    /// It may do both.
    ReadWrite,
}

impl std::ops::BitOr for Access {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, either) | (either, Self::None) => either,
            _ if self == other => self,
            _ => Self::ReadWrite,
        }
    }
}
