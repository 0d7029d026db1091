//! A small dialect that knows nothing of ours, joined to both back ends through models alone.

use pliron::basic_block::BasicBlock;
use pliron::builtin::op_interfaces::{
    IsTerminatorInterface, IsolatedFromAboveInterface, SingleBlockRegionInterface,
    SymbolOpInterface,
};
use pliron::builtin::ops::{FuncOp as BuiltinFunc, ModuleOp};
use pliron::builtin::types::FunctionType;
use pliron::context::{Context, Ptr};
use pliron::derive::{attr_interface_impl, pliron_attr, pliron_type};
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::r#type::{TypeHandle, TypedHandle};
use pliron_llvm::types::{FuncType, VoidType};
use pliron_ptr::effects::SpaceCast;
use pliron_ptr::fat::{Expansion, TypeExpansion};
use pliron_ptr::flow::{Castable, Pure};
use pliron_ptr::function::Function;
use pliron_ptr::pass::{self, Env};
use pliron_ptr::space::{AddressSpace, GenericSpace, MemorySpace, Portable, Refusal, Usage};
use pliron_ptr::syntax::builtin::{bool_type, integer_type};
use pliron_ptr::syntax::ir::{self, OpExt};
use pliron_ptr::syntax::parse::Source;
use pliron_ptr::syntax::spec::rule::ANY;
use pliron_ptr::syntax::spec::{OpBuilder, OpResult, Operand};
use pliron_ptr::syntax::{Result, attach, attr_syntax, define_ops, symbol, type_syntax};
use pliron_ptr::target::{Target, TargetChoice};
use pliron_ptr::{PortablePointer, Rewriter, infer, text, verify};
use pliron_ptr_llvm::Lowering;
use pliron_ptr_spirv::Scalar;
use pliron_ptr_std::{arith, func, memref, scf};
use ptr_tests::{LLC, Trial, opt, refusal, trial};

use crate::devices::{Argument, Device, Grid, bytes_of};

/// `!far.ref<i32, global>`, or `any` for a generic one.
#[pliron_type(
    name = "far.ref",
    format = "$pointee ` ` $is_global",
    generate_get = true,
    verifier = "succ"
)]
#[derive(Debug, PartialEq, Eq, Hash)]
struct RefType {
    pointee: TypeHandle,
    is_global: u32,
}

type_syntax!(
    RefType as "far.ref",
    |p| p.enclosed("<", ">", |p| {
        let pointee = p.ty()?;
        p.expect(",")?;
        let is_global = !p.eat_keyword("any") && p.eat_keyword("global");
        Ok(RefType::get(p.ctx, pointee, u32::from(is_global)).into())
    }),
    |ty, p| _ = p.text("<").ty(ty.pointee).text(if ty.is_global == 1 { ", global>" } else { ", any>" }),
);

/// `!far.int<>`: the dialect's own `i32`.
#[pliron_type(name = "far.int", format = "", generate_get = true, verifier = "succ")]
#[derive(Debug, PartialEq, Eq, Hash)]
struct IntType;

type_syntax!(
    IntType as "far.int",
    |p| p.enclosed("<", ">", |p| Ok(IntType::get(p.ctx).into())),
    |_, p| _ = p.text("<>"),
);

/// `#far.narrow`: global memory that takes no access wider than the target's `index`.
#[pliron_attr(name = "far.narrow", format, verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Narrow;
attr_syntax!(Narrow as "far.narrow");

#[attr_interface_impl]
impl MemorySpace for Narrow {
    fn resolve(&self, target: &Target) -> Result<AddressSpace, Refusal> {
        Portable::Global.resolve(target)
    }

    fn permits_on(&self, ctx: &Context, target: &Target, usage: &Usage<'_>) -> Result<(), Refusal> {
        let (Usage::Access(access), number) = (usage, target.index_width().into()) else {
            return Ok(());
        };
        match pliron_ptr::layout::of(ctx, target, access.ty) {
            Ok(layout) if 8 * layout.size > number => {
                Err(Refusal::Quoting { rule: "the bus has {} bits", number })
            }
            _ => Ok(()),
        }
    }
}

const OPERANDS: Operand = Operand::many("operands", ANY);
const RESULTS: OpResult = OpResult::many("results");

macro_rules! far_ops {
    ($($op:ident $name:tt $regions:literal $([$($interface:path),+])?;)+) => {
        define_ops! {$(
            $op = $name as $name $([$($interface),+])? => |spec| spec.operands(&[OPERANDS]).results(&[RESULTS]).regions($regions);
        )+}
    };
}

