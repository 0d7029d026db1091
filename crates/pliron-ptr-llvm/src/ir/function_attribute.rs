//! The attributes that LLVM defines for a function or call, and the values that each may have.

use pliron_ptr_syntax::{Result, ensure};

/// The keywords that are attributes of LLVM's own, in order. Any other is a string attribute.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "alwaysinline", "argmemonly", "builtin", "cold", "convergent", "coro_elide_safe", "coro_only_destroy_when_complete",
    "disable_sanitizer_instrumentation", "fn_ret_thunk_extern", "hot",
    "hybrid_patchable", "inaccessiblemem_or_argmemonly", "inaccessiblememonly",
    "inlinehint", "jumptable", "minsize", "mustprogress", "naked", "nobuiltin", "nocallback", "nocf_check",
    "nocreateundeforpoison", "nodivergencesource", "noduplicate", "nofree", "noimplicitfloat", "noinline", "nomerge", "nonlazybind",
    "noprofile", "norecurse", "noredzone", "noreturn", "nosanitize_bounds", "nosanitize_coverage", "nosync", "nounwind",
    "null_pointer_is_valid", "optdebug", "optforfuzzing", "optnone", "optsize", "presplitcoroutine", "readnone", "readonly",
    "returns_twice", "safestack", "sanitize_address", "sanitize_alloc_token", "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag",
    "sanitize_numerical_stability", "sanitize_realtime", "sanitize_realtime_blocking", "sanitize_thread", "sanitize_type",
    "shadowcallstack", "skipprofile", "speculatable", "speculative_load_hardening", "ssp", "sspreq", "sspstrong", "strictfp",
    "uwtable", "willreturn", "writeonly",
];

/// `word`, if it is an attribute that needs no argument.
pub(crate) fn keyword(word: &str) -> Option<&'static str> {
    KEYWORDS.binary_search(&word).ok().map(|position| KEYWORDS[position])
}

/// An attribute that takes an argument.
pub(crate) struct Valued {
    pub(crate) word: &'static str,
    /// LLVM's integer for the text in the parentheses.
    pub(crate) encode: fn(&str) -> Option<u64>,
    /// The text in the parentheses for LLVM's integer, unless that is not valid.
    pub(crate) decode: fn(u64) -> Option<String>,
}

const VALUED: &[Valued] = &[
    Valued { word: "memory", encode: encode_memory, decode: decode_memory },
    Valued {
        word: "uwtable",
        encode: |text| position(&UNWIND_TABLES, text).map(|kind| kind + 1),
        decode: |kind| Some((*UNWIND_TABLES.get(kind.checked_sub(1)? as usize)?).to_owned()),
    },
    Valued {
        word: "alignstack",
        encode: |text| text.trim().parse().ok(),
        decode: |bytes| (bytes.is_power_of_two() && bytes <= 256).then(|| bytes.to_string()),
    },
    Valued {
        word: "allockind",
        encode: |text| {
            let mut words = text.trim().trim_matches('"').split(',');
            words.try_fold(0, |bits, word| Some(bits | 1 << position(&ALLOCATION_KINDS, word)?))
        },
        decode: |bits| {
            let set = (0..).zip(ALLOCATION_KINDS).filter(|(bit, _)| bits >> bit & 1 != 0);
            let words: Vec<_> = set.map(|(_, word)| word).collect();
            (1..1 << ALLOCATION_KINDS.len())
                .contains(&bits)
                .then(|| format!("\"{}\"", words.join(",")))
        },
    },
    Valued {
        word: "allocsize",
        encode: |text| encode_pair(text, |_| u32::MAX),
        decode: |both| match (both >> 32, both as u32) {
            (size, u32::MAX) => Some(size.to_string()),
            (size, count) => (size != count.into()).then(|| format!("{size},{count}")),
        },
    },
    Valued {
        word: "vscale_range",
        encode: |text| encode_pair(text, |least| least),
        decode: |both| (both >> 32 != 0).then(|| format!("{},{}", both >> 32, both as u32)),
    },
];

const UNWIND_TABLES: [&str; 2] = ["sync", "async"];
const ALLOCATION_KINDS: [&str; 6] =
    ["alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"];
const ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];
/// Each has two bits. The one without a name is all other memory.
const MEMORIES: [&str; 6] =
    ["argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"];
/// Times an access, that access to all memory.
const EVERYWHERE: u64 = 0b01_01_01_01_01_01;

impl Valued {
    pub(crate) fn called(word: &str) -> Option<&'static Self> {
        VALUED.iter().find(|valued| valued.word == word)
    }
}

