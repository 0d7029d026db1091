//! DWARF's numbers, as types. The common ones have constants, and `named` finds any.

use crate::metadata::schema::names;

macro_rules! numbers {
    ($($(#[$doc:meta])* $name:ident in $table:ident { $($constant:ident = $word:literal $value:literal),+ })+) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct $name(pub u32);

            impl $name {
                $(#[doc = concat!("`", $word, "`")] pub const $constant: Self = Self($value);)+

                /// The one that LLVM's text calls `name`.
                pub fn named(name: &str) -> Option<Self> {
                    names::$table.number(name).ok().map(|number| Self(number as u32))
                }
            }
        )+

        #[test]
        fn constants_match_their_names() {
            $($(assert_eq!($name::named($word), Some($name::$constant), $word);)+)+
        }
    };
}

numbers! {
    /// What a node describes.
    Tag in TAGS {
        ARRAY = "DW_TAG_array_type" 0x1, CLASS = "DW_TAG_class_type" 0x2,
        ENUMERATION = "DW_TAG_enumeration_type" 0x4,
        IMPORTED_DECLARATION = "DW_TAG_imported_declaration" 0x8, MEMBER = "DW_TAG_member" 0xd,
        POINTER = "DW_TAG_pointer_type" 0xf, REFERENCE = "DW_TAG_reference_type" 0x10,
        STRUCTURE = "DW_TAG_structure_type" 0x13, TYPEDEF = "DW_TAG_typedef" 0x16,
        UNION = "DW_TAG_union_type" 0x17, INHERITANCE = "DW_TAG_inheritance" 0x1c,
        CONST = "DW_TAG_const_type" 0x26, VARIANT_PART = "DW_TAG_variant_part" 0x33,
        VARIABLE = "DW_TAG_variable" 0x34, VOLATILE = "DW_TAG_volatile_type" 0x35,
        RESTRICT = "DW_TAG_restrict_type" 0x37, IMPORTED_MODULE = "DW_TAG_imported_module" 0x3a
    }
    /// What the bits of a basic type mean.
    Encoding in ENCODINGS {
        ADDRESS = "DW_ATE_address" 1, BOOLEAN = "DW_ATE_boolean" 2, FLOAT = "DW_ATE_float" 4,
        SIGNED = "DW_ATE_signed" 5, SIGNED_CHAR = "DW_ATE_signed_char" 6,
        UNSIGNED = "DW_ATE_unsigned" 7, UNSIGNED_CHAR = "DW_ATE_unsigned_char" 8,
        UTF = "DW_ATE_UTF" 0x10
    }
    /// A source language.
    Language in LANGUAGES {
        C = "DW_LANG_C" 0x2, C_PLUS_PLUS = "DW_LANG_C_plus_plus" 0x4, OPENCL = "DW_LANG_OpenCL" 0x15,
        RUST = "DW_LANG_Rust" 0x1c, C11 = "DW_LANG_C11" 0x1d
    }
    /// How much of a unit's debug info reaches the object file.
    Emission in EMISSIONS { FULL = "FullDebug" 1, LINE_TABLES = "LineTablesOnly" 2 }
    /// The flags of a type, member, variable or subprogram. `|` joins them.
    Flags in FLAGS {
        PRIVATE = "DIFlagPrivate" 1, PROTECTED = "DIFlagProtected" 2, PUBLIC = "DIFlagPublic" 3,
        FORWARD_DECLARATION = "DIFlagFwdDecl" 0x4, ARTIFICIAL = "DIFlagArtificial" 0x40,
        PROTOTYPED = "DIFlagPrototyped" 0x100, OBJECT_POINTER = "DIFlagObjectPointer" 0x400,
        VECTOR = "DIFlagVector" 0x800, STATIC_MEMBER = "DIFlagStaticMember" 0x1000,
        BIT_FIELD = "DIFlagBitField" 0x80000, ENUM_CLASS = "DIFlagEnumClass" 0x1000000
    }
    /// The flags that only a subprogram has. `|` joins them.
    SubprogramFlags in SUBPROGRAM_FLAGS {
        VIRTUAL = "DISPFlagVirtual" 1, LOCAL = "DISPFlagLocalToUnit" 0x4,
        DEFINITION = "DISPFlagDefinition" 0x8, OPTIMIZED = "DISPFlagOptimized" 0x10
    }
}

impl std::ops::BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitOr for SubprogramFlags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
