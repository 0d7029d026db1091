//! Fuzzes [`ptr_fuzz::Reader::Layout`].
#![no_main]
ptr_fuzz::target!(Layout);
