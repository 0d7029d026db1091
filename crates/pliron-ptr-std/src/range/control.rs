//! The walk over a function's control flow, which gives each block its point and its arguments.

use std::rc::Rc;

use pliron::region::Region;
use pliron_ptr::verify::Dominators;

use super::atom::Atom;
use super::facts::Guard;
use super::induction::Loop;
use super::{Arithmetic, Frame, Operator, Point, Polynomial, Ranges};
use crate::arith::IntegerPredicate;
use crate::prelude::*;
use crate::scf::{ForOp, IfOp, WhileOp};

type Block = Ptr<BasicBlock>;

/// How many comparisons and connectives of one condition are read.
const MAX_CONDITION: usize = 32;

/// One value that a merge or a loop's variable may take.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub(super) value: Polynomial,
    /// What holds when it is taken, and not always.
    pub(super) guards: Vec<Guard>,
}

impl Case {
    /// `value`, as it is passed from the point `from` to `to`.
    pub(super) fn new(
        ranges: &Ranges<'_>,
        frame: Frame,
        value: Value,
        from: Point,
        to: Point,
    ) -> Self {
        Self { value: ranges.signed(frame, value), guards: ranges.points.guards_between(to, from) }
    }
}

/// A way into a block, with the values of its arguments if the terminator says what they are.
struct Edge {
    from: Point,
    values: Option<Values>,
}

/// The arguments of a loop's header, whose back edges are still to be read.
struct Header {
    arguments: Values,
    variables: Rc<[Atom]>,
    point: Point,
    time: usize,
    entry: Option<Values>,
}

