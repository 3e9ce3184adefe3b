"""Overlays for compare-overlays. Names come from small pools, so that patches often meet what the base has."""

import json
import random
from collections.abc import Callable
from typing import Any

Tree = dict[str, Any]

NAMES = ["a", "b", "c"]
IMAGES = ["web", "web:1", "web2:1", "r.io/web:1", "rxio/web", "r.io:5000/web:1", "side:2@sha256:ab", "side@md5:ab"]
TEXTS = ["x", "y z", "1", "true", "", "yes", "null", "1.0", "two\nlines\n", "1e3", "0x1f", "a: b", "é"]
NUMBERS = [0, 1, 80, 1000000, -3, 0.5]
WORKLOADS = [("apps/v1", "Deployment"), ("apps/v1", "DaemonSet"), ("extensions/v1beta1", "Deployment")]


class Plain(str):
    """A scalar that is written without quotes."""


ODD = [Plain(it) for it in ["yes", "on", "~", "", "0644", "0o7", "1_0", "1.0", "2020-01-01", "1:30", "True", "null"]]


def block(value: Any, indent: str = "") -> str:
    """Block YAML, which kustomize treats otherwise than JSON."""
    if isinstance(value, dict) and value:
        return "".join(f"\n{indent}{key}: {block(inner, indent + '  ')}" for key, inner in value.items())
    if isinstance(value, list) and value:
        return "".join(f"\n{indent}- {block(inner, indent + '  ').lstrip()}" for inner in value)
    is_plain = isinstance(value, Plain) or value in ["x", *NAMES, *IMAGES]
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)


