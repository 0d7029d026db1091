//! `ptr-opt` with the toy dialect.

fn main() -> std::process::ExitCode {
    toy_dialect::driver().main()
}
