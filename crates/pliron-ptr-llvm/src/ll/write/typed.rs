//! Typed pointers, for a consumer that has no `ptr`.
//!
//! Every pointer is an `i8*`. Where LLVM wants a pointee, a `bitcast` stands before the use, and
//! where it gives one, a `bitcast` after the definition:
//!
//! ```llvm
//! %cast.1 = bitcast i8* %p to float*
//! %cast.0 = getelementptr float, float* %cast.1, i64 %i
//! %q = bitcast float* %cast.0 to i8*
//! ```
//!
//! That needs no inference of pointees, and the consumer's first passes remove the casts.

use pliron_llvm::attributes::{AggregateAttr, SymbolAddrAttr};
use pliron_ptr::function::argument_facts;
use pliron_ptr_syntax::builtin::constant_type;

use super::Writer;
use crate::ir::address::{self, GepIndex, type_in};
use crate::ir::opcode::Syntax;
use crate::ir::types::{member, signature, space_of};
use crate::ir::{alias, call, constant, function, global};
use crate::prelude::*;
use crate::version::Part;
use crate::version::feature::OPAQUE_POINTERS;

pub(super) const NEUTRAL: &str = "i8";

/// For each parameter, the pointee that it must have. It is empty if pointers are opaque.
pub(super) type Pointees = Vec<Option<TypeHandle>>;

/// The lines of casts around the instruction that is being written.
#[derive(Default)]
pub(super) struct Casts {
    pub(super) before: String,
    pub(super) after: String,
}

/// How the names of the intrinsics start that want a pointee, the position of that pointer, and
/// whether it points at one lane. The data is the result if the pointer is first, or else is first.
const ACCESSES: [(&str, usize, bool); 9] = [
    ("llvm.masked.load", 0, false),
    ("llvm.masked.store", 1, false),
    ("llvm.masked.gather", 0, true),
    ("llvm.masked.scatter", 1, true),
    ("llvm.masked.expandload", 0, true),
    ("llvm.masked.compressstore", 1, true),
    ("llvm.nvvm.atomic.", 0, false),
    ("llvm.nvvm.ldg.", 0, false),
    ("llvm.nvvm.ldu.", 0, false),
];

/// The pointer through which the intrinsic `name`, of type `ty`, accesses data, and that data.
fn access_of(ctx: &Context, name: &str, ty: TypeHandle) -> Option<(usize, TypeHandle)> {
    let &(_, position, is_lane) = ACCESSES.iter().find(|row| name.starts_with(row.0))?;
    let (inputs, result, _) = signature(ctx, ty)?;
    let data = if position == 0 { result } else { *inputs.first()? };
    Some((position, if is_lane { element_type(ctx, data) } else { data }))
}

/// Gives each pointer among the suffixes of a name its pointee; the last one `last`.
fn with_pointees(name: &str, last: &str) -> String {
    let is_pointer = |suffix: &str| {
        let is_number = |text: &str| text.parse::<u32>().is_ok();
        suffix.split_once('p').is_some_and(|(lanes, space)| {
            is_number(space) && (lanes.is_empty() || lanes.strip_prefix('v').is_some_and(is_number))
        })
    };
    let mut suffixes: Vec<_> = name.split('.').map(str::to_owned).collect();
    for (position, suffix) in suffixes.iter_mut().rev().filter(|it| is_pointer(it)).enumerate() {
        suffix.push_str(if position == 0 { last } else { NEUTRAL });
    }
    suffixes.join(".")
}

/// What a path of a `getelementptr` leads to. Only an index into a struct matters.
pub(super) fn indexed_type(
    ctx: &Context,
    ty: TypeHandle,
    path: impl Iterator<Item = Option<i128>>,
) -> TypeHandle {
    let step = |ty, index: Option<i128>| {
        member(ctx, ty, index.unwrap_or(0) as u64).or_else(|| member(ctx, ty, 0)).unwrap_or(ty)
    };
    path.skip(1).fold(ty, step)
}

