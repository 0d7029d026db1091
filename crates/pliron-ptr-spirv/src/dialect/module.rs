//! `spirv.module`, and its entry points.

use pliron::builtin::op_interfaces::{
    ATTR_KEY_SYM_NAME, IsolatedFromAboveInterface, NoTerminatorInterface, OneRegionInterface,
    SingleBlockRegionInterface, SymbolTableInterface,
};
use pliron_ptr::effects::SymbolUser;
use pliron_ptr_syntax::builtin::SymbolRefAttr;
use pliron_ptr_syntax::spec::{codec, name_of};
use tracel_rspirv::dr::Operand;
use tracel_rspirv::spirv::{self, ExecutionMode};

use super::attrs::Requirements;
use super::function::FuncOp;
use super::words::{self, LITERALS, Marked, Word, Words, word, word_of};
use crate::prelude::*;

const NAME: Prop =
    Prop::field("sym_name", &ATTR_KEY_SYM_NAME, &codec::SymbolName { optional: true });
pub(crate) const ADDRESSING: Prop = Prop::field(
    "addressing_model",
    key!("ptr_addressing"),
    &Marked("", words::ADDRESSING_MODEL, ""),
)
.required();
pub(crate) const MEMORY: Prop =
    Prop::field("memory_model", key!("ptr_memory"), &Marked("", words::MEMORY_MODEL, ""))
        .required();
pub(crate) const REQUIRES: Prop = Prop::field(
    "vce_triple",
    key!("ptr_requires"),
    &codec::Plain(|attr| attr.is::<Requirements>()),
);

/// The specialization constant that is the built-in `WorkgroupSize`. MLIR's syntax has no room for
/// a decoration on the constant itself.
pub(crate) const WORKGROUP_SIZE: Prop = Prop::named("ptr.workgroup_size", &codec::SYMBOL);

pub(crate) const MODEL: Prop =
    Prop::field("execution_model", key!("ptr_model"), &Marked("\"", words::EXECUTION_MODEL, "\""))
        .required();
pub(crate) const FUNCTION: Prop = Prop::field("fn", key!("ptr_symbol"), &codec::SYMBOL).required();
const LIST: codec::Plain = codec::Plain(|attr| attr.is::<VecAttr>());
pub(crate) const INTERFACE: Prop =
    Prop::field("interface", key!("ptr_interface"), &LIST).required();
/// The name that the host knows, where that is not the function's.
pub(crate) const ENTRY_NAME: Prop = Prop::field("name", key!("ptr_name"), &codec::STRING);
pub(crate) const MODE: Prop =
    Prop::field("execution_mode", key!("ptr_mode"), &Marked("\"", words::EXECUTION_MODE, "\""))
        .required();
pub(crate) const MODE_LITERALS: Prop =
    Prop::field("values", key!("ptr_values"), &LITERALS).required();
pub(crate) const MODE_CONSTANTS: Prop = Prop::field("values", key!("ptr_values"), &LIST).required();

