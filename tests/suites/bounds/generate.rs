//! Seeded random functions with planted overruns. Each piece is written as text, and as a closure
//! that says what it must do.

use std::rc::Rc;

use fastrand::Rng;

use super::model::{HUGE, Pointer, SLOT, SLOT_WORDS, State};

const PRELUDE: &str = "\
!p = !ptr.ptr<#gpu.address_space<global>>
!m = memref<?xi32, strided<[1], offset: ?>, #gpu.address_space<global>>
!slot = memref<6xi32, #gpu.address_space<private>>
!cell = memref<i32, #gpu.address_space<private>>
func.func private @moved(%p: !p, %by: index) -> !p {
  %q = ptr.element_ptr %p[%by] of i32 : !p, index
  return %q : !p
}
func.func @put(%p: !p, %v: i32) {
  ptr.store %v, %p : i32, !p
  return
}
func.func private @get(%m: !m, %i: index) -> i32 {
  %v = memref.load %m[%i] : !m
  return %v : i32
}
";
const PUT_LINE: u32 = 10;
const GET_LINE: u32 = 14;

/// A value's name, and how to compute it.
type Term<T> = (String, Rc<dyn Fn(&State) -> T>);
pub(super) type Action = Rc<dyn Fn(&mut State)>;

pub(super) struct Writer {
    rng: Rng,
    pub(super) text: String,
    names: u32,
    /// The names of the loop variables in scope.
    variables: Vec<String>,
    /// How likely an index is to be left unclamped.
    recklessness: f32,
}

macro_rules! value {
    ($writer:expr, $($op:tt)+) => {{
        let op = format!($($op)+);
        $writer.define(&op)
    }};
}

macro_rules! emit {
    ($writer:expr, $($op:tt)+) => {{ $writer.text += &(format!($($op)+) + "\n"); }};
}

/// Gives the pointer that an access has in some state.
type Locate = Rc<dyn Fn(&State) -> Pointer>;

impl Writer {
    pub(super) fn new(seed: u64) -> Self {
        let (rng, text) = (Rng::with_seed(seed), PRELUDE.to_owned());
        Self { rng, text, names: 0, variables: Vec::new(), recklessness: 0.0 }
    }

