//! LLVM's data layout strings.

use alloc::collections::BTreeMap;
use core::fmt;
use core::str::FromStr;

use crate::prelude::*;
use crate::space::AddressSpace;

/// What a layout says of the pointers in one space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PointerLayout {
    /// The width of a pointer, in bits.
    pub width: u32,
    /// The width of its address and of offsets from it, in bits.
    pub index_width: u32,
    /// Its alignment, in bytes.
    pub alignment: u64,
}

/// A data layout, read from LLVM 22's string. What the string does not say is LLVM's default.
///
/// ```
/// use pliron_ptr::{layout::DataLayout, space::AddressSpace};
///
/// let layout: DataLayout = "e-p3(shared):32:32".parse()?;
/// let shared = AddressSpace::new(3).unwrap();
/// assert_eq!((layout.pointer(shared).width, layout.pointer(AddressSpace::DEFAULT).width), (32, 64));
/// assert_eq!(layout.without_names(), "e-p3:32:32");
/// # Ok::<(), pliron_ptr::syntax::Diagnostic>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    text: String,
    big_endian: bool,
    pointers: BTreeMap<AddressSpace, PointerLayout>,
    names: BTreeMap<AddressSpace, String>,
    non_integral: Vec<AddressSpace>,
    /// Alignments in bytes, by width in bits.
    integers: BTreeMap<u64, u64>,
    floats: BTreeMap<u64, u64>,
    vectors: BTreeMap<u64, u64>,
    aggregate: u64,
    alloca: AddressSpace,
    global: AddressSpace,
    program: AddressSpace,
}

impl Default for DataLayout {
    fn default() -> Self {
        Self {
            text: String::new(),
            big_endian: false,
            pointers: [(
                AddressSpace::DEFAULT,
                PointerLayout { width: 64, index_width: 64, alignment: 8 },
            )]
            .into(),
            names: BTreeMap::new(),
            non_integral: Vec::new(),
            integers: [(8, 1), (16, 2), (32, 4), (64, 4)].into(),
            floats: [(16, 2), (32, 4), (64, 8), (128, 16)].into(),
            vectors: [(64, 8), (128, 16)].into(),
            aggregate: 1,
            alloca: AddressSpace::DEFAULT,
            global: AddressSpace::DEFAULT,
            program: AddressSpace::DEFAULT,
        }
    }
}

impl DataLayout {
    /// The string that it was read from.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The string without the names of spaces, which llc 22 and MLIR 22 refuse.
    pub fn without_names(&self) -> String {
        self.text.split(['(', ')']).step_by(2).collect()
    }

    /// Whether the most significant byte comes first.
    pub fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    /// The pointers of `space`, which are those of space 0 unless the layout says otherwise.
    pub fn pointer(&self, space: AddressSpace) -> PointerLayout {
        *self.pointers.get(&space).unwrap_or_else(|| &self.pointers[&AddressSpace::DEFAULT])
    }

    /// Whether a pointer in `space` is just its address, which never changes.
    pub fn is_integral(&self, space: AddressSpace) -> bool {
        !self.non_integral.contains(&space)
    }

    /// The space of the stack.
    pub fn alloca_space(&self) -> AddressSpace {
        self.alloca
    }

    /// The space in which globals go by default.
    pub fn global_space(&self) -> AddressSpace {
        self.global
    }

    /// The space of functions.
    pub fn program_space(&self) -> AddressSpace {
        self.program
    }

    /// Whether the string says anything of `space` in particular.
    pub(crate) fn declares(&self, space: AddressSpace) -> bool {
        self.pointers.contains_key(&space) || !self.is_integral(space)
    }

