//! The call graph of a module, with the linkage and the constraints of each function.

use alloc::collections::VecDeque;

use super::body::{Body, Need};
use super::types::Types;
use crate::flow::{Interposition, Linkage, Linked, Placed, Retained};
use crate::function::{Function, passthrough_values};
use crate::prelude::*;
use crate::ptr_like::{described, is_indirect};
use crate::symbols::{self, SymbolTable};
use crate::target::{Sharing, Target};

/// A function that the module defines or declares.
pub(super) struct FunctionInfo {
    pub(super) op: Ptr<Operation>,
    pub(super) handle: Function,
    pub(super) inputs: Vec<TypeHandle>,
    pub(super) results: Vec<TypeHandle>,
    pub(super) linkage: Linkage,
    pub(super) is_kernel: bool,
    /// Whether anything refers to it but a direct call that matches its signature.
    pub(super) is_address_taken: bool,
    pub(super) body: Option<Body>,
}

impl FunctionInfo {
    fn new(ctx: &Context, handle: Function, interposition: Option<&Interposition>) -> Self {
        let op = handle.operation();
        let stated = model::of_op::<Linked>(ctx, op).map(|linked| (linked.linkage)(ctx, op));
        let is_interposable = stated != Some(Linkage::Internal)
            && interposition.is_some_and(|model| !(model.is_exempt)(ctx, op));
        // The body of a naked function is assembly, which finds its arguments in registers.
        let linkage = stated.filter(|_| !is_interposable && !has_attribute(ctx, op, "naked"));
        Self {
            op,
            handle,
            inputs: handle.inputs(ctx),
            results: handle.results(ctx),
            linkage: linkage.unwrap_or(Linkage::Replaceable),
            is_kernel: handle.is_kernel(ctx),
            is_address_taken: false,
            body: None,
        }
    }

    /// The body, if a call behaves as it does and may be redirected to a clone of it.
    pub(super) fn known_body(&self) -> Option<&Body> {
        self.body
            .as_ref()
            .filter(|body| self.linkage != Linkage::Replaceable && !body.prevents_cloning)
    }

    /// Whether the body is the very one that runs, as in LLVM's `hasExactDefinition`. Another copy
    /// of an inline function may still have an access that this one's optimizer removed.
    pub(super) fn is_exact(&self) -> bool {
        matches!(self.linkage, Linkage::Internal | Linkage::Exported) && self.known_body().is_some()
    }

    /// Whether it may have callers that the call graph does not show.
    pub(super) fn has_external_callers(&self) -> bool {
        self.linkage != Linkage::Internal || self.is_always_root()
    }

    /// Whether it must keep its signature, whatever its linkage.
    pub(super) fn is_always_root(&self) -> bool {
        self.is_kernel || self.is_address_taken || self.known_body().is_none()
    }
}

/// Whether a function has the LLVM attribute `name`.
pub(super) fn has_attribute(ctx: &Context, function: Ptr<Operation>, name: &str) -> bool {
    passthrough_values(ctx, function, name).is_ok_and(|values| !values.is_empty())
}

/// Whether a value of an indirect type, or its metadata, goes to memory or to an unknown op.
fn lets_indirect_escape(ctx: &Context, body: &Body) -> bool {
    let escaping = body.uses.iter().filter(|usage| matches!(usage.need, Need::Generic));
    let mut types = escaping.filter_map(|usage| body.nodes[usage.node as usize].ty);
    types.any(|ty| is_indirect(ctx, described(ctx, ty).unwrap_or(ty)))
}

