//! The attributes of other releases.
//!
//! A hint of LLVM 23's that 22 cannot say is kept under a name that starts with `llvm23.`. The
//! writer leaves it out with a warning, as it does any attribute that is not LLVM's.

use crate::ir::attributes::Attribute;
use crate::ir::function_attribute::Valued;
use crate::ll::read::Reader;
use crate::prelude::*;

/// The keywords of LLVM 15 and before, each with what it says in `memory(...)`.
const MEMORY_KEYWORDS: [(&str, &str); 6] = [
    ("readnone", "none"),
    ("readonly", "read"),
    ("writeonly", "write"),
    ("argmemonly", "argmem: readwrite"),
    ("inaccessiblememonly", "inaccessiblemem: readwrite"),
    ("inaccessiblemem_or_argmemonly", "argmem: readwrite, inaccessiblemem: readwrite"),
];

/// The modes of `denormal_fpenv`, and their names in the strings that it replaced.
const DENORMAL_MODES: [(&str, &str); 4] = [
    ("ieee", "ieee"),
    ("preservesign", "preserve-sign"),
    ("positivezero", "positive-zero"),
    ("dynamic", "dynamic"),
];

/// What the old keywords of one list allow together.
#[derive(Default)]
pub(in crate::ll::read) struct Memory(Option<u64>);

impl Memory {
    /// Takes in `attribute`, if it is such a keyword.
    pub(in crate::ll::read) fn takes(&mut self, attribute: Attribute<'_>) -> bool {
        let Attribute::Keyword(keyword) = attribute else { return false };
        let row = MEMORY_KEYWORDS.iter().find(|row| row.0 == keyword);
        let bits = row.and_then(|row| (Valued::called("memory")?.encode)(row.1));
        bits.inspect(|bits| self.0 = Some(self.0.unwrap_or(!0) & bits)).is_some()
    }

    pub(in crate::ll::read) fn attribute(&self) -> Option<Attribute<'static>> {
        let bits = self.0?;
        Attribute::valued(Valued::called("memory")?, Some(bits))
    }
}

/// The argument of a `memory`, with `target_mem` as the two locations that it stands for.
pub(in crate::ll::read) fn each_target_memory(text: &str) -> String {
    let part = |part: &str| match part.split_once(':') {
        Some((memory, access)) if memory.trim() == "target_mem" => {
            format!("target_mem0:{access}, target_mem1:{access}")
        }
        _ => part.to_owned(),
    };
    text.split(',').map(part).collect::<Vec<_>>().join(",")
}

/// `"preserve-sign,ieee"` for `preservesign|ieee`: the mode of results, then that of operands.
fn denormal_mode(text: &str) -> Option<String> {
    let mode = |word: &str| DENORMAL_MODES.iter().find(|row| row.0 == word.trim()).map(|row| row.1);
    let (results, operands) = text.split_once('|').unwrap_or((text, text));
    Some(format!("{},{}", mode(results)?, mode(operands)?))
}

impl Reader<'_, '_> {
    /// Reads an attribute of a function or call that is new in LLVM 23, if one comes next.
    pub(in crate::ll::read) fn newer_attribute(
        &mut self,
        all: &mut DictionaryAttr,
    ) -> Result<bool> {
        let is_new =
            |word: &&str| ["flatten", "noipa", "nooutline", "denormal_fpenv"].contains(word);
        match self.lexer.eat_word_with(|word| Some(word).filter(is_new)) {
            None => return Ok(false),
            Some("nooutline") => Attribute::String("nooutline", "").add_to(all),
            Some("denormal_fpenv") => {
                let text = self.lexer.parenthesized()?;
                let wrong = || error!("`denormal_fpenv` cannot have the argument {text:?}");
                for part in text.split(',') {
                    let (name, modes) = match part.split_once(':') {
                        Some((ty, modes)) if ty.trim() == "float" => {
                            ("denormal-fp-math-f32", modes)
                        }
                        _ => ("denormal-fp-math", part),
                    };
                    Attribute::String(name, &denormal_mode(modes).ok_or_else(wrong)?).add_to(all);
                }
            }
            Some(hint) => all.insert(format!("llvm23.{hint}"), UnitAttr),
        }
        Ok(true)
    }

    /// Reads the `(16)` of a `prefalign` or `dead_on_return`, and gives the hint's entry.
    pub(in crate::ll::read) fn sized_hint(&mut self, word: &str) -> Result<(String, AttrObj)> {
        let bytes: u64 = self.lexer.expect("(").and_then(|()| self.lexer.integer())?;
        self.lexer.expect(")")?;
        let bytes = integer_attr(self.ctx, integer_type(self.ctx, 64), bytes.into());
        Ok((format!("llvm23.{word}"), bytes))
    }
}
