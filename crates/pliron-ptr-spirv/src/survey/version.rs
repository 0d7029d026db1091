//! The versions that a Vulkan triple names.

use pliron_ptr::target::Target;

use crate::dialect::attrs::Requirements;

/// The numbers after `1.` in the versions that a triple names.
#[derive(Clone, Copy)]
pub(crate) struct Version {
    pub vulkan: u8,
    pub spirv: Option<u8>,
}

impl Version {
    pub(crate) fn of(target: &Target) -> Option<Self> {
        let triple = target.triple().filter(|_| target.vendor == Some("vulkan"))?;
        let after = |word| triple.split_once(word)?.1.get(..1)?.parse::<u8>().ok();
        Some(Self { vulkan: after("vulkan1.").unwrap_or(2), spirv: after("spirv1.") })
    }

    /// The newest SPIR-V that every driver takes.
    pub(crate) fn newest_spirv(self) -> u8 {
        [0, 3, 5].get(usize::from(self.vulkan)).copied().unwrap_or(Requirements::NEWEST)
    }
}
