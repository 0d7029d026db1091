//! The texts of debug info: their size, their order and their limits. No outside tool is needed.

use ptr_tests::*;

use crate::debug_info::round_trips;

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = file_trials("debug-info", "mlir");
    trials.extend([
        trial("debug-info errors in LLVM's text", &[], || {
            let flags = "--input-format llvm-ir --split-input-file --verify-diagnostics";
            opt(flags, read("debug-info/errors.ll"));
        }),
        trial("debug-info global that cannot be unrolled", &[], || {
            let flags = "--input-format llvm-ir --unroll-debug-info --verify-diagnostics";
            opt(flags, read("debug-info/unrolled-global.ll"));
        }),
        trial("debug-info chain of 100,000 types", &[], long_chain),
        trial("debug-info chain of aliases after the module", &[], chain_after_module),
        trial("debug-info any order of nodes", &[], any_order),
        trial("debug-info as an editor saves it", &[], as_saved),
        trial("debug-info random graphs survive unrolling", &[], survives_unrolling),
        trial("debug-info too large to unroll", &[], too_large_to_unroll),
        trial("debug-info locations survive passes", &[], locations_survive),
    ]);
    trials
}

fn long_chain() {
    const LENGTH: usize = 100_000;
    let link = |k| format!("!{k} = !DIDerivedType(tag: DW_TAG_const_type, baseType: !{})\n", k + 1);
    let chain: String = (0..LENGTH).map(link).collect();
    let last = "distinct !DICompositeType(tag: DW_TAG_array_type, baseType: !0)";
    let input = format!("!types = !{{!0}}\n{chain}!{LENGTH} = {last}\n");
    let work = move || {
        let mlir = opt("--input-format llvm-ir", &input);
        let native = opt("--emit pliron", &mlir);
        let unrolled = opt("--input-format pliron --emit llvm-ir", &native);
        [mlir, native, unrolled].map(|text| text.matches("DW_TAG_const_type").count())
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(work).expect("it starts");
    assert_eq!(thread.join().expect("it ends"), [LENGTH; 3]);
}

/// MLIR writes what only locations use after the module.
fn chain_after_module() {
    let mut text =
        "llvm.func @f() loc(#place)\n#t0 = #llvm.di_basic_type<name = \"int\">\n".to_owned();
    for k in 0..5000 {
        text += &format!(
            "#t{} = #llvm.di_derived_type<tag = DW_TAG_const_type, baseType = #t{k}>\n",
            k + 1
        );
    }
    text += "#f = #llvm.di_subprogram<type = <types = #t5000>>\n#place = loc(fused<#f>[unknown])\n";
    for flags in ["--emit llvm-ir", "--unroll-debug-info"] {
        assert_eq!(opt(flags, &text).matches("DW_TAG_const_type").count(), 5000);
    }
}

fn any_order() {
    let input = read("debug-info/nodes.ll");
    let outputs = |input: &str| {
        // Only by way of another text does LLVM IR lose the numbers of its nodes.
        let text = opt("--input-format llvm-ir --mlir-print-debuginfo", input);
        [opt("--input-format llvm-ir", input), opt("--emit llvm-ir", text)]
    };
    let is_node = |line: &&str| line.starts_with('!') && line.as_bytes()[1].is_ascii_digit();
    let (mut nodes, rest): (Vec<_>, Vec<_>) = input.lines().partition(is_node);
    for seed in 0..10 {
        fastrand::Rng::with_seed(seed).shuffle(&mut nodes);
        let renumbered = [&nodes[..], &rest].concat().join("\n").replace("!2", "!9992");
        assert_eq!(outputs(&renumbered), outputs(&input));
    }
}

fn as_saved() {
    let input = read("debug-info/nodes.ll");
    let saved = format!("\u{feff}/* ünïcode */{}", input.trim_end().replace('\n', " ; é\r\n"));
    assert_eq!(round_trips(&saved.replace(", ", ",\t"))[0], round_trips(&input)[0]);
}

/// Structs in our own text, of which the module uses all. Few names, so many look alike.
fn graph(edges: &[Vec<usize>], names: usize) -> String {
    let kind = |k| format!("#llvm.di_composite_type<recId = distinct[{k}]<>");
    let mut text = String::new();
    for (k, targets) in edges.iter().enumerate() {
        let pointer = |&to| {
            format!(
                "#llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = {}, isRecSelf = true>>",
                kind(to)
            )
        };
        let elements = targets.iter().map(pointer).collect::<Vec<_>>().join(", ");
        let (kind, name) = (kind(k), k % names);
        text += &format!(
            "#s{k} = {kind}, tag = DW_TAG_structure_type, name = \"S{name}\", elements = {elements}>\n"
        );
    }
    let all: Vec<_> = (0..edges.len()).map(|k| format!("#s{k}")).collect();
    text + &format!("module attributes {{test.types = [{}]}} {{}}", all.join(", "))
}

fn survives_unrolling() {
    for seed in 0..100 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let count = rng.usize(1..8);
        let targets = |_| (0..rng.usize(1..4)).map(|_| rng.usize(0..count)).collect();
        let edges: Vec<Vec<_>> = (0..count).map(targets).collect();
        let (named, alike) = (graph(&edges, count), opt("", graph(&edges, 2)));
        assert_eq!(opt("", opt("--unroll-debug-info", &named)), opt("", &named), "{edges:?}");
        assert_eq!(alike.matches("DW_TAG_structure_type").count(), count, "{edges:?}");
        assert_eq!(opt("", &alike), alike, "{edges:?}");
    }
}

fn too_large_to_unroll() {
    let complete = graph(&vec![(0..24).collect(); 24], 24);
    let messages = refusal("--unroll-debug-info", complete);
    assert!(messages.contains("more than the limit of 200000 copies"), "{messages}");
    assert!(messages.contains("the DICompositeType \"S0\" and at least"), "{messages}");
}

/// Every instruction of every sample program still has a line once all passes have run.
fn locations_survive() {
    let passes = "--canonicalize --infer-address-spaces --infer-arg-attrs --convert-to-llvm";
    for path in files("programs", "mlir") {
        let output = opt(&format!("{passes} --add-line-tables --emit llvm-ir"), read(&path));
        // A block that only tells two edges apart is the writer's own.
        let output: String =
            output.split("\n\n").filter(|block| !block.starts_with("edge.")).collect();
        let instructions =
            output.lines().filter(|line| line.starts_with("  ") && !line.starts_with("   "));
        let lost = |line: &&str| {
            !line.contains("!dbg") && !line.contains(" = phi ") && !line.ends_with('[')
        };
        assert_eq!(instructions.filter(lost).collect::<Vec<_>>(), [""; 0], "{}", name_of(&path));
        assert!(!output.contains("DILocation(line: 0"), "{}", name_of(&path));
    }
}
