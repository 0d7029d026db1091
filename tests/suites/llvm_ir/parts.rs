//! LLVM IR that is read, compiled and written in parts gives what it gives whole.

use ptr_tests::{CLANG, Trial, read, refusal, run, trial};

use super::{CUDA, HOST, program};

const FLAGS: &str = "--input-format llvm-ir --emit llvm-ir";
const PROGRAMS: [(&str, &str, &str); 3] = [
    ("numbers.c", "-std=gnu23 -O2 -g", HOST),
    ("classes.cpp", "-std=c++20 -fno-exceptions -fno-rtti -fno-threadsafe-statics -g", HOST),
    ("device.cu", "-O1", CUDA),
];

pub(super) fn trials() -> Vec<Trial> {
    let each = PROGRAMS.map(|(name, language, target)| {
        trial(format!("llvm-ir/parts of {name}"), &[CLANG], move || {
            let flags = format!("-w -S -emit-llvm {language} {target} {:?} -o -", program(name));
            let text = CLANG.text(&flags, "");
            assert!(is_split("--no-workarounds", &text));
            for passes in ["", "--no-workarounds", "--mem2reg --cse --dce --no-arg-metadata"] {
                agrees(passes, &text);
            }
        })
    });
    let mut trials = Vec::from(each);
    trials.push(trial("llvm-ir/parts that are tied", &[], tied));
    trials.push(trial("llvm-ir/small inputs that stand for much", &[], costly));
    trials
}

fn is_split(flags: &str, text: &str) -> bool {
    let timed = run(&format!("{FLAGS} {flags} --part-size 1 --mlir-timing"), text);
    timed.messages.lines().any(|line| line.ends_with(" s  outline"))
}

fn agrees(flags: &str, text: &str) {
    let outcome = |schedule: &str| {
        let outcome = run(&format!("{FLAGS} {flags} {schedule}"), text);
        (outcome.status, String::from_utf8(outcome.output).unwrap(), outcome.messages)
    };
    let whole = outcome("--part-size 1000000000");
    for schedule in ["--part-size 1", "--part-size 3000 --mlir-disable-threading"] {
        let parts = outcome(schedule);
        parts.1.lines().zip(whole.1.lines()).for_each(|(part, whole)| assert_eq!(part, whole));
        assert!(parts == whole, "`{flags} {schedule}`: {}", parts.2);
    }
}

/// Each text has something that a part alone would get wrong.
fn tied() {
    let function = |name: &str, tail: &str, body: &str| {
        format!("define void @{name}() {tail} {{\n  {body}\n  ret void\n}}\n")
    };
    let (f, g) = (|body| function("f", "", body), |body| function("g", "", body));
    let unit = "!0 = distinct !DISubprogram(name: \"f\", spFlags: DISPFlagDefinition, unit: !1)\n\
                !1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)\n\
                !2 = !DIFile(filename: \"a\", directory: \"\")\n";
    let texts = [
        f("call void @missing()") + &g(""),
        f("call void @g() #9") + &g(""),
        f("fence seq_cst, !note !9") + &g(""),
        f("") + &g("") + &f(""),
        f("store i8 0, ptr addrspace(1) @g") + &g(""),
        f("call void @g(i32 1)") + &g("call void @0()") + &function("0", "", ""),
        "define void @h() { ret void }\n".to_owned() + &f("") + &g(""),
        "@a = global [2 x i8] [i8 1,\ni8 2]\n".to_owned() + &f("") + &g(""),
        f("fence seq_cst, !a !0") + &g("fence seq_cst, !a !{i8 2}, !b !0") + "!0 = !{!{i8 1}}\n",
        function("f", "!dbg !0", "") + &g("") + unit,
        function("f", "!dbg !0", "")
            + &function("g", "!dbg !0", "")
            + unit
            + "!llvm.dbg.cu = !{!1}",
        read("llvm-ir/everything.ll"),
        read("llvm-ir/older.ll"),
        read("llvm-ir/releases/nvvm7.ll"),
        read("llvm-ir/releases/llvm23.ll"),
    ];
    texts.iter().for_each(|text| agrees("", text));
}

fn costly() {
    let shuffle = "shufflevector <1 x i8> %p, <1 x i8> poison, <1048576 x i32> zeroinitializer\n";
    let masks = format!("define void @f(<1 x i8> %p) {{\n{}ret void }}", shuffle.repeat(200));
    assert!(refusal(FLAGS, masks).contains("masks have more lanes than the limit"));
    let types = (0..20).map(|at| format!("%t{} = type {{ %t{at}, %t{at} }}\n", at + 1));
    let uses = (0..20).map(|at| format!("@g{at} = external global %t20\n"));
    let text = format!("%t0 = type {{ i8 }}\n{}", types.chain(uses).collect::<String>());
    assert!(refusal("--input-format llvm-ir", &text).contains("more bytes than the limit"));
}
