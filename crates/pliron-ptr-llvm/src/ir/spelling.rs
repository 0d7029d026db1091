//! How other releases of LLVM spell what this dialect has. The reader and the writer share these.

use pliron_ptr::dialect::AtomicKind;

/// NVVM's intrinsics for an `atomicrmw` that is relaxed and has the device's scope: the name after
/// `llvm.` and before the pointer's suffix, the operation, and the width of its value.
pub(crate) const OLD_ATOMICS: &[(&str, AtomicKind, u32)] = &[
    ("nvvm.atomic.load.add.f32", AtomicKind::FAdd, 32),
    ("nvvm.atomic.load.add.f64", AtomicKind::FAdd, 64),
    ("nvvm.atomic.load.inc.32", AtomicKind::UIncWrap, 32),
    ("nvvm.atomic.load.dec.32", AtomicKind::UDecWrap, 32),
];

/// Each field of a subprogram in LLVM 7, and the flag in `spFlags` that replaced it.
pub(crate) const OLD_SUBPROGRAM_FLAGS: [(&str, &str); 3] =
    [("isLocal", "LocalToUnit"), ("isDefinition", "Definition"), ("isOptimized", "Optimized")];

/// A word of debug info as it was until LLVM 20, and as it is.
pub(crate) const KERNEL_CONVENTION: [&str; 2] =
    ["DW_CC_LLVM_OpenCLKernel", "DW_CC_LLVM_DeviceKernel"];

/// Words of debug info that other releases have, each with LLVM 22's.
pub(crate) const DEBUG_WORDS: &[[&str; 2]] = &[
    KERNEL_CONVENTION,
    ["DIFlagFixedEnum", "DIFlagEnumClass"],
    // Its bit now says the opposite.
    ["DIFlagTrivial", "DIFlagZero"],
    ["DIFlagMainSubprogram", "DIFlagZero"],
    ["DIFlagBlockByrefStruct", "DIFlagZero"],
    ["DIFlagReserved", "DIFlagZero"],
    ["DIFlagArgumentNotModified", "DIFlagZero"],
    ["DW_LNAME_HIP", "DW_LNAME_C_plus_plus"],
];
