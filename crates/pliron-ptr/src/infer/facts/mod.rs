//! `--infer-arg-attrs`: writes the results of [`effects`] and [`alignment`] as attributes.

mod alignment;
mod effects;
pub mod noalias;
pub(super) mod sync;
mod table;

pub(super) use effects::Effects;
use effects::{CAPTURES, READS, WRITES};

use super::program::{FunctionInfo, Program};
use crate::dialect::Alignment;
use crate::function::{ArgFacts, set_argument_facts};
use crate::memory_space;
use crate::pass::Env;
use crate::prelude::*;

/// The facts that rule out effects, strongest first, each with what it rules out.
const ACCESS_FACTS: [(&str, u8); 3] =
    [("llvm.readnone", READS | WRITES), ("llvm.readonly", WRITES), ("llvm.writeonly", READS)];
const NO_CAPTURE: &str = "llvm.nocapture";

pub(super) fn run(ctx: &mut Context, module: ModuleOp, env: &Env) -> Result<()> {
    let program = Program::read(ctx, module, &env.target);
    let effects = Effects::of(ctx, &program, FunctionInfo::is_exact);
    let alignments = alignment::Alignments::of(ctx, &program);
    for (position, function, body) in program.defined().filter(|row| row.1.is_exact()) {
        let mut parameters = function.handle.parameters(ctx);
        for (parameter, nodes) in parameters.iter_mut().zip(&body.parameters) {
            let (ty, facts) = (parameter.ty, &mut parameter.facts);
            let is_pointer =
                memory_space(ctx, ty).is_some() && element_type(ctx, ty) == ty && !nodes.is_empty();
            let is_consumed = ["llvm.inalloca", "llvm.preallocated"]
                .iter()
                .any(|name| facts.attributes().contains(name));
            if is_pointer && !is_consumed {
                let effects = effects.on(position, nodes.start);
                state_access(facts, effects);
                if env.target.takes_pointer_attributes {
                    if effects & CAPTURES == 0 {
                        facts.attributes_mut().insert(NO_CAPTURE, UnitAttr);
                    }
                    state_alignment(ctx, facts, alignments.on(position, nodes.start));
                }
            }
        }
        set_argument_facts(ctx, function.op, parameters.into_iter().map(|one| one.facts));
    }
    Ok(())
}

/// The effects that `facts` leave possible.
fn stated_effects(facts: &ArgFacts) -> u8 {
    let facts = ACCESS_FACTS
        .iter()
        .chain(&[(NO_CAPTURE, CAPTURES)])
        .filter(|fact| facts.attributes().contains(fact.0));
    facts.fold(READS | WRITES | CAPTURES, |effects, fact| effects & !fact.1)
}

fn state_access(facts: &mut ArgFacts, proved: u8) {
    let mut effects = proved & stated_effects(facts);
    let all = facts.attributes_mut();
    // LLVM refuses this one beside a fact that rules out writes.
    effects |= if all.contains("llvm.writable") { WRITES } else { 0 };
    if let Some((strongest, _)) = ACCESS_FACTS.iter().find(|fact| effects & fact.1 == 0) {
        all.retain(|name| ACCESS_FACTS.iter().all(|fact| fact.0 != name));
        all.insert(*strongest, UnitAttr);
    }
}

fn state_alignment(ctx: &Context, facts: &mut ArgFacts, proved: Option<Alignment>) {
    // The alignment of what is passed in memory is part of the calling convention.
    let is_convention = facts.is_by_value() || facts.attributes().contains("llvm.sret");
    if let Some(alignment) =
        proved.filter(|&proved| Some(proved) > facts.alignment(ctx) && !is_convention)
    {
        facts.set_alignment(ctx, alignment);
    }
}
