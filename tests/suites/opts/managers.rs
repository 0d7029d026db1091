//! pliron's passes and interfaces on our ops, our passes in its manager, and options and state.

use std::rc::Rc;

use pliron::builtin::op_interfaces::{
    BranchOpInterface, CallOpInterface, NOpdsInterface, OneResultInterface, RegionBranchOpInterface,
};
use pliron::builtin::ops::ModuleOp;
use pliron::context::Context;
use pliron::derive::{op_interface, op_interface_impl};
use pliron::irbuild::IRStatus::{Changed, Unchanged};
use pliron::op::{Op, op_cast};
use pliron::operation::Operation;
use pliron::opts::{
    constants::sccp::SCCPPass, dce::DCEPass, mem2reg::Mem2RegPass, simplify_cfg::SimplifyCFGPass,
};
use pliron::pass::{AnalysisManager, NestedOpsPass};
use pliron_ptr::pass::{self, Configured, Env, Pass, PassOption, PlironPass, Work};
use pliron_ptr::syntax::parse::Source;
use pliron_ptr::syntax::{define_ops, error, ir};
use pliron_ptr::target::TargetChoice;
use pliron_ptr::{infer, text, verify};
use pliron_ptr_std::opts;
use ptr_opt::Driver;
use ptr_tests::{Trial, opt, read, refusal, run, trial};

pub(super) fn trials() -> Vec<Trial> {
    let all: [(_, fn()); _] = [
        ("pliron's passes as they are", unguarded),
        ("builtin.constant", builtin_constant),
        ("interfaces", interfaces),
        ("interface verifiers", interface_verifiers),
        ("ours in pliron's manager", ours_in_plirons),
        ("pliron's in our driver", plirons_in_ours),
        ("options and state", options_and_state),
        ("max-clones", max_clones),
        ("dumps before", dumps_before),
    ];
    all.map(|(name, body)| trial(format!("opts/{name}"), &[], body)).into()
}

const BRANCHES: &str = "func.func @f(%x: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  %two = arith.constant 2 : i32
  %go = arith.cmpi eq, %two, %two : i32
  cf.cond_br %go, ^set, ^exit
^set:
  memref.store %two, %slot[] : memref<i32>
  cf.br ^exit
^exit:
  %v = memref.load %slot[] : memref<i32>
  %r = arith.addi %v, %x : i32
  return %r : i32
}";

fn load(ctx: &mut Context, input: &str) -> (ModuleOp, Rc<Env>) {
    let choice = TargetChoice::triple("nvptx64-nvidia-cuda");
    let module = text::read(ctx, Source::new("input", input), &choice, Default::default()).unwrap();
    let env = Env::new(choice.apply(ctx, module).unwrap());
    verify::module(ctx, module, &env).unwrap();
    (module, Rc::new(env))
}

fn unguarded() {
    let ctx = &mut Context::new();
    let (module, env) = load(ctx, BRANCHES);
    let passes: [&mut dyn pliron::pass::Pass; 4] =
        [&mut Mem2RegPass, &mut SCCPPass, &mut SimplifyCFGPass, &mut DCEPass];
    for pass in passes {
        let result =
            pass.run(module.get_operation(), ctx, &mut AnalysisManager::default()).unwrap();
        assert_eq!(result.ir_changed, Changed, "{}", pass.name());
        verify::module(ctx, module, &env).unwrap();
    }
    let names: Vec<_> = ir::nested(ctx, module.get_operation())
        .into_iter()
        .map(|op| pliron_ptr::syntax::spec::name_of(ctx, op))
        .collect();
    assert_eq!(names, ["func.func", "builtin.constant", "arith.addi", "func.return"]);
    pass::run(ctx, module, pliron_ptr_llvm::LOWERING, &env).unwrap();
    let lowered = pliron_ptr_llvm::write(ctx, module, &env, text::SpaceNames::Number).unwrap();
    assert!(lowered.contains("add i32 2, %0"), "{lowered}");
}

