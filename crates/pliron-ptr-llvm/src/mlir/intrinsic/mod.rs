//! `llvm.intr.*`, `nvvm.*` and `rocdl.*`: one op, and a row for each name that it may have.

mod assume;
mod call;
mod gpu;
mod property;
mod signature;
mod table;

use std::sync::LazyLock;

pub(super) use call::expand;
use pliron_ptr::effects::TargetRule;
use pliron_ptr::flow::{Flow, NoSync, Returns, Retyped, Role};
use pliron_ptr::function::{ARG_ATTRS, RES_ATTRS};
use pliron_ptr_std::bounds::{Assumes, Footprint, ThreadLocal};
use pliron_ptr_std::range::Computes;
use pliron_ptr_syntax::builtin::bool_type;
use pliron_ptr_syntax::spec::{Family, Operand};
use signature::Term;

use crate::ir::LlvmOp;
use crate::ir::types::VALUE;
use crate::prelude::*;

define_ops! {
    /// An op that MLIR has for an intrinsic.
    IntrinsicOp = "ptr_llvm.intrinsic" as "llvm.intr" => |spec| spec
        .in_family()
        .verifier(|_, _| Err(error!("must name an intrinsic that is known")));
}

attach! {
    IntrinsicOp => Family(|| MEMBERS.iter().map(|(name, member)| member.row.spec(name)).collect()),
    IntrinsicOp => Flow(|ctx, op| {
        let member = Member::of(ctx, op);
        match (member.row.role)(ctx, op) {
            Role::Call => crate::analysis::intrinsic::role_by_name(ctx, op, &member.llvm_name()),
            role => role,
        }
    }),
    IntrinsicOp => Returns(|ctx, op| crate::analysis::intrinsic::returns(&Member::of(ctx, op).llvm_name())),
    IntrinsicOp => NoSync(|ctx, op| crate::analysis::sync::is_no_sync(&Member::of(ctx, op).llvm_name())),
    IntrinsicOp => Computes(|ctx, op| crate::analysis::range::of_intrinsic(OpSpec::of(ctx, op).map_or("", |spec| spec.name()))),
    IntrinsicOp => ThreadLocal(|ctx, op| crate::analysis::bounds::is_thread_local(&Member::of(ctx, op).llvm_name())),
    IntrinsicOp => Footprint::Lanes,
    IntrinsicOp => Assumes(|r| ir::edit_attributes(r.ctx, r.op, |all| {
        for name in ["is_int_min_poison", "is_zero_poison"] {
            if all.contains(name) {
                all.insert(name, integer_attr(r.ctx, bool_type(r.ctx), 0));
            }
        }
    })),
    IntrinsicOp => LlvmOp,
    IntrinsicOp => TargetRule(pliron_ptr::verify::check_reach),
    IntrinsicOp => Retyped(|ctx, op| crate::analysis::forget_null_facts(ctx, op)),
}

/// Rows whose names start alike.
pub(super) struct Table {
    pub(super) mlir: &'static str,
    pub(super) llvm: &'static str,
    /// The only vendor that has them.
    vendor: Option<&'static str>,
    pub(super) rows: &'static [Row],
}

pub(super) static TABLES: [&Table; 3] = [&table::GENERAL, &gpu::NVVM, &gpu::ROCDL];

/// Ops that differ only in their names.
#[derive(Clone, Copy)]
pub(super) struct Row {
    /// Between spaces. Where LLVM's name differs, it follows after `=`.
    names: &'static str,
    /// Nothing, one value, or the fields of a struct.
    result: &'static [Term],
    /// The arguments of the call.
    arguments: &'static [Term],
    /// The custom form, if there is one. The operands are all `$operands`, or `$a`, `$b` and so on.
    format: Option<&'static str>,
    /// The properties that are no arguments.
    props: &'static [Prop],
    role: fn(&Context, Ptr<Operation>) -> Role,
    /// Makes the call, and what else the op stands for.
    emit: fn(&mut call::Call<'_, '_>) -> Result<call::Made>,
}

/// The usual custom form.
const CALL_FORM: &str = "($operands) attr-dict : signature($operands)";

/// A row with only the generic form.
const fn row(names: &'static str, result: &'static [Term], arguments: &'static [Term]) -> Row {
    let emit = call::plain;
    Row { names, result, arguments, format: None, props: &[], role: |_, _| Role::Call, emit }
}

impl Row {
    const fn format(self, format: &'static str) -> Self {
        Self { format: Some(format), ..self }
    }

    const fn props(self, props: &'static [Prop]) -> Self {
        Self { props, ..self }
    }

    const fn role(self, role: fn(&Context, Ptr<Operation>) -> Role) -> Self {
        Self { role, ..self }
    }

    const fn emit(self, emit: fn(&mut call::Call<'_, '_>) -> Result<call::Made>) -> Self {
        Self { emit, ..self }
    }

    /// MLIR's name and LLVM's for each op, without the table's prefixes.
    pub(super) fn names(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.names.split_whitespace().map(|name| name.split_once('=').unwrap_or((name, name)))
    }

    fn has_one_group(&self) -> bool {
        self.format.is_none_or(|format| format.contains("$operands"))
    }

    fn spec(&self, name: &'static str) -> OpSpec {
        let terms = self.operand_terms();
        let group = |(term, name): (&Term, _)| match term {
            Term::Maybe(_) => Operand::optional(name, VALUE),
            _ => Operand::one(name, VALUE),
        };
        let operands: Vec<_> = if self.has_one_group() {
            vec![Operand::many("operands", VALUE)]
        } else {
            terms.zip(["a", "b", "c", "d", "e", "f"]).map(group).collect()
        };
        let states_type = |text: &str| text.contains("$result") || text.contains("signature");
        let result = match self.result {
            [] => None,
            [Term::Maybe(_)] => Some(OpResult::many("result")),
            _ if self.format.is_none_or(states_type) => Some(OpResult::one("result", VALUE)),
            _ => Some(OpResult::inferred("result", signature::implied_result)),
        };
        let held = self.arguments.iter().filter_map(Term::prop).copied();
        let props = held.chain(self.props.iter().copied()).chain([ARG_ATTRS, RES_ATTRS]);
        let spec = OpSpec::new::<IntrinsicOp>(name)
            .in_family()
            .operands(&operands)
            .results(result.as_slice())
            .props(props.collect::<Vec<_>>().leak())
            .verifier(signature::verify);
        self.format.map_or(spec, |format| spec.format(format))
    }
}

/// One name of a row.
struct Member {
    table: &'static Table,
    row: &'static Row,
    llvm: &'static str,
}

static MEMBERS: LazyLock<FxHashMap<String, Member>> = LazyLock::new(|| {
    let rows = TABLES.iter().flat_map(|&table| table.rows.iter().map(move |row| (table, row)));
    let members = rows.flat_map(|(table, row)| {
        row.names()
            .map(move |(mlir, llvm)| ([table.mlir, mlir].concat(), Member { table, row, llvm }))
    });
    members.collect()
});

impl Member {
    /// That of an op which has passed its checks, or is being checked as a member.
    fn of(ctx: &Context, op: Ptr<Operation>) -> &'static Self {
        &MEMBERS[OpSpec::of(ctx, op).expect("the op has a spec").name()]
    }

    /// The intrinsic's name, without the suffixes for types.
    fn llvm_name(&self) -> String {
        [self.table.llvm, self.llvm].concat()
    }
}
