//! What an LLVM can read or compile, each with the first release that can.

/// The major number of a release.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Since(pub(super) u8);

macro_rules! features {
    ($($major:literal $name:ident $doc:literal)+) => {
        $(#[doc = $doc] pub(crate) const $name: Since = Since($major);)+
    };
}

// The syntax.
features! {
    8 FNEG "The instruction `fneg`."
    8 SUBPROGRAM_FLAGS "`spFlags`, in place of a field for each flag."
    10 FREEZE "The instruction `freeze`."
    10 NUMBERED_NAMES "A number as the name of a parameter or in a label."
    11 BFLOAT "The type `bfloat`."
    11 ASSUME_BUNDLES "Operand bundles on `llvm.assume`."
    12 POISON "The constant `poison`."
    12 TYPED_ATTRIBUTES "The type in `byval(T)` and `sret(T)`."
    13 ATOMIC_ALIGNMENT "`align` on `atomicrmw` and `cmpxchg`."
    15 OPAQUE_POINTERS "The type `ptr`."
    15 ANY_EXCHANGE "`atomicrmw xchg` of a float or a pointer."
    15 DEBUG_TYPES "The types and variables of debug info, as they are spelled today."
    15 MINIMUM_FLAG "Module flags that merge to their minimum."
    16 MEMORY "The attribute `memory`."
    16 SEPARATE_STORAGE "The bundle `separate_storage` on `llvm.assume`."
    17 LOCAL_IMPORTS "Imported entities and types among a subprogram's `retainedNodes`."
    17 VECTOR_RANGES "`!range` on a vector."
    18 SPLAT "The constant `splat`."
    18 NUMBER_GAPS "Values whose numbers skip."
    19 DEBUG_RECORDS "`#dbg_` records, in place of calls."
    19 EXPECTED_WEIGHTS "The origin of branch weights, after their name."
    19 VECTOR_UPDATES "`atomicrmw` of a vector."
    20 COMMENTS "`/* */`."
    20 STRUCT_FAST_MATH "Fast-math flags on what gives a struct."
    21 IMPLIED_DECLARATIONS "Calls of intrinsics that are not declared."
    21 ERRNO_MEMORY "`errnomem` in `memory`."
    21 VARIABLE_SIZES "A node as the size or offset of a type."
    21 UNKNOWN_PROFILES "A `!prof` that says `unknown`."
    22 TARGET_MEMORY "`target_mem0` and `target_mem1` in `memory`."
    22 VECTOR_ATOMICS "Atomic loads and stores of vectors."
    22 SHORT_SIGNATURES "Lifetime markers without a size, and masked accesses without an alignment."
}

// The back ends.
features! {
    16 GPU_BFLOAT "A GPU's registers hold `bfloat`."
    17 GPU_ROUND_EVEN "Every GPU has `llvm.roundeven`."
    19 BFLOAT_ARITHMETIC "Every back end computes with `bfloat`."
    19 NAN_EXTREMA "Every back end has `llvm.maximum` and `llvm.minimum`."
    19 GPU_BOOLEAN_PRODUCTS "A GPU multiplies `i1`."
    19 GPU_WIDE_INTEGERS "A GPU divides and converts integers of more than 64 bits."
    19 GPU_EXPONENTS "Every GPU has `llvm.ldexp` and `llvm.frexp`."
    20 GPU_ROUNDED_INTEGERS "Every GPU has `llvm.lround` and its kin."
    21 CANONICAL_FLOATS "Every back end has `llvm.canonicalize`."
    19 AMDGPU_LANE_TYPES "AMDGPU's intrinsics move floats between lanes, and not only integers."
    22 AMDGPU_LONG_BUFFERS "The size of a buffer resource has 64 bits."
    17 AMDGPU_SQUARE_ROOT "AMDGPU rounds the square root of a `double` correctly."
    18 AMDGPU_SINGLE_ROOT "AMDGPU rounds the square root of a `float` correctly."
    17 CODE_OBJECT_FLAG "AMDGPU takes the version of its code object from the module."
    19 AMDGPU_HALF_UPDATES "AMDGPU has code for an `atomicrmw` of `half` in every memory."
    19 CODE_OBJECT_6 "AMDGPU has version 6 of its code object, and today's name for the flag."
    22 AMDGPU_BOOLEAN_BFLOAT "AMDGPU converts `i1` to `bfloat`."
    22 AMDGPU_CLUSTERS "AMDGPU has the scope of a cluster."
    9 PTX_MATRICES "NVPTX spells the matrix instructions as ptxas reads them today."
    17 PTX_BFLOAT_INTRINSICS "NVVM's intrinsics take `bfloat`, and not its bits."
    15 PTX_ODD_PARAMETERS "NVPTX passes an integer such as `i24` to a function."
    16 PTX_VARIADICS "NVPTX has `llvm.va_start`."
    17 PTX_ALIASES "NVPTX has aliases of functions."
    19 PTX_ARGUMENT_SPACES "NVPTX leaves a kernel's pointer to shared or constant memory in its space."
    22 PTX_WIDE_PARAMETERS "NVPTX passes an integer such as `i96` or `i256` to a function."
    22 PTX_DEBUG_NAMES "NVPTX's debug info has the name that it gave a global with a dot in its own."
    19 PTX_WIDE_EXCHANGE "NVPTX writes a version of PTX that has atomics of 128 bits."
    19 PTX_GRID_CONSTANTS "NVPTX passes a parameter without a copy."
    20 PTX_FENCES "NVPTX has fences, and atomic loads and stores."
    20 PTX_KERNEL_CONVENTION "`ptx_kernel` alone marks a kernel, for every pass."
    20 PTX_CLUSTERS "NVPTX passes on the size of a kernel's clusters."
    21 PTX_LAUNCH_ATTRIBUTES "NVPTX reads launch bounds from attributes, and not from annotations."
    21 PTX_BARRIER_NAMES "NVPTX has `llvm.nvvm.barrier.cta`, and one `llvm.nvvm.fabs` for all types."
    21 PTX_DYNAMIC_SLOTS "NVPTX has slots that are not part of the frame, and aligns them."
    21 PTX_LOCAL_SLOTS "NVPTX takes an `alloca` in local memory."
    21 PTX_WRAPPING_UPDATES "NVPTX has instructions for `uinc_wrap` and `udec_wrap`."
    22 PTX_APPROXIMATIONS "NVPTX has `llvm.exp2`, and `llvm.sin` and its kin with the flag `afn`."
    22 PTX_PARAMETER_ATTRIBUTES "NVPTX reads `nvvm.grid_constant` and `nvvm.blocksareclusters`."
}
