//! `--emit kernel-info`, and the check of a launch.

mod exact;
mod layout;
mod pointers;
mod random;
mod tracer;

use pliron_ptr_launch::Argument::{Integer, Memory, Other};
use pliron_ptr_launch::{Access, Expr, Input, Kernel, Kind, Launch, LaunchError};
use ptr_tests::{CLANG, LLC, LLI, PTXAS, Trial, opt, read, refusal, run, trial};

use crate::devices::Device;

const GPUS: [Device; 4] = [Device::Nvptx, Device::Amdgpu, Device::OpenCl, Device::Vulkan];

pub(crate) fn trials() -> Vec<Trial> {
    let named = |name: &str| format!("kernel-info/{name}");
    let mut trials = vec![
        trial(named("origins"), &[], origins),
        trial(named("workgroup memory"), &[], workgroup_memory),
        trial(named("requirements"), &[], requirements),
        trial(named("stated in metadata"), &[], stated_in_metadata),
        trial(named("everyday kernels"), &[], everyday),
        trial(named("exact matmul and stencil"), &[LLI], exact::matmul_and_stencil),
        trial(named("masked tail"), &[], masked_tail),
        trial(named("with bounds checks"), &[], with_bounds_checks),
        trial(named("check"), &[], check),
        trial(named("formulas"), &[], formulas),
        trial(named("a formula that would be huge"), &[], || {
            let kernel = only_kernel(Device::Nvptx, "", &read("kernel-info/large-formula.mlir"));
            assert!(serde_json::json!(kernel).to_string().len() < 20_000);
        }),
        trial(named("command line"), &[], command_line),
        trial(named("layout on amdgpu"), &[LLC], layout::amdgpu),
        trial(named("layout on amdgpu with no system"), &[LLC], layout::amdgpu_without_system),
        trial(named("layout on nvptx"), &[LLC, PTXAS], || layout::nvptx("")),
        trial(named("layout with short pointers"), &[LLC, PTXAS], || {
            layout::nvptx("--nvptx-short-ptr")
        }),
        trial(named("exact saxpy"), &[LLI], exact::saxpy),
        trial(named("random"), &[LLI], || random::traced(1, "")),
        trial(named("random as llvm ops"), &[LLI], || random::traced(2, "--convert-to-llvm")),
    ];
    for level in ["-O0", "-O2"] {
        trials.push(trial(named(&format!("exact from CUDA {level}")), &[CLANG, LLI], || {
            exact::from_cuda(level)
        }));
    }
    for device in [Device::OpenCl, Device::Vulkan] {
        let on = |name| named(&format!("{name} on {}", device.name()));
        trials.push(device.trial(on("layout"), move || layout::copied(device, "")));
        trials.push(device.trial(on("random"), move || random::on_device(device)));
    }
    trials.extend(pointers::trials());
    trials
}

fn only_kernel(device: Device, flags: &str, text: &str) -> Kernel {
    let [kernel] = device.describe(flags, text).unwrap().kernels.try_into().unwrap();
    kernel
}

/// They are the source's, whatever passes have run.
fn origins() {
    let text = r#"func.func @"a$b"(%n: i32 {ptr.kernel_arg_name = "n \"1\""},
        %x: memref<?x4xf32, #gpu.address_space<constant>> loc("x"), %y: !ptr.ptr<#gpu.address_space<global>>)
        attributes {gpu.kernel} { return }"#;
    let expected = [
        "n \"1\" 0 - i32 None",
        "x.allocated 1 allocated ptr None",
        "x 1 data ptr None",
        "x.offset 1 offset i64 Some(0)",
        "x.size0 1 size0 i64 None",
        "x.size1 1 size1 i64 Some(4)",
        "x.stride0 1 stride0 i64 Some(4)",
        "x.stride1 1 stride1 i64 Some(1)",
        "arg2 2 - ptr None",
    ];
    for (device, constant) in GPUS.into_iter().zip([4, 4, 2, 5349]) {
        let lowering =
            if device == Device::Vulkan { "--canonicalize" } else { "--convert-to-llvm" };
        for flags in ["", "--expand-fat-pointers --annotate-kernel-args", lowering] {
            let kernel = only_kernel(device, flags, text);
            let found = kernel.parameters.iter().map(|it| {
                let (argument, field) = (it.argument.unwrap(), it.field.as_deref().unwrap_or("-"));
                format!("{} {argument} {field} {} {:?}", it.name, it.ty, it.value)
            });
            assert_eq!(
                (&*kernel.name, Vec::from_iter(found)),
                ("a$b", expected.map(String::from).into())
            );
            let data = &kernel.parameters[2];
            assert_eq!(
                (data.address_space, data.opencl_address_space),
                (Some(constant), Some(2)),
                "{device:?}"
            );
        }
    }
}

