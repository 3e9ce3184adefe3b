"""Creates, applies, lists and watches with the Python `kubernetes` client, on the server in $KUBECONFIG."""

from importlib import import_module
from pathlib import Path

# It is installed for this check alone, where the type checker does not look.
kubernetes = import_module("kubernetes")


def main() -> None:
    kubernetes.config.load_kube_config()
    api = kubernetes.client.ApiClient()
    core, apps = kubernetes.client.CoreV1Api(api), kubernetes.client.AppsV1Api(api)

    kubernetes.utils.create_from_yaml(api, str(Path(__file__).with_name("workloads.yaml")))
    assert apps.read_namespaced_deployment_status("web", "default").status.ready_replicas == 2

    # The client's models refuse an object that lacks a required field, so these check what the controllers write.
    assert len(core.list_node().items) == 1
    assert len(core.list_persistent_volume().items) == 3
    assert len(apps.list_namespaced_controller_revision("default").items) == 2
    assert kubernetes.client.BatchV1Api(api).read_namespaced_job("seed", "default").status.succeeded == 1
    first = core.list_namespaced_pod("default", limit=4)
    rest = core.list_namespaced_pod("default", _continue=first.metadata._continue)
    assert (len(first.items), len(rest.items)) == (4, 2)

    dynamic = kubernetes.dynamic.DynamicClient(api)
    deployments = dynamic.resources.get(api_version="apps/v1", kind="Deployment")
    scaled = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {"replicas": 3}}
    try:
        dynamic.server_side_apply(deployments, scaled, namespace="default", field_manager="python")
    except kubernetes.dynamic.exceptions.ConflictError:
        dynamic.server_side_apply(deployments, scaled, namespace="default", field_manager="python", force_conflicts=True)
    else:
        raise AssertionError("the apply met no conflict")

    since = {"resource_version": first.metadata.resource_version, "timeout_seconds": 1}
    events = list(kubernetes.watch.Watch().stream(core.list_namespaced_pod, "default", **since))
    seen = [(event["type"], event["object"].status.phase) for event in events]
    assert (seen[0], seen[-1]) == (("ADDED", "Pending"), ("MODIFIED", "Running")), seen


if __name__ == "__main__":
    main()
