//! LLVM's `#dbg_` records as ops, and the verifier's rule for the nodes that any op refers to.

use std::cell::LazyCell;

use pliron_ptr::effects::DebugOnly;
use pliron_ptr::flow::{Flow, Role};
use pliron_ptr::symbols::SymbolTable;
use pliron_ptr::verify::LinkRule;
use pliron_ptr_syntax::builtin::unsigned_value;
use pliron_ptr_syntax::spec::codec::{self, Plain};
use pliron_ptr_syntax::spec::{Operand, rule};

use super::link::Definitions;
use crate::metadata::{Kind, Node, NodeAttr, Store, verify_with};
use crate::prelude::*;

const NODE: Plain = Plain(|attr| attr.is::<NodeAttr>());
const VARIABLE: Prop = Prop::named("varInfo", &NODE).required();
const EXPRESSION: Prop = Prop::named("locationExpr", &NODE);
const LABEL: Prop = Prop::named("label", &NODE).required();
const KIND: Prop = Prop::named("kind", &codec::STRING).required();
/// An element for each argument: a node, `unit` for a value, or the length of a list of values.
const ARGUMENTS: Prop = Prop::named("arguments", &Plain(|attr| attr.is::<VecAttr>())).required();

const fn of_variable(spec: OpSpec) -> OpSpec {
    spec.operands(&[Operand::one("value", rule::ANY)])
        .props(&[VARIABLE, EXPRESSION])
        .custom(parse_variable, print_variable)
        .verifier(verify)
}

define_ops! {
    /// `llvm.intr.dbg.value #variable = %value : i32`: a variable has this value from here on.
    DbgValueOp = "ptr_llvm.dbg_value" as "llvm.intr.dbg.value" => |spec| of_variable(spec);

    /// `llvm.intr.dbg.declare #variable = %address : !llvm.ptr`: a variable lives at this address.
    DbgDeclareOp = "ptr_llvm.dbg_declare" as "llvm.intr.dbg.declare" => |spec| of_variable(spec);

    /// `llvm.intr.dbg.label #label`: a label of the source stands here.
    DbgLabelOp = "ptr_llvm.dbg_label" as "llvm.intr.dbg.label" => |spec| spec
        .props(&[LABEL])
        .custom(
            |p, op| {
                let label = p.stripped_attribute(Kind::Label.mlir_name())?;
                op.set(p.ctx, &LABEL, label);
                p.attr_dict(op)
            },
            |p, op| _ = p.prop(" ", &LABEL, op).attr_dict(op, &[&LABEL]),
        )
        .verifier(verify);

    /// `ptr.dbg.record value([%a : i32, %b : i32], #variable, #expression)`: a record that MLIR
    /// has no op for, with LLVM's arguments.
    DbgRecordOp = "ptr_llvm.dbg_record" as "ptr.dbg.record" => |spec| spec
        .operands(&[Operand::many("values", rule::ANY)])
        .props(&[KIND, ARGUMENTS])
        .custom(parse_record, print_record)
        .verifier(verify);
}

attach! {
    DbgValueOp | DbgDeclareOp | DbgLabelOp | DbgRecordOp => DebugOnly,
    DbgValueOp | DbgDeclareOp | DbgLabelOp | DbgRecordOp => Flow(|_, _| Role::Marker),
}

attach!(NodeAttr => LinkRule(|ctx, module, env| {
    let symbols = || SymbolTable::of(ctx, module.get_operation());
    let definitions = LazyCell::new(|| Definitions::new(ctx, env, symbols()));
    let constant = |value: &dyn Attribute| definitions.check_constant(value, None);
    let target = Some(&env.target).filter(|target| target.triple().is_some());
    let is_part = env.require_whole_module().is_err();
    Vec::from_iter(verify_with(ctx, module, target, is_part, &constant).err())
}));

/// Which record it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordKind {
    /// `#dbg_value(value, variable, expression)`
    Value,
    /// `#dbg_declare(address, variable, expression)`
    Declare,
    /// `#dbg_declare_value(value, variable, expression)`
    DeclareValue,
    /// `#dbg_assign(value, variable, expression, id, address, expression)`
    Assign,
    /// `#dbg_label(label)`
    Label,
}

