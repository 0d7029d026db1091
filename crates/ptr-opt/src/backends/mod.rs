//! What each back end adds to the driver. Each is a cargo feature.

use crate::Driver;

pub(crate) fn register(driver: Driver) -> Driver {
    driver
}
