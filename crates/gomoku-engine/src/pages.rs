//! Large blocks of zeroed memory that are read at random.

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

pub struct Pages<T>(Box<[T]>);

impl<T: Zeroable> Pages<T> {
    /// `None` if the memory is not to be had. Pages are claimed as they are first used.
    pub fn new(len: usize) -> Option<Pages<T>> {
        let mut items = bytemuck::try_zeroed_slice_box(len).ok()?;
        ask_for_large_pages(&mut items);
        Some(Pages(items))
    }

    pub fn wipe(&mut self) {
        // Fresh pages cost nothing, where writing zeros would claim every page.
        match Pages::new(self.len()) {
            Some(fresh) => *self = fresh,
            None => bytemuck::fill_zeroes(self),
        }
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Pages<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// Claiming small pages one by one takes a tenth of a short game, and halts the other threads too.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn ask_for_large_pages<T>(items: &mut [T]) {
    use rustix::mm::{Advice, madvise};

    const LARGE_PAGE: usize = 2 << 20;
    /// A search clears every page of a table in its first moments, between two looks at the clock.
    const MOST_BYTES: usize = 256 << 20;

    let (start, bytes) = (items.as_mut_ptr().cast::<u8>(), size_of_val(items));
    let skipped = start.align_offset(LARGE_PAGE);
    let whole = bytes.saturating_sub(skipped).min(MOST_BYTES) / LARGE_PAGE * LARGE_PAGE;
    if whole > 0 {
        // SAFETY: the range lies within `items`, and this advice changes none of its contents.
        // A system that refuses it is only slower.
        let _ = unsafe { madvise(start.add(skipped).cast(), whole, Advice::LinuxHugepage) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_large_pages<T>(_: &mut [T]) {}
