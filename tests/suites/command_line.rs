//! The contract of the command line.

use std::fs;

use ptr_tests::{Trial, opt, read, refusal, run, trial};

const GOOD: &str = "func.func @f(%p: !ptr.ptr<1>) {\n  return\n}\n";
const BAD: &str = "func.func @f() {\n  %a = arith.addi %b, %b : i32\n}\n";

pub(crate) fn trials() -> Vec<Trial> {
    let all: [(&str, fn()); 11] = [
        ("other tools' outputs", foreign_outputs),
        ("other tools' inputs", foreign_inputs),
        ("names of targets", target_names),
        ("bad command lines", bad_command_lines),
        ("bad input", bad_input),
        ("output files", output_files),
        ("formats", formats),
        ("pipelines", pipelines),
        ("splitting", splitting),
        ("targets", targets),
        ("reports", reports),
    ];
    all.map(|(name, body)| trial(format!("command line/{name}"), &[], body)).into()
}

fn foreign_outputs() {
    let folder = tempfile::tempdir().unwrap();
    for (name, next) in [("k.ptx", "llc"), ("k.BC", "llvm-as"), ("k.o", "llc"), ("k.s", "llc")] {
        let path = folder.path().join(name);
        let outcome = run(&format!("-o {path:?}"), GOOD);
        assert!(outcome.messages.contains(&format!("--emit llvm-ir | {next}")), "{name}");
        assert!(outcome.status == 2 && !path.exists(), "{name}");
        assert_eq!(run(&format!("--emit mlir -o {path:?}"), GOOD).status, 0);
    }
}

fn foreign_inputs() {
    let wide = |mark: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("{mark}{GOOD}").encode_utf16().flat_map(bytes).collect()
    };
    let inputs = [
        (b"BC\xC0\xDE\x35\x14\0\0".to_vec(), "LLVM bitcode", "llvm-dis"),
        (b"ML\xEFR\x0D\0".to_vec(), "MLIR bytecode", "mlir-opt"),
        (wide("\u{feff}", u16::to_le_bytes), "UTF-16", "iconv -f UTF-16 "),
        (wide("", u16::to_be_bytes), "UTF-16", "iconv -f UTF-16BE"),
        (b"a\x1B[2J\0\xFF".to_vec(), "binary", "file"),
    ];
    for (bytes, what, tool) in inputs {
        // What has no magic number may as well be damaged SPIR-V.
        let is_guess = what == "binary" || bytes[0] == 0;
        for format in
            ["mlir", "pliron", "llvm-ir"].into_iter().chain((!is_guess).then_some("spirv"))
        {
            let message = refusal(&format!("--input-format {format}"), &bytes);
            assert!(message.contains(what) && message.contains(tool), "{message}");
            assert!(message.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')), "{message}");
        }
    }
    let llvm_ir = "define void @f() {\n  ret void\n}\n";
    assert!(refusal("", llvm_ir).contains("`--input-format` chooses one of pliron, llvm-ir"));
    assert!(!refusal("--input-format mlir", llvm_ir).contains("--input-format"));
    assert!(!refusal("", BAD).contains("--input-format"));
}

fn target_names() {
    for name in ["vulkan", "sm_80", "gfx90a", "opencl", "CUDA"] {
        let outcome = run(&format!("--target {name}"), "");
        let advice = outcome.messages.split('`').find(|part| part.starts_with("--target "));
        assert_eq!((outcome.status, run(advice.unwrap(), "").status), (2, 0), "{name}");
    }
    assert_eq!(run("--target gfx-of-mine --data-layout e", "").status, 0);
}

fn bad_command_lines() {
    for arguments in [
        "--no-such-flag",
        "a.mlir b.mlir",
        "-o",
        "--emit text",
        "--input-format text",
        "--space-names=short",
        "--data-layout p:1",
        "--pass-pipeline=nothing",
        "'--pass-pipeline=builtin.module(canonicalize'",
        "--completions cmd",
        "--describe-target mipsel",
        "--generic-access-errors",
        "--generic-access-remarks --infer-arg-attrs",
    ] {
        let outcome = run(arguments, GOOD);
        assert_eq!((outcome.status, outcome.output.len()), (2, 0), "`{arguments}`");
        assert!(outcome.messages.starts_with("error: "), "{}", outcome.messages);
    }
}

fn bad_input() {
    let messages = refusal("-", BAD);
    assert!(
        messages.starts_with("<stdin>:2:") && messages.contains("%a = arith.addi %b, %b : i32"),
        "{messages}"
    );
    assert!(refusal("no-such-file.mlir", "").contains("cannot read no-such-file.mlir"));
    assert!(refusal("--verify-diagnostics", BAD).contains("unexpected error"));
    assert!(
        refusal("--verify-diagnostics", "// expected-error {{oops}}").contains("was not produced")
    );
    assert!(refusal("", "\"my.op\"() : () -> ()").contains("--allow-unregistered-dialect"));
}

