//! Assertions over several objects, and the controllers that make them.

use crate::sandbox::{Ran, Sandbox};

fn on_web(assertion: &str) -> Ran {
    Sandbox::new()
        .play(&format!("controllers: true\nsteps:\n  - apply: web.yaml\n  - assert: {assertion}"), "client-side")
}

#[test]
fn there_are_pods_only_with_controllers() {
    let pods = "{objects: pods, selector: app=web, total: 2, fields: {kind: Pod, status.phase: Running}}";
    on_web(pods).exits(0);
    let without = format!("steps:\n  - apply: web.yaml\n  - assert: {pods}");
    Sandbox::new().play(&without, "client-side").exits(1).says("pods with app=web");
}

#[test]
fn the_number_of_objects_is_held_to_and_none_never_passes_unasked() {
    on_web("[{objects: po, selector: app=db, total: 0, never: true}, {objects: po, selector: '!app', gone: true}]")
        .exits(0);
    on_web("{objects: pods, selector: app=db, absent: [spec.hostname]}").exits(1).says("at least 1");
    on_web("{objects: pods, total: 1}").exits(1).says("2: web-");
    on_web("{objects: pods, selector: 'app in (web)', gone: true}").exits(1);
}

#[test]
fn every_selected_object_must_hold_and_no_other() {
    let map = |name, tier| {
        format!("{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}, labels: {{tier: {tier}}}}}}}")
    };
    let play = |selector: &str| {
        let assertion = format!("{{objects: cm, selector: {selector}, fields: {{metadata.labels.tier: front}}}}");
        let scenario =
            format!("steps:\n  - apply: [{}, {}]\n  - assert: {assertion}", map("a", "front"), map("b", "back"));
        Sandbox::new().play(&scenario, "client-side")
    };
    play("tier=front").exits(0);
    play("tier").exits(1).says("cm/b");
}

#[test]
fn rendered_objects_can_be_selected() {
    let sandbox = Sandbox::new();
    sandbox.write("kustomization.yaml", "resources: [web.yaml, settings.yaml]");
    let scenario = |total| {
        format!(
            "steps:\n  - render: .\n  - assert: {{objects: deploy, selector: app.kubernetes.io/name, total: {total}}}"
        )
    };
    sandbox.play(&scenario(1), "client-side").exits(0);
    sandbox.play(&scenario(2), "client-side").exits(1);
}

#[test]
fn a_faulty_selection_is_refused_with_its_line() {
    for (assertion, cause) in [
        ("{objects: pods, selector: 'app in web', total: 1}", "not a label selector"),
        ("{object: pod/x, selector: app=web, gone: true}", "go with `objects: KIND`"),
        ("{objects: pod/x, total: 1}", "`objects` takes a kind"),
        ("{objects: pods, selector: app=web}", "asserts nothing"),
        ("{objects: pods, total: 1, gone: true}", "not both"),
        ("{objects: pods, total: 0, absent: [spec.hostname]}", "no fields to check"),
        ("{objects: pods, absent: [spec.template]}", "a Pod has no `spec.template`"),
        ("{objects: pots, total: 0}", "has no resource `pots`"),
    ] {
        on_web(assertion).exits(2).says("case.yaml:4").says(cause);
    }
}
