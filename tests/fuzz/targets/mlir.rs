//! Fuzzes [`ptr_fuzz::Reader::Mlir`].
#![no_main]
ptr_fuzz::target!(Mlir);