impl RecordKind {
    pub(crate) fn name(self) -> &'static str {
        ["value", "declare", "declare_value", "assign", "label"][self as usize]
    }

    pub(crate) fn called(name: &str) -> Option<Self> {
        let all = [Self::Value, Self::Declare, Self::DeclareValue, Self::Assign, Self::Label];
        all.into_iter().find(|kind| kind.name() == name)
    }

    /// The node that each argument is. An empty tuple stands for a value that is gone.
    fn parameters(self) -> &'static [Kind] {
        use Kind::{AssignId, Expression, Label, LocalVariable, Tuple};
        match self {
            Self::Label => &[Label],
            Self::Assign => &[Tuple, LocalVariable, Expression, AssignId, Tuple, Expression],
            _ => &[Tuple, LocalVariable, Expression],
        }
    }
}

/// An argument of a [`Record`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// A value.
    Value(Value),
    /// `!DIArgList(...)`: the values that an expression combines.
    List(Vec<Value>),
    /// A node.
    Node(Node),
}

/// A debug record, but for its location, which is its op's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Which record it is.
    pub kind: RecordKind,
    /// Its arguments, as [`RecordKind`] lists them.
    pub arguments: Vec<Argument>,
}

impl Record {
    /// The record that `op` is, if it is one and well formed.
    pub fn of(ctx: &Context, op: Ptr<Operation>) -> Option<Self> {
        let node = |prop: &Prop| prop.get(ctx, op).map(|NodeAttr(node)| Argument::Node(node));
        let mut values = op.operands(ctx).into_iter();
        let kind = if Operation::is_op::<DbgValueOp>(op, ctx) {
            RecordKind::Value
        } else if Operation::is_op::<DbgDeclareOp>(op, ctx) {
            RecordKind::Declare
        } else if Operation::is_op::<DbgLabelOp>(op, ctx) {
            return Some(Self { kind: RecordKind::Label, arguments: vec![node(&LABEL)?] });
        } else {
            Operation::get_op::<DbgRecordOp>(op, ctx)?;
            let kind = RecordKind::called(KIND.get::<StringAttr>(ctx, op)?.as_str())?;
            let argument = |slot: AttrObj| match NodeAttr::node_of(&*slot) {
                Some(node) => Some(Argument::Node(node)),
                None if slot.is::<UnitAttr>() => values.next().map(Argument::Value),
                None => (0..unsigned_value::<usize>(ctx, &*slot)?)
                    .map(|_| values.next())
                    .collect::<Option<_>>()
                    .map(Argument::List),
            };
            let VecAttr(slots) = ARGUMENTS.get(ctx, op)?;
            let arguments = slots.into_iter().map(argument).collect::<Option<_>>()?;
            return values.next().is_none().then_some(Self { kind, arguments });
        };
        let empty = || Argument::Node(Store::of_mut(ctx).unique(Kind::Expression, &[]));
        let (value, expression) = (values.next()?, node(&EXPRESSION).unwrap_or_else(empty));
        Some(Self { kind, arguments: vec![Argument::Value(value), node(&VARIABLE)?, expression] })
    }

    /// Builds the record's op, outside any block: MLIR's if it has one, or else a [`DbgRecordOp`].
    pub fn build(&self, ctx: &mut Context) -> Ptr<Operation> {
        use Argument::{Node, Value};
        let mut op;
        match (self.kind, &self.arguments[..]) {
            (RecordKind::Label, &[Node(label)]) => {
                op = OpBuilder::new::<DbgLabelOp>();
                op.set(ctx, &LABEL, NodeAttr(label));
            }
            (
                RecordKind::Value | RecordKind::Declare,
                &[Value(value), Node(variable), Node(how)],
            ) => {
                op = match self.kind {
                    RecordKind::Value => OpBuilder::new::<DbgValueOp>(),
                    _ => OpBuilder::new::<DbgDeclareOp>(),
                };
                let how = Some(NodeAttr(how)).filter(|how| !is_empty_expression(ctx, how.0));
                op.operands(&[value]).set(ctx, &VARIABLE, NodeAttr(variable));
                op.set_some(ctx, &EXPRESSION, how);
            }
            _ => {
                op = OpBuilder::new::<DbgRecordOp>();
                self.fill(ctx, &mut op);
            }
        }
        op.build(ctx)
    }

