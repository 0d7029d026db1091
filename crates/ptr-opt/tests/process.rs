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
