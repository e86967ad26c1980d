"""The job that scores a cohort, a block at a time."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from bioclocks.clocks.registry import Untrained, load_model
from bioclocks.clocks.scoring import Scoring
from bioclocks.cohort.parquet import column_names
from bioclocks.cohort.store import read_blocks, write_blocks
from bioclocks.stats.threads import two_at_a_time


def score_cohort(scoring: Scoring, files: Mapping[str, Sequence[Path]], output: Path) -> None:
    try:
        models = [load_model(path) for path in files["models"]]
    except Untrained:
        models = []
    tables = [
        read_blocks(files["cohort"][0], scoring.columns(models)),
        *map(read_blocks, files["exclusions"]),
    ]
    features = {
        name for model in models for marker in model.inputs for name in (marker.name, *(marker.also or ()))
    }
    # A saved model does not say which kind of omics table it is for, so it takes the one that has most of it.
    omics = max(files["omics"], key=lambda path: len(features.intersection(column_names(path))), default=None)
    if omics:
        tables.append(block.add_prefix("feature:") for block in read_blocks(omics, list(features)))
    # `pd.concat` would copy the columns into one array.
    joined = ({name: part[name] for part in parts for name in part} for parts in zip(*tables, strict=True))
    blocks = (pd.DataFrame(columns, copy=False) for columns in joined)
    write_blocks(two_at_a_time(partial(scoring.score, models=models), blocks), output)
