//! What `check` finds in manifests and dumps, why, and what it advises.

use serde_json::{Value, json};

use crate::sandbox::{CRD, FEWER, SETTINGS, Sandbox, WEB, WIDGET, check, with_live};

const WORKED: &str = "That was tried on a fork of the server, and worked.";

fn workload(kind: &str, spec: &str, pod: &str) -> String {
    format!(
        "{{apiVersion: apps/v1, kind: {kind}, metadata: {{name: db}}, spec: {{{spec} selector: {{matchLabels: {{a: b}}}}, \
         template: {{metadata: {{labels: {{a: b}}}}, spec: {{{pod} containers: [{{name: c, image: 'c:1'}}]}}}}}}}}"
    )
}

fn job(metadata: &str, spec: &str, image: u8) -> String {
    format!(
        "{{apiVersion: batch/v1, kind: Job, metadata: {{{metadata}}}, spec: {{{spec} template: {{spec: {{restartPolicy: \
         Never, containers: [{{name: c, image: 'c:{image}'}}]}}}}}}}}"
    )
}

fn claim(class: &str, size: u8) -> String {
    format!(
        "{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: data}}, spec: {{storageClassName: {class}, \
         accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {size}Gi}}}}}}}}"
    )
}

/// What a server holds of `manifest` once each manager has applied its part.
fn dump(path: &str, applies: &[(&str, &str)]) -> String {
    let (server, mut last) = (fake_apiserver::Server::start(), Vec::new());
    for (manager, manifest) in applies {
        let request = http::Request::patch(format!("{path}?fieldManager={manager}&force=true"));
        let request = request.header("content-type", "application/apply-patch+yaml").body(manifest.to_string());
        last = server.request(request.unwrap()).into_body().into_bytes().to_vec();
    }
    assert!(serde_json::from_slice::<Value>(&last).unwrap()["metadata"]["uid"].is_string());
    String::from_utf8(last).unwrap()
}

#[test]
fn every_invalid_object_is_named_and_the_rest_is_still_checked() {
    let (bad, typo) = (WEB.replace("replicas: 2", "replicas: -2"), workload("Deployment", "replica: 1,", ""));
    let frozen = |value: &str| format!("{}immutable: true\n", SETTINGS.replace("one", value));
    for tool in ["client-side", "server-side --prune", "flux-like", "argocd-like --force-conflicts"] {
        let ran = check(&[WEB, &frozen("x")], &[&bad, &typo, &frozen("z")], &format!("--tool {tool}")).exits(1);
        let ran = ran.says("invalid  deployment.apps/web  spec.replicas").says("deployment.apps/db  spec.replica\n");
        ran.says("refused  configmap/settings  data.a").lacks("orphan").lacks("failed before");
    }
}

#[test]
fn the_objects_of_an_invalid_crd_are_unchecked() {
    let ran = check(&[], &[&CRD.replace("Namespaced", "Everywhere"), WIDGET], "").exits(1);
    ran.says("invalid  customresourcedefinition").says("unchecked  widget.example.com/demo").says("refuses its CRD");
}

#[test]
fn a_closed_gate_is_named_and_a_null_is_not_blamed_on_spelling() {
    let gated = workload("Deployment", "", "hostUsers: true,");
    check(&[], &[&gated], "--kubernetes 1.32").exits(1).says("UserNamespacesSupport").lacks("spelling");
    let volumes = workload("Deployment", "", "volumes: [{name: a, emptyDir: {}}, {name: b, image: {reference: b}}],");
    check(&[], &[&volumes], "--tool server-side").exits(1).says("volumes[name=b]").says("ImageVolume");
    let nulled = workload("Deployment", "paused: null,", "nodeSelector: {a: null},");
    for tool in ["client-side", "server-side"] {
        check(&[&nulled], &[&nulled], &format!("--tool {tool}")).lacks("spelling");
    }
}

