//! [External models](pliron_ptr_syntax::model) that say how pointers flow through ops, types and functions.
//!
//! [Inference](crate::infer), [canonicalization](crate::canonicalize) and the
//! [alias query](crate::alias) know no list of ops. An op with none of these models is safe: it
//! keeps the types of its operands and results, and is taken to do anything with them.
//!
//! ```
//! use pliron_ptr::flow::{Flow, Role};
//! use pliron_ptr::syntax::spec::{OpResult, Operand, rule};
//! use pliron_ptr::syntax::{attach, define_ops};
//!
//! define_ops! {
//!     /// Gives either of two values.
//!     EitherOp = "doc.either" as "doc.either" => |spec| spec
//!         .operands(&[Operand::one("a", rule::ANY), Operand::like("b", 0)])
//!         .results(&[OpResult::like("result", 0)]);
//! }
//! attach!(EitherOp => Flow(|ctx, op| Role::forward(ctx, op, 0..2)));
//! ```

mod respace;
mod role;
mod spaces;

use pliron::op::op_cast;
use pliron::opts::dce::SideEffects;

pub(crate) use respace::space_of;
pub use respace::{Castable, in_space};
pub use role::{Extent, Index, Promise, Role, Step, Tie, Transfer};
pub(crate) use spaces::{has_known_layout, is_flat, is_within};

pub use crate::layout::{Aggregate, Members};
use crate::prelude::*;
use crate::space::AddressSpace;
use crate::space::Alignment;
use crate::target::Target;

/// What an op does with the pointers that it takes and gives.
///
/// An op that is a [`SpaceCast`](crate::effects::SpaceCast) needs none.
#[derive(Debug)]
pub struct Flow(pub fn(&Context, Ptr<Operation>) -> Role);

impl Model for Flow {}

impl Role {
    /// The role of `op`.
    pub fn of(ctx: &Context, op: Ptr<Operation>) -> Self {
        model::of_op::<Flow>(ctx, op).map_or(Self::Unknown, |Flow(role)| role(ctx, op))
    }
}

/// The op has no effect beyond its results and what the ops in its regions do.
///
/// pliron's own `SideEffects` interface serves as well.
#[derive(Debug)]
pub struct Pure;

impl Model for Pure {}

/// Whether an op has no effect of its own, leaving aside the ops in its regions.
pub fn is_pure(ctx: &Context, op: Ptr<Operation>) -> bool {
    model::of_op::<Pure>(ctx, op).is_some()
        || op_cast::<dyn SideEffects>(Operation::get_op_dyn(op, ctx).op_ref())
            .is_some_and(|op| !op.has_side_effects(ctx))
}

/// The model of a call, or of a function. It says whether that is `nounwind willreturn`.
#[derive(Debug)]
pub struct Returns(pub fn(&Context, Ptr<Operation>) -> bool);

impl Model for Returns {}

/// The model of a call, a function, a compare-exchange or an op without a [`Role`]. It says whether
/// that is known not to [synchronize](crate::infer::synchronizing_ops) with other threads.
#[derive(Debug)]
pub struct NoSync(pub fn(&Context, Ptr<Operation>) -> bool);

impl Model for NoSync {}

/// The op may promise something, such as that it does not wrap or that it returns. This withdraws
/// all of that, for a pass that could make it false.
#[derive(Debug)]
pub struct Promises(pub fn(&Context, Ptr<Operation>));

impl Model for Promises {}

/// The op gives its block an address, so the block must stay even if it never runs. This builds
/// the terminator of such a block, outside any block.
#[derive(Debug)]
pub struct Label(pub fn(&mut Context) -> Ptr<Operation>);

impl Model for Label {}

/// The op stores something that depends on its operand and result types, as a call does its
/// callee's type. This brings that up to date once a pass has changed those types.
#[derive(Debug)]
pub struct Retyped(pub fn(&mut Context, Ptr<Operation>));

impl Model for Retyped {}

/// The op is a [debug record](crate::effects::DebugOnly). This replaces it by one in which an
/// operand is optimized out.
#[derive(Debug)]
pub struct Forget(pub fn(&mut Context, Ptr<Operation>, Value));

