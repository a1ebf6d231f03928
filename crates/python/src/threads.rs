//! Threads for one call.

use std::num::NonZeroUsize;

/// The number of threads that was asked for, or else one per core.
pub fn count(asked: Option<NonZeroUsize>) -> usize {
    asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

/// Runs `work` with a pool of its own. A lasting pool would hang in any child that Python forks,
/// since threads do not survive a fork.
pub fn run<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> anyhow::Result<T> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(count).build()?.install(work))
}
