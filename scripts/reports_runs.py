"""The runs that reports/ records. Adding a tool or a version is one line in RUNS."""
import json
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
REPORTS = ROOT / "reports"
# The real server of each release that a scenario can run on.
SERVERS = {"1.34": "1.34.3", "1.21": "1.21.2", "1.15": "1.15.4"}

Result = dict[str, Any]


def read_results(file: Path) -> list[Result]:
    results: list[Result] = json.loads(file.read_text())["results"]
    return results


@dataclass(frozen=True)
class Run:
    name: str
    tools: tuple[str, ...]
    # Programs and their versions, as scripts/kube-tool takes them.
    programs: tuple[tuple[str, str], ...] = ()
    kubernetes: str = "1.34"
    # Only the scenarios with this tag.
    tag: str = ""
    # Whether `reports real` runs it without being asked.
    on_real: bool = False

    @property
    def file(self) -> Path:
        return REPORTS / f"{self.name}.json"

    def results(self) -> list[Result]:
        return read_results(self.file) if self.file.exists() else []

    def tool_arguments(self) -> list[str]:
        return [word for tool in self.tools for word in ("--tool", tool)]

    def arguments(self) -> list[str]:
        return [*self.tool_arguments(), "--kubernetes", self.kubernetes, *(["--tag", self.tag] if self.tag else [])]

    def command(self) -> str:
        """What reproduces the report, with the run's programs on PATH."""
        return shlex.join(["reapply", "run", *self.arguments(), "--baseline", f"reports/{self.name}.json"])


KUBECTL, OLD_KUBECTL = ("kubectl", "1.34.3"), ("kubectl", "1.21.2")
# The slowest come first, so that the cores finish together.
RUNS = {
    run.name: run
    for run in [
        Run("helm-3.19", ("helm",), (("helm", "3.19.0"),), on_real=True),
        Run("helm-4.2", ("helm",), (("helm", "4.2.0"),), on_real=True),
        Run("kubectl-1.34", ("kubectl",), (KUBECTL,), on_real=True),
        Run("kubectl-server-side-1.34", ("kubectl-server-side",), (KUBECTL,), on_real=True),
        Run("kubectl-1.21", ("kubectl",), (OLD_KUBECTL,), "1.21"),
        Run("kubectl-server-side-1.21", ("kubectl-server-side",), (OLD_KUBECTL,), "1.21"),
        # Outside overlays these two are `kubectl apply`.
        Run("kustomize-5.8", ("kustomize",), (("kustomize", "5.8.1"), KUBECTL), tag="overlays", on_real=True),
        Run("kustomize-in-kubectl-1.20", ("kubectl",), (("kubectl", "1.20.3"),), "1.21", tag="overlays"),
        Run("built-in", ("client-side", "server-side")),
    ]
}
# Each built-in tool that copies a real one, and that one's report.
COPIES = {"client-side": "kubectl-1.34", "server-side": "kubectl-server-side-1.34"}
