//! The `ptr-opt` command.

fn main() -> std::process::ExitCode {
    ptr_opt::Driver::new("ptr-opt").main()
}
