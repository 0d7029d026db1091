//! Seeded random programs that move generic pointers about in every way that inference follows.

use std::fmt::Write;

use fastrand::Rng;

/// What every module of such programs starts with.
pub(super) const PRELUDE: &str = "\
!p = !ptr.ptr<#ptr.generic_space>
!global = !ptr.ptr<#llvm.address_space<1>>
!shared = !ptr.ptr<#llvm.address_space<3>>
!view = memref<?xi32, #ptr.generic_space>
!slice = memref<?xi32, strided<[1], offset: ?>, #ptr.generic_space>
!shape = !ptr.ptr_metadata<!view>
func.func private @note(i64)
func.func private @opaque(!p) -> !p
func.func private @mailbox() -> !global
func.func private @llvm.memcpy.p0.p0.i64(!p, !p, i64, i1)
";

const HELPERS: usize = 3;
const HELPER_TYPE: &str = "(i32, !p, !p, !p, !p) -> !p";
const WORDS: &str = "of i32 : !p, i64";

/// The values in scope, by what may be done with them.
#[derive(Clone, Default)]
struct Scope {
    /// Pointers that can be accessed.
    valid: Vec<String>,
    /// Pointers that may be null or far out of bounds.
    wild: Vec<String>,
    /// Pointers to four valid pointers.
    holders: Vec<String>,
}

struct Writer {
    rng: Rng,
    seed: u64,
    text: String,
    names: u32,
    scope: Scope,
    /// How likely a step is to be one that hides a space. Low odds leave more to infer.
    hiding: f32,
}

macro_rules! value {
    ($writer:expr, $($op:tt)+) => {{
        let op = format!($($op)+);
        $writer.define(&op)
    }};
}

macro_rules! emit {
    ($writer:expr, $($op:tt)+) => { _ = writeln!($writer.text, $($op)+) };
}

/// The function `@entry{seed}` and its helpers.
pub(super) fn program(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let hiding = rng.f32().powi(2);
    let mut writer =
        Writer { rng, seed, text: String::new(), names: 0, scope: Scope::default(), hiding };
    (0..HELPERS).for_each(|helper| writer.helper(helper));
    writer.small_helpers();
    writer.entry();
    writer.text
}

impl Writer {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn define(&mut self, op: &str) -> String {
        let name = self.name();
        emit!(self, "{name} = {op}");
        name
    }

    fn pick(&mut self, from: fn(&Scope) -> &Vec<String>) -> String {
        let values = from(&self.scope);
        // Recent values make long chains.
        values[self.rng.usize(..values.len()).max(self.rng.usize(..values.len()))].clone()
    }

    fn valid(&mut self) -> String {
        self.pick(|scope| &scope.valid)
    }

    fn any(&mut self) -> String {
        if self.rng.bool() { self.valid() } else { self.pick(|scope| &scope.wild) }
    }

    fn number(&mut self, number: i64) -> String {
        value!(self, "arith.constant {number} : i64")
    }

    fn below(&mut self, end: i64) -> String {
        let number = self.rng.i64(0..end);
        self.number(number)
    }

    /// A condition that depends on memory.
    fn condition(&mut self) -> String {
        let pointer = self.valid();
        let word = value!(self, "ptr.load {pointer} : !p -> i32");
        value!(self, "arith.trunci {word} : i32 to i1")
    }

    fn note(&mut self, value: &str, ty: &str) {
        let wide = value!(self, "arith.extui {value} : {ty} to i64");
        emit!(self, "func.call @note({wide}) : (i64) -> ()");
    }

    fn entry(&mut self) {
        emit!(
            self,
            "func.func @entry{}(%g: !global, %s: !shared) {{\n%fuel = arith.constant 3 : i32",
            self.seed
        );
        let count = self.number(64);
        let private = value!(self, "ptr.alloca {count} x i32 alignment = 16 : i64 -> !p");
        let global = value!(self, "ptr.space_cast %g : !global -> !p");
        let shared = value!(self, "ptr.space_cast %s : !shared -> !p");
        let mut valid = vec![private, global, shared];
        self.rng.shuffle(&mut valid);
        valid.truncate(self.rng.usize(1..=4));
        self.scope = Scope {
            valid,
            wild: vec![value!(self, "ptr.constant #ptr.null : !p")],
            holders: Vec::new(),
        };
        self.new_holder();
        for _ in 0..3 {
            self.steps(6, 2);
            self.call();
        }
        self.steps(4, 0);
        emit!(self, "return\n}}");
    }

