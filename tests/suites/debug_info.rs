//! Debug info of real compilers, judged by llc, llvm-dwarfdump, MLIR and gdb.

use ptr_tests::*;

use crate::llvm_ir::normalized;

const GDB: Tool = Tool(&["gdb"]);
const RUSTC: Tool = Tool(&["rustc"]);

const LL: &str = "--input-format llvm-ir --no-arg-metadata";

/// Each program, with the compiler and the flags that make LLVM IR of it.
const PROGRAMS: [(&str, Tool, &str); 9] = [
    ("lists.c", CLANG, "-xc -O0"),
    ("lists.c", CLANG, "-xc -O2"),
    ("classes.cpp", CLANG, "-xc++ -fno-exceptions -fstandalone-debug -O0"),
    ("classes.cpp", CLANG, "-xc++ -fno-exceptions -O2"),
    ("boxed_tail.rs", RUSTC, "-Copt-level=0"),
    ("boxed_tail.rs", RUSTC, "-Copt-level=1"),
    (
        "spaces.cl",
        CLANG,
        "-xcl -cl-std=CL2.0 -O0 --target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib",
    ),
    (
        "spaces.cl",
        CLANG,
        "-xcl -cl-std=CL2.0 -O2 --target=amdgcn-amd-amdhsa -mcpu=gfx900 -nogpulib",
    ),
    ("lists.c", CLANG, "-xc -O1 -fdebug-macro -gdwarf-4 -fdebug-info-for-profiling"),
];

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = vec![
        trial(
            "debug-info MLIR's import of 12 by 12",
            &[CLANG, MLIR_TRANSLATE, LLC, LLVM_DWARFDUMP],
            merges_import,
        ),
        trial("debug-info unrolled 8 by 8", &[CLANG, MLIR_OPT, MLIR_TRANSLATE, OPT], unrolls_graph),
        trial("debug-info gdb follows a list", &[CLANG, MLIR_TRANSLATE, GDB], gdb_follows_list),
        trial("debug-info gdb steps through MLIR", &[CLANG, GDB], gdb_steps),
        trial("debug-info rare nodes", &[OPT], || same_module(&read("debug-info/nodes.ll"))),
    ];
    for (count, links) in [(16, 16), (64, 3), (5000, 3)] {
        let name = format!("debug-info {count} structs by {links}");
        trials.push(trial(name, &[CLANG, LLC, LLVM_DWARFDUMP], move || keeps_count(count, links)));
    }
    for (file, compiler, flags) in PROGRAMS {
        let name = format!("debug-info {file} {flags}");
        let tools = [compiler, OPT, LLC, LLVM_DWARFDUMP, MLIR_OPT, MLIR_TRANSLATE];
        trials.push(trial(name, &tools, move || {
            let input = compile(file, flags);
            same_module(&input);
            let unrolled = opt(&format!("{LL} --unroll-debug-info"), &input);
            let exported = MLIR_TRANSLATE.text("--mlir-to-llvmir", unrolled);
            assert!(debug_lines(&exported).concat().contains("DISubprogram"));
            assert_eq!(dwarf(&opt(&format!("{LL} --emit llvm-ir"), &input)), dwarf(&input));
        }));
    }
    trials
}

fn compile(file: &str, flags: &str) -> String {
    let source = read(format!("debug-info/programs/{file}"));
    match file.ends_with(".rs") {
        true => RUSTC.text(
            &format!(
                "- -g {flags} -Cpanic=abort --edition 2024 --crate-type lib --emit llvm-ir -o -"
            ),
            source,
        ),
        false => CLANG.text(&format!("{flags} -g -S -emit-llvm - -o -"), source),
    }
}

/// LLVM IR that went through us directly, through MLIR's text and through pliron's.
pub(crate) fn round_trips(input: &str) -> [String; 3] {
    ["llvm-ir", "mlir", "pliron"].map(|format| {
        let (text, back) = (
            opt(&format!("{LL} --emit {format}"), input),
            format!("--no-arg-metadata --input-format {format}"),
        );
        // pliron gives values new names each time, so only its nodes are compared.
        let is_stable = |line: &&str| format != "pliron" || line.starts_with('#');
        let again = opt(&format!("{back} --emit {format}"), &text);
        assert!(
            again.lines().filter(is_stable).eq(text.lines().filter(is_stable)),
            "{format} changes when read"
        );
        if format == "llvm-ir" { text } else { opt(&format!("{back} --emit llvm-ir"), text) }
    })
}

/// The metadata and the debug records, as LLVM numbers and writes them once it has verified them.
fn debug_lines(module: &str) -> Vec<String> {
    let output = OPT.run("-S -passes=strip-dead-prototypes", module);
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let text = String::from_utf8_lossy(&output.stdout);
    let nodes = |line: &str| match line.trim_start().starts_with('#') {
        true => line
            .find('!')
            .map(|start| line[start..].split(' ').filter(|word| word.contains('!')).collect()),
        false => line.find('!').map(|start| line[start..].to_owned()),
    };
    text.lines().filter_map(nodes).collect()
}

