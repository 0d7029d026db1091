//! The ops and attributes of a module that are named metadata or special globals in LLVM IR.

use std::cell::LazyCell;

use pliron::builtin::attributes::IntegerAttr;
use pliron_ptr::symbols::SymbolTable;
use pliron_ptr::verify::{LinkRule, ModuleRule};
use pliron_ptr_syntax::builtin::{SymbolRefAttr, integer_value, string_bytes};
use pliron_ptr_syntax::spec::codec::Plain;

use super::attr::node::{integer, text, tuple};
use crate::analysis::linkage::ModuleFlags;
use crate::ir::constant::is_zero;
use crate::ir::link::Definitions;
use crate::ir::types::pointer;
use crate::metadata::rules::{self, MODULE_FLAGS};
use crate::metadata::{NativeTable, Node, Operand, RecordAttr, Store, named};
use crate::prelude::*;

/// The attributes of a module that hold a string or several, and the list that has a node for each.
pub(crate) const STRING_LISTS: [(&str, &str); 3] = [
    ("llvm.ident", "llvm.ident"),
    ("llvm.commandline", "llvm.commandline"),
    ("llvm.dependent_libraries", "llvm.dependent-libraries"),
];

const FLAG: &str = "mlir.module_flag";

fn all(list: &dyn Attribute, test: fn(&dyn Attribute) -> bool) -> bool {
    list.downcast_ref().is_some_and(|VecAttr(all)| all.iter().all(|one| test(&**one)))
}

fn is_symbol(attr: &dyn Attribute) -> bool {
    attr.downcast_ref().is_some_and(|SymbolRefAttr(path)| path.len() == 1)
}

const SYMBOLS: Plain = Plain(|list| all(list, is_symbol));
const FLAGS: Prop =
    Prop::named("flags", &Plain(|list| all(list, |one| RecordAttr::of(one, FLAG).is_some())))
        .required();
const OPTIONS: Prop =
    Prop::named("options", &Plain(|list| all(list, |one| string_bytes(one).is_some()))).required();
const CTORS: Prop = Prop::named("ctors", &SYMBOLS).required();
const DTORS: Prop = Prop::named("dtors", &SYMBOLS).required();
const PRIORITIES: Prop =
    Prop::named("priorities", &Plain(|list| all(list, |one| one.is::<IntegerAttr>()))).required();
const DATA: Prop =
    Prop::named("data", &Plain(|list| all(list, |one| is_symbol(one) || is_zero(one)))).required();

define_ops! {
    /// Entries of `!llvm.module.flags`.
    ModuleFlagsOp = "ptr_llvm.module_flags" as "llvm.module_flags" => |spec| spec
        .props(&[FLAGS])
        .format("$flags attr-dict");
    /// An entry of `!llvm.linker.options`.
    LinkerOptionsOp = "ptr_llvm.linker_options" as "llvm.linker_options" => |spec| spec
        .props(&[OPTIONS])
        .format("$options attr-dict");
    /// Entries of `@llvm.global_ctors`.
    GlobalCtorsOp = "ptr_llvm.global_ctors" as "llvm.mlir.global_ctors" => |spec| structors(spec)
        .props(&[CTORS, PRIORITIES, DATA])
        .format("ctors = $ctors, priorities = $priorities, data = $data attr-dict");
    /// Entries of `@llvm.global_dtors`.
    GlobalDtorsOp = "ptr_llvm.global_dtors" as "llvm.mlir.global_dtors" => |spec| structors(spec)
        .props(&[DTORS, PRIORITIES, DATA])
        .format("dtors = $dtors, priorities = $priorities, data = $data attr-dict");
}

attach!(ModuleFlagsOp => ModuleFlags(|ctx, op| {
    named_nodes(ctx, op).and_then(|(_, nodes)| nodes.ok()).unwrap_or_default()
}));
attach!(ModuleFlagsOp => ModuleRule(verify_module));
attach!(GlobalCtorsOp => LinkRule(verify_structors));

/// Checks the functions and data that the lists of constructors and destructors name.
fn verify_structors(ctx: &Context, module: ModuleOp, env: &Env) -> Vec<Diagnostic> {
    let root = module.get_operation();
    let definitions = LazyCell::new(|| Definitions::new(ctx, env, SymbolTable::of(ctx, root)));
    let check = |op| {
        let code = env.target.layout().program_space();
        for (prop, space) in [(CTORS, code), (DTORS, code), (DATA, <_>::default())] {
            for value in elements(ctx, op, &prop) {
                definitions.check_constant(&*value, Some(pointer(ctx, space)))?;
            }
        }
        Ok(())
    };
    let items = root.entry(ctx, 0).into_iter().flat_map(|body| body.iter(ctx));
    let lists = items.filter(|&op| is_structor_list(ctx, op));
    lists.filter_map(|op| Some(op.locate(ctx, check(op).err()?))).collect()
}

