//! What one function does with pointers, with all else left out.
//!
//! Each pointer in a value is a *node*, so an aggregate has several. *Rules* say how nodes feed
//! each other, and *uses* say what each operand would need if its pointer changed space.

mod memory;
mod read;
mod values;

use alloc::rc::Rc;
use core::ops::Range;

use pliron::context::Ptr;
use pliron::operation::Operation;
use pliron::value::Value;

use super::stride::Stride;
use super::types::{Contents, Leaf, Space};
use crate::dialect::Alignment;
use crate::flow::Promise;
use crate::prelude::*;
use crate::space::{Access, AddressSpace};

pub(super) use read::goes_on;

/// The position of a [`Node`] in its body.
pub(super) type NodeId = u32;

/// The nodes of one value.
pub(super) type Nodes = Range<NodeId>;

#[derive(Default)]
pub(super) struct Body {
    pub(super) nodes: Vec<Node>,
    pub(super) rules: Vec<Rule>,
    /// The operands that are generic pointers.
    pub(super) uses: Vec<Use>,
    pub(super) calls: Vec<Call>,
    pub(super) parameters: Vec<Nodes>,
    /// What it returns.
    pub(super) results: Vec<Nodes>,
    /// The number of ops.
    pub(super) size: usize,
    /// The ops that promise a pointer's space.
    pub(super) assumptions: Vec<Ptr<Operation>>,
    /// Each generic pointer that an intrinsic or an op without a role may access, and that must stay generic for it.
    pub(super) intrinsics: Vec<(Ptr<Operation>, NodeId)>,
    pub(super) is_anchored: bool,
    pub(super) is_coroutine: bool,
}

pub(super) struct Node {
    /// The value, if this is all of it.
    pub(super) value: Option<Value>,
    pub(super) ty: Option<pliron::r#type::TypeHandle>,
    /// The space that its type says.
    pub(super) space: Space,
    pub(super) is_generic: bool,
    pub(super) origin: Origin,
}

/// What makes a node, which decides whether its type can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// Something whose type is fixed, such as a load. A cast must follow to narrow it.
    Fixed,
    /// Something that works in any space.
    Free,
    /// The function's signature.
    Signature,
    /// A parameter that points at the callee's own copy of what the caller points at.
    ByValue,
    /// The callee's signature.
    Call,
}

pub(super) struct Rule {
    pub(super) op: Ptr<Operation>,
    pub(super) kind: RuleKind,
}

pub(super) enum RuleKind {
    Seed {
        to: NodeId,
        seed: Seed,
    },
    Copy {
        from: NodeId,
        to: NodeId,
    },
    Cast {
        from: NodeId,
        to: NodeId,
    },
    /// `to` is made of all the bits of `from`, by way of an integer.
    SameAddress {
        from: NodeId,
        to: NodeId,
    },
    /// `is_portable` says that `by` holds under every layout.
    Offset {
        from: NodeId,
        to: NodeId,
        by: Stride,
        promise: Promise,
        is_portable: bool,
    },
    Load(Touch),
    Store(Touch),
    /// A copy from `source`, or a fill. `length` is known unless it is volatile or varies.
    Transfer {
        destination: NodeId,
        source: Option<NodeId>,
        length: Option<i64>,
        fills_zero: bool,
    },
    /// An access whose extent is not known.
    Reach {
        address: NodeId,
        reads: bool,
        writes: bool,
    },
    /// The bits of the pointer are looked at, but nothing is reached through them.
    Observe(NodeId),
    /// The pointer goes where it cannot be followed.
    Escape(NodeId),
    /// The call at this position in [`Body::calls`].
    Call(u32),
}

pub(super) enum Seed {
    Unknown,
    Null,
    Undefined,
    /// The contents are there if it may hold pointers.
    Stack {
        contents: Option<Rc<Contents>>,
        alignment: Option<Alignment>,
    },
    /// The address of a global variable.
    Global(Option<Alignment>),
}

/// A load or store of one value, whose pointers are the nodes from `first` on.
pub(super) struct Touch {
    pub(super) address: NodeId,
    /// How far from the address the value is.
    pub(super) at: Stride,
    pub(super) contents: Rc<Contents>,
    pub(super) first: NodeId,
    /// The alignment that it states, if it runs whenever the function does.
    pub(super) certain_alignment: Option<Alignment>,
    /// Whether it stores an integer zero, which is how an optimiser writes a short fill.
    pub(super) fills_zero: bool,
    pub(super) is_atomic: bool,
}

impl Touch {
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
    /// The generic one, with the very bits that it has now.
    Generic,
    /// The generic one, though the program does not depend on the bits.
    Marker,
    /// That of this node.
    Like(NodeId),
    /// That of the parameter, in the call at this position.
    Argument(u32),
    /// Any that allows the access. `is_certain` says that it runs whenever the function does.
    Address { demand: Demand, is_certain: bool },
    /// That of the other operand.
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

impl Rule {
    /// The nodes whose change means that the rule must be applied again.
    pub(super) fn inputs(&self, body: &Body) -> smallvec::SmallVec<[NodeId; 4]> {
        use RuleKind::*;
        match &self.kind {
            Seed { .. } | Observe(_) => Default::default(),
            Copy { from, .. }
            | Cast { from, .. }
            | SameAddress { from, .. }
            | Offset { from, .. } => [*from][..].into(),
            Load(Touch { address, .. }) | Reach { address, .. } | Escape(address) => {
                [*address][..].into()
            }
            Store(touch) => touch.nodes().chain([touch.address]).collect(),
            Transfer { destination, source, .. } => {
                source.iter().chain([destination]).copied().collect()
            }
            Call(call) => flat(&body.calls[*call as usize].arguments).collect(),
        }
    }
}

/// The nodes of several values, in order.
pub(super) fn flat(values: &[Nodes]) -> impl Iterator<Item = NodeId> + '_ {
    values.iter().cloned().flatten()
}