class Generator:
    def __init__(self, source: random.Random) -> None:
        self.random = source
        self.is_patch = False
        # How often a value is something that few would write.
        self.oddness = source.choice([0, 0.01, 0.04])

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def pick(self, *choices: Any) -> Any:
        return self.random.choice(choices)

    def text(self) -> Any:
        return self.pick(*ODD, *NUMBERS, True) if self.chance(self.oddness) else self.pick(*TEXTS)

    def some(self, share: float = 0.4, **makers: Callable[[], Any]) -> Tree:
        """A map with some of these keys."""
        made = {key: make() for key, make in makers.items() if self.chance(share)}
        for key in made:
            if self.chance(self.oddness + 0.06 * self.is_patch):
                made[key] = None if self.chance(0.8) else self.pick({}, [], "x")
        if self.is_patch and self.chance(0.06):
            made["$patch"] = self.pick("delete", "replace", "merge")
        return made

    def items(self, make: Callable[[], Any]) -> list[Any]:
        made = [make() for _ in range(self.pick(0, 1, 1, 2, 2, 3))]
        if self.is_patch and self.chance(0.08):
            made.insert(self.random.randint(0, len(made)), {"$patch": self.pick("delete", "replace", "merge")})
        return made

    def named(self, make: Callable[[], Tree]) -> list[Any]:
        names = self.random.choices(NAMES, k=3) if self.chance(0.1) else self.random.sample(NAMES, 3)
        return self.items(lambda: ({} if self.chance(self.oddness) else {"name": names.pop()}) | make())

    def texts(self) -> Tree:
        return self.some(a=self.text, b=self.text, c=self.text)

    def ports(self, key: str) -> list[Any]:
        rest = {"protocol": lambda: self.pick("TCP", "UDP"), "name": lambda: self.pick(*NAMES)}
        return self.items(lambda: {key: self.pick(53, 80, 443, 8080)} | self.some(0.4, **rest))

    def container(self) -> Tree:
        return self.some(
            image=lambda: self.pick(*IMAGES),
            args=lambda: self.items(self.text),
            env=lambda: self.named(lambda: self.some(value=self.text, valueFrom=lambda: {"fieldRef": self.texts()})),
            ports=lambda: self.ports("containerPort"),
            resources=lambda: self.some(limits=self.texts),
        )

    def pod(self) -> Tree:
        volume = {"emptyDir": dict, "configMap": lambda: {"name": self.pick(*NAMES)}}
        spread = {"whenUnsatisfiable": lambda: self.pick(*NAMES), "maxSkew": lambda: self.pick(1, 2)}
        return self.some(0.8, containers=lambda: self.named(self.container)) | self.some(
            0.25,
            volumes=lambda: self.named(lambda: self.some(0.4, **volume)),
            tolerations=lambda: self.items(self.texts),
            topologySpreadConstraints=lambda: self.items(lambda: {"topologyKey": self.pick(*NAMES)} | self.some(0.5, **spread)),
            nodeSelector=self.texts,
            serviceAccountName=lambda: self.pick(*NAMES),
        )

    def anything(self, depth: int = 2) -> Tree:
        makers: dict[str, Callable[[], Any]] = {"t": self.text, "k": lambda: self.pick(*NUMBERS)}
        if depth:
            makers["m"] = lambda: self.anything(depth - 1)
            makers["l"] = lambda: self.named(lambda: self.anything(depth - 1))
            makers["containers"] = lambda: self.named(lambda: self.some(0.8, image=lambda: self.pick(*IMAGES)))
        return self.some(0.5, **makers)

    def body(self, kind: str) -> Tree:
        if kind == "Service":
            return {"spec": self.some(0.8, ports=lambda: self.ports("port"), selector=self.texts)}
        if kind == "ConfigMap":
            return self.some(0.9, data=self.texts)
        if kind == "ServiceAccount":
            return self.some(0.7, secrets=lambda: self.named(dict), imagePullSecrets=lambda: self.named(dict))
        if kind in ["Widget", "Namespace"]:
            return {"spec": self.anything(2 if kind == "Widget" else 0)}
        template = {"spec": self.pod()} | self.some(0.3, metadata=lambda: self.some(annotations=self.texts))
        return {"spec": {"template": template} | self.some(replicas=lambda: self.pick(1, 2))}

    def object(self, like: Tree | None = None) -> Tree:
        others = [("v1", kind) for kind in ["Service", "Service", "ConfigMap", "ServiceAccount", "Namespace"]]
        version, kind = self.pick(*WORKLOADS, *WORKLOADS[:2], *others, ("example.com/v1", "Widget"))
        metadata = {"name": self.pick(*NAMES)} | ({"namespace": self.pick("default", "x")} if self.chance(0.2) else {})
        if like and not self.chance(self.oddness):
            version, kind = like["apiVersion"], like["kind"]
            metadata = {key: value for key, value in like["metadata"].items() if key in ["name", "namespace"]}
        metadata |= self.some(
            0.15,
            labels=lambda: {"d": "x"} | self.texts(),
            annotations=self.texts,
            finalizers=lambda: self.items(lambda: self.pick(*NAMES, "d", "e", "f")),
        )
        return {"apiVersion": version, "kind": kind, "metadata": metadata} | self.body(kind)

    def operations(self, like: Tree) -> list[Tree]:
        path, value = "", like
        while isinstance(value, dict | list) and value and (not path or self.chance(0.75)):
            keys = [key for key in value if key not in ["apiVersion", "kind"]] if isinstance(value, dict) else None
            key = self.pick(*(keys or range(len(value))))
            path, value = f"{path}/{key}", value[key]
        verb = self.pick("add", "add", "replace", "remove")
        if verb == "add" and isinstance(value, dict | list):
            path += "/extra" if isinstance(value, dict) else self.pick("/-", "/0")
        new = self.pick(self.text, self.texts, lambda: self.pick(*NUMBERS))()
        return [{"op": verb, "path": path} | ({} if verb == "remove" else {"value": new})]

    def target(self, like: Tree) -> Tree:
        name = self.pick(like["metadata"]["name"], like["metadata"]["name"], "a|b", ".*")
        rest = {"version": lambda: "v1", "namespace": lambda: like["metadata"].get("namespace", "default")}
        return {"kind": like["kind"]} | self.some(0.7, name=lambda: name) | self.some(0.1, **rest)

    def write(self, *documents: Any) -> str:
        style = self.pick(json.dumps, block, block, block)
        return "---\n".join(style(document).lstrip() + "\n" for document in documents)

    def add_patch(self, objects: list[Tree], kustomization: Tree, files: dict[str, str]) -> None:
        like, name = self.pick(*objects), f"patch-{len(files)}.yaml"
        is_json = self.chance(0.2)
        key = self.pick("patches", "patches", "patchesJson6902" if is_json else "patchesStrategicMerge")
        entry = {"target": self.target(like)} if is_json or self.chance(0.25) else {}
        self.is_patch = not is_json
        more = [self.object(self.pick(*objects))] if not entry and self.chance(0.15) else []
        text = self.write(self.operations(like)) if is_json else self.write(self.object(like), *more)
        self.is_patch = False
        files[f"overlay/{name}"] = text
        field, value = self.pick(("path", name), ("patch", text))
        kustomization.setdefault(key, []).append(value if key == "patchesStrategicMerge" else entry | {field: value})

    def image(self) -> Tree:
        return {"name": self.pick("web", "r.io/web", "side", "r.io:5000/web")} | self.some(
            newName=lambda: self.pick("side", "new", ""),
            newTag=lambda: self.pick("2", "v1.0", ""),
            digest=lambda: "sha256:cd",
        )

    def files(self) -> dict[str, str]:
        objects = [self.object() for _ in range(self.pick(1, 1, 2, 3))]
        files = {"base/objects.yaml": self.write(*objects), "base/kustomization.yaml": "resources: [objects.yaml]\n"}
        kustomization: Tree = {self.pick("resources", "bases"): ["../base"]}
        if self.chance(0.02):
            kustomization["resources"] = self.pick(["../base/objects.yaml"], ["none.yaml"], ["../base"] * 2, ["."])
        for _ in range(self.pick(0, 1, 1, 1, 1, 2, 2)):
            self.add_patch(objects, kustomization, files)
        if self.chance(0.3):
            kustomization["images"] = [self.image() for _ in range(self.pick(1, 2))]
        return files | {"overlay/kustomization.yaml": json.dumps(kustomization) + "\n"}
