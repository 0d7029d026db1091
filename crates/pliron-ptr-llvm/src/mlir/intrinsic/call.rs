//! From an op to the call that it stands for.

use pliron_llvm::attributes::FastmathFlagsAttr;
use pliron_llvm::ops::{ConstantOp, PoisonOp};
use pliron_ptr::dialect::Alignment;
use pliron_ptr::function::{
    ArgFacts, RES_ATTRS, argument_facts, dictionaries, dictionary_list, set_argument_facts,
};
use pliron_ptr_syntax::builtin::constant_type;

use super::property::{FAST_MATH, RANGE, number};
use super::signature::Term;
use super::{IntrinsicOp, Member};
use crate::ir::call::INTRINSIC_FAST_MATH;
use crate::ir::constant::CONSTANT;
use crate::ir::opaque::{METADATA_VALUE, MetadataOp, MetadataType};
use crate::ir::types::{space_of, void};
use crate::lower::Lowerer;
use crate::metadata;
use crate::prelude::*;

/// A call that is about to be made.
pub(super) struct Call<'l, 'a> {
    pub(super) l: &'l mut Lowerer<'a>,
    /// Without the types at its end.
    pub(super) name: String,
    pub(super) overloads: Vec<TypeHandle>,
    /// Nothing stands for an operand that the op leaves out, and that the call then has not either.
    pub(super) arguments: Vec<Option<Value>>,
    facts: Vec<ArgFacts>,
    pub(super) result: TypeHandle,
}

/// The call, and the value for the op's result if that is not the call's.
pub(super) type Made = (Ptr<Operation>, Option<Value>);

/// Replaces `op`, if it is an intrinsic's.
pub(crate) fn expand(ctx: &mut Context, op: Ptr<Operation>, env: &Env) -> Result<()> {
    if !Operation::is_op::<IntrinsicOp>(op, ctx) {
        return Ok(());
    }
    Lowerer::at(ctx, env, op, replace).map_err(|problem| op.blame(ctx, problem))
}

fn replace(l: &mut Lowerer<'_>) -> Result<()> {
    let (op, target) = (l.op, &l.env.target);
    let member = Member::of(l.ctx, op);
    let suits = member.table.vendor.is_none_or(|vendor| target.takes_dialect_of(vendor));
    ensure!(suits, "has no meaning on {target}");
    let spec = OpSpec::of(l.ctx, op).expect("a member has a spec");
    let (made, value) = (member.row.emit)(&mut Call::new(l, member)?)?;
    let ctx = &*l.ctx;
    if let Some(flags) = FAST_MATH.get::<FastmathFlagsAttr>(ctx, op) {
        INTRINSIC_FAST_MATH.set(ctx, made, flags);
    }
    let mut results = dictionaries(ctx, op, &RES_ATTRS);
    if let Some(range) = RANGE.get_any(ctx, op) {
        results.resize(1, <_>::default());
        results[0].insert("llvm.range", range);
    }
    if let Some(list) = dictionary_list(results) {
        RES_ATTRS.set(ctx, made, list);
    }
    ir::edit_attributes(ctx, op, |all| all.retain(|name| !spec.has_prop(name)));
    l.move_attributes_to(made);
    let value = value.unwrap_or_else(|| made.result(l.ctx));
    l.replace(&[value])
}

/// The value for an argument that the op holds as a property.
fn held(l: &mut Lowerer<'_>, term: &Term) -> Result<Option<Value>> {
    let ctx = &*l.ctx;
    let Some(value) = term.prop().and_then(|prop| prop.get_any(ctx, l.op)) else { return Ok(None) };
    let mut op;
    if let Term::Metadata(_, convert) = term {
        op = OpBuilder::new::<MetadataOp>();
        op.results(&[MetadataType::get(ctx).into()]).set(
            ctx,
            &METADATA_VALUE,
            convert(ctx, &*value)?,
        );
    } else {
        op = OpBuilder::new::<ConstantOp>();
        op.results(constant_type(ctx, &*value).as_slice()).set(ctx, &CONSTANT, value);
    }
    Ok(Some(l.build_value(&mut op)))
}

