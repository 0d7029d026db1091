//! The functions of a module: who may call each, and what each does with pointers.

use pliron::builtin::ops::ModuleOp;
use pliron::context::{Context, Ptr};
use pliron::identifier::Identifier;
use pliron::linked_list::ContainsLinkedList;
use pliron::op::Op;
use pliron::operation::Operation;
use pliron::r#type::TypeHandle;
use pliron_ptr_syntax::{ir, model};

use super::body::Body;
use super::types::Types;
use crate::flow::{Interposition, Linkage, Linked, Placed};
use crate::function::{Function, passthrough};
use crate::prelude::*;
use crate::symbols::{self, SymbolTable, Visitor};
use crate::target::{Sharing, Target};

/// A function that the module defines or declares.
pub(super) struct Member {
    pub(super) function: Function,
    pub(super) inputs: Vec<TypeHandle>,
    pub(super) results: Vec<TypeHandle>,
    pub(super) linkage: Linkage,
    pub(super) is_kernel: bool,
    /// Whether it is named by anything but a plain call.
    pub(super) is_mentioned: bool,
    pub(super) body: Option<Body>,
}

impl Member {
    /// Whether its `passthrough` has the attribute `name`.
    pub(super) fn has_attribute(&self, ctx: &Context, name: &str) -> bool {
        passthrough(ctx, self.function.operation())
            .is_ok_and(|all| all.iter().any(|entry| entry.name == name))
    }

    /// The body, if that is what a call runs.
    pub(super) fn trusted_body(&self) -> Option<&Body> {
        self.body.as_ref().filter(|body| self.linkage != Linkage::Replaceable && !body.is_anchored)
    }

    /// Whether it has callers that are not in sight.
    pub(super) fn is_open(&self) -> bool {
        self.linkage != Linkage::Internal
            || self.is_kernel
            || self.is_mentioned
            || self.trusted_body().is_none()
    }
}

pub(super) struct Program<'a> {
    pub(super) types: Types<'a>,
    pub(super) members: Vec<Member>,
    pub(super) symbols: SymbolTable,
    /// The index of each function in `members`.
    indices: FxHashMap<Ptr<Operation>, u32>,
    /// Whether an initializer has an address in memory that only some threads see. clang keeps
    /// the first values of a local array in a constant, even if they point at shared memory.
    pub(super) initializers_leave_global: bool,
}

impl<'a> Program<'a> {
    pub(super) fn read(ctx: &Context, module: ModuleOp, target: &'a Target) -> Self {
        Self::read_from(ctx, module, target, |_| true)
    }

    /// Reads only the bodies of the functions that a root reaches in the call graph.
    pub(super) fn read_from(
        ctx: &Context,
        module: ModuleOp,
        target: &'a Target,
        is_root: impl Fn(Ptr<Operation>) -> bool,
    ) -> Self {
        let (types, symbols) = (Types::new(target), SymbolTable::of(ctx, module.get_operation()));
        let mut program = Self {
            types,
            members: Vec::new(),
            symbols,
            indices: FxHashMap::default(),
            initializers_leave_global: false,
        };
        let mut mentioned = FxHashSet::default();
        let mention = &mut |name: &Identifier| _ = mentioned.insert(name.clone());
        symbols::walk_op(ctx, module.get_operation(), mention);
        for block in ir::blocks(ctx, module.get_operation()) {
            for op in block.deref(ctx).iter(ctx) {
                program.declare(ctx, op, mention);
            }
        }
        let interposition = model::of_op::<Interposition>(ctx, module.get_operation())
            .filter(|model| (model.is_allowed)(ctx, module));
        for member in &mut program.members {
            let is_interposable = member.linkage != Linkage::Internal
                && interposition
                    .is_some_and(|model| !(model.is_exempt)(ctx, member.function.operation()));
            // The body of a naked function is assembly, which finds its arguments in registers.
            if is_interposable || member.has_attribute(ctx, "naked") {
                member.linkage = Linkage::Replaceable;
            }
        }
        program.initializers_leave_global =
            mentioned.iter().any(|name| program.is_local(ctx, name));
        let mention = &mut |name: &Identifier| _ = mentioned.insert(name.clone());
        let mut is_queued: Vec<_> =
            program.members.iter().map(|member| is_root(member.function.operation())).collect();
        let mut worklist: Vec<_> =
            (0..is_queued.len()).rev().filter(|&index| is_queued[index]).collect();
        while let Some(index) = worklist.pop() {
            let body = Body::read(ctx, &program, &program.members[index], mention);
            for call in body.iter().flat_map(|body| &body.calls) {
                if !core::mem::replace(&mut is_queued[call.callee as usize], true) {
                    worklist.push(call.callee as usize);
                }
            }
            program.members[index].body = body;
        }
        for name in &mentioned {
            if let Some(position) = program.function_named(name) {
                program.members[position as usize].is_mentioned = true;
            }
        }
        program
    }

    fn declare(&mut self, ctx: &Context, op: Ptr<Operation>, mention: &mut Visitor<'_>) {
        let function = Function::of(ctx, op);
        symbols::walk_op(ctx, op, mention);
        let Some(function) = function else {
            return ir::walk(ctx, op, &mut |inner| symbols::walk_op(ctx, inner, mention));
        };
        self.indices.insert(op, self.members.len() as u32);
        let linked = model::of_op::<Linked>(ctx, op);
        self.members.push(Member {
            function,
            inputs: function.inputs(ctx),
            results: function.results(ctx),
            linkage: linked.map_or(Linkage::Replaceable, |linked| (linked.linkage)(ctx, op)),
            is_kernel: function.is_kernel(ctx),
            is_mentioned: false,
            body: None,
        });
    }

    /// Whether `name` is a global in memory that only some threads see.
    fn is_local(&self, ctx: &Context, name: &Identifier) -> bool {
        let info = self
            .symbols
            .get(name)
            .and_then(|op| self.types.target.space((model::of_op::<Placed>(ctx, op)?.0)(ctx, op)));
        info.is_some_and(|info| info.sharing != Sharing::Program)
    }

    pub(super) fn function_named(&self, name: &Identifier) -> Option<u32> {
        self.indices.get(&self.symbols.get(name)?).copied()
    }

    /// The members that have a body, each with its position.
    pub(super) fn defined(&self) -> impl Iterator<Item = (u32, &Member, &Body)> {
        (0..)
            .zip(&self.members)
            .filter_map(|(at, member)| Some((at, member, member.body.as_ref()?)))
    }

    /// The body of a member that has one.
    pub(super) fn body(&self, member: u32) -> &Body {
        self.members[member as usize].body.as_ref().expect("only defined functions are analysed")
    }

    /// For each member, whether one of `starts` reaches it through calls.
    pub(super) fn reached_from(&self, starts: impl Iterator<Item = u32>) -> Vec<bool> {
        let mut reached = vec![false; self.members.len()];
        let mut stack: Vec<_> = starts.collect();
        while let Some(member) = stack.pop() {
            if !core::mem::replace(&mut reached[member as usize], true) {
                let calls = self.members[member as usize].body.iter().flat_map(|body| &body.calls);
                stack.extend(calls.map(|call| call.callee));
            }
        }
        reached
    }
}
