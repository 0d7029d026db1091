//! A module that is compiled in parts, on any number of threads, gives what it gives whole.

use pliron::context::Context;
use pliron_ptr::syntax::parse::{Outline, Source};
use ptr_tests::{Trial, files, name_of, read, refusal, run, trial};

/// The files that fall back to whole-module compilation on the way to MLIR text, since a cast to a
/// pointer in one part changes how the memrefs of another are spelled, or since they have a `gpu.module`
/// or an alias.
const WHOLE_AS_MLIR: &str = "llvm-linkage from-ptr-static ptr-flow ptr-make-metadata ptr-metadata ptr-numbered-space to-ptr-lanes ptr-unranked ptr-values gpu-modules";

/// Those that do on the way to LLVM IR, since a part names a `memref.global` or a `func.func` of
/// another by its address, or the module has comdats.
const WHOLE_AS_LLVM_IR: &str = "calls from-ptr-static memref-atomics memref-casts memref-elements \
    memref-flow memref-storage memref-subviews ptr-flow ptr-metadata ptr-numbered-space \
    memref-unranked ptr-unranked to-ptr-lanes func llvm-linkage";

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial("parts: a large module is split", &[], splits_a_large_module),
        trial("parts: symbols are checked across parts", &[], checks_symbols_across_parts),
        trial("parts: a `gpu.module` is split, unless it has a host", &[], splits_device_code),
        trial("parts: a general warning is given once", &[], warns_once),
        trial("parts: each function reports its syntax error", &[], reports_each_syntax_error),
        trial("parts: errors of each kind are reported together", &[], reports_errors_of_each_kind),
        trial("parts: a struct has one body on every thread", &[], has_one_body_for_a_struct),
        trial("parts: dependences between functions are kept", &[], keeps_dependences),
    ];
    for path in
        [files("programs", "mlir"), files("syntax", "mlir"), files("c-callers", "mlir")].concat()
    {
        trials.push(trial(format!("parts: {}", name_of(&path)), &[], move || {
            for (flags, whole) in [
                ("", WHOLE_AS_MLIR),
                ("--mlir-print-op-generic --mlir-print-debuginfo", WHOLE_AS_MLIR),
                ("--emit llvm-ir", WHOLE_AS_LLVM_IR),
            ] {
                let flags = format!("--allow-unregistered-dialect {flags}");
                if whole.split(' ').any(|stem| path.file_stem().unwrap() == stem) {
                    agrees(&flags, &read(&path));
                } else {
                    agrees_in_parts(&flags, &read(&path));
                }
            }
        }));
    }
    trials
}

/// As [`agrees`], and a module without errors must not fall back to whole-module compilation.
fn agrees_in_parts(flags: &str, text: &str) -> String {
    let timed = run(&format!("{flags} --part-size 1 --mlir-timing"), text);
    let is_split = timed.messages.lines().any(|line| line.ends_with(" s  outline"));
    assert!(is_split || timed.status != 0, "`{flags}` fell back to the whole module");
    agrees(flags, text)
}

/// Checks that the size of the parts makes no difference, and gives the messages.
fn agrees(flags: &str, text: &str) -> String {
    let outcome = |schedule: &str| {
        let outcome = run(&format!("{flags} {schedule}"), text);
        (outcome.status, String::from_utf8(outcome.output).unwrap(), outcome.messages)
    };
    let whole = outcome("--part-size 1000000000");
    for schedule in ["--part-size 1", "--part-size 300 --mlir-disable-threading"] {
        assert_eq!(outcome(schedule), whole, "`{flags} {schedule}`");
    }
    whole.2
}