impl Ranges<'_> {
    pub(super) fn read_regions(
        &mut self,
        ctx: &Context,
        frame: Frame,
        op: Ptr<Operation>,
        point: Point,
    ) {
        for region in op.deref(ctx).regions() {
            self.read_region(ctx, frame, region, point);
        }
    }

    /// Reads the blocks in a topological order of the forward edges, so values come before their uses.
    fn read_region(&mut self, ctx: &Context, frame: Frame, region: Ptr<Region>, point: Point) {
        let Some(entry) = region.deref(ctx).get_head() else { return };
        let tree = Dominators::of(ctx, region);
        let is_back = |from, to| tree.dominates(to, from) == Some(true);
        let (mut waiting, mut latches) = (FxHashMap::default(), FxHashMap::default());
        for from in tree.preorder() {
            for to in successors(ctx, from) {
                let counts = if is_back(from, to) { &mut latches } else { &mut waiting };
                *counts.entry(to).or_insert(0usize) += 1;
            }
        }
        let (mut edges, mut headers) = (FxHashMap::<Block, Vec<Edge>>::default(), Vec::new());
        let mut ready = vec![entry];
        while let Some(block) = ready.pop() {
            let (incoming, arguments) =
                (edges.remove(&block).unwrap_or_default(), ir::arguments(ctx, block));
            let sources = incoming.iter().map(|edge| edge.from).collect();
            let point = self.join_points(sources).unwrap_or(point);
            if latches.contains_key(&block) {
                let entry = if let [only] = &incoming[..] { only.values.clone() } else { None };
                headers.push((block, self.open_loop(ctx, frame, arguments, point, entry)));
            } else if block != entry || !self.is_function_entry(frame, &arguments) {
                self.join(ctx, frame, &arguments, &incoming, point);
            }
            self.read_block(ctx, frame, block, point);
            for (to, edge) in self.edges_from(ctx, frame, block, point) {
                edges.entry(to).or_default().push(edge);
                if let Some(count) = waiting.get_mut(&to).filter(|_| !is_back(block, to)) {
                    *count -= 1;
                    ready.extend((*count == 0).then_some(to));
                }
            }
        }
        for (block, header) in headers {
            // A latch that lies past an irreducible loop was not read.
            if let Some(back) = edges.remove(&block).filter(|back| back.len() == latches[&block]) {
                self.close_loop(ctx, frame, &header, &back);
            }
        }
    }

    fn is_function_entry(&self, frame: Frame, arguments: &[Value]) -> bool {
        arguments.iter().any(|&argument| self.values.contains_key(&(frame, argument)))
    }

    fn edges_from(
        &mut self,
        ctx: &Context,
        frame: Frame,
        block: Block,
        point: Point,
    ) -> Vec<(Block, Edge)> {
        let Some(last) = block.deref(ctx).get_tail() else { return Vec::new() };
        let is_conditional = Arithmetic::of(ctx, last) == Arithmetic::Branch;
        let passed =
            matches!(Role::of(ctx, last), Role::Branch).then(|| ir::successor_operands(ctx, last));
        let edge = |(position, to): (usize, Block)| {
            let from = match is_conditional {
                true => self.branch(ctx, frame, point, last.operand(ctx, 0), position == 0),
                false => point,
            };
            let values = passed.as_ref().map(|all| last.operands_in(ctx, all[position].clone()));
            (to, Edge { from, values })
        };
        successors(ctx, block).into_iter().enumerate().map(edge).collect()
    }

    fn read_block(&mut self, ctx: &Context, frame: Frame, block: Block, point: Point) {
        self.blocks.insert((frame, block), point);
        for op in block.deref(ctx).iter(ctx) {
            if let Some(choice) = Operation::get_op::<IfOp>(op, ctx) {
                self.read_if(ctx, frame, choice, point);
                continue;
            }
            if let Some(counted) = Operation::get_op::<ForOp>(op, ctx) {
                self.read_for(ctx, frame, counted, point);
            } else if let Some(open) = Operation::get_op::<WhileOp>(op, ctx) {
                self.read_while(ctx, frame, open, point);
            } else {
                self.read_regions(ctx, frame, op, point);
            }
            self.define_results(ctx, frame, op, point);
        }
    }

    /// Reads a block of an `scf` op, and gives the edge that leaves it.
    fn read_body(&mut self, ctx: &Context, frame: Frame, block: Block, point: Point) -> Edge {
        self.read_block(ctx, frame, block, point);
        Edge { from: point, values: block.deref(ctx).get_tail().map(|last| last.operands(ctx)) }
    }

    fn read_if(&mut self, ctx: &Context, frame: Frame, op: IfOp, point: Point) {
        let mut edges = Vec::new();
        for (block, holds) in [(Some(op.then(ctx)), true), (op.otherwise(ctx), false)] {
            let inside = self.branch(ctx, frame, point, op.condition(ctx), holds);
            edges.extend(block.map(|block| self.read_body(ctx, frame, block, inside)));
        }
        self.join(ctx, frame, &op.get_operation().results(ctx), &edges, point);
    }

    fn read_for(&mut self, ctx: &Context, frame: Frame, op: ForOp, point: Point) {
        let (operands, counter) = (op.get_operation().operands(ctx), op.induction_variable(ctx));
        let entry = [operands[0]].into_iter().chain(op.values(ctx)).collect();
        let header =
            self.open_loop(ctx, frame, ir::arguments(ctx, op.body(ctx)), point, Some(entry));
        let below = if op.is_unsigned(ctx) { IntegerPredicate::Ult } else { IntegerPredicate::Slt };
        let inside = self.compare(ctx, frame, point, below, [counter, operands[1]], true);
        let yielded = self.read_body(ctx, frame, op.body(ctx), inside).values.unwrap_or_default();
        let next =
            self.reading(ctx, ir::type_of(ctx, counter)).map_or(Polynomial::UNKNOWN, |reading| {
                self.atoms
                    .wrap(self.signed(frame, counter) + self.signed(frame, operands[2]), reading)
            });
        let guards = self.points.guards_between(point, inside);
        self.define_loop(ctx, frame, &header, 0, vec![Case { value: next, guards }]);
        for (position, value) in (1..).zip(yielded) {
            let case = Case::new(self, frame, value, inside, point);
            self.define_loop(ctx, frame, &header, position, vec![case]);
        }
    }

    fn read_while(&mut self, ctx: &Context, frame: Frame, op: WhileOp, point: Point) {
        let (entry, before) = (op.get_operation().operands(ctx), op.before(ctx));
        let header = self.open_loop(ctx, frame, ir::arguments(ctx, before), point, Some(entry));
        let mut passed = self.read_body(ctx, frame, before, point).values.unwrap_or_default();
        let inside = self.branch(ctx, frame, point, passed.remove(0), true);
        let forward = [Edge { from: inside, values: Some(passed) }];
        self.join(ctx, frame, &ir::arguments(ctx, op.after(ctx)), &forward, inside);
        let back = self.read_body(ctx, frame, op.after(ctx), inside);
        self.close_loop(ctx, frame, &header, &[back]);
    }

    /// The values at `position` on some edges to `point`, if each has one.
    fn cases(&self, frame: Frame, edges: &[Edge], position: usize, point: Point) -> Vec<Case> {
        let case = |edge: &Edge| {
            Some(Case::new(self, frame, *edge.values.as_ref()?.get(position)?, edge.from, point))
        };
        edges.iter().map(case).collect::<Option<_>>().unwrap_or_default()
    }

    fn join(
        &mut self,
        ctx: &Context,
        frame: Frame,
        values: &[Value],
        edges: &[Edge],
        point: Point,
    ) {
        for (position, &value) in values.iter().enumerate() {
            self.define_merge(ctx, frame, value, self.cases(frame, edges, position, point));
        }
    }

    /// Defines `value` as one of `cases`, or as anything if there are none.
    pub(super) fn define_merge(
        &mut self,
        ctx: &Context,
        frame: Frame,
        value: Value,
        cases: Vec<Case>,
    ) {
        let first = cases.first().map(|case| &case.value).filter(|first| first.terms().is_some());
        if let Some(first) = first.filter(|&first| cases.iter().all(|case| case.value == *first)) {
            self.values.insert((frame, value), first.clone());
        } else if let Some(atom) = self.define_leaf(ctx, frame, value).filter(|_| !cases.is_empty())
        {
            self.merges.insert(atom, cases);
        }
    }

    fn open_loop(
        &mut self,
        ctx: &Context,
        frame: Frame,
        arguments: Values,
        point: Point,
        entry: Option<Values>,
    ) -> Header {
        let time = self.atoms.now();
        for &argument in &arguments {
            self.define_leaf(ctx, frame, argument);
        }
        Header {
            variables: self.variables(frame, &arguments).into(),
            arguments,
            point,
            time,
            entry,
        }
    }

    fn close_loop(&mut self, ctx: &Context, frame: Frame, header: &Header, back: &[Edge]) {
        for position in 0..header.arguments.len() {
            self.define_loop(
                ctx,
                frame,
                header,
                position,
                self.cases(frame, back, position, header.point),
            );
        }
    }

    fn define_loop(
        &mut self,
        ctx: &Context,
        frame: Frame,
        header: &Header,
        position: usize,
        next: Vec<Case>,
    ) {
        let variable = header.arguments[position];
        if let Some(reading) = self.reading(ctx, ir::type_of(ctx, variable))
            && let Some(atom) = self.signed(frame, variable).atoms().next()
            && let Some(&first) = header.entry.as_ref().and_then(|entry| entry.get(position))
            && !next.is_empty()
        {
            let (first, bits) = (self.signed(frame, first), reading.bits);
            self.loops.insert(
                atom,
                Loop {
                    first,
                    next,
                    bits,
                    entry: header.point,
                    time: header.time,
                    variables: header.variables.clone(),
                    invariants: None,
                },
            );
        }
    }

    /// The point that follows `point` if `condition` is `holds`.
    pub(super) fn branch(
        &mut self,
        ctx: &Context,
        frame: Frame,
        mut point: Point,
        condition: Value,
        holds: bool,
    ) -> Point {
        let mut pending = vec![(condition, holds)];
        for _ in 0..MAX_CONDITION {
            let Some((condition, holds)) = pending.pop() else { break };
            let Some(op) = condition.defining_op() else {
                let flag = self.unsigned(ctx, frame, condition);
                point = self.assume(point, if holds { flag - 1 } else { -flag });
                continue;
            };
            let operand = |position| op.operand(ctx, position);
            let is = |position, truth: bool| {
                self.signed(frame, operand(position)).constant() == Some(-i128::from(truth))
            };
            // The last is read first, so the guards come in the order of the source.
            match (Arithmetic::of(ctx, op), holds) {
                (Arithmetic::Signed(Operator::And), true)
                | (Arithmetic::Signed(Operator::Or), false) => {
                    pending.extend([(operand(1), holds), (operand(0), holds)]);
                }
                (Arithmetic::Signed(Operator::Xor), _) if is(1, true) => {
                    pending.push((operand(0), !holds))
                }
                (Arithmetic::Select, _) if is(2, !holds) => {
                    pending.extend([(operand(1), holds), (operand(0), true)])
                }
                (Arithmetic::Select, _) if is(1, !holds) => {
                    pending.extend([(operand(2), holds), (operand(0), false)])
                }
                (Arithmetic::Compare(predicate), _) => {
                    point =
                        self.compare(ctx, frame, point, predicate, [operand(0), operand(1)], holds);
                }
                _ => {}
            }
        }
        point
    }

    fn compare(
        &mut self,
        ctx: &Context,
        frame: Frame,
        point: Point,
        predicate: IntegerPredicate,
        operands: [Value; 2],
        holds: bool,
    ) -> Point {
        use IntegerPredicate::*;
        let [a, b] = match predicate {
            Ult | Ule | Ugt | Uge => operands.map(|value| self.unsigned(ctx, frame, value)),
            _ => operands.map(|value| self.signed(frame, value)),
        };
        let claim = match predicate {
            Eq | Ne if holds == (predicate == Ne) => {
                return self.points.guarded(point, Guard::NonZero(a - b));
            }
            Eq | Ne => {
                let point = self.assume(point, a.clone() - b.clone());
                return self.assume(point, b - a);
            }
            Slt | Ult => b - a - 1,
            Sle | Ule => b - a,
            Sgt | Ugt => a - b - 1,
            Sge | Uge => a - b,
        };
        self.assume(point, if holds { claim } else { -claim - 1 })
    }
}

fn successors(ctx: &Context, block: Block) -> Vec<Block> {
    let last = block.deref(ctx).get_tail();
    last.map(|last| last.deref(ctx).successors().collect()).unwrap_or_default()
}
