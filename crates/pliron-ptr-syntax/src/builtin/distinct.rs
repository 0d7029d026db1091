//! `distinct[0]<...>`

use core::sync::atomic::{AtomicU64, Ordering};

use pliron::derive::pliron_attr;

use crate::prelude::*;

/// An attribute that equals only its own copies. A text numbers these in the order of first use.
#[pliron_attr(name = "ptr_builtin.distinct", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DistinctAttr {
    identity: u64,
    payload: Option<AttrObj>,
}

crate::quoted_syntax!(attr DistinctAttr);
crate::attr_syntax!(DistinctAttr as "distinct", DistinctAttr::read, DistinctAttr::write);

#[derive(Default)]
struct Read(FxHashMap<u64, DistinctAttr>);

#[derive(Default)]
struct Written(FxHashMap<u64, u64>);

impl DistinctAttr {
    /// One that differs from all others.
    pub fn new(payload: Option<AttrObj>) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { identity: NEXT.fetch_add(1, Ordering::Relaxed), payload }
    }

    /// What stands in its angle brackets.
    pub fn payload(&self) -> Option<&AttrObj> {
        self.payload.as_ref()
    }

    fn read(p: &mut Parser<'_>) -> Result<Self> {
        let (start, number) = (p.offset(), p.enclosed("[", "]", Parser::integer)?);
        let payload = p
            .enclosed("<", ">", |p| if p.at(">") { Ok(None) } else { p.attribute().map(Some) })?
            .filter(|payload| !payload.is::<UnitAttr>());
        let Read(known) = p.options.extensions.get_or_default();
        let attr = known.entry(number).or_insert_with(|| Self::new(payload.clone())).clone();
        if attr.payload != payload {
            let message = format!("`distinct[{number}]` held something else before");
            return Err(p.error_at(start, message));
        }
        Ok(attr)
    }

    fn write(&self, p: &mut Printer<'_>) {
        let Written(numbers) = p.options.extensions.get_or_default();
        let next = numbers.len() as u64;
        let number = *numbers.entry(self.identity).or_insert(next);
        p.text("[").number(number).text("]<");
        self.payload.iter().fold(p, |p, payload| p.attribute(&**payload)).text(">");
    }
}