/// Checks what the module's attributes and ops add to its named metadata.
fn verify_module(ctx: &Context, module: ModuleOp) -> Result<()> {
    let (root, mut flags, mut last) = (module.get_operation(), Vec::new(), None);
    for (name, _) in STRING_LISTS {
        strings(ctx, root, name).map_err(|problem| root.locate(ctx, problem))?;
    }
    for op in ir::blocks(ctx, root).into_iter().flat_map(|body| body.deref(ctx).iter(ctx)) {
        if let Some((MODULE_FLAGS, nodes)) = named_nodes(ctx, op) {
            flags.extend(nodes.map_err(|problem| op.locate(ctx, problem))?);
            last = Some(op);
        }
    }
    let Some(last) = last else { return Ok(()) };
    // The metadata's own verifier reports lists that are malformed.
    let native = NativeTable::of(ctx, module).and_then(|table| table.named(ctx, module));
    for (name, nodes) in [native, named(ctx, module)].into_iter().flatten().flatten() {
        if name == MODULE_FLAGS {
            flags.extend(nodes);
        }
    }
    rules::module_flags(&Store::of(ctx), &flags).map_err(|problem| last.locate(ctx, problem))
}

/// The global that the entries of each kind of op go to, and the property with their functions.
pub(crate) const STRUCTORS: [(&str, Prop); 2] =
    [("llvm.global_ctors", CTORS), ("llvm.global_dtors", DTORS)];

const fn structors(spec: OpSpec) -> OpSpec {
    spec.verifier(|ctx, op| {
        let [ctors, dtors, priorities, data] =
            [CTORS, DTORS, PRIORITIES, DATA].map(|prop| elements(ctx, op, &prop).len());
        let fits = [priorities, data] == [ctors + dtors; 2];
        ensure!(fits, "needs a priority and a datum for each function");
        Ok(())
    })
}

fn elements(ctx: &Context, op: Ptr<Operation>, prop: &Prop) -> Vec<AttrObj> {
    prop.get(ctx, op).map(|VecAttr(all)| all).unwrap_or_default()
}

pub(crate) fn is_structor_list(ctx: &Context, op: Ptr<Operation>) -> bool {
    Operation::is_op::<GlobalCtorsOp>(op, ctx) || Operation::is_op::<GlobalDtorsOp>(op, ctx)
}

/// The priority, function and datum of each entry of an op that has the property `functions`.
pub(crate) fn entries(ctx: &Context, op: Ptr<Operation>, functions: &Prop) -> Vec<[AttrObj; 3]> {
    let [priorities, functions, data] =
        [&PRIORITIES, functions, &DATA].map(|prop| elements(ctx, op, prop).into_iter());
    priorities.zip(functions).zip(data).map(|((a, b), c)| [a, b, c]).collect()
}

/// The list that an op adds to, and the nodes that it adds; nothing if it is no such op.
pub(crate) fn named_nodes(
    ctx: &Context,
    op: Ptr<Operation>,
) -> Option<(&'static str, Result<Vec<Node>>)> {
    if Operation::is_op::<LinkerOptionsOp>(op, ctx) {
        let options = Store::of_mut(ctx).node(ctx, &*OPTIONS.get_any(ctx, op)?);
        return Some(("llvm.linker.options", options.map(|node| vec![node])));
    }
    Operation::is_op::<ModuleFlagsOp>(op, ctx).then(|| {
        let flags = elements(ctx, op, &FLAGS);
        let records = flags.iter().filter_map(|one| RecordAttr::of(&**one, FLAG));
        (MODULE_FLAGS, records.map(|one| flag(ctx, one)).collect())
    })
}

fn flag(ctx: &Context, flag: &RecordAttr) -> Result<Node> {
    let behavior = flag.number("behavior").expect("the field is required");
    let key = text(ctx, flag.bytes("key").unwrap_or_default());
    let value = flag.attribute("value").expect("the field is required");
    let value = match integer_value(ctx, value) {
        Some(number) if i32::try_from(number).is_ok() => integer(32, number),
        _ => flag_value(ctx, value)?,
    };
    Ok(tuple(ctx, &[integer(32, behavior), key, value]))
}

fn flag_value(ctx: &Context, value: &dyn Attribute) -> Result<Operand> {
    if let Some(record) = value.downcast_ref::<RecordAttr>() {
        record.node(ctx).map(Operand::Node)
    } else if let Some(VecAttr(all)) = value.downcast_ref() {
        let operands = all.iter().map(|one| flag_value(ctx, &**one));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        // The linker appends to such a list in place.
        Ok(Store::of_mut(ctx).distinct_tuple(&operands).into())
    } else {
        Store::of_mut(ctx).operand(ctx, value)
    }
}

/// A node for each string of the module's attribute `name`, if it has that.
pub(crate) fn strings(ctx: &Context, module: Ptr<Operation>, name: &str) -> Result<Vec<Node>> {
    let Some(value) = ir::attribute(ctx, module, name) else { return Ok(Vec::new()) };
    let all = value.downcast_ref().map_or(std::slice::from_ref(&*value), |VecAttr(all)| all);
    let node = |one: &AttrObj| Some(tuple(ctx, &[text(ctx, string_bytes(&**one)?)]));
    let nodes = all.iter().map(node).collect::<Option<_>>();
    nodes.ok_or_else(|| error!("`{name}` must be a string, or an array of them"))
}
