//! The programs under test: where they are and how each turns MLIR text into LLVM IR.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::workload::Shape;

/// A way from MLIR text to an output.
pub(crate) enum Route {
    /// `ptr-opt`, at this path.
    PtrOpt(PathBuf),
    /// `mlir-translate`, after `mlir-opt` if the input needs lowering first.
    Mlir { opt: Option<PathBuf>, translate: PathBuf },
    /// LLVM's `opt -S`, from LLVM IR.
    Opt(PathBuf),
    /// `mlir-translate` twice, from LLVM IR.
    Import(PathBuf),
    /// `ptr-opt` or `mlir-opt`, which only reads, verifies and prints.
    Print(PathBuf),
}

impl Route {
    /// Our route, through the `ptr-opt` at `path` or else through a fresh release build.
    pub(crate) fn ours(path: Option<&Path>) -> Result<Route> {
        let path = match path {
            Some(path) => which::which(path)
                .ok()
                .with_context(|| format!("--ptr-opt: {} is no executable", path.display()))?,
            None => build_ptr_opt()?,
        };
        Ok(Route::PtrOpt(path))
    }

    /// MLIR's fastest route for `shape`.
    pub(crate) fn mlir(shape: Shape) -> Result<Route> {
        match shape {
            Shape::LlvmIr => return find_mlir("opt").map(Route::Opt),
            Shape::LlvmIrImport => return find_mlir("mlir-translate").map(Route::Import),
            _ => {}
        }
        let needs_lowering = shape == Shape::Kernels;
        Ok(Route::Mlir {
            opt: needs_lowering.then(|| find_mlir("mlir-opt")).transpose()?,
            translate: find_mlir("mlir-translate")?,
        })
    }

    /// The program that writes the output.
    pub(crate) fn writer(&self) -> &Path {
        match self {
            Route::PtrOpt(path) | Route::Print(path) | Route::Opt(path) | Route::Import(path) => {
                path
            }
            Route::Mlir { translate, .. } => translate,
        }
    }

    /// The pipeline that reads `input` and writes `output`.
    pub(crate) fn stages(&self, shape: Shape, input: &Path, output: &Path) -> Vec<Command> {
        let command = |program: &Path, input: &Path, flags: &[&str]| {
            let mut command = Command::new(program);
            command.arg(input).args(flags);
            command
        };
        let (first, mut last) = match self {
            Route::Print(path) => (None, command(path, input, &[])),
            Route::Opt(path) => (None, command(path, input, &["-S"])),
            Route::Import(path) => (
                Some(command(path, input, &["--import-llvm"])),
                command(path, Path::new("-"), &["--mlir-to-llvmir"]),
            ),
            Route::PtrOpt(path) => {
                (None, command(path, input, &[&["--emit", "llvm-ir"], shape.passes()].concat()))
            }
            Route::Mlir { opt, translate } => {
                let lowering = [
                    "--convert-scf-to-cf",
                    "--convert-to-llvm",
                    "--reconcile-unrealized-casts",
                    // Bytecode spares MLIR printing the text and parsing it again.
                    "--emit-bytecode",
                ];
                let lower = opt.as_ref().map(|opt| command(opt, input, &lowering));
                let source = if opt.is_some() { Path::new("-") } else { input };
                (lower, command(translate, source, &["--mlir-to-llvmir"]))
            }
        };
        last.arg("-o").arg(output);
        first.into_iter().chain([last]).collect()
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
pub(crate) fn find_mlir(name: &str) -> Result<PathBuf> {
    let found = which::which(format!("{name}-22")).or_else(|_| which::which(name));
    found.ok().with_context(|| {
        format!(
            "neither `{name}-22` nor `{name}` is on PATH; \
             install MLIR 22 (`mlir-22-tools` on Debian and Ubuntu)"
        )
    })
}

/// Builds `ptr-opt` for release and returns its path.
fn build_ptr_opt() -> Result<PathBuf> {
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
