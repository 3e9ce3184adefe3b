//! Rules of the reference tool that the catalogue does not ask of every tool.

use crate::sandbox::{CRD, Sandbox};

#[test]
fn an_object_that_another_release_lists_is_pruned_only_by_the_last() {
    let scenario = "steps:
  - apply: fewer.yaml
  - {apply: fewer.yaml, release: other}
  - apply: []
  - assert: {object: configmap/settings, gone: false}
  - {apply: [], release: other}
  - assert: {object: configmap/settings, gone: true}";
    Sandbox::new().play(scenario, "reference").exits(0);
}

#[test]
fn a_dropped_crd_stays_until_its_objects_leave() {
    let scenario = "steps:
  - apply: [widget.yaml, crd.yaml]
  - {apply: widget.yaml, expect: unchanged}
  - assert: {object: crd/widgets.example.com, gone: false}
  - apply: []
  - assert: {object: crd/widgets.example.com, gone: true}";
    Sandbox::new().play(scenario, "reference").exits(0);
}

#[test]
fn a_refused_manifest_leaves_the_installer_its_fields() {
    let scenario = "steps:
  - create: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}
  - apply: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 70000}]}}
    expect: {service/a: {error: '70000'}}";
    Sandbox::new().play(scenario, "reference").exits(0);
}

#[test]
fn an_object_with_no_record_loses_old_fields_and_keeps_what_was_assigned() {
    let scenario = "kubernetes: '1.15'
steps:
  - create:
      apiVersion: v1
      kind: Service
      metadata: {name: a, annotations: {by: controller}}
      spec: {type: NodePort, selector: {app: a}, ports: [{port: 80, nodePort: 30080}]}
  - apply: &new {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: NodePort, ports: [{port: 80}]}}
  - assert:
      object: service/a
      fields: {metadata.annotations.by: controller, 'spec.ports[0].nodePort': 30080}
      absent: [spec.selector]
  - {apply: *new, expect: unchanged, reports: unchanged}";
    Sandbox::new().play(scenario, "reference").exits(0);
}

#[test]
fn an_added_field_that_the_manifest_rules_out_goes_with_a_warning() {
    let scenario = "steps:
  - apply: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: LoadBalancer, ports: [{port: 80}]}}
  - patch:
      object: service/a
      manager: firewall
      merge: {metadata: {labels: {by: firewall}}, spec: {loadBalancerSourceRanges: [10.0.0.0/8]}}
  - apply: &new {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: ClusterIP, ports: [{port: 80}]}}
    expect: {warning: 'removed .spec.loadBalancerSourceRanges, which another manager wrote'}
  - assert: {object: service/a, fields: {spec.type: ClusterIP, metadata.labels.by: firewall}}
  - {apply: *new, expect: unchanged}";
    Sandbox::new().play(scenario, "reference").exits(0);
}

#[test]
fn a_target_port_of_zero_is_left_to_its_default() {
    let scenario = "steps:
  - apply: &it {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80, targetPort: 0}]}}
  - {apply: *it, expect: unchanged}
  - assert: {object: service/a, fields: {'spec.ports[0].targetPort': 80}}";
    Sandbox::new().play(scenario, "reference").exits(0);
}

#[test]
fn an_old_server_gets_back_the_addresses_that_a_new_type_has_no_use_for() {
    let scenario = "kubernetes: '1.15'
steps:
  - apply: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: NodePort, ports: [{port: 80}]}}
  - apply: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}
  - assert: {object: service/a, absent: ['spec.ports[0].nodePort']}
  - apply: {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: ExternalName, externalName: example.com}}
  - assert: {object: service/a, absent: [spec.clusterIP]}";
    Sandbox::new().play(scenario, "reference").exits(0);
}

#[test]
fn an_item_that_the_server_did_not_track_outlasts_a_second_apply() {
    let list = "{type: array, x-kubernetes-list-type: set, items: {type: string}}";
    for (ours, both) in [("[]", "[theirs]"), ("[ours]", "[theirs, ours]")] {
        let scenario = format!(
            "steps:
  - create: crd.yaml
  - create: {{apiVersion: example.com/v1, kind: Widget, metadata: {{name: a}}}}
  - patch: {{object: widget/a, manager: controller, merge: {{spec: {{size: [theirs]}}}}}}
  - apply: &it {{apiVersion: example.com/v1, kind: Widget, metadata: {{name: a}}, spec: {{size: {ours}}}}}
  - {{apply: *it, expect: unchanged}}
  - assert: {{object: widget/a, fields: {{spec.size: {both}}}}}"
        );
        Sandbox::new().write("crd.yaml", CRD.replace("{type: integer}", list)).play(&scenario, "reference").exits(0);
    }
}

