#!/usr/bin/env python3
"""Records what the real kube-controller-manager makes of a few stories: `record.py 1.34.3`.

It starts a real server and controller manager on loopback, stands in for the scheduler and the kubelet, and writes
NAME.jsonl beside itself: a line for each request, with the objects that had changed or gone once all was quiet.
"""

import json
import ssl
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from stories import STORIES, Step

HERE = Path(__file__).resolve().parent
SCRIPTS = HERE.parents[3] / "scripts"
CONTROLLERS = (
    "garbagecollector,namespace,clusterrole-aggregation,deployment,replicaset,replicationcontroller,statefulset,"
    "daemonset,job,serviceaccount,pvc-protection,pv-protection"
)
RESOURCES = [
    *(f"/api/v1/{name}" for name in ("namespaces", "pods", "configmaps", "serviceaccounts", "replicationcontrollers")),
    *(f"/apis/apps/v1/{name}" for name in ("deployments", "replicasets", "statefulsets", "daemonsets")),
    "/apis/apps/v1/controllerrevisions",
    "/api/v1/persistentvolumeclaims",
    "/apis/batch/v1/jobs",
    "/apis/rbac.authorization.k8s.io/v1/clusterroles",
]
NODE = "fake-node"
Json = dict[str, Any]


class Cluster:
    def __init__(self, kubeconfig: Path) -> None:
        self.url = kubeconfig.read_text().split('server: "')[1].split('"')[0]
        tls = urllib.request.HTTPSHandler(context=ssl._create_unverified_context())
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), tls)

    def send(self, method: str, path: str, body: object = None, manager: str = "story") -> Any:
        media = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": "Bearer test-token", "Content-Type": media, "User-Agent": manager}
        data = None if body is None else json.dumps(body).encode()
        with self.opener.open(urllib.request.Request(self.url + path, data, headers, method=method)) as answer:
            return json.load(answer)

    def objects(self, story: str) -> dict[str, Json]:
        """What is in the story's namespace, and what is named after the story, by uid."""
        found = {}
        for resource in RESOURCES:
            prefix, plural = resource.rsplit("/", 1)
            namespaced = plural not in ("namespaces", "clusterroles")
            listed = self.send("GET", f"{prefix}/namespaces/{story}/{plural}" if namespaced else f"{resource}?labelSelector=story={story}")
            for item in listed["items"]:
                found[item["metadata"]["uid"]] = {"kind": listed["kind"].removesuffix("List"), **item}
        return found

    def run(self, pod: Json) -> None:
        """Takes a Pod one step on, as a scheduler and a kubelet would."""
        meta, phase = pod["metadata"], pod["status"]["phase"]
        path = f"/api/v1/namespaces/{meta['namespace']}/pods/{meta['name']}"
        if "deletionTimestamp" in meta:
            if meta["deletionGracePeriodSeconds"]:
                self.send("DELETE", path, {"gracePeriodSeconds": 0, "preconditions": {"uid": meta["uid"]}})
        elif "schedulingGates" in pod["spec"]:
            pass
        elif "nodeName" not in pod["spec"]:
            self.send("POST", f"{path}/binding", {"metadata": {"name": meta["name"]}, "target": {"name": NODE}})
        elif phase == "Pending" or (phase == "Running" and "job-name" in meta.get("labels", {})):
            end = meta.get("annotations", {}).get("fake-apiserver/phase", "Succeeded")
            ready = {"type": "Ready", "status": str(phase == "Pending"), "lastTransitionTime": meta["creationTimestamp"]}
            status = {"phase": "Running" if phase == "Pending" else end, "conditions": [ready]}
            self.send("PATCH", f"{path}/status", {"status": status}, "kubelet")

    def settle(self, story: str, quiet: float) -> dict[str, Json]:
        objects, since = self.objects(story), time.monotonic()
        while time.monotonic() - since < quiet:
            for pod in (each for each in objects.values() if each["kind"] == "Pod"):
                try:
                    self.run(pod)
                except urllib.error.HTTPError as error:
                    if error.code not in (404, 409):
                        raise
            time.sleep(0.5)
            if (now := self.objects(story)) != objects:
                objects, since = now, time.monotonic()
        return objects

    def record(self, story: str, steps: list[Step]) -> None:
        lines, before = [], dict[str, Json]()
        for method, path, body in steps:
            text = json.dumps(body)
            for each in before.values():
                text = text.replace(f"uid-of-{each['metadata']['name']}\"", f"{each['metadata']['uid']}\"")
            self.send(method, path, json.loads(text))
            # The namespace controller waits five seconds before it acts.
            after = self.settle(story, 12 if story == "namespace" else 3)
            changed = [each for uid, each in after.items() if before.get(uid) != each]
            gone = [uid for uid in before if uid not in after]
            lines.append({"method": method, "path": path, "body": body, "changed": changed, "gone": gone})
            before = after
        (HERE / f"{story}.jsonl").write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


def main(version: str, *only: str) -> None:
    program = subprocess.check_output([SCRIPTS / "kube-tool", "kube-controller-manager", version], text=True).strip()
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([SCRIPTS / "real-apiserver", "up", version, folder], check=True)
        kubeconfig = Path(folder) / "kubeconfig"
        flags = [f"--kubeconfig={kubeconfig}", f"--controllers={CONTROLLERS}", "--secure-port=0", "--leader-elect=false"]
        manager = subprocess.Popen([program, *flags], stderr=subprocess.DEVNULL)
        try:
            cluster = Cluster(kubeconfig)
            cluster.send("POST", "/api/v1/nodes", {"metadata": {"name": NODE}})
            cluster.send("PATCH", f"/api/v1/nodes/{NODE}", {"spec": {"taints": None}})
            time.sleep(5)
            with ThreadPoolExecutor(len(STORIES)) as pool:
                list(pool.map(lambda story: cluster.record(story, STORIES[story]), only or STORIES))
        finally:
            manager.kill()
            subprocess.run([SCRIPTS / "real-apiserver", "down", folder], check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