impl Model for Forget {}

/// Who else can see or replace a function's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Linkage {
    /// Only this module sees it.
    Internal,
    /// Other modules may call it.
    Exported,
    /// The linker may keep another module's copy, which does the same.
    Equivalent,
    /// [`Equivalent`](Self::Equivalent), and dropped if this module does not use it.
    Discardable,
    /// The body proves nothing: the linker may choose one that does something else.
    Replaceable,
}

impl Linkage {
    /// The linkage that LLVM has this keyword for.
    pub fn named(keyword: &str) -> Self {
        match keyword {
            "private" | "internal" => Self::Internal,
            "external" => Self::Exported,
            "weak_odr" => Self::Equivalent,
            "linkonce_odr" | "available_externally" => Self::Discardable,
            _ => Self::Replaceable,
        }
    }
}

/// The model of a module whose exported functions the dynamic linker may replace.
#[derive(Debug)]
pub struct Interposition {
    /// Whether the module allows that.
    pub is_allowed: fn(&Context, ModuleOp) -> bool,
    /// Whether a function is bound within its own library all the same.
    pub is_exempt: fn(&Context, Ptr<Operation>) -> bool,
}

impl Model for Interposition {}

/// The model of a module. It visits the symbols that must stay, whatever their linkage, though no
/// op refers to them: those that debug info names, and those that the linker keeps as a group.
#[derive(Debug)]
pub struct Retained(pub fn(&Context, ModuleOp, &mut crate::symbols::Visitor<'_>));

impl Model for Retained {}

/// What inference needs of a [function](crate::function::FunctionLike). One without this model
/// keeps its signature, and its callers learn nothing from its body.
#[derive(Debug)]
pub struct Linked {
    /// Its linkage.
    pub linkage: fn(&Context, Ptr<Operation>) -> Linkage,
    /// Changes the types of the results in its signature, and nothing else.
    pub set_results: fn(&Context, Ptr<Operation>, Vec<TypeHandle>),
    /// Turns a new clone, which is in the module under its own name, into an internal function.
    pub adopt_clone: fn(&mut Context, Ptr<Operation>),
    /// Updates what describes the body, such as debug info, once pointers in it have changed space.
    pub finish: fn(&mut Context, Ptr<Operation>, &Target),
}

impl Model for Linked {}

/// The model of metadata that names places in the program's source, as debug info does. For an op
/// that has it in its location or its function's, this gives the op's `file:line:column`.
#[derive(Debug)]
pub struct SourcePosition(pub fn(&Context, Ptr<Operation>) -> Option<String>);

impl Model for SourcePosition {}

/// The op defines a global, whose address has the alignment that this gives.
#[derive(Debug)]
pub struct Aligned(pub fn(&Context, Ptr<Operation>) -> Option<Alignment>);

impl Model for Aligned {}

/// The op defines a global that an initializer can name, in the space that this gives.
#[derive(Debug)]
pub struct Placed(pub fn(&Context, Ptr<Operation>) -> AddressSpace);

impl Model for Placed {}

/// How to build integer arithmetic in the body of a function. Each op is outside any block.
#[derive(Debug)]
pub struct Integers {
    /// A constant.
    pub constant: fn(&mut Context, AttrObj) -> Ptr<Operation>,
    /// A sum that may wrap.
    pub add: fn(&mut Context, Value, Value) -> Ptr<Operation>,
}

impl Model for Integers {}

/// Whether `value` is a constant that is zero or false.
pub fn is_zero(ctx: &Context, value: Value) -> bool {
    value.defining_op().is_some_and(|op| matches!(Role::of(ctx, op), Role::Integer(0) | Role::Null))
}

/// The value of an integer constant, unless it has one bit, whose sign depends on its user.
pub(crate) fn integer(ctx: &Context, value: Value) -> Option<i128> {
    match Role::of(ctx, value.defining_op()?) {
        Role::Integer(number) if !is_bool(ctx, value.get_type(ctx)) => Some(number),
        _ => None,
    }
}
