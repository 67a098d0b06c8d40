//! Deterministic parallel loops. Work inside one runs on a single thread, so they nest freely.
//!
//! Each block or item is also a point at which the work can be interrupted.

use std::cell::Cell;
use std::ops::Range;
use std::sync::LazyLock;

use rayon::prelude::*;

use super::interrupt;
use crate::Result;

thread_local!(static NESTED: Cell<bool> = const { Cell::new(false) });

/// The threads that the caller may use.
pub fn threads() -> usize {
    if NESTED.get() || has_lost_pool() { 1 } else { rayon::current_num_threads() }
}

/// The threads of rayon's global pool do not survive a `fork`, and work sent to them would wait for ever.
fn has_lost_pool() -> bool {
    static FIRST_USER: LazyLock<u32> = LazyLock::new(std::process::id);
    rayon::current_thread_index().is_none() && *FIRST_USER != std::process::id()
}

/// Runs `work` with every loop and product inside it on this thread.
pub fn alone<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            NESTED.set(self.0);
        }
    }
    let _restore = Restore(NESTED.replace(true));
    work()
}

/// Splits `0..length` into ranges of `size`.
pub fn blocks(length: usize, size: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
    (0..length.div_ceil(size)).map(move |b| {
        interrupt::check();
        b * size..length.min((b + 1) * size)
    })
}

/// `work(0)`, …, `work(count - 1)`, in order.
pub fn map<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let work = |i| {
        interrupt::check();
        work(i)
    };
    if count < 2 || threads() == 1 {
        return (0..count).map(work).collect();
    }
    (0..count).into_par_iter().map(|i| alone(|| work(i))).collect()
}

/// As [`map`], ending with the first error.
pub fn try_map<T: Send>(count: usize, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    map(count, work).into_iter().collect()
}

/// As [`try_map`], for a few long jobs. Their own loops may use the threads that are left over.
pub fn try_fork<T: Send>(count: usize, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    if threads() == 1 {
        return (0..count).map(work).collect();
    }
    Vec::from_par_iter((0..count).into_par_iter().with_max_len(1).map(&work)).into_iter().collect()
}

/// Partitions the blocks of `0..length` among one accumulator a thread, in a fixed order, and
/// returns the accumulators.
pub fn fold<S: Send>(
    length: usize,
    size: usize,
    start: impl Fn() -> S + Sync,
    step: impl Fn(&mut S, Range<usize>) -> Result<()> + Sync,
) -> Result<Vec<S>> {
    let accumulators = threads().min(length.div_ceil(size)).max(1);
    try_map(accumulators, |first| {
        let mut state = start();
        for block in blocks(length, size).skip(first).step_by(accumulators) {
            step(&mut state, block)?;
        }
        Ok(state)
    })
}

/// Calls `work(scratch, rows, out)` on each block of `size` rows of `width` numbers.
pub fn for_rows<S: Default>(
    data: &mut [f64],
    width: usize,
    size: usize,
    work: impl Fn(&mut S, Range<usize>, &mut [f64]) + Sync,
) {
    if data.is_empty() {
        return;
    }
    let run = |scratch: &mut S, (block, out): (usize, &mut [f64])| {
        interrupt::check();
        work(scratch, block * size..block * size + out.len() / width, out);
    };
    if data.len() <= width * size || threads() == 1 {
        let mut scratch = S::default();
        data.chunks_mut(width * size).enumerate().for_each(|chunk| run(&mut scratch, chunk));
    } else {
        let chunks = data.par_chunks_mut(width * size).enumerate();
        chunks.for_each_init(S::default, |scratch, chunk| alone(|| run(scratch, chunk)));
    }
}
