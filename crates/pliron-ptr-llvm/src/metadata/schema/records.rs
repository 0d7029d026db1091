//! The fields of each of MLIR's structured attributes, `#llvm.NAME<...>`, other than debug info.

use pliron::builtin::attributes::{IntegerAttr, TypeAttr, VecAttr};
use pliron_ptr_syntax::builtin::{
    DistinctAttr, FloatAttr, SymbolRefAttr, integer_value, string_bytes,
};

use super::Form::{Bool, Braced, Integer, List, Location, Named};
use super::names::Names;
use super::{Class, Field, Form};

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
    /// The schema of `#llvm.NAME`.
    pub(crate) fn called(name: &str) -> &'static Self {
        SCHEMAS.iter().find(|schema| schema.name == name).expect("the table has this record")
    }
}

const fn required(name: &'static str, form: Form) -> Field {
    Field::new(name, form).mlir_required()
}

const fn optional(name: &'static str, form: Form) -> Field {
    Field::new(name, form).mlir()
}

const fn hint(name: &'static str, form: Form, hint: Hint) -> Field {
    optional(name, form).hint(hint)
}

const fn switch(name: &'static str, if_true: &'static str, if_false: &'static str) -> Field {
    hint(name, Bool, Hint::Switch(if_true, if_false))
}

const fn count(name: &'static str, llvm: &'static str) -> Field {
    hint(name, COUNT, Hint::Value(llvm))
}

const fn followup(name: &'static str, llvm: &'static str) -> Field {
    hint(name, record(&["llvm.loop_annotation"]), Hint::Value(llvm))
}

const fn record(names: &'static [&'static str]) -> Form {
    Form::Node(Class::Record(names))
}

macro_rules! attributes {
    ($($name:ident $noun:literal $test:expr;)+) => {
        $(const $name: Form = Form::Node(Class::Attribute($noun, $test));)+
    };
}

attributes! {
    TEXT "a string" |_, attr| string_bytes(attr).is_some();
    TEXTS "an array of strings" |_, attr| {
        let Some(VecAttr(all)) = attr.downcast_ref() else { return false };
        all.iter().all(|one| string_bytes(&**one).is_some())
    };
    ID "a string or `distinct[N]<>`" |_, id| id.is::<DistinctAttr>() || string_bytes(id).is_some();
    DISTINCT "`distinct[N]<>`" |_, attr| attr.is::<DistinctAttr>();
    TYPE "a type" |_, attr| attr.is::<TypeAttr>();
    SYMBOL "a symbol" |_, attr| attr.is::<SymbolRefAttr>();
    FLOAT "a float" |_, attr| FloatAttr::of(attr).is_some();
    TYPED_INTEGER "an integer" |_, attr| attr.is::<IntegerAttr>();
    COUNT "an integer of 32 bits" |ctx, attr| {
        integer_value(ctx, attr).is_some_and(|number| (-1 << 31..1 << 32).contains(&number))
    };
    ANY "an attribute" |_, _| true;
}

const TBAA_TYPE: Form = record(&["llvm.tbaa_type_desc"]);
const ACCESS: Form = Named(&ACCESSES);

static ACCESSES: Names = Names::new("kind of access", "", "none read write readwrite");
static FRAME_POINTERS: Names =
    Names::new("kind of frame pointer", "", "none non-leaf all reserved non-leaf-no-reserve");
static UNWIND_TABLES: Names = Names::new("kind of unwind table", "", "none sync async");
static PROFILES: Names = Names::new("profile format", "", "SampleProfile InstrProf CSInstrProf");
static BEHAVIORS: Names = Names::new(
    "behavior of a module flag",
    "",
    "0x1 error warning require override append append_unique max min",
);

macro_rules! schemas {
    ($(
        aliased: $aliased:literal,
        $($name:literal $(by $separator:literal)? [$($field:expr),+ $(,)?];)+
    )+) => {
        static SCHEMAS: &[Schema] = &[$($(Schema {
            name: $name,
            separator: [$(Some($separator),)? None][0],
            is_aliased: $aliased,
            fields: &[$($field),+],
        },)+)+];

        /// Calls a macro with the name of each record.
        macro_rules! each_record {
            ($callback:ident) => { $($($callback!($name);)+)+ };
        }
        pub(crate) use each_record;
    };
}

