//! Makes one module of the device code, and leaves the host's out.
//!
//! Each `gpu.module` is a symbol table of its own, so a name may stand in several. Declarations that
//! agree become one. A definition whose name another module also has gets its module's in front.

use pliron::builtin::op_interfaces::ATTR_KEY_SYM_NAME;
use pliron_ptr::pass;
use pliron_ptr::symbols::{self, Linkable, SymbolTable};
use pliron_ptr::target::TargetChoice;
use pliron_ptr::{device, fat};
use pliron_ptr_syntax::builtin::{MODULE_KIND, SymbolRefAttr};

use super::module::{HANDLER, TARGETS};
use crate::prelude::*;

/// `--extract-gpu-modules`, the first step of each back end's output.
pub const EXTRACT: Pass = Pass::new(
    "extract-gpu-modules",
    "Replace host code and its `gpu.module`s by the device code in them",
    Work::Container(extract),
);

const ONE_AT_A_TIME: &str = "compile one `gpu.module` at a time, with `--gpu-module NAME`";

type Renames = FxHashMap<Identifier, Identifier>;

fn name_of(ctx: &Context, module: ModuleOp) -> Identifier {
    symbol::defined_by(ctx, module.get_operation()).expect("a module has a name")
}

/// Leaves only the `gpu.module` called `name` in `root`, with the `spirv.module` that MLIR may have
/// made of it. `root` need not be verified.
pub fn select(ctx: &mut Context, root: ModuleOp, name: &str) -> Result<()> {
    let (whole, modules) = (root.get_operation(), device::modules(ctx, root));
    let wanted = symbol::escape(name.strip_prefix('@').unwrap_or(name));
    let is_wanted = |op: &Ptr<Operation>| symbol::defined_by(ctx, *op).as_ref() == Some(&wanted);
    let ops: Vec<_> = modules.iter().map(Op::get_operation).collect();
    let mut chosen: Vec<_> = ops.iter().copied().filter(is_wanted).collect();
    let (Some(body), false) = (whole.entry(ctx, 0), chosen.is_empty()) else {
        let names = ops.iter().filter_map(|&op| symbol::defined_by(ctx, op));
        let names: Vec<_> = names.map(|name| symbol::show(&name)).collect();
        let help = match names.join(", ") {
            names if names.is_empty() => "the input has none".to_owned(),
            names => format!("the input has {names}"),
        };
        let name = symbol::show(&wanted);
        let error = error!("no `gpu.module` is called {name}").of_kind(ErrorKind::Undefined(name));
        return Err(whole.locate(ctx, error.with_help(help)));
    };
    let converted = symbol::escape([&b"__spv__"[..], &*symbol::unescape(&wanted)].concat());
    chosen.extend(SymbolTable::of(ctx, whole).get(&converted).filter(|op| !ops.contains(op)));
    // Ops that are not verified may be used anywhere, so they cannot be erased.
    chosen.iter().for_each(|op| op.unlink(ctx));
    ir::children(ctx, whole).into_iter().for_each(|op| op.unlink(ctx));
    chosen.iter().for_each(|op| op.insert_at_back(body, ctx));
    Ok(())
}

/// Erases all that `root` holds, and its attributes but the target's, and gives it `ops` instead.
pub fn replace_contents(ctx: &mut Context, root: ModuleOp, ops: &[Ptr<Operation>]) {
    let whole = root.get_operation();
    let body = whole.entry(ctx, 0).expect("a verified module has a block");
    ops.iter().for_each(|op| op.unlink(ctx));
    let rest = ir::children(ctx, whole);
    rest.iter().for_each(|&op| Operation::drop_all_uses(op, ctx));
    rest.into_iter().for_each(|op| Operation::erase(op, ctx));
    ops.iter().for_each(|op| op.insert_at_back(body, ctx));
    ir::edit_attributes(ctx, whole, |all| {
        all.retain(|name| TargetChoice::ATTRIBUTES.contains(&name))
    });
}

fn extract(ctx: &mut Context, root: ModuleOp, env: &Env) -> Result<()> {
    let (whole, modules) = (root.get_operation(), device::modules(ctx, root));
    let Some(first) = modules.first() else { return Ok(()) };
    if !env.target.is_gpu() {
        let error = error!("is device code, but {} is no GPU", env.target);
        return Err(first
            .get_operation()
            .blame(ctx, error.with_help("choose one with `--target`")));
    }
    let is_kernel =
        |&op: &Ptr<Operation>| Function::of(ctx, op).is_some_and(|it| it.is_kernel(ctx));
    if let Some(stray) = ir::children(ctx, whole).into_iter().find(is_kernel) {
        let error = error!("is a kernel among host code, which is left out");
        return Err(stray.blame(ctx, error.with_help("move it into a `gpu.module`")));
    }
    pass::run(ctx, root, &[fat::EXPAND_FUNCTIONS], env)?;
    for (&module, renames) in modules.iter().zip(clashes(ctx, &modules)) {
        rename(ctx, module, &renames)?;
    }
    let (mut ops, mut declared) = (Vec::new(), FxHashMap::default());
    let mut attributes = DictionaryAttr::default();
    for module in modules.iter().map(Op::get_operation) {
        for op in ir::children(ctx, module) {
            let first = symbol::defined_by(ctx, op).map(|name| *declared.entry(name).or_insert(op));
            match first.filter(|&first| first != op) {
                Some(first) => check_agreement(ctx, first, op)?,
                None => ops.push(op),
            }
        }
        merge_attributes(ctx, module, &mut attributes, env);
    }
    replace_contents(ctx, root, &ops);
    env.target.state_index_width(ctx, root);
    ir::edit_attributes(ctx, whole, |all| all.merge(attributes));
    Ok(())
}

