//! `gpu.launch_func`, and the check of the kernel that it names.

use pliron_ptr::device;
use pliron_ptr::symbols::SymbolTable;
use pliron_ptr::verify::LinkRule;
use pliron_ptr_syntax::builtin::{DenseArrayAttr, SymbolRefAttr};
use pliron_ptr_syntax::print::show_all;
use pliron_ptr_syntax::spec::operand_group;

use super::host::{DEPENDENCIES, asynchronous, check_token, parse_async, print_async};
use super::{CONTAINER, FuncOp};
use crate::prelude::*;

const PATH: codec::Plain =
    codec::Plain(|path| path.downcast_ref().is_some_and(|SymbolRefAttr(path)| path.len() == 2));
const KERNEL: Prop = Prop::field("kernel", key!("ptr_kernel"), &PATH).required();

/// The word before each three sizes and their position among them all, in the order of the text.
const SIZES: [(&str, usize); 3] = [("clusters", 6), ("blocks", 0), ("threads", 3)];

define_ops! {
    /// `gpu.launch_func @module::@kernel blocks in (%x, %y, %z) threads in (%a, %b, %c) args(%v : f32)`
    ///
    /// Its sizes are three of the grid, three of a block and, perhaps, three of a cluster.
    LaunchFuncOp = "ptr_gpu.launch_func" as "gpu.launch_func"
        { (kernel: SymbolRefAttr, dependencies: many, sizes: many, shared_bytes: optional, arguments: many,
              stream: optional) -> results: many } => |spec| asynchronous(spec)
        .operands(&[
            DEPENDENCIES, Operand::many("sizes", rule::INTEGER), Operand::optional("shared_bytes", rule::SIGNLESS),
            Operand::many("arguments", rule::ANY), Operand::optional("stream", rule::ANY),
        ])
        .props(&[KERNEL])
        .custom(parse, print)
        .after_parse(join_sizes)
        .export(split_sizes)
        .verifier(verify);
}

attach!(LaunchFuncOp => LinkRule(|ctx, module, _| {
    let mut errors = Vec::new();
    check_launches(ctx, module, &mut errors);
    errors
}));

/// In MLIR's generic form, each of the nine sizes is a group of its own.
fn join_sizes(_: &mut Context, op: &mut OpBuilder) -> Result<()> {
    if let [waited, 1, 1, 1, 1, 1, 1, x, y, z, shared, arguments, stream] = *op.group_sizes() {
        ensure!(x <= 1 && x == y && y == z, "must have three sizes of a cluster, or none");
        op.regroup(&[waited, 6 + 3 * x, shared, arguments, stream]);
    }
    Ok(())
}

fn split_sizes(ctx: &Context, op: Ptr<Operation>, properties: &mut DictionaryAttr) {
    let [waited, sizes, shared, arguments, stream] =
        [0, 1, 2, 3, 4].map(|group| operand_group(ctx, op, group).len() as u32);
    let sizes = (0..9).map(|position| u32::from(position < sizes));
    let all = [waited].into_iter().chain(sizes).chain([shared, arguments, stream]);
    properties.insert("operandSegmentSizes", DenseArrayAttr::integers(ctx, 32, all));
}

fn typed_operand(p: &mut Parser<'_>) -> Result<Value> {
    let operand = p.operand()?;
    let ty = p.expect(":").and_then(|()| p.ty())?;
    p.typed_as(operand, ty)
}

fn parse(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    parse_async(p, op)?;
    let stream = if p.at("<") { Some(p.enclosed("<", ">", typed_operand)?) } else { None };
    KERNEL.parse(p, op)?;
    let mut sizes = Vec::new();
    for (word, position) in SIZES {
        if word != "clusters" || p.at(word) {
            p.expect_keyword(word).and_then(|()| p.expect_keyword("in"))?;
            let three = p.list("(", ")", Parser::operand)?;
            ensure!(three.len() == 3, "a launch needs three sizes for its {word}");
            sizes.extend((position..).zip(three));
        }
    }
    sizes.sort_by_key(|&(position, _)| position);
    let ty = if p.eat(":") { p.ty()? } else { index_type(p.ctx) };
    let sizes = sizes.into_iter().map(|(_, size)| p.typed_as(size, ty));
    op.group(&sizes.collect::<Result<Vec<_>>>()?);
    let mut shared = None;
    if p.eat_keyword("dynamic_shared_memory_size") {
        let (bytes, word) = (p.operand()?, integer_type(p.ctx, 32));
        shared = Some(p.typed_as(bytes, word)?);
    }
    let arguments =
        if p.eat_keyword("args") { p.list("(", ")", typed_operand)? } else { Vec::new() };
    op.group(shared.as_slice()).group(&arguments).group(stream.as_slice());
    p.attr_dict(op)
}

