//! The kinds of nodes, and their fields.

use super::Class::{self, Any, LocalScope, Only, Scope, Type};
use super::names::{self, Names};
use super::{Field, Form};
use crate::metadata::Operand;

const fn text(name: &'static str) -> Field {
    Field::new(name, Form::Text)
}

const fn number(name: &'static str) -> Field {
    Field::new(name, Form::Unsigned(32))
}

const fn flag(name: &'static str) -> Field {
    Field::new(name, Form::Bool)
}

const fn named(name: &'static str, names: &'static Names) -> Field {
    Field::new(name, Form::Named(names))
}

const fn node(name: &'static str, class: Class) -> Field {
    Field::new(name, Form::Node(class))
}

const fn list(name: &'static str) -> Field {
    Field::new(name, Form::List(Any))
}

const fn bound(name: &'static str) -> Field {
    Field::new(name, Form::Bound)
}

const TAG: Field = named("tag", &names::TAGS);
const NAME: Field = text("name");
const SCOPE: Field = node("scope", Scope);
const LOCAL_SCOPE: Field = node("scope", LocalScope).required().mlir_required();
const FILE: Field = node("file", Only(Kind::File));
const LINE: Field = number("line");
const COLUMN: Field = Field::new("column", Form::Unsigned(16));
const TYPE: Field = node("type", Type);
const BASE_TYPE: Field = node("baseType", Type);
const SIZE: Field = Field::new("size", Form::Size).called("sizeInBits");
const ALIGN: Field = number("align").called("alignInBits");
const OFFSET: Field = Field::new("offset", Form::Size).called("offsetInBits");
const ENCODING: Field = named("encoding", &names::ENCODINGS);
const FLAGS: Field = Field::new("flags", Form::Flags(&names::FLAGS));
const EXTRA_INHABITANTS: Field = number("num_extra_inhabitants").called("numExtraInhabitants");
const TEMPLATE_PARAMS: Field = list("templateParams");
const ANNOTATIONS: Field = list("annotations");
const BASE_TYPE_TAG: Field = TAG.or(0x24);

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident $llvm:literal $mlir:literal [$($field:expr),* $(,)?])+) => {
        /// What a [node](crate::metadata::Node) is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $($(#[$doc])* #[doc = concat!("`#", $mlir, "`")] $kind),+
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind),+];

            /// The kind that LLVM's text calls `name`.
            pub(crate) fn called(name: &str) -> Option<Self> {
                match name { $($llvm => Some(Self::$kind),)+ _ => None }
                    .filter(|kind| !matches!(kind, Self::Tuple | Self::Each))
            }

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$kind => $llvm),+ }
            }

            /// The name of its attribute in MLIR's text, which is in `llvm` if MLIR 22 has it.
            pub fn mlir_name(self) -> &'static str {
                match self { $(Self::$kind => $mlir),+ }
            }

            /// Its fields, in the order in which LLVM writes them.
            pub(crate) fn fields(self) -> &'static [Field] {
                match self { $(Self::$kind => const { &[$($field),*] }),+ }
            }
        }

        /// Calls a macro with each kind and its name in MLIR's text.
        macro_rules! each_kind {
            ($callback:ident) => { $($callback!($kind, $mlir);)+ };
        }
        pub(crate) use each_kind;
    };
}

impl Kind {
    pub(crate) fn position(self, name: &str) -> Option<usize> {
        self.fields().iter().position(|field| field.name == name)
    }

