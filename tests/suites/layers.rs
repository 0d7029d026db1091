//! No module imports one of a later layer.

use std::path::Path;

use ptr_tests::{Trial, read, trial};

/// Each crate's top-level modules, from the lowest layer up.
const CORE: &[&[&str]] = &[
    &["lib", "prelude", "space", "target", "layout", "ptr_like", "text", "foreign", "device"],
    &["effects", "flow", "function", "symbols", "pass", "rewriter"],
    &["dialect", "interfaces"],
    &["verify", "infer", "canonicalize", "opts", "alias", "fat"],
];
const LLVM: &[&[&str]] = &[
    &["prelude", "metadata"],
    &["ir"],
    &["version"],
    &["analysis"],
    &["lower"],
    &["vendor"],
    &["downgrade"],
    &["mlir"],
    &["ll"],
    &["native", "kernel_info", "debug", "lib"],
];

/// A file, and the later module that it may name all the same.
const EXCEPTIONS: &[(&str, &str)] = &[
    // `metadata::adopt` is a public path.
    ("metadata/mod.rs", "native"),
];

pub(crate) fn trials() -> Vec<Trial> {
    let check = |(name, layers)| trial(format!("layers/{name}"), &[], move || check(name, layers));
    [("pliron-ptr", CORE), ("pliron-ptr-llvm", LLVM)].map(check).into()
}

fn check(name: &str, layers: &[&[&str]]) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../crates/{name}/src"));
    let exports = read(root.join("lib.rs"));
    let level = |name: &str| layers.iter().position(|layer| layer.contains(&name));
    // What the crate's root re-exports belongs to the module that it comes from.
    let owner = |name: &str| {
        let mut paths = exports.split("pub use ").skip(1).filter_map(|it| it.split(';').next());
        words(paths.find(|path| words(path).any(|word| word == name))?).next()
    };
    let (mut pending, mut upward) = (vec![root.clone()], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let file = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        let own =
            level(words(&file).next().unwrap()).unwrap_or_else(|| panic!("{file} has no layer"));
        let depth = file.matches('/').count() + usize::from(!file.ends_with("mod.rs"));
        let text = read(&path);
        let code: String = text.lines().filter(|line| !line.trim().starts_with("//")).collect();
        for name in imported(&code.replace(&"super::".repeat(depth), "crate::")) {
            let module = if level(name).is_some() { name } else { owner(name).unwrap_or(name) };
            if level(module) > Some(own) && !EXCEPTIONS.contains(&(&file, module)) {
                upward.push(format!("{file} imports {name}"));
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The first name of each path from the crate's root.
fn imported(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::").skip(1).flat_map(|path| {
        let group = path.strip_prefix('{').and_then(|rest| rest.split(['}', '{']).next());
        let paths = group.map_or(vec![path], |group| group.split(',').collect());
        paths.into_iter().filter_map(|path| words(path).next())
    })
}
