//! The pliron-ptr driver, as a command and as a library
