//! The attributes of one argument or result.

use pliron_ptr_syntax::builtin::{u64_value, unsigned_value};

use super::kernel::Text;
use crate::prelude::*;
use crate::space::Alignment;
use crate::{Field, memory_space};

/// The attribute of the argument in which a kernel tells its host of an access out of bounds.
pub const FAILURE_RECORD: &str = "ptr.failure_record";

pub(super) const NO_ALIAS: &str = "llvm.noalias";
pub(super) const NO_ALIAS_GROUP: &str = "ptr.noalias_group";
pub(super) const SPACE: &str = "ptr.addr_space";
pub(super) const OPENCL_SPACE: &str = "ptr.kernel_arg_addr_space";

/// What is known of an argument or result: a typed view of its attributes, which keeps those of
/// other dialects too. Each back end spells the facts its own way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ArgFacts(DictionaryAttr);

impl From<DictionaryAttr> for ArgFacts {
    fn from(attributes: DictionaryAttr) -> Self {
        Self(attributes)
    }
}

impl From<ArgFacts> for DictionaryAttr {
    fn from(facts: ArgFacts) -> Self {
        facts.0
    }
}

/// The [model] of an attribute in which a back end speaks of aliasing, alone or in a list.
///
/// It gives true for what means `llvm.noalias`, false for the opposite, and else nothing.
#[derive(Debug)]
pub struct StatesNoAlias(pub fn(&dyn Attribute) -> Option<bool>);

impl Model for StatesNoAlias {}

/// What each entry of an attribute says about aliasing.
fn aliasing(value: &AttrObj) -> impl Iterator<Item = Option<bool>> {
    let entries = value.downcast_ref().map_or(core::slice::from_ref(value), |VecAttr(list)| list);
    entries.iter().map(|entry| (model::of_attr::<StatesNoAlias>(&**entry)?.0)(&**entry))
}

impl ArgFacts {
    /// `llvm.noalias`, or a back end's [equivalent](StatesNoAlias): what is written through the
    /// pointer is reached through no other.
    pub fn is_no_alias(&self) -> bool {
        self.0.contains(NO_ALIAS) || self.states_no_alias(true)
    }

    /// Makes [`is_no_alias`](Self::is_no_alias) true.
    pub fn set_no_alias(&mut self) {
        self.0.insert(NO_ALIAS, UnitAttr);
    }

    /// Makes [`is_no_alias`](Self::is_no_alias) false.
    pub fn clear_no_alias(&mut self) {
        let says_no_alias = |entry: &AttrObj| aliasing(entry).any(|said| said == Some(true));
        let stating: Vec<_> = self
            .0
            .iter()
            .filter(|(_, value)| says_no_alias(value))
            .map(|(name, _)| name.to_owned())
            .collect();
        for name in stating {
            if let Some(Ok(mut list)) =
                self.0.remove(&name).map(|value| value.downcast::<VecAttr>())
            {
                list.0.retain(|entry| !says_no_alias(entry));
                if !list.0.is_empty() {
                    self.0.insert(name, *list);
                }
            }
        }
        self.0.remove(NO_ALIAS);
    }

    /// `ptr.noalias_group`: only the parameters with this number reach the pointer's buffer. Unlike
    /// LLVM's `noalias`, this lets other threads use the buffer.
    pub fn no_alias_group(&self, ctx: &Context) -> Option<u32> {
        self.number(ctx, NO_ALIAS_GROUP)
    }

    /// Removes the [`no_alias_group`](Self::no_alias_group).
    pub fn clear_no_alias_group(&mut self) {
        self.0.remove(NO_ALIAS_GROUP);
    }

    pub(super) fn set_no_alias_group(&mut self, ctx: &Context, group: u32) {
        self.clear_no_alias();
        self.0.insert(NO_ALIAS_GROUP, small_number(ctx, group));
    }

    pub(super) fn states_no_alias(&self, wanted: bool) -> bool {
        self.0.iter().any(|(_, value)| aliasing(value).any(|said| said == Some(wanted)))
    }

    /// A copy with `llvm.noalias` in place of a back end's [equivalents](StatesNoAlias).
    #[must_use]
    pub fn in_llvm_terms(&self) -> Self {
        let mut facts = self.clone();
        facts.0.retain(|name| {
            self.0.get(name).is_some_and(|value| aliasing(value).any(|said| said.is_none()))
        });
        if self.is_no_alias() {
            facts.set_no_alias();
        }
        facts
    }

