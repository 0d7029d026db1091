//! The spellings of an older [consumer](crate::version), other than its pointers.

use super::Writer;
use crate::ir::call;
use crate::ir::function_attribute::Valued;
use crate::lower::NO_WORKAROUNDS;
use crate::prelude::*;
use crate::version::feature::*;
use crate::version::{Fate, Part};

impl Writer<'_> {
    /// How the consumer says `word`, unless it is to be left out or is an error.
    pub(super) fn spelling<'w>(&mut self, part: Part, word: &'w str) -> Option<&'w str> {
        let show = || {
            let noun = match part {
                Part::Attribute => "the attribute ",
                Part::Space => "the address space ",
                _ => "",
            };
            format!("{noun}`{}`", word.replace("(function)", ""))
        };
        match self.consumer.fate(part, word) {
            Fate::Kept => return Some(word),
            Fate::Respelled(other) => return Some(other).filter(|it| !it.is_empty()),
            Fate::Dropped => self.spared.push(show()),
            Fate::Refused => _ = self.cannot_spell(self.consumer.lacks(show())),
        }
        None
    }

    /// A space and the consumer's spelling of `word`, if there is one.
    pub(super) fn newer_keyword(&mut self, word: Option<&str>) -> &mut Self {
        let word = word.and_then(|word| self.spelling(Part::Keyword, word));
        self.keyword(word)
    }

    pub(super) fn mnemonic(&mut self, mnemonic: &str) -> &mut Self {
        let mnemonic = self.spelling(Part::Keyword, mnemonic);
        self.text(mnemonic.unwrap_or_default())
    }

    /// A space and a flag of an instruction that gives a `ty`, if the consumer has it there.
    pub(super) fn flag(&mut self, mnemonic: &str, flag: &str, ty: Option<TypeHandle>) {
        let has_no_floats = |ty| {
            ir::is::<StructType>(self.ctx, ty) && !self.consumer.has(STRUCT_FAST_MATH)
                || self.is_spelled_as_bits(element_type(self.ctx, ty))
        };
        let is_kept = self.consumer.is_latest()
            || flag == "inbounds"
            || self.consumer.fate(Part::FlagsOf, mnemonic) == Fate::Kept
                && !ty.is_some_and(has_no_floats);
        if is_kept {
            self.text(" ").text(flag);
        } else {
            let name = flag.split('(').next().unwrap_or(flag);
            self.spared.push(format!("the flag `{name}` of `{mnemonic}`"));
        }
    }

    /// Whether `ty` is a float that is written as an integer. Nothing computes with it by now.
    pub(super) fn is_spelled_as_bits(&self, ty: TypeHandle) -> bool {
        self.spells_as_bits(FloatKind::of(self.ctx, ty))
    }

    pub(super) fn spells_as_bits(&self, kind: Option<FloatKind>) -> bool {
        let feature = if self.env.target.is_gpu() { GPU_BFLOAT } else { BFLOAT };
        kind == Some(FloatKind::BF16) && !self.consumer.has(feature)
    }

    pub(super) fn poison(&self) -> &'static str {
        if self.consumer.has(POISON) { "poison" } else { "undef" }
    }

    /// A vector of `ty` with `lane` in each, without `splat`.
    pub(super) fn spelled_out(&mut self, ty: TypeHandle, lane: &dyn Attribute) -> &mut Self {
        let Some(shape) = Shape::of(self.ctx, ty) else { return self };
        let (count, lane) = (shape.sizes[0], self.aside(|w| _ = w.typed_constant(lane)));
        if shape.scalable != 0 {
            let ty = self.aside(|w| _ = w.ty(ty));
            return self.text(&format!(
                "shufflevector ({ty} insertelement ({ty} poison, {lane}, i64 0), {ty} poison, \
                 <vscale x {count} x i32> zeroinitializer)"
            ));
        }
        if let Err(problem) = self.count_repeated((count as u64).saturating_mul(lane.len() as u64))
        {
            return self.cannot_spell(problem);
        }
        self.text("<").separated(0..count, |w, _| w.text(&lane)).text(">")
    }

    /// The attribute `memory` with the kinds of memory that the consumer tells apart, or the
    /// keywords that came before it. Neither promises more.
    pub(super) fn older_memory(&mut self, memory: &Valued, bits: u64) -> Vec<&'static str> {
        const ACCESSES: [&str; 4] = ["none", "read", "write", "readwrite"];
        let mask = |text: &str| (memory.encode)(text).unwrap_or_default();
        let masks = ["argmem", "inaccessiblemem", "errnomem", "target_mem0", "target_mem1"]
            .map(|kind| mask(&format!("{kind}: readwrite")));
        let access = |mask: u64| ((bits & mask) >> mask.trailing_zeros()) as usize;
        let [arguments, mut inaccessible, mut errno, first, second] = masks.map(access);
        let mut other = access(mask("readwrite") - masks.iter().sum::<u64>());
        // Only AArch64 has such memory, which was inaccessible before it had a name.
        let triple = self.env.target.triple().unwrap_or_default();
        if first != other || second != other || triple.starts_with('a') && triple.contains("64") {
            inaccessible |= first | second;
        }
        if !self.consumer.has(ERRNO_MEMORY) {
            (other, errno) = (other | errno, other | errno);
        }
        if self.consumer.has(MEMORY) {
            let [arguments, inaccessible, errno, other] =
                [arguments, inaccessible, errno, other].map(|it| ACCESSES[it]);
            let text = format!(
                "{other}, argmem: {arguments}, inaccessiblemem: {inaccessible}, errnomem: {errno}"
            );
            self.text(" memory(").text(&(memory.decode)(mask(&text)).unwrap_or_default()).text(")");
            return Vec::new();
        }
        let all = arguments | inaccessible | other;
        let mut keywords = Vec::from_iter(["readnone", "readonly", "writeonly"].get(all).copied());
        keywords.extend(match (arguments, inaccessible, other) {
            (0, 0, 0) | (_, _, 1..) => None,
            (_, 0, _) => Some("argmemonly"),
            (0, _, _) => Some("inaccessiblememonly"),
            _ => Some("inaccessiblemem_or_argmemonly"),
        });
        if [arguments, inaccessible].iter().any(|&own| own != all && (own != 0 || other != 0))
            || other != 0 && other != all
        {
            self.spared.push("the detail of the attribute `memory`".into());
        }
        keywords
    }

    /// Whether an intrinsic may be written. The latest LLVM stands for its forks and successors too.
    pub(super) fn may_call(&self, name: &str) -> bool {
        self.consumer.knows(name) || self.consumer.is_latest() && self.env.is_on(NO_WORKAROUNDS)
    }

    /// Finds the declarations of intrinsics that are not written: those that the consumer does not
    /// know, and with typed pointers all, since their names change.
    pub(super) fn find_hidden_declarations(&mut self, items: &[Ptr<Operation>]) -> Result<()> {
        let ctx = self.ctx;
        for &op in items.iter().filter(|&&op| Operation::is_op::<FuncOp>(op, ctx)) {
            let Some(name) = symbol::defined_by(ctx, op).filter(|_| op.entry(ctx, 0).is_none())
            else {
                continue;
            };
            let own = String::from_utf8_lossy(&symbol::unescape(&name)).into_owned();
            if own.starts_with("llvm.")
                && !(self.consumer.has(OPAQUE_POINTERS) && self.may_call(&own))
            {
                self.env.require_whole_module()?;
                self.hidden.insert(name);
            }
        }
        Ok(())
    }

    pub(super) fn is_hidden(&self, op: Ptr<Operation>) -> bool {
        !self.hidden.is_empty()
            && symbol::defined_by(self.ctx, op).is_some_and(|name| self.hidden.contains(&name))
    }

    /// The name of the intrinsic that `op` calls, unless its declaration is written as it is.
    pub(super) fn undeclared_intrinsic(
        &self,
        op: Ptr<Operation>,
        callee: Option<&Identifier>,
    ) -> Option<String> {
        let is_declared = |name| {
            !self.hidden.contains(name)
                && (self.consumer.is_latest() || self.definitions.symbols.contains(name))
        };
        if callee.is_some_and(is_declared) { None } else { call::intrinsic_name(self.ctx, op) }
    }

    /// Writes the name of an intrinsic, and notes that it needs a declaration with the type `ty`.
    pub(super) fn intrinsic(&mut self, mut name: String, ty: TypeHandle) {
        if self.intrinsics.get(&name) != Some(&Some(ty)) {
            if !self.may_call(&name) {
                self.cannot_spell(self.consumer.lacks_intrinsic(&name));
                return;
            }
            // LLVM corrects the suffixes of what is declared.
            while !self.consumer.has(IMPLIED_DECLARATIONS)
                && self.intrinsics.get(&name).is_some_and(|&known| known != Some(ty))
            {
                name += ".0";
            }
            let known = self.intrinsics.entry(name.clone()).or_insert(Some(ty));
            *known = known.filter(|&known| known == ty);
        }
        let name = self.intrinsic_name(name, ty);
        self.text("@").name(name.as_bytes());
    }
}
