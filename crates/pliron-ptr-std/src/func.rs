//! Functions and calls.

use pliron::builtin::op_interfaces::{
    ATTR_KEY_SYM_NAME, IsTerminatorInterface, IsolatedFromAboveInterface, SymbolOpInterface,
};
use pliron::builtin::type_interfaces::FunctionTypeInterface;
use pliron::builtin::types::FunctionType;
use pliron_ptr::effects::SymbolUser;
use pliron_ptr::fat::{self, AfterSplit, Expansion};
use pliron_ptr::function::{self, ARG_ATTRS, FunctionLike, Parameter, RES_ATTRS};
use pliron_ptr::symbols::CallLike;
use pliron_ptr_syntax::builtin::VerbatimAttr;
use pliron_ptr_syntax::spec::PropValue;
use pliron_ptr_syntax::spec::rule::Rule;

use crate::prelude::*;

/// The name that a function or global defines.
pub const NAME: Prop =
    Prop::field("sym_name", &ATTR_KEY_SYM_NAME, &codec::SymbolName { optional: false }).required();
/// Whether a symbol is `"public"`, which is the default, `"private"` or `"nested"`.
pub const VISIBILITY: Prop = Prop::named(
    "sym_visibility",
    &codec::Plain(|attr| {
        attr.downcast_ref::<StringAttr>().is_some_and(|word| VISIBILITIES.contains(&word.as_str()))
    }),
);

/// The attribute of a function that C calls with a pointer to each fat argument. It is a unit until
/// the parameters are split, and then a function type with the parameters as they were.
pub const C_INTERFACE: &str = "llvm.emit_c_interface";

const VISIBILITIES: [&str; 3] = ["public", "private", "nested"];
pub(crate) const TYPE: Prop =
    Prop::field("function_type", key!("ptr_function_type"), &codec::TYPE).required();
const CALLEE: Prop = Prop::field("callee", key!("ptr_symbol"), &codec::SYMBOL).required();
const VALUE: Prop = Prop::field("value", key!("ptr_symbol"), &codec::SYMBOL).required();
const FUNCTION: Rule = Rule::new("a function", ir::is::<FunctionType>);
const OPERANDS: Operand = Operand::many("operands", rule::ANY);

pub(crate) const LINKAGE: &str = "llvm.linkage";

/// Who may refer to a symbol in MLIR. What the linker sees is the [`Linkage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Visibility {
    /// Anybody.
    Public,
    /// Only its module.
    Private,
    /// Its module and those around that.
    Nested,
}

impl PropValue for Visibility {
    fn to_stored(self, _: &Context) -> Option<AttrObj> {
        (self != Self::Public).then(|| StringAttr::from(VISIBILITIES[self as usize]).into())
    }
    fn from_stored(_: &Context, stored: &dyn Attribute) -> Option<Self> {
        let word = stored.downcast_ref::<StringAttr>()?.as_str();
        [Self::Public, Self::Private, Self::Nested]
            .into_iter()
            .find(|&it| VISIBILITIES[it as usize] == word)
    }
    fn absent() -> Option<Self> {
        Some(Self::Public)
    }
}

/// LLVM's linkage of a function that has a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Linkage {
    /// Other modules may call it. This is the default.
    External,
    /// Only this module sees it, so inference may change its signature.
    Internal,
    /// Internal, and in no symbol table.
    Private,
    /// The linker may choose another module's.
    Weak,
    /// Weak, and all copies do the same.
    WeakOdr,
    /// Weak, and dropped if unused.
    LinkOnce,
    /// Dropped if unused, and all copies do the same.
    LinkOnceOdr,
    /// A copy, to optimize with, of a function that another module defines.
    AvailableExternally,
}

