//! What llc gets wrong for each GPU, and what the lowering must say to LLVM.

use ptr_tests::{CLANG, LLC, LLI, OPT, Tool, Trial, opt, read, refusal, trial};

use crate::devices::Argument::{Buffer, Number, Workgroup};
use crate::devices::Device::{self, Amdgpu, Nvptx, OpenCl};
use crate::devices::{Grid, bytes_of};

const SPIRV_DIS: Tool = Tool(&["spirv-dis"]);
const LL: &str = "--input-format llvm-ir --emit llvm-ir";

pub(super) fn trials() -> Vec<Trial> {
    vec![
        trial("faults/c-interface-result", &[OPT], c_interface_result),
        trial("faults/convergent-indirect-call", &[OPT], indirect_call),
        trial("faults/convergent-helpers", &[], convergent_helpers),
        Nvptx.trial("faults/launch-sized memory on NVPTX", launch_sized_on_nvptx),
        OpenCl.trial("faults/launch-sized memory on OpenCL", || {
            let (text, arguments) = (
                case("launch-sized-workgroup-memory.mlir"),
                [Buffer(&[0]), Number(1), Workgroup(256)],
            );
            assert_eq!(OpenCl.run(&text, "k", [1, 1], &arguments), [[3]]);
        }),
        Nvptx.trial("faults/nvptx-atomics", nvptx_atomics),
        Nvptx.trial("faults/nvptx-shared-fences", || {
            let ptx = ptx(&case("nvptx-shared-fences.mlir"));
            let fences = lines_with(&ptx, "\tfence.");
            assert!(
                fences.len() == 2 && fences.iter().all(|fence| fence.contains(".cta")),
                "{ptx}"
            );
        }),
        Nvptx.trial("faults/seq_cst on 128 bits", || {
            let text = "func.func @f(%p: !ptr.ptr<1>, %v: i128) -> i128 {
                %old = ptr.atomic_rmw xchg %p, %v syncscope(\"device\") seq_cst : !ptr.ptr<1>, i128
                return %old : i128 }";
            assert!(ptx(text).contains("fence.sc.gpu"));
        }),
        trial("faults/CUDA's atomicAdd", &[CLANG, LLC], cuda_atomic_add),
        trial("faults/what a GPU has no code for", &[], refusals),
        trial("faults/remf of NVPTX on lli", &[LLI], remainder),
        OpenCl.trial("faults/opencl-assert", assertions),
        OpenCl.trial("faults/opencl-tiles", tiles),
        OpenCl.trial("faults/opencl-remainder-in-loop", remainder_in_loop),
        OpenCl.trial("faults/racing updates on OpenCL", || racing_updates(OpenCl)),
        Device::Vulkan.trial("faults/racing updates on Vulkan", || racing_updates(Device::Vulkan)),
        OpenCl.trial("faults/opencl-narrow-extension", || {
            let (text, arguments) =
                (case("opencl-narrow-extension.mlir"), [Number(-2), Buffer(&[0])]);
            assert_eq!(OpenCl.run(&text, "k", [1, 1], &arguments), [[0xfffe]]);
        }),
        trial("faults/byval in a kernel of AMDGPU", &[], || {
            let kernel =
                "define amdgpu_kernel void @k(ptr addrspace(5) byval(i32) %p) { ret void }";
            assert!(
                refusal(&format!("{LL} --target amdgcn-amd-amdhsa"), kernel).contains("`byref`")
            );
        }),
        trial("faults/opencl-fence", &[LLC, SPIRV_DIS], fences),
        trial("faults/opencl-llvm-atomic-load", &[LLC, SPIRV_DIS], imported_atomics),
        OpenCl.trial("faults/opencl-half-atomics", || {
            let text = case("opencl-half-atomics.mlir");
            assert_eq!(OpenCl.run(&text, "k", [1, 4], &[Buffer(&[0, 0])]), [[0x4400, 0x3c00]]);
        }),
        OpenCl.trial("faults/opencl-memref-among-results", || {
            let memref = [Buffer(&[0]), Buffer(&[5, 6, 7]), Number(0), Number(3), Number(1)];
            let arguments = [&[Number(2)], &memref[..], &[Buffer(&[0])]].concat();
            let text = case("opencl-memref-among-results.mlir");
            assert_eq!(OpenCl.run(&text, "k", [1, 1], &arguments)[2], [7]);
        }),
        OpenCl.trial("faults/opencl-mul-extended", || {
            let (text, arguments) =
                (case("opencl-mul-extended.mlir"), [Number(-1), Number(5 << 32), Buffer(&[0, 0])]);
            assert_eq!(OpenCl.run(&text, "k", [1, 1], &arguments), [[-1, 4]]);
        }),
        OpenCl.trial("faults/opencl-constant-address", || {
            let text = case("opencl-constant-address.mlir");
            assert_eq!(OpenCl.run(&text, "k", [1, 1], &[Buffer(&[0; 2]), Number(1)]), [[12, 7]]);
        }),
        OpenCl.trial("faults/opencl from clang", from_clang),
        OpenCl.trial("faults/opencl-odd-width", || {
            let text = case("opencl-odd-width.mlir");
            assert_eq!(OpenCl.run(&text, "k", [1, 1], &[Buffer(&[62, 0, 0])]), [[62, -2, 14]]);
        }),
        trial("faults/a fence with no target", &[LLC], || {
            let text = "func.func @f() { ptr.fence syncscope(\"device\") seq_cst\n return }";
            let code = LLC.text("-mtriple=x86_64", opt("--emit llvm-ir", text));
            assert!(code.contains("lock") || code.contains("mfence"), "{code}");
        }),
    ]
}

