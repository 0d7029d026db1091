//! The shapes of instructions: their operands, results, properties and syntax.
//!
//! Properties come in the order of the binary form, whose grammar says how each is encoded.

use pliron_ptr_std::arith::truth_type;
use pliron_ptr_syntax::spec::Operand;
use pliron_ptr_syntax::spec::rule::{self, Rule};

use super::types::Kind;
use super::words::{self, LITERAL, LITERALS, Marked};
use super::{checks, forms, signatures};
use crate::prelude::*;

macro_rules! rules {
    ($($name:ident = $what:literal, $view:ident($kinds:pat);)+) => {$(
        pub(super) const $name: Rule = Rule::new($what, |ctx, ty| matches!(Kind::$view(ctx, ty), Some($kinds)));
    )+};
}

pub(super) const ANY: Rule = Rule::new("a SPIR-V type", |ctx, ty| Kind::of(ctx, ty).is_some());

rules! {
    POINTER = "a `!spirv.ptr`", of(Kind::Pointer(_));
    INT = "an integer of 8, 16, 32 or 64 bits", of(Kind::Int { .. });
    VECTOR = "a vector of 2, 3, 4, 8 or 16 scalars", of(Kind::Vector(..));
    MATRIX = "a `!spirv.matrix`", of(Kind::Matrix(_));
    INTS = "an integer of 8, 16, 32 or 64 bits, or a vector of them", of_lane(Kind::Int { .. });
    FLOATS = "a float of 16, 32 or 64 bits, or a vector of them", of_lane(Kind::Float(_));
    BOOLS = "i1, or a vector of it", of_lane(Kind::Bool);
}

type Check = fn(&Context, Ptr<Operation>) -> Result<()>;

