//! Gives the variables of narrowed pointers the types of their new spaces.

use pliron_ptr::effects::{DebugOnly, SpaceCast};
use pliron_ptr::flow::Role;
use pliron_ptr::memory_space;

use super::subprogram::replace_subprogram;
use crate::ir::debug_record::{Argument, Record, RecordKind};
use crate::metadata::debug::{Subprogram, pointer};
use crate::metadata::{Kind, Node, Operand, Store};
use crate::prelude::*;

const POINTER_TAG: u64 = 0x0f;
/// `typedef`, `const`, `volatile` and `restrict`.
const ALIAS_TAGS: [u64; 4] = [0x16, 0x26, 0x35, 0x37];

/// Describes as narrow each pointer variable that is only made generic for the debugger's sake.
pub(in crate::analysis) fn follow_spaces(
    ctx: &mut Context,
    function: Ptr<Operation>,
    target: &Target,
) {
    let Some(subprogram) = Subprogram::of(ctx, function) else { return };
    let mut variables: FxHashMap<Node, Vec<_>> = FxHashMap::default();
    ir::walk(ctx, function, &mut |op| {
        if let Some(record) = Record::of(ctx, op)
            && let Some(&Argument::Node(variable)) = record.arguments.get(1)
        {
            variables.entry(Store::of(ctx).canonical(variable)).or_default().push((op, record));
        }
    });
    let (mut types, mut casts) = (FxHashMap::default(), FxHashSet::default());
    for (variable, records) in variables {
        let Some(space) = common_space(ctx, target, &records) else { continue };
        let Some(ty) =
            narrowed_type(&mut Store::of_mut(ctx), target, variable, subprogram.node, space)
        else {
            continue;
        };
        types.insert(variable, ty);
        for (op, _) in records {
            if let Some(cast) = op.operands(ctx).first().and_then(|&value| cast_behind(ctx, value))
            {
                Operation::replace_operand(op, ctx, 0, cast.operand(ctx, 0));
                casts.insert(cast);
            }
        }
    }
    if !types.is_empty() {
        casts.retain(|cast| !cast.deref(ctx).has_use());
        casts.into_iter().for_each(|cast| Operation::erase(cast, ctx));
        replace_subprogram(ctx, function, subprogram.node, types);
    }
}

fn cast_behind(ctx: &Context, value: Value) -> Option<Ptr<Operation>> {
    value.defining_op().filter(|&op| model::of_op::<SpaceCast>(ctx, op).is_some())
}

/// The one space that all of a variable's values are cast from, if some cast serves nothing else.
fn common_space(
    ctx: &Context,
    target: &Target,
    records: &[(Ptr<Operation>, Record)],
) -> Option<AddressSpace> {
    let (mut common, mut saves_a_cast) = (None, false);
    let space = |value: Value| memory_space(ctx, value.get_type(ctx))?.resolve(target).ok();
    for (_, record) in records {
        let value = match record.arguments[..] {
            _ if record.kind != RecordKind::Value => return None,
            [Argument::Node(_), ..] => continue,
            [Argument::Value(value), ..]
                if value
                    .defining_op()
                    .is_some_and(|op| matches!(Role::of(ctx, op), Role::Undefined)) =>
            {
                continue;
            }
            [Argument::Value(value), _, Argument::Node(how)]
                if Store::of(ctx).operands(how).is_empty() =>
            {
                value
            }
            _ => return None,
        };
        let cast = cast_behind(ctx, value).filter(|_| space(value) == target.generic)?;
        let source = space(cast.operand(ctx, 0))?;
        if *common.get_or_insert(source) != source {
            return None;
        }
        saves_a_cast |= cast
            .deref(ctx)
            .uses()
            .all(|usage| model::of_op::<DebugOnly>(ctx, usage.user_op()).is_some());
    }
    common.filter(|_| saves_a_cast)
}

/// The type of a pointer variable of `subprogram` itself, in `space`.
fn narrowed_type(
    store: &mut Store,
    target: &Target,
    variable: Node,
    subprogram: Node,
    space: AddressSpace,
) -> Option<Node> {
    store.subprogram_around(variable).filter(|&owner| owner == store.canonical(subprogram))?;
    let tag = |node: Node| store.field(node, "tag").number();
    let base = |&ty: &Node| store.field(ty, "baseType").node();
    // Bounded, since the input's types may form a cycle.
    let mut types = std::iter::successors(store.field(variable, "type").node(), base).take(64);
    let pointer = types.find(|&ty| !ALIAS_TAGS.contains(&tag(ty)));
    let mut operands = store.operands(pointer.filter(|&ty| tag(ty) == POINTER_TAG)?).to_vec();
    // The last field is the old space, if the type names one.
    operands.resize(Kind::DerivedType.fields().len() - 1, Operand::Null);
    operands[Kind::DerivedType.position("align")?] = Operand::Null;
    for (position, value) in pointer::fields(target, space) {
        operands[position] = value;
    }
    Some(store.unique(Kind::DerivedType, &operands))
}
