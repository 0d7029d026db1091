//! Writes `noalias` in [a spelling that is safe among threads](pliron_ptr::infer::noalias).

use pliron_ptr::Rewriter;
use pliron_ptr::function::{ArgFacts, METADATA, argument_facts, set_argument_facts};
use pliron_ptr::infer::noalias::{self, AliasScopes, ScopeSet};
use pliron_ptr::infer::synchronizing_ops;

use super::is_llvm;
use crate::ir::call;
use crate::ir::opaque::{METADATA_VALUE, MetadataOp, MetadataType};
use crate::ir::types::void;
use crate::metadata::{self, Node, NodeAttr, Operand, Store};
use crate::prelude::*;

/// `--scope-noalias`
pub const SCOPE_NOALIAS: Pass = Pass::new(
    "scope-noalias",
    "Make `noalias` safe among threads in functions that came as LLVM IR, as for CUDA's `__restrict__`",
    Work::Module(scope_imported),
);

/// The last step of the conversion. It adds no metadata, which MLIR could not read.
pub(super) const RESOLVE: Pass = Pass::new(
    "resolve-noalias",
    "Write `noalias` where it is safe among threads",
    Work::CallGraph(|ctx, module, env| noalias::resolve(ctx, module, env).map(drop)),
);

pub(crate) const ADD_ALIAS_SCOPES: Pass = Pass::new(
    "add-alias-scopes",
    "Write alias scopes where `noalias` is not safe among threads",
    Work::CallGraph(add_scopes),
);

/// LLVM's two kinds of metadata, and MLIR's attribute for each.
const KINDS: [(&str, &str); 2] = [("alias.scope", "alias_scopes"), ("noalias", "noalias_scopes")];

/// Removes `noalias` from a call's arguments, which the inliner would put on the callee's barriers.
pub(super) fn clear_at_call(ctx: &Context, call: Ptr<Operation>) {
    let mut facts = argument_facts(ctx, call);
    if facts.iter().any(ArgFacts::is_no_alias) {
        facts.iter_mut().for_each(ArgFacts::clear_no_alias);
        set_argument_facts(ctx, call, facts);
    }
}

fn scope_imported(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<()> {
    // A helper that is already inlined has left its scopes on its barriers.
    for op in synchronizing_ops(ctx, module, &env.target) {
        if Function::of(ctx, op).is_none() {
            clear_at_call(ctx, op);
            clear_scopes(ctx, op);
        }
    }
    let blocks = ir::blocks(ctx, module.get_operation());
    let ops: Vec<_> = blocks.iter().flat_map(|block| block.deref(ctx).iter(ctx)).collect();
    for op in ops {
        if let Some(inner) = Operation::get_op(op, ctx) {
            scope_imported(ctx, inner, env)?;
        } else if let Some(function) = Function::of(ctx, op)
            && is_imported(ctx, op)
        {
            function.group_no_alias(ctx);
        }
    }
    add_scopes(ctx, module, env)
}

/// Whether a function has only LLVM's ops. Any other has its turn when it is lowered.
fn is_imported(ctx: &Context, function: Ptr<Operation>) -> bool {
    is_llvm(ctx, function) && ir::nested(ctx, function).into_iter().all(|op| is_llvm(ctx, op))
}

fn clear_scopes(ctx: &Context, op: Ptr<Operation>) {
    ir::edit_attributes(ctx, op, |all| {
        all.retain(|name| KINDS.iter().all(|kind| kind.1 != name));
        if let Some(mut nodes) = all.get_as::<DictionaryAttr>(METADATA).cloned() {
            nodes.retain(|name| KINDS.iter().all(|kind| kind.0 != name));
            all.remove(METADATA);
            if !nodes.is_empty() {
                all.insert(METADATA, nodes);
            }
        }
    });
}

fn add_scopes(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<()> {
    for AliasScopes { function, parameters, accesses, .. } in noalias::resolve(ctx, module, env)? {
        let op = function.operation();
        if !is_imported(ctx, op) {
            continue;
        }
        let mut facts = argument_facts(ctx, op);
        facts.iter_mut().for_each(ArgFacts::clear_no_alias_group);
        set_argument_facts(ctx, op, facts);
        let scopes = new_scopes(ctx, op, &parameters);
        for &(access, within, outside) in &accesses {
            attach_scopes(ctx, access, KINDS[0].0, &scopes, within)?;
            attach_scopes(ctx, access, KINDS[1].0, &scopes, outside)?;
        }
        if !function.is_kernel(ctx) && !accesses.is_empty() {
            declare_scopes(ctx, function, &scopes, env);
        }
    }
    Ok(())
}

/// A scope for each of these parameters, in a new domain.
fn new_scopes(ctx: &Context, function: Ptr<Operation>, parameters: &[usize]) -> Vec<Node> {
    let name = symbol::defined_by(ctx, function).map(|name| symbol::unescape(&name).into_owned());
    let mut store = Store::of_mut(ctx);
    let mut distinct = |domain: Option<Node>, description: &[u8]| {
        let (node, description) = (store.reserve(), store.text(description));
        let nodes = [node].into_iter().chain(domain).map(Operand::Node);
        store.fill_tuple(node, &nodes.chain([description]).collect::<Vec<_>>());
        node
    };
    let domain = distinct(None, &name.unwrap_or_default());
    let scope = |position| distinct(Some(domain), format!("argument {position}").as_bytes());
    parameters.iter().map(scope).collect()
}

/// Adds the scopes in `set` to the list that `op` has under `kind`.
fn attach_scopes(
    ctx: &Context,
    op: Ptr<Operation>,
    kind: &str,
    scopes: &[Node],
    set: ScopeSet,
) -> Result<()> {
    if set == 0 {
        return Ok(());
    }
    let known = metadata::attachments(ctx, op)?.into_iter().find(|(name, _)| name == kind);
    let mut list =
        known.map(|(_, list)| Store::of(ctx).operands(list).to_vec()).unwrap_or_default();
    list.extend(
        (0..scopes.len()).filter(|bit| set >> bit & 1 != 0).map(|bit| Operand::Node(scopes[bit])),
    );
    let list = Store::of_mut(ctx).tuple(&list);
    metadata::attach(ctx, op, [(kind, list)]);
    Ok(())
}

/// Limits the scopes to one call. Inlined into a loop, they would otherwise hold across iterations,
/// in which the arguments may trade places.
fn declare_scopes(ctx: &mut Context, function: Function, scopes: &[Node], env: &Env) {
    let Some(first) = function.entry(ctx).and_then(|entry| entry.deref(ctx).get_head()) else {
        return;
    };
    let r = &mut Rewriter::before(ctx, env, first);
    for &scope in scopes {
        let list = NodeAttr(Store::of_mut(r.ctx).tuple(&[scope.into()]));
        let mut operand = OpBuilder::new::<MetadataOp>();
        operand.results(&[MetadataType::get(r.ctx).into()]).set(r.ctx, &METADATA_VALUE, list);
        let operand = r.build(&mut operand).result(r.ctx);
        let name = "llvm.experimental.noalias.scope.decl".to_owned();
        r.build(&mut call::intrinsic(r.ctx, name, &[operand], void(r.ctx)));
    }
}
