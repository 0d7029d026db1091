//! Faults in the declaration of an op. They are found while it compiles, so all here is `const`.

use super::OpSpec;

/// The parts of a sentence that follows the op's name.
pub(crate) type Fault = [&'static str; 3];

/// Whether two strings are equal.
pub(super) const fn same(a: &str, b: &str) -> bool {
    a.len() == b.len() && starts_with(a, b)
}

pub(super) const fn starts_with(text: &str, prefix: &str) -> bool {
    let (mut text, mut prefix) = (text.as_bytes(), prefix.as_bytes());
    while let ([a, text_rest @ ..], [b, prefix_rest @ ..]) = (text, prefix) {
        if *a != *b {
            return false;
        }
        (text, prefix) = (text_rest, prefix_rest);
    }
    prefix.is_empty()
}

/// `Iterator::position`, for a `const fn`.
macro_rules! position {
    ($list:expr, |$item:pat_param| $test:expr) => {{
        let (list, mut at) = ($list, 0);
        loop {
            if at == list.len() {
                break None;
            }
            let $item = &list[at];
            if $test {
                break Some(at);
            }
            at += 1;
        }
    }};
}
pub(super) use position;

impl OpSpec {
    /// Panics, which in a constant is the compiler's error.
    pub(crate) const fn fail(&self, [a, b, c]: Fault) -> ! {
        const ROOM: usize = 512;
        let mut parts: &[&str] = &["`", self.name, "` ", a, b, c];
        let (mut text, mut length) = ([0; ROOM], 0);
        while let [part, rest @ ..] = parts {
            if length + part.len() <= ROOM {
                let (_, free) = text.split_at_mut(length);
                free.split_at_mut(part.len()).0.copy_from_slice(part.as_bytes());
                length += part.len();
            }
            parts = rest;
        }
        match core::str::from_utf8(text.split_at(length).0) {
            Ok(message) => panic!("{}", message),
            Err(_) => unreachable!(),
        }
    }
}
