//! Kernels that are lowered, validated and run.

use ptr_tests::{
    MLIR_OPT, MLIR_TRANSLATE, SPIRV_VAL, Trial, files, name_of, opt, opt_bytes, read, refusal,
    trial,
};

use super::{
    ALIASED, RESTRICT, VULKAN, check_forms, compile, device_trial, parameter_decorations, text_of,
    valid_in,
};
use crate::devices::Grid;
use crate::devices::lavapipe::{Launch, address};

pub(super) fn trials() -> Vec<Trial> {
    let mut trials = vec![
        device_trial("spirv: saxpy runs", &[], saxpy),
        device_trial("spirv: the tiled reduction runs", &[], reduction),
        device_trial("spirv: push constants are laid out as documented", &[], push_constants),
        device_trial("spirv: each way to size a workgroup", &[], sizes),
        device_trial("spirv: odd names stay intact", &[], odd_names),
        trial("spirv: inferred facts become decorations", &[SPIRV_VAL], inferred_facts),
        trial("spirv: Restrict is LLVM's noalias", &[], restrict_in_llvm),
        trial(
            "spirv: a masked access claims no more alignment than it states",
            &[SPIRV_VAL],
            masked_alignment,
        ),
        trial("spirv: with no target, kernels are for Vulkan 1.2", &[SPIRV_VAL], default_target),
        trial("spirv: each Vulkan version", &[SPIRV_VAL], versions),
        trial(
            "spirv: MLIR reads the lowered examples",
            &[MLIR_OPT, MLIR_TRANSLATE, SPIRV_VAL],
            read_by_mlir,
        ),
        trial("spirv: universal limits", &[SPIRV_VAL], limits),
        trial("spirv: costly ops are refused at the first", &[], costly),
    ];
    for path in files("spirv/kernels", "mlir") {
        let (name, text) = (name_of(&path), read(&path));
        let copy = text.clone();
        trials.push(device_trial(format!("{name} runs"), &[], move || runs(&copy)));
        trials.push(trial(format!("{name} lowered"), &[], move || {
            let lowered = opt(&format!("{VULKAN} --convert-to-spirv"), &text);
            check_forms(&lowered);
            assert_eq!(
                opt_bytes("--emit spirv", &lowered),
                opt_bytes(&format!("{VULKAN} --emit spirv"), &text)
            );
        }));
    }
    trials
}

/// The binary, and the same after other passes and after it was read and written again.
fn variants(text: &str) -> [Vec<u8>; 3] {
    let direct = compile("", text);
    [
        compile("", &text_of(&direct)),
        compile("--canonicalize --infer-address-spaces --infer-arg-attrs", text),
        direct,
    ]
}

/// `@main` takes the address of zeroed words, and must leave those of the `STORES:` comments.
fn runs(text: &str) {
    let listed = text
        .lines()
        .filter_map(|line| line.split_once("// STORES:"))
        .flat_map(|(_, list)| list.split_whitespace());
    let expected: Vec<_> = listed
        .map(|word| {
            word.strip_prefix("0x")
                .map_or_else(|| word.parse(), |hex| i64::from_str_radix(hex, 16))
                .unwrap() as u32
        })
        .collect();
    assert!(!expected.is_empty());
    for binary in variants(text) {
        assert_eq!(Launch::main(&[address(0)]).run(&binary, &[0; 256])[..expected.len()], expected);
    }
}

fn saxpy() {
    const N: usize = 100;
    let (x, y) = (|i: usize| i as f32 * 0.5, |i: usize| 7.0 - i as f32);
    let memory = |y: &dyn Fn(usize) -> f32| {
        Vec::from_iter(
            [3.0]
                .into_iter()
                .chain((0..N).map(x))
                .chain((0..N).map(y))
                .chain([-1.0])
                .map(f32::to_bits),
        )
    };
    let a = 3f32.to_bits().into();
    let arguments = [N as u64, a, address(0), address(0), 1, N as u64, 1, address(1 + N)];
    let launch = Launch { entry: "saxpy", grid: Grid::linear(2, 64), ..Launch::main(&arguments) };
    for binary in variants(&read("../docs/examples/saxpy.mlir")) {
        let after = launch.run(&binary, &memory(&y));
        assert_eq!(after, memory(&|i| 3.0 * x(i) + y(i)));
    }
}

fn reduction() {
    let memory: Vec<u32> = (0..1100).map(|at| at * at % 1009 + 5).collect();
    for binary in variants(&read("../docs/examples/reduce.mlir")) {
        for count in [1, 64, 1000] {
            let push_constants = &[count as u64, address(1), address(0)];
            let launch = Launch {
                entry: "reduce",
                grid: Grid::linear(17, 64),
                ..Launch::main(push_constants)
            };
            assert_eq!(launch.run(&binary, &memory)[0], memory[..=count].iter().sum::<u32>());
        }
    }
}

