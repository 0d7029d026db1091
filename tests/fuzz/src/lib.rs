//! What every reader promises of any input, for cargo fuzz and for the seeded trials.
//!
//! ```sh
//! cargo run -p ptr-fuzz --example seed
//! cargo fuzz run --fuzz-dir tests/fuzz --features libfuzzer --sanitizer none mlir
//! cargo test -p ptr-tests -- fuzz    # has LLVM and spirv-val judge the corpus's outputs
//! ```

mod mutate;
mod promises;
mod seeds;

pub use promises::Written;

/// A reader of ours, by what it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// MLIR text.
    Mlir,
    /// LLVM IR text.
    LlvmIr,
    /// SPIR-V's binary form.
    Spirv,
    /// The string of `--data-layout`.
    Layout,
    /// The string of `--pass-pipeline`.
    Pipeline,
    /// pliron's text.
    Pliron,
}

impl Reader {
    /// Each, with the name of its fuzz target.
    pub const ALL: [(Self, &str); 6] = [
        (Self::Mlir, "mlir"),
        (Self::LlvmIr, "llvm_ir"),
        (Self::Spirv, "spirv"),
        (Self::Layout, "layout"),
        (Self::Pipeline, "pipeline"),
        (Self::Pliron, "pliron"),
    ];
}

/// Keeps libFuzzer's hook, which aborts, from a panic of pliron's parser that the reader makes an error.
pub fn allow_expected_panics() {
    let abort = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !pliron_ptr_syntax::native::is_panic_expected() {
            abort(panic);
        }
    }));
}

/// The body of a reader's fuzz target.
#[macro_export]
macro_rules! target {
    ($reader:ident) => {
        libfuzzer_sys::fuzz_target!(init: $crate::allow_expected_panics(), |input: &[u8]| {
            drop($crate::Reader::$reader.exercise(input))
        });

        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, limit: usize, seed: u32| {
            // libFuzzer's own changes reach the lexers, and ours get past them.
            if seed % 4 == 0 {
                return libfuzzer_sys::fuzzer_mutate(data, size, limit);
            }
            let mutant = $crate::Reader::$reader.mutate(&data[..size], seed.into());
            let size = mutant.len().min(limit);
            data[..size].copy_from_slice(&mutant[..size]);
            size
        });
    };
}
