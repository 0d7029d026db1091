//! Runs a GPU module under lli, on a model of the GPU's memory.
//!
//! Each space has memory of its own, with other contents, so a wrong space gives a wrong answer.
//! A generic pointer is its space's number in bits 32 to 34, above an offset. Narrow pointers have
//! their target's width and null. What a parameter's attributes rule out is checked as it runs.

use std::fmt::Write;
use std::ops::Range;

use ptr_tests::{LLI, read};
use regex::{Captures, Regex};

/// A target, as far as its shared and private pointers go.
#[derive(Clone, Copy)]
pub(super) struct Machine {
    pub(super) name: &'static str,
    pub(super) flags: &'static str,
    pub(super) has_short_pointers: bool,
    pub(super) null_is_ones: bool,
    /// Whether `alloca` gives a generic pointer.
    pub(super) has_generic_stack: bool,
}

/// The bits of a generic pointer that say what was promised of the parameter that it came from.
const NO_CAPTURE: u64 = 1 << 48;
const NO_WRITE: u64 = 1 << 49;
const NO_READ: u64 = 1 << 50;

const POINTER: &str = r"ptr(?: addrspace\((\d+)\))?";

fn space(captures: &Captures<'_>, group: usize) -> u32 {
    captures.get(group).map_or(0, |number| number.as_str().parse().expect("it is digits"))
}

/// Replaces each match of `pattern`, in which `PTR` is a pointer type. `edit` gets a fresh name.
fn rewrite(
    text: &str,
    pattern: &str,
    mut edit: impl FnMut(&Captures<'_>, &str) -> String,
) -> String {
    let regex = Regex::new(&format!("(?m){}", pattern.replace("PTR", POINTER)))
        .expect("the pattern is valid");
    let name = |found: &Captures<'_>| format!("%t{}.{}", pattern.len(), found.get_match().start());
    regex.replace_all(text, |found: &Captures<'_>| edit(found, &name(found))).into_owned()
}

/// The instructions that make `name` the host's address for a pointer.
fn address(name: &str, pointer: &str, space: u32, forbidden: u64) -> String {
    format!(
        "{name}.bits = ptrtoint ptr addrspace({space}) {pointer} to i64\n\
         {name} = call ptr @at(i64 {name}.bits, i64 {space}, i64 {forbidden})\n"
    )
}

/// Starts a function with the checks of its parameters' attributes.
fn define(result_and_name: &str, parameters: &str) -> String {
    let (mut list, mut checks) = (Vec::new(), String::new());
    for parameter in parameters.split(", ") {
        let (words, name) = parameter.rsplit_once(' ').expect("a parameter has a type and a name");
        let mut words = words.split(' ');
        let has = |word| parameter.contains(word);
        let Some(first) = words.next().filter(|&word| word == "ptr") else {
            list.push(parameter.to_owned());
            continue;
        };
        let ty = format!(
            "{first} {}",
            words.clone().find(|word| word.starts_with("addrspace")).unwrap_or_default()
        );
        let alignment = words.skip_while(|&word| word != "align").nth(1).unwrap_or("1");
        let promises = NO_CAPTURE
            + NO_WRITE * u64::from(has("readonly") || has("readnone"))
            + NO_READ * u64::from(has("writeonly") || has("readnone"));
        // A pointer that may be captured must keep its bits.
        let tags = if has("captures(none)") && !has("addrspace") { promises } else { 0 };
        list.push(format!("{ty} {name}.in"));
        _ = write!(
            checks,
            "{name}.bits = ptrtoint {ty} {name}.in to i64\n\
             {name}.tagged = call i64 @enter(i64 {name}.bits, i64 {alignment}, i64 {tags})\n\
             {name} = inttoptr i64 {name}.tagged to {ty}\n"
        );
    }
    format!("define {result_and_name}({}) {{\nv{}:\n{checks}", list.join(", "), list.len())
}

impl Machine {
    fn translate(self, module: &str) -> String {
        let null = if self.null_is_ones { u32::MAX } else { 0 };
        let mut text = rewrite(module, r"^(target|declare|attributes|!).*$", |_, _| String::new());
        text = text.replace("%tmp.", "%tmp");
        text = rewrite(&text, r"%(\d+)|^(\d+):", |found, _| match found.get(1) {
            Some(number) => format!("%v{}", number.as_str()),
            None => format!("v{}:", &found[2]),
        });
        text = rewrite(&text, r"^define (.*@\w+)\((.*%v\d+)\).*\{\n", |found, _| {
            define(&found[1], &found[2])
        });
        text = rewrite(&text, r"addrspacecast \(ptr null to PTR\)", |found, _| {
            match space(found, 1) {
                1 => "null".to_owned(),
                space => format!("inttoptr (i32 {} to ptr addrspace({space}))", null.cast_signed()),
            }
        });
        text = rewrite(&text, r"(%\w+) = addrspacecast PTR (.+) to PTR$", |found, name| {
            let (from, to) = (space(found, 2), space(found, 4));
            format!(
                "{name} = ptrtoint ptr addrspace({from}) {} to i64\n\
                 {name}.cast = call i64 @cast(i64 {name}, i64 {from}, i64 {to})\n\
                 {} = inttoptr i64 {name}.cast to ptr addrspace({to})",
                &found[3], &found[1]
            )
        });
        text = rewrite(&text, r"(%\w+) = alloca (\S+).*$", |found, name| {
            let (tag, space) = if self.has_generic_stack { (5u64 << 32, 0) } else { (0, 5) };
            let is_data = found[2].starts_with("i32");
            format!(
                "{name} = call i64 @stack(i1 {is_data}, i64 {tag})\n{} = inttoptr i64 {name} to ptr addrspace({space})",
                &found[1]
            )
        });
        for (pattern, forbidden) in [
            (r"^ *(%\w+ = load .*, )PTR (%\w+)", NO_READ),
            (r"^ *(store .*, )PTR (%\w+)", NO_WRITE),
            (r"^ *(%\w+ = atomicrmw \w+ )PTR (%\w+)", NO_READ | NO_WRITE),
        ] {
            text = rewrite(&text, pattern, |found, name| {
                format!(
                    "{}{}ptr {name}",
                    address(name, &found[3], space(found, 2), forbidden),
                    &found[1]
                )
            });
        }
        text =
            rewrite(&text, r"call void @llvm.memcpy\S+\(PTR (%\w+), PTR (%\w+)", |found, name| {
                let to = address(&format!("{name}.to"), &found[2], space(found, 1), NO_WRITE);
                let from = address(&format!("{name}.from"), &found[4], space(found, 3), NO_READ);
                format!("{to}{from}call void @llvm.memcpy.p0.p0.i64(ptr {name}.to, ptr {name}.from")
            });
        text + &read("infer/programs/machine.ll").replace(
            "i64 -1 ; null",
            &format!("i64 {}", if self.null_is_ones { null.into() } else { -1i64 }),
        )
    }

    /// A hash of all that each of the programs `@entry{seed}` sees and stores, one a line.
    pub(super) fn run(self, module: &str, seeds: Range<u64>) -> String {
        let mut text = self.translate(module) + "define i32 @main() {\n";
        for seed in seeds {
            _ = writeln!(text, "call void @run(ptr @entry{seed}, i64 {seed})");
        }
        // x86 has pointers of 32 bits in space 271, and of 64 in space 272.
        let text = rewrite(&(text + "ret i32 0\n}\n"), r"addrspace\(([135])\)", |found, _| {
            format!(
                "addrspace({})",
                if self.has_short_pointers && &found[1] != "1" { 271 } else { 272 }
            )
        });
        LLI.text("-O0", text)
    }
}