fn read_by_mlir() {
    for name in ["saxpy", "reduce"] {
        let text = read(format!("../docs/examples/{name}.mlir"));
        let (binary, lowered) =
            (compile("", &text), opt(&format!("{VULKAN} --convert-to-spirv"), text));
        assert_eq!(compile("", &MLIR_OPT.text("", lowered)), binary);
        // The reduction's buffers are used across a barrier.
        let decoration = if name == "reduce" { "<Aliased>" } else { "<Restrict>" };
        assert!(MLIR_TRANSLATE.text("--deserialize-spirv", binary).contains(decoration));
    }
}

fn push_constants() {
    let types = ["i8", "i16", "i1", "f32", "vector<2xi32>", "i8", "f64"];
    let parameters: String =
        types.iter().enumerate().map(|(at, ty)| format!("%a{at}: {ty}, ")).collect();
    let stores = types.iter().enumerate().map(|(at, ty)| {
        format!("%i{at} = arith.constant {at} : i32\n%p{at} = ptr.element_ptr %p[%i{at}] of i64 : !p, i32\nptr.store %a{at}, %p{at} : {ty}, !p\n")
    });
    let stores: String = stores.collect();
    let text = format!(
        "!p = !ptr.ptr<#gpu.address_space<global>>\nfunc.func @main({parameters}%p: !p) attributes {{gpu.kernel}} {{\n{stores}return\n}}"
    );
    let pushed =
        [0x100_2233_EE11, 0xEEEE_EEEE_4000_0000, 6 << 32 | 5, 0xEEEE_EE77, 9 << 32 | 8, address(0)];
    let after = Launch::main(&pushed).run(&compile("", &text), &[0; 14]);
    assert_eq!(after, [0x11, 0, 0x2233, 0, 1, 0, 0x4000_0000, 0, 5, 6, 0x77, 0, 8, 9]);
}

fn sizes() {
    let kernel = |name: &str, size: &str| {
        format!(
            "func.func @{name}(%p: !p) attributes {{gpu.kernel{size}}} {{ call @count(%p) : (!p) -> () return }}\n"
        )
    };
    let count = "!p = !ptr.ptr<#gpu.address_space<global>>
        func.func private @count(%p: !p) {
          %size = gpu.block_dim x
          %narrow = arith.index_cast %size : index to i32
          %old = ptr.atomic_rmw add %p, %narrow monotonic : !p, i32
          return
        }\n";
    let of_host = [count, &kernel("a", "")].concat();
    let stated = [
        count,
        &kernel("a", ", gpu.known_block_size = array<i32: 3, 2, 1>"),
        &kernel("b", ", nvvm.reqntid = array<i32: 7>"),
    ]
    .concat();
    for (text, entry, expected) in
        [(&of_host, "a", 5 * 5), (&stated, "a", 6 * 3), (&stated, "b", 7 * 7)]
    {
        for binary in variants(text) {
            assert_eq!(
                Launch { entry, grid: Grid::linear(1, 5), ..Launch::main(&[address(0)]) }
                    .run(&binary, &[0]),
                [expected]
            );
        }
    }
}

