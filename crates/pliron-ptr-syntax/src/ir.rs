//! Short ways to look at and walk pliron's IR.

use core::any::{Any, TypeId};
use core::cell::Ref;
use core::ops::Range;

use pliron::attribute::AttributeDict;
use pliron::builtin::attributes::OperandSegmentSizesAttr;
use pliron::builtin::op_interfaces::ATTR_KEY_OPERAND_SEGMENT_SIZES;
use pliron::op::{OpInterfaceMarker, op_impls};
use pliron::r#type::Type;

use crate::prelude::*;

pliron::dict_key!(
    /// Holds an op's [`attributes`].
    ATTRIBUTES_KEY,
    "ptr_attributes"
);

/// A few values, without an allocation.
pub type Values = SmallVec<[Value; 4]>;

/// The Rust type of an op.
pub fn kind(ctx: &Context, op: Ptr<Operation>) -> TypeId {
    (Operation::get_op_dyn(op, ctx).op_ref() as &dyn Any).type_id()
}

/// Whether an op implements the pliron interface `I`.
pub fn implements<I: ?Sized + OpInterfaceMarker + 'static>(
    ctx: &Context,
    op: Ptr<Operation>,
) -> bool {
    op_impls::<I>(Operation::get_op_dyn(op, ctx).op_ref())
}

/// The op that gives `value`, if it is a `T`.
pub fn made_by<T: Op>(ctx: &Context, value: Value) -> Option<Ptr<Operation>> {
    value.defining_op().filter(|&op| Operation::is_op::<T>(op, ctx))
}

/// `ty` as the concrete type `T`.
pub fn downcast<T: Type>(ctx: &Context, ty: TypeHandle) -> Option<Ref<'_, T>> {
    Ref::filter_map(ty.deref(ctx), |ty| (ty as &dyn Any).downcast_ref()).ok()
}

/// Whether `ty` is the concrete type `T`.
pub fn is<T: Type>(ctx: &Context, ty: TypeHandle) -> bool {
    (&*ty.deref(ctx) as &dyn Any).is::<T>()
}

/// The type of a value. For an op's only result, this is quicker than [`Typed::get_type`].
#[inline]
pub fn type_of(ctx: &Context, value: Value) -> TypeHandle {
    match value.defining_op().map(|op| op.deref(ctx)) {
        Some(op) if op.get_num_results() == 1 => op.get_type(0),
        _ => value.get_type(ctx),
    }
}

/// The types of some values.
pub fn types_of(ctx: &Context, values: &[Value]) -> Vec<TypeHandle> {
    values.iter().map(|&value| type_of(ctx, value)).collect()
}

/// Reads an op without holding a borrow of it. Indices must exist, as they do in verified IR.
pub trait OpExt: Copy {
    /// One operand.
    fn operand(self, ctx: &Context, index: usize) -> Value;
    /// The type of one operand.
    fn operand_type(self, ctx: &Context, index: usize) -> TypeHandle;
    /// All operands.
    fn operands(self, ctx: &Context) -> Values;
    /// The operands in a range.
    fn operands_in(self, ctx: &Context, range: Range<usize>) -> Values;
    /// The first result.
    fn result(self, ctx: &Context) -> Value;
    /// The type of the first result.
    fn result_type(self, ctx: &Context) -> TypeHandle;
    /// All results.
    fn results(self, ctx: &Context) -> Values;
    /// The entry block of a region, if the op has that region and it is not empty.
    fn entry(self, ctx: &Context, region: usize) -> Option<Ptr<BasicBlock>>;
    /// `diagnostic`, placed at the op unless it has a place.
    fn locate(self, ctx: &Context, diagnostic: Diagnostic) -> Diagnostic;
    /// Like [`locate`](Self::locate), with the op's name in front of the message.
    fn blame(self, ctx: &Context, diagnostic: Diagnostic) -> Diagnostic;
}

impl OpExt for Ptr<Operation> {
    fn operand(self, ctx: &Context, index: usize) -> Value {
        self.deref(ctx).get_operand(index)
    }
    fn operand_type(self, ctx: &Context, index: usize) -> TypeHandle {
        type_of(ctx, self.operand(ctx, index))
    }
    fn operands(self, ctx: &Context) -> Values {
        gather(self.deref(ctx).operands())
    }
    fn operands_in(self, ctx: &Context, range: Range<usize>) -> Values {
        let op = self.deref(ctx);
        gather(range.map(|index| op.get_operand(index)))
    }
    fn result(self, ctx: &Context) -> Value {
        self.deref(ctx).get_result(0)
    }
    fn result_type(self, ctx: &Context) -> TypeHandle {
        self.deref(ctx).get_type(0)
    }
    fn results(self, ctx: &Context) -> Values {
        gather(self.deref(ctx).results())
    }
    fn entry(self, ctx: &Context, region: usize) -> Option<Ptr<BasicBlock>> {
        self.deref(ctx).regions().nth(region)?.deref(ctx).get_head()
    }
    fn locate(self, ctx: &Context, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.deref(ctx).loc())
    }
    fn blame(self, ctx: &Context, diagnostic: Diagnostic) -> Diagnostic {
        self.locate(ctx, diagnostic.about(format_args!("'{}' op", crate::spec::name_of(ctx, self))))
    }
}

/// The arguments of a block.
pub fn arguments(ctx: &Context, block: Ptr<BasicBlock>) -> Values {
    gather(block.deref(ctx).arguments())
}

/// For one or two values, `collect` spends more on making room than on them.
#[inline]
fn gather(values: impl Iterator<Item = Value>) -> Values {
    let mut all = Values::new();
    values.for_each(|value| all.push(value));
    all
}