    fn fill(&self, ctx: &Context, op: &mut OpBuilder) {
        let mut values = Vec::new();
        let slots = self.arguments.iter().map(|argument| match argument {
            Argument::Node(node) => NodeAttr(*node).into(),
            Argument::Value(value) => {
                values.push(*value);
                UnitAttr.into()
            }
            Argument::List(list) => {
                values.extend(list);
                integer_attr(ctx, integer_type(ctx, 64), list.len() as i128)
            }
        });
        op.set(ctx, &ARGUMENTS, VecAttr(slots.collect())).group(&values);
        op.set(ctx, &KIND, StringAttr::new(self.kind.name().into()));
    }
}

fn is_empty_expression(ctx: &Context, node: Node) -> bool {
    let store = Store::of(ctx);
    store.kind(node) == Some(Kind::Expression) && store.operands(node).is_empty()
}

fn verify(ctx: &Context, op: Ptr<Operation>) -> Result<()> {
    let record = Record::of(ctx, op);
    let Record { kind, arguments } =
        record.ok_or_else(|| error!("has an unknown `kind`, or `arguments` that do not fit"))?;
    let (parameters, store) = (kind.parameters(), Store::of(ctx));
    ensure!(arguments.len() == parameters.len(), "must have {} arguments", parameters.len());
    for (argument, &wanted) in arguments.iter().zip(parameters) {
        match *argument {
            Argument::Node(node) if store.kind(node).is_none_or(|found| found == wanted) => {}
            Argument::Node(node) => {
                let wanted = if wanted == Kind::Tuple { "value" } else { wanted.name() };
                bail!("needs a {wanted}, but has {}", store.describe(node))
            }
            _ => ensure!(wanted == Kind::Tuple, "needs a {wanted}, but has a value"),
        }
    }
    Ok(())
}

fn typed_value(p: &mut Parser<'_>) -> Result<Value> {
    let operand = p.operand()?;
    let ty = p.expect(":").and_then(|()| p.ty())?;
    p.typed_as(operand, ty)
}

fn parse_variable(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let variable = p.attribute()?;
    let expression = if p.at("=") { None } else { Some(p.attribute()?) };
    let value = p.expect("=").and_then(|()| typed_value(p))?;
    op.operands(&[value]).set(p.ctx, &VARIABLE, variable).set_some(p.ctx, &EXPRESSION, expression);
    p.attr_dict(op)
}

fn print_variable(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let (ctx, p) = (p.ctx, p.prop(" ", &VARIABLE, op));
    if EXPRESSION.get(ctx, op).is_some_and(|NodeAttr(node)| !is_empty_expression(ctx, node)) {
        p.prop(" ", &EXPRESSION, op);
    }
    p.text(" = ").operands_with_types(&op.operands(ctx)).attr_dict(op, &[&VARIABLE, &EXPRESSION]);
}

fn parse_record(p: &mut Parser<'_>, op: &mut OpBuilder) -> Result<()> {
    let kind = p.eat_word_with(RecordKind::called).ok_or_else(|| p.expected("a kind of record"))?;
    let arguments = p.list("(", ")", |p| match p.peek() {
        b'%' => typed_value(p).map(Argument::Value),
        b'[' => p.list("[", "]", typed_value).map(Argument::List),
        _ => {
            let (start, attr) = (p.offset(), p.attribute()?);
            let node = NodeAttr::node_of(&*attr).map(Argument::Node);
            node.ok_or_else(|| p.error_at(start, "expected a value or a metadata node"))
        }
    })?;
    Record { kind, arguments }.fill(p.ctx, op);
    p.attr_dict(op)
}

fn print_record(p: &mut Printer<'_>, op: Ptr<Operation>) {
    let Record { kind, arguments } = Record::of(p.ctx, op).expect("the op was verified");
    p.text(" ").text(kind.name()).text("(").separated(arguments, |p, argument| match argument {
        Argument::Value(value) => p.operands_with_types(&[value]),
        Argument::Node(node) => p.attribute(&NodeAttr(node)),
        Argument::List(values) => {
            p.text("[").separated(values, |p, value| p.operands_with_types(&[value])).text("]")
        }
    });
    p.text(")").attr_dict(op, &[&KIND, &ARGUMENTS]);
}
