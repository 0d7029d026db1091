//! What each back end adds to the driver. Each is a cargo feature.

mod kernel_info;
#[cfg(feature = "llvm")]
mod llvm;
#[cfg(feature = "spirv")]
mod spirv;

use crate::Driver;

pub(crate) fn register(driver: Driver) -> Driver {
    #[cfg(feature = "llvm")]
    let driver = llvm::register(driver);
    #[cfg(feature = "spirv")]
    let driver = spirv::register(driver);
    driver.with_format(kernel_info::FORMAT)
}
