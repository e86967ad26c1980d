"""A job of several steps. Snakemake reruns it if any is out of date; it then redoes only those that are."""

import hashlib
import logging
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from bioclocks.reading.checksum import sha256

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Step:
    """`given` is what its script is handed, and `modules` are where any functions among that live."""

    given: Any
    files: Mapping[str, Sequence[Path]]
    outputs: Sequence[Path]
    modules: Sequence[str] = ()

    @property
    def inputs(self) -> list[Path]:
        return [path for paths in self.files.values() for path in paths]


@dataclass(frozen=True)
class Batch:
    name: str
    steps: list[Step]

    @property
    def inputs(self) -> list[str]:
        return list(dict.fromkeys(str(path) for step in self.steps for path in step.inputs))

    @property
    def outputs(self) -> list[str]:
        return [str(path) for step in self.steps for path in step.outputs]


def due(snakemake: Any, partials: Sequence[Path]) -> Iterator[tuple[Step, list[Path]]]:
    """Each step to do, with the scratch paths of its outputs.

    Snakemake has deleted all of the job's outputs, so the others come back from copies of the last run's.
    """
    given, steps = snakemake.params, snakemake.params.batch.steps
    scratch = dict(zip(map(Path, snakemake.output), partials, strict=True))
    if len(steps) == 1:
        yield steps[0], list(partials)
        return
    folder, wanted = given.folder.kept / snakemake.rule, set[Path]()
    folder.mkdir(parents=True, exist_ok=True)
    checksum = cache(sha256)
    # The signature is written anew whenever everything is to be rebuilt.
    signed = str(given.folder.signature.stat().st_mtime_ns)
    for step, fingerprint in zip(steps, given.fingerprints, strict=True):
        stamp = hashlib.sha256(" ".join([signed, fingerprint, *map(checksum, step.inputs)]).encode())
        copies = {scratch[path]: folder / f"{stamp.hexdigest()[:24]}.{path.name}" for path in step.outputs}
        wanted.update(copies.values())
        if all(copy.exists() for copy in copies.values()):
            log.info("Kept %s", step.outputs[0])
            for partial, copy in copies.items():
                shutil.copyfile(copy, partial)
        else:
            log.info("Making %s", step.outputs[0])
            yield step, list(copies)
            for partial, copy in copies.items():
                shutil.copyfile(partial, folder / ".partial").replace(copy)
    for old in set(folder.iterdir()) - wanted:
        old.unlink()


def forget(kept: Path, outputs: Iterable[str], forced: bool) -> None:
    """Before a job starts. What a user has deleted, or forces, is to be made anew and not brought back."""
    names = {Path(output).name for output in outputs if forced or not Path(output).exists()}
    for copy in kept.glob("*"):
        if copy.name.partition(".")[2] in names:
            copy.unlink()
