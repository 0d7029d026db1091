//! One op that stands for many of MLIR's, which a table describes.

use pliron::std_deps::sync::LazyLock;
use spin::Once;

use super::OpSpec;
use super::format::Format;
use crate::prelude::*;

/// The [model](crate::model) of an op that has a spec for each of many MLIR names. Its own spec and
/// all of these are marked with [`OpSpec::in_family`], and each op stores the name that it has.
///
/// The specs are made when one of them is first needed.
#[derive(Debug)]
pub struct Family(pub fn() -> Vec<OpSpec>);

impl Model for Family {}

pub(super) const MEMBER_KEY: &Identifier = key!("ptr_member");

pub(crate) struct Member {
    pub(crate) spec: OpSpec,
    pub(super) format: Once<Format>,
}

pub(crate) static MEMBERS: LazyLock<FxHashMap<&str, Member>> = LazyLock::new(|| {
    let specs = model::all::<Family>().flat_map(|Family(specs)| specs());
    specs.map(|spec| (spec.name, Member { spec: spec.checked(), format: Once::new() })).collect()
});

/// The spec that an op of the family `whole` names.
pub(super) fn member(whole: &OpSpec, op: &Operation) -> Option<&'static OpSpec> {
    let Member { spec, .. } = MEMBERS.get(op.attributes.get::<StringAttr>(MEMBER_KEY)?.as_str())?;
    ((spec.identity)().1 == (whole.identity)().1).then_some(spec)
}
