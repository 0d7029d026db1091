//! The rules that tie a module's ops together: what symbols, comdats and block tags they refer to.

use std::any::TypeId;

use pliron_llvm::attributes::SymbolAddrAttr;
use pliron_llvm::ops::{BlockAddressOp, BlockTagOp, CallIntrinsicOp, ConstantOp};
use pliron_ptr::symbols::{Linkable, SymbolTable};
use pliron_ptr::verify::LinkRule;
use pliron_ptr_syntax::builtin::{SymbolRefAttr, string_bytes, unsigned_value};

use super::address::type_in;
use super::alias::{AliasOp, EquivalentOp};
use super::comdat::{self, COMDAT, SelectorOp};
use super::expression::{ExpressionAttr, Operator};
use super::symbol::{LINK_NAME, check_address};
use super::types::member;
use super::{ASSEMBLY, SOURCE_FILE, call, constant, fold, function, global, label};
use crate::prelude::*;

attach! {
    FuncOp => LinkRule(verify),
    FuncOp => Linkable { is_declaration: |ctx, op| op.entry(ctx, 0).is_none(), renamed: |ctx, op| LINK_NAME.clear(ctx, op) },
    GlobalOp => Linkable { is_declaration: global::is_declaration, renamed: |ctx, op| LINK_NAME.clear(ctx, op) },
}

/// What a module, or a part of one, defines.
pub(crate) struct Definitions<'a> {
    ctx: &'a Context,
    env: &'a Env,
    pub(crate) symbols: SymbolTable,
}

impl<'a> Definitions<'a> {
    pub(crate) fn new(ctx: &'a Context, env: &'a Env, symbols: SymbolTable) -> Self {
        Self { ctx, env, symbols }
    }

    /// The op that defines `name`, here or in another part.
    pub(crate) fn get(&self, name: &Identifier) -> Option<Ptr<Operation>> {
        self.symbols.get(name).or_else(|| self.env.outside_symbol(name))
    }

    fn check_symbol(&self, name: &Identifier, ty: Option<TypeHandle>) -> Result<()> {
        let definition =
            self.get(name).ok_or_else(|| symbol_error(ErrorKind::Undefined, "symbol", name))?;
        ty.map_or(Ok(()), |ty| check_address(self.ctx, definition, ty, &self.env.target))
    }

    /// Checks the addresses in a constant, which MLIR's spelling leaves to be of type `ty`.
    pub(crate) fn check_constant(
        &self,
        value: &dyn Attribute,
        ty: Option<TypeHandle>,
    ) -> Result<()> {
        if let Some(address) = value.downcast_ref::<SymbolAddrAttr>() {
            self.check_symbol(address.symbol(), Some(address.ty().into()))
        } else if let Some(SymbolRefAttr(path)) = value.downcast_ref() {
            path.first().map_or(Ok(()), |name| self.check_symbol(name, ty))
        } else if let Some(VecAttr(members)) = value.downcast_ref() {
            let type_at = |position| member(self.ctx, ty?, position);
            (0..).zip(members).try_for_each(|(at, one)| self.check_constant(&**one, type_at(at)))
        } else {
            constant::parts(value).try_for_each(|part| self.check_constant(part, None))
        }
    }
}

fn symbol_error(kind: fn(String) -> ErrorKind, what: &str, name: &Identifier) -> Diagnostic {
    Diagnostic::from(kind(symbol::show(name))).about(format_args!("the {what}"))
}

struct Checker<'a> {
    definitions: Definitions<'a>,
    comdats: FxHashSet<Identifier>,
    /// The function and the tag of each tagged block.
    tags: FxHashSet<(Identifier, u64)>,
    /// The blocks whose addresses are taken, each with the op that takes it.
    addressed: Vec<((Identifier, u64), Ptr<Operation>)>,
}

fn verify(ctx: &Context, module: ModuleOp, env: &Env) -> Vec<Diagnostic> {
    let module = module.get_operation();
    let definitions = Definitions::new(ctx, env, SymbolTable::of(ctx, module));
    let (comdats, tags, addressed) = Default::default();
    let mut checker = Checker { definitions, comdats, tags, addressed };
    let mut errors = Vec::from_iter(header(ctx, module).err().map(|it| module.locate(ctx, it)));
    let items = module.entry(ctx, 0).into_iter().flat_map(|body| body.iter(ctx));
    let items: Vec<_> = items.filter(|&op| !Operation::is_op::<ModuleOp>(op, ctx)).collect();
    for &item in &items {
        let mut checked = Ok(());
        ir::walk(ctx, item, &mut |op| {
            if checked.is_ok() {
                checked = checker.nested(item, op).map_err(|problem| op.locate(ctx, problem));
            }
        });
        errors.extend(checked.err());
    }
    errors.extend(items.iter().filter_map(|&op| Some(op.locate(ctx, checker.item(op).err()?))));
    for (block @ (function, tag), op) in &checker.addressed {
        if checker.definitions.symbols.contains(function) && !checker.tags.contains(block) {
            let function = symbol::show(function);
            errors.push(op.locate(ctx, error!("no block of {function} has the tag {tag}")));
        }
    }
    errors
}

