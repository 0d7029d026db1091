//! Binaries that are cut, damaged or past a limit.

use ptr_tests::{Trial, opt_bytes, read, refusal, run, trial};

use super::shaders::{GLSLANG, decorated_shader};
use super::{instructions, text_of, words_of};

const READ: &str = "--input-format spirv";

pub(super) fn trials() -> Vec<Trial> {
    vec![
        trial("spirv: a cut binary is refused at a word", &[], cut),
        trial("spirv: damage is named at its word", &[], damaged),
        trial("spirv: random damage is refused or read whole", &[GLSLANG], random),
        trial("spirv: either byte order is read", &[], || {
            let swapped: Vec<_> =
                words_of(&increment()).into_iter().flat_map(u32::to_be_bytes).collect();
            assert_eq!(text_of(&swapped), text_of(&increment()));
        }),
    ]
}

fn increment() -> Vec<u8> {
    opt_bytes("--emit spirv", read("spirv/modules/increment.mlir"))
}

fn with_word(binary: &[u8], offset: usize, word: u32) -> Vec<u8> {
    [&binary[..4 * offset], &word.to_le_bytes(), &binary[4 * offset + 4..]].concat()
}

fn offset_in(message: &str) -> usize {
    let number =
        message.split_once("at word ").and_then(|(_, rest)| rest.split(':').next()?.parse().ok());
    number.unwrap_or_else(|| panic!("there is no offset in: {message}"))
}

fn cut() {
    let binary = increment();
    for length in (0..binary.len()).filter(|length| length % 4 == 0 || length % 29 == 0) {
        assert!(offset_in(&refusal(READ, &binary[..length])) <= length / 4);
    }
}

fn damaged() {
    const I_ADD: u32 = 128;
    const IMAGE_READ: u32 = 98;
    let binary = increment();
    let add = instructions(&binary).into_iter().find(|each| each.1 == I_ADD).unwrap().0;
    let cases = [
        (0, 0x1234, 0, "the magic number is wrong"),
        (1, 0x2_0000, 1, "is none from 1.0 to 1.6"),
        (3, 4_194_304, 3, "limit of 4194303"),
        (3, u32::MAX, 3, "limit of 4194303"),
        (add, I_ADD, add, "OpIAdd has a length of 0"),
        (add, 0xFFFF_0000 | I_ADD, add, "the file ends inside OpIAdd"),
        (add, 0x5_FFF0, add, "the opcode 65520 is not known"),
        (add, 0x5_0000 | IMAGE_READ, add, "OpImageRead is not covered"),
        (add + 2, 9999, add, "%9999 is outside the file's bound"),
        (add + 2, 1, add, "%1 is defined twice"),
        (add + 3, 9999, add, "%9999 is no value"),
    ];
    for (offset, word, blamed, expected) in cases {
        let message = refusal(READ, with_word(&binary, offset, word));
        assert!(
            offset_in(&message) == blamed && message.contains(expected),
            "{expected}: {message}"
        );
    }
    assert_eq!(text_of(&with_word(&binary, 3, 4_194_303)), text_of(&binary), "at the limit");
}

fn random() {
    let (binary, mut random) = (decorated_shader(), fastrand::Rng::with_seed(6));
    let words = words_of(&binary);
    for _ in 0..300 {
        let offset = random.usize(..words.len());
        let word = if random.bool() {
            words[offset] ^ 1 << random.u32(..32)
        } else {
            random.u32(..words[3])
        };
        let outcome = run(READ, with_word(&binary, offset, word));
        if outcome.status == 0 {
            let written = run("--emit spirv", outcome.output);
            assert_eq!(written.status, 0, "word {offset} = {word}: {}", written.messages);
        } else {
            assert!(offset_in(&outcome.messages) <= words.len());
        }
    }
}
