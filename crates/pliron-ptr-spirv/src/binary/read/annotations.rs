//! Names and decorations, which come before what they are about.

use tracel_rspirv::spirv::{Decoration as Kind, LinkageType, Op};

use super::stream::{Id, Instruction, Stream, at_word};
use crate::dialect::attrs::Linkage;
use crate::dialect::decoration::Decoration;
use crate::dialect::function::LINKAGE;
use crate::prelude::*;

/// An id, and the member if it is a struct's.
type Subject = (Id, Option<u32>);

#[derive(Default)]
pub(super) struct Annotations {
    names: FxHashMap<Id, String>,
    /// Each with its offset, until it has found its place in the IR.
    decorations: FxHashMap<Subject, Vec<(Decoration, usize)>>,
    /// glslang writes some twice, which newer validators reject.
    seen: FxHashSet<(Subject, Kind)>,
    linkages: FxHashMap<Id, Linkage>,
}

impl Annotations {
    pub(super) fn add(&mut self, stream: &Stream<'_>, mut each: Instruction<'_>) -> Result<()> {
        let id = each.word()?;
        stream.definition(id)?;
        let has_member = matches!(each.op, Op::MemberName | Op::MemberDecorate);
        let member = if has_member { Some(each.word()?) } else { None };
        if let Op::Name | Op::MemberName = each.op {
            let name = each.string()?;
            self.names.extend(member.is_none().then_some((id, name)));
            return each.end();
        }
        match each.choice("decoration", Kind::from_u32)? {
            Kind::LinkageAttributes => {
                let (name, kind) =
                    (each.string()?.into(), each.choice("linkage type", LinkageType::from_u32)?);
                self.linkages.insert(id, Linkage { name, kind });
            }
            kind => {
                let decoration = Decoration::checked(kind, each.optional())?;
                // Only this kind may come with several values.
                if self.seen.insert(((id, member), kind)) || kind == Kind::FuncParamAttr {
                    let all = self.decorations.entry((id, member)).or_default();
                    all.push((decoration, each.offset));
                }
            }
        }
        each.end()
    }

    pub(super) fn name(&self, id: Id) -> Option<&str> {
        self.names.get(&id).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub(super) fn take(&mut self, id: Id, member: Option<u32>) -> Vec<Decoration> {
        let all = self.decorations.remove(&(id, member)).unwrap_or_default();
        all.into_iter().map(|(decoration, _)| decoration).collect()
    }

    /// The value of one decoration of `id`.
    pub(super) fn value(&self, id: Id, kind: Kind) -> Option<u32> {
        self.decorations.get(&(id, None))?.iter().find(|(each, _)| each.kind == kind)?.0.value
    }

    /// Removes one decoration of `id`, and gives its value.
    pub(super) fn take_value(&mut self, id: Id, kind: Kind) -> Option<u32> {
        let value = self.value(id, kind);
        self.decorations.get_mut(&(id, None))?.retain(|(each, _)| each.kind != kind);
        value
    }

    pub(super) fn put_on(&mut self, ctx: &Context, id: Id, op: Ptr<Operation>) -> Result<()> {
        if let Some(linkage) = self.linkages.remove(&id) {
            LINKAGE.set(ctx, op, linkage);
        }
        self.take(id, None).into_iter().try_for_each(|decoration| decoration.put_on(ctx, op))
    }

    /// Only a hint may be lost, on a phi or a constant, or in a block that never runs.
    pub(super) fn check_all_used(&self) -> Result<()> {
        let left = self
            .decorations
            .iter()
            .flat_map(|((id, _), all)| all.iter().map(move |&(each, offset)| (offset, each, id)));
        match left
            .filter(|(_, each, _)| each.kind != Kind::RelaxedPrecision)
            .min_by_key(|left| left.0)
        {
            Some((offset, decoration, id)) => {
                Err(error!("the decoration {decoration} is not covered on what %{id} is")
                    .at(&at_word(offset)))
            }
            None => Ok(()),
        }
    }
}
