//! Compiled code with its kernel-info, from which alone a launch places the arguments.

use pliron_ptr_launch::{self as info, Access, Kernel, KernelInfo, Kind, Launch};

use super::{Argument, Device, Grid, Passed, bytes_of, child, host};

pub(crate) struct Program {
    pub(crate) device: Device,
    /// What the driver takes.
    pub(crate) code: Vec<u8>,
    pub(crate) info: KernelInfo,
}

impl Program {
    /// Runs a kernel, and gives the buffers as they are afterwards. It also fails if the kernel has
    /// changed a byte that its kernel-info rules out.
    pub(crate) fn launch(
        &self,
        name: &str,
        grid: Grid,
        arguments: &[Argument<'_>],
    ) -> Result<Vec<Vec<u8>>, String> {
        if self.device == Device::Host {
            let passed: Vec<_> = arguments.iter().map(|argument| argument.passed(None)).collect();
            return split(&host::launch(&self.code, name, &passed)?, &passed);
        }
        let kernel = self.info.kernel(name).ok_or(format!("kernel-info has no `{name}`"))?;
        let passed = bind(kernel, arguments)?;
        let after = split(&child::launch(self, name, grid, &passed)?, &passed)?;
        check_writes(kernel, grid, &passed, &after)?;
        Ok(after)
    }
}

impl Argument<'_> {
    /// A number takes the `size` of its parameter, where that is known.
    fn passed(self, size: Option<u64>) -> Passed {
        let number = |value: i128, own| {
            Passed::Value(
                value.to_le_bytes().into_iter().take(size.unwrap_or(own) as usize).collect(),
            )
        };
        match self {
            Self::Number(value) => number(value.into(), 8),
            Self::Bool(flag) => number(flag.into(), 1),
            Self::Value(bytes) => Passed::Value(bytes.into()),
            Self::Buffer(words) => Passed::Buffer(bytes_of(words)),
            Self::Bytes(bytes) => Passed::Buffer(bytes.into()),
            Self::Workgroup(bytes) => Passed::Workgroup(bytes),
        }
    }
}

/// One for each parameter, and then the launch-sized memory if no parameter takes that.
fn bind(kernel: &Kernel, arguments: &[Argument<'_>]) -> Result<Vec<Passed>, String> {
    let has_own_size = kernel.launch_sized_workgroup_memory.iter().any(|it| it.parameter.is_none());
    let wanted = kernel.parameters.len() + usize::from(has_own_size);
    if arguments.len() != wanted {
        return Err(format!("kernel-info asks for {wanted} arguments, not {}", arguments.len()));
    }
    let each = arguments.iter().enumerate().map(|(at, argument)| {
        let own = kernel.parameters.get(at);
        let passed = argument.passed(own.map(|own| own.size));
        let fits = match (&passed, own.map_or(Kind::WorkgroupMemory, |own| own.kind)) {
            // A value for a pointer is an address, such as null.
            (Passed::Value(bytes), _) => own.is_some_and(|own| own.size == bytes.len() as u64),
            (Passed::Buffer(_), Kind::Buffer | Kind::FailureRecord) => true,
            (Passed::Workgroup(_), Kind::WorkgroupMemory) => true,
            _ => false,
        };
        if fits { Ok(passed) } else { Err(format!("argument #{at} does not fit {own:?}")) }
    });
    each.collect()
}

fn split(mut all: &[u8], passed: &[Passed]) -> Result<Vec<Vec<u8>>, String> {
    let sizes = passed.iter().filter_map(Passed::buffer).map(<[u8]>::len);
    let buffers = sizes.map(|size| all.split_off(..size).map(<[u8]>::to_vec));
    buffers.collect::<Option<_>>().ok_or_else(|| "the kernel did not finish".to_owned())
}

fn check_writes(
    kernel: &Kernel,
    grid: Grid,
    passed: &[Passed],
    after: &[Vec<u8>],
) -> Result<(), String> {
    if kernel.untraced_pointer.is_some() {
        return Ok(());
    }
    let integer = |passed: &Passed| match passed {
        Passed::Value(bytes) if bytes.len() <= 16 => info::Argument::Integer(
            bytes.iter().rev().fold(0, |high, &low| high << 8 | i128::from(low)),
        ),
        _ => info::Argument::Other,
    };
    let arguments: Vec<_> = passed.iter().map(integer).collect();
    let launch = Launch::new(grid.groups, grid.size, &arguments);
    let buffers = kernel.parameters.iter().zip(passed);
    let buffers = buffers.filter_map(|(own, passed)| Some((own, passed.buffer()?)));
    for ((own, before), after) in buffers.zip(after) {
        let limit = match own.access {
            Access::None | Access::Read => Some(0),
            _ => own.extent.as_ref().and_then(|extent| kernel.evaluate(extent, &launch)),
        };
        let last = before.iter().zip(after).rposition(|(before, after)| before != after);
        if let Some((last, _)) = last.zip(limit).filter(|&(last, limit)| last as u64 >= limit) {
            return Err(format!("byte {last} has changed, which kernel-info rules out: {own:?}"));
        }
    }
    Ok(())
}
