//! The fields of each `#llvm.NAME<...>` attribute that is a record.

use std::sync::LazyLock;

use pliron::attribute::Attribute;
use pliron::builtin::attributes::{IntegerAttr, TypeAttr, VecAttr};
use pliron_ptr_syntax::builtin::{DistinctAttr, FloatAttr, SymbolRefAttr, string_bytes};
use pliron_ptr_syntax::model;
use rustc_hash::FxHashMap;

/// What a field holds.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Truth,
    /// An integer of 64 bits, with no type.
    Number,
    /// An integer attribute of at most 32 bits in value.
    Count,
    Word(&'static [&'static str]),
    /// An attribute that passes the test, and the words for one.
    Attribute(&'static str, fn(&dyn Attribute) -> bool),
    /// A record of one of these schemas. If there is only one, its name may be left out.
    Record(&'static [&'static str]),
    /// Records after each other, up to the next field.
    Records(&'static [&'static str]),
    /// Records in braces.
    Braced(&'static [&'static str]),
    Location,
}

/// What a field of a loop annotation or profile summary adds to its node.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Hint {
    /// The hints of the record in it, or its location.
    Inner,
    /// A node of only a name: the first if the field is true, else the second, if it is not empty.
    Switch(&'static str, &'static str),
    /// The name and an `i1`.
    Bit(&'static str),
    /// The name and the opposite `i1`.
    NotBit(&'static str),
    /// The name and the value.
    Value(&'static str),
}

#[derive(Debug)]
pub(crate) struct Field {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) is_required: bool,
    pub(crate) hint: Hint,
}

#[derive(Debug)]
pub(crate) struct Schema {
    /// What follows `#llvm.`.
    pub(crate) name: &'static str,
    /// What stands between the fields if they go by position; otherwise they go by name.
    pub(crate) separator: Option<&'static str>,
    /// Whether a module writes it once, as an alias.
    pub(crate) is_aliased: bool,
    pub(crate) fields: &'static [Field],
}

impl Schema {
    pub(crate) fn called(name: &str) -> &'static Self {
        static ALL: LazyLock<FxHashMap<&str, &Schema>> =
            LazyLock::new(|| model::all::<Schema>().map(|schema| (schema.name, schema)).collect());
        ALL[name]
    }
}

const fn required(name: &'static str, kind: Kind) -> Field {
    Field { name, kind, is_required: true, hint: Hint::Inner }
}

const fn optional(name: &'static str, kind: Kind) -> Field {
    Field { is_required: false, ..required(name, kind) }
}

const fn hint(name: &'static str, kind: Kind, hint: Hint) -> Field {
    Field { hint, ..optional(name, kind) }
}

const fn switch(name: &'static str, if_true: &'static str, if_false: &'static str) -> Field {
    hint(name, Truth, Hint::Switch(if_true, if_false))
}

const fn count(name: &'static str, llvm: &'static str) -> Field {
    hint(name, Count, Hint::Value(llvm))
}

const fn followup(name: &'static str, llvm: &'static str) -> Field {
    hint(name, Record(&["loop_annotation"]), Hint::Value(llvm))
}

use Kind::{Braced, Count, Location, Number, Record, Records, Truth, Word};

const TEXT: Kind = Kind::Attribute("a string", |attr| string_bytes(attr).is_some());
const TEXTS: Kind = Kind::Attribute("an array of strings", |attr| {
    attr.downcast_ref()
        .is_some_and(|VecAttr(all)| all.iter().all(|one| string_bytes(&**one).is_some()))
});
const ID: Kind = Kind::Attribute("a string or `distinct[N]<>`", |attr| {
    attr.is::<DistinctAttr>() || string_bytes(attr).is_some()
});
const DISTINCT: Kind = Kind::Attribute("`distinct[N]<>`", |attr| attr.is::<DistinctAttr>());
const TYPE: Kind = Kind::Attribute("a type", |attr| attr.is::<TypeAttr>());
const SYMBOL: Kind = Kind::Attribute("a symbol", |attr| attr.is::<SymbolRefAttr>());
const FLOAT: Kind = Kind::Attribute("a float", |attr| FloatAttr::of(attr).is_some());
const INTEGER: Kind = Kind::Attribute("an integer", |attr| attr.is::<IntegerAttr>());
const ANY: Kind = Kind::Attribute("an attribute", |_| true);
const ACCESS: Kind = Word(&["none", "read", "write", "readwrite"]);
const TBAA_TYPE: Kind = Record(&["tbaa_type_desc"]);

