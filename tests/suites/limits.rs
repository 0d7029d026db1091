//! Input that is well within a limit compiles, and input past it is refused by the limit's name.

use pliron_ptr::syntax::limits::*;
use ptr_tests::{Trial, refusal, run, trial};

const TO_LLVM: &str = "--emit llvm-ir";
const FROM_LLVM: &str = "--input-format llvm-ir --emit llvm-ir";

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

fn nest(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

fn takes(ty: String) -> String {
    format!("func.func private @f({ty})")
}

/// A name, the flags, a size that passes, one that does not, and the input of a size.
type Case = (&'static str, &'static str, usize, usize, fn(usize) -> String);

const DEEP: usize = NESTING - 8;

const CASES: &[Case] = &[
    ("regions", TO_LLVM, DEEP, 100_000, |n| {
        format!("func.func @f(%c: i1) {{ {} return }}", nest("scf.if %c { ", "", "}\n", n))
    }),
    ("modules", "", DEEP, 100_000, |n| nest("module {", "", "}", n)),
    ("types", TO_LLVM, DEEP, 100_000, |n| takes(nest("!llvm.array<1 x ", "i8", ">", n))),
    ("types through aliases", TO_LLVM, DEEP, 1000, |n| {
        let alias = |at| format!("!t{} = !llvm.struct<(!t{at})>\n", at + 1);
        format!("!t0 = i8\n{}{}", (0..n).map(alias).collect::<String>(), takes(format!("!t{n}")))
    }),
    ("attributes", "", DEEP, 100_000, |n| {
        format!("module attributes {{a.b = {}}} {{}}", nest("[", "", "]", n))
    }),
    ("locations", "--mlir-print-debuginfo", DEEP, 100_000, |n| {
        format!("module {{}} loc({})", nest("\"n\"(", "unknown", ")", n))
    }),
    ("alias expansion", "", 10, 60, |n| {
        let alias = |at| format!("#a{} = [#a{at}, #a{at}]\n", at + 1);
        let aliases: String = (0..n).map(alias).collect();
        format!("#a0 = 1\n{aliases}module attributes {{a.b = #a{n}}} {{}}")
    }),
    ("integer width", TO_LLVM, INTEGER_WIDTH as usize, 1 << 23, |n| takes(format!("i{n}"))),
    ("vector length", TO_LLVM, VECTOR_LENGTH as usize, 1 << 40, |n| {
        takes(format!("vector<{n}xi8>"))
    }),
    ("vector rows", TO_LLVM, PACKED, PACKED + 1, |n| takes(format!("vector<{n}x2xi8>"))),
    ("rank", TO_LLVM, RANK, RANK + 1, |n| takes(format!("memref<{}i8>", "?x".repeat(n)))),
    ("a filled constant", TO_LLVM, 1000, 1 << 40, |n| {
        format!("memref.global @g : memref<{n}xi8> = dense<1>")
    }),
    ("a filled constant of wide integers", TO_LLVM, 2, 40_000, |n| {
        format!("memref.global @g : memref<{n}xi65536> = dense<{}>", "9".repeat(4000))
    }),
    ("a filled constant of many dimensions", TO_LLVM, 100, 1 << 22, |n| {
        format!("memref.global @g : memref<{n}x1x1x1x1x1x1x1x1xi32> = dense<1>")
    }),
    ("filled constants together", TO_LLVM, 2, 5, |n| {
        (0..n)
            .map(|at| format!("memref.global @g{at} : memref<4194304xi32> = dense<1>\n"))
            .collect()
    }),
    ("arguments", TO_LLVM, 1000, ARGUMENTS + 1, |n| {
        format!("func.func @f({}) {{ return }}", list(n, |at| format!("%a{at}: i8")))
    }),
    ("arguments once split", TO_LLVM, 10, 400, |n| {
        let ty = format!("memref<{}i8>", "?x".repeat(RANK));
        format!("func.func private @f({})", list(n, |_| ty.clone()))
    }),
    ("uses of aliases", "", 2, 1000, |n| {
        let uses = (0..n).map(|at| format!("func.func private @f{at}() attributes {{a.b = #a}}\n"));
        format!("#a = \"{}\"\n{}", "x".repeat(1 << 16), uses.collect::<String>())
    }),
    ("uses of an array's alias", "", 20, 100, |n| {
        let uses = (0..n).map(|at| format!("func.func private @f{at}() attributes {{a.b = #a}}\n"));
        format!("#a = [\"{}\"]\n{}", "x".repeat(1 << 16), uses.collect::<String>())
    }),
    ("an initializer that doubles", TO_LLVM, 8, 40, |n| {
        let types = (0..n).map(|at| format!("!t{} = !llvm.array<2 x !t{at}>\n", at + 1));
        let double = |(at, next)| {
            format!(
                "%u{at} = llvm.mlir.poison : !t{next}
                 %h{at} = llvm.insertvalue %v{at}, %u{at}[0] : !t{next}
                 %v{next} = llvm.insertvalue %v{at}, %h{at}[1] : !t{next}\n"
            )
        };
        let (types, steps): (String, String) =
            (types.collect(), (0..n).zip(1..).map(double).collect());
        format!(
            "!t0 = i8\n{types}llvm.mlir.global @g() : !t{n} {{
               %v0 = llvm.mlir.constant(1 : i8) : i8\n{steps}llvm.return %v{n} : !t{n} }}"
        )
    }),
    ("LLVM's arrays", FROM_LLVM, i64::MAX as usize, 1 << 63, |n| {
        format!("@g = external global [{n} x i8]")
    }),
    ("LLVM's alignments", FROM_LLVM, 1 << 32, 1 << 33, |n| format!("@g = global i8 0, align {n}")),
    ("block arguments", "", 1000, ARGUMENTS + 1, |n| {
        format!("func.func @f() {{ return ^b({}): return }}", list(n, |at| format!("%a{at}: i8")))
    }),
    ("results", TO_LLVM, PACKED, PACKED + 1, |n| {
        format!("func.func private @f() -> ({})", list(n, |_| "i8".into()))
    }),
    ("pliron's nesting", "--input-format pliron", 0, 100_000, |n| nest("{", "", "}", n)),
    ("LLVM's types", FROM_LLVM, DEEP, 100_000, |n| {
        format!("declare void @f({})", nest("[1 x ", "i8", "]", n))
    }),
    ("LLVM's named types", FROM_LLVM, 100, 100_000, |n| {
        let named = |at| format!("%t{} = type {{ %t{at} }}\n", at + 1);
        format!(
            "%t0 = type {{}}\n{}@g = external global %t{n}",
            (0..n).map(named).collect::<String>()
        )
    }),
    ("LLVM's constants", FROM_LLVM, 100, 100_000, |n| {
        format!("@g = global ptr {}", nest("getelementptr (i8, ptr ", "@g", ", i8 1)", n))
    }),
    ("LLVM's metadata", FROM_LLVM, 100, 100_000, |n| {
        format!("!a = !{{!0}}\n!0 = {}", nest("!{", "", "}", n))
    }),
    ("LLVM's integers", FROM_LLVM, INTEGER_WIDTH as usize, 1 << 40, |n| {
        format!("declare void @f(i{n})")
    }),
    ("LLVM's vectors", FROM_LLVM, VECTOR_LENGTH as usize, 1 << 30, |n| {
        format!("declare void @f(<{n} x i8>)")
    }),
    ("LLVM's wide constants", FROM_LLVM, 10, 3000, |n| {
        format!("@g = global [{n} x i65536] [{}]", list(n, |_| "i65536 -1".into()))
    }),
    ("LLVM's attribute groups", FROM_LLVM, 10, 1000, |n| {
        let calls = "call void @f() #0\n".repeat(n);
        let group = format!("attributes #0 = {{ \"a\"=\"{}\" }}", "x".repeat(1 << 16));
        format!("define void @f() {{\n{calls}ret void\n}}\n{group}")
    }),
    ("work-arounds", "--input-format llvm-ir --emit llvm-ir --target nvptx64", 4, 1024, |n| {
        let step = |at| format!("%a{} = frem <{n} x float> %a{at}, %a0\n", at + 1);
        let steps: String = (0..20).map(step).collect();
        format!("define void @f(<{n} x float> %a0) {{\n{steps}ret void\n}}")
    }),
    ("SPIR-V's splats", "--emit spirv", 2, 100, |n| {
        let ty = "memref<60000xf32>";
        let global =
            |at| format!("memref.global \"private\" constant @g{at} : {ty} = dense<1.0>\n");
        let load = |at| {
            format!(
                "%g{at} = memref.get_global @g{at} : {ty}\n%v{at} = memref.load %g{at}[%i] : {ty}\n"
            )
        };
        let (globals, loads): (String, String) = (0..n).map(|at| (global(at), load(at))).collect();
        format!("{globals}func.func @k(%i: index) attributes {{gpu.kernel}} {{\n{loads}return }}")
    }),
    ("LLVM's parameters", FROM_LLVM, 1000, ARGUMENTS + 1, |n| {
        format!("define void @f({}) {{\n ret void\n}}", list(n, |_| "i8".into()))
    }),
];

pub(crate) fn trials() -> Vec<Trial> {
    let case = |&(name, flags, within, past, input): &Case| {
        let check = move || {
            let passed = run(flags, input(within));
            assert_eq!(passed.status, 0, "{}", passed.messages);
            let messages = refusal(flags, input(past));
            assert_eq!(messages.matches("the limit of").count(), 1, "{messages}");
        };
        // The stack of a main thread, which is what the limits are made for.
        let thread = std::thread::Builder::new().stack_size(8 << 20);
        trial(format!("limits: {name}"), &[], move || thread.spawn(check).unwrap().join().unwrap())
    };
    CASES.iter().map(case).collect()
}
