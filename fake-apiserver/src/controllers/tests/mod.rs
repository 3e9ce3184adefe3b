//! What the recordings cannot show: the stand-ins, the bounds, other releases, and odd owners.

mod recorded;

use std::time::UNIX_EPOCH;

use http::Request;

use super::workloads::MAX_PODS;
use crate::Server;
use crate::controllers::prelude::*;
use crate::schema::Profile;

const CORE: &str = "/api/v1/namespaces/default";
const WEB: &str = "/apis/apps/v1/namespaces/default/deployments/web";

fn start() -> Server {
    Server::builder().controllers(true).start().unwrap()
}

fn workload(api_version: &str, kind: &str, name: &str) -> Value {
    let template =
        json!({"metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": "c", "image": "a:1"}]}});
    let spec = json!({"selector": {"matchLabels": {"app": name}}, "template": template});
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

fn web() -> Value {
    workload("apps/v1", "Deployment", "web")
}

fn put(server: &Server, object: &Value) -> Value {
    server.apply("test", &object.to_string()).unwrap().remove(0).into()
}

fn config_map(name: &str, owner: Option<&Value>) -> Value {
    let reference = |owner: &Value| {
        let (name, uid) = (owner.at("metadata.name"), owner.at("metadata.uid"));
        json!({"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": name, "uid": uid, "blockOwnerDeletion": true})
    };
    let owners: Vec<_> = owner.map(reference).into_iter().collect();
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, "ownerReferences": owners}})
}

/// What is at `field` in each item of the list at `path`.
fn column(server: &Server, path: &str, field: &str) -> Vec<Value> {
    server.read(path).unwrap().list("items").iter().map(|item| item.at(field).clone()).collect()
}

fn phases(server: &Server) -> Vec<Value> {
    column(server, "/api/v1/pods", "status.phase")
}

#[test]
fn nothing_runs_unless_asked_for() {
    let server = Server::start();
    put(&server, &web());
    assert_eq!(server.read(WEB).unwrap()["status"], json!({}));
    assert!(phases(&server).is_empty() && column(&server, "/api/v1/nodes", "").is_empty());
}

#[test]
fn every_release_rolls_out_every_workload() {
    for release in Profile::all().iter().map(Profile::release) {
        let server = Server::builder().kubernetes(release.to_string()).controllers(true).start().unwrap();
        let mut job = workload("batch/v1", "Job", "job");
        job.set("spec.template.spec.restartPolicy", "Never").remove_at("spec.selector");
        server.load(&job.to_string()).unwrap();
        for image in ["a:1", "a:2"] {
            for kind in ["Deployment", "StatefulSet", "DaemonSet"] {
                let mut object = workload("apps/v1", kind, &kind.to_lowercase());
                server
                    .load(&object.each("spec.template.spec.containers[]", |c| c["image"] = image.into()).to_string())
                    .unwrap();
            }
        }
        assert_eq!(phases(&server), ["Running", "Running", "Succeeded", "Running"], "{release}");
        let images: Vec<_> =
            column(&server, "/api/v1/pods", "spec.containers").iter().map(|all| all[0]["image"].clone()).collect();
        assert_eq!(images, ["a:2", "a:2", "a:1", "a:2"], "{release}");
        assert_eq!(column(&server, "/apis/batch/v1/jobs", "status.succeeded"), [1], "{release}");
        assert!(
            server.read("/apis/rbac.authorization.k8s.io/v1/clusterroles/admin").unwrap().has("rules"),
            "{release}"
        );
        server.load("{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: doomed}}").unwrap();
        server.delete("/api/v1/namespaces/doomed").unwrap();
        assert_eq!(server.read("/api/v1/namespaces/doomed").unwrap_err().code(), Some(404), "{release}");
    }
}

#[test]
fn a_seed_and_a_clock_make_runs_the_same() {
    let run = || {
        let server = Server::builder().controllers(true).seed(1).clock(UNIX_EPOCH).start().unwrap();
        put(&server, web().set("spec.replicas", 4));
        put(&server, web().set("spec.replicas", 3).set("spec.template.spec.hostname", "other"));
        server.read("/api/v1/pods").unwrap()
    };
    assert_eq!(run().list("items").len(), 3);
    assert_eq!(run(), run());
}

#[test]
fn a_huge_replica_count_is_cut_short_and_says_so() {
    let server = start();
    let request = Request::post("/apis/apps/v1/namespaces/default/deployments");
    let response = server.request(request.body(web().set("spec.replicas", i32::MAX).to_string()).unwrap());
    assert!(response.headers()["warning"].to_str().unwrap().contains("more than 500 Pods"));
    let status = server.read(WEB).unwrap()["status"].take();
    assert_eq!(status["readyReplicas"], json!(MAX_PODS));
    assert!(super::conditions::is_true(&status, "ReplicaFailure"));

    server.change(WEB, &json!({"spec": {"replicas": 1}})).unwrap();
    assert_eq!(phases(&server), ["Running"]);
    assert!(!super::conditions::is_true(&server.read(WEB).unwrap()["status"], "ReplicaFailure"));
}

