//! The tools of each consumer.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ptr_tests::{CLANG, PTXAS, Tool, Trial, opt, trial};
use regex::Regex;

/// An LLVM that is installed, and the version that is written for it.
#[derive(Clone, Copy)]
pub(super) struct Llvm {
    pub(super) number: u8,
    pub(super) flag: &'static str,
}

pub(super) const OLDER: [Llvm; 3] = [
    Llvm { number: 15, flag: "15" },
    Llvm { number: 16, flag: "16" },
    Llvm { number: 19, flag: "19" },
];
pub(super) const LATEST: Llvm = Llvm { number: 22, flag: "22" };
/// The last that reads typed pointers by default.
pub(super) const TYPED: Llvm = Llvm { number: 14, flag: "nvvm7" };

impl Llvm {
    pub(super) fn tool(self, name: &str) -> Tool {
        Tool(vec![&*format!("{name}-{}", self.number).leak()].leak())
    }

    /// LLVM IR of any version, for this one.
    pub(super) fn write(self, flags: &str, ir: impl AsRef<[u8]>) -> String {
        opt(
            &format!("--input-format llvm-ir --emit llvm-ir --llvm-version {} {flags}", self.flag),
            ir,
        )
    }

    /// The module as LLVM prints it. LLVM only warns of invalid debug info.
    pub(super) fn verify(self, ir: &str) -> String {
        let output = self.tool("opt").run("-S -passes=verify", ir);
        let complaints = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && complaints.is_empty(), "{complaints}\n{ir}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// What the program prints.
    pub(super) fn run(self, ir: &str) -> String {
        self.tool("lli").text("", ir)
    }
}

/// The files of libNVVM's releases.
pub(super) fn nvvm_releases() -> Vec<PathBuf> {
    std::env::var_os("PTR_LIBNVVM")
        .map_or_else(Vec::new, |all| std::env::split_paths(&all).collect())
}

/// A trial that is ignored without libNVVM.
pub(super) fn nvvm_trial(name: String, body: impl FnOnce() + Send + 'static) -> Trial {
    let trial = trial(name, &[CLANG, PTXAS], || {
        assert!(!nvvm_releases().is_empty(), "PTR_LIBNVVM names no library");
        body();
    });
    let is_missing = nvvm_releases().is_empty() && std::env::var_os("PTR_REQUIRE_TOOLS").is_none();
    let is_ignored = is_missing || trial.has_ignored_flag();
    trial.with_ignored_flag(is_ignored)
}

/// The PTX that a release of libNVVM makes, through the manual's program.
pub(super) fn libnvvm(release: &Path, options: &str, ir: &str) -> String {
    static PROGRAM: LazyLock<&str> = LazyLock::new(|| {
        let program = concat!(env!("CARGO_TARGET_TMPDIR"), "/libnvvm");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/examples/libnvvm.c");
        CLANG.bytes(&format!("-Wall -Werror {source:?} -o {program:?}"), "");
        program
    });
    // Its optimizer has been seen to loop for ever.
    Tool(&["timeout"]).text(&format!("120 {:?} {release:?} {options}", *PROGRAM), ir)
}

/// Checks that PTX names no intrinsic, and that ptxas takes it.
pub(super) fn assemble(ptx: &str, name: &str) {
    static INTRINSIC: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bllvm(\.|_\$_)").unwrap());
    let code =
        ptx.lines().filter(|line| !line.trim_start().starts_with("//") && !line.contains(".file"));
    let code = code.collect::<Vec<_>>().join("\n");
    assert!(!INTRINSIC.is_match(&code) && ptx.contains(".entry"), "{name}:\n{ptx}");
    let folder = tempfile::tempdir().unwrap();
    let (source, object) = (folder.path().join("kernel.ptx"), folder.path().join("kernel.o"));
    let target =
        ptx.split(".target ").nth(1).and_then(|rest| rest.split([',', '\n']).next()).unwrap();
    let ptxas = |ptx: &str| {
        std::fs::write(&source, ptx).unwrap();
        let output = PTXAS.run(&format!("-O0 -c -arch {target} {source:?} -o {object:?}"), "");
        (!output.status.success()).then(|| String::from_utf8_lossy(&output.stderr).into_owned())
    };
    let mut complaint = ptxas(ptx);
    // libNVVM may be newer than ptxas, which then refuses the number alone.
    if let Some(own) = complaint.as_ref().and_then(|it| it.split("current version is '").nth(1)) {
        let version = format!(".version {}", own.split('\'').next().unwrap());
        complaint = ptxas(&Regex::new(r"\.version \S+").unwrap().replace(ptx, version));
    }
    assert!(complaint.is_none(), "{name}: {}", complaint.unwrap_or_default());
}
