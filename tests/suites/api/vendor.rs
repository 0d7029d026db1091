//! A GPU that is added from outside, through the public API alone.
//!
//! It runs each workgroup as one call with one thread, so lli can stand in for it.

use pliron::context::Ptr;
use pliron::operation::Operation;
use pliron::value::Value;
use pliron_ptr::dialect::Ordering;
use pliron_ptr::pass::Work;
use pliron_ptr::syntax::ir::OpExt;
use pliron_ptr::syntax::{Result, attach};
use pliron_ptr::target::{Scope, Target};
use pliron_ptr_llvm::{Effects, Lowerer, Query, Vendor, legalize};
use pliron_ptr_std::gpu::Dimension;
use ptr_opt::Driver;
use ptr_tests::LLI;

struct Tiny;

attach!(Tiny => &Tiny as &dyn Vendor);

impl Vendor for Tiny {
    fn name(&self) -> &'static str {
        "tiny"
    }

    fn query(&self, l: &mut Lowerer<'_>, query: Query, _: Dimension) -> Result<Option<Value>> {
        let word = l.integer_type(32);
        Ok(Some(match query {
            Query::ThreadId => l.integer(word, 0)?,
            Query::BlockDim => l.integer(word, 1)?,
            Query::BlockId => {
                l.call_library("tiny_group", &[], Some(word), Effects::None)?.result(l.ctx)
            }
            _ => return Ok(None),
        }))
    }

    fn barrier(&self, l: &mut Lowerer<'_>) -> Result<Ptr<Operation>> {
        l.fence(Ordering::SeqCst, l.env.target.scope_word(Scope::Workgroup));
        l.call_library("tiny_wait", &[], None, Effects::Any)
    }

    /// Its only atomic is an addition, in a library.
    fn legalization(&self) -> Option<Work> {
        Some(Work::Function(|ctx, function, env| {
            legalize(ctx, function, env, |l| {
                if !Operation::is_op::<pliron_llvm::ops::AtomicRmwOp>(l.op, l.ctx) {
                    return Ok(false);
                }
                let (operands, ty) = (l.op.operands(l.ctx), l.result_type());
                let call = l.call_library("tiny_add", &operands, Some(ty), Effects::Any)?;
                l.replace_with(call).map(|()| true)
            })
            .map(drop)
        }))
    }
}

const KERNEL: &str = "
    func.func @count(%sum: !ptr.ptr<#gpu.address_space<global>>) attributes {gpu.kernel} {
      %i = gpu.global_id x
      %v = arith.index_cast %i : index to i32
      gpu.barrier
      %old = ptr.atomic_rmw add %sum, %v monotonic : !ptr.ptr<#gpu.address_space<global>>, i32
      return
    }";

/// Launches groups 4 and 5. Each barrier adds 10.
const RUNTIME: &str = "
    @group = global i32 4
    @sum = global i32 0
    define i32 @tiny_group() { %g = load i32, ptr @group\n ret i32 %g }
    define void @tiny_wait() { call i32 @tiny_add(ptr @sum, i32 10)\n ret void }
    define i32 @tiny_add(ptr %p, i32 %v) { %old = atomicrmw add ptr %p, i32 %v monotonic\n ret i32 %old }
    define i32 @main() {
      call void @count(ptr @sum)
      store i32 5, ptr @group
      call void @count(ptr @sum)
      %sum = load i32, ptr @sum
      ret i32 %sum
    }";

pub(super) fn outside_gpu() {
    let mut target = Target::new("tiny-none", "e-i64:64".parse().unwrap());
    (target.vendor, target.scopes) = (Some("tiny"), vec![(Scope::Workgroup, "team")]);
    let driver = Driver::new("tiny-opt").with_target(target);
    let compile = |text: &str| {
        driver.run(["--target", "tiny-none", "--verify-each", "--emit", "llvm-ir"], text.as_bytes())
    };
    let outcome = compile(KERNEL);
    assert_eq!(outcome.status, 0, "{}", outcome.messages);
    let ir = String::from_utf8(outcome.output).unwrap();
    assert!(ir.contains("fence syncscope(\"team\")") && !ir.contains("atomicrmw"), "{ir}");
    let is_code = |line: &&str| !line.starts_with("target") && !line.starts_with("declare");
    let program = ir.lines().filter(is_code).collect::<Vec<_>>().join("\n") + RUNTIME;
    assert_eq!(LLI.run("-O0", program).status.code(), Some(4 + 5 + 2 * 10));

    let messages = compile(&KERNEL.replace("global_id", "grid_dim")).messages;
    assert!(
        messages.contains("'gpu.grid_dim' op has no form in LLVM IR for tiny-none"),
        "{messages}"
    );
}
