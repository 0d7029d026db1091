//! An allocator for a process that compiles and exits.

#![allow(unsafe_code, reason = "docs/performance.md has the gain over mimalloc")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};

/// Small blocks are sized and aligned to this, and so can hold a link when free.
const GRAIN: usize = 16;
const CLASSES: usize = 64;
const HUGE_PAGE: usize = 2 << 20;
/// A thread starts with small pages, of which a small file touches few.
const FIRST_CHUNK: Layout = layout(HUGE_PAGE, GRAIN);
const CHUNK: Layout = layout(4 * HUGE_PAGE, HUGE_PAGE);

const fn layout(size: usize, alignment: usize) -> Layout {
    match Layout::from_size_align(size, alignment) {
        Ok(layout) => layout,
        Err(_) => unreachable!(),
    }
}

/// Keeps small blocks in a free list for each size and thread, and leaves the rest to the system.
///
/// An op is about ten small blocks. They are reused but never given back, not even by a thread
/// that ends, so this suits a tool's `main` and not a server's.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: ptr_opt::Allocator = ptr_opt::Allocator;
///
/// let grown = (0..3000u32).fold(Vec::new(), |mut all, n| { all.push(n.to_string()); all });
/// assert_eq!(std::thread::spawn(move || grown.concat().len()).join().unwrap(), 10890);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Allocator;

struct Heap {
    /// The first free block of each class. A free block starts with the address of the next.
    free: [Cell<*mut u8>; CLASSES],
    /// The part of the newest chunk that was never used.
    fresh: Cell<(*mut u8, usize)>,
}

// It needs neither allocation nor a destructor, so it is there for all of a thread's life.
thread_local!(static HEAP: Heap = const {
    Heap { free: [const { Cell::new(null_mut()) }; CLASSES], fresh: Cell::new((null_mut(), 0)) }
});

#[inline]
fn class_of(size: usize, alignment: usize) -> Option<usize> {
    Some(size.wrapping_sub(1) / GRAIN).filter(|&class| class < CLASSES && alignment <= GRAIN)
}

/// Asks for a large block to be kept in huge pages. A module is walked many times over, and faults
/// and page walks would take a quarter of that time.
#[inline(never)]
fn in_huge_pages(block: *mut u8, size: usize) -> *mut u8 {
    #[cfg(target_os = "linux")]
    if size >= CHUNK.size() && !block.is_null() {
        // The block's whole mapping is named, since a split one could not grow in place.
        let before = block.addr() % 4096;
        // SAFETY: this advice changes no memory, and does no harm if it is refused.
        unsafe {
            libc::madvise(block.wrapping_sub(before).cast(), before + size, libc::MADV_HUGEPAGE)
        };
    }
    _ = size;
    block
}

/// glibc otherwise comes to keep freed tables of many megabytes, which chunks cannot reuse.
fn give_back_large_blocks() {
    static IS_SET: AtomicBool = AtomicBool::new(false);
    if !IS_SET.swap(true, Ordering::Relaxed) {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: the setting only chooses where later blocks come from.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        }
    }
}

impl Heap {
    #[inline(never)]
    fn carve(&self, size: usize) -> *mut u8 {
        let (mut block, mut left) = self.fresh.get();
        if left < size {
            let chunk = if block.is_null() { FIRST_CHUNK } else { CHUNK };
            give_back_large_blocks();
            // SAFETY: a chunk is not empty.
            (block, left) =
                (in_huge_pages(unsafe { System.alloc(chunk) }, chunk.size()), chunk.size());
        }
        if !block.is_null() {
            self.fresh.set((block.wrapping_add(size), left - size));
        }
        block
    }
}

// SAFETY: a layout alone decides whether a block is the system's. A small block is either carved
// from a chunk, which is never freed, or taken off one thread's list, so no two owners have it.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(class) = class_of(layout.size(), layout.align()) else {
            // SAFETY: the caller's promises are passed on.
            return in_huge_pages(unsafe { System.alloc(layout) }, layout.size());
        };
        HEAP.with(|heap| {
            let block = heap.free[class].get();
            if block.is_null() {
                return heap.carve((class + 1) * GRAIN);
            }
            // SAFETY: `dealloc` wrote the link.
            heap.free[class].set(unsafe { block.cast::<*mut u8>().read() });
            block
        })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block is ours again, and a small one has room and alignment for a link.
        unsafe {
            match class_of(layout.size(), layout.align()) {
                Some(class) => {
                    block.cast::<*mut u8>().write(HEAP.with(|heap| heap.free[class].replace(block)))
                }
                None => System.dealloc(block, layout),
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises a live block, and a `size` that is valid with its alignment.
        unsafe {
            match [layout.size(), size].map(|size| class_of(size, layout.align())) {
                [None, None] => in_huge_pages(System.realloc(block, layout, size), size),
                [old, new] if old == new => block,
                _ => {
                    let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                    if !moved.is_null() {
                        ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                        self.dealloc(block, layout);
                    }
                    moved
                }
            }
        }
    }
}
