//! Finds syntax by its MLIR name.

use core::any::TypeId;

use pliron::std_deps::sync::LazyLock;
use spin::Once;

use super::family::MEMBERS;
use super::format::Format;
use super::{AttrSyntax, OpSpec, TypeSyntax};
use crate::prelude::*;

pub(crate) struct Registry {
    pub(crate) ops: FxHashMap<&'static str, &'static OpSpec>,
    pub(crate) types: FxHashMap<&'static str, &'static TypeSyntax>,
    pub(crate) attrs: FxHashMap<&'static str, &'static AttrSyntax>,
    pub(crate) dialects: FxHashSet<&'static str>,
    /// A format is compiled when an op first needs it, which keeps start-up short.
    formats: FxHashMap<TypeId, Once<Format>>,
    clashes: Vec<String>,
    faults: Vec<String>,
}

/// The keywords that the parser reads itself, besides the names of number types.
const BUILTIN_WORDS: [&str; 16] = [
    "array",
    "complex",
    "dense",
    "dense_resource",
    "false",
    "index",
    "loc",
    "none",
    "pliron.attr",
    "pliron.type",
    "sparse",
    "tensor",
    "true",
    "tuple",
    "unit",
    "vector",
];

pub(crate) static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let mut clashes = Vec::new();
    let named = model::all::<OpSpec>()
        .filter(|spec| !spec.is_variant && !spec.is_in_family && !spec.any_shape);
    let ops = by_name("op", named, |spec| spec.name, &mut clashes);
    // Making the members of families would slow every start, so a release build does not look.
    if cfg!(debug_assertions) {
        let taken = ops.keys().filter(|&name| MEMBERS.contains_key(name));
        clashes.extend(taken.map(|name| format!("the op `{name}` is registered twice")));
    }
    // An attribute that is kept as text always has its `#`, so it cannot be taken for a keyword.
    let (verbatim, parsed): (Vec<_>, Vec<_>) = model::all::<AttrSyntax>()
        .partition(|syntax| syntax.parse.is_none() && is_builtin(syntax.name));
    let mut attrs = by_name("attribute", parsed.into_iter(), |syntax| syntax.name, &mut clashes);
    attrs.extend(verbatim.into_iter().map(|syntax| (syntax.name, syntax)));
    Registry {
        dialects: ops.keys().filter_map(|name| Some(name.split_once('.')?.0)).collect(),
        ops,
        types: by_name("type", model::all::<TypeSyntax>(), |syntax| syntax.name, &mut clashes),
        attrs,
        formats: model::all::<OpSpec>().map(|spec| ((spec.identity)().1, Once::new())).collect(),
        clashes,
        faults: model::faults(),
    }
});

fn is_builtin(name: &str) -> bool {
    BUILTIN_WORDS.contains(&name) || FloatKind::named(name).is_some()
}

fn by_name<T>(
    kind: &str,
    all: impl Iterator<Item = &'static T>,
    name_of: fn(&T) -> &'static str,
    clashes: &mut Vec<String>,
) -> FxHashMap<&'static str, &'static T> {
    let mut index = FxHashMap::default();
    for syntax in all {
        let name = name_of(syntax);
        if index.insert(name, syntax).is_some() || is_builtin(name) {
            clashes.push(format!("the {kind} `{name}` is registered twice"));
        }
    }
    clashes.sort();
    index
}

/// Checks that no two ops, types or attributes in the program have one MLIR name, and that each
/// model [fits](model::Model::check) its subject.
///
/// No text is read and no module verifies while this fails.
pub fn check_names() -> Result<()> {
    match &REGISTRY.clashes[..] {
        [] if REGISTRY.faults.is_empty() => Ok(()),
        [] => Err(Diagnostic::error(REGISTRY.faults.join(", and "))),
        clashes => Err(Diagnostic::error(clashes.join(", and "))
            .with_help("give one of the two another name after `as`")),
    }
}

/// The compiled form of `text`, which is the format of `spec`.
pub(crate) fn format(spec: &'static OpSpec, text: &'static str) -> &'static Format {
    let format = if spec.is_in_family {
        &MEMBERS[spec.name].format
    } else {
        &REGISTRY.formats[&(spec.identity)().1]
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
