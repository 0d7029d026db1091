//! `gpu.func` and `gpu.return`, which expand into `func.func` and `func.return`.

use core::any::TypeId;

use pliron::builtin::op_interfaces::{
    IsTerminatorInterface, IsolatedFromAboveInterface, SymbolOpInterface,
};
use pliron::builtin::types::FunctionType;
use pliron_ptr::dialect::Alignment;
use pliron_ptr::effects::TargetRule;
use pliron_ptr::fat::Expansion;
use pliron_ptr::flow::{self, Flow, Integers, Linked};
use pliron_ptr::function::{
    self, ARG_ATTRS, ArgFacts, FunctionLike, GPU_KERNEL, OwnsArguments, RES_ATTRS,
};
use pliron_ptr::space::{AddressSpace, MemorySpace, Portable};
use pliron_ptr::{device, memory_space};
use pliron_ptr_syntax::builtin::{DYNAMIC, DenseArrayAttr};

use crate::func::{self, NAME, TYPE, Visibility};
use crate::memref::{self, Initializer, MemRefType};
use crate::prelude::*;

const WORKGROUP_COUNT: Prop = Prop::named("workgroup_attributions", &codec::I64).discardable();
const WORKGROUP_ATTRS: Prop = Prop::named("workgroup_attrib_attrs", &function::DICTIONARIES);
const PRIVATE_ATTRS: Prop = Prop::named("private_attrib_attrs", &function::DICTIONARIES);
const KERNEL: Prop = Prop::named(GPU_KERNEL, &codec::Flag("kernel"));
const SIZES: codec::Plain =
    codec::Plain(|sizes| DenseArrayAttr::values_of::<u32>(sizes).is_some_and(|it| it.len() == 3));

/// The two kinds of attribution, in order, each with the property that holds its attributes.
const KINDS: [(Portable, Prop); 2] =
    [(Portable::Workgroup, WORKGROUP_ATTRS), (Portable::Private, PRIVATE_ATTRS)];

define_ops! {
    /// `gpu.func @k(%m: memref<?xf32>) workgroup(%tile: memref<64xf32, 3>) kernel { ... }`
    ///
    /// An *attribution* is memory that comes with the function. The workgroup and then the private
    /// ones are arguments of the entry block, after the parameters.
    FuncOp = "ptr_gpu.func" as "gpu.func" [SymbolOpInterface, IsolatedFromAboveInterface]
        { (sym_name: Identifier) } => |spec| spec
        .props(&const { [
            NAME.discardable(), TYPE, ARG_ATTRS, RES_ATTRS, WORKGROUP_COUNT, WORKGROUP_ATTRS, PRIVATE_ATTRS,
            Prop::named("known_block_size", &SIZES), Prop::named("known_grid_size", &SIZES),
            Prop::named("known_cluster_size", &SIZES),
        ] })
        .regions(1)
        .has_body()
        .custom(parse, print)
        .verifier(verify);

    /// `gpu.return %x : i32`
    ReturnOp = "ptr_gpu.return" as "gpu.return" [IsTerminatorInterface]
        { new(operands: many) } => |spec| spec
        .operands(&[Operand::many("operands", rule::ANY)])
        .format("attr-dict {$operands : type($operands)}?")
        .verifier(|ctx, op| {
            let parent = op.deref(ctx).get_parent_op(ctx).filter(|&parent| Operation::is_op::<FuncOp>(parent, ctx));
            let function = parent.and_then(|parent| Function::of(ctx, parent)).ok_or_else(|| error!("must be in a `gpu.func`"))?;
            function.check_return(ctx, &op.operands(ctx))
        });
}

/// A model of `func.func`, whose properties `gpu.func` shares.
fn of_func<M: 'static>() -> &'static M {
    model::of(TypeId::of::<func::FuncOp>()).expect("`func.func` has the model")
}

attach! {
    FuncOp => FunctionLike {
        signature: |ctx, op| (of_func::<FunctionLike>().signature)(ctx, op),
        set_inputs: |ctx, op, inputs| (of_func::<FunctionLike>().set_inputs)(ctx, op, inputs),
        convention: |_, _| None,
    },
    FuncOp => Linked {
        linkage: |ctx, op| (of_func::<Linked>().linkage)(ctx, op),
        set_results: |ctx, op, results| (of_func::<Linked>().set_results)(ctx, op, results),
        adopt_clone: |ctx, op| (of_func::<Linked>().adopt_clone)(ctx, op),
        finish: |_, _, _| {},
    },
    FuncOp => Integers {
        constant: |ctx, value| (of_func::<Integers>().constant)(ctx, value),
        add: |ctx, a, b| (of_func::<Integers>().add)(ctx, a, b),
    },
    FuncOp => OwnsArguments,
    FuncOp => TargetRule(check_spaces),
    FuncOp => Expansion(expand),
    ReturnOp => Flow(|_, _| Role::Return),
}

