//! What each back end adds to the driver. Each is a cargo feature.

#[cfg(feature = "llvm")]
mod llvm;

use crate::Driver;

pub(crate) fn register(driver: Driver) -> Driver {
    #[cfg(feature = "llvm")]
    let driver = llvm::register(driver);
    driver
}
