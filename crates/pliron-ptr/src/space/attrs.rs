//! The spaces that MLIR has.

use pliron::builtin::types::{FunctionType, UnitType};
use pliron::derive::{attr_interface_impl, pliron_attr};
use pliron::r#type::Type;
use pliron_ptr_syntax::attr_syntax;
use pliron_ptr_syntax::builtin::{TensorType, TupleType};

use super::{AddressSpace, MemorySpace, Refusal, Usage, check_atomic_type};
use crate::prelude::*;
use crate::target::Target;
use crate::{ptr_like, text};

/// The [model] of a type that may have no size, and so cannot be loaded or stored in LLVM's spaces.
#[derive(Debug)]
pub struct Unsized(pub fn(&dyn Type) -> bool);

impl Model for Unsized {}

attach!(TensorType | TupleType | FunctionType | UnitType => Unsized(|_| true));

/// What holds in any space that LLVM defines.
fn llvm_rules(ctx: &Context, usage: &Usage<'_>) -> Result<(), Refusal> {
    let Usage::Access(access) = usage else { return Ok(()) };
    let ty = access.ty;
    let is_unsized = model::of_type::<Unsized>(ctx, ty).is_some_and(|test| test.0(&*ty.deref(ctx)));
    if is_unsized || ptr_like::is_fat(ctx, ty) {
        return Err(Refusal::Unsized);
    }
    check_atomic_type(ctx, access)
}

#[attr_interface_impl]
impl MemorySpace for AddressSpace {
    fn resolve(&self, _: &Target) -> Result<AddressSpace, Refusal> {
        Ok(*self)
    }

    fn permits(&self, ctx: &Context, usage: &Usage<'_>) -> Result<(), Refusal> {
        llvm_rules(ctx, usage)
    }
}

attr_syntax!(AddressSpace as "llvm.address_space", |p| p.enclosed("<", ">", text::parse_address_space), |space, p| {
    text::print_address_space(p.text("<"), *space).text(">");
});

/// `#ptr.generic_space`: the target's generic space, which is not 0 everywhere. It has no rules
/// of its own.
#[pliron_attr(name = "ptr.generic_space", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GenericSpace;

attr_syntax!(GenericSpace as "ptr.generic_space");

#[attr_interface_impl]
impl MemorySpace for GenericSpace {
    fn resolve(&self, target: &Target) -> Result<AddressSpace, Refusal> {
        target.generic.ok_or(Refusal::NotOnTarget)
    }
}

/// `#gpu.address_space<...>`: a space by what it is for, which each target resolves.
#[pliron_attr(name = "ptr.portable_space", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Portable {
    /// Seen by every thread.
    Global,
    /// Seen by the threads of one workgroup.
    Workgroup,
    /// Seen by one thread.
    Private,
    /// Seen by every thread, and read-only.
    Constant,
}

/// Each portable space with its keyword and OpenCL's number.
pub(crate) const PORTABLE: [(Portable, &str, u32); 4] = [
    (Portable::Global, "global", 1),
    (Portable::Workgroup, "workgroup", 3),
    (Portable::Private, "private", 0),
    (Portable::Constant, "constant", 2),
];

impl Portable {
    /// All of them.
    pub fn all() -> impl Iterator<Item = Self> {
        PORTABLE.iter().map(|row| row.0)
    }

    /// Its keyword in `#gpu.address_space<...>`.
    pub fn name(self) -> &'static str {
        PORTABLE[self as usize].1
    }
}

attr_syntax!(Portable as "gpu.address_space", |p| one_of(p, &PORTABLE), |space, p| _ = p.text("<").text(space.name()).text(">"));

#[attr_interface_impl]
impl MemorySpace for Portable {
    fn resolve(&self, target: &Target) -> Result<AddressSpace, Refusal> {
        target
            .portable
            .iter()
            .find(|(space, _)| space == self)
            .map(|&(_, number)| number)
            .ok_or(Refusal::NotOnTarget)
    }

    fn permits(&self, ctx: &Context, usage: &Usage<'_>) -> Result<(), Refusal> {
        match usage {
            _ if *self == Self::Constant && usage.writes() => Err(Refusal::ReadOnly),
            Usage::Access(access) => check_atomic_type(ctx, access),
            _ => Ok(()),
        }
    }

    // A CPU has one space for all four, so the target's row cannot say.
    fn opencl_number(&self, _: &Target) -> Option<u32> {
        Some(PORTABLE[*self as usize].2)
    }
}