impl Linkage {
    fn keyword(self) -> &'static str {
        match self {
            Self::External => "external",
            Self::Internal => "internal",
            Self::Private => "private",
            Self::Weak => "weak",
            Self::WeakOdr => "weak_odr",
            Self::LinkOnce => "linkonce",
            Self::LinkOnceOdr => "linkonce_odr",
            Self::AvailableExternally => "available_externally",
        }
    }
}

type Signature = (Vec<TypeHandle>, Vec<TypeHandle>);

define_ops! {
    /// `func.func @f(%x: i32 {llvm.noundef}) -> i32 { ... }`, or a declaration without the body.
    FuncOp = "ptr_func.func" as "func.func" [SymbolOpInterface, IsolatedFromAboveInterface]
        { (sym_name: Identifier); with_visibility(sym_visibility: Visibility) } => |spec| spec
        .props(&[NAME, TYPE, VISIBILITY, ARG_ATTRS, RES_ATTRS])
        .regions(1)
        .has_body()
        .default_dialect("func")
        .custom(parse_func, print_func)
        .verifier(|ctx, op| {
            ensure!(FUNCTION.allows(ctx, FuncOp { op }.ty(ctx)), "must have a function type");
            ensure!(op.entry(ctx, 0).is_some() || !is_public(ctx, op), "has no body, so it must be `private`");
            Ok(())
        });

    /// `return %x : i32`
    ReturnOp = "ptr_func.return" as "func.return" [IsTerminatorInterface]
        { new(operands: many) } => |spec| spec
        .operands(&[OPERANDS])
        .format("attr-dict {$operands : type($operands)}?")
        .verifier(|ctx, op| {
            let parent = op.deref(ctx).get_parent_op(ctx);
            let function = parent.and_then(|parent| as_func(ctx, parent)).ok_or_else(|| error!("must be in a `func.func`"))?;
            function.check_return(ctx, &op.operands(ctx))
        });

    /// `%y = call @f(%x) : (i32) -> i32`
    CallOp = "ptr_func.call" as "func.call"
        { new(callee: Identifier, operands: many, types: types) -> results: many } => |spec| spec
        .operands(&[OPERANDS])
        .results(&[OpResult::many("results")])
        .props(&[CALLEE, ARG_ATTRS, RES_ATTRS])
        .format("$callee($operands) attr-dict : signature($operands)")
        .verifier(|ctx, op| check_call_facts(ctx, op, 0));

    /// `%f = constant @f : (i32) -> i32`
    ConstantOp = "ptr_func.constant" as "func.constant" { () -> result } => |spec| spec
        .results(&[OpResult::one("result", FUNCTION)])
        .props(&[VALUE])
        .format("attr-dict $value : type($result)");

    /// `%y = call_indirect %f(%x) : (i32) -> i32`
    CallIndirectOp = "ptr_func.call_indirect" as "func.call_indirect"
        { new(callee, operands: many, types: types) -> results: many } => |spec| spec
        .operands(&[Operand::one("callee", FUNCTION), OPERANDS])
        .results(&[OpResult::many("results")])
        .props(&[ARG_ATTRS, RES_ATTRS])
        .format("$callee($operands) attr-dict : type($callee)")
        .after_parse(|ctx, op| {
            if let (Some(&callee), []) = (op.operand_types(ctx).first(), op.result_types()) {
                op.results(&signature(ctx, callee).1);
            }
            Ok(())
        })
        .verifier(|ctx, op| {
            agree(ctx, signature(ctx, op.operand_type(ctx, 0)), call_signature(ctx, op, 1))?;
            check_call_facts(ctx, op, 1)
        });
}

