//! Kernels and their launch bounds as `!nvvm.annotations`, which came before attributes.

use pliron_llvm::attributes::SymbolAddrAttr;
use pliron_ptr::function::{argument_facts, passthrough_entry, set_argument_facts};
use pliron_ptr_std::func::NAME;

use crate::ir::parameter_attribute::STRINGS;
use crate::ir::types::pointer;
use crate::ir::{attributes, fold};
use crate::metadata::{Operand, Store, add_named, named};
use crate::prelude::*;
use crate::version::Consumer;
use crate::version::feature::*;

const ANNOTATIONS: &str = "nvvm.annotations";

/// An attribute of a kernel, and the annotation for each of its numbers.
const BOUNDS: &[(&str, &[&str])] = &[
    ("nvvm.maxntid", &["maxntidx", "maxntidy", "maxntidz"]),
    ("nvvm.reqntid", &["reqntidx", "reqntidy", "reqntidz"]),
    ("nvvm.cluster_dim", &["cluster_dim_x", "cluster_dim_y", "cluster_dim_z"]),
    ("nvvm.maxclusterrank", &["maxclusterrank"]),
    ("nvvm.minctasm", &["minctasm"]),
    ("nvvm.maxnreg", &["maxnreg"]),
];

pub(crate) fn annotate_kernels(
    ctx: &Context,
    module: ModuleOp,
    env: &Env,
    consumer: &Consumer<'_>,
) -> Result<()> {
    let (mut said, mut nodes) = (annotated(ctx, module)?, Vec::new());
    for op in ir::children(ctx, module.get_operation()) {
        let function = Function::of(ctx, op).filter(|_| Operation::is_op::<FuncOp>(op, ctx));
        let convention = function.and_then(|it| it.kernel_convention(ctx, &env.target));
        if convention != Some("ptx_kernel") {
            continue;
        }
        let address = fold::address_in(ctx, op, &NAME, pointer(ctx, AddressSpace::DEFAULT))?;
        let name = pliron_ptr_syntax::symbol::defined_by(ctx, op).expect("a function has a name");
        let all = annotations(ctx, op, consumer).map_err(|problem| op.locate(ctx, problem))?;
        let store = &mut *Store::of_mut(ctx);
        let kernel = store.constant(address);
        for (key, value) in all {
            let key = store.text(key);
            if said.insert((name.clone(), key)) {
                nodes.push(store.tuple(&[kernel, key, value]));
            }
        }
    }
    if !nodes.is_empty() {
        add_named(ctx, module, ANNOTATIONS, &nodes);
    }
    Ok(())
}

/// The symbols and keys that the module has annotations for.
fn annotated(ctx: &Context, module: ModuleOp) -> Result<FxHashSet<(Identifier, Operand)>> {
    let (lists, mut said) = (named(ctx, module)?, FxHashSet::default());
    let store = Store::of(ctx);
    for &node in lists.iter().filter(|list| list.0 == ANNOTATIONS).flat_map(|list| &list.1) {
        if let [Operand::Constant(subject), pairs @ ..] = store.operands(node)
            && let Some(address) = store.attribute(*subject).downcast_ref::<SymbolAddrAttr>()
        {
            said.extend(pairs.iter().step_by(2).map(|&key| (address.symbol().clone(), key)));
        }
    }
    Ok(said)
}

/// Takes from a kernel the attributes that the consumer would not look at.
fn annotations(
    ctx: &Context,
    kernel: Ptr<Operation>,
    consumer: &Consumer<'_>,
) -> Result<Vec<(&'static str, Operand)>> {
    let mut all = Vec::new();
    if !consumer.has(PTX_KERNEL_CONVENTION) {
        all.push(("kernel", Operand::integer(32, 1)));
    }
    let has_clusters = consumer.has(PTX_CLUSTERS) || consumer.is_libnvvm;
    for (name, is_known) in [
        ("nvvm.cluster_dim", has_clusters),
        ("nvvm.blocksareclusters", consumer.has(PTX_PARAMETER_ATTRIBUTES)),
    ] {
        if !is_known && attributes::has(ctx, kernel, name) {
            return Err(consumer.lacks(format_args!("the attribute `{name}`")));
        }
    }
    for &(name, keys) in BOUNDS.iter().filter(|_| !consumer.has(PTX_LAUNCH_ATTRIBUTES)) {
        let Some(numbers) = attributes::get(ctx, kernel, name) else { continue };
        for (&key, number) in keys.iter().zip(numbers.split(',')) {
            let number = number.trim().parse();
            let number = number.map_err(|_| error!("the attribute `{name}` must hold numbers"))?;
            let is_renamed = consumer.is_libnvvm && key == "maxclusterrank";
            all.push((
                if is_renamed { "cluster_max_blocks" } else { key },
                Operand::integer(32, number),
            ));
        }
        attributes::remove(ctx, kernel, name);
    }
    let constants = take_grid_constants(ctx, kernel);
    if !constants.is_empty() && (consumer.has(PTX_GRID_CONSTANTS) || consumer.is_libnvvm) {
        all.push(("grid_constant", Store::of_mut(ctx).tuple(&constants).into()));
    } else if !constants.is_empty() {
        consumer.spare("the attribute `nvvm.grid_constant`", kernel.deref(ctx).loc());
    }
    Ok(all)
}

/// The positions, from 1, of the parameters that had the attribute `nvvm.grid_constant`.
fn take_grid_constants(ctx: &Context, kernel: Ptr<Operation>) -> Vec<Operand> {
    let (mut all, mut positions) = (argument_facts(ctx, kernel), Vec::new());
    let is_mark = |entry: &AttrObj| {
        passthrough_entry(ctx, entry).is_ok_and(|it| it.0 == "nvvm.grid_constant")
    };
    for (facts, position) in all.iter_mut().zip(1..) {
        let strings = facts.attributes().get_as::<VecAttr>(STRINGS).cloned();
        if let Some(VecAttr(mut strings)) = strings.filter(|it| it.0.iter().any(is_mark)) {
            strings.retain(|entry| !is_mark(entry));
            facts.attributes_mut().insert(STRINGS, VecAttr(strings));
            positions.push(Operand::integer(32, position));
        }
    }
    if !positions.is_empty() {
        set_argument_facts(ctx, kernel, all);
    }
    positions
}
