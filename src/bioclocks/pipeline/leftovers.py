"""Outputs that a study no longer has. The jobs' logs say which files the workflow made."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bioclocks.pipeline.job import edit_check
from bioclocks.pipeline.layout import Layout

_WROTE = re.compile(r" INFO Wrote (.+?)(?: \[(.+)\])?$", re.MULTILINE)


def leftovers(layout: Layout) -> list[Path]:
    """Never a file that someone else put there, or has edited since."""
    root = layout.folder.root
    others = {path for path in _files(root) if not path.is_symlink()} - layout.outputs()
    made = _made(root) if others else ()
    return sorted({path for path, check in made if path in others and check in ("", edit_check(path))})


def remove_leftovers(layout: Layout) -> list[Path]:
    root = layout.folder.root
    for path in (found := leftovers(layout)):
        path.unlink()
        for folder in path.relative_to(root).parents[:-1]:
            with suppress(OSError):  # unless it is empty
                (root / folder).rmdir()
    return found


def _files(root: Path) -> Iterator[Path]:
    for top in root.glob("*"):
        if top.name not in ("work", "logs"):
            yield from filter(Path.is_file, [top, *top.rglob("*")])


def _made(root: Path) -> Iterator[tuple[Path, str]]:
    """A log's paths start with the name that the study had then."""
    for log in (root / "logs").rglob("*.log"):
        for paths, check in _WROTE.findall(log.read_text("utf-8", "replace")):
            yield from ((root.joinpath(*Path(path).parts[2:]), check) for path in paths.split(", "))
