use std::path::Path;
use std::process::Stdio;

use rustix::process::{Pid, Signal};

use crate::sandbox::{FEWER, Ran, Sandbox, WEB, end, eventually};

const SUCCEEDS: &str = "steps: [{apply: settings.yaml, expect: succeeded}]";
/// Starts a child that outlives the script unless its group is ended, and tells its id.
const LINGER: &str = "sleep 600 & echo $! > \"$OUT/child.tmp\"; mv \"$OUT/child.tmp\" \"$OUT/child\"";

fn assert_nothing_is_left(sandbox: &Sandbox) {
    let child = sandbox.read("child");
    let has_ended = || match std::fs::read_to_string(format!("/proc/{}/stat", child.trim())) {
        Ok(stat) => stat.contains(") Z "),
        Err(_) => rustix::process::test_kill_process(Pid::from_raw(child.trim().parse().unwrap()).unwrap()).is_err(),
    };
    eventually(has_ended);
    assert_eq!(std::fs::read_dir(sandbox.path(".tmp")).unwrap().count(), 0);
}

#[test]
fn a_tool_gets_its_own_cluster_home_and_folder() {
    let sandbox = Sandbox::new();
    let script = r#"printf '%s\n' "$KUBECONFIG" "{kubeconfig}" "$HOME" "$PWD" "{work}" "{namespace} {release} [$KUBERNETES_MASTER]" > "$OUT/seen"
        cp "$KUBECONFIG" "$OUT/kubeconfig""#;
    sandbox.tool(script, "").write("case.yaml", SUCCEEDS);
    Ran::of(sandbox.command("run case.yaml --tool tool.yaml").env("KUBERNETES_MASTER", "elsewhere")).exits(0);
    let seen = sandbox.read("seen");
    let seen: Vec<_> = seen.lines().collect();
    assert_eq!((seen[0], seen[3], seen[5]), (seen[1], seen[4], "default main []"));
    assert!(
        seen[..5].iter().all(|path| Path::new(path).starts_with(sandbox.path(".tmp")) && !Path::new(path).exists())
    );
    assert!(sandbox.read("kubeconfig").contains("https://127.0.0.1:"));
}

#[test]
fn every_command_inherits_only_a_short_list_and_what_its_file_names() {
    let sandbox = Sandbox::new();
    let show = |file| format!("env > \"$OUT/{file}\"");
    let more = format!(
        "setup: [sh, -c, '{}']\nversion: [sh, -c, '{}']\ninherit-env: [LICENCE, UNSET, NO_PROXY]",
        show("setup"),
        show("version")
    );
    sandbox.tool(&show("apply"), &more).write("case.yaml", SUCCEEDS);
    let mut command = sandbox.command("run case.yaml --tool tool.yaml");
    let withheld = ["K8S_AUTH_KUBECONFIG", "TF_VAR_host", "AWS_PROFILE", "HTTPS_PROXY", "A_FUTURE_CLIENTS_CLUSTER"];
    command.envs(withheld.map(|name| (name, "canary")));
    Ran::of(command.envs([("LICENCE", "mine"), ("TZ", "UTC"), ("NO_PROXY", "example.com")])).exits(0);
    for seen in ["setup", "apply", "version"].map(|file| sandbox.read(file)) {
        for kept in ["LICENCE=mine", "TZ=UTC", "NO_PROXY=example.com,127.0.0.1,localhost"] {
            assert!(seen.lines().any(|line| line == kept), "no {kept} in {seen}");
        }
        assert!(!["canary", "UNSET", "no-cluster"].iter().any(|word| seen.contains(word)), "{seen}");
    }
    sandbox.tool("true", "inherit-env: [KUBECONFIG]").play(SUCCEEDS, "tool.yaml").exits(2).says("tool.yaml:4");
    sandbox.tool("true", "inherit-env: AWS_*").play(SUCCEEDS, "tool.yaml").exits(2).says("not a variable's name");
}

#[test]
fn a_program_that_a_script_cannot_find_is_no_refusal() {
    let refuses = "steps: [{apply: settings.yaml, expect: error}]";
    Sandbox::new().tool("no-such-program", "").play(refuses, "tool.yaml").exits(2).says("no-such-program");
}

#[test]
fn endless_output_is_stopped_and_gives_no_verdict() {
    let sandbox = Sandbox::new();
    sandbox.tool(&format!("{LINGER}; yes 'a line of a flood'"), "timeout: 10m");
    sandbox.play(SUCCEEDS, "tool.yaml").exits(1).says("printed more than 64 MiB");
    assert_eq!(sandbox.results("out.json"), ["case mine error 1"]);
    assert_nothing_is_left(&sandbox);
}

#[test]
fn a_claim_is_not_lost_in_long_output() {
    let sandbox = Sandbox::new();
    let script = "echo settings changed; head -c 17000000 /dev/zero; echo; echo settings unchanged";
    sandbox.tool(script, "outcomes: {unchanged: ' unchanged$', changed: ' changed$'}");
    sandbox.play("steps: [{apply: settings.yaml, reports: unchanged}]", "tool.yaml").exits(1).says("reported changed");
}