attach! {
    FuncOp => FunctionLike {
        signature: |ctx, op| signature(ctx, FuncOp { op }.ty(ctx)),
        set_inputs: |ctx, op, inputs| TYPE.set(ctx, op, TypeAttr::new(FunctionType::get(ctx, inputs, signature(ctx, FuncOp { op }.ty(ctx)).1).into())),
        convention: |_, _| None,
    },
    FuncOp => AfterSplit(|ctx, op, inputs| {
        if ir::attribute(ctx, op, C_INTERFACE).is_some() {
            let whole = TypeAttr::new(FunctionType::get(ctx, inputs.to_vec(), Vec::new()).into());
            ir::edit_attributes(ctx, op, |all| all.insert(C_INTERFACE, whole));
        }
    }),
    CallOp => SymbolUser {
        symbol: CALLEE,
        check: |ctx, op, callee, target| {
            let (stated, actual) = (call_signature(ctx, op, 0), defined_signature(ctx, callee)?);
            if stated != actual {
                return Err(mismatch(ctx, stated, actual));
            }
            Function::of(ctx, callee).map_or(Ok(()), |callee| callee.check_callable(ctx, target))
        },
    },
    ConstantOp => SymbolUser { symbol: VALUE, check: |ctx, op, callee, _| agree(ctx, signature(ctx, op.result_type(ctx)), defined_signature(ctx, callee)?) },
    CallOp | CallIndirectOp => CallLike::SYMBOL_OR_OPERAND,
    CallOp => Expansion(|rewriter| split_arguments(rewriter, 0)),
    CallIndirectOp => Expansion(|rewriter| split_arguments(rewriter, 1)),
}

/// Whether a symbol's [`VISIBILITY`] is public.
pub fn is_public(ctx: &Context, op: Ptr<Operation>) -> bool {
    VISIBILITY.get::<StringAttr>(ctx, op).is_none_or(|word| word.as_str() == "public")
}

fn parse_func(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let visibility = VISIBILITIES.into_iter().find(|word| p.eat_keyword(word));
    op.set_some(p.ctx, &VISIBILITY, visibility.map(StringAttr::from));
    NAME.parse(p, op)?;
    let signature = p.signature()?;
    ensure!(!signature.is_variadic, "a `func.func` cannot be variadic");
    let ty = FunctionType::get(p.ctx, signature.inputs.clone(), signature.results.clone());
    op.set(p.ctx, &TYPE, TypeAttr::new(ty.into()));
    Function::parse_body(p, op, signature)
}

fn print_func(p: &mut Printer<'_>, op: Ptr<Operation>) {
    if let Some(visibility) = VISIBILITY.get::<StringAttr>(p.ctx, op) {
        p.text(" ").text(visibility.as_str());
    }
    let function = Function::of(p.ctx, op).expect("the model is attached above");
    function.print(p.prop(" ", &NAME, op), false, &[&NAME, &TYPE, &VISIBILITY]);
}

fn signature(ctx: &Context, ty: TypeHandle) -> Signature {
    ir::downcast::<FunctionType>(ctx, ty)
        .map(|ty| (ty.arg_types(), ty.res_types()))
        .unwrap_or_default()
}

/// The types of a call's arguments, which follow `skipped` other operands, and of its results.
fn call_signature(ctx: &Context, op: Ptr<Operation>, skipped: usize) -> Signature {
    (ir::types_of(ctx, &op.operands(ctx)[skipped..]), ir::types_of(ctx, &op.results(ctx)))
}

/// A `func.func`, or a function that an [`Expansion`] makes one, such as `builtin.func`.
fn as_func(ctx: &Context, op: Ptr<Operation>) -> Option<Function> {
    let is_func =
        Operation::is_op::<FuncOp>(op, ctx) || model::of_op::<Expansion>(ctx, op).is_some();
    Function::of(ctx, op).filter(|_| is_func)
}

fn defined_signature(ctx: &Context, op: Ptr<Operation>) -> Result<Signature> {
    let Some(function) = as_func(ctx, op) else { bail!("must refer to a `func.func`") };
    Ok((function.inputs(ctx), function.results(ctx)))
}

fn mismatch(ctx: &Context, stated: Signature, actual: Signature) -> Diagnostic {
    let [stated, actual] = [stated, actual]
        .map(|(inputs, results)| show(ctx, FunctionType::get(ctx, inputs, results).into()));
    error!("has the type {stated}, which does not match {actual}")
}

