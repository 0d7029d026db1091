//! Phis and branches. A phi becomes an argument of its block, so a branch is built only when the
//! function has ended and all that it passes is known.

use pliron_llvm::ops::{BrOp, CondBrOp, IndirectBrOp, SwitchOp};
use pliron_ptr_syntax::builtin::constant_type;
use pliron_ptr_syntax::location::{ARGUMENT_LOCATIONS_KEY, ArgumentLocationsAttr};

use super::Reader;
use super::body::Attachments;
use crate::ir::assembly::AsmGotoOp;
use crate::ir::control::{self, PhiOp};
use crate::ir::flags::PHI_OR_ASSEMBLY;
use crate::ir::types::VALUE;
use crate::metadata::{attach, debug};
use crate::prelude::*;

type Block = Ptr<BasicBlock>;
type Successors = SmallVec<[Block; 2]>;

struct Branch<'a> {
    block: Block,
    op: OpBuilder,
    successors: Successors,
    location: Location,
    attachments: Attachments<'a>,
}

/// What the phis of one block take from another.
struct Passed {
    values: Values,
    /// Where the first phi names the other block, until a branch from there is found.
    unconfirmed: Option<usize>,
}

#[derive(Default)]
pub(super) struct Edges<'a> {
    branches: Vec<Branch<'a>>,
    /// By the block that branches and the one that it branches to.
    passed: FxHashMap<(Block, Block), Passed>,
    /// Where the phis of each block stand.
    phis: FxHashMap<Block, SmallVec<[usize; 4]>>,
    /// The blocks that each phi names, after its position among the original's arguments.
    inputs: Vec<(usize, Block)>,
}

