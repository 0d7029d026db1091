//! The comparisons that each access must pass.

use pliron_ptr::layout::Extent;
use pliron_ptr::ptr_like;
use pliron_ptr_syntax::builtin::with_element;

use super::access::{Access, Accesses, Kind, Reach};
use super::build::Builder;
use super::number::Int;
use super::number::{Below, size_of};
use super::provenance::{Own, Provenance};
use super::shadow::Windows;
use super::window::Window;
use crate::prelude::*;

/// What a check decides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    /// Whether its op, an access, is made.
    Access(Kind),
    /// Whether the thread goes on. Its op is an assertion that only holds its place.
    Progress,
    /// Which copy of the loop at its op runs.
    Version,
}

pub(super) struct Check {
    pub(super) op: Ptr<Operation>,
    pub(super) subject: Subject,
    /// What must hold. One that is proved, or checked somewhere else, is taken out.
    pub(super) conditions: Vec<Option<Below>>,
    /// For a masked access: the position of its mask, and the comparisons for each lane. Then
    /// `conditions` says whether all lanes pass, and is of use only if it spares this.
    pub(super) lanes: Option<(usize, Vec<Below>)>,
    /// For a check that came out of a loop, that loop's last turn.
    pub(super) last_turn: Option<Int>,
}

impl Check {
    pub(super) fn new(
        op: Ptr<Operation>,
        subject: Subject,
        conditions: impl IntoIterator<Item = Below>,
    ) -> Self {
        let mut distinct = Vec::new();
        for below in conditions.into_iter().filter(|below| !below.is_trivial()).map(Some) {
            if !distinct.contains(&below) {
                distinct.push(below);
            }
        }
        Self { op, subject, conditions: distinct, lanes: None, last_turn: None }
    }

    pub(super) fn is_proved(&self) -> bool {
        self.conditions.iter().all(Option::is_none)
    }
}

/// One check for each known access, in their order.
pub(super) fn of_accesses(
    b: &mut Builder<'_>,
    accesses: &Accesses,
    provenance: &Provenance,
    windows: &Windows,
) -> Vec<Check> {
    accesses.known.iter().map(|access| of_access(b, access, provenance, windows)).collect()
}

fn of_access(
    b: &mut Builder<'_>,
    access: &Access,
    provenance: &Provenance,
    windows: &Windows,
) -> Check {
    b.before(access.op);
    let (mut conditions, mut lanes) = (Vec::new(), None);
    for &(pointer, reach) in &access.places {
        let Some(window) = windows.whole.get(&pointer).cloned() else { continue };
        conditions.extend(match reach {
            Reach::Bytes(size) => window.holds(b, size),
            Reach::Dynamic(size) => window.holds_dynamic(b, size),
            Reach::Element(first) => {
                let indices = &access.op.operands(b.ctx)[first..];
                let is_stated = matches!(provenance.nodes[&pointer].own, Own::Type(_));
                element(b, pointer, indices, is_stated, windows.inherited.get(&pointer).cloned())
            }
            Reach::Lanes { mask, size, .. } if Shape::of(b.ctx, b.type_of(pointer)).is_some() => {
                lanes = Some((mask, window.holds(b, size)));
                vec![Below::NEVER]
            }
            Reach::Lanes { mask, size, count } => {
                let lanes_type = b.type_of(access.op.operand(b.ctx, mask));
                let (mut each, ty) = (window.clone(), with_element(b.ctx, lanes_type, b.word));
                let steps = b.constants(ty, 0..count.cast_signed());
                each.advance(b, Int::Value(steps), size);
                lanes = Some((mask, each.holds(b, size)));
                window.holds(b, size.saturating_mul(count))
            }
        });
    }
    Check { lanes, ..Check::new(access.op, Subject::Access(access.kind), conditions) }
}

/// Each index is below its size, and the element is in the object that the memref is a view of.
fn element(
    b: &mut Builder<'_>,
    memref: Value,
    indices: &[Value],
    is_stated: bool,
    object: Option<Window>,
) -> Vec<Below> {
    let ty = b.type_of(memref);
    let element = ptr_like(b.ctx, ty).and_then(|ty| ty.element_type(b.ctx));
    let Some(Extent::Strided { offset, dimensions }) = Extent::of(b.ctx, ty) else {
        unreachable!("an indexed access is of a ranked memref")
    };
    let indices: Vec<_> = indices.iter().map(|&index| b.int(index)).collect();
    let mut conditions = Vec::new();
    for (&index, &[size, _]) in indices.iter().zip(&dimensions).filter(|_| is_stated) {
        conditions.push(Below { is_size: true, ..Below::new(index, b.field(memref, size)) });
    }
    if let Some((mut object, size)) =
        object.zip(element.and_then(|ty| size_of(b.ctx, &b.env.target, ty)))
    {
        let mut position = b.field(memref, offset);
        for (&index, &[_, stride]) in indices.iter().zip(&dimensions) {
            let stride = b.field(memref, stride);
            let distance = b.product(index, stride);
            position = b.sum(position, distance);
        }
        object.advance(b, position, size);
        conditions.extend(object.holds(b, size));
    }
    conditions
}
