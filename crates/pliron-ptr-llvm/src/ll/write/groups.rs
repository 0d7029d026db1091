//! The attribute groups of the text that was read, and LLVM's order of attributes.
//!
//! An op whose attributes are exactly those of a group refers to it. Any other lists its own, so
//! a pass that changes them changes one line.

use std::sync::LazyLock;

use super::Writer;
use crate::ir::attributes::{Attribute, Attributes};
use crate::prelude::*;

/// LLVM prints attributes in this order, then strings by name.
#[rustfmt::skip]
const ORDER: &[&str] = &[
    "allocalign", "allocptr", "alwaysinline", "argmemonly", "builtin", "cold", "convergent",
    "coro_only_destroy_when_complete", "coro_elide_safe", "dead_on_return", "dead_on_unwind",
    "disable_sanitizer_instrumentation", "fn_ret_thunk_extern", "hot", "hybrid_patchable", "immarg",
    "inreg", "inaccessiblememonly", "inaccessiblemem_or_argmemonly", "inlinehint", "jumptable",
    "minsize", "mustprogress", "naked", "nest", "noalias", "nobuiltin", "nocallback", "nocapture",
    "nocf_check", "nocreateundeforpoison", "nodivergencesource", "noduplicate", "noext", "nofree",
    "noimplicitfloat", "noinline", "nomerge", "noprofile", "norecurse", "noredzone", "noreturn",
    "nosanitize_bounds", "nosanitize_coverage", "nosync", "noundef", "nounwind", "nonlazybind",
    "nonnull", "null_pointer_is_valid", "optforfuzzing", "optdebug", "optsize", "optnone",
    "presplitcoroutine", "readnone", "readonly", "returned", "returns_twice", "signext", "safestack",
    "sanitize_address", "sanitize_alloc_token", "sanitize_hwaddress", "sanitize_memtag",
    "sanitize_memory", "sanitize_numerical_stability", "sanitize_realtime",
    "sanitize_realtime_blocking", "sanitize_thread", "sanitize_type", "shadowcallstack",
    "skipprofile", "speculatable", "speculative_load_hardening", "ssp", "sspreq", "sspstrong",
    "strictfp", "swiftasync", "swifterror", "swiftself", "willreturn", "writable", "writeonly",
    "zeroext", "byref", "byval", "elementtype", "inalloca", "preallocated", "sret", "align",
    "allockind", "allocsize", "captures", "dereferenceable", "dereferenceable_or_null", "memory",
    "nofpclass", "alignstack", "uwtable", "vscale_range", "range", "initializes",
];

struct Group {
    number: u32,
    /// Its attributes in LLVM's order, each after a space.
    text: String,
    is_used: bool,
}

#[derive(Default)]
pub(super) struct Groups {
    /// By the text that the writer gives their attributes.
    all: FxHashMap<String, Group>,
    /// For the text of a parameter's attributes, the same in LLVM's order.
    ordered: FxHashMap<String, String>,
}

/// The attributes in a text that has a space before each.
fn attributes_in(text: &str) -> Vec<&str> {
    let (mut starts, mut depth) = (Vec::new(), 0);
    let mut at = 0;
    while let Some(&byte) = text.as_bytes().get(at) {
        match byte {
            b'"' => at += 1 + memchr::memchr(b'"', &text.as_bytes()[at + 1..]).unwrap_or(0),
            b'(' => depth += 1,
            b')' => depth -= 1,
            b' ' if depth == 0 && !text[..at].ends_with(" align") => starts.push(at),
            _ => {}
        }
        at += 1;
    }
    starts.push(text.len());
    starts.windows(2).map(|ends| &text[ends[0]..ends[1]]).collect()
}

fn in_llvm_order(text: &str) -> String {
    static RANKS: LazyLock<FxHashMap<&[u8], usize>> =
        LazyLock::new(|| ORDER.iter().map(|word| word.as_bytes()).zip(0..).collect());
    let mut all = attributes_in(text);
    all.sort_by_cached_key(|&attribute| {
        let rest = &attribute.as_bytes()[1..];
        let word = &rest[..memchr::memchr2(b' ', b'(', rest).unwrap_or(rest.len())];
        // A quote sorts before all else in a name, so whole strings sort as their names do.
        (RANKS.get(word).copied().unwrap_or(ORDER.len()), rest)
    });
    all.concat()
}

impl Writer<'_> {
    /// Spells the groups of the original.
    pub(super) fn spell_groups(&mut self) {
        let ctx = self.ctx;
        for (number, named) in self.original.into_iter().flat_map(|original| &original.groups) {
            let Ok(attributes) = Attributes::of_named(ctx, Some(named)) else { continue };
            let key = self.aside(|w| w.attribute_list(attributes));
            let group = Group { number: *number, text: in_llvm_order(&key), is_used: false };
            if !key.is_empty() {
                self.groups.all.entry(key).or_insert(group);
            }
        }
        // Each op that has these attributes will say what the consumer lacks of them.
        self.spared.clear();
        self.unspelled = None;
    }

    /// Replaces the attributes that were written from `start` on by their group, if they have one.
    pub(super) fn refer_to_group(&mut self, start: usize) {
        if let Some(group) = self.groups.all.get_mut(&self.out[start..]) {
            group.is_used = true;
            let number = group.number;
            self.out.truncate(start);
            self.text(" #").number(number);
        } else {
            self.order_attributes(start);
        }
    }

    /// Puts the attributes that were written from `start` on in the order of the original.
    #[inline]
    pub(super) fn order_attributes(&mut self, start: usize) {
        if self.original.is_none() || self.out.len() == start {
            return;
        }
        let written = &self.out[start..];
        if let Some(ordered) = self.groups.ordered.get(written) {
            self.out.truncate(start);
            self.out.push_str(ordered);
        } else {
            self.groups.ordered.insert(written.to_owned(), in_llvm_order(written));
            self.order_attributes(start);
        }
    }

    /// The line `; Function Attrs: nounwind`, if the original had such lines.
    pub(super) fn attribute_comment(&mut self, op: Ptr<Operation>) -> Result<()> {
        if !self.original.is_some_and(|original| original.lists_attributes) {
            return Ok(());
        }
        let (start, op) = (self.out.len(), op.deref(self.ctx));
        let mut attributes = Attributes::of(self.ctx, &op)?;
        attributes.0.retain(|it| !matches!(it, Attribute::String(..)));
        self.attribute_list(attributes);
        if self.out.len() > start {
            self.order_attributes(start);
            self.out.insert_str(start, "; Function Attrs:");
            self.text("\n");
        }
        Ok(())
    }

    /// The lines that define the groups that are used.
    pub(super) fn define_groups(&mut self) {
        let all = std::mem::take(&mut self.groups.all).into_values();
        let mut used: Vec<_> = all.filter(|group| group.is_used).collect();
        used.sort_unstable_by_key(|group| group.number);
        self.text(if used.is_empty() { "" } else { "\n" });
        for Group { number, text, .. } in used {
            self.text("attributes #").number(number).text(" = {");
            for attribute in attributes_in(&text) {
                // A group has its own spelling of this one.
                match attribute.strip_prefix(" alignstack(") {
                    Some(rest) => self.text(" alignstack=").text(rest.trim_end_matches(')')),
                    None => self.text(attribute),
                };
            }
            self.text(" }\n");
        }
    }
}
