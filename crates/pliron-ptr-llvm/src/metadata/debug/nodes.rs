//! Descriptions of debug-info nodes, for a [`Builder`](super::Builder).
//!
//! `new` takes what a node cannot do without, and each other method sets the field of LLVM's node
//! that its docs name. Sizes, alignments and offsets are in bits.

use pliron::builtin::attr_interfaces::TypedAttrInterface;
use pliron_ptr::space::MemorySpace;
use pliron_ptr_syntax::builtin::string_attr;

use super::builder::{Description, Id};
pub use super::dwarf::{Emission, Encoding, Flags, Language, SubprogramFlags, Tag};
use crate::metadata::schema::Value;
use crate::metadata::{Kind, Node, NodeAttr};
use crate::prelude::*;

/// The type of a setter's argument, by the word that the table below has for it.
macro_rules! argument {
    (text) => { impl Into<String> };
    (digits) => { impl Into<i128> };
    (constant) => { impl TypedAttrInterface };
    (space) => { &dyn MemorySpace };
    (list) => { impl IntoIterator<Item = impl Into<Node>> };
    (types) => { impl IntoIterator<Item = Option<Type>> };
    ([$class:ident]) => { impl Into<$class> };
    (($node:ident)) => { Id<$node> };
    ({$number:ident}) => { $number };
    ($plain:ident) => { $plain };
}

#[rustfmt::skip]
macro_rules! setting {
    (text, $value:ident) => { Value::Attribute(string_attr(Into::<String>::into($value))) };
    (digits, $value:ident) => { Value::Attribute(string_attr($value.into().to_string())) };
    (constant, $value:ident) => { Value::Attribute(Box::new($value)) };
    (space, $value:ident) => { Value::Attribute(pliron::dyn_clone::clone_box($value)) };
    (list, $value:ident) => { Value::List($value.into_iter().map(reference).collect()) };
    (types, $value:ident) => { Value::List($value.into_iter().map(type_or_void).collect()) };
    ([$class:ident], $value:ident) => { Value::Attribute(reference::<$class>($value.into())) };
    (($node:ident), $value:ident) => { Value::Attribute(reference($value)) };
    ({$number:ident}, $value:ident) => { Value::Number($value.0.into()) };
    ($plain:ident, $value:ident) => { Value::Number($value.into()) };
}

fn reference<T: Into<Node>>(node: T) -> AttrObj {
    NodeAttr(node.into()).into()
}

fn type_or_void(ty: Option<Type>) -> AttrObj {
    ty.map_or_else(|| UnitAttr.into(), reference)
}

macro_rules! descriptions {
    ($($(#[$doc:meta])* $name:ident($($needed:ident $needed_field:literal: $needed_form:tt),*) {
        $($method:ident $field:literal: $form:tt),* $(,)?
    })+) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Debug)]
            #[must_use]
            pub struct $name(Description);

            impl From<$name> for Description {
                fn from(typed: $name) -> Self {
                    typed.0
                }
            }

            impl $name {
                /// One with no other field set.
                pub fn new($($needed: argument!($needed_form)),+) -> Self {
                    let mut description = Description::new(Kind::$name);
                    $(description.settings.push(($needed_field, setting!($needed_form, $needed)));)+
                    Self(description)
                }

                $(
                    #[doc = concat!("Sets `", $field, "`.")]
                    pub fn $method(mut self, $method: argument!($form)) -> Self {
                        self.0.settings.push(($field, setting!($form, $method)));
                        self
                    }
                )*
            }
        )+

        #[test]
        fn setters_name_fields() {
            $(for field in [$($needed_field,)* $($field),*] {
                assert!(Kind::$name.position(field).is_some(), "{} has no {field}", Kind::$name);
            })+
        }
    };
}

/// A DWARF expression, which [`Builder::expression`](super::Builder::expression) makes.
#[derive(Debug)]
pub enum Expression {}

