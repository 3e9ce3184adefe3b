//! The renderer's rules. `just overlays` holds it to the real kustomize.

use reapply_model::value::{Value, json};

use super::{Failure, Source, build, merge};

const BASE: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {}}
spec:
  replicas: 1
  template:
    spec:
      containers:
        - {name: main, image: 'r.io/web:1', args: [a, b]}
        - {name: side, image: 'side:2@sha256:ab'}
";
const HEAD: &str = "apiVersion: apps/v1, kind: Deployment, metadata: {name: web}";
const CONTAINERS: &str = "/spec/template/spec/containers";

/// Builds the folder `top`, which has [`BASE`] in `base.yaml`.
fn render(kustomization: &str, files: &[(&str, &str)]) -> Result<Vec<Value>, Failure> {
    let root = tempfile::tempdir().unwrap();
    let top = root.path().join("top");
    std::fs::create_dir(&top).unwrap();
    for (name, text) in [("kustomization.yaml", kustomization), ("base.yaml", BASE)].iter().chain(files) {
        std::fs::create_dir_all(top.join(name).parent().unwrap()).unwrap();
        std::fs::write(top.join(name), text).unwrap();
    }
    build(&Source::Disk(top), &merge::merge)
}

fn with(more: &str) -> Result<Vec<Value>, Failure> {
    render(&format!("resources: [base.yaml]\n{more}"), &[])
}

fn patched(patch: &str) -> Result<Vec<Value>, Failure> {
    with(&format!("patches: [{{target: {{kind: Deployment}}, patch: {}}}]", Value::from(patch)))
}

fn containers(list: &str) -> Result<Vec<Value>, Failure> {
    patched(&format!("{{{HEAD}, spec: {{template: {{spec: {{containers: {list}}}}}}}}}"))
}

