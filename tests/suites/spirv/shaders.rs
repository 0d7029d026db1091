//! glslang's output goes to text and back, and stays the same shader.

use std::path::Path;

use ptr_tests::{SPIRV_VAL, Tool, Trial, files, name_of, opt_bytes, refusal, trial};

use super::{
    ALIASED, ALIASED_POINTER, RESTRICT, RESTRICT_POINTER, check_forms, device_trial,
    parameter_decorations, text_of, valid_in,
};
use crate::devices::lavapipe::{Launch, address};

pub(super) const GLSLANG: Tool = Tool(&["glslangValidator"]);
const SPIRV_OPT: Tool = Tool(&["spirv-opt"]);

pub(super) fn trials() -> Vec<Trial> {
    let mut trials = vec![
        device_trial("spirv: parameters keep all four decorations", &[GLSLANG], decorations),
        trial("spirv: what is not covered is refused by name", &[GLSLANG], not_covered),
    ];
    for path in files("spirv/shaders", "comp") {
        let (name, copy) = (name_of(&path), path.clone());
        trials.push(trial(format!("{name} as text"), &[GLSLANG, SPIRV_VAL], move || {
            let text = text_of(&glslang("vulkan1.2", &copy));
            check_forms(&text);
            super::compile("", &text);
            for (version, flags) in [("vulkan1.1", "-g0"), ("vulkan1.2", "-g"), ("vulkan1.3", "")] {
                valid_in(version, through_text(&glslang(&format!("{version} {flags}"), &copy)));
            }
        }));
        if !path.ends_with("bound.comp") {
            trials.push(device_trial(
                format!("{name} computes the same"),
                &[GLSLANG, SPIRV_OPT],
                move || {
                    let binary = glslang("vulkan1.2", &path);
                    computes_the_same(&binary);
                    // This form has phis.
                    computes_the_same(
                        &SPIRV_OPT
                            .bytes("--skip-validation --ssa-rewrite --merge-blocks - -o -", binary),
                    );
                },
            ));
        }
    }
    trials
}

pub(super) fn glslang(flags: &str, source: &Path) -> Vec<u8> {
    let output = tempfile::NamedTempFile::new().unwrap();
    GLSLANG.bytes(&format!("--target-env {flags} -S comp {source:?} -o {:?}", output.path()), "");
    std::fs::read(output).unwrap()
}

pub(super) fn decorated_shader() -> Vec<u8> {
    glslang(
        "vulkan1.2",
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("spirv/shaders/decorations.comp"),
    )
}

fn through_text(binary: &[u8]) -> Vec<u8> {
    let written = opt_bytes("--emit spirv", text_of(binary));
    assert_eq!(parameter_decorations(&written), parameter_decorations(binary));
    written
}

/// A list of four nodes whose values are 17, 45, 73 and 101, and then other numbers.
fn memory() -> Vec<u32> {
    let mut words: Vec<_> = (0..256).map(|at| 7 * at + 3).collect();
    for node in (0..16).step_by(4) {
        let next = address(node + 4);
        words[node..node + 2].copy_from_slice(&[next as u32, (next >> 32) as u32]);
    }
    words
}

fn run(binary: &[u8]) -> Vec<u32> {
    Launch::main(&[address(0), 3]).run(binary, &memory())
}

fn computes_the_same(binary: &[u8]) {
    let expected = run(binary);
    assert_ne!(expected, memory(), "the shader stores something");
    assert_eq!(run(&super::compile("", &text_of(binary))), expected);
}

fn decorations() {
    let text = text_of(&decorated_shader());
    for stated in [
        "#spirv.decoration<AliasedPointer>",
        "[#spirv.decoration<Restrict>, #spirv.decoration<RestrictPointer>]",
        "#spirv.decoration<Aliased>",
        "#spirv.decoration<Restrict>",
    ] {
        assert!(
            text.contains(&format!("{{spirv.decoration = {stated}}}")),
            "{stated} is not in {text}"
        );
    }
    let binary = valid_in("vulkan1.2", opt_bytes("--emit spirv", text));
    let expected = [&[ALIASED_POINTER][..], &[RESTRICT, RESTRICT_POINTER], &[ALIASED], &[RESTRICT]];
    assert_eq!(parameter_decorations(&binary), expected);
    assert_eq!(run(&binary)[2], 4 * (17 + 45 + 73));
}

fn not_covered() {
    let source = tempfile::NamedTempFile::new().unwrap();
    let shader = "#version 460\nlayout(binding = 0, r32f) uniform image2D picture;\nvoid main() { imageStore(picture, ivec2(0), vec4(1)); }";
    std::fs::write(&source, shader).unwrap();
    let message = refusal("--input-format spirv", glslang("vulkan1.2", source.path()));
    assert!(
        message.contains("at word ") && message.contains("OpTypeImage is not covered"),
        "{message}"
    );
}
