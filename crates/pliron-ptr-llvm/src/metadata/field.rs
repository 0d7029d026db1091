//! What a field of a debug-info node holds.

use pliron_ptr_syntax::{Result, ensure};

use super::names::Names;
use super::{Kind, Operand, Store};

/// Which nodes may stand in a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// Any node, string or constant.
    Any,
    Type,
    Scope,
    LocalScope,
    Only(Kind),
}

impl Class {
    pub(crate) fn admits(self, kind: Kind) -> bool {
        use Kind::*;
        match self {
            Self::Any => kind != Each,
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
    /// An integer of any size, kept as its digits.
    Digits,
    Bool,
    Named(&'static Names),
    Flags(&'static Names),
    Node(Class),
    /// A tuple, which MLIR writes as its elements.
    List,
    /// An unsigned number, or a variable or expression that gives it.
    Size,
    /// A signed number, or a variable or expression that gives it.
    Bound,
    /// A memory space. LLVM has no such field: the writer puts what it means in its place.
    Space,
}

/// A field of a debug-info node. A field at its default is stored as null.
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
}

macro_rules! modifiers {
    ($($(#[$doc:meta])* $method:ident($($argument:ident: $ty:ty)?) { $($field:ident = $value:expr),+ })+) => {$(
        $(#[$doc])*
        pub(super) const fn $method(mut self, $($argument: $ty)?) -> Self {
            $(self.$field = $value;)+
            self
        }
    )+};
}

impl Field {
    pub(super) const fn new(name: &'static str, form: Form) -> Self {
        Self {
            name,
            mlir_name: name,
            form,
            default: if matches!(form, Form::Bound) { None } else { Some(0) },
            is_required: false,
            is_always_written: false,
            is_in_mlir: false,
            is_required_in_mlir: false,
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
    pub(crate) fn integer(&self, value: i128) -> Option<Operand> {
        Some(self.number(match self.form {
            Form::Signed | Form::Bound => i64::try_from(value).ok()?.cast_unsigned(),
            Form::Unsigned(bits) => u64::try_from(value).ok().filter(|_| value >> bits == 0)?,
            Form::Named(_) | Form::Flags(_) => u32::try_from(value).ok()?.into(),
            _ => value.try_into().ok()?,
        }))
    }

    /// The number that `stored` stands for.
    pub(crate) fn value(&self, stored: Operand) -> u64 {
        if stored == Operand::Null { self.default.unwrap_or(0) } else { stored.number() }
    }
}
