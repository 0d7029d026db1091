//! Merging keeps the meaning of MLIR's recursive types, however their ids are used.

use std::collections::HashMap;

use fastrand::Rng;
use pliron::context::Context;
use pliron::op::Op;
use pliron_ptr::syntax::{ir, parse, print};
use pliron_ptr_llvm::metadata::{Node, NodeAttr, Store};
use ptr_tests::*;

/// How deep two types are compared.
const DEPTH: usize = 7;

pub(crate) fn trials() -> Vec<Trial> {
    vec![trial("debug-info merging keeps the meaning", &[], || (0..400).for_each(keeps_meaning))]
}

enum Term {
    Struct { name: u8, id: Option<u8>, elements: Vec<Term> },
    SelfReference(u8),
}

impl Term {
    /// Few names and ids, so that ids are shared and shadowed.
    fn random(rng: &mut Rng, depth: usize, ids: &[u8]) -> Self {
        if !ids.is_empty() && (depth == 0 || rng.u8(..3) == 0) {
            return Self::SelfReference(ids[rng.usize(..ids.len())]);
        }
        let id = Some(rng.u8(..4)).filter(|&id| id < 3);
        let (ids, count) =
            ([ids, id.as_slice()].concat(), if depth == 0 { 0 } else { rng.usize(1..3) });
        let elements = (0..count).map(|_| Self::random(rng, depth - 1, &ids)).collect();
        Self::Struct { name: rng.u8(..2), id, elements }
    }

    /// Its alias. As in MLIR, equal texts share one, whatever encloses them.
    fn alias(&self, aliases: &mut HashMap<String, usize>, text: &mut String) -> String {
        let fields = match self {
            Self::SelfReference(id) => format!("recId = distinct[{id}]<>, isRecSelf = true"),
            Self::Struct { name, id, elements } => {
                let id = id.map(|id| format!("recId = distinct[{id}]<>, ")).unwrap_or_default();
                let elements: Vec<_> =
                    elements.iter().map(|term| term.alias(aliases, text)).collect();
                format!(
                    "{id}tag = DW_TAG_structure_type, name = \"{name}\", elements = [{}]",
                    elements.join(", ")
                )
            }
        };
        let next = aliases.len();
        let number = aliases.entry(fields).or_insert_with_key(|fields| {
            *text += &format!("#t{next} = #llvm.di_composite_type<{fields}>\n");
            next
        });
        format!("#t{number}")
    }

    /// The top of the infinite tree that it stands for, inside the structs `around`.
    fn unfold(&self, around: &[&Self], depth: usize) -> String {
        match self {
            _ if depth == 0 => String::new(),
            Self::SelfReference(own) => {
                let binds =
                    |term: &&Self| matches!(term, Self::Struct { id, .. } if *id == Some(*own));
                let binder = around.iter().rposition(binds).expect("the id is in scope");
                around[binder].unfold(&around[..binder], depth)
            }
            Self::Struct { name, elements, .. } => {
                let around = [around, &[self]].concat();
                format!(
                    "{name}({})",
                    elements.iter().map(|term| term.unfold(&around, depth - 1)).collect::<String>()
                )
            }
        }
    }
}

fn unfold(store: &Store, node: Node, depth: usize) -> String {
    if depth == 0 {
        return String::new();
    }
    let elements = store.children(store.field(node, "elements").node().expect("there is a list"));
    let inside: String = elements.map(|element| unfold(store, element, depth - 1)).collect();
    format!("{}({inside})", String::from_utf8_lossy(store.text_field(node, "name")))
}

fn keeps_meaning(seed: u64) {
    let (term, mut text) = (Term::random(&mut Rng::with_seed(seed), 4, &[]), String::new());
    let root = term.alias(&mut HashMap::new(), &mut text);
    text += &format!("module attributes {{test.type = {root}}} {{}}");
    let read = |text: &str| {
        let ctx = &mut Context::new();
        let module = parse::module(ctx, parse::Source::new("", text), Default::default()).unwrap();
        let attr = ir::attribute(ctx, module.get_operation(), "test.type").unwrap();
        let meaning = unfold(&Store::of(ctx), NodeAttr::node_of(&**attr).unwrap(), DEPTH);
        (meaning, print::module(ctx, module, Default::default()))
    };
    let first = read(&text);
    assert_eq!(first.0, term.unfold(&[], DEPTH), "{text}");
    assert_eq!(read(&first.1), first, "{text}");
}