define_ops! {
    /// `spirv.module`: what one binary holds.
    ModuleOp = "ptr_spirv.module" as "spirv.module"
        [IsolatedFromAboveInterface, NoTerminatorInterface, OneRegionInterface, SingleBlockRegionInterface, SymbolTableInterface] => |spec| spec
        .props(&[NAME, ADDRESSING, MEMORY, REQUIRES])
        .regions(1)
        .custom(parse_module, print_module)
        .after_parse(|ctx, op| {
            if op.regions()[0].deref(ctx).get_head().is_none() {
                BasicBlock::new(ctx, None, Vec::new()).insert_at_back(op.regions()[0], ctx);
            }
            Ok(())
        })
        .verifier(verify_module);

    /// `spirv.EntryPoint`
    EntryPointOp = "ptr_spirv.EntryPoint" as "spirv.EntryPoint" => |spec| spec
        .props(&[MODEL, FUNCTION, INTERFACE, ENTRY_NAME])
        .custom(
            |p, op| parse_listing(p, op, [&MODEL, &FUNCTION], &INTERFACE, |_, list| Some(VecAttr(list).into())),
            |p, op| print_constants(p, op, [&MODEL, &FUNCTION, &INTERFACE]),
        );

    /// `spirv.ExecutionMode`
    ExecutionModeOp = "ptr_spirv.ExecutionMode" as "spirv.ExecutionMode" => |spec| spec
        .props(&[FUNCTION, MODE, MODE_LITERALS])
        .custom(
            |p, op| parse_listing(p, op, [&FUNCTION, &MODE], &MODE_LITERALS, |ctx, list| {
                Some(Words(list.iter().map(|number| word_of(ctx, &**number)).collect::<Option<_>>()?).into())
            }),
            |p, op| {
                let literals = words::words(p.ctx, op, &MODE_LITERALS);
                p.prop(" ", &FUNCTION, op).prop(" ", &MODE, op);
                literals.into_iter().fold(p, |p, word| p.text(", ").number(word)).attr_dict(op, &[&FUNCTION, &MODE, &MODE_LITERALS]);
            },
        )
        .verifier(|ctx, op| check_mode(ctx, op, words::words(ctx, op, &MODE_LITERALS).len()));

    /// `spirv.ExecutionModeId`: a mode whose operands are constants.
    ExecutionModeIdOp = "ptr_spirv.ExecutionModeId" as "spirv.ExecutionModeId" => |spec| spec
        .props(&[FUNCTION, MODE, MODE_CONSTANTS])
        .custom(
            |p, op| parse_listing(p, op, [&FUNCTION, &MODE], &MODE_CONSTANTS, |_, list| Some(VecAttr(list).into())),
            |p, op| print_constants(p, op, [&FUNCTION, &MODE, &MODE_CONSTANTS]),
        )
        .verifier(|ctx, op| check_mode(ctx, op, list(ctx, op, &MODE_CONSTANTS).len()));
}

attach!(EntryPointOp | ExecutionModeOp | ExecutionModeIdOp => SymbolUser { symbol: FUNCTION, check: check_entry });

fn check_entry(ctx: &Context, _: Ptr<Operation>, entry: Ptr<Operation>, _: &Target) -> Result<()> {
    ensure!(Operation::is_op::<FuncOp>(entry, ctx), "must refer to a `spirv.func`");
    Ok(())
}

fn check_mode(ctx: &Context, op: Ptr<Operation>, given: usize) -> Result<()> {
    let mode = ExecutionMode::from_u32(word(ctx, op, &MODE)).expect("the codec holds only modes");
    let wanted = Operand::ExecutionMode(mode).additional_operands().len();
    ensure!(given == wanted, "needs {wanted} values for {mode:?}, but has {given}");
    Ok(())
}

/// The entries of a property that is a list.
pub(crate) fn list(ctx: &Context, op: Ptr<Operation>, prop: &Prop) -> Vec<AttrObj> {
    prop.get(ctx, op).map(|VecAttr(list)| list).unwrap_or_default()
}

/// The symbol that a required property refers to.
pub(crate) fn referent(ctx: &Context, op: Ptr<Operation>, prop: &Prop) -> Identifier {
    prop.get::<IdentifierAttr>(ctx, op).expect("a verified op has its symbol").into()
}

/// Blames `op` for a problem, unless an op inside it has been blamed.
pub(crate) fn in_op(ctx: &Context, op: Ptr<Operation>) -> impl Fn(Diagnostic) -> Diagnostic {
    move |problem| if problem.location().is_unknown() { op.blame(ctx, problem) } else { problem }
}

pub(crate) fn reference(name: &Identifier) -> AttrObj {
    SymbolRefAttr(vec![name.clone()]).into()
}

