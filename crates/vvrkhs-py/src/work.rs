//! Long work, done off the calling thread.
//!
//! Python handles signals only on its main thread, so the caller's thread stays free: it waits
//! without the GIL, and wakes to check for Ctrl-C, show progress and relay requests to Dask.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use vvrkhs::{Context, Error, Observer, Progress};

use crate::error::Result;
use crate::named_tuple;

const WAKE_EVERY: Duration = Duration::from_millis(50);

named_tuple! {
    Resources<'py> { threads: usize, memory: Option<u64>, progress: Option<Bound<'py, PyAny>>, }
}

/// A request for the shards, and where their answer goes.
type Question = (Vec<u8>, Sender<PyBackedBytes>);

/// The work's line to the calling thread.
pub struct Relay(Sender<Question>);

impl Relay {
    pub fn ask(&self, request: &[u8]) -> vvrkhs::Result<Vec<u8>> {
        let (reply, answer) = mpsc::channel();
        self.0.send((request.to_vec(), reply)).map_err(|_| Error::Cancelled)?;
        answer.recv().map(|bytes| bytes.to_vec()).map_err(|_| Error::Cancelled)
    }
}

#[derive(Default)]
struct Watch {
    latest: Mutex<Option<Progress>>,
    cancelled: Arc<AtomicBool>,
}

impl Observer for Watch {
    fn progress(&self, progress: &Progress) {
        if let Ok(mut latest) = self.latest.try_lock() {
            *latest = Some(*progress);
        }
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

impl<'py> Resources<'py> {
    pub fn budget(&self) -> Context<'static> {
        let context = Context::new().threads(self.threads);
        self.memory.map_or(context, |bytes| context.memory(bytes))
    }

    pub fn run<T: Send>(
        &self,
        py: Python<'py>,
        work: impl FnOnce(&Context<'_>) -> vvrkhs::Result<T> + Send,
    ) -> Result<T> {
        self.run_asking(py, &py.None().into_bound(py), |context, _| work(context))
    }

    /// Runs `work`, whose requests go to the Python function `ask`.
    ///
    /// Each call has its own pool of threads, because a global one would not survive a `fork`.
    pub fn run_asking<T: Send>(
        &self,
        py: Python<'py>,
        ask: &Bound<'py, PyAny>,
        work: impl FnOnce(&Context<'_>, &Relay) -> vvrkhs::Result<T> + Send,
    ) -> Result<T> {
        let watch = Watch::default();
        let context = self.budget().observer(&watch);
        let (sender, questions) = mpsc::channel();
        let relay = Relay(sender);
        let stop = &watch.cancelled;
        thread::scope(|scope| {
            let worker = thread::Builder::new()
                .spawn_scoped(scope, move || context.run_until(stop, || work(&context, &relay)))
                .map_err(PyErr::from)?;
            let attended = self.attend(py, ask, &watch, questions);
            watch.cancelled.store(true, Ordering::Relaxed);
            let outcome = py.detach(|| worker.join());
            attended?;
            outcome_of(outcome)
        })
    }

    /// Runs `work`, which Ctrl-C does not wait for. A dense factorisation cannot be interrupted, so its thread is left to
    /// finish that step.
    pub fn run_apart<T: Send + 'static>(
        &self,
        py: Python<'py>,
        work: impl FnOnce() -> vvrkhs::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (watch, context) = (Watch::default(), self.budget());
        let (sender, questions) = mpsc::channel();
        let (relay, stop) = (Relay(sender), watch.cancelled.clone());
        let worker = thread::Builder::new()
            .spawn(move || {
                let _until_done = relay;
                context.run_until(&stop, work)
            })
            .map_err(PyErr::from)?;
        let attended = self.attend(py, &py.None().into_bound(py), &watch, questions);
        watch.cancelled.store(true, Ordering::Relaxed);
        attended?;
        outcome_of(py.detach(|| worker.join()))
    }

    /// Serves the work until it drops its [`Relay`], or until Python raises.
    fn attend(
        &self,
        py: Python<'py>,
        ask: &Bound<'py, PyAny>,
        watch: &Watch,
        mut questions: Receiver<Question>,
    ) -> PyResult<()> {
        loop {
            let questions = &mut questions;
            match py.detach(move || questions.recv_timeout(WAKE_EVERY)) {
                // If the work is gone, the next turn finds out.
                Ok((request, reply)) => drop(reply.send(ask.call1((request,))?.extract()?)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            py.check_signals()?;
            let latest = watch.latest.lock().ok().and_then(|mut latest| latest.take());
            if let Some((show, step)) = self.progress.as_ref().zip(latest) {
                show.call1((step.stage, step.done, step.total))?;
            }
        }
    }
}

fn outcome_of<T>(joined: thread::Result<vvrkhs::Result<T>>) -> Result<T> {
    let bug = "vvrkhs has a bug: please report it with the message on standard error";
    Ok(joined.map_err(|_| PyRuntimeError::new_err(bug))??)
}
