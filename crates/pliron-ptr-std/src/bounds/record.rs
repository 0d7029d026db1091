//! The failure record of a target that has no trap: three words that the host zeroes and passes.
//!
//! A function's guards first write through a null pointer that is marked. Each kernel then gets the
//! record as its last argument, and hands it down to the functions that have such a mark.

use pliron_ptr::dialect::{
    self as ptr, AddFlags, Alignment, Modifiers, Ordering, Predicate, PtrType,
};
use pliron_ptr::function::{ArgFacts, FAILURE_RECORD, argument_facts};
use pliron_ptr::space::{MemorySpace, Portable};
use pliron_ptr::target::Scope;
use pliron_ptr_syntax::location::line_and_column;

use super::access::Kind;
use super::build::Builder;
use super::calls::{self, CallGraph, Callers};
use super::guard::only_if;
use super::number::Int::Known;
use super::{Failure, LlvmLike};
use crate::prelude::*;

/// The record as one function has it.
pub(super) struct Record {
    function: Function,
    is_kept: bool,
    pointer: Option<Value>,
}

impl Record {
    pub(super) fn new(function: Function, failure: Failure) -> Self {
        Self { function, is_kept: failure == Failure::SkipAndRecord, pointer: None }
    }

    /// Builds the note of a failure at the builder's location, which only the first thread gets to make.
    pub(super) fn note(&mut self, b: &mut Builder<'_>, kind: Kind) {
        if !self.is_kept {
            return;
        }
        let record = *self.pointer.get_or_insert_with(|| {
            let (outside, first) = (b.op, first_op(b.ctx, self.function));
            b.op = first;
            let null = null(b);
            ir::edit_attributes(b.ctx, null, |all| all.insert(FAILURE_RECORD, UnitAttr));
            b.op = outside;
            null.result(b.ctx)
        });
        let (word, position) =
            (integer_type(b.ctx, 32), line_and_column(b.location()).unwrap_or_default());
        let none = null(b).result(b.ctx);
        let is_given = b.value(|ctx| ptr::CmpOp::new(ctx, Predicate::Ne, record, none));
        only_if(b, is_given, |b| {
            let plain = Modifiers::default().aligned(Alignment::new(4));
            let mut atomic = plain.clone();
            (atomic.ordering, atomic.scope) =
                (Ordering::Monotonic, Some(Scope::Device.name().to_owned()));
            let [empty, kind] = [0, kind as i64].map(|number| b.typed(Known(number), word));
            let claim = b.add(|ctx| {
                ptr::CmpXchgOp::new(ctx, record, empty, kind, Ordering::Monotonic, &atomic)
            });
            only_if(b, claim.results(b.ctx)[1], |b| {
                for (at, number) in [(1, position.0), (2, position.1)] {
                    let [at, number] =
                        [at, number.into()].map(|number| b.typed(Known(number), word));
                    let field = b.value(|ctx| {
                        ptr::ElementPtrOp::new(ctx, record, at, word, AddFlags::Inbounds)
                    });
                    b.add(|ctx| ptr::StoreOp::new(ctx, number, field, &plain));
                }
            });
        });
    }
}

fn first_op(ctx: &Context, function: Function) -> Ptr<Operation> {
    function
        .entry(ctx)
        .and_then(|entry| entry.deref(ctx).get_head())
        .expect("the function has a body")
}

fn null(b: &mut Builder<'_>) -> Ptr<Operation> {
    let ty = PtrType::get(b.ctx, Portable::Global);
    b.add(|ctx| ptr::ConstantOp::null(ctx, ty))
}

