"""Changes that Snakemake would miss, as params that it does notice."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from bioclocks.bundle import PACKAGE, RESOURCES, ROOT

_IMPORT = re.compile(r"^\s*from bioclocks((?:\.\w+)*) import \(?([\w, ]*)", re.MULTILINE)
_RESOURCES_READ_BY = {
    "cohort/markers.py": "markers.yaml",
    "cohort/nhanes/tidy.py": "nhanes_checksums.tsv",
    "cohort/simulate/population.py": "simulation/*.csv",
    "report/reported.py": "reported.yaml",
}


def file_stamps(paths: Iterable[str | Path]) -> list[str]:
    """Size and time, since a file replaced by an older copy is otherwise taken as unchanged."""
    stats = {path: Path(path).stat() for path in paths if Path(path).exists()}
    return [f"{path} {stat.st_size} {stat.st_mtime_ns}" for path, stat in stats.items()]


@cache
def code_fingerprint(script: str, *modules: str) -> str:
    """A hash of a script, of the `modules` it loads by name, and of all the library code they import."""
    waiting = [ROOT / "workflow" / "scripts" / script, *(_source(f".{module}") for module in modules)]
    seen: set[Path] = set()
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen.add(path)
            waiting += _uses(path)
    return hashlib.sha256(b"".join(sorted(map(_digest, seen)))).hexdigest()[:16]


def _source(dotted: str) -> Path:
    path = PACKAGE.joinpath(*dotted.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


@cache
def _uses(path: Path) -> list[Path]:
    if path.suffix != ".py":
        return []
    used = []
    for module, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
        if _source(module).name == "__init__.py":
            used += [source for name in names.split(", ") if (source := _source(f"{module}.{name}")).exists()]
        else:
            used.append(_source(module))
    for reader, pattern in _RESOURCES_READ_BY.items():
        if path == PACKAGE / reader:
            used += RESOURCES.glob(pattern)
    return used + (list(path.parent.glob("templates/*")) if path == PACKAGE / "report" / "page.py" else [])
