//! The built-in targets. Each fact was checked against llc and clang 22.

use super::Memory::{AtomicOnly, ByName, Handle, ReadOnly};
use super::Null::{AllOnes, FromGeneric};
use super::Sharing::{Cluster, Thread, Workgroup};
use super::triple::{
    architecture, is_apcs, is_coff, is_darwin, is_mach_o, is_msvc, is_physical_vulkan, is_watch,
    is_windows, is_windows_coff, names,
};
use super::{Atomics, Scope, SpaceInfo, Target};
use crate::layout::DataLayout;
use crate::prelude::*;
use crate::space::{AddressSpace, Portable};

const fn space(number: u32, name: &'static str) -> SpaceInfo {
    SpaceInfo::new(number, name)
}

#[rustfmt::skip]
const NVPTX: &[SpaceInfo] = &[
    space(0, "generic").opencl(4),
    space(1, "global").within(&[0]).opencl(1).dwarf(5),
    space(3, "shared").within(&[0, 7]).sharing(Workgroup).null(FromGeneric).opencl(3).dwarf(8),
    space(4, "constant").within(&[0]).memory(ReadOnly).without_volatile().null(FromGeneric).opencl(2).dwarf(4),
    space(5, "local").within(&[0]).sharing(Thread).without_volatile().null(FromGeneric).opencl(0),
    space(6, "tensor").memory(Handle).without_globals(),
    space(7, "shared_cluster").within(&[0]).sharing(Cluster).without_globals().null(FromGeneric).opencl(3),
    space(101, "param").within(&[0]).memory(ReadOnly).without_volatile().per_function().without_globals().opencl(0),
];

#[rustfmt::skip]
const AMDGPU: &[SpaceInfo] = &[
    space(0, "flat").opencl(4).dwarf(1),
    space(1, "global").within(&[0]).flat().opencl(1),
    space(2, "region").memory(AtomicOnly).sharing(Workgroup).null(AllOnes).dwarf(2),
    space(3, "local").within(&[0]).sharing(Workgroup).null(AllOnes).opencl(3).dwarf(3),
    space(4, "constant").within(&[0, 1]).flat().memory(ReadOnly).filled_by_host().atomics(Atomics::None).opencl(2),
    space(5, "private").within(&[0]).sharing(Thread).null(AllOnes).opencl(0).dwarf(5),
    space(6, "constant_32bit").within(&[0, 1, 4]).memory(ReadOnly).filled_by_host().atomics(Atomics::None).opencl(2),
    space(7, "buffer_fat_pointer").without_globals().opencl(1),
    space(8, "buffer_resource").memory(Handle).casts_to(&[7]).opencl(1),
    space(9, "buffer_strided_pointer").memory(Handle).opencl(1),
];

#[rustfmt::skip]
const OPENCL: &[SpaceInfo] = &[
    space(0, "private").within(&[4]).sharing(Thread).null(FromGeneric).opencl(0).dwarf(0).storage_class("Function"),
    space(1, "global").within(&[4]).opencl(1).dwarf(1).storage_class("CrossWorkgroup"),
    space(2, "constant").memory(ReadOnly).opencl(2).dwarf(2).storage_class("UniformConstant"),
    space(3, "local").within(&[4]).sharing(Workgroup).null(FromGeneric).opencl(3).dwarf(3).storage_class("Workgroup"),
    space(4, "generic").opencl(4).dwarf(4).storage_class("Generic"),
    space(5, "global_device").within(&[1, 4]).opencl(5).storage_class("CrossWorkgroup"),
    space(6, "global_host").within(&[1, 4]).opencl(6).storage_class("CrossWorkgroup"),
    space(7, "input").memory(ReadOnly).storage_class("Input"),
    space(9, "code").within(&[4]).memory(ReadOnly).storage_class("CodeSectionINTEL"),
];

/// LLVM has no number for buffers that are reached by address, so SPIR-V's own serves.
const PHYSICAL_STORAGE_BUFFER: u32 = 5349;

#[rustfmt::skip]
const VULKAN: &[SpaceInfo] = &[
    space(0, "function").logical().sharing(Thread).atomics(Atomics::None).opencl(0).storage_class("Function"),
    space(3, "workgroup").logical().sharing(Workgroup).opencl(3).storage_class("Workgroup"),
    space(7, "input").logical().memory(ReadOnly).storage_class("Input"),
    space(8, "output").logical().atomics(Atomics::None).storage_class("Output"),
    space(10, "private").logical().sharing(Thread).atomics(Atomics::None).opencl(0).storage_class("Private"),
    space(11, "storage_buffer").logical().opencl(1).storage_class("StorageBuffer"),
    space(12, "uniform").logical().memory(ReadOnly).opencl(2).storage_class("Uniform"),
    space(13, "push_constant").logical().memory(ReadOnly).opencl(2).storage_class("PushConstant"),
    space(PHYSICAL_STORAGE_BUFFER, "physical_storage_buffer").opencl(1).storage_class("PhysicalStorageBuffer"),
];

