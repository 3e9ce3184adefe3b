//! What becomes of the files that users write, on their way to a tool or a server.

use std::os::unix::fs::symlink;

use crate::sandbox::{CRD, Ran, SETTINGS, Sandbox, WIDGET};

fn map(name: &str) -> String {
    SETTINGS.replace("settings", name)
}

/// A tool that keeps the last files that it was given, with its kubeconfig, and applies nothing.
fn with_keeper(sandbox: &Sandbox) -> &Sandbox {
    sandbox.tool(r#"rm -rf "$OUT/given"; cp -R manifests "$OUT/given"; cp "$KUBECONFIG" "$OUT/config""#, "")
}

#[test]
fn an_object_that_kubectl_drops_is_a_finding() {
    let sandbox = Sandbox::new();
    sandbox.write("dots.yaml", format!("{SETTINGS}...\n{}", map("b")));
    sandbox.write("run-on.yaml", format!("{}{SETTINGS}", map("b")));
    sandbox.write("all/a.yaml", SETTINGS).write("all/b.YAML", map("b"));
    for (old, new) in
        [("settings.yaml", "dots.yaml"), ("dots.yaml", "dots.yaml"), ("settings.yaml", "run-on.yaml"), ("all", "all")]
    {
        for tool in ["client-side", "server-side"] {
            sandbox.reapply(&format!("check {old} {new} --tool {tool}")).exits(1).says("configmap/b");
        }
    }
    sandbox.reapply("serve --kubeconfig config --load dots.yaml -- true").exits(2).says("dots.yaml:6: kubectl drops");
}

#[test]
fn valid_yaml_that_kubectl_refuses_is_a_finding() {
    let sandbox = Sandbox::new();
    sandbox.write("new.yaml", format!("%YAML 1.2\n---\n{SETTINGS}"));
    sandbox.reapply("check fewer.yaml new.yaml").exits(1).says("new.yaml:1: kubectl refuses YAML directives");
    sandbox.play("steps: [{apply: new.yaml, expect: error}]", "server-side").exits(0);
}

#[test]
fn a_tool_gets_the_users_own_bytes_and_namespace() {
    let sandbox = Sandbox::new();
    let text = format!("\u{feff}# Mine.\r\n{SETTINGS}---# b\n{}", map("b").trim_end());
    with_keeper(&sandbox).write("mine.yml", &text);
    sandbox.play("steps: [{apply: mine.yml, expect: unchanged}]", "tool.yaml");
    assert_eq!(sandbox.read("given/mine.yml"), text);
    std::fs::remove_dir_all(sandbox.path("given")).unwrap();
    sandbox.reapply("check fewer.yaml mine.yml --tool tool.yaml --installed-with create --namespace shop").exits(1);
    assert_eq!(sandbox.read("given/mine.yml"), text);
    assert!(sandbox.read("config").contains("namespace: shop"));
}

#[test]
fn documents_keep_their_text_when_an_invalid_one_is_kept_from_the_tool() {
    let sandbox = Sandbox::new();
    with_keeper(&sandbox).write("all.yaml", format!("{CRD}---\n# Mine.\n{WIDGET}"));
    let valid = sandbox.read("all.yaml").replace("size: 1", "size: 0x2");
    sandbox.write("new.yaml", format!("{valid}---\n{}", map("No_Name")));
    sandbox.reapply("check all.yaml new.yaml --tool tool.yaml --installed-with create").exits(1);
    assert_eq!(sandbox.read("given/new.yaml"), format!("---\n{valid}"));
}

#[test]
fn a_folder_is_read_as_kubectl_reads_it() {
    let sandbox = Sandbox::new();
    sandbox.write("all/.hidden/a.yaml", map("a")).write("all/.ci.yml", "on: [push").write("other/b.yaml", map("b"));
    symlink("../other", sandbox.path("all/linked")).unwrap();
    symlink("../settings.yaml", sandbox.path("all/file.yaml")).unwrap();
    sandbox
        .reapply("check all all --report out.json")
        .exits(0)
        .says("all/linked: kubectl follows no link")
        .says(".ci.yml");
    assert_eq!(
        sandbox.results("out.json"),
        ["configmap/a client-side passed", "configmap/settings client-side passed"]
    );
}

#[test]
fn only_kustomizes_own_kustomization_needs_rendering() {
    let sandbox = Sandbox::new();
    let rename = |text: &str| text.replace("Widget", "Kustomization").replace("widgets", "kustomizations");
    sandbox.write("flux/crd.yaml", rename(CRD)).write("flux/sync.yaml", rename(WIDGET));
    sandbox.reapply("check flux/sync.yaml flux/sync.yaml --crds flux").exits(0);
    sandbox.write("own.yaml", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n");
    sandbox.reapply("check own.yaml own.yaml").exits(2).says("render it first");
}

#[test]
fn a_load_keeps_objects_whose_owner_is_anywhere_in_it() {
    let sandbox = Sandbox::new();
    let owned = |name: &str, owner: &str| {
        map(&format!(
            "{name}, namespace: own, ownerReferences: [{{apiVersion: v1, kind: ConfigMap, name: {owner}, uid: uid-{owner}}}]"
        ))
    };
    sandbox.write("first.yaml", [owned("by-uid", "a"), owned("by-name", "b"), owned("stray", "c")].join("---\n"));
    sandbox.write("second.yaml", [map("a, namespace: own, uid: uid-a"), map("b, namespace: own")].join("---\n"));
    let checks = ["by-uid", "by-name"].map(|name| format!("{{object: cm/{name}, namespace: own, gone: false}}"));
    sandbox.write("case.yaml", format!("steps: [{{assert: [{}]}}]", checks.join(", ")));
    let mut serve = sandbox.command("serve --kubeconfig k --controllers --load first.yaml --load second.yaml --");
    serve.arg(env!("CARGO_BIN_EXE_reapply")).args(["run", "case.yaml", "--server", "k"]);
    Ran::of(&mut serve).exits(0);
    sandbox.write("case.yaml", "steps: [{assert: {object: cm/stray, namespace: own, gone: false}}]");
    Ran::of(&mut serve).exits(1);
    sandbox.write("second.yaml", format!("{}---\n{}", map("a"), map("B")));
    Ran::of(&mut serve).exits(2).says("second.yaml:6: ");
}
