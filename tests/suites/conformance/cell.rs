//! A cell: some IR, the inputs to run it on, and what its model makes of them.

use std::fmt;
use std::ops::Range;

use super::types::{Element, Lane, Type};
use crate::devices::{Argument, Grid};

/// The most cases of a cell, which is enough for every pair of edge values.
const MOST_CASES: usize = 121;
/// The bytes of global memory that a case may use through `%scratch`.
const SCRATCH: usize = 256;
/// What memory holds where no input is.
const FILLER: u8 = 0xA5;

pub(super) struct Cell {
    pub(super) op: String,
    /// The types, and whatever else tells it from the op's other cells.
    pub(super) variant: String,
    pub(super) elements: Vec<Element>,
    pub(super) body: Body,
}

pub(super) enum Body {
    Function(Function),
    Kernel(Kernel),
}

/// A function `@cell` that one thread runs on each record: scratch memory, inputs, then outputs.
pub(super) struct Function {
    text: String,
    inputs: Vec<Slot>,
    outputs: Vec<Slot>,
    output_bytes: Range<usize>,
    tolerance: u128,
    /// Each case's record, as it is after a right run.
    records: Vec<Vec<u8>>,
}

/// A kernel `@cell` that has a launch to itself.
pub(super) struct Kernel {
    pub(super) text: String,
    pub(super) grid: Grid,
    pub(super) arguments: Vec<Argument<'static>>,
    /// The last buffer, as it is after a right run.
    pub(super) expected: Vec<u8>,
}

/// A value's place in a record.
#[derive(Clone, Copy)]
struct Slot {
    ty: Type,
    offset: usize,
}

/// Describes a cell that is a [`Function`].
#[derive(Default)]
pub(super) struct Builder {
    op: String,
    variant: String,
    declarations: String,
    ops: String,
    inputs: Vec<(Type, Vec<u128>)>,
    outputs: Vec<Type>,
    tolerance: u128,
}

/// Starts a cell whose `ops` take the inputs `%a`, `%b`, ... and define the outputs `%r0`, `%r1`, ...
pub(super) fn cell(
    op: impl Into<String>,
    variant: impl fmt::Display,
    ops: impl Into<String>,
) -> Builder {
    Builder { op: op.into(), variant: variant.to_string(), ops: ops.into(), ..Builder::default() }
}

impl Builder {
    /// Adds top-level ops. Their names start with `@cell`.
    pub(super) fn declare(mut self, declarations: &str) -> Self {
        self.declarations += declarations;
        self
    }

    /// Adds inputs that range over their types' edge values.
    pub(super) fn takes(self, types: &[Type]) -> Self {
        types.iter().fold(self, |builder, &ty| builder.takes_among(ty, ty.element.edges()))
    }

    /// Adds an input whose lanes range over these bits.
    pub(super) fn takes_among(mut self, ty: Type, values: impl IntoIterator<Item = u128>) -> Self {
        self.inputs.push((ty, values.into_iter().map(|bits| bits & ty.element.mask()).collect()));
        self
    }

    pub(super) fn gives(mut self, types: &[Type]) -> Self {
        self.outputs.extend(types);
        self
    }

    /// Lets a float output be so many units in the last place from the model's.
    pub(super) fn within(self, tolerance: u128) -> Self {
        Self { tolerance, ..self }
    }

    /// Ends with the model, which maps one lane of each input to one lane of each output. A scalar
    /// serves every lane. Outputs are truncated, and `None` means that the result is undefined.
    pub(super) fn model<Outputs: AsRef<[u128]>>(
        self,
        model: impl Fn(&[Lane]) -> Option<Outputs>,
    ) -> Cell {
        self.model_by_lane(|_, inputs| model(inputs))
    }

