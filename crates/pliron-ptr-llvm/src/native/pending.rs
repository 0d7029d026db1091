//! What pliron-llvm has no field for.

use pliron_llvm::attributes::LinkageAttr;
use pliron_llvm::llvm_attrs::LlvmAttrValue;

/// The kind of the metadata, `!{i32 tag}`, by which a [`Site::Instruction`] is found.
pub const TAG: &str = "ptr.pending";

/// Something to set on the LLVM module that pliron-llvm exports.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pending {
    /// Where.
    pub site: Site,
    /// What.
    pub setting: Setting,
}

/// A part of the exported module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    /// The module itself.
    Module,
    /// The function or global with this name in LLVM IR.
    Symbol(String),
    /// The one instruction that has this number as its [`TAG`].
    Instruction(u32),
}

/// A call of LLVM's C API. Each number is that of the API's own enum.
///
/// The enum is exhaustive, so that a new setting cannot be skipped in silence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    /// `LLVMSetFunctionCallConv` or `LLVMSetInstructionCallConv`
    CallingConvention(u32),
    /// `LLVMAddAttributeAtIndex` or `LLVMAddCallSiteAttribute`
    Attribute {
        /// 0 for the result, and 1 for the first parameter.
        index: u32,
        /// LLVM's name, such as `noalias`.
        name: String,
        /// Its value.
        value: LlvmAttrValue,
    },
    /// `LLVMSetVolatile`, on an atomic access.
    Volatile,
    /// `LLVMSetWeak`
    Weak,
    /// `LLVMSetAlignment`
    Alignment(u32),
    /// `LLVMSetTailCallKind`
    TailCall(u32),
    /// `LLVMSetLinkage`, on the declaration of a function.
    Linkage(LinkageAttr),
    /// `LLVMSetVisibility`
    Visibility(u32),
    /// `LLVMSetDLLStorageClass`
    DllStorage(u32),
    /// `LLVMSetUnnamedAddress`
    UnnamedAddress(u32),
    /// `LLVMSetSection`
    Section(String),
    /// `LLVMSetThreadLocalMode`
    ThreadLocal(u32),
    /// `LLVMSetExternallyInitialized`
    ExternallyInitialized,
    /// `LLVMSetSourceFileName`
    SourceFile(String),
    /// `LLVMAppendModuleInlineAsm`
    Assembly(String),
}
