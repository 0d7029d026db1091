//! Functions of any dialect, the attributes of their arguments, and the passes that turn those
//! into metadata.

mod dictionaries;
mod facts;
mod given;
mod kernel;
mod lists;
mod no_alias;
mod parameter;
mod rules;
mod spaces;

use alloc::borrow::Cow;

use pliron_ptr_syntax::parse::Signature;
use pliron_ptr_syntax::print::show_all;

pub use dictionaries::{
    ARG_ATTRS, DICTIONARIES, RES_ATTRS, adopt_dictionaries, argument_facts, check_facts,
    dictionaries, dictionary_list, set_argument_facts, set_dictionaries,
};
pub use facts::{ArgFacts, FAILURE_RECORD, StatesNoAlias};
pub(crate) use given::passthrough_values;
pub use given::{PASSTHROUGH, passthrough_entry};
pub use kernel::{ANNOTATE_KERNEL_ARGS, OpenClType};
pub use lists::HasForeignLists;
pub use parameter::Parameter;
pub use spaces::{ANNOTATE_ARG_SPACES, LOWER_ARG_METADATA, NO_ARG_METADATA};

use crate::memory_space;
use crate::prelude::*;
use crate::target::Target;

/// The attribute of a function that holds its metadata: a dictionary from each kind to its node.
pub const METADATA: &str = "ptr.metadata";

/// The attribute that makes a function a kernel on any target.
pub const GPU_KERNEL: &str = "gpu.kernel";

/// The attribute of a function that takes and gives each fat pointer as its data pointer alone.
pub const BARE_POINTERS: &str = "llvm.bareptr";

/// What makes a function a kernel: a marker attribute, the calling convention that it stands for,
/// and whether a CPU keeps that convention, as clang has it for OpenCL.
const KERNELS: [(Option<&str>, Option<&str>, bool); 4] = [
    (Some(GPU_KERNEL), None, false),
    (Some("nvvm.kernel"), Some("ptx_kernel"), false),
    (Some("rocdl.kernel"), Some("amdgpu_kernel"), false),
    (None, Some("spir_kernel"), true),
];

/// The attributes that make a function a kernel.
pub fn kernel_markers() -> impl Iterator<Item = &'static str> {
    KERNELS.iter().filter_map(|row| row.0)
}

/// Whether a calling convention, as LLVM spells it, makes a function a kernel.
pub fn is_kernel_convention(convention: &str) -> bool {
    KERNELS.iter().any(|row| row.1 == Some(convention))
}

type Types = Vec<TypeHandle>;

/// The [model] of an op that defines or declares a function, with its body in its first region.
#[derive(Debug)]
pub struct FunctionLike {
    /// The types of its parameters and of its results.
    pub signature: fn(&Context, Ptr<Operation>) -> (Types, Types),
    /// Changes the types of the parameters in its signature, and nothing else.
    pub set_inputs: fn(&Context, Ptr<Operation>, Vec<TypeHandle>),
    /// Its calling convention as LLVM spells it, unless it is C's.
    pub convention: fn(&Context, Ptr<Operation>) -> Option<&'static str>,
}

impl Model for FunctionLike {}

/// The [model] of a function whose entry block has arguments of its own after the parameters.
#[derive(Debug)]
pub struct OwnsArguments;

impl Model for OwnsArguments {}

fn set_metadata(ctx: &Context, op: Ptr<Operation>, kind: Cow<'static, str>, node: AttrObj) {
    ir::edit_attributes(ctx, op, |all| {
        let nodes = all.remove(METADATA).and_then(|nodes| nodes.downcast().ok());
        let mut nodes: Box<DictionaryAttr> = nodes.unwrap_or_default();
        nodes.insert(kind, node);
        all.insert(METADATA, nodes as AttrObj);
    });
}

/// An op that is [`FunctionLike`].
#[derive(Clone, Copy, Debug)]
pub struct Function {
    op: Ptr<Operation>,
    model: &'static FunctionLike,
}

impl Function {
    /// `op` as a function, which must have passed the checks of its spec.
    pub fn of(ctx: &Context, op: Ptr<Operation>) -> Option<Self> {
        model::of_op(ctx, op).map(|model| Self { op, model })
    }

    /// The op.
    pub fn operation(self) -> Ptr<Operation> {
        self.op
    }

    /// The types of its parameters.
    pub fn inputs(self, ctx: &Context) -> Vec<TypeHandle> {
        (self.model.signature)(ctx, self.op).0
    }

    /// The types of its results.
    pub fn results(self, ctx: &Context) -> Vec<TypeHandle> {
        (self.model.signature)(ctx, self.op).1
    }