    fn helper(&mut self, helper: usize) {
        let linkage = if self.rng.u8(..4) == 0 { "external" } else { "internal" };
        emit!(
            self,
            "func.func @helper{}_{helper}(%tank: i32, %a: !p, %b: !p, %w: !p, %h: !p) -> !p \
             attributes {{llvm.linkage = #llvm.linkage<{linkage}>}} {{",
            self.seed
        );
        emit!(self, "%one = arith.constant 1 : i32\n%fuel = arith.subi %tank, %one : i32");
        emit!(
            self,
            "%empty = arith.cmpi slt, %fuel, %one : i32\ncf.cond_br %empty, ^end(%a : !p), ^body\n^body:"
        );
        self.scope = Scope {
            valid: vec!["%b".into(), "%a".into()],
            wild: vec!["%w".into()],
            holders: vec!["%h".into()],
        };
        let count = self.rng.usize(2..12);
        self.steps(count, 2);
        let result = if self.rng.bool() { self.valid() } else { "%a".into() };
        emit!(self, "cf.br ^end({result} : !p)\n^end(%result: !p):\nreturn %result : !p\n}}");
    }

    /// Functions so small that their arguments get facts, and their callers look alike.
    fn small_helpers(&mut self) {
        let seed = self.seed;
        emit!(self, "func.func private @same{seed}(%p: !p) -> !p {{\nreturn %p : !p\n}}");
        emit!(self, "func.func private @leaf{seed}(%p: !p) {{");
        let same = value!(self, "func.call @same{seed}(%p) : (!p) -> !p");
        self.scope.valid = vec!["%p".into(), same];
        self.access();
        emit!(
            self,
            "return\n}}\nfunc.func private @open{seed}(%h: !p) {{\n%p = ptr.load %h : !p -> !p"
        );
        emit!(self, "func.call @leaf{seed}(%p) : (!p) -> ()\nreturn\n}}");
        emit!(
            self,
            "func.func private @relay{seed}(%h: !p) {{\nfunc.call @open{seed}(%h) : (!p) -> ()\nreturn\n}}"
        );
    }

    fn steps(&mut self, count: usize, depth: u32) {
        for _ in 0..count {
            match self.rng.u8(..16) {
                0..=3 => self.access(),
                4 | 5 => self.offset(),
                6 | 7 => self.observe(),
                8 => self.choose(),
                9 | 10 => self.use_holder(),
                11 => self.view(),
                12 => self.call(),
                13 if depth > 0 => self.region(depth - 1),
                14 | 15 if self.rng.f32() < self.hiding => self.hide(),
                _ => {
                    let holder = self.new_holder();
                    emit!(self, "func.call @relay{}({holder}) : (!p) -> ()", self.seed);
                }
            }
        }
    }

    fn access(&mut self) {
        let (pointer, number) = (self.valid(), self.rng.i32(..));
        let word = value!(self, "arith.constant {number} : i32");
        match self.rng.u8(..8) {
            0..=2 => emit!(self, "ptr.store {word}, {pointer} alignment = 4 : i32, !p"),
            3 => _ = value!(self, "ptr.atomic_rmw add {pointer}, {word} monotonic : !p, i32"),
            kind => {
                let word = value!(
                    self,
                    "ptr.load {} {pointer} : !p -> i32",
                    if kind == 4 { "volatile" } else { "" }
                );
                self.note(&word, "i32");
            }
        }
    }

    fn offset(&mut self) {
        let (pointer, count) = (self.valid(), self.below(4));
        let flags = ["", "inbounds", "inbounds", "nuw", "nusw"][self.rng.usize(..5)];
        if self.rng.u8(..3) > 0 {
            let next = value!(self, "ptr.element_ptr {flags} {pointer}[{count}] {WORDS}");
            return self.scope.valid.push(next);
        }
        let far = [-4096, 1 << 32, -(1 << 32)][self.rng.usize(..3)];
        let (there, back) = (self.number(far), self.number(4 - far));
        let stray = value!(self, "ptr.ptr_add {pointer}, {there} : !p, i64");
        let returned = value!(self, "ptr.ptr_add {stray}, {back} : !p, i64");
        self.scope.wild.push(stray);
        self.scope.valid.push(returned);
    }

    fn observe(&mut self) {
        let (a, b) = (self.any(), self.any());
        let (kind, predicate) = (self.rng.u8(..4), ["eq", "ne", "ult", "uge"][self.rng.usize(..4)]);
        let seen = match kind {
            0 => value!(self, "ptr.ptr_to_int {a} : !p -> i64"),
            1 => value!(self, "ptr.ptr_diff {a}, {b} : !p -> i64"),
            _ => {
                let truth = value!(self, "ptr.cmp {predicate} {a}, {b} : !p");
                return self.note(&truth, "i1");
            }
        };
        emit!(self, "func.call @note({seen}) : (i64) -> ()");
    }

