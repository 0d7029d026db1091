//! Metadata for an older [consumer](crate::version).
//!
//! A node is changed only as it is written, so what it no longer refers to is never written.

use super::Writer;
use crate::downgrade::CODE_OBJECT;
use crate::ir::spelling::OLD_SUBPROGRAM_FLAGS;
use crate::metadata::debug::UNITS;
use crate::metadata::rules::MODULE_FLAGS;
use crate::metadata::schema::{Field, Form, names};
use crate::metadata::{Kind, Node, Operand, Store};
use crate::prelude::*;
use crate::version::feature::*;
use crate::version::{Consumer, Fate, Part};

const NVVM_VERSION: &str = "nvvmir.version";
pub(crate) const VARIABLES: &str = "the types and variables of debug info";

/// The fields that a line table is made of.
const LINE_TABLES: [(Kind, &str); 7] = [
    (Kind::CompileUnit, "language file producer isOptimized runtimeVersion emissionKind"),
    (Kind::File, "filename directory"),
    (Kind::Subprogram, "name linkageName file line type scopeLine spFlags unit"),
    (Kind::SubroutineType, ""),
    (Kind::LexicalBlock, "scope file line column"),
    (Kind::LexicalBlockFile, "scope file discriminator"),
    (Kind::Location, "line column scope inlinedAt"),
];

/// Changes nodes for a consumer.
pub(super) struct Older<'a> {
    consumer: &'a Consumer<'a>,
    /// Where warnings go, since a node has no place of its own.
    module: Location,
    empty: Node,
    /// The lists that some subprogram retains.
    retained: FxHashSet<Node>,
}

/// Whether the consumer has every operation of the expression `node`, or that is no expression.
pub(crate) fn can_say(consumer: &Consumer<'_>, store: &Store, node: Node) -> bool {
    let is_known = |name| consumer.fate(Part::Debug, &format!("DW_OP_{name}")) == Fate::Kept;
    consumer.is_latest()
        || store.kind(node) != Some(Kind::Expression)
        || names::operations(store.operands(node))
            .is_ok_and(|all| all.iter().all(|it| is_known(it.1)))
}

fn is_text(store: &Store, operand: Option<&Operand>, wanted: &str) -> bool {
    matches!(operand, Some(&Operand::Text(text)) if store.bytes(text) == wanted.as_bytes())
}

impl<'a> Older<'a> {
    pub(super) fn new(consumer: &'a Consumer<'a>, store: &mut Store, module: Location) -> Self {
        Self { consumer, module, empty: store.tuple(&[]), retained: FxHashSet::default() }
    }

    /// The kind and the operands to write for `node`, which has these `operands`.
    pub(super) fn adapt(
        &mut self,
        store: &Store,
        node: Node,
        operands: &[Operand],
    ) -> (Kind, Vec<Operand>) {
        let own = store.kind(node).unwrap_or(Kind::Tuple);
        if own == Kind::Tuple {
            return (own, self.tuple(store, node, operands));
        }
        let get =
            |name| own.position(name).and_then(|at| operands.get(at)).copied().unwrap_or_default();
        let has_types = self.consumer.has(DEBUG_TYPES);
        let lines = LINE_TABLES.iter().find(|row| row.0 == own).map(|row| row.1);
        let kind = match self.consumer.fate(Part::Debug, own.name()) {
            _ if !has_types && lines.is_none() => Kind::Tuple,
            Fate::Kept => own,
            Fate::Respelled(other) => Kind::called(other).unwrap_or(Kind::Tuple),
            _ => Kind::Tuple,
        };
        if kind != own {
            self.spare(if has_types { format!("`!{own}`") } else { VARIABLES.into() });
        }
        self.retained.extend(get("retainedNodes").node().map(|list| store.canonical(list)));
        let mut adapted = Vec::new();
        for field in kind.fields() {
            let (name, operand) = (field.name, get(field.name));
            adapted.push(match name {
                "language" if operand == Operand::Null => {
                    Operand::Number(language(get("sourceLanguageName")))
                }
                _ if has_types
                    || lines.is_some_and(|it| it.split(' ').any(|kept| kept == name)) =>
                {
                    self.field(kind, name, field.form, operand)
                }
                "scope" => get("file"),
                "types" => self.empty.into(),
                _ => Operand::Null,
            });
        }
        let is_full = names::EMISSIONS.name(get("emissionKind").number()) == Some("FullDebug");
        if !has_types && is_full {
            self.spare(VARIABLES.into());
        }
        (kind, adapted)
    }

    /// Writes a field that the consumer spells otherwise, and tells whether it is one.
    pub(super) fn respell(&self, out: &mut String, field: &Field, operand: Operand) -> bool {
        let value = field.value(operand);
        match field.form {
            Form::Flags(all) if field.name == "spFlags" && !self.consumer.has(SUBPROGRAM_FLAGS) => {
                let is_set = |flag| all.bare_number(flag).is_some_and(|bit| value & bit != 0);
                let fields = OLD_SUBPROGRAM_FLAGS
                    .iter()
                    .map(|(name, flag)| format!("{name}: {}", is_set(flag)));
                out.push_str(&fields.collect::<Vec<_>>().join(", "));
                true
            }
            Form::Named(all) => {
                let name = [all.prefix(), all.name(value).unwrap_or_default()].concat();
                let Fate::Respelled(older) = self.consumer.fate(Part::Debug, &name) else {
                    return false;
                };
                out.extend([field.name, ": ", older]);
                true
            }
            _ => false,
        }
    }

