//! Functions, their variables, calls and returns.

use pliron::builtin::op_interfaces::{
    IsTerminatorInterface, IsolatedFromAboveInterface, SymbolOpInterface,
};
use pliron::builtin::type_interfaces::FunctionTypeInterface;
use pliron::builtin::types::FunctionType;
use pliron_ptr::effects::SymbolUser;
use pliron_ptr::function::{self, ARG_ATTRS, FunctionLike, Parameter, RES_ATTRS};
use pliron_ptr::symbols::CallLike;
use pliron_ptr_std::func::NAME;
use pliron_ptr_syntax::print::show_all;
use pliron_ptr_syntax::spec::{Operand, codec};
use tracel_rspirv::spirv::StorageClass;

use super::attrs::{Linkage, StorageClassAttr};
use super::decoration::{self, check_aliasing};
use super::shapes::{ANY, POINTER};
use super::types::{Kind, PointerType};
use super::words::{self, Marked, Word};
use crate::prelude::*;

const TYPE: Prop = Prop::field("function_type", key!("ptr_function_type"), &codec::TYPE).required();
pub(crate) const CONTROL: Prop = Prop::field(
    "function_control",
    key!("ptr_control"),
    &Marked("\"", words::FUNCTION_CONTROL, "\""),
)
.required();
pub(crate) const LINKAGE: Prop = Prop::field(
    "linkage_attributes",
    key!("ptr_linkage"),
    &codec::Plain(|attr| attr.is::<Linkage>()),
);
pub(crate) const CALLEE: Prop =
    Prop::field("callee", key!("ptr_symbol"), &codec::SYMBOL).required();
/// Only MLIR's generic form has it, since the type says the same.
const CLASS: Prop = Prop::field("storage_class", key!("ptr_class"), &codec::ANY);

define_ops! {
    /// `spirv.func`. Its parameters' decorations are their attribute `spirv.decoration`.
    FuncOp = "ptr_spirv.func" as "spirv.func" [SymbolOpInterface, IsolatedFromAboveInterface] => |spec| spec
        .props(&[NAME, TYPE, CONTROL, LINKAGE, ARG_ATTRS, RES_ATTRS])
        .regions(1)
        .custom(parse_func, print_func)
        .verifier(verify_func);

    /// `spirv.Variable`
    VariableOp = "ptr_spirv.Variable" as "spirv.Variable" => |spec| spec
        .operands(&[Operand::optional("initializer", ANY)])
        .results(&[OpResult::one("pointer", POINTER)])
        .props(&[CLASS])
        .format("{init($initializer)}? attr-dict : type($pointer)")
        .after_parse(|_, op| Ok(_ = op.fields().0.remove(key!("ptr_class"))))
        .export(|_, _, generic| generic.insert(CLASS.name(), StorageClassAttr(StorageClass::Function)))
        .verifier(verify_variable);

    /// `spirv.FunctionCall`
    CallOp = "ptr_spirv.FunctionCall" as "spirv.FunctionCall" => |spec| spec
        .operands(&[Operand::many("arguments", ANY)])
        .results(&[OpResult::many("result")])
        .props(&[CALLEE])
        .format("$callee($arguments) attr-dict : signature($arguments)");

    /// `spirv.Return`
    ReturnOp = "ptr_spirv.Return" as "spirv.Return" [IsTerminatorInterface] => |spec| spec.format("attr-dict").verifier(verify_return);

    /// `spirv.ReturnValue`
    ReturnValueOp = "ptr_spirv.ReturnValue" as "spirv.ReturnValue" [IsTerminatorInterface] => |spec| spec
        .operands(&[Operand::one("value", ANY)]).format("$value attr-dict : type($value)").verifier(verify_return);

    /// `spirv.Unreachable`
    UnreachableOp = "ptr_spirv.Unreachable" as "spirv.Unreachable" [IsTerminatorInterface] => |spec| spec.format("attr-dict");
}

attach! {
    FuncOp => FunctionLike {
        signature,
        set_inputs: |ctx, op, inputs| TYPE.set(ctx, op, function_type(ctx, inputs, signature(ctx, op).1)),
        convention: |_, _| None,
    },
    CallOp => CallLike::SYMBOL_OR_OPERAND,
    CallOp => SymbolUser {
        symbol: CALLEE,
        check: |ctx, op, callee, _| {
            ensure!(Operation::is_op::<FuncOp>(callee, ctx), "must refer to a `spirv.func`");
            let (inputs, results) = signature(ctx, callee);
            let fits = ir::types_of(ctx, &op.operands(ctx)) == inputs && ir::types_of(ctx, &op.results(ctx)) == results;
            ensure!(fits, "must have its callee's type, ({}) -> ({})", show_all(ctx, &inputs), show_all(ctx, &results));
            Ok(())
        },
    },
}

