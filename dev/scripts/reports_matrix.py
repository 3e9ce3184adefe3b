"""What is made from the reports' results: each one's verdicts, the whole matrix, and its headline in the README."""
import json
import os
import re
import subprocess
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
LEVELS = ["core", "careful"]
MARKS = {"passed": "passes", "failed": "**fails**", "error": "**error**"}
HEADLINE = re.compile(r"(?<=<!-- matrix -->\n).*?(?=<!-- /matrix -->)", re.DOTALL)


def table(headings: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [headings, ["---"] * len(headings), *rows])


def headline(results: list[Result], verdicts: dict[str, dict[str, str]]) -> str:
    def at(level: str, tool: str) -> str:
        levels = LEVELS[: LEVELS.index(level) + 1]
        within = [result["status"] for result in results if result["tool"] == tool and result.get("level") in levels]
        verdict = verdicts[tool].get(level)
        return f"{verdict}, {within.count('passed')}/{len(within)}" if verdict else "–"

    def row(tool: str) -> list[str]:
        status = {result["scenario"]: result["status"] for result in results if result["tool"] == tool}
        marks = [MARKS.get(status.get(bug, ""), "–") for bug in BUGS.values()]
        return [tool, *(at(level, tool) for level in LEVELS), *marks]

    tools = dict.fromkeys(result["tool"] for result in results)
    return table(["tool", *LEVELS, *BUGS], [row(tool) for tool in tools])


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
    """The text of each file."""
    runs = sorted((run for run in RUNS.values() if run.file.exists()), key=lambda run: run.name)
    # Two versions of a tool share its name, so a column takes its report's.
    results = [{**result, "tool": run.name} if run.tool else result for run in runs for result in run.results()]
    versions = {run.name: version(run) for run in runs if version(run)}
    joined, judged, markdown = work / "joined.json", work / "judged.json", work / "matrix.md"
    joined.write_text(json.dumps({"format": 1, "versions": versions, "results": results}))
    command = [reapply, "report", joined, "--report", markdown, "--report", judged]
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)
    verdicts = read_report(judged)["conformance"]
    texts = {REPORTS / "matrix.md": f"{markdown.read_text()}\n## Reproducing a report\n\n{commands(runs)}"}
    for run in (run for run in runs if run.tool):
        texts[run.file] = run.text(run.results(), read_report(run.file)["versions"], verdicts[run.name])
    if (readme := ROOT / "README.md").exists():
        texts[readme] = HEADLINE.sub(lambda _: headline(results, verdicts), readme.read_text())
    return texts
