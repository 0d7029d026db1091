//! A `gpu.module`, its kernel and the host's ops, built from Rust.

use pliron::context::{Context, Ptr};
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron_ptr::pass::Env;
use pliron_ptr::syntax::builtin::SymbolRefAttr;
use pliron_ptr::syntax::ir::{self, OpExt};
use pliron_ptr::syntax::parse::{self, Options, Source};
use pliron_ptr::syntax::{print, symbol};
use pliron_ptr::target::Target;
use pliron_ptr::{Rewriter, verify};
use pliron_ptr_std::gpu;
use ptr_tests::MLIR_OPT;

const FRAME: &str = "module attributes {gpu.container_module} {
  func.func @host(%n: index, %v: i32, %m: memref<?xi32>, %any: memref<*xi32>) { return }
}";

/// A verified module that has each of them.
pub(super) fn module(ctx: &mut Context) -> Ptr<Operation> {
    let env = Env::new(Target::default());
    let module = parse::module(ctx, Source::new("frame", FRAME), Options::default()).unwrap();
    let host = ir::children(ctx, module.get_operation())[0];
    let entry = host.entry(ctx, 0).unwrap();
    let [n, v, m, any] = ir::arguments(ctx, entry)[..] else { unreachable!() };
    let [row, tile, token] = ["memref<?xi32>", "memref<4xi32, 3>", "!gpu.async.token"]
        .map(|text| parse::ty(ctx, text).unwrap());
    let path = ["kernels", "k"].map(symbol::escape);

    let device = gpu::new_module(ctx, path[0].clone()).get_operation();
    device.insert_before(ctx, host);
    let kernel = gpu::FuncOp::kernel(ctx, path[1].clone(), vec![row], [&[tile], &[]]);
    kernel.get_operation().insert_at_back(device.entry(ctx, 0).unwrap(), ctx);
    assert_eq!(kernel.attributions(ctx).map(|values| values.len()), [1, 0]);
    let body = kernel.get_operation().entry(ctx, 0).unwrap();
    Rewriter::at_end(ctx, &env, body).add(|ctx| gpu::ReturnOp::new(ctx, &[]));

    let end = entry.deref(ctx).get_tail().unwrap();
    let mut b = Rewriter::before(ctx, &env, end);
    b.add(|ctx| gpu::SetDefaultDeviceOp::new(ctx, v));
    b.add(|ctx| gpu::HostRegisterOp::new(ctx, any));
    let buffer = b.value(|ctx| gpu::AllocOp::new(ctx, &[], &[n], &[], &[row]));
    b.add(|ctx| gpu::MemsetOp::new(ctx, &[], buffer, v, &[]));
    let path = SymbolRefAttr(path.into());
    b.add(|ctx| gpu::LaunchFuncOp::new(ctx, path, [n; 3], [n; 3], &[buffer]));
    let done = b.value(|ctx| gpu::WaitOp::new(ctx, &[], &[token]));
    b.add(|ctx| gpu::WaitOp::new(ctx, &[done], &[]));
    b.add(|ctx| gpu::MemcpyOp::new(ctx, &[], m, buffer, &[]));
    b.add(|ctx| gpu::DeallocOp::new(ctx, &[], buffer, &[]));
    b.add(|ctx| gpu::HostUnregisterOp::new(ctx, any));

    verify::module(ctx, module, &env).unwrap();
    MLIR_OPT.text("", print::module(ctx, module, print::Options::default()));
    module.get_operation()
}
