//! What only the real process shows: its exit status, and a pipe that closes.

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
