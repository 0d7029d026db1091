//! The model that says what an op computes, and that of the ops of this crate.

use pliron_ptr::metadata_fields;

use crate::arith::*;
use crate::gpu::{self, Dimension};
use crate::prelude::*;
use crate::{cf, memref};

/// The [model] of an op that computes an integer, or branches on one.
#[derive(Debug)]
pub struct Computes(pub fn(&Context, Ptr<Operation>) -> Arithmetic);

impl Model for Computes {}

/// The [model] of a function that has a way of its own to state the size of its workgroups.
#[derive(Debug)]
pub struct StatesBlockSize(pub fn(&Context, Ptr<Operation>) -> Option<[u32; 3]>);

impl Model for StatesBlockSize {}

/// The [model] of an op that converts a float to an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they say how the result is read")]
pub enum FromFloat {
    Signed,
    Unsigned,
}

impl Model for FromFloat {}

impl FromFloat {
    /// The width of a conversion's result, if that fills no register. A back end takes the float to
    /// be in range, and leaves the other bits as they come, so the type is no bound on the result.
    pub(crate) fn narrow(ctx: &Context, op: Ptr<Operation>) -> Option<u32> {
        model::of_op::<Self>(ctx, op)?;
        let width = integer_width(ctx, element_type(ctx, op.result_type(ctx)))?;
        (width < 64 && width != 32).then_some(width)
    }
}

/// What an op does with integers. Constants are told by their [role](pliron_ptr::flow::Role).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arithmetic {
    /// Its result may be any number.
    Unknown,
    /// Its result is this operation on its two operands, read as signed.
    Signed(Operator),
    /// Its result is this operation on its two operands, read as unsigned.
    Unsigned(Operator),
    /// Its result is its operand, truncated or extended with its sign.
    SignedCast,
    /// Its result is its operand, truncated or extended with zeros.
    UnsignedCast,
    /// It compares its two operands.
    Compare(IntegerPredicate),
    /// Its result is operand 1 if operand 0 is true, and else operand 2.
    Select,
    /// It goes to its first successor if operand 0 is true, and else to its second.
    Branch,
    /// Its result is the answer to a question about the launch.
    Launch(Query, Dimension),
    /// Its result is the field at this position in the metadata of operand 0.
    Field(usize),
}

/// An operation on two integers, whose result wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are those of the `arith` ops")]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    FloorDiv,
    CeilDiv,
    Rem,
    Shl,
    Shr,
    And,
    Or,
    Xor,
    Min,
    Max,
}

/// What a thread can ask about its launch, in one dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// Its index in its workgroup.
    ThreadId,
    /// Its workgroup's index in the grid.
    BlockId,
    /// The number of threads in a workgroup.
    BlockDim,
    /// The number of workgroups.
    GridDim,
    /// Its index in the grid, which follows from the others.
    GlobalId,
}

impl Arithmetic {
    /// What `op` computes.
    pub fn of(ctx: &Context, op: Ptr<Operation>) -> Self {
        model::of_op(ctx, op).map_or(Self::Unknown, |Computes(arithmetic)| arithmetic(ctx, op))
    }
}

/// Attaches [`Computes`] to ops whose meaning is fixed: `AddOp => Signed(Add), ...`.
#[macro_export]
#[doc(hidden)]
macro_rules! computes {
    ($($($op:ty)|+ => $arithmetic:expr),+ $(,)?) => {
        $crate::pliron_ptr::syntax::attach!($($($op)|+ => $crate::range::Computes(|_, _| {
            #[allow(unused_imports)]
            use $crate::range::{Arithmetic::*, Operator::*};
            $arithmetic
        })),+);
    };
}

computes! {
    AddIOp => Signed(Add), SubIOp => Signed(Sub), MulIOp => Signed(Mul), ShLIOp => Signed(Shl),
    AndIOp => Signed(And), OrIOp => Signed(Or), XOrIOp => Signed(Xor), FloorDivSIOp => Signed(FloorDiv),
    DivSIOp => Signed(Div), DivUIOp => Unsigned(Div), RemSIOp => Signed(Rem), RemUIOp => Unsigned(Rem),
    CeilDivSIOp => Signed(CeilDiv), CeilDivUIOp => Unsigned(CeilDiv),
    ShRSIOp => Signed(Shr), ShRUIOp => Unsigned(Shr),
    MinSIOp => Signed(Min), MinUIOp => Unsigned(Min), MaxSIOp => Signed(Max), MaxUIOp => Unsigned(Max),
    ExtSIOp | TruncIOp | IndexCastOp => SignedCast, ExtUIOp | IndexCastUIOp => UnsignedCast,
    SelectOp => Select, cf::CondBranchOp => Branch,
}

attach! {
    FPToSIOp => FromFloat::Signed,
    FPToUIOp => FromFloat::Unsigned,
    CmpIOp => Computes(|ctx, op| {
        Operation::get_op::<CmpIOp>(op, ctx).map_or(Arithmetic::Unknown, |op| Arithmetic::Compare(op.predicate(ctx)))
    }),
    gpu::ThreadIdOp => Computes(|ctx, op| launch(ctx, op, Query::ThreadId)),
    gpu::BlockIdOp => Computes(|ctx, op| launch(ctx, op, Query::BlockId)),
    gpu::BlockDimOp => Computes(|ctx, op| launch(ctx, op, Query::BlockDim)),
    gpu::GridDimOp => Computes(|ctx, op| launch(ctx, op, Query::GridDim)),
    gpu::GlobalIdOp => Computes(|ctx, op| launch(ctx, op, Query::GlobalId)),
    memref::DimOp => Computes(|ctx, op| size_field(ctx, op).map_or(Arithmetic::Unknown, Arithmetic::Field)),
}

fn launch(ctx: &Context, op: Ptr<Operation>, query: Query) -> Arithmetic {
    Dimension::of(ctx, op).map_or(Arithmetic::Unknown, |along| Arithmetic::Launch(query, along))
}

fn size_field(ctx: &Context, op: Ptr<Operation>) -> Option<usize> {
    let dimension = u32::try_from(constant_integer(ctx, op.operand(ctx, 1))?).ok()?;
    let fields = metadata_fields(ctx, op.operand_type(ctx, 0));
    fields.iter().position(|field| field.name == "size" && field.index == Some(dimension))
}
