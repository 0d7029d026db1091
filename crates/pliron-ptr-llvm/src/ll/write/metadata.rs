//! Attachments, debug records and metadata nodes, through [`metadata::Writer`].

use pliron_ptr_std::cf::WEIGHTS;
use pliron_ptr_syntax::builtin::DenseArrayAttr;
use pliron_ptr_syntax::location::{ARGUMENT_LOCATIONS_KEY, ArgumentLocationsAttr};

use super::Writer;
use crate::ir::debug_record::{Argument, Record};
use crate::ll::metadata::{self, VARIABLES, can_say};
use crate::metadata::{Kind, Node, Operand, Store};
use crate::prelude::*;
use crate::version::Part;
use crate::version::feature::*;

impl<'a> Writer<'a> {
    pub(super) fn metadata(&mut self) -> (&mut metadata::Writer<'a>, &mut String) {
        (self.metadata.as_mut().expect("the nodes are written last"), &mut self.out)
    }

    /// The attachments of `op`, and those that were noted for it, each after `separator`.
    pub(super) fn attachments(&mut self, op: Ptr<Operation>, separator: &str) -> Result<&mut Self> {
        let (metadata, out) = self.metadata();
        metadata.attachments(out, separator, op)?;
        Ok(self)
    }

    /// Notes an attachment of the op that is being written: a list of numbers and strings.
    fn attachment(&mut self, kind: &str, node: &dyn Attribute) -> &mut Self {
        let node = Store::of_mut(self.ctx).node(self.ctx, node);
        self.metadata().0.note(kind, node.expect("numbers and strings make a node"));
        self
    }

    /// The modifiers of an access that LLVM has as metadata.
    pub(super) fn hints(&mut self, modifiers: &Modifiers) -> &mut Self {
        let hints: [(_, _, &[i32]); 3] = [
            (modifiers.nontemporal, "nontemporal", &[1]),
            (modifiers.invariant, "invariant.load", &[]),
            (modifiers.invariant_group, "invariant.group", &[]),
        ];
        for (_, kind, numbers) in hints.into_iter().filter(|hint| hint.0) {
            self.attachment(kind, &DenseArrayAttr::integers(self.ctx, 32, numbers.iter().copied()));
        }
        self
    }

    pub(super) fn weights(&mut self, op: Ptr<Operation>) -> &mut Self {
        let ctx = self.ctx;
        let Some(DenseArrayAttr { values, .. }) = WEIGHTS.get(ctx, op) else { return self };
        let weight = |weight: i64| integer_attr(ctx, integer_type(ctx, 32), weight.into());
        let name = AttrObj::from(StringAttr::from("branch_weights"));
        let node = VecAttr([name].into_iter().chain(values.into_iter().map(weight)).collect());
        self.attachment("prof", &node)
    }

    /// `!7`
    pub(super) fn node(&mut self, node: Node) -> &mut Self {
        let (metadata, out) = self.metadata();
        metadata.reference(out, node);
        self
    }

    /// What follows the type `metadata` in a call: a node, a string or a typed constant.
    pub(super) fn metadata_operand(&mut self, attr: &dyn Attribute) -> Result<()> {
        let ctx = self.ctx;
        let operand = Store::of_mut(ctx).operand(ctx, attr)?;
        match operand {
            Operand::Node(node) => self.node(node),
            Operand::Text(text) => self.text("!").string(Store::of(ctx).bytes(text)),
            _ => self.linked_constant(attr)?,
        };
        Ok(())
    }

    /// The `!dbg` of the phi for an argument of `block`, if the argument has a location of its own.
    pub(super) fn phi_location(&mut self, block: Ptr<BasicBlock>, position: usize) -> &mut Self {
        let block = block.deref(self.ctx);
        let all = block.attributes.get::<ArgumentLocationsAttr>(&ARGUMENT_LOCATIONS_KEY);
        let all = all.filter(|all| all.0.len() == block.get_num_arguments());
        match all.and_then(|all| self.metadata().0.location(&all.0[position])) {
            Some(node) => self.text(", !dbg ").node(node),
            None => self,
        }
    }

    /// The line `#dbg_value(...)`.
    pub(super) fn record(&mut self, op: Ptr<Operation>, record: &Record) -> Result<()> {
        let location = op.deref(self.ctx).loc().clone();
        let Some(node) = self.metadata().0.location(&location) else {
            if self.metadata().0.is_first_stray_record() {
                let warning = error!("debug ops with no location in a subprogram are left out");
                self.env.warn(warning.at(&location));
            }
            return Ok(());
        };
        self.record_at(record, node);
        self.leftovers(op, |_| false)
    }

    /// A record, or the call that stood for it before there were records.
    fn record_at(&mut self, record: &Record, location: Node) {
        if !self.consumer.has(DEBUG_TYPES) {
            return self.spared.push(VARIABLES.into());
        }
        let own = ["dbg_", record.kind.name()].concat();
        let Some(mut name) = self.spelling(Part::Debug, &own) else { return };
        // Only a value and its variable and expression survive another name.
        let mut arguments =
            &record.arguments[..if name == own { record.arguments.len() } else { 3 }];
        let is_said = |argument: &Argument| match *argument {
            Argument::Node(node) => can_say(self.consumer, &Store::of(self.ctx), node),
            _ => true,
        };
        let unknown;
        if !arguments.iter().all(is_said) {
            self.spared.push("some operations of debug expressions".into());
            let store = &mut *Store::of_mut(self.ctx);
            let [gone, empty] = [Kind::Tuple, Kind::Expression].map(|kind| store.unique(kind, &[]));
            unknown = [Argument::Node(gone), arguments[1].clone(), Argument::Node(empty)];
            (name, arguments) = ("dbg_value", &unknown);
        }
        let is_call = !self.consumer.has(DEBUG_RECORDS);
        if is_call {
            let name = name.replacen("dbg_", "llvm.dbg.", 1);
            self.text("  call void @").text(&name).debug_intrinsics.insert(name, arguments.len());
        } else {
            self.text("    #").text(name);
        }
        self.text("(").separated(arguments, |w, argument| {
            w.text(if is_call { "metadata " } else { "" });
            match argument {
                Argument::Value(value) => w.typed(*value),
                Argument::Node(node) => w.node(*node),
                Argument::List(values) => {
                    w.text("!DIArgList(").separated(values, |w, &value| w.typed(value)).text(")")
                }
            }
        });
        self.text(if is_call { "), !dbg " } else { ", " }).node(location);
        self.text(if is_call { "\n" } else { ")\n" });
    }

    /// The named metadata, and every node that was mentioned.
    pub(super) fn metadata_nodes(&mut self) -> Result<()> {
        let (metadata, mut nodes) = (self.metadata.take(), String::new());
        metadata.expect("the nodes are written once").finish(
            &mut nodes,
            &mut |out, constant| {
                let start = self.out.len();
                out.push_str(&self.linked_constant(constant)?.out.split_off(start));
                Ok(())
            },
        )?;
        self.text(&nodes);
        Ok(())
    }
}
