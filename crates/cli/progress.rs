//! Shows how far long work has come, on standard error.

use std::io::{IsTerminal, stderr};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anstream::eprintln;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use treecast_trainer::Progress;

const STEPS: f64 = 1000.0;
/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
/// How often a line is added where standard error is a log, which cannot redraw a bar.
const LOG_INTERVAL: Duration = Duration::from_secs(3);

/// Clears itself when it is dropped.
pub struct Meter {
    /// Only a terminal has one.
    bar: Option<ProgressBar>,
    silent_until: Mutex<Instant>,
}

impl Meter {
    pub fn start() -> Self {
        let bar = stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{msg} {bar:30} {percent:>3}% {elapsed}");
            ProgressBar::new(STEPS as u64)
                .with_style(style.expect("a valid template"))
                .with_finish(ProgressFinish::AndClear)
        });
        let delay = if bar.is_some() { PATIENCE } else { LOG_INTERVAL };
        Self { bar, silent_until: Mutex::new(Instant::now() + delay) }
    }

    pub fn show(&self, Progress { stage, done }: Progress) {
        // A thread that finds another reporting has nothing to add.
        let Ok(mut silent_until) = self.silent_until.try_lock() else { return };
        if Instant::now() < *silent_until {
            return;
        }
        if let Some(bar) = &self.bar {
            bar.set_message(stage);
            bar.set_position((done * STEPS) as u64);
        } else {
            eprintln!("{stage}: {:.0}%", done * 100.0);
            *silent_until = Instant::now() + LOG_INTERVAL;
        }
    }
}
