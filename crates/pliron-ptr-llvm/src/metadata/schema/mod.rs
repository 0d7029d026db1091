//! The schema of metadata, which every reader, writer and the verifier follow.
//!
//! [`nodes`] lists the fields of LLVM's debug-info nodes, and [`records`] those of MLIR's structured
//! attributes. Both are made of the same [`Field`]s.

pub(crate) mod names;
pub(crate) mod nodes;
pub(crate) mod records;

use pliron_ptr_syntax::builtin::string_bytes;

use super::{Kind, Operand, Store};
use crate::prelude::*;
use names::Names;
use records::Hint;

/// Which nodes or attributes may stand in a field.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Class {
    /// Any node, string or constant.
    Any,
    Type,
    Scope,
    LocalScope,
    Only(Kind),
    /// A record of one of these schemas. If there is only one, MLIR's text may leave its name out.
    Record(&'static [&'static str]),
    /// An attribute that passes the test, and its description.
    Attribute(&'static str, fn(&Context, &dyn Attribute) -> bool),
}

impl Class {
    pub(crate) fn admits(self, kind: Kind) -> bool {
        use Kind::*;
        match self {
            Self::Any => kind != Each,
            Self::Record(_) | Self::Attribute(..) => false,
            Self::Only(only) => kind == only,
            Self::LocalScope => matches!(kind, Subprogram | LexicalBlock | LexicalBlockFile),
            Self::Type => matches!(
                kind,
                BasicType
                    | FixedPointType
                    | StringType
                    | SubrangeType
                    | DerivedType
                    | CompositeType
                    | SubroutineType
            ),
            Self::Scope => {
                matches!(kind, File | CompileUnit | Namespace | Module | CommonBlock)
                    || Self::Type.admits(kind)
                    || Self::LocalScope.admits(kind)
            }
        }
    }

    pub(crate) fn noun(self) -> String {
        match self {
            Self::Any => "a node".into(),
            Self::Type => "a type".into(),
            Self::Scope => "a scope".into(),
            Self::LocalScope => "a subprogram or a lexical block".into(),
            Self::Only(kind) => format!("a {kind}"),
            Self::Record(names) => format!("an `#{}`", names.join("` or `#")),
            Self::Attribute(noun, _) => noun.into(),
        }
    }
}

/// The values of a field.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Text,
    /// A number of this many bits.
    Unsigned(u32),
    Signed,
    /// A number of 64 bits, signed or not.
    Integer,
    /// An integer of any size, kept as its digits.
    Digits,
    Bool,
    Named(&'static Names),
    Flags(&'static Names),
    Node(Class),
    /// A tuple, which MLIR writes as its elements.
    List(Class),
    /// A list in braces.
    Braced(Class),
    /// An unsigned number, or a variable or expression that gives it.
    Size,
    /// A signed number, or a variable or expression that gives it.
    Bound,
    /// A memory space. LLVM has no such field: the writer puts what it means in its place.
    Space,
    Location,
}

/// The value of a field, apart from any store.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    /// An integer, a truth value, an enumerator or flags.
    Number(i128),
    Attribute(AttrObj),
    List(Vec<AttrObj>),
    Location(Box<Location>),
}

impl Value {
    pub(crate) fn attributes(&self) -> &[AttrObj] {
        match self {
            Self::Attribute(one) => std::slice::from_ref(one),
            Self::List(all) => all,
            Self::Number(_) | Self::Location(_) => &[],
        }
    }
}

/// A field of a node or record. In a node, a field at its default is stored as null.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(crate) name: &'static str,
    pub(crate) mlir_name: &'static str,
    pub(crate) form: Form,
    /// Without one, 0 and the empty string differ from leaving the field out.
    pub(crate) default: Option<u64>,
    /// Whether LLVM's text must have it.
    pub(crate) is_required: bool,
    /// Whether LLVM writes it even at its default.
    pub(crate) is_always_written: bool,
    /// Whether MLIR 22 has it.
    pub(crate) is_in_mlir: bool,
    /// Whether MLIR's text must have it.
    pub(crate) is_required_in_mlir: bool,
    /// What the field of a record adds to the record's node.
    pub(crate) hint: Hint,
}

macro_rules! modifiers {
    ($($(#[$doc:meta])* $method:ident($($argument:ident: $ty:ty)?) { $($field:ident = $value:expr),+ })+) => {$(
        $(#[$doc])*
        const fn $method(mut self, $($argument: $ty)?) -> Self {
            $(self.$field = $value;)+
            self
        }
    )+};
}

impl Field {
    const fn new(name: &'static str, form: Form) -> Self {
        Self {
            name,
            mlir_name: name,
            form,
            default: if matches!(form, Form::Bound) { None } else { Some(0) },
            is_required: false,
            is_always_written: false,
            is_in_mlir: false,
            is_required_in_mlir: false,
            hint: Hint::Inner,
        }
    }

    modifiers! {
        required() { is_required = true, is_always_written = true }
        always() { is_always_written = true }
        or(default: u64) { default = Some(default) }
        no_default() { default = None }
        /// MLIR 22 has the field.
        mlir() { is_in_mlir = true }
        mlir_required() { is_in_mlir = true, is_required_in_mlir = true }
        hint(hint: Hint) { hint = hint }
        /// Gives it another name in MLIR's text.
        called(name: &'static str) { mlir_name = name }
    }

    /// How `number` is stored.
    pub(crate) fn number(&self, number: u64) -> Operand {
        if self.default == Some(number) { Operand::Null } else { Operand::Number(number) }
    }

    /// How `text` is stored.
    pub(crate) fn text(&self, store: &mut Store, text: &[u8]) -> Operand {
        if text.is_empty() && self.default.is_some() { Operand::Null } else { store.text(text) }
    }

    /// How an integer of any size is stored.
    pub(crate) fn digits(&self, store: &mut Store, text: &str) -> Result<Operand> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let is_integer = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        ensure!(is_integer, "`{}` must be an integer in decimal", self.name);
        Ok(store.text(text))
    }

    /// How `value` is stored, if the field holds such numbers.
    pub(crate) fn integer(&self, value: i128) -> Result<Operand> {
        let range = match self.form {
            Form::Signed | Form::Bound => -1 << 63..1 << 63,
            Form::Integer => -1 << 63..1 << 64,
            Form::Unsigned(bits) => 0..1 << bits,
            Form::Named(_) | Form::Flags(_) => 0..1 << 32,
            _ => 0..1 << 64,
        };
        ensure!(range.contains(&value), "this is out of range for `{}`", self.name);
        Ok(self.number(value as u64))
    }

    /// How `value` is stored.
    pub(crate) fn operand(
        &self,
        ctx: &Context,
        store: &mut Store,
        value: Value,
    ) -> Result<Operand> {
        let attr = match value {
            Value::Number(number) => return self.integer(number),
            Value::List(elements) => return store.tuple_of(ctx, &elements).map(Operand::Node),
            Value::Location(_) => return Err(error!("a node cannot hold a location")),
            Value::Attribute(attr) => attr,
        };
        let text = || string_bytes(&*attr).unwrap_or_default();
        match self.form {
            Form::Text => Ok(self.text(store, text())),
            Form::Digits => self.digits(store, &String::from_utf8_lossy(text())),
            Form::Space => Ok(store.constant(attr)),
            _ => store.operand(ctx, &*attr),
        }
    }

    /// The number that `stored` stands for.
    pub(crate) fn value(&self, stored: Operand) -> u64 {
        if stored == Operand::Null { self.default.unwrap_or(0) } else { stored.number() }
    }
}