/// Checks the value of a string attribute, if it is one that LLVM's verifier knows.
pub(super) fn check_string(name: &str, value: &str) -> Result<()> {
    let is_mode =
        |mode| matches!(mode, "" | "ieee" | "preserve-sign" | "positive-zero" | "dynamic");
    #[rustfmt::skip]
    let (is_valid, what) = match name {
        "branch-protection-pauth-lr" | "branch-target-enforcement" | "guarded-control-stack"
        | "less-precise-fpmad" | "loader-replaceable" | "marked_for_windows_hot_patching"
        | "no-infs-fp-math" | "no-inline-line-tables" | "no-jump-tables" | "no-nans-fp-math"
        | "no-signed-zeros-fp-math" | "profile-sample-accurate" | "use-sample-profile" =>
            (matches!(value, "" | "true" | "false"), "true or false"),
        "patchable-function-entry" | "patchable-function-prefix" | "warn-stack-size" =>
            (value.parse::<u32>().is_ok() && !value.starts_with('+'), "a number"),
        "frame-pointer" => (
            matches!(value, "all" | "non-leaf" | "non-leaf-no-reserve" | "reserved" | "none"),
            "all, non-leaf, non-leaf-no-reserve, reserved or none",
        ),
        "sign-return-address" => (matches!(value, "all" | "non-leaf" | "none"), "all, non-leaf or none"),
        "sign-return-address-key" => (matches!(value, "a_key" | "b_key"), "a_key or b_key"),
        "denormal-fp-math" | "denormal-fp-math-f32" => (
            value.splitn(2, ',').all(is_mode),
            "one or two of ieee, preserve-sign, positive-zero and dynamic",
        ),
        _ => return Ok(()),
    };
    ensure!(is_valid, "the attribute `{name}` must be {what}, but is {value:?}");
    Ok(())
}

fn position(words: &[&str], word: &str) -> Option<u64> {
    words.iter().position(|&known| known == word.trim()).map(|position| position as u64)
}

fn encode_pair(text: &str, second_for: fn(u32) -> u32) -> Option<u64> {
    let numbers = text.split(',').map(|number| number.trim().parse::<u32>().ok());
    let (first, second) = match numbers.collect::<Option<Vec<_>>>()?[..] {
        [first] => (first, second_for(first)),
        [first, second] => (first, second),
        _ => return None,
    };
    Some(u64::from(first) << 32 | u64::from(second))
}

fn encode_memory(text: &str) -> Option<u64> {
    text.split(',').enumerate().try_fold(0, |bits, (index, part)| match part.split_once(':') {
        Some((memory, access)) if !memory.trim().is_empty() => {
            let shift = 2 * position(&MEMORIES, memory)?;
            Some(bits & !(3 << shift) | position(&ACCESSES, access)? << shift)
        }
        _ => position(&ACCESSES, part).filter(|_| index == 0).map(|access| access * EVERYWHERE),
    })
}

fn decode_memory(bits: u64) -> Option<String> {
    let access = |memory: usize| ACCESSES[(bits >> (2 * memory) & 3) as usize];
    let other = access(3);
    let exceptions = (0..MEMORIES.len()).filter(|&memory| access(memory) != other);
    let exceptions = exceptions.map(|memory| format!("{}: {}", MEMORIES[memory], access(memory)));
    let rule = (other != "none" || bits == 0).then(|| other.to_owned());
    (bits <= 3 * EVERYWHERE)
        .then(|| rule.into_iter().chain(exceptions).collect::<Vec<_>>().join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ir::attributes::Attribute;

    #[test]
    fn keywords_are_in_order() {
        assert!(KEYWORDS.is_sorted());
    }

    #[test]
    fn arguments_are_checked() {
        let argument = |word, value| Attribute::new(word, value).ok().map(Attribute::value);
        assert_eq!(argument("memory", "read,argmem:write").unwrap(), "read, argmem: write");
        assert_eq!(argument("memory", "argmem: none").unwrap(), "none");
        assert_eq!(argument("allockind", "41").unwrap(), "\"alloc,uninitialized,aligned\"");
        assert_eq!(argument("allocsize", "4294967295").unwrap(), "0");
        assert_eq!(argument("allocsize", "0, 1").unwrap(), "0,1");
        assert_eq!(argument("uwtable", "1").unwrap(), "sync");
        for (word, value) in [("memory", "read) naked ("), ("alignstack", "3"), ("uwtable", "0")] {
            assert_eq!(argument(word, value), None);
        }
    }
}