/// In the order of LLVM's numbers for them, from 1.
pub(crate) const FLAG_BEHAVIORS: [&str; 8] =
    ["error", "warning", "require", "override", "append", "append_unique", "max", "min"];

macro_rules! schemas {
    ($each:ident, $aliased:literal: $($name:literal $(by $separator:literal)? [$($field:expr),+ $(,)?];)+) => {
        $(const _: () = {
            struct Subject;
            const SCHEMA: Schema = Schema {
                name: $name,
                separator: [$(Some($separator),)? None][0],
                is_aliased: $aliased,
                fields: &[$($field),+],
            };
            pliron_ptr_syntax::attach!(Subject => SCHEMA);
        };)+

        macro_rules! $each {
            ($callback:ident) => { $($callback!($name);)+ };
        }
        pub(crate) use $each;
    };
}

schemas! { each_aliased, true:
    "tbaa_root" [optional("id", TEXT)];
    "tbaa_type_desc" [required("id", TEXT), required("members", Braced(&["tbaa_member"]))];
    "tbaa_tag" [
        required("base_type", TBAA_TYPE), required("access_type", TBAA_TYPE),
        required("offset", Number), optional("constant", Truth),
    ];
    "alias_scope_domain" [required("id", ID), optional("description", TEXT)];
    "alias_scope" [
        required("id", ID), required("domain", Record(&["alias_scope_domain"])),
        optional("description", TEXT),
    ];
    "access_group" [required("id", DISTINCT)];
    "mmra_tag" by ":" [required("prefix", TEXT), required("suffix", TEXT)];

    // The fields of these are in the order of the hints in LLVM's node.
    "loop_annotation" [
        optional("startLoc", Location),
        optional("endLoc", Location),
        switch("disableNonforced", "llvm.loop.disable_nonforced", ""),
        switch("mustProgress", "llvm.loop.mustprogress", ""),
        hint("isVectorized", Truth, Hint::Value("llvm.loop.isvectorized")),
        optional("vectorize", Record(&["loop_vectorize"])),
        optional("interleave", Record(&["loop_interleave"])),
        optional("unroll", Record(&["loop_unroll"])),
        optional("unrollAndJam", Record(&["loop_unroll_and_jam"])),
        optional("licm", Record(&["loop_licm"])),
        optional("distribute", Record(&["loop_distribute"])),
        optional("pipeline", Record(&["loop_pipeline"])),
        optional("peeled", Record(&["loop_peeled"])),
        optional("unswitch", Record(&["loop_unswitch"])),
        hint("parallelAccesses", Records(&["access_group"]), Hint::Value("llvm.loop.parallel_accesses")),
    ];
    "loop_vectorize" [
        hint("disable", Truth, Hint::NotBit("llvm.loop.vectorize.enable")),
        hint("predicateEnable", Truth, Hint::Bit("llvm.loop.vectorize.predicate.enable")),
        hint("scalableEnable", Truth, Hint::Bit("llvm.loop.vectorize.scalable.enable")),
        count("width", "llvm.loop.vectorize.width"),
        followup("followupVectorized", "llvm.loop.vectorize.followup_vectorized"),
        followup("followupEpilogue", "llvm.loop.vectorize.followup_epilogue"),
        followup("followupAll", "llvm.loop.vectorize.followup_all"),
    ];
    "loop_interleave" [count("count", "llvm.loop.interleave.count")];
    "loop_unroll" [
        switch("disable", "llvm.loop.unroll.disable", "llvm.loop.unroll.enable"),
        count("count", "llvm.loop.unroll.count"),
        hint("runtimeDisable", Truth, Hint::Bit("llvm.loop.unroll.runtime.disable")),
        switch("full", "llvm.loop.unroll.full", ""),
        followup("followupUnrolled", "llvm.loop.unroll.followup_unrolled"),
        followup("followupRemainder", "llvm.loop.unroll.followup_remainder"),
        followup("followupAll", "llvm.loop.unroll.followup_all"),
    ];
    "loop_unroll_and_jam" [
        switch("disable", "llvm.loop.unroll_and_jam.disable", "llvm.loop.unroll_and_jam.enable"),
        count("count", "llvm.loop.unroll_and_jam.count"),
        followup("followupOuter", "llvm.loop.unroll_and_jam.followup_outer"),
        followup("followupInner", "llvm.loop.unroll_and_jam.followup_inner"),
        followup("followupRemainderOuter", "llvm.loop.unroll_and_jam.followup_remainder_outer"),
        followup("followupRemainderInner", "llvm.loop.unroll_and_jam.followup_remainder_inner"),
        followup("followupAll", "llvm.loop.unroll_and_jam.followup_all"),
    ];
    "loop_licm" [
        switch("disable", "llvm.licm.disable", ""),
        switch("versioningDisable", "llvm.loop.licm_versioning.disable", ""),
    ];
    "loop_distribute" [
        hint("disable", Truth, Hint::NotBit("llvm.loop.distribute.enable")),
        followup("followupCoincident", "llvm.loop.distribute.followup_coincident"),
        followup("followupSequential", "llvm.loop.distribute.followup_sequential"),
        followup("followupFallback", "llvm.loop.distribute.followup_fallback"),
        followup("followupAll", "llvm.loop.distribute.followup_all"),
    ];
    "loop_pipeline" [
        hint("disable", Truth, Hint::Bit("llvm.loop.pipeline.disable")),
        count("initiationinterval", "llvm.loop.pipeline.initiationinterval"),
    ];
    "loop_peeled" [count("count", "llvm.loop.peeled.count")];
    "loop_unswitch" [switch("partialDisable", "llvm.loop.unswitch.partial.disable", "")];
}

