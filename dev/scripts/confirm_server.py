"""The real server of `real-apiserver with`, and the real tools that write to it."""
import json
import os
import re
import shutil
import subprocess
import time
import urllib.parse
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from real_server import RealServer

Object = dict[str, Any]
REAL = Path(os.environ["REAL"])
KUBECTL = str(REAL / "bin/kubectl")
ENVIRONMENT = {"PATH": os.environ["PATH"], "HOME": str(REAL / "home"), "KUBECONFIG": str(REAL / "kubeconfig")}
INITIAL_NAMESPACES = ("default", "kube-system", "kube-public", "kube-node-lease")
HELMS_MARKS = {"labels": ["app.kubernetes.io/managed-by"],
               "annotations": ["meta.helm.sh/release-name", "meta.helm.sh/release-namespace"]}


def run(*command: str | Path, given: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, env=ENVIRONMENT, input=given, text=True, capture_output=True, check=False)


def stream(objects: list[Object]) -> str:
    return "".join(f"---\n{json.dumps(each, indent=1)}\n" for each in objects)


def is_crd(each: Object) -> bool:
    return bool(each["kind"] == "CustomResourceDefinition")


def printed(each: Object) -> str:
    """As kubectl prints it."""
    group = each["apiVersion"].rpartition("/")[0]
    return f"{each['kind'].lower()}{'.' * bool(group)}{group}/{each['metadata']['name']}"


@dataclass
class Applied:
    """What one run of a tool said. kubectl names the objects that it wrote, and Helm only what failed."""
    error: str
    refused: list[Object]
    configured: set[str]


