//! The constraint graph of one function: what it does with pointers, with all else left out.
//!
//! Each pointer in an SSA value is a [`Node`], so an aggregate has several. A [`Constraint`] is the
//! transfer function of one op. A [`Use`] says which space an operand must be in after rewriting.
//! Whatever no [`Role`](crate::flow::Role) describes is modelled conservatively: an operand
//! escapes, and a result is unknown.
//!
//! ```text
//! %q = ptr.ptr_add %p, 8     Offset { from: p, to: q, by: 8 }    %p must be Like(q)
//! %r = ptr.load %q           Load { address: q, first: r }       %q is an Address
//! "unknown.op"(%r)           Escape(r)                           %r must be Generic
//! ```

mod memory;
mod read;
mod values;

use alloc::rc::Rc;
use core::ops::Range;

use super::congruence::Congruence;
use super::graph::Edges;
use super::types::{Contents, Leaf, Space, Types};
use crate::dialect::Alignment;
use crate::flow::Promise;
use crate::prelude::*;
use crate::space::{Access, AddressSpace};

pub(super) use read::transfers_execution;

/// The position of a [`Node`] in its body.
pub(super) type NodeId = u32;

/// The nodes of one value.
pub(super) type Nodes = Range<NodeId>;

#[derive(Default)]
pub(super) struct Body {
    pub(super) nodes: Vec<Node>,
    pub(super) constraints: Vec<Constraint>,
    /// For each node, the constraints that read it.
    pub(super) users: Edges<u32>,
    /// The operands that are generic pointers.
    pub(super) uses: Vec<Use>,
    pub(super) calls: Vec<Call>,
    pub(super) parameters: Vec<Nodes>,
    /// The nodes that join the operands of all its returns.
    pub(super) results: Vec<Nodes>,
    /// The number of ops.
    pub(super) size: usize,
    /// The ops that assume a pointer's space.
    pub(super) assumptions: Vec<Ptr<Operation>>,
    /// Each generic pointer that an intrinsic or an op without a role may access, and that must stay generic for it.
    pub(super) intrinsics: Vec<(Ptr<Operation>, NodeId)>,
    /// Whether it must stay as one function with its signature, as for a `musttail` call.
    pub(super) prevents_cloning: bool,
    pub(super) is_coroutine: bool,
}

pub(super) struct Node {
    /// The value, if this is all of it.
    pub(super) value: Option<Value>,
    pub(super) ty: Option<TypeHandle>,
    /// The space that its type says.
    pub(super) space: Space,
    pub(super) is_generic: bool,
    pub(super) origin: Origin,
}

impl Node {
    /// Its type in `space`, if it is a whole value and can be cast there.
    pub(super) fn type_in(
        &self,
        ctx: &Context,
        types: &Types<'_>,
        space: Space,
    ) -> Option<TypeHandle> {
        types.in_space(ctx, self.ty?, space)
    }
}

/// What defines a node, which decides whether its type can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// An op whose result type is fixed, such as a load. A cast must follow to narrow it.
    Fixed,
    /// An op or block that works in any space.
    Free,
    /// The function's signature.
    Signature,
    /// A parameter that points at the callee's own copy of what the caller points at.
    ByValue,
    /// The callee's signature.
    Call,
}

pub(super) struct Constraint {
    pub(super) op: Ptr<Operation>,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    /// `to` has no input.
    Seed { to: NodeId, seed: Seed },
    /// `to` may be `from`.
    Copy { from: NodeId, to: NodeId },
    /// `to` is `from` in another space.
    Cast { from: NodeId, to: NodeId },
    /// `to` is `from` after a lossless round trip through an integer.
    SameAddress { from: NodeId, to: NodeId },
    /// `is_final` says that `by` holds under every layout.
    Offset { from: NodeId, to: NodeId, by: Congruence, promise: Promise, is_final: bool },
    /// A load of one value.
    Load(ValueAccess),
    /// A store of one value.
    Store(ValueAccess),
    /// A `memcpy` or `memset`.
    Transfer(Transfer),
    /// An access whose extent is not known.
    Reach { address: NodeId, reads: bool, writes: bool },
    /// The pointer's bits are observed, as by a comparison, but no memory is accessed.
    Observe(NodeId),
    /// The pointer escapes to code or memory that is not tracked.
    Escape(NodeId),
    /// The call at this position in [`Body::calls`].
    Call(u32),
}

