//! Ids, and what a node holds.

use std::num::NonZeroU32;

/// A node of a [`Store`](super::Store). To compare two, take [`canonical`](super::Store::canonical) of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node(NonZeroU32);

impl Node {
    /// Nodes are numbered from 0, in the order in which they were made.
    pub(crate) fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    pub(super) fn at(index: usize) -> Self {
        Self(u32::try_from(index + 1).ok().and_then(NonZeroU32::new).expect("ids have 32 bits"))
    }
}

/// A string of a [`Store`](super::Store).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Text(pub(super) u32);

/// A typed constant of a [`Store`](super::Store), such as a float or a symbol's address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Constant(pub(super) u32);

/// An element of a tuple, or the value of a debug-info node's field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operand {
    /// `null`, or a field at its default.
    #[default]
    Null,
    /// Another node.
    Node(Node),
    /// `!"text"`
    Text(Text),
    /// `i32 7`: an integer constant of at most 64 bits. See [`Operand::integer`].
    Integer {
        /// Its width in bits.
        width: u8,
        /// Its value, extended by its sign.
        value: i64,
    },
    /// Any other typed constant.
    Constant(Constant),
    /// A bare number, which only a debug-info node can hold: a line, a tag, some flags.
    Number(u64),
}

impl Operand {
    /// The low `width` bits of `value`, as an integer constant. `width` is from 1 to 64.
    pub fn integer(width: u8, value: i64) -> Self {
        let spare = 64 - width.clamp(1, 64);
        Self::Integer { width: 64 - spare, value: value << spare >> spare }
    }

    /// The node, if it is one.
    pub fn node(self) -> Option<Node> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }

    /// The bare number, or else 0.
    pub(crate) fn number(self) -> u64 {
        if let Self::Number(number) = self { number } else { 0 }
    }
}

impl From<Node> for Operand {
    fn from(node: Node) -> Self {
        Self::Node(node)
    }
}

impl From<Option<Node>> for Operand {
    fn from(node: Option<Node>) -> Self {
        node.map_or(Self::Null, Self::Node)
    }
}