#[test]
fn a_refused_pod_is_tried_again_once_it_could_pass() {
    let server = start();
    put(&server, web().set("spec.template.spec.priorityClassName", "late"));
    assert!(phases(&server).is_empty());
    server
        .apply("test", "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: late}, value: 1}")
        .unwrap();
    assert_eq!(phases(&server), ["Running"]);
}

#[test]
fn a_test_can_hold_a_pod_back_or_make_it_unready() {
    let server = start();
    put(&server, web().set("spec.template.metadata.annotations", json!({"fake-apiserver/phase": "Pending"})));
    assert_eq!(phases(&server), ["Pending"]);
    put(&server, &web());
    assert_eq!(server.read(WEB).unwrap().int("status.readyReplicas"), Some(1));

    let name = column(&server, "/api/v1/pods", "metadata.name").remove(0);
    let unready = json!({"status": {"conditions": [{"type": "Ready", "status": "False"}]}});
    server.change(&format!("{CORE}/pods/{}/status", name.text("")), &unready).unwrap();
    assert_eq!(server.read(WEB).unwrap().int("status.unavailableReplicas"), Some(1));
}

#[test]
fn a_daemon_set_follows_the_nodes() {
    let server = start();
    put(&server, &workload("apps/v1", "DaemonSet", "agent"));
    server.apply("test", "{apiVersion: v1, kind: Node, metadata: {name: second}}").unwrap();
    assert_eq!(phases(&server).len(), 2);
    server.delete("/api/v1/nodes/fake-node").unwrap();
    assert_eq!(column(&server, "/api/v1/pods", "spec.nodeName"), ["second"]);
}

#[test]
fn a_claim_gets_a_volume_that_goes_with_it() {
    let server = start();
    let claim = json!({"metadata": {"name": "data"}, "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}});
    let mut set = workload("apps/v1", "StatefulSet", "db");
    set.set("spec.persistentVolumeClaimRetentionPolicy", json!({"whenScaled": "Delete", "whenDeleted": "Delete"}));
    put(&server, set.set("spec.volumeClaimTemplates", vec![claim]).set("spec.replicas", 2));
    assert_eq!(column(&server, "/api/v1/persistentvolumeclaims", "status.phase"), ["Bound", "Bound"]);
    put(&server, set.set("spec.replicas", 1));
    assert_eq!(column(&server, "/api/v1/persistentvolumes", "spec.claimRef.name"), ["data-db-0"]);
    server.delete("/apis/apps/v1/namespaces/default/statefulsets/db").unwrap();
    assert!(column(&server, "/api/v1/persistentvolumes", "").is_empty());
}

#[test]
fn a_load_balancer_gets_an_address() {
    let server = start();
    server
        .apply(
            "test",
            "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: LoadBalancer, ports: [{port: 80}]}}",
        )
        .unwrap();
    let service = server.read(&format!("{CORE}/services/a")).unwrap();
    assert!(service.at("status.loadBalancer.ingress")[0].text("ip").starts_with("198.18."));
}

#[test]
fn owners_in_a_circle_are_deleted_in_the_foreground() {
    let server = start();
    let first = put(&server, &config_map("first", None));
    let second = put(&server, &config_map("second", Some(&first)));
    put(&server, &config_map("first", Some(&second)));
    server.delete(&format!("{CORE}/configmaps/first?propagationPolicy=Foreground")).unwrap();
    assert!(column(&server, &format!("{CORE}/configmaps"), "").is_empty());
}

#[test]
fn dependents_go_with_their_owners_definition_but_outlive_an_unknown_kind() {
    let server = start();
    let version =
        json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}});
    let spec = json!({"group": "example.com", "scope": "Namespaced", "names": {"kind": "Toy", "plural": "toys"}, "versions": [version]});
    put(
        &server,
        &json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "toys.example.com"}, "spec": spec}),
    );
    let mut toy = put(&server, &json!({"apiVersion": "example.com/v1", "kind": "Toy", "metadata": {"name": "a"}}));
    put(&server, &config_map("of-a-toy", Some(&toy)));
    put(&server, &config_map("of-who-knows", Some(toy.set("kind", "Unknown").set("metadata.uid", "other"))));
    server.delete("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/toys.example.com").unwrap();
    assert_eq!(column(&server, &format!("{CORE}/configmaps"), "metadata.name"), ["of-who-knows"]);
}

#[test]
fn a_loaded_dump_keeps_its_owners() {
    let (source, server) = (start(), start());
    let owner = put(&source, &config_map("owner", None));
    let dependent = put(&source, &config_map("dependent", Some(&owner)));
    server.load(&format!("{dependent}\n---\n{owner}")).unwrap();
    assert_eq!(column(&server, &format!("{CORE}/configmaps"), "metadata.name"), ["dependent", "owner"]);
    server.delete(&format!("{CORE}/configmaps/owner")).unwrap();
    assert!(column(&server, &format!("{CORE}/configmaps"), "").is_empty());
}

#[test]
fn a_fork_has_controllers_of_its_own() {
    let server = start();
    put(&server, &web());
    let fork = server.fork();
    fork.delete(WEB).unwrap();
    assert_eq!((phases(&server).len(), phases(&fork).len()), (1, 0));
}
