//! What is known of an argument, in SPIR-V's terms.

use pliron_ptr::function::{ArgFacts, FAILURE_RECORD, Parameter};
use tracel_rspirv::spirv::{Decoration as Kind, StorageClass};

use super::Lowerer;
use crate::dialect::decoration::{self, ARGUMENT_KEY, Decoration};
use crate::dialect::structs::{Body, Member, StructType};
use crate::dialect::types::pointer;
use crate::prelude::*;

/// The facts that rule out an access, and the decorations that say the same.
const ACCESS_FACTS: [(&str, &[Kind]); 3] = [
    ("llvm.readonly", &[Kind::NonWritable]),
    ("llvm.writeonly", &[Kind::NonReadable]),
    ("llvm.readnone", &[Kind::NonWritable, Kind::NonReadable]),
];

impl Lowerer<'_> {
    /// The type and the attributes of each parameter that an argument becomes.
    pub(super) fn parameters(
        &self,
        Parameter { ty, facts, .. }: &Parameter,
        synchronizes: bool,
    ) -> Result<Vec<(TypeHandle, ArgFacts)>> {
        let mut decorations = decoration::of_argument(facts)?;
        for (name, _) in facts.attributes().iter() {
            match ACCESS_FACTS.iter().find(|fact| fact.0 == name) {
                Some((_, kinds)) => {
                    for &kind in *kinds {
                        decoration::add(&mut decorations, kind);
                    }
                }
                // Pointers in one group reach the same buffer, so each is `Aliased`.
                None if [ARGUMENT_KEY, "llvm.noalias", "ptr.noalias_group"].contains(&name) => {}
                None if name == FAILURE_RECORD => {}
                None => self.env.dropped(&self.location, name),
            }
        }
        // A driver may take `Restrict` to exclude other threads, and keep a value across a barrier.
        let is_read_only = decorations.iter().any(|each| each.kind == Kind::NonWritable);
        let may_restrict = !synchronizes || is_read_only;
        let no_alias = may_restrict && facts.is_no_alias();
        if !may_restrict {
            decorations.retain(|each| each.kind != Kind::Restrict);
        }
        self.leaves(*ty)?
            .into_iter()
            .map(|leaf| self.parameter(leaf, decorations.clone(), no_alias))
            .collect()
    }

    fn parameter(
        &self,
        leaf: TypeHandle,
        mut decorations: Vec<Decoration>,
        no_alias: bool,
    ) -> Result<(TypeHandle, ArgFacts)> {
        let mut ty = self.passed_as(leaf)?;
        decoration::check_aliasing(self.ctx, ty, &decorations)?;
        for decoration in &decorations {
            match decoration.kind {
                Kind::Aliased | Kind::Restrict | Kind::NonReadable | Kind::NonWritable
                    if self.is_pointer(leaf) => {}
                Kind::RelaxedPrecision => {}
                _ => bail!("cannot have the decoration {decoration} in a lowering to SPIR-V"),
            }
        }
        // Validators allow it only on a member, which is also where GLSL's `readonly` goes.
        if let Some(at) = decorations.iter().position(|each| each.kind == Kind::NonWritable) {
            ty = self.block_pointer(self.int(32), decorations.remove(at).kind);
        }
        decoration::complete_aliasing(self.ctx, ty, &mut decorations, no_alias);
        let mut facts = ArgFacts::default();
        if let Some(attr) = decoration::argument_attr(&decorations) {
            facts.attributes_mut().insert(ARGUMENT_KEY, attr);
        }
        Ok((ty, facts))
    }

    pub(super) fn block_type(&self, members: Vec<Member>) -> TypeHandle {
        let decorations = vec![Decoration::plain(Kind::Block)];
        StructType::literal(self.ctx, Body { members, decorations })
    }

    /// A physical pointer to a block whose one member is a `ty` with this decoration.
    pub(super) fn block_pointer(&self, ty: TypeHandle, kind: Kind) -> TypeHandle {
        let decorations = vec![Decoration::with(Kind::Offset, 0), Decoration::plain(kind)];
        let block = self.block_type(vec![Member { ty, decorations }]);
        pointer(self.ctx, block, StorageClass::PhysicalStorageBuffer)
    }
}
