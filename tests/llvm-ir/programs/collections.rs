//! Enums, slices, trait objects and formatting. It prints what it computes.
#![no_std]

use core::fmt::{self, Write};
use core::sync::atomic::{AtomicU32, Ordering};

unsafe extern "C" {
    safe fn putchar(byte: i32) -> i32;
}

struct Console;

impl Write for Console {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.bytes().for_each(|byte| _ = putchar(byte.into()));
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token<'a> {
    Number(i128),
    Word(&'a str),
    Scale { by: f32 },
}

trait Score {
    fn score(&self) -> u64;
}

impl Score for Token<'_> {
    fn score(&self) -> u64 {
        match *self {
            Self::Number(number) => number.rotate_left(70).count_ones().into(),
            Self::Word(word) => word.chars().map(u64::from).fold(0, u64::saturating_add),
            Self::Scale { by } => (by * 10.0) as u64,
        }
    }
}

static CALLS: AtomicU32 = AtomicU32::new(0);
static TOKENS: [Token<'_>; 3] = [Token::Number(-5), Token::Word("größe"), Token::Scale { by: 2.5 }];

#[inline(never)]
fn mix(out: &mut [u32], with: &[u32]) -> Option<u32> {
    CALLS.fetch_add(1, Ordering::AcqRel);
    out.iter_mut().zip(with).for_each(|(a, b)| *a = a.wrapping_mul(31) ^ b);
    out.iter().try_fold(0u32, |sum, &cell| sum.checked_add(cell))
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let mut cells: [u32; 24] = core::array::from_fn(|at| at as u32 * 7 % 11);
    let sum = mix(&mut cells, core::hint::black_box(&[3; 20]));
    let scored: [&dyn Score; 2] = core::hint::black_box([&TOKENS[0], &TOKENS[1]]);
    let best = scored.iter().map(|one| one.score()).max();
    let largest = cells.iter().copied().max_by_key(|cell| cell % 17);
    // SAFETY: the assembly is a comment.
    unsafe { core::arch::asm!("/* {0} */", in(reg) &raw const cells, options(nostack)) };
    let calls = CALLS.load(Ordering::Acquire);
    writeln!(Console, "{sum:?} {best:?} {largest:?} {TOKENS:?} {calls}").is_err().into()
}