const WASM: &[SpaceInfo] = &[
    space(0, "memory").opencl(4),
    space(1, "variable").memory(ByName).atomics(Atomics::None),
    space(10, "externref").memory(Handle),
    space(20, "funcref").memory(Handle),
];

/// Space 0 of a CPU, which needs no name.
const FLAT: SpaceInfo = space(0, "").opencl(4);

const MIXED_WIDTHS: &[SpaceInfo] = &[
    FLAT,
    space(270, "ptr32_sptr").atomics(Atomics::None),
    space(271, "ptr32_uptr").atomics(Atomics::None),
    space(272, "ptr64"),
];

/// In 64-bit code, only `gs` and `fs` have a base other than 0.
const SEGMENTS: &[SpaceInfo] =
    &[space(256, "gs").apart(), space(257, "fs").apart(), space(258, "ss")];

const AVR: &[SpaceInfo] = &[
    space(0, "data").opencl(4),
    space(1, "flash").memory(ReadOnly).apart(),
    space(2, "flash1").memory(ReadOnly).apart(),
    space(3, "flash2").memory(ReadOnly).apart(),
    space(4, "flash3").memory(ReadOnly).apart(),
    space(5, "flash4").memory(ReadOnly).apart(),
    space(6, "flash5").memory(ReadOnly).apart(),
];

const BPF: &[SpaceInfo] = &[FLAT, space(1, "arena")];

const NO_TARGET: &[SpaceInfo] = &[
    FLAT,
    space(1, "").opencl(1),
    space(3, "").opencl(3),
    space(4, "").opencl(2),
    space(5, "").opencl(0),
];

/// `target` as a GPU whose global, workgroup, private and constant spaces have these numbers.
fn gpu(target: Target, vendor: &'static str, spaces: &[SpaceInfo], numbers: [u32; 4]) -> Target {
    Target {
        vendor: Some(vendor),
        spaces: spaces.to_vec(),
        portable: portable(numbers),
        casts_freely: false,
        has_only_listed_spaces: true,
        widest_atomic: Some(64),
        has_heap: false,
        ..target
    }
}

fn portable(numbers: [u32; 4]) -> Vec<(Portable, AddressSpace)> {
    Portable::all().zip(numbers.map(AddressSpace)).collect()
}

fn nvptx(target: Target) -> Target {
    Target {
        scopes: vec![
            (Scope::Thread, "singlethread"),
            (Scope::Workgroup, "block"),
            (Scope::Cluster, "cluster"),
            (Scope::Device, "device"),
        ],
        kernel_convention: Some("ptx_kernel"),
        // From sm_90 on.
        widest_atomic: Some(128),
        // CUDA's driver defines them for device code.
        has_heap: target.triple().is_some_and(|triple| !triple.contains("nvcl")),
        physical_stack: Some(AddressSpace(5)),
        // NVIDIA's OpenCL driver may pass any space.
        host_passes_global: target.triple().is_some_and(|triple| !triple.contains("nvcl")),
        moves_generic_globals: true,
        samplers_are_constant_pointers: true,
        ..gpu(target, "nvptx", NVPTX, [1, 3, 5, 4])
    }
}

fn amdgpu(target: Target) -> Target {
    Target {
        scopes: vec![
            (Scope::Thread, "singlethread"),
            (Scope::Subgroup, "wavefront"),
            (Scope::Workgroup, "workgroup"),
            (Scope::Cluster, "cluster"),
            (Scope::Device, "agent"),
        ],
        other_scopes: vec![
            "one-as",
            "singlethread-one-as",
            "wavefront-one-as",
            "workgroup-one-as",
            "cluster-one-as",
            "agent-one-as",
        ],
        kernel_convention: Some("amdgpu_kernel"),
        casts_unlisted_spaces: true,
        host_passes_global: true,
        moves_generic_globals: true,
        samplers_are_constant_pointers: true,
        images_are_constant_pointers: true,
        ..gpu(target, "amdgpu", AMDGPU, [1, 3, 5, 4])
    }
}

fn spirv_scopes() -> Vec<(Scope, &'static str)> {
    vec![
        (Scope::Thread, "singlethread"),
        (Scope::Subgroup, "subgroup"),
        (Scope::Workgroup, "workgroup"),
        (Scope::Device, "device"),
    ]
}

