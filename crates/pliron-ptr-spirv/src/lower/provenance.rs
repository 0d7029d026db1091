//! Which variables a workgroup or private pointer may point into: an inclusion-based points-to
//! analysis, solved between two runs of the lowering.
//!
//! Such a pointer is an integer and a [`Root`]. The first run takes each pointer to be an offset
//! into one variable, and records how roots flow into others. If no two variables ever meet, its
//! result stands. Otherwise the graph is [solved](Provenance::solve), and in the second run
//! variable `n` starts at the address `(n + 1) << 32`, and null is 0. Pointers are then chosen,
//! compared and stored as integers, and an access branches among its root's variables:
//!
//! ```text
//! %p = arith.select %c, %ping, %pong     Merged(0), which Variable(0) and Variable(1) flow into
//! ptr.load %p                            if p < 2 << 32 { ping[p as u32] } else { pong[p as u32] }
//! ```
//!
//! Both runs must number the merges alike, so whether one is made depends only on the roots.

use tracel_rspirv::spirv::{Op, StorageClass};

use super::{Lowerer, Scalar};
use crate::dialect::instruction::Row;
use crate::prelude::*;

/// The most variables that an access may branch among.
const MOST_VARIABLES: usize = 64;

/// Where a pointer that is no address comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Root {
    Null,
    Variable(u32),
    /// A place where paths meet: a selection, or the start of a loop.
    Merged(u32),
    /// Memory or an integer, and so any pointer of this class that went into either.
    Escaped(StorageClass),
}

#[derive(Default)]
pub(super) struct Provenance {
    /// For each merge, the root that it is taken to be in the first run, which is no merge.
    assumed: Vec<Root>,
    /// The roots that each one flows into.
    edges: FxHashMap<Root, Vec<Root>>,
    /// Whether an assumption has turned out wrong.
    is_mixed: bool,
    /// In the second run: the variables of each root in order, and `None` first if it may be null.
    solution: Option<FxHashMap<Root, Vec<Option<u32>>>>,
}

impl Provenance {
    pub(super) fn needs_second_run(&self) -> bool {
        self.is_mixed && self.solution.is_none()
    }

    /// The state for another run. Each variable is propagated along the edges, with a worklist.
    pub(super) fn solve(self, variables: u32) -> Self {
        if !self.needs_second_run() {
            return Self { solution: self.solution, ..Self::default() };
        }
        let mut solution = FxHashMap::<_, Vec<_>>::default();
        for source in [None].into_iter().chain((0..variables).map(Some)) {
            let mut worklist = vec![source.map_or(Root::Null, Root::Variable)];
            while let Some(root) = worklist.pop() {
                // A set that is past the limit is refused anyway, and so are those that it flows into.
                let known = solution.entry(root).or_default();
                if known.last() != Some(&source) && known.len() <= MOST_VARIABLES + 1 {
                    known.push(source);
                    worklist.extend(self.edges.get(&root).into_iter().flatten());
                }
            }
        }
        Self { solution: Some(solution), ..Self::default() }
    }

    /// The value of a pointer to the start of a variable.
    pub(super) fn start_of(&self, variable: u32) -> u64 {
        if self.solution.is_some() { u64::from(variable + 1) << 32 } else { 0 }
    }

    /// Whether a pointer into the variable of an alloca may go into memory or an integer.
    pub(super) fn escapes(&self, variable: u32) -> bool {
        let classes = [StorageClass::Function, StorageClass::Private];
        classes
            .into_iter()
            .any(|class| self.members(Root::Escaped(class)).contains(&Some(variable)))
    }

    /// The variables that `root` is known to point into, with `None` for null.
    pub(super) fn members(&self, root: Root) -> Vec<Option<u32>> {
        match (&self.solution, self.resolve(root)) {
            (Some(solution), _) => solution.get(&root).cloned().unwrap_or_default(),
            (None, Root::Variable(variable)) => vec![Some(variable)],
            (None, _) => vec![None],
        }
    }

    fn resolve(&self, root: Root) -> Root {
        if let Root::Merged(merge) = root { self.assumed[merge as usize] } else { root }
    }

    /// A merge that `first` flows into.
    fn start_merge(&mut self, first: Root) -> Root {
        let merge = Root::Merged(self.assumed.len() as u32);
        self.assumed.push(self.resolve(first));
        self.flow(first, merge);
        merge
    }

    fn flow(&mut self, from: Root, to: Root) {
        self.relate(from, to);
        self.edges.entry(from).or_default().push(to);
    }

    /// Notes that the values of two pointers meet, which as offsets they can only in one variable.
    fn relate(&mut self, a: Root, b: Root) {
        self.is_mixed |= self.resolve(a) != self.resolve(b);
    }
}