    /// Whether both give each type the same size and alignment, and put it in the same space.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let rest =
            |one: &Self| (one.big_endian, one.aggregate, one.alloca, one.global, one.program);
        let listed_agree = |a: &Self, b: &Self| {
            a.pointers.iter().all(|(&space, &pointer)| b.pointer(space) == pointer)
                && a.integers.iter().all(|(&bits, &n)| b.integer_alignment(bits as u32) == n)
                && a.floats.iter().all(|(&bits, &n)| b.float_alignment(bits as u32) == n)
                && a.vectors.iter().all(|(&bits, &n)| b.vector_alignment(bits) == n)
        };
        rest(self) == rest(other) && listed_agree(self, other) && listed_agree(other, self)
    }

    /// This layout with what `other` says of spaces besides their sizes: their names, which are
    /// non-integral, and which exist beyond those that are `known`.
    pub(crate) fn with_spaces_of(
        &self,
        other: &Self,
        known: impl Fn(AddressSpace) -> bool,
    ) -> Result<Self> {
        let mut parts = vec![self.text.clone()];
        for &space in other.pointers.keys() {
            let name = other.names.get(&space).map(|name| format!("({name})"));
            if name.is_some() || !known(space) {
                let PointerLayout { width, index_width, alignment } = self.pointer(space);
                let (name, bits) = (name.unwrap_or_default(), alignment * 8);
                parts.push(format!("p{space}{name}:{width}:{bits}:{bits}:{index_width}"));
            }
        }
        let added = other.non_integral.iter().filter(|&&space| self.is_integral(space));
        parts.extend(added.map(|space| format!("ni:{space}")));
        parts.join("-").parse()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = (AddressSpace, &str)> {
        self.names.iter().map(|(&space, name)| (space, name.as_str()))
    }

    /// An integer is aligned as the next wider one that is listed, or else as the widest.
    pub(super) fn integer_alignment(&self, width: u32) -> u64 {
        self.integers
            .range(u64::from(width)..)
            .next()
            .or(self.integers.last_key_value())
            .map_or(1, |(_, &alignment)| alignment)
    }

    pub(super) fn float_alignment(&self, width: u32) -> u64 {
        listed_or_natural(&self.floats, width.into())
    }

    pub(super) fn vector_alignment(&self, width: u64) -> u64 {
        listed_or_natural(&self.vectors, width)
    }

    pub(super) fn aggregate_alignment(&self) -> u64 {
        self.aggregate
    }

    fn read(&mut self, part: &str) -> Result<()> {
        if let Some(spaces) = part.strip_prefix("ni:") {
            for number in spaces.split(':') {
                ensure!(space(number)? != AddressSpace::DEFAULT, "space 0 cannot be non-integral");
                self.non_integral.push(space(number)?);
            }
            return Ok(());
        }
        let (kind, rest) = part.split_at_checked(1).ok_or_else(|| error!("expected a letter"))?;
        let fields: Vec<_> = rest.split(':').collect();
        match (kind, &fields[..]) {
            ("e" | "E", [""]) => self.big_endian = kind == "E",
            ("A", [number]) => self.alloca = space(number)?,
            ("G", [number]) => self.global = space(number)?,
            ("P", [number]) => self.program = space(number)?,
            ("p", [head, width, alignments @ ..]) if (1..=3).contains(&alignments.len()) => {
                self.read_pointer(head, width, alignments)?
            }
            ("i" | "f" | "v", [width, alignments @ ..]) if (1..=2).contains(&alignments.len()) => {
                let (width, alignment) = (size(width)?.into(), abi_alignment(alignments)?);
                ensure!(
                    (kind, width) != ("i", 8) || alignment == 1,
                    "i8 must be aligned to 8 bits"
                );
                match kind {
                    "i" => self.integers.insert(width, alignment),
                    "f" => self.floats.insert(width, alignment),
                    _ => self.vectors.insert(width, alignment),
                };
            }
            ("a", ["" | "0", abi, preferred @ ..]) if preferred.len() <= 1 => {
                self.aggregate =
                    abi_alignment(&[&[if *abi == "0" { "8" } else { abi }], preferred].concat())?;
            }
            // These change no size or alignment, so they are only checked.
            ("m", ["", "e" | "l" | "o" | "m" | "x" | "w" | "a"]) | ("s", _) => {}
            ("S", [bits]) => _ = alignment(bits)?,
            ("F", [bits]) if bits.starts_with(['i', 'n']) => _ = alignment(&bits[1..])?,
            ("n", widths) => widths.iter().try_for_each(|width| size(width).map(drop))?,
            _ => bail!("LLVM has no such specification"),
        }
        Ok(())
    }

    /// `p[flags][space][(name)]:width:abi[:preferred[:index]]`
    fn read_pointer(&mut self, head: &str, width: &str, rest: &[&str]) -> Result<()> {
        let (head, name) = head
            .strip_suffix(')')
            .and_then(|head| head.split_once('('))
            .map_or((head, None), |(head, name)| (head, Some(name)));
        let number = head.trim_start_matches(['u', 'e']);
        let (space, width) =
            (if number.is_empty() { AddressSpace::DEFAULT } else { space(number)? }, size(width)?);
        let index_width = rest.get(2).map_or(Ok(width), |index| size(index))?;
        ensure!(index_width <= width, "the index cannot be wider than the pointer");
        self.pointers.insert(
            space,
            PointerLayout {
                width,
                index_width,
                alignment: abi_alignment(&rest[..rest.len().min(2)])?,
            },
        );
        if number != head {
            ensure!(
                space != AddressSpace::DEFAULT || !head.contains('e'),
                "space 0 cannot have external state"
            );
            self.non_integral.push(space);
        }
        if let Some(name) = name {
            let one_token = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.$".contains(c));
            ensure!(
                one_token,
                "the name of a space is a letter or `_`, then letters, digits, `_`, `.` and `$`"
            );
            ensure!(!["A", "G", "P"].contains(&name), "the name `{name}` is reserved");
            ensure!(
                self.names().all(|(other, taken)| taken != name || other == space),
                "the name `{name}` is given twice"
            );
            self.names.insert(space, name.to_owned());
        }
        Ok(())
    }
}