#[test]
fn a_version_command_that_fails_shows_in_the_report() {
    let sandbox = Sandbox::new();
    sandbox.tool("true", "version: [sh, -c, 'echo usage; exit 2']").play(SUCCEEDS, "tool.yaml").exits(0);
    assert!(sandbox.read("out.json").contains(r#""mine": "unknown, since"#));
}

#[test]
fn manifests_are_replaced_at_each_step_byte_for_byte_in_a_scaffold_that_is_set_up_once() {
    let sandbox = Sandbox::new();
    let odd = "\u{feff}# {{ kept }}\r\napiVersion: v1\r\nkind:   ConfigMap\r\nmetadata: {name: odd}";
    let script = r#"echo "{dir}" $(ls "{dir}") $(cat chart/Chart.yaml) $(cat log) >> "$OUT/seen"; cat "{dir}"/* > "$OUT/last"; cp "{file}" "$OUT/{release}""#;
    sandbox.tool(
        script,
        "manifests: chart/objects\nfiles: {chart/Chart.yaml: scaffold}\nsetup: [sh, -c, 'echo set-up >> log']",
    );
    let scenario = "steps: [{apply: [fewer.yaml, web.yaml], release: first}, {apply: odd.yaml, expect: succeeded}]";
    sandbox.write("odd.yaml", odd).play(scenario, "tool.yaml").exits(0);
    let seen = sandbox.read("seen");
    let seen: Vec<_> = seen.lines().map(|line| line.split_once("/chart/objects ").unwrap()).collect();
    assert_eq!(seen, [(seen[0].0, "fewer.yaml web.yaml scaffold set-up"), (seen[0].0, "odd.yaml scaffold set-up")]);
    assert_eq!(sandbox.read("last"), odd);
    assert_eq!(sandbox.read("first"), format!("---\n{FEWER}---\n{WEB}"));
}

#[test]
fn a_relative_program_is_found_from_the_tool_file_and_its_version_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.program("tools/bin/true").write("tools/t.yaml", "name: near\napply: [bin/true]\nversion: [echo, v1.2.3]\n");
    sandbox.play(SUCCEEDS, "tools/t.yaml").exits(0);
    assert!(sandbox.read("out.json").contains(r#""versions": {"near": "v1.2.3"}"#));
}

#[test]
fn any_changed_line_wins_and_silence_never_passes() {
    for (script, code) in [("echo a unchanged", 0), ("echo a unchanged; echo b changed >&2", 1), ("echo done", 1)] {
        let sandbox = Sandbox::new();
        sandbox.tool(script, "outcomes: {unchanged: unchanged$, changed: changed$}");
        sandbox.play("steps: [{apply: settings.yaml, reports: unchanged}]", "tool.yaml").exits(code);
    }
}

#[test]
fn a_tool_that_does_nothing_leaves_nothing_unchanged() {
    let sandbox = Sandbox::new();
    sandbox
        .tool("true", "")
        .play("steps: [{apply: settings.yaml, expect: unchanged}]", "tool.yaml")
        .exits(1)
        .says("does not exist");
}

#[test]
fn a_refusal_can_be_expected_but_a_hang_or_a_crash_is_an_error() {
    let refuses = "steps: [{apply: settings.yaml, expect: error}]";
    Sandbox::new().tool("echo no >&2; exit 3", "").play(refuses, "tool.yaml").exits(0);
    for (last, cause) in
        [("wait", "timed out after 2s"), ("kill -KILL $$", "crashed"), ("sh -c 'kill -SEGV $$'; exit $?", "crashed")]
    {
        let sandbox = Sandbox::new();
        sandbox.tool(&format!("{LINGER}; {last}"), "timeout: 2s").play(refuses, "tool.yaml").exits(1).says(cause);
        assert_eq!(sandbox.results("out.json"), ["case mine error 1"]);
        assert_nothing_is_left(&sandbox);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_leaves_the_process_group_is_ended_with_the_run() {
    let sandbox = Sandbox::new();
    let detached = format!("setsid sh -c '{LINGER}; wait' >/dev/null 2>&1 &");
    let script = format!("{detached} until [ -e \"$OUT/child\" ]; do sleep 0.01; done");
    sandbox.tool(&script, "").play(SUCCEEDS, "tool.yaml").exits(0);
    assert_nothing_is_left(&sandbox);
}

#[test]
fn a_flood_of_output_neither_blocks_the_tool_nor_fills_the_report() {
    let sandbox = Sandbox::new();
    sandbox.tool(&format!("{LINGER}; yes 'a line of a flood' | head -c 20000000 >&2; echo the cause >&2; exit 1"), "");
    let ran = sandbox.play(SUCCEEDS, "tool.yaml").exits(1).says("the cause");
    assert!(ran.stdout.len() < 20_000);
    assert_nothing_is_left(&sandbox);
}

#[test]
fn a_missing_program_or_a_failing_setup_exits_2() {
    let sandbox = Sandbox::new();
    sandbox.write("case.yaml", SUCCEEDS);
    Ran::of(sandbox.command("run case.yaml --tool helm").env("PATH", "")).exits(2).says("`helm` is not found on PATH");
    sandbox
        .tool("true", "setup: [sh, -c, 'echo no licence; exit 1']")
        .play(SUCCEEDS, "tool.yaml")
        .exits(2)
        .says("no licence");
}

#[test]
fn an_interrupt_ends_the_tool_and_loses_no_baseline() {
    for (signal, status) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let sandbox = Sandbox::new();
        let known = "{\"format\": 1, \"results\": []}";
        sandbox
            .tool(&format!("{LINGER}; wait"), "timeout: 10m")
            .write("case.yaml", SUCCEEDS)
            .write("known.json", known);
        let mut command = sandbox.command("run case.yaml --tool tool.yaml --baseline known.json --update-baseline");
        let run = command.stderr(Stdio::null()).spawn().unwrap();
        eventually(|| sandbox.path("child").exists());
        assert_eq!(end(run, signal), Some(status));
        assert_nothing_is_left(&sandbox);
        assert_eq!(sandbox.read("known.json"), known);
    }
}