fn workgroup_memory() {
    let text = "
      !space = memref<0xi32, #gpu.address_space<workgroup>>
      memref.global \"private\" @sized : !space = uninitialized
      memref.global \"private\" @tile : memref<5xi64, #gpu.address_space<workgroup>> = uninitialized
      memref.global \"private\" @unused : memref<99xi64, #gpu.address_space<workgroup>> = uninitialized
      func.func private @helper(%v: i32) {
        %i = gpu.thread_id x
        %sized = memref.get_global @sized : !space
        memref.store %v, %sized[%i] : !space
        return
      }
      func.func @k(%v: i32, %w: i64) attributes {gpu.kernel, gpu.known_block_size = array<i32: 5, 1, 1>} {
        %i = gpu.thread_id x
        %tile = memref.get_global @tile : memref<5xi64, #gpu.address_space<workgroup>>
        memref.store %w, %tile[%i] : memref<5xi64, #gpu.address_space<workgroup>>
        func.call @helper(%v) : (i32) -> ()
        return
      }";
    for (device, way) in
        GPUS.into_iter().zip([(None, None), (None, None), (Some(2), None), (None, Some(3))])
    {
        let kernel = only_kernel(device, "", text);
        assert_eq!((kernel.workgroup_size, kernel.static_workgroup_memory), (Some([5, 1, 1]), 40));
        let sized = kernel.launch_sized_workgroup_memory.as_ref().unwrap();
        assert_eq!((sized.parameter, sized.constant), way);
        assert_eq!(
            kernel.parameters.get(2).map(|it| (it.kind, it.argument)),
            way.0.map(|_| (Kind::WorkgroupMemory, None))
        );
        let check = |bytes| {
            let arguments = [Integer(0), Integer(0), Memory(bytes)];
            let launch = Launch::new([1; 3], [5, 1, 1], &arguments[..kernel.parameters.len()]);
            kernel.check(&launch.with_workgroup_memory(bytes))
        };
        assert!(matches!(
            [20, 19].map(check),
            [Ok(()), Err(LaunchError::Overrun { extent: 20, .. })]
        ));
        if device != Device::Vulkan {
            let ir = String::from_utf8(device.lower("", text).output).unwrap();
            let again = only_kernel(device, "--input-format llvm-ir", &ir);
            assert_eq!(
                (again.workgroup_size, again.static_workgroup_memory),
                (Some([5, 1, 1]), 40)
            );
        }
    }
}

fn requirements() {
    let text = "
      !p = !ptr.ptr<#gpu.address_space<global>>
      func.func @k(%p: !p, %x: f64, %n: i64) attributes {gpu.kernel} {
        %y = arith.addf %x, %x : f64
        ptr.store %y, %p atomic release alignment = 8 : f64, !p
        %old = ptr.atomic_rmw add %p, %n monotonic : !p, i64
        return
      }";
    let [nvptx, _, opencl, vulkan] = GPUS.map(|device| only_kernel(device, "", text).requires);
    assert_eq!(nvptx.version.as_deref(), Some("sm_70"));
    assert_eq!(
        Vec::from_iter(opencl.extensions),
        ["cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"]
    );
    assert_eq!(
        Vec::from_iter(vulkan.features),
        ["bufferDeviceAddress", "shaderBufferInt64Atomics", "shaderFloat64", "shaderInt64"]
    );
    assert_eq!(
        Vec::from_iter(vulkan.properties),
        ["shaderRoundingModeRTEFloat64", "shaderSignedZeroInfNanPreserveFloat64"]
    );

    let ir = r#"declare void @library()
      define amdgpu_kernel void @k() "target-cpu"="gfx1100" "target-features"="+wavefrontsize32"
          "amdgpu-flat-work-group-size"="1,128" {
        call void @library()
        ret void
      }"#;
    let Kernel { requires, max_workgroup_threads, .. } =
        only_kernel(Device::Amdgpu, "--input-format llvm-ir", ir);
    assert_eq!((requires.version.as_deref(), requires.subgroup_size), (Some("gfx1100"), Some(32)));
    assert_eq!(
        (Vec::from_iter(requires.symbols), max_workgroup_threads),
        (vec!["library".to_owned()], Some(128))
    );
}

