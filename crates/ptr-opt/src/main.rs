//! The `ptr-opt` command.

#[global_allocator]
static ALLOCATOR: ptr_opt::Allocator = ptr_opt::Allocator;

fn main() -> std::process::ExitCode {
    ptr_opt::Driver::new("ptr-opt").main()
}