fn opencl(target: Target) -> Target {
    Target {
        generic: Some(AddressSpace(4)),
        scopes: spirv_scopes(),
        kernel_convention: Some("spir_kernel"),
        function_convention: Some("spir_func"),
        has_trap: false,
        ..gpu(target, "opencl", OPENCL, [1, 3, 0, 2])
    }
}

/// llc has no back end for these triples. Their translators read the module's layout.
fn spir(target: Target) -> Target {
    Target { fixed_layout: None, ..opencl(target) }
}

fn vulkan(target: Target) -> Target {
    Target {
        fixed_layout: None,
        generic: None,
        has_per_thread_globals: true,
        takes_pointer_attributes: false,
        scopes: spirv_scopes(),
        has_trap: false,
        ..gpu(target, "vulkan", VULKAN, [PHYSICAL_STORAGE_BUFFER, 3, 0, PHYSICAL_STORAGE_BUFFER])
    }
}

fn wasm(target: Target) -> Target {
    Target { spaces: WASM.to_vec(), casts_freely: false, ..target }
}

fn cpu(target: Target) -> Target {
    Target { spaces: vec![FLAT], ..target }
}

fn x86(target: Target) -> Target {
    Target { spaces: [&MIXED_WIDTHS[..1], SEGMENTS, &MIXED_WIDTHS[1..]].concat(), ..target }
}

/// llc has atomics only on pointers of the machine's width, and never ends on one in `ptr64`.
fn i686(target: Target) -> Target {
    let mut target = x86(target);
    for info in &mut target.spaces {
        info.atomics = if info.name == "ptr64" { Atomics::None } else { Atomics::All };
    }
    target
}

fn msp430(target: Target) -> Target {
    Target { casts_freely: false, ..cpu(target) }
}

fn aarch64(target: Target) -> Target {
    Target { spaces: MIXED_WIDTHS.to_vec(), ..target }
}

fn avr(target: Target) -> Target {
    Target { spaces: AVR.to_vec(), widest_atomic: Some(128), ..target }
}

fn bpf(target: Target) -> Target {
    Target { spaces: BPF.to_vec(), widest_atomic: Some(64), has_heap: false, ..target }
}

/// `V` in a layout below.
const VECTORS: &str = "v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";

const NVPTX_SHORT: &str = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";

/// A triple, what must hold of another triple of its architecture for that to be the same target,
/// its spaces, and its layout. The first row that fits wins.
type Row = (&'static str, fn(&str) -> bool, fn(Target) -> Target, &'static str);

fn any(_: &str) -> bool {
    true
}