    fn spare(&self, hint: String) -> Operand {
        self.consumer.spare(hint, &self.module);
        Operand::Null
    }

    fn field(&self, kind: Kind, name: &str, form: Form, operand: Operand) -> Operand {
        let is_dropped = |part, word: &str| self.consumer.fate(part, word) == Fate::Dropped;
        let lacks =
            |names: &names::Names, name| is_dropped(Part::Debug, &[names.prefix(), name].concat());
        let is_lacking = match (form, operand) {
            (_, Operand::Null) => false,
            _ if is_dropped(Part::Field, name)
                || is_dropped(Part::Field, &format!("{kind}.{name}")) =>
            {
                true
            }
            (Form::Size, Operand::Node(_)) => !self.consumer.has(VARIABLE_SIZES),
            (Form::Named(all), Operand::Number(number)) => {
                all.name(number).is_some_and(|it| lacks(all, it))
            }
            (Form::Flags(all), Operand::Number(bits)) => {
                let lacking = all.flags(bits).0.into_iter().filter(|it| lacks(all, it));
                return Operand::Number(
                    bits & !lacking.filter_map(|it| all.bare_number(it)).sum::<u64>(),
                );
            }
            _ => false,
        };
        if is_lacking { self.spare(format!("this `{name}` of a `!{kind}`")) } else { operand }
    }

    fn tuple(&self, store: &Store, node: Node, operands: &[Operand]) -> Vec<Operand> {
        let mut kept = operands.to_vec();
        if !self.consumer.has(EXPECTED_WEIGHTS)
            && is_text(store, operands.first(), "branch_weights")
        {
            kept.retain(|operand| !is_text(store, Some(operand), "expected"));
        }
        if !self.consumer.has(LOCAL_IMPORTS) && self.retained.contains(&store.canonical(node)) {
            let kind = |operand: &Operand| store.kind(operand.node()?);
            kept.retain(|it| matches!(kind(it), Some(Kind::LocalVariable | Kind::Label)));
            if kept.len() < operands.len() {
                self.spare("the imports of a function's debug info".into());
            }
        }
        kept
    }
}

/// A language of DWARF 5 for the name of one in DWARF 6.
fn language(name: Operand) -> u64 {
    let same =
        names::LANGUAGE_NAMES.name(name.number()).and_then(|it| names::LANGUAGES.bare_number(it));
    same.or(names::LANGUAGES.bare_number("C")).unwrap_or_default()
}

impl Writer<'_> {
    /// Whether the consumer takes this attachment of `op`.
    pub(super) fn takes(&self, op: Ptr<Operation>, kind: &str, node: Node) -> bool {
        let (ctx, consumer, store) = (self.ctx, self.consumer, Store::of(self.ctx));
        let is_vector = || op.deref(ctx).result_types().any(|ty| Shape::of(ctx, ty).is_some());
        let is_debug_info = store.kind(node) != Some(Kind::Tuple);
        let takes = match kind {
            _ if is_debug_info && !consumer.has(DEBUG_TYPES) => return false,
            "prof" => {
                consumer.has(UNKNOWN_PROFILES)
                    || !is_text(&store, store.operands(node).first(), "unknown")
            }
            "range" => consumer.has(VECTOR_RANGES) || !is_vector(),
            _ => consumer.fate(Part::Debug, kind) != Fate::Dropped,
        };
        if !takes {
            consumer.spare(format_args!("this `!{kind}`"), op.deref(ctx).loc());
        }
        takes
    }

    /// Gives the module's flags the consumer's names and values.
    pub(super) fn adapt_lists(&mut self) {
        let (consumer, store) = (self.consumer, &mut *Store::of_mut(self.ctx));
        self.lists.retain(|list| !consumer.is_nvvm_dialect() || list.0 != NVVM_VERSION);
        let flags = self.lists.iter_mut().filter(|list| list.0 == MODULE_FLAGS);
        for flag in flags.flat_map(|list| &mut list.1) {
            let &[mut merge, mut key, mut value] = store.operands(*flag) else { continue };
            if !consumer.has(MINIMUM_FLAG) && merge == Operand::integer(32, 8) {
                merge = Operand::integer(32, 7);
            }
            // Version 6 has the hidden arguments of version 5.
            if !consumer.has(CODE_OBJECT_6) && is_text(store, Some(&key), CODE_OBJECT[0]) {
                key = store.text(CODE_OBJECT[1]);
                if value == Operand::integer(32, 600) {
                    value = Operand::integer(32, 500);
                }
            }
            *flag = store.tuple(&[merge, key, value]);
        }
    }

    /// Adds the versions of NVVM's IR and of its debug info, and tells whether they were missing.
    pub(super) fn add_nvvm_version(&mut self) -> bool {
        let has = |name| self.lists.iter().any(|list| list.0 == name && !list.1.is_empty());
        if !self.consumer.is_nvvm_dialect() || has(NVVM_VERSION) {
            return false;
        }
        let numbers = [2, 0, 3, 1].map(|number| Operand::integer(32, number));
        let version = Store::of_mut(self.ctx).tuple(&numbers[..if has(UNITS) { 4 } else { 2 }]);
        self.add_named(NVVM_VERSION, &[version]);
        true
    }
}