impl<'l, 'a> Call<'l, 'a> {
    fn new(l: &'l mut Lowerer<'a>, Member { table, row, llvm }: &Member) -> Result<Self> {
        let (op, mut arguments, mut facts) = (l.op, Vec::new(), Vec::new());
        let mut operands = row.operands(l.ctx, op).into_iter();
        let mut stated = argument_facts(l.ctx, op).into_iter();
        for term in row.arguments {
            let operand = term.is_operand().then(|| operands.next()?).flatten();
            facts.push(operand.and_then(|_| stated.next()).unwrap_or_default());
            arguments.push(operand.or(held(l, term)?));
        }
        let result = op.deref(l.ctx).result_types().next().unwrap_or_else(|| void(l.ctx));
        let (name, overloads) = ([table.llvm, llvm].concat(), row.own_types(l.ctx, op));
        Ok(Self { l, name, overloads, arguments, facts, result })
    }

    /// The type of an argument that is not left out.
    pub(super) fn argument_type(&self, position: usize) -> TypeHandle {
        self.arguments[position].expect("the operand is required").get_type(self.l.ctx)
    }

    pub(super) fn word(&mut self, number: i128) -> Result<Value> {
        self.l.integer(integer_type(self.l.ctx, 32), number)
    }

    /// Gives an argument that is left out an `i32`.
    pub(super) fn or_else(&mut self, position: usize, number: i128) -> Result<()> {
        if self.arguments[position].is_none() {
            self.arguments[position] = Some(self.word(number)?);
        }
        Ok(())
    }

    /// Whether the op has the flag `name`.
    pub(super) fn is(&self, name: &str) -> bool {
        let (ctx, op) = (&*self.l.ctx, self.l.op);
        let value = ir::attribute(ctx, op, name);
        value.is_some_and(|value| {
            constant_type(ctx, &**value).is_none() || number(ctx, op, name) != 0
        })
    }

    /// Says of the first argument that is an address that it has this alignment, unless that is 0.
    fn align(&mut self, bytes: u64) -> Result<()> {
        let ctx = &*self.l.ctx;
        let is_address = |value: &Option<Value>| {
            value.is_some_and(|value| space_of(ctx, value.get_type(ctx)).is_some())
        };
        // What a scatter or store writes may be addresses too, and comes first.
        let skipped = usize::from(self.result == void(ctx));
        let position =
            skipped + self.arguments[skipped..].iter().take_while(|one| !is_address(one)).count();
        if bytes != 0 {
            let alignment = Alignment::new(bytes)
                .ok_or_else(|| error!("needs an alignment that is a power of two"))?;
            self.facts[position].set_alignment(ctx, alignment);
        }
        Ok(())
    }

    pub(super) fn make(&mut self) -> Ptr<Operation> {
        let arguments: Vec<_> = self.arguments.iter().flatten().copied().collect();
        let call = self.l.intrinsic(&self.name, &self.overloads, &arguments, self.result);
        let facts = self.facts.drain(..).chain(std::iter::repeat_with(ArgFacts::default));
        let facts = facts.zip(&self.arguments).filter(|(_, value)| value.is_some());
        set_argument_facts(self.l.ctx, call, facts.map(|(facts, _)| facts));
        call
    }
}

pub(super) fn plain(call: &mut Call<'_, '_>) -> Result<Made> {
    Ok((call.make(), None))
}

/// The type of the length ends the name, though the op holds that as a property.
pub(super) fn inline_transfer(call: &mut Call<'_, '_>) -> Result<Made> {
    let length = call.argument_type(2);
    call.overloads.push(length);
    plain(call)
}

/// A masked access has its alignment on the address, and lanes that are left out are poison.
pub(super) fn masked(call: &mut Call<'_, '_>) -> Result<Made> {
    call.align(number(call.l.ctx, call.l.op, "alignment") as u64)?;
    if call.arguments[2].is_none() {
        call.arguments[2] = Some(call.l.apply::<PoisonOp>(&[], call.result));
    }
    let made = call.make();
    if call.is("nontemporal") {
        let ctx = &*call.l.ctx;
        let node = metadata::Store::of_mut(ctx).tuple(&[metadata::Operand::integer(32, 1)]);
        metadata::attach(ctx, call.l.op, [("nontemporal", node)]);
    }
    Ok((made, None))
}

/// A matrix in memory has the alignment of its elements.
pub(super) fn matrix_access(call: &mut Call<'_, '_>) -> Result<Made> {
    let element = element_type(call.l.ctx, call.overloads[0]);
    call.align(pliron_ptr::layout::of(call.l.ctx, &call.l.env.target, element)?.alignment)?;
    plain(call)
}

/// LLVM must know that the call depends on the floating-point environment.
pub(super) fn strict(call: &mut Call<'_, '_>) -> Result<Made> {
    crate::ir::attributes::set(call.l.ctx, call.l.op, "strictfp", "")?;
    plain(call)
}