    /// `llvm.readonly`: nothing is written through the pointer.
    pub fn is_read_only(&self) -> bool {
        self.0.contains("llvm.readonly")
    }

    /// Makes [`is_read_only`](Self::is_read_only) true.
    pub fn set_read_only(&mut self) {
        self.0.insert("llvm.readonly", UnitAttr);
    }

    /// `llvm.writeonly`: nothing is read through the pointer.
    pub fn is_write_only(&self) -> bool {
        self.0.contains("llvm.writeonly")
    }

    /// Makes [`is_write_only`](Self::is_write_only) true.
    pub fn set_write_only(&mut self) {
        self.0.insert("llvm.writeonly", UnitAttr);
    }

    /// Whether the pointer stands for a value that is passed in memory.
    pub fn is_by_value(&self) -> bool {
        self.0.contains("llvm.byval") || self.0.contains("llvm.byref")
    }

    /// `llvm.align`: the alignment of the data pointer, or as much of it as an [`Alignment`] holds.
    pub fn alignment(&self, ctx: &Context) -> Option<Alignment> {
        Alignment::new(u64_value(ctx, &**self.0.get("llvm.align")?)?.min(1 << 31))
    }

    /// Sets the [`alignment`](Self::alignment).
    pub fn set_alignment(&mut self, ctx: &Context, alignment: Alignment) {
        let bytes = integer_attr(ctx, integer_type(ctx, 64), alignment.bytes().into());
        self.0.insert("llvm.align", bytes);
    }

    /// `ptr.addr_space`: its entry in `!arg_addr_space`.
    pub fn space(&self, ctx: &Context) -> Option<u32> {
        self.number(ctx, SPACE)
    }

    /// Sets the [`space`](Self::space).
    pub fn set_space(&mut self, ctx: &Context, number: u32) {
        self.0.insert(SPACE, small_number(ctx, number));
    }

    /// `ptr.kernel_arg_addr_space`: its entry in `!kernel_arg_addr_space`, where its type cannot say.
    pub fn opencl_space(&self, ctx: &Context) -> Option<u32> {
        self.number(ctx, OPENCL_SPACE)
    }

    /// Sets the [`opencl_space`](Self::opencl_space).
    pub fn set_opencl_space(&mut self, ctx: &Context, number: u32) {
        self.0.insert(OPENCL_SPACE, small_number(ctx, number));
    }

    /// Forgets the two spaces, which belong in metadata and not among a parameter's attributes.
    pub fn clear_spaces(&mut self) {
        self.0.retain(|name| name != SPACE && name != OPENCL_SPACE);
    }

    /// Forgets all that `--lower-arg-metadata` turns into metadata, and what only a host reads.
    pub(super) fn clear_listed(&mut self) {
        self.0.retain(|name| Text::ALL.iter().all(|text| text.attribute() != name));
        self.0.remove(FAILURE_RECORD);
        self.clear_spaces();
    }

    /// All its attributes.
    pub fn attributes(&self) -> &DictionaryAttr {
        &self.0
    }

    /// All its attributes, to change.
    pub fn attributes_mut(&mut self) -> &mut DictionaryAttr {
        &mut self.0
    }

    fn number(&self, ctx: &Context, name: &str) -> Option<u32> {
        unsigned_value(ctx, &**self.0.get(name)?)
    }

    /// What holds for a field in the metadata of this fat pointer. All else is about
    /// the data, and stays with the data pointer.
    pub(super) fn for_field(&self, ctx: &Context, field: Field) -> Self {
        let mut facts = self.clone();
        facts.0.retain(|name| ["llvm.noundef", SPACE, OPENCL_SPACE].contains(&name));
        if let Some(name) = self.0.get_as::<StringAttr>(Text::Name.attribute()) {
            let name = Text::Name.for_field(ctx, name.as_str(), field);
            facts.0.insert(Text::Name.attribute(), StringAttr::new(name));
        }
        if memory_space(ctx, field.ty).is_none() {
            facts.clear_spaces();
            if self.space(ctx).is_some() {
                facts.set_space(ctx, 0);
            }
        }
        facts
    }
}

fn small_number(ctx: &Context, number: u32) -> AttrObj {
    integer_attr(ctx, integer_type(ctx, 32), number.into())
}
