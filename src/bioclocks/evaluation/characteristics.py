"""Who is at each level or quarter of an exposure, with a test of each characteristic."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from bioclocks.errors import TooThin
from bioclocks.evaluation.disclosure import holders
from bioclocks.evaluation.forms import grouping
from bioclocks.evaluation.own_models import DIFF, Models, Row, weight_used
from bioclocks.evaluation.regression import MAX_LEVELS, Linear, predictors
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import in_columns
from bioclocks.stats.arrays import Mask, Vector
from bioclocks.stats.estimates import upper_tail
from bioclocks.stats.survey import Design, pearson

EVERYONE = "all"


def by_exposure(sample: Sample, term: str, variables: Sequence[str], models: Models) -> pd.DataFrame:
    """Among the people of the exposure's models: a mean for a number, and a percentage for each level."""
    sample = models.known(sample, [term])
    values = sample.covariates[term]
    if not len(sample):
        raise TooThin("nobody has all of the variables")
    if not pd.api.types.is_numeric_dtype(values) and values.nunique() > MAX_LEVELS:
        raise TooThin(f"{term} has over {MAX_LEVELS} levels")
    form = grouping(term, values, sample.survey, models.orders.get(term, ()))
    levels = form.recode(values).cat.remove_unused_categories()
    groups = {EVERYONE: np.ones(len(sample), dtype=bool)}
    groups |= {f"{term}: {name}": (levels == name).to_numpy() for name in levels.cat.categories}
    bounds = {f"{term}: {name}": ends for name, ends in form.bounds.items()}
    rows = []
    for name in dict.fromkeys([*variables, DIFF]):
        own = sample["diff"] if name == DIFF else sample.covariates[name]
        if name != term or form.bounds:
            for row in _described(sample, "diff" if name == DIFF else name, own, levels, groups, models):
                rows.append(row | bounds.get(row["level"], {}) | ({"p": np.nan} if name == term else {}))
    return in_columns(rows, ["term", "level", "above", "up_to"]).assign(**weight_used(sample))


def _described(
    sample: Sample, name: str, values: pd.Series, levels: pd.Series, groups: dict[str, Mask], models: Models
) -> Iterator[Row]:
    known = values.notna().to_numpy()
    values, levels, design = values[known], levels[known], sample.design[known] if sample.survey else None
    if pd.api.types.is_numeric_dtype(values) and not values.isin([0, 1]).all():
        numbers, p = values.to_numpy(dtype=float), _means_differ(values, levels, design)
        for group, members in groups.items():
            own = members[known]
            yield (
                {"term": name, "level": group}
                | _mean(numbers[own], design[own] if design else None)
                | {"p": p}
            )
    elif 0 < values.nunique() <= MAX_LEVELS:
        answers = grouping(name, values, None, models.orders.get(name, ())).recode(values)
        p, is_flag = _shares_differ(answers, levels, design), pd.api.types.is_numeric_dtype(values)
        for answer in ["1"] if is_flag else answers.cat.categories:
            term, has = name if is_flag else f"{name}: {answer}", (answers == answer).to_numpy()
            rarity = holders(answers.to_frame(name), term)
            for group, members in groups.items():
                own = members[known]
                share = _percent(has[own], design[own] if design else None)
                yield {"term": term, "level": group} | share | rarity | {"p": p}


def _mean(values: Vector, design: Design | None) -> Row:
    if len(values) < 2:
        return {"n": len(values)}
    if not design:
        return {"n": len(values), "mean": values.mean(), "sd": values.std(ddof=1)}
    mean = design.mean(values)
    return {"n": len(values), "weighted_mean": mean.value, "se": mean.se, "unweighted_mean": values.mean()}


def _percent(has: Mask, design: Design | None) -> Row:
    counts = {"n": len(has), "count": int(has.sum())}
    if not len(has):
        return counts
    if not design:
        return counts | {"percent": 100 * has.mean()}
    share = design.mean(100.0 * has)
    return counts | {"weighted_percent": share.value, "se": share.se, "percent": 100 * has.mean()}


def _means_differ(values: pd.Series, levels: pd.Series, design: Design | None) -> float:
    x = predictors(levels.to_frame("level"))
    try:
        return Linear(values.to_numpy(dtype=float), x).fit(design).p if x.shape[1] else np.nan
    except TooThin:
        return np.nan


def _shares_differ(answers: pd.Series, levels: pd.Series, design: Design | None) -> float:
    rows, columns = pd.factorize(answers)[0], pd.factorize(levels)[0]
    if not (terms := rows.max() * columns.max()):
        return np.nan
    if design:
        return design.independence_p(rows, columns)
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(table, (rows, columns), 1)
    return upper_tail(pearson(table) / terms, terms, np.inf)
