//! Properties that are words of the binary form: SPIR-V's enumerations, masks and literals.

use pliron::derive::pliron_attr;
use pliron_ptr_syntax::builtin::{VerbatimAttr, integer_value};
use pliron_ptr_syntax::spec::{Codec, codec};
use pliron_ptr_syntax::verbatim_attrs;
use tracel_rspirv::spirv;

use crate::prelude::*;

/// How every such property is stored.
#[pliron_attr(name = "ptr_spirv.word", format = "$0", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word(pub u32);

/// How a list of literals is stored.
#[pliron_attr(
    name = "ptr_spirv.words",
    format = "`[` vec($0, CharSpace(`,`)) `]`",
    verifier = "succ"
)]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Words(pub Vec<u32>);

/// The word that a property holds, or 0.
pub(crate) fn word(ctx: &Context, op: Ptr<Operation>, prop: &Prop) -> u32 {
    prop.get(ctx, op).map_or(0, |Word(word)| word)
}

pub(crate) fn words(ctx: &Context, op: Ptr<Operation>, prop: &Prop) -> Vec<u32> {
    prop.get(ctx, op).map(|Words(words)| words).unwrap_or_default()
}

/// Checks a control whose first two bits ask for a thing and for its opposite, as all three do.
pub(super) fn check_control(ctx: &Context, op: Ptr<Operation>, control: &Prop) -> Result<()> {
    ensure!(
        word(ctx, op, control) & 3 != 3,
        "asks for opposite things in its `{}`",
        control.name()
    );
    Ok(())
}

/// The names of the values of one kind of operand.
#[derive(Clone, Copy)]
pub(crate) struct Enumeration {
    /// The attribute that holds one in the generic form.
    attribute: &'static str,
    names: Names,
}

#[derive(Clone, Copy)]
enum Names {
    Values(fn(u32) -> Option<String>, fn(&str) -> Option<u32>),
    Bits(&'static [(&'static str, u32)]),
}

macro_rules! enumerations {
    ($($constant:ident = $attribute:literal, $names:expr;)+) => {
        $(pub(crate) const $constant: Enumeration = Enumeration { attribute: $attribute, names: $names };)+
        verbatim_attrs!($($attribute),+);
    };
}

macro_rules! values {
    ($kind:ident) => {
        Names::Values(
            |word| spirv::$kind::from_u32(word).map(|value| format!("{value:?}")),
            |name| name.parse::<spirv::$kind>().ok().map(|value| value as u32),
        )
    };
}

enumerations! {
    ADDRESSING_MODEL = "spirv.addressing_model", values!(AddressingModel);
    BUILT_IN = "spirv.built_in", values!(BuiltIn);
    EXECUTION_MODE = "spirv.execution_mode", values!(ExecutionMode);
    EXECUTION_MODEL = "spirv.execution_model", values!(ExecutionModel);
    GROUP_OPERATION = "spirv.group_operation", values!(GroupOperation);
    MEMORY_MODEL = "spirv.memory_model", values!(MemoryModel);
    ROUNDING_MODE = "spirv.fp_rounding_mode", values!(FPRoundingMode);
    SCOPE = "spirv.scope", values!(Scope);
    FUNCTION_CONTROL = "spirv.function_control", Names::Bits(&[("Inline", 1), ("DontInline", 2), ("Pure", 4), ("Const", 8)]);
    SELECTION_CONTROL = "spirv.selection_control", Names::Bits(&[("Flatten", 1), ("DontFlatten", 2)]);
    LOOP_CONTROL = "spirv.loop_control", Names::Bits(&[
        ("Unroll", 1), ("DontUnroll", 2), ("DependencyInfinite", 4), ("DependencyLength", 8), ("MinIterations", 0x10),
        ("MaxIterations", 0x20), ("IterationMultiple", 0x40), ("PeelCount", 0x80), ("PartialCount", 0x100),
    ]);
    MEMORY_ACCESS = "spirv.memory_access", Names::Bits(&[
        ("Volatile", 1), ("Aligned", 2), ("Nontemporal", 4), ("MakePointerAvailable", 8), ("MakePointerVisible", 0x10),
        ("NonPrivatePointer", 0x20),
    ]);
    SEMANTICS = "spirv.memory_semantics", Names::Bits(&[
        ("Acquire", 2), ("Release", 4), ("AcquireRelease", 8), ("SequentiallyConsistent", 0x10), ("UniformMemory", 0x40),
        ("SubgroupMemory", 0x80), ("WorkgroupMemory", 0x100), ("CrossWorkgroupMemory", 0x200), ("AtomicCounterMemory", 0x400),
        ("ImageMemory", 0x800), ("OutputMemory", 0x1000), ("MakeAvailable", 0x2000), ("MakeVisible", 0x4000), ("Volatile", 0x8000),
    ]);
}