fn splits_device_code() {
    let kernel = |number: usize| {
        format!(
            "gpu.func @k{number}(%a: memref<8xf32>, %n: index)
                 workgroup(%w: memref<8xf32, 3>) kernel {{
               %v = memref.load %a[%n] : memref<8xf32>
               %u = func.call @helper(%v) : (f32) -> f32
               %e = math.erf %u : f32
               memref.store %e, %w[%n] : memref<8xf32, 3>
               gpu.return
             }}\n"
        )
    };
    let device = format!(
        "gpu.module @m attributes {{dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>}} {{
           func.func @helper(%x: f32) -> f32 {{ return %x : f32 }}
           {}
         }}",
        String::from_iter((0..4).map(kernel))
    );
    let ir = |flags: &str, text: &str| {
        let outcome = run(&format!("--target nvptx64 --emit llvm-ir --mlir-timing {flags}"), text);
        assert_eq!(outcome.status, 0, "{}", outcome.messages);
        let mut lines: Vec<_> = str::from_utf8(&outcome.output).unwrap().lines().collect();
        lines.retain(|line| !line.is_empty());
        lines.sort_unstable();
        (lines.join("\n"), outcome.messages.contains(" s  outline"))
    };
    let (whole, _) = ir("", &device);
    for (text, is_split) in [
        (device.clone(), true),
        (format!("module attributes {{gpu.container_module}} {{ {device} }}"), true),
        (format!("{device}\nfunc.func @host() {{ return }}"), false),
    ] {
        assert_eq!(ir("--part-size 1", &text), (whole.clone(), is_split), "{text}");
    }
    agrees("--target nvptx64 --canonicalize", &device);
}

/// Functions that call each other in a ring, with braces and references where they mean nothing.
fn ring(count: usize, attributes: &str) -> String {
    let function = |number: usize| {
        let (next, space) = ((number + 1) % count, number % 5);
        format!(
            "llvm.func @\"f{number} !7\"(%p: !llvm.ptr<{space}>) attributes {{passthrough = [\"}} !1 @\"] {attributes}}} {{ // }} \"
               %q = llvm.mlir.zero : !llvm.ptr<{}>
               llvm.call @\"f{next} !7\"(%q) : (!llvm.ptr<{0}>) -> ()
               llvm.return
             }}\n",
            next % 5
        )
    };
    (0..count).map(function).collect()
}

fn splits_a_large_module() {
    let text = ring(100, "");
    for format in ["mlir", "llvm-ir"] {
        assert_eq!(agrees_in_parts(&format!("--emit {format}"), &text), "");
    }
}

fn checks_symbols_across_parts() {
    let wrong_call = "llvm.func @last() { llvm.call @\"f0 !7\"() : () -> () llvm.return }";
    assert!(agrees("", &(ring(20, "") + wrong_call)).contains("does not match"));
    assert!(agrees("", &(ring(20, "") + "llvm.func @\"f0 !7\"()")).contains("defined twice"));
    let wrapped = "func.func @f() attributes {llvm.emit_c_interface} { return }\nfunc.func @_mlir_ciface_f() { return }";
    assert!(agrees("--emit llvm-ir", wrapped).contains("defined twice"));
    let alias = "llvm.mlir.alias external @a : i8 {
        %0 = llvm.mlir.addressof @d : !llvm.ptr\nllvm.return %0 : !llvm.ptr }\nllvm.func @d()";
    assert!(agrees("--emit llvm-ir", alias).contains("declared but not defined"));
    let flags = "--input-format llvm-ir --emit llvm-ir";
    for (text, problem) in [
        ("@a = alias i8, ptr @d\ndeclare void @d()\n", "declared but not defined"),
        ("@a = alias i8, ptr @d\n@d = external global i8\n", "declared but not defined"),
        ("@a = ifunc void (), ptr @d\ndeclare ptr @d()\n", "declared but not defined"),
        ("@a = alias i8, ptr @b\n@b = alias i8, ptr @a\n", "cycle of aliases"),
    ] {
        assert!(agrees(flags, text).contains(problem), "{text}");
    }
    let sound = "@a = alias i8, ptr @f\n@b = alias i8, ptr @g\n@g = global i8 0
define void @f() {\n  ret void\n}\n";
    assert_eq!(agrees_in_parts(flags, sound), "");
}

fn warns_once() {
    let messages = agrees_in_parts("--emit llvm-ir", &ring(50, ", note"));
    assert_eq!(messages.matches("warning").count(), 1);
}

