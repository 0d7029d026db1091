//! Store-to-load forwarding within each block of a function, through `scf` regions.
//!
//! A scan records the definition that reaches each load. Where control flow joins, that is a
//! [`Node`], which becomes a result or a loop-carried value only if some load needs it:
//!
//! ```text
//! store 0, %sum                       %r = scf.for %i ... iter_args(%s = 0) {
//! scf.for %i ... {                      scf.yield %s + %i
//!   store (load %sum) + %i, %sum      }
//! }                                   return %r
//! return load %sum
//! ```
//!
//! A slot that crosses blocks is left with at most a load at the start of each block, and a store
//! at its end.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use pliron::irbuild::inserter::IRInserter;
use pliron::irbuild::listener::Recorder;
use pliron::op::op_cast;
use pliron::opts::mem2reg::PromotableAllocationInterface;
use pliron_ptr::dialect::{LoadOp, Modifiers, StoreOp};
use pliron_ptr::opts::Uninitialized;

use super::mem2reg::Slot;
use crate::prelude::*;
use crate::scf::{ForOp, IfOp, YieldOp, is_structured};

type Block = Ptr<BasicBlock>;

/// What a slot holds at some point.
#[derive(Clone, Copy)]
enum Def {
    Stored(Value),
    /// A node's value inside its op, which is an argument of a region.
    Inside(usize),
    /// A node's value after its op.
    After(usize),
}

#[derive(Clone, Copy)]
enum Kind {
    /// Nothing has been stored.
    Initial,
    /// What a block starts with.
    Incoming(Block),
    /// The result of an `scf.if`, from each side.
    Choice(Ptr<Operation>),
    /// What an `scf.for` carries, from before it and from its body.
    Counted(Ptr<Operation>),
    /// What an `scf.while` starts each test with, from before it and from its body.
    Tested(Ptr<Operation>),
    /// What the test of an `scf.while` passes to the body and out.
    Passed(Ptr<Operation>),
}

struct Node {
    kind: Kind,
    slot: usize,
    inputs: Vec<Def>,
    /// Its values inside and after its op, once they are built.
    values: Option<[Value; 2]>,
}

struct Forwarder<'a> {
    slots: &'a [Slot],
    /// The slot of each allocation and access.
    slot_of: HashMap<Ptr<Operation>, usize>,
    stored: HashMap<Ptr<Operation>, Value>,
    /// The slots from outside that each `scf` op stores to.
    written: HashMap<Ptr<Operation>, BTreeSet<usize>>,
    /// The block of the function that the scan is in, what each slot holds, and which have changed.
    top: Block,
    held: HashMap<usize, Def>,
    changed: BTreeSet<usize>,
    loaded: HashMap<Value, Def>,
    loads: Vec<Value>,
    nodes: Vec<Node>,
    /// The nodes that have values but no operands yet. Both must be added in one order.
    pending: VecDeque<usize>,
}

/// Promotes `slots` in a function whose blocks are all reachable, or hold no access.
pub(super) fn run(ctx: &mut Context, function: Ptr<Operation>, slots: &[Slot]) -> Result<()> {
    let Some(entry) = function.entry(ctx, 0) else { return Ok(()) };
    let (mut this, mut outgoing) = (Forwarder::new(ctx, slots, entry), Vec::new());
    // Each block comes after those that dominate it, so a load is seen before a store of its result.
    let (mut stack, mut seen) = (vec![entry], HashSet::new());
    while let Some(block) = stack.pop() {
        if seen.insert(block) {
            (this.top, this.held) = (block, HashMap::new());
            this.scan(ctx, block);
            let changed = std::mem::take(&mut this.changed).into_iter();
            let crossing = changed.filter(|&slot| slots[slot].crosses_blocks);
            outgoing.extend(crossing.map(|slot| (block, slot, this.held[&slot])));
            stack.extend(end(ctx, block).deref(ctx).successors());
        }
    }
    for load in std::mem::take(&mut this.loads) {
        if load.uses(ctx).iter().any(|place| !this.stored.contains_key(&place.user_op())) {
            let value = this.value(ctx, this.loaded[&load])?;
            load.replace_all_uses_with(ctx, &value);
        }
    }
    for (block, slot, def) in outgoing {
        let value = this.value(ctx, def)?;
        let store = StoreOp::new(ctx, value, slots[slot].info.ptr, &Modifiers::default());
        store.get_operation().insert_before(ctx, end(ctx, block));
    }
    while let Some(node) = this.pending.pop_front() {
        this.connect(ctx, node)?;
    }
    let accesses = || slots.iter().flat_map(|slot| &slot.accesses);
    let stores = accesses().filter(|access| access.1.is_some());
    for &(op, _) in stores.chain(accesses().filter(|access| access.1.is_none())) {
        Operation::erase(op, ctx);
    }
    for slot in slots.iter().filter(|slot| !slot.crosses_blocks) {
        Operation::erase(slot.alloca, ctx);
    }
    Ok(())
}

