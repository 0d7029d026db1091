//! State that a dialect keeps on a parser or printer.

use core::any::Any;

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