fn reports_each_syntax_error() {
    let text =
        "func.func @a() { nonsense }\nfunc.func @b() { return }\nfunc.func @c() { return %x : i1 }";
    let messages = refusal("", text);
    assert!(messages.contains(":1:18: error") && messages.contains(":3:25: error"), "{messages}");
}

fn reports_errors_of_each_kind() {
    let lines_of = |functions: &[&str]| -> Vec<usize> {
        let messages = agrees("--target nvptx64", &functions.join("\n"));
        let errors = messages.lines().filter(|line| line.contains(": error: "));
        errors.map(|line| line.split(':').nth(1).unwrap().parse().unwrap()).collect()
    };
    let unreadable = "func.func @a() { nonsense }";
    let sound = "func.func @b() { call @a() : () -> () return }";
    let refused = "func.func @c(%p: !ptr.ptr<constant>, %x: i8) { ptr.store %x, %p : i8, !ptr.ptr<constant> return }";
    assert_eq!(lines_of(&[unreadable, sound, refused]), [1, 3]);

    let header = "func.func @llvm.call(%p: !ptr.ptr<sharde>) -> !llvm.ptr { return }";
    let declaration = "llvm.func @e(i0)";
    let generic = r#""func.func"() <{sym_name = "f", function_type = !no}> ({}) : () -> ()"#;
    assert_eq!(lines_of(&[header, declaration, generic, sound, unreadable]), [1, 2, 3, 5]);
    assert_eq!(lines_of(&["module {", header, "}", sound]), [2]);
    assert_eq!(lines_of(&[header, "!t = i8", "func.func private @g(!t)"]), [1]);
}

fn has_one_body_for_a_struct() {
    let module = |second: &str| {
        let user = |(name, body)| {
            format!(
                "llvm.func @{name}() {{ %0 = llvm.mlir.zero : !llvm.struct<\"s\", ({body})> llvm.return }}\n"
            )
        };
        [("a", "i8"), ("b", second)].map(user).concat()
    };
    assert!(agrees("", &module("i16")).contains("has another body"));
    // One thread finds the second body whatever is done, so ask the outline too.
    let can_be_split = |text: &str| {
        Outline::read(&mut Context::new(), Source::new("s.mlir", text), Default::default()).is_ok()
    };
    assert!(can_be_split(&module("i8")) && !can_be_split(&module("i16")));
}

fn keeps_dependences() {
    let unnamed = "llvm.mlir.global private @ptr.unnamed.0(1 : i32) : i32
        llvm.func @f() { %0 = llvm.mlir.addressof @ptr.unnamed.0 : !llvm.ptr
          %1 = llvm.load %0 : !llvm.ptr -> i32 llvm.return }";
    let overloaded = r#"llvm.func @a(%x: i32) {
          %0 = llvm.call_intrinsic "llvm.ctpop"(%x) : (i32) -> i32 llvm.return }
        llvm.func @b(%x: i32, %y: i64) {
          %0 = llvm.call_intrinsic "llvm.ctpop"(%x) : (i32) -> i32
          %1 = llvm.call_intrinsic "llvm.ctpop"(%y) : (i64) -> i64 llvm.return }"#;
    let routine = "func.func private @p() -> i32
        llvm.func @f() attributes {personality = @p} { llvm.return }";
    for text in [unnamed, overloaded, routine] {
        assert_eq!(agrees("--emit llvm-ir --target avr", text), "");
    }
    let no_comments = r#"func.func @a() { "x.y"() {a = #x.y<//>} : () -> ()
          return }
        func.func @b() { %0 = "x.y"() : () -> !x.y<//> "x.y"() ({
          }) : () -> () return }
        func.func private @c()"#;
    assert_eq!(agrees("--allow-unregistered-dialect", no_comments), "");
    let late = "func.func @f() { %0 = arith.constant 1 : !t return }\n!t = i8\nllvm.func @g(!t)";
    assert!(agrees("", late).contains("`!t` is not defined"));
}