fn stated_in_metadata() {
    let ir = r#"define void @k(ptr addrspace(4) %sampler, ptr addrspace(4) %"a table")
          !kernel_arg_addr_space !1 !kernel_arg_base_type !2 { ret void }
      !nvvm.annotations = !{!0}
      !0 = !{ptr @k, !"kernel", i32 1, !"reqntidx", i32 8, !"reqntidz", i32 2, !"maxntidx", i32 64}
      !1 = !{i32 0, i32 2}
      !2 = !{!"sampler_t", !"int*"}"#;
    let kernel = only_kernel(Device::Nvptx, "--input-format llvm-ir", ir);
    assert_eq!((kernel.workgroup_size, kernel.max_workgroup_threads), (Some([8, 1, 2]), Some(64)));
    let found = kernel.parameters.iter().map(|it| (&*it.name, it.kind, it.opencl_address_space));
    assert_eq!(
        Vec::from_iter(found),
        [("sampler", Kind::Value, Some(0)), ("a table", Kind::Buffer, Some(2))]
    );
}

/// A `gpu.func`'s attributions are no parameters, and a bare pointer is a memref's data.
fn everyday() {
    let [matmul, bare] =
        ["matmul", "bare-pointers"].map(|name| read(format!("kernels/everyday/{name}.mlir")));
    for device in GPUS {
        let kernel = only_kernel(device, "", &matmul);
        assert_eq!(
            (kernel.workgroup_size, kernel.static_workgroup_memory),
            (Some([16, 16, 1]), 2048)
        );
        let accesses = kernel.parameters.iter().filter(|it| it.access != Access::None);
        let accesses =
            accesses.map(|it| (it.argument.unwrap(), it.field.as_deref().unwrap(), it.access));
        let expected =
            [(0, "data", Access::Read), (1, "data", Access::Read), (2, "data", Access::Write)];
        assert_eq!(
            (kernel.parameters.len(), Vec::from_iter(accesses)),
            (21, expected.into()),
            "{device:?}"
        );

        let kernel = only_kernel(device, "", &bare);
        let found = kernel.parameters.iter().map(|it| (&*it.name, it.argument.unwrap(), it.offset));
        assert_eq!(
            Vec::from_iter(found),
            [("arg0", 0, 0), ("arg1", 1, 8), ("arg2", 2, 16)],
            "{device:?}"
        );
    }
}

fn masked_tail() {
    let text =
        "func.func @k(%x: memref<?xf32>, %n: index, %v: vector<4xf32>) attributes {gpu.kernel} {
      %c4 = arith.constant 4 : index
      %id = gpu.global_id x
      %i = arith.muli %id, %c4 : index
      %left = arith.subi %n, %i : index
      %mask = vector.create_mask %left : vector<4xi1>
      vector.maskedstore %x[%i], %mask, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
      return
    }";
    let kernel = only_kernel(Device::Amdgpu, "", text);
    let extent = |n| {
        let arguments =
            [Memory(0), Memory(0), Integer(0), Integer(n), Integer(1), Integer(n), Other];
        let launch = Launch::new([1; 3], [8, 1, 1], &arguments);
        kernel.evaluate(kernel.parameters[1].extent.as_ref().unwrap(), &launch)
    };
    assert_eq!([0, 13, 32, 99].map(extent), [0, 52, 128, 128].map(Some));
}

/// The failure record is a parameter of its own, and a check bounds an index from memory.
fn with_bounds_checks() {
    let text =
        "func.func @k(%index: memref<index>, %x: memref<?xf32>, %v: f32) attributes {gpu.kernel} {
      %i = memref.load %index[] : memref<index>
      memref.store %v, %x[%i] : memref<?xf32>
      return
    }";
    for device in GPUS {
        let has_record = [Device::OpenCl, Device::Vulkan].contains(&device);
        let flag = if has_record { "--check-bounds" } else { "--check-bounds=policy=skip" };
        let check = |flags, bytes| {
            let kernel = only_kernel(device, flags, text);
            let x = [Memory(0), Memory(bytes), Integer(0), Integer(5), Integer(1)];
            let all = [&[Memory(0), Memory(8), Integer(0)], &x[..], &[Other, Memory(12)]].concat();
            let record = kernel.parameters.get(9).map(|it| (&*it.name, it.argument, it.kind));
            let expected = ("failure_record", None, Kind::FailureRecord);
            assert_eq!(record, (has_record && flags == flag).then_some(expected));
            kernel.check(&Launch::new([1; 3], [1; 3], &all[..kernel.parameters.len()]))
        };
        assert!(matches!(check("", 20), Err(LaunchError::Unknown { .. })));
        assert_eq!(check(flag, 20), Ok(()), "{device:?}");
        assert!(matches!(check(flag, 19), Err(LaunchError::Overrun { .. })));
    }
}

