//! Builds an op from its spec.

use core::any::TypeId;

use pliron::attribute::AttributeDict;
use pliron::builtin::attributes::OperandSegmentSizesAttr;
use pliron::builtin::op_interfaces::ATTR_KEY_OPERAND_SEGMENT_SIZES;
use pliron::builtin::types::UnitType;
use pliron::region::Region;

use super::family::MEMBER_KEY;
use super::op::ResultType;
use super::prop::Presence;
use super::{OpSpec, Prop, check};
use crate::prelude::*;

/// The parts of an op that is not built yet. Both the parser and typed constructors fill one in.
///
/// Operand groups and successors are added in the order of the op's [`OpSpec`].
#[derive(Debug)]
pub struct OpBuilder {
    pub(crate) spec: &'static OpSpec,
    pub(crate) operands: Vec<Value>,
    pub(crate) segments: SmallVec<[u32; 4]>,
    pub(crate) results: Vec<TypeHandle>,
    pub(crate) successors: Vec<Ptr<BasicBlock>>,
    pub(crate) regions: Vec<Ptr<Region>>,
    pub(crate) fields: AttributeDict,
}

pub(super) fn spec_of<T: Op>() -> &'static OpSpec {
    model::of(TypeId::of::<T>()).expect("an op that is built from its spec has one attached")
}

/// An empty vector's first growth is slow, and almost every op would pay for it twice.
#[inline]
pub(crate) fn append<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    for item in items {
        if list.capacity() == 0 {
            *list = Vec::with_capacity(4);
        }
        list.push(item);
    }
}

impl OpBuilder {
    /// Starts an op of type `T`.
    ///
    /// # Panics
    /// If `T` has no [`OpSpec`].
    pub fn new<T: Op>() -> Self {
        Self::from_spec(spec_of::<T>())
    }

    /// Starts an op from its spec.
    pub fn from_spec(spec: &'static OpSpec) -> Self {
        Self {
            spec,
            operands: Vec::new(),
            segments: SmallVec::new(),
            results: Vec::new(),
            successors: Vec::new(),
            regions: Vec::new(),
            fields: AttributeDict::default(),
        }
    }

    /// Builds a `T` instead, from the same parts. See [`OpSpec::variant`].
    pub fn become_variant<T: Op>(&mut self) {
        self.spec = spec_of::<T>();
    }

    /// Adds a group of one operand for each value.
    pub fn operands(&mut self, values: &[Value]) -> &mut Self {
        values.iter().for_each(|_| self.segments.push(1));
        append(&mut self.operands, values.iter().copied());
        self
    }

    /// Adds one group of operands.
    pub fn group(&mut self, values: &[Value]) -> &mut Self {
        self.segments.push(values.len() as u32);
        append(&mut self.operands, values.iter().copied());
        self
    }

    /// The number of operands in each group so far.
    pub fn group_sizes(&self) -> &[u32] {
        &self.segments
    }

    /// Divides the operands into other groups, for an op whose generic form has more than its spec.
    pub fn regroup(&mut self, sizes: &[u32]) {
        self.segments = sizes.into();
    }

    /// Adds a successor with its operands.
    pub fn successor(&mut self, block: Ptr<BasicBlock>, values: &[Value]) -> &mut Self {
        self.successors.push(block);
        self.group(values)
    }

    /// Adds results. Without any, they get the types that the spec implies.
    pub fn results(&mut self, types: &[TypeHandle]) -> &mut Self {
        append(&mut self.results, types.iter().copied());
        self
    }

    /// Sets a property.
    pub fn set(&mut self, ctx: &Context, prop: &Prop, value: impl Into<AttrObj>) -> &mut Self {
        prop.write(ctx, &mut self.fields, Some(value.into()));
        self
    }

    /// Sets a property if there is a value for it.
    pub fn set_some(
        &mut self,
        ctx: &Context,
        prop: &Prop,
        value: Option<impl Into<AttrObj>>,
    ) -> &mut Self {
        match value {
            Some(value) => self.set(ctx, prop, value),
            None => self,
        }
    }

    /// A property that was set, if it is a `T`.
    pub fn get<T: Attribute + Clone>(&self, ctx: &Context, prop: &Prop) -> Option<T> {
        prop.read(ctx, &self.fields, |value| value.downcast_ref().cloned())?
    }

