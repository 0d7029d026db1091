//! Modules in the `spirv` dialect, which we and MLIR both read and write.

use std::collections::BTreeSet;

use pliron_ptr::syntax::model;
use pliron_ptr::syntax::spec::OpSpec;
use ptr_tests::{
    MLIR_OPT, MLIR_TRANSLATE, SPIRV_VAL, Trial, files, name_of, opt, opt_bytes, read, trial,
};

use super::{
    ALIASED, ALIASED_POINTER, RESTRICT, RESTRICT_POINTER, check_forms, compile, device_trial,
    parameter_decorations, text_of, valid_in,
};
use crate::devices::lavapipe::{Launch, address};

const SERIALIZE: &str = "--no-implicit-module --serialize-spirv";

pub(super) fn trials() -> Vec<Trial> {
    let mut trials = vec![
        device_trial("spirv: increment, through us and MLIR", &[MLIR_TRANSLATE], increment),
        trial("spirv: a decoration is always written, and may be absent", &[SPIRV_VAL], defaults),
    ];
    for path in files("spirv/modules", "mlir") {
        let (name, text) = (name_of(&path), read(&path));
        let copy = text.clone();
        trials.push(trial(format!("{name} read back"), &[SPIRV_VAL], move || reads_back(&copy)));
        trials.push(trial(
            format!("{name} with MLIR"),
            &[MLIR_OPT, MLIR_TRANSLATE, SPIRV_VAL],
            move || agrees_with_mlir(&text),
        ));
    }
    for path in files("spirv/refused", "mlir") {
        trials.push(trial(name_of(&path), &[], move || {
            let target = if path.ends_with("dialect.mlir") { "" } else { super::VULKAN };
            for part in read(&path).split("// -----") {
                assert!(part.contains("expected-error"));
                // Only the lowering's errors, and that a library is no Vulkan module, need an output.
                let is_late = path.ends_with("lowering.mlir") || part.contains("no kernel");
                let emit = if is_late { "--emit spirv" } else { "" };
                opt_bytes(&format!("{target} {emit} --verify-diagnostics"), part);
            }
        }));
    }
    trials.push(trial("spirv: the manual lists every op", &[], listed));
    trials
}

fn listed() {
    let page = read("../docs/spirv.md");
    let table = page
        .split_once("### Ops")
        .unwrap()
        .1
        .lines()
        .skip_while(|line| !line.starts_with('|'))
        .take_while(|line| line.starts_with('|'));
    let listed: BTreeSet<_> = table
        .flat_map(|row| row.split('`').skip(1).step_by(2))
        .flat_map(str::split_whitespace)
        .collect();
    let known = model::all::<OpSpec>().filter_map(|spec| spec.name().strip_prefix("spirv."));
    assert_eq!(listed, known.collect());
}

fn write(text: &str) -> Vec<u8> {
    let environment = if text.contains("linkage_attributes") { "spv1.5" } else { "vulkan1.2" };
    valid_in(environment, opt_bytes("--emit spirv", text))
}

fn reads_back(text: &str) {
    check_forms(text);
    let once = text_of(&write(text));
    assert_eq!(text_of(&write(&once)), once);
}

fn agrees_with_mlir(text: &str) {
    let expected = MLIR_OPT.text("", text);
    for form in ["", "--mlir-print-op-generic"] {
        assert_eq!(MLIR_OPT.text("", opt(form, text)), expected, "we write `{form}`");
        assert_eq!(
            MLIR_OPT.text("", opt("", MLIR_OPT.text(form, text))),
            expected,
            "we read `{form}`"
        );
    }
    write(&MLIR_TRANSLATE.text("--deserialize-spirv", write(text)));
    write(&text_of(&MLIR_TRANSLATE.bytes(SERIALIZE, text)));
}

fn increment() {
    let text = read("spirv/modules/increment.mlir");
    let ours = compile("", &text);
    let read_by_mlir = MLIR_TRANSLATE.text("--deserialize-spirv", &ours);
    let read_by_us = text_of(&MLIR_TRANSLATE.bytes(SERIALIZE, &text));
    for text in [text, read_by_mlir, read_by_us] {
        assert!(
            text.contains(
                "PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Restrict>}"
            ),
            "{text}"
        );
        let binary = compile("", &text);
        assert_eq!(parameter_decorations(&binary), [[RESTRICT]]);
        assert_eq!(Launch::main(&[address(1)]).run(&binary, &[7, 41, 7]), [7, 42, 7]);
    }
}

fn defaults() {
    const RELAXED_PRECISION: u32 = 0;
    let binary = write(
        r#"!p = !spirv.ptr<f32, PhysicalStorageBuffer>
        spirv.module PhysicalStorageBuffer64 GLSL450 {
          spirv.func @f(%n: i32, %a: !p, %b: !p {llvm.noalias}, %c: !spirv.ptr<!spirv.array<2 x !p>, Function>,
              %d: !spirv.ptr<!p, Function> {spirv.decoration = [#spirv.decoration<RelaxedPrecision>, #spirv.decoration<RestrictPointer>]}) "None" {
            %variable = spirv.Variable : !spirv.ptr<!p, Function>
            %unaligned = spirv.Load "PhysicalStorageBuffer" %a : f32
            spirv.Return
          }
          spirv.func @main() "None" { spirv.Return }
          spirv.EntryPoint "GLCompute" @main
          spirv.ExecutionMode @main "LocalSize", 1, 1, 1
        }"#,
    );
    let expected = [
        &[][..],
        &[ALIASED],
        &[RESTRICT],
        &[ALIASED_POINTER],
        &[RELAXED_PRECISION, RESTRICT_POINTER],
    ];
    assert_eq!(parameter_decorations(&binary), expected);
    assert!(text_of(&binary).contains("spirv.Variable {aliased_pointer}"));

    const DECORATE: u32 = 71;
    let mut bare = binary.clone();
    for (offset, _, operands) in
        super::instructions(&binary).into_iter().rev().filter(|each| each.1 == DECORATE)
    {
        bare.drain(4 * offset..4 * (offset + 1 + operands.len()));
    }
    assert!(!text_of(&bare).contains("spirv.decoration"));
    assert_eq!(parameter_decorations(&write(&text_of(&bare)))[1..3], [[ALIASED]; 2]);
}
