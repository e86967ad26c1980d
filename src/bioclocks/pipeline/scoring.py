"""A cohort's scores, a block at a time: one clock's, and all of them side by side."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from pathlib import Path

import numpy as np
import pandas as pd

from bioclocks.clocks.model import Model
from bioclocks.clocks.registry import Untrained, load_model
from bioclocks.cohort.store import read_blocks


def score_cohort(
    cohort: Path, model_paths: Sequence[Path], omics: Path | None, exclusions: Path | None, min_age: float
) -> Iterator[pd.DataFrame]:
    """With several models, each scores the fold that it was not trained on."""
    try:
        models = [load_model(path) for path in model_paths]
    except Untrained:
        for people in read_blocks(cohort, ["age"]):
            yield pd.DataFrame(
                {"age": np.nan, "diff": np.nan, "eligible": False, "flag": "not trained"}, people.index
            )
        return
    markers = list(dict.fromkeys(marker.name for model in models for marker in model.inputs))
    blocks = zip(
        read_blocks(cohort, ["age", "male", "wave", "fold", *([] if omics else markers)]),
        read_blocks(omics, markers) if omics else repeat(pd.DataFrame()),
        read_blocks(exclusions) if exclusions else repeat(None),
        strict=False,
    )
    for people, features, excluded in blocks:
        people = pd.concat([people, features], axis=1)
        people = people.reindex(columns=people.columns.union([*markers, "male"]))
        if len(models) == 1:
            scores = _score(models[0], people)
        else:
            folds = [
                _score(model, people[people["fold"] == fold]) for fold, model in enumerate(models, start=1)
            ]
            scores = pd.concat(folds).sort_index().astype({"flag": "category"})
        passed = people["age"] >= min_age if excluded is None else excluded["excluded_by"].isna()
        scores.insert(2, "eligible", scores["diff"].notna() & passed & (people.get("wave", 1) == 1))
        yield scores


def collect_scores(
    cohort: Path, carried: Sequence[str], clocks: Mapping[str, Path], simulated: bool
) -> Iterator[pd.DataFrame]:
    first = ["id", "visit", "age", "sex", "split", "fold", *carried]
    for people, *scores in zip(read_blocks(cohort, first), *map(read_blocks, clocks.values()), strict=True):
        named = [block.add_prefix(f"{name}_") for name, block in zip(clocks, scores, strict=True)]
        block = pd.concat([people.filter(items=first), *named], axis=1)
        yield block.assign(simulated=True) if simulated else block


def _score(model: Model, people: pd.DataFrame) -> pd.DataFrame:
    scores = model.score(people)
    flag = pd.Categorical.from_codes(scores.flags.codes, scores.flags.texts).remove_unused_categories()
    return pd.DataFrame({"age": scores.age, "diff": scores.diff, "flag": flag, **scores.extras}, people.index)
