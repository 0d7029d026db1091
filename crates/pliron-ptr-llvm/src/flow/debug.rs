//! Keeps debug info true when a function is cloned or its pointers change space.

use pliron::attribute::{AttrObj, Attribute};
use pliron::builtin::attributes::VecAttr;
use pliron::context::{Context, Ptr};
use pliron::location::Location;
use pliron::operation::Operation;
use pliron::r#type::Typed;
use pliron::value::Value;
use pliron_ptr::effects::{DebugOnly, SpaceCast};
use pliron_ptr::flow::{Forget, Mentions, Role};
use pliron_ptr::memory_space;
use pliron_ptr::space::AddressSpace;
use pliron_ptr::target::Target;
use pliron_ptr_syntax::builtin::{DictionaryAttr, SymbolRefAttr};
use pliron_ptr_syntax::ir::{self, OpExt};
use pliron_ptr_syntax::location::{ARGUMENT_LOCATIONS_KEY, ArgumentLocationsAttr};
use pliron_ptr_syntax::{attach, model};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::debug::{
    Argument, DbgDeclareOp, DbgRecordOp, DbgValueOp, LocalCopy, Record, RecordKind, Subprogram,
};
use crate::metadata::{Kind, Node, NodeAttr, Operand, Store};
use crate::mlir::attr::record::RecordAttr;

attach! {
    DbgValueOp | DbgDeclareOp | DbgRecordOp => Forget(forget),
    // The metadata that gives a function a meaning, such as `!nvvm.annotations`, names it directly.
    NodeAttr => Mentions(|ctx, attr, mention| {
        let store = Store::of(ctx);
        for operand in NodeAttr::node_of(attr).map_or(&[][..], |node| store.operands(node)) {
            let Operand::Constant(constant) = *operand else { continue };
            let constant = &**store.attribute(constant);
            constant.downcast_ref().into_iter().for_each(|SymbolRefAttr(path)| path.iter().for_each(&mut *mention));
            super::symbols_in(constant, mention);
        }
    }),
}

const POINTER_TAG: u64 = 0x0f;
/// `typedef`, `const`, `volatile` and `restrict`.
const ALIAS_TAGS: [u64; 4] = [0x16, 0x26, 0x35, 0x37];

fn replace(ctx: &mut Context, op: Ptr<Operation>, record: &Record) {
    let (new, location) = (record.build(ctx), op.deref(ctx).loc().clone());
    new.deref_mut(ctx).set_loc(location);
    new.insert_before(ctx, op);
    Operation::erase(op, ctx);
}

fn forget(ctx: &mut Context, op: Ptr<Operation>, value: Value) {
    let Some(mut record) = Record::of(ctx, op) else { return };
    for argument in &mut record.arguments {
        if *argument == Argument::Value(value)
            || matches!(argument, Argument::List(list) if list.contains(&value))
        {
            *argument = Argument::Node(Store::of_mut(ctx).tuple(&[]));
        }
    }
    replace(ctx, op, &record);
}

/// Describes as narrow each pointer variable that is only made generic for the debugger's sake.
pub(super) fn follow_spaces(ctx: &mut Context, function: Ptr<Operation>, target: &Target) {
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
        renew(ctx, function, types);
        if let Some(heir) = Subprogram::of(ctx, function) {
            Store::of_mut(ctx).move_statics(subprogram.node, heir.node);
        }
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
        (*common.get_or_insert(source) == source).then_some(())?;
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
    // Bounded, since the input's scopes and types may form a cycle.
    let chain = |store: &Store, first, field| {
        let next = |&node: &Node| store.field(node, field).node();
        std::iter::successors(first, next)
            .take(64)
            .map(|node| store.canonical(node))
            .collect::<Vec<_>>()
    };
    let owner = chain(store, Some(variable), "scope")
        .into_iter()
        .find(|&scope| store.kind(scope) == Some(Kind::Subprogram));
    owner.filter(|&owner| owner == store.canonical(subprogram))?;
    let tag = |node: Node| store.field(node, "tag").number();
    let pointer = chain(store, store.field(variable, "type").node(), "baseType")
        .into_iter()
        .find(|&ty| !ALIAS_TAGS.contains(&tag(ty)));
    let pointer = pointer.filter(|&ty| tag(ty) == POINTER_TAG)?;
    let layout = target.layout().pointer(space);
    let class = target
        .space(space)
        .and_then(|info| info.dwarf)
        .map_or(Operand::Null, |class| Operand::Number(class.into()));
    let mut operands = store.operands(pointer).to_vec();
    // The last field is the old space, if the type names one.
    operands.resize(Kind::DerivedType.fields().len() - 1, Operand::Null);
    for (name, value) in [
        ("size", Operand::Number(layout.width.into())),
        ("align", Operand::Null),
        ("dwarfAddressSpace", class),
    ] {
        operands[Kind::DerivedType.position(name)?] = value;
    }
    Some(store.unique(Kind::DerivedType, &operands))
}

