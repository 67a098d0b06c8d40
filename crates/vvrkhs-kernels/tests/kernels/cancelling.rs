use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use vvrkhs_kernels::{Context, CustomKernel, Error, Kernel, Observer, Progress};

#[test]
fn a_silent_context_reports_nothing_and_still_cancels() {
    struct Cancels;
    impl Observer for Cancels {
        fn progress(&self, progress: &Progress) {
            panic!("{progress:?} was reported");
        }

        fn cancelled(&self) -> bool {
            true
        }
    }
    let context = Context::new().observer(&Cancels).silent();
    assert_eq!(context.step("working", 0, None), Err(Error::Cancelled));
}

/// Counts its values, and asks to stop at the first.
#[derive(Debug, Clone, Default)]
struct Stops {
    values: Arc<AtomicUsize>,
    stop: Arc<AtomicBool>,
}

impl CustomKernel for Stops {
    fn eval(&self, _: &[f64], _: &[f64]) -> f64 {
        self.values.fetch_add(1, Relaxed);
        self.stop.store(true, Relaxed);
        1.0
    }
}

#[test]
fn work_that_takes_no_context_stops_within_a_block_a_thread() {
    let (x, z) = (vec![0.0; 10_000], vec![0.0; 512]);
    for (outer, inner) in [(1, 1), (2, 2), (1, 2)] {
        let stops = Stops::default();
        let kernel = Kernel::custom(stops.clone());
        let work = || Context::new().threads(inner).run(|| kernel.gram(&x, &z));
        let outcome = Context::new().threads(outer).run_until(&stops.stop, work);
        assert_eq!(outcome.err(), Some(Error::Cancelled));
        assert!(stops.values.load(Relaxed) <= inner * 64 * z.len());
    }
}
