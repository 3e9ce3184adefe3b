use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use rustix::process::Signal;

use crate::sandbox::{Ran, Sandbox, end, eventually};

#[test]
fn it_serves_until_a_signal_with_a_private_kubeconfig() {
    let sandbox = Sandbox::new();
    let serve = sandbox.command("serve --kubeconfig k --kubernetes 1.33").stderr(Stdio::null()).spawn().unwrap();
    eventually(|| sandbox.path("k").exists());
    let mode = std::fs::metadata(sandbox.path("k")).unwrap().permissions().mode();
    let ran = sandbox.write("case.yaml", crate::sandbox::PASSES).reapply("run case.yaml --server k");
    assert_eq!((end(serve, Signal::TERM), mode & 0o777), (Some(0), 0o600));
    ran.exits(0).says("on 1.33");
}

#[test]
fn it_runs_a_command_against_what_it_loaded_and_exits_with_its_status() {
    let sandbox = Sandbox::new();
    let widget = format!("{}\n", crate::sandbox::WIDGET.replace("{name: demo}", "{name: demo, namespace: loaded}"));
    sandbox
        .write("widget.yaml", widget)
        .write("case.yaml", "steps: [{assert: {object: wd/demo, namespace: loaded, fields: {spec.size: 1}}}]");
    let mut serve = sandbox.command("serve --kubeconfig k --load widget.yaml --load crd.yaml -- sh -c");
    serve.args(["cd / && \"$0\" run \"$1\" --server \"$KUBECONFIG\" && exit 7", env!("CARGO_BIN_EXE_reapply")]);
    Ran::of(serve.arg(sandbox.path("case.yaml"))).exits(7);
}

#[test]
fn it_passes_a_signal_on_to_its_command() {
    let sandbox = Sandbox::new();
    let serve = sandbox.command("serve --kubeconfig k -- sh -c").arg("touch started; exec sleep 600").spawn().unwrap();
    eventually(|| sandbox.path("started").exists());
    assert_eq!(end(serve, Signal::TERM), Some(143));
}

#[test]
fn it_replaces_its_own_kubeconfig_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox.reapply("serve --kubeconfig k -- true").exits(0);
    sandbox.reapply("serve --kubeconfig k -- true").exits(0);
    sandbox.write("k", "kind: Config\n").reapply("serve --kubeconfig k -- true").exits(2);
    assert_eq!(sandbox.read("k"), "kind: Config\n");
}

#[test]
fn what_it_cannot_load_or_run_exits_2() {
    let sandbox = Sandbox::new();
    sandbox.write("two.yaml", format!("{}---\n{}", crate::sandbox::SETTINGS, crate::sandbox::WIDGET));
    sandbox.reapply("serve --kubeconfig k --load two.yaml -- true").exits(2).says("two.yaml:6: no matches for kind");
    assert!(!sandbox.path("k").exists());
    sandbox
        .reapply("serve --kubeconfig k -- no-such-program-anywhere")
        .exits(2)
        .says("cannot run no-such-program-anywhere");
}
