//! Inputs that must be refused, and small ones whose output is known.

use ptr_tests::{LLI, OPT, Trial, file_trials, opt, read, refusal, trial};

const GPUS: &[&str] = &["--target nvptx64-nvidia-cuda", "--target amdgcn-amd-amdhsa"];
const ANY: &[&str] = &["", "--target x86_64", GPUS[0], GPUS[1]];

/// Each file of `refused/`, the targets that refuse its line marked `HERE`, and what they say.
const REFUSED: [(&str, &[&str], &str); 6] = [
    ("foreign_sync_scope", &[GPUS[0]], "its word for that scope is \"device\""),
    ("passthrough_not_a_number", ANY, "is no integer"),
    ("shared_to_global", GPUS, "the spaces are disjoint"),
    ("space_too_large", ANY, "a space has 24 bits"),
    ("store_to_constant", GPUS, "the space is read-only"),
    ("store_to_flash", &["--target avr"], "address space 1 (flash) on avr: the space is read-only"),
];

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("cases/arg_spaces", &[], argument_spaces),
        trial("cases/arg_spaces is valid", &[OPT], || {
            OPT.bytes("-passes=verify", opt("--emit llvm-ir", read("cases/arg_spaces.mlir")));
        }),
        trial("cases/casts", &[LLI], || {
            let program = opt("--emit llvm-ir", read("cases/casts.mlir"));
            assert_eq!(LLI.run("", program).status.code(), Some(42));
        }),
        trial("cases/saxpy", &[], saxpy),
    ];
    for (name, targets, cause) in REFUSED {
        trials.push(trial(format!("refused/{name}"), &[], move || {
            let text = read(format!("refused/{name}.mlir"));
            let line = 1 + text.lines().position(|line| line.ends_with("// HERE")).unwrap();
            for target in targets {
                for output in ["mlir", "llvm-ir"] {
                    let messages = refusal(&format!("{target} --emit {output}"), &text);
                    assert!(messages.starts_with(&format!("<stdin>:{line}:")), "{messages}");
                    assert!(messages.contains(cause), "{messages}");
                }
            }
        }));
    }
    trials.extend(file_trials("errors", "mlir"));
    trials.extend(file_trials("errors", "ll"));
    trials.extend(file_trials("spaces", "mlir"));
    trials.extend(file_trials("spaces", "ll"));
    trials
}

fn header<'a>(ir: &'a str, function: &str) -> &'a str {
    ir.lines().find(|line| line.contains(&format!(" @{function}("))).expect("the function is there")
}

/// The node that is attached to a function as `kind`.
fn node<'a>(ir: &'a str, function: &str, kind: &str) -> Option<&'a str> {
    let name = header(ir, function).split_once(&format!(" !{kind} "))?.1.split(' ').next()?;
    ir.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(" = "))
}

fn argument_spaces() {
    let text = read("cases/arg_spaces.mlir");
    let ir = opt("--emit llvm-ir", &text);
    let spaces = |function| node(&ir, function, "arg_addr_space");
    assert_eq!(spaces("mat_test"), Some("!{i32 0}"));
    assert_eq!(spaces("mixed"), Some("!{i32 1, i32 0, i32 3, i32 0}"));
    assert_eq!(spaces("by_hand"), Some("!{i32 4}"));
    assert_eq!(spaces("no_args"), Some("!{}"));
    assert_eq!(spaces("external"), None);
    assert!(
        ir.contains("noinline") && !ir.contains("\"arg_addr_space\"") && !ir.contains("kernel_arg")
    );
    assert!(!opt("--emit llvm-ir --no-arg-metadata", &text).contains("arg_addr_space"));
}

fn saxpy() {
    let list =
        |constant| format!("!{{i32 0, i32 {constant}, i32 1, i32 1, i32 0, i32 0, i32 0, i32 1}}");
    for (target, convention, constant) in [
        (GPUS[0], "ptx_kernel", 4),
        (GPUS[1], "amdgpu_kernel", 4),
        ("--target spirv64", "spir_kernel", 2),
    ] {
        let ir = opt(&format!("{target} --emit llvm-ir"), read("cases/saxpy.mlir"));
        assert_eq!(node(&ir, "saxpy", "arg_addr_space"), Some(&*list(constant)));
        assert_eq!(node(&ir, "saxpy", "kernel_arg_addr_space"), Some(&*list(2)));
        assert!(header(&ir, "saxpy").starts_with(&format!("define {convention} void")));
    }
}
