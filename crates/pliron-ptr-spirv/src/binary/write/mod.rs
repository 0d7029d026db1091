//! From IR to words.

mod blocks;
mod declarations;
mod entry;
mod instruction;

mod structure;
mod types;

use pliron::builtin::ops::ModuleOp as Outer;
use pliron_ptr::symbols::SymbolTable;
use tracel_rspirv::spirv::{self, Op};

use super::limits;
use crate::dialect::attrs::{Linkage, Requirements};
use crate::dialect::decoration::Decoration;
use crate::dialect::function::{FuncOp, LINKAGE};
use crate::dialect::module::{
    self, EntryPointOp, ExecutionModeIdOp, ExecutionModeOp, ModuleOp, in_op,
};
use crate::dialect::types::PointerType;
use crate::dialect::words::word;
use crate::prelude::*;
use crate::survey::{self, Uses, Version, Widths};

/// The binary form of the one `spirv.module` in a verified module.
///
/// For a Vulkan target, the module must have an entry point.
///
/// What follows from the code is added where the IR leaves it out: capabilities, extensions, the
/// entry points' variables, `Aliased` on physical pointers and `Aligned` on accesses through them.
pub fn write(ctx: &Context, outer: Outer, env: &Env) -> Result<Vec<u8>, Diagnostics> {
    bytes(ctx, outer.get_operation(), env)
        .map_err(|error| error.of_kind(ErrorKind::Unsupported).into())
}

