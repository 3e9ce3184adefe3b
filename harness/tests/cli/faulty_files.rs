use crate::sandbox::{PASSES, Sandbox};

#[test]
fn a_faulty_scenario_exits_2_with_its_file_line_and_cause() {
    let asserting = |assertion: &str| {
        format!("steps:\n  - apply: web.yaml\n  - assert:\n      object: deploy/web\n      {assertion}\n")
    };
    let stepping = |step: &str| format!("{PASSES}  - {step}\n");
    for (scenario, line, cause) in [
        (String::new(), 1, "empty"),
        ("steps: [\n  {apply: web.yaml\n".to_owned(), 3, "not valid YAML"),
        ("steps:\n  - apply: web.yaml\n".to_owned(), 1, "asserts nothing"),
        (format!("{PASSES}descripton: x\n"), 4, "did you mean `description`?"),
        (format!("{PASSES}format: 2\n"), 4, "format 2 is unknown"),
        (format!("{PASSES}kubernetes: 1.10\n"), 4, "1.10"),
        (format!("{PASSES}quirks: [none]\n"), 4, "init-container-annotations"),
        (format!("{PASSES}---\n{PASSES}"), 5, "second document"),
        (format!("{PASSES}    expect: changed\n"), 4, "duplicate key `expect`"),
        (stepping("apply: none.yaml"), 4, "no file or folder none.yaml"),
        (stepping("apply: rendered"), 4, "needs a `render` step"),
        (stepping("{apply: web.yaml, create: web.yaml}"), 4, "not both"),
        (stepping("{apply: web.yaml, expect: same}"), 4, "cannot expect `same`"),
        (stepping("{apply: web.yaml, expect: {error: '('}}"), 4, "not a regular expression"),
        (stepping("{apply: web.yaml, expect: {cm/other: changed}}"), 4, "not among this step's objects"),
        (stepping("{apply: web.yaml, by: nobody}"), 4, "no tool `nobody`"),
        (stepping("{apply: web.yaml, by: ./tool.yaml}"), 4, "not a file"),
        (stepping("{apply: web.yaml, release: --force}"), 4, "a release's name"),
        (stepping("{create: web.yaml, reports: changed}"), 4, "goes with apply"),
        (stepping("assert: {object: web, gone: true}"), 4, "KIND/NAME"),
        (stepping("assert: {object: deploymnt/web, gone: true}"), 4, "no resource `deploymnt`"),
        (asserting("absent: []"), 5, "asserts nothing"),
        (asserting("absent: [spec.replica]"), 5, "did you mean `replicas`?"),
        (asserting("absent: [spec.template.spec.containers.args]"), 5, "is a list"),
        (asserting("absent: ['spec.template.spec.containers[nme=a]']"), 5, "no field `nme`"),
        (asserting("absent: [metadata.labels.app.kubernetes.io/name]"), 5, "a key with dots"),
        (asserting("absent: ['spec[']"), 5, "not a path"),
        (asserting("matches: {spec: {pause: null}}"), 5, "did you mean `paused`?"),
    ] {
        Sandbox::new().play(&scenario, "client-side").exits(2).says(&format!("case.yaml:{line}: ")).says(cause);
    }
}

#[test]
fn a_faulty_path_is_refused_even_if_its_step_is_never_reached() {
    let scenario = "steps:\n  - {apply: web.yaml, expect: error}\n  - assert: {object: deploy/web, absent: [spek]}\n";
    Sandbox::new().play(scenario, "client-side").exits(2).says("case.yaml:3: ");
}

#[test]
fn a_faulty_manifest_exits_2_with_its_own_file_and_line() {
    for (manifest, place, cause) in [
        ("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  labels: {}\n", "settings.yaml:3: ", "no `name`"),
        (
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n---\n\nkind: Secret\n",
            "settings.yaml:6: ",
            "no `apiVersion`",
        ),
        ("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: 12\n", "settings.yaml:4: ", "quotes"),
        ("apiVersion: v1\nkind: ConfigMap\nmetadata:\n\tname: a\n", "settings.yaml:4: ", "tab"),
        ("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Name }}\n", "settings.yaml:4: ", "template"),
        ("just text\n", "settings.yaml:1: ", "expected a Kubernetes object"),
        ("# nothing\n", "case.yaml:2: ", "no object"),
    ] {
        Sandbox::new().write("settings.yaml", manifest).play(PASSES, "client-side").exits(2).says(place).says(cause);
    }
}

#[test]
fn a_faulty_tool_file_exits_2_with_its_file_line_and_cause() {
    for (rest, line, cause) in [
        ("", 1, "needs `apply`"),
        ("apply: sh -c true", 2, "a command is a list"),
        ("apply: [sh, {dir}]", 2, "in quotes"),
        ("apply: [sh, '{folder}']", 2, "unknown placeholder"),
        ("apply: [no-such-program-anywhere]", 2, "`no-such-program-anywhere` is not found"),
        ("apply: [./web.yaml]", 2, "not executable"),
        ("apply: [sh]\ntimeout: 30", 3, "with its unit"),
        ("apply: [sh]\nenv: {KUBECONFIG: x}", 3, "cannot be set"),
        ("apply: [sh]\nfiles: {../x: y}", 3, "inside the working folder"),
        ("apply: [sh]\nmanifests: /x", 3, "inside the working folder"),
        ("apply: [sh]\noutcomes: {same: x}", 3, "unknown key `same`"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("tool.yaml", format!("name: mine\n{rest}\n"));
        sandbox.play(PASSES, "tool.yaml").exits(2).says(&format!("tool.yaml:{line}: ")).says(cause);
    }
}

#[test]
fn a_run_that_cannot_start_exits_2() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.yaml", PASSES)
        .write("empty/notes.txt", "")
        .write("bad.json", "{\"format\": 1,\n\"results\": [{}]}");
    sandbox
        .write("twice/a/scenario.yml", "steps: [{assert: {gone: cm/x}}]")
        .write("slip/b.yaml", "description: x\nstep: []\n");
    for (arguments, cause) in [
        ("run empty", "no scenario in this folder"),
        ("run a.yaml twice", "two scenarios are named `a`"),
        ("run slip", "did you mean `steps`?"),
        ("run a.yaml --filter zzz", "no scenario is selected"),
        ("run a.yaml --shard 3/2", "I/N"),
        ("run a.yaml --tool kubctl", "the presets are kubectl"),
        ("run a.yaml --tool client-side --tool client-side", "two tools"),
        ("run a.yaml --kubernetes 1.99", "1.34"),
        ("run a.yaml --report out.txt", ".html"),
        ("run a.yaml --report web.yaml/out.json", "cannot write"),
        ("run a.yaml --update-baseline", "--baseline"),
        ("run a.yaml --baseline none.json", "none.json"),
        ("run a.yaml --baseline bad.json", "bad.json:2: "),
        ("run a.yaml --server web.yaml", "current-context"),
    ] {
        sandbox.reapply(arguments).exits(2).says(cause);
    }
}