fn function_type(ctx: &Context, inputs: Vec<TypeHandle>, results: Vec<TypeHandle>) -> TypeAttr {
    TypeAttr::new(FunctionType::get(ctx, inputs, results).into())
}

fn stated_signature(
    ctx: &Context,
    op: Ptr<Operation>,
) -> Option<(Vec<TypeHandle>, Vec<TypeHandle>)> {
    let ty = ir::downcast::<FunctionType>(ctx, TYPE.get::<TypeAttr>(ctx, op)?.into())?;
    Some((ty.arg_types(), ty.res_types()))
}

fn signature(ctx: &Context, op: Ptr<Operation>) -> (Vec<TypeHandle>, Vec<TypeHandle>) {
    stated_signature(ctx, op).unwrap_or_default()
}

impl FuncOp {
    /// A function with an empty region.
    pub(crate) fn declare(
        ctx: &mut Context,
        name: Identifier,
        inputs: Vec<TypeHandle>,
        result: Option<TypeHandle>,
    ) -> Ptr<Operation> {
        OpBuilder::new::<Self>()
            .set(ctx, &NAME, pliron::builtin::attributes::IdentifierAttr::new(name))
            .set(ctx, &TYPE, function_type(ctx, inputs, result.into_iter().collect()))
            .set(ctx, &CONTROL, Word(0))
            .build(ctx)
    }

    pub(crate) fn function(ctx: &Context, op: Ptr<Operation>) -> Function {
        Function::of(ctx, op).expect("the op is a function")
    }
}

fn parse_func(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    NAME.parse(p, op)?;
    let signature = p.signature()?;
    ensure!(!signature.is_variadic, "a `spirv.func` cannot be variadic");
    op.set(p.ctx, &TYPE, function_type(p.ctx, signature.inputs.clone(), signature.results.clone()));
    CONTROL.parse(p, op)?;
    Function::parse_body(p, op, signature)
}

fn print_func(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, (inputs, results)) = (p.ctx, signature(p.ctx, op));
    let [of_inputs, of_results] =
        [ARG_ATTRS, RES_ATTRS].map(|prop| function::dictionaries(ctx, op, &prop));
    p.prop(" ", &NAME, op).signature(
        op.entry(ctx, 0),
        (&inputs, &of_inputs),
        false,
        (&results, &of_results),
    );
    p.prop(" ", &CONTROL, op)
        .attr_dict_with_keyword(op, &[&NAME, &TYPE, &CONTROL, &ARG_ATTRS, &RES_ATTRS]);
    if op.entry(ctx, 0).is_some() {
        p.text(" ").body(op, 0);
    }
}

fn verify_func(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let Some((inputs, results)) = stated_signature(ctx, op) else {
        bail!("must have a function type")
    };
    words::check_control(ctx, op, &CONTROL)?;
    ensure!(results.len() <= 1, "cannot have more than one result");
    if let Some(&foreign) = inputs.iter().chain(&results).find(|&&ty| Kind::of(ctx, ty).is_none()) {
        bail!("takes or gives {}, which is no SPIR-V type", show(ctx, foreign));
    }
    for (position, Parameter { ty, facts, .. }) in
        FuncOp::function(ctx, op).parameters(ctx).into_iter().enumerate()
    {
        let checked =
            decoration::of_argument(&facts).and_then(|stated| check_aliasing(ctx, ty, &stated));
        checked.map_err(|problem| problem.about(format_args!("argument #{position}")))?;
    }
    Ok(())
}

fn verify_variable(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let ty = op.result_type(ctx);
    let pointer =
        PointerType::of(ctx, ty).filter(|pointer| pointer.class == StorageClass::Function);
    let pointer = pointer.ok_or_else(|| {
        error!("must be in the storage class Function").with_help("use a `spirv.GlobalVariable`")
    })?;
    let fits =
        ir::types_of(ctx, &op.operands(ctx)).iter().all(|&initial| initial == pointer.pointee);
    ensure!(fits, "must start as a value of type {}", show(ctx, pointer.pointee));
    check_aliasing(ctx, ty, &decoration::of_op(ctx, op)?)
}

fn verify_return(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let mut around = std::iter::successors(Some(op), |op| op.deref(ctx).get_parent_op(ctx));
    let Some(function) = around.find(|&op| Operation::is_op::<FuncOp>(op, ctx)) else {
        bail!("must be in a `spirv.func`")
    };
    FuncOp::function(ctx, function).check_return(ctx, &op.operands(ctx))
}
