//! Standard error: warnings and progress.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use vvrkhs::table::Warnings;
use vvrkhs::{Observer, Progress};

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(400);

/// Talks to the user beside the results. The bar is drawn only on a terminal.
pub(crate) struct Console {
    quiet: bool,
    warns: bool,
    started: Instant,
    bar: Mutex<Option<ProgressBar>>,
}

impl Console {
    pub(crate) fn new(quiet: bool) -> Self {
        Self { quiet, warns: true, started: Instant::now(), bar: Mutex::new(None) }
    }

    /// For work that is repeated, and has had its say.
    pub(crate) fn mute() -> Self {
        Self { quiet: true, warns: false, started: Instant::now(), bar: Mutex::new(None) }
    }

    pub(crate) fn is_quiet(&self) -> bool {
        self.quiet
    }

    pub(crate) fn warn(&self, message: impl Display) {
        if self.warns {
            self.say("warning", message);
        }
    }

    pub(crate) fn warn_about(&self, file: &str, warnings: &Warnings) {
        warnings.messages().for_each(|message| self.warn(format_args!("{file}: {message}")));
    }

    pub(crate) fn say(&self, kind: &str, message: impl Display) {
        self.clear();
        // With standard error gone there is nobody left to tell.
        let _ = writeln!(io::stderr(), "{kind}: {message}");
    }

    /// Takes the bar off the screen.
    pub(crate) fn clear(&self) {
        if let Some(bar) = self.bar.lock().ok().and_then(|mut bar| bar.take()) {
            bar.finish_and_clear();
        }
    }

    pub(crate) fn step(&self, stage: &'static str, done: u64, total: Option<u64>) {
        if self.quiet || self.started.elapsed() < PATIENCE {
            return;
        }
        // A thread that finds another drawing has nothing to add.
        let Ok(mut bar) = self.bar.try_lock() else { return };
        let bar = bar.get_or_insert_with(|| {
            let bar = ProgressBar::no_length().with_elapsed(self.started.elapsed());
            bar.enable_steady_tick(Duration::from_millis(120));
            bar
        });
        if bar.message() != stage || bar.length() != total {
            let template = match total {
                Some(_) => "{spinner} {elapsed:>3} {msg} [{bar:30}] {human_pos}/{human_len}",
                None => "{spinner} {elapsed:>3} {msg} {human_pos}",
            };
            bar.set_style(
                ProgressStyle::with_template(template)
                    .expect("a valid template")
                    .progress_chars("=> "),
            );
            total.map_or_else(|| bar.unset_length(), |total| bar.set_length(total));
            bar.set_message(stage);
        }
        bar.set_position(done);
    }
}

impl Observer for Console {
    fn progress(&self, progress: &Progress) {
        self.step(progress.stage, progress.done, progress.total);
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.clear();
    }
}