fn case(name: &str) -> String {
    read(format!("faults/{name}"))
}

fn lowered(device: Device, text: &str) -> String {
    opt(&format!("--target {} --verify-each --emit llvm-ir", device.triple()), text)
}

fn ptx(text: &str) -> String {
    String::from_utf8(Nvptx.assemble(lowered(Nvptx, text).as_bytes()).unwrap()).unwrap()
}

fn lines_with<'a>(text: &'a str, piece: &str) -> Vec<&'a str> {
    text.lines().filter(|line| line.contains(piece)).collect()
}

fn c_interface_result() {
    let ir = opt("--target wasm32 --emit llvm-ir", case("c-interface-result.mlir"));
    let optimized = OPT.text("-S -O2", ir);
    assert_eq!(lines_with(&optimized, "signext i8 @_mlir_ciface_narrow(").len(), 1, "{optimized}");
}

fn indirect_call() {
    for device in [Nvptx, Amdgpu] {
        let optimized = OPT.text("-S -O2", lowered(device, &case("convergent-indirect-call.mlir")));
        assert_eq!(lines_with(&optimized, "call void %").len(), 1, "{optimized}");
    }
}

fn convergent_helpers() {
    let marked = |flags: &str| {
        let ir = opt(&format!("{LL} {flags}"), case("convergent-helpers.ll"));
        lines_with(&ir, "define").iter().map(|line| line.contains("convergent")).collect::<Vec<_>>()
    };
    assert_eq!(marked(""), [true, true, false, true]);
    assert_eq!(marked("--no-workarounds"), [false; 4]);
}

fn launch_sized_on_nvptx() {
    let ptx = ptx(&case("launch-sized-workgroup-memory.mlir"));
    assert!(ptx.contains(".extern .shared .align 16 .b8 dynamic[]"), "{ptx}");
}

fn nvptx_atomics() {
    let ptx = ptx(&case("nvptx-atomics.mlir"));
    let steps = |body: &str| {
        let words = body.split_whitespace();
        let steps = words.filter(|word| word.starts_with("atom.") || word.starts_with("fence."));
        steps.collect::<Vec<_>>().join(" ")
    };
    let all: Vec<_> = ptx.split(".visible .func").skip(1).map(steps).collect();
    let expected = [
        "atom.sys.add.s32",
        "atom.sys.add.s32",
        "atom.relaxed.sys.global.cas.b32",
        "fence.acq_rel.gpu; atom.global.add.u32 fence.acq_rel.gpu;",
        "fence.sc.gpu; atom.global.exch.b32 fence.acq_rel.gpu;",
    ];
    assert_eq!(all, expected);
}

/// The same spelling from anywhere else means what it says.
fn cuda_atomic_add() {
    let flags = "-x cuda --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_90 \
                 --cuda-feature=+ptx80 -O2 -S -emit-llvm -o - -";
    let source = "__attribute__((global)) void k(int *p) { __nvvm_atom_add_gen_i(p, 1); }";
    let from_cuda = CLANG.text(flags, source);
    let by_hand = from_cuda.replace("nvvm-reflect-ftz", "another-flag");
    let fences = |ir| lines_with(&LLC.text("-mcpu=sm_90", opt(LL, ir)), "\tfence.").len();
    assert_eq!([from_cuda, by_hand].map(fences), [0, 2]);
}