#[test]
fn the_one_stored_of_two_items_with_one_key_loses_its_old_fields() {
    let deployment = |volumes: &str| {
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {selector: {matchLabels: {a: b}}, \
         template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}], volumes: VOLUMES}}}}"
            .replace("VOLUMES", volumes)
    };
    // The server drops an image volume, whose feature is off.
    let old = deployment("[{name: data, image: {}}, {name: data, secret: {secretName: a, optional: true}}]");
    let new = deployment("[{name: data, secret: {secretName: a}}]");
    let scenario = format!(
        "steps:
  - apply: {old}
  - apply: &new {new}
  - assert: {{object: deploy/a, absent: ['spec.template.spec.volumes[0].secret.optional']}}
  - {{apply: *new, expect: unchanged}}"
    );
    Sandbox::new().play(&scenario, "reference").exits(0);
}

#[test]
fn what_the_server_does_not_store_takes_no_secret_from_a_controller() {
    let scenario = "steps:
  - apply: &bare {apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}
  - patch: {object: sa/a, manager: controller, merge: {secrets: [{name: token}]}}
  - apply: {apiVersion: v1, kind: ServiceAccount, metadata: {name: a}, secrets: [{name: token, kind: Secret}]}
  - apply: *bare
  - assert: {object: sa/a, fields: {secrets: [{name: token}]}}
  - apply: {apiVersion: v1, kind: ServiceAccount, metadata: {name: a}, secrets: [{name: token, knid: Secret}]}
    expect: {sa/a: {error: knid}}";
    Sandbox::new().play(scenario, "reference").exits(0);
}

#[test]
fn an_embedded_object_that_stays_for_a_controller_keeps_its_type() {
    let embedded = "{type: object, x-kubernetes-embedded-resource: true, properties: {spec: {type: string}}}";
    let scenario = "steps:
  - create: crd.yaml
  - apply: {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {size: {apiVersion: v1, kind: A}}}
  - patch: {object: widget/a, manager: controller, merge: {spec: {size: {spec: theirs}}}}
  - apply: &new {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {}}
  - {apply: *new, expect: unchanged}
  - assert: {object: widget/a, fields: {spec.size: {apiVersion: v1, kind: A, spec: theirs}}}";
    Sandbox::new().write("crd.yaml", CRD.replace("{type: integer}", embedded)).play(scenario, "reference").exits(0);
}

const SETTINGS: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: DATA}";

#[test]
fn a_release_that_takes_an_object_up_gets_the_fields_of_the_one_that_dropped_it() {
    let [both, one, other] = ["{x: '1', z: '1'}", "{x: '1'}", "{x: '2'}"].map(|data| SETTINGS.replace("DATA", data));
    let scenario = format!(
        "steps:
  - apply: {both}
  - {{apply: {one}, release: other, expect: {{warning: the release main has it too}}}}
  - assert: {{object: cm/a, fields: {{data: {{x: '1', z: '1'}}}}}}
  - {{apply: {other}, release: other, expect: {{error: 'conflict with \"reference\": .data.x'}}}}
  - apply: []
  - {{apply: {other}, release: other}}
  - assert: {{object: cm/a, fields: {{data: {{x: '2'}}}}, owners: {{data.x: [reference/other]}}}}"
    );
    Sandbox::new().play(&scenario, "reference").exits(0);
}

#[test]
fn a_server_that_tracks_no_owners_lets_no_second_release_change_an_object() {
    let [ours, theirs] = ["{x: '1'}", "{z: '1'}"].map(|data| SETTINGS.replace("DATA", data));
    let scenario = format!(
        "kubernetes: '1.15'
steps:
  - apply: {ours}
  - {{apply: {theirs}, release: other, expect: {{error: conflict}}}}
  - {{apply: {ours}, release: other, expect: unchanged}}"
    );
    Sandbox::new().play(&scenario, "reference").exits(0);
}

