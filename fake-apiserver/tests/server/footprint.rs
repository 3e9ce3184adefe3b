//! What the server costs its process. Each test measures a process of its own.

use std::net::TcpStream;
use std::process::Command;

use super::*;

/// Runs this binary's tests that match `filter` in a new process, after the shell commands in `setup`.
fn passes_alone(setup: &str, filter: &str) {
    let output = Command::new("sh")
        .args(["-c", &format!(r#"{setup} exec "$0" "$1" --include-ignored --test-threads 1"#)])
        .arg(std::env::current_exe().unwrap())
        .arg(filter)
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && !said.contains("running 0 tests"), "{}\n{said}", output.status);
}

#[test]
fn hostile_requests_are_answered_within_a_gigabyte_and_a_minute_of_processor_time() {
    passes_alone("ulimit -d 1048576 && ulimit -t 60 &&", "limits::");
}

#[test]
fn a_thousand_servers_leave_no_thread_port_or_memory_behind() {
    passes_alone("", "footprint::start_and_stop_a_thousand");
}

#[test]
#[ignore = "counts the threads and files of its process, so it is run alone by the test above"]
fn start_and_stop_a_thousand() {
    let use_one = || {
        let server = Server::start();
        let listener = server.listen(0).unwrap();
        let _connected = TcpStream::connect(listener.url().strip_prefix("https://").unwrap()).unwrap();
        let _watching = watch::watch(&server, CONFIG_MAPS, "");
        let large = json!({"metadata": {"name": "large"}, "data": {"a": "x".repeat(20_000)}});
        assert_eq!(send(&server, "POST", CONFIG_MAPS, large).0, 201);
    };
    let count = |folder: &str| std::fs::read_dir(folder).unwrap().count();
    let kilobytes = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        line.trim_end_matches("kB").trim().parse::<usize>().unwrap()
    };
    let threads = count("/proc/self/task");
    // The first ones load the profile's types, which stay.
    (0..20).for_each(|_| use_one());
    let (files, memory) = (count("/proc/self/fd"), kilobytes());

    (0..1000).for_each(|_| use_one());
    assert_eq!(count("/proc/self/fd"), files);
    assert!(kilobytes() < memory + 1000, "{memory} kB grew to {} kB", kilobytes());
    // The kernel may still list the thread that was joined last.
    assert!(count("/proc/self/task") <= threads + 1);
}