    fn choose(&mut self) {
        let (condition, a) = (self.condition(), self.valid());
        match self.rng.u8(..3) {
            0 => {
                let b = self.valid();
                let either = value!(self, "arith.select {condition}, {a}, {b} : !p");
                self.scope.valid.push(either);
            }
            1 => {
                let null = value!(self, "ptr.constant #ptr.null : !p");
                let (maybe, b) =
                    (value!(self, "arith.select {condition}, {a}, {null} : !p"), self.valid());
                let is_null = value!(self, "ptr.cmp eq {maybe}, {null} : !p");
                let checked = value!(self, "arith.select {is_null}, {b}, {maybe} : !p");
                let is_less = value!(self, "ptr.cmp ult {maybe}, {a} : !p");
                self.note(&is_less, "i1");
                self.scope.wild.push(maybe);
                self.scope.valid.push(checked);
            }
            _ => {
                let b = self.any();
                let either = value!(self, "arith.select {condition}, {a}, {b} : !p");
                self.scope.wild.push(either);
            }
        }
    }

    fn cell(&mut self, holder: &str) -> String {
        let position = match self.rng.u8(..4) {
            0 => {
                let condition = self.condition();
                value!(self, "arith.extui {condition} : i1 to i64")
            }
            _ => self.below(4),
        };
        value!(self, "ptr.element_ptr inbounds {holder}[{position}] of !p : !p, i64")
    }

    fn new_holder(&mut self) -> String {
        let count = self.number(4);
        let holder = value!(self, "ptr.alloca {count} x !p : i64 -> !p");
        let mut pointer = self.valid();
        for position in 0..4 {
            let position = self.number(position);
            let cell =
                value!(self, "ptr.element_ptr inbounds {holder}[{position}] of !p : !p, i64");
            emit!(self, "ptr.store {pointer}, {cell} : !p, !p");
            pointer = if self.rng.u8(..3) == 0 { self.valid() } else { pointer };
        }
        self.scope.holders.push(holder.clone());
        holder
    }

    fn use_holder(&mut self) {
        let holder = self.pick(|scope| &scope.holders);
        let (cell, pointer) = (self.cell(&holder), self.valid());
        match self.rng.u8(..7) {
            0 | 1 => emit!(self, "ptr.store {pointer}, {cell} : !p, !p"),
            2 => {
                let (source, one) = (self.pick(|scope| &scope.holders), self.number(1));
                let variable = value!(self, "ptr.alloca {one} x !p : i64 -> !p");
                emit!(self, "ptr.store {source}, {variable} : !p, !p");
                let again = value!(self, "ptr.load {variable} : !p -> !p");
                self.scope.holders.push(again);
            }
            3 => {
                let fresh = self.new_holder();
                let (to, from) = if self.rng.bool() { (fresh, holder) } else { (holder, fresh) };
                let words = self.rng.i64(1..=4);
                let (length, plain) =
                    (self.number(8 * words), value!(self, "arith.constant false"));
                emit!(
                    self,
                    "func.call @llvm.memcpy.p0.p0.i64({to}, {from}, {length}, {plain}) : (!p, !p, i64, i1) -> ()"
                );
            }
            _ => {}
        }
        let loaded = value!(self, "ptr.load {cell} : !p -> !p");
        self.scope.valid.push(loaded);
        self.access();
    }

    /// Changes a holder, or passes a pointer on, in a way that inference must not see through.
    fn hide(&mut self) {
        let (holder, pointer) = (self.new_holder(), self.valid());
        let bits = value!(self, "ptr.ptr_to_int {pointer} : !p -> i64");
        let alias = match self.rng.u8(..5) {
            0 => {
                emit!(self, "ptr.store {bits}, {holder} : i64, !p");
                return emit!(self, "func.call @relay{}({holder}) : (!p) -> ()", self.seed);
            }
            1 => {
                let again = value!(self, "ptr.int_to_ptr {bits} : i64 -> !p");
                return self.scope.valid.push(again);
            }
            2 => value!(self, "func.call @opaque({holder}) : (!p) -> !p"),
            3 => {
                let mailbox = value!(self, "func.call @mailbox() : () -> !global");
                emit!(self, "ptr.store {holder}, {mailbox} : !p, !global");
                value!(self, "ptr.load {mailbox} : !global -> !p")
            }
            _ => {
                let (condition, other) = (self.condition(), self.pick(|scope| &scope.holders));
                value!(self, "arith.select {condition}, {holder}, {other} : !p")
            }
        };
        emit!(self, "ptr.store {pointer}, {alias} : !p, !p");
        emit!(self, "func.call @relay{}({holder}) : (!p) -> ()", self.seed);
    }

