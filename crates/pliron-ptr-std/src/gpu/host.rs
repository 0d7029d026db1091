//! What host code does around a launch. These ops are read, checked and printed, and never lowered.

use pliron::derive::pliron_type;
use pliron_ptr_syntax::spec::operand_group;
use pliron_ptr_syntax::spec::rule::{INDEX, Rule};
use pliron_ptr_syntax::type_syntax;

use crate::memref::MemRefType;
use crate::prelude::*;

/// `!gpu.async.token`: stands for work that the device may not have finished.
#[pliron_type(name = "ptr_gpu.async_token", format, generate_get = true, verifier = "succ")]
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct AsyncTokenType;

type_syntax!(AsyncTokenType as "gpu.async.token", |p| Ok(AsyncTokenType::get(p.ctx).into()), |_, _| {});

const TOKEN: Rule = Rule::new("a token", ir::is::<AsyncTokenType>);
const MEMREF: Operand = Operand::one("memref", Rule::new("a memref", ir::is::<MemRefType>));
pub(super) const DEPENDENCIES: Operand = Operand::many("dependencies", TOKEN);
const HOST_SHARED: Prop = Prop::named("hostShared", &codec::Flag("host_shared"));

/// An op that waits for the tokens in its first group of operands, and that may give one.
pub(super) const fn asynchronous(spec: OpSpec) -> OpSpec {
    spec.results(&[OpResult::many("results")]).verifier(|ctx, op| check_token(ctx, op, 0))
}

/// An asynchronous op whose other operands are followed by their types.
const fn transfer(spec: OpSpec) -> OpSpec {
    asynchronous(spec).custom(
        |p, op| {
            parse_async(p, op)?;
            let operands = p.operands()?;
            p.attr_dict(op)?;
            let types = p.expect(":").and_then(|()| p.separated(Parser::ty))?;
            op.operands(&p.all_typed_as(&operands, &types)?);
            p.attr_dict(op)
        },
        |p, op| {
            let waited = operand_group(p.ctx, op, 0).len();
            let operands = &op.operands(p.ctx)[waited..];
            let types = ir::types_of(p.ctx, operands);
            print_async(p, op).text(" ").values(operands);
            if operands.len() == 1 {
                p.attr_dict(op, &[]).text(" : ").types(&types);
            } else {
                p.text(" : ").types(&types).attr_dict(op, &[]);
            }
        },
    )
}

define_ops! {
    /// `gpu.wait [%t]` waits for the device, and `%u = gpu.wait async [%t]` joins tokens.
    WaitOp = "ptr_gpu.wait" as "gpu.wait" { new(dependencies: many, types: types) -> results: many } => |spec| asynchronous(spec)
        .operands(&[DEPENDENCIES])
        .custom(|p, op| parse_async(p, op).and_then(|()| p.attr_dict(op)), |p, op| _ = print_async(p, op).attr_dict(op, &[]));

    /// `%m = gpu.alloc (%n) : memref<?xf32>`: memory on the device.
    AllocOp = "ptr_gpu.alloc" as "gpu.alloc"
        { new(dependencies: many, sizes: many, symbols: many, types: types) -> results: many } => |spec| asynchronous(spec)
        .operands(&[DEPENDENCIES, Operand::many("sizes", INDEX), Operand::many("symbols", INDEX)])
        .props(&[HOST_SHARED])
        .custom(parse_alloc, print_alloc)
        .verifier(|ctx, op| {
            let first = op.deref(ctx).result_types().next();
            ensure!(first.is_some_and(|ty| ir::is::<MemRefType>(ctx, ty)), "must give a memref");
            check_token(ctx, op, 1)
        });

    /// `gpu.dealloc %m : memref<?xf32>`
    DeallocOp = "ptr_gpu.dealloc" as "gpu.dealloc" { new(dependencies: many, memref, types: types) -> results: many } => |spec| transfer(spec)
        .operands(&[DEPENDENCIES, MEMREF]);

    /// `gpu.memcpy %to, %from : memref<?xf32>, memref<?xf32>`
    MemcpyOp = "ptr_gpu.memcpy" as "gpu.memcpy" { new(dependencies: many, memref, source, types: types) -> results: many } => |spec| transfer(spec)
        .operands(&[DEPENDENCIES, MEMREF, Operand::one("source", Rule::new("a memref", ir::is::<MemRefType>))]);

    /// `gpu.memset %m, %v : memref<?xf32>, f32`
    MemsetOp = "ptr_gpu.memset" as "gpu.memset" { new(dependencies: many, memref, value, types: types) -> results: many } => |spec| transfer(spec)
        .operands(&[DEPENDENCIES, MEMREF, Operand::one("value", rule::ANY)]);

    /// `gpu.host_register %m : memref<*xf32>`: lets the device reach the host's memory.
    HostRegisterOp = "ptr_gpu.host_register" as "gpu.host_register" { new(memref) } => |spec| spec
        .operands(&[MEMREF]).format("$memref attr-dict : type($memref)");

    /// `gpu.host_unregister %m : memref<*xf32>`
    HostUnregisterOp = "ptr_gpu.host_unregister" as "gpu.host_unregister" { new(memref) } => |spec| spec
        .operands(&[MEMREF]).format("$memref attr-dict : type($memref)");

    /// `gpu.set_default_device %i`
    SetDefaultDeviceOp = "ptr_gpu.set_default_device" as "gpu.set_default_device" { new(device) } => |spec| spec
        .operands(&[Operand::one("device", rule::SIGNLESS)]).format("attr-dict $device");
}

