//! Fuzzes [`ptr_fuzz::Reader::Spirv`].
#![no_main]
ptr_fuzz::target!(Spirv);
