//! MLIR's own layouts: `#dlti.dl_spec` and `#ptr.spec`.

use pliron::common_traits::Verify;
use pliron::derive::pliron_attr;
use pliron_ptr_syntax::builtin::{DenseArrayAttr, DenseAttr, VerbatimAttr, unsigned_value};
use pliron_ptr_syntax::{attr_syntax, quoted_syntax, verbatim_attrs};

use crate::prelude::*;
use crate::target::Target;
use crate::{memory_space, space};

/// `#ptr.spec<size = 32, abi = 32, preferred = 64, index = 32>`: the pointers of a space, in bits.
#[pliron_attr(
    name = "ptr.spec",
    format = "`<` $size `, ` $abi `, ` $preferred `> [` opt($index) `]`"
)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PtrSpecAttr {
    /// The width of a pointer.
    pub size: u32,
    /// The alignment that the ABI asks for.
    pub abi: u32,
    /// The preferred alignment.
    pub preferred: u32,
    /// The width of offsets, if it is not the pointer's.
    pub index: Option<u32>,
}

const SPEC_FIELDS: [&str; 4] = ["size", "abi", "preferred", "index"];

impl PtrSpecAttr {
    fn fields(&self) -> impl Iterator<Item = (&'static str, u32)> {
        SPEC_FIELDS
            .into_iter()
            .zip([self.size, self.abi, self.preferred].into_iter().chain(self.index))
    }
}

impl Verify for PtrSpecAttr {
    fn verify(&self, _: &Context) -> pliron::result::Result<()> {
        for (name, bits) in self.fields() {
            ensure!(bits.is_multiple_of(8), "`{name}` must be divisible by 8");
        }
        ensure!(
            self.preferred >= self.abi,
            "the preferred alignment cannot be less than the ABI's"
        );
        Ok(())
    }
}

fn parse_spec(p: &mut Parser<'_>) -> Result<PtrSpecAttr> {
    let mut values = [None; 4];
    p.list("<", ">", |p| {
        let field = p.eat_word_with(|word| {
            SPEC_FIELDS
                .iter()
                .position(|&name| name == word)
                .filter(|&field| values[field].is_none())
        });
        let field = field
            .ok_or_else(|| p.expected("each of size, abi, preferred and index at most once"))?;
        p.expect("=")?;
        values[field] = Some(p.integer()?);
        Ok(())
    })?;
    let [Some(size), Some(abi), Some(preferred), index] = values else {
        return Err(error!("`#ptr.spec` needs size, abi and preferred"));
    };
    Ok(PtrSpecAttr { size, abi, preferred, index: index.filter(|&index| index != u32::MAX) })
}

attr_syntax!(PtrSpecAttr as "ptr.spec", parse_spec, |spec, p| {
    p.text("<").separated(spec.fields(), |p, (name, bits)| p.text(name).text(" = ").number(bits)).text(">");
});

/// `#dlti.dl_spec<key = value, ...>`, in which each key is a type or a string.
#[pliron_attr(name = "ptr.dl_spec", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DlSpecAttr(pub Vec<(AttrObj, AttrObj)>);

quoted_syntax!(attr DlSpecAttr);
verbatim_attrs!("dlti.function_pointer_alignment");

/// `#dlti.dl_entry<key, value>`, the long form of an entry.
#[pliron_attr(name = "ptr.dl_entry", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct DlEntryAttr([AttrObj; 2]);

quoted_syntax!(attr DlEntryAttr);

attr_syntax!(
    DlEntryAttr as "dlti.dl_entry",
    |p| p.list("<", ">", Parser::attribute)?.try_into().map(DlEntryAttr).map_err(|_| error!("an entry is a key and a value")),
    |entry, p| _ = p.text("<").separated(&entry.0, |p, part| p.attribute(&**part)).text(">"),
);

fn parse_entry(p: &mut Parser<'_>) -> Result<(AttrObj, AttrObj)> {
    let start = p.offset();
    let entry = match p.attribute()?.downcast::<DlEntryAttr>() {
        Ok(entry) => entry.0.into(),
        Err(key) => (key, p.expect("=").and_then(|()| p.attribute())?),
    };
    let is_key = entry.0.is::<TypeAttr>() || entry.0.is::<StringAttr>();
    if is_key { Ok(entry) } else { Err(p.error_at(start, "a key must be a type or a string")) }
}

attr_syntax!(DlSpecAttr as "dlti.dl_spec", |p| p.list("<", ">", parse_entry).map(DlSpecAttr), |spec, p| {
    p.text("<").separated(&spec.0, |p, (key, value)| p.attribute(&**key).text(" = ").attribute(&**value)).text(">");
});

impl DlSpecAttr {
    /// The entries that no layout string can stand for: the width of `index`, and other dialects'.
    pub(crate) fn beyond_string(&self, ctx: &Context) -> Self {
        let is_beyond = |key: &AttrObj| {
            key.downcast_ref::<TypeAttr>().is_some_and(|ty| is_index(ctx, ty.clone().into()))
                || key
                    .downcast_ref::<StringAttr>()
                    .is_some_and(|key| !key.as_str().starts_with("dlti."))
        };
        Self(self.0.iter().filter(|(key, _)| is_beyond(key)).cloned().collect())
    }