impl Lowerer<'_> {
    /// The root for a new scalar of the type `leaf` that has none.
    pub(super) fn root_for(&mut self, value: Value, leaf: TypeHandle) -> Option<Root> {
        if !self.is_logical(leaf).unwrap_or(false) {
            return None;
        }
        if self.is_null(value) {
            return Some(Root::Null);
        }
        self.provenance.is_mixed = true;
        self.class(leaf).ok().map(Root::Escaped)
    }

    /// An undefined pointer may as well be null.
    fn is_null(&self, value: Value) -> bool {
        let row = value.defining_op().and_then(|op| model::of_op::<Row>(self.ctx, op));
        self.known(value) == Some(0) || row.is_some_and(|row| row.code == Op::Undef.into())
    }

    /// The value of a scalar of the type `leaf` that goes into memory or becomes an integer.
    /// `doing` completes "cannot ...".
    pub(super) fn escape(
        &mut self,
        scalar: Scalar,
        leaf: TypeHandle,
        doing: &str,
    ) -> Result<Value> {
        match scalar.root {
            Some(root) if self.is_logical(leaf)? => {
                let escaped = Root::Escaped(self.class(leaf)?);
                self.provenance.flow(root, escaped);
                Ok(scalar.value)
            }
            _ => scalar.plain(doing),
        }
    }

    /// The roots of two scalars that meet, unless they are numbers or addresses.
    fn roots(&self, a: Scalar, b: Scalar) -> Result<Option<[Root; 2]>> {
        let root = |it: Scalar| it.root.or(self.is_null(it.value).then_some(Root::Null));
        if a.root.is_none() && b.root.is_none() {
            return Ok(None);
        }
        root(a).zip(root(b)).map(|(a, b)| Some([a, b])).ok_or_else(mixes_kinds)
    }

    /// The root of a scalar that is either of two.
    pub(super) fn merge(&mut self, a: Scalar, b: Scalar) -> Result<Option<Root>> {
        Ok(self.roots(a, b)?.map(|[a, b]| {
            if a == b {
                return a;
            }
            let merge = self.provenance.start_merge(a);
            self.provenance.flow(b, merge);
            merge
        }))
    }

    /// What a loop carries, given how it starts.
    pub(super) fn carried(&mut self, initial: Scalar) -> Scalar {
        Scalar { root: initial.root.map(|root| self.provenance.start_merge(root)), ..initial }
    }

    /// Passes `next` back to the start of a loop.
    pub(super) fn carry(&mut self, carried: Scalar, next: Scalar) -> Result<()> {
        if let Some([_, next]) = self.roots(carried, next)? {
            self.provenance.flow(next, carried.root.ok_or_else(mixes_kinds)?);
        }
        Ok(())
    }

    /// Prepares two pointers for a comparison or a difference of their values.
    pub(super) fn relate(&mut self, a: Scalar, b: Scalar) -> Result<()> {
        if let Some([a, b]) = self.roots(a, b)? {
            self.provenance.relate(a, b);
        }
        Ok(())
    }

    /// Lowers an access through `pointer` once for each variable that it may point into. `lower`
    /// gets a pointer with just that root, or with none for an address.
    pub(super) fn through(
        &mut self,
        pointer: Scalar,
        lower: &mut dyn FnMut(&mut Self, Scalar) -> Result<Vec<Scalar>>,
    ) -> Result<Vec<Scalar>> {
        let Some(root) = pointer.root else { return lower(self, pointer) };
        let members = self.provenance.members(root);
        if members.is_empty() {
            let problem = error!(
                "goes through a pointer that comes from no variable, as a workgroup or private one must in Vulkan"
            );
            return Err(problem.with_help("derive it from a `memref.global` or an alloca"));
        }
        let variables: Vec<_> = members.into_iter().flatten().collect();
        if variables.len() > MOST_VARIABLES {
            let problem = error!("may access more variables than the limit of {MOST_VARIABLES}");
            let problem =
                problem.with_help("put the data in one array, and choose between offsets");
            return Err(problem.of_kind(ErrorKind::Limit(MOST_VARIABLES as u64)));
        }
        self.among(pointer.value, &variables, lower)
    }

    /// A binary search for the variable that holds an address.
    fn among(
        &mut self,
        address: Value,
        variables: &[u32],
        lower: &mut dyn FnMut(&mut Self, Scalar) -> Result<Vec<Scalar>>,
    ) -> Result<Vec<Scalar>> {
        // An access through what is always null never runs, and may as well be to global memory.
        if variables.len() <= 1 {
            let root = variables.first().map(|&variable| Root::Variable(variable));
            return lower(self, Scalar { value: address, root });
        }
        let (low, high) = variables.split_at(variables.len() / 2);
        let border = self.like(address, self.provenance.start_of(high[0]));
        let is_low = self.test(Op::ULessThan, &[address, border]);
        self.choose(is_low, |l, is_low| l.among(address, if is_low { low } else { high }, lower))
    }
}

fn mixes_kinds() -> Diagnostic {
    error!("mixes an address with a pointer to a `constant` global, which has none in Vulkan")
        .with_help("pass the kernel a pointer to the constants")
}