fn listed_or_natural(listed: &BTreeMap<u64, u64>, width: u64) -> u64 {
    listed.get(&width).copied().unwrap_or(width.div_ceil(8).next_power_of_two())
}

fn number(text: &str, bits: u32) -> Result<u32> {
    let value = text.parse().ok().filter(|value| value >> bits == 0u32 && !text.starts_with('+'));
    value.ok_or_else(|| error!("expected a number of at most {bits} bits, found `{text}`"))
}

fn space(text: &str) -> Result<AddressSpace> {
    number(text, 24).map(AddressSpace)
}

fn size(text: &str) -> Result<u32> {
    Some(number(text, 24)?).filter(|&size| size > 0).ok_or_else(|| error!("a size cannot be 0"))
}

/// From bits to bytes.
fn alignment(text: &str) -> Result<u64> {
    let bits = number(text, 16)?;
    ensure!(
        bits >= 8 && bits.is_power_of_two(),
        "an alignment must be 8 bits times a power of two"
    );
    Ok((bits / 8).into())
}

/// The first of an ABI alignment and an optional preferred one.
fn abi_alignment(alignments: &[&str]) -> Result<u64> {
    let abi = alignment(alignments[0])?;
    ensure!(
        alignments.get(1).map_or(Ok(abi), |preferred| alignment(preferred))? >= abi,
        "the preferred alignment cannot be less than the ABI's"
    );
    Ok(abi)
}

impl FromStr for DataLayout {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let mut layout = Self { text: text.to_owned(), ..Self::default() };
        for part in text.split('-').filter(|_| !text.is_empty()) {
            layout.read(part).map_err(|problem| {
                problem.about(format_args!(
                    "the data layout is malformed at `{}`:",
                    part.escape_debug()
                ))
            })?;
        }
        Ok(layout)
    }
}

impl fmt::Display for DataLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