fn end(ctx: &Context, block: Block) -> Ptr<Operation> {
    block.deref(ctx).get_tail().expect("a verified block has a terminator")
}

fn body(ctx: &Context, op: Ptr<Operation>, region: usize) -> Block {
    op.entry(ctx, region).expect("a verified `scf` op has this block")
}

impl<'a> Forwarder<'a> {
    fn new(ctx: &Context, slots: &'a [Slot], top: Block) -> Self {
        let (mut slot_of, mut stored) = (HashMap::new(), HashMap::new());
        let mut written = HashMap::<_, BTreeSet<_>>::new();
        let parent = |op: Ptr<Operation>| op.deref(ctx).get_parent_op(ctx);
        for (index, slot) in slots.iter().enumerate() {
            slot_of.insert(slot.alloca, index);
            for &(access, value) in &slot.accesses {
                slot_of.insert(access, index);
                let Some(value) = value else { continue };
                stored.insert(access, value);
                let mut around = parent(access);
                while let Some(op) = around.filter(|_| around != parent(slot.alloca))
                    && written.entry(op).or_default().insert(index)
                {
                    around = parent(op);
                }
            }
        }
        Self {
            slots,
            slot_of,
            stored,
            written,
            top,
            held: HashMap::new(),
            changed: BTreeSet::new(),
            loaded: HashMap::new(),
            loads: Vec::new(),
            nodes: Vec::new(),
            pending: VecDeque::new(),
        }
    }

    fn node(&mut self, kind: Kind, slot: usize, inputs: Vec<Def>) -> usize {
        self.nodes.push(Node { kind, slot, inputs, values: None });
        self.nodes.len() - 1
    }

    fn get(&mut self, slot: usize) -> Def {
        if !self.held.contains_key(&slot) {
            let incoming = self.node(Kind::Incoming(self.top), slot, Vec::new());
            self.held.insert(slot, Def::After(incoming));
        }
        self.held[&slot]
    }

    fn set(&mut self, slot: usize, def: Def) {
        self.held.insert(slot, def);
        self.changed.insert(slot);
    }

    fn scan(&mut self, ctx: &Context, block: Block) {
        for op in block.iter(ctx) {
            let Some(&slot) = self.slot_of.get(&op) else {
                if is_structured(ctx, op) {
                    self.scan_regions(ctx, op);
                }
                continue;
            };
            if op == self.slots[slot].alloca {
                let initial = self.node(Kind::Initial, slot, Vec::new());
                self.set(slot, Def::After(initial));
            } else if let Some(&value) = self.stored.get(&op) {
                self.set(slot, self.loaded.get(&value).copied().unwrap_or(Def::Stored(value)));
            } else {
                let def = self.get(slot);
                self.loaded.insert(op.result(ctx), def);
                self.loads.push(op.result(ctx));
            }
        }
    }

    fn scan_regions(&mut self, ctx: &Context, op: Ptr<Operation>) {
        let written = self.written.remove(&op).unwrap_or_default();
        // A node for each written slot, whose first input is what the slot now holds.
        let begin = |this: &mut Self, kind: Kind| -> Vec<usize> {
            let each = written.iter().map(|&slot| {
                let def = this.get(slot);
                this.node(kind, slot, vec![def])
            });
            each.collect()
        };
        let assign = |this: &mut Self, nodes: &[usize], def: fn(usize) -> Def| {
            for &node in nodes {
                this.set(this.nodes[node].slot, def(node));
            }
        };
        let join = |this: &mut Self, nodes: &[usize]| {
            for &node in nodes {
                let def = this.get(this.nodes[node].slot);
                this.nodes[node].inputs.push(def);
            }
        };
        let results = if Operation::is_op::<IfOp>(op, ctx) {
            let before: Vec<_> = written.iter().map(|&slot| (slot, self.get(slot))).collect();
            self.scan(ctx, body(ctx, op, 0));
            let choices = begin(self, Kind::Choice(op));
            self.held.extend(before);
            if let Some(otherwise) = op.entry(ctx, 1) {
                self.scan(ctx, otherwise);
            }
            join(self, &choices);
            choices
        } else if Operation::is_op::<ForOp>(op, ctx) {
            let carried = begin(self, Kind::Counted(op));
            assign(self, &carried, Def::Inside);
            self.scan(ctx, body(ctx, op, 0));
            join(self, &carried);
            carried
        } else {
            let tested = begin(self, Kind::Tested(op));
            assign(self, &tested, Def::Inside);
            self.scan(ctx, body(ctx, op, 0));
            let passed = begin(self, Kind::Passed(op));
            assign(self, &passed, Def::Inside);
            self.scan(ctx, body(ctx, op, 1));
            join(self, &tested);
            passed
        };
        assign(self, &results, Def::After);
    }