#[rustfmt::skip]
const ROWS: &[Row] = &[
    ("nvptx64-nvidia-cuda", any, nvptx, "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"),
    ("nvptx-nvidia-cuda", any, nvptx, "e-p:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"),
    ("amdgcn-amd-amdhsa", any, amdgpu, "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-V-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"),
    ("spir-unknown-unknown", any, spir, "e-p:32:32-i64:64-V-G1"),
    ("spir64-unknown-unknown", any, spir, "e-i64:64-V-G1"),
    ("spirv32-unknown-unknown", any, opencl, "e-p:32:32-i64:64-V-n8:16:32:64-G1"),
    ("spirv64-amd-amdhsa", |triple| triple.contains("amdhsa"), opencl, "e-i64:64-V-n32:64-S32-G1-P4-A0"),
    ("spirv64-intel", |triple| triple.contains("intel"), opencl, "e-i64:64-V-n8:16:32:64-G1-P9-A0"),
    ("spirv64-unknown-unknown", any, opencl, "e-i64:64-V-n8:16:32:64-G1"),
    ("spirv-unknown-vulkan1.3-compute", any, vulkan, "e-i64:64-V-n8:16:32:64-G10"),
    ("wasm32-unknown-emscripten", |triple| triple.contains("emscripten"), wasm, "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-f128:64-n32:64-S128-ni:1:10:20"),
    ("wasm32-unknown-unknown", any, wasm, "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"),
    ("wasm64-unknown-emscripten", |triple| triple.contains("emscripten"), wasm, "e-m:e-p:64:64-p10:8:8-p20:8:8-i64:64-i128:128-f128:64-n32:64-S128-ni:1:10:20"),
    ("wasm64-unknown-unknown", any, wasm, "e-m:e-p:64:64-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"),
    ("x86_64-apple-macosx", is_mach_o, x86, "e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"),
    ("x86_64-pc-windows-msvc", is_windows_coff, x86, "e-m:w-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"),
    ("x86_64-unknown-linux-gnux32", |triple| triple.contains("x32"), x86, "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"),
    ("x86_64-unknown-linux-gnu", any, x86, "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"),
    ("aarch64-apple-macosx", is_mach_o, aarch64, "e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n32:64-S128-Fn32"),
    ("aarch64-pc-windows-msvc", is_coff, aarch64, "e-m:w-p270:32:32-p271:32:32-p272:64:64-p:64:64-i32:32-i64:64-i128:128-n32:64-S128-Fn32"),
    ("aarch64-unknown-linux-gnu_ilp32", |triple| triple.contains("ilp32"), aarch64, "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"),
    ("aarch64-unknown-linux-gnu", any, aarch64, "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"),
    ("i686-apple-darwin", |triple| is_mach_o(triple) && is_darwin(triple), i686, "e-m:o-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:128-n8:16:32-S128"),
    ("i686-unknown-none-macho", is_mach_o, i686, "e-m:o-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"),
    ("i686-pc-windows-msvc", |triple| is_msvc(triple) && is_coff(triple), i686, "e-m:x-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32-a:0:32-S32"),
    ("i686-pc-windows-msvc-elf", is_msvc, i686, "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32-a:0:32-S32"),
    ("i686-pc-windows-gnu", |triple| is_windows_coff(triple) && !names(triple, &["uefi"]), i686, "e-m:x-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:32-n8:16:32-a:0:32-S32"),
    ("i586-intel-elfiamcu", |triple| names(triple, &["elfiamcu"]), i686, "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:32-f64:32-f128:32-n8:16:32-a:0:32-S32"),
    ("i686-unknown-linux-gnu", |triple| !is_windows(triple), i686, "e-m:e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i128:128-f64:32:64-f80:32-n8:16:32-S128"),
    ("armv7k-apple-watchos", is_watch, cpu, "e-m:o-p:32:32-Fi8-i64:64-a:0:32-n32-S128"),
    ("armv7-apple-ios", |triple| is_apcs(triple) && is_mach_o(triple), cpu, "e-m:o-p:32:32-Fi8-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32"),
    ("armv7-unknown-netbsd", is_apcs, cpu, "e-m:e-p:32:32-Fi8-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32"),
    ("armv7-unknown-none-macho", is_mach_o, cpu, "e-m:o-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"),
    ("thumbv7-pc-windows-msvc", is_windows_coff, cpu, "e-m:w-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"),
    ("arm-unknown-none-eabi", any, cpu, "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"),
    ("armeb-unknown-netbsd", is_apcs, cpu, "E-m:e-p:32:32-Fi8-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32"),
    ("armeb-unknown-none-eabi", any, cpu, "E-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"),
    ("riscv32-unknown-none-elf", any, cpu, "e-m:e-p:32:32-i64:64-n32-S128"),
    ("riscv64-unknown-none-elf", any, cpu, "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"),
    ("powerpc64le-unknown-linux-gnu", |triple| names(triple, &["linux"]), cpu, "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"),
    ("powerpc64le-unknown-freebsd", any, cpu, "e-m:e-Fn32-i64:64-i128:128-n32:64"),
    ("msp430", any, msp430, "e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16"),
    ("avr", any, avr, "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"),
    ("bpfel", any, bpf, "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"),
    ("bpfeb", any, bpf, "E-m:e-p:64:64-i64:64-i128:128-n32:64-S128"),
];

fn parsed(layout: &str) -> DataLayout {
    layout.replace('V', VECTORS).parse().expect("the built-in layouts are well formed")
}

impl Target {
    /// The built-in target for a triple, with its default layout.
    pub fn for_triple(triple: &str) -> Option<Self> {
        let fits = |(known, holds, ..): &&Row| {
            architecture(known) == architecture(triple)
                && holds(triple)
                && !is_physical_vulkan(triple)
        };
        let (.., family, layout) = ROWS.iter().find(fits)?;
        let layout = parsed(layout);
        Some(family(Self {
            fixed_layout: Some(layout.clone()),
            scopes: vec![(Scope::Thread, "singlethread")],
            ..Self::new(triple, layout)
        }))
    }

    /// One triple for each built-in target.
    pub fn builtin_triples() -> impl Iterator<Item = &'static str> {
        ROWS.iter().map(|row| row.0)
    }

    /// This target with 32-bit shared, constant and local pointers, if this is 64-bit NVPTX.
    /// llc then needs `--nvptx-short-ptr`.
    pub fn with_short_pointers(self) -> Option<Self> {
        let short = self.short_pointer_layout()?;
        Some(Self { fixed_layout: Some(short.clone()), ..self.with_layout(short) })
    }

    pub(super) fn short_pointer_layout(&self) -> Option<DataLayout> {
        (architecture(self.triple()?) == "nvptx64").then(|| parsed(NVPTX_SHORT))
    }
}

impl Default for Target {
    fn default() -> Self {
        Self {
            triple: None,
            spaces: NO_TARGET.to_vec(),
            portable: portable([1, 3, 5, 4]),
            ..Self::new("", DataLayout::default())
        }
    }
}
