//! The programs under test: where they are and how each turns MLIR text into LLVM IR.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::workload::Shape;

/// A pipeline of programs, each with its flags, from an input file to an output file.
pub(crate) struct Route(Vec<(PathBuf, Vec<&'static str>)>);

impl Route {
    /// Our route to LLVM IR, or with `print` to MLIR text.
    pub(crate) fn ours(ptr_opt: &Path, shape: Shape, print: bool) -> Self {
        let flags = [&["--emit", "llvm-ir"], shape.passes()].concat();
        Self(vec![(ptr_opt.into(), if print { Vec::new() } else { flags })])
    }

    /// MLIR's fastest route to the same output.
    pub(crate) fn mlir(shape: Shape, print: bool) -> Result<Self> {
        const EXPORT: &str = "mlir-translate --mlir-to-llvmir";
        // Bytecode spares MLIR printing the text and parsing it again.
        const LOWER: &str = "mlir-opt --convert-scf-to-cf --convert-to-llvm \
            --reconcile-unrealized-casts --emit-bytecode";
        // mlir-translate passes over a `gpu.module`, so this gives its LLVM IR as bitcode.
        const LOWER_GPU: &str = "mlir-opt --convert-scf-to-cf --convert-gpu-to-nvvm \
            --reconcile-unrealized-casts --nvvm-attach-target=O=0 \
            --gpu-module-to-binary=format=llvm --emit-bytecode";
        let lines: &[&'static str] = match shape {
            _ if print => &["mlir-opt"],
            Shape::Kernels => &[LOWER, EXPORT],
            Shape::GpuKernels => &[LOWER_GPU],
            Shape::LlvmIrImport => &["mlir-translate --import-llvm", EXPORT],
            Shape::InferOpencl | Shape::InferCuda => &["opt -S -passes=infer-address-spaces"],
            _ if shape.is_llvm_ir() => &["opt -S"],
            _ => &[EXPORT],
        };
        let mut stages = Vec::new();
        for line in lines {
            let mut words = line.split(' ');
            stages.push((find_mlir(words.next().unwrap_or_default())?, words.collect()));
        }
        Ok(Self(stages))
    }

    pub(crate) fn commands(&self, input: &Path, output: &Path) -> Vec<Command> {
        let mut commands = Vec::new();
        for (program, flags) in &self.0 {
            let mut command = Command::new(program);
            command.arg(if commands.is_empty() { input } else { Path::new("-") }).args(flags);
            if commands.len() + 1 == self.0.len() {
                command.arg("-o").arg(output);
            }
            commands.push(command);
        }
        commands
    }
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, (program, flags)) in self.0.iter().enumerate() {
            let name = program.file_name().unwrap_or_default().to_string_lossy();
            f.write_str(if position > 0 { " | " } else { "" })?;
            f.write_str(&[&[&*name], &flags[..]].concat().join(" "))?;
        }
        Ok(())
    }
}

/// The version that `mlir-translate` reports, since one without a suffix may be any release.
pub(crate) fn mlir_version() -> Result<String> {
    let path = find_mlir("mlir-translate")?;
    let text = stdout_of(Command::new(&path).arg("--version"))?;
    let version = text
        .lines()
        .find_map(|line| line.split_once("LLVM version "))
        .with_context(|| format!("{} reports no LLVM version", path.display()))?;
    Ok(version.1.trim().to_owned())
}

/// Finds an MLIR tool on `PATH`, preferring the versioned name that distributions give it.
fn find_mlir(name: &str) -> Result<PathBuf> {
    let found = which::which(format!("{name}-22")).or_else(|_| which::which(name));
    found.ok().with_context(|| {
        format!(
            "neither `{name}-22` nor `{name}` is on PATH; \
             install MLIR 22 (`mlir-22-tools` on Debian and Ubuntu)"
        )
    })
}

/// The `ptr-opt` at `path`, or else a fresh release build.
pub(crate) fn ptr_opt(path: Option<&Path>) -> Result<PathBuf> {
    if let Some(path) = path {
        let found = which::which(path).ok();
        return found.with_context(|| format!("--ptr-opt: {} is no executable", path.display()));
    }
    let cargo = env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    // Only cargo knows where its configuration puts the binary; a guess could time a stale one.
    let messages = stdout_of(
        Command::new(cargo)
            .args(["build", "--release", "-p", "ptr-opt"])
            .arg("--message-format=json-render-diagnostics"),
    )?;
    executable_in(&messages).context("cargo built no `ptr-opt` executable")
}

/// The path of the `ptr-opt` executable among cargo's JSON messages.
fn executable_in(messages: &str) -> Option<PathBuf> {
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["target"]["name"] == "ptr-opt")
        .find_map(|message| message["executable"].as_str().map(PathBuf::from))
}

/// Runs `command` to success and returns what it printed. Its stderr goes to the user.
pub(crate) fn stdout_of(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed ({})", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_executable_is_told_from_the_library() {
        let library = r#"{"target":{"name":"ptr_opt"},"executable":null}"#;
        let binary = r#"{"target":{"name":"ptr-opt"},"executable":"release/ptr-opt"}"#;
        assert_eq!(executable_in(library), None);
        assert_eq!(executable_in(&format!("{library}\n{binary}")), Some("release/ptr-opt".into()));
    }
}
