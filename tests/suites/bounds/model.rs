//! What a checked program must do, in unbounded integers.

/// An index whose bytes wrap to 4.
pub(super) const HUGE: i64 = (1 << 62) + 1;
/// The object that is a slot on the stack. Those before it are buffers.
pub(super) const SLOT: usize = 2;
pub(super) const SLOT_WORDS: usize = 6;

/// A word of an object, which may be reached if it is in `0..end`.
#[derive(Clone, Copy)]
pub(super) struct Pointer {
    object: usize,
    at: i128,
    end: i128,
}

impl Pointer {
    pub(super) fn moved(self, by: i64) -> Self {
        Self { at: self.at + i128::from(by), ..self }
    }

    /// The start of a view of `size` words.
    pub(super) fn at_most(self, size: i64) -> Self {
        Self { end: self.end.min(self.at + i128::from(size)), ..self }
    }

    /// An element of the view of `size` words that starts here.
    pub(super) fn element(self, index: i64, size: i64) -> Self {
        Self { end: if (0..size).contains(&index) { self.end } else { 0 }, ..self.moved(index) }
    }

    fn is_valid(self) -> bool {
        (0..self.end).contains(&self.at)
    }
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub(super) objects: [Vec<i32>; 3],
    pub(super) scalars: [i64; 2],
    pub(super) variables: Vec<i64>,
    pub(super) sum: i32,
    /// Whether a failure stops the thread.
    pub(super) stops: bool,
    /// The kind and the line of the first failure.
    pub(super) failure: Option<[i32; 2]>,
}

impl State {
    pub(super) fn words(&self, object: usize) -> i64 {
        self.objects[object].len() as i64
    }

    pub(super) fn start(&self, object: usize) -> Pointer {
        Pointer { object, at: 0, end: self.words(object).into() }
    }

    fn word(&mut self, pointer: Pointer, kind: i32, line: u32) -> Option<&mut i32> {
        if !pointer.is_valid() {
            self.failure.get_or_insert([kind, line as i32]);
        }
        let goes_on = pointer.is_valid() && !(self.stops && self.failure.is_some());
        goes_on.then(|| &mut self.objects[pointer.object][pointer.at as usize])
    }

    pub(super) fn load(&mut self, pointer: Pointer, line: u32) {
        let loaded = self.word(pointer, 1, line).map_or(0, |word| *word);
        self.sum = self.sum.wrapping_add(loaded);
    }

    pub(super) fn store(&mut self, pointer: Pointer, value: i32, line: u32) {
        if let Some(word) = self.word(pointer, 2, line) {
            *word = value;
        }
    }

    pub(super) fn add(&mut self, pointer: Pointer, value: i32, line: u32) {
        let old = self
            .word(pointer, 3, line)
            .map_or(0, |word| std::mem::replace(word, word.wrapping_add(value)));
        self.sum = self.sum.wrapping_add(old);
    }

    pub(super) fn store_lanes(
        &mut self,
        pointers: [Pointer; 4],
        mask: [bool; 4],
        value: i32,
        line: u32,
    ) {
        let mut lanes: Vec<_> =
            pointers.into_iter().zip(mask).filter(|lane| lane.1).map(|lane| lane.0).collect();
        // A trap comes before any lane is stored.
        lanes.sort_by_key(|lane| lane.is_valid());
        lanes.into_iter().for_each(|lane| self.store(lane, value, line));
    }
}