fn of_containers(objects: Result<Vec<Value>, Failure>, key: &str) -> Value {
    objects.unwrap()[0].pointer(CONTAINERS).unwrap().as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

#[track_caller]
fn assert_unsupported(result: Result<Vec<Value>, Failure>, cause: &str) {
    assert!(matches!(&result, Err(Failure::Unsupported(error)) if error.cause.contains(cause)), "{cause}: {result:?}");
}

#[test]
fn a_patch_puts_its_items_first_and_obeys_directives() {
    assert_eq!(of_containers(containers("[{name: new}, {name: side}]"), "name"), json!(["new", "side", "main"]));
    assert_eq!(of_containers(containers("[{name: main, $patch: delete}]"), "name"), json!(["side"]));
    assert_eq!(of_containers(containers("[{$patch: replace}, {name: new}]"), "name"), json!(["new"]));
    assert_eq!(of_containers(containers("[{name: main, args: [c]}]"), "args"), json!([["c"], null]));
    assert_eq!(patched(&format!("{{{HEAD}, $patch: delete}}")).unwrap(), [] as [Value; 0]);
}

#[test]
fn an_image_is_named_by_a_pattern_and_empty_text_changes_nothing() {
    let images = |rule: &str| of_containers(with(&format!("images: [{rule}]")), "image");
    assert_eq!(images("{name: r.io.web, newTag: '3', newName: ''}"), json!(["r.io/web:3", "side:2@sha256:ab"]));
    assert_eq!(images("{name: side, newName: x, newTag: ''}"), json!(["r.io/web:1", "x:2@sha256:ab"]));
    assert_eq!(images("{name: side, digest: 'sha256:cd'}"), json!(["r.io/web:1", "side@sha256:cd"]));
    assert_eq!(images("{name: sid, newTag: '3'}"), json!(["r.io/web:1", "side:2@sha256:ab"]));
}

#[test]
fn objects_come_out_in_kustomizes_order_with_no_empty_annotations() {
    let more = [("v1", "Pod", "p"), ("batch/v1", "Job", "j"), ("v1", "Secret", "b"), ("v1", "Secret", "a")]
        .map(|(version, kind, name)| format!("apiVersion: {version}\nkind: {kind}\nmetadata: {{name: {name}}}\n"));
    let objects = render("resources: [base.yaml, more.yaml]", &[("more.yaml", &more.join("---\n"))]).unwrap();
    let metadata: Vec<_> = objects.iter().map(|object| object["metadata"].clone()).collect();
    assert_eq!(metadata, ["a", "b", "web", "j", "p"].map(|name| json!({"name": name})));
}

#[test]
fn what_kustomize_refuses_is_refused() {
    let in_default = BASE.replace("name: web,", "name: web, namespace: default,");
    for (result, cause) in [
        (render("resources: [none.yaml]", &[]), "no file"),
        (render("resources: [.]", &[]), "cycle"),
        (render("resources: [../out.yaml]", &[("../out.yaml", BASE)]), "not in or below"),
        (render("resources: [base.yaml, again.yaml]", &[("again.yaml", &in_default)]), "already registered"),
        (render("resources: [base.yaml]", &[("kustomization.yml", "{}")]), "one kustomization"),
        (with("patches: [{patch: '{apiVersion: v1, kind: Secret, metadata: {name: web}}'}]"), "no resource matches"),
    ] {
        assert!(matches!(&result, Err(Failure::Refused(error)) if error.cause.contains(cause)), "{cause}: {result:?}");
    }
}

#[test]
fn yaml_that_kustomize_reads_in_its_own_way_is_unsupported() {
    for (rest, cause) in [
        ("data: {a: yes}\n", "1.1 and 1.2"),
        ("data:\n  a:\n", "1.1 and 1.2"),
        ("data: {a: 2020-01-01}\n", "1.1 and 1.2"),
        ("data: {a: 1.0}\n", "1.1 and 1.2"),
        ("data: {80: a}\n", "keys such as"),
        ("data: {a: x, a: y}\n", "duplicate key"),
        ("data: &x {}\n", "plain YAML"),
        ("data:\n  a: |\n    x", "plain YAML"),
        ("  annotations: {port: 80}\n", "not text"),
        ("  annotations: {config.kubernetes.io/local-config: 'true'}\n", "kustomize's own"),
        ("items: []\n", "lists of objects"),
    ] {
        let map = format!("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n{rest}");
        assert_unsupported(render("resources: [map.yaml]", &[("map.yaml", &map)]), cause);
    }
}

#[test]
fn patches_and_rules_outside_the_subset_are_unsupported() {
    for (result, cause) in [
        (with("namePrefix: x"), "`namePrefix`"),
        (with("kind: Component"), "kind but"),
        (with("bases: ['git@example.invalid:x']"), "remote"),
        (with("images: [{name: 'r.io/.*', newTag: '2'}]"), "such characters"),
        (with("patchesJson6902: [{target: {kind: Deployment}, patch: '- {op: remove, path: /spec}'}]"), "such entry"),
        (with("patches: [{target: {namespace: default}, patch: '- {op: remove, path: /spec}'}]"), "namespaces"),
        (patched("- {op: replace, path: /metadata/name, value: x}"), "identity"),
        (patched("- {op: copy, from: /spec, path: /spec/more}"), "add, remove and replace"),
        (patched("- {op: replace, path: /spec/paused, value: true}"), "/spec/paused"),
        (patched("[{op: remove, path: /spec}]"), "strict JSON"),
        (patched("spec: {replicas: 2}"), "no apiVersion"),
        (patched(&format!("{{{HEAD}, spec: {{replicas: two}}}}")), "type"),
        (patched("- {op: replace, path: /spec/template, value: 1}"), "wrong shape"),
        (patched("{apiVersion: v1, kind: X, metadata: {name: x, labels: {a: null}}}"), "not text"),
        (patched("{apiVersion: v1, kind: X, metadata: {name: x, finalizers: [a, a]}}"), "repeats"),
        (containers("[{name: new}, {name: new}]"), "one that another has"),
        (containers("[{image: x}]"), "no key"),
        (containers("[{$patch: replace}, {name: new, args: null}]"), "replaces a value whole"),
        (containers("[{name: main, env: [{$patch: delete}]}]"), "in a new list"),
        (containers("[{name: main, $retainKeys: [name]}]"), "directives"),
    ] {
        assert_unsupported(result, cause);
    }
    let mounted = format!("{BASE}      volumes: [{{name: v, image: {{reference: side}}}}]\n");
    assert_unsupported(render("{resources: [base.yaml], images: [{name: x}]}", &[("base.yaml", &mounted)]), "volumes");
}

#[test]
fn bases_that_each_name_the_next_twice_come_to_an_end() {
    let base = |level| (format!("../{level}/kustomization.yaml"), format!("bases: [../{0}, ../{0}]", level + 1));
    let mut files: Vec<_> = (0..40).map(base).collect();
    files.push(("../40/kustomization.yaml".to_owned(), "images: [{name: x}]".to_owned()));
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    assert_unsupported(render("bases: [../0]", &files), "1000 files");
}