/// A module as the analyses see it. They refer to a function by its index in `functions`.
pub(super) struct Program<'a> {
    pub(super) module: Ptr<Operation>,
    pub(super) types: Types<'a>,
    pub(super) functions: Vec<FunctionInfo>,
    pub(super) symbols: SymbolTable,
    indices: FxHashMap<Ptr<Operation>, u32>,
    /// Whether an initializer has an address in memory that only some threads see. clang keeps
    /// the initial values of a local array in a constant, even if they point at shared memory.
    pub(super) has_local_initializers: bool,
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
        let interposition = model::of_op::<Interposition>(ctx, module.get_operation());
        let interposition = interposition.filter(|model| (model.is_allowed)(ctx, module));
        let mut retained = Vec::new();
        if let Some(Retained(walk)) = model::of_op(ctx, module.get_operation()) {
            walk(ctx, module, &mut |name| retained.push(name.clone()));
        }
        let (ops, module) = (ir::children(ctx, module.get_operation()), module.get_operation());
        let mut referenced = FxHashSet::default();
        let mut note_references =
            |op| symbols::walk_op(ctx, op, &mut |name| _ = referenced.insert(name.clone()));
        note_references(module);
        let mut functions = Vec::new();
        for op in ops {
            note_references(op);
            match Function::of(ctx, op) {
                Some(function) => functions.push(FunctionInfo::new(ctx, function, interposition)),
                None => ir::walk(ctx, op, &mut note_references),
            }
        }
        let symbols = SymbolTable::of(ctx, module);
        let space_of = |op| target.space((model::of_op::<Placed>(ctx, op)?.0)(ctx, op));
        let mut spaces = referenced.iter().filter_map(|name| space_of(symbols.get(name)?));
        let has_local_initializers = spaces.any(|info| info.sharing != Sharing::Program);
        let indices = functions.iter().map(|function| function.op).zip(0..).collect();
        let types = Types::new(target);
        let mut program =
            Self { module, types, functions, symbols, indices, has_local_initializers };

        let count = program.functions.len();
        let mut is_queued: Vec<_> = program.functions.iter().map(|it| is_root(it.op)).collect();
        // The roots go in the module's order, which is their order in memory.
        let mut queue: VecDeque<_> =
            (0..count as u32).filter(|&at| is_queued[at as usize]).collect();
        while let Some(index) = queue.pop_front() {
            let body = Body::read(ctx, &program, program.function(index), &mut referenced);
            program.functions[index as usize].body = body;
            let is_new = |&callee: &u32| !core::mem::replace(&mut is_queued[callee as usize], true);
            queue.extend(program.callees(index).filter(is_new));
        }
        for name in &referenced {
            if let Some(index) = program.function_named(name) {
                program.functions[index as usize].is_address_taken = true;
            }
        }
        for name in &retained {
            let function =
                program.function_named(name).map(|at| &mut program.functions[at as usize]);
            if let Some(function) = function.filter(|it| it.linkage == Linkage::Discardable) {
                function.linkage = Linkage::Equivalent;
            }
        }
        let keeps_indirect = program.defined().any(|(.., body)| lets_indirect_escape(ctx, body));
        program.types.keeps_indirect = keeps_indirect;
        program
    }

    /// Reads the body of a function again, once casts were added to it.
    pub(super) fn read_again(&mut self, ctx: &Context, index: u32) {
        let body = Body::read(ctx, self, self.function(index), &mut FxHashSet::default());
        self.functions[index as usize].body = body;
    }

    pub(super) fn function(&self, index: u32) -> &FunctionInfo {
        &self.functions[index as usize]
    }

    pub(super) fn function_named(&self, name: &Identifier) -> Option<u32> {
        self.indices.get(&self.symbols.get(name)?).copied()
    }

    /// The functions that have a body, each with its index.
    pub(super) fn defined(&self) -> impl Iterator<Item = (u32, &FunctionInfo, &Body)> {
        let all = (0..).zip(&self.functions);
        all.filter_map(|(index, function)| Some((index, function, function.body.as_ref()?)))
    }

    pub(super) fn body(&self, index: u32) -> &Body {
        self.function(index).body.as_ref().expect("only defined functions are analysed")
    }

    /// The successors of a function in the call graph.
    pub(super) fn callees(&self, index: u32) -> impl Iterator<Item = u32> {
        self.function(index).body.iter().flat_map(|body| &body.calls).map(|call| call.callee)
    }
}
