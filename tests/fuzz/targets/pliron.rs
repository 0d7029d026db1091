//! Fuzzes [`ptr_fuzz::Reader::Pliron`].
#![no_main]
ptr_fuzz::target!(Pliron);
