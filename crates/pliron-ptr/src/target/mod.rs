//! Targets: what each memory space is on a machine, and what may be done there.
//!
//! A target is data. [`Target::for_triple`] gives a built-in one, and [`Target::new`] starts one's own.
//!
//! ```
//! use pliron_ptr::space::AddressSpace;
//! use pliron_ptr::target::{Memory, SpaceInfo, Target};
//!
//! let mut dsp = Target::new("mydsp-none", "e-p:16:16-p1:24:8".parse()?);
//! dsp.spaces.push(SpaceInfo::new(1, "rom").memory(Memory::ReadOnly));
//! assert_eq!(dsp.space_named("rom"), AddressSpace::new(1));
//! assert_eq!(dsp.index_width(), 16);
//! # Ok::<(), pliron_ptr::syntax::Diagnostic>(())
//! ```

mod builtin;
mod choice;
mod describe;
mod rules;
mod scope;
mod space_info;
mod triple;

use core::fmt;

pub use choice::{KEEPS_LAYOUT, TargetChoice};
pub(crate) use choice::{LAYOUT_ATTRIBUTE, TRIPLE_ATTRIBUTE};
pub use scope::Scope;
pub use space_info::{Atomics, Memory, Null, Sharing, SpaceInfo};

use crate::layout::DataLayout;
use crate::prelude::*;
use crate::space::{AddressSpace, Portable};

/// A machine to compile for. The default is no machine in particular: nothing is refused, the
/// portable spaces get the numbers that NVPTX and AMDGPU share, and LLVM chooses the layout later.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Target {
    triple: Option<String>,
    layout: DataLayout,
    pub(crate) index_width: Option<u32>,
    /// The layout that the back end uses whatever a module says, as llc does.
    pub fixed_layout: Option<DataLayout>,
    /// What was asked for, where the fixed layout had to take its place.
    pub(crate) overruled_layout: Option<String>,
    /// The spaces that there is something to know about.
    pub spaces: Vec<SpaceInfo>,
    /// The space that `#ptr.generic_space` is.
    pub generic: Option<AddressSpace>,
    /// The spaces that the portable ones are.
    pub portable: Vec<(Portable, AddressSpace)>,
    /// Whether a pointer may be cast between any two spaces, and not only where one encloses the other.
    pub casts_freely: bool,
    /// Whether the back end refuses a space that is not in [`spaces`](Self::spaces).
    pub has_only_listed_spaces: bool,
    /// The most bits that an atomic access may have. Without a limit, a wide one is a library call.
    pub widest_atomic: Option<u32>,
    /// Whether its code may call `malloc` and `free`, which work in the generic space.
    pub has_heap: bool,
    /// Whether a thread can stop in a way that the host sees.
    pub has_trap: bool,
    /// The target's name for each scope below the system that it has. Without any, every name is taken.
    pub scopes: Vec<(Scope, &'static str)>,
    /// Further names of scopes that it takes.
    pub other_scopes: Vec<&'static str>,
    /// The calling convention of a kernel, as LLVM spells it. Without one, a kernel is a C function.
    pub kernel_convention: Option<&'static str>,
    /// The calling convention of other functions, if it is not C's.
    pub function_convention: Option<&'static str>,
    /// The GPU vendor: `"nvptx"`, `"amdgpu"`, `"opencl"`, `"vulkan"`, or a name of one's own. A back
    /// end finds its code for the vendor by this name. A pass asks for a fact instead.
    pub vendor: Option<&'static str>,
    /// Whether the back end casts a space that is not in [`spaces`](Self::spaces) to and from the
    /// generic one.
    pub casts_unlisted_spaces: bool,
    /// The space that the back end moves stack slots to, if the layout names another. A slot may
    /// be allocated in either.
    pub physical_stack: Option<AddressSpace>,
    /// Whether the ABI says that each generic pointer which a host gives a kernel is to global memory.
    pub host_passes_global: bool,
    /// Whether the back end puts a global variable of the generic space in global memory.
    pub moves_generic_globals: bool,
    /// Whether a global variable may be in per-thread memory, which gives each thread a copy.
    pub has_per_thread_globals: bool,
    /// Whether the back end can be told a pointer argument's alignment, and that it is not captured.
    pub takes_pointer_attributes: bool,
    /// Whether clang passes an OpenCL sampler as a pointer into constant memory.
    pub samplers_are_constant_pointers: bool,
    /// Whether clang passes an OpenCL image as a pointer into constant memory.
    pub images_are_constant_pointers: bool,
}