fn check() {
    let text = "
      !p = !ptr.ptr<#gpu.address_space<global>>
      func.func @k(%n: i32, %x: f32, %p: !p) attributes {gpu.kernel, gpu.known_block_size = array<i32: 64, 1, 1>} {
        %id = gpu.global_id x
        %i = arith.index_cast %id : index to i32
        %is_in = arith.cmpi slt, %i, %n : i32
        scf.if %is_in {
          %q = ptr.element_ptr %p[%i] of f32 : !p, i32
          ptr.store %x, %q : f32, !p
        }
        return
      }";
    let kernel = only_kernel(Device::Vulkan, "", text);
    let check = |groups, size, arguments: &[_]| {
        kernel.check(&Launch::new([groups, 1, 1], [size, 1, 1], arguments))
    };
    let overrun = LaunchError::Overrun { memory: "arg2".into(), extent: 400, size: 399 };
    assert_eq!(check(2, 64, &[Integer(100), Other, Memory(400)]), Ok(()));
    assert_eq!(check(2, 64, &[Integer(100), Other, Memory(399)]), Err(overrun));
    assert_eq!(check(1, 64, &[Integer(100), Other, Memory(256)]), Ok(()));
    assert_eq!(check(1, 64, &[Integer(u32::MAX.into()), Other, Memory(0)]), Ok(()));
    // One workgroup more, and `%i` wraps to a negative number, which passes the guard.
    assert_eq!(check(1 << 25, 64, &[Integer(1), Other, Memory(4)]), Ok(()));
    let fits = [Integer(1), Other, Memory(u64::MAX)];
    assert!(matches!(check((1 << 25) + 1, 64, &fits), Err(LaunchError::Unbounded { .. })));
    assert!(matches!(check(1, 32, &fits), Err(LaunchError::WorkgroupSize { .. })));
    assert!(matches!(check(0, 64, &fits), Err(LaunchError::Size)));
    assert!(matches!(check(1, 64, &fits[1..]), Err(LaunchError::Count { .. })));
    for wrong in
        [[Integer(1 << 32), Other, fits[2]], [Other, Other, fits[2]], [fits[0], Other, Integer(0)]]
    {
        assert!(matches!(check(1, 64, &wrong), Err(LaunchError::Argument { .. })), "{wrong:?}");
    }
}

fn formulas() {
    let input = |input: &Input| Some(if let Input::Named(_) = input { -7 } else { 3 });
    let cases = [
        ("2 * x.size0 - (block_dim.y - 1) - 4 * $1 + 1", Some(-27)),
        ("n // 2", Some(-4)),
        ("5 * (n // 2) - n // grid_dim.z", Some(-17)),
        ("1 // n", None),
        ("min(n, 3) + max(n, -9, -8)", Some(-14)),
        ("unsigned(n, 4) + signed(200, 8)", Some(-47)),
        ("tightest(provided(1, 0 <= n), provided(2, n + 9 <= $0), 3)", Some(2)),
        ("170141183460469231731687303715884105727 + 1", None),
    ];
    for (text, value) in cases {
        let formula: Expr<Input> = text.parse().unwrap();
        assert_eq!((&*formula.to_string(), formula.evaluate(&input)), (text, value));
    }
    let deep = ["(".repeat(9999), "1 // ".repeat(9999) + "1"];
    for text in
        ["", "1 +", "1 2", "f(1)", "signed(1, 0)", "provided(1, 2)", "é", "- -", &deep[0], &deep[1]]
    {
        assert!(text.parse::<Expr<Input>>().is_err(), "{text}");
    }
}

fn command_line() {
    let (text, folder) = (read("../docs/examples/saxpy.mlir"), tempfile::tempdir().unwrap());
    let path = folder.path().join("saxpy.json");
    assert_eq!(run(&format!("--target spirv64 -o {path:?}"), &text).status, 0);
    assert_eq!(read(path), opt("--target spirv64 --emit kernel-info", &text));
    assert!(refusal("--emit kernel-info", &text).contains("`--target`"));
    let lowered = "--target spirv-unknown-vulkan1.2-compute --convert-to-spirv --emit kernel-info";
    assert!(refusal(lowered, &text).contains("is already lowered"));

    let wide = "define LINKAGE ptx_kernel void @k(<8 x i32> %v) { ret void }";
    let flags = "--input-format llvm-ir --target nvptx64-nvidia-cuda --emit kernel-info";
    assert!(run(flags, wide.replace("LINKAGE", "")).messages.contains("ptxas may move it"));
    assert!(refusal(flags, wide.replace("LINKAGE", "internal")).contains("external linkage"));
}
