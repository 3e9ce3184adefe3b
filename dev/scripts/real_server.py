"""HTTPS to a server that real-apiserver started on loopback. Its certificate lies beside its kubeconfig."""
import http.client
import json
import re
import ssl
import sys
from pathlib import Path
from typing import Any


class RealServer:
    def __init__(self, kubeconfig: Path) -> None:
        found = re.search(r"https://127\.0\.0\.1:(\d+).*token: ([\w-]+)", kubeconfig.read_text(), re.DOTALL)
        if not found:
            sys.exit(f"{kubeconfig} has no server on 127.0.0.1, or no token")
        self.port, self.token = int(found[1]), found[2]
        self.tls = ssl.create_default_context(cafile=kubeconfig.parent / "certs/apiserver.crt")

    def exchange(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> http.client.HTTPResponse:
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls)
        connection.request(method, path, body, {"Authorization": f"Bearer {self.token}", **headers})
        return connection.getresponse()

    def send(self, method: str, path: str, body: object = None, agent: str = "story", lenient: bool = False) -> Any:
        """JSON both ways. Any refusal is an error, but with `lenient` a 404 or a 409 gives None."""
        media = "application/merge-patch+json" if method == "PATCH" else "application/json"
        data = None if body is None else json.dumps(body).encode()
        answer = self.exchange(method, path, data, {"Content-Type": media, "User-Agent": agent})
        if lenient and answer.status in (404, 409):
            return None
        if answer.status >= 300:
            raise RuntimeError(f"{method} {path}: {answer.status} {answer.read().decode()}")
        return json.load(answer)
