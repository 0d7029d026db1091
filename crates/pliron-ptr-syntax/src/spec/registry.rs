//! Finds syntax by its MLIR name.

use core::any::TypeId;

use pliron::std_deps::sync::LazyLock;
use spin::Once;

use super::family::MEMBERS;
use super::format::Format;
use super::{AttrSyntax, OpSpec, TypeSyntax};
use crate::model;
use crate::prelude::*;

pub(crate) struct Registry {
    pub(crate) ops: FxHashMap<&'static str, &'static OpSpec>,
    pub(crate) types: FxHashMap<&'static str, &'static TypeSyntax>,
    pub(crate) attrs: FxHashMap<&'static str, &'static AttrSyntax>,
    pub(crate) dialects: FxHashSet<&'static str>,
    /// A format is compiled when an op first needs it, which keeps start-up short.
    formats: FxHashMap<TypeId, Once<Format>>,
}

pub(crate) static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let ops = by_name(
        model::all::<OpSpec>()
            .filter(|spec| !spec.is_variant && !spec.is_in_family && !spec.any_shape),
        |spec| spec.name,
    );
    Registry {
        dialects: ops.keys().filter_map(|name| Some(name.split_once('.')?.0)).collect(),
        ops,
        types: by_name(model::all::<TypeSyntax>(), |syntax| syntax.name),
        attrs: by_name(model::all::<AttrSyntax>(), |syntax| syntax.name),
        formats: model::all::<OpSpec>().map(|spec| ((spec.identity)().1, Once::new())).collect(),
    }
});

fn by_name<T>(
    all: impl Iterator<Item = &'static T>,
    name: fn(&T) -> &'static str,
) -> FxHashMap<&'static str, &'static T> {
    let mut index = FxHashMap::default();
    for syntax in all {
        assert!(
            index.insert(name(syntax), syntax).is_none(),
            "the MLIR name `{}` is registered twice",
            name(syntax)
        );
    }
    index
}

/// The compiled form of `text`, which is the format of `spec`.
pub(crate) fn format(spec: &'static OpSpec, text: &'static str) -> &'static Format {
    let format = match spec.is_in_family {
        true => &MEMBERS[spec.name].format,
        false => &REGISTRY.formats[&(spec.identity)().1],
    };
    format.call_once(|| Format::compile(spec, text))
}

/// The op of this name, which may be the member of a family.
pub(crate) fn op(name: &str) -> Option<&'static OpSpec> {
    let member = || name.contains('.').then(|| Some(&MEMBERS.get(name)?.spec))?;
    REGISTRY.ops.get(name).copied().or_else(member)
}

/// Whether some op of `dialect` is known.
pub(crate) fn has_dialect(dialect: &str) -> bool {
    let mut members = MEMBERS.keys().filter_map(|name| name.split_once('.'));
    REGISTRY.dialects.contains(dialect) || members.any(|(own, _)| own == dialect)
}
