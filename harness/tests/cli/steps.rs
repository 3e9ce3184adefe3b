use crate::sandbox::{Ran, Sandbox};

/// Applies `settings.yaml` and `web.yaml`, and goes on with `steps`.
fn after_install(steps: &str, tool: &str) -> Ran {
    Sandbox::new().play(&format!("steps:\n  - apply: [settings.yaml, web.yaml]\n{steps}\n"), tool)
}

#[test]
fn expect_and_reports_hold_only_for_what_happened() {
    for (step, code) in [
        ("apply: settings.yaml, expect: unchanged, reports: unchanged", 0),
        ("apply: settings.yaml, expect: changed", 1),
        ("apply: settings.yaml, expect: created", 1),
        ("apply: settings.yaml, expect: error", 1),
        ("apply: settings.yaml, expect: {warning: .}", 1),
        ("apply: settings.yaml, expect: [error, unchanged]", 0),
        ("apply: fewer.yaml, expect: changed, reports: changed", 0),
        ("apply: fewer.yaml, expect: unchanged", 1),
        ("apply: [fewer.yaml, web.yaml], reports: unchanged", 1),
        ("apply: [fewer.yaml, web.yaml], expect: {cm/settings: changed, deploy/web: unchanged}", 0),
        ("apply: [fewer.yaml, web.yaml], reports: {cm/settings: changed, deploy/web: unchanged}", 0),
        ("apply: [fewer.yaml, web.yaml], reports: {deploy/web: changed}", 1),
        ("apply: crd.yaml, expect: created, reports: created", 0),
        ("apply: crd.yaml, expect: changed", 1),
        (
            "apply: [crd.yaml, widget.yaml], expect: {widget/demo: {error: no matches}, crd/widgets.example.com: created}",
            0,
        ),
        ("create: settings.yaml, expect: {error: already exists}", 0),
        ("create: settings.yaml, expect: {error: forbidden}", 1),
        ("create: settings.yaml, expect: succeeded", 1),
        ("replace: fewer.yaml, expect: changed", 0),
    ] {
        let ran = after_install(&format!("  - {{{step}}}"), "client-side");
        assert_eq!(ran.code, Some(code), "{step}\n{}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn a_warning_of_the_tool_can_be_expected() {
    let scenario = "steps:\n  - create: settings.yaml\n  - {apply: fewer.yaml, expect: {warning: last-applied}}\n";
    Sandbox::new().play(scenario, "client-side").exits(0);
}

#[test]
fn other_writers_patch_and_delete_under_their_own_names() {
    let steps = "  - patch: {object: deploy/web, subresource: scale, manager: hpa, merge: {spec: {replicas: 5}}}
  - patch: {object: cm/settings, json: [{op: add, path: /data/c, value: x}]}
  - patch: {object: deploy/web, manager: mesh, strategic: {spec: {template: {spec: {containers: [{name: p, image: p}]}}}}}
  - {patch: {object: cm/settings, manager: other, apply: {data: {a: x}}}, expect: {error: conflict}}
  - patch: {object: cm/settings, manager: other, force: true, apply: {data: {a: x}}}
  - assert:
      - {object: deploy/web, owners: {spec.replicas: hpa}, count: {spec.template.spec.containers: 3}}
      - {object: cm/settings, owners: {data.a: other, data.c: kubectl-patch}}
  - delete: [cm/settings, web.yaml]
  - assert: [{object: cm/settings, gone: true}, {gone: deployments.v1.apps/web}]";
    after_install(steps, "client-side").exits(0);
}

#[test]
fn server_side_takes_over_what_client_side_applied() {
    let steps = "  - {apply: settings.yaml, by: server-side}
  - {apply: fewer.yaml, by: server-side}
  - assert:
      object: cm/settings
      absent: [data.b]
      owners: {data.a: kubectl, 'metadata.annotations[\"kubectl.kubernetes.io/last-applied-configuration\"]': kubectl-last-applied}";
    after_install(steps, "client-side").exits(0);
}

#[test]
fn silence_and_a_missing_capability_are_unsupported_and_a_run_of_only_those_exits_2() {
    let sandbox = Sandbox::new();
    for scenario in [
        "steps: [{apply: web.yaml, reports: created}]",
        "requires: [prune]\nsteps: [{apply: web.yaml, expect: created}]",
    ] {
        sandbox.play(scenario, "server-side").exits(2).says("nothing in this run is supported");
        assert_eq!(sandbox.results("out.json"), ["case server-side unsupported"]);
    }
}

#[test]
fn a_pinned_release_beats_the_flag() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "case.yaml",
        "kubernetes: 1.21\nsteps: [{assert: {object: podsecuritypolicy/none, gone: true, never: true}}]",
    );
    sandbox.reapply("run case.yaml --kubernetes 1.33 --report out.json").exits(0);
    assert!(sandbox.read("out.json").contains(r#""kubernetes": "1.21""#));
}

#[test]
fn the_built_in_renderer_patches_and_says_what_it_does_not_model() {
    let sandbox = Sandbox::new();
    let web = crate::sandbox::WEB.replace(", {containerPort: 53, protocol: UDP}", "");
    sandbox.write("base/web.yaml", web).write("base/kustomization.yaml", "resources: [web.yaml]");
    let overlay = "resources: [../base]
images: [{name: web, newTag: '2'}]
patches:
  - {target: {kind: Deployment}, patch: '- {op: replace, path: /spec/replicas, value: 7}'}
  - patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: side, $patch: delete}]}}}}'
";
    let scenario = "steps:
  - render: overlay
  - assert: &wanted
      object: deploy/web
      fields: {spec.replicas: 7, 'spec.template.spec.containers[0].image': 'web:2'}
      count: {spec.template.spec.containers: 1}
  - assert: {object: deploy/web, rendered: false, gone: true}
  - apply: overlay
  - assert: *wanted
";
    sandbox.write("overlay/kustomization.yaml", overlay).play(scenario, "client-side").exits(0);
    sandbox.write("overlay/kustomization.yaml", format!("{overlay}namePrefix: x-\n"));
    sandbox
        .play(scenario, "client-side")
        .exits(2)
        .says("overlay/kustomization.yaml:6: the built-in renderer has no `namePrefix`");
}

#[test]
fn a_write_that_changes_only_a_timestamp_is_a_change_however_fast_the_tool_is() {
    let sandbox = Sandbox::new();
    let twice = |object: &str, expect: &str| {
        let steps =
            format!("steps: [{{create: crd.yaml}}, {{apply: {object}}}, {{apply: {object}, expect: {expect}}}]");
        sandbox.play(&steps, "server-side").exits(0);
    };
    twice("{apiVersion: example.com/v1, kind: Widget, metadata: {name: a, ownerReferences: null}}", "changed");
    let role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}, rules: []}";
    sandbox.play(&format!("steps: [{{apply: {role}}}, {{apply: {role}, expect: unchanged}}]"), "client-side").exits(0);
    // Here the server puts the address back before it decides whether to keep the old time.
    twice(
        "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {clusterIP: '', ports: [{port: 80}]}}",
        "unchanged",
    );
}
