//! The layout string that a consumer has for a target.

use super::Consumer;

/// The only one that every release of libNVVM takes.
const NVVM: &str = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-\
    f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64";

/// How the triples start, the LLVM that brought a component, the component, and what stood in its
/// place. The newest come first, so that a component goes back step by step.
const CHANGES: &[(&str, u8, &str, &str)] = &[
    ("amdgcn", 22, "m:e", ""),
    ("amdgcn", 21, "p8:128:128:128:48", "p8:128:128"),
    ("amdgcn", 18, "p9:192:256:256:32", ""),
    ("amdgcn", 18, "ni:7:8:9", "ni:7:8"),
    ("amdgcn", 17, "p7:160:256:256:32", ""),
    ("amdgcn", 17, "p8:128:128", ""),
    ("amdgcn", 17, "ni:7:8", "ni:7"),
    ("nvptx", 22, "i256:256", ""),
    ("nvptx", 21, "p6:32:32", ""),
    ("nvptx", 21, "p7:32:32", ""),
    ("spir", 19, "G1", ""),
    ("x86 i386 i486 i586 i686", 18, "i128:128", ""),
    ("aarch64 arm64", 20, "p270:32:32", ""),
    ("aarch64 arm64", 20, "p271:32:32", ""),
    ("aarch64 arm64", 20, "p272:64:64", ""),
    ("aarch64 arm64", 19, "Fn32", ""),
    ("wasm", 20, "i128:128", ""),
    ("avr", 22, "n8:16", "n8"),
    ("riscv64", 16, "n32:64", "n64"),
];

impl Consumer<'_> {
    /// The target's layout, in the consumer's terms.
    pub(crate) fn layout(&self) -> String {
        let target = &self.env.target;
        let own = target.layout().without_names();
        if self.is_libnvvm {
            return NVVM.to_owned();
        }
        let (triple, mut components) = (target.triple().unwrap_or_default(), Vec::new());
        for mut component in own.split('-') {
            for &(starts, since, new, old) in CHANGES {
                let is_ours = || starts.split(' ').any(|start| triple.starts_with(start));
                if self.version.llvm < since && component == new && is_ours() {
                    component = old;
                }
            }
            components.extend(Some(component).filter(|it| !it.is_empty()));
        }
        components.join("-")
    }

    /// The target's triple, in the consumer's terms.
    pub(crate) fn triple(&self) -> Option<&str> {
        if self.is_libnvvm { Some("nvptx64-nvidia-cuda") } else { self.env.target.triple() }
    }
}