impl Writer<'_> {
    pub(super) fn is_typed(&self) -> bool {
        !self.consumer.has(OPAQUE_POINTERS)
    }

    fn type_text(&mut self, ty: TypeHandle) -> String {
        self.aside(|w| _ = w.ty(ty))
    }

    /// The pointer or vector of pointers `ty`, with this pointee.
    pub(super) fn pointer_to(&mut self, ty: TypeHandle, pointee: &str) -> &mut Self {
        let lanes = Shape::of(self.ctx, ty).map(|shape| shape.sizes[0]);
        let space = space_of(self.ctx, element_type(self.ctx, ty)).unwrap_or_default();
        if let Some(lanes) = lanes {
            self.text("<").number(lanes).text(" x ");
        }
        self.text(pointee).space_unless_default(space).text(if lanes.is_some() {
            "*>"
        } else {
            "*"
        })
    }

    /// The type of a parameter.
    pub(super) fn parameter_type(
        &mut self,
        ty: TypeHandle,
        pointee: Option<TypeHandle>,
    ) -> &mut Self {
        let Some(pointee) = pointee else { return self.ty(ty) };
        let pointee = self.type_text(pointee);
        self.pointer_to(ty, &pointee)
    }

    /// The function type `ty`, with these pointees.
    pub(super) fn function_type(
        &mut self,
        ty: TypeHandle,
        pointees: &[Option<TypeHandle>],
    ) -> &mut Self {
        let Some((inputs, result, is_variadic)) = signature(self.ctx, ty) else { return self };
        self.ty(result).text(" ").parameter_types(&inputs, pointees, is_variadic)
    }

    /// The type and the name of `pointer`, as the address of a `pointee`.
    pub(super) fn address(&mut self, pointer: Value, pointee: TypeHandle) -> &mut Self {
        if !self.is_typed() {
            return self.typed(pointer);
        }
        let pointee = self.type_text(pointee);
        self.pointer_to(ir::type_of(self.ctx, pointer), &pointee).text(" ").cast(pointer, &pointee)
    }

    /// The name of `pointer`, or of its cast if it needs a `pointee`.
    pub(super) fn argument(&mut self, pointer: Value, pointee: Option<TypeHandle>) -> &mut Self {
        let Some(pointee) = pointee else { return self.value(pointer) };
        let pointee = self.type_text(pointee);
        self.cast(pointer, &pointee)
    }

    /// The name of a cast of `pointer` to this pointee.
    pub(super) fn cast(&mut self, pointer: Value, pointee: &str) -> &mut Self {
        if pointee == NEUTRAL {
            return self.value(pointer);
        }
        let ty = ir::type_of(self.ctx, pointer);
        let cast = self.aside(|w| _ = w.typed(pointer).text(" to ").pointer_to(ty, pointee));
        if self.is_constant(pointer) {
            return self.text("bitcast (").text(&cast).text(")");
        }
        let name = self.cast_name();
        self.casts.before += &format!("  {name} = bitcast {cast}\n");
        self.text(&name)
    }

    /// The name under which `pointer` is defined with this pointee, before it is cast to its own.
    pub(super) fn definition(&mut self, pointer: Value, pointee: Option<TypeHandle>) -> &mut Self {
        let pointee = pointee.map(|pointee| self.type_text(pointee));
        let Some(pointee) = pointee.filter(|it| it != NEUTRAL) else { return self.value(pointer) };
        let (name, ty) = (self.cast_name(), ir::type_of(self.ctx, pointer));
        let line = self.aside(|w| {
            w.text("  ").value(pointer).text(" = bitcast ").pointer_to(ty, &pointee);
            w.text(" ").text(&name).text(" to ").ty(ty).text("\n");
        });
        self.casts.after += &line;
        self.text(&name)
    }

    fn cast_name(&mut self) -> String {
        format!("%{}", String::from_utf8_lossy(&self.fresh_name(b"cast")))
    }

    /// Puts the casts around what was written from `start` on.
    pub(super) fn place_casts(&mut self, start: usize) {
        if self.is_typed() {
            let Casts { before, after } = std::mem::take(&mut self.casts);
            self.out.insert_str(start, &before);
            self.out.push_str(&after);
        }
    }

    /// The pointee that LLVM gives the result of `op`.
    pub(super) fn result_pointee(&self, op: Ptr<Operation>, syntax: Syntax) -> Option<TypeHandle> {
        let ctx = self.ctx;
        let number = |index| match index {
            GepIndex::Constant(number) => Some(number.into()),
            GepIndex::Dynamic(value) => constant::integer_of(ctx, value),
        };
        match syntax {
            _ if !self.is_typed() => None,
            Syntax::Alloca => Some(type_in(ctx, op, &address::ALLOCATED)),
            Syntax::Gep => {
                let path = address::indices(ctx, op).into_iter().map(number);
                Some(indexed_type(ctx, type_in(ctx, op, &address::INDEXED), path))
            }
            _ => None,
        }
    }

    /// A constant of the type `ty`, for which `write` gives one with this pointee.
    pub(super) fn neutral_constant(
        &mut self,
        ty: TypeHandle,
        pointee: Option<TypeHandle>,
        write: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        let Some(pointee) = pointee else { return write(self) };
        write(self.text("bitcast (").parameter_type(ty, Some(pointee)).text(" "));
        self.text(" to ").ty(ty).text(")")
    }

    /// A constant pointer as the address of a `pointee`, after that type.
    pub(super) fn constant_address(
        &mut self,
        value: &dyn Attribute,
        pointee: TypeHandle,
    ) -> &mut Self {
        let Some(ty) = constant_type(self.ctx, value) else { return self.typed_constant(value) };
        self.parameter_type(ty, Some(pointee)).text(" bitcast (").typed_constant(value);
        self.text(" to ").parameter_type(ty, Some(pointee)).text(")")
    }

    /// The constant address of a symbol, as an `i8*`.
    pub(super) fn neutral_symbol(&mut self, name: &Identifier) -> &mut Self {
        let space = self.space_of_symbol(name).unwrap_or_default();
        self.text("bitcast (").typed_symbol(name).text(" to ").text(NEUTRAL);
        self.space_unless_default(space).text("*)")
    }

    /// A symbol after its own type.
    pub(super) fn typed_symbol(&mut self, name: &Identifier) -> &mut Self {
        let (ctx, space) = (self.ctx, self.space_of_symbol(name).unwrap_or_default());
        match self.definitions.get(name) {
            _ if !self.is_typed() => {
                return self.text("ptr").space_unless_default(space).text(" ").symbol(name);
            }
            Some(op) if Operation::is_op::<FuncOp>(op, ctx) => {
                let pointees = self.pointees(&[op]);
                self.function_type(type_in(ctx, op, &function::TYPE), &pointees)
            }
            Some(op) if Operation::is_op::<GlobalOp>(op, ctx) => {
                self.ty(type_in(ctx, op, &global::TYPE))
            }
            Some(op) if Operation::is_op::<alias::AliasOp>(op, ctx) => {
                self.ty(type_in(ctx, op, &alias::ALIAS_TYPE))
            }
            Some(op) => self.ty(type_in(ctx, op, &alias::IFUNC_TYPE)),
            None => self,
        };
        self.space_unless_default(space).text("* ").symbol(name)
    }

    /// The pointees that attributes such as `byval` give the parameters. The first op that says counts.
    pub(super) fn pointees(&self, ops: &[Ptr<Operation>]) -> Pointees {
        let mut all = Pointees::new();
        for &op in ops.iter().filter(|_| self.is_typed()) {
            for (position, facts) in argument_facts(self.ctx, op).iter().enumerate() {
                let mut own =
                    facts.attributes().iter().filter(|(name, _)| name.starts_with("llvm."));
                if let Some(ty) = own.find_map(|(_, value)| value.downcast_ref::<TypeAttr>()) {
                    all.resize(all.len().max(position + 1), None);
                    all[position].get_or_insert(ty.clone().into());
                }
            }
        }
        all
    }

    /// The pointees of the intrinsic `name`, which has the type `ty`.
    pub(super) fn intrinsic_pointees(&self, name: &str, ty: TypeHandle) -> Pointees {
        let access = access_of(self.ctx, name, ty).filter(|_| self.is_typed());
        access.map_or_else(Vec::new, |(position, data)| {
            [vec![None; position], vec![Some(data)]].concat()
        })
    }

    /// The name of an intrinsic of the type `ty`, in which a pointer's suffix has its pointee's.
    pub(super) fn intrinsic_name(&self, name: String, ty: TypeHandle) -> String {
        if !self.is_typed() {
            return name;
        }
        match access_of(self.ctx, &name, ty) {
            Some((_, data)) => with_pointees(
                &name,
                &with_pointees(&call::mangle(self.ctx, "", &[data])[1..], NEUTRAL),
            ),
            None => with_pointees(&name, NEUTRAL),
        }
    }

    /// The type and value of `@llvm.global_ctors` or its twin, whose functions need their type.
    pub(super) fn structor_list(&mut self, name: &str, list: &dyn Attribute) -> &mut Self {
        const ENTRY: &str = "{ i32, void ()*, i8* }";
        self.spelling(Part::Keyword, name);
        if !self.is_typed() {
            return self.typed_constant(list);
        }
        let entries = list.downcast_ref::<AggregateAttr>().map_or(&[][..], |it| it.elements());
        self.text("[").number(entries.len()).text(" x ").text(ENTRY).text("] [");
        self.separated(entries, |w, entry| {
            let entry = (&**entry as &dyn Attribute).downcast_ref::<AggregateAttr>();
            let Some([priority, function, data]) = entry.map(|it| it.elements()) else {
                return w.text(ENTRY).text(" zeroinitializer");
            };
            w.text(ENTRY).text(" { ").typed_constant(&**priority).text(", void ()* bitcast (");
            w.typed_constant(&**function).text(" to void ()*), ").typed_constant(&**data).text(" }")
        })
        .text("]")
    }
}

/// The symbol whose address `value` is.
pub(super) fn symbol_in(value: &dyn Attribute) -> Option<&Identifier> {
    value.downcast_ref().map(SymbolAddrAttr::symbol)
}