fn odd_names() {
    let text = r#"
        memref.global "private" constant @"tab\0Ale" : memref<i32> = dense<5>
        func.func private @"größe \22a\22\\_body"() -> i32 {
          %table = memref.get_global @"tab\0Ale" : memref<i32>
          %value = memref.load %table[] : memref<i32>
          return %value : i32
        }
        func.func @"größe \22a\22\\"(%p: !ptr.ptr<#gpu.address_space<global>>) attributes {gpu.kernel} {
          %value = call @"größe \22a\22\\_body"() : () -> i32
          ptr.store %value, %p : i32, !ptr.ptr<#gpu.address_space<global>>
          return
        }"#;
    for binary in variants(text) {
        assert!(text_of(&binary).contains(r#"@"tab\0Ale""#));
        assert_eq!(
            Launch { entry: "größe \"a\"\\", ..Launch::main(&[address(0)]) }.run(&binary, &[0]),
            [5]
        );
    }
    let message = refusal(&format!("{VULKAN} --emit spirv"), text.replace("0Ale", "00le"));
    assert!(message.contains("UTF-8 with no NUL") && message.contains(":2:"), "{message}");
}

const CALLER: &str = "
    !p = !ptr.ptr<#gpu.address_space<global>>
    func.func private @copy(%to: !p, %from: !p) {
      %value = ptr.load %from : !p -> i32
      ptr.store %value, %to : i32, !p
      return
    }
    func.func @main(%a: !p {spirv.decoration = #spirv.decoration<Restrict>}, %b: !p {llvm.noalias}) attributes {gpu.kernel} {
      call @copy(%a, %b) : (!p, !p) -> ()
      return
    }";

fn inferred_facts() {
    const NON_READABLE: u32 = 25;
    assert_eq!(
        parameter_decorations(&compile("", CALLER)),
        [[ALIASED], [ALIASED], [RESTRICT], [RESTRICT]]
    );
    let binary = compile("--infer-arg-attrs", CALLER);
    let expected =
        [&[ALIASED, NON_READABLE][..], &[ALIASED], &[RESTRICT, NON_READABLE], &[RESTRICT]];
    assert_eq!(parameter_decorations(&binary), expected);
    let read_only = "%arg1: !spirv.ptr<!spirv.struct<(i32 [0, NonWritable]), Block>";
    assert_eq!(text_of(&binary).matches(read_only).count(), 2);
}

fn restrict_in_llvm() {
    let text = opt("--target nvptx64-nvidia-cuda --emit llvm-ir", CALLER);
    assert_eq!(
        text.lines().find(|line| line.contains("@main(")).unwrap().matches("noalias").count(),
        2,
        "{text}"
    );
}

fn masked_alignment() {
    for (stated, pieces, access) in [("", 8, "1] : i8"), ("alignment = 4", 2, "4] : i32")] {
        let text = format!(
            "!p = !ptr.ptr<#gpu.address_space<global>>
            func.func @main(%p: !p, %v: vector<2xi32>, %mask: vector<2xi1>) attributes {{gpu.kernel}} {{
              ptr.masked_store %v, %p, %mask {stated} : vector<2xi32>, !p
              return
            }}"
        );
        let written = text_of(&compile("", &text));
        assert_eq!(
            written.matches(&format!("[\"Aligned\", {access}")).count(),
            pieces,
            "{written}"
        );
    }
}

fn versions() {
    let text = read("../docs/examples/reduce.mlir");
    for (triple, environment, version) in [
        ("spirv-unknown-vulkan1.2", "vulkan1.2", 5),
        ("spirv-unknown-vulkan1.3", "vulkan1.3", 6),
        ("spirv1.4-unknown-vulkan1.2", "vulkan1.2", 4),
    ] {
        assert_eq!(
            valid_in(
                environment,
                opt_bytes(&format!("--target {triple}-compute --emit spirv"), &text)
            )[5],
            version
        );
    }
    for target in ["--target spirv-unknown-vulkan1.1-compute", "--target nvptx64-nvidia-cuda"] {
        assert!(
            refusal(&format!("{target} --emit spirv"), &text)
                .contains("it takes Vulkan 1.2 or later")
        );
    }
}

fn default_target() {
    let text = read("../docs/examples/reduce.mlir");
    for passes in ["", "--infer-address-spaces --canonicalize"] {
        assert_eq!(opt_bytes(&format!("{passes} --emit spirv"), &text), compile(passes, &text));
    }
    let stated = |triple| opt(&format!("--target {triple}"), &text);
    assert_eq!(opt_bytes("--emit spirv", stated("spirv-unknown-vulkan1.3-compute"))[5], 6);
    assert!(refusal("--emit spirv", stated("nvptx64")).contains("it takes Vulkan 1.2 or later"));
}

fn limits() {
    let text = |lanes| {
        format!(
            "func.func @f(%v: vector<{lanes}xi32>) {{ return }}\nfunc.func @main() attributes {{gpu.kernel}} {{ return }}"
        )
    };
    compile("", &text(255));
    let message = refusal(&format!("{VULKAN} --emit spirv"), text(256));
    assert!(
        message.contains("256 parameters, but SPIR-V's limit is 255") && message.contains(":1:1"),
        "{message}"
    );

    let calls = |callee: usize| format!("call @f{callee}(%m) : (memref<f32>) -> ()\n").repeat(2);
    let doubling: String = (0..40)
        .map(|at| {
            format!("func.func private @f{at}(%m: memref<f32>) {{\n{}return }}\n", calls(at + 1))
        })
        .collect();
    let text = format!("func.func @main() attributes {{gpu.kernel}} {{ %m = memref.alloca() : memref<f32>\n{}return }}
        {doubling}func.func private @f40(%m: memref<f32>) {{ return }}", calls(0));
    let message = refusal(&format!("{VULKAN} --emit spirv"), text);
    assert!(message.contains("limit of 4194303 ids") && message.contains(":1:1"), "{message}");
}

/// Each load takes some 12,000 ids, so the limit would be met only at the 340th.
fn costly() {
    let global = "!ptr.ptr<#gpu.address_space<global>>";
    let loads = format!("ptr.load %p alignment = 1 : {global} -> vector<256xi64>\n").repeat(400);
    let text = format!("func.func @k(%p: {global}) attributes {{gpu.kernel}} {{\n{loads}return }}");
    let messages = ptr_tests::run("--emit spirv", text).messages;
    assert!(messages.starts_with("<stdin>:2:1: ") && messages.contains("4194303"), "{messages}");
}
