"""`bioclocks score`: a file in, the same file with scores out, a block at a time."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from time import monotonic

import pyarrow as pa

from bioclocks.cli.writers import write_table
from bioclocks.clocks.registry import load_models
from bioclocks.clocks.scorer import Scorer
from bioclocks.cohort.long.unaided import HEADERS
from bioclocks.cohort.recognise import Statements, spellings
from bioclocks.cohort.wording import COMMAND_LINE
from bioclocks.errors import BioclocksError
from bioclocks.reading.table import Table

PROGRESS_SECONDS = 2
MAX_REASONS = 15


def open_scorer(
    path: Path,
    names: Sequence[str],
    stated: Statements,
    output: Path | None,
    explain: bool,
    encoding: str | None,
    sheet: str | None,
) -> Scorer:
    models = load_models(names)
    for source in (path, *map(Path, names)):
        if output and output.exists() and source.exists() and output.samefile(source):
            raise BioclocksError(
                f"{output} is an input, and is never overwritten. Choose another name for -o."
            )
    needed = ["age", "sex", *(marker.name for model in models for marker in model.inputs)]
    expected = [*stated.columns.values(), *(spelling for name in needed for spelling in spellings(name))]
    table = Table(path, [*expected, *HEADERS], encoding, sheet)
    return Scorer(models, table, stated, COMMAND_LINE, explain)


def score_file(scorer: Scorer, output: Path | None, path: Path) -> None:
    table = scorer.table

    def scored_blocks() -> Iterator[pa.RecordBatch]:
        reported = monotonic()
        for block, added in scorer.blocks(range(len(table.names))):
            yield pa.RecordBatch.from_arrays(
                [*(cells.values for cells in block.values()), *added.values()], [*table.names, *added]
            )
            if monotonic() - reported > PROGRESS_SECONDS:
                print(
                    f"{scorer.rows:,} rows so far", end="\r" if sys.stderr.isatty() else "\n", file=sys.stderr
                )
                reported = monotonic()

    write_table(scored_blocks(), output, path)
    print("\n".join(_account(scorer, table, scorer.explain)), file=sys.stderr)


def _account(scorer: Scorer, table: Table, explain: bool) -> Iterator[str]:
    yield from table.dialect.remarks
    for model in scorer.models:
        yield f"{model.name}: scored {scorer.scored[model.name]:,} of {scorer.rows:,} rows."
        reasons = scorer.reasons[model.name]
        yield from (f"  {count:,} {reason}" for reason, count in reasons.most_common(MAX_REASONS))
        if len(reasons) > MAX_REASONS:
            yield f"  and {len(reasons) - MAX_REASONS} rarer reasons, in the flag column"
        if explain and not model.additive:
            yield "  It is not a sum over markers, so --explain adds nothing for it."
        if model.provenance.simulated:
            yield "  It was trained on SIMULATED data: its scores say nothing about real people."
    yield from (f"{note}: {count:,}" for note, count in (+table.dialect.counts).items())
