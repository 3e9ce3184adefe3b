//! `envtest`, as controller-runtime starts its programs. `just envtest` runs a real suite on them.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use rustix::process::Signal;

use crate::sandbox::{Ran, Sandbox, end, eventually};

const FOLDER: &str = "it's";

fn written() -> Sandbox {
    let sandbox = Sandbox::new();
    let ran = sandbox.reapply(&format!("envtest {FOLDER} --kubernetes 1.33")).exits(0);
    assert!(ran.stdout.starts_with('/') && ran.stdout.ends_with(&format!("/{FOLDER}\n")), "{}", ran.stdout);
    sandbox
}

fn program(sandbox: &Sandbox, name: &str, flags: &[&str]) -> Command {
    let mut command = Command::new(sandbox.path(FOLDER).join(name));
    command.args(flags);
    command
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn listening(mut command: Command, port: u16) -> Child {
    let child = command.stderr(Stdio::null()).spawn().unwrap();
    eventually(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
    child
}

#[test]
fn the_apiserver_takes_any_flag_and_serves_its_release_to_anyone() {
    let (sandbox, port) = (written(), free_port());
    let help = Ran::of(&mut program(&sandbox, "kube-apiserver", &["--help"])).exits(0).says("  --secure-port");
    assert!(!help.stdout.contains("--insecure-port"));
    let flags = [
        &format!("--secure-port={port}"),
        "--authorization-mode",
        "RBAC",
        "--odd",
        "--odd=1",
        "--disable-admission-plugins=No",
    ];
    let server = listening(program(&sandbox, "kube-apiserver", &flags), port);
    #[expect(deprecated, reason = "the one TLS back end that we build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let client = reqwest::blocking::Client::builder().no_proxy().danger_accept_invalid_certs(true).build().unwrap();
    let get = |path: &str| client.get(format!("https://127.0.0.1:{port}{path}")).send().unwrap();
    let (version, discovery) = (get("/version").text().unwrap(), get("/api").status());
    assert_eq!(end(server, Signal::TERM), Some(0));
    assert!(version.contains("v1.33."), "{version}");
    assert_eq!(discovery, 403);
}

#[test]
fn etcd_is_healthy_until_it_is_stopped() {
    let (sandbox, port) = (written(), free_port());
    let urls = format!("--listen-client-urls=http://127.0.0.1:{port}");
    let etcd = listening(program(&sandbox, "etcd", &[&urls, "--data-dir=unused"]), port);
    let (mut stream, mut answer) = (TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
    stream.write_all(b"GET /health HTTP/1.1\r\n\r\n").and_then(|()| stream.read_to_string(&mut answer)).unwrap();
    assert_eq!(end(etcd, Signal::TERM), Some(0));
    assert!(answer.starts_with("HTTP/1.1 200 "), "{answer}");
}

#[test]
fn it_replaces_only_its_own_files_and_names_a_flag_that_it_cannot_obey() {
    let sandbox = written();
    sandbox.reapply(&format!("envtest {FOLDER}")).exits(0);
    sandbox.write("real/etcd", "the real one").reapply("envtest real").exits(2).says("left alone");
    assert_eq!(sandbox.read("real/etcd"), "the real one");
    assert!(!sandbox.path("real/kube-apiserver").exists());
    for (flag, cause) in
        [("--secure-port=many", "many is not a port"), ("--client-ca-file=/no/such", "cannot read /no/such")]
    {
        Ran::of(&mut program(&sandbox, "kube-apiserver", &[flag])).exits(2).says(cause);
    }
}
