//! Running numbered jobs side by side.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::Error;
use crate::tool::process;

/// Enough for the deepest nesting that a server takes.
const STACK: usize = 64 << 20;

/// The result of `work` for each number below `count`, in order, from `jobs` threads. After an interrupt it starts no
/// more, and gives those that it has.
pub(crate) fn side_by_side<T: Send>(
    count: usize,
    jobs: usize,
    work: impl Fn(usize) -> T + Sync,
) -> Result<Vec<T>, Error> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|at| *at < count);
        let numbers = std::iter::from_fn(|| process::interrupted().map_or_else(take, |_| None));
        numbers.map(|number| (number, work(number))).collect::<Vec<_>>()
    };
    thread::scope(|scope| {
        let workers =
            (0..jobs.min(count)).map(|_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, worker));
        let workers = workers.collect::<Result<Vec<_>, _>>().map_err(Error::io("cannot start a thread"))?;
        let join =
            |worker: thread::ScopedJoinHandle<_>| worker.join().unwrap_or_else(|it| std::panic::resume_unwind(it));
        let mut results: Vec<(usize, T)> = workers.into_iter().flat_map::<Vec<_>, _>(join).collect();
        results.sort_by_key(|(number, _)| *number);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    })
}

/// How many jobs run well at once.
pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}
