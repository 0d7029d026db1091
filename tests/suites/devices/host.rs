//! Calls a function under lli.

use ptr_tests::LLI;

use super::{Passed, TIME_LIMIT, filter, pocl_prefix};

/// Gives the buffers, one after the other.
pub(super) fn launch(ir: &[u8], function: &str, passed: &[Passed]) -> Result<Vec<u8>, String> {
    let (mut globals, mut reads, mut writes) = (String::new(), String::new(), String::new());
    let mut arguments = Vec::new();
    for (at, argument) in passed.iter().enumerate() {
        match argument {
            Passed::Buffer(bytes) => {
                let (name, size) = (format!("ptr @buffer.{at}"), bytes.len());
                globals += &format!("@buffer.{at} = global [{size} x i8] undef, align 128\n");
                reads += &format!("call i64 @read(i32 0, {name}, i64 {size})\n");
                writes += &format!("call i64 @write(i32 1, {name}, i64 {size})\n");
                arguments.push(name);
            }
            Passed::Value(bytes) => {
                let digits: String = bytes.iter().rev().map(|byte| format!("{byte:02x}")).collect();
                arguments.push(format!("i{} u0x{digits}", 8 * bytes.len()));
            }
            Passed::Workgroup(_) => return Err("the host has no launch to size memory".into()),
        }
    }
    let main = format!(
        "\n{globals}
         declare i32 @alarm(i32)
         declare i64 @read(i32, ptr, i64)
         declare i64 @write(i32, ptr, i64)
         define i32 @host.main() {{
           call i32 @alarm(i32 {TIME_LIMIT})
           {reads} call void @\"{function}\"({})
           {writes} ret i32 0
         }}",
        arguments.join(", ")
    );
    let program = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&program, [ir, main.as_bytes()].concat()).unwrap();
    // Debian 12's libgcc has no conversions of bf16, and the one that comes with PoCL has.
    let libraries = ["libgcc_s.so.1", "libatomic.so.1"]
        .map(|name| format!("--dlopen={}", pocl_prefix().join("lib").join(name).display()));
    let buffers: Vec<_> = passed.iter().filter_map(Passed::buffer).collect();
    let mut lli = LLI.command();
    filter(
        lli.args(libraries).arg("--entry-function=host.main").arg(program.path()),
        &buffers.concat(),
    )
}
