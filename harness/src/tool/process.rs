//! Running a program so that neither it nor its children outlive their step.

use std::collections::{BTreeSet, VecDeque};
use std::io::{self, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::{ToolError, strays};

/// How many bytes of each output stream are kept: the last ones.
pub(super) const KEPT: usize = 16 << 20;
/// How long to wait for output that a process which left its group may hold open for ever.
const STRAGGLERS: Duration = Duration::from_secs(1);

/// The process groups now running.
static GROUPS: Mutex<BTreeSet<i32>> = Mutex::new(BTreeSet::new());
/// The signal that interrupted this process, or 0.
static INTERRUPT: AtomicI32 = AtomicI32::new(0);

pub(super) struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
    /// Whether the start of either stream was dropped.
    pub is_cut: bool,
}

/// From now on, Ctrl-C and the like end every running tool and make [`interrupted`] say so, which lets the run clean
/// up. A second signal ends this process at once.
pub(crate) fn catch_interrupts() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            let is_repeated = INTERRUPT.swap(signal, Ordering::SeqCst) != 0;
            lock(&GROUPS).iter().copied().for_each(kill_group);
            if is_repeated {
                strays::end();
                std::process::exit(128 + signal);
            }
        }
    })?;
    Ok(())
}

/// The exit status that a shell gives to a process ended by the signal that was caught, if one was.
pub(crate) fn interrupted() -> Option<u8> {
    u8::try_from(INTERRUPT.load(Ordering::SeqCst)).ok().filter(|signal| *signal != 0).map(|signal| 128 + signal)
}

/// Runs `command` in a process group of its own, and ends the whole group when it exits or its time is up.
pub(super) fn run(command: &mut Command, timeout: Duration) -> Result<Finished, ToolError> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    let program = command.get_program().to_string_lossy().into_owned();
    // The lock is held from the check to the entry, so that no tool starts unseen by an interrupt.
    let mut groups = lock(&GROUPS);
    if interrupted().is_some() {
        return Err(ToolError::Unavailable("interrupted".to_owned()));
    }
    strays::adopt();
    let mut child =
        command.spawn().map_err(|error| ToolError::Unavailable(format!("cannot run {program}: {error}")))?;
    let group = Pid::from_child(&child).as_raw_nonzero().get();
    groups.insert(group);
    drop(groups);

    let (stdout, stderr) = (Capture::start(child.stdout.take()), Capture::start(child.stderr.take()));
    let (sender, exit) = mpsc::channel();
    thread::spawn(move || sender.send(child.wait()));
    let in_time = exit.recv_timeout(timeout);
    kill_group(group);
    lock(&GROUPS).remove(&group);
    let ((stdout, stdout_is_cut), (stderr, stderr_is_cut)) = (stdout.finish(), stderr.finish());

    let last_words = || {
        let lines: Vec<_> = if stderr.trim().is_empty() { &stdout } else { &stderr }.lines().rev().take(5).collect();
        lines.iter().rev().fold(String::new(), |all, line| all + "\n" + &line.chars().take(300).collect::<String>())
    };
    let Ok(status) = in_time else {
        let _ = exit.recv_timeout(STRAGGLERS);
        let timeout = humantime::format_duration(timeout);
        return Err(ToolError::Broken(format!("it timed out after {timeout}, and was stopped{}", last_words())));
    };
    let status = status?;
    if status.signal().is_some() {
        return Err(ToolError::Broken(format!("it crashed ({status}){}", last_words())));
    }
    Ok(Finished { status, stdout, stderr, is_cut: stdout_is_cut || stderr_is_cut })
}

fn kill_group(group: i32) {
    // It fails when the group is gone already.
    let _ = Pid::from_raw(group).map(|group| kill_process_group(group, Signal::KILL));
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Drains a pipe as fast as it fills, so that a tool never blocks on it, and keeps its end.
struct Capture {
    kept: Arc<Mutex<(VecDeque<u8>, bool)>>,
    closed: mpsc::Receiver<()>,
}

impl Capture {
    fn start(pipe: Option<impl Read + Send + 'static>) -> Self {
        let (open, closed) = mpsc::channel();
        let capture = Self { kept: Arc::default(), closed };
        let kept = capture.kept.clone();
        thread::spawn(move || {
            let (_open, Some(mut pipe)) = (open, pipe) else { return };
            let mut chunk = vec![0; 64 << 10];
            // Once nobody waits for it, the pipe is closed on a straggler that goes on writing.
            while let (2, Ok(count @ 1..)) = (Arc::strong_count(&kept), pipe.read(&mut chunk)) {
                let (bytes, is_cut) = &mut *lock(&kept);
                let excess = (bytes.len() + count).saturating_sub(KEPT);
                bytes.drain(..excess);
                bytes.extend(&chunk[..count]);
                *is_cut |= excess > 0;
            }
        });
        capture
    }

    fn finish(self) -> (String, bool) {
        let _ = self.closed.recv_timeout(STRAGGLERS);
        let (bytes, is_cut) = std::mem::take(&mut *lock(&self.kept));
        (anstream::adapter::strip_str(&String::from_utf8_lossy(&Vec::from(bytes))).to_string(), is_cut)
    }
}
