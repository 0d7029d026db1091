//! The attributes of ops that only MLIR has, and what each is in LLVM.

use pliron_llvm::attributes::UndefAttr;
use pliron_ptr_syntax::builtin::{DenseArrayAttr, integer_value, unsigned_value};

use super::node::{integer, text, tuple};
use crate::ir::types::SIZED;
use crate::metadata::{Node, Operand, RecordAttr, Store};
use crate::prelude::*;

/// Where an attribute has its meaning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    Function,
    FunctionOrCall,
    /// An op in a function.
    Instruction,
    Branch,
    Global,
}

/// A description of the valid values of an attribute, and the conversion of one.
pub(crate) struct Reading<T>(
    pub(crate) &'static str,
    pub(crate) fn(&Context, &dyn Attribute) -> Option<T>,
);

pub(crate) enum Becomes {
    /// The attribute of this name in `passthrough`, with a value unless that is empty.
    Attribute(&'static str, Reading<String>),
    /// The metadata of this kind, unless the attribute is an empty list.
    Metadata(&'static str, Reading<Option<Node>>),
    /// More entries of `passthrough`.
    Entries,
    /// Nothing: MLIR's exporter has no use for it either.
    Nothing,
}

pub(crate) struct Row {
    pub(crate) name: &'static str,
    pub(crate) place: Place,
    pub(crate) becomes: Becomes,
}

const fn function(name: &'static str, llvm: &'static str, value: Reading<String>) -> Row {
    Row { name, place: Place::Function, becomes: Becomes::Attribute(llvm, value) }
}

const fn metadata(
    place: Place,
    name: &'static str,
    kind: &'static str,
    value: Reading<Option<Node>>,
) -> Row {
    Row { name, place, becomes: Becomes::Metadata(kind, value) }
}

const fn unused(name: &'static str) -> Row {
    Row { name, place: Place::Function, becomes: Becomes::Nothing }
}

const FLAT_SIZES: &str = "amdgpu-flat-work-group-size";
const UNIFORM_SIZES: &str = "uniform-work-group-size";

use Place::{Branch, Function, FunctionOrCall, Instruction};

#[rustfmt::skip]
pub(crate) static ROWS: &[Row] = &[
    metadata(Instruction, "tbaa", "tbaa", TBAA),
    metadata(Instruction, "alias_scopes", "alias.scope", SCOPES),
    metadata(Instruction, "noalias_scopes", "noalias", SCOPES),
    metadata(Instruction, "access_groups", "llvm.access.group", GROUPS),
    metadata(Instruction, "dereferenceable", "dereferenceable", BYTES),
    metadata(Instruction, "llvm.mmra", "mmra", MEMORY_MODEL),
    metadata(Instruction, "rocdl.last_use", "amdgpu.last.use", EMPTY),
    metadata(Instruction, "rocdl.no_remote_memory", "amdgpu.no.remote.memory", EMPTY),
    metadata(Instruction, "rocdl.no_fine_grained_memory", "amdgpu.no.fine.grained.memory", EMPTY),
    metadata(Instruction, "rocdl.ignore_denormal_mode", "amdgpu.ignore.denormal.mode", EMPTY),
    metadata(Branch, "loop_annotation", "llvm.loop", LOOP),
    metadata(Branch, "llvm.loop_annotation", "llvm.loop", LOOP),
    Row { name: "target_specific_attrs", place: Place::Global, becomes: Becomes::Entries },
    Row { place: FunctionOrCall, ..function("memory_effects", "memory", MEMORY) },
    function("llvm.readnone", "memory", Reading("no value", |ctx, attr| FLAG.1(ctx, attr).map(|_| "none".into()))),
    function("target_features", "target-features", FEATURES),
    function("frame_pointer", "frame-pointer", Reading("an `#llvm.framePointerKind`", |_, attr| kind(attr, "framePointerKind"))),
    function("uwtable_kind", "uwtable", Reading("an `#llvm.uwtableKind`", |_, attr| kind(attr, "uwtableKind"))),
    function("vscale_range", "vscale_range", VSCALE),
    function("reciprocal_estimates", "reciprocal-estimates", TEXT),
    function("prefer_vector_width", "prefer-vector-width", TEXT),
    function("no_infs_fp_math", "no-infs-fp-math", TRUTH),
    function("no_nans_fp_math", "no-nans-fp-math", TRUTH),
    function("no_signed_zeros_fp_math", "no-signed-zeros-fp-math", TRUTH),
    function("denormal_fp_math", "denormal-fp-math", TEXT),
    function("denormal_fp_math_f32", "denormal-fp-math-f32", TEXT),
    function("fp_contract", "fp-contract", TEXT),
    function("instrument_function_entry", "instrument-function-entry", TEXT),
    function("instrument_function_exit", "instrument-function-exit", TEXT),
    function("arm_streaming", "aarch64_pstate_sm_enabled", FLAG),
    function("arm_locally_streaming", "aarch64_pstate_sm_body", FLAG),
    function("arm_streaming_compatible", "aarch64_pstate_sm_compatible", FLAG),
    function("arm_new_za", "aarch64_new_za", FLAG),
    function("arm_in_za", "aarch64_in_za", FLAG),
    function("arm_out_za", "aarch64_out_za", FLAG),
    function("arm_inout_za", "aarch64_inout_za", FLAG),
    function("arm_preserves_za", "aarch64_preserves_za", FLAG),
    metadata(Function, "function_entry_count", "prof", ENTRY_COUNT),
    metadata(Function, "vec_type_hint", "vec_type_hint", TYPE_HINT),
    metadata(Function, "work_group_size_hint", "work_group_size_hint", SIZE_NODE),
    metadata(Function, "reqd_work_group_size", "reqd_work_group_size", SIZE_NODE),
    metadata(Function, "intel_reqd_sub_group_size", "intel_reqd_sub_group_size", NUMBER_NODE),
    function("nvvm.maxntid", "nvvm.maxntid", SIZES),
    function("nvvm.reqntid", "nvvm.reqntid", SIZES),
    function("nvvm.cluster_dim", "nvvm.cluster_dim", SIZES),
    function("nvvm.cluster_max_blocks", "nvvm.maxclusterrank", NUMBER),
    function("nvvm.minctasm", "nvvm.minctasm", NUMBER),
    function("nvvm.maxnreg", "nvvm.maxnreg", NUMBER),
    function("nvvm.blocksareclusters", "nvvm.blocksareclusters", FLAG),
    function("rocdl.flat_work_group_size", FLAT_SIZES, TEXT),
    function("rocdl.max_flat_work_group_size", FLAT_SIZES, Reading(NUMBER.0, |ctx, attr| Some(format!("1,{}", NUMBER.1(ctx, attr)?)))),
    function("rocdl.uniform_work_group_size", UNIFORM_SIZES, TRUTH),
    function("rocdl.waves_per_eu", "amdgpu-waves-per-eu", NUMBER),
    function("rocdl.unsafe_fp_atomics", "amdgpu-unsafe-fp-atomics", TRUTH),
    metadata(Function, "rocdl.reqd_work_group_size", "reqd_work_group_size", SIZE_NODE),
    unused("gpu.known_grid_size"),
    unused("gpu.known_cluster_size"),
];

const FLAG: Reading<String> =
    Reading("no value", |_, attr| attr.is::<UnitAttr>().then(String::new));
const TEXT: Reading<String> =
    Reading("a string", |_, attr| attr.downcast_ref::<StringAttr>().cloned().map(String::from));
const TRUTH: Reading<String> = Reading("`true` or `false`", |ctx, attr| {
    integer_value(ctx, attr).filter(|truth| truth.abs() <= 1).map(|truth| (truth != 0).to_string())
});
const NUMBER: Reading<String> =
    Reading("an integer of 32 bits that is not negative", |ctx, attr| {
        unsigned_value::<u32>(ctx, attr).map(|number| number.to_string())
    });
const SIZES: Reading<String> = Reading("an `array<i32: ...>` of one to three sizes", |_, attr| {
    let sizes =
        DenseArrayAttr::values_of::<u32>(attr).filter(|all| (1..=3).contains(&all.len()))?;
    Some(sizes.iter().map(u32::to_string).collect::<Vec<_>>().join(","))
});
const FEATURES: Reading<String> = Reading("an `#llvm.target_features`", |ctx, attr| {
    let VecAttr(all) =
        RecordAttr::of(attr, "target_features")?.attribute("features")?.downcast_ref()?;
    Some(all.iter().map(|one| TEXT.1(ctx, &**one)).collect::<Option<Vec<_>>>()?.join(","))
});
const VSCALE: Reading<String> = Reading("an `#llvm.vscale_range`", |ctx, attr| {
    let bound = |name| NUMBER.1(ctx, RecordAttr::of(attr, "vscale_range")?.attribute(name)?);
    Some(format!("{},{}", bound("minRange")?, bound("maxRange")?))
});
const MEMORY: Reading<String> = Reading("an `#llvm.memory_effects`", |_, attr| {
    let effects = RecordAttr::of(attr, "memory_effects")?;
    let memories = ["argmem", "inaccessiblemem", "errnomem", "target_mem0", "target_mem1"];
    let others = effects.word("other");
    let each = effects.fields().skip(1).map(|(field, _)| effects.word(field.name)).zip(memories);
    let exceptions = each.filter(|&(access, _)| access != others);
    Some(
        exceptions
            .fold(others.to_owned(), |all, (access, memory)| format!("{all}, {memory}: {access}")),
    )
});

fn kind(attr: &dyn Attribute, name: &str) -> Option<String> {
    RecordAttr::of(attr, name).map(|record| record.word("kind").to_owned())
}

/// The nodes of an array of `#llvm.NAME`.
fn nodes(ctx: &Context, attr: &dyn Attribute, name: &str) -> Option<Vec<Operand>> {
    let node = |one: &dyn Attribute| RecordAttr::of(one, name)?.node(ctx).ok().map(Operand::Node);
    attr.downcast_ref::<VecAttr>()?.0.iter().map(|one| node(&**one)).collect()
}

/// The only node itself, or a list of several.
fn one_or_list(ctx: &Context, nodes: &[Operand]) -> Option<Node> {
    if let [_, _, ..] = nodes { Some(tuple(ctx, nodes)) } else { nodes.first()?.node() }
}

fn flat(ctx: &Context, operands: &[Operand]) -> Option<Option<Node>> {
    Some(Some(tuple(ctx, operands)))
}

type NodeReading = Reading<Option<Node>>;

const TBAA: NodeReading =
    Reading("an array of at most one `#llvm.tbaa_tag`, as LLVM has only one", |ctx, attr| {
        nodes(ctx, attr, "tbaa_tag").filter(|all| all.len() <= 1).map(|all| one_or_list(ctx, &all))
    });
const SCOPES: NodeReading = Reading("an array of `#llvm.alias_scope`", |ctx, attr| {
    nodes(ctx, attr, "alias_scope").map(|all| (!all.is_empty()).then(|| tuple(ctx, &all)))
});
const GROUPS: NodeReading = Reading("an array of `#llvm.access_group`", |ctx, attr| {
    nodes(ctx, attr, "access_group").map(|all| one_or_list(ctx, &all))
});
const MEMORY_MODEL: NodeReading =
    Reading("an `#llvm.mmra_tag`, or an array of them", |ctx, attr| {
        match RecordAttr::of(attr, "mmra_tag") {
            Some(tag) => tag.node(ctx).ok().map(Some),
            None => nodes(ctx, attr, "mmra_tag").map(|all| one_or_list(ctx, &all)),
        }
    });
const LOOP: NodeReading = Reading("an `#llvm.loop_annotation`", |ctx, attr| {
    RecordAttr::of(attr, "loop_annotation")?.node(ctx).ok().map(Some)
});
const BYTES: NodeReading = Reading("an `#llvm.dereferenceable`", |ctx, attr| {
    flat(ctx, &[integer(64, RecordAttr::of(attr, "dereferenceable")?.number("bytes")?)])
});
const EMPTY: NodeReading =
    Reading(FLAG.0, |ctx, attr| FLAG.1(ctx, attr).and_then(|_| flat(ctx, &[])));
const ENTRY_COUNT: NodeReading = Reading("an integer", |ctx, attr| {
    flat(ctx, &[text(ctx, "function_entry_count"), integer(64, integer_value(ctx, attr)?)])
});
const NUMBER_NODE: NodeReading = Reading(NUMBER.0, |ctx, attr| {
    flat(ctx, &[integer(32, unsigned_value::<u32>(ctx, attr)?.into())])
});
const SIZE_NODE: NodeReading = Reading("an `array<i32: ...>` of three sizes", |ctx, attr| {
    let sizes: [u32; 3] = DenseArrayAttr::values_of(attr)?.try_into().ok()?;
    flat(ctx, &sizes.map(|size| integer(32, size.into())))
});
const TYPE_HINT: NodeReading = Reading("an `#llvm.vec_type_hint` of an LLVM type", |ctx, attr| {
    let hint = RecordAttr::of(attr, "vec_type_hint")?;
    let ty: TypeHandle = hint.attribute("hint")?.downcast_ref::<TypeAttr>()?.clone().into();
    if !SIZED.allows(ctx, ty) {
        return None;
    }
    let value = Store::of_mut(ctx).operand(ctx, &UndefAttr(ty)).ok()?;
    flat(ctx, &[value, integer(32, hint.number("is_signed").unwrap_or(0))])
});