/// A variable that is never set becomes a `builtin.constant`, which each back end lowers.
fn builtin_constant() {
    const PROMOTE: Pass = Pass::new("promote", "", Work::Pliron(|_| Box::new(Mem2RegPass)));
    let kernel = |value: &str| {
        format!(
            "!g = !ptr.ptr<#gpu.address_space<global>>
             !slot = memref<vector<2xf32>, #gpu.address_space<private>>
             func.func @k(%p: !g) attributes {{gpu.kernel}} {{
               {value}
               ptr.store %v, %p : vector<2xf32>, !g
               return
             }}"
        )
    };
    let unset = kernel("%slot = memref.alloca() : !slot\n%v = memref.load %slot[] : !slot");
    let zero = kernel("%v = arith.constant dense<0.0> : vector<2xf32>");
    let driver = Driver::new("my-opt").with_pass(PROMOTE);
    for flags in [
        ["--promote", "--target=nvptx64-nvidia-cuda", "--emit=llvm-ir"],
        ["--promote", "--target=spirv-unknown-vulkan1.2-compute", "--emit=spirv"],
    ] {
        let [unset, zero] = [&unset, &zero].map(|text| driver.run(flags, text.as_bytes()));
        assert_eq!(unset.status, 0, "{}", unset.messages);
        assert_eq!(unset.output, zero.output);
    }
}

/// pliron's verifier of each interface accepts what our ops answer.
fn interfaces() {
    use pliron_ptr_std::{arith::AddIOp, cf::BranchOp, scf::IfOp};
    let ctx = &mut Context::new();
    let (module, _) = load(ctx, &read("opts/control.mlir"));
    let mut counts = [0; 4];
    for op in ir::nested(ctx, module.get_operation()) {
        let object = Operation::get_op_dyn(op, ctx);
        let op = object.op_ref();
        if let Some(regions) = op_cast::<dyn RegionBranchOpInterface>(op) {
            <IfOp as RegionBranchOpInterface>::verify(op, ctx).unwrap();
            counts[0] += regions.region_edges(ctx).len();
        }
        if op_cast::<dyn BranchOpInterface>(op).is_some() {
            <BranchOp as BranchOpInterface>::verify(op, ctx).unwrap();
            counts[1] += 1;
        }
        counts[2] += op_cast::<dyn CallOpInterface>(op).map_or(0, |call| call.args(ctx).len());
        if op_cast::<dyn NOpdsInterface<2>>(op).is_some() {
            <AddIOp as NOpdsInterface<2>>::verify(op, ctx).unwrap();
            <AddIOp as OneResultInterface>::verify(op, ctx).unwrap();
            counts[3] += 1;
        }
    }
    assert_eq!(counts, [11, 6, 2, 5]);
}

/// Refuses an op that has the attribute `test.refuse`.
#[op_interface]
trait Picky {
    fn verify(op: &dyn Op, ctx: &Context) -> pliron::result::Result<()>
    where
        Self: Sized,
    {
        match ir::attribute(ctx, op.get_operation(), "test.refuse") {
            Some(_) => Err(error!("the interface refuses").into()),
            None => Ok(()),
        }
    }
}

define_ops! {
    /// Does nothing.
    PickyOp = "test.picky" as "test.picky" [Picky] => |spec| spec.format("attr-dict");
}

#[op_interface_impl]
impl Picky for pliron_ptr::dialect::StoreOp {}

fn interface_verifiers() {
    let function =
        |op: &str| format!("!p = !ptr.ptr<4>\nfunc.func @f(%x: i32, %p: !p) {{\n{op}\nreturn\n}}");
    let flags = "--target nvptx64-nvidia-cuda --trust-spaces";
    for op in ["test.picky {test.refuse}", "ptr.store %x, %p {test.refuse} : i32, !p"] {
        let messages = refusal(flags, function(op));
        assert!(
            messages.contains(":3:") && messages.contains("the interface refuses"),
            "{messages}"
        );
        opt(flags, function(&op.replace("{test.refuse}", "")));
    }
}

fn ours_in_plirons() {
    let ctx = &mut Context::new();
    let (module, env) = load(ctx, BRANCHES);
    let mut run = |pass: &mut dyn pliron::pass::Pass| {
        let result = pass.run(module.get_operation(), ctx, &mut AnalysisManager::default());
        result.map(|result| result.ir_changed).map_err(|error| error.to_string())
    };
    let ours = |pass: Pass| PlironPass::new(pass, &env);
    for expected in [Changed, Unchanged] {
        assert_eq!(run(&mut NestedOpsPass::new(ours(opts::MEM2REG))), Ok(expected));
        assert_eq!(run(&mut ours(pliron_ptr::function::ANNOTATE_ARG_SPACES)), Ok(expected));
    }
    let misplaced = run(&mut NestedOpsPass::new(ours(infer::ADDRESS_SPACES))).unwrap_err();
    assert!(misplaced.contains("must run on the module"), "{misplaced}");
    assert_eq!(run(&mut ours(pliron_ptr_llvm::CONVERT)), Ok(Changed));
    assert_eq!(run(&mut ours(pliron_ptr_llvm::CONVERT)), Ok(Unchanged));
}

