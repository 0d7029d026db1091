//! Checks a launch against what is known of its kernel.

use crate::{Extent, Input, Kernel, Kind, Loss};

/// What a launch gives for one [parameter](crate::Parameter).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Argument {
    /// An integer, signed or not, which must fit the parameter's width.
    Integer(i128),
    /// Any other [value](Kind::Value), on which no extent depends.
    Other,
    /// A buffer with this many bytes from the address on, or this much workgroup memory.
    Memory(u64),
}

/// The sizes and arguments of one launch.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Launch<'a> {
    /// The workgroups in each dimension of the grid.
    pub grid_size: [u32; 3],
    /// The threads in each dimension of a workgroup.
    pub workgroup_size: [u32; 3],
    /// The bytes of [launch-sized workgroup memory](crate::LaunchSizedMemory), unless a parameter
    /// takes them.
    pub workgroup_memory: u64,
    /// One for each parameter.
    pub arguments: &'a [Argument],
}

impl<'a> Launch<'a> {
    /// A launch that sizes no workgroup memory.
    pub fn new(grid_size: [u32; 3], workgroup_size: [u32; 3], arguments: &'a [Argument]) -> Self {
        Self { grid_size, workgroup_size, workgroup_memory: 0, arguments }
    }

    /// This launch with so many bytes of [workgroup memory](Self::workgroup_memory).
    #[must_use]
    pub fn with_workgroup_memory(self, workgroup_memory: u64) -> Self {
        Self { workgroup_memory, ..self }
    }
}

/// Why a launch is wrong, or cannot be shown to be right.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum LaunchError {
    #[error("the kernel has {expected} parameters, but the launch has {found} arguments")]
    Count { expected: usize, found: usize },
    #[error("`{parameter}` is of type {ty}, and cannot be {found:?}")]
    Argument { parameter: String, ty: String, found: Argument },
    #[error("the workgroup size must be {expected:?}, but is {found:?}")]
    WorkgroupSize { expected: [u32; 3], found: [u32; 3] },
    #[error("the grid size must be {expected:?}, but is {found:?}")]
    GridSize { expected: [u32; 3], found: [u32; 3] },
    #[error("a workgroup may have {most} threads, but has {found}")]
    Threads { most: u32, found: u128 },
    #[error("each size must be at least 1, and a workgroup's at most 65535")]
    Size,
    #[error("the kernel may touch {extent} bytes of `{memory}`, which has {size}")]
    Overrun { memory: String, extent: u64, size: u64 },
    #[error("at this launch an index into `{memory}` may be negative, or wrap")]
    Unbounded { memory: String },
    #[error("the extent of `{memory}` is unknown: {loss}")]
    Unknown { memory: String, loss: Loss },
    #[error("the kernel may touch memory that no parameter points at: {0}")]
    Untraced(Loss),
}

/// What an error calls the memory that no parameter stands for.
const LAUNCH_SIZED: &str = "workgroup memory";

impl Kernel {
    /// Succeeds if the launch fits the kernel, and the kernel then stays within all the memory that
    /// the launch gives it.
    ///
    /// [`Unknown`](LaunchError::Unknown) and [`Untraced`](LaunchError::Untraced) are given only if
    /// nothing else is wrong, so a host that trusts the kernel may let those two pass.
    pub fn check(&self, launch: &Launch<'_>) -> Result<(), LaunchError> {
        self.check_sizes(launch)?;
        self.check_arguments(launch)?;
        let buffers = self.parameters.iter().zip(launch.arguments).filter_map(|(own, argument)| {
            let &Argument::Memory(size) = argument else { return None };
            Some((own.name.as_str(), own.extent.as_ref()?, size))
        });
        let sized = self.launch_sized_workgroup_memory.iter().filter(|it| it.parameter.is_none());
        let sized = sized.map(|it| (LAUNCH_SIZED, &it.extent, launch.workgroup_memory));
        let mut doubts = Vec::new();
        for (name, extent, size) in buffers.chain(sized) {
            let memory = name.to_owned();
            match (extent, self.evaluate(extent, launch)) {
                (Extent::Unknown(loss), _) => {
                    doubts.push(LaunchError::Unknown { memory, loss: loss.clone() })
                }
                (_, None) => return Err(LaunchError::Unbounded { memory }),
                (_, Some(extent)) if extent > size => {
                    return Err(LaunchError::Overrun { memory, extent, size });
                }
                _ => {}
            }
        }
        doubts.extend(self.untraced_pointer.clone().map(LaunchError::Untraced));
        doubts.into_iter().next().map_or(Ok(()), Err)
    }

