"""The pages of reports/ that are made from its JSON reports."""
import json
import subprocess
from collections import Counter
from pathlib import Path

from reports_runs import RUNS, Result, Run


def column(run: Run, tool: str) -> str:
    """Two versions of a tool share its name, so a column takes its report's, unless that holds several tools."""
    return run.name if len(run.tools) == 1 else tool


def table(headings: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [headings, ["---"] * len(headings), *rows])


def headline(results: list[Result]) -> str:
    counts = Counter((result["tool"], result["status"]) for result in results)
    rows = [
        [tool, *map(str, [counts[tool, "passed"], counts[tool, "failed"] + counts[tool, "error"]])]
        + [str(counts[tool, "unsupported"])]
        for tool in sorted({tool for tool, _ in counts})
    ]
    return table(["tool", "passed", "failed", "unsupported"], rows)


def commands(runs: list[Run]) -> str:
    rows = [
        [f"[{run.name}]({run.file.name})", ", ".join(map(" ".join, run.programs)), f"`{run.command()}`"] for run in runs
    ]
    return table(["report", "on PATH", "command"], rows)


def pages(reapply: Path, work: Path) -> dict[str, str]:
    """The text of each page, by its file's name."""
    runs = sorted((run for run in RUNS.values() if run.file.exists()), key=lambda run: run.name)
    results: list[Result] = []
    versions: dict[str, str] = {}
    for run in runs:
        results += [{**result, "tool": column(run, result["tool"])} for result in run.results()]
        if run.programs:
            versions[run.name] = " ".join(run.programs[0])
    joined, markdown, html = work / "joined.json", work / "matrix.md", work / "matrix.html"
    joined.write_text(json.dumps({"format": 1, "versions": versions, "results": results}))
    command: list[str | Path] = [reapply, "report", joined, "--report", markdown, "--report", html]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return {
        "matrix.md": f"{markdown.read_text()}\n## Reproducing a report\n\n{commands(runs)}",
        "matrix.html": html.read_text(),
        "headline.md": headline(results),
    }