impl FuncOp {
    /// A kernel with these parameters and attributions, and an empty entry block.
    pub fn kernel(
        ctx: &mut Context,
        name: Identifier,
        inputs: Vec<TypeHandle>,
        [workgroup, private]: [&[TypeHandle]; 2],
    ) -> Self {
        let entry = BasicBlock::new(ctx, None, [&inputs[..], workgroup, private].concat());
        let ty = TypeAttr::new(FunctionType::get(ctx, inputs, Vec::new()).into());
        let mut op = OpBuilder::new::<Self>();
        op.set(ctx, &NAME, IdentifierAttr::new(name)).set(ctx, &TYPE, ty);
        count_workgroup(ctx, &mut op, workgroup.len());
        let kernel: Self = op.build_as(ctx);
        let region = kernel.op.deref(ctx).get_region(0);
        entry.insert_at_back(region, ctx);
        super::mark_kernel(ctx, kernel.op);
        kernel
    }

    /// Its workgroup attributions, and its private ones.
    pub fn attributions(self, ctx: &Context) -> [Vec<Value>; 2] {
        let arguments = self.op.entry(ctx, 0).map(|entry| ir::arguments(ctx, entry));
        let mut rest = arguments.into_iter().flatten().skip(self.function(ctx).inputs(ctx).len());
        let count = usize::try_from(self.workgroup_count(ctx)).unwrap_or(0);
        [rest.by_ref().take(count).collect(), rest.collect()]
    }

    fn workgroup_count(self, ctx: &Context) -> i64 {
        WORKGROUP_COUNT.value::<Option<i64>>(ctx, self.op).unwrap_or(0)
    }

    fn function(self, ctx: &Context) -> Function {
        Function::of(ctx, self.op).expect("the model is attached above")
    }
}

fn count_workgroup(ctx: &Context, op: &mut OpBuilder, count: usize) {
    op.set(ctx, &WORKGROUP_COUNT, integer_attr(ctx, integer_type(ctx, 64), count as i128));
}

fn parse(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    NAME.parse(p, op)?;
    let mut signature = p.signature()?;
    let ty = FunctionType::get(p.ctx, signature.inputs.clone(), signature.results.clone());
    op.set(p.ctx, &TYPE, TypeAttr::new(ty.into()));
    let mut is_sound =
        !signature.is_variadic && signature.arguments.len() == signature.inputs.len();
    for (space, attributes) in KINDS {
        let list = if p.eat_keyword(space.name()) { p.signature()? } else { Default::default() };
        is_sound &= list.arguments.len() == list.inputs.len() && list.results.is_empty();
        if space == Portable::Workgroup {
            count_workgroup(p.ctx, op, list.inputs.len());
        }
        op.set_some(p.ctx, &attributes, function::dictionary_list(list.input_attributes));
        signature.arguments.extend(list.arguments);
    }
    ensure!(is_sound, "a `gpu.func` must name each of its arguments");
    KERNEL.parse(p, op)?;
    Function::parse_body(p, op, signature)
}

fn print(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, function) = (p.ctx, FuncOp { op }.function(p.ctx));
    p.prop(" ", &NAME, op).signature(
        function.entry(ctx),
        (&function.inputs(ctx), &function::dictionaries(ctx, op, &ARG_ATTRS)),
        false,
        (&function.results(ctx), &function::dictionaries(ctx, op, &RES_ATTRS)),
    );
    let lists = KINDS.into_iter().zip(FuncOp { op }.attributions(ctx));
    for ((space, attributes), values) in lists.filter(|(_, values)| !values.is_empty()) {
        let attributes = function::dictionaries(ctx, op, &attributes);
        p.text(" ").text(space.name()).text("(");
        p.separated(values.into_iter().enumerate(), |p, (position, value)| {
            p.argument(value).text(" : ").ty(ir::type_of(ctx, value));
            p.optional_dictionary(attributes.get(position))
        });
        p.text(")");
    }
    let inline =
        [NAME, TYPE, ARG_ATTRS, RES_ATTRS, WORKGROUP_COUNT, WORKGROUP_ATTRS, PRIVATE_ATTRS, KERNEL];
    p.prop(" ", &KERNEL, op).attr_dict_with_keyword(op, &inline.each_ref()).text(" ").body(op, 0);
}

fn verify(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let (this, parent) = (FuncOp { op }, op.deref(ctx).get_parent_op(ctx));
    ensure!(parent.is_some_and(|it| device::is_module(ctx, it)), "must be in a `gpu.module`");
    ensure!(ir::is::<FunctionType>(ctx, TYPE.value(ctx, op)), "must have a function type");
    ensure!(op.entry(ctx, 0).is_some(), "must have a body");
    let returns = KERNEL.is_set(ctx, op) && !this.function(ctx).results(ctx).is_empty();
    ensure!(!returns, "is a kernel, and so cannot return a value");
    let attributions = this.attributions(ctx);
    ensure!(
        attributions[0].len() as i64 == this.workgroup_count(ctx),
        "has no argument for each of its `{}`",
        WORKGROUP_COUNT.name()
    );
    for ((space, _), values) in KINDS.into_iter().zip(attributions) {
        for ty in ir::types_of(ctx, &values) {
            let stated = memory_space(ctx, ty).filter(|_| ir::is::<MemRefType>(ctx, ty));
            let stated = stated.map(|it| it.as_any().downcast_ref::<Portable>().copied());
            if stated.is_none_or(|stated| stated.is_some_and(|stated| stated != space)) {
                return Err(misplaced(ctx, space, ty));
            }
        }
    }
    Ok(())
}