/// `#nvvm.memory_space<...>`: one of NVPTX's spaces. On another target it is the space that does
/// the same job there, never the one that happens to have the same number.
#[pliron_attr(name = "ptr.nvvm_space", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NvvmSpace {
    /// Space 0.
    Generic,
    /// Space 1.
    Global,
    /// Space 3.
    Shared,
    /// Space 4, which is read-only.
    Constant,
    /// Space 5, which is per thread.
    Local,
    /// Space 6.
    Tensor,
    /// Space 7.
    SharedCluster,
}

const NVVM: [(NvvmSpace, &str, u32); 7] = [
    (NvvmSpace::Generic, "generic", 0),
    (NvvmSpace::Global, "global", 1),
    (NvvmSpace::Shared, "shared", 3),
    (NvvmSpace::Constant, "constant", 4),
    (NvvmSpace::Local, "local", 5),
    (NvvmSpace::Tensor, "tensor", 6),
    (NvvmSpace::SharedCluster, "shared_cluster", 7),
];

attr_syntax!(NvvmSpace as "nvvm.memory_space", |p| one_of(p, &NVVM), |space, p| _ = p.text("<").text(NVVM[*space as usize].1).text(">"));

impl NvvmSpace {
    fn portable(self) -> Option<Portable> {
        match self {
            Self::Global => Some(Portable::Global),
            Self::Shared => Some(Portable::Workgroup),
            Self::Constant => Some(Portable::Constant),
            Self::Local => Some(Portable::Private),
            Self::Generic | Self::Tensor | Self::SharedCluster => None,
        }
    }
}

#[attr_interface_impl]
impl MemorySpace for NvvmSpace {
    fn resolve(&self, target: &Target) -> Result<AddressSpace, Refusal> {
        let (_, name, number) = NVVM[*self as usize];
        match self.portable() {
            _ if target.triple().is_none() => Ok(AddressSpace(number)),
            Some(portable) => portable.resolve(target),
            None if *self == Self::Generic => GenericSpace.resolve(target),
            None => target.space_named(name).ok_or(Refusal::NotOnTarget),
        }
    }

    fn permits(&self, ctx: &Context, usage: &Usage<'_>) -> Result<(), Refusal> {
        if *self == Self::Constant && usage.writes() {
            Err(Refusal::ReadOnly)
        } else {
            llvm_rules(ctx, usage)
        }
    }

    fn opencl_number(&self, target: &Target) -> Option<u32> {
        match self.portable() {
            Some(portable) => portable.opencl_number(target),
            None => target.space(self.resolve(target).ok()?)?.opencl,
        }
    }
}

/// `#amdgpu.address_space<...>`: one of AMDGPU's spaces for buffers, which no other target has.
#[pliron_attr(name = "ptr.amdgpu_space", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AmdgpuSpace {
    /// Space 7: a buffer and an offset.
    FatRawBuffer,
    /// Space 8: a buffer.
    BufferRsrc,
    /// Space 9: a buffer, an index and an offset.
    FatStructuredBuffer,
}

const AMDGPU: [(AmdgpuSpace, &str, u32); 3] = [
    (AmdgpuSpace::FatRawBuffer, "fat_raw_buffer", 7),
    (AmdgpuSpace::BufferRsrc, "buffer_rsrc", 8),
    (AmdgpuSpace::FatStructuredBuffer, "fat_structured_buffer", 9),
];

attr_syntax!(AmdgpuSpace as "amdgpu.address_space", |p| one_of(p, &AMDGPU), |space, p| _ = p.text("<").text(AMDGPU[*space as usize].1).text(">"));

#[attr_interface_impl]
impl MemorySpace for AmdgpuSpace {
    fn resolve(&self, target: &Target) -> Result<AddressSpace, Refusal> {
        let number = AddressSpace(AMDGPU[*self as usize].2);
        target.takes_dialect_of("amdgpu").then_some(number).ok_or(Refusal::NotOnTarget)
    }

    fn permits(&self, ctx: &Context, usage: &Usage<'_>) -> Result<(), Refusal> {
        llvm_rules(ctx, usage)
    }
}

fn one_of<T: Copy>(p: &mut Parser<'_>, rows: &[(T, &str, u32)]) -> Result<T> {
    p.enclosed("<", ">", |p| {
        let found = p.eat_word_with(|word| rows.iter().find(|row| row.1 == word).map(|row| row.0));
        found.ok_or_else(|| {
            p.expected(format_args!(
                "one of {}",
                rows.iter().map(|row| row.1).collect::<Vec<_>>().join(", ")
            ))
        })
    })
}
