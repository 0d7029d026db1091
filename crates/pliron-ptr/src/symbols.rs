//! Symbol tables, references to symbols, and the interface of calls.
//!
//! ```
//! use pliron_ptr::pliron::{context::Context, op::Op};
//! use pliron_ptr::symbols::SymbolTable;
//! use pliron_ptr::syntax::{parse::Source, symbol};
//! use pliron_ptr::{target::TargetChoice, text};
//!
//! let (ctx, source) = (&mut Context::new(), Source::new("m.mlir", "module @a {} module @b {}"));
//! let module = text::read(ctx, source, &TargetChoice::default(), Default::default())?;
//! let symbols = SymbolTable::of(ctx, module.get_operation());
//! assert!(symbols.contains(&symbol::escape("b")) && !symbols.contains(&symbol::escape("c")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use pliron::builtin::op_interfaces::ATTR_KEY_SYM_NAME;
use pliron_ptr_syntax::builtin::{SymbolRefAttr, VerbatimAttr};

use crate::effects::SymbolUser;
use crate::prelude::*;

/// The op that defines each symbol of a module. Indexing by an undefined name panics.
#[derive(Clone, Debug, Default)]
pub struct SymbolTable(FxHashMap<Identifier, Ptr<Operation>>);

impl SymbolTable {
    /// The symbols that the ops directly inside `module` define.
    pub fn of(ctx: &Context, module: Ptr<Operation>) -> Self {
        Self::from_ops(
            ctx,
            ir::blocks(ctx, module).iter().flat_map(|block| block.deref(ctx).iter(ctx)),
        )
    }

    /// The symbols that `ops` define. The last definition of a name wins.
    pub fn from_ops(ctx: &Context, ops: impl IntoIterator<Item = Ptr<Operation>>) -> Self {
        Self(ops.into_iter().filter_map(|op| Some((symbol::defined_by(ctx, op)?, op))).collect())
    }

    /// Adds the symbol that `op` defines, if any. A second definition of a name is an error.
    pub fn insert(&mut self, ctx: &Context, op: Ptr<Operation>) -> Result<()> {
        let name = symbol::defined_by(ctx, op).filter(|name| !symbol::unescape(name).is_empty());
        let Some(name) = name else { return Ok(()) };
        let Some(first) = self.0.insert(name.clone(), op) else { return Ok(()) };
        let name = symbol::show(&name);
        let error =
            error!("the symbol {name} is defined twice").of_kind(ErrorKind::Redefined(name));
        Err(op.locate(ctx, error).with_note(first.deref(ctx).loc(), "the first definition is here"))
    }

    /// The op that defines `name`.
    pub fn get(&self, name: &Identifier) -> Option<Ptr<Operation>> {
        self.0.get(name).copied()
    }

    /// Whether an op defines `name`.
    pub fn contains(&self, name: &Identifier) -> bool {
        self.0.contains_key(name)
    }

    /// The op that defines the symbol which `user` [uses](used_by).
    pub fn resolve(&self, ctx: &Context, user: Ptr<Operation>) -> Option<Ptr<Operation>> {
        self.get(&used_by(ctx, user)?)
    }
}

impl core::ops::Index<&Identifier> for SymbolTable {
    type Output = Ptr<Operation>;

    fn index(&self, name: &Identifier) -> &Self::Output {
        &self.0[name]
    }
}

/// The [model] of a symbol that can be moved into another module. A function needs none.
#[derive(Debug)]
pub struct Linkable {
    /// Whether it only declares what is defined elsewhere.
    pub is_declaration: fn(&Context, Ptr<Operation>) -> bool,
    /// Forgets what followed from its old name.
    pub renamed: fn(&Context, Ptr<Operation>),
}

impl Model for Linkable {}

/// The [model] of a global of a pointer-like type, which this property holds.
#[derive(Debug)]
pub struct TypedGlobal(pub Prop);

impl Model for TypedGlobal {}

/// The symbol that a [`SymbolUser`] refers to.
pub fn used_by(ctx: &Context, op: Ptr<Operation>) -> Option<Identifier> {
    model::of_op::<SymbolUser>(ctx, op)?.symbol.get::<IdentifierAttr>(ctx, op).map(Into::into)
}

/// The [model] of an op that calls a function, like MLIR's `CallOpInterface`. It gives the callee.
#[derive(Debug)]
pub struct CallLike(pub fn(&Context, Ptr<Operation>) -> Callee);

impl Model for CallLike {}

impl CallLike {
    /// The model of a call of the symbol that the op [uses](used_by), or else of its first operand.
    pub const SYMBOL_OR_OPERAND: Self = Self(|ctx, op| {
        used_by(ctx, op).map_or_else(|| Callee::Value(op.operand(ctx, 0)), Callee::Symbol)
    });
}

/// What a call calls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Callee {
    /// A symbol of the module: the call is direct.
    Symbol(Identifier),
    /// A function pointer: the call is indirect.
    Value(Value),
}

impl Callee {
    /// The callee of a verified op, if it is [`CallLike`].
    pub fn of(ctx: &Context, op: Ptr<Operation>) -> Option<Self> {
        model::of_op(ctx, op).map(|CallLike(callee)| callee(ctx, op))
    }

    /// The callee of a verified op, if it is a direct call.
    pub fn symbol(ctx: &Context, op: Ptr<Operation>) -> Option<Identifier> {
        match Self::of(ctx, op)? {
            Self::Symbol(name) => Some(name),
            Self::Value(_) => None,
        }
    }
}

/// Receives the name of each symbol that is referred to.
pub type Visitor<'a> = dyn FnMut(&Identifier) + 'a;

/// The [model] of an attribute that refers to symbols. It visits each, and passes the attributes
/// that it holds to [`walk_attribute`].
#[derive(Debug)]
pub struct SymbolRefs(pub fn(&Context, &dyn Attribute, &mut Visitor<'_>));

impl Model for SymbolRefs {}

/// Visits each symbol that the attributes of `op` refer to.
pub fn walk_op(ctx: &Context, op: Ptr<Operation>, visit: &mut Visitor<'_>) {
    for (key, attr) in op.deref(ctx).attributes.0.iter() {
        if *key != ATTR_KEY_SYM_NAME {
            walk_attribute(ctx, &**attr, visit);
        }
    }
}

/// Visits each symbol that `attr` refers to, at any depth.
pub fn walk_attribute(ctx: &Context, attr: &dyn Attribute, visit: &mut Visitor<'_>) {
    if let Some(name) = attr.downcast_ref::<IdentifierAttr>() {
        visit(name.as_ref());
    } else if let Some([root, ..]) = attr.downcast_ref().map(|SymbolRefAttr(path)| &path[..]) {
        // The rest of a path, such as a comdat's name, is in another symbol table.
        visit(root);
    } else if let Some(VecAttr(elements)) = attr.downcast_ref() {
        elements.iter().for_each(|element| walk_attribute(ctx, &**element, visit));
    } else if let Some(entries) = attr.downcast_ref::<DictionaryAttr>() {
        entries.iter().for_each(|(_, value)| walk_attribute(ctx, &**value, visit));
    } else if let Some(VerbatimAttr(text)) = attr.downcast_ref() {
        let ends_name = |c: char| !c.is_ascii_alphanumeric() && !"_$.".contains(c);
        for rest in text.split('@').skip(1) {
            let name = match rest.strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                None => rest.split(ends_name).next(),
            };
            visit(&symbol::escape(name.unwrap_or_default()));
        }
    } else if let Some(SymbolRefs(walk)) = model::of_attr(attr) {
        walk(ctx, attr, visit);
    }
}
