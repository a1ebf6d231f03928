//! Learns from a frame.

use std::num::NonZeroUsize;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::anyhow;
use pyo3::prelude::*;
use treecast::embedded::{Training, with_notes};

use crate::fault::{raise, report};
use crate::frame::{self, Frame};
use crate::model::Model;
use crate::threads;

/// How often Python is given the chance to handle Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Learns with `options`, which are spelled as on the command line.
#[pyfunction]
pub fn train(
    py: Python<'_>,
    frame: Frame<'_>,
    options: Vec<String>,
    threads: Option<NonZeroUsize>,
) -> PyResult<Model> {
    let training = Training::parse(options).map_err(raise)?;
    let (columns, interrupt) = (frame::columns(&frame), training.interrupt());
    let (sender, mut receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let work = || with_notes(|| training.run(columns));
        // After Ctrl-C, nobody is waiting.
        drop(sender.send(threads::run(threads::count(threads), work)));
    });
    loop {
        let waiting = &mut receiver;
        match py.detach(move || waiting.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(finished) => return report(py, finished.map_err(raise)?).map(Model::from),
            Err(RecvTimeoutError::Disconnected) => return Err(raise(anyhow!("training panicked"))),
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals().inspect_err(|_| interrupt.store(true, Ordering::Relaxed))?;
            }
        }
    }
}
