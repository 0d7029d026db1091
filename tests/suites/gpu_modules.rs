//! Device code in `gpu.module`s, as MLIR's users and its pipelines write it.

use ptr_tests::{LLC, MLIR_OPT, MLIR_TRANSLATE, OPT, PTXAS, Trial, opt, read, refusal, run, trial};

use crate::devices::Argument::{self, Buffer, Bytes, Number};
use crate::devices::{Device, Grid, bytes_of, libraries};

const GPUS: [Device; 4] = [Device::Nvptx, Device::Amdgpu, Device::OpenCl, Device::Vulkan];
const OUTLINE: &str = "--convert-linalg-to-parallel-loops --gpu-map-parallel-loops \
    --convert-parallel-loops-to-gpu --gpu-launch-sink-index-computations --gpu-kernel-outlining";

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("gpu modules/names", &[], names),
        trial("gpu modules/advice", &[], advice),
        trial("gpu modules/index width", &[], index_width),
        trial("gpu modules/bounds of ids", &[], bounds),
        trial("gpu modules/annotations", &[], annotations),
        trial("gpu modules/inference", &[], inference),
        trial("gpu modules/host code is kept", &[MLIR_OPT], host_code),
    ];
    let on_each: [(_, fn(Device)); 5] = [
        ("spaces", spaces),
        ("clashes", clashes),
        ("bare pointers", bare),
        ("odd memrefs", odd_memrefs),
        ("linalg", linalg),
    ];
    for (device, (name, body)) in GPUS.into_iter().flat_map(|it| on_each.map(|row| (it, row))) {
        let own =
            device.trial(format!("gpu modules/{name} on {}", device.name()), move || body(device));
        let is_ignored = own.has_ignored_flag() || name == "linalg" && !MLIR_OPT.is_installed();
        trials.push(libraries::needed_by(device, own.with_ignored_flag(is_ignored)));
    }
    let tools = [MLIR_OPT, MLIR_TRANSLATE, OPT, LLC, PTXAS];
    let counted = trial("gpu modules/PTX beside MLIR's", &tools, instructions);
    trials.push(libraries::needed_by(Device::Nvptx, counted));
    trials.push(Device::OpenCl.trial("gpu modules/mixed spaces on opencl", mixed_spaces));
    trials
}

/// The parameters of a memref of these sizes, whose elements follow each other.
fn memref<'a>(data: Argument<'a>, sizes: &[i64]) -> Vec<Argument<'a>> {
    let strides = (1..=sizes.len()).map(|at| sizes[at..].iter().product());
    let numbers = [0].into_iter().chain(sizes.iter().copied()).chain(strides);
    [Number(0), data].into_iter().chain(numbers.map(Number)).collect()
}

