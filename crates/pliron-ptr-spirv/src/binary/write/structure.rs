//! Follows a shader's blocks in their order, to see that its control flow is structured.

use tracel_rspirv::spirv::Op;

use super::Id;
use crate::binary::limits::CONSTRUCTS;
use crate::prelude::*;

/// A selection or loop whose merge block is still to come.
struct Construct {
    header: Id,
    merge: Id,
    /// A loop's continue target.
    next: Option<Id>,
    /// Whether that target has come.
    is_continuing: bool,
    is_switch: bool,
}

/// The header of the innermost construct around a block, and whether it is in the continue part.
type Home = Option<(Id, bool)>;

#[derive(Default)]
pub(super) struct Structure {
    open: Vec<Construct>,
    /// The blocks that have come.
    passed: FxHashSet<Id>,
    /// The blocks that a merge or a fork has named.
    named: FxHashSet<Id>,
    /// Where each block that is branched to must turn out to be.
    homes: FxHashMap<Id, Home>,
}

fn unstructured(what: &str) -> Diagnostic {
    error!("has unstructured control flow, which a shader cannot hold: it {what}")
        .with_help("use `spirv.mlir.selection` and `spirv.mlir.loop`")
}

fn crossing() -> Diagnostic {
    unstructured("jumps into or out of the middle of a selection or loop")
}

impl Structure {
    fn home(&self) -> Home {
        self.open.last().map(|inner| (inner.header, inner.is_continuing))
    }

    pub(super) fn label(&mut self, label: Id) -> Result<()> {
        self.passed.insert(label);
        self.open.pop_if(|inner| inner.merge == label);
        if let Some(inner) = self.open.last_mut() {
            inner.is_continuing |= inner.next == Some(label);
        }
        let is_early = self
            .open
            .iter()
            .any(|outer| outer.merge == label || outer.next == Some(label) && !outer.is_continuing);
        let is_astray = self.homes.remove(&label).is_some_and(|home| home != self.home());
        if is_early || is_astray { Err(crossing()) } else { Ok(()) }
    }

    /// `named` are the merge block and, for a loop, the continue target.
    pub(super) fn merge(&mut self, header: Id, named: &[Id]) -> Result<()> {
        if self.open.len() >= CONSTRUCTS {
            return Err(error!("nests deeper than SPIR-V's limit of {CONSTRUCTS}")
                .of_kind(ErrorKind::Limit(CONSTRUCTS as u64)));
        }
        let (merge, next) = (named[0], named.get(1).copied());
        if named.iter().any(|&label| label != header && self.passed.contains(&label))
            || !self.named.insert(merge)
        {
            return Err(crossing());
        }
        self.named.extend(next);
        self.open.push(Construct {
            header,
            merge,
            next,
            is_continuing: next == Some(header),
            is_switch: false,
        });
        Ok(())
    }

    /// Whether a branch to `target` is a `break`, a `continue` or the end of the innermost construct.
    fn is_exit(&self, target: Id) -> bool {
        let mut around = self.open.iter().rev();
        let breakable = around.clone().find(|each| each.is_switch || each.next.is_some());
        let (innermost, repeated) = (self.open.last(), around.find(|each| each.next.is_some()));
        [innermost, breakable, repeated].iter().flatten().any(|each| each.merge == target)
            || repeated.is_some_and(|each| each.next == Some(target) && !each.is_continuing)
    }

    pub(super) fn branch(&mut self, code: Op, targets: &[Id], is_selection: bool) -> Result<()> {
        let new = targets
            .iter()
            .filter(|&&target| {
                code != Op::Branch && self.named.insert(target) && !self.passed.contains(&target)
            })
            .count();
        if !is_selection && (new > 1 || code == Op::Switch) {
            return Err(unstructured("forks with no merge block"));
        }
        if let Some(inner) = self.open.last_mut() {
            inner.is_switch |= code == Op::Switch;
        }
        let home = self.home();
        for &target in targets {
            if self.passed.contains(&target) {
                if home != Some((target, true)) {
                    return Err(unstructured(
                        "goes back other than from a loop's continue block to its header",
                    ));
                }
            } else if !self.is_exit(target) && *self.homes.entry(target).or_insert(home) != home {
                return Err(crossing());
            }
        }
        Ok(())
    }
}