fn is_declaration(ctx: &Context, op: Ptr<Operation>) -> bool {
    match Function::of(ctx, op) {
        Some(function) => function.entry(ctx).is_none(),
        None => model::of_op::<Linkable>(ctx, op).is_some_and(|it| (it.is_declaration)(ctx, op)),
    }
}

/// For each module, the new names of its definitions that clash.
fn clashes(ctx: &Context, modules: &[ModuleOp]) -> Vec<Renames> {
    let symbols = |module: &ModuleOp| {
        let ops = ir::children(ctx, module.get_operation()).into_iter();
        ops.filter_map(|op| Some((symbol::defined_by(ctx, op)?, op))).collect::<Vec<_>>()
    };
    let symbols: Vec<_> = modules.iter().map(symbols).collect();
    let mut taken = FxHashSet::default();
    let names = symbols.iter().flatten().map(|(name, _)| name);
    let shared: FxHashSet<_> = names.filter(|&name| !taken.insert(name.clone())).collect();
    let mut all = vec![Renames::default(); modules.len()];
    for ((&module, own), renames) in modules.iter().zip(&symbols).zip(&mut all) {
        let prefix = name_of(ctx, module);
        for (old, op) in own {
            if shared.contains(old) && !is_declaration(ctx, *op) {
                let mut new = [symbol::unescape(&prefix), symbol::unescape(old)].join(&b'_');
                while !taken.insert(symbol::escape(&new)) {
                    new.push(b'_');
                }
                renames.insert(old.clone(), symbol::escape(new));
            }
        }
    }
    all
}

fn rename(ctx: &Context, module: ModuleOp, renames: &Renames) -> Result<()> {
    if renames.is_empty() {
        return Ok(());
    }
    for op in ir::children(ctx, module.get_operation()) {
        if let Some(new) = symbol::defined_by(ctx, op).and_then(|old| renames.get(&old)) {
            let name = IdentifierAttr::new(new.clone());
            op.deref_mut(ctx).attributes.set(ATTR_KEY_SYM_NAME.clone(), name);
            if let Some(Linkable { renamed, .. }) = model::of_op(ctx, op) {
                renamed(ctx, op);
            }
        }
    }
    for op in ir::nested(ctx, module.get_operation()) {
        for (key, attr) in op.deref_mut(ctx).attributes.0.iter_mut() {
            if *key != ATTR_KEY_SYM_NAME {
                rename_in(attr, renames);
            }
        }
        let mut missed = None;
        symbols::walk_op(ctx, op, &mut |name| {
            missed =
                missed.take().or_else(|| renames.contains_key(name).then(|| symbol::show(name)));
        });
        if let Some(name) = missed {
            let error = error!("cannot be given another name for {name}, which clashes");
            return Err(op.blame(ctx, error.with_help(ONE_AT_A_TIME)));
        }
    }
    Ok(())
}

fn rename_in(attr: &mut AttrObj, renames: &Renames) {
    let new = |old: &Identifier| renames.get(old).unwrap_or(old).clone();
    if let Some(name) = attr.downcast_mut::<IdentifierAttr>() {
        *name = IdentifierAttr::new(new(name.as_ref()));
    } else if let Some(SymbolRefAttr(path)) = attr.downcast_mut() {
        path.iter_mut().take(1).for_each(|root| *root = new(root));
    } else if let Some(VecAttr(elements)) = attr.downcast_mut() {
        elements.iter_mut().for_each(|element| rename_in(element, renames));
    } else if let Some(entries) = attr.downcast_mut::<DictionaryAttr>() {
        for (name, value) in core::mem::take(entries).iter() {
            let mut value = value.clone();
            rename_in(&mut value, renames);
            entries.insert(name.to_owned(), value);
        }
    }
}

/// Checks that two declarations of one name can be one.
fn check_agreement(ctx: &Context, first: Ptr<Operation>, second: Ptr<Operation>) -> Result<()> {
    let fields = |op: Ptr<Operation>| op.deref(ctx).attributes.clone();
    if ir::kind(ctx, first) == ir::kind(ctx, second) && fields(first) == fields(second) {
        return Ok(());
    }
    let error = error!("differs from its declaration in another `gpu.module`");
    let error = error.with_note(first.deref(ctx).loc(), "that is here").with_help(ONE_AT_A_TIME);
    Err(second.blame(ctx, error))
}

/// Adds a device module's attributes to `all`. Lists, such as of named metadata, are joined.
fn merge_attributes(ctx: &Context, module: Ptr<Operation>, all: &mut DictionaryAttr, env: &Env) {
    let Some(own) = ir::attributes(ctx, module) else { return };
    let of_target = [MODULE_KIND.name(), TARGETS.name(), HANDLER.name(), "spirv.target_env"];
    for (name, value) in own.iter() {
        if of_target.contains(&name) || TargetChoice::ATTRIBUTES.contains(&name) {
            continue;
        }
        let lists = all.get_as::<VecAttr>(name).zip(value.downcast_ref::<VecAttr>());
        if let Some(joined) = lists.map(|(known, more)| [&known.0[..], &more.0[..]].concat()) {
            all.insert(name.to_owned(), VecAttr(joined));
        } else if !all.contains(name) {
            all.insert(name.to_owned(), value.clone());
        } else if all.get(name).is_some_and(|known| !known.eq_attr(&**value)) {
            env.dropped(module.deref(ctx).loc(), name);
        }
    }
}