    /// Ends with a [model](Self::model) that is also told which lane it computes.
    pub(super) fn model_by_lane<Outputs: AsRef<[u128]>>(
        self,
        model: impl Fn(usize, &[Lane]) -> Option<Outputs>,
    ) -> Cell {
        let mut end = if self.ops.contains("%scratch") { SCRATCH } else { 0 };
        let inputs: Vec<_> =
            self.inputs.iter().map(|input| Slot::after(&mut end, input.0)).collect();
        let start = end;
        let outputs: Vec<_> = self.outputs.iter().map(|&ty| Slot::after(&mut end, ty)).collect();
        let slots = || inputs.iter().chain(&outputs);
        let lanes = slots().map(|slot| slot.ty.count()).max().unwrap_or(1);

        let mut tuples = self.tuples();
        tuples.retain(|tuple| model(0, tuple).is_some());
        fastrand::Rng::with_seed(1).shuffle(&mut tuples);
        let record = |case: usize| {
            let mut record = vec![FILLER; end.next_multiple_of(64)];
            let first = &tuples[case * lanes];
            for lane in 0..lanes {
                let mut tuple = tuples[(case * lanes + lane) % tuples.len()].clone();
                for (at, slot) in inputs.iter().enumerate() {
                    tuple[at] = if slot.ty.lanes.is_some() { tuple[at] } else { first[at] };
                    // The bits that the container has to spare must be ignored.
                    slot.write(&mut record, lane, tuple[at].bits | !slot.ty.element.mask() << 1);
                }
                let results = model(lane, &tuple)?;
                assert_eq!(results.as_ref().len(), outputs.len(), "the model of {}", self.op);
                for (slot, bits) in outputs.iter().zip(results.as_ref()) {
                    slot.write(&mut record, lane, bits & slot.ty.element.mask());
                }
            }
            Some(record)
        };
        let cases = 0..tuples.len().div_ceil(lanes);
        let records: Vec<_> = cases.filter_map(record).take(MOST_CASES).collect();
        assert!(!records.is_empty(), "{} on {} has no defined case", self.op, self.variant);

        let loads = inputs.iter().zip('a'..).map(|(slot, name)| slot.load(&format!("%{name}")));
        let stores = outputs.iter().enumerate().map(|(at, slot)| slot.store(&format!("%r{at}")));
        let text = format!(
            "{}\nfunc.func private @cell(%scratch: !global) {{\n{}{}\n{}func.return\n}}\n",
            self.declarations,
            String::from_iter(loads),
            self.ops,
            String::from_iter(stores),
        );
        let elements = slots().map(|slot| slot.ty.element).collect();
        let (output_bytes, tolerance) = (start..end, self.tolerance);
        let function = Function { text, inputs, outputs, output_bytes, tolerance, records };
        Cell { op: self.op, variant: self.variant, elements, body: Body::Function(function) }
    }

    /// Every choice of one value for each input.
    fn tuples(&self) -> Vec<Vec<Lane>> {
        self.inputs.iter().fold(vec![Vec::new()], |tuples, (ty, values)| {
            let lanes = values.iter().map(|&bits| Lane { element: ty.element, bits });
            let longer = lanes
                .flat_map(|lane| tuples.iter().map(move |tuple| [tuple, &[lane][..]].concat()));
            longer.collect()
        })
    }
}

impl Slot {
    fn after(end: &mut usize, ty: Type) -> Self {
        let slot = Self { ty, offset: *end };
        *end = (*end + ty.count() * slot.lane_bytes()).next_multiple_of(16);
        slot
    }

    fn lane_bytes(self) -> usize {
        self.ty.element.container().width() as usize / 8
    }

    fn place(self, lane: usize) -> Range<usize> {
        let size = self.lane_bytes();
        self.offset + lane * size..self.offset + (lane + 1) * size
    }

    /// A scalar takes only lane 0.
    fn write(self, record: &mut [u8], lane: usize, bits: u128) {
        if lane < self.ty.count() {
            let place = self.place(lane);
            record[place.clone()].copy_from_slice(&bits.to_le_bytes()[..place.len()]);
        }
    }

