//! Splits a file into instructions.

use tracel_rspirv::grammar::OperandKind;
use tracel_rspirv::spirv::{MAGIC_NUMBER, Op};

use crate::binary::limits::BOUND;
use crate::dialect::attrs::Requirements;
use crate::dialect::instruction::grammar_of;
use crate::prelude::*;

pub(super) type Id = u32;

const HEADER: usize = 5;

/// The place of the word at `offset`, counted from 0.
pub(super) fn at_word(offset: usize) -> Location {
    Location::Named { name: format!("word {offset}"), child_loc: Box::new(Location::Unknown) }
}

/// An instruction, and a cursor in its operands.
#[derive(Clone, Copy)]
pub(super) struct Instruction<'a> {
    pub offset: usize,
    pub op: Op,
    /// The id of its result's type, or 0.
    pub ty: Id,
    /// The id that it defines, or 0.
    pub id: Id,
    pub rest: &'a [u32],
}

impl Instruction<'_> {
    pub(super) fn place(&self, problem: Diagnostic) -> Diagnostic {
        problem.at(&at_word(self.offset))
    }

    pub(super) fn word(&mut self) -> Result<u32> {
        self.optional().ok_or_else(|| error!("Op{:?} has too few operands", self.op))
    }

    pub(super) fn optional(&mut self) -> Option<u32> {
        self.rest.split_off_first().copied()
    }

    /// The next word, as a value of an enumeration.
    pub(super) fn choice<T>(&mut self, what: &str, from: impl Fn(u32) -> Option<T>) -> Result<T> {
        let word = self.word()?;
        from(word).ok_or_else(|| error!("{word} is no {what} that is known"))
    }

    /// A number of `width` bits.
    pub(super) fn bits(&mut self, width: u32) -> Result<u64> {
        let low = u64::from(self.word()?);
        Ok(if width == 64 { low | u64::from(self.word()?) << 32 } else { low })
    }

    pub(super) fn string(&mut self) -> Result<String> {
        let bytes = self.rest.iter().flat_map(|word| word.to_le_bytes());
        let bytes: Vec<_> = bytes.take_while(|&byte| byte != 0).collect();
        ensure!(
            self.rest.split_off(..bytes.len() / 4 + 1).is_some(),
            "a string in Op{:?} has no end",
            self.op
        );
        String::from_utf8(bytes).map_err(|_| error!("a string in Op{:?} is not UTF-8", self.op))
    }

    pub(super) fn end(&self) -> Result<()> {
        ensure!(self.rest.is_empty(), "Op{:?} has too many operands", self.op);
        Ok(())
    }

    pub(super) fn not_covered(&self) -> Diagnostic {
        error!("the instruction Op{:?} is not covered here", self.op)
    }
}

/// The words of a file, in either byte order.
pub(super) fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    let (whole, rest) = bytes.as_chunks();
    let decoders = [u32::from_le_bytes, u32::from_be_bytes];
    let decode = decoders
        .into_iter()
        .find(|decode| whole.first().is_none_or(|&first| decode(first) == MAGIC_NUMBER));
    let decode = decode
        .ok_or_else(|| error!("this is no SPIR-V: the magic number is wrong").at(&at_word(0)))?;
    if whole.len() < HEADER || !rest.is_empty() {
        let part = if whole.len() < HEADER { "its header" } else { "a word" };
        return Err(error!("the file ends inside {part}").at(&at_word(whole.len())));
    }
    Ok(whole.iter().map(|&word| decode(word)).collect())
}

pub(super) struct Stream<'a> {
    /// The number after `1.` in the version.
    pub minor: u8,
    pub bound: Id,
    pub instructions: Vec<Instruction<'a>>,
    pub definitions: FxHashMap<Id, Instruction<'a>>,
}

impl<'a> Stream<'a> {
    pub(super) fn new(words: &'a [u32]) -> Result<Self> {
        let [minor @ 0..=Requirements::NEWEST, 1] = words[1].to_le_bytes()[1..3] else {
            return Err(
                error!("the version {:#x} is none from 1.0 to 1.6", words[1]).at(&at_word(1))
            );
        };
        if words[3] > BOUND {
            return Err(error!("the id bound {} is past SPIR-V's limit of {BOUND}", words[3])
                .of_kind(ErrorKind::Limit(BOUND.into()))
                .at(&at_word(3)));
        }
        let (instructions, definitions) = Default::default();
        let mut stream = Self { minor, bound: words[3], instructions, definitions };
        let mut offset = HEADER;
        while offset < words.len() {
            offset +=
                stream.split(words, offset).map_err(|problem| problem.at(&at_word(offset)))?;
        }
        Ok(stream)
    }

    /// Adds the instruction at `offset`, and gives its length.
    fn split(&mut self, words: &'a [u32], offset: usize) -> Result<usize> {
        let (length, opcode) = (words[offset] as usize >> 16, words[offset] & 0xFFFF);
        let grammar =
            grammar_of(opcode).ok_or_else(|| error!("the opcode {opcode} is not known"))?;
        ensure!(length > 0, "Op{} has a length of 0", grammar.opname);
        let rest = words.get(offset + 1..offset + length);
        let rest = rest.ok_or_else(|| {
            error!("the file ends inside Op{}, which has {length} words", grammar.opname)
        })?;
        let mut instruction = Instruction { offset, op: grammar.opcode, ty: 0, id: 0, rest };
        let has = |kind| grammar.operands.iter().take(2).any(|operand| operand.kind == kind);
        if has(OperandKind::IdResultType) {
            instruction.ty = instruction.word()?;
        }
        if has(OperandKind::IdResult) {
            let id = instruction.word()?;
            instruction.id = id;
            ensure!(
                (1..self.bound).contains(&id),
                "the id %{id} is outside the file's bound of {}",
                self.bound
            );
            ensure!(
                self.definitions.insert(id, instruction).is_none(),
                "the id %{id} is defined twice"
            );
        }
        self.instructions.push(instruction);
        Ok(length)
    }

    pub(super) fn definition(&self, id: Id) -> Result<Instruction<'a>> {
        self.definitions
            .get(&id)
            .copied()
            .ok_or_else(|| error!("the id %{id} is not defined: the file is cut or damaged"))
    }
}
