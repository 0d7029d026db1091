//! The attributes of parameters, results and functions.

use pliron::attribute::AttrObj;
use pliron::builtin::attributes::{StringAttr, TypeAttr, UnitAttr};
use pliron::context::Ptr;
use pliron::operation::Operation;
use pliron_ptr::function::{
    METADATA, PASSTHROUGH, Passthrough, RES_ATTRS, dictionaries, passthrough,
};
use pliron_ptr_syntax::builtin::{DictionaryAttr, unsigned_value};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::spec::OpSpec;
use pliron_ptr_syntax::{Result, error};

use super::Writer;

/// What LLVM allows on a result too. A parameter's attribute is these, or [`PARAMETER_ONLY`], after `llvm.`.
const ON_RESULTS: &[&str] = &[
    "align",
    "dereferenceable",
    "dereferenceable_or_null",
    "inreg",
    "noalias",
    "nonnull",
    "noundef",
    "signext",
    "zeroext",
];

#[rustfmt::skip]
const PARAMETER_ONLY: &[&str] = &[
    "alignstack", "allocalign", "allocptr", "byref", "byval", "dead_on_return", "dead_on_unwind", "elementtype", "inalloca",
    "nest", "nocapture", "nofree", "preallocated", "readnone", "readonly", "returned", "sret", "writable", "writeonly",
];

/// The attributes that MLIR has for a function or call, and LLVM's word for each.
const FUNCTION_FLAGS: &[(&str, &str)] = &[
    ("always_inline", "alwaysinline"),
    ("convergent", "convergent"),
    ("inline_hint", "inlinehint"),
    ("no_inline", "noinline"),
    ("no_unwind", "nounwind"),
    ("optimize_none", "optnone"),
    ("will_return", "willreturn"),
];
const FUNCTION_STRINGS: &[(&str, &str)] = &[("target_cpu", "target-cpu"), ("tune_cpu", "tune-cpu")];

/// The words that are attributes of LLVM's own. Any other is a string attribute.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "alwaysinline", "builtin", "cold", "convergent", "disable_sanitizer_instrumentation", "fn_ret_thunk_extern", "hot",
    "hybrid_patchable", "inlinehint", "jumptable", "minsize", "mustprogress", "naked", "nobuiltin", "nocallback", "nocf_check",
    "nocreateundeforpoison", "nodivergencesource", "noduplicate", "nofree", "noimplicitfloat", "noinline", "nomerge", "nonlazybind",
    "noprofile", "norecurse", "noredzone", "noreturn", "nosanitize_bounds", "nosanitize_coverage", "nosync", "nounwind",
    "null_pointer_is_valid", "optdebug", "optforfuzzing", "optnone", "optsize", "presplitcoroutine", "readnone", "readonly",
    "returns_twice", "safestack", "sanitize_address", "sanitize_alloc_token", "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag",
    "sanitize_numerical_stability", "sanitize_realtime", "sanitize_realtime_blocking", "sanitize_thread", "sanitize_type",
    "shadowcallstack", "skipprofile", "speculatable", "speculative_load_hardening", "ssp", "sspreq", "sspstrong", "strictfp",
    "uwtable", "willreturn", "writeonly",
];

/// Pairs that LLVM refuses on one function.
const CONFLICTS: &[[&str; 2]] = &[
    ["alwaysinline", "noinline"],
    ["alwaysinline", "optnone"],
    ["optnone", "optsize"],
    ["minsize", "optnone"],
];

/// Attributes whose meaning is LLVM's or a vendor's, so that leaving one out could change the program.
const MEANINGFUL: [&str; 4] = ["llvm.", "nvvm.", "rocdl.", "gpu."];

pub(super) fn is_function_attribute(name: &str) -> bool {
    name == PASSTHROUGH || FUNCTION_FLAGS.iter().chain(FUNCTION_STRINGS).any(|row| row.0 == name)
}