schemas! {
    aliased: true,
    "tbaa_root" [optional("id", TEXT)];
    "tbaa_type_desc" [required("id", TEXT), required("members", Braced(Class::Record(&["llvm.tbaa_member"])))];
    "tbaa_tag" [
        required("base_type", TBAA_TYPE), required("access_type", TBAA_TYPE),
        required("offset", Integer), optional("constant", Bool),
    ];
    "alias_scope_domain" [required("id", ID), optional("description", TEXT)];
    "alias_scope" [
        required("id", ID), required("domain", record(&["llvm.alias_scope_domain"])),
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
        hint("isVectorized", Bool, Hint::Value("llvm.loop.isvectorized")),
        optional("vectorize", record(&["llvm.loop_vectorize"])),
        optional("interleave", record(&["llvm.loop_interleave"])),
        optional("unroll", record(&["llvm.loop_unroll"])),
        optional("unrollAndJam", record(&["llvm.loop_unroll_and_jam"])),
        optional("licm", record(&["llvm.loop_licm"])),
        optional("distribute", record(&["llvm.loop_distribute"])),
        optional("pipeline", record(&["llvm.loop_pipeline"])),
        optional("peeled", record(&["llvm.loop_peeled"])),
        optional("unswitch", record(&["llvm.loop_unswitch"])),
        optional("parallelAccesses", List(Class::Record(&["llvm.access_group"])))
            .hint(Hint::Value("llvm.loop.parallel_accesses")),
    ];
    "loop_vectorize" [
        hint("disable", Bool, Hint::NotBit("llvm.loop.vectorize.enable")),
        hint("predicateEnable", Bool, Hint::Bit("llvm.loop.vectorize.predicate.enable")),
        hint("scalableEnable", Bool, Hint::Bit("llvm.loop.vectorize.scalable.enable")),
        count("width", "llvm.loop.vectorize.width"),
        followup("followupVectorized", "llvm.loop.vectorize.followup_vectorized"),
        followup("followupEpilogue", "llvm.loop.vectorize.followup_epilogue"),
        followup("followupAll", "llvm.loop.vectorize.followup_all"),
    ];
    "loop_interleave" [count("count", "llvm.loop.interleave.count")];
    "loop_unroll" [
        switch("disable", "llvm.loop.unroll.disable", "llvm.loop.unroll.enable"),
        count("count", "llvm.loop.unroll.count"),
        hint("runtimeDisable", Bool, Hint::Bit("llvm.loop.unroll.runtime.disable")),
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
        hint("disable", Bool, Hint::NotBit("llvm.loop.distribute.enable")),
        followup("followupCoincident", "llvm.loop.distribute.followup_coincident"),
        followup("followupSequential", "llvm.loop.distribute.followup_sequential"),
        followup("followupFallback", "llvm.loop.distribute.followup_fallback"),
        followup("followupAll", "llvm.loop.distribute.followup_all"),
    ];
    "loop_pipeline" [
        hint("disable", Bool, Hint::Bit("llvm.loop.pipeline.disable")),
        count("initiationinterval", "llvm.loop.pipeline.initiationinterval"),
    ];
    "loop_peeled" [count("count", "llvm.loop.peeled.count")];
    "loop_unswitch" [switch("partialDisable", "llvm.loop.unswitch.partial.disable", "")];

    aliased: false,
    "tbaa_member" by "," [
        required("type", record(&["llvm.tbaa_type_desc", "llvm.tbaa_root"])), required("offset", Integer),
    ];
    "memory_effects" [
        required("other", ACCESS), required("argMem", ACCESS), required("inaccessibleMem", ACCESS),
        required("errnoMem", ACCESS), required("targetMem0", ACCESS), required("targetMem1", ACCESS),
    ];
    "dereferenceable" [required("bytes", Integer), optional("mayBeNull", Bool)];
    "target_features" by "," [required("features", TEXTS)];
    "target" [
        required("triple", TEXT), required("chip", TEXT),
        optional("features", record(&["llvm.target_features"])),
    ];
    "framePointerKind" by "," [required("kind", Named(&FRAME_POINTERS))];
    "uwtableKind" by "," [required("kind", Named(&UNWIND_TABLES))];
    "vscale_range" [required("minRange", COUNT), required("maxRange", COUNT)];
    "vec_type_hint" [required("hint", TYPE), optional("is_signed", Bool)];
    "mlir.workgroup_attribution" by "," [required("count", TYPED_INTEGER), required("type", TYPE)];
    "mlir.module_flag" by "," [
        required("behavior", Named(&BEHAVIORS)), required("key", TEXT), required("value", ANY),
    ];
    "cgprofile_entry" [optional("from", SYMBOL), optional("to", SYMBOL), required("count", Integer)];
    "profile_summary" [
        hint("format", Named(&PROFILES), Hint::Value("ProfileFormat")),
        hint("total_count", Integer, Hint::Value("TotalCount")),
        hint("max_count", Integer, Hint::Value("MaxCount")),
        hint("max_internal_count", Integer, Hint::Value("MaxInternalCount")),
        hint("max_function_count", Integer, Hint::Value("MaxFunctionCount")),
        hint("num_counts", Integer, Hint::Value("NumCounts")),
        hint("num_functions", Integer, Hint::Value("NumFunctions")),
        hint("is_partial_profile", Integer, Hint::Value("IsPartialProfile")),
        hint("partial_profile_ratio", FLOAT, Hint::Value("PartialProfileRatio")),
        optional("detailed_summary", List(Class::Record(&["llvm.profile_summary_detailed"])))
            .hint(Hint::Value("DetailedSummary")),
    ];
    "profile_summary_detailed" [
        required("cut_off", Integer), required("min_count", Integer), required("num_counts", Integer),
    ];
}
