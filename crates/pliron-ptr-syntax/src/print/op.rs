//! Ops, regions and blocks.

use pliron::builtin::attributes::OperandSegmentSizesAttr;
use pliron::builtin::op_interfaces::{ATTR_KEY_OPERAND_SEGMENT_SIZES, IsolatedFromAboveInterface};
use pliron::region::Region;

use super::{Handle, Printer};
use crate::builtin::{DenseArrayAttr, UNREGISTERED};
use crate::ir::ATTRIBUTES_KEY;
use crate::location::{ARGUMENT_LOCATIONS_KEY, ArgumentLocationsAttr, stated};
use crate::prelude::*;
use crate::spec::{Form, Successors, name_of, registry};

/// The results that the text shows.
pub(crate) fn visible_results(ctx: &Context, op: Ptr<Operation>) -> Values {
    let mut results = op.results(ctx);
    if let Some(hidden) = OpSpec::of(ctx, op).and_then(|spec| spec.hidden_result) {
        results.retain(|result| !hidden(ctx, crate::ir::type_of(ctx, *result)));
    }
    results
}

impl Printer<'_> {
    pub(super) fn operation(&mut self, op: Ptr<Operation>) {
        let ctx = self.ctx;
        let results = visible_results(ctx, op);
        if !results.is_empty() {
            self.values(&results).text(" = ");
        }
        let isolated = op.deref(ctx).num_regions() > 0
            && op.deref(ctx).get_num_operands() == 0
            && ir::implements::<dyn IsolatedFromAboveInterface>(ctx, op);
        // MLIR refuses a name that an enclosing op has, so names start anew only where it has none.
        let outer_names =
            (isolated && self.names.values.is_empty()).then(|| core::mem::take(&mut self.names));
        let spec = OpSpec::of(ctx, op);
        let wanted_locations = self.options.locations;
        self.options.locations |= isolated && Handle::scopes(stated(op.deref(ctx).loc()));
        match spec.filter(|_| !self.options.generic).map(|spec| (spec, spec.form)) {
            Some((spec, Form::Format(text))) => {
                self.text(spec.name).formatted(registry::format(spec, text), spec, op)
            }
            Some((spec, Form::Custom(_, print))) => {
                print(self.text(spec.name.trim_start_matches("builtin.")), op)
            }
            _ => self.generic_form(spec, op, &results),
        }
        self.options.locations = wanted_locations;
        if let Some(names) = outer_names {
            self.names = names;
        }
        self.trailing_location(op.deref(ctx).loc());
    }

    fn generic_form(&mut self, spec: Option<&OpSpec>, op: Ptr<Operation>, results: &[Value]) {
        let (ctx, operation) = (self.ctx, op.deref(self.ctx));
        let operands = op.operands(ctx);
        self.string(&*name_of(ctx, op)).text("(").values(&operands).text(")");
        if operation.get_num_successors() > 0 {
            self.text("[").separated(operation.successors(), Self::block_name).text("]");
        }
        let properties = match spec.filter(|spec| !spec.any_shape) {
            Some(spec) => Some(generic_properties(ctx, spec, op))
                .filter(|properties| !properties.is_empty())
                .map(Into::into),
            None => UNREGISTERED.properties.get_any(ctx, op),
        };
        if let Some(properties) = properties {
            self.text(" <").attribute(&*properties).text(">");
        }
        let regions = operation.num_regions().max(spec.map_or(0, |spec| spec.regions));
        if regions > 0 {
            self.text(" (").separated(0..regions, |p, region| p.region(op, region)).text(")");
        }
        let mut attributes = other_attributes(ctx, spec, op);
        let props = spec.into_iter().flat_map(|spec| spec.props);
        add_properties(ctx, op, props.filter(|prop| prop.is_discardable), &mut attributes);
        self.optional_dictionary(Some(&attributes));
        self.text(" : ").function_type(&ir::types_of(ctx, &operands), &ir::types_of(ctx, results));
    }

    /// Writes a space and the attributes of `op`, if it has any besides the properties `inline`.
    pub fn attr_dict(&mut self, op: Ptr<Operation>, inline: &[&Prop]) -> &mut Self {
        self.optional_dictionary(Some(&remaining_attributes(self.ctx, op, inline)))
    }

    /// Like [`attr_dict`](Self::attr_dict), after the keyword `attributes`.
    pub fn attr_dict_with_keyword(&mut self, op: Ptr<Operation>, inline: &[&Prop]) -> &mut Self {
        let attributes = remaining_attributes(self.ctx, op, inline);
        if attributes.is_empty() { self } else { self.text(" attributes ").dictionary(&attributes) }
    }

    /// Writes `before` and the custom form of a property, unless it is at its default.
    pub fn prop(&mut self, before: &str, prop: &Prop, op: Ptr<Operation>) -> &mut Self {
        let ctx = self.ctx;
        prop.with(ctx, op, |value| {
            if prop.is_shown(value) {
                prop.codec.print(self.text(before), value);
            }
        });
        self
    }

    /// Writes `%a, %b : type, type`.
    pub fn operands_with_types(&mut self, values: &[Value]) -> &mut Self {
        let types = ir::types_of(self.ctx, values);
        self.values(values).text(" : ").types(&types)
    }

    /// Writes `^block` or `^block(%a : type)`.
    pub fn successor(&mut self, block: Ptr<BasicBlock>, values: &[Value]) -> &mut Self {
        self.block_name(block);
        if values.is_empty() { self } else { self.text("(").operands_with_types(values).text(")") }
    }

    fn block_name(&mut self, block: Ptr<BasicBlock>) -> &mut Self {
        let number = self.names.blocks.get(&block).copied().unwrap_or_default();
        self.text("^bb").number(number as u64)
    }

    /// Writes `(%a: type {attributes}, ...) -> (type {attributes})`, with names if there is an `entry`.
    pub fn signature(
        &mut self,
        entry: Option<Ptr<BasicBlock>>,
        inputs: (&[TypeHandle], &[DictionaryAttr]),
        is_variadic: bool,
        results: (&[TypeHandle], &[DictionaryAttr]),
    ) -> &mut Self {
        let arguments = entry.map(|entry| ir::arguments(self.ctx, entry)).unwrap_or_default();
        self.text("(").separated(inputs.0.iter().enumerate(), |p, (position, &ty)| {
            let p = arguments
                .get(position)
                .into_iter()
                .fold(p, |p, &argument| p.argument(argument).text(": "));
            p.ty(ty).optional_dictionary(inputs.1.get(position));
            entry.into_iter().fold(p, |p, entry| p.argument_location(entry, position))
        });
        self.text(if !is_variadic {
            ")"
        } else if inputs.0.is_empty() {
            "...)"
        } else {
            ", ...)"
        });
        if results.1.iter().any(|attributes| !attributes.is_empty()) {
            self.text(" -> (")
                .separated(results.0.iter().enumerate(), |p, (position, &ty)| {
                    p.ty(ty).optional_dictionary(results.1.get(position))
                })
                .text(")")
        } else if results.0.is_empty() {
            self
        } else {
            self.text(" -> ").result_types(results.0)
        }
    }

    fn argument_location(&mut self, block: Ptr<BasicBlock>, position: usize) -> &mut Self {
        let block = block.deref(self.ctx);
        let stated = block
            .attributes
            .get::<ArgumentLocationsAttr>(&ARGUMENT_LOCATIONS_KEY)
            .filter(|all| all.0.len() == block.get_num_arguments());
        self.trailing_location(stated.and_then(|all| all.0.get(position)).unwrap_or(block.loc()))
    }

    /// Writes a region of `op` in full. One that the op omits is empty.
    pub fn region(&mut self, op: Ptr<Operation>, position: usize) -> &mut Self {
        let region = op.deref(self.ctx).regions().nth(position);
        self.blocks(region, true, None)
    }

    /// Writes a region of `op` whose entry arguments were already written.
    pub fn body(&mut self, op: Ptr<Operation>, position: usize) -> &mut Self {
        self.body_without(op, position, None)
    }

    /// Like [`body`](Self::body), without the terminator that the reader puts back.
    pub fn body_without(
        &mut self,
        op: Ptr<Operation>,
        position: usize,
        implicit: Option<Ptr<Operation>>,
    ) -> &mut Self {
        let region = op.deref(self.ctx).regions().nth(position);
        self.blocks(region, false, implicit)
    }

    pub(super) fn blocks(
        &mut self,
        region: Option<Ptr<Region>>,
        declare_entry: bool,
        implicit: Option<Ptr<Operation>>,
    ) -> &mut Self {
        let ctx = self.ctx;
        let blocks = || region.into_iter().flat_map(|region| region.iter(ctx)).enumerate();
        self.names.blocks.extend(blocks().map(|(number, block)| (block, number)));
        self.text("{");
        for (number, block) in blocks() {
            let arguments = ir::arguments(ctx, block);
            if number > 0
                || declare_entry && (!arguments.is_empty() || block.deref(ctx).get_head().is_none())
            {
                self.newline(0).block_name(block).text(if arguments.is_empty() { "" } else { "(" });
                self.separated(arguments.iter().enumerate(), |p, (position, &argument)| {
                    let p = if number == 0 { p.argument(argument) } else { p.value(argument) };
                    p.text(": ").ty(argument.get_type(ctx)).argument_location(block, position)
                });
                self.text(if arguments.is_empty() { ":" } else { "):" });
            }
            self.indent += 1;
            for op in block.iter(ctx).filter(|&op| Some(op) != implicit) {
                self.newline(0).operation(op);
            }
            self.indent -= 1;
        }
        self.newline(0).text("}")
    }
}