fn same_module(input: &str) {
    let [direct, by_mlir, by_pliron] = round_trips(input);
    // Only the direct way keeps names and numbers.
    let is_same = by_mlir == by_pliron && normalized(&by_mlir) == normalized(&direct);
    assert!(is_same, "the three texts hold different modules");
    let (expected, found) = (debug_lines(input), debug_lines(&direct));
    assert!(expected.iter().any(|line| line.contains("DISubprogram")));
    expected.iter().zip(&found).for_each(|(expected, found)| assert_eq!(found, expected));
    assert_eq!(found.len(), expected.len());
}

/// The DWARF of the object file, which must verify. llc itself recurses over types.
pub(crate) fn dwarf(module: &str) -> String {
    let directory = tempfile::tempdir().expect("there is room for files");
    let object = directory.path().join("module.o").display().to_string();
    let compiled = LLC.run(&format!("-filetype=obj -o '{object}'"), module);
    assert_eq!(
        (compiled.status.code(), &*String::from_utf8_lossy(&compiled.stderr)),
        (Some(0), "")
    );
    let object = std::fs::read(object).expect("llc wrote it");
    assert!(LLVM_DWARFDUMP.text("--verify -", &object).contains("No errors"));
    LLVM_DWARFDUMP.text("--debug-info --debug-line --debug-macro -", &object)
}

/// LLVM IR for `count` structs, each of which points at the next and at `links` more.
fn struct_graph(count: usize, links: usize) -> String {
    let (mut source, mut rng) = (String::new(), fastrand::Rng::with_seed(0));
    for own in 0..count {
        let mut others = rng.choose_multiple(0..count, links);
        others.push((own + 1) % count);
        others.sort_unstable();
        others.dedup();
        let fields = others.iter().filter(|&&other| other != own);
        let fields: String = fields.map(|other| format!("struct S{other} *to{other}; ")).collect();
        source += &format!("struct S{own} {{ int value; {fields}}};\n");
    }
    source += "int first(struct S0 *s) { return s->value; }\n";
    CLANG.text("-xc -g -O1 -S -emit-llvm - -o -", source)
}

fn structs(text: &str) -> usize {
    text.matches("DW_TAG_structure_type").count()
}

fn keeps_count(count: usize, links: usize) {
    let input = struct_graph(count, links);
    for format in ["mlir", "pliron"] {
        let text = opt(&format!("{LL} --emit {format}"), &input);
        assert_eq!(structs(&text), count, "in {format}");
        assert_eq!(structs(&opt(&format!("--input-format {format} --emit llvm-ir"), text)), count);
    }
    let output = opt(&format!("{LL} --emit llvm-ir"), &input);
    assert_eq!((structs(&output), structs(&dwarf(&output))), (count, count));
}

fn import(module: &str) -> String {
    MLIR_TRANSLATE.text("--import-llvm --mlir-print-debuginfo", module)
}

fn merges_import() {
    let imported = import(&struct_graph(12, 12));
    assert_eq!(structs(&imported), 2048);
    assert_eq!(structs(&opt("", &imported)), 12);
    assert_eq!(structs(&dwarf(&opt("--emit llvm-ir", &imported))), 12);
}

fn unrolls_graph() {
    let unrolled = opt(&format!("{LL} --unroll-debug-info"), struct_graph(8, 8));
    let through_mlir = MLIR_OPT.text("--mlir-print-debuginfo", &unrolled);
    assert!(
        structs(&debug_lines(&MLIR_TRANSLATE.text("--mlir-to-llvmir", &unrolled)).concat()) > 8
    );
    assert_eq!(structs(&opt("--emit llvm-ir", through_mlir)), 8);
}

/// What gdb prints for `commands` on the program that clang makes of `module`.
fn gdb(module: &str, commands: &[&str]) -> String {
    let directory = tempfile::tempdir().expect("there is room for files");
    let program = directory.path().join("program").display().to_string();
    CLANG.bytes(&format!("-xir - -w -o '{program}'"), module);
    let commands: String = commands.iter().map(|command| format!("-ex '{command}' ")).collect();
    GDB.text(&format!("-nx -batch -iex 'set debuginfod enabled off' {commands} '{program}'"), "")
}

fn gdb_follows_list() {
    let input = compile("lists.c", "-xc -O0");
    let [direct, ..] = round_trips(&input);
    for module in [direct, opt("--emit llvm-ir", import(&input))] {
        let commands = ["break third", "run", "print *list->next->next", "print odd.even == &even"];
        let said = gdb(&module, &commands);
        assert!(said.contains("$1 = {next = 0x0, value = 30}\n$2 = 1"), "{said}");
    }
}

fn gdb_steps() {
    let path = files("debug-info", "mlir").into_iter().find(|path| path.ends_with("steps.mlir"));
    let module =
        opt(&format!("'{}' --add-line-tables --emit llvm-ir", path.unwrap().display()), "");
    let said = gdb(&module, &["break steps.mlir:14", "run", "next", "step", "backtrace", "next"]);
    let mut rest = &said[..];
    for shown in [
        "14\t  %x = memref.load",
        "15\t  %y = func.call",
        "3\tfunc.func @twice",
        "steps.mlir:15",
        "5\t  %y = arith.muli",
    ] {
        rest = rest.split_once(shown).unwrap_or_else(|| panic!("no {shown:?} in:\n{said}")).1;
    }
}