fn print(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, launch) = (p.ctx, LaunchFuncOp { op });
    print_async(p, op);
    if let Some(stream) = launch.stream(ctx) {
        p.text(" <").operands_with_types(&[stream]).text(">");
    }
    p.prop(" ", &KERNEL, op);
    let sizes = launch.sizes(ctx);
    for (word, position) in SIZES {
        if let Some(three) = sizes.get(position..position + 3) {
            p.text(" ").text(word).text(" in (").values(three).text(")");
        }
    }
    let ty = ir::type_of(ctx, sizes[0]);
    if !is_index(ctx, ty) {
        p.text(" : ").ty(ty);
    }
    if let Some(bytes) = launch.shared_bytes(ctx) {
        p.text(" dynamic_shared_memory_size ").value(bytes);
    }
    let arguments = launch.arguments(ctx);
    if !arguments.is_empty() {
        p.text(" args(").separated(arguments, |p, value| p.operands_with_types(&[value])).text(")");
    }
    p.attr_dict(op, &[&KERNEL]);
}

fn verify(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let launch = LaunchFuncOp { op };
    let sizes = ir::types_of(ctx, &launch.sizes(ctx));
    let fits = matches!(sizes.len(), 6 | 9) && sizes.iter().all(|&ty| ty == sizes[0]);
    ensure!(fits, "must have six or nine sizes of one type");
    let is_word = |bytes| ir::type_of(ctx, bytes) == integer_type(ctx, 32);
    ensure!(launch.shared_bytes(ctx).is_none_or(is_word), "must give its shared memory as an i32");
    let mut around = core::iter::successors(Some(op), |op| op.deref(ctx).get_parent_op(ctx));
    let module = around.find(|&op| Operation::is_op::<ModuleOp>(op, ctx));
    ensure!(
        module.is_some_and(|module| ir::attribute(ctx, module, CONTAINER).is_some()),
        "must be in a module that has the attribute `{CONTAINER}`"
    );
    check_token(ctx, op, 0)
}

fn check_launches(ctx: &Context, module: ModuleOp, errors: &mut Vec<Diagnostic>) {
    let root = module.get_operation();
    let is_container = ir::attribute(ctx, root, CONTAINER).is_some();
    let symbols = if is_container { SymbolTable::of(ctx, root) } else { SymbolTable::default() };
    let mut tables = FxHashMap::default();
    for item in ir::children(ctx, root) {
        if let Some(inner) = Operation::get_op(item, ctx) {
            if !device::is_module(ctx, item) {
                check_launches(ctx, inner, errors);
            }
        } else if is_container {
            ir::walk(ctx, item, &mut |op| {
                let Some(launch) = Operation::get_op::<LaunchFuncOp>(op, ctx) else { return };
                let path = launch.kernel(ctx);
                let home = symbols.get(&path.0[0]).filter(|&home| device::is_module(ctx, home));
                let kernel = home.and_then(|home| {
                    tables.entry(home).or_insert_with(|| SymbolTable::of(ctx, home)).get(&path.0[1])
                });
                errors.extend(launch.check(ctx, &path, kernel).err().map(|it| op.blame(ctx, it)));
            });
        }
    }
}

impl LaunchFuncOp {
    /// A launch that waits for the kernel, with no clusters and no workgroup memory of its own.
    pub fn new(
        ctx: &mut Context,
        kernel: SymbolRefAttr,
        grid: [Value; 3],
        block: [Value; 3],
        arguments: &[Value],
    ) -> Self {
        let mut op = OpBuilder::new::<Self>();
        op.group(&[]).group(&[grid, block].concat()).group(&[]).group(arguments).group(&[]);
        op.results(&[]).set(ctx, &KERNEL, kernel).build_as(ctx)
    }

    fn check(
        self,
        ctx: &Context,
        path: &SymbolRefAttr,
        kernel: Option<Ptr<Operation>>,
    ) -> Result<()> {
        let name = show_attr(ctx, path);
        let Some(kernel) = kernel else {
            let error = error!("refers to {name}, which is not defined in a `gpu.module`");
            return Err(error.of_kind(ErrorKind::Undefined(name)));
        };
        let given = ir::types_of(ctx, &self.arguments(ctx));
        let problem = match Function::of(ctx, kernel).filter(|function| function.is_kernel(ctx)) {
            None => error!("launches {name}, which is no kernel"),
            // Either side may be lowered before the other, so as in MLIR only this one must agree.
            Some(it) if Operation::is_op::<FuncOp>(kernel, ctx) && it.inputs(ctx) != given => {
                let (found, expected) = (show_all(ctx, &given), show_all(ctx, &it.inputs(ctx)));
                let error = error!("passes ({found}), but {name} takes ({expected})");
                error.of_kind(ErrorKind::Type { expected, found })
            }
            Some(_) => return Ok(()),
        };
        Err(problem.with_note(kernel.deref(ctx).loc(), format!("{name} is defined here")))
    }
}