#[test]
fn a_refusal_names_the_deepest_field_and_shows_no_go_value() {
    let claims = |label: u8| {
        let spec = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";
        let spec = format!(
            "replicas: {label}, volumeClaimTemplates: [{{metadata: {{name: a, labels: {{v: v{label}}}}}, {spec}}}],"
        );
        workload("StatefulSet", &spec, "")
    };
    let sandbox = Sandbox::new();
    sandbox.write("old.yaml", claims(1)).write("new.yaml", claims(2));
    let ran = sandbox.reapply("check old.yaml new.yaml --report out.json").exits(1);
    let ran = ran.says("refused  statefulset.apps/db  spec.volumeClaimTemplates[0].metadata.labels.v\n");
    ran.says("`kubectl delete statefulset.apps/db --cascade=orphan`").lacks("also");
    assert_eq!(sandbox.results("out.json"), ["statefulset.apps/db refused spec client-side failed"]);
    for release in ["1.21", "1.34"] {
        let ran =
            check(&[&job("name: a", "", 1)], &[&job("name: a", "", 2)], &format!("--kubernetes {release}")).exits(1);
        ran.says("job.batch/a  spec.template.spec.containers[name=c].image").says("field is immutable").lacks("{");
    }
}

#[test]
fn hooks_and_finished_jobs_do_not_fail_an_upgrade() {
    let upgrade =
        |metadata, spec| check(&[&job(metadata, spec, 1)], &[SETTINGS, &job(metadata, spec, 2)], "--fail-on error");
    upgrade("name: a, annotations: {helm.sh/hook: pre-upgrade}", "").exits(0).says("(warning)").says("is a hook");
    upgrade("generateName: a-, annotations: {argocd.argoproj.io/hook: PreSync}", "").exits(0).says("no findings");
    upgrade("name: a", "ttlSecondsAfterFinished: 600,").exits(0).says("no findings");
    upgrade("name: a", "").exits(1);
    let test = |command| {
        let metadata = "{name: test, annotations: {helm.sh/hook: test}}";
        format!(
            "{{apiVersion: v1, kind: Pod, metadata: {metadata}, spec: {{containers: [{{name: c, image: c, command: [{command}]}}]}}}}"
        )
    };
    check(&[WEB, &test("a")], &[WEB, &test("b")], "").exits(0);
}

#[test]
fn a_bound_claim_grows_if_its_class_allows_it() {
    let class = |may: bool| {
        format!(
            "{{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {{name: fast}}, provisioner: a, allowVolumeExpansion: {may}}}"
        )
    };
    let grow = |live: &[&str]| with_live(&[&claim("fast", 1)], &[&claim("fast", 2)], live, "--fail-on error");
    grow(&[&class(true)]).exits(0).says("no findings");
    grow(&[&class(false)]).exits(1).says("storageclass.storage.k8s.io/fast does not allow");
    grow(&[]).exits(0).says("unchecked  persistentvolumeclaim/data").says("not in sight");
    check(&[&claim("fast", 1)], &[&claim("slow", 1)], "").exits(1).says("spec.storageClassName").lacks("delete");
}

#[test]
fn dropped_replicas_are_a_warning_only_if_they_fall() {
    let with = |replicas: &str| workload("Deployment", replicas, "");
    for tool in ["client-side", "server-side"] {
        let drop = |replicas| check(&[&with(replicas)], &[&with("")], &format!("--tool {tool}"));
        drop("replicas: 5,").exits(1).says("scaled-down  deployment.apps/db  spec.replicas  (warning)");
        drop("replicas: 1,").exits(0);
    }
    check(&[&with("replicas: 5,")], &[&with("replicas: 2,")], "").exits(0);
}

