//! Processes that left their tool's group, as daemons do. Only Linux lets a process keep hold of them.

use std::collections::BTreeSet;
use std::fs;
use std::sync::OnceLock;

use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, waitpid};

/// The children that this process had before its first tool: they are someone else's business.
static EARLIER: OnceLock<BTreeSet<i32>> = OnceLock::new();

/// From now on, a descendant whose parent ends becomes a child of this process.
pub(crate) fn adopt() {
    EARLIER.get_or_init(|| {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
        children()
    });
}

/// Ends whatever the tools left running. No tool may be at work.
pub(crate) fn end() {
    let Some(mut seen) = EARLIER.get().cloned() else { return };
    // Each one that ends hands its own children to this process.
    while let strays @ [_, ..] = Vec::from_iter(&children() - &seen).as_slice() {
        seen.extend(strays);
        for stray in strays.iter().copied().filter_map(Pid::from_raw) {
            let _ = kill_process(stray, Signal::KILL).and_then(|()| waitpid(Some(stray), WaitOptions::empty()));
        }
    }
}

fn children() -> BTreeSet<i32> {
    let this = getpid().as_raw_nonzero().to_string();
    let is_child = |id: &i32| {
        let stat = fs::read(format!("/proc/{id}/stat")).unwrap_or_default();
        // The state and the parent follow the program's name, which may hold anything.
        String::from_utf8_lossy(&stat).rsplit(") ").next().and_then(|rest| rest.split(' ').nth(1)) == Some(&this)
    };
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    processes.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(is_child).collect()
}
