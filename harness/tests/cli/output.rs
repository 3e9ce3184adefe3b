//! What reaches a log or a file, and when a file that cannot be written is noticed.

use crate::sandbox::{PASSES, Sandbox};

#[test]
fn a_tool_cannot_give_commands_to_ci_or_reorder_a_line() {
    let sandbox = Sandbox::new();
    sandbox
        .tool(r"printf 'first\n  ::error::mine \342\200\256 ##[group]\n' >&2; exit 1", "")
        .write("case.yaml", PASSES);
    let reports = ["r.json", "r.md", "r.html", "r.xml"];
    let command = format!("run case.yaml --tool tool.yaml --details --report {}", reports.join(" --report "));
    let ran = sandbox.reapply(&command).exits(1).says(r"\::error::mine \u{202e}");
    for text in reports.map(|file| sandbox.read(file)).into_iter().chain([ran.stdout, ran.stderr]) {
        assert!(!text.lines().any(|line| line.trim_start().starts_with("::")), "{text}");
        assert!(!text.contains('\u{202e}') && !text.contains("##["), "{text}");
    }
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_tool_runs() {
    let sandbox = Sandbox::new();
    sandbox.tool("touch \"$OUT/ran\"", "").write("case.yaml", PASSES).write("folder.json/a", "");
    sandbox.write("manifest.json", r#"{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}"#);
    std::os::unix::fs::symlink("nowhere/r.json", sandbox.path("dangling.json")).unwrap();
    let _socket = std::os::unix::net::UnixListener::bind(sandbox.path("socket.md")).unwrap();
    for (command, cause) in [
        ("run case.yaml --report folder.json", "it is a folder"),
        ("run case.yaml --report socket.md", "not a regular file"),
        ("run case.yaml --report dangling.json", "a link to nothing"),
        ("run case.yaml --baseline case.yaml/known.json --update-baseline", "cannot write"),
        ("check settings.yaml fewer.yaml --baseline case.yaml/known.json --update-baseline", "cannot write"),
        ("check settings.yaml manifest.json --report manifest.json", "which is no report"),
        ("check settings.yaml fewer.yaml --out case.yaml", "cannot make the folder"),
        ("hunt --out case.yaml/found", "cannot make the folder"),
    ] {
        sandbox.reapply(&format!("{command} --tool tool.yaml")).exits(2).says(cause);
        assert!(!sandbox.path("ran").exists(), "{command}");
    }
}
