//! The command of `serve -- COMMAND`. Nothing that it starts outlives the server.

use std::fs::File;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{io, thread};

use rustix::process::{Pid, Signal, WaitOptions, getpgrp, kill_process, kill_process_group, wait};
use rustix::termios::tcgetpgrp;
use signal_hook::consts::{SIGCHLD, SIGINT};
use signal_hook::iterator::Signals;

use crate::tool::strays;

/// How long the command has to end after a signal, before it is killed.
const GRACE: Duration = Duration::from_secs(2);

/// Runs the command to its end, and gives its status as a shell would. `signals` has SIGCHLD and those that stop it.
pub(super) fn supervise(command: &mut Command, signals: &mut Signals) -> io::Result<ExitCode> {
    // At a terminal it stays in our group, where it can read the keyboard and gets Ctrl-C and Ctrl-Z.
    let terminal = File::open("/dev/tty").ok();
    if terminal.is_none() {
        command.process_group(0);
    }
    strays::adopt();
    let mut family = Family { command: Pid::from_child(&command.spawn()?), is_group: terminal.is_none(), status: None };
    // Ctrl-C is then the command's to answer: to a shell or a debugger it does not mean "stop".
    let is_typed = |signal| signal == SIGINT && terminal.as_ref().is_some_and(|it| tcgetpgrp(it) == Ok(getpgrp()));
    let status = loop {
        family.reap();
        if let Some(status) = family.status {
            break status;
        }
        if let Some(signal) = signals.wait().find(|signal| *signal != SIGCHLD && !is_typed(*signal)) {
            Signal::from_named_raw(signal).into_iter().for_each(|signal| family.send(signal));
            let deadline = Instant::now() + GRACE;
            while family.reap() && (family.is_group || family.status.is_none()) && Instant::now() < deadline {
                thread::sleep(Duration::from_millis(10));
            }
            break family.status.filter(|status| *status != 0).unwrap_or(128 + signal);
        }
    };
    family.send(Signal::KILL);
    strays::end();
    Ok(ExitCode::from(u8::try_from(status).unwrap_or(1)))
}

/// The command, and what it started.
struct Family {
    command: Pid,
    /// Whether they have a process group to themselves.
    is_group: bool,
    /// The command's, once it has ended.
    status: Option<i32>,
}

impl Family {
    /// Collects those that have ended, and says whether any child of ours is left.
    fn reap(&mut self) -> bool {
        loop {
            match wait(WaitOptions::NOHANG) {
                Ok(Some((pid, status))) if pid == self.command => {
                    self.status = status.exit_status().or(status.terminating_signal().map(|signal| 128 + signal));
                }
                Ok(Some(_)) => {}
                Ok(None) => return true,
                Err(_) => return false,
            }
        }
    }

    fn send(&self, signal: Signal) {
        // It fails only if they have just ended.
        let _ = match (self.is_group, self.status) {
            (true, _) => kill_process_group(self.command, signal),
            (false, None) => kill_process(self.command, signal),
            (false, Some(_)) => Ok(()),
        };
    }
}
