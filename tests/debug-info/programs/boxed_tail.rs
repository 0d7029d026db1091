// Variant parts, a boxed tail, a 128-bit enumerator, a trait object and inlined closures.
#![no_std]
extern crate alloc;
use alloc::boxed::Box;

pub enum List {
    Nil,
    Cons(i32, Box<List>),
}

#[repr(u128)]
pub enum Wide {
    One = 1,
    Most = u128::MAX,
}

pub static TABLE: [Option<u16>; 2] = [None, Some(7)];

#[unsafe(no_mangle)]
pub fn sum(list: &List, wide: &Wide, bytes: &[u8], more: &dyn Fn(u32) -> i32) -> i32 {
    let total = bytes.iter().fold(0u32, |total, &byte| total.wrapping_add(byte.into()));
    match list {
        List::Nil => more(total).wrapping_add(matches!(wide, Wide::One).into()),
        List::Cons(head, tail) => head.wrapping_add(sum(tail, wide, bytes, more)),
    }
}
