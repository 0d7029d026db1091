//! The five `kernel_arg_*` lists that hold text, and how each is derived.

use pliron_ptr_syntax::builtin::{string_attr, string_bytes};
use pliron_ptr_syntax::location::{ARGUMENT_LOCATIONS_KEY, ArgumentLocationsAttr, stated};

use super::spaces::on_function;
use super::{Function, Parameter, set_argument_facts};
use crate::pass::{Env, Pass, Work};
use crate::prelude::*;
use crate::target::Target;
use crate::{Field, memory_space, ptr_like};

/// `--annotate-kernel-args`
pub const ANNOTATE_KERNEL_ARGS: Pass = Pass::new(
    "annotate-kernel-args",
    "Write the name, type and qualifiers of each kernel argument, for the `!kernel_arg_*` lists",
    Work::Function(|ctx, op, env| on_function(ctx, op, env, annotate)),
);

/// The [model](pliron_ptr_syntax::model) that describes a type to an OpenCL host.
#[derive(Debug)]
pub struct OpenClType {
    /// Its name in OpenCL C, such as `struct Body` or `image2d_t`.
    pub name: fn(&Context, TypeHandle) -> Option<String>,
    /// Its access qualifier, if it is an image or a pipe. Those count as global memory.
    pub access: fn(&Context, TypeHandle) -> Option<&'static str>,
}

impl Model for OpenClType {}

/// OpenCL's number for constant memory.
const CONSTANT: u32 = 2;

/// A list that holds text, in the order in which clang writes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Text {
    Access,
    Type,
    BaseType,
    Qualifiers,
    Name,
}

impl Text {
    pub(super) const ALL: [Self; 5] =
        [Self::Access, Self::Type, Self::BaseType, Self::Qualifiers, Self::Name];

    /// The attribute of an argument that gives its entry.
    pub(super) const fn attribute(self) -> &'static str {
        match self {
            Self::Access => "ptr.kernel_arg_access_qual",
            Self::Type => "ptr.kernel_arg_type",
            Self::BaseType => "ptr.kernel_arg_base_type",
            Self::Qualifiers => "ptr.kernel_arg_type_qual",
            Self::Name => "ptr.kernel_arg_name",
        }
    }

    pub(super) fn kind(self) -> &'static str {
        &self.attribute()["ptr.".len()..]
    }

    pub(super) fn of_kind(kind: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|text| text.kind() == kind)
    }

    /// The entry that says nothing.
    pub(super) fn blank(self) -> &'static str {
        if self == Self::Access { "none" } else { "" }
    }

    /// What an entry should have been, if it is wrong.
    pub(super) fn expected(self, entry: &dyn Attribute) -> Option<&'static str> {
        let is_among =
            |word: &[u8], words: [&str; 4]| words.iter().any(|own| own.as_bytes() == word);
        match (self, string_bytes(entry)) {
            (_, None) => Some("a string"),
            (Self::Access, Some(word)) => {
                (!is_among(word, ["none", "read_only", "write_only", "read_write"]))
                    .then_some("one of \"none\", \"read_only\", \"write_only\" and \"read_write\"")
            }
            (Self::Qualifiers, Some(words)) => words
                .split(|&byte| byte == b' ')
                .any(|word| {
                    !word.is_empty() && !is_among(word, ["const", "restrict", "volatile", "pipe"])
                })
                .then_some("words among `const`, `restrict`, `volatile` and `pipe`"),
            _ => None,
        }
    }

    /// The entry of a field of a fat pointer whose own entry is `whole`.
    pub(super) fn for_field(self, ctx: &Context, whole: &str, field: Field) -> String {
        match self {
            Self::Name => {
                let index = field.index.map(|index| index.to_string()).unwrap_or_default();
                format!("{whole}.{}{index}", field.name)
            }
            Self::Type | Self::BaseType => type_name(ctx, field.ty, false, None),
            _ => self.blank().to_owned(),
        }
    }

    /// The entry that follows from the type and facts of the parameter at `position`.
    fn derive(
        self,
        ctx: &Context,
        target: &Target,
        parameter: &Parameter,
        position: usize,
    ) -> String {
        let Parameter { ty, facts, .. } = parameter;
        let all = facts.attributes();
        let by_value = all.get_as::<TypeAttr>("llvm.byval").or(all.get_as("llvm.byref"));
        let access = access(ctx, *ty);
        match self {
            Self::Name => format!("arg{position}"),
            Self::Access => access.unwrap_or(self.blank()).to_owned(),
            Self::Type | Self::BaseType => {
                let ty = by_value.map_or(*ty, |ty| ty.clone().into());
                type_name(ctx, ty, all.contains("llvm.zeroext"), Some(target))
            }
            Self::Qualifiers if by_value.is_some() || access.is_some() => String::new(),
            Self::Qualifiers => {
                let is_constant = parameter.opencl_space_of_type(ctx, target) == Some(CONSTANT);
                let words = [
                    (facts.is_no_alias() || facts.no_alias_group(ctx).is_some(), "restrict"),
                    (facts.is_read_only() || is_constant, "const"),
                ];
                words.iter().filter(|word| word.0).map(|word| word.1).collect::<Vec<_>>().join(" ")
            }
        }
    }
}

/// The access qualifier of an image or pipe type.
pub(super) fn access(ctx: &Context, ty: TypeHandle) -> Option<&'static str> {
    (model::of_type::<OpenClType>(ctx, ty)?.access)(ctx, ty)
}