#[test]
fn what_never_settles_names_every_field_and_its_remedy_is_tried() {
    let noisy = workload("Deployment", "minReadySeconds: 0,", "hostPID: false,")
        .replace("'c:1'", "'c:1', resources: {limits: {cpu: 0.5}}");
    let ran = check(&[&noisy], &[&noisy], "").exits(1).says("2 warnings");
    let ran = ran.says("spec.minReadySeconds, spec.template.spec.hostPID").says("`cpu: \"500m\"`");
    assert_eq!(ran.stdout.matches(WORKED).count(), 2, "{}", ran.stdout);
    check(&[], &["{apiVersion: v1, kind: Namespace, metadata: {name: a}}"], "--tool server-side --explain")
        .exits(0)
        .says("excused  settles");
}

#[test]
fn a_conflict_tells_your_own_earlier_apply_from_a_stranger() {
    let ran =
        check(&[SETTINGS], &[&SETTINGS.replace("two", "new")], "--tool server-side --installed-with create").exits(1);
    let ran = ran.says("kubectl-create, which is your own earlier install").says(r#"it has "two", and NEW has "new""#);
    ran.says(&format!("Apply once with --force-conflicts. {WORKED}"));
    let theirs = SETTINGS.replace("a: one, b: two", "b: theirs");
    let live = dump("/api/v1/namespaces/default/configmaps/settings", &[("kubectl", FEWER), ("tuner", &theirs)]);
    let ran = with_live(&[FEWER], &[SETTINGS], &[&live], "--tool server-side").exits(1);
    ran.says("tuner, which is not your installer").says(&format!("leave the field out of NEW. {WORKED}"));
}

#[test]
fn a_refusal_because_of_another_object_names_it() {
    let service = |name: &str| {
        format!(
            "{{apiVersion: v1, kind: Service, metadata: {{name: {name}}}, spec: {{type: NodePort, ports: [{{port: 1, nodePort: 30001}}]}}}}"
        )
    };
    check(&[&service("old")], &[&service("new")], "").exits(1).says("service/old in the namespace default holds 30001");
}

#[test]
fn old_is_put_in_place_by_whatever_works() {
    let large = |value: &str| SETTINGS.replace("one", value).replace("two", &"x".repeat(300_000));
    let ran = check(&[&large("a")], &[&large("b")], "").exits(1).says("put in place another way");
    ran.says(&format!("`kubectl apply --server-side`. {WORKED}"));
    let broken = WEB.replace("replicas: 2", "replicas: -2");
    for tool in ["client-side", "flux-like"] {
        let ran = check(&[&broken, &claim("a", 1)], &[WEB, &claim("b", 1)], &format!("--tool {tool}")).exits(1);
        ran.says("old.yaml:5: deployment.apps/web counts as absent").says("refused  persistentvolumeclaim/data");
    }
    check(&[WEB], &[], "").exits(0).says("a removal").says("orphan  deployment.apps/web");
}

#[test]
fn objects_are_carried_over_from_an_older_release() {
    let ingress = |version: &str, backend: &str| {
        format!(
            "{{apiVersion: {version}, kind: Ingress, metadata: {{name: a, labels: {{x: x}}}}, spec: {{{backend}}}}}"
        )
    };
    let old = ingress("extensions/v1beta1", "backend: {serviceName: a, servicePort: 1}");
    let new = ingress("networking.k8s.io/v1", "defaultBackend: {service: {name: a, port: {number: 1}}}")
        .replace("x: x", "z: z");
    check(&[&old], &[&new], "--installed-with create").exits(0).says("--old-kubernetes 1.21 has it");
    for release in ["1.15", "1.21"] {
        let ran = check(&[&old], &[&new], &format!("--installed-with create --old-kubernetes {release}")).exits(1);
        ran.says("left-behind  ingress.networking.k8s.io/a  metadata.labels.x");
    }
    check(&[WEB], &[WEB], "--old-kubernetes 1.34 --kubernetes 1.33").exits(2).says("later release");
}

#[test]
fn an_encrypted_secret_is_checked_by_its_keys() {
    let secret = |data: &str| {
        format!("{{apiVersion: v1, kind: Secret, metadata: {{name: a}}, data: {{{data}}}, sops: {{version: 3.9.0}}}}")
    };
    let (both, one) = (secret("a: 'ENC[1,type:str]', b: 'ENC[2,type:str]'"), secret("a: 'ENC[3,type:str]'"));
    check(&[&both], &[&one], "").exits(0).says("SOPS");
    check(&[&both], &[&one], "--installed-with create").exits(1).says("left-behind  secret/a  data.b");
}

#[test]
fn the_servers_warnings_are_notes() {
    let old_label = workload("Deployment", "", "nodeSelector: {beta.kubernetes.io/os: linux},");
    check(&[], &[&old_label], "").exits(0).says("server-warning  deployment.apps/db").says("deprecated since");
}

#[test]
fn a_dump_finds_what_its_manifests_find() {
    let (old, new) =
        (workload("Deployment", "replicas: 3,", "serviceAccountName: admin,"), workload("Deployment", "", ""));
    let live = dump("/apis/apps/v1/namespaces/default/deployments/db", &[("kubectl", &old)]);
    let found = |old: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("old.yaml", old).write("new.yaml", &new);
        sandbox.reapply("check old.yaml new.yaml --tool server-side --report out.json").exits(1);
        sandbox.results("out.json")
    };
    assert_eq!(found(&live), found(&old));
}

