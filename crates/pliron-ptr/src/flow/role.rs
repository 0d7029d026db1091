//! What an op does with pointers, from which each analysis derives its transfer function.

use crate::prelude::*;
use crate::space::Alignment;
use crate::space::{Access, AddressSpace};

/// What an op does with pointers. An operand or result that its role does not name is treated
/// like those of an [`Unknown`](Self::Unknown) op.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Role {
    /// Nothing is known: its operands escape, and its results may point anywhere.
    Unknown,
    /// It passes values on, also into and out of its regions, and works in any space.
    Forward(Vec<Tie>),
    /// Its successors' arguments are its [operands](pliron_ptr_syntax::ir::successor_operands).
    Branch,
    /// Its result is operand 0 plus these steps, and it works in any space.
    Offset(Vec<Step>, Promise),
    /// Its result points somewhere into the allocation of operand 0, and both keep their types.
    Derive,
    /// It reads something other than an address from operand 0, such as a size, in any space.
    Inspect,
    /// It observes the address in operand 0, as a test of its space does, and has no effect.
    Examine,
    /// It assumes that this generic pointer is in this space, and has no effect.
    Assume(Value, AddressSpace),
    /// Its result is the address in operand 0, as an integer.
    ToInteger,
    /// Its result points at the address that the integer in operand 0 is.
    FromInteger,
    /// Its result is zero, which for a pointer is null.
    Null,
    /// Its result has no value that the program may rely on.
    Undefined,
    /// Its result is this integer.
    Integer(i128),
    /// Its result is the size of this type.
    SizeOf(TypeHandle),
    /// Its result is the product of its two operands.
    Product,
    /// Its result points at new stack memory: elements of a type, their number if one index
    /// gives it, and the alignment.
    Stack(TypeHandle, Option<Index>, Option<Alignment>),
    /// Its result points at the symbol that it [uses](crate::effects::SymbolUser).
    Symbol,
    /// More about an op that is a [`MemoryAccess`](crate::effects::MemoryAccess).
    Access {
        /// The memory that it reaches.
        extent: Extent,
        /// For a store, the position of the operand that is stored. A load gives its first result.
        stored: Option<usize>,
        /// Whether it is volatile.
        is_volatile: bool,
    },
    /// It accesses some of the memory at this operand, in any space. This is for an op that is
    /// only sometimes an access, as a call may be.
    Reach(usize, Access),
    /// It accesses some of the memory at this operand, which must be generic or in this space.
    ReachIn(usize, Access, AddressSpace),
    /// It copies or fills memory, in any spaces.
    Transfer(Transfer),
    /// It compares its two operands, in any one space.
    Compare {
        /// Whether it asks more than if they are equal.
        is_ordered: bool,
    },
    /// Its result is the aggregate in operand 0, with operand 1 at this path.
    Insert(Vec<u32>),
    /// Its result is what the aggregate in operand 0 has at this path.
    Extract(Vec<u32>),
    /// It passes its operands to the function that it [uses](crate::effects::SymbolUser).
    Call,
    /// A [call](Self::Call) that stands for an instruction, which may access memory at any of its
    /// pointers. They keep their types.
    Intrinsic,
    /// It returns its operands from the function.
    Return,
    /// It names pointers, as a debug or lifetime marker does, and does nothing with them.
    Marker,
    /// It waits for the other threads of the workgroup.
    Barrier,
    /// It prevents cloning its function and changing the signature, as a `musttail` call does.
    NoClone,
    /// It makes its function a coroutine that is not yet split, whose body proves nothing of a call.
    Coroutine,
}

impl Role {
    /// The role of an op whose result is, or is made of, the operands at these positions.
    pub fn forward(
        ctx: &Context,
        op: Ptr<Operation>,
        operands: impl IntoIterator<Item = usize>,
    ) -> Self {
        let sources = operands.into_iter().map(|position| (op, position)).collect();
        Self::Forward(vec![Tie { sources, values: vec![op.result(ctx)] }])
    }

    /// The role of a load, or of a store whose operand `stored` is the value.
    pub fn access(stored: Option<usize>, is_volatile: bool) -> Self {
        Self::Access { extent: Extent::AtPointer, stored, is_volatile }
    }
}

/// Operands and values that must be in one space, since each value may be any of the operands.
#[derive(Clone, Debug)]
pub struct Tie {
    /// The operands, each as its op and its position there.
    pub sources: Vec<(Ptr<Operation>, usize)>,
    /// The results and block arguments.
    pub values: Vec<Value>,
}

/// An integer that an op holds or takes.
#[derive(Clone, Copy, Debug)]
pub enum Index {
    /// One that the op holds.
    Known(i64),
    /// One of its operands.
    Value(Value),
}

/// One term of an [offset](Role::Offset).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Step {
    /// So many bytes.
    Bytes(Index),
    /// So many elements of a type.
    Elements(TypeHandle, Index),
    /// From the start of a [struct](super::Aggregate) to the field at this position.
    Field(TypeHandle, u32),
}

/// The no-wrap guarantee of an [offset](Role::Offset).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Promise {
    /// Nothing.
    None,
    /// It does not wrap at the pointer's present width.
    NoWrap,
    /// It stays in its allocation.
    InBounds,
}

/// The memory that an [access](Role::Access) reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Extent {
    /// One value, at the pointer.
    AtPointer,
    /// One value, at any position in an array of them that starts at the pointer.
    Element,
    /// Some other part, as with a mask.
    Other,
}

/// A [copy or fill](Role::Transfer) of memory.
#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    /// The position of the operand that points at what is written.
    pub destination: usize,
    /// The position of the operand that points at what is read, unless it is a fill.
    pub source: Option<usize>,
    /// Whether it is a fill with a constant zero.
    pub fills_zero: bool,
    /// The number of bytes.
    pub length: Index,
    /// Whether it is volatile.
    pub is_volatile: bool,
}