far_ops! {
    CastOp "far.cast" 0;
    FirstOp "far.first" 0;
    GetOp "far.get" 0;
    LoopsOp "far.loops" 0;
    SpinsOp "far.spins" 0;
    HalfOp "far.half" 0;
    HalfIfOp "far.half_if" 0;
    PlaceOp "far.place" 0;
    SumOp "far.sum" 0;
    WhenOp "far.when" 1;
    KernelOp "far.kernel" 1 [IsolatedFromAboveInterface];
    EndOp "far.end" 0 [IsTerminatorInterface];
}

/// A `T` with the op's operands and result type.
fn same<T: Op>(r: &mut Rewriter<'_>) -> Result<()> {
    let (operands, ty) = (r.op.operands(r.ctx), r.op.result_type(r.ctx));
    let new = r.build(OpBuilder::new::<T>().group(&operands).results(&[ty]));
    r.replace_with(new)
}

attach! {
    RefType => PortablePointer {
        space: |_, ty| match ty.downcast_ref::<RefType>().unwrap().is_global {
            1 => Portable::Global.into(),
            _ => GenericSpace.into(),
        },
    },
    RefType => Castable {
        in_space: Some(|ctx, target, old, space| {
            let pointee = ir::downcast::<RefType>(ctx, old)?.pointee;
            let is_global = Portable::Global.resolve(target) == Ok(space);
            let is_named = is_global || target.generic == Some(space);
            is_named.then(|| RefType::get(ctx, pointee, u32::from(is_global)).into())
        }),
        cast: |ctx, value, ty| OpBuilder::new::<CastOp>().group(&[value]).results(&[ty]).build(ctx),
    },
    IntType => TypeExpansion(|ctx, _| integer_type(ctx, 32)),
    CastOp => SpaceCast,
    CastOp => Pure,

    FirstOp => Expansion(same::<GetOp>),
    GetOp => Expansion(|r| {
        let (operands, ty) = (r.op.operands(r.ctx), r.op.result_type(r.ctx));
        let mut load = OpBuilder::new::<memref::LoadOp>();
        let load = r.build(load.operands(&operands[..1]).group(&operands[1..]).results(&[ty]));
        r.replace_with(load)
    }),
    LoopsOp => Expansion(same::<LoopsOp>),
    SpinsOp => Lowering(|l| same::<SpinsOp>(l)),

    HalfOp => Lowering(|l| {
        let operands = [l.operand(0), l.integer(l.result_type(), 2)?];
        let half = l.value(|ctx| arith::apply::<arith::CeilDivUIOp>(ctx, &operands));
        l.replace(&[half])
    }),
    HalfIfOp => Lowering(half_if),
    KernelOp => Lowering(kernel),
    EndOp => Lowering(|l| {
        let end = l.add(|ctx| func::ReturnOp::new(ctx, &[]));
        l.replace_with(end)
    }),

    PlaceOp => pliron_ptr_spirv::Lowering(|l, op| {
        let index = l.built_in("LocalInvocationIndex")?[0];
        let size = l.built_in("WorkgroupSize")?[0];
        let ty = op.result_type(l.ctx);
        let hundred = l.scalar_constant(ty, 100)?;
        let base = l.instruction("IMul", &[size, hundred], ty)?;
        Ok(vec![l.instruction("IAdd", &[base, index], ty)?.into()])
    }),
    SumOp => pliron_ptr_spirv::Lowering(|l, op| {
        let properties = [
            ("execution_scope", "#spirv.scope<Subgroup>"),
            ("group_operation", "#spirv.group_operation<Reduce>"),
        ];
        let (value, ty) = (l.operands(op)?[0].value(), op.result_type(l.ctx));
        let sum = l.instruction_with("GroupNonUniformIAdd", &properties, &[value], Some(ty))?;
        Ok(vec![sum.result(l.ctx).into()])
    }),
    WhenOp => pliron_ptr_spirv::Lowering(|l, op| {
        let operands: Vec<Scalar> = l.operands(op)?;
        l.choose(operands[0].value(), |l, is_true| {
            if is_true { l.region(op, 0, &operands[1..]) } else { Ok(operands[1..].to_vec()) }
        })
    }),
}

/// An `scf.if` that holds another op of this dialect.
fn half_if(l: &mut pliron_ptr_llvm::Lowerer<'_>) -> Result<()> {
    let (condition, x, ty) = (l.operand(0), l.operand(1), l.result_type());
    assert_eq!(ir::type_of(l.ctx, condition), bool_type(l.ctx));
    let choice = l.add(|ctx| scf::IfOp::new(ctx, condition, &[ty]));
    let half = OpBuilder::new::<HalfOp>().group(&[x]).results(&[ty]).build(l.ctx);
    let blocks: Vec<Ptr<BasicBlock>> = ir::blocks(l.ctx, choice);
    half.insert_at_back(blocks[0], l.ctx);
    for (&block, value) in blocks.iter().zip([half.result(l.ctx), x]) {
        scf::YieldOp::new(l.ctx, &[value]).get_operation().insert_at_back(block, l.ctx);
    }
    l.replace_with(choice)
}