fn refusals() {
    let exp = case("nvptx-exp.mlir");
    let wide =
        "func.func @f(%x: f128) -> f128 {\n%y = arith.addf %x, %x : f128\nreturn %y : f128 }";
    let cases = [
        (Nvptx, &*exp, "4:8", "no instruction for `exp` of f32"),
        (Amdgpu, &exp.replace("f32", "f64"), "4:8", "no instruction for `exp` of f64"),
        (Nvptx, wide, "2:6", "no arithmetic on f128"),
        (Nvptx, "func.func @\"x y\"() { return }", "1:1", "name that PTX cannot spell"),
        (OpenCl, &case("convergent-indirect-call.mlir"), "11:3", "no indirect calls"),
    ];
    for (device, text, place, cause) in cases {
        let arguments = format!("--target {} --emit llvm-ir", device.triple());
        let messages = refusal(&arguments, text);
        assert!(messages.starts_with(&format!("<stdin>:{place}:")), "{messages}");
        assert!(messages.contains(cause), "{messages}");
        opt(&format!("{arguments} --no-workarounds"), text);
    }
    let two = format!("{wide}\n{}", wide.replace("@f", "@g"));
    assert_eq!(refusal("--target spirv64 --emit llvm-ir", two).matches("error:").count(), 2);
}

/// The loop that NVPTX gets is plain LLVM IR, so the CPU can hold it against its own `frem`.
fn remainder() {
    let mut random = fastrand::Rng::with_seed(1);
    let edges =
        [0.0, -0.0, 0.1, 1.0, -3.0, 5.5, 1e8, 1e-40, 3e38, 5e-324, 1e308, f64::INFINITY, f64::NAN];
    for (ty, name, width) in [("f32", "float", 32), ("f64", "double", 64)] {
        let bits = |x: f64| if width == 32 { (x as f32).to_bits().into() } else { x.to_bits() };
        let mut values = edges.map(bits).to_vec();
        values.extend((0..20).map(|_| random.u64(..) >> (64 - width)));
        let text = format!(
            "func.func @rem(%x: {ty}, %y: {ty}) -> {ty} {{
               %r = arith.remf %x, %y : {ty}
               return %r : {ty}
             }}"
        );
        let ir = lowered(Nvptx, &text);
        assert!(!ir.contains("frem"), "{ir}");
        let ir: Vec<_> = ir.lines().filter(|line| !line.starts_with("target")).collect();
        let pairs = values.iter().flat_map(|x| values.iter().map(move |y| (x, y)));
        let calls: String =
            pairs.map(|(x, y)| format!("call void @check(i{width} {x}, i{width} {y})\n")).collect();
        let program = format!(
            "{}
             declare void @abort()
             define void @check(i{width} %a, i{width} %b) {{
               %x = bitcast i{width} %a to {name}
               %y = bitcast i{width} %b to {name}
               %ours = call {name} @rem({name} %x, {name} %y)
               %theirs = frem {name} %x, %y
               %p = bitcast {name} %ours to i{width}
               %q = bitcast {name} %theirs to i{width}
               %same = icmp eq i{width} %p, %q
               %ours_is_nan = fcmp uno {name} %ours, 0.0
               %theirs_is_nan = fcmp uno {name} %theirs, 0.0
               %right = select i1 %theirs_is_nan, i1 %ours_is_nan, i1 %same
               br i1 %right, label %done, label %wrong
             wrong:
               call void @abort()
               unreachable
             done:
               ret void
             }}
             define i32 @main() {{ {calls} ret i32 0 }}",
            ir.join("\n")
        );
        LLI.bytes("", program);
    }
}

fn assertions() {
    let data = Buffer(&[1, 2, 3, 4]);
    let in_kernel = |i| OpenCl.run(&case("opencl-assert.mlir"), "k", [1, 1], &[data, Number(i)]);
    assert_eq!([in_kernel(3), in_kernel(1)], [[[1, 2, 3, 4]], [[1, 99, 3, 4]]]);
    let text = case("opencl-assert-in-helper.mlir");
    assert_eq!(OpenCl.run(&text, "k", [1, 4], &[data, Number(2)]), [[99, 99, 3, 4]]);
}

