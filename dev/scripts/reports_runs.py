"""The runs that reports/ records. Adding a tool or a version is one line in RUNS."""
import json
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
REPORTS = ROOT / "reports"
# The real server of each release that a scenario can run on.
SERVERS = {"1.34": "1.34.3", "1.21": "1.21.2", "1.15": "1.15.4"}

Result = dict[str, Any]
# What is kept of a result. `digest` is that of its scenario when it was played.
FIELDS = ["scenario", "tool", "kubernetes", "level", "status", "step", "digest"]


def read_report(file: Path) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(file.read_text())
    return report


def key(result: Result) -> tuple[str, str, str]:
    return result["scenario"], result["tool"], result["kubernetes"]


@dataclass(frozen=True)
class Run:
    name: str
    # What --tool takes. With none, the built-in tools run, and their report is the embedded baseline.
    tool: str | None
    # Programs and their versions, as dev/scripts/kube-tool takes them.
    programs: tuple[tuple[str, str], ...] = ()
    kubernetes: str = "1.34"
    # Only the scenarios with this tag.
    tag: str = ""
    # Whether `reports real` runs it without being asked.
    on_real: bool = False
    # How many scenarios `--quick` plays. Kubernetes' own tools play the founding ones besides.
    quick: int = 100

    @property
    def is_third_party(self) -> bool:
        """Whether examples/tools/install has its programs."""
        return (self.tool or "").startswith("examples/tools/")

    @property
    def file(self) -> Path:
        return REPORTS / f"{self.name}.json" if self.tool else ROOT / "scenarios" / "baseline.json"

    def results(self) -> list[Result]:
        return read_report(self.file)["results"] if self.file.exists() else []

    def tool_arguments(self) -> list[str]:
        return [word for tool in ([self.tool] if self.tool else BUILT_IN) for word in ("--tool", tool)]

    def command(self) -> str:
        """What reproduces the report, with the run's programs on PATH."""
        choice = [*self.tool_arguments(), "--kubernetes", self.kubernetes, *(["--tag", self.tag] if self.tag else [])]
        return shlex.join(["reapply", "run", *choice, "--baseline", str(self.file.relative_to(ROOT))])

    def install(self) -> str:
        """What puts the run's programs on PATH."""
        if self.is_third_party:
            return f"PATH=$(examples/tools/install {self.name}):$PATH"
        folders = [f"$(dirname $(dev/scripts/kube-tool {' '.join(program)}))" for program in self.programs]
        return f"PATH={':'.join(folders)}:$PATH" if folders else "cargo build --workspace"

    def text(self, results: list[Result], versions: dict[str, str], verdicts: dict[str, str]) -> str:
        """The report as reapply writes it, and how to reproduce it. Levels are today's."""
        head = {"format": 1, "conformance": {result["tool"]: verdicts for result in results}, "versions": versions}
        head |= {"install": self.install(), "command": self.command()}
        levels = {result["scenario"]: result.get("level") for result in RUNS["built-in"].results()}
        current = ({**result, "level": levels.get(result["scenario"], result.get("level"))} for result in results)
        plain = ({name: result[name] for name in FIELDS if result.get(name) is not None} for result in current)
        lines = ",".join(f"\n  {json.dumps(result)}" for result in sorted(plain, key=key))
        return f'{json.dumps(head)[:-1]}, "results": [{lines}\n]}}\n'

    def write(self, results: list[Result], versions: dict[str, str] | None = None) -> None:
        """Saves results. The verdicts on them come with the matrix."""
        draft = self.file.with_suffix(".new")
        draft.write_text(self.text(results, versions or read_report(self.file)["versions"], {}))
        draft.replace(self.file)


BUILT_IN = ["client-side", "server-side", "reference", "argocd-like", "flux-like"]
KUBECTL, OLD_KUBECTL = ("kubectl", "1.34.3"), ("kubectl", "1.21.2")
# The slowest come first, so that the cores finish together.
RUNS = {
    run.name: run
    for run in [
        Run("ansible", "examples/tools/ansible.yaml", quick=3),
        Run("opentofu", "examples/tools/opentofu.yaml", quick=3),
        # It shares no library version with the two drivers, so its build would double what CI spends on these.
        Run("kapp", "examples/tools/kapp.yaml", quick=0),
        Run("cli-utils", "examples/tools/cli-utils.yaml", quick=8),
        Run("flux", "examples/tools/flux.yaml", quick=8),
        Run("helm-3.19", "helm", (("helm", "3.19.0"),), on_real=True),
        Run("helm-4.2", "helm", (("helm", "4.2.0"),), on_real=True),
        Run("kubectl-1.34", "kubectl", (KUBECTL,), on_real=True),
        Run("kubectl-server-side-1.34", "kubectl-server-side", (KUBECTL,), on_real=True),
        Run("kubectl-1.21", "kubectl", (OLD_KUBECTL,), "1.21", quick=0),
        Run("kubectl-server-side-1.21", "kubectl-server-side", (OLD_KUBECTL,), "1.21", quick=0),
        # Outside overlays these two are `kubectl apply`.
        Run("kustomize-5.8", "kustomize", (("kustomize", "5.8.1"), KUBECTL), tag="overlays", on_real=True),
        Run("kustomize-in-kubectl-1.20", "kubectl", (("kubectl", "1.20.3"),), "1.21", tag="overlays"),
        Run("kube-apply", "examples/kube-apply.yaml"),
        Run("built-in", None),
    ]
}
# Each built-in tool that copies a real one, and that one's report.
COPIES = {"client-side": "kubectl-1.34", "server-side": "kubectl-server-side-1.34", "flux-like": "flux"}