#[test]
fn a_saved_scenario_holds_one_object_and_what_it_depends_on() {
    let sandbox = Sandbox::new();
    let widget: Value =
        json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "demo"}, "spec": {}});
    sandbox
        .write("old.yaml", [CRD, WEB, WIDGET].join("---\n"))
        .write("new.yaml", [CRD, WEB, &widget.to_string()].join("---\n"));
    sandbox.reapply("check old.yaml new.yaml --installed-with create --out found").exits(1);
    let saved = sandbox.read("found/created.yaml");
    assert!(saved.contains("CustomResourceDefinition") && !saved.contains("Deployment"), "{saved}");
    sandbox.reapply("run found --tool client-side").exits(1).says("spec.size");
}

#[test]
fn a_file_with_no_object_is_passed_over_but_not_a_faulty_manifest() {
    let sandbox = Sandbox::new();
    sandbox.write("app/web.yaml", WEB).write("app/values.yaml", "kind: Deployment\nreplicas: 2\n");
    sandbox.reapply("check app app").exits(0).says("app/values.yaml: it holds no Kubernetes object");
    sandbox
        .write("app/more.yaml", SETTINGS.replace("kind", "knid"))
        .reapply("check app app")
        .exits(2)
        .says("more.yaml");
}

#[test]
fn live_policies_quotas_and_labels_are_in_force_for_the_upgrade_alone() {
    let head = "apiVersion: admissionregistration.k8s.io/v1, metadata: {name: no-b}, kind: ValidatingAdmissionPolicy";
    let rules = "[{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]";
    let policy = format!(
        "{{{head}, spec: {{matchConstraints: {{resourceRules: {rules}}}, validations: [{{expression: '!has(object.data.b)'}}]}}}}"
    );
    let binding = format!("{{{head}Binding, spec: {{policyName: no-b, validationActions: [Deny]}}}}");
    with_live(&[SETTINGS], &[FEWER], &[&policy, &binding], "").exits(0).says("no findings in 1 object");
    with_live(&[FEWER], &[SETTINGS], &[&policy, &binding], "").exits(1).says("k8s.io/no-b denies it");

    let quota = "{apiVersion: v1, kind: ResourceQuota, metadata: {name: few}, spec: {hard: {configmaps: 1}}}";
    with_live(&[SETTINGS], &[FEWER], &[quota], "").exits(0);
    with_live(&[FEWER], &[FEWER, &FEWER.replace("settings", "more")], &[quota], "")
        .exits(1)
        .says("resourcequota/few has no room");

    let labels = "{pod-security.kubernetes.io/enforce: restricted}";
    let namespace = format!("{{apiVersion: v1, kind: Namespace, metadata: {{name: shop, labels: {labels}}}}}");
    with_live(&[WEB], &[WEB], &[&namespace], "-n shop").says("PodSecurity");
}