schemas! { each_inline, false:
    "tbaa_member" by "," [
        required("type", Record(&["tbaa_type_desc", "tbaa_root"])), required("offset", Number),
    ];
    "memory_effects" [
        required("other", ACCESS), required("argMem", ACCESS), required("inaccessibleMem", ACCESS),
        required("errnoMem", ACCESS), required("targetMem0", ACCESS), required("targetMem1", ACCESS),
    ];
    "dereferenceable" [required("bytes", Number), optional("mayBeNull", Truth)];
    "target_features" by "," [required("features", TEXTS)];
    "target" [
        required("triple", TEXT), required("chip", TEXT),
        optional("features", Record(&["target_features"])),
    ];
    "framePointerKind" by "," [
        required("kind", Word(&["none", "non-leaf", "all", "reserved", "non-leaf-no-reserve"])),
    ];
    "uwtableKind" by "," [required("kind", Word(&["none", "sync", "async"]))];
    "vscale_range" [required("minRange", Count), required("maxRange", Count)];
    "vec_type_hint" [required("hint", TYPE), optional("is_signed", Truth)];
    "mlir.workgroup_attribution" by "," [required("count", INTEGER), required("type", TYPE)];
    "mlir.module_flag" by "," [
        required("behavior", Word(&FLAG_BEHAVIORS)), required("key", TEXT), required("value", ANY),
    ];
    "cgprofile_entry" [optional("from", SYMBOL), optional("to", SYMBOL), required("count", Number)];
    "profile_summary" [
        hint("format", Word(&["SampleProfile", "InstrProf", "CSInstrProf"]), Hint::Value("ProfileFormat")),
        hint("total_count", Number, Hint::Value("TotalCount")),
        hint("max_count", Number, Hint::Value("MaxCount")),
        hint("max_internal_count", Number, Hint::Value("MaxInternalCount")),
        hint("max_function_count", Number, Hint::Value("MaxFunctionCount")),
        hint("num_counts", Number, Hint::Value("NumCounts")),
        hint("num_functions", Number, Hint::Value("NumFunctions")),
        hint("is_partial_profile", Number, Hint::Value("IsPartialProfile")),
        hint("partial_profile_ratio", FLOAT, Hint::Value("PartialProfileRatio")),
        hint("detailed_summary", Records(&["profile_summary_detailed"]), Hint::Value("DetailedSummary")),
    ];
    "profile_summary_detailed" [
        required("cut_off", Number), required("min_count", Number), required("num_counts", Number),
    ];
}
