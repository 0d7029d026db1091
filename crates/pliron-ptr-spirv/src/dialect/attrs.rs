//! Storage classes, a module's requirements, and linkage.

use pliron::derive::{attr_interface_impl, pliron_attr};
use pliron_ptr::space::{AddressSpace, GenericSpace, MemorySpace, Portable, Refusal};
use pliron_ptr_syntax::{attr_syntax, quoted_syntax, verbatim_attrs};
use tracel_rspirv::spirv::{Capability, LinkageType, StorageClass};

use super::words::parse_choice;
use crate::prelude::*;

/// `#spirv.storage_class<..>`, which is a memory space.
///
/// On a target that does not list the class, it is the portable space of the same purpose.
#[pliron_attr(name = "ptr_spirv.storage_class", verifier = "succ")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StorageClassAttr(pub(crate) StorageClass);

impl StorageClassAttr {
    /// The class that SPIR-V calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        name.parse().ok().map(Self)
    }
}

pub(super) fn parse_class(p: &mut Parser<'_>) -> Result<StorageClass> {
    parse_choice(p, "a storage class")
}

attr_syntax!(
    StorageClassAttr as "spirv.storage_class",
    |p| p.enclosed("<", ">", parse_class).map(StorageClassAttr),
    |class, p| _ = p.text(&format!("<{:?}>", class.0)),
);

#[attr_interface_impl]
impl MemorySpace for StorageClassAttr {
    fn resolve(&self, target: &Target) -> Result<AddressSpace, Refusal> {
        use StorageClass as Class;
        let is_this = |name: Option<&str>| name.and_then(Self::named) == Some(*self);
        if let Some(info) = target.spaces.iter().find(|info| is_this(info.storage_class)) {
            return Ok(info.number);
        }
        match self.0 {
            Class::PhysicalStorageBuffer | Class::StorageBuffer | Class::CrossWorkgroup => {
                Portable::Global.resolve(target)
            }
            Class::Uniform | Class::UniformConstant => Portable::Constant.resolve(target),
            Class::Function | Class::Private => Portable::Private.resolve(target),
            Class::Workgroup => Portable::Workgroup.resolve(target),
            Class::Generic => GenericSpace.resolve(target),
            _ => Err(Refusal::NotOnTarget),
        }
    }
}

/// `#spirv.vce`: the version, capabilities and extensions that a module declares.
#[pliron_attr(name = "ptr_spirv.vce", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Requirements {
    /// The number after `1.`.
    pub minor: u8,
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<String>,
}

impl Requirements {
    pub(crate) const NEWEST: u8 = 6;

    pub(crate) fn of_version(minor: u8) -> Self {
        Self { minor, capabilities: Vec::new(), extensions: Vec::new() }
    }
}

fn parse_requirements(p: &mut Parser<'_>) -> Result<Requirements> {
    let minor = p.eat_word_with(|version| {
        version.strip_prefix("v1.")?.parse().ok().filter(|&minor| minor <= Requirements::NEWEST)
    });
    let minor = minor.ok_or_else(|| p.expected("a version from v1.0 to v1.6"))?;
    p.expect(",")?;
    let capabilities = p.list("[", "]", |p| parse_choice(p, "a capability"))?;
    p.expect(",")?;
    let extensions = p.list("[", "]", |p| p.word().map(str::to_owned))?;
    Ok(Requirements { minor, capabilities, extensions })
}

attr_syntax!(Requirements as "spirv.vce", |p| p.enclosed("<", ">", parse_requirements), |all, p| {
    let Requirements { minor, capabilities, extensions } = all;
    p.text(&format!("<v1.{minor}, {capabilities:?}, [{}]>", extensions.join(", ")));
});

/// `#spirv.linkage_attributes`
#[pliron_attr(name = "ptr_spirv.linkage", verifier = "succ")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Linkage {
    pub name: Vec<u8>,
    pub kind: LinkageType,
}

fn parse_linkage(p: &mut Parser<'_>) -> Result<Linkage> {
    let (mut name, mut kind) = (None, None);
    p.list("<", ">", |p| {
        if p.eat_keyword("linkage_name") {
            p.expect("=")?;
            name = Some(p.string()?.into_owned());
        } else {
            p.expect_keyword("linkage_type")?;
            p.expect("=")?;
            p.eat("#spirv.linkage_type");
            kind = Some(p.enclosed("<", ">", |p| parse_choice(p, "a linkage type"))?);
        }
        Ok(())
    })?;
    let linkage = name.zip(kind).map(|(name, kind)| Linkage { name, kind });
    linkage.ok_or_else(|| error!("linkage needs a name and a type"))
}

attr_syntax!(Linkage as "spirv.linkage_attributes", parse_linkage, |linkage, p| {
    p.text("<linkage_name = ").string(&linkage.name);
    p.text(&format!(", linkage_type = <{:?}>>", linkage.kind));
});

quoted_syntax!(attr StorageClassAttr, Requirements, Linkage);
verbatim_attrs!("spirv.entry_point_abi", "spirv.interface_var_abi", "spirv.target_env");
