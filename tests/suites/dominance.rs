//! The verifier's dominator tree, held against the definition on random graphs.

use std::collections::BTreeSet;

use ptr_tests::{Trial, run, trial};

pub(crate) fn trials() -> Vec<Trial> {
    vec![trial("dominance/random graphs", &[], || (0..60).for_each(check))]
}

/// Whether there is a path from the entry to `goal` that avoids `without`.
fn reaches(successors: &[Vec<usize>], goal: usize, without: Option<usize>) -> bool {
    let (mut seen, mut stack) = (BTreeSet::new(), vec![0]);
    while let Some(block) = stack.pop() {
        if Some(block) != without && seen.insert(block) {
            stack.extend(&successors[block]);
        }
    }
    seen.contains(&goal)
}

/// A function, on one line, in which `user` uses a value of `definer`.
fn function(successors: &[Vec<usize>], definer: usize, user: usize) -> String {
    let mut text = format!("func.func @f{definer}_{user}(%c: i1) {{");
    for (block, next) in successors.iter().enumerate() {
        let label = if block == 0 { String::new() } else { format!("^b{block}:") };
        let definition = if block == definer { "%v = arith.constant 1 : i32" } else { "" };
        let usage = if block == user { "%w = arith.addi %v, %v : i32" } else { "" };
        let end = match next[..] {
            [only] => format!("cf.br ^b{only}"),
            [left, right] => format!("cf.cond_br %c, ^b{left}, ^b{right}"),
            _ => "func.return loc(unknown)".to_owned(),
        };
        text += &format!(" {label} {definition} {usage} {end}");
    }
    text + " }\n"
}

fn check(seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let count = random.usize(2..12);
    let mut edges = |_| {
        (0..[0, 1, 1, 2, 2, 2, 2, 2][random.usize(..8)]).map(|_| random.usize(1..count)).collect()
    };
    let successors: Vec<Vec<usize>> = (0..count).map(&mut edges).collect();

    let pairs: Vec<_> =
        (0..count).flat_map(|definer| (0..count).map(move |user| (definer, user))).collect();
    let text: String =
        pairs.iter().map(|&(definer, user)| function(&successors, definer, user)).collect();
    let messages = run("", text).messages;
    let errors = messages.lines().filter(|line| line.ends_with("does not dominate this use"));
    let refused: Vec<_> = errors
        .map(|line| pairs[line.split(':').nth(1).unwrap().parse::<usize>().unwrap() - 1])
        .collect();
    let expected: Vec<_> = pairs
        .into_iter()
        .filter(|&(definer, user)| reaches(&successors, user, Some(definer)))
        .collect();
    assert_eq!(refused, expected, "seed {seed}: {successors:?}\n{messages}");
}