/// The initial state of a node that no other flows into.
pub(super) enum Seed {
    /// It may point anywhere.
    Unknown,
    /// It is null.
    Null,
    /// It is undefined or poison.
    Undefined,
    /// The address of a stack slot, with its contents if it may hold pointers.
    Stack { contents: Option<Rc<Contents>>, alignment: Option<Alignment> },
    /// The address of a global variable.
    Global(Option<Alignment>),
}

/// A copy from `source`, or a fill. `length` is there if it is a constant.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub(super) destination: NodeId,
    pub(super) source: Option<NodeId>,
    pub(super) length: Option<i64>,
    pub(super) fills_zero: bool,
}

/// A load or store of one value, whose pointers are the nodes from `first` on.
pub(super) struct ValueAccess {
    pub(super) address: NodeId,
    /// How far from the address the value is.
    pub(super) at: Congruence,
    pub(super) contents: Rc<Contents>,
    pub(super) first: NodeId,
    /// The alignment that it states, if it executes whenever the function does.
    pub(super) alignment: Option<Alignment>,
    /// Whether it stores an integer zero, which is how an optimizer writes a short fill.
    pub(super) fills_zero: bool,
    pub(super) is_atomic: bool,
}

impl ValueAccess {
    pub(super) fn leaves(&self) -> &[Leaf] {
        &self.contents.leaves
    }

    pub(super) fn nodes(&self) -> Nodes {
        self.first..self.first + self.leaves().len() as u32
    }
}

/// A call that matches its callee's signature.
pub(super) struct Call {
    pub(super) op: Ptr<Operation>,
    /// The position of the callee in the program.
    pub(super) callee: u32,
    pub(super) arguments: Vec<Nodes>,
    pub(super) results: Vec<Nodes>,
}

pub(super) struct Use {
    pub(super) op: Ptr<Operation>,
    pub(super) operand: u32,
    pub(super) node: NodeId,
    pub(super) need: Need,
}

/// Which space an operand must be in.
#[derive(Clone, Copy)]
pub(super) enum Need {
    /// The generic space, with its bits unchanged.
    Generic,
    /// The generic space, though the program does not depend on the bits.
    Marker,
    /// The space of this node.
    Like(NodeId),
    /// The space of the parameter, in the call at this position.
    Argument(u32),
    /// Any that allows the access. `must_execute` says that it executes whenever the function does.
    Address { demand: Demand, must_execute: bool },
    /// The space of the other operand.
    Compare { other: NodeId, is_ordered: bool },
    /// Any: it is cast to this narrow space.
    Cast(Space),
}

/// What an access asks of its space.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    pub(super) access: Access,
    pub(super) is_volatile: bool,
    /// The one narrow space that its op works in, unless that works in any.
    pub(super) only: Option<AddressSpace>,
}

impl Demand {
    fn new(access: Access, is_volatile: bool) -> Self {
        Self { access, is_volatile, only: None }
    }
}

impl Constraint {
    /// The nodes that the constraint reads: it must be applied again when one changes.
    pub(super) fn inputs(&self, body: &Body) -> smallvec::SmallVec<[NodeId; 4]> {
        use Kind::*;
        match &self.kind {
            Seed { .. } | Observe(_) => Default::default(),
            Copy { from, .. }
            | Cast { from, .. }
            | SameAddress { from, .. }
            | Offset { from, .. } => [*from][..].into(),
            Load(ValueAccess { address, .. }) | Reach { address, .. } | Escape(address) => {
                [*address][..].into()
            }
            Store(access) => access.nodes().chain([access.address]).collect(),
            Transfer(own) => own.source.into_iter().chain([own.destination]).collect(),
            Call(call) => flat(&body.calls[*call as usize].arguments).collect(),
        }
    }
}

/// The nodes of several values, in order.
pub(super) fn flat(values: &[Nodes]) -> impl Iterator<Item = NodeId> + '_ {
    values.iter().cloned().flatten()
}