/// OpenCL C's name for a type, or MLIR's if it has none.
fn type_name(ctx: &Context, ty: TypeHandle, is_unsigned: bool, target: Option<&Target>) -> String {
    if let Some(name) =
        model::of_type::<OpenClType>(ctx, ty).and_then(|model| (model.name)(ctx, ty))
    {
        return name;
    }
    let vector = Shape::of(ctx, ty).filter(|shape| shape.is_vector && shape.scalable == 0);
    if let Some((&[lanes], element)) =
        vector.as_ref().map(|shape| (&shape.sizes[..], shape.element))
    {
        return format!("{}{lanes}", type_name(ctx, element, is_unsigned, target));
    }
    if memory_space(ctx, ty).is_some() {
        let element = ptr_like(ctx, ty).and_then(|ty| ty.element_type(ctx));
        return element.map_or("void".into(), |element| type_name(ctx, element, false, target))
            + "*";
    }
    let sign = if is_unsigned { "u" } else { "" };
    let index_width = || target.filter(|_| is_index(ctx, ty)).map(Target::index_width);
    match (integer_width(ctx, ty).or_else(index_width), FloatKind::of(ctx, ty)) {
        (Some(1), _) => "bool".into(),
        (Some(8), _) => format!("{sign}char"),
        (Some(16), _) => format!("{sign}short"),
        (Some(32), _) => format!("{sign}int"),
        (Some(64), _) => format!("{sign}long"),
        (None, _) if is_index(ctx, ty) => "ptrdiff_t".into(),
        (_, Some(FloatKind::F16)) => "half".into(),
        (_, Some(FloatKind::F32)) => "float".into(),
        (_, Some(FloatKind::F64)) => "double".into(),
        _ => show(ctx, ty),
    }
}

/// The name that `loc("name")` gives an argument.
fn located_name(ctx: &Context, function: Function, position: usize) -> Option<String> {
    let entry = function.entry(ctx)?.deref(ctx);
    let all: &ArgumentLocationsAttr = entry.attributes.get(&ARGUMENT_LOCATIONS_KEY)?;
    match stated(all.0.get(position)?) {
        Location::Named { name, .. } => Some(name.clone()),
        _ => None,
    }
}

fn annotate(ctx: &Context, function: Function, env: &Env) -> Result<()> {
    if function.entry(ctx).is_none() || !function.is_kernel(ctx) {
        return Ok(());
    }
    let mut parameters = function.parameters(ctx);
    for text in Text::ALL {
        // Without arguments, nothing else would ask for the list.
        if parameters.is_empty() {
            function.set_metadata(ctx, text.kind(), VecAttr(Vec::new()));
        }
        for (position, parameter) in parameters.iter_mut().enumerate() {
            let is_given = parameter.facts.attributes().contains(text.attribute());
            if !is_given && parameter.listed(text.kind()).is_none() {
                let name = located_name(ctx, function, position).filter(|_| text == Text::Name);
                let entry =
                    name.unwrap_or_else(|| text.derive(ctx, &env.target, parameter, position));
                parameter.facts.attributes_mut().insert(text.attribute(), string_attr(entry));
            }
        }
    }
    set_argument_facts(ctx, function.operation(), parameters.into_iter().map(|one| one.facts));
    Ok(())
}

impl Function {
    /// The name of each final parameter, as `!kernel_arg_name` has it or would have it.
    pub fn final_names(self, ctx: &Context, target: &Target) -> Result<Vec<String>> {
        let text = Text::Name;
        let stated = |one: &Parameter| {
            let name = one.facts.attributes().get(text.attribute()).or(one.listed(text.kind()))?;
            Some(String::from_utf8_lossy(string_bytes(&**name)?).into_owned())
        };
        let mut parameters = self.parameters(ctx);
        for (position, one) in parameters.iter_mut().enumerate() {
            if stated(one).is_none() {
                let name = located_name(ctx, self, position);
                let name = name.unwrap_or_else(|| text.derive(ctx, target, one, position));
                one.facts.attributes_mut().insert(text.attribute(), string_attr(name));
            }
        }
        let parameters = self.split(ctx, parameters)?;
        Ok(parameters.iter().map(|one| stated(one).unwrap_or_default()).collect())
    }

    /// States each argument's qualifiers if any has them, before the facts that imply them change.
    pub(crate) fn state_qualifiers(self, ctx: &Context, target: &Target) {
        let (text, mut parameters) = (Text::Qualifiers, self.parameters(ctx));
        let is_stated = |one: &Parameter| one.facts.attributes().contains(text.attribute());
        if !parameters.iter().any(is_stated) {
            return;
        }
        for (position, one) in parameters.iter_mut().enumerate() {
            if !is_stated(one) && one.listed(text.kind()).is_none() {
                let entry = string_attr(text.derive(ctx, target, one, position));
                one.facts.attributes_mut().insert(text.attribute(), entry);
            }
        }
        set_argument_facts(ctx, self.op, parameters.into_iter().map(|one| one.facts));
    }
}

/// Writes each list for which one of the final `parameters` has the attribute.
pub(super) fn lower(ctx: &Context, function: Function, parameters: &[Parameter], target: &Target) {
    for text in Text::ALL {
        if parameters.iter().any(|one| one.facts.attributes().contains(text.attribute())) {
            let entries = parameters.iter().enumerate().map(|(position, one)| {
                let stated =
                    one.facts.attributes().get(text.attribute()).or(one.listed(text.kind()));
                stated
                    .cloned()
                    .unwrap_or_else(|| string_attr(text.derive(ctx, target, one, position)))
            });
            function.set_metadata(ctx, text.kind(), VecAttr(entries.collect()));
        }
    }
}
