//! Changes that often leave an input well formed.

use fastrand::Rng;

use crate::Reader;

const NUMBERS: &str = "0 1 2 3 4 5 7 8 16 31 32 64 65 128 255 256 65536 16777215 16777216 \
    2147483647 2147483648 4294967295 4294967296 9223372036854775807 18446744073709551615 -1 -2";

/// Words that stand in each other's places.
const FAMILIES: [&str; 7] = [
    "i1 i3 i8 i16 i32 i64 i128 si32 ui8 index f16 bf16 f32 f64 f80 f8E5M2 none complex<f32> \
     vector<4xi32> vector<2xf32> vector<1xi1> vector<f32> vector<2x2xi8> vector<[2]xi64> \
     tensor<2xi32> !llvm.ptr !llvm.void !llvm.struct<()> memref<i8> memref<0xf32>",
    "i1 i8 i32 i64 half float double ptr void label metadata token {} [0xi8] <2xi32> <2xptr>",
    "global workgroup private constant shared local generic",
    "unordered monotonic acquire release acq_rel seq_cst",
    "private internal external weak weak_odr linkonce common appending extern_weak \
     available_externally",
    "null undef poison zeroinitializer true false 0.0",
    "nuw nsw inbounds nusw exact volatile disjoint nneg",
];

impl Reader {
    /// `input` with a few changes.
    pub fn mutate(self, input: &[u8], seed: u64) -> Vec<u8> {
        let mut rng = Rng::with_seed(seed);
        let change = if self == Self::Spirv { change_words } else { change_text };
        let changes = 1 + rng.u8(..8).trailing_zeros().min(2);
        (0..changes).fold(input.to_vec(), |input, _| change(&input, &mut rng).unwrap_or(input))
    }
}

fn change_text(text: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    if rng.u8(..5) == 0 {
        return reorder(text.split_inclusive(|&byte| byte == b'\n').collect(), rng);
    }
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.%@^!#".contains(byte);
    let mut tokens: Vec<_> = text.chunk_by(|a, b| is_word(a) && is_word(b)).collect();
    if rng.u8(..8) == 0 {
        return reorder(tokens, rng);
    }
    let words: Vec<_> = (0..tokens.len()).filter(|&at| is_word(&tokens[at][0])).collect();
    let at = *rng.choice(&words)?;
    let old = tokens[at];
    let has_old = |family: &&str| family.split(' ').any(|word| word.as_bytes() == old);
    let families: Vec<_> = FAMILIES.into_iter().filter(has_old).collect();
    let family = if old[0].is_ascii_digit() { Some(NUMBERS) } else { rng.choice(families) };
    let kin: Vec<_> = match family.filter(|_| rng.u8(..4) > 0) {
        Some(family) => family.split_whitespace().map(str::as_bytes).collect(),
        None => {
            words.iter().map(|&at| tokens[at]).filter(|word| class(word) == class(old)).collect()
        }
    };
    let new = rng.choice(kin)?;
    // The same change everywhere keeps types in agreement.
    let everywhere = rng.u8(..3) == 0;
    for (_, token) in tokens.iter_mut().enumerate().filter(|(other, _)| everywhere || *other == at)
    {
        if *token == old {
            *token = new;
        }
    }
    Some(tokens.concat())
}

/// A word's sigil, else its dialect, else whether it is a number.
fn class(word: &[u8]) -> &[u8] {
    match word.iter().position(|byte| b"%@^.".contains(byte)) {
        Some(end) => &word[..=end],
        None if word[0].is_ascii_digit() => b"0",
        None => b"",
    }
}

fn change_words(module: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    const HEADER: usize = 20;
    let (mut instructions, mut rest) = (vec![module.get(..HEADER)?], &module[HEADER..]);
    while let [_, _, low, high, ..] = *rest {
        let length = 4 * usize::from(u16::from_le_bytes([low, high]));
        instructions.push(rest.split_off(..length.clamp(4, rest.len()))?);
    }
    if rng.u8(..4) == 0 {
        return reorder(instructions, rng);
    }
    let (mut module, mut word) = (module.to_vec(), || 4 * rng.usize(..module.len() / 4));
    let (at, other) = (word(), word());
    match rng.u8(..3) {
        0 => module.copy_within(other..other + 4, at),
        1 => module[at] = module[at].wrapping_add_signed(rng.i8(-3..=3)),
        _ => module[at] = rng.u8(..64),
    }
    Some(module)
}

/// Drops, repeats or moves one piece.
fn reorder(mut pieces: Vec<&[u8]>, rng: &mut Rng) -> Option<Vec<u8>> {
    let (from, to) = (rng.choice(0..pieces.len())?, rng.choice(0..pieces.len())?);
    match rng.u8(..3) {
        0 => _ = pieces.remove(from),
        1 => pieces.insert(to, pieces[from]),
        _ => pieces.swap(from, to),
    }
    Some(pieces.concat())
}
