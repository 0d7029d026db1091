//! Shortens a formula to what ordinary launches need of it.
//!
//! The range analysis gives every bound that it finds, and most are never the tightest. Each part of
//! a `tightest` is a bound on its own, so leaving parts out is sound. This evaluates them at a fixed
//! sample of launches, and keeps a small set that gives the same results there, by greedy set cover.
//! A condition of one part that every sample meets becomes a condition of the whole.
//!
//! ```text
//! provided(tightest(4n, provided(4n, c), provided(4t, c), 4t + 262140), c)  =>  provided(min(4n, 4t), c)
//! ```

use std::cmp::Reverse;

use crate::range::{Expr, Input};

const SAMPLES: u64 = 192;
/// The bits that the arguments of one sample have at most, and those of its sizes.
const SCALES: [u64; 8] = [2, 3, 5, 7, 10, 14, 20, 31];
const BLOCK_BITS: u64 = 10;
const GRID_BITS: u64 = 20;

pub(super) fn prune(formula: Expr) -> Expr {
    let samples = Vec::from_iter(0..SAMPLES);
    // The first round moves conditions outward, where the second knows of them.
    (0..2).fold(formula, |formula, _| {
        Use { is_condition: false, known: &[] }.prune(formula, &samples)
    })
}

/// `bound`, or zero in each of the `exclusions` that some sample gains by.
pub(super) fn unless_excluded(bound: Expr, exclusions: Vec<Vec<Expr>>) -> Expr {
    let mut parts = vec![bound];
    for zero in exclusions.into_iter().map(|conditions| Expr::Constant(0).provided(conditions)) {
        let gains = |sample| {
            let value = |part: &Expr| part.evaluate(&|&input| Some(value_in(sample, input)));
            value(&zero).is_some() && parts.iter().filter_map(value).all(|bytes| bytes > 0)
        };
        if (0..SAMPLES).any(gains) {
            parts.push(zero);
        }
    }
    if parts.len() == 1 { parts.remove(0) } else { Expr::Tightest(parts) }
}

/// An input's value in a sample, spread evenly over the orders of magnitude. Each pair of scales
/// has its samples, so that the grid sometimes covers the data and sometimes does not.
fn value_in(sample: u64, input: Input) -> i128 {
    let (of_data, of_launch) = (SCALES[sample as usize % 8], SCALES[sample as usize / 8 % 8]);
    let (number, most_bits) = match input {
        Input::BlockDim(along) => (along as u64, of_launch.min(BLOCK_BITS)),
        Input::GridDim(along) => (3 + along as u64, of_launch.min(GRID_BITS)),
        Input::Argument { position, .. } => (6 + position as u64, of_data),
    };
    let mix = |bits: u64| (bits ^ bits >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let random = mix(mix(mix(number * SAMPLES + sample + 1)));
    let is_zero = matches!(input, Input::Argument { .. }) && random >> 60 == 0;
    let bits = 1 + (random >> 48) % most_bits;
    if is_zero { 0 } else { ((random >> 16) % (1 << bits)).max(1).into() }
}

/// How a part of the formula is used.
#[derive(Clone, Copy)]
struct Use<'a> {
    /// Whether it matters only if it is zero or less.
    is_condition: bool,
    /// The conditions that the formula has further out.
    known: &'a [Expr],
}