/// A choice among `T`, as the next word of the text.
pub(crate) fn parse_choice<T: std::str::FromStr>(p: &mut Parser<'_>, what: &str) -> Result<T> {
    p.eat_word_with(|name| name.parse().ok()).ok_or_else(|| p.expected(what))
}

impl Enumeration {
    pub(crate) fn name(self, word: u32) -> Option<String> {
        match self.names {
            Names::Values(name, _) => name(word),
            Names::Bits(_) if word == 0 => Some("None".to_owned()),
            Names::Bits(bits) => {
                let set = bits.iter().filter(|(_, bit)| word & bit != 0);
                let names: Vec<_> = set.map(|&(name, _)| name).collect();
                (names.len() as u32 == word.count_ones()).then(|| names.join("|"))
            }
        }
    }

    pub(crate) fn value(self, text: &str) -> Option<u32> {
        match self.names {
            Names::Values(_, value) => value(text),
            Names::Bits(_) if text == "None" => Some(0),
            Names::Bits(bits) => text.split('|').try_fold(0, |word, name| {
                Some(word | bits.iter().find(|bit| bit.0 == name.trim())?.1)
            }),
        }
    }

    pub(crate) fn attr(self, word: u32) -> Option<AttrObj> {
        Some(VerbatimAttr::new(self.attribute, &self.name(word)?).into())
    }

    pub(crate) fn of_attr(self, attr: &dyn Attribute) -> Option<u32> {
        self.value(VerbatimAttr::body(attr, self.attribute)?)
    }

    fn what(self) -> String {
        format!("a valid {}", self.attribute["spirv.".len()..].replace('_', " "))
    }
}

/// One value of an enumeration, between two marks in the custom form.
pub(crate) struct Marked(pub &'static str, pub Enumeration, pub &'static str);

impl Codec for Marked {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored.downcast_ref().and_then(|&Word(word)| self.1.name(word)).is_some()
    }

    fn import(&self, _: &Context, generic: AttrObj) -> Option<AttrObj> {
        self.1.of_attr(&*generic).map(|word| Word(word).into())
    }

    fn export(&self, _: &Context, stored: &dyn Attribute) -> AttrObj {
        let attr = stored.downcast_ref().and_then(|&Word(word)| self.1.attr(word));
        attr.expect("a codec is given only values that it holds")
    }

    fn parse(&self, p: &mut Parser<'_>) -> Result<Option<AttrObj>> {
        let &Self(open, names, close) = self;
        let some_words = |p: &mut Parser<'_>| {
            let mut word = 0;
            loop {
                let next = p.eat_word_with(|name| names.value(name));
                word |= next.ok_or_else(|| p.expected(names.what()))?;
                if matches!(names.names, Names::Values(..)) || !p.eat("|") {
                    return Ok(Some(Word(word).into()));
                }
            }
        };
        // Quotes are a part of the word's token.
        if matches!(open, "" | "\"") { some_words(p) } else { p.enclosed(open, close, some_words) }
    }

    fn print(&self, p: &mut Printer<'_>, stored: &dyn Attribute) {
        let name = stored.downcast_ref().and_then(|&Word(word)| self.1.name(word));
        p.text(self.0).text(&name.unwrap_or_default()).text(self.2);
    }

    fn expectation(&self) -> Option<String> {
        Some(self.1.what())
    }
}

/// A literal, which is an `i32` in the generic form.
pub(crate) const LITERAL: codec::Number<Word> = codec::Number::new(
    "a number of at most 32 bits",
    codec::Generic::Integer(32),
    |number| number.try_into().ok().map(Word),
    |word| word.0.into(),
);

/// Literals, which are a list of `i32` in either form.
pub(crate) const LITERALS: codec::Converted<Words> = codec::Converted {
    import: |ctx, list| {
        let list = &list.downcast_ref::<VecAttr>()?.0;
        list.iter().map(|number| word_of(ctx, &**number)).collect::<Option<_>>().map(Words)
    },
    export: |ctx, Words(words)| {
        VecAttr(words.iter().map(|&word| word_attr(ctx, word)).collect()).into()
    },
};

/// An integer that fits a word, with a sign or without.
pub(crate) fn word_of(ctx: &Context, number: &dyn Attribute) -> Option<u32> {
    let number = integer_value(ctx, number)?;
    u32::try_from(number).or(i32::try_from(number).map(i32::cast_unsigned)).ok()
}

pub(crate) fn word_attr(ctx: &Context, word: u32) -> AttrObj {
    integer_attr(ctx, integer_type(ctx, 32), word.into())
}
