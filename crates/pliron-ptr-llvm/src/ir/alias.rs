//! Symbols that stand for another address: aliases and indirect functions.

use pliron::builtin::op_interfaces::IsolatedFromAboveInterface;
use pliron_llvm::attributes::LinkageAttr as Linkage;
use pliron_ptr::effects::SymbolUser;
use pliron_ptr::symbols::{SymbolTable, walk_op};
use pliron_ptr::verify::LinkRule;
use pliron_ptr_std::func::{self, NAME};
use pliron_ptr_syntax::spec::codec;

use super::address::type_in;
use super::global::{self, LINKAGE, THREAD_LOCAL, TLS_MODEL};
use super::symbol::*;
use super::types::POINTER;
use crate::prelude::*;

pub(crate) const ALIAS_TYPE: Prop =
    Prop::field("alias_type", key!("ptr_alias_type"), &codec::TYPE).required();
pub(crate) const IFUNC_TYPE: Prop =
    Prop::field("i_func_type", key!("ptr_ifunc_type"), &codec::TYPE).required();
pub(crate) const RESOLVER: Prop =
    Prop::field("resolver", key!("ptr_resolver"), &codec::SYMBOL).required();
pub(crate) const RESOLVER_TYPE: Prop =
    Prop::field("resolver_type", key!("ptr_resolver_type"), &codec::TYPE).required();
pub(crate) const EQUIVALENT: Prop =
    Prop::field("function_name", key!("ptr_function"), &codec::SYMBOL).required();
const IFUNC_SPACE: Prop = Prop::named("address_space", &codec::ANY);

/// What stands between the linkage and the attributes, in order.
const HEADER: [&Prop; 4] = [&VISIBILITY, &THREAD_LOCAL, &UNNAMED_ADDRESS, &NAME];

define_ops! {
    /// `llvm.mlir.alias external @a : i32 { ... }`: another name for the address that its region returns.
    AliasOp = "ptr_llvm.alias" as "llvm.mlir.alias" [IsolatedFromAboveInterface] => |spec| spec
        .props(&[NAME, ALIAS_TYPE, LINKAGE, VISIBILITY, THREAD_LOCAL, TLS_MODEL, UNNAMED_ADDRESS, DSO_LOCAL,
            DLL_STORAGE, PARTITION, func::VISIBILITY])
        .regions(1)
        .custom(parse_alias, print_alias)
        .export(global::export)
        .verifier(|ctx, op| {
            let gives_pointer = global::returned(ctx, op).is_some_and(|last| POINTER.allows(ctx, last.operand_type(ctx, 0)));
            ensure!(gives_pointer && ir::blocks(ctx, op).len() == 1, "needs one block that returns a pointer");
            verify_linkage(ctx, op)
        });
    /// `llvm.mlir.ifunc external @f : !llvm.func<void ()>, !llvm.ptr @resolver`: a function that the
    /// loader chooses.
    IFuncOp = "ptr_llvm.ifunc" as "llvm.mlir.ifunc" => |spec| spec
        .props(&[NAME, IFUNC_TYPE, RESOLVER, RESOLVER_TYPE, IFUNC_SPACE, LINKAGE, VISIBILITY, UNNAMED_ADDRESS, DSO_LOCAL,
            DLL_STORAGE, PARTITION, func::VISIBILITY])
        .custom(parse_ifunc, print_ifunc)
        .export(global::export)
        .verifier(|ctx, op| {
            ensure!(POINTER.allows(ctx, type_in(ctx, op, &RESOLVER_TYPE)), "needs a pointer to its resolver");
            verify_linkage(ctx, op)
        });
    /// `llvm.dso_local_equivalent @f : !llvm.ptr`: a function that does the same, in this linkage unit.
    EquivalentOp = "ptr_llvm.dso_local_equivalent" as "llvm.dso_local_equivalent" => |spec| spec
        .results(&[OpResult::one("result", POINTER)])
        .props(&[EQUIVALENT])
        .format("$function_name attr-dict : type($result)");
}

attach!(IFuncOp => SymbolUser {
    symbol: RESOLVER,
    check: |ctx, _, resolver, _| {
        let is_defined = Operation::is_op::<FuncOp>(resolver, ctx) || Operation::is_op::<AliasOp>(resolver, ctx);
        ensure!(is_defined, "must have a function as its resolver");
        Ok(())
    },
});

attach!(AliasOp => LinkRule(verify_targets));

/// An alias or an indirect function must lead to a definition, by no alias that the linker may replace.
fn verify_targets(ctx: &Context, module: ModuleOp, env: &Env) -> Vec<Diagnostic> {
    let mut indirect = ir::children(ctx, module.get_operation());
    indirect.retain(|&op| is_indirect(ctx, op));
    if indirect.is_empty() {
        return Vec::new();
    }
    let (symbols, mut sound) = (SymbolTable::of(ctx, module.get_operation()), FxHashSet::default());
    let verify = |op| {
        verify_target(ctx, env, &symbols, op, &mut Vec::new(), &mut sound)
            .err()
            .map(|it| op.blame(ctx, it))
    };
    indirect.into_iter().filter_map(verify).collect()
}

