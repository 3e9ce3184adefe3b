#!/usr/bin/env python3
"""Records what a disposable real server publishes for a set of awkward definitions: record.py KUBECONFIG."""

import hashlib
import http.client
import json
import re
import ssl
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
AGGREGATED = "application/json;g=apidiscovery.k8s.io;v={};as=APIGroupDiscoveryList"
PROTOBUF = "application/com.github.proto-openapi.spec.v2@v1.0+protobuf"
# The first release whose v1beta1 or v1 definitions take each keyword.
SINCE = {"default": 16, "x-kubernetes-list-map-keys": 16, "x-kubernetes-list-type": 16, "x-kubernetes-map-type": 17}


class Server:
    def __init__(self, kubeconfig: str) -> None:
        port = re.search(r"https://127\.0\.0\.1:(\d+)", kubeconfig)
        token = re.search(r"token: ([\w-]+)", kubeconfig)
        if not port or not token:
            sys.exit("the kubeconfig has no server on 127.0.0.1, or no token")
        self.port, self.token = int(port[1]), token[1]

    def send(self, path: str, accept: str = "application/json", body: Any = None) -> tuple[int, bytes]:
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=ssl._create_unverified_context())
        headers = {"Authorization": f"Bearer {self.token}", "Accept": accept, "Content-Type": "application/json"}
        connection.request("POST" if body else "GET", path, json.dumps(body) if body else None, headers)
        response = connection.getresponse()
        return response.status, response.read()

    def get(self, path: str) -> Any:
        return json.loads(self.send(path)[1])


def without(value: Any, keywords: set[str]) -> Any:
    if isinstance(value, dict):
        return {key: without(member, keywords) for key, member in value.items() if key not in keywords}
    return [without(item, keywords) for item in value] if isinstance(value, list) else value


def with_our_descriptions(value: Any) -> Any:
    """Drops the descriptions that the server adds: ours start with "Ours"."""
    if not isinstance(value, dict):
        return value
    theirs = isinstance(value.get("description"), str) and not value["description"].startswith("Ours")
    return {key: with_our_descriptions(member) for key, member in value.items() if not theirs or key != "description"}


def definitions(minor: int) -> Iterator[dict[str, Any]]:
    wanted = json.loads((HERE / "definitions.json").read_text())
    for spec in without(wanted, {keyword for keyword, since in SINCE.items() if minor < since}):
        beta = minor < 16 or "preserveUnknownFields" in spec
        if beta and minor >= 22:
            continue
        schema, subresources = spec.pop("schema", None), spec.pop("subresources", None)
        validation = schema and {"openAPIV3Schema": schema}
        if beta:
            spec = {"preserveUnknownFields": False, "validation": validation, "subresources": subresources, **spec}
        for index, version in enumerate(spec["versions"]):
            version.update({"served": version["name"] != "v3", "storage": index == 0})
            version.update({} if beta else {"schema": validation, "subresources": subresources})
        name = f"{spec['names']['plural']}.{spec['group']}"
        yield {
            "apiVersion": "apiextensions.k8s.io/" + ("v1beta1" if beta else "v1"),
            "kind": "CustomResourceDefinition",
            "metadata": {"name": name, "annotations": {"api-approved.kubernetes.io": "unapproved"}},
            "spec": spec,
        }


def fields(message: bytes, number: int) -> Iterator[bytes]:
    """The fields with this number, in a protobuf message that has only length-delimited ones."""
    rest = iter(message)

    def varint(first: int) -> int:
        return first if first < 0x80 else first & 0x7F | varint(next(rest)) << 7

    for first in rest:
        tag = varint(first)
        content = bytes(next(rest) for _ in range(varint(next(rest))))
        if tag >> 3 == number:
            yield content


def named(message: bytes, number: int) -> dict[str, bytes]:
    pairs = fields(next(fields(message, number)), 1)
    return {next(fields(pair, 1)).decode(): next(fields(pair, 2)) for pair in pairs}


def discovery(server: Server) -> Iterator[dict[str, Any]]:
    groups = server.get("/apis")["groups"]
    paths = ["/version", "/api/v1", "/apis", *(f"/apis/{group['name']}" for group in groups)]
    paths += [f"/apis/{version['groupVersion']}" for group in groups for version in group["versions"]]
    requests = [(path, "application/json") for path in paths]
    requests += [(path, AGGREGATED.format(version)) for path in ("/api", "/apis") for version in ("v2", "v2beta1")]
    for path, accept in requests:
        code, body = server.send(path, accept)
        digest = hashlib.sha256(body).hexdigest()[:16] if code == 200 else None
        yield {"path": path, "accept": accept, "code": code, "digest": digest}


def record(server: Server) -> None:
    minor = int(server.get("/version")["minor"])
    stored = []
    for definition in definitions(minor):
        path = f"/apis/{definition['apiVersion']}/customresourcedefinitions"
        code, body = server.send(path, body=definition)
        if code != 201:
            sys.exit(body.decode())
        time.sleep(1)
        read = server.get(f"{path}/{definition['metadata']['name']}")
        stored.append(
            without(read, {"managedFields", "uid", "resourceVersion", "creationTimestamp", "lastTransitionTime"})
        )
    time.sleep(5)

    schemas = {"/openapi/v2": server.get("/openapi/v2")["definitions"]}
    if server.send("/openapi/v3")[0] == 200:
        for name in ("b.example.com/v1", "b.example.com/foo", "a-z.example.com/v1alpha1"):
            path = f"/openapi/v3/apis/{name}"
            schemas[path] = server.get(path)["components"]["schemas"]
    sink = named(server.send("/openapi/v2", PROTOBUF)[1], 9)["com.example.b.v1.Sink"]
    recording = {
        "definitions": stored,
        "discovery": list(discovery(server)),
        "schemas": [
            {"path": path, "name": name, "schema": with_our_descriptions(schema)}
            for path, published in schemas.items()
            for name, schema in sorted(published.items())
            if name.startswith("com.example.")
        ],
        "protobuf": [
            {"property": name, "hex": schema.hex()}
            for name, schema in sorted(named(named(sink, 25)["spec"], 25).items())
            if b"ObjectMeta" not in schema
        ],
    }
    lines = {key: ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows) for key, rows in recording.items()}
    members = ",\n".join(f'"{key}": [\n{rows}\n]' for key, rows in lines.items())
    (HERE / f"1.{minor}.json").write_text(f"{{{members}}}\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    record(Server(Path(sys.argv[1]).read_text()))