/// The type of a function value stays as it is when fat pointers are split, so it may be compared
/// with a split signature.
fn agree(ctx: &Context, value: Signature, other: Signature) -> Result<()> {
    let split = || {
        Parameter::split(ctx, &value.0, Vec::new()).is_ok_and(|split| {
            split.iter().map(|parameter| parameter.ty).eq(other.0.iter().copied())
        })
    };
    if value.1 == other.1 && (value.0 == other.0 || split()) {
        Ok(())
    } else {
        Err(mismatch(ctx, value, other))
    }
}

fn check_call_facts(ctx: &Context, op: Ptr<Operation>, skipped: usize) -> Result<()> {
    let (inputs, results) = call_signature(ctx, op, skipped);
    function::check_facts(ctx, op, &inputs, &results)
}

fn split_arguments(rewriter: &mut Rewriter<'_>, skipped: usize) -> Result<()> {
    let op = rewriter.op;
    let (types, _) = call_signature(rewriter.ctx, op, skipped);
    if !types.iter().any(|&ty| fat::is_fat(rewriter.ctx, ty)) {
        return Ok(());
    }
    let parameters =
        Parameter::split(rewriter.ctx, &types, function::argument_facts(rewriter.ctx, op))?;
    function::set_argument_facts(rewriter.ctx, op, parameters.into_iter().map(|one| one.facts));
    let arguments = op.operands(rewriter.ctx);
    types.iter().for_each(|_| _ = Operation::pop_operand(op, rewriter.ctx));
    for &argument in &arguments[skipped..] {
        for part in fat::parts(rewriter, argument)? {
            Operation::push_operand(op, rewriter.ctx, part);
        }
    }
    Ok(())
}

impl FuncOp {
    /// A private declaration. [`define`](Self::define) gives it a body.
    pub fn new(
        ctx: &mut Context,
        name: Identifier,
        inputs: Vec<TypeHandle>,
        results: Vec<TypeHandle>,
    ) -> Self {
        let ty = TypeAttr::new(FunctionType::get(ctx, inputs, results).into());
        OpBuilder::new::<Self>()
            .set(ctx, &NAME, IdentifierAttr::new(name))
            .set(ctx, &TYPE, ty)
            .set(ctx, &VISIBILITY, StringAttr::from("private"))
            .build_as(ctx)
    }

    /// Makes a declaration a public definition, and gives its empty entry block.
    pub fn define(self, ctx: &mut Context) -> Ptr<BasicBlock> {
        let entry = BasicBlock::new(ctx, None, signature(ctx, self.ty(ctx)).0);
        let region = self.op.deref(ctx).get_region(0);
        entry.insert_at_back(region, ctx);
        VISIBILITY.clear(ctx, self.op);
        entry
    }

    /// Sets the linkage that it is lowered with.
    pub fn with_linkage(self, ctx: &Context, linkage: Linkage) -> Self {
        let attr = VerbatimAttr::new(LINKAGE, linkage.keyword());
        ir::edit_attributes(ctx, self.op, |all| all.insert(LINKAGE, attr));
        self
    }

    /// Its function type.
    pub fn ty(self, ctx: &Context) -> TypeHandle {
        TYPE.get::<TypeAttr>(ctx, self.op).expect("a verified function has its type").into()
    }
}

impl ConstantOp {
    /// The function `name`, as a value of its type `ty`.
    pub fn new(ctx: &mut Context, name: Identifier, ty: TypeHandle) -> Self {
        let name = IdentifierAttr::new(name);
        OpBuilder::new::<Self>().results(&[ty]).set(ctx, &VALUE, name).build_as(ctx)
    }

    /// The function that it stands for.
    pub fn function(self, ctx: &Context) -> Identifier {
        VALUE.get::<IdentifierAttr>(ctx, self.op).expect("a verified constant has its value").into()
    }
}
