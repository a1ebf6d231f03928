//! Works on a stream with every thread, in bounded memory, and keeps its order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex};

/// Takes items from `source`, gives each to `work`, and hands the results to `sink` in order.
///
/// Each thread does all three in turn, so reading or decompressing one item overlaps the work on
/// others, and an item stays in one core's cache. The first error in order ends the run.
pub(crate) fn in_order<I, T: Send, E: Send>(
    source: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> Result<T, E> + Sync,
    sink: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let threads = rayon::current_num_threads();
    let source = Mutex::new(source.enumerate().fuse());
    let queue = Queue {
        state: Mutex::new(State { early: BTreeMap::new(), turn: Some(0), result: Ok(()) }),
        sink: Mutex::new(sink),
        advanced: Condvar::new(),
        lead: 2 * threads,
    };
    let run = || {
        let _guard = StopOnPanic(&queue);
        while let Some((index, item)) = source.lock().ok().and_then(|mut source| source.next()) {
            if queue.deliver(index, work(item)).is_none() {
                break;
            }
        }
    };
    // These threads block, so they are not rayon's, which `source` and `work` may use.
    std::thread::scope(|scope| {
        for _ in 1..threads {
            scope.spawn(run);
        }
        run();
    });
    queue.state.into_inner().expect("a panic has left the scope").result
}

struct Queue<S, T, E> {
    state: Mutex<State<T, E>>,
    sink: Mutex<S>,
    advanced: Condvar,
    /// How many items a thread may be ahead of the sink.
    lead: usize,
}

struct State<T, E> {
    /// Results that wait for their turn, by index.
    early: BTreeMap<usize, Result<T, E>>,
    /// The index of the next result to deliver, until the run is stopped.
    turn: Option<usize>,
    result: Result<(), E>,
}

impl<S: FnMut(T) -> Result<(), E>, T, E> Queue<S, T, E> {
    /// Leaves a result, and sinks all whose turn has come. Gives `None` once the run is stopped.
    fn deliver(&self, index: usize, outcome: Result<T, E>) -> Option<()> {
        let mut state = self.state.lock().ok()?;
        state.early.insert(index, outcome);
        // While a result is in the sink, no other thread finds one whose turn it is.
        while let Some((turn, outcome)) =
            state.turn.and_then(|turn| state.early.remove_entry(&turn))
        {
            drop(state);
            let mut sink = self.sink.lock().ok()?;
            let result = outcome.and_then(&mut *sink);
            drop(sink);
            state = self.state.lock().ok()?;
            state.turn = state.turn.filter(|_| result.is_ok()).map(|_| turn + 1);
            state.result = result;
            self.advanced.notify_all();
        }
        let is_ahead = |state: &mut State<T, E>| state.turn.is_some_and(|t| t + self.lead <= index);
        self.advanced.wait_while(state, is_ahead).ok()?.turn.map(drop)
    }
}

/// Frees the threads that wait for a turn which a panicking one will never take.
struct StopOnPanic<'a, S, T, E>(&'a Queue<S, T, E>);

impl<S, T, E> Drop for StopOnPanic<'_, S, T, E> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            if let Ok(mut state) = self.0.state.lock() {
                state.turn = None;
            }
            self.0.advanced.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_threads<T: Send>(count: usize, job: impl FnOnce() -> T + Send) -> T {
        rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(job)
    }

    #[test]
    fn results_arrive_in_order_up_to_the_first_error() {
        let mut seen = Vec::new();
        let work = |item: u32| if item >= 500 { Err(item) } else { Ok(item) };
        let sink = |item| {
            seen.push(item);
            Ok(())
        };
        assert_eq!(on_threads(4, || in_order(0.., work, sink)), Err(500));
        assert_eq!(seen, Vec::from_iter(0..500));
    }

    #[test]
    #[should_panic]
    fn a_panic_does_not_leave_other_threads_waiting() {
        let work = |item: u32| if item == 9 { panic!("on purpose") } else { Ok::<_, ()>(()) };
        let _ = on_threads(4, || in_order(0.., work, Ok));
    }
}
