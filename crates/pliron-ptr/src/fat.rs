//! Fat pointers: pointer-like values that have metadata.
//!
//! [`EXPAND`] leaves only five ops that work on them: `to_ptr`, `from_ptr`, `get_metadata`,
//! `make_metadata` and `metadata_field`. A back end that lowers those, through [`PtrLike`], lowers
//! every such type. Parameters are split into their [parts]; results and block arguments stay whole.
//!
//! [`PtrLike`]: crate::PtrLike

mod bare;

use pliron::std_deps::sync::LazyLock;

use crate::dialect::{
    FromPtrOp, GetMetadataOp, MakeMetadataOp, MetadataFieldOp, MetadataType, ToPtrOp,
};
use crate::flow::Linked;
use crate::foreign::{self, is_foreign};
use crate::function::{Function, Parameter};
use crate::pass::{Env, Pass, Work};
use crate::prelude::*;
pub use crate::ptr_like::{data_type, is_fat, is_indirect, part_types, parts_of};
use crate::{Field, FieldValue, Rewriter, infer, metadata_fields};

/// `--expand-fat-pointers`
pub const EXPAND: Pass = Pass::new(
    "expand-fat-pointers",
    "Rewrite memrefs and other fat pointers as raw pointers and their metadata",
    Work::Sequence(&[
        PREPARE,
        Pass::new(
            "split-fat-pointers",
            "Expand each op, and split parameters",
            Work::Function(expand),
        ),
    ]),
);

/// The first step of [`PREPARE`], after which a function may stand in any module.
pub const EXPAND_FUNCTIONS: Pass = Pass::new(
    "expand-functions",
    "Make a `func.func` of each `gpu.func`",
    Work::Function(expand_own_function),
);

/// The first steps of [`EXPAND`], after which each function has the types that it will be lowered
/// with. To run them again changes nothing.
pub const PREPARE: Pass = Pass::new(
    "prepare-fat-pointers",
    "Settle the spaces of memrefs, and how they are passed",
    Work::Sequence(&[
        EXPAND_FUNCTIONS,
        infer::PLACE,
        Pass::new(
            "pass-bare-pointers",
            "Pass only the data pointers to a function that has `llvm.bareptr`",
            Work::CallGraph(|ctx, module, env| infer::each_module(ctx, module, env, bare::run)),
        ),
    ]),
);