#[test]
fn only_a_manager_that_has_taken_an_object_over_keeps_it_from_pruning() {
    let owner = "{apiVersion: v1, kind: Secret, name: a, uid: '1', controller: true}";
    for (write, is_gone) in [
        ("merge: {data: {x: edited}}", true),
        ("apply: {metadata: {labels: {by: them}}}", true),
        ("apply: {data: {theirs: '1'}}", false),
        ("force: true, apply: {data: {x: theirs}}", false),
        (&format!("merge: {{metadata: {{ownerReferences: [{owner}]}}}}"), false),
        ("merge: {metadata: {labels: {kustomize.toolkit.fluxcd.io/prune: Disabled}}}", false),
        ("merge: {metadata: {annotations: {argocd.argoproj.io/sync-options: 'Replace=true, Prune=false'}}}", false),
    ] {
        let scenario = format!(
            "steps:
  - apply: {}
  - patch: {{object: cm/a, manager: them, {write}}}
  - apply: []
  - assert: {{object: cm/a, gone: {is_gone}}}",
            SETTINGS.replace("DATA", "{x: ours}")
        );
        Sandbox::new().play(&scenario, "reference").exits(0);
    }
}

#[test]
fn an_object_that_a_controller_made_is_not_overwritten() {
    let scenario = "steps:
  - patch:
      object: cm/a
      manager: operator
      apply: {metadata: {ownerReferences: [{apiVersion: v1, kind: Secret, name: a, uid: '1', controller: true}]}}
  - patch: {object: cm/a, manager: operator, merge: {data: {x: theirs}}}
  - apply: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {x: ours}}
    expect: {error: 'conflict with \"operator\"'}";
    Sandbox::new().play(scenario, "reference").exits(0);
}

#[test]
fn a_bound_claim_and_its_namespace_stay_until_someone_deletes_the_claim() {
    let scenario = "controllers: true
steps:
  - apply:
      - {apiVersion: v1, kind: Namespace, metadata: {name: team}}
      - apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: data, namespace: team}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - {apply: [], expect: {warning: 'namespace/team: not pruned yet, since persistentvolumeclaim/data lives in it'}}
  - assert: {object: pvc/data, namespace: team, absent: [metadata.deletionTimestamp]}
  - delete: {object: pvc/data, namespace: team}
  - apply: []
  - assert: {object: namespace/team, gone: true}";
    Sandbox::new().play(scenario, "reference").exits(0);
}

#[test]
fn the_clusters_own_namespaces_are_given_up() {
    let scenario = "steps:
  - apply: {apiVersion: v1, kind: Namespace, metadata: {name: kube-system, labels: {a: b}}}
  - {apply: [], expect: {warning: the cluster's own}}";
    Sandbox::new().play(scenario, "reference").exits(0);
}

#[test]
fn a_service_keeps_its_port_while_its_successor_is_invalid() {
    let service = |name: &str, port: u32| {
        format!(
            "{{apiVersion: v1, kind: Service, metadata: {{name: {name}}}, \
             spec: {{type: NodePort, ports: [{{port: {port}, nodePort: 30080}}]}}}}"
        )
    };
    let scenario = format!(
        "steps:
  - apply: {}
  - {{apply: {}, expect: error}}
  - assert: {{object: service/old, gone: false}}
  - apply: {}
  - assert: {{object: service/old, gone: true}}",
        service("old", 80),
        service("new", 70000),
        service("new", 80)
    );
    Sandbox::new().play(&scenario, "reference").exits(0);
}

#[test]
fn objects_are_not_migrated_into_a_schema_that_would_prune_them() {
    let scenario = "steps:
  - apply: crd.yaml
  - create: {apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {size: 1}}
  - {apply: next.yaml, expect: {error: storedVersions}}
  - assert: {object: crd/widgets.example.com, count: {spec.versions: 1}}
  - delete: widget/a
  - apply: next.yaml
  - assert: {object: crd/widgets.example.com, fields: {status.storedVersions: [v2]}}";
    let next = CRD.replace("name: v1", "name: v2").replace("size", "weight");
    Sandbox::new().write("next.yaml", next).play(scenario, "reference").exits(0);
}