    /// The fields so far, for one that is no property.
    pub fn fields(&mut self) -> &mut AttributeDict {
        &mut self.fields
    }

    /// Changes the [named attributes](ir::attributes).
    pub fn edit_attributes<R>(&mut self, edit: impl FnOnce(&mut DictionaryAttr) -> R) -> R {
        ir::edit_named(&mut self.fields, edit)
    }

    /// Adds attributes in their generic form. Those that are properties become fields.
    pub fn attributes(&mut self, ctx: &Context, mut attributes: DictionaryAttr) -> Result<()> {
        for prop in self.spec.props {
            if let Some(generic) = attributes.remove(prop.name()) {
                let stored = prop
                    .codec
                    .import(ctx, generic.clone())
                    .ok_or_else(|| prop.invalid(ctx, &*generic))?;
                self.set(ctx, prop, stored);
            }
        }
        self.edit_attributes(|named| named.merge(attributes));
        Ok(())
    }

    /// The types of the operands so far.
    pub fn operand_types(&self, ctx: &Context) -> Vec<TypeHandle> {
        ir::types_of(ctx, &self.operands)
    }

    /// The types of the results so far.
    pub fn result_types(&self) -> &[TypeHandle] {
        &self.results
    }

    /// The regions that were read so far.
    pub fn regions(&self) -> &[Ptr<Region>] {
        &self.regions
    }

    /// The [`regions`](Self::regions), for a form that has them in another order than the op.
    pub fn regions_mut(&mut self) -> &mut [Ptr<Region>] {
        &mut self.regions
    }

    /// Builds the op, outside any block and with empty regions.
    ///
    /// If the parts do not fit the spec, the op is built all the same and fails to verify.
    pub fn build(&mut self, ctx: &mut Context) -> Ptr<Operation> {
        self.finish(ctx).0
    }

    /// [`build`](Self::build), as the op's own type.
    pub fn build_as<T: Op>(&mut self, ctx: &mut Context) -> T {
        Operation::get_op(self.build(ctx), ctx).expect("the builder was started for this op")
    }

    /// The op, and the reason if the types of its results could not be worked out.
    pub(crate) fn finish(&mut self, ctx: &mut Context) -> (Ptr<Operation>, Result<()>) {
        let Self { spec, operands, segments, mut results, successors, regions, mut fields } =
            core::mem::replace(self, Self::from_spec(self.spec));
        for prop in spec.props.iter().filter(|prop| prop.presence != Presence::Optional) {
            if prop.raw(&fields).is_none() {
                prop.write(ctx, &mut fields, prop.codec.default());
            }
        }
        if spec.is_in_family {
            fields.set(MEMBER_KEY.clone(), StringAttr::from(spec.name));
        }
        if spec.stores_segments() {
            fields.set(
                ATTR_KEY_OPERAND_SEGMENT_SIZES.clone(),
                OperandSegmentSizesAttr(segments.to_vec()),
            );
        }
        let mut unknown = false;
        if results.is_empty() {
            append(
                &mut results,
                spec.results.iter().filter(|result| !result.many).map(|result| match result.ty {
                    ResultType::Like(operand) if operand < operands.len() => {
                        ir::type_of(ctx, operands[operand])
                    }
                    _ => {
                        unknown = true;
                        UnitType::get(ctx).into()
                    }
                }),
            );
        }
        let empty_regions =
            if regions.is_empty() && !spec.omits_empty_region { spec.regions } else { 0 };
        let op =
            Operation::new(ctx, (spec.identity)(), results, operands, successors, empty_regions);
        op.deref_mut(ctx).attributes = fields;
        for region in regions {
            if !spec.omits_empty_region || region.deref(ctx).get_head().is_some() {
                Region::move_to_op(region, op, ctx);
            }
        }
        (op, if unknown { infer_results(ctx, spec, op) } else { Ok(()) })
    }
}

fn infer_results(ctx: &Context, spec: &OpSpec, op: Ptr<Operation>) -> Result<()> {
    check::inputs(ctx, spec, op)?;
    for (position, result) in spec.results.iter().enumerate() {
        if let Some(ty) = result.implied_type(ctx, op)? {
            let value = op.deref(ctx).get_result(position);
            value.set_type(ctx, ty);
        }
    }
    Ok(())
}
