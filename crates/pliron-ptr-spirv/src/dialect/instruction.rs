//! The ops that are one instruction each. The [table](super::table) lists them.

use std::any::TypeId;
use std::fmt;
use std::sync::LazyLock;

use pliron::common_traits::Verify;
use pliron::op::{OpId, OpObj, canonical_syntax_parse, canonical_syntax_print};
use pliron::parsable::{Parsable, ParseResult, StateStream};
use pliron::printable::{Printable, State};
use pliron_ptr_syntax::spec;
use tracel_rspirv::grammar::{self, CoreInstructionTable};
use tracel_rspirv::spirv::{self, GLOp};

use super::shapes::Shape;
use crate::prelude::*;

/// The opcode of a core instruction, or that of a GLSL.std.450 one plus [`Code::EXTENDED`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Code(pub u32);

impl Code {
    pub(crate) const EXTENDED: u32 = 1 << 16;
}

impl From<spirv::Op> for Code {
    fn from(op: spirv::Op) -> Self {
        Self(op as u32)
    }
}

impl From<GLOp> for Code {
    fn from(op: GLOp) -> Self {
        Self(Self::EXTENDED + op as u32)
    }
}

/// The model that joins an op to its instruction.
pub(crate) struct Row {
    pub code: Code,
    pub shape: &'static Shape,
    pub op: TypeId,
}

impl Model for Row {}

static ROWS: LazyLock<FxHashMap<Code, &Row>> =
    LazyLock::new(|| model::all::<Row>().map(|row| (row.code, row)).collect());

/// What SPIR-V's grammar says of an opcode. rspirv's own look-up is a linear search.
pub(crate) fn grammar_of(opcode: u32) -> Option<&'static grammar::Instruction<'static>> {
    static GRAMMAR: LazyLock<FxHashMap<u32, &grammar::Instruction<'_>>> = LazyLock::new(|| {
        CoreInstructionTable::iter().map(|entry| (entry.opcode as u32, entry)).collect()
    });
    GRAMMAR.get(&opcode).copied()
}

impl Row {
    pub(crate) fn of(code: impl Into<Code>) -> Option<&'static Self> {
        ROWS.get(&code.into()).copied()
    }

    /// The row of the op that MLIR calls `spirv.` and `name`.
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        static BY_NAME: LazyLock<FxHashMap<&str, &Row>> =
            LazyLock::new(|| model::all::<Row>().map(|row| (row.name(), row)).collect());
        BY_NAME.get(name).copied()
    }

    pub(crate) fn name(&self) -> &'static str {
        &self.spec().name()["spirv.".len()..]
    }

    pub(crate) fn spec(&self) -> &'static OpSpec {
        model::of(self.op).expect("the table attaches both models")
    }

    pub(crate) fn start(&self) -> OpBuilder {
        OpBuilder::from_spec(self.spec())
    }

    /// Its number in GLSL.std.450, if it is from there.
    pub(crate) fn extended(&self) -> Option<u32> {
        self.code.0.checked_sub(Code::EXTENDED)
    }

    /// The grammar of the instruction that encodes it.
    pub(crate) fn grammar(&self) -> &'static grammar::Instruction<'static> {
        let opcode =
            if self.extended().is_some() { spirv::Op::ExtInst as u32 } else { self.code.0 };
        grammar_of(opcode).expect("the table names only what the grammar has")
    }
}

/// The op for one code. pliron tells ops apart by their Rust types, and a generic one spares the
/// compiler a derive for each of some hundred instructions.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Instruction<const CODE: u32>(Ptr<Operation>);

/// The name in an op's pliron id.
pub(super) trait Named {
    const NAME: &'static str;
}

fn id(name: &'static str) -> OpId {
    OpId { dialect: pliron::ident!("ptr_spirv").into(), name: Identifier::new(name).into() }
}

fn verify(ctx: &Context, op: Ptr<Operation>) -> pliron::result::Result<()> {
    let spec = OpSpec::of(ctx, op).expect("the table attaches the spec");
    Ok(spec::verify(ctx, spec, op)?)
}

impl<const CODE: u32> Op for Instruction<CODE>
where
    Self: Named,
{
    fn get_operation(&self) -> Ptr<Operation> {
        self.0
    }

    fn wrap_operation(op: Ptr<Operation>) -> OpObj {
        OpObj::new(Self(op))
    }

    fn from_operation(op: Ptr<Operation>) -> Self {
        Self(op)
    }

    fn get_opid(&self) -> OpId {
        id(Self::NAME)
    }

    fn get_opid_static() -> OpId {
        id(Self::NAME)
    }

    fn verify_interfaces(&self, _: &Context) -> pliron::result::Result<()> {
        Ok(())
    }
}

impl<const CODE: u32> Verify for Instruction<CODE> {
    fn verify(&self, ctx: &Context) -> pliron::result::Result<()> {
        verify(ctx, self.0)
    }
}

impl<const CODE: u32> Printable for Instruction<CODE> {
    fn fmt(&self, ctx: &Context, state: &State, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        canonical_syntax_print(Operation::get_op_dyn(self.0, ctx), ctx, state, f)
    }
}

impl<const CODE: u32> Parsable for Instruction<CODE>
where
    Self: Named,
{
    type Arg = Vec<(Identifier, Location)>;
    type Parsed = OpObj;

    fn parse<'a>(stream: &mut StateStream<'a>, results: Self::Arg) -> ParseResult<'a, OpObj> {
        canonical_syntax_parse::<Self>(stream, results)
    }
}