fn output_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.ll");
    let arguments = format!("-o {path:?}");
    refusal(&arguments, BAD);
    assert!(!path.exists());
    assert_eq!(opt(&arguments, GOOD), "");
    let written = read(&path);
    assert_eq!(written, opt("--emit llvm-ir", GOOD));
    // These fail in reading, in lowering, and in the last part only.
    refusal(&arguments, BAD);
    refusal(&arguments, "func.func private @f(tensor<f32>)");
    refusal(&format!("{arguments} --split-input-file"), format!("// -----\n{BAD}"));
    assert_eq!(read(&path), written);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1, "nothing is left beside it");
    assert!(refusal(&format!("-o {:?}", path.join("under-a-file")), GOOD).contains("cannot write"));
    assert_eq!(opt("-o /dev/stdout", GOOD), opt("", GOOD));
    #[cfg(unix)]
    {
        let link = folder.path().join("link.ll");
        std::os::unix::fs::symlink("new.ll", &link).unwrap();
        opt(&format!("-o {link:?}"), GOOD);
        assert!(link.is_symlink() && read(folder.path().join("new.ll")) == written);
    }
}

fn formats() {
    let folder = tempfile::tempdir().unwrap();
    let [native, other] = ["module.plir", "module.txt"].map(|name| folder.path().join(name));
    opt(&format!("-o {native:?}"), GOOD);
    assert_eq!(read(&native), opt("--emit pliron", GOOD));
    assert_eq!(opt(&format!("{native:?}"), ""), opt("", GOOD));
    fs::write(&other, GOOD).unwrap();
    assert_eq!(opt(&format!("{other:?} -o -"), ""), opt("", GOOD));
    opt(&format!("{native:?} --emit mlir -o {native:?}"), "");
    assert_eq!(opt(&format!("{native:?} --input-format mlir"), ""), opt("", GOOD));
}

fn pipelines() {
    let flags = opt("--annotate-arg-spaces --convert-to-llvm", GOOD);
    assert!(flags.contains("llvm.func") && flags.contains("ptr.addr_space = 1 : i32"));
    assert_eq!(opt("-annotate-arg-spaces -pass-pipeline=convert-to-llvm", GOOD), flags);
    for pipeline in [
        "annotate-arg-spaces,convert-to-llvm",
        "builtin.module(func.func(annotate-arg-spaces), convert-to-llvm)",
    ] {
        assert_eq!(opt(&format!("'--pass-pipeline={pipeline}'"), GOOD), flags);
    }
    let dumps =
        run("--canonicalize --annotate-arg-spaces --canonicalize --mlir-print-ir-after-all", GOOD)
            .messages;
    let order: Vec<_> =
        dumps.split("IR Dump After ").skip(1).filter_map(|dump| dump.split(' ').next()).collect();
    assert_eq!(order, ["canonicalize", "annotate-arg-spaces", "canonicalize"]);
    // `--emit` runs only what is still needed.
    let direct = opt("--emit llvm-ir", GOOD);
    assert_eq!(
        opt("--convert-to-llvm --annotate-arg-spaces --lower-arg-metadata --emit llvm-ir", GOOD),
        direct
    );
    assert_eq!(opt("--emit llvm-ir --mlir-disable-threading", GOOD), direct);
}

fn splitting() {
    let one = opt("", GOOD);
    assert_eq!(
        opt("--split-input-file", format!("{GOOD}// -----\n{GOOD}")),
        format!("{one}// -----\n{one}")
    );
    let messages = refusal("--split-input-file", format!("{BAD}// -----\n{GOOD}// -----\n{BAD}"));
    assert!(messages.contains("<stdin>:2:") && messages.contains("<stdin>:10:"), "{messages}");
}

fn targets() {
    let module =
        "module attributes {llvm.target_triple = \"xtensa\", llvm.data_layout = \"e-p:16:16\"} {}";
    let header = |arguments: &str| opt(&format!("--emit llvm-ir {arguments}"), module);
    assert!(header("").contains("\"e-p:16:16\"\ntarget triple = \"xtensa\""));
    assert!(header("--data-layout E").contains("\"E\"\ntarget triple = \"xtensa\""));
    assert!(header("--target avr").contains("-n8:16-a:8\"\ntarget triple = \"avr\""));
    assert!(
        header("--target mipsel --data-layout e-p:32:32")
            .contains("\"e-p:32:32\"\ntarget triple = \"mipsel\"")
    );
    assert!(refusal("--target mipsel", GOOD).contains("give it with `--data-layout`"));
}

fn reports() {
    assert!(opt("--list-passes", "").contains("--lower-arg-metadata "));
    for triple in opt("--list-targets", "").lines() {
        assert!(opt(&format!("--describe-target {triple}"), "").contains("| Space |"));
    }
    assert!(opt("--completions bash", "").contains("--annotate-arg-spaces"));
    assert!(opt("--version", "").starts_with("ptr-opt 0."));
    assert!(run("--mlir-timing", GOOD).messages.contains(" total"));
}