/// Compiles `text`, and gives the buffers after a launch if something here can run one.
fn launch(
    device: Device,
    (flags, text): (&str, &str),
    kernel: &str,
    grid: Grid,
    arguments: &[Vec<Argument<'_>>],
) -> Option<Vec<Vec<u8>>> {
    let program = device.compile(&format!("--verify-each {flags}"), text).unwrap();
    device.is_present().then(|| program.launch(kernel, grid, &arguments.concat()).unwrap())
}

fn spaces(device: Device) {
    const COUNT: usize = 64 * 500;
    let (text, input) = (read("gpu-modules/spaces.mlir"), Vec::from_iter(0..COUNT as i32));
    let row = |data| memref(Buffer(data), &[COUNT as i64]);
    let arguments = [row(&input), row(&[0; COUNT]), memref(Buffer(&[0]), &[])];
    let expected: Vec<_> = input.iter().map(|i| 7 + 2 * i + i / 64 * 64 + (i + 1) % 64).collect();
    for flags in
        ["", "--canonicalize --mem2reg --cse --dce --infer-address-spaces --infer-arg-attrs"]
    {
        if let Some(after) = launch(device, (flags, &text), "k", Grid::linear(500, 64), &arguments)
        {
            assert!(after[1] == bytes_of(&expected), "with `{flags}`");
            assert_eq!(after[2], bytes_of(&[input.iter().sum()]));
        }
    }
}

/// Two memrefs in one op, one that is undefined, and a table that is said to be global.
fn odd_memrefs(device: Device) {
    let text = "!m = memref<2xi32>
    !global = memref<2xi32, #gpu.address_space<global>>
    memref.global \"private\" constant @table : !m = dense<[5, 7]>
    func.func @k(%a: !m, %b: !m, %c: i1) attributes {gpu.kernel} {
      %own = memref.alloca() : !m
      memref.copy %a, %own : !m to !m
      %undefined = ub.poison : !m
      %to = arith.select %c, %b, %undefined : !m
      memref.copy %own, %to : !m to !m
      %table = memref.get_global @table : !m
      %global = memref.memory_space_cast %table : !m to !global
      memref.copy %global, %a : !global to !m
      return
    }";
    let row = |data| memref(Buffer(data), &[2]);
    let arguments = [row(&[1, 2]), row(&[0, 0]), vec![Argument::Bool(true)]];
    let after = launch(device, ("", text), "k", Grid::linear(1, 1), &arguments);
    assert!(after.is_none_or(|after| after == [bytes_of(&[5, 7]), bytes_of(&[1, 2])]));
}

fn annotations() {
    let text = "func.func @k(%a: memref<i32>) attributes {gpu.kernel} { return }";
    let annotated = opt("--target spirv64 --annotate-arg-spaces", text);
    assert!(annotated.contains("ptr.addr_space = 1"), "{annotated}");
    let address = "%i = memref.extract_aligned_pointer_as_index %a : memref<i32> -> index
      %j = arith.index_cast %i : index to i64
      %p = llvm.inttoptr %j : i64 to !llvm.ptr
      return";
    let refused = refusal("--target spirv64 --emit llvm-ir", text.replace("return", address));
    assert!(refused.contains("gives a private pointer"), "{refused}");
}

fn bounds() {
    let text = "gpu.module @m {
      gpu.func @k() kernel attributes {known_block_size = array<i32: 8, 4, 1>, known_grid_size = array<i32: 9, 1, 1>} {
        %a = gpu.thread_id y
        %b = gpu.grid_dim x
        %c = gpu.thread_id x upper_bound 3
        %d = gpu.global_id x upper_bound 2
        gpu.return
      }
    }";
    let outcome = run("--target nvptx64 --emit llvm-ir", text);
    let ir = String::from_utf8(outcome.output).unwrap();
    let ranges: Vec<_> =
        ir.split("range(i32 ").skip(1).filter_map(|it| it.split(')').next()).collect();
    assert_eq!(
        (ranges, &*outcome.messages),
        (vec!["0, 4", "1, 10", "0, 3", "0, 9", "0, 8"], ""),
        "{ir}"
    );
}

fn mixed_spaces() {
    let text = "func.func @k(%a: memref<i32>, %c: i1) attributes {gpu.kernel} {
      %own = memref.alloca() : memref<i32>
      %five = arith.constant 5 : i32
      memref.store %five, %own[] : memref<i32>
      %m = arith.select %c, %a, %own : memref<i32>
      %v = memref.load %m[] : memref<i32>
      %w = arith.addi %v, %v : i32
      memref.store %w, %a[] : memref<i32>
      return
    }";
    for (is_argument, expected) in [(true, 6), (false, 10)] {
        let arguments = [memref(Buffer(&[3]), &[]), vec![Argument::Bool(is_argument)]];
        assert_eq!(Device::OpenCl.run(text, "k", [1, 1], &arguments.concat()), [[expected]]);
    }
}

fn clashes(device: Device) {
    let (text, arguments) = (read("gpu-modules/clashes.mlir"), [memref(Buffer(&[0]), &[])]);
    for (flags, kernel, value) in
        [("", "a_k", 1), ("", "b_k", 2), ("", "only", 2), ("--gpu-module b", "k", 2)]
    {
        let after = launch(device, (flags, &text), kernel, Grid::linear(1, 1), &arguments);
        assert!(after.is_none_or(|after| after == [bytes_of(&[value])]), "{kernel}");
    }
}

fn bare(device: Device) {
    let text = "!m = memref<2x2xi32, strided<[4, 1], offset: 1>>
    func.func @k(%a: !m, %b: !m) attributes {gpu.kernel, llvm.bareptr} {
      %c1 = arith.constant 1 : index
      %m = call @second(%a, %b) : (!m, !m) -> !m
      %v = memref.load %a[%c1, %c1] : !m
      memref.store %v, %m[%c1, %c1] : !m
      return
    }
    func.func private @second(%a: !m, %b: !m) -> !m attributes {llvm.bareptr} { return %b : !m }";
    let arguments = [vec![Buffer(&[0, 1, 2, 3, 4, 5, 6]), Buffer(&[0; 7])]];
    let after = launch(device, ("", text), "k", Grid::linear(1, 1), &arguments);
    assert!(after.is_none_or(|after| after[1] == bytes_of(&[0, 0, 0, 0, 0, 0, 6])));
}

