"""A term's estimate within subgroups, with tests that it is the same in all of them."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from bioclocks.errors import TooThin
from bioclocks.evaluation.disclosure import holders
from bioclocks.evaluation.forms import grouping, is_continuous
from bioclocks.evaluation.groups import levels_of
from bioclocks.evaluation.own_models import Fitted, Models, Row, Rows, weight_used
from bioclocks.evaluation.regression import terms_of
from bioclocks.evaluation.rounding import shared_value
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import require_events
from bioclocks.stats.estimates import heterogeneity
from bioclocks.stats.survey import quantiles


def subgroups(
    sample: Sample, term: str, groups: Sequence[str], models: Models, min_events: int
) -> pd.DataFrame:
    """Within each subgroup, under each adjustment set on the same people."""
    sample = models.prepared(sample)
    each = (
        models.fitted(partial(_in_subgroups, sample, term, name, min_events))
        for name in groups
        if name != term
    )
    return pd.DataFrame([row | weight_used(sample) for rows in each for row in rows])


def _in_subgroups(sample: Sample, term: str, subgroup: str, min_events: int, models: Models) -> Rows:
    known = models.known(sample, [term, subgroup])
    if models.optional:  # raises where the whole sample cannot bear it, as its subgroups then cannot
        models.fit(known.unweighted(), models.predictors(known, [term, *models.adjusted_for]), term)
    wanted = list(models.predictors(known, [term]))
    parts = {
        f"{subgroup}: {level}": part for level, part in levels_of(known, _levels(known, subgroup, models))
    }
    return [
        {"adjustment": label} | row
        for label, names in models.adjustments.items()
        for row in _by_level(models, parts, [term, *names], wanted, min_events)
    ]


def _by_level(
    models: Models, parts: dict[str, Sample], names: Sequence[str], wanted: list[str], min_events: int
) -> Rows:
    """The first of `names`, whose columns are `wanted`, in each part.

    `interaction_p` is of the row's own term, and `joint_interaction_p` of all of a category's terms at once.
    """
    term, rows = names[0], []
    shown = {term: models.shown(term)}
    fits: dict[str, Fitted] = {}
    for label, members in parts.items():
        try:
            if members.follow_up:
                require_events(members.outcome.events, min_events)
            x = models.predictors(members, names)
            if wanted != list(x.columns[terms_of(x, term)]) or not wanted:
                raise TooThin(
                    f"not every level of {term} occurs" if len(wanted) > 1 else f"{term} does not vary"
                )
            fits[label] = models.fit(members, x, term)
        except TooThin as reason:
            rows.append({"subgroup": label, "term": shown[term], **members.counts(), "note": str(reason)})
    joint = heterogeneity([fit.estimates for fit in fits.values()])
    for i, column in enumerate(wanted):
        tests: Row = {"interaction_p": heterogeneity([fit.estimates.only([i]) for fit in fits.values()])}
        tests |= {"joint_interaction_p": joint} if len(wanted) > 1 else {}
        for label, fit in fits.items():
            members, beside = parts[label], fit.unweighted[i] if fit.unweighted else None
            row = {"subgroup": label, "term": shown.get(column, column), **members.counts()}
            row |= holders(members.covariates, column, wanted)
            rows.append(row | models.told(members, fit.estimates[i], beside) | tests)
    return sorted(rows, key=lambda row: list(parts).index(row["subgroup"]))


def _levels(sample: Sample, name: str, models: Models) -> pd.Series:
    """A number with many values is cut at its median."""
    values = sample.covariates[name]
    if not is_continuous(values):
        return grouping(name, values, None, models.orders.get(name, ())).recode(values)
    numbers = values.to_numpy(dtype=float)
    middle = shared_value(quantiles(numbers, [0.5], sample.survey)[0], numbers)
    return pd.cut(values, [-np.inf, middle, np.inf], labels=[f"up to {middle:g}", f"over {middle:g}"])