fn add_properties(
    ctx: &Context,
    op: Ptr<Operation>,
    props: impl Iterator<Item = &'static Prop>,
    into: &mut DictionaryAttr,
) {
    for prop in props {
        let generic = prop.with(ctx, op, |value| {
            if prop.codec.holds(value) {
                prop.is_shown(value).then(|| prop.codec.export(ctx, value))
            } else {
                Some(pliron::dyn_clone::clone_box(value))
            }
        });
        if let Some(generic) = generic.flatten() {
            into.insert(prop.name(), generic);
        }
    }
}

fn generic_properties(ctx: &Context, spec: &OpSpec, op: Ptr<Operation>) -> DictionaryAttr {
    let mut properties = DictionaryAttr::default();
    add_properties(ctx, op, spec.props.iter().filter(|prop| !prop.is_discardable), &mut properties);
    if let Some(OperandSegmentSizesAttr(sizes)) =
        op.deref(ctx).attributes.get(&ATTR_KEY_OPERAND_SEGMENT_SIZES)
    {
        let mut sizes = sizes.clone();
        if spec.successors == Successors::Cases {
            let cases = sizes.split_off(sizes.len().min(spec.operands.len() + 1));
            sizes.push(cases.iter().sum());
            properties.insert("case_operand_segments", DenseArrayAttr::integers(ctx, 32, cases));
        }
        properties.insert("operandSegmentSizes", DenseArrayAttr::integers(ctx, 32, sizes));
    }
    if let Some(export) = spec.export {
        export(ctx, op, &mut properties);
    }
    properties
}

