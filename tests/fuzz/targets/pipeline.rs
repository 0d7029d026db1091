//! Fuzzes [`ptr_fuzz::Reader::Pipeline`].
#![no_main]
ptr_fuzz::target!(Pipeline);