impl Target {
    /// A target with one flat memory, which every portable space is, and no rules.
    pub fn new(triple: impl Into<String>, layout: DataLayout) -> Self {
        Self {
            triple: Some(triple.into()),
            layout,
            index_width: None,
            fixed_layout: None,
            overruled_layout: None,
            spaces: Vec::new(),
            generic: Some(AddressSpace::DEFAULT),
            portable: Portable::all().map(|space| (space, AddressSpace::DEFAULT)).collect(),
            casts_freely: true,
            has_only_listed_spaces: false,
            widest_atomic: None,
            has_heap: true,
            has_trap: true,
            scopes: Vec::new(),
            other_scopes: Vec::new(),
            kernel_convention: None,
            function_convention: None,
            vendor: None,
            casts_unlisted_spaces: false,
            physical_stack: None,
            host_passes_global: false,
            moves_generic_globals: false,
            has_per_thread_globals: false,
            takes_pointer_attributes: true,
            samplers_are_constant_pointers: false,
            images_are_constant_pointers: false,
        }
    }

    /// This target with another layout.
    #[must_use]
    pub fn with_layout(self, layout: DataLayout) -> Self {
        Self { layout, ..self }
    }

    /// The triple, unless no target was given.
    pub fn triple(&self) -> Option<&str> {
        self.triple.as_deref()
    }

    /// Whether it has a [vendor](Self::vendor): its code runs as kernels, with no library to call.
    pub fn is_gpu(&self) -> bool {
        self.vendor.is_some()
    }

    /// Whether the ops and attributes of a vendor's own dialect apply: it is this target's vendor,
    /// or no target has been chosen yet.
    pub fn takes_dialect_of(&self, vendor: &str) -> bool {
        self.triple.is_none() || self.vendor == Some(vendor)
    }

    /// The layout.
    pub fn layout(&self) -> &DataLayout {
        &self.layout
    }

    /// The width of `index`: what a `dlti` spec says, or else that of C's `size_t`.
    pub fn index_width(&self) -> u32 {
        self.index_width.unwrap_or_else(|| {
            self.layout.pointer(self.generic.unwrap_or_default()).index_width.min(64)
        })
    }

    /// What is known of a space.
    pub fn space(&self, space: AddressSpace) -> Option<&SpaceInfo> {
        self.spaces.iter().find(|info| info.number == space)
    }

    /// Who sees the memory of a space.
    pub fn sharing(&self, space: AddressSpace) -> Sharing {
        self.space(space).map_or(Sharing::Program, |info| info.sharing)
    }

    /// Each name with its space. The layout's come first, and win.
    fn names(&self) -> impl Iterator<Item = (AddressSpace, &str)> {
        let own = self.spaces.iter().filter(|info| {
            !info.name.is_empty() && self.layout.names().all(|(_, name)| name != info.name)
        });
        self.layout.names().chain(own.map(|info| (info.number, info.name)))
    }

    /// The name of a space.
    pub fn space_name(&self, space: AddressSpace) -> Option<&str> {
        self.names().find(|&(number, _)| number == space).map(|(_, name)| name)
    }

    /// The space of a name.
    pub fn space_named(&self, name: &str) -> Option<AddressSpace> {
        self.names().find(|&(_, known)| known == name).map(|(number, _)| number)
    }

    /// All names of spaces.
    pub fn space_names(&self) -> Vec<&str> {
        self.names().map(|(_, name)| name).collect()
    }

    /// A space as messages show it: "address space 3 (shared)".
    pub fn show_space(&self, space: AddressSpace) -> String {
        match self.space_name(space) {
            Some(name) => format!("address space {space} ({name})"),
            None => format!("address space {space}"),
        }
    }

    /// The null pointer of a space.
    pub fn null(&self, space: AddressSpace) -> Null {
        self.space(space).map_or(Null::Zero, |info| info.null)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.triple().unwrap_or("the default target"))
    }
}