    fn read(self, record: &[u8], lane: usize) -> Lane {
        let (mut bytes, place) = ([0; 16], self.place(lane));
        bytes[..place.len()].copy_from_slice(&record[place]);
        Lane { element: self.ty.element, bits: u128::from_le_bytes(bytes) }
    }

    fn address(self, name: &str) -> String {
        format!(
            "{name}.offset = arith.constant {} : index\n\
             {name}.slot = ptr.ptr_add %scratch, {name}.offset : !global, index\n",
            self.offset
        )
    }

    fn load(self, name: &str) -> String {
        let (ty, stored) = (self.ty, self.ty.of(self.ty.element.container()));
        let load = format!("ptr.load {name}.slot alignment = 16 : !global -> {stored}");
        if stored == ty {
            return format!("{}{name} = {load}\n", self.address(name));
        }
        let narrow = format!("arith.trunci {name}.wide : {stored} to {ty}");
        format!("{}{name}.wide = {load}\n{name} = {narrow}\n", self.address(name))
    }

    fn store(self, name: &str) -> String {
        let (ty, stored) = (self.ty, self.ty.of(self.ty.element.container()));
        let (mut text, mut value) = (self.address(name), name.to_owned());
        if stored != ty {
            value += ".wide";
            text += &format!("{value} = arith.extui {name} : {ty} to {stored}\n");
        }
        text + &format!("ptr.store {value}, {name}.slot alignment = 16 : {stored}, !global\n")
    }
}

impl Function {
    pub(super) fn cases(&self) -> usize {
        self.records.len()
    }

    pub(super) fn record_bytes(&self) -> usize {
        self.records[0].len()
    }

    /// Appends a case's record, with no outputs yet. The cases repeat.
    pub(super) fn prepare(&self, case: usize, buffer: &mut Vec<u8>) {
        let start = buffer.len();
        buffer.extend_from_slice(&self.records[case % self.cases()]);
        buffer[start..][self.output_bytes.clone()].fill(FILLER);
    }

    /// Compares a record with the model's. Any NaN is as good as another.
    pub(super) fn judge(&self, case: usize, record: &[u8]) -> Result<(), String> {
        let (expected, outputs) = (&self.records[case % self.cases()], self.output_bytes.clone());
        if record[outputs.clone()] == expected[outputs.clone()] {
            return Ok(());
        }
        let mut record = record.to_vec();
        for slot in &self.outputs {
            for lane in 0..slot.ty.count() {
                let (wanted, given) = (slot.read(expected, lane), slot.read(&record, lane));
                let is_near = given.bits.abs_diff(wanted.bits) <= self.tolerance;
                if wanted.is_nan() == given.is_nan() && (wanted.is_nan() || is_near) {
                    slot.write(&mut record, lane, wanted.bits);
                }
            }
        }
        if record[outputs.clone()] == expected[outputs] {
            return Ok(());
        }
        let show = |slots: &[Slot], record: &[u8], is_input: bool| {
            let values = slots.iter().map(|slot| {
                let mask = if is_input { slot.ty.element.mask() } else { u128::MAX };
                let lanes = (0..slot.ty.count()).map(|lane| slot.read(record, lane).bits & mask);
                Vec::from_iter(lanes.map(|bits| format!("{bits:#x}"))).join(" ")
            });
            Vec::from_iter(values).join(", ")
        };
        let (given, wanted) =
            (show(&self.outputs, &record, false), show(&self.outputs, expected, false));
        if given == wanted {
            return Err("it writes past the end of an output".into());
        }
        Err(format!("({}) gives ({given}), not ({wanted})", show(&self.inputs, expected, true)))
    }
}

impl Cell {
    pub(super) fn text(&self) -> &str {
        match &self.body {
            Body::Function(Function { text, .. }) | Body::Kernel(Kernel { text, .. }) => text,
        }
    }

    pub(super) fn function(&self) -> Option<&Function> {
        if let Body::Function(function) = &self.body { Some(function) } else { None }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.op, self.variant)
    }
}