/// `path` has the aliases that led to `op`.
fn verify_target(
    ctx: &Context,
    env: &Env,
    symbols: &SymbolTable,
    op: Ptr<Operation>,
    path: &mut Vec<Ptr<Operation>>,
    sound: &mut FxHashSet<Ptr<Operation>>,
) -> Result<()> {
    ensure!(!path.contains(&op), "leads to a cycle of aliases");
    if path.len() > limits::NESTING {
        return Err(limits::exceeded("leads through more aliases", limits::NESTING));
    }
    let mut names = Vec::new();
    for user in [op].into_iter().chain(ir::nested(ctx, op)) {
        walk_op(ctx, user, &mut |name| names.push(name.clone()));
    }
    path.push(op);
    for name in names {
        let Some(target) = symbols.get(&name) else {
            if env.outside_symbol(&name).is_some_and(|it| !OUTLINED.is_set(ctx, it)) {
                env.require_whole_module()?;
            }
            continue;
        };
        let name = pliron_ptr_syntax::symbol::show(&name);
        if Operation::is_op::<AliasOp>(target, ctx) {
            let is_weak = matches!(
                global::linkage(ctx, target),
                Linkage::WeakAnyLinkage | Linkage::LinkOnceAnyLinkage
            );
            ensure!(
                !is_weak || !Operation::is_op::<AliasOp>(op, ctx),
                "refers to the alias {name}, which the linker may replace"
            );
            if !sound.contains(&target) {
                verify_target(ctx, env, symbols, target, path, sound)?;
            }
        }
        let is_declared = match Operation::is_op::<FuncOp>(target, ctx) {
            true => target.entry(ctx, 0).is_none(),
            false => {
                Operation::is_op::<GlobalOp>(target, ctx) && global::is_declaration(ctx, target)
            }
        };
        ensure!(!is_declared, "refers to {name}, which is declared but not defined");
    }
    sound.extend(path.pop());
    Ok(())
}

/// Whether `op` is an alias or an indirect function.
pub(crate) fn is_indirect(ctx: &Context, op: Ptr<Operation>) -> bool {
    Operation::is_op::<AliasOp>(op, ctx) || Operation::is_op::<IFuncOp>(op, ctx)
}

fn verify_linkage(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let linkage = global::linkage(ctx, op);
    ensure!(
        !matches!(
            linkage,
            Linkage::AppendingLinkage | Linkage::CommonLinkage | Linkage::ExternalWeakLinkage
        ),
        "cannot have `{}` linkage",
        global::linkage_keyword(ctx, op)
    );
    verify_symbol(ctx, op, &linkage)
}

fn parse_header(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    [&LINKAGE].iter().chain(&HEADER).try_for_each(|prop| prop.parse(p, op).map(drop))
}

fn print_header<'p, 'c>(p: &'p mut Printer<'c>, op: Ptr<Operation>) -> &'p mut Printer<'c> {
    let linkage = global::linkage_keyword(p.ctx, op);
    HEADER.iter().fold(p.text(" ").text(linkage), |p, prop| p.prop(" ", prop, op))
}

/// The properties that are not in the dictionary of attributes.
fn inline() -> Vec<&'static Prop> {
    [&HEADER[..], &[&LINKAGE, &ALIAS_TYPE, &IFUNC_TYPE, &RESOLVER, &RESOLVER_TYPE]].concat()
}

fn parse_alias(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    parse_header(p, op).and_then(|()| p.attr_dict(op))?;
    p.expect(":").and_then(|()| ALIAS_TYPE.parse(p, op))?;
    p.region(op, &[])
}

fn print_alias(p: &mut Printer<'_>, op: Ptr<Operation>) {
    print_header(p, op).attr_dict(op, &inline()).prop(" : ", &ALIAS_TYPE, op).text(" ").body(op, 0);
}

fn parse_ifunc(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    parse_header(p, op)?;
    p.expect(":").and_then(|()| IFUNC_TYPE.parse(p, op))?;
    p.expect(",").and_then(|()| RESOLVER_TYPE.parse(p, op))?;
    RESOLVER.parse(p, op).and_then(|_| p.attr_dict(op))
}

fn print_ifunc(p: &mut Printer<'_>, op: Ptr<Operation>) {
    print_header(p, op)
        .prop(" : ", &IFUNC_TYPE, op)
        .prop(", ", &RESOLVER_TYPE, op)
        .prop(" ", &RESOLVER, op)
        .attr_dict(op, &inline());
}