    /// The value of `def`, which is built if this is its first use.
    fn value(&mut self, ctx: &mut Context, def: Def) -> Result<Value> {
        let (node, side) = match def {
            Def::Stored(value) => return Ok(value),
            Def::Inside(node) => (node, 0),
            Def::After(node) => (node, 1),
        };
        let Node { kind, slot, values, .. } = self.nodes[node];
        if let Some(values) = values {
            return Ok(values[side]);
        }
        let slot = &self.slots[slot];
        let argument = |ctx: &Context, op, region| {
            let block = body(ctx, op, region);
            let position = BasicBlock::push_argument(block, ctx, slot.info.ty);
            block.deref(ctx).get_argument(position)
        };
        let result = |ctx: &Context, op| {
            let position = Operation::push_result(op, ctx, slot.info.ty);
            op.deref(ctx).get_result(position)
        };
        let values = match kind {
            Kind::Initial => [initial(ctx, slot)?; 2],
            Kind::Incoming(block) => {
                let load = LoadOp::new(ctx, slot.info.ptr, slot.info.ty, &Modifiers::default());
                load.get_operation().insert_at_front(block, ctx);
                [load.get_operation().result(ctx); 2]
            }
            Kind::Choice(op) => [result(ctx, op); 2],
            Kind::Counted(op) => [argument(ctx, op, 0), result(ctx, op)],
            Kind::Tested(op) => [argument(ctx, op, 0); 2],
            Kind::Passed(op) => [argument(ctx, op, 1), result(ctx, op)],
        };
        self.nodes[node].values = Some(values);
        self.pending.push_back(node);
        Ok(values[side])
    }

    /// Passes the inputs of a node to its op and to the terminators of its regions.
    fn connect(&mut self, ctx: &mut Context, node: usize) -> Result<()> {
        let last = |ctx: &Context, op, region| end(ctx, body(ctx, op, region));
        let takers = match self.nodes[node].kind {
            Kind::Initial | Kind::Incoming(_) => Vec::new(),
            Kind::Choice(op) => {
                add_else(ctx, op);
                vec![last(ctx, op, 0), last(ctx, op, 1)]
            }
            Kind::Counted(op) => vec![op, last(ctx, op, 0)],
            Kind::Tested(op) => vec![op, last(ctx, op, 1)],
            Kind::Passed(op) => vec![last(ctx, op, 0)],
        };
        for (taker, input) in takers.into_iter().zip(std::mem::take(&mut self.nodes[node].inputs)) {
            let value = self.value(ctx, input)?;
            Operation::push_operand(taker, ctx, value);
        }
        Ok(())
    }
}

fn add_else(ctx: &mut Context, choice: Ptr<Operation>) {
    if choice.entry(ctx, 1).is_none() {
        let (block, end) =
            (BasicBlock::new(ctx, None, Vec::new()), YieldOp::new(ctx, &[]).get_operation());
        let (region, location) = (choice.deref(ctx).get_region(1), choice.deref(ctx).loc().clone());
        end.deref_mut(ctx).set_loc(location);
        end.insert_at_back(block, ctx);
        block.insert_at_back(region, ctx);
    }
}

/// What a slot holds before any store, built in front of its allocation.
fn initial(ctx: &mut Context, slot: &Slot) -> Result<Value> {
    if let Some(Uninitialized(build)) = model::of_op(ctx, slot.alloca) {
        let op = build(ctx, slot.info.ty);
        op.insert_before(ctx, slot.alloca);
        return Ok(op.result(ctx));
    }
    let object = Operation::get_op_dyn(slot.alloca, ctx);
    let allocation = op_cast::<dyn PromotableAllocationInterface>(object.op_ref());
    let inserter = &mut IRInserter::<Recorder>::new_before_operation(slot.alloca);
    Ok(allocation.expect("it gave the slot").default_value(ctx, inserter, &slot.info)?)
}
