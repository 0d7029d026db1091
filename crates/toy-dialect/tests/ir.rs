//! Runs the files in `tests/ir` through `toy-opt`.

fn main() {
    ptr_opt::testing::main(
        &toy_dialect::driver(),
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/ir"),
    );
}
