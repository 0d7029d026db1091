//! `llvm.func`, and calling conventions.

use pliron_llvm::attributes::LinkageAttr as Linkage;
use pliron_llvm::types::FuncType;
use pliron_ptr::function::{ARG_ATTRS, FunctionLike, RES_ATTRS};
use pliron_ptr_std::arith::CaseAttr;
use pliron_ptr_std::func::{self, NAME};
use pliron_ptr_syntax::spec::codec::{self, Choice, Generic};
use pliron_ptr_syntax::verbatim_attrs;

use super::address::type_in;
use super::comdat::{self, COMDAT};
use super::modifiers::NAMED_ALIGNMENT;
use super::opaque::{self, MetadataType};
use super::parameter_attribute;
use super::symbol::{self, *};
use super::types::{self, VALUE, void};
use crate::prelude::*;

macro_rules! conventions {
    ($($number:literal $mlir:literal $llvm:literal,)+) => {
        const CONVENTIONS: Choice<CaseAttr> =
            Choice::new(Generic::Words("llvm.cconv"), &[$(($mlir, $number, CaseAttr($number))),+]).first_is_default();
        /// The calling conventions by LLVM's keywords.
        pub(crate) const LLVM_CONVENTIONS: Choice<CaseAttr> =
            Choice::new(Generic::Integer(32), &[$(($llvm, $number, CaseAttr($number))),+]);
    };
}

conventions! {
    0 "ccc" "ccc",
    8 "fastcc" "fastcc",
    9 "coldcc" "coldcc",
    10 "cc_10" "ghccc",
    13 "anyregcc" "anyregcc",
    14 "preserve_mostcc" "preserve_mostcc",
    15 "preserve_allcc" "preserve_allcc",
    16 "swiftcc" "swiftcc",
    17 "cxx_fast_tlscc" "cxx_fast_tlscc",
    18 "tailcc" "tailcc",
    19 "cfguard_checkcc" "cfguard_checkcc",
    20 "swifttailcc" "swifttailcc",
    21 "preserve_nonecc" "preserve_nonecc",
    64 "x86_stdcallcc" "x86_stdcallcc",
    65 "x86_fastcallcc" "x86_fastcallcc",
    66 "arm_apcscc" "arm_apcscc",
    67 "arm_aapcscc" "arm_aapcscc",
    68 "arm_aapcs_vfpcc" "arm_aapcs_vfpcc",
    69 "msp430_intrcc" "msp430_intrcc",
    70 "x86_thiscallcc" "x86_thiscallcc",
    71 "ptx_kernelcc" "ptx_kernel",
    72 "ptx_devicecc" "ptx_device",
    75 "spir_funccc" "spir_func",
    76 "spir_kernelcc" "spir_kernel",
    77 "intel_ocl_bicc" "intel_ocl_bicc",
    78 "x86_64_sysvcc" "x86_64_sysvcc",
    79 "win64cc" "win64cc",
    80 "x86_vectorcallcc" "x86_vectorcallcc",
    83 "x86_intrcc" "x86_intrcc",
    84 "avr_intrcc" "avr_intrcc",
    85 "avr_signalcc" "avr_signalcc",
    87 "amdgpu_vscc" "amdgpu_vs",
    88 "amdgpu_gscc" "amdgpu_gs",
    89 "amdgpu_pscc" "amdgpu_ps",
    90 "amdgpu_cscc" "amdgpu_cs",
    91 "amdgpu_kernelcc" "amdgpu_kernel",
    92 "x86_regcallcc" "x86_regcallcc",
    93 "amdgpu_hscc" "amdgpu_hs",
    95 "amdgpu_lscc" "amdgpu_ls",
    96 "amdgpu_escc" "amdgpu_es",
    97 "aarch64_vectorcallcc" "aarch64_vector_pcs",
    98 "aarch64_sve_vectorcallcc" "aarch64_sve_vector_pcs",
    100 "amdgpu_gfxcc" "amdgpu_gfx",
    104 "amdgpu_cs_chaincc" "amdgpu_cs_chain",
    105 "amdgpu_cs_chain_preservecc" "amdgpu_cs_chain_preserve",
    106 "m68k_rtdcc" "m68k_rtdcc",
    110 "riscv_vectorcallcc" "riscv_vector_cc",
}

verbatim_attrs!("llvm.cconv");

/// The calling convention of a function or call.
pub(crate) const CONVENTION: Prop = Prop::named("CConv", &CONVENTIONS);
pub(crate) const TYPE: Prop =
    Prop::field("function_type", key!("llvm_func_type"), &codec::TYPE).required();
pub(crate) const LINKAGE: Prop = Prop::field("linkage", key!("llvm_function_linkage"), &LINKAGES);

/// The space of a function that is not in the target's program space.
pub(crate) const SPACE: Prop = Prop::named("ptr.function_space", &super::global::SPACES);
pub(crate) const COLLECTOR: Prop = Prop::named("garbageCollector", &codec::STRING);
pub(crate) const PERSONALITY: Prop = Prop::named("personality", &codec::SYMBOL);

/// What stands before the signature, in order.
const HEADER: [&Prop; 5] = [&LINKAGE, &VISIBILITY, &UNNAMED_ADDRESS, &CONVENTION, &NAME];

specs! {
    FuncOp as "llvm.func" => |spec| spec
        .props(&[NAME, TYPE, LINKAGE, LINK_NAME, CONVENTION, VISIBILITY, UNNAMED_ADDRESS, DSO_LOCAL, SECTION, NAMED_ALIGNMENT, func::VISIBILITY, ARG_ATTRS, RES_ATTRS, COMDAT, DLL_STORAGE, PARTITION, SPACE, COLLECTOR, PERSONALITY])
        .regions(1)
        .has_body()
        .omits_empty_region()
        .custom(parse, print)
        .export(symbol::export)
        .verifier(verify);
}