class Server:
    def __init__(self, namespace: str) -> None:
        self.namespace = namespace
        self.send = partial(RealServer(REAL / "kubeconfig").send, lenient=True)
        self.resources: dict[tuple[str, str], Object] = {}
        # With --namespace, kubectl would refuse the objects that name another.
        run(KUBECTL, "config", "set-context", "--current", f"--namespace={namespace}").check_returncode()

    def path(self, each: Object) -> str | None:
        """None if the server has never served its kind."""
        version, key = each["apiVersion"], (each["apiVersion"], each["kind"])
        root = f"/apis/{version}" if "/" in version else f"/api/{version}"
        if key not in self.resources:
            served = (self.send("GET", root) or {}).get("resources", [])
            self.resources |= {(version, it["kind"]): it for it in served if "/" not in it["name"]}
        if key not in self.resources:
            return None
        scope = f"/namespaces/{each['metadata'].get('namespace') or self.namespace}" * self.resources[key]["namespaced"]
        return f"{root}{scope}/{self.resources[key]['name']}/{urllib.parse.quote(each['metadata']['name'])}"

    def name(self, each: Object) -> str:
        """As the results of `check` name it."""
        namespace = re.findall("/namespaces/([^/]+)/", self.path(each) or "")
        return printed(each) if namespace in ([], ["default"]) else f"{namespace[0]}/{printed(each)}"

    def live(self, objects: list[Object]) -> dict[str, Object]:
        found = ((each, self.send("GET", path)) for each in objects if (path := self.path(each)))
        return {self.name(each): live for each, live in found if live}

    def assume_namespaces(self, objects: list[Object]) -> None:
        own = {each["metadata"]["name"] for each in objects if each["kind"] == "Namespace"}
        for name in {each["metadata"].get("namespace") or self.namespace for each in objects} - own:
            self.send("POST", "/api/v1/namespaces", {"metadata": {"name": name}})

    def kubectl(self, objects: list[Object], *command: str) -> Applied:
        shutil.rmtree(REAL / "home/.kube/cache/discovery", ignore_errors=True)
        done = run(KUBECTL, *command, "-f", "-", given=stream(objects))
        lines = [line.split(" ", 1) for line in done.stdout.splitlines()]
        missing = Counter(map(printed, objects)) - Counter(name for name, _ in lines)
        configured = {name for name, word in lines if word == "configured"}
        refused = [each for each in objects if printed(each) in missing]
        return Applied(done.stderr * bool(done.returncode), refused, configured)

    def helm(self, objects: list[Object]) -> Applied:
        """No controller runs here to end a hook, so hooks are left out. A subchart's files are not stored."""
        chart = REAL / f"chart-{time.monotonic_ns()}"
        (chart / "charts/all/templates").mkdir(parents=True)
        for folder in (chart, chart / "charts/all"):
            (folder / "Chart.yaml").write_text(f"apiVersion: v2\nname: {folder.name}\nversion: 1.0.0\n")
        for index, each in enumerate(objects):
            (chart / f"charts/all/{index}.json").write_text(json.dumps(each))
            (chart / f"charts/all/templates/{index:04}.yaml").write_text(f'{{{{ .Files.Get "{index}.json" }}}}')
        # A release cannot make the namespace that it is kept in.
        for each in objects:
            if each["kind"] == "Namespace" and each["metadata"]["name"] == self.namespace:
                marks = {"labels": dict.fromkeys(HELMS_MARKS["labels"], "Helm"),
                         "annotations": dict(zip(HELMS_MARKS["annotations"], ["real", self.namespace], strict=True))}
                self.send("POST", "/api/v1/namespaces", {"metadata": {"name": self.namespace, **marks}})
        done = run("helm", "upgrade", "--install", "--no-hooks", "--qps=1000", "-n", self.namespace, "real", chart)
        error = done.stderr[done.stderr.find("Error:"):] * bool(done.returncode)
        named = set(re.findall(r'(\w+)(?:\.[\w.]+)? "([^"]+)" (?:is invalid|is forbidden|in namespace)', error))
        named |= {(kind, name) for name, kind in re.findall(r'cannot patch "([^"]+)" with kind (\w+)', error)}
        return Applied(error, [it for it in objects if (it["kind"], it["metadata"]["name"]) in named], set())

    def apply(self, tool: str, objects: list[Object]) -> Applied:
        if tool == "helm":
            return self.helm(objects)
        return self.kubectl(objects, *{"client-side": ["apply"], "server-side": ["apply", "--server-side"],
                                       "create": ["create"]}[tool])

    def install(self, tool: str, objects: list[Object]) -> list[Object]:
        """Puts the objects in place as people do, and gives those that cannot be."""
        self.assume_namespaces(objects)
        first = [each for each in objects if is_crd(each) or each["kind"] == "Namespace"]
        rest = [each for each in objects if each not in first]
        refused = []
        for step in filter(None, (first, objects if tool == "helm" else rest)):
            applied = self.apply(tool, step)
            if applied.error and tool == "helm":
                raise RuntimeError(applied.error)
            if applied.refused and tool == "client-side":
                applied = self.apply("server-side", applied.refused)
            refused += applied.refused
            # Discovery follows a CRD a little later.
            time.sleep(1 if step is first else 0)
        return refused

    def wipe(self, objects: list[Object]) -> None:
        """No controller runs here to empty a namespace, or to take a finalizer off."""
        secrets = f"/api/v1/namespaces/{self.namespace}/secrets"
        self.send("DELETE", f"{secrets}?labelSelector=owner%3Dhelm")
        names = {each["metadata"].get("namespace") or self.namespace for each in objects}
        names |= {each["metadata"]["name"] for each in objects if each["kind"] == "Namespace"}
        paths = {self.path(each): is_crd(each) for each in objects if each["kind"] != "Namespace"}
        for path, is_definition in sorted(paths.items(), key=lambda pair: pair[1]):
            left = path and self.send("DELETE", path, {"propagationPolicy": "Background"})
            if path and left and left["metadata"].get("finalizers") and not is_definition:
                self.send("PATCH", path, {"metadata": {"finalizers": None}})
        for name in names - set(INITIAL_NAMESPACES):
            if self.send("DELETE", f"/api/v1/namespaces/{name}"):
                self.send("PUT", f"/api/v1/namespaces/{name}/finalize", {"metadata": {"name": name}})
        deadline = time.monotonic() + 120
        while (self.send("GET", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions?limit=1") or {})["items"]:
            if time.monotonic() > deadline:
                raise RuntimeError("the server did not delete the CRDs")
            time.sleep(0.5)
