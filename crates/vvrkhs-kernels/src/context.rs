//! How a computation runs: threads, memory, progress and cancellation.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::internal::{check, interrupt};
use crate::{Error, Result};

const DEFAULT_MEMORY: u64 = 2_000_000_000;
const MOST_THREADS: usize = 1024;

/// A step of long work.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, in a few words.
    pub stage: &'static str,
    /// Steps finished in this stage.
    pub done: u64,
    /// Steps in this stage, when known beforehand.
    pub total: Option<u64>,
}

/// Watches long work and may stop it. Any worker thread may call it, often: keep it cheap.
pub trait Observer: Sync {
    /// Called as work advances.
    fn progress(&self, _progress: &Progress) {}

    /// Returning `true` ends the work with [`Error::Cancelled`].
    fn cancelled(&self) -> bool {
        false
    }
}

/// A flag that cancels once it is set.
impl Observer for AtomicBool {
    fn cancelled(&self) -> bool {
        self.load(Ordering::Relaxed)
    }
}

/// The resources of one call. None of it is stored in a model.
#[derive(Clone, Copy, Default)]
pub struct Context<'a> {
    threads: Option<usize>,
    memory: Option<u64>,
    observer: Option<&'a dyn Observer>,
    is_silent: bool,
}

impl<'a> Context<'a> {
    /// Every core, 2 GB of working memory and no observer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses this many threads. The same seed and thread count give the same result.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Keeps working memory, beyond the data and the result, under this many bytes.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Reports progress to `observer`, and lets it cancel.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer: Some(observer), is_silent: false, ..self }
    }

    /// Runs `work` on this context's threads, for calls such as `predict` that take no context.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        match self.threads {
            None => work(),
            Some(threads)
                if rayon::current_thread_index().is_some()
                    && rayon::current_num_threads() == threads =>
            {
                work()
            }
            Some(_) => self.pool(interrupt::current())?.install(work),
        }
    }

    /// As [`run`](Self::run), but once `stop` is set the work ends with [`Error::Cancelled`] at its next block of rows,
    /// even in a call that takes no context. It ends by unwinding, so the program must not abort on a panic.
    #[doc(hidden)]
    pub fn run_until<T: Send>(
        &self,
        stop: &Arc<AtomicBool>,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> Result<T> {
        self.pool(Some(stop.clone()))?.install(|| interrupt::catch(work))
    }

    fn pool(&self, stop: Option<Arc<AtomicBool>>) -> Result<ThreadPool> {
        let name = "the number of threads";
        self.threads.map(|threads| check::count(name, threads, 1, MOST_THREADS)).transpose()?;
        // To rayon, 0 is every core.
        let threads = self.threads.unwrap_or(0);
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .start_handler(move |_| interrupt::watch(stop.clone()))
            .build()
            .map_err(|e| Error::invalid(name, threads, format!("starting them failed: {e}")))
    }

    /// The same resources and cancellation, for inner work whose progress is not reported.
    #[doc(hidden)]
    pub fn silent(&self) -> Self {
        Self { is_silent: true, ..*self }
    }

    /// How many `f64` the budget holds.
    #[doc(hidden)]
    pub fn capacity(&self) -> f64 {
        self.memory.unwrap_or(DEFAULT_MEMORY) as f64 / 8.0
    }

    /// Refuses `work` unless the budget holds `numbers` values of `f64`.
    #[doc(hidden)]
    pub fn reserve(&self, work: &str, numbers: f64) -> Result<()> {
        if numbers <= self.capacity() {
            return Ok(());
        }
        let bytes = |numbers: f64| (numbers * 8.0) as u64;
        Err(Error::Memory {
            work: work.into(),
            needed: bytes(numbers),
            budget: bytes(self.capacity()),
        })
    }

    /// Reports a step, and fails if the observer has cancelled.
    #[doc(hidden)]
    pub fn step(&self, stage: &'static str, done: usize, total: Option<usize>) -> Result<()> {
        let Some(observer) = self.observer else { return Ok(()) };
        if !self.is_silent {
            observer.progress(&Progress {
                stage,
                done: done as u64,
                total: total.map(|t| t as u64),
            });
        }
        if observer.cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("threads", &self.threads)
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}