    /// The bytes of one of its extents at a launch, if there is a bound. Only the launch's sizes and
    /// integers count, so a host can ask before it allocates.
    pub fn evaluate(&self, extent: &Extent, launch: &Launch<'_>) -> Option<u64> {
        let Extent::Bytes(bytes) = extent else { return None };
        self.check_sizes(launch).ok()?;
        let parameter = |position: usize| {
            let &Argument::Integer(value) = launch.arguments.get(position)? else { return None };
            signed(value, &self.parameters.get(position)?.ty)
        };
        let bytes = bytes.evaluate(&|input| match *input {
            Input::Named(ref name) => {
                parameter(self.parameters.iter().position(|own| own.name == *name)?)
            }
            Input::Positional(position) => parameter(position),
            Input::BlockDim(axis) => launch.workgroup_size.get(axis).map(|&size| size.into()),
            Input::GridDim(axis) => launch.grid_size.get(axis).map(|&size| size.into()),
        })?;
        bytes.max(0).try_into().ok()
    }

    /// The extents hold only at sizes that pass this.
    fn check_sizes(&self, launch: &Launch<'_>) -> Result<(), LaunchError> {
        if let Some(expected) = self.workgroup_size.filter(|&it| it != launch.workgroup_size) {
            return Err(LaunchError::WorkgroupSize { expected, found: launch.workgroup_size });
        }
        if let Some(expected) = self.grid_size.filter(|&it| it != launch.grid_size) {
            return Err(LaunchError::GridSize { expected, found: launch.grid_size });
        }
        if launch.workgroup_size.iter().any(|&size| size > u16::MAX.into()) {
            return Err(LaunchError::Size);
        }
        let found: u128 = launch.workgroup_size.into_iter().map(u128::from).product();
        if let Some(most) = self.max_workgroup_threads.filter(|&most| found > most.into()) {
            return Err(LaunchError::Threads { most, found });
        }
        if found == 0 || launch.grid_size.contains(&0) { Err(LaunchError::Size) } else { Ok(()) }
    }

    fn check_arguments(&self, launch: &Launch<'_>) -> Result<(), LaunchError> {
        let (expected, found) = (self.parameters.len(), launch.arguments.len());
        if expected != found {
            return Err(LaunchError::Count { expected, found });
        }
        for (own, &found) in self.parameters.iter().zip(launch.arguments) {
            let fits = match found {
                Argument::Memory(_) => own.kind != Kind::Value,
                Argument::Other => own.kind == Kind::Value && width(&own.ty).is_none(),
                Argument::Integer(value) => {
                    signed(value, &own.ty).is_some()
                        && own.value.is_none_or(|fixed| value == fixed.into())
                }
            };
            if !fits {
                let fixed = own.value.map(|value| format!(" and fixed at {value}"));
                let ty = own.ty.clone() + &fixed.unwrap_or_default();
                return Err(LaunchError::Argument { parameter: own.name.clone(), ty, found });
            }
        }
        Ok(())
    }
}

/// The bits of an integer type.
fn width(ty: &str) -> Option<u32> {
    ty.strip_prefix('i')?.parse().ok().filter(|&bits| bits > 0)
}

/// What a parameter of type `ty` reads as signed, if it is an integer that can hold `value`.
fn signed(value: i128, ty: &str) -> Option<i128> {
    let spare = i128::BITS.saturating_sub(width(ty)?);
    let (as_signed, as_unsigned) =
        (value << spare >> spare, (value << spare).cast_unsigned() >> spare);
    (as_signed == value || as_unsigned.cast_signed() == value).then_some(as_signed)
}
