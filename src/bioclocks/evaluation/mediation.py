"""The share of a hazard ratio that a mediator accounts for: 1 - (log HR with it / log HR without)."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from bioclocks.errors import TooThin
from bioclocks.evaluation.disclosure import holders
from bioclocks.evaluation.own_models import DIFF, Models, Row, Rows, weight_used
from bioclocks.evaluation.regression import stratum_of, terms_of
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import with_interval
from bioclocks.stats.arrays import Index, Matrix
from bioclocks.stats.cox import Refit
from bioclocks.stats.estimates import Estimate
from bioclocks.stats.risk_sets import RiskSets
from bioclocks.stats.survey import Design

RESAMPLES = 200


def by_diff(
    sample: Sample, term: str, models: Models, seed: int, resamples: int = RESAMPLES, min_events: int = 1
) -> pd.DataFrame:
    """Of an exposure, or of each of its levels, under the fullest adjustment set."""
    sample = models.known(models.prepared(sample), [term])
    sample = sample if sample.survey else sample.in_drawn_order()
    return pd.DataFrame(models.fitted(partial(_shares, sample, term, seed, resamples, min_events)))


def percent_mediated(total: Estimate, direct: Estimate) -> float:
    return 100 * (1 - direct.value / total.value)


def resampled_percents(
    sample: Sample, x: pd.DataFrame, mediator: str, resamples: int, seed: int, strata: Index | None = None
) -> Matrix:
    """The ends of a percentile interval for each column of `x` but the mediator, which is its last."""
    outcome, design = sample.outcome, sample.survey or Design.simple(len(sample))
    design = replace(design, weights=design.relative_weights)
    sets = RiskSets(outcome.time, outcome.event, outcome.entry, strata)
    total, direct = (Refit(sets, own.to_numpy(), design.weights) for own in (x.drop(columns=mediator), x))
    draws = design.resampled_weights(resamples, np.random.default_rng(seed))
    with np.errstate(divide="ignore", invalid="ignore"):
        percents = [100 * (1 - direct(weights)[:-1] / total(weights)) for weights in draws]
        # The (B + 1)p-th of B values leaves p beyond it, however few they are.
        return np.quantile(percents, [0.025, 0.975], axis=0, method="weibull").T


def _shares(sample: Sample, term: str, seed: int, resamples: int, min_events: int, models: Models) -> Rows:
    x = models.predictors(sample, [term, *models.adjustments[models.fullest], DIFF])
    if DIFF not in x or not (own := list(x.columns[terms_of(x, term)])):
        raise TooThin(f"{term if DIFF in x else 'Diff'} does not vary within the strata")
    about = {column: sample.counts() | holders(sample.covariates, column, own) for column in own}
    sample, x = models.estimable(sample, x, term)
    total = models.fit(sample, x.drop(columns=DIFF), term)
    both = models.fit(sample, x, term, DIFF)
    estimable = {column: _events(sample, x, column, total.columns) >= min_events for column in total.columns}
    wanted = [
        i for i, column in enumerate(total.columns) if estimable[column] and total.estimates[i].is_clear
    ]
    ends = None
    if wanted and resamples:
        ends = resampled_percents(sample, x, DIFF, resamples, seed, stratum_of(sample, models.strata))
    rows = []
    for column in own:
        shown = models.shown(term) if column == term else column
        row: Row = {"adjustment": models.fullest, "term": shown, **about[column]}
        rows.append(row)
        if not estimable.get(column):
            row["note"] = "too few events at this level or at the reference"
            continue
        i, last = total.columns.index(column), len(both.columns) - 1
        without, direct = total.estimates[i], both.estimates[i]
        row |= with_interval("hr", without, True) | with_interval("hr_with_diff", direct, True)
        row |= with_interval("hr_of_diff", both.estimates[last], True)
        row |= {"se_with_diff": direct.se, "se_of_diff": both.estimates[last].se}
        if i not in wanted:
            row["note"] = "no clear effect to mediate"
            continue
        row["percent_mediated"] = percent_mediated(without, direct)
        if ends is not None:
            row["percent_mediated_low"], row["percent_mediated_high"] = ends[i]
        if total.unweighted and both.unweighted and total.unweighted[i].is_clear:
            row["unweighted_percent_mediated"] = percent_mediated(total.unweighted[i], both.unweighted[i])
    return [row | weight_used(sample) for row in rows]


def _events(sample: Sample, x: pd.DataFrame, column: str, columns: list[str]) -> int:
    """Those that its ratio rests on: for a level, the fewer of its own and the reference's."""
    if ": " not in column:
        return sample.outcome.events
    at_events = x.loc[sample.outcome.event, columns]
    return int(min(at_events[column].sum(), len(at_events) - at_events.to_numpy().sum()))