/// An `llvm.func` with nothing but the marker of a kernel.
fn kernel(l: &mut pliron_ptr_llvm::Lowerer<'_>) -> Result<()> {
    let inputs = ir::types_of(l.ctx, &ir::arguments(l.ctx, l.op.entry(l.ctx, 0).unwrap()));
    let ty = FuncType::get(l.ctx, VoidType::get(l.ctx).into(), inputs, false);
    let new = l.add(|ctx| pliron_llvm::ops::FuncOp::new(ctx, symbol::escape("k"), ty));
    let body = l.op.deref(l.ctx).get_region(0);
    pliron::region::Region::move_to_op(body, new, l.ctx);
    pliron_ptr_std::gpu::mark_kernel(l.ctx, new);
    l.replace_with(new)
}

const GLOBAL: &str = "!ptr.ptr<#gpu.address_space<global>>";

/// Each thread stores what `body` makes of `%x`, its element, as `%y`.
fn map(body: &str) -> String {
    format!(
        "func.func @k(%ref: !far.ref<i32, global>) attributes {{gpu.kernel}} {{
           %p = ptr.to_ptr %ref : !far.ref<i32, global> -> {GLOBAL}
           %m = ptr.from_ptr %p : {GLOBAL} -> memref<4xi32, #gpu.address_space<global>>
           %i = gpu.thread_id x
           %x = \"far.first\"(%m, %i) : (memref<4xi32, #gpu.address_space<global>>, index) -> i32
           %seven = arith.constant 7 : i32
           %is_big = arith.cmpi ugt, %x, %seven : i32
           {body}
           memref.store %y, %m[%i] : memref<4xi32, #gpu.address_space<global>>
           return
         }}"
    )
}

fn run(device: Device, body: &str) -> Vec<i32> {
    device.run(&map(body), "k", [1, 4], &[Argument::Buffer(&[3, 9, 7, 20])]).remove(0)
}

pub(super) fn trials() -> Vec<Trial> {
    let mut trials = vec![
        Device::OpenCl.trial("api/foreign/what a lowering builds is lowered", || {
            let twice = r#"%h = "far.half_if"(%is_big, %x) : (i1, i32) -> i32
                           %y = "far.half_if"(%is_big, %h) : (i1, i32) -> i32"#;
            assert_eq!(run(Device::OpenCl, twice), [3, 3, 7, 5]);
        }),
        Device::Vulkan.trial("api/foreign/the SPIR-V lowerer", spirv_lowerer),
        trial("api/foreign/a lowered function is a kernel", &[LLC], lowered_kernel),
        trial("api/foreign/cycles", &[], cycles),
        trial("api/foreign/inference keeps the pointee", &[], inference),
        trial("api/foreign/refusals", &[], refusals),
    ];
    for device in [Device::OpenCl, Device::Vulkan] {
        let name = format!("api/foreign/builtin.func on {}", device.name());
        trials.push(device.trial(name, move || builtin_func(device)));
    }
    trials
}