/// The [model] that rewrites an op, or a function, as others for every back end. Those are
/// expanded in turn. For fat pointers it has [`data`], [`field`], [`parts`] and [`assemble`].
#[derive(Debug)]
pub struct Expansion(pub fn(&mut Rewriter<'_>) -> Result<()>);

impl Model for Expansion {}

/// The [model] of a function that keeps a note of its signature. It is called once the parameters
/// are split, with the types that they had.
#[derive(Debug)]
pub struct AfterSplit(pub fn(&Context, Ptr<Operation>, &[TypeHandle]));

impl Model for AfterSplit {}

/// The [model] of another dialect's type that is one of ours under another name, as its own `f32`
/// is. It gives that type, which each value and parameter gets before any op is expanded.
#[derive(Debug)]
pub struct TypeExpansion(pub fn(&Context, TypeHandle) -> TypeHandle);

impl Model for TypeExpansion {}

/// The [model] of an op that only repacks values. [`EXPAND`] erases it if it is left unused.
#[derive(Debug)]
pub struct Packing;

impl Model for Packing {}

/// The [model] of an [indirect](crate::PtrLike::is_indirect) type. It expands `to_ptr`, `from_ptr`
/// and `get_metadata`, of which a back end knows only the direct forms.
#[derive(Debug)]
pub struct Indirect {
    /// Loads the data pointer of a value.
    pub data: fn(&mut Rewriter<'_>, Value) -> Value,
    /// Gives the metadata of a value, which is all that is passed of it.
    pub metadata: fn(&mut Rewriter<'_>, Value) -> Value,
    /// Gives the value of a type that has this metadata, and if one is given, another data pointer.
    pub whole: Join,
}

type Join = fn(&mut Rewriter<'_>, TypeHandle, Value, Option<Value>) -> Result<Value>;

impl Model for Indirect {}

fn indirect(ctx: &Context, ty: TypeHandle) -> Option<&'static Indirect> {
    is_indirect(ctx, ty).then(|| model::of_type(ctx, ty))?
}

fn defined_by<T: Op>(ctx: &Context, value: Value) -> Option<T> {
    Operation::get_op(value.defining_op()?, ctx)
}

/// The data pointer of a pointer-like value.
pub fn data(rewriter: &mut Rewriter<'_>, value: Value) -> Value {
    match defined_by::<FromPtrOp>(rewriter.ctx, value) {
        Some(made) => made.get_operation().operand(rewriter.ctx, 0),
        None => rewriter.value(|ctx| ToPtrOp::new(ctx, value)),
    }
}

/// The field at `position` among the `fields` of a fat value's type.
pub fn field(
    rewriter: &mut Rewriter<'_>,
    value: Value,
    fields: &[Field],
    position: usize,
) -> Value {
    let made = defined_by::<FromPtrOp>(rewriter.ctx, value);
    let metadata = match made.map(|made| made.metadata(rewriter.ctx)) {
        Some(Some(metadata)) => metadata,
        Some(None) if fields[position].value == FieldValue::DataByDefault => {
            return data(rewriter, value);
        }
        _ => rewriter.value(|ctx| GetMetadataOp::new(ctx, value)),
    };
    read_field(rewriter, metadata, fields, position)
}

fn read_field(
    rewriter: &mut Rewriter<'_>,
    metadata: Value,
    fields: &[Field],
    position: usize,
) -> Value {
    given_field(rewriter.ctx, metadata, fields, position).unwrap_or_else(|| {
        rewriter.value(|ctx| MetadataFieldOp::new(ctx, metadata, &fields[position]))
    })
}

fn given_field(ctx: &Context, metadata: Value, fields: &[Field], position: usize) -> Option<Value> {
    defined_by::<MakeMetadataOp>(ctx, metadata)?.operands_for(ctx, fields)[position]
}

/// The values that `value` is passed as: itself, unless it is fat.
pub fn parts(rewriter: &mut Rewriter<'_>, value: Value) -> Result<Vec<Value>> {
    let ty = value.get_type(rewriter.ctx);
    if !is_fat(rewriter.ctx, ty) {
        return Ok(vec![value]);
    }
    let layout = parts_of(rewriter.ctx, ty)?;
    if let Some(model) = indirect(rewriter.ctx, ty) {
        let (metadata, fields) =
            ((model.metadata)(rewriter, value), metadata_fields(rewriter.ctx, ty));
        let field = |position| read_field(rewriter, metadata, &fields, position);
        return Ok((0..fields.len()).map(field).collect());
    }
    let (fields, mut positions) = (metadata_fields(rewriter.ctx, ty), 0..);
    let part = |part: Option<Field>| match part.and_then(|_| positions.next()) {
        Some(position) => field(rewriter, value, &fields, position),
        None => data(rewriter, value),
    };
    Ok(layout.into_iter().map(part).collect())
}

/// The fat value of type `ty` with this data pointer and these free or stored fields.
pub fn assemble(
    rewriter: &mut Rewriter<'_>,
    ty: TypeHandle,
    data: Value,
    fields: &[Value],
) -> Value {
    let metadata = rewriter.value(|ctx| MakeMetadataOp::new(ctx, ty, fields));
    rewriter.value(|ctx| FromPtrOp::new(ctx, data, Some(metadata), ty))
}

attach! {
    FromPtrOp | MakeMetadataOp | GetMetadataOp => Packing,
    FromPtrOp => Expansion(|rewriter| {
        let (ty, operands) = (rewriter.op.result_type(rewriter.ctx), rewriter.op.operands(rewriter.ctx));
        let (Some(model), &[data, metadata]) = (indirect(rewriter.ctx, ty), &operands[..]) else { return Ok(()) };
        let whole = (model.whole)(rewriter, ty, metadata, Some(data))?;
        rewriter.replace(&[whole])
    }),
    ToPtrOp => Expansion(|rewriter| {
        if let Some(model) = indirect(rewriter.ctx, rewriter.op.operand_type(rewriter.ctx, 0)) {
            return take_part(rewriter, model.data);
        }
        let made = defined_by::<FromPtrOp>(rewriter.ctx, rewriter.op.operand(rewriter.ctx, 0));
        forward(rewriter, made.map(|made| made.get_operation().operand(rewriter.ctx, 0)))
    }),
    GetMetadataOp => Expansion(|rewriter| {
        if let Some(model) = indirect(rewriter.ctx, rewriter.op.operand_type(rewriter.ctx, 0)) {
            return take_part(rewriter, model.metadata);
        }
        let made = defined_by::<FromPtrOp>(rewriter.ctx, rewriter.op.operand(rewriter.ctx, 0));
        forward(rewriter, made.and_then(|made| made.metadata(rewriter.ctx)))
    }),
    MetadataFieldOp => Expansion(|rewriter| {
        let (ctx, metadata) = (&*rewriter.ctx, rewriter.op.operand(rewriter.ctx, 0));
        let fields = ir::downcast::<MetadataType>(ctx, metadata.get_type(ctx)).map(|ty| metadata_fields(ctx, ty.of())).unwrap_or_default();
        let position = Operation::get_op::<MetadataFieldOp>(rewriter.op, ctx).and_then(|op| op.position_in(ctx, &fields));
        forward(rewriter, position.and_then(|position| given_field(ctx, metadata, &fields, position)))
    }),
}

fn take_part(
    rewriter: &mut Rewriter<'_>,
    part: fn(&mut Rewriter<'_>, Value) -> Value,
) -> Result<()> {
    let part = part(rewriter, rewriter.op.operand(rewriter.ctx, 0));
    rewriter.replace(&[part])
}

fn forward(rewriter: &mut Rewriter<'_>, known: Option<Value>) -> Result<()> {
    // Through a foreign pointer, one space may get another spelling.
    let ty = rewriter.op.result_type(rewriter.ctx);
    let known = known.filter(|&value| ir::type_of(rewriter.ctx, value) == ty);
    known.map_or(Ok(()), |value| rewriter.replace(&[value]))
}

fn expand_own_function(ctx: &mut Context, op: Ptr<Operation>, env: &Env) -> Result<()> {
    match model::of_op::<Expansion>(ctx, op) {
        Some(model) if Function::of(ctx, op).is_some() && !is_foreign(ctx, op) => {
            model.apply(ctx, op, env)
        }
        _ => Ok(()),
    }
}

/// Does the work of [`EXPAND`] on one op of a module, which may itself be expanded.
pub fn expand(ctx: &mut Context, root: Ptr<Operation>, env: &Env) -> Result<()> {
    expand_after(ctx, root, env, 0)
}

fn expand_after(ctx: &mut Context, root: Ptr<Operation>, env: &Env, steps: usize) -> Result<()> {
    let Some(expansion) = model::of_op::<Expansion>(ctx, root).filter(|_| is_foreign(ctx, root))
    else {
        return expand_function(ctx, root, env);
    };
    if steps == foreign::STEPS {
        return Err(foreign::endless(ctx, root));
    }
    for op in foreign::in_place_of(ctx, root, |ctx| expansion.apply(ctx, root, env))? {
        if op == root {
            expand_function(ctx, op, env)?;
        } else {
            expand_after(ctx, op, env, steps + 1)?;
        }
    }
    Ok(())
}

impl Expansion {
    fn apply(&self, ctx: &mut Context, op: Ptr<Operation>, env: &Env) -> Result<()> {
        let mut rewriter = Rewriter::before(ctx, env, op);
        self.0(&mut rewriter).map_err(|problem| problem.at(rewriter.location()))
    }
}

fn expand_function(ctx: &mut Context, root: Ptr<Operation>, env: &Env) -> Result<()> {
    expand_types(ctx, root);
    let (mut has_work, mut owners) = (false, vec![root]);
    ir::walk(ctx, root, &mut |op| {
        has_work = has_work || model::of_op::<Expansion>(ctx, op).is_some();
        if op.deref(ctx).num_regions() > 0 {
            owners.push(op);
        }
    });
    if has_work {
        // An op in a block that never runs may use its own result, and following that would not end.
        for owner in owners.into_iter().rev() {
            crate::verify::erase_unreachable_blocks(ctx, owner);
        }
    }
    let function = Function::of(ctx, root).map(|function| (function, function.inputs(ctx)));
    let function = function.filter(|(_, whole)| whole.iter().any(|&ty| is_fat(ctx, ty)));
    if let Some((function, whole)) = &function {
        split_parameters(ctx, *function, whole.clone(), env)?;
    }
    if has_work {
        expand_inside(ctx, root, env)?;
    }
    function.map_or(Ok(()), |(function, whole)| function.group_split_no_alias(ctx, &whole))
}

/// Applies each [`TypeExpansion`] in `root`.
#[doc(hidden)]
pub fn expand_types(ctx: &Context, root: Ptr<Operation>) {
    static IS_USED: LazyLock<bool> = LazyLock::new(|| model::all::<TypeExpansion>().count() > 0);
    if !*IS_USED {
        return;
    }
    let expanded = |ty: TypeHandle| {
        let Some(TypeExpansion(expand)) = model::of_type(ctx, ty) else { return ty };
        expand(ctx, ty)
    };
    for op in ir::nested(ctx, root).into_iter().chain([root]) {
        let arguments = ir::blocks(ctx, op).into_iter().flat_map(|it| ir::arguments(ctx, it));
        for value in arguments.chain(op.results(ctx)) {
            value.set_type(ctx, expanded(ir::type_of(ctx, value)));
        }
    }
    let Some(function) = Function::of(ctx, root) else { return };
    let (inputs, results) = (function.inputs(ctx), function.results(ctx));
    if inputs.iter().any(|&ty| expanded(ty) != ty) {
        let mut parameters = function.parameters(ctx);
        parameters.iter_mut().for_each(|parameter| parameter.ty = expanded(parameter.ty));
        function.set_parameters(ctx, &parameters);
    }
    if let Some(Linked { set_results, .. }) = model::of_op(ctx, root)
        && results.iter().any(|&ty| expanded(ty) != ty)
    {
        set_results(ctx, root, results.into_iter().map(expanded).collect());
    }
}

/// Expands the ops in `root`, and then what their expansions built. Every block must be reachable.
pub fn expand_inside(ctx: &mut Context, root: Ptr<Operation>, env: &Env) -> Result<()> {
    // An expansion may leave its op in place, which then counts as done.
    let mut done = FxHashSet::default();
    for steps in 0.. {
        let before = done.len();
        ir::rewrite(ctx, root, &mut |ctx, op| {
            let Some(expansion) = model::of_op::<Expansion>(ctx, op) else { return Ok(()) };
            match is_foreign(ctx, op) {
                true if !done.insert(op) => Ok(()),
                true if steps == foreign::STEPS => Err(foreign::endless(ctx, op)),
                _ => expansion.apply(ctx, op, env),
            }
        })?;
        if done.len() == before {
            break;
        }
    }
    erase_unused_packing(ctx, root);
    Ok(())
}

fn split_parameters(
    ctx: &mut Context,
    function: Function,
    inputs: Vec<TypeHandle>,
    env: &Env,
) -> Result<()> {
    let parameters = function.final_parameters(ctx)?;
    function.set_parameters(ctx, &parameters);
    if let Some(AfterSplit(note)) = model::of_op(ctx, function.operation()) {
        note(ctx, function.operation(), &inputs);
    }
    let Some(entry) = function.entry(ctx) else { return Ok(()) };
    let old = ir::arguments(ctx, entry);
    for Parameter { ty, .. } in &parameters {
        BasicBlock::push_argument(entry, ctx, *ty);
    }
    let mut new = ir::arguments(ctx, entry).into_iter().skip(old.len());
    let first = entry.deref(ctx).get_head().expect("a verified block has a terminator");
    let location = function.operation().deref(ctx).loc().clone();
    let mut rewriter = Rewriter::before(ctx, env, first);
    rewriter.set_location(location);
    for (&argument, ty) in old.iter().zip(inputs) {
        let (mut data, mut stored) = (None, Vec::new());
        let parts = if is_fat(rewriter.ctx, ty) { parts_of(rewriter.ctx, ty)? } else { vec![None] };
        for (part, value) in parts.iter().zip(new.by_ref()) {
            match part {
                None => data = Some(value),
                Some(field) => stored.extend(field.is_stored().then_some(value)),
            }
        }
        if argument.is_used(rewriter.ctx) {
            let whole = match data {
                Some(data) if parts.len() == 1 => data,
                Some(data) => assemble(&mut rewriter, ty, data, &stored),
                None => {
                    let model = indirect(rewriter.ctx, ty).expect("an indirect type has the model");
                    let metadata = rewriter.value(|ctx| MakeMetadataOp::new(ctx, ty, &stored));
                    (model.whole)(&mut rewriter, ty, metadata, None)?
                }
            };
            argument.replace_all_uses_with(rewriter.ctx, &whole);
        }
    }
    (0..old.len()).rev().for_each(|position| BasicBlock::remove_argument(entry, ctx, position));
    Ok(())
}

/// Most values that were put together are only ever taken apart again.
fn erase_unused_packing(ctx: &mut Context, root: Ptr<Operation>) {
    let mut candidates = Vec::new();
    ir::walk(ctx, root, &mut |op| {
        if model::of_op::<Packing>(ctx, op).is_some() && ir::attributes(ctx, op).is_none() {
            candidates.push(op);
        }
    });
    for op in candidates.into_iter().rev() {
        if !op.deref(ctx).has_use() {
            Operation::erase(op, ctx);
        }
    }
}
