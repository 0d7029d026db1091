//! The words that an older consumer lacks, and what becomes of each.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use self::Fate::*;
use self::Part::*;
use self::Who::*;
use super::Consumer;
use crate::ir::spelling::KERNEL_CONVENTION;

/// A kind of word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    /// An attribute of a function, call, parameter or result. A string's value follows a `=`.
    Attribute,
    /// The mnemonic of an instruction, for its flags. `inbounds` is older than any.
    FlagsOf,
    /// A mnemonic, a calling convention, a type or a property of a symbol.
    Keyword,
    /// The operation of an `atomicrmw`.
    Update,
    /// The name of an address space.
    Space,
    /// A kind of node, record or attachment, or a name in debug info.
    Debug,
    /// A field of debug info, alone or as `Kind.field`.
    Field,
}

/// What becomes of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Kept,
    /// The consumer says it so; with nothing, if it goes without saying.
    Respelled(&'static str),
    /// It is only a hint.
    Dropped,
    /// It has a meaning that the consumer cannot be told.
    Refused,
}

/// The consumers that a row is for.
#[derive(Clone, Copy)]
enum Who {
    /// Those of an LLVM before this one.
    Before(u8),
    /// libNVVM, whose verifier takes less than its LLVM, in a dialect before this LLVM.
    Libnvvm(u8),
    /// Those of an LLVM before this one, on a GPU.
    Gpu(u8),
    /// Those of an LLVM before this one, on NVPTX.
    Nvptx(u8),
}

const ANY: u8 = u8::MAX;

