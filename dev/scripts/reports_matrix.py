"""The pages that are made from the JSON reports: the whole matrix, and its headline in the README."""
import json
import os
import re
import subprocess
from collections import Counter
from pathlib import Path

from reports_runs import REPORTS, ROOT, RUNS, Result, Run, read_report

# The headline's columns, and the scenario behind each.
BUGS = {
    "args survive": "args-survive-create",
    "init container survives": "init-container-survives",
    "overlay drops fields": "overlay-replaces-containers",
    "variable vanishes": "duplicate-env-deletes-variable",
    "never unchanged": "crd-never-unchanged",
}
MARKS = {"passed": "passes", "failed": "**fails**", "error": "**error**"}
HEADLINE = re.compile(r"(?<=<!-- matrix -->\n).*?(?=<!-- /matrix -->)", re.DOTALL)


def table(headings: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [headings, ["---"] * len(headings), *rows])


def headline(results: list[Result]) -> str:
    def row(tool: str) -> list[str]:
        status = {result["scenario"]: result["status"] for result in results if result["tool"] == tool}
        counts = Counter(status.values())
        totals = [counts["passed"], counts["failed"] + counts["error"], counts["unsupported"]]
        return [tool, *map(str, totals), *(MARKS.get(status.get(bug, ""), "–") for bug in BUGS.values())]

    tools = dict.fromkeys(result["tool"] for result in results)
    return table(["tool", "passed", "failed", "unsupported", *BUGS], [row(tool) for tool in tools])


def commands(runs: list[Run]) -> str:
    def row(run: Run) -> list[str]:
        link = f"[{run.name}]({os.path.relpath(run.file, REPORTS)})"
        return [link, f"`{run.install()}`", f"`{run.command()}`"]

    return table(["report", "install", "command"], [row(run) for run in runs])


def version(run: Run) -> str:
    if run.programs:
        return " ".join(run.programs[0])
    return ", ".join(read_report(run.file).get("versions", {}).values())


def pages(reapply: Path, work: Path) -> dict[Path, str]:
    """The text of each page."""
    runs = sorted((run for run in RUNS.values() if run.file.exists()), key=lambda run: run.name)
    # Two versions of a tool share its name, so a column takes its report's.
    results = [{**result, "tool": run.name} if run.tool else result for run in runs for result in run.results()]
    versions = {run.name: version(run) for run in runs if version(run)}
    joined, markdown = work / "joined.json", work / "matrix.md"
    joined.write_text(json.dumps({"format": 1, "versions": versions, "results": results}))
    subprocess.run([str(reapply), "report", joined, "--report", markdown], stdout=subprocess.DEVNULL, check=True)
    texts = {REPORTS / "matrix.md": f"{markdown.read_text()}\n## Reproducing a report\n\n{commands(runs)}"}
    if (readme := ROOT / "README.md").exists():
        texts[readme] = HEADLINE.sub(lambda _: headline(results), readme.read_text())
    return texts