descriptions! {
    /// A source file.
    File(name "filename": text, directory "directory": text) { source "source": text }
    /// A compile unit. The writer lists it in the module, and adds the globals that ops describe.
    CompileUnit(language "language": {Language}, file "file": (File), emission "emissionKind": {Emission}) {
        producer "producer": text, is_optimized "isOptimized": bool, enums "enums": list,
        retained_types "retainedTypes": list, globals "globals": list, imports "imports": list,
    }
    /// A function. One with a body needs [`SubprogramFlags::DEFINITION`] and a unit.
    Subprogram(name "name": text, ty "type": (SubroutineType)) {
        linkage_name "linkageName": text, scope "scope": [Scope], file "file": (File),
        line "line": u32, scope_line "scopeLine": u32, flags "flags": {Flags},
        subprogram_flags "spFlags": {SubprogramFlags}, unit "unit": (CompileUnit),
        containing_type "containingType": [Type], virtual_index "virtualIndex": u32,
        template_params "templateParams": list, declaration "declaration": (Subprogram),
        retained_nodes "retainedNodes": list,
    }
    /// A block of a function.
    LexicalBlock(scope "scope": [LocalScope]) { file "file": (File), line "line": u32, column "column": u16 }
    /// A part of a scope that comes from another file.
    LexicalBlockFile(scope "scope": [LocalScope], file "file": (File)) { discriminator "discriminator": u32 }
    /// A namespace.
    Namespace(name "name": text) { scope "scope": [Scope], export_symbols "exportSymbols": bool }
    /// A place in the source, for [`locate`](super::locate).
    Location(scope "scope": [LocalScope], line "line": u32, column "column": u16) {
        inlined_at "inlinedAt": (Location),
    }
    /// An integer, a float or the like.
    BasicType(name "name": text, size "size": u64, encoding "encoding": {Encoding}) { align "align": u32 }
    /// A pointer, a qualified type, a typedef, a member or a base class. A pointer with a
    /// `memory_space` gets that space's width and DWARF address class on the module's target.
    DerivedType(tag "tag": {Tag}) {
        name "name": text, scope "scope": [Scope], file "file": (File), line "line": u32,
        base_type "baseType": [Type], size "size": u64, align "align": u32, offset "offset": u64,
        flags "flags": {Flags}, extra_node "extraData": [Node], extra_constant "extraData": constant,
        memory_space "memorySpace": space, dwarf_address_space "dwarfAddressSpace": u32,
    }
    /// A structure, class, union, enumeration, array or variant part.
    CompositeType(tag "tag": {Tag}) {
        name "name": text, scope "scope": [Scope], file "file": (File), line "line": u32,
        base_type "baseType": [Type], size "size": u64, align "align": u32, flags "flags": {Flags},
        elements "elements": list, vtable_holder "vtableHolder": [Type],
        template_params "templateParams": list, identifier "identifier": text,
        discriminator "discriminator": (DerivedType),
    }
    /// The type of a function: its result, then its parameters. `None` is `void`.
    SubroutineType(types "types": types) { flags "flags": {Flags} }
    /// A value of an enumeration.
    Enumerator(name "name": text, value "value": digits) { is_unsigned "isUnsigned": bool }
    /// One dimension of an array; a count of -1 is unknown.
    Subrange(count "count": i64) { count_variable "count": (LocalVariable), lower_bound "lowerBound": i64 }
    /// A type that a template was given.
    TemplateTypeParameter(name "name": text, ty "type": [Type]) { defaulted "defaulted": bool }
    /// A constant that a template was given.
    TemplateValueParameter(name "name": text, ty "type": [Type], value "value": constant) {
        defaulted "defaulted": bool,
    }
    /// A variable that outlives any function.
    GlobalVariable(name "name": text, ty "type": [Type], is_definition "isDefinition": bool) {
        linkage_name "linkageName": text, scope "scope": [Scope], file "file": (File),
        line "line": u32, is_local "isLocal": bool, declaration "declaration": (DerivedType),
        align "align": u32,
    }
    /// How a global holds a variable, to [attach](crate::metadata::attach) as its `dbg`.
    GlobalVariableExpression(variable "var": (GlobalVariable), expression "expr": (Expression)) {}
    /// A local variable, or with `argument`, which counts from 1, a parameter.
    LocalVariable(name "name": text, scope "scope": [LocalScope], ty "type": [Type]) {
        argument "arg": u16, file "file": (File), line "line": u32, flags "flags": {Flags},
        align "align": u32,
    }
    /// A label.
    Label(name "name": text, scope "scope": [LocalScope], file "file": (File), line "line": u32) {}
    /// What a `using` or `use` brings into a scope.
    ImportedEntity(tag "tag": {Tag}, scope "scope": [Scope], entity "entity": [Node]) {
        name "name": text, file "file": (File), line "line": u32,
    }
}

macro_rules! classes {
    ($($(#[$doc:meta])* $class:ident: $($member:ty),+;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $class(Node);

        impl From<$class> for Node {
            fn from(id: $class) -> Self {
                id.0
            }
        }

        $(impl From<$member> for $class {
            fn from(id: $member) -> Self {
                Self(id.into())
            }
        })+
    )+};
}

classes! {
    /// The id of any type.
    Type: Id<BasicType>, Id<DerivedType>, Id<CompositeType>, Id<SubroutineType>;
    /// The id of a subprogram, or of a block in one.
    LocalScope: Id<Subprogram>, Id<LexicalBlock>, Id<LexicalBlockFile>;
    /// The id of anything that declarations can stand in.
    Scope: Id<File>, Id<CompileUnit>, Id<Namespace>, Id<CompositeType>, Type, Id<Subprogram>,
        Id<LexicalBlock>, Id<LexicalBlockFile>, LocalScope;
}