fn linalg(device: Device) {
    let text = MLIR_OPT.text(&format!("{OUTLINE} --canonicalize"), read("gpu-modules/linalg.mlir"));
    let conversion = match device {
        Device::Nvptx => Some("--nvvm-attach-target --convert-gpu-to-nvvm"),
        Device::Amdgpu => {
            Some("--rocdl-attach-target=chip=gfx90a --convert-gpu-to-rocdl=chipset=gfx90a")
        }
        _ => None,
    };
    if let Some(conversion) = conversion {
        let passes =
            format!("--lower-affine --convert-scf-to-cf {conversion} --reconcile-unrealized-casts");
        let outcome = run("--verify-each --emit llvm-ir", MLIR_OPT.text(&passes, &text));
        assert_eq!((outcome.status, &*outcome.messages), (0, ""));
        device.assemble(&outcome.output).unwrap();
    }
    let limit = if device == Device::Vulkan { "--max-push-constants 128" } else { "" };
    let program = device.compile(&format!("--verify-each {limit}"), &text).unwrap();
    if !device.is_present() {
        return;
    }
    let at = |side: usize, row: usize, column: usize| ((row * side + column) % 7) as f32;
    let matrix = |side: usize| -> Vec<u8> {
        (0..side * side).flat_map(|i| at(side, i / side, i % side).to_le_bytes()).collect()
    };
    type Element<'a> = &'a dyn Fn(usize, usize) -> f32;
    let cases: [(&str, &[usize], Element<'_>); 4] = [
        ("add", &[32, 32], &|i, j| 2.0 * at(32, i, j)),
        ("matmul", &[32, 32], &|i, j| (0..32).map(|k| at(32, i, k) * at(32, k, j)).sum()),
        ("exp", &[32], &|i, j| at(32, i, j).exp()),
        ("conv", &[34, 3], &|i, j| {
            (0..9).map(|k| at(34, i + k / 3, j + k % 3) * at(3, k / 3, k % 3)).sum()
        }),
    ];
    for (name, sides, model) in cases {
        let inputs: Vec<_> = sides.iter().map(|&side| (matrix(side), [side as i64; 2])).collect();
        let inputs = inputs.iter().flat_map(|(data, sizes)| memref(Bytes(data), sizes));
        let arguments: Vec<_> = inputs.chain(memref(Buffer(&[0; 1024]), &[32, 32])).collect();
        let grid = Grid { groups: [32, 32, 1], size: [1; 3] };
        let after = program.launch(&format!("{name}_kernel"), grid, &arguments).unwrap();
        for (i, &bytes) in after.last().unwrap().as_chunks().0.iter().enumerate() {
            let (found, expected) = (f32::from_le_bytes(bytes), model(i / 32, i % 32));
            assert!((found - expected).abs() <= 1e-5 * expected, "{name}[{i}] = {found}");
        }
    }
}

/// MLIR has no route for the other everyday kernels.
const COMPARED: &str = "bvh matmul norm outlined-add reverse softmax spmv stencil transpose vcopy";

/// After `opt -O2`, our PTX has at most 5% more instructions than that of MLIR's own route.
fn instructions() {
    let count = |ir: String| {
        let ir = libraries::link(Device::Nvptx, ir.as_bytes()).unwrap();
        let ptx = LLC.text("-mcpu=sm_90", OPT.bytes("-O2 -mcpu=sm_90", ir));
        let is_instruction = |line: &&str| line.ends_with(';') && !line.starts_with(['.', ')']);
        ptx.lines().map(str::trim).filter(is_instruction).count()
    };
    let passes = "--expand-strided-metadata --lower-affine --convert-scf-to-cf \
        --convert-gpu-to-nvvm --reconcile-unrealized-casts";
    for name in COMPARED.split(' ') {
        let text = read(format!("kernels/everyday/{name}.mlir"));
        let converted = MLIR_OPT.text(passes, &text);
        // mlir-translate leaves a `gpu.module` out, so it gets what is inside.
        let lines = converted.lines().skip_while(|line| !line.starts_with("  gpu.module")).skip(1);
        let body = Vec::from_iter(lines.take_while(|&line| line != "  }")).join("\n");
        let triple = Device::Nvptx.triple();
        let module =
            format!("module attributes {{llvm.target_triple = \"{triple}\"}} {{ {body} }}");
        let theirs = count(MLIR_TRANSLATE.text("--mlir-to-llvmir", module));
        let ours = count(opt(&format!("--target {triple} --emit llvm-ir"), &text));
        assert!(theirs > 10 && ours * 100 <= theirs * 105, "{name}: {ours} against {theirs}");
    }
}

fn names() {
    let text = read("gpu-modules/clashes.mlir");
    let ir = opt("--target nvptx64 --emit llvm-ir", &text);
    assert_eq!(ir.matches("declare void @elsewhere").count(), 1, "{ir}");
    assert!(
        ir.contains("call void @b_put") && !ir.contains("@count") && !ir.contains("@k("),
        "{ir}"
    );
    assert_eq!(opt("--target nvptx64 --emit llvm-ir --part-size 64", &text), ir);
    let picked = opt("--gpu-module b", &text);
    assert!(picked.contains("gpu.module @b") && !picked.contains("launch_func"), "{picked}");
    assert!(refusal("--gpu-module c", &text).contains("the input has @a, @b"));
    for flags in ["--emit llvm-ir", "--emit llvm-ir --target x86_64"] {
        assert!(refusal(flags, &text).contains("is device code"), "{flags}");
    }
}

/// Each pass leaves a module that MLIR accepts, with the host's launches in it.
fn host_code() {
    let text = read("gpu-modules/clashes.mlir");
    let host = |text: &str| {
        text.split("gpu.module").next().unwrap().split_once('\n').unwrap().1.to_owned()
    };
    for (flags, sign) in [
        ("--target nvptx64 --convert-to-llvm", "llvm.func ptx_kernelcc @k"),
        ("--target amdgcn --infer-address-spaces --infer-arg-attrs", "llvm.writeonly"),
        ("--target spirv64 --convert-to-llvm", "!llvm.ptr<1>"),
    ] {
        let after = opt(flags, &text);
        assert!(after.contains(sign), "{after}");
        assert_eq!(host(&after), host(&opt("", &text)), "{flags}");
        MLIR_OPT.text("", &after);
        opt("--emit llvm-ir", after);
    }
    let target = "--target spirv-unknown-vulkan1.2-compute";
    let converted = opt(&format!("{target} --convert-to-spirv"), &text);
    assert!(converted.contains("gpu.launch_func") && converted.contains("spirv.module"));
    let binary = |text| opt("--input-format spirv", ptr_tests::opt_bytes("--emit spirv", text));
    assert_eq!(binary(converted), binary(text));
}

fn inference() {
    let text = "gpu.module @m {
      func.func private @get(%m: memref<i32>) -> i32 { %v = memref.load %m[] : memref<i32> return %v : i32 }
      gpu.func @k(%a: memref<i32>) workgroup(%w: memref<i32, 3>, %unnamed: memref<i32>) kernel {
        %m = memref.memory_space_cast %w : memref<i32, 3> to memref<i32>
        %v = func.call @get(%m) : (memref<i32>) -> i32
        memref.store %v, %a[] : memref<i32>
        memref.store %v, %unnamed[] : memref<i32>
        gpu.return
      }
    }";
    let ir =
        opt("--target nvptx64 --infer-address-spaces --emit llvm-ir --space-names number", text);
    assert!(ir.contains("load i32, ptr addrspace(3)"), "{ir}");
    // A host's pointers are global, but an attribution is none of them.
    assert_eq!(ir.matches(", ptr addrspace(1) %").count(), 1, "{ir}");
}

fn index_width() {
    let text = "gpu.module @m attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
      gpu.func @k(%n: index) kernel { gpu.return }
    }";
    for flags in ["", "--extract-gpu-modules"] {
        let ir = opt("--emit llvm-ir", opt(&format!("--target nvptx64 {flags}"), text));
        assert!(ir.contains("@k(i32 "), "{ir}");
    }
}

fn advice() {
    let text = r#"func.func @f(%n: index) {
      "scf.parallel"(%n) ({
        "nvvm.new"() : () -> ()
        "scf.reduce"() : () -> ()
      }) : (index) -> ()
      return
    }"#;
    let kept = "--allow-unregistered-dialect --emit";
    for flags in [String::new(), format!("{kept} llvm-ir"), format!("{kept} spirv")] {
        let messages = refusal(&flags, text);
        assert_eq!(messages.matches("error:").count(), 2, "{messages}");
        for part in [":2:7: ", "mlir-opt --convert-scf-to-cf", ":3:9: ", "llvm.call_intrinsic"] {
            assert!(messages.contains(part), "{messages}");
        }
    }
}
