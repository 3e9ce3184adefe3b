"""The requests that record-controllers makes. Each story has a namespace of its name; `uid-of-NAME` stands for a uid."""

from typing import Any

Json = dict[str, Any]
Step = tuple[str, str, Json | None]


def namespace(name: str) -> Step:
    return "POST", "/api/v1/namespaces", {"metadata": {"name": name, "labels": {"story": name}}}


def template(image: str, **spec: object) -> Json:
    return {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "web", "image": image}], **spec}}


def workload(path: str, **spec: object) -> Step:
    spec = {"selector": {"matchLabels": {"app": "web"}}, "template": template("web:1"), **spec}
    return "POST", path, {"metadata": {"name": "web", "annotations": {"note": "first"}}, "spec": spec}


def change(path: str, name: str = "web", **spec: object) -> Step:
    return "PATCH", f"{path}/{name}", {"spec": spec}


def delete(path: str, name: str = "web", policy: str = "Background") -> Step:
    return "DELETE", f"{path}/{name}", {"propagationPolicy": policy}


def deployment() -> list[Step]:
    path = "/apis/apps/v1/namespaces/deployment/deployments"
    return [
        workload(path, replicas=2, revisionHistoryLimit=2),
        change(path, template=template("web:2")),
        change(path, template=template("web:1")),
        change(path, replicas=1),
        change(path, paused=True, template=template("web:3")),
        change(path, replicas=2),
        change(path, paused=False),
        change(path, strategy={"type": "Recreate", "rollingUpdate": None}, template=template("web:4")),
        delete(path, policy="Orphan"),
        workload(path, replicas=1, template=template("web:4")),
        delete(path, policy="Foreground"),
    ]


def stuck() -> list[Step]:
    path = "/apis/apps/v1/namespaces/stuck/deployments"
    return [
        workload(path, replicas=2),
        change(path, template=template("web:2", schedulingGates=[{"name": "hold"}])),
        change(path, template=template("web:1")),
        change(path, template=template("web:1", schedulingGates=None)),
        change(path, template=template("web:1", priorityClassName="missing")),
        delete(path),
    ]


def replicas() -> list[Step]:
    sets, pods = "/apis/apps/v1/namespaces/replicas/replicasets", "/api/v1/namespaces/replicas/pods"
    controllers = "/api/v1/namespaces/replicas/replicationcontrollers"
    return [
        ("POST", pods, {**template("web:0"), "metadata": {"name": "stray", "labels": {"app": "web"}}}),
        workload(sets, replicas=2),
        ("PATCH", f"{pods}/stray", {"metadata": {"labels": {"app": "other"}}}),
        change(sets, replicas=0),
        change(sets, replicas=1, template=template("web:1", priorityClassName="missing")),
        delete(sets),
        workload(controllers, selector={"app": "web"}),
        delete(controllers),
    ]


def stateful() -> list[Step]:
    path = "/apis/apps/v1/namespaces/stateful/statefulsets"
    storage = {"accessModes": ["ReadWriteOnce"], "storageClassName": "", "resources": {"requests": {"storage": "1Gi"}}}
    return [
        workload(path, replicas=2, serviceName="web", volumeClaimTemplates=[{"metadata": {"name": "data"}, "spec": storage}]),
        change(path, template=template("web:2"), updateStrategy={"rollingUpdate": {"partition": 1}}),
        delete("/api/v1/namespaces/stateful/pods", "web-0"),
        change(path, updateStrategy={"rollingUpdate": {"partition": 0}}),
        change(path, template=template("web:1")),
        change(path, replicas=1),
        delete("/api/v1/namespaces/stateful/persistentvolumeclaims", "data-web-0"),
        delete(path),
    ]


def daemon() -> list[Step]:
    path = "/apis/apps/v1/namespaces/daemon/daemonsets"
    return [
        workload(path),
        change(path, template=template("web:2")),
        change(path, template=template("web:1")),
        change(path, template=template("web:3"), updateStrategy={"type": "OnDelete", "rollingUpdate": None}),
        change(path, template=template("web:3", nodeSelector={"disk": "none"})),
        delete(path),
    ]