fn bytes(ctx: &Context, outer: Ptr<Operation>, env: &Env) -> Result<Vec<u8>> {
    let mut ops = outer.entry(ctx, 0).into_iter().flat_map(|body| body.iter(ctx));
    let (first, second) = (ops.next(), ops.next());
    let Some(module) =
        first.and_then(|op| Operation::get_op::<ModuleOp>(op, ctx)).filter(|_| second.is_none())
    else {
        let error = error!("a SPIR-V binary is made of one `spirv.module`, with nothing beside it");
        return Err(second.or(first).unwrap_or(outer).locate(ctx, error));
    };
    let has_abi = |&op: &Ptr<Operation>| ir::attribute(ctx, op, "spirv.entry_point_abi").is_some();
    if let Some(kernel) = ir::children(ctx, module.get_operation()).into_iter().find(has_abi)
        && !module.has_entry_point(ctx)
    {
        let error = error!("is a kernel that has no entry point yet");
        let help = "run `mlir-opt --spirv-lower-abi-attrs --spirv-update-vce` first";
        return Err(kernel.blame(ctx, error.with_help(help)));
    }
    if Version::of(&env.target).is_some() && !module.has_entry_point(ctx) {
        let error = error!("the module has no kernel or entry point, so Vulkan cannot load it");
        return Err(module
            .get_operation()
            .locate(ctx, error.with_help("mark a function `gpu.kernel`")));
    }
    let words = encode(ctx, module, &survey::requirements(ctx, module)?, env)?;
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

/// The words of a module that has these requirements.
pub(crate) fn encode(
    ctx: &Context,
    module: ModuleOp,
    needs: &Requirements,
    env: &Env,
) -> Result<Vec<u32>> {
    Writer::new(ctx, env, module).module(module, needs)
}

/// What `--convert-gpu-to-spirv` copies from a `gpu.func`, and has already acted on or has no use for.
const LEFT_BY_MLIR: [&str; 6] = [
    "workgroup_attributions",
    "workgroup_attrib_attrs",
    "private_attrib_attrs",
    "known_block_size",
    "known_cluster_size",
    "known_grid_size",
];

type Id = u32;

#[derive(Default)]
struct Section(Vec<u32>);

impl Section {
    fn add(&mut self, op: Op, parts: &[&[u32]]) -> Result<()> {
        let length = 1 + parts.iter().map(|part| part.len()).sum::<usize>();
        limits::check_length(op, length)?;
        self.0.push((length as u32) << 16 | op as u32);
        self.0.extend(parts.iter().copied().flatten());
        Ok(())
    }
}

fn string(text: impl AsRef<[u8]>) -> Result<Vec<u32>> {
    let mut bytes = text.as_ref().to_vec();
    ensure!(
        !bytes.contains(&0) && str::from_utf8(&bytes).is_ok(),
        "has a name that SPIR-V cannot hold: it must be UTF-8 with no NUL"
    );
    bytes.resize(bytes.len() / 4 * 4 + 4, 0);
    Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

struct Writer<'a> {
    ctx: &'a Context,
    env: &'a Env,
    is_physical: bool,
    is_shader: bool,
    global_variables: usize,
    bound: Id,
    glsl: Option<Id>,
    names: Section,
    annotations: Section,
    declarations: Section,
    definitions: SymbolTable,
    /// The id of each symbol; none while it is being declared.
    symbols: FxHashMap<Identifier, Option<Id>>,
    /// The id of each type; none while it is being declared.
    types: FxHashMap<TypeHandle, Option<Id>>,
    /// Types and constants by their words, since SPIR-V wants most declared only once.
    unique: FxHashMap<Vec<u32>, Id>,
    decorated: FxHashSet<(Id, Decoration)>,
    /// The pointers that are only forward declared so far.
    forward: Vec<(Id, PointerType)>,
    open_structs: usize,
    depth: usize,
    /// How many members of splats were spelled out.
    repeated: u64,
    widths: Widths,
}

impl<'a> Writer<'a> {
    fn new(ctx: &'a Context, env: &'a Env, module: ModuleOp) -> Self {
        Self {
            ctx,
            env,
            is_physical: module.is_physical(ctx),
            is_shader: module.is_shader(ctx),
            global_variables: 0,
            bound: 1,
            glsl: None,
            names: Section::default(),
            annotations: Section::default(),
            declarations: Section::default(),
            definitions: SymbolTable::of(ctx, module.get_operation()),
            symbols: FxHashMap::default(),
            types: FxHashMap::default(),
            unique: FxHashMap::default(),
            decorated: FxHashSet::default(),
            forward: Vec::new(),
            open_structs: 0,
            depth: 0,
            repeated: 0,
            widths: Widths::default(),
        }
    }

    fn id(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    fn check_limits(&self) -> Result<()> {
        use limits::{BOUND, GLOBAL_VARIABLES};
        if self.bound > BOUND {
            return Err(error!("takes the module's ids past SPIR-V's limit of {BOUND}")
                .of_kind(ErrorKind::Limit(BOUND as u64)));
        }
        if self.global_variables > GLOBAL_VARIABLES {
            return Err(error!(
                "takes the module's variables past SPIR-V's limit of {GLOBAL_VARIABLES}"
            )
            .of_kind(ErrorKind::Limit(GLOBAL_VARIABLES as u64)));
        }
        Ok(())
    }

    fn module(mut self, module: ModuleOp, needs: &Requirements) -> Result<Vec<u32>> {
        let (ctx, whole) = (self.ctx, module.get_operation());
        let uses = Uses::of(ctx, module);
        self.module_attributes(whole).map_err(in_op(ctx, whole))?;
        let [mut head, mut entries, mut modes, mut imported, mut functions] =
            std::array::from_fn(|_| Section::default());
        for op in module.body(ctx).iter(ctx) {
            let written = if Operation::is_op::<FuncOp>(op, ctx) {
                let has_body = op.entry(ctx, 0).is_some();
                self.function(op, if has_body { &mut functions } else { &mut imported })
            } else if Operation::is_op::<EntryPointOp>(op, ctx) {
                self.entry_point(op, &uses, needs.minor, &mut entries)
            } else if Operation::is_op::<ExecutionModeOp>(op, ctx)
                || Operation::is_op::<ExecutionModeIdOp>(op, ctx)
            {
                self.execution_mode(op, &mut modes)
            } else {
                let name =
                    symbol::defined_by(ctx, op).ok_or_else(|| error!("must be in a function"));
                name.and_then(|name| self.symbol(&name)).map(drop)
            };
            written.and_then(|()| self.check_limits()).map_err(in_op(ctx, op))?;
        }

        let version = 1 << 16 | u32::from(needs.minor) << 8;
        head.0.extend([spirv::MAGIC_NUMBER, version, 0, self.bound, 0]);
        for &capability in &needs.capabilities {
            head.add(Op::Capability, &[&[capability as u32]])?;
        }
        needs.extensions.iter().try_for_each(|name| head.add(Op::Extension, &[&string(name)?]))?;
        if let Some(glsl) = self.glsl {
            head.add(Op::ExtInstImport, &[&[glsl], &string(super::GLSL)?])?;
        }
        let models = [module::ADDRESSING, module::MEMORY].map(|prop| word(ctx, whole, &prop));
        head.add(Op::MemoryModel, &[&models])?;
        let Self { names, annotations, declarations, .. } = self;
        let all = [head, entries, modes, names, annotations, declarations, imported, functions];
        Ok(all.map(|section| section.0).concat())
    }

    fn definition(&self, name: &Identifier) -> Result<Ptr<Operation>> {
        self.definitions
            .get(name)
            .ok_or_else(|| error!("refers to {}, which is not defined", symbol::show(name)))
    }

    fn decorate(&mut self, id: Id, decorations: &[Decoration]) -> Result<()> {
        for &decoration in
            decorations.iter().filter(|&&decoration| self.decorated.insert((id, decoration)))
        {
            self.annotations
                .add(Op::Decorate, &[&[id, decoration.kind as u32], decoration.value.as_slice()])?;
        }
        Ok(())
    }

    /// Decorates `id` as the attributes of `op` say, and gives those decorations.
    fn attributes(&mut self, op: Ptr<Operation>, id: Option<Id>) -> Result<Vec<Decoration>> {
        let (ctx, mut decorations) = (self.ctx, Vec::new());
        if let Some(id) = id.filter(|_| op.deref(ctx).get_num_results() == 0)
            && let Some(Linkage { name, kind }) = LINKAGE.get(ctx, op)
        {
            let start = [id, spirv::Decoration::LinkageAttributes as u32];
            self.annotations.add(Op::Decorate, &[&start, &string(name)?, &[kind as u32]])?;
        }
        for (name, attr) in ir::attributes(ctx, op).iter().flat_map(|all| all.iter()) {
            match Decoration::from_attribute(ctx, name, &**attr)? {
                Some(decoration) if id.is_some() => decorations.push(decoration),
                Some(decoration) => bail!("has no id to decorate with {decoration}"),
                None if OpSpec::of(ctx, op).is_some_and(|spec| spec.has_prop(name)) => {}
                None if LEFT_BY_MLIR.contains(&name) => {}
                None if name.contains('.') => self.env.dropped(op.deref(ctx).loc(), name),
                None => bail!("has the attribute `{name}`, which is no decoration"),
            }
        }
        if let Some(id) = id {
            self.decorate(id, &decorations)?;
        }
        Ok(decorations)
    }
}
