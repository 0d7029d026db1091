//! What only the real process shows: its exit status, a pipe that closes, and its allocator.

use std::io::Write;
use std::process::{Command, Output, Stdio};

/// Runs the tool with nobody reading its output.
fn run_unread(arguments: &[&str], input: &str) -> Output {
    let mut child = Command::new(env!("CARGO_BIN_EXE_ptr-opt"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let output = run_unread(&[], "module {}");
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_closed_output_is_an_error() {
    let status = |redirection: &str| {
        let script = format!("exec \"$0\" /dev/null {redirection} 2>/dev/null");
        Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_ptr-opt")]).status().unwrap()
    };
    for (redirection, code) in
        [(">&-", 1), ("1</dev/null", 1), ("1<>/dev/null", 0), ("-o /dev/null >&-", 0)]
    {
        assert_eq!(status(redirection).code(), Some(code), "{redirection}");
    }
}

/// The limit on a file's size kills the process in the middle of writing.
#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_run_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let text: String = (0..200).map(|at| format!("func.func private @f{at}()\n")).collect();
    std::fs::write(folder.path().join("in.mlir"), &text).unwrap();
    for output in ["new.mlir", "in.mlir"] {
        let script = "ulimit -c 0; ulimit -f 1; exec \"$0\" in.mlir -o \"$1\"";
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_ptr-opt"), output]);
        assert!(!command.current_dir(&folder).status().unwrap().success());
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        assert_eq!(std::fs::read_to_string(folder.path().join("in.mlir")).unwrap(), text);
    }
}

#[test]
fn the_status_tells_bad_input_from_a_bad_command_line() {
    assert_eq!(run_unread(&[], "module {").status.code(), Some(1));
    assert_eq!(run_unread(&["--no-such-flag"], "").status.code(), Some(2));
}

#[test]
#[cfg(target_os = "linux")]
fn a_redirected_descriptor_keeps_what_it_holds() {
    for path in ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"] {
        let mut log = tempfile::Builder::new().append(true).tempfile().unwrap();
        log.write_all(b"before\n").unwrap();
        let status = Command::new(env!("CARGO_BIN_EXE_ptr-opt"))
            .args(["/dev/null", "-o", path])
            .stdout(log.as_file().try_clone().unwrap())
            .status();
        assert!(status.unwrap().success());
        let text = std::fs::read_to_string(log.path()).unwrap();
        assert!(text.starts_with("before\nmodule"), "{path}: {text}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_command_is_position_independent() {
    const ET_DYN: u16 = 3;
    let elf = std::fs::read(env!("CARGO_BIN_EXE_ptr-opt")).unwrap();
    assert_eq!(u16::from_ne_bytes([elf[16], elf[17]]), ET_DYN);
}

/// The command has its own allocator, and this test the system's.
#[test]
fn threads_give_the_same_output_on_the_commands_allocator() {
    let function = |number: usize| {
        format!(
            "func.func @f{number}(%m: memref<?xf32>, %i: index) {{
               %x = memref.load %m[%i] : memref<?xf32>
               memref.store %x, %m[%i] : memref<?xf32>
               call @f{}(%m, %i) : (memref<?xf32>, index) -> ()
               return
             }}\n",
            number / 2
        )
    };
    let text: String = (0..400).map(function).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &text).unwrap();
    let formats = if cfg!(feature = "llvm") { &["mlir", "llvm-ir"][..] } else { &["mlir"] };
    for format in formats {
        let flags = ["--emit", format, "--part-size", "1000000000"];
        let whole = ptr_opt::Driver::new("ptr-opt").run(flags, text.as_bytes());
        let mut command = Command::new(env!("CARGO_BIN_EXE_ptr-opt"));
        command.args(["--emit", format, "--part-size", "500", "--mlir-timing"]).arg(file.path());
        let threaded = command.output().unwrap();
        assert!(String::from_utf8_lossy(&threaded.stderr).contains(" s  outline"), "it fell back");
        assert!(whole.status == 0 && threaded.stdout == whole.output);
    }
}
