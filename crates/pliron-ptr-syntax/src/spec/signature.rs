//! What the constructors and accessors of [`define_ops!`](crate::define_ops) are made of.

use super::fault::{position, same};
use super::op::ResultType;
use super::prop::Presence;
use super::{Arity, OpSpec, Prop, Successors, operand_group};
use crate::prelude::*;

/// What a name in a signature stands for.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    One,
    Optional,
    Many,
    Type,
    Types,
    Prop,
}

/// Where a group of operands is.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub group: usize,
    is_fixed: bool,
}

impl Place {
    #[inline]
    pub fn only(self, ctx: &Context, op: Ptr<Operation>) -> Value {
        if self.is_fixed {
            op.operand(ctx, self.group)
        } else {
            operand_group(ctx, op, self.group)[0]
        }
    }
}

/// Whether two names differ only in case and underscores, as `is_exact` and `isExact` do.
const fn same_letters(a: &[u8], b: &[u8]) -> bool {
    match (a, b) {
        ([b'_', a @ ..], b) | (a, [b'_', b @ ..]) => same_letters(a, b),
        ([x, a @ ..], [y, b @ ..]) => x.eq_ignore_ascii_case(y) && same_letters(a, b),
        _ => a.is_empty() && b.is_empty(),
    }
}

pub const fn place(spec: &OpSpec, name: &'static str) -> Place {
    match spec.group_named(name) {
        Some(group) => Place { group, is_fixed: spec.is_fixed(group) },
        None => spec.fail(["has no operand `", name, "`"]),
    }
}

pub const fn result(spec: &OpSpec, name: &'static str) -> usize {
    match position!(spec.results.as_slice(), |own| same(own.name, name)) {
        Some(at) => at,
        None => spec.fail(["has no result `", name, "`"]),
    }
}

pub const fn prop(spec: &OpSpec, name: &'static str) -> &'static Prop {
    match position!(spec.props, |own| same_letters(own.name().as_bytes(), name.as_bytes())) {
        Some(at) => &spec.props[at],
        None => spec.fail(["has no property `", name, "`"]),
    }
}

/// `spec`, if a signature has its operands and results, and each of its properties is one of `spec`'s.
pub const fn check(
    mut spec: OpSpec,
    parts: &[(&'static str, Part)],
    results: &[(&'static str, Part)],
    settable: &[&'static str],
) -> OpSpec {
    let (operands, mut next, mut rest) = (spec.operands.as_slice(), 0, parts);
    while let [(name, part), others @ ..] = rest {
        rest = others;
        match part {
            Part::Type | Part::Types => {}
            Part::Prop => _ = prop(&spec, name),
            _ if place(&spec, name).group != next => {
                spec.fail(["has its operand `", name, "` out of order in its signature"])
            }
            _ => match (part, operands[next].arity) {
                (Part::One, Arity::One)
                | (Part::Optional, Arity::Optional)
                | (Part::Many, Arity::Many) => next += 1,
                _ => spec.fail([
                    "has another number of operands for `",
                    name,
                    "` than its signature",
                ]),
            },
        }
    }
    if next < operands.len() {
        spec.fail(["has a signature that leaves out `", operands[next].name, "`"]);
    }
    let own = spec.results.as_slice();
    if let Some(at) = position!(results, |(name, part)| {
        own[result(&spec, name)].many != matches!(part, Part::Many)
    }) {
        spec.fail(["has another number of results for `", results[at].0, "` than its signature"]);
    }
    if let Some(at) =
        position!(own, |own| position!(results, |(name, _)| same(name, own.name)).is_none())
    {
        spec.fail(["has a signature that leaves out `", own[at].name, "`"]);
    }
    let mut rest = settable;
    while let [name, others @ ..] = rest {
        (_, rest) = (prop(&spec, name), others);
    }
    spec.has_accessors = true;
    spec
}

/// Checks that a constructor of these parts takes all that the op needs.
pub const fn check_constructor(spec: &OpSpec, parts: &[(&'static str, Part)]) {
    const LACKS: &str = "has a constructor that leaves out `";
    if let Some(at) = position!(spec.props, |own| {
        let given = position!(parts, |(name, part)| {
            matches!(part, Part::Prop) && same_letters(name.as_bytes(), own.name().as_bytes())
        });
        matches!(own.presence, Presence::Required) && given.is_none()
    }) {
        spec.fail([LACKS, spec.props[at].name(), "`"]);
    }
    if !matches!(spec.successors, Successors::Exactly(0)) {
        spec.fail(["has successors, so its constructor must be written by hand", "", ""]);
    }
    let (mut types, mut lists, mut rest) = (0, 0, parts);
    while let [(_, part), others @ ..] = rest {
        types += matches!(part, Part::Type) as usize;
        lists += matches!(part, Part::Types) as usize;
        rest = others;
    }
    let results = spec.results.as_slice();
    let fits = match position!(results, |own| matches!(own.ty, ResultType::Stated)) {
        None => types + lists == 0,
        Some(at) if results[at].many => types == 0 && lists == 1,
        Some(_) => types == results.len() && lists == 0,
    };
    if !fits {
        spec.fail([
            "must take the types of its results if any is stated, and otherwise none",
            "",
            "",
        ]);
    }
}
