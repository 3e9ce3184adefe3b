//! Running a program so that neither it nor its children outlive their step.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGKILL, SIGSEGV, SIGTERM};
use signal_hook::iterator::Signals;

use super::environment::Surroundings;
use super::{ToolError, strays};
pub(crate) use crate::interrupt::status as interrupted;
use crate::{Error, interrupt};

/// How many bytes a program may print. No verdict rests on a part of its output, so past this it is stopped.
const OUTPUT_LIMIT: usize = 64 << 20;
/// The most that a pipe holds.
const PIPE_SIZE: u64 = 1 << 20;
/// How long a quiet program is left alone.
const PAUSE: Duration = Duration::from_millis(4);
/// A shell that runs a program which dies of one of these exits with 128 more than its number.
const CRASHES: [i32; 7] = [SIGILL, SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV, SIGTERM];

/// The process groups now running.
static GROUPS: Mutex<BTreeSet<i32>> = Mutex::new(BTreeSet::new());

/// A program that came to its own end, with all that it printed.
pub(crate) struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

enum End {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

/// From now on, Ctrl-C and the like end every running tool and make [`interrupted`] say so, which lets the run clean
/// up. A second signal ends this process at once, and so does work that takes too long to stop.
pub(crate) fn catch_interrupts() -> Result<(), Error> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP]).map_err(Error::io("cannot catch signals"))?;
    let catcher = thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            let is_first = interrupt::record(signal);
            GROUPS.lock().iter().copied().for_each(kill_group);
            thread::spawn(move || {
                if is_first {
                    interrupt::await_grace();
                }
                strays::end();
                std::process::exit(128 + signal);
            });
        }
    });
    catcher.map(drop).map_err(Error::io("cannot start a thread"))
}

/// Runs a program in a process group of its own, and ends the whole group when it exits or its time is up.
pub(crate) fn run(
    program: &str,
    arguments: &[String],
    surroundings: &Surroundings,
    timeout: Duration,
) -> Result<Finished, ToolError> {
    let mut command = surroundings.command(program);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    // The lock is held from the check to the entry, so that no tool starts unseen by an interrupt.
    let mut groups = GROUPS.lock();
    if interrupted().is_some() {
        return Err(ToolError::Unavailable("interrupted".to_owned()));
    }
    strays::adopt();
    let mut child =
        command.spawn().map_err(|error| ToolError::Unavailable(format!("cannot run {program}: {error}")))?;
    let group = Pid::from_child(&child).as_raw_nonzero().get();
    groups.insert(group);
    drop(groups);

    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let end = follow(&mut child, timeout, &mut stdout, &mut stderr);
    kill_group(group);
    GROUPS.lock().remove(&group);
    // It may have moved to another group.
    child.kill()?;
    child.wait()?;

    // Of a program that was stopped, only the last words are shown.
    let kept = if matches!(end, Ok(End::Exited(_))) { OUTPUT_LIMIT } else { 4096 };
    let [stdout, stderr] = [stdout, stderr].map(|bytes| {
        anstream::adapter::strip_str(&String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(kept)..])).to_string()
    });
    let with_last_words = |cause: String| {
        let lines: Vec<_> = if stderr.trim().is_empty() { &stdout } else { &stderr }.lines().rev().take(5).collect();
        lines.iter().rev().fold(cause, |all, line| all + "\n" + &line.chars().take(300).collect::<String>())
    };
    let broken = |cause| Err(ToolError::Broken(with_last_words(cause)));
    match end? {
        End::TimedOut => broken(format!("it timed out after {}, and was stopped", humantime::format_duration(timeout))),
        End::Flooded => broken(format!("it printed more than {} MiB, and was stopped", OUTPUT_LIMIT >> 20)),
        End::Exited(status) if has_crashed(status) => broken(format!("it crashed ({status})")),
        // So shells and `env` say that a program is not executable, or not there.
        End::Exited(status) if matches!(status.code(), Some(126 | 127)) => {
            Err(ToolError::Unavailable(with_last_words(format!("{program} could not run a program ({status})"))))
        }
        End::Exited(status) => Ok(Finished { status, stdout, stderr }),
    }
}

/// The absolute path of the program `name`, on PATH or else at `beside`.
pub(super) fn find(name: &str, beside: Option<PathBuf>) -> Option<String> {
    let path = env::var_os("PATH").filter(|_| !name.contains('/')).unwrap_or_default();
    let on_path =
        env::split_paths(&path).filter(|folder| !folder.as_os_str().is_empty()).map(|folder| folder.join(name));
    let runs = |file: &PathBuf| file.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    Some(std::path::absolute(on_path.chain(beside).find(runs)?).ok()?.to_string_lossy().into_owned())
}

fn has_crashed(status: ExitStatus) -> bool {
    status.signal().is_some() || status.code().is_some_and(|code| CRASHES.contains(&(code - 128)))
}

/// Collects output until the program ends. It never waits for a pipe to close, which a daemon may hold for ever.
fn follow(child: &mut Child, timeout: Duration, stdout: &mut Vec<u8>, stderr: &mut Vec<u8>) -> io::Result<End> {
    let began = Instant::now();
    loop {
        // Asked first, so that what is then read is all that it printed.
        let status = child.try_wait()?;
        let before = stdout.len() + stderr.len();
        child.stdout.iter_mut().try_for_each(|pipe| drain(pipe, stdout))?;
        child.stderr.iter_mut().try_for_each(|pipe| drain(pipe, stderr))?;
        let printed = stdout.len() + stderr.len();
        match status {
            _ if printed > OUTPUT_LIMIT => return Ok(End::Flooded),
            Some(status) => return Ok(End::Exited(status)),
            None if began.elapsed() > timeout => return Ok(End::TimedOut),
            None if printed == before => thread::sleep(PAUSE),
            None => {}
        }
    }
}

/// Reads what is in the pipe now.
fn drain(pipe: &mut (impl Read + AsFd), into: &mut Vec<u8>) -> io::Result<()> {
    rustix::io::ioctl_fionbio(&*pipe, true)?;
    match pipe.take(PIPE_SIZE).read_to_end(into) {
        Err(error) if error.kind() != io::ErrorKind::WouldBlock => Err(error),
        _ => Ok(()),
    }
}

fn kill_group(group: i32) {
    // It fails when the group is gone already.
    let _ = Pid::from_raw(group).map(|group| kill_process_group(group, Signal::KILL));
}
