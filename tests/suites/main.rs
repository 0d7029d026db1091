//! Every suite, as one program. `cargo test -p ptr-tests -- WORD` runs the trials whose name has `WORD`.

mod debug_api;
mod infer;
mod parts;
mod programs;
mod syntax;

fn main() {
    let mut trials = Vec::new();
    trials.extend(debug_api::trials());
    trials.extend(infer::trials());
    trials.extend(parts::trials());
    trials.extend(programs::trials());
    trials.extend(syntax::trials());
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit();
}
