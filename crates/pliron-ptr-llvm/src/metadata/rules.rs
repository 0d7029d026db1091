//! The forms that LLVM's verifier asks of the attachments and module flags that it knows.

use super::Operand::{Constant, Integer, Text};
use super::{Kind, Node, Operand, Store};
use crate::prelude::*;

type Test = fn(&Store, &[Operand]) -> bool;

/// The kind of an attachment, what its tuple must hold, and the test for that.
const ATTACHMENTS: &[(&str, &str, Test)] = &[
    ("tbaa", "a base type, a scalar type in it, and that one's offset", is_access_tag),
    ("prof", "the name of a kind of profile, and its numbers", |store, operands| {
        const NAMES: &str = "branch_weights VP function_entry_count \
            synthetic_function_entry_count unknown";
        let [Text(name), rest @ ..] = operands else { return false };
        NAMES.split(' ').any(|known| known.as_bytes() == store.bytes(*name))
            && !rest.is_empty()
            && rest.iter().skip(1).all(is_number)
    }),
    ("range", "pairs of different integers", is_ranges),
    ("noalias.addrspace", "pairs of different integers", is_ranges),
    ("nonnull", "nothing", |_, operands| operands.is_empty()),
    (
        "align",
        "an i64 that is a power of two",
        |_, operands| matches!(operands, [Integer { width: 64, value: value @ 1..=0x1_0000_0000 }] if value.count_ones() == 1),
    ),
    ("dereferenceable", "an i64", is_size),
    ("dereferenceable_or_null", "an i64", is_size),
    ("fpmath", "a float", |_, operands| matches!(operands, [Constant(_)])),
    ("alias.scope", "scopes", is_scopes),
    ("noalias", "scopes", is_scopes),
];

/// The named metadata that holds the module flags.
pub(crate) const MODULE_FLAGS: &str = "llvm.module.flags";

impl Store {
    /// Checks that `node` suits an attachment of `kind`. One that is only reserved passes.
    pub(crate) fn check_attachment(&mut self, kind: &str, node: Node) -> Result<()> {
        if let Some(row) = ATTACHMENTS.iter().position(|row| row.0 == kind)
            && self.kind(node).is_some()
            && !self.valid_attachments.contains(&(row, node))
        {
            let (_, what, test) = ATTACHMENTS[row];
            let fits = tuple(self, &node.into()).is_some_and(|operands| test(self, operands));
            ensure!(fits, "`!{kind}` must be a tuple that holds {what}");
            self.valid_attachments.insert((row, node));
        }
        Ok(())
    }
}

pub(crate) fn module_flags(store: &Store, flags: &[Node]) -> Result<()> {
    const REQUIRE: i64 = 3;
    let mut names = FxHashSet::default();
    for &flag in flags {
        let Some(&[Integer { value: behaviour @ 1..=8, .. }, Text(name), value]) =
            tuple(store, &flag.into())
        else {
            bail!("a module flag must be a behaviour from 1 to 8, a name and a value")
        };
        let (is_new, name) = (names.insert(name), String::from_utf8_lossy(store.bytes(name)));
        ensure!(is_new || behaviour == REQUIRE, "the module flag {name:?} is given twice");
        let fits = match behaviour {
            REQUIRE => matches!(tuple(store, &value), Some([Text(_), _])),
            5 | 6 => value.node().is_some(),
            7 | 8 => matches!(value, Integer { value, .. } if value >= 0 || behaviour == 7),
            _ => name != "wchar_size" || is_number(&value),
        };
        ensure!(fits, "the value of the module flag {name:?} does not suit its behaviour");
    }
    Ok(())
}

fn tuple<'s>(store: &'s Store, operand: &Operand) -> Option<&'s [Operand]> {
    let node = operand.node().filter(|&node| store.kind(node) == Some(Kind::Tuple))?;
    Some(store.operands(node))
}

fn is_number(operand: &Operand) -> bool {
    matches!(operand, Integer { .. } | Constant(_))
}

fn is_size(_: &Store, operands: &[Operand]) -> bool {
    matches!(operands, [Integer { width: 64, .. }])
}

fn is_ranges(_: &Store, operands: &[Operand]) -> bool {
    let (pairs, rest) = operands.as_chunks();
    let is_range = |[low, high]: &[Operand; 2]| is_number(low) && is_number(high) && low != high;
    !pairs.is_empty() && rest.is_empty() && pairs.iter().all(is_range)
}

fn is_scopes(store: &Store, scopes: &[Operand]) -> bool {
    scopes.iter().all(|scope| match tuple(store, scope) {
        Some([_, domain] | [_, domain, Text(_)]) => {
            matches!(tuple(store, domain), Some([_] | [_, Text(_)]))
        }
        _ => false,
    })
}

/// LLVM upgrades a tag that starts with a name, and we leave alone the types of its newer format.
fn is_access_tag(store: &Store, tag: &[Operand]) -> bool {
    let [base, access, Integer { value: offset, .. }, ..] = *tag else {
        return matches!(tag, [Text(_), ..]);
    };
    let is_newer = matches!(tuple(store, &access), Some([Operand::Node(_), _, _, ..]));
    if is_newer || matches!(base, Text(_)) {
        return true;
    }
    let path = |start: Operand, offset: i64| {
        let field = |&(ty, offset): &(Operand, i64)| match tuple(store, &ty)? {
            [Text(_), parent] => Some((*parent, offset)),
            [Text(_), fields @ ..] => {
                fields.as_chunks().0.iter().rev().find_map(|field| match *field {
                    [ty, Integer { value, .. }] if (0..=offset).contains(&value) => {
                        Some((ty, offset - value))
                    }
                    _ => None,
                })
            }
            _ => None,
        };
        std::iter::successors(Some((start, offset)), field)
            .take(limits::NESTING)
            .collect::<Vec<_>>()
    };
    let same = |a: Operand, b: Operand| {
        a.node().map(|a| store.canonical(a)) == b.node().map(|b| store.canonical(b))
    };
    let scalars = path(access, 0);
    let is_scalar = |(ty, _): &(Operand, i64)| {
        matches!(tuple(store, ty), Some([Text(_), _] | [Text(_), _, Integer { value: 0, .. }]))
    };
    let [inner @ .., (root, _)] = &scalars[..] else { return false };
    !inner.is_empty()
        && inner.iter().all(is_scalar)
        && tuple(store, root).is_some_and(|root| root.len() < 2)
        && path(base, offset).iter().any(|&(ty, left)| left == 0 && same(ty, access))
}