fn misplaced(ctx: &Context, space: Portable, ty: TypeHandle) -> Diagnostic {
    let (space, ty) = (space.name(), show(ctx, ty));
    error!("has a {space} attribution that is no memref in {space} memory: {ty}")
}

/// A numbered space must be the attribution's own, or one that a pointer can be cast to from there.
fn check_spaces(ctx: &Context, op: Ptr<Operation>, target: &Target) -> Result<()> {
    for ((space, _), values) in KINDS.into_iter().zip(FuncOp { op }.attributions(ctx)) {
        for ty in ir::types_of(ctx, &values) {
            let stated = memory_space(ctx, ty).and_then(|stated| stated.resolve(target).ok());
            let fits = stated.zip(space.resolve(target).ok()).is_some_and(|(stated, own)| {
                stated == AddressSpace::DEFAULT || target.encloses(stated, own)
            });
            if !fits {
                return Err(misplaced(ctx, space, ty));
            }
        }
    }
    Ok(())
}

fn expand(rewriter: &mut Rewriter<'_>) -> Result<()> {
    let (op, this) = (rewriter.op, FuncOp { op: rewriter.op });
    let entry = op.entry(rewriter.ctx, 0).expect("a verified `gpu.func` has a body");
    for block in ir::blocks(rewriter.ctx, op) {
        let last = block.deref(rewriter.ctx).get_tail();
        if let Some(last) = last.filter(|&last| Operation::is_op::<ReturnOp>(last, rewriter.ctx)) {
            let mut end = Rewriter::before(rewriter.ctx, rewriter.env, last);
            let new = end.add(|ctx| func::ReturnOp::new(ctx, &last.operands(ctx)));
            end.replace_with(new)?;
        }
    }
    let first = entry.deref(rewriter.ctx).get_head().expect("a verified block has a terminator");
    for ((space, attributes), values) in KINDS.into_iter().zip(this.attributions(rewriter.ctx)) {
        let mut facts = function::dictionaries(rewriter.ctx, op, &attributes).into_iter();
        for (position, value) in values.into_iter().enumerate() {
            let alignment = facts.next().and_then(|it| ArgFacts::from(it).alignment(rewriter.ctx));
            let ty = ir::type_of(rewriter.ctx, value);
            if ir::downcast::<MemRefType>(rewriter.ctx, ty)
                .is_none_or(|ty| !ty.is_ranked() || ty.sizes().contains(&DYNAMIC))
            {
                let error =
                    error!("has an attribution of no fixed size: {}", show(rewriter.ctx, ty));
                return Err(op.blame(rewriter.ctx, error));
            }
            let memory = if space == Portable::Workgroup {
                workgroup_memory(rewriter, first, position, ty, alignment)
            } else {
                rewriter.op = first;
                rewriter
                    .value(|ctx| memref::AllocaOp::new(ctx, ty, &[]).with_alignment(ctx, alignment))
            };
            rewriter.op = op;
            value.replace_all_uses_with(rewriter.ctx, &memory);
        }
        attributes.clear(rewriter.ctx, op);
    }
    let inputs = this.function(rewriter.ctx).inputs(rewriter.ctx).len();
    while entry.deref(rewriter.ctx).get_num_arguments() > inputs {
        BasicBlock::pop_argument(entry, rewriter.ctx);
    }
    WORKGROUP_COUNT.clear(rewriter.ctx, op);
    crate::expand_function(rewriter)
}

/// Adds a global for a workgroup attribution, under MLIR's name for it, and gets it before `first`.
fn workgroup_memory(
    rewriter: &mut Rewriter<'_>,
    first: Ptr<Operation>,
    position: usize,
    ty: TypeHandle,
    alignment: Option<Alignment>,
) -> Value {
    let (ctx, env, op) = (&*rewriter.ctx, rewriter.env, rewriter.op);
    let module = op.deref(ctx).get_parent_op(ctx).expect("it is in a `gpu.module`");
    let function = FuncOp { op }.sym_name(ctx);
    let suffix = format!("_{position}");
    let mut name = [&b"__wg_"[..], &*symbol::unescape(&function), suffix.as_bytes()].concat();
    while !env.reserve_symbol(ctx, module, &symbol::escape(&name)) {
        name.push(b'_');
    }
    let name = symbol::escape(name);
    let own = flow::in_space(ctx, &env.target, ty, &Portable::Workgroup).unwrap_or(ty);
    rewriter.add(|ctx| {
        let global = memref::GlobalOp::new(ctx, name.clone(), own, Initializer::Uninitialized);
        global.with_visibility(ctx, Visibility::Private).with_alignment(ctx, alignment)
    });
    rewriter.op = first;
    let memory = rewriter.value(|ctx| memref::GetGlobalOp::new(ctx, name, own));
    if own == ty {
        return memory;
    }
    rewriter.value(|ctx| memref::MemorySpaceCastOp::new(ctx, memory, ty))
}
