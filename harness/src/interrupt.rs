//! Ctrl-C and the like. After one, no request reaches a fake server and no file is replaced, so all work ends soon and
//! leaves no result.

use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

/// How long work may take to notice a signal and remove its temporary files.
const GRACE: Duration = Duration::from_secs(2);
/// The same, while there is something to delete on a real server.
const DELAYED_GRACE: Duration = Duration::from_secs(30);

/// The signal that was caught, or 0.
static SIGNAL: AtomicI32 = AtomicI32::new(0);
static DELAYS: AtomicUsize = AtomicUsize::new(0);

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Interrupted;

/// Notes a signal, and says whether it is the first.
pub(crate) fn record(signal: i32) -> bool {
    SIGNAL.swap(signal, Ordering::SeqCst) == 0
}

/// The exit status that a shell gives to a process ended by the signal that was caught, if one was.
pub(crate) fn status() -> Option<u8> {
    u8::try_from(SIGNAL.load(Ordering::SeqCst)).ok().filter(|signal| *signal != 0).map(|signal| 128 + signal)
}

pub(crate) fn check() -> Result<(), Interrupted> {
    status().map_or(Ok(()), |_| Err(Interrupted))
}

/// Sleeps, but not past a signal.
pub(crate) fn pause(time: Duration) {
    let start = Instant::now();
    while let (Some(rest), Ok(())) = (time.checked_sub(start.elapsed()), check()) {
        sleep(rest.min(Duration::from_millis(50)));
    }
}

/// Returns once the work has had its time to end by itself.
pub(crate) fn await_grace() {
    let start = Instant::now();
    let mut deadline = start + GRACE;
    while Instant::now() < deadline.min(start + DELAYED_GRACE) {
        if DELAYS.load(Ordering::SeqCst) > 0 {
            deadline = Instant::now() + GRACE;
        }
        sleep(Duration::from_millis(50));
    }
}

/// While one lives, the process gets longer to end after a signal.
pub(crate) struct Delay(());

impl Delay {
    pub fn new() -> Self {
        DELAYS.fetch_add(1, Ordering::SeqCst);
        Self(())
    }
}

impl Drop for Delay {
    fn drop(&mut self) {
        DELAYS.fetch_sub(1, Ordering::SeqCst);
    }
}
