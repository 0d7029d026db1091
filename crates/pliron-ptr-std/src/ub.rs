//! Values that a program may not rely on.

use pliron::attribute::{AttrObj, Attribute};
use pliron::derive::pliron_attr;
use pliron_ptr::derive_interfaces;
use pliron_ptr::flow::{Flow, Pure, Role};
use pliron_ptr_syntax::spec::{Codec, OpResult, Prop, rule};
use pliron_ptr_syntax::{attach, attr_syntax, define_ops, key};

/// `#ub.poison`, which says that all of a value is poison. No other kind is read.
#[pliron_attr(name = "ptr_ub.poison", format, verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct PoisonAttr;

attr_syntax!(PoisonAttr as "ub.poison");

struct Whole;

impl Codec for Whole {
    fn holds(&self, stored: &dyn Attribute) -> bool {
        stored.is::<PoisonAttr>()
    }
    fn default(&self) -> Option<AttrObj> {
        Some(PoisonAttr.into())
    }
}

const VALUE: Prop = Prop::field("value", key!("ptr_value"), &Whole);

define_ops! {
    /// `%x = ub.poison : f32`
    PoisonOp = "ptr_ub.poison" as "ub.poison" { new(ty: type) -> result } => |spec| spec
        .results(&[OpResult::one("result", rule::ANY)])
        .props(&[VALUE])
        .format("attr-dict {<$value>}? : type($result)");
}

attach!(PoisonOp => Pure, PoisonOp => Flow(|_, _| Role::Undefined));
derive_interfaces!(operands = 0 for PoisonOp);
derive_interfaces!(results = 1 for PoisonOp);
derive_interfaces!(effects for PoisonOp);