fn plirons_in_ours() {
    const PROMOTE: Pass =
        Pass::new("promote", "pliron's mem2reg", Work::Pliron(|_| Box::new(Mem2RegPass)));
    let outcome = Driver::new("my-opt")
        .with_pass(PROMOTE)
        .run(["--promote", "--emit=llvm-ir"], BRANCHES.as_bytes());
    let output = String::from_utf8_lossy(&outcome.output);
    assert!(
        output.contains("phi i32") && !output.contains("alloca"),
        "{}{output}",
        outcome.messages
    );
}

const LABEL: PassOption<String> = PassOption::new("label", "What to say", || "none".to_owned());
const LOUD: PassOption<bool> = PassOption::new("loud", "Whether to shout", || false);
const COUNT: Pass = Pass::new(
    "count",
    "Number each function",
    Work::Function(|_, _, env| {
        let number = env.with_state(|count: &mut u32| std::mem::replace(count, *count + 1))?;
        env.remark(error!("<{number} {} {}>", env.option(&LABEL), env.option(&LOUD)));
        Ok(())
    }),
)
.with_options(&[LABEL.declaration, LOUD.declaration]);

fn options_and_state() {
    let (driver, input) = (Driver::new("my-opt").with_pass(COUNT), "func.func @f() { return }");
    let pipeline = "--pass-pipeline=any(count{label=\"a, (b)\" loud},count)";
    let messages = driver.run(["--count=label=x loud=false", pipeline], input.as_bytes()).messages;
    for said in ["<0 x false>", "<1 a, (b) true>", "<2 none false>"] {
        assert!(messages.contains(said), "{messages}");
    }
    for bad in [
        "--count=loud=1",
        "--count=quiet",
        "--pass-pipeline=count{loud",
        "--dce=a",
        "--pass-pipeline=dce{a=1}",
    ] {
        assert_eq!(driver.run([bad], input.as_bytes()).status, 2, "{bad}");
    }
    // State spans a module that would otherwise be compiled in parts.
    let many: String = (0..40).map(|at| format!("func.func @f{at}() {{ return }}\n")).collect();
    let messages =
        driver.run(["--count", "--part-size=64", "--emit=llvm-ir"], many.as_bytes()).messages;
    assert!(messages.contains("<39 none false>"), "{messages}");

    let ctx = &mut Context::new();
    let (module, env) = load(ctx, input);
    pass::run_configured(ctx, module, &[Configured::from(COUNT).with(&LOUD, true)], &env).unwrap();
    assert_eq!(env.take_warnings()[0].message(), "<0 none true>");
    assert_eq!(env.with_state(|count: &mut u32| *count).unwrap(), 1);
}

fn max_clones() {
    let calls: String = [1, 3, 5].map(|space| format!(
        "%g{space} = addrspacecast ptr addrspace({space}) %p{space} to ptr\ncall void @f(ptr %g{space})\n"
    )).concat();
    let input = format!(
        "target triple = \"nvptx64-nvidia-cuda\"
         define internal void @f(ptr %p) {{\nstore i32 0, ptr %p\nret void\n}}
         define void @k(ptr addrspace(1) %p1, ptr addrspace(3) %p3, ptr addrspace(5) %p5) {{\n{calls}ret void\n}}"
    );
    let versions = |flag: &str| {
        opt(&format!("--input-format llvm-ir --emit llvm-ir {flag}"), &input)
            .matches("define internal")
            .count()
    };
    assert_eq!(versions("--infer-address-spaces"), 3);
    assert_eq!(versions("--infer-address-spaces=max-clones=1"), 2);
    assert_eq!(versions("--pass-pipeline=infer-address-spaces{max-clones=0}"), 1);
}

fn dumps_before() {
    let dumps = run("--mem2reg --dce --mlir-print-ir-before-all", BRANCHES).messages;
    let dumps: Vec<_> = dumps
        .split("IR Dump Before ")
        .skip(1)
        .map(|dump| (&dump[..3], dump.contains("alloca")))
        .collect();
    assert_eq!(dumps, [("mem", true), ("dce", false)]);
}
