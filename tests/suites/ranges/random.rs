//! Random programs on 8-bit integers, which wrap often, beside an interpreter.

use std::fmt::Write;

use fastrand::Rng;
use pliron::context::Context;
use pliron_ptr::syntax::ir::{self, OpExt};
use pliron_ptr::target::Target;
use pliron_ptr_std::range::{Frame, Goal, Polynomial, Ranges};
use ptr_tests::opt;

use super::{evaluate, extent, read};

type Operator = (&'static str, fn(i8, i8) -> Option<i8>);
type Predicate = (&'static str, fn(i8, i8) -> bool);

#[rustfmt::skip]
const OPERATORS: &[Operator] = &[
    ("addi", |a, b| Some(a.wrapping_add(b))), ("addi", |a, b| Some(a.wrapping_add(b))),
    ("subi", |a, b| Some(a.wrapping_sub(b))), ("muli", |a, b| Some(a.wrapping_mul(b))),
    ("divsi", i8::checked_div), ("remsi", i8::checked_rem),
    ("divui", |a, b| Some((a as u8).checked_div(b as u8)? as i8)),
    ("remui", |a, b| Some((a as u8).checked_rem(b as u8)? as i8)),
    ("andi", |a, b| Some(a & b)), ("ori", |a, b| Some(a | b)), ("xori", |a, b| Some(a ^ b)),
    ("shli", |a, b| a.checked_shl(b as u32)), ("shrsi", |a, b| a.checked_shr(b as u32)),
    ("shrui", |a, b| Some((a as u8).checked_shr(b as u32)? as i8)),
    ("minsi", |a, b| Some(a.min(b))), ("maxsi", |a, b| Some(a.max(b))),
    ("minui", |a, b| Some((a as u8).min(b as u8) as i8)), ("maxui", |a, b| Some((a as u8).max(b as u8) as i8)),
];
#[rustfmt::skip]
const PREDICATES: &[Predicate] = &[
    ("eq", |a, b| a == b), ("ne", |a, b| a != b), ("slt", |a, b| a < b), ("sge", |a, b| a >= b),
    ("ult", |a, b| (a as u8) < b as u8), ("ugt", |a, b| a as u8 > b as u8), ("sle", |a, b| a <= b),
];
/// The values that come after the two arguments and the thread's id.
const CONSTANTS: [i8; 7] = [0, 1, 2, 7, 100, -1, -4];

/// A statement defines the next value, from those at these places.
enum Statement {
    Apply(Operator, [usize; 2]),
    If(Predicate, [usize; 2], [Vec<Statement>; 2]),
    /// The body gives the next value for as long as the test holds, which comes first unless the loop
    /// is rotated.
    Loop {
        first: usize,
        test: (Predicate, usize),
        body: Vec<Statement>,
        is_rotated: bool,
    },
}

fn generate(rng: &mut Rng, mut known: usize, depth: u32) -> Vec<Statement> {
    let statement = |_| {
        let mut pick = || if rng.bool() { known - 1 - rng.usize(..3) } else { rng.usize(..known) };
        let (pair, predicate) = ([pick(), pick()], PREDICATES[rng.usize(..PREDICATES.len())]);
        known += 1;
        match rng.u32(..5) {
            0 if depth > 0 => Statement::If(
                predicate,
                pair,
                [(); 2].map(|()| generate(rng, known - 1, depth - 1)),
            ),
            1 if depth > 0 => {
                let mut body = generate(rng, known, depth - 1);
                let step = OPERATORS[rng.usize(..4) * rng.usize(1..4)];
                body.push(Statement::Apply(step, [known - 1, rng.usize(..10)]));
                Statement::Loop {
                    first: pair[0],
                    test: (predicate, pair[1]),
                    body,
                    is_rotated: rng.bool(),
                }
            }
            _ => Statement::Apply(OPERATORS[rng.usize(..OPERATORS.len())], pair),
        }
    };
    (0..1 + depth).map(statement).collect()
}

/// Writes statements that define values from `%first` on, and probes the result of each operator.
fn write(out: &mut String, statements: &[Statement], first: usize) -> usize {
    for (own, statement) in (first..).zip(statements) {
        let test = format!("%t{}", out.len());
        match statement {
            Statement::Apply((name, _), [a, b]) => {
                writeln!(out, "%v{own} = arith.{name} %v{a}, %v{b} : i8\nfunc.call @probe(%v{own}) : (i8) -> ()").unwrap();
            }
            Statement::If((name, _), [a, b], arms) => {
                writeln!(out, "{test} = arith.cmpi {name}, %v{a}, %v{b} : i8\n%v{own} = scf.if {test} -> i8 {{").unwrap();
                for (arm, end) in arms.iter().zip(["} else {", "}"]) {
                    let last = write(out, arm, own);
                    writeln!(out, "scf.yield %v{last} : i8\n{end}").unwrap();
                }
            }
            Statement::Loop { first, test: ((name, _), limit), body, is_rotated } => {
                let go_on = |value| {
                    format!(
                        "{test} = arith.cmpi {name}, %v{value}, %v{limit} : i8\nscf.condition({test}) %v{value} : i8"
                    )
                };
                let turn = format!("}} do {{\n^bb0(%v{own}: i8):");
                writeln!(out, "%v{own} = scf.while (%v{own} = %v{first}) : (i8) -> i8 {{").unwrap();
                if *is_rotated {
                    let last = write(out, body, own + 1);
                    writeln!(out, "{}\n{turn}\nscf.yield %v{own} : i8\n}}", go_on(last)).unwrap();
                } else {
                    writeln!(out, "{}\n{turn}", go_on(own)).unwrap();
                    let last = write(out, body, own + 1);
                    writeln!(out, "scf.yield %v{last} : i8\n}}").unwrap();
                }
            }
        }
    }
    first + statements.len() - 1
}

fn probes(statements: &[Statement]) -> usize {
    let count = |statement: &Statement| match statement {
        Statement::Apply(..) => 1,
        Statement::If(_, _, arms) => probes(&arms[0]) + probes(&arms[1]),
        Statement::Loop { body, .. } => probes(body),
    };
    statements.iter().map(count).sum()
}

/// Gives the last value, and notes what each probe sees. Undefined behaviour or a long run ends it.
fn run(
    statements: &[Statement],
    outer: &[i8],
    mut probe: usize,
    seen: &mut Vec<(usize, i8)>,
) -> Option<i8> {
    let mut values = outer.to_vec();
    for statement in statements {
        let value = match statement {
            Statement::Apply((_, compute), [a, b]) => {
                let value = compute(values[*a], values[*b]).filter(|_| seen.len() < 600)?;
                seen.push((probe, value));
                value
            }
            Statement::If((_, holds), [a, b], arms) if holds(values[*a], values[*b]) => {
                run(&arms[0], &values, probe, seen)?
            }
            Statement::If(_, _, arms) => run(&arms[1], &values, probe + probes(&arms[0]), seen)?,
            Statement::Loop { first, test: ((_, holds), limit), body, is_rotated } => {
                let (mut variable, mut is_forced) = (values[*first], *is_rotated);
                while std::mem::take(&mut is_forced) || holds(variable, values[*limit]) {
                    variable = run(body, &[&values[..], &[variable]].concat(), probe, seen)?;
                }
                variable
            }
        };
        values.push(value);
        probe += probes(std::slice::from_ref(statement));
    }
    values.last().copied()
}

pub(super) fn bounds_hold() {
    let (mut proved, mut bounded) = (0, 0);
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let (program, mut text) = (generate(rng, 10, 2), String::new());
        text += "func.func private @probe(i8)\nfunc.func @f(%v0: i8, %v1: i8) {\n";
        text += "%id = gpu.thread_id x\n%v2 = arith.index_cast %id : index to i8\n";
        for (own, number) in (3..).zip(CONSTANTS) {
            writeln!(text, "%v{own} = arith.constant {number} : i8").unwrap();
        }
        write(&mut text, &program, 10);
        text += "return\n}";
        let (ctx, target) = (&mut Context::new(), Target::default());
        let (function, mut calls) = read(ctx, &text);
        if seed % 2 == 1 {
            let env = pliron_ptr::pass::Env::new(target.clone());
            pliron_ptr_std::scf::to_branches(ctx, function, &env).unwrap();
        }
        let [mut proof, mut launch] =
            [Goal::Proof, Goal::Launch].map(|goal| Ranges::new(ctx, &target, function, goal));
        let first =
            proof.signed(Frame::ROOT, ir::arguments(ctx, function.entry(ctx, 0).unwrap())[0]);
        let analyse = |call: pliron::context::Ptr<pliron::operation::Operation>| {
            let (point, value) =
                (proof.at(ctx, Frame::ROOT, call), proof.signed(Frame::ROOT, call.operand(ctx, 0)));
            let claims =
                [value.clone(), Polynomial::from(99) - value.clone(), first.clone() - value];
            (claims.map(|claim| proof.proves(point, &claim)), extent(ctx, &mut launch, call))
        };
        let results: Vec<_> = calls.drain(..).map(analyse).collect();
        proved += results.iter().filter(|result| result.0.contains(&true)).count();
        for _ in 0..60 {
            let [a, b] = [(); 2].map(|()| if rng.bool() { rng.i8(..) } else { rng.i8(-1..12) });
            let (block, mut seen) = (1 << rng.u32(..9), Vec::new());
            let thread = if rng.bool() { block - 1 } else { rng.i128(..block).rem_euclid(block) };
            run(&program, &[&[a, b, thread as i8], &CONSTANTS[..]].concat(), 0, &mut seen);
            let ends: Vec<_> = results
                .iter()
                .map(|it| evaluate(it.1.as_ref()?, [a.into(), b.into()], block, 1))
                .collect();
            for (probe, value) in seen {
                let is_true = results[probe]
                    .0
                    .into_iter()
                    .zip([value >= 0, value <= 99, value <= a])
                    .all(|(claimed, holds)| holds || !claimed);
                let is_inside = ends[probe].is_none_or(|end| (0..end).contains(&value.into()));
                assert!(
                    is_true && is_inside,
                    "seed {seed}: probe {probe} sees {value} for {a}, {b}, {thread} of {block}: {:?}\n{}",
                    results[probe],
                    opt("", &text)
                );
                bounded += usize::from(ends[probe].is_some());
            }
        }
    }
    assert!(proved > 100 && bounded > 1000, "{proved} proved, {bounded} bounded");
}
