//! Each fold gives what the op gives when it runs.

use std::fmt::Write;

use ptr_tests::{Trial, opt, trial};

use crate::devices::Argument::Buffer;
use crate::devices::Device::Host;

const INTEGER: &str = "addi subi muli divsi divui remsi remui floordivsi ceildivsi ceildivui shli \
    shrsi shrui andi ori xori maxsi minsi maxui minui";

pub(super) fn trials() -> Vec<Trial> {
    vec![
        Host.trial("opts/folds of integers", integers),
        Host.trial("opts/folds of floats", floats),
        trial("opts/folds hold on every target", &[], depend_on_no_target),
    ]
}

/// Each case computes `%r`, an `i64`, from constants.
fn agree(cases: &[String]) {
    let mut text = "!p = !ptr.ptr<#ptr.generic_space>\nfunc.func @k(%p: !p) {\n".to_owned();
    for (at, case) in cases.iter().enumerate() {
        let case = format!(
            "{case}\n%i = arith.constant {at} : i32\n%q = ptr.element_ptr %p[%i] of i64 : !p, i32\nptr.store %r, %q : i64, !p"
        );
        _ = writeln!(
            text,
            "{}",
            case.replace('%', &format!("%n{at}")).replace(&format!("%n{at}p"), "%p")
        );
    }
    text += "return\n}";
    let folded = opt("--sccp --dce", &text);
    let left: Vec<_> =
        folded.lines().filter(|op| op.contains("arith.") && !op.contains("constant")).collect();
    assert!(left.is_empty(), "{left:#?}");
    let [before, after] = [text, folded]
        .map(|text| Host.run(&text, "k", [1, 1], &[Buffer(&vec![0; 2 * cases.len()])]).remove(0));
    for (case, (before, after)) in cases.iter().zip(before.chunks(2).zip(after.chunks(2))) {
        assert_eq!(after, before, "{case}");
    }
}

fn integers() {
    let mut cases = Vec::new();
    for (width, least) in [(8, -128), (64, i64::MIN)] {
        let (ty, numbers) = (format!("i{width}"), [least, -7, 0, 2, !least]);
        let widen =
            if width == 64 { "arith.ori %x, %x : i64" } else { "arith.extsi %x : i8 to i64" };
        for (a, b) in numbers.iter().flat_map(|a| numbers.map(|b| (a, b))) {
            let pair = format!("%a = arith.constant {a} : {ty}\n%b = arith.constant {b} : {ty}");
            for op in INTEGER.split_whitespace() {
                let is_undefined = op.starts_with("sh") && !(0..width).contains(&b)
                    || (op.contains("div") || op.contains("rem")) && b == 0;
                if !is_undefined {
                    cases.push(format!("{pair}\n%x = arith.{op} %a, %b : {ty}\n%r = {widen}"));
                }
            }
            for predicate in "eq ne slt sle sgt sge ult ule ugt uge".split(' ') {
                cases.push(format!("{pair}\n%x = arith.cmpi {predicate}, %a, %b : {ty}\n%r = arith.extui %x : i1 to i64"));
            }
        }
    }
    agree(&cases);
}

fn floats() {
    let (mut cases, numbers) = (Vec::new(), ["-0.0", "0.1", "3.0", "-16777216.0"]);
    for ty in ["f32", "f64"] {
        for (a, b) in numbers.iter().flat_map(|a| numbers[1..].iter().map(move |b| (a, b))) {
            let pair = format!("%a = arith.constant {a} : {ty}\n%b = arith.constant {b} : {ty}");
            for op in ["addf", "subf", "mulf", "divf"] {
                // Its bits come back through the first word of the buffer.
                cases.push(format!("{pair}\n%x = arith.{op} %a, %b : {ty}\nptr.store %x, %p : {ty}, !p\n%r = ptr.load %p : !p -> i64"));
            }
            for predicate in "oeq one olt ole ugt uge une".split(' ') {
                cases.push(format!("{pair}\n%x = arith.cmpf {predicate}, %a, %b : {ty}\n%r = arith.extsi %x : i1 to i64"));
            }
        }
    }
    agree(&cases);
}

fn depend_on_no_target() {
    let stays = |flags: &str, op: &str, [a, b]: [&str; 2], ty: &str| {
        let text = format!(
            "func.func @f() -> {ty} {{
               %a = arith.constant {a} : {ty}
               %b = arith.constant {b} : {ty}
               %r = arith.{op} %a, %b : {ty}
               return %r : {ty}
             }}"
        );
        opt(&format!("{flags} --sccp"), text).contains(op)
    };
    assert!(!stays("", "muli", ["200", "200"], "index"));
    assert!(stays("--target avr", "muli", ["200", "200"], "index"));
    assert!(stays("", "muli", ["65536", "65536"], "index"));
    assert!(stays("", "shrui", ["-1", "8"], "index"));
    assert!(stays("", "divsi", ["1", "0"], "i32"));
    assert!(stays("", "shli", ["1", "32"], "i32"));
    assert!(stays("", "mulf", ["1.0e-30", "1.0e-10"], "f32"));
    assert!(stays("", "divf", ["0.0", "0.0"], "f64"));
}
