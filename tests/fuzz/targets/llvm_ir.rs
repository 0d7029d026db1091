//! Fuzzes [`ptr_fuzz::Reader::LlvmIr`].
#![no_main]
ptr_fuzz::target!(LlvmIr);
