use std::fs;

use crate::sandbox::{CRD, Sandbox};

const DNS: &str = "
apiVersion: v1
kind: Service
metadata: {name: dns, namespace: edge}
spec: {selector: {app: dns}, ports: [{name: dns, port: 53}]}
";

const SYNCER: &str = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: syncer}
spec:
  selector: {matchLabels: {app: syncer}}
  template:
    metadata: {labels: {app: syncer}}
    spec: {containers: [{name: sync, image: sync:1, workingDir: /git, env: [{name: WAIT, value: '1'}]}]}
";

fn saved(sandbox: &Sandbox, folder: &str) -> Vec<(String, String)> {
    let names = fs::read_dir(sandbox.path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names.into_iter().map(|name| (sandbox.read(&format!("{folder}/{name}")), name)).map(|(a, b)| (b, a)).collect()
}

/// Each saved scenario fails with `tool`, and passes with `reference`.
fn replays(sandbox: &Sandbox, folder: &str, tool: &str) {
    sandbox.reapply(&format!("run {folder} --tool {tool} --report out.json")).exits(1);
    let results = sandbox.results("out.json");
    assert_eq!(results.len(), saved(sandbox, folder).len());
    assert!(results.iter().all(|result| result.contains(" failed ")), "{results:?}");
    sandbox.reapply(&format!("run {folder} --tool reference")).exits(0);
}

#[test]
fn it_rediscovers_two_founding_bugs_and_shrinks_them() {
    let sandbox = Sandbox::new();
    sandbox
        .write("syncer.yaml", SYNCER)
        .reapply("hunt --tool client-side --from syncer.yaml --cases 40 --out found")
        .exits(1);
    assert!(sandbox.read("found/created.yaml").contains("- create:"));
    let duplicate = sandbox.read("found/duplicate-key.yaml");
    assert!(duplicate.contains("env:") && !duplicate.contains("workingDir"), "{duplicate}");
    replays(&sandbox, "found", "client-side");
}

#[test]
fn it_rediscovers_the_loss_of_one_port_with_two_protocols() {
    let sandbox = Sandbox::new();
    let ran = sandbox.write("dns.yaml", DNS).reapply("hunt --tool client-side --from dns.yaml --cases 40 --out found");
    ran.exits(1).says("LOST shared-merge-key");
    assert!(sandbox.read("found/shared-merge-key.yaml").contains("UDP"));
    replays(&sandbox, "found", "client-side");
}

#[test]
fn a_manifest_that_no_step_edits_is_shown() {
    let sandbox = Sandbox::new();
    let ran =
        sandbox.tool("true", "").write("dns.yaml", DNS).reapply("hunt --tool tool.yaml --from dns.yaml --cases 8");
    ran.exits(1).says("    kind: Service\n");
}

#[test]
fn a_seed_gives_one_result_at_any_number_of_jobs() {
    let sandbox = Sandbox::new();
    let hunt = |more: &str| sandbox.reapply(&format!("hunt --tool client-side --kind svc --cases 25 {more}")).exits(1);
    let alone = hunt("--seed 1 --jobs 1").stdout;
    assert_eq!(alone, hunt("--seed 1 --jobs 5").stdout);
    assert_ne!(alone.lines().next(), hunt("--seed 2").stdout.lines().next());
}

#[test]
fn the_reference_tool_hunts_clean() {
    Sandbox::new().reapply("hunt --tool reference --cases 60").exits(0).says("reference: no findings in 60 cases");
}

#[test]
fn a_custom_resource_is_hunted_with_its_crd_and_refused_without() {
    let sandbox = Sandbox::new();
    sandbox.reapply("hunt --tool client-side --from widget.yaml").exits(2).says("widget.yaml:").says("give its CRD");
    let hunt = "hunt --tool client-side --from widget.yaml --from crd.yaml --kind widget --cases 40 --out found";
    sandbox.reapply(hunt).exits(1).says("widget.example.com/");
    replays(&sandbox, "found", "client-side");
}

#[test]
fn a_saved_crd_has_only_what_the_finding_needs() {
    let sandbox = Sandbox::new();
    let wordy = CRD.replace("{size: {type: integer}}", "{size: {type: integer, description: Metres.}}");
    let hunt = "hunt --tool client-side --from widget.yaml --from crd.yaml --kind widget --cases 40 --out found";
    sandbox.write("crd.yaml", wordy).reapply(hunt).exits(1);
    let scenario = sandbox.read("found/created.yaml");
    assert!(scenario.contains("openAPIV3Schema") && !scenario.contains("Metres"), "{scenario}");
    replays(&sandbox, "found", "client-side");
}

#[test]
fn a_secret_value_is_neither_printed_nor_saved() {
    let sandbox = Sandbox::new();
    let secret =
        "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: hunter2}, data: {b: aHVudGVyMw==}}";
    let ran = sandbox.write("a.yaml", secret).reapply("hunt --tool client-side --from a.yaml --cases 20 --out found");
    let all = format!("{}{:?}", ran.exits(1).stdout, saved(&sandbox, "found"));
    assert!(all.contains("stringData") && !all.contains("hunter") && !all.contains("aHVudGVy"), "{all}");
}

#[test]
fn a_file_of_the_users_is_not_overwritten() {
    let sandbox = Sandbox::new();
    let hunt = "hunt --tool client-side --from fewer.yaml --cases 40 --out found";
    sandbox.write("found/created.yaml", "mine").reapply(hunt).exits(1).says("created-2.yaml");
    let first = saved(&sandbox, "found");
    sandbox.reapply(hunt).exits(1);
    assert_eq!((saved(&sandbox, "found"), sandbox.read("found/created.yaml").as_str()), (first, "mine"));
}

#[test]
fn a_tool_that_does_nothing_is_caught() {
    let sandbox = Sandbox::new();
    sandbox
        .tool("true", "")
        .reapply("hunt --tool tool.yaml --from fewer.yaml --cases 8 --out found")
        .exits(1)
        .says("LOST");
    replays(&sandbox, "found", "tool.yaml");
}

#[test]
fn what_cannot_be_hunted_exits_2() {
    let sandbox = Sandbox::new();
    sandbox.write("missing.yaml", "{name: missing, apply: [no-such-program]}").write("none.yaml", "");
    sandbox.write("bad.yaml", DNS.replace("53", "70000"));
    for (arguments, words) in [
        ("--tool client-side --kind gadget", "no kind `gadget`"),
        ("--tool client-side --from web.yaml --kind secret", "no object of the kind `secret`"),
        ("--tool client-side --from none.yaml", "no objects"),
        ("--tool client-side --from bad.yaml", "bad.yaml:5: the server refuses service/dns"),
        ("--tool client-side --cases 0", "--cases"),
        ("--tool client-side --kind cm --out web.yaml", "cannot make the folder web.yaml"),
        ("--tool missing.yaml --kind cm", "no-such-program"),
    ] {
        sandbox.reapply(&format!("hunt {arguments}")).exits(2).says(words);
    }
}
