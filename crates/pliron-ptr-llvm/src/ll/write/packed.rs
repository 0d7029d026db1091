//! Large arrays of numbers, written straight from their bytes.

use pliron_ptr_syntax::builtin::{DenseAttr, FloatAttr};

use super::Writer;
use crate::ir::constant;
use crate::ir::packed::PackedAttr;
use crate::ir::types::{member, member_count};
use crate::prelude::*;

/// A part of a module may repeat less, so that all parts together stay linear in the input.
const REPEATED_IN_PART: u64 = 1 << 20;
/// The type before a row is free up to this length. Only many dimensions make it longer.
const SHORT_TYPE: usize = 64;

impl Writer<'_> {
    pub(super) fn packed(&mut self, packed: &PackedAttr) -> &mut Self {
        if let Err(problem) = self.rows(&packed.dense, packed.ty, &mut 0) {
            self.cannot_spell(problem);
        }
        self
    }

    /// Counts text that the input does not spell out against the module's limit.
    pub(super) fn count_repeated(&mut self, bytes: u64) -> Result<()> {
        let is_part = self.env.require_whole_module().is_err();
        let limit = if is_part { REPEATED_IN_PART } else { limits::REPEATED_TEXT };
        self.repeated = self.repeated.saturating_add(bytes);
        if self.repeated > limit {
            let problem =
                limits::exceeded("the module's constants repeat more bytes of LLVM IR", limit);
            return Err(
                problem.with_help("LLVM IR spells out each element; fill the memory at run time")
            );
        }
        Ok(())
    }

    /// The array or vector `ty`, whose first number is the one at `next`.
    fn rows(&mut self, dense: &DenseAttr, ty: TypeHandle, next: &mut usize) -> Result<()> {
        let ctx = self.ctx;
        let (count, inner) = member_count(ctx, ty).zip(member(ctx, ty, 0)).expect("it has members");
        let (is_array, is_last) = (ir::is::<ArrayType>(ctx, ty), member(ctx, inner, 0).is_none());
        let is_stored = inner == element_type(ctx, dense.ty()) && !dense.is_splat();
        if is_array && is_stored && integer_width(ctx, inner) == Some(8) {
            *next += count as usize;
            self.text("c").string(&dense.bytes()[*next - count as usize..*next]);
            return Ok(());
        }
        let prefix = self.aside(|w| _ = w.text(", ").ty(inner).text(" "));
        self.count_repeated(count.saturating_mul(prefix.len().saturating_sub(SHORT_TYPE) as u64))?;
        let (kind, width) = (FloatKind::of(ctx, inner), integer_width(ctx, inner));
        let stride =
            kind.map(FloatKind::width).or(width.filter(|bits| [8, 16, 32, 64].contains(bits)));
        let stride = stride.filter(|_| is_stored).map(|bits| bits.div_ceil(8) as usize);
        self.text(if is_array { "[" } else { "<" });
        let start = self.out.len();
        for position in 0..if dense.is_splat() { count.min(1) } else { count } {
            self.text(if position == 0 { &prefix[2..] } else { &prefix });
            if !is_last {
                self.rows(dense, inner, next)?;
                continue;
            }
            match stride
                .map(|stride| (stride, little_endian(&dense.bytes()[*next * stride..][..stride])))
            {
                Some((stride, bits)) => match kind {
                    Some(kind) => self.float(FloatAttr { kind, bits }),
                    None => self.number((bits as i64) << (64 - 8 * stride) >> (64 - 8 * stride)),
                },
                None => self.constant(&*constant::scalar(ctx, &*dense.element(ctx, *next), inner)?),
            };
            *next += 1;
        }
        if dense.is_splat() && count > 1 {
            self.repeat(start, count)?;
        }
        self.text(if is_array { "]" } else { ">" });
        Ok(())
    }

    /// Makes a list of `count` copies of the text from `start` on.
    fn repeat(&mut self, start: usize, count: u64) -> Result<()> {
        let length = (self.text(", ").out.len() - start) as u64;
        self.count_repeated(length.saturating_mul(count - 1))?;
        let end = start + (length * count) as usize - ", ".len();
        while self.out.len() < end {
            self.out.extend_from_within(start..self.out.len().min(start + end - self.out.len()));
        }
        Ok(())
    }
}

fn little_endian(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))
}