/// Gives a function a subprogram of its own, in which the variables in `types` have those types.
pub(super) fn renew(ctx: &Context, function: Ptr<Operation>, types: FxHashMap<Node, Node>) {
    let Some(subprogram) = Subprogram::of(ctx, function) else { return };
    let symbol = crate::dialect::symbol::link_name(ctx, function);
    let mut copy = LocalCopy::with_types(&mut Store::of_mut(ctx), subprogram.node, &symbol, types);
    each_node(ctx, function, &mut |node| *node = copy.of(&mut Store::of_mut(ctx), *node));
}

/// Calls `visit` on each node that a function, its blocks or its ops refer to directly.
fn each_node(ctx: &Context, function: Ptr<Operation>, visit: &mut dyn FnMut(&mut Node)) {
    let mut in_op = |op: Ptr<Operation>| {
        let mut location = op.deref(ctx).loc().clone();
        in_location(&mut location, visit);
        op.deref_mut(ctx).set_loc(location);
        ir::edit_attributes(ctx, op, |all| in_dictionary(all, visit));
        for block in ir::blocks(ctx, op) {
            if let Some(ArgumentLocationsAttr(locations)) =
                block.deref_mut(ctx).attributes.get_mut(&ARGUMENT_LOCATIONS_KEY)
            {
                locations.iter_mut().for_each(|location| in_location(location, visit));
            }
        }
    };
    let mut ops = vec![function];
    ir::walk(ctx, function, &mut |op| ops.push(op));
    ops.into_iter().for_each(&mut in_op);
}

fn in_location(location: &mut Location, visit: &mut dyn FnMut(&mut Node)) {
    match location {
        Location::Fused { metadata, locations } => {
            metadata.iter_mut().for_each(|attr| in_attribute(&mut **attr, visit));
            locations.iter_mut().for_each(|part| in_location(part, visit));
        }
        Location::Named { child_loc, .. } => in_location(child_loc, visit),
        Location::CallSite { callee, caller } => {
            [callee, caller].into_iter().for_each(|part| in_location(part, visit))
        }
        Location::SrcPos { .. } | Location::Unknown => {}
    }
}

fn in_dictionary(entries: &mut DictionaryAttr, visit: &mut dyn FnMut(&mut Node)) {
    let copies: Vec<(String, AttrObj)> =
        entries.iter().map(|(name, value)| (name.to_owned(), value.clone())).collect();
    for (name, mut value) in copies {
        in_attribute(&mut *value, visit);
        entries.insert(name, value);
    }
}

fn in_attribute(attr: &mut dyn Attribute, visit: &mut dyn FnMut(&mut Node)) {
    if let Some(NodeAttr(node)) = attr.downcast_mut() {
        visit(node);
    } else if let Some(VecAttr(elements)) = attr.downcast_mut() {
        elements.iter_mut().for_each(|element| in_attribute(&mut **element, visit));
    } else if let Some(entries) = attr.downcast_mut() {
        in_dictionary(entries, visit);
    } else if let Some(record) = attr.downcast_mut::<RecordAttr>() {
        let changed = record.map_locations(&mut |location| {
            let mut location = location.clone();
            in_location(&mut location, visit);
            Ok(location)
        });
        *record = changed.expect("it has the shape of one that was made");
    }
}
