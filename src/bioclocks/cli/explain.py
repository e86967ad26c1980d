"""`bioclocks explain`: a table in, one person's page out."""

import sys
from pathlib import Path

from bioclocks.cli.writers import write_file
from bioclocks.clocks.scorer import Scorer
from bioclocks.errors import BioclocksError
from bioclocks.pages.explanation import explanation
from bioclocks.pages.person import find_person


def write_explanation(scorer: Scorer, wanted: str | None, output: Path, source: Path) -> None:
    if output.suffix.lower() not in (".html", ".htm"):
        raise BioclocksError(f"{output} cannot be written. End its name with .html.")
    page = explanation(scorer.models[0], find_person(scorer, wanted))
    write_file(lambda stream: stream.write(page.encode()), output, source)
    # These are about the whole table, and so stay off the page.
    dialect = scorer.table.dialect
    counts = (f"{note}: {count:,}" for note, count in (+dialect.counts).items())
    print(*dialect.remarks, *counts, f"Wrote {output}.", sep="\n", file=sys.stderr)
