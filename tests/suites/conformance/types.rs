//! The types of the matrix, their edge values, and the values that models compute with.

use std::fmt;

use rustc_apfloat::Float as _;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    Int(u32),
    Index,
    Float(&'static str),
    /// A pointer to global memory, as mere bits.
    Pointer,
}

/// A scalar, or a vector of one dimension.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Type {
    pub(super) element: Element,
    pub(super) lanes: Option<usize>,
}

/// One lane of a value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    pub(super) element: Element,
    pub(super) bits: u128,
}

/// Evaluates `$body` with `$F` as the software float type of an element.
macro_rules! with_float {
    ($element:expr, $F:ident => $body:expr) => {
        with_float!($element, $F => $body; "f8E5M2" Float8E5M2, "f16" Half, "bf16" BFloat,
            "f32" Single, "f64" Double, "f80" X87DoubleExtended, "f128" Quad)
    };
    ($element:expr, $F:ident => $body:expr; $($name:literal $ty:ident),+) => {
        match $element {
            $($crate::conformance::types::Element::Float($name) => {
                type $F = rustc_apfloat::ieee::$ty;
                $body
            })+
            other => panic!("{other:?} is no float"),
        }
    };
}
pub(super) use with_float;

/// The types in a list with spaces between.
pub(super) fn types(list: &'static str) -> impl Iterator<Item = Type> + Clone {
    list.split_whitespace().map(ty)
}

/// A type by its name. A vector is written as `3xi16`.
pub(super) fn ty(name: &'static str) -> Type {
    let vector = name.split_once('x').and_then(|(lanes, rest)| Some((lanes.parse().ok()?, rest)));
    let element = match vector.map_or(name, |(_, rest)| rest) {
        "index" => Element::Index,
        "!global" => Element::Pointer,
        name if name.starts_with('i') => Element::Int(name[1..].parse().unwrap()),
        name => Element::Float(name),
    };
    Type { element, lanes: vector.map(|(lanes, _)| lanes) }
}

impl Element {
    pub(super) fn width(self) -> u32 {
        match self {
            Self::Int(width) => width,
            Self::Index | Self::Pointer => 64,
            Self::Float(_) => with_float!(self, F => F::BITS as u32),
        }
    }

    pub(super) fn mask(self) -> u128 {
        u128::MAX >> (128 - self.width())
    }

    pub(super) fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// The element that carries this one to and from memory.
    pub(super) fn container(self) -> Self {
        if let Self::Int(width) = self { Self::Int(width.next_power_of_two().max(8)) } else { self }
    }

    /// The bits of the values at which implementations go wrong.
    pub(super) fn edges(self) -> Vec<u128> {
        const PATTERN: u128 = 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835;
        let mut all = if self.is_float() {
            with_float!(self, F => {
                let number = |text: &str| text.parse::<F>().unwrap();
                let special = [F::ZERO, -F::ZERO, F::INFINITY, -F::INFINITY, F::NAN, F::largest(), F::SMALLEST];
                let plain = ["1", "-3", "0.1", "1000.5"].map(number);
                Vec::from_iter(special.into_iter().chain(plain).map(F::to_bits))
            })
        } else {
            let (width, least) = (u128::from(self.width()), 1 << (self.width() - 1));
            let small = [0, 1, 2, 5, -1, -3].map(i128::cast_unsigned);
            let large =
                [width - 1, least, least - 1, PATTERN, PATTERN >> (128 - width.div_ceil(2))];
            Vec::from_iter(small.into_iter().chain(large).map(|bits| bits & self.mask()))
        };
        all.sort_unstable();
        all.dedup();
        all
    }
}

impl Type {
    pub(super) fn count(self) -> usize {
        self.lanes.unwrap_or(1)
    }

    /// This shape with another element.
    pub(super) fn of(self, element: Element) -> Self {
        Self { element, ..self }
    }

    pub(super) fn flags(self) -> Self {
        self.of(Element::Int(1))
    }
}

impl Lane {
    pub(super) fn width(self) -> u32 {
        self.element.width()
    }

    pub(super) fn signed(self) -> i128 {
        (self.bits << (128 - self.width())).cast_signed() >> (128 - self.width())
    }

    pub(super) fn is_set(self) -> bool {
        self.bits != 0
    }

    pub(super) fn is_nan(self) -> bool {
        self.element.is_float() && with_float!(self.element, F => F::from_bits(self.bits).is_nan())
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(width) => write!(f, "i{width}"),
            Self::Index => f.write_str("index"),
            Self::Float(name) => f.write_str(name),
            Self::Pointer => f.write_str("!global"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lanes {
            Some(lanes) => write!(f, "vector<{lanes}x{}>", self.element),
            None => self.element.fmt(f),
        }
    }
}