/// The attributes of an op that go by their MLIR names: all that are not among its own fields.
pub fn attributes(ctx: &Context, op: Ptr<Operation>) -> Option<Ref<'_, DictionaryAttr>> {
    Ref::filter_map(op.deref(ctx), |op| named(&op.attributes)).ok()
}

/// An op has so few fields that comparing keys is quicker than hashing one.
#[inline]
pub(crate) fn field<'a>(fields: &'a AttributeDict, key: &Identifier) -> Option<&'a AttrObj> {
    if fields.0.is_empty() {
        return None;
    }
    let key: &str = key.as_ref();
    let is_key = |own: &str| core::ptr::eq(own, key) || own == key;
    fields.0.iter().find_map(|(own, value)| is_key(own.as_ref()).then_some(value))
}

#[inline]
pub(crate) fn named(fields: &AttributeDict) -> Option<&DictionaryAttr> {
    (&**field(fields, &ATTRIBUTES_KEY)? as &dyn Any).downcast_ref()
}

/// One of an op's [`attributes`].
pub fn attribute<'c>(ctx: &'c Context, op: Ptr<Operation>, name: &str) -> Option<Ref<'c, AttrObj>> {
    Ref::filter_map(attributes(ctx, op)?, |all| all.get(name)).ok()
}

/// Changes an op's [`attributes`]. `edit` must not look at the op.
pub fn edit_attributes<R>(
    ctx: &Context,
    op: Ptr<Operation>,
    edit: impl FnOnce(&mut DictionaryAttr) -> R,
) -> R {
    edit_named(&mut op.deref_mut(ctx).attributes, edit)
}

pub(crate) fn edit_named<R>(
    fields: &mut AttributeDict,
    edit: impl FnOnce(&mut DictionaryAttr) -> R,
) -> R {
    let stored = fields.get_mut::<DictionaryAttr>(&ATTRIBUTES_KEY);
    let was_stored = stored.is_some();
    let mut fresh = DictionaryAttr::default();
    let named = stored.unwrap_or(&mut fresh);
    let result = edit(named);
    match (was_stored, named.is_empty()) {
        (true, true) => drop(fields.0.remove(&ATTRIBUTES_KEY)),
        (false, false) => fields.set(ATTRIBUTES_KEY.clone(), fresh),
        _ => {}
    }
    result
}

/// The operands that a terminator passes to each of its successors.
pub fn successor_operands(ctx: &Context, op: Ptr<Operation>) -> SmallVec<[Range<usize>; 2]> {
    let op = op.deref(ctx);
    let successors = op.get_num_successors();
    let Some(OperandSegmentSizesAttr(sizes)) = op.attributes.get(&ATTR_KEY_OPERAND_SEGMENT_SIZES)
    else {
        return core::iter::repeat_n(0..op.get_num_operands(), successors).collect();
    };
    ranges(sizes.iter().copied()).skip(sizes.len().saturating_sub(successors)).collect()
}

/// Consecutive ranges of the given lengths.
pub(crate) fn ranges(lengths: impl Iterator<Item = u32>) -> impl Iterator<Item = Range<usize>> {
    lengths.scan(0, |start, length| {
        let range = *start..*start + length as usize;
        *start = range.end;
        Some(range)
    })
}

/// The blocks of all of an op's regions.
pub fn blocks(ctx: &Context, op: Ptr<Operation>) -> Vec<Ptr<BasicBlock>> {
    op.deref(ctx).regions().flat_map(|region| region.iter(ctx)).collect()
}

/// The ops directly inside `op`.
pub fn children(ctx: &Context, op: Ptr<Operation>) -> Vec<Ptr<Operation>> {
    blocks(ctx, op).into_iter().flat_map(|block| block.iter(ctx)).collect()
}

/// Calls `visit` on every op nested in `root`, each before those nested in it.
pub fn walk(ctx: &Context, root: Ptr<Operation>, visit: &mut impl FnMut(Ptr<Operation>)) {
    for block in blocks(ctx, root) {
        for op in block.iter(ctx) {
            visit(op);
            if op.deref(ctx).num_regions() > 0 {
                walk(ctx, op, visit);
            }
        }
    }
}

/// The ops that [`walk`] visits, for a caller that changes them as it goes.
pub fn nested(ctx: &Context, root: Ptr<Operation>) -> Vec<Ptr<Operation>> {
    let mut ops = Vec::new();
    walk(ctx, root, &mut |op| ops.push(op));
    ops
}

/// Like [`walk`], but each op comes after those nested in it, and `visit` may replace it.
/// What `visit` inserts before the op or straight after it is not visited.
pub fn rewrite(
    ctx: &mut Context,
    root: Ptr<Operation>,
    visit: &mut impl FnMut(&mut Context, Ptr<Operation>) -> Result<()>,
) -> Result<()> {
    for block in blocks(ctx, root) {
        let mut next = block.deref(ctx).get_head();
        while let Some(op) = next {
            next = op.deref(ctx).get_next();
            if op.deref(ctx).num_regions() > 0 {
                rewrite(ctx, op, visit)?;
            }
            visit(ctx, op)?;
        }
    }
    Ok(())
}

/// Gives the uses of each result of `op` to the value in the same position, and erases `op`.
pub fn replace(ctx: &mut Context, op: Ptr<Operation>, values: &[Value]) {
    for (result, value) in op.results(ctx).iter().zip(values) {
        result.replace_all_uses_with(ctx, value);
    }
    Operation::erase(op, ctx);
}