fn header(ctx: &Context, module: Ptr<Operation>) -> Result<()> {
    let is_string = |value: &dyn Attribute| string_bytes(value).is_some();
    if let Some(name) = ir::attribute(ctx, module, SOURCE_FILE) {
        ensure!(is_string(&**name), "`{SOURCE_FILE}` must be a string");
    }
    if let Some(lines) = ir::attribute(ctx, module, ASSEMBLY) {
        let fits = lines
            .downcast_ref()
            .is_some_and(|VecAttr(all)| all.iter().all(|one| is_string(&**one)));
        ensure!(fits, "`{ASSEMBLY}` must be an array of strings");
    }
    Ok(())
}

impl Checker<'_> {
    /// Checks an op at the top level, once all comdats are known.
    fn item(&mut self, op: Ptr<Operation>) -> Result<()> {
        let Definitions { ctx, env, .. } = self.definitions;
        let [is_function, is_global] =
            [Operation::is_op::<FuncOp>, Operation::is_op::<GlobalOp>].map(|is| is(op, ctx));
        if is_global {
            let ty = Some(type_in(ctx, op, &global::TYPE));
            global::INITIALIZER
                .with(ctx, op, |value| self.constant(op, value, ty))
                .unwrap_or(Ok(()))?;
        }
        if is_global || Operation::is_op::<AliasOp>(op, ctx) {
            ir::nested(ctx, op).into_iter().try_for_each(|op| fold::check_foldable(ctx, op))?;
        }
        if is_function && let Some(name) = function::PERSONALITY.get::<IdentifierAttr>(ctx, op) {
            self.definitions.check_symbol(name.as_ref(), None)?;
        }
        if (is_function || is_global)
            && let Some(name) = comdat::of(ctx, op)
        {
            let is_outside = |SymbolRefAttr(path)| env.outside_symbol(&path[0]).is_some();
            let is_defined =
                self.comdats.contains(&name) || COMDAT.get(ctx, op).is_some_and(is_outside);
            if !is_defined {
                return Err(symbol_error(ErrorKind::Undefined, "comdat", &name));
            }
        }
        Ok(())
    }

    /// Checks an op inside `item`.
    fn nested(&mut self, item: Ptr<Operation>, op: Ptr<Operation>) -> Result<()> {
        let ctx = self.definitions.ctx;
        let kind = ir::kind(ctx, op);
        if kind == TypeId::of::<ConstantOp>() {
            let ty = Some(op.result_type(ctx));
            constant::CONSTANT
                .with(ctx, op, |value| self.constant(op, value, ty))
                .unwrap_or(Ok(()))?;
        } else if kind == TypeId::of::<BlockAddressOp>() || kind == TypeId::of::<EquivalentOp>() {
            fold::literal(ctx, op).map_or(Ok(()), |value| self.constant(op, &*value?, None))?;
        } else if kind == TypeId::of::<BlockTagOp>() {
            let tag = label::TAG.with(ctx, op, |tag| unsigned_value(ctx, tag)).flatten();
            if let Some((function, tag)) = symbol::defined_by(ctx, item).zip(tag) {
                ensure!(self.tags.insert((function, tag)), "two blocks have the tag {tag}");
            }
        } else if kind == TypeId::of::<SelectorOp>() {
            let name = symbol::defined_by(ctx, op).expect("a verified comdat has a name");
            if !self.comdats.insert(name.clone()) {
                return Err(symbol_error(ErrorKind::Redefined, "comdat", &name));
            }
        } else if kind == TypeId::of::<CallIntrinsicOp>()
            && let Some(name) = call::INTRINSIC.get::<StringAttr>(ctx, op)
            && let Some(declaration) = self.definitions.get(&symbol::escape(name.as_str()))
            && let Some(declared) = function::TYPE.get::<TypeAttr>(ctx, declaration)
        {
            // MLIR's vector type and pliron-llvm's are spelled the same, and are the same in LLVM.
            let is_same = |a, b| show(ctx, a) == show(ctx, b);
            let (called, declared) = (call::callee_type(ctx, op), declared.into());
            ensure!(
                called == declared || is_same(called, declared),
                "`{}` is declared as {}, but called as {}",
                name.as_str(),
                show(ctx, declared),
                show(ctx, called)
            );
        }
        Ok(())
    }

    fn constant(
        &mut self,
        op: Ptr<Operation>,
        value: &dyn Attribute,
        ty: Option<TypeHandle>,
    ) -> Result<()> {
        self.note_blocks(op, value);
        self.definitions.check_constant(value, ty)
    }

    fn note_blocks(&mut self, op: Ptr<Operation>, value: &dyn Attribute) {
        if let Some(ExpressionAttr { operator: Operator::BlockAddress, operands, .. }) =
            value.downcast_ref()
            && let Some(function) = operands[0].downcast_ref::<SymbolAddrAttr>()
            && let Some(tag) = unsigned_value(self.definitions.ctx, &*operands[1])
        {
            self.addressed.push(((function.symbol().clone(), tag), op));
        }
        constant::parts(value).for_each(|part| self.note_blocks(op, part));
    }
}