    /// Writes `@case{number}`, which gives a sum of what it has loaded.
    pub(super) fn case(&mut self, number: usize) -> Action {
        self.recklessness = [0.0, 0.1, 0.5][number % 3];
        emit!(
            self,
            "func.func private @case{number}(%m0: !m, %m1: !m, %x0: index, %x1: index, %huge: index) -> i32 {{"
        );
        emit!(
            self,
            "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%zero = arith.constant 0 : i32"
        );
        emit!(
            self,
            "%sum = memref.alloca() : !cell\nmemref.store %zero, %sum[] : !cell\n%slot = memref.alloca() : !slot"
        );
        emit!(self, "%words = arith.constant {SLOT_WORDS} : index");
        emit!(
            self,
            "scf.for %i = %c0 to %words step %c1 {{ memref.store %zero, %slot[%i] : !slot }}"
        );
        let body = self.block(3, 2);
        emit!(self, "%total = memref.load %sum[] : !cell\nreturn %total : i32\n}}");
        body
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn define(&mut self, op: &str) -> String {
        let name = self.name();
        emit!(self, "{name} = {op}");
        name
    }

    /// The line that was written last.
    fn line(&self) -> u32 {
        self.text.matches('\n').count() as u32
    }

    fn constant(&mut self, number: i64) -> Term<i64> {
        (value!(self, "arith.constant {number} : index"), Rc::new(move |_| number))
    }

    fn binary(
        &mut self,
        op: &str,
        a: Term<i64>,
        b: Term<i64>,
        apply: fn(i64, i64) -> i64,
    ) -> Term<i64> {
        (
            value!(self, "arith.{op} {}, {} : index", a.0, b.0),
            Rc::new(move |it| apply(a.1(it), b.1(it))),
        )
    }

    fn size(&mut self, object: usize) -> Term<i64> {
        (value!(self, "memref.dim %m{object}, %c0 : !m"), Rc::new(move |it| it.words(object)))
    }

    fn integer(&mut self, depth: u32) -> Term<i64> {
        let (pick, small) = (self.rng.usize(..2), self.rng.i64(-2..7));
        match self.rng.u32(..if depth == 0 { 5 } else { 9 }) {
            0..=2 if !self.variables.is_empty() => {
                let at = self.rng.usize(..self.variables.len());
                (self.variables[at].clone(), Rc::new(move |it| it.variables[at]))
            }
            0 | 3 => self.constant(small),
            1..=4 => (format!("%x{pick}"), Rc::new(move |it| it.scalars[pick])),
            choice => {
                let (a, b) = (self.integer(depth - 1), self.integer(0));
                match choice {
                    5 => self.binary("addi", a, b, |a, b| a + b),
                    6 => self.binary("subi", a, b, |a, b| a - b),
                    7 => self.binary("muli", a, b, |a, b| a * b),
                    _ => {
                        let narrow = value!(self, "arith.index_cast {} : index to i32", a.0);
                        (value!(self, "arith.index_cast {narrow} : i32 to index"), a.1)
                    }
                }
            }
        }
    }

    /// An index, which is below 4 unless an overrun is planted.
    fn index(&mut self) -> Term<i64> {
        let index = self.integer(2);
        if self.rng.f32() < self.recklessness {
            return index;
        }
        let mask = self.constant(3);
        self.binary("andi", index, mask, |a, b| a & b)
    }

    /// The index of the last step to an access, which may be so large that its bytes wrap.
    fn last_index(&mut self) -> Term<i64> {
        if self.rng.f32() < self.recklessness / 4.0 {
            ("%huge".into(), Rc::new(|_| HUGE))
        } else {
            self.index()
        }
    }

    fn condition(&mut self) -> Term<bool> {
        let (a, b, is_signed) = (self.integer(1), self.integer(0), self.rng.bool());
        let name = value!(
            self,
            "arith.cmpi {}, {}, {} : index",
            if is_signed { "slt" } else { "ult" },
            a.0,
            b.0
        );
        (
            name,
            Rc::new(
                move |it| {
                    if is_signed { a.1(it) < b.1(it) } else { (a.1(it) as u64) < b.1(it) as u64 }
                },
            ),
        )
    }

    /// A memref, as the pointer to its first element and its size.
    fn view(&mut self) -> Term<(Pointer, i64)> {
        let object = self.rng.usize(..2);
        if self.rng.u32(..3) > 0 {
            return (
                format!("%m{object}"),
                Rc::new(move |it| (it.start(object), it.words(object))),
            );
        }
        let (first, size) = (self.index(), self.rng.i64(4..9));
        let count = self.constant(size).0;
        let name = value!(self, "memref.subview %m{object}[{}] [{count}] [1] : !m to !m", first.0);
        (name, Rc::new(move |it| (it.start(object).moved(first.1(it)).at_most(size), size)))
    }

    fn moved(&mut self, pointer: Term<Pointer>, by: Term<i64>) -> Term<Pointer> {
        let name = match self.rng.u32(..4) {
            0 => value!(self, "func.call @moved({}, {}) : (!p, index) -> !p", pointer.0, by.0),
            1 => {
                let size = value!(self, "ptr.type_offset i32 : index");
                let bytes = value!(self, "arith.muli {}, {size} : index", by.0);
                value!(self, "ptr.ptr_add inbounds {}, {bytes} : !p, index", pointer.0)
            }
            _ => {
                value!(self, "ptr.element_ptr inbounds {}[{}] of i32 : !p, index", pointer.0, by.0)
            }
        };
        (name, Rc::new(move |it| pointer.1(it).moved(by.1(it))))
    }

    fn pointer(&mut self, depth: u32) -> Term<Pointer> {
        match if depth == 0 { 0 } else { self.rng.u32(..6) } {
            0 | 1 => {
                let view = self.view();
                let data = value!(self, "ptr.to_ptr {} : !m -> !p", view.0);
                let metadata = value!(self, "ptr.get_metadata {} : !m", view.0);
                let offset = value!(
                    self,
                    "ptr.metadata_field {metadata} \"offset\" : !ptr.ptr_metadata<!m>"
                );
                (
                    value!(self, "ptr.element_ptr {data}[{offset}] of i32 : !p, index"),
                    Rc::new(move |it| view.1(it).0),
                )
            }
            2 => {
                let (pointer, by) = (self.pointer(depth - 1), self.index());
                self.moved(pointer, by)
            }
            3 => {
                let (pointer, turns, end) = (self.pointer(depth - 1), self.index(), self.name());
                let (turn, walking, next) = (self.name(), self.name(), self.name());
                emit!(
                    self,
                    "{end} = scf.for {turn} = %c0 to {} step %c1 iter_args({walking} = {}) -> !p {{",
                    turns.0,
                    pointer.0
                );
                emit!(
                    self,
                    "{next} = ptr.element_ptr {walking}[%c1] of i32 : !p, index\nscf.yield {next} : !p\n}}"
                );
                (end, Rc::new(move |it| pointer.1(it).moved(turns.1(it).max(0))))
            }
            choice => {
                let (c, a, b) =
                    (self.condition(), self.pointer(depth - 1), self.pointer(depth - 1));
                let name = match choice {
                    4 => value!(self, "arith.select {}, {}, {} : !p", c.0, a.0, b.0),
                    _ => value!(
                        self,
                        "scf.if {} -> !p {{ scf.yield {} : !p }} else {{ scf.yield {} : !p }}",
                        c.0,
                        a.0,
                        b.0
                    ),
                };
                (name, Rc::new(move |it| if c.1(it) { a.1(it) } else { b.1(it) }))
            }
        }
    }

    fn address(&mut self) -> Term<Pointer> {
        let (pointer, by) = (self.pointer(2), self.last_index());
        self.moved(pointer, by)
    }

    fn element(&mut self) -> (String, &'static str, Locate) {
        let index = self.last_index();
        if self.rng.u32(..4) == 0 {
            return (
                format!("%slot[{}]", index.0),
                "!slot",
                Rc::new(move |it| it.start(SLOT).moved(index.1(it))),
            );
        }
        let view = self.view();
        (
            format!("{}[{}]", view.0, index.0),
            "!m",
            Rc::new(move |it| view.1(it).0.element(index.1(it), view.1(it).1)),
        )
    }

    fn add_to_sum(&mut self, loaded: &str) {
        let old = value!(self, "memref.load %sum[] : !cell");
        let new = value!(self, "arith.addi {old}, {loaded} : i32");
        emit!(self, "memref.store {new}, %sum[] : !cell");
    }

    fn block(&mut self, length: usize, depth: u32) -> Action {
        let all: Vec<_> = (0..length).map(|_| self.statement(depth)).collect();
        Rc::new(move |it| all.iter().for_each(|action| action(it)))
    }

    fn statement(&mut self, depth: u32) -> Action {
        let word = self.rng.i32(1..1000);
        let stored = value!(self, "arith.constant {word} : i32");
        match self.rng.u32(..if depth == 0 { 9 } else { 17 }) {
            0 => {
                let (name, at) = self.address();
                let (loaded, line) = (value!(self, "ptr.load {name} : !p -> i32"), self.line());
                self.add_to_sum(&loaded);
                Rc::new(move |it| it.load(at(it), line))
            }
            choice @ (1 | 2) => {
                let (name, at) = self.address();
                match choice {
                    1 => emit!(self, "ptr.store {stored}, {name} : i32, !p"),
                    _ => emit!(self, "func.call @put({name}, {stored}) : (!p, i32) -> ()"),
                }
                let line = if choice == 1 { self.line() } else { PUT_LINE };
                Rc::new(move |it| it.store(at(it), word, line))
            }
            3 => {
                let (name, at) = self.address();
                let old = value!(
                    self,
                    "ptr.atomic_rmw add {name}, {stored} syncscope(\"device\") monotonic : !p, i32"
                );
                let line = self.line();
                self.add_to_sum(&old);
                Rc::new(move |it| it.add(at(it), word, line))
            }
            4 => {
                let (place, ty, at) = self.element();
                let (loaded, line) = (value!(self, "memref.load {place} : {ty}"), self.line());
                self.add_to_sum(&loaded);
                Rc::new(move |it| it.load(at(it), line))
            }
            5 => {
                let (place, ty, at) = self.element();
                emit!(self, "memref.store {stored}, {place} : {ty}");
                let line = self.line();
                Rc::new(move |it| it.store(at(it), word, line))
            }
            6 => {
                let (view, index) = (self.view(), self.last_index());
                let loaded =
                    value!(self, "func.call @get({}, {}) : (!m, index) -> i32", view.0, index.0);
                self.add_to_sum(&loaded);
                Rc::new(move |it| {
                    it.load(view.1(it).0.element(index.1(it), view.1(it).1), GET_LINE)
                })
            }
            7 | 8 => self.masked(&stored, word),
            9 | 10 => {
                let condition = self.condition();
                emit!(self, "scf.if {} {{", condition.0);
                let body = self.block(1, depth - 1);
                emit!(self, "}}");
                Rc::new(move |it| {
                    if condition.1(it) {
                        body(it)
                    }
                })
            }
            choice => self.repeat(depth, choice > 14),
        }
    }

    fn masked(&mut self, stored: &str, word: i32) -> Action {
        let ((mut name, at), mask) = (self.address(), [(); 4].map(|()| self.rng.bool()));
        let lanes = value!(self, "arith.constant dense<{mask:?}> : vector<4xi1>");
        let all = value!(self, "vector.broadcast {stored} : i32 to vector<4xi32>");
        let (is_load, is_spread) = (self.rng.bool(), self.rng.bool());
        let (steps, ty) =
            if is_spread { ([3, 0, 2, 1], "vector<4x!p>") } else { ([0, 1, 2, 3], "!p") };
        if is_spread {
            let bytes = value!(
                self,
                "arith.constant dense<{:?}> : vector<4xi64>",
                steps.map(|step| 4 * step)
            );
            name = value!(self, "ptr.ptr_add {name}, {bytes} : !p, vector<4xi64>");
        }
        if !is_load {
            let op = if is_spread { "scatter" } else { "masked_store" };
            emit!(self, "ptr.{op} {all}, {name}, {lanes} alignment = 4 : vector<4xi32>, {ty}");
            let line = self.line();
            return Rc::new(move |it| {
                it.store_lanes(steps.map(|step| at(it).moved(step)), mask, word, line)
            });
        }
        let op = if is_spread { "gather" } else { "masked_load" };
        let (loaded, line) = (
            value!(self, "ptr.{op} {name}, {lanes}, {all} alignment = 4 : {ty} -> vector<4xi32>"),
            self.line(),
        );
        let total = value!(self, "vector.reduction <add>, {loaded} : vector<4xi32> into i32");
        self.add_to_sum(&total);
        Rc::new(move |it| {
            for (step, is_on) in steps.into_iter().zip(mask) {
                if is_on {
                    it.load(at(it).moved(step), line)
                } else {
                    it.sum = it.sum.wrapping_add(word)
                }
            }
        })
    }

    /// A loop. One that only loads may have its checks moved out whole.
    fn repeat(&mut self, depth: u32, only_loads: bool) -> Action {
        let (object, step) = (self.rng.usize(..2), self.rng.i64(1..3));
        let first = if self.rng.bool() { self.constant(0) } else { self.integer(0) };
        let end = if self.rng.bool() { self.size(object) } else { self.integer(1) };
        let (by, variable, total, so_far) =
            (self.constant(step).0, self.name(), self.name(), self.name());
        emit!(
            self,
            "{total} = scf.for {variable} = {} to {} step {by} iter_args({so_far} = %zero) -> i32 {{",
            first.0,
            end.0
        );
        self.variables.push(variable);
        let (body, next): (Action, _) = if only_loads {
            let index = self.integer(2);
            let (loaded, line) =
                (value!(self, "memref.load %m{object}[{}] : !m", index.0), self.line());
            (
                Rc::new(move |it| it.load(it.start(object).moved(index.1(it)), line)),
                value!(self, "arith.addi {so_far}, {loaded} : i32"),
            )
        } else {
            (self.block(2, depth - 1), so_far)
        };
        self.variables.pop();
        emit!(self, "scf.yield {next} : i32\n}}");
        self.add_to_sum(&total);
        Rc::new(move |it| {
            for turn in (first.1(it)..end.1(it)).step_by(step as usize) {
                it.variables.push(turn);
                body(it);
                it.variables.pop();
            }
        })
    }
}
