"""What every job does: keep a log, write its outputs atomically, and tell a user's mistake in one message."""

import errno
import gc
import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zlib import crc32

from bioclocks.errors import BioclocksError


@contextmanager
def job(snakemake: Any) -> Iterator[list[Path]]:
    """Yields a scratch path for each output. They get their real names only if the whole job succeeds."""
    to_file, to_screen = logging.FileHandler(snakemake.log[0], "w", "utf-8"), logging.StreamHandler()
    to_file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    to_screen.setLevel(logging.WARNING)
    log = logging.getLogger("bioclocks")
    log.setLevel(logging.INFO)
    log.handlers, log.propagate = [to_file, to_screen], False
    finals = [Path(output) for output in snakemake.output]
    partials = [path.with_name(f".partial.{path.name}") for path in finals]
    gc.freeze()  # what the imports made is never garbage, and each collection would go through it
    try:
        log.info("Started %s", snakemake.rule)
        yield partials
        for partial, final in zip(partials, finals, strict=True):
            partial.replace(final)
            log.info("Wrote %s [%s]", final, edit_check(final))
    except BioclocksError as error:
        log.error("\nError: %s\n", error)
        sys.exit(1)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            log.error("\nError: there is no space left for %s. Free some, and run again.\n", finals[0])
        else:
            log.exception("This is a fault in bioclocks, not in your data. Please report it.")
        sys.exit(1)
    finally:
        for partial in partials:
            partial.unlink(missing_ok=True)
        gc.freeze()  # the process ends next, and a last collection would take as long as many jobs do


def edit_check(path: Path) -> str:
    """Enough of a checksum to tell, without reading a large table whole, that someone has saved over it."""
    with path.open("rb") as stream:
        return f"{path.stat().st_size} bytes, {crc32(stream.read(2**24)):08x}"


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())


def write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def input_files(snakemake: Any) -> dict[str, list[Path]]:
    """A job's inputs by name, each as a list."""
    named = snakemake.input.items()
    return {name: list(map(Path, [paths] if isinstance(paths, str) else paths)) for name, paths in named}