/// A word's first row for a consumer counts.
#[rustfmt::skip]
const ROWS: &[(Part, Who, Fate, &str)] = &[
    (Attribute, Before(22), Dropped, "nocreateundeforpoison"),
    (Attribute, Before(22), Refused, "sanitize_alloc_token"),
    (Attribute, Before(22), Respelled("non-leaf"), "frame-pointer=non-leaf-no-reserve"),
    (Attribute, Before(21), Respelled("nocapture"), "captures(none)"),
    (Attribute, Before(21), Dropped, "captures dead_on_return"),
    (Attribute, Before(20), Dropped, "coro_elide_safe nodivergencesource noext"),
    (Attribute, Before(20), Refused, "sanitize_realtime sanitize_realtime_blocking sanitize_type"),
    (Attribute, Before(19), Dropped, "range initializes"),
    (Attribute, Before(19), Refused, "hybrid_patchable sanitize_numerical_stability"),
    (Attribute, Before(19), Respelled("all"), "frame-pointer=reserved"),
    (Attribute, Before(18), Dropped, "coro_only_destroy_when_complete optdebug dead_on_unwind writable"),
    (Attribute, Before(17), Dropped, "nofpclass"),
    (Attribute, Before(16), Dropped, "skipprofile"),
    (Attribute, Libnvvm(ANY), Dropped, "nobuiltin builtin noimplicitfloat nonlazybind noredzone uwtable returned \
        ssp sspreq sspstrong safestack jumptable alignstack(function)"),
    (Attribute, Libnvvm(ANY), Refused, "naked returns_twice sanitize_address sanitize_memory sanitize_thread"),
    (Attribute, Libnvvm(15), Dropped, "writeonly inaccessiblememonly inaccessiblemem_or_argmemonly"),
    (Attribute, Libnvvm(15), Respelled(""), "elementtype"),
    (Attribute, Before(15), Respelled(""), "immarg"),
    (Attribute, Before(15), Respelled("\"null-pointer-is-valid\"=\"true\""), "null_pointer_is_valid"),
    (Attribute, Before(15), Dropped, "disable_sanitizer_instrumentation hot mustprogress nocallback nofree nomerge \
        noprofile nosanitize_bounds nosanitize_coverage nosync willreturn allockind vscale_range noundef \
        allocalign allocptr uwtable"),
    (Attribute, Before(15), Refused, "fn_ret_thunk_extern presplitcoroutine sanitize_memtag \
        speculative_load_hardening byref preallocated swiftasync alignstack"),

    (FlagsOf, Before(20), Dropped, "icmp fpext fptrunc"),
    (FlagsOf, Before(19), Dropped, "trunc uitofp getelementptr"),
    (FlagsOf, Before(18), Dropped, "or zext"),
    (FlagsOf, Before(10), Dropped, "select phi"),

    // It gives the low bits of the address, as many as its type has.
    (Keyword, Before(22), Respelled("ptrtoint"), "ptrtoaddr"),
    (Keyword, Before(19), Refused, "preserve_nonecc riscv_vector_cc"),
    (Keyword, Before(18), Refused, "m68k_rtdcc code_model"),
    (Keyword, Before(17), Refused, "amdgpu_cs_chain amdgpu_cs_chain_preserve"),
    (Keyword, Before(16), Refused, "target"),
    (Keyword, Libnvvm(ANY), Refused, "section personality ifunc gc llvm.global_ctors llvm.global_dtors"),
    (Keyword, Libnvvm(ANY), Refused, "x86_fp80 fp128"),
    (Keyword, Nvptx(20), Refused, "llvm.global_ctors llvm.global_dtors"),
    (Keyword, Gpu(19), Refused, "x86_fp80"),
    (Keyword, Libnvvm(15), Refused, "extern_weak"),
    (Keyword, Libnvvm(ANY), Dropped, "align(function)"),
    (Keyword, Before(15), Dropped, "no_sanitize_address no_sanitize_hwaddress sanitize_address_dyninit"),
    (Keyword, Before(15), Refused, "tailcc cfguard_checkcc swifttailcc \
        aarch64_vector_pcs aarch64_sve_vector_pcs amdgpu_gfx partition sanitize_memtag callbr vscale x86_amx \
        dso_local_equivalent no_cfi nodeduplicate"),

    (Update, Before(21), Refused, "fmaximum fminimum"),
    (Update, Before(20), Refused, "usub_cond usub_sat"),
    (Update, Gpu(17), Refused, "uinc_wrap udec_wrap"),
    (Update, Before(16), Refused, "uinc_wrap udec_wrap"),
    (Update, Before(15), Refused, "fadd fsub fmax fmin"),

    (Space, Before(21), Refused, "shared_cluster"),
    (Space, Before(20), Refused, "tensor buffer_strided_pointer"),
    (Space, Before(19), Refused, "buffer_fat_pointer"),
    (Space, Before(17), Refused, "buffer_resource"),
    (Space, Libnvvm(ANY), Refused, "param"),

    (Debug, Before(22), Dropped, "dbg_declare_value DIFlagNameIsSimplified DW_OP_rot DW_OP_neg DW_OP_abs"),
    (Debug, Before(21), Respelled("DIBasicType"), "DIFixedPointType DISubrangeType"),
    (Debug, Libnvvm(ANY), Dropped, KERNEL_CONVENTION[1]),
    (Debug, Before(21), Respelled(KERNEL_CONVENTION[0]), KERNEL_CONVENTION[1]),
    (Debug, Before(21), Dropped, "DW_CC_LLVM_RISCVVLSCall DW_OP_GNU_implicit_pointer"),
    (Debug, Before(20), Respelled("DW_LANG_C_plus_plus_14"), "DW_LANG_Metal"),
    (Debug, Before(19), Respelled("DW_LANG_C_plus_plus_14"), "DW_LANG_HIP DW_LANG_SYCL DW_LANG_OpenCL_CPP \
        DW_LANG_CPP_for_OpenCL DW_LANG_C_sharp DW_LANG_HLSL"),
    (Debug, Before(19), Respelled("DW_LANG_C"), "DW_LANG_Assembly DW_LANG_Ruby DW_LANG_Move DW_LANG_Hylo \
        DW_LANG_GLSL DW_LANG_GLSL_ES"),
    (Debug, Before(19), Respelled("DW_TAG_typedef"), "DW_TAG_template_alias DW_TAG_LLVM_ptrauth_type"),
    (Debug, Before(19), Dropped, "DW_CC_LLVM_PreserveNone DW_CC_LLVM_RISCVVectorCall DW_CC_LLVM_SwiftTail \
        DW_OP_LLVM_extract_bits_sext DW_OP_LLVM_extract_bits_zext"),
    (Debug, Before(18), Respelled("DW_TAG_member"), "DW_TAG_variable"),
    (Debug, Before(18), Dropped, "DW_CC_LLVM_M68kRTD"),
    (Debug, Before(17), Respelled("DW_LANG_C"), "DW_LANG_Mojo"),
    (Debug, Before(17), Dropped, "Apple DW_OP_LLVM_user DW_OP_eq DW_OP_ne DW_OP_gt DW_OP_ge DW_OP_lt DW_OP_le"),
    (Debug, Before(16), Respelled("dbg_value"), "dbg_assign"),
    (Debug, Before(16), Dropped, "DIAssignID"),
    (Debug, Before(16), Respelled("DW_LANG_C_plus_plus_14"), "DW_LANG_C_plus_plus_17 DW_LANG_C_plus_plus_20"),
    (Debug, Before(16), Respelled("DW_LANG_C11"), "DW_LANG_C17 DW_LANG_Kotlin DW_LANG_Zig DW_LANG_Crystal"),
    (Debug, Before(16), Respelled("DW_LANG_Fortran08"), "DW_LANG_Fortran18"),
    (Debug, Before(16), Respelled("DW_LANG_Ada95"), "DW_LANG_Ada2005 DW_LANG_Ada2012"),
    // With any other kind libNVVM asks ptxas for a debug build.
    (Debug, Libnvvm(ANY), Respelled("DebugDirectivesOnly"), "LineTablesOnly"),
    (Debug, Libnvvm(15), Respelled("DebugDirectivesOnly"), "FullDebug"),
    (Debug, Before(15), Respelled("LineTablesOnly"), "FullDebug"),
    (Debug, Libnvvm(ANY), Respelled("dbg_value"), "dbg_assign"),
    (Debug, Libnvvm(ANY), Dropped, "dbg_label DIAssignID"),

    (Field, Before(22), Dropped, "dataSize sourceLanguageName sourceLanguageVersion"),
    (Field, Before(21), Dropped, "atomGroup atomRank keyInstructions enumKind bitStride isArtificial coroSuspendIdx \
        DILabel.column"),
    (Field, Before(20), Dropped, "num_extra_inhabitants specification"),
    (Field, Before(19), Dropped, "ptrAuthKey ptrAuthIsAddressDiscriminated ptrAuthExtraDiscriminator \
        ptrAuthIsaPointer ptrAuthAuthenticatesNullValues"),
];

impl Consumer<'_> {
    pub(crate) fn fate(&self, part: Part, word: &str) -> Fate {
        type Rows = FxHashMap<&'static str, Vec<(Part, Who, Fate)>>;
        static BY_WORD: LazyLock<Rows> = LazyLock::new(|| {
            let mut rows = Rows::default();
            for &(part, who, fate, words) in ROWS {
                for word in words.split(' ') {
                    rows.entry(word).or_default().push((part, who, fate));
                }
            }
            rows
        });
        if self.is_latest() {
            return Kept;
        }
        let counts = |&&(own, who, _): &&(Part, Who, Fate)| match who {
            Before(llvm) => own == part && self.version.llvm < llvm,
            Libnvvm(llvm) => own == part && self.version.llvm < llvm && self.is_libnvvm,
            Nvptx(llvm) => {
                own == part && self.version.llvm < llvm && self.env.target.vendor == Some("nvptx")
            }
            Gpu(llvm) => own == part && self.version.llvm < llvm && self.env.target.is_gpu(),
        };
        BY_WORD.get(word).and_then(|rows| rows.iter().find(counts)).map_or(Kept, |row| row.2)
    }
}