/// The attributes that are no properties: the named ones, and any field of an op with no spec.
fn other_attributes(ctx: &Context, spec: Option<&OpSpec>, op: Ptr<Operation>) -> DictionaryAttr {
    let mut attributes = ir::attributes(ctx, op).map(|named| named.clone()).unwrap_or_default();
    match spec {
        Some(spec) => attributes.retain(|name| spec.any_shape || !spec.has_prop(name)),
        None => {
            for (key, value) in
                op.deref(ctx).attributes.0.iter().filter(|(key, _)| **key != ATTRIBUTES_KEY)
            {
                attributes.insert(key.to_string(), value.clone());
            }
        }
    }
    attributes
}

fn remaining_attributes(ctx: &Context, op: Ptr<Operation>, inline: &[&Prop]) -> DictionaryAttr {
    if op.deref(ctx).attributes.0.is_empty() {
        return DictionaryAttr::default();
    }
    let spec = OpSpec::of(ctx, op);
    let mut attributes = other_attributes(ctx, spec, op);
    let props = spec
        .into_iter()
        .flat_map(|spec| spec.props)
        .filter(|prop| inline.iter().all(|inline| inline.name() != prop.name()));
    add_properties(ctx, op, props, &mut attributes);
    // A custom form may also show an attribute that is no property of the op.
    for prop in inline.iter().filter(|prop| prop.is_named()) {
        attributes.remove(prop.name());
    }
    attributes
}