/// Checks that at most a token follows the op's `own` results.
pub(super) fn check_token(ctx: &Context, op: Ptr<Operation>, own: usize) -> Result<()> {
    let rest: Vec<_> = op.deref(ctx).result_types().skip(own).collect();
    let fits = rest.len() <= 1 && rest.iter().all(|&ty| TOKEN.allows(ctx, ty));
    ensure!(fits, "has a result that is not its one token");
    Ok(())
}

/// Reads any number of values of type `ty` between `open` and `close`, if `open` comes next.
pub(super) fn parse_list(
    p: &mut Parser<'_>,
    [open, close]: [&str; 2],
    ty: TypeHandle,
) -> Result<Values> {
    let operands = if p.at(open) { p.list(open, close, Parser::operand)? } else { Vec::new() };
    operands.into_iter().map(|operand| p.typed_as(operand, ty)).collect()
}

/// Reads `async [%a, %b]`, either part of which may be missing. Gives the token's type if any.
fn parse_dependencies(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<Option<TypeHandle>> {
    let (token, is_async): (TypeHandle, _) =
        (AsyncTokenType::get(p.ctx).into(), p.eat_keyword("async"));
    op.group(&parse_list(p, ["[", "]"], token)?);
    Ok(is_async.then_some(token))
}

pub(super) fn parse_async(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let token = parse_dependencies(p, op)?;
    op.results(token.as_slice());
    Ok(())
}

pub(super) fn print_async<'p, 'c>(
    p: &'p mut Printer<'c>,
    op: Ptr<Operation>,
) -> &'p mut Printer<'c> {
    let (ctx, waited) = (p.ctx, operand_group(p.ctx, op, 0));
    if op.deref(ctx).result_types().any(|ty| TOKEN.allows(ctx, ty)) {
        p.text(" async");
    }
    if waited.is_empty() { p } else { p.text(" [").values(&waited).text("]") }
}

fn parse_alloc(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let (token, index) = (parse_dependencies(p, op)?, index_type(p.ctx));
    HOST_SHARED.parse(p, op)?;
    op.group(&parse_list(p, ["(", ")"], index)?).group(&parse_list(p, ["[", "]"], index)?);
    p.attr_dict(op)?;
    let ty = p.expect(":").and_then(|()| p.ty())?;
    op.results(&[ty]).results(token.as_slice());
    Ok(())
}

fn print_alloc(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, alloc) = (p.ctx, AllocOp { op });
    print_async(p, op).prop(" ", &HOST_SHARED, op).text(" (").values(&alloc.sizes(ctx)).text(")");
    if !alloc.symbols(ctx).is_empty() {
        p.text("[").values(&alloc.symbols(ctx)).text("]");
    }
    p.attr_dict(op, &[&HOST_SHARED]).text(" : ").ty(op.result_type(ctx));
}