fn spirv_lowerer() {
    assert_eq!(run(Device::Vulkan, r#"%y = "far.place"() : () -> i32"#), [400, 401, 402, 403]);
    assert_eq!(run(Device::Vulkan, r#"%y = "far.sum"(%x) : (i32) -> i32"#), [39; 4]);
    let when = r#"%y = "far.when"(%is_big, %x) ({
                  ^entry(%v: i32):
                    %w = arith.subi %v, %seven : i32
                    "far.end"(%w) : (i32) -> ()
                  }) : (i1, i32) -> i32"#;
    assert_eq!(run(Device::Vulkan, when), [3, 2, 7, 13]);
    let unlike = Device::Vulkan.lower("", &map(&when.replace("(%w) : (i32)", "() : ()")));
    assert!(unlike.messages.contains("values of different types"), "{}", unlike.messages);
}

fn lowered_kernel() {
    let text = format!(
        r#""far.kernel"() ({{ ^entry(%p: {GLOBAL}): "far.end"() : () -> () }}) : () -> ()"#
    );
    for (triple, convention) in [("nvptx64", "ptx_kernel"), ("amdgcn-amd-amdhsa", "amdgpu_kernel")]
    {
        let ir = opt(&format!("--target {triple} --emit llvm-ir"), &text);
        assert!(
            ir.contains(&format!("define {convention} void @k(ptr addrspace(/* global */ 1)")),
            "{ir}"
        );
        assert!(ir.contains("convergent") && ir.contains("!arg_addr_space"), "{ir}");
        LLC.text(if triple == "nvptx64" { "" } else { "-mcpu=gfx90a" }, ir);
    }
}

fn cycles() {
    for op in ["loops", "spins"] {
        let text = map(&format!(r#"%y = "far.{op}"(%x) : (i32) -> i32"#));
        let messages = refusal("--target nvptx64 --emit llvm-ir", text);
        assert!(
            messages.contains(&format!("'far.{op}' op is rewritten in more steps")),
            "{messages}"
        );
    }
}

fn inference() {
    let text = "
        func.func private @get(%r: !far.ref<f64, any>) -> f64 attributes {llvm.linkage = #llvm.linkage<internal>} {
          %p = ptr.to_ptr %r : !far.ref<f64, any> -> !ptr.ptr<#ptr.generic_space>
          %x = ptr.load %p : !ptr.ptr<#ptr.generic_space> -> f64
          return %x : f64
        }
        func.func @f(%r: !far.ref<f64, global>) -> f64 {
          %any = \"far.cast\"(%r) : (!far.ref<f64, global>) -> !far.ref<f64, any>
          %x = call @get(%any) : (!far.ref<f64, any>) -> f64
          return %x : f64
        }";
    let output = opt("--target nvptx64 --verify-each --infer-address-spaces", text);
    assert!(output.contains("@get(%arg0: !far.ref<f64, global>)"), "{output}");
    assert!(!output.contains("any>") && !output.contains("generic_space"), "{output}");
}

fn refusals() {
    let load = "func.func @f(%p: !ptr.ptr<#far.narrow>) { %x = ptr.load %p : !ptr.ptr<#far.narrow> -> i64\n return }";
    opt("--target nvptx64", load);
    let messages = refusal("--target nvptx", load);
    assert!(messages.contains("the bus has 32 bits"), "{messages}");

    let cast = "func.func @f(%r: !far.ref<i8, global>) { ptr.to_ptr %r : !far.ref<i8, global> -> !ptr.ptr<3>\n return }";
    let messages = refusal("--target nvptx64", cast);
    assert!(messages.contains("must keep the same memory space"), "{messages}");
    opt("--target nvptx64 --emit llvm-ir", cast.replace("<3>", "<1>"));
}

/// `text` with each function as a `builtin.func`.
fn with_builtin_functions(ctx: &mut Context, text: &str, choice: &TargetChoice) -> ModuleOp {
    let module = text::read(ctx, Source::new("k.mlir", text), choice, Default::default()).unwrap();
    for old in ir::children(ctx, module.get_operation()) {
        let function = Function::of(ctx, old).unwrap();
        let ty: TypedHandle<_> =
            FunctionType::get(ctx, function.inputs(ctx), function.results(ctx));
        let name = Operation::get_op::<func::FuncOp>(old, ctx).unwrap().get_symbol_name(ctx);
        let new = BuiltinFunc::new(ctx, name, ty).get_operation();
        Operation::erase_region(new, ctx, 0);
        let body = old.deref(ctx).get_region(0);
        pliron::region::Region::move_to_op(body, new, ctx);
        let named = ir::edit_attributes(ctx, old, std::mem::take);
        ir::edit_attributes(ctx, new, |all| all.merge(named));
        module.append_operation(ctx, new, 0);
        Operation::erase(old, ctx);
    }
    module
}

fn builtin_func(device: Device) {
    let text = format!(
        "func.func @same(%x: !far.int<>) -> !far.int<> {{ return %x : !far.int<> }}
         func.func @square(%x: i32) -> i32 {{ %y = arith.muli %x, %x : i32\n return %y : i32 }}
         {}",
        map("%y = call @square(%x) : (i32) -> i32")
    );
    let (ctx, choice) = (&mut Context::new(), TargetChoice::triple(device.triple()));
    let module = with_builtin_functions(ctx, &text, &choice);
    let env = Env::new(choice.apply(ctx, module).unwrap());
    verify::module(ctx, module, &env).unwrap();
    pass::run(ctx, module, &[infer::ADDRESS_SPACES, infer::ARG_ATTRS], &env).unwrap();
    verify::module(ctx, module, &env).unwrap();
    let (info, lowered) = if device == Device::Vulkan {
        let info = pliron_ptr_spirv::kernel_info(ctx, module, &env).unwrap();
        (info, pliron_ptr_spirv::write(ctx, module, &env).unwrap())
    } else {
        let info = pliron_ptr_llvm::kernel_info(ctx, module, &env).unwrap();
        (info, pliron_ptr_llvm::write(ctx, module, &env, text::SpaceNames::Number).unwrap().into())
    };
    let (program, buffer) =
        (device.load(&lowered, info).unwrap(), Argument::Buffer(&[3, 9, 7, 20]));
    let buffers = program.launch("k", Grid::linear(1, 4), &[buffer]).unwrap();
    assert_eq!(buffers[0], bytes_of(&[9, 81, 49, 400]));
}
