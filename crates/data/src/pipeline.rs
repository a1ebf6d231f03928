//! Works on a stream with every thread, in bounded memory, and keeps its order.

use std::sync::{Condvar, Mutex};

/// Takes items from `source`, gives each to `work`, and hands the results to `sink` in order.
///
/// Each thread does all three in turn, so reading or decompressing one item overlaps the work on
/// others, and an item stays in one core's cache. The first error in order ends the run.
pub(crate) fn in_order<I, T, E: Send>(
    source: impl Iterator<Item = I> + Send,
    work: impl Fn(I) -> Result<T, E> + Sync,
    sink: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let source = Mutex::new(source.enumerate().fuse());
    let queue = Queue {
        state: Mutex::new(State { sink, turn: Some(0), result: Ok(()) }),
        advanced: Condvar::new(),
    };
    let run = || {
        let _guard = StopOnPanic(&queue);
        while let Some((index, item)) = source.lock().ok().and_then(|mut source| source.next()) {
            if !queue.deliver(index, work(item)) {
                break;
            }
        }
    };
    // These threads block, so they are not rayon's, which `source` and `work` may use.
    std::thread::scope(|scope| {
        for _ in 1..rayon::current_num_threads() {
            scope.spawn(run);
        }
        run();
    });
    queue.state.into_inner().expect("a panic has left the scope").result
}

struct Queue<S, E> {
    state: Mutex<State<S, E>>,
    advanced: Condvar,
}

struct State<S, E> {
    sink: S,
    /// The index of the next result to deliver, until the run is stopped.
    turn: Option<usize>,
    result: Result<(), E>,
}

impl<S, E> Queue<S, E> {
    /// Waits for the turn of `index`, and tells whether the run goes on.
    fn deliver<T>(&self, index: usize, outcome: Result<T, E>) -> bool
    where
        S: FnMut(T) -> Result<(), E>,
    {
        let is_early = |state: &mut State<S, E>| state.turn.is_some_and(|turn| turn < index);
        let waited = self.state.lock().and_then(|state| self.advanced.wait_while(state, is_early));
        let Some(mut state) = waited.ok().filter(|state| state.turn.is_some()) else {
            return false;
        };
        state.result = outcome.and_then(&mut state.sink);
        state.turn = state.result.is_ok().then_some(index + 1);
        self.advanced.notify_all();
        state.turn.is_some()
    }
}

/// Frees the threads that wait for a turn which a panicking one will never take.
struct StopOnPanic<'a, S, E>(&'a Queue<S, E>);

impl<S, E> Drop for StopOnPanic<'_, S, E> {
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