/// Two properties, then a list of attributes with a comma before each.
fn parse_listing(
    p: &mut Parser<'_>,
    op: &mut OpBuilder,
    first: [&Prop; 2],
    listed: &Prop,
    store: fn(&Context, Vec<AttrObj>) -> Option<AttrObj>,
) -> Result<()> {
    first.into_iter().try_for_each(|prop| prop.parse(p, op).map(drop))?;
    let list = if p.eat(",") { p.separated(Parser::attribute)? } else { Vec::new() };
    let stored = store(p.ctx, list).ok_or_else(|| error!("the values must be 32-bit integers"))?;
    p.attr_dict(op.set(p.ctx, listed, stored))
}

fn print_constants(p: &mut Printer<'_>, op: Ptr<Operation>, props: [&Prop; 3]) {
    let listed = list(p.ctx, op, props[2]);
    p.prop(" ", props[0], op).prop(" ", props[1], op);
    listed.iter().fold(p, |p, entry| p.text(", ").attribute(&**entry)).attr_dict(op, &props);
}

fn parse_module(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    if p.peek() == b'@' {
        NAME.parse(p, op)?;
    }
    ADDRESSING.parse(p, op)?;
    MEMORY.parse(p, op)?;
    if p.eat_keyword("requires") {
        REQUIRES.parse(p, op)?;
    }
    p.attr_dict_with_keyword(op)?;
    p.region(op, &[])
}

fn print_module(p: &mut Printer<'_>, op: Ptr<Operation>) {
    p.prop(" ", &NAME, op).prop(" ", &ADDRESSING, op).prop(" ", &MEMORY, op);
    p.prop(" requires ", &REQUIRES, op);
    p.attr_dict_with_keyword(op, &[&NAME, &ADDRESSING, &MEMORY, &REQUIRES]).text(" ").body(op, 0);
}

fn verify_module(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let [body] = ir::blocks(ctx, op)[..] else { bail!("must have exactly one block") };
    ensure!(body.deref(ctx).get_num_arguments() == 0, "must not have block arguments");
    match body.iter(ctx).find(|&inner| !name_of(ctx, inner).starts_with("spirv.")) {
        Some(foreign) => Err(foreign
            .locate(ctx, error!("can hold only `spirv` ops, not `{}`", name_of(ctx, foreign)))),
        None => Ok(()),
    }
}

impl ModuleOp {
    pub(crate) fn empty(ctx: &mut Context, addressing: u32, memory: u32) -> Self {
        let mut module = OpBuilder::new::<Self>();
        let module: Self = module
            .set(ctx, &ADDRESSING, Word(addressing))
            .set(ctx, &MEMORY, Word(memory))
            .build_as(ctx);
        let region = module.op.deref(ctx).get_region(0);
        BasicBlock::new(ctx, None, Vec::new()).insert_at_back(region, ctx);
        module
    }

    pub(crate) fn body(self, ctx: &Context) -> Ptr<BasicBlock> {
        self.op.entry(ctx, 0).expect("a verified module has a block")
    }

    /// Every op in it, at any depth.
    pub(crate) fn ops(self, ctx: &Context) -> Vec<Ptr<Operation>> {
        let mut all = Vec::new();
        ir::walk(ctx, self.op, &mut |op| all.push(op));
        all
    }

    pub(crate) fn has_entry_point(self, ctx: &Context) -> bool {
        self.body(ctx).iter(ctx).any(|op| Operation::is_op::<EntryPointOp>(op, ctx))
    }

    /// The function called `name`.
    pub fn function(self, ctx: &Context, name: &str) -> Option<Function> {
        let name = Some(symbol::escape(name));
        Function::of(ctx, self.body(ctx).iter(ctx).find(|&op| symbol::defined_by(ctx, op) == name)?)
    }

    /// Whether it is for a graphics API, with stricter rules than OpenCL's.
    pub(crate) fn is_shader(self, ctx: &Context) -> bool {
        word(ctx, self.op, &MEMORY) != spirv::MemoryModel::OpenCL as u32
    }

    pub(crate) fn is_physical(self, ctx: &Context) -> bool {
        word(ctx, self.op, &ADDRESSING) == spirv::AddressingModel::PhysicalStorageBuffer64 as u32
    }
}
