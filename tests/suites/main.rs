//! Every suite, as one program. `cargo test -p ptr-tests -- WORD` runs the trials whose name has `WORD`.

mod infer;
mod syntax;

fn main() {
    let suites = [
        infer::trials(),
        syntax::trials(), //
    ];
    let trials = suites.into_iter().flatten().collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}
