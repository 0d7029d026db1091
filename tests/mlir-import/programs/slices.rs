//! Checked arithmetic, iterators, enums and trait objects.
#![no_std]

pub trait Weigh {
    fn weight(&self) -> u64;
}

pub enum Item<'a> {
    Empty,
    Number(u32),
    Text(&'a str),
}

impl Weigh for Item<'_> {
    fn weight(&self) -> u64 {
        match *self {
            Item::Empty => 0,
            Item::Number(number) => number.leading_zeros().saturating_sub(3).into(),
            Item::Text(text) => text.bytes().map(u64::from).sum(),
        }
    }
}

pub static FIRST: &(dyn Weigh + Sync) = &Item::Text("first");

pub fn heaviest(items: &[&dyn Weigh]) -> Option<u64> {
    items.iter().map(|item| item.weight()).max()
}

pub fn blend(to: &mut [f32], from: &[f32], steps: u128) -> core::cmp::Ordering {
    to.iter_mut().zip(from).for_each(|(to, from)| *to = to.max(*from) * 0.5);
    to[..2].copy_from_slice(&from[1..3]);
    steps.checked_mul(to[0] as u128).cmp(&Some(9))
}