impl<'a> Reader<'a, '_> {
    /// Reads what follows `phi`. If it has a `!dbg`, that goes to its place in `locations`.
    pub(super) fn phi(
        &mut self,
        block: Block,
        start: usize,
        locations: &mut Vec<Location>,
    ) -> Result<Value> {
        ensure!(block.deref(self.ctx).get_prev().is_some(), "the entry block cannot have a phi");
        let (flags, ty) = (self.flags(&PHI_OR_ASSEMBLY), self.ty()?);
        if !VALUE.allows(self.ctx, ty) {
            return Err(self.wrong_type("a phi", ty));
        }
        let position = BasicBlock::push_argument(block, self.ctx, ty);
        if position >= limits::ARGUMENTS {
            return Err(limits::exceeded("a block has more phis", limits::ARGUMENTS));
        }
        self.body.edges.phis.entry(block).or_default().push(start);
        let mut more = self.lexer.at("[");
        while more {
            let value = self.lexer.expect("[").and_then(|()| self.value(ty))?;
            let offset = self.lexer.expect(",").map(|()| self.lexer.offset())?;
            let from = self.block_use()?;
            self.body.edges.inputs.push((self.original.arguments.len(), from));
            let fresh = || Passed { values: Values::new(), unconfirmed: Some(offset) };
            let values =
                &mut self.body.edges.passed.entry((from, block)).or_insert_with(fresh).values;
            if values.len() < position {
                return Err(self
                    .lexer
                    .error_at(offset, "an earlier phi has no value for this block"));
            } else if values.len() == position {
                values.push(value);
            } else if values[position] != value {
                return Err(self.lexer.error_at(offset, "this phi has two values for one block"));
            }
            self.lexer.expect("]")?;
            more = self.more();
        }
        let mut attachments = self.attachments()?;
        let argument = block.deref(self.ctx).get_argument(position);
        if let Some(at) = attachments.iter().position(|(kind, _)| kind == "dbg") {
            locations.resize(position, Location::Unknown);
            locations.push(debug::at(self.lexer.location_at(start), attachments.remove(at).1));
        }
        if flags != 0 || !attachments.is_empty() {
            let mut op = OpBuilder::new::<PhiOp>();
            PHI_OR_ASSEMBLY.set(self.ctx, op.operands(&[argument]), flags);
            let op = self.build(&mut op, start);
            attach(self.ctx, op, attachments);
            op.insert_at_back(block, self.ctx);
        }
        Ok(argument)
    }

    pub(super) fn locate_phis(&mut self, block: Block, mut locations: Vec<Location>) {
        if !locations.is_empty() {
            let mut block = block.deref_mut(self.ctx);
            locations.resize(block.get_num_arguments(), Location::Unknown);
            block.attributes.set(ARGUMENT_LOCATIONS_KEY.clone(), ArgumentLocationsAttr(locations));
        }
    }

    fn label(&mut self) -> Result<Block> {
        self.lexer.expect_keyword("label")?;
        let block = self.block_use()?;
        ensure!(
            Some(block) != self.body.entry,
            "this branches to the entry block, which can have no predecessors"
        );
        Ok(block)
    }

    /// Reads `[label %a, label %b]`.
    fn labels(&mut self, successors: &mut Successors) -> Result<()> {
        self.lexer.expect("[")?;
        self.items("]", |r| r.label().map(|block| successors.push(block)))
    }

    /// Reads what follows `br`, `switch` or `indirectbr`.
    pub(super) fn branch(&mut self, word: &str, block: Block, start: usize) -> Result<()> {
        let mut successors = Successors::new();
        let op = if word == "br" && self.lexer.peek_word() == Some("label") {
            successors.push(self.label()?);
            OpBuilder::new::<BrOp>()
        } else {
            let (operand, mut op) = (self.typed_value()?, OpBuilder::new::<CondBrOp>());
            op.operands(&[operand]);
            self.lexer.expect(",")?;
            if word == "indirectbr" {
                op.become_variant::<IndirectBrOp>();
                self.labels(&mut successors)?;
            } else {
                successors.push(self.label()?);
                match word {
                    "br" => successors.push(self.lexer.expect(",").and_then(|()| self.label())?),
                    _ => self.cases(&mut op, operand, &mut successors)?,
                }
            }
            op
        };
        let attachments = self.attachments()?;
        let location = self.lexer.location_at(start);
        self.body.edges.branches.push(Branch { block, op, successors, location, attachments });
        Ok(())
    }

    fn cases(
        &mut self,
        op: &mut OpBuilder,
        flag: Value,
        successors: &mut Successors,
    ) -> Result<()> {
        let (ty, mut values) = (flag.get_type(self.ctx), Vec::<AttrObj>::new());
        self.lexer.expect("[")?;
        while !self.lexer.eat("]") {
            let (start, value) = (self.lexer.offset(), self.typed_constant()?);
            if !value.is::<pliron::builtin::attributes::IntegerAttr>()
                || constant_type(self.ctx, &*value) != Some(ty)
            {
                return Err(self
                    .lexer
                    .error_at(start, "a case must be an integer of the condition's type"));
            }
            values.push(value);
            successors.push(self.lexer.expect(",").and_then(|()| self.label())?);
        }
        op.become_variant::<SwitchOp>();
        control::set_cases(self.ctx, op, values);
        Ok(())
    }

    /// Reads the `to label %next [label %a]` of a `callbr`.
    pub(super) fn assembly_labels(&mut self, block: Block, start: usize) -> Result<()> {
        let mut successors = Successors::new();
        successors.push(self.lexer.expect_keyword("to").and_then(|()| self.label())?);
        self.labels(&mut successors)?;
        let (op, location) = (OpBuilder::new::<AsmGotoOp>(), self.lexer.location_at(start));
        self.body.edges.branches.push(Branch {
            block,
            op,
            successors,
            location,
            attachments: Attachments::new(),
        });
        Ok(())
    }

    pub(super) fn build_branches(&mut self) -> Result<()> {
        let Edges { branches, mut passed, phis, inputs } = std::mem::take(&mut self.body.edges);
        self.note_phi_orders(&inputs);
        for Branch { block, mut op, successors, location, attachments } in branches {
            for successor in successors {
                let values = passed.get_mut(&(block, successor)).map_or(&[][..], |passed| {
                    passed.unconfirmed = None;
                    &passed.values
                });
                if let Some(&phi) = phis.get(&successor).and_then(|phis| phis.get(values.len())) {
                    let error = self
                        .lexer
                        .place(phi, error!("this phi lacks a value for one of its predecessors"));
                    return Err(error.with_note(&location, "it branches here"));
                }
                op.successor(successor, values);
            }
            let op = op.build(self.ctx);
            op.deref_mut(self.ctx).set_loc(location);
            attach(self.ctx, op, attachments);
            op.insert_at_back(block, self.ctx);
        }
        match passed.values().filter_map(|passed| passed.unconfirmed).min() {
            Some(offset) => {
                Err(self.lexer.error_at(offset, "this block does not branch to the phi's"))
            }
            None => Ok(()),
        }
    }
}