    /// Its entry block, unless it is a declaration.
    pub fn entry(self, ctx: &Context) -> Option<Ptr<BasicBlock>> {
        self.op.entry(ctx, 0)
    }

    /// Its calling convention as LLVM spells it, unless it is C's.
    pub fn convention(self, ctx: &Context) -> Option<&'static str> {
        (self.model.convention)(ctx, self.op)
    }

    /// Whether it is a kernel, by a [marker](kernel_markers) or by its [convention](is_kernel_convention).
    pub fn is_kernel(self, ctx: &Context) -> bool {
        ir::attributes(ctx, self.op)
            .is_some_and(|all| kernel_markers().any(|marker| all.contains(marker)))
            || self.convention(ctx).is_some_and(is_kernel_convention)
    }

    /// The calling convention that a kernel has on `target`; none for C's, or if this is no kernel.
    ///
    /// With no target, a kernel has the convention that it states or that its marker implies.
    pub fn kernel_convention(self, ctx: &Context, target: &Target) -> Option<&'static str> {
        if !self.is_kernel(ctx) {
            return None;
        }
        let own = self.convention(ctx);
        let stated = KERNELS.iter().find(|row| own.is_some() && row.1 == own);
        if target.triple().is_some() {
            return target.kernel_convention.or(stated.filter(|row| row.2).and_then(|row| row.1));
        }
        let has = |marker| ir::attribute(ctx, self.op, marker).is_some();
        let marked = KERNELS.iter().filter(|row| row.0.is_some_and(has));
        stated.into_iter().chain(marked).find_map(|row| row.1)
    }

    /// Its parameters as they are now.
    pub fn parameters(self, ctx: &Context) -> Vec<Parameter> {
        let mut parameters = Parameter::all(self.inputs(ctx), argument_facts(ctx, self.op));
        lists::distribute(ctx, self.op, &mut parameters);
        parameters
    }

    /// Whether it has the attribute [`BARE_POINTERS`].
    pub fn has_bare_pointers(self, ctx: &Context) -> bool {
        ir::attribute(ctx, self.op, BARE_POINTERS).is_some()
    }

    /// What its `whole` parameters are passed as.
    fn split(self, ctx: &Context, mut whole: Vec<Parameter>) -> Result<Vec<Parameter>> {
        if self.has_bare_pointers(ctx) {
            let fat = whole.iter_mut().filter(|one| crate::ptr_like::is_fat(ctx, one.ty));
            fat.for_each(|one| one.ty = crate::ptr_like::data_type(ctx, one.ty));
        }
        Parameter::split_all(ctx, whole)
    }

    /// Its parameters as they will be once fat pointers are split.
    pub fn final_parameters(self, ctx: &Context) -> Result<Vec<Parameter>> {
        let (parameters, limit) = (self.split(ctx, self.parameters(ctx))?, limits::ARGUMENTS);
        if parameters.len() > limit {
            return Err(limits::exceeded(
                format_args!(
                    "the arguments are passed as {} values, which is more",
                    parameters.len()
                ),
                limit,
            ));
        }
        Ok(parameters)
    }

    /// Changes its signature and facts, and its lists such as `!kernel_arg_name` with them, so
    /// [`parameters`](Self::parameters) may be left out, repeated or reordered. The entry block and
    /// the calls are the caller's to change.
    pub fn set_parameters(self, ctx: &Context, parameters: &[Parameter]) {
        lists::collect(ctx, self.op, parameters);
        (self.model.set_inputs)(ctx, self.op, parameters.iter().map(|one| one.ty).collect());
        set_argument_facts(ctx, self.op, parameters.iter().map(|one| one.facts.clone()));
    }

    /// Gives it the metadata `!kind`. An array becomes a node of its elements, which may be
    /// integers, strings and arrays.
    pub fn set_metadata(
        self,
        ctx: &Context,
        kind: impl Into<Cow<'static, str>>,
        node: impl Into<AttrObj>,
    ) {
        set_metadata(ctx, self.op, kind.into(), node.into());
    }

    /// Takes the attribute `name` from its arguments, and gives it the metadata `!kind` with an
    /// entry for each final parameter: the attribute's value, or else `absent`.
    ///
    /// Nothing happens if no argument has the attribute. Run it after the passes that remove
    /// arguments. The attribute of a fat pointer is that of its data pointer.
    /// `pliron_ptr_llvm::LOWERING` has an example.
    pub fn list_argument_attribute(
        self,
        ctx: &Context,
        name: &str,
        kind: impl Into<Cow<'static, str>>,
        absent: impl Into<AttrObj>,
    ) -> Result<()> {
        let mut facts = argument_facts(ctx, self.op);
        if facts.iter().any(|facts| facts.attributes().contains(name)) {
            let absent = absent.into();
            let entry =
                |one: &Parameter| one.facts.attributes().get(name).unwrap_or(&absent).clone();
            let entries = self.final_parameters(ctx)?.iter().map(entry).collect();
            self.set_metadata(ctx, kind, VecAttr(entries));
            facts.iter_mut().for_each(|facts| _ = facts.attributes_mut().remove(name));
            set_argument_facts(ctx, self.op, facts);
        }
        Ok(())
    }

    /// Reads the body that may follow a function's `signature`.
    pub fn parse_body<'a>(
        p: &mut Parser<'a>,
        op: &mut OpBuilder,
        signature: Signature<'a>,
    ) -> Result<()> {
        adopt_dictionaries(p.ctx, op, signature.input_attributes, signature.result_attributes);
        p.attr_dict_with_keyword(op)?;
        if !p.at("{") {
            p.empty_region(op);
            return Ok(());
        }
        let start = p.offset();
        p.region(op, &signature.arguments)?;
        if op.regions()[0].deref(p.ctx).get_entry_block().is_none() {
            return Err(p.error_at(start, "the body of a function cannot be empty"));
        }
        Ok(())
    }

    /// Writes its signature, its attributes but for the properties `inline`, and its body.
    pub fn print(self, p: &mut Printer<'_>, is_variadic: bool, inline: &[&Prop]) {
        let (ctx, op) = (p.ctx, self.op);
        let (inputs, results) = (self.model.signature)(ctx, op);
        p.signature(
            self.entry(ctx),
            (&inputs, &dictionaries(ctx, op, &ARG_ATTRS)),
            is_variadic,
            (&results, &dictionaries(ctx, op, &RES_ATTRS)),
        );
        p.attr_dict_with_keyword(op, &[inline, &[&ARG_ATTRS, &RES_ATTRS]].concat());
        if self.entry(ctx).is_some() {
            p.text(" ").body(op, 0);
        }
    }

    /// Checks the values that an op returns from it.
    pub fn check_return(self, ctx: &Context, returned: &[Value]) -> Result<()> {
        let (given, wanted) = (ir::types_of(ctx, returned), self.results(ctx));
        if given != wanted {
            let (found, expected) = (show_all(ctx, &given), show_all(ctx, &wanted));
            let error = error!("returns ({found}), but the function returns ({expected})");
            return Err(error.of_kind(ErrorKind::Type { expected, found }));
        }
        Ok(())
    }

    /// The checks that every function must pass.
    pub(crate) fn check(self, ctx: &Context, target: &Target) -> Result<()> {
        let (inputs, results) = (self.model.signature)(ctx, self.op);
        if let Some(entry) = self.entry(ctx) {
            let arguments = ir::types_of(ctx, &ir::arguments(ctx, entry));
            ensure!(
                arguments == inputs
                    || arguments.starts_with(&inputs)
                        && model::of_op::<OwnsArguments>(ctx, self.op).is_some(),
                "takes ({}), but its entry block takes ({})",
                show_all(ctx, &inputs),
                show_all(ctx, &arguments)
            );
        }
        if ir::attributes(ctx, self.op).is_none() {
            return Ok(());
        }
        check_facts(ctx, self.op, &inputs, &results)?;
        ensure!(
            results.is_empty() || self.kernel_convention(ctx, target).is_none(),
            "is a kernel, and so cannot return a value"
        );
        spaces::check(ctx, self, target)
    }

    /// Checks that a host can pass what a kernel takes.
    pub(crate) fn check_kernel_arguments(self, ctx: &Context, target: &Target) -> Result<()> {
        if !self.is_kernel(ctx) {
            return Ok(());
        }
        for (position, Parameter { ty, facts, .. }) in self.parameters(ctx).into_iter().enumerate()
        {
            let fields = crate::metadata_fields(ctx, ty).into_iter().map(|field| field.ty);
            let pointers = fields.chain([ty]).filter(|_| !facts.is_by_value());
            for space in pointers.filter_map(|ty| memory_space(ctx, ty)) {
                let checked =
                    space.number(ctx, target).and_then(|space| target.check_kernel_argument(space));
                checked.map_err(|problem| problem.about(format_args!("argument #{position}")))?;
            }
        }
        Ok(())
    }

    /// Checks that code may call it, which LLVM does not allow of a kernel.
    pub fn check_callable(self, ctx: &Context, target: &Target) -> Result<()> {
        match self.kernel_convention(ctx, target) {
            None => Ok(()),
            Some(_) => Err(error!("calls a kernel, which only the host can launch")
                .with_help("move the shared code into a function that is no kernel")),
        }
    }
}