    /// Takes a pointer through a memref and back.
    fn view(&mut self) {
        let (pointer, size) = (self.valid(), value!(self, "arith.constant 4 : index"));
        let allocated = if self.rng.u8(..4) == 0 { self.valid() } else { pointer.clone() };
        let shape = value!(self, "ptr.make_metadata {allocated}, {size} : !shape");
        let mut view = value!(self, "ptr.from_ptr {pointer} metadata {shape} : !p -> !view");
        if self.rng.bool() {
            let variable = value!(self, "memref.alloca() : memref<!view, #ptr.generic_space>");
            emit!(self, "memref.store {view}, {variable}[] : memref<!view, #ptr.generic_space>");
            view = value!(self, "memref.load {variable}[] : memref<!view, #ptr.generic_space>");
        }
        let one = value!(self, "arith.constant 1 : index");
        let slice = value!(self, "memref.subview {view}[{one}] [{size}] [1] : !view to !slice");
        let word = value!(self, "memref.load {slice}[{one}] : !slice");
        self.note(&word, "i32");
        let shape = value!(self, "ptr.get_metadata {view} : !view");
        let back = match self.rng.bool() {
            true => value!(self, "ptr.to_ptr {view} : !view -> !p"),
            false => value!(self, "ptr.metadata_field {shape} \"allocated\" : !shape"),
        };
        self.scope.valid.push(back);
    }

    fn call(&mut self) {
        let callee = format!("@helper{}_{}", self.seed, self.rng.usize(..HELPERS));
        let arguments =
            [self.valid(), self.valid(), self.any(), self.pick(|scope| &scope.holders)].join(", ");
        let result = if self.rng.f32() < self.hiding / 4.0 {
            let address = value!(self, "func.constant {callee} : {HELPER_TYPE}");
            value!(self, "func.call_indirect {address}(%fuel, {arguments}) : {HELPER_TYPE}")
        } else {
            value!(self, "func.call {callee}(%fuel, {arguments}) : {HELPER_TYPE}")
        };
        self.scope.valid.push(result);
    }

    /// Writes a few steps in a scope of their own, and gives one of its pointers.
    fn nested(&mut self, argument: Option<&str>, depth: u32) -> String {
        let outer = self.scope.clone();
        self.scope.valid.extend(argument.map(str::to_owned));
        self.steps(3, depth);
        let pointer = self.valid();
        self.scope = outer;
        pointer
    }

    fn region(&mut self, depth: u32) {
        let (result, first, current) = (self.name(), self.valid(), self.name());
        match self.rng.u8(..3) {
            0 => {
                let condition = self.condition();
                emit!(self, "{result} = scf.if {condition} -> !p {{");
                let pointer = self.nested(None, depth);
                emit!(self, "scf.yield {pointer} : !p\n}} else {{\nscf.yield {first} : !p\n}}");
            }
            1 => {
                let (counter, [zero, one, two]) =
                    (self.name(), [0, 1, 2].map(|number| self.number(number)));
                emit!(
                    self,
                    "{result} = scf.for {counter} = {zero} to {two} step {one} iter_args({current} = {first}) -> !p : i64 {{"
                );
                let pointer = self.nested(Some(&current), depth);
                emit!(self, "scf.yield {pointer} : !p\n}}");
            }
            _ => {
                let ([one, three], inner) = ([1, 3].map(|number| self.number(number)), self.name());
                let flags = if self.rng.bool() { "inbounds" } else { "" };
                let end = value!(self, "ptr.element_ptr {flags} {first}[{three}] {WORDS}");
                emit!(self, "{result} = scf.while ({current} = {first}) : (!p) -> !p {{");
                let goes_on = value!(self, "ptr.cmp ne {current}, {end} : !p");
                emit!(
                    self,
                    "scf.condition({goes_on}) {current} : !p\n}} do {{\n^bb0({inner}: !p):"
                );
                self.nested(Some(&inner), 0);
                let next = value!(self, "ptr.element_ptr {flags} {inner}[{one}] {WORDS}");
                emit!(self, "scf.yield {next} : !p\n}}");
            }
        }
        self.scope.valid.push(result);
    }
}
