"""The catalogue's scenarios, each with a digest that tells whether a recorded result is still about it."""
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from reports_runs import ROOT

CATALOGUE = ROOT / "scenarios" / "catalogue"
# Comments, and the keys that change no verdict.
PROSE = re.compile(r"^(#|(description|why|remedy|source|tags|level|limit):).*\n(([ -].*)?\n)*", re.MULTILINE)
PATH_LIKE = re.compile(r"[\w./-]*\w")


def files_read_by(file: Path, seen: set[Path]) -> Iterator[Path]:
    """The file, and those that it names: a scenario's manifests, or an overlay's bases."""
    if file in seen:
        return
    seen.add(file)
    yield file
    for word in PATH_LIKE.findall(PROSE.sub("", file.read_text(errors="replace"))):
        named = (file.parent / word[:200]).resolve()
        if CATALOGUE in named.parents and named.exists():
            for inner in sorted(named.rglob("*")) if named.is_dir() else [named]:
                if inner.is_file():
                    yield from files_read_by(inner, seen)


def digests() -> dict[str, str]:
    """By scenario."""
    found = {}
    for file in CATALOGUE.rglob("*.yaml"):
        if re.search(r"^steps:", file.read_text(errors="replace"), re.MULTILINE):
            scenario, *others = files_read_by(file, set())
            content = PROSE.sub("", scenario.read_text()).encode() + b"".join(other.read_bytes() for other in others)
            found[file.parent.name if file.stem == "scenario" else file.stem] = hashlib.sha256(content).hexdigest()[:8]
    return found


def sample(scenarios: set[str], count: int) -> set[str]:
    """Spread over the themes, and hardly changed by a new scenario."""
    return set(sorted(scenarios, key=lambda name: hashlib.sha256(name.encode()).digest())[:count])