impl Use<'_> {
    /// What it gives in a sample, unless that is of no use.
    fn outcome(self, formula: &Expr, sample: u64) -> Option<i128> {
        let value = formula.evaluate(&|&input| Some(value_in(sample, input)))?;
        if self.is_condition { (value <= 0).then_some(0) } else { Some(value) }
    }

    fn prune(self, formula: Expr, samples: &[u64]) -> Expr {
        let operand = |part| Self { is_condition: false, ..self }.prune(part, samples);
        match formula {
            Expr::Provided { .. } => self.prune_provided(formula, samples),
            Expr::Tightest(parts) => self.prune_tightest(parts, samples),
            Expr::Max(parts) => {
                Expr::max(parts.into_iter().map(|it| self.prune(it, samples)).collect())
            }
            Expr::Sum(parts) => Expr::strict(parts.into_iter().map(operand).collect(), Expr::Sum),
            Expr::Product(parts) => {
                Expr::strict(parts.into_iter().map(operand).collect(), Expr::Product)
            }
            Expr::FloorDiv(parts) => Expr::strict(parts.map(operand).into(), |mut both| {
                Expr::FloorDiv(Box::new([both.remove(0), both.remove(0)]))
            }),
            _ => formula,
        }
    }

    fn prune_provided(self, formula: Expr, samples: &[u64]) -> Expr {
        let is_live = |&sample: &u64| self.outcome(&formula, sample).is_some();
        let (live, mut known) =
            (Vec::from_iter(samples.iter().copied().filter(is_live)), self.known.to_vec());
        let (conditions, value) = formula.into_parts();
        for condition in conditions {
            let pruned = Use { is_condition: true, known: &known }.prune(condition, &live);
            add_condition(&mut known, pruned);
        }
        let value = Use { known: &known, ..self }.prune(value, &live);
        value.provided(known.split_off(self.known.len()))
    }

    fn prune_tightest(self, parts: Vec<Expr>, samples: &[u64]) -> Expr {
        let outcomes =
            |part| Vec::from_iter(samples.iter().map(|&sample| self.outcome(part, sample)));
        let outcomes: Vec<_> = parts.iter().map(outcomes).collect();
        let best = |at: usize| outcomes.iter().filter_map(|all| all[at]).min();
        let mut open: Vec<_> = (0..samples.len()).filter_map(|at| Some((at, best(at)?))).collect();
        let (lengths, mut kept) =
            (Vec::from_iter(parts.iter().map(|it| it.to_string().len())), Vec::new());
        let (live, mut hoisted) = (Vec::from_iter(open.iter().map(|it| samples[it.0])), Vec::new());
        let holds = |condition: &Expr, sample| {
            Self { is_condition: true, ..self }.outcome(condition, sample).is_some()
        };
        // Asking more of the whole is sound too.
        let is_usual = |condition: &Expr| live.iter().all(|&sample| holds(condition, sample));
        while !open.is_empty() {
            let serves =
                |part: usize, &(at, best): &(usize, i128)| outcomes[part][at] == Some(best);
            let merit = |&part: &usize| {
                (open.iter().filter(|it| serves(part, it)).count(), Reverse(lengths[part]))
            };
            let chosen = (0..parts.len()).max_by_key(merit).expect("a sample is open");
            let served = open.extract_if(.., |it| serves(chosen, it)).map(|(at, _)| samples[at]);
            let (conditions, value) =
                self.prune(parts[chosen].clone(), &Vec::from_iter(served)).into_parts();
            let (usual, own): (Vec<_>, Vec<_>) = conditions.into_iter().partition(is_usual);
            hoisted.extend(usual);
            kept.push((chosen, value.provided(own)));
        }
        // A launch unlike every sample, such as one with `n == 77`, may meet none of their conditions.
        if !kept.is_empty() && kept.iter().all(|part| matches!(part.1, Expr::Provided { .. })) {
            let known = |part: usize| outcomes[part].iter().flatten().count();
            let widest = (0..parts.len()).max_by_key(|&part| known(part)).expect("one is kept");
            if kept.iter().all(|part| part.0 != widest) {
                kept.push((widest, self.prune(parts[widest].clone(), &live)));
            }
        }
        kept.sort_by_key(|part| part.0);
        let kept = Expr::tightest(kept.into_iter().map(|part| part.1).collect());
        let Some((conditions, value)) = kept.map(|it| it.provided(hoisted).into_parts()) else {
            return Expr::Tightest(parts);
        };
        match value {
            Expr::Tightest(parts)
                if !parts.iter().any(|it| matches!(it, Expr::Provided { .. })) =>
            {
                Expr::min(parts).provided(conditions)
            }
            value => value.provided(conditions),
        }
    }
}

/// Adds what `condition <= 0` asks, as far as that is news.
fn add_condition(all: &mut Vec<Expr>, condition: Expr) {
    match condition {
        Expr::Constant(..=0) => {}
        Expr::Max(parts) => parts.into_iter().for_each(|part| add_condition(all, part)),
        Expr::Provided { at_most_zero, value } => {
            at_most_zero.into_iter().chain([*value]).for_each(|part| add_condition(all, part));
        }
        _ if all.contains(&condition) => {}
        _ => all.push(condition),
    }
}