    /// Whether a node with these operands is distinct by nature, as MLIR takes it to be.
    pub(crate) fn is_distinct(self, operands: &[Operand]) -> bool {
        let number =
            |name| self.position(name).and_then(|at| operands.get(at)).map_or(0, |o| o.number());
        match self {
            // Classes, enumerations, structures and unions.
            Self::CompositeType => matches!(number("tag"), 0x2 | 0x4 | 0x13 | 0x17),
            Self::Subprogram => number("spFlags") & names::DEFINITION != 0,
            Self::CompileUnit | Self::GlobalVariable | Self::AssignId => true,
            Self::LexicalBlock | Self::LexicalBlockFile => true,
            _ => false,
        }
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

kinds! {
    /// `!{...}`, or
    Tuple "tuple" "ptr.node" []
    /// Several nodes that are attached under one name, as a global's `!type`s are:
    Each "list of attachments" "ptr.each_node" []
    Expression "DIExpression" "llvm.di_expression" []
    AssignId "DIAssignID" "ptr.di_assign_id" []
    Location "DILocation" "ptr.di_location" [
        LINE.always(), COLUMN, node("scope", LocalScope).required(),
        node("inlinedAt", Only(Kind::Location)), flag("isImplicitCode"),
        Field::new("atomGroup", Form::Unsigned(61)), Field::new("atomRank", Form::Unsigned(8)),
    ]
    File "DIFile" "llvm.di_file" [
        text("filename").required().mlir(), text("directory").required().mlir(),
        named("checksumkind", &names::CHECKSUMS), text("checksum"), text("source").no_default(),
    ]
    CompileUnit "DICompileUnit" "llvm.di_compile_unit" [
        named("language", &names::LANGUAGES).called("sourceLanguage").mlir(),
        named("sourceLanguageName", &names::LANGUAGE_NAMES), number("sourceLanguageVersion"),
        FILE.required().mlir_required(), text("producer").mlir(),
        flag("isOptimized").always().mlir_required(), text("flags"),
        number("runtimeVersion").always(), text("splitDebugFilename").mlir(),
        named("emissionKind", &names::EMISSIONS).always().mlir_required(), list("enums"),
        list("retainedTypes"), list("globals"), list("imports"), list("macros"),
        Field::new("dwoId", Form::Unsigned(64)), flag("splitDebugInlining").or(1),
        flag("debugInfoForProfiling"), named("nameTableKind", &names::NAME_TABLES).mlir(),
        flag("rangesBaseAddress"), text("sysroot"), text("sdk"),
    ]
    Subprogram "DISubprogram" "llvm.di_subprogram" [
        NAME.mlir(), text("linkageName").mlir(), SCOPE.always().mlir(), FILE.mlir(), LINE.mlir(),
        node("type", Only(Kind::SubroutineType)).mlir(), number("scopeLine").mlir(),
        node("containingType", Type), number("virtualIndex").no_default(),
        Field::new("thisAdjustment", Form::Signed), FLAGS,
        Field::new("spFlags", Form::Flags(&names::SUBPROGRAM_FLAGS))
            .called("subprogramFlags").always().mlir(),
        node("unit", Only(Kind::CompileUnit)).called("compileUnit").mlir(), TEMPLATE_PARAMS,
        node("declaration", Only(Kind::Subprogram)), list("retainedNodes").mlir(),
        list("thrownTypes"), ANNOTATIONS.mlir(), text("targetFuncName"), flag("keyInstructions"),
    ]
    LexicalBlock "DILexicalBlock" "llvm.di_lexical_block" [
        LOCAL_SCOPE, FILE.mlir(), LINE.mlir(), COLUMN.mlir(),
    ]
    LexicalBlockFile "DILexicalBlockFile" "llvm.di_lexical_block_file" [
        LOCAL_SCOPE, FILE.mlir(), number("discriminator").required().mlir_required(),
    ]
    Namespace "DINamespace" "llvm.di_namespace" [
        NAME.mlir(), SCOPE.required().mlir(), flag("exportSymbols").mlir_required(),
    ]
    Module "DIModule" "llvm.di_module" [
        SCOPE.required().mlir(), NAME.required().mlir(), text("configMacros").mlir(),
        text("includePath").mlir(), text("apinotes").mlir(), FILE.mlir(), LINE.mlir(),
        flag("isDecl").mlir(),
    ]
    CommonBlock "DICommonBlock" "llvm.di_common_block" [
        SCOPE.required().mlir_required(),
        node("declaration", Only(Kind::GlobalVariable)).called("decl").always().mlir(),
        NAME.mlir_required(), FILE.mlir(), LINE.mlir(),
    ]
    BasicType "DIBasicType" "llvm.di_basic_type" [
        BASE_TYPE_TAG.mlir_required(), NAME.mlir_required(), SIZE.mlir(), ALIGN,
        number("dataSize").called("dataSizeInBits"), ENCODING.mlir(), EXTRA_INHABITANTS, FLAGS,
    ]
    FixedPointType "DIFixedPointType" "ptr.di_fixed_point_type" [
        BASE_TYPE_TAG, NAME, SIZE, ALIGN, ENCODING, FLAGS,
        named("kind", &names::FIXED_POINT_KINDS).always(), Field::new("factor", Form::Signed),
        Field::new("numerator", Form::Digits), Field::new("denominator", Form::Digits),
    ]
    StringType "DIStringType" "llvm.di_string_type" [
        TAG.or(0x12).mlir_required(), NAME.mlir_required(), node("stringLength", Any).mlir(),
        node("stringLengthExpression", Only(Kind::Expression)).called("stringLengthExp").mlir(),
        node("stringLocationExpression", Only(Kind::Expression)).called("stringLocationExp").mlir(),
        SIZE.mlir(), ALIGN.mlir(), ENCODING.mlir(),
    ]
    DerivedType "DIDerivedType" "llvm.di_derived_type" [
        TAG.required().mlir(), NAME.mlir(), SCOPE, FILE, LINE, BASE_TYPE.required().mlir(),
        SIZE.mlir(), ALIGN.mlir(), OFFSET.mlir(), FLAGS, node("extraData", Any).mlir(),
        number("dwarfAddressSpace").no_default().mlir(), ANNOTATIONS,
        number("ptrAuthKey").no_default(), flag("ptrAuthIsAddressDiscriminated").no_default(),
        number("ptrAuthExtraDiscriminator"), flag("ptrAuthIsaPointer").no_default(),
        flag("ptrAuthAuthenticatesNullValues").no_default(), Field::new("memorySpace", Form::Space),
    ]
    CompositeType "DICompositeType" "llvm.di_composite_type" [
        TAG.required().mlir(), NAME.mlir(), SCOPE.mlir(), FILE.mlir(), LINE.mlir(),
        BASE_TYPE.mlir(), SIZE.mlir(), ALIGN.mlir(), OFFSET, EXTRA_INHABITANTS, FLAGS.mlir(),
        list("elements").mlir(), named("runtimeLang", &names::LANGUAGES),
        node("vtableHolder", Type), TEMPLATE_PARAMS, text("identifier"),
        node("discriminator", Only(Kind::DerivedType)), node("dataLocation", Any).mlir(),
        node("associated", Any).mlir(), node("allocated", Any).mlir(), bound("rank").mlir(),
        ANNOTATIONS, node("specification", Any), named("enumKind", &names::ENUM_KINDS).no_default(),
        node("bitStride", Any),
    ]
    SubrangeType "DISubrangeType" "ptr.di_subrange_type" [
        NAME, SCOPE, FILE, LINE, SIZE, ALIGN, FLAGS, BASE_TYPE.always(), bound("lowerBound"),
        bound("upperBound"), bound("stride"), bound("bias"),
    ]
    SubroutineType "DISubroutineType" "llvm.di_subroutine_type" [
        FLAGS, named("cc", &names::CONVENTIONS).called("callingConvention").mlir(),
        list("types").required().mlir(),
    ]
    Enumerator "DIEnumerator" "ptr.di_enumerator" [
        NAME.required(), Field::new("value", Form::Digits).required(), flag("isUnsigned"),
    ]
    Subrange "DISubrange" "llvm.di_subrange" [
        bound("count").mlir(), bound("lowerBound").mlir(), bound("upperBound").mlir(),
        bound("stride").mlir(),
    ]
    GenericSubrange "DIGenericSubrange" "llvm.di_generic_subrange" [
        bound("count").mlir(), bound("lowerBound").mlir(), bound("upperBound").mlir(),
        bound("stride").mlir(),
    ]
    TemplateTypeParameter "DITemplateTypeParameter" "ptr.di_template_type_parameter" [
        NAME, TYPE.required(), flag("defaulted"),
    ]
    TemplateValueParameter "DITemplateValueParameter" "ptr.di_template_value_parameter" [
        TAG.or(0x30), NAME, TYPE, flag("defaulted"), node("value", Any).required(),
    ]
    GlobalVariable "DIGlobalVariable" "llvm.di_global_variable" [
        NAME.mlir(), text("linkageName").mlir(), SCOPE.always().mlir(), FILE.mlir(),
        LINE.mlir_required(), TYPE.mlir(), flag("isLocal").called("isLocalToUnit").always().mlir(),
        flag("isDefinition").called("isDefined").always().mlir(),
        node("declaration", Only(Kind::DerivedType)), TEMPLATE_PARAMS, ALIGN.mlir(), ANNOTATIONS,
    ]
    GlobalVariableExpression "DIGlobalVariableExpression" "llvm.di_global_variable_expression" [
        node("var", Only(Kind::GlobalVariable)).required().mlir_required(),
        node("expr", Only(Kind::Expression)).required().mlir(),
    ]
    LocalVariable "DILocalVariable" "llvm.di_local_variable" [
        NAME.mlir(), Field::new("arg", Form::Unsigned(16)).mlir(), LOCAL_SCOPE, FILE.mlir(),
        LINE.mlir(), TYPE.mlir(), FLAGS.mlir(), ALIGN.mlir(), ANNOTATIONS,
    ]
    Label "DILabel" "llvm.di_label" [
        LOCAL_SCOPE, NAME.required().mlir(), FILE.required().mlir(), LINE.required().mlir(), COLUMN,
        flag("isArtificial"), number("coroSuspendIdx").no_default(),
    ]
    ImportedEntity "DIImportedEntity" "llvm.di_imported_entity" [
        TAG.required().mlir(), NAME.mlir(), SCOPE.required().mlir_required(),
        node("entity", Any).mlir(), FILE.mlir(), LINE.mlir(), list("elements").mlir(),
    ]
    ObjCProperty "DIObjCProperty" "ptr.di_objc_property" [
        NAME, FILE, LINE, text("setter"), text("getter"), number("attributes"), TYPE,
    ]
    Macro "DIMacro" "ptr.di_macro" [
        named("type", &names::MACRO_KINDS).required(), LINE, NAME.required(), text("value"),
    ]
    MacroFile "DIMacroFile" "ptr.di_macro_file" [
        named("type", &names::MACRO_KINDS).or(3), LINE, FILE.required(), list("nodes"),
    ]
}