#[derive(Clone, Copy)]
pub(super) enum Syntax {
    Format(&'static str),
    Custom(fn(&mut Parser<'_>, &mut OpBuilder) -> Result<()>, fn(&mut Printer<'_>, Ptr<Operation>)),
}

/// SPIR-V lets integers of both signs meet where MLIR wants one type, so the reader casts them.
#[derive(Clone, Copy)]
pub(crate) enum Signs {
    AsTheyAre,
    /// This many operands have the result's type.
    LikeResult(usize),
    /// All operands have the type of the first.
    Alike,
}

pub(crate) struct Shape {
    operands: &'static [Operand],
    results: &'static [OpResult],
    pub props: &'static [Prop],
    syntax: Syntax,
    check: Check,
    pub signs: Signs,
}

impl Shape {
    pub(super) const fn complete(&self, spec: OpSpec) -> OpSpec {
        let spec = spec
            .operands(self.operands)
            .results(self.results)
            .props(self.props)
            .verifier(self.check);
        match self.syntax {
            Syntax::Format(format) => spec.format(format),
            Syntax::Custom(parse, print) => spec.custom(parse, print),
        }
    }
}

/// `NAME(operands) -> results, syntax, fields;` where `= n` is "of the type of operand n".
macro_rules! shapes {
    ($($name:ident($($operand:ident $how:tt $what:tt),*) -> [$($result:expr)?], $syntax:expr $(, $field:ident: $value:expr)*;)+) => {$(
        pub(super) const $name: Shape = Shape {
            operands: &[$(shapes!(@operand $operand $how $what)),*],
            results: &[$($result)?],
            syntax: $syntax,
            $($field: $value,)*
            ..BLANK
        };
    )+};
    (@operand $name:ident : $rule:ident) => { Operand::one(stringify!($name), $rule) };
    (@operand $name:ident = $other:literal) => { Operand::like(stringify!($name), $other) };
    (@operand $name:ident * $rule:ident) => { Operand::many(stringify!($name), $rule) };
    (@operand $name:ident ? $rule:ident) => { Operand::optional(stringify!($name), $rule) };
}

const BLANK: Shape = Shape {
    operands: &[],
    results: &[],
    props: &[],
    syntax: Format("attr-dict"),
    check: |_, _| Ok(()),
    signs: Signs::AsTheyAre,
};
use Signs::{Alike, LikeResult};
use Syntax::{Custom, Format};

const fn stated(rule: Rule) -> OpResult {
    OpResult::one("result", rule)
}

const SAME: OpResult = OpResult::like("result", 0);
const SECOND: OpResult = OpResult::like("result", 1);
const TRUTH: OpResult = OpResult::inferred("result", truth_type);
const POINTEE: OpResult = OpResult::inferred("result", checks::pointee);
const BOOL: Rule = rule::BOOL;

const ONE: Syntax = Format("$a : type($a) attr-dict");
const NEGATION: Syntax = Format("$a attr-dict : type($a)");
const COMPARISON: Syntax = Format("$a, $b : type($a) attr-dict");
const TWO: Syntax = Format("$a, $b attr-dict : type($a)");
const THREE: Syntax = Format("$a, $b, $c attr-dict : type($a)");
const CAST: Syntax = Format("$a attr-dict : type($a) to type($result)");
const SIGNATURE: Syntax = Format("$operands attr-dict : signature($operands)");
const UNIFORM_REDUCTION: Syntax =
    Format("$execution_scope $group_operation $a attr-dict : type($a)");
const ATOMIC: Syntax = Format("$memory_scope $semantics $a, $b attr-dict : type($a)");

const fn angled(
    name: &'static str,
    key: &'static pliron::identifier::Identifier,
    codec: &'static Marked,
) -> Prop {
    Prop::field(name, key, codec).required()
}

const A_SCOPE: &Marked = &Marked("<", words::SCOPE, ">");
const SOME_SEMANTICS: &Marked = &Marked("<", words::SEMANTICS, ">");
const AN_ACCESS: &Marked = &Marked("\"", words::MEMORY_ACCESS, "\"");
pub(super) const EXECUTION_SCOPE: Prop = angled("execution_scope", key!("ptr_execution"), A_SCOPE);
const MEMORY_SCOPE: Prop = angled("memory_scope", key!("ptr_scope"), A_SCOPE);
const SEMANTICS: Prop = angled("semantics", key!("ptr_semantics"), SOME_SEMANTICS);
const BARRIER_SEMANTICS: Prop = angled("memory_semantics", key!("ptr_semantics"), SOME_SEMANTICS);
const EQUAL: Prop = angled("equal_semantics", key!("ptr_semantics"), SOME_SEMANTICS);
const UNEQUAL: Prop = angled("unequal_semantics", key!("ptr_unequal"), SOME_SEMANTICS);
pub(super) const GROUP_OPERATION: Prop =
    angled("group_operation", key!("ptr_operation"), &Marked("<", words::GROUP_OPERATION, ">"));
pub(crate) const INDICES: Prop = Prop::field("indices", key!("ptr_indices"), &LITERALS).required();
pub(super) const COMPONENTS: Prop =
    Prop::field("components", key!("ptr_indices"), &LITERALS).required();
const MEMBER: Prop = Prop::field("member", key!("ptr_member"), &LITERAL).required();

/// The properties of a memory operand: its mask, its alignment, and the scope that one of
/// `MakePointerAvailable` and `MakePointerVisible` takes.
pub(crate) const ACCESS: [Prop; 3] = [
    Prop::field("memory_access", key!("ptr_access"), AN_ACCESS),
    Prop::field("alignment", key!("ptr_alignment"), &LITERAL),
    Prop::field("memory_scope", key!("ptr_scope"), A_SCOPE),
];
pub(super) const SOURCE_ACCESS: [Prop; 3] = [
    Prop::field("source_memory_access", key!("ptr_source_access"), AN_ACCESS),
    Prop::field("source_alignment", key!("ptr_source_alignment"), &LITERAL),
    Prop::field("source_memory_scope", key!("ptr_source_scope"), A_SCOPE),
];

shapes! {
    INT_1(a: INTS) -> [SAME], ONE, signs: LikeResult(1);
    NEGATE_INT(a: INTS) -> [SAME], NEGATION, signs: LikeResult(1);
    NEGATE_FLOAT(a: FLOATS) -> [SAME], NEGATION;
    INT_2(a: INTS, b = 0) -> [SAME], TWO, signs: LikeResult(2);
    INT_3(a: INTS, b = 0, c = 0) -> [SAME], THREE, signs: LikeResult(3);
    FLOAT_1(a: FLOATS) -> [SAME], ONE;
    FLOAT_2(a: FLOATS, b = 0) -> [SAME], TWO;
    FLOAT_3(a: FLOATS, b = 0, c = 0) -> [SAME], THREE;
    BOOL_1(a: BOOLS) -> [SAME], ONE;
    BOOL_2(a: BOOLS, b = 0) -> [SAME], COMPARISON;
    SHIFT(a: INTS, b: INTS) -> [SAME], Format("$a, $b attr-dict : type($a), type($b)"), signs: LikeResult(1), check: checks::same_lanes;
    EXTRACT_BITS(a: INTS, b: INT, c: INT) -> [SAME], Format("$a, $b, $c attr-dict : type($a), type($b), type($c)");
    INSERT_BITS(a: INTS, b = 0, c: INT, d: INT) -> [SAME], Format("$a, $b, $c, $d attr-dict : type($a), type($c), type($d)");
    EXTENDED(a: INTS, b = 0) -> [stated(ANY)], Format("$a, $b attr-dict : type($result)"), check: checks::two_halves;
    COMPARE_INTS(a: INTS, b = 0) -> [TRUTH], COMPARISON, signs: Alike;
    COMPARE_FLOATS(a: FLOATS, b = 0) -> [TRUTH], COMPARISON;
    TEST_FLOAT(a: FLOATS) -> [TRUTH], ONE;
    SELECT(a: BOOLS, b: ANY, c = 1) -> [SECOND], Format("$a, $b, $c attr-dict : type($a), type($b)"), check: checks::select;
    MIX(a: FLOATS, b = 0, c = 0) -> [SAME], Format("attr-dict $a : type($a), $b : type($b), $c : type($c) -> type($result)");
    SCALE_BY_POWER(a: FLOATS, b: INTS) -> [SAME], Format("attr-dict $a : type($a), $b : type($b) -> type($result)"), check: checks::same_lanes;

    FLOAT_TO_INT(a: FLOATS) -> [stated(INTS)], CAST, check: checks::same_lanes;
    INT_TO_FLOAT(a: INTS) -> [stated(FLOATS)], CAST, check: checks::same_lanes;
    RESIZE_INT(a: INTS) -> [stated(INTS)], CAST, check: checks::resize;
    RESIZE_FLOAT(a: FLOATS) -> [stated(FLOATS)], CAST, check: checks::resize;
    POINTER_TO_INT(a: POINTER) -> [stated(INT)], CAST;
    INT_TO_POINTER(a: INT) -> [stated(POINTER)], CAST;
    BITCAST(a: ANY) -> [stated(ANY)], CAST, check: checks::bitcast;

    UNDEF() -> [stated(ANY)], Format("attr-dict : type($result)");
    CONSTRUCT(operands * ANY) -> [stated(ANY)], SIGNATURE, check: checks::construct;
    EXTRACT(a: ANY) -> [OpResult::inferred("result", |ctx, op| checks::indexed(ctx, op, 0))],
        Format("$a$indices attr-dict : type($a)"), props: &[INDICES];
    INSERT(a: ANY, b: ANY) -> [SECOND], Format("$a, $b$indices attr-dict : type($a) into type($b)"), props: &[INDICES], check: checks::insert;
    EXTRACT_LANE(a: VECTOR, b: INT) -> [OpResult::inferred("result", checks::lane)], Format("$a[$b] attr-dict : type($a), type($b)");
    INSERT_LANE(a: VECTOR, b: ANY, c: INT) -> [SAME], Format("$b, $a[$c] attr-dict : type($a), type($c)"), check: checks::insert_lane;
    SHUFFLE(a: VECTOR, b: VECTOR) -> [stated(VECTOR)], Format("attr-dict $components $a, $b : type($a), type($b) -> type($result)"),
        props: &[COMPONENTS], check: checks::shuffle;
    SCALE_MATRIX(a: MATRIX, b: FLOATS) -> [SAME], Format("$a, $b attr-dict : type($a), type($b)"), check: signatures::check;
    REDUCE_PAIR(a: FLOATS, b = 0) -> [OpResult::inferred("result", checks::lane)], Format("$a, $b attr-dict : type($a) -> type($result)");
    MAP_1(a: ANY) -> [stated(ANY)], Format("$a attr-dict : type($a) -> type($result)"), check: signatures::check;
    MAP_2(a: ANY, b: ANY) -> [stated(ANY)], Format("$a, $b attr-dict : type($a), type($b) -> type($result)"), check: signatures::check;
    SIGNED(operands * ANY) -> [stated(ANY)], SIGNATURE, check: signatures::check;

    LOAD(a: POINTER) -> [POINTEE], Custom(forms::parse_access::<1>, forms::print_access), props: &ACCESS, check: checks::access;
    STORE(a: POINTER, b: ANY) -> [], Custom(forms::parse_access::<2>, forms::print_access), props: &ACCESS, check: checks::access;
    COPY(a: POINTER, b: POINTER) -> [], Custom(forms::parse_copy, forms::print_copy), check: checks::copy,
        props: &[ACCESS[0], ACCESS[1], ACCESS[2], SOURCE_ACCESS[0], SOURCE_ACCESS[1], SOURCE_ACCESS[2]];
    CHAIN(a: POINTER, indices * INT) -> [stated(POINTER)], Custom(forms::parse_chain, forms::print_chain::<false>), check: checks::chain::<1>;
    POINTER_CHAIN(a: POINTER, b: INT, indices * INT) -> [stated(POINTER)], Custom(forms::parse_chain, forms::print_chain::<true>), check: checks::chain::<2>;
    ARRAY_LENGTH(a: POINTER) -> [stated(INT)], Format("$a[$member] attr-dict : type($a) -> type($result)"), props: &[MEMBER];

    ATOMIC_READ(a: POINTER) -> [POINTEE], Format("$memory_scope $semantics $a attr-dict : type($a)"), props: &[MEMORY_SCOPE, SEMANTICS], check: checks::atomic;
    ATOMIC_UPDATE(a: POINTER, b: ANY) -> [POINTEE], ATOMIC, props: &[MEMORY_SCOPE, SEMANTICS], check: checks::atomic;
    ATOMIC_STORE(a: POINTER, b: ANY) -> [], ATOMIC, props: &[MEMORY_SCOPE, SEMANTICS], check: checks::atomic;
    COMPARE_EXCHANGE(a: POINTER, b: INT, c = 1) -> [POINTEE],
        Format("$memory_scope $equal_semantics $unequal_semantics $a, $b, $c attr-dict : type($a)"), props: &[MEMORY_SCOPE, EQUAL, UNEQUAL], check: checks::atomic;
    CONTROL_BARRIER() -> [], Format("$execution_scope, $memory_scope, $memory_semantics attr-dict"), props: &[EXECUTION_SCOPE, MEMORY_SCOPE, BARRIER_SEMANTICS];
    MEMORY_BARRIER() -> [], Format("$memory_scope, $memory_semantics attr-dict"), props: &[MEMORY_SCOPE, BARRIER_SEMANTICS];

    ELECT() -> [stated(BOOL)], Format("$execution_scope attr-dict : type($result)"), props: &[EXECUTION_SCOPE];
    VOTE(a: BOOL) -> [stated(ANY)], Format("$execution_scope $a attr-dict : type($result)"), props: &[EXECUTION_SCOPE], check: signatures::check;
    GROUP_1(a: ANY) -> [stated(ANY)], Format("$execution_scope $a attr-dict : type($a), type($result)"), props: &[EXECUTION_SCOPE], check: signatures::check;
    GROUP_2(a: ANY, b: INT) -> [stated(ANY)], Format("$execution_scope $a, $b attr-dict : type($a), type($b) -> type($result)"), props: &[EXECUTION_SCOPE], check: signatures::check;
    EXCHANGE(a: ANY, b: INT) -> [SAME], Format("$execution_scope $a, $b attr-dict : type($a), type($b)"), props: &[EXECUTION_SCOPE];
    QUAD_SWAP(a: ANY, b: INT) -> [SAME], Format("$execution_scope $a $b attr-dict : type($a), type($b)"), props: &[EXECUTION_SCOPE];
    ROTATE(a: ANY, b: INT, cluster_size ? INT) -> [SAME], Custom(forms::parse_rotation, forms::print_rotation), props: &[EXECUTION_SCOPE];
    UNIFORM_INTS(a: INTS) -> [SAME], UNIFORM_REDUCTION, props: &[EXECUTION_SCOPE, GROUP_OPERATION], signs: LikeResult(1);
    UNIFORM_FLOATS(a: FLOATS) -> [SAME], UNIFORM_REDUCTION, props: &[EXECUTION_SCOPE, GROUP_OPERATION];
    GROUP_REDUCE(a: ANY, cluster_size ? INT) -> [stated(ANY)], Custom(forms::parse_reduction, forms::print_reduction), props: &[EXECUTION_SCOPE, GROUP_OPERATION], check: signatures::check;
}
