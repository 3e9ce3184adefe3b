"""Running reapply with each run's pinned programs on PATH."""
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from reports_runs import ROOT, Result, Run, read_report

SCRIPTS = Path(__file__).resolve().parent
# A run's results, and the version that its tool gave.
Played = tuple[list[Result], dict[str, str]]


class CannotRun(Exception):
    """A program gave no verdict."""


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise CannotRun(f"{shlex.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout.strip()


class Player:
    def __init__(self, reapply: Path, runs: Sequence[Run], work: Path) -> None:
        self.reapply, self.work = reapply, work
        # Installed one by one and up front, since runs share programs.
        self.paths = {run.name: self.install(run) for run in runs}

    def install(self, run: Run) -> str:
        """Gives the PATH for `run`."""
        folder = Path(tempfile.mkdtemp(dir=self.work))
        for program in run.programs:
            (folder / program[0]).symlink_to(output_of(SCRIPTS / "kube-tool", *program))
        third_party = [output_of(ROOT / "examples/tools/install", run.name)] if run.is_third_party else []
        return os.pathsep.join([*third_party, str(folder), str(self.reapply.parent), os.environ["PATH"]])

    def scenarios(self, *selection: str) -> set[str]:
        return {line.split()[0] for line in output_of(self.reapply, "list", *selection).splitlines()}

    def play(self, run: Run, scenarios: set[str], *server: str) -> Played:
        if not scenarios:
            return [], {}
        file, began = Path(tempfile.mkdtemp(dir=self.work)) / "report.json", time.monotonic()
        command = [str(self.reapply), "run", *run.tool_arguments(), *server, "--jobs", "1"]
        command += ["--details", "--report", str(file), *(f"--filter={name}" for name in scenarios)]
        # The Go clients live for a moment, and spend much of it collecting garbage.
        env = {**os.environ, "PATH": self.paths[run.name], "GOGC": "800"}
        done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=False)
        report = read_report(file) if file.exists() else {"results": []}
        # A tool may support none of a few scenarios; reapply then exits 2.
        supports_none = {result["status"] for result in report["results"]} == {"unsupported"}
        if done.returncode not in (0, 1) and not supports_none:
            raise CannotRun(f"{run.name}: {done.stderr}")
        # A filter also matches longer names.
        results = [result for result in report["results"] if result["scenario"] in scenarios]
        print(f"{run.name}: {len(results)} results in {time.monotonic() - began:.0f} s", flush=True)
        return results, report.get("versions", {})
