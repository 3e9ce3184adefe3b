#!/usr/bin/env python3
"""Ask a disposable real kube-apiserver 1.34 each question in answers/*.jsonl, and write its answers there.

usage: record.py PORT TOKEN
To add a recording, add a line that has "type", "body" and "at", and run this.
"""

import http.client
import json
import ssl
import sys
import time
from pathlib import Path
from typing import Any

NAMESPACE = "codec"
GROUP = "codec.example.com"
CRD = "apiextensions.k8s.io/v1 CustomResourceDefinition"
WIDGET = f"{GROUP}/v1 W"
# By the name of the file: the method, the path below the collection, and the content type.
REQUESTS = {
    "apply": ("PATCH", "/w?fieldManager=m&", "application/apply-patch+yaml"),
    "json": ("POST", "?", "application/json"),
    "print": ("POST", "?", "application/json"),
    "protobuf": ("POST", "?", "application/vnd.kubernetes.protobuf"),
    "strategic": ("PATCH", "/d?", "application/strategic-merge-patch+json"),
}
Json = dict[str, Any]


def collection(type_name: str) -> str:
    version, kind = type_name.split()
    scope = "" if type_name == CRD else f"/namespaces/{NAMESPACE}"
    return f"/{'api' if version == 'v1' else 'apis'}/{version}{scope}/{kind.lower()}s"


class Server:
    def __init__(self, port: int, token: str) -> None:
        context = ssl.create_default_context()
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        self.connection = http.client.HTTPSConnection("127.0.0.1", port, context=context)
        self.token = token

    def send(self, method: str, path: str, body: bytes, headers: dict[str, str]) -> tuple[int, str, list[str]]:
        self.connection.request(method, path, body, {"Authorization": f"Bearer {self.token}", **headers})
        reply = self.connection.getresponse()
        warnings = [json.loads(text.removeprefix("299 - ")) for text in reply.headers.get_all("Warning", [])]
        return reply.status, reply.read().decode(), warnings

    def create(self, path: str, name: str, rest: Json) -> None:
        self.send("POST", path, json.dumps({"metadata": {"name": name}, **rest}).encode(), {})


def prepare(server: Server) -> None:
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    versions = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
    crd = {"group": GROUP, "scope": "Namespaced", "names": {"plural": "ws", "kind": "W"}, "versions": versions}
    template = {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "a", "image": "i"}]}}
    deployment = {"selector": {"matchLabels": {"a": "b"}}, "template": template}
    server.create("/api/v1/namespaces", NAMESPACE, {})
    server.create(collection(CRD), f"ws.{GROUP}", {"spec": crd})
    server.create(collection("apps/v1 Deployment"), "d", {"spec": deployment})
    server.create(collection("v1 Secret"), "d", {})
    for _ in range(50):
        if server.send("GET", collection(WIDGET), b"", {})[0] == 200:
            return
        time.sleep(0.1)
    sys.exit("the CustomResourceDefinition was not established")


def ask(server: Server, via: str, row: Json) -> Json:
    method, tail, content_type = REQUESTS[via]
    body = bytes.fromhex(row["body"]) if via == "protobuf" else row["body"].encode()
    headers = {"Content-Type": content_type, "Accept": "application/yaml" if via == "print" else "application/json"}
    status, text, warnings = server.send(method, f"{collection(row['type'])}{tail}dryRun=All", body, headers)
    if via == "print":
        return {"value": text[text.index("\nv:") + 1 :]}
    value = json.loads(text)
    if status >= 300:
        return {"error": value["message"]}
    for step in row["at"].split("/")[1:]:
        value = value[int(step)] if isinstance(value, list) else (value or {}).get(step)
    return {"value": value, "strict": warnings} if warnings else {"value": value}


def main() -> None:
    server = Server(int(sys.argv[1]), sys.argv[2])
    prepare(server)
    for file in sorted(Path(__file__).with_name("answers").glob("*.jsonl")):
        rows = [json.loads(line) for line in file.read_text().splitlines()]
        file.write_text("".join(json.dumps({**row, "real": ask(server, file.stem, row)}) + "\n" for row in rows))


if __name__ == "__main__":
    main()
