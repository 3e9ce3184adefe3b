//! After Ctrl-C or SIGTERM, a command stops, leaves no result and no process, and does not exit 0.

use std::process::Stdio;

use rustix::process::{Pid, Signal, test_kill_process};

use crate::sandbox::{Sandbox, end, eventually};

#[test]
fn check_writes_nothing_after_a_signal_that_comes_when_its_findings_are_in() {
    let sandbox = Sandbox::new();
    // An update of the baseline waits for this lock, after the findings are saved.
    let lock = std::fs::File::open(sandbox.path(".")).unwrap();
    lock.lock().unwrap();
    let check = "check settings.yaml fewer.yaml --installed-with create --out found --baseline known.json";
    let mut check = sandbox.command(&format!("{check} --update-baseline --report r.json"));
    let check = check.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually(|| std::fs::read_dir(sandbox.path("found")).is_ok_and(|mut found| found.next().is_some()));
    assert_eq!(end(check, Signal::TERM), Some(143));
    assert!(!sandbox.path("known.json").exists() && !sandbox.path("r.json").exists());
}

#[test]
fn serve_ends_all_that_its_command_started_however_that_answers_the_signal() {
    for trap in ["", "trap 'exit 0' TERM;", "trap '' TERM;"] {
        let sandbox = Sandbox::new();
        let script = format!("{trap} sleep 600 & echo $! >starting; mv starting child; wait");
        let serve = sandbox.command("serve --kubeconfig k -- sh -c").arg(script).spawn().unwrap();
        eventually(|| sandbox.path("child").exists());
        assert_eq!(end(serve, Signal::TERM), Some(143), "{trap}");
        assert_ended(&sandbox);
    }
}

#[test]
fn serve_ends_what_its_command_left_running() {
    let sandbox = Sandbox::new();
    let status = sandbox.command("serve --kubeconfig k -- sh -c").arg("sleep 600 & echo $! >child").status().unwrap();
    assert!(status.success());
    assert_ended(&sandbox);
}

fn assert_ended(sandbox: &Sandbox) {
    let child = Pid::from_raw(sandbox.read("child").trim().parse().unwrap()).unwrap();
    eventually(|| test_kill_process(child).is_err());
}