attach!(FuncOp => FunctionLike {
    signature: |ctx, op| {
        let (inputs, result, _) = signature(ctx, op);
        (inputs, Some(result).filter(|&result| result != void(ctx)).into_iter().collect())
    },
    set_inputs: |ctx, op, inputs| {
        let (_, result, is_variadic) = signature(ctx, op);
        TYPE.set(ctx, op, TypeAttr::new(FuncType::get(ctx, result, inputs, is_variadic).into()));
    },
    convention,
});

/// LLVM's keyword for the calling convention of a function or call, unless that is C's.
pub(crate) fn convention(ctx: &Context, op: Ptr<Operation>) -> Option<&'static str> {
    keyword(ctx, op, &CONVENTION, &LLVM_CONVENTIONS)
}

pub(crate) fn set_convention(ctx: &Context, op: Ptr<Operation>, name: Option<&str>) -> Result<()> {
    let name = name.unwrap_or("ccc");
    let Some(convention) = LLVM_CONVENTIONS.value(name) else {
        bail!("LLVM has no calling convention `{name}`")
    };
    CONVENTION.set(ctx, op, convention);
    Ok(())
}

pub(crate) fn linkage(ctx: &Context, op: Ptr<Operation>) -> Linkage {
    LINKAGE.get(ctx, op).unwrap_or(Linkage::ExternalLinkage)
}

pub(crate) fn signature(ctx: &Context, op: Ptr<Operation>) -> (Vec<TypeHandle>, TypeHandle, bool) {
    types::signature(ctx, type_in(ctx, op, &TYPE)).expect("a verified function has a function type")
}

/// The type of a function or call that gives `results`, of which there is at most one.
pub(crate) fn function_type(
    ctx: &Context,
    inputs: Vec<TypeHandle>,
    results: &[TypeHandle],
    is_variadic: bool,
) -> Result<TypeAttr> {
    ensure!(results.len() <= 1, "cannot have several results: LLVM returns them as a struct");
    let result = results.first().copied().unwrap_or_else(|| void(ctx));
    Ok(TypeAttr::new(FuncType::get(ctx, result, inputs, is_variadic).into()))
}

/// Checks the types that a function takes and returns.
pub(super) fn check_signature(
    ctx: &Context,
    inputs: &[TypeHandle],
    result: TypeHandle,
    is_intrinsic: bool,
) -> Result<()> {
    ensure!(!ir::is::<MetadataType>(ctx, result), "cannot return metadata");
    for &ty in inputs {
        let is_opaque = ir::downcast::<StructType>(ctx, ty).is_some_and(|ty| ty.is_opaque());
        ensure!(!is_opaque, "cannot take {}, which has no size", show(ctx, ty));
    }
    for &ty in inputs.iter().chain([&result]).filter(|_| !is_intrinsic) {
        ensure!(
            opaque::keyword(ctx, ty).is_none(),
            "cannot take or return {}, which only an intrinsic can",
            show(ctx, ty)
        );
    }
    Ok(())
}

fn verify(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let Some((inputs, result, _)) = types::signature(ctx, type_in(ctx, op, &TYPE)) else {
        bail!("must have an `!llvm.func` type")
    };
    for ty in inputs.iter().copied().chain(Some(result).filter(|&result| result != void(ctx))) {
        ensure!(
            VALUE.allows(ctx, ty),
            "cannot take or return {}, which is no LLVM type",
            show(ctx, ty)
        );
    }
    let (linkage, has_body) = (linkage(ctx, op), op.entry(ctx, 0).is_some());
    let is_intrinsic = is_intrinsic(ctx, op);
    ensure!(
        !has_body || !is_intrinsic,
        "is an intrinsic, since its name starts with `llvm.`, and cannot have a body"
    );
    check_signature(ctx, &inputs, result, is_intrinsic)?;
    parameter_attribute::verify(ctx, op, is_intrinsic)?;
    let suits = match linkage {
        Linkage::ExternalLinkage => true,
        Linkage::AppendingLinkage | Linkage::CommonLinkage => false,
        _ => has_body != (linkage == Linkage::ExternalWeakLinkage),
    };
    let (word, with) =
        (LINKAGES.word(&linkage).unwrap_or_default(), if has_body { "with" } else { "without" });
    ensure!(suits, "{with} a body cannot have `{word}` linkage");
    super::attributes::verify(ctx, op)?;
    verify_symbol(ctx, op, &linkage)
}

fn parse(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    HEADER.iter().try_for_each(|prop| prop.parse(p, op).map(drop))?;
    let signature = p.signature()?;
    let ty =
        function_type(p.ctx, signature.inputs.clone(), &signature.results, signature.is_variadic);
    op.set(p.ctx, &TYPE, ty.map_err(|problem| problem.about("'llvm.func' op"))?);
    super::mlir_record::parse_vscale_range(p, op)?;
    comdat::parse(p, op)?;
    Function::parse_body(p, op, signature)
}

fn print(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, function) = (p.ctx, Function::of(p.ctx, op).expect("the model is attached above"));
    let inline: Vec<_> =
        HEADER.into_iter().chain([&TYPE]).chain(implied_link_name(ctx, op)).collect();
    function.print(
        HEADER.iter().fold(p, |p, prop| p.prop(" ", prop, op)),
        signature(ctx, op).2,
        &inline,
    );
}