/// Gives each kernel of `module` the record, and each mark the record of its function.
pub(super) fn pass_down(b: &mut Builder<'_>, module: Ptr<Operation>) -> Result<()> {
    let survey = |ctx: &Context| {
        let graph = CallGraph::of(ctx, module);
        let mark = |(position, function): (usize, Ptr<Operation>)| {
            let mut ops = ir::children(ctx, function).into_iter();
            Some((position, ops.find(|&op| ir::attribute(ctx, op, FAILURE_RECORD).is_some())?))
        };
        let marks: Vec<_> =
            graph.functions.iter().map(|node| node.op).enumerate().filter_map(mark).collect();
        let reaching = graph.with_callers(&Vec::from_iter(marks.iter().map(|mark| mark.0)));
        (graph, marks, reaching)
    };
    let (graph, marks, reaching) = survey(b.ctx);
    let has_kernel = graph.functions.iter().any(|node| node.function.is_kernel(b.ctx));
    for node in marks.iter().map(|mark| &graph.functions[mark.0]).filter(|_| !has_kernel) {
        if node.callers != Callers::Known && node.calls.is_empty() {
            let warning =
                error!("has no failure record, so on {} it only skips a bad access", b.env.target);
            b.env.warn(
                node.op.blame(b.ctx, warning.with_help("compile it in one module with its kernel")),
            );
        }
    }
    graph.make_internal(b.ctx, &reaching);
    let (graph, marks, mut reaching) = survey(b.ctx);
    reaching.retain(|&position| graph.functions[position].callers == Callers::Known);
    let kernels =
        (0..graph.functions.len()).filter(|&at| graph.functions[at].function.is_kernel(b.ctx));
    let mut records = FxHashMap::default();
    for position in kernels.chain(reaching.iter().copied()).collect::<Vec<_>>() {
        records.insert(position, parameter(b, graph.functions[position].function)?);
    }
    // What a function with no record passes is null.
    let record_in = |b: &mut Builder<'_>, function: usize| match records.get(&function) {
        Some(&record) => record,
        None => null(b).result(b.ctx),
    };
    for position in reaching {
        let ty = b.type_of(records[&position]);
        for &(call, caller) in &graph.functions[position].calls {
            b.before(call);
            let record = record_in(b, caller);
            let record = converted(b, record, ty);
            calls::push_argument(b.ctx, call, record);
        }
    }
    for (function, mark) in marks {
        b.before(mark);
        let record = record_in(b, function);
        let record = converted(b, record, mark.result_type(b.ctx));
        ir::replace(b.ctx, mark, &[record]);
    }
    Ok(())
}

/// The parameter for the record, which a kernel that was checked before already has.
fn parameter(b: &mut Builder<'_>, function: Function) -> Result<Value> {
    let (ctx, op) = (&*b.ctx, function.operation());
    let had = argument_facts(ctx, op)
        .iter()
        .position(|facts| facts.attributes().contains(FAILURE_RECORD));
    if let Some((position, entry)) = had.zip(function.entry(ctx)) {
        return Ok(entry.deref(ctx).get_argument(position));
    }
    let ty = match model::of_op::<LlvmLike>(ctx, op) {
        Some(llvm) => {
            (llvm.pointer)(ctx, (&Portable::Global as &dyn MemorySpace).number(ctx, &b.env.target)?)
        }
        None => PtrType::get(ctx, Portable::Global),
    };
    let mut facts = ArgFacts::default();
    if function.is_kernel(ctx) {
        facts.attributes_mut().insert(FAILURE_RECORD, UnitAttr);
    }
    calls::push_parameter(ctx, function, ty, facts)
}

/// The record as a `ty`, which is a `!ptr.ptr` or LLVM's pointer.
fn converted(b: &mut Builder<'_>, record: Value, ty: TypeHandle) -> Value {
    match ir::is::<PtrType>(b.ctx, ty) {
        _ if b.type_of(record) == ty => record,
        true => {
            let mut cast = OpBuilder::new::<ptr::ToPtrOp>();
            b.build(cast.operands(&[record]).results(&[ty])).result(b.ctx)
        }
        false => b.value(|ctx| ptr::FromPtrOp::new(ctx, record, None, ty)),
    }
}
