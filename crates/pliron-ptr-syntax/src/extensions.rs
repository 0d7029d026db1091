//! State that a dialect keeps on a parser, a printer or a context.

use core::any::Any;
use core::cell::OnceCell;
use core::hash::{Hash, Hasher};

use pliron::uniqued_any;

use crate::prelude::*;

/// A set that holds at most one value of each type.
#[derive(Debug, Default)]
pub struct Extensions(Vec<Box<dyn Any + Send>>);

impl Extensions {
    /// The value of type `T`, if there is one.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|value| value.downcast_ref())
    }

    /// The value of type `T`, added first if there is none.
    pub fn get_or_default<T: Any + Send + Default>(&mut self) -> &mut T {
        if self.get::<T>().is_none() {
            self.0.push(Box::new(T::default()));
        }
        self.0.iter_mut().find_map(|value| value.downcast_mut()).expect("it was just added")
    }
}

/// The one `T` of a context, which starts as the default.
#[doc(hidden)]
pub fn state_of<T: Any + Send + Default>(ctx: &Context) -> &T {
    let Slot(slot) = uniqued_any::get(ctx, uniqued_any::save(ctx, Slot::<T>(OnceCell::new())));
    slot.get_or_init(Box::default)
}

/// All slots of one type are equal, so a context's table of unique values holds exactly one.
struct Slot<T>(OnceCell<Box<T>>);

impl<T> PartialEq for Slot<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Slot<T> {}

impl<T> Hash for Slot<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