/// A trap in a helper that does not return, and the intrinsics that clang makes of plain C.
fn from_clang() {
    let source = "
        __attribute__((noreturn, noinline)) void fail(void) { __builtin_trap(); }
        kernel void k(global int *o) {
            o[2] = __builtin_add_overflow(o[1], 1, &o[3]);
            o[1] = __builtin_bitreverse32(o[1]);
            if (o[0]) fail();
            o[4] = 99;
        }";
    for level in ["-O0", "-O2"] {
        let flags = format!("-x cl -cl-std=CL2.0 --target=spirv64 {level} -S -emit-llvm -o - -");
        let ir = opt(LL, CLANG.text(&flags, source));
        assert!(!lines_with(&ir, "@fail(").concat().contains("noreturn"), "{ir}");
        let info = OpenCl.describe("--input-format llvm-ir", &ir).unwrap();
        let program = OpenCl.load(ir.as_bytes(), info).unwrap();
        for (fails, last) in [(1, 0), (0, 99)] {
            let arguments = [Buffer(&[fails, i32::MAX, 0, 0, 0])];
            let after = program.launch("k", Grid::linear(1, 1), &arguments).unwrap();
            assert_eq!(after[0], bytes_of(&[fails, -2, 1, i32::MIN, last]), "{level}");
        }
    }
}

fn disassembled(ir: &str) -> String {
    SPIRV_DIS.text("-", LLC.bytes("-filetype=obj", ir))
}

fn fences() {
    let code = disassembled(&lowered(OpenCl, &case("opencl-fence.mlir")));
    for (instruction, operands) in [
        ("OpMemoryBarrier", "%uint_1 %uint_772"),
        ("OpMemoryBarrier", "%uint_784"),
        ("OpAtomicIAdd", "%uint_1 %uint_776"),
        ("OpAtomicCompareExchange", "%uint_1 %uint_776 %uint_770"),
    ] {
        assert!(
            lines_with(&code, instruction).iter().any(|line| line.contains(operands)),
            "{code}"
        );
    }
}

fn imported_atomics() {
    let text = case("opencl-llvm-atomic-load.ll");
    let legalized = opt(LL, &text);
    let code = disassembled(&legalized);
    assert!(code.contains("OpAtomicLoad") && code.contains("OpAtomicStore"), "{code}");
    assert_eq!(opt(LL, &legalized), legalized, "a module that needs nothing stays as it is");
    assert!(opt(&format!("{LL} --no-workarounds"), &text).contains("load atomic"));
}

/// Two tiles keep their sizes, whether a `select` or a loop is the first to use their addresses.
fn tiles() {
    let (text, input) = (case("opencl-tiles.mlir"), Vec::from_iter(1..=256));
    assert_eq!(OpenCl.run(&text, "chosen", [4, 64], &[Buffer(&input)])[0], input);
    let sums = input.chunks(64).flat_map(|part| [part.iter().map(|x| x + x * x).sum::<i32>(); 64]);
    assert_eq!(OpenCl.run(&text, "summed", [4, 64], &[Buffer(&input)]), [Vec::from_iter(sums)]);
}

fn racing_updates(device: Device) {
    let sums = device.run(&case("racing-updates.mlir"), "k", [32, 64], &[Buffer(&[0])]);
    assert_eq!(sums, [[32 * (0..64).sum::<i32>()]]);
}

fn remainder_in_loop() {
    let input = Vec::from_iter(0..512);
    let sums = Vec::from_iter((0..256).map(|i| 6 * (i % 32) + 6));
    for low in [
        "%low = arith.remui %i, %c32 : index",
        "%low = arith.andi %i, %c31 : index",
        "%h = arith.divui %i, %c32 : index\n%m = arith.muli %h, %c32 : index\n%low = arith.subi %i, %m : index",
        "%m = arith.andi %i, %c31 : index\n%h = arith.shli %m, %c58 : index\n%low = arith.shrsi %h, %c58 : index",
    ] {
        let text = case("opencl-remainder-in-loop.mlir").replace("// LOW", low);
        let buffers = OpenCl.run(&text, "k", [4, 64], &[Buffer(&input), Buffer(&[0; 256])]);
        assert_eq!(buffers[1], sums, "{low}");
    }
}