    /// `target` with what this spec says, which wins over what its layout says.
    pub fn apply(&self, ctx: &Context, mut target: Target) -> Result<Target> {
        let mut parts = vec![target.layout().to_string()];
        let mut keys = FxHashSet::default();
        for (key, value) in &self.0 {
            ensure!(keys.insert(key), "the layout has two entries for {}", show_attr(ctx, &**key));
            let part = match key.downcast_ref::<TypeAttr>().cloned().map(TypeHandle::from) {
                Some(ty) if is_index(ctx, ty) => {
                    target.index_width = unsigned_value(ctx, &**value)
                        .filter(|width| (1..=limits::INTEGER_WIDTH.min(64)).contains(width));
                    target.index_width.map(|_| String::new())
                }
                Some(ty) => type_part(ctx, &target, ty, &**value),
                None => key
                    .downcast_ref::<StringAttr>()
                    .and_then(|key| named_part(ctx, &target, key.as_str(), value)),
            };
            let part = part.ok_or_else(|| {
                error!(
                    "the layout entry {} = {} is not valid",
                    show_attr(ctx, &**key),
                    show_attr(ctx, &**value)
                )
            })?;
            // MLIR's importer spells out the target's layout and LLVM's defaults.
            let is_filler = target.fixed_layout.is_some() && says("", &part);
            if !is_filler && !says(&parts[0], &part) {
                parts.push(part);
            }
        }
        parts.retain(|part| !part.is_empty());
        Ok(target.with_layout(parts.join("-").parse()?))
    }
}

const LLVM_DEFAULTS: &str =
    "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128";

/// The fields of a part of a layout, without those that would be implied.
fn shortest(part: &str) -> Vec<&str> {
    let mut fields: Vec<_> =
        part.split(':').map(|field| if field == "p0" { "p" } else { field }).collect();
    if part.starts_with('p') && fields.len() == 5 && fields[4] == fields[1] {
        fields.pop();
    }
    let with_preference = if part.starts_with('p') { 4 } else { 3 };
    if fields.len() == with_preference && fields.ends_with(&[fields[with_preference - 2]; 2]) {
        fields.pop();
    }
    fields
}

/// Whether `layout` means the same with `part` at its end.
fn says(layout: &str, part: &str) -> bool {
    let wanted = shortest(part);
    let mut parts = LLVM_DEFAULTS.split('-').chain(layout.split('-')).map(shortest);
    parts.rfind(|stated| stated[0] == wanted[0]).is_some_and(|stated| stated == wanted)
}

fn joined(numbers: impl IntoIterator<Item = u32>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(":")
}

/// The entry for a type, as a part of LLVM's string.
fn type_part(
    ctx: &Context,
    target: &Target,
    ty: TypeHandle,
    value: &dyn Attribute,
) -> Option<String> {
    let numbers: Vec<u32> = match value.downcast_ref::<PtrSpecAttr>() {
        Some(spec) => {
            memory_space(ctx, ty).map(|_| spec.fields().map(|(_, bits)| bits).collect())?
        }
        None => {
            let dense = value.downcast_ref::<DenseAttr>()?;
            let count = Shape::of(ctx, dense.ty())?.count().filter(|&count| count <= 4)? as usize;
            (0..count)
                .map(|position| unsigned_value(ctx, &*dense.element(ctx, position)))
                .collect::<Option<_>>()?
        }
    };
    let head = (integer_width(ctx, ty).map(|width| format!("i{width}")))
        .or_else(|| FloatKind::of(ctx, ty).map(|kind| format!("f{}", kind.width())))
        .or_else(|| Some(format!("p{}", memory_space(ctx, ty)?.resolve(target).ok()?)))?;
    Some(format!("{head}:{}", joined(numbers)))
}

/// The entry for a string, as a part of LLVM's string. Other dialects' entries say nothing of sizes.
fn named_part(ctx: &Context, target: &Target, key: &str, value: &AttrObj) -> Option<String> {
    let text = || value.downcast_ref::<StringAttr>().map(StringAttr::as_str);
    let space = || space::from_attr(ctx, value.clone()).ok()?.resolve(target).ok();
    Some(match key.strip_prefix("dlti.") {
        Some("endianness") => {
            [("little", "e"), ("big", "E")].iter().find(|row| Some(row.0) == text())?.1.to_owned()
        }
        Some("alloca_memory_space") => format!("A{}", space()?),
        Some("global_memory_space") => format!("G{}", space()?),
        Some("program_memory_space") => format!("P{}", space()?),
        // MLIR's 0 means that nothing is said, which LLVM's string cannot spell.
        Some("stack_alignment") => match unsigned_value::<u32>(ctx, &**value)? {
            0 => String::new(),
            bits => format!("S{bits}"),
        },
        Some("mangling_mode") => format!("m:{}", text()?),
        Some("legal_int_widths") => format!("n{}", joined(DenseArrayAttr::values_of(&**value)?)),
        Some("function_pointer_alignment") => {
            let (bits, dependent) = VerbatimAttr::body(&**value, key)?.split_once(',')?;
            format!("F{}{}", if dependent.ends_with("true") { 'n' } else { 'i' }, bits.trim())
        }
        Some("default_memory_space") | None => String::new(),
        Some(_) => return None,
    })
}