impl Writer<'_> {
    /// Accounts for the named attributes that are neither properties of `op` nor `written`.
    pub(super) fn leftovers(
        &mut self,
        op: Ptr<Operation>,
        written: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let Some(attributes) = ir::attributes(self.ctx, op) else { return Ok(()) };
        let spec = OpSpec::of(self.ctx, op);
        let is_left = |name: &&str| {
            *name != METADATA && !spec.is_some_and(|spec| spec.has_prop(name)) && !written(name)
        };
        attributes
            .iter()
            .map(|(name, _)| name)
            .filter(is_left)
            .try_for_each(|name| self.leave_out(op, name))
    }

    fn leave_out(&self, op: Ptr<Operation>, name: &str) -> Result<()> {
        if MEANINGFUL.iter().any(|dialect| name.starts_with(dialect)) {
            return Err(op.blame(
                self.ctx,
                error!(
                    "has the attribute `{}`, which cannot be written to LLVM IR",
                    name.escape_debug()
                ),
            ));
        }
        self.env.dropped(op.deref(self.ctx).loc(), name);
        Ok(())
    }

    pub(super) fn parameter_attributes(
        &mut self,
        op: Ptr<Operation>,
        facts: Option<&DictionaryAttr>,
    ) -> &mut Self {
        self.facts(op, facts, &[ON_RESULTS, PARAMETER_ONLY])
    }

    pub(super) fn result_attributes(&mut self, op: Ptr<Operation>) -> &mut Self {
        self.facts(op, dictionaries(self.ctx, op, &RES_ATTRS).first(), &[ON_RESULTS])
    }

    fn facts(
        &mut self,
        op: Ptr<Operation>,
        facts: Option<&DictionaryAttr>,
        allowed: &[&[&str]],
    ) -> &mut Self {
        for (name, value) in facts.into_iter().flat_map(DictionaryAttr::iter) {
            match name
                .strip_prefix("llvm.")
                .filter(|word| allowed.iter().any(|words| words.contains(word)))
            {
                Some(word) => _ = self.fact(word, value),
                None => self.leave_out(op, name).unwrap_or_else(|problem| _ = self.fail(problem)),
            }
        }
        self
    }

    fn fact(&mut self, word: &str, value: &AttrObj) -> &mut Self {
        self.text(" ").text(if word == "nocapture" { "captures(none)" } else { word });
        match (value.downcast_ref::<TypeAttr>(), unsigned_value::<u64>(self.ctx, &**value)) {
            (Some(ty), _) => self.text("(").ty(ty.clone().into()).text(")"),
            (_, Some(bytes)) if word == "align" => self.text(" ").number(bytes),
            (_, Some(bytes)) => self.text("(").number(bytes).text(")"),
            _ => self,
        }
    }

    pub(super) fn function_attributes(&mut self, op: Ptr<Operation>) -> &mut Self {
        if ir::attributes(self.ctx, op).is_some()
            && let Err(problem) = self.try_function_attributes(op)
        {
            self.fail(op.blame(self.ctx, problem));
        }
        self
    }

    fn try_function_attributes(&mut self, op: Ptr<Operation>) -> Result<()> {
        let (ctx, mut words) = (self.ctx, Vec::new());
        for &(name, word) in FUNCTION_FLAGS {
            if let Some(value) = ir::attribute(ctx, op, name) {
                pliron_ptr_syntax::ensure!(
                    value.is::<UnitAttr>(),
                    "cannot have a value for `{name}`"
                );
                words.push(word);
            }
        }
        for &(name, key) in FUNCTION_STRINGS {
            if let Some(value) = ir::attribute(ctx, op, name) {
                let text = value
                    .downcast_ref::<StringAttr>()
                    .ok_or_else(|| error!("must have a string for `{name}`"))?;
                self.text(" ").string(key).text("=").string(text.as_str());
            }
        }
        for Passthrough { name, value, .. } in passthrough(ctx, op)? {
            match (
                KEYWORDS.iter().find(|word| **word == name),
                value.filter(|value| !value.is_empty()),
            ) {
                (Some(word), None) => words.push(word),
                (Some(word), Some(_)) => {
                    pliron_ptr_syntax::bail!("cannot have a value for the attribute `{word}`")
                }
                (None, Some(value)) if name == "alignstack" => {
                    let bytes = value.parse::<u8>().ok().filter(|bytes| bytes.is_power_of_two());
                    self.text(" alignstack(")
                        .number(
                            bytes.ok_or_else(|| {
                                error!("must have a power of two for `alignstack`")
                            })?,
                        )
                        .text(")");
                }
                (None, value) => {
                    _ = value
                        .into_iter()
                        .fold(self.text(" ").string(name), |w, value| w.text("=").string(value))
                }
            }
        }
        words.sort_unstable();
        words.dedup();
        if let Some([first, second]) =
            CONFLICTS.iter().find(|pair| pair.iter().all(|word| words.contains(word)))
        {
            pliron_ptr_syntax::bail!("cannot be both `{first}` and `{second}`");
        }
        pliron_ptr_syntax::ensure!(
            !words.contains(&"optnone") || words.contains(&"noinline"),
            "must be `noinline` to be `optnone`"
        );
        words.into_iter().for_each(|word| _ = self.word(Some(word)));
        Ok(())
    }
}
