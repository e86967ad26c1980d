"""One clock's scores of a canonical cohort."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bioclocks.clocks.model import Model, flag_gaps
from bioclocks.reading.flags import Flags, rows_by_reason


@dataclass(frozen=True)
class Scoring:
    """How one clock scores one cohort. `markers` are the cohort's; `column` holds a user's own score."""

    markers: Sequence[str]
    min_age: float | None
    column: str | None = None

    def columns(self, models: Sequence[Model]) -> list[str]:
        wanted = {column for model in models for column in model.columns}
        own = [self.column] if self.column else [name for name in self.markers if name in wanted]
        return ["age", "male", "wave", "fold", "impossible", *own]

    def score(self, people: pd.DataFrame, models: Sequence[Model]) -> pd.DataFrame:
        """With several models, each scores the fold that it was not trained on."""
        if self.column:
            scores = _supplied(people, self.column)
        elif not models:
            scores = pd.DataFrame({"age": np.nan, "diff": np.nan, "flag": "not trained"}, people.index)
        elif len(models) == 1:
            scores = _by_model(people, models[0])
        else:
            folds = [_by_model(people[people["fold"] == fold], model) for fold, model in enumerate(models, 1)]
            scores = pd.concat(folds).sort_index().astype({"flag": "category"})
        eligible = (
            scores["diff"].notna() & (people.get("wave", 1) == 1) & (people["age"] >= (self.min_age or 0))
        )
        if "excluded_by" in people:
            eligible &= people["excluded_by"].isna()
            scores["excluded_by"] = people["excluded_by"]
        scores.insert(2, "eligible", eligible)
        return scores


def _by_model(people: pd.DataFrame, model: Model) -> pd.DataFrame:
    scores = model.score(model.view(people), impossible=rows_by_reason(people["impossible"]))
    columns = {"age": scores.age, "diff": scores.diff, "flag": scores.flags.categories(), **scores.extras}
    return pd.DataFrame(columns, people.index)


def _supplied(people: pd.DataFrame, column: str) -> pd.DataFrame:
    flags, impossible = Flags(len(people)), rows_by_reason(people["impossible"])
    for name, source in (("age", "age"), ("score", column)):
        flag_gaps(flags, name, people[source].isna().to_numpy(), {name: impossible.get(source, False)})
    diff = people[column] - people["age"]
    return pd.DataFrame({"age": people[column].where(diff.notna()), "diff": diff, "flag": flags.categories()})
