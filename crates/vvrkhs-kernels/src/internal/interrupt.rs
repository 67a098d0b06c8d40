//! Cancelling work that takes no context, as an answer does.
//!
//! The threads of a pool share a flag, which every loop of [`parallel`](super::parallel) reads once a block. When it is
//! set they unwind to [`catch`]. So the loops stay infallible, and a batch is never split, which would change its seeded
//! draws and lose the covariances between its rows. Models are immutable, so unwinding leaves nothing half done.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

thread_local!(static STOP: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) });

struct Interrupted;

/// Gives this thread its flag.
pub(crate) fn watch(stop: Option<Arc<AtomicBool>>) {
    STOP.set(stop);
}

/// This thread's flag, for a pool that it starts.
pub(crate) fn current() -> Option<Arc<AtomicBool>> {
    STOP.with_borrow(Clone::clone)
}

pub(super) fn check() {
    if STOP.with_borrow(|stop| stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed))) {
        // Unlike `panic!`, this calls no hook, and so prints nothing.
        panic::resume_unwind(Box::new(Interrupted));
    }
}

pub(crate) fn catch<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => outcome,
        Err(payload) if payload.is::<Interrupted>() => Err(Error::Cancelled),
        Err(payload) => panic::resume_unwind(payload),
    }
}