def job() -> list[Step]:
    path = "/apis/batch/v1/namespaces/job/jobs"
    failing = {**template("web:1", restartPolicy="Never"), "metadata": {"annotations": {"fake-apiserver/phase": "Failed"}}}

    def create(name: str, pod: Json | None = None, **spec: object) -> Step:
        pods = template("web:1", restartPolicy="Never", **(pod or {}))
        return "POST", path, {"metadata": {"name": name}, "spec": {"template": pods, **spec}}

    return [
        create("once"),
        delete(path, "once"),
        create("indexed", completions=3, parallelism=2, completionMode="Indexed"),
        delete(path, "indexed"),
        create("later", suspend=True, parallelism=2),
        change(path, "later", suspend=False),
        delete(path, "later"),
        create("held", {"schedulingGates": [{"name": "hold"}]}),
        change(path, "held", suspend=True),
        ("POST", path, {"metadata": {"name": "failing"}, "spec": {"backoffLimit": 0, "template": failing}}),
    ]


def garbage() -> list[Step]:
    path = "/api/v1/namespaces/garbage/configmaps"

    def create(name: str, *owners: str, blocks: bool = False, held: bool = False) -> Step:
        owner = {"apiVersion": "v1", "kind": "ConfigMap", "blockOwnerDeletion": blocks}
        references = [{**owner, "name": each, "uid": f"uid-of-{each}"} for each in owners]
        return "POST", path, {"metadata": {"name": name, "ownerReferences": references, "finalizers": ["example.com/hold"] * held}}

    return [
        create("dangling", "nobody"),
        create("a"),
        create("b"),
        create("shared", "a", "b"),
        delete(path, "a"),
        delete(path, "b", "Orphan"),
        create("top"),
        create("middle", "top", blocks=True),
        create("blocking", "middle", blocks=True, held=True),
        create("loose", "top", held=True),
        delete(path, "top", "Foreground"),
        ("PATCH", f"{path}/blocking", {"metadata": {"finalizers": None}}),
    ]


def emptied() -> list[Step]:
    path = "/api/v1/namespaces/namespace/configmaps"
    return [
        ("POST", path, {"metadata": {"name": "held", "finalizers": ["example.com/hold"]}}),
        workload("/apis/apps/v1/namespaces/namespace/deployments"),
        delete("/api/v1/namespaces", "namespace"),
        ("PATCH", f"{path}/held", {"metadata": {"finalizers": None}}),
    ]


def roles() -> list[Step]:
    path = "/apis/rbac.authorization.k8s.io/v1/clusterroles"

    def part(name: str, *resources: str) -> Step:
        rules = [{"apiGroups": [""], "resources": [each], "verbs": ["get"]} for each in resources]
        return "POST", path, {"metadata": {"name": name, "labels": {"story": "roles", "part": "yes"}}, "rules": rules}

    rule = {"clusterRoleSelectors": [{"matchLabels": {"part": "yes"}}]}
    return [
        part("z", "pods", "nodes"),
        ("POST", path, {"metadata": {"name": "whole", "labels": {"story": "roles"}}, "aggregationRule": rule}),
        part("a", "secrets", "pods"),
        delete(path, "z"),
        delete(path, "a"),
    ]


def limits() -> list[Step]:
    quotas, budgets = "/api/v1/namespaces/limits/resourcequotas", "/apis/policy/v1/namespaces/limits/poddisruptionbudgets"
    path, maps = "/apis/apps/v1/namespaces/limits/statefulsets", "/api/v1/namespaces/limits/configmaps"
    sized = template("web:1")
    sized["spec"]["containers"][0]["resources"] = {"requests": {"cpu": "250m", "memory": "1Gi"}}
    hard = {"pods": "5", "cpu": "2", "requests.memory": "8Gi", "configmaps": "2", "count/statefulsets.apps": "1", "count/a.b": "1"}
    budget = {"selector": {"matchLabels": {"app": "web"}}, "minAvailable": 1}
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "web-0"}}
    return [
        ("POST", maps, {"metadata": {"name": "web"}}),
        ("POST", quotas, {"metadata": {"name": "web"}, "spec": {"hard": hard}}),
        ("POST", budgets, {"metadata": {"name": "web"}, "spec": budget}),
        workload(path, replicas=3, template=sized),
        delete(maps),
        ("POST", "/api/v1/namespaces/limits/pods/web-0/eviction", eviction),
        change(budgets, minAvailable="50%"),
        change(budgets, minAvailable=None, maxUnavailable=0),
        change(quotas, hard={"cpu": None, "secrets": "1"}),
        change(path, replicas=1),
    ]


STORIES = {
    name: [namespace(name), *steps]
    for name, steps in {
        "deployment": deployment(),
        "stuck": stuck(),
        "replicas": replicas(),
        "stateful": stateful(),
        "daemon": daemon(),
        "job": job(),
        "garbage": garbage(),
        "namespace": emptied(),
        "roles": roles(),
        "limits": limits(),
    }.items()
}
