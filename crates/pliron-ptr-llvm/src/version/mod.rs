//! The consumers of LLVM IR, and what each of them can read.
//!
//! All that differs between them is in tables here, each row with the LLVM that brought it:
//! [`feature`] for forms of syntax and abilities of back ends, [`words`] for attributes, flags and
//! the names of debug info, [`intrinsics`], and [`layout`]. The writer and the
//! [downgrade](crate::downgrade) ask a [`Consumer`], and name no version themselves.

pub(crate) mod feature;
mod intrinsics;
mod layout;
mod words;

use std::cell::RefCell;
use std::fmt::{self, Display};
use std::str::FromStr;

pub(crate) use words::{Fate, Part};

use crate::prelude::*;

/// Who will read the LLVM IR: a release of LLVM, or NVIDIA's libNVVM. The default is LLVM 22.
///
/// ```
/// use pliron_ptr_llvm::Version;
///
/// assert_eq!("19".parse::<Version>().ok(), Version::llvm(19));
/// assert_eq!(Version::NVVM7.name(), "nvvm7");
/// assert!("14".parse::<Version>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    name: &'static str,
    /// The LLVM whose syntax it reads.
    llvm: u8,
    is_libnvvm: bool,
}

const fn upstream(name: &'static str, llvm: u8) -> Version {
    Version { name, llvm, is_libnvvm: false }
}

impl Version {
    /// LLVM 22.
    pub const LATEST: Self = upstream("22", 22);
    /// libNVVM from compute_100 on, in the releases 12.9 to 13.5.
    pub const NVVM: Self = Self { name: "nvvm", llvm: 19, is_libnvvm: true };
    /// libNVVM for every earlier GPU, which reads LLVM 7 with typed pointers.
    pub const NVVM7: Self = Self { name: "nvvm7", llvm: 7, is_libnvvm: true };

    /// Every version.
    pub const ALL: &[Self] = &[
        upstream("15", 15),
        upstream("16", 16),
        upstream("17", 17),
        upstream("18", 18),
        upstream("19", 19),
        upstream("20", 20),
        upstream("21", 21),
        Self::LATEST,
        Self::NVVM,
        Self::NVVM7,
    ];

    /// The release of LLVM with this major number, if it is one of [`ALL`](Self::ALL).
    pub fn llvm(major: u32) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| !it.is_libnvvm && u32::from(it.llvm) == major)
    }

    /// Its name after `--llvm-version`.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl Default for Version {
    fn default() -> Self {
        Self::LATEST
    }
}

impl Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl FromStr for Version {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|version| version.name == name).ok_or_else(|| {
            let all: Vec<_> = Self::ALL.iter().map(|version| version.name).collect();
            error!("LLVM IR cannot be written for the version `{}`", name.escape_debug())
                .with_help(format!("use one of {}", all.join(", ")))
        })
    }
}

/// A [`Version`] on one target, and the hints that it has been spared so far.
pub(crate) struct Consumer<'a> {
    env: &'a Env,
    version: Version,
    /// Whether libNVVM's own limits hold. They do not for a CPU, where its syntax goes to an LLVM.
    pub(crate) is_libnvvm: bool,
    spared: RefCell<FxHashSet<String>>,
}

impl<'a> Consumer<'a> {
    pub(crate) fn new(version: Version, env: &'a Env) -> Self {
        let is_libnvvm = version.is_libnvvm && env.target.is_gpu();
        Self { env, version, is_libnvvm, spared: RefCell::default() }
    }

    pub(crate) fn is_latest(&self) -> bool {
        self.version.llvm == Version::LATEST.llvm
    }

    /// Whether the version is one of libNVVM's, whatever the target.
    pub(crate) fn is_nvvm_dialect(&self) -> bool {
        self.version.is_libnvvm
    }

    pub(crate) fn has(&self, feature: feature::Since) -> bool {
        self.version.llvm >= feature.0
    }

    /// Warns that a hint is left out, unless that has been said.
    pub(crate) fn spare(&self, hint: impl Display, location: &Location) {
        let message = format!(
            "{self} has no place for {hint}, which is left out here and wherever else it stands"
        );
        self.warn_once(Diagnostic::error(message), location);
    }

    pub(crate) fn warn_once(&self, warning: Diagnostic, location: &Location) {
        if self.spared.borrow_mut().insert(warning.message().to_owned()) {
            self.env.warn(warning.into_general().at(location));
        }
    }

    /// The error for something that it lacks, and that is more than a hint.
    pub(crate) fn lacks(&self, what: impl Display) -> Diagnostic {
        error!("{self} does not have {what}")
    }
}

impl Display for Consumer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.version {
            Version::NVVM => f.write_str("libNVVM"),
            Version::NVVM7 => f.write_str("libNVVM's LLVM 7"),
            Version { llvm, .. } => write!(f, "LLVM {llvm}"),
        }
    }
}
