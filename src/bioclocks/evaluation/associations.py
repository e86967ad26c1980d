"""The estimates of Diff and of exposures under each adjustment set, with multiple imputation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from bioclocks.errors import TooThin
from bioclocks.evaluation.disclosure import holders
from bioclocks.evaluation.forms import Form, grouping, is_continuous, trend
from bioclocks.evaluation.imputation import impute, where_asked
from bioclocks.evaluation.own_models import DIFF, Fitted, Models, Row, Rows, noted, weight_used
from bioclocks.evaluation.regression import MAX_LEVELS, Collinear, beside, terms_of
from bioclocks.evaluation.sample import Sample
from bioclocks.evaluation.tidy import in_columns
from bioclocks.evaluation.waves import CHANGE, FIRST_DIFF, changes, intervals
from bioclocks.stats.estimates import EVENTS_PER_PARAMETER, pool

COMPLETE, IMPUTED = "complete cases", "multiple imputation"
_FIRST = ["missing_data", "adjustment", "term", "above", "up_to", "n", "events", "level_n", "level_events"]


def effects(
    sample: Sample,
    term: str,
    models: Models,
    imputations: int | None = None,
    seed: int = 0,
    min_events: int = 1,
) -> pd.DataFrame:
    """Under each adjustment set, all on the same people.

    A level needs `min_events` for a ratio of its own.
    """
    sample = models.prepared(sample)
    rows = models.fitted(partial(_effect, sample, term, imputations, seed, min_events))
    return in_columns([row | weight_used(sample) for row in rows], _FIRST)


def with_fdr(table: pd.DataFrame) -> pd.DataFrame:
    """Benjamini and Hochberg's p over one clock's exposures as declared, and not their quarters or trends."""
    if "p" not in table:
        return table
    tested = table.dropna(subset="p")
    is_level, is_trend = tested["term"].str.contains(": "), tested["term"].str.startswith("trend(")
    is_number = ~(is_level | is_trend)
    declared = tested[is_number | (is_level & ~tested["exposure"].isin(tested["exposure"][is_number]))]

    def adjusted(p: pd.Series) -> pd.Series:
        falling = p.sort_values(ascending=False)
        return (falling * len(p) / np.arange(len(p), 0, -1)).cummin().reindex(p.index)

    return table.assign(
        fdr_p=declared.groupby(["clock", "adjustment", "missing_data"])["p"].transform(adjusted)
    )


def time_updated(visits: Sample, models: Models) -> pd.DataFrame:
    """The hazard ratio of the latest Diff. `n` counts intervals between visits."""
    return effects(intervals(visits), DIFF, models)


def of_change(visits: Sample, models: Models) -> pd.DataFrame:
    """The hazard ratio of the change in Diff between two waves, given the first, from the second on."""
    sets = {label: [FIRST_DIFF, *names] for label, names in models.adjustments.items()}
    return effects(changes(visits), CHANGE, replace(models, adjustments=sets))


def forms_of(sample: Sample, term: str, models: Models) -> Iterator[Form]:
    """As it was declared, and then in the forms that a reader also asks for."""
    if term in (DIFF, CHANGE):
        yield Form("change" if term == CHANGE else models.shown(term))
        return
    values, transform = sample.covariates[term], models.transforms.get(term)
    yield Form(models.shown(term))
    levels = grouping(term, values, sample.survey, models.orders.get(term, ()), transform)
    count = levels.recode(models.scaled(term, values)).nunique()
    if pd.api.types.is_numeric_dtype(values) and count > (1 if is_continuous(values) else 2):
        yield levels
    if count > 2 and (term in models.ranked or is_continuous(values)):
        yield trend(term, levels)


def _effect(
    sample: Sample, term: str, imputations: int | None, seed: int, min_events: int, models: Models
) -> Rows:
    everything, known = [term, *models.adjusted_for], models.known(sample, [term])
    if not len(known):
        raise TooThin("nobody has all of the variables")
    forms = list(forms_of(known, term, models))

    def rows(method: str, people: Sample, copies: Sequence[pd.DataFrame]) -> Rows:
        estimation = _Estimation(models, models.responding(people), copies, term, min_events)
        return [
            {"missing_data": method, "adjustment": label} | row
            for label, names in models.adjustments.items()
            for form in forms
            for row in estimation.rows(form, names, is_declared=form is forms[0])
        ]

    found = rows(COMPLETE, known, [models.variables(known, everything)])
    asked = where_asked(sample, models.variables(sample, everything)) if imputations else known
    if not imputations or len(known) == len(asked):
        return found
    asked = asked.in_drawn_order()
    # A Cox model's strata and time scale are not among its terms, but they inform a draw.
    informing = [name for name in models.strata if asked.follow_up and name != "period"]
    informing = [name for name in informing if asked.covariates[name].nunique() <= MAX_LEVELS]
    variables = models.variables(asked, [*everything, *informing])
    pooled = rows(IMPUTED, asked, list(impute(asked, variables, imputations, seed)))
    note = "without the periods or centres in which a variable was never recorded"
    return found + [noted(row, note) if len(asked) < len(sample) else row for row in pooled]


class _Estimation:
    """One term among some people, whose variables are in one table or in several imputed `copies`."""

    def __init__(
        self, models: Models, sample: Sample, copies: Sequence[pd.DataFrame], term: str, min_events: int
    ) -> None:
        self.models, self.sample, self.term, self.min_events = models, sample, term, min_events
        self.values = [copy[term] for copy in copies]
        others = [name for name in models.terms(sample, models.adjusted_for) if name != term]
        self.others = [models.coded(copy[others]) for copy in copies]

    def rows(self, form: Form, adjusted_for: Sequence[str], is_declared: bool) -> Rows:
        """A category's reference comes first."""
        models, sample, term = self.models, self.sample, self.term
        values = [form.recode(own) for own in self.values]
        own = [models.coded(copy.to_frame(term)) for copy in values]
        if own[0].empty or not models.terms(sample, [term]):
            why = "does not vary" if own[0].empty else "is a stratum, or the time scale"
            return [{"term": form.term, "n": len(sample), "note": f"{term} {why}"}]
        names = [name for name in models.terms(sample, adjusted_for) if name != term]
        positions = {name: terms_of(self.others[0], name) for name in names}
        columns = [position for held in positions.values() for position in held]
        notes = [
            f"{name} does not vary here, so is not in the model" for name in names if not positions[name]
        ]
        parameters = own[0].shape[1] + len(columns)
        if sample.follow_up and sample.outcome.events < EVENTS_PER_PARAMETER * parameters:
            notes.append(f"under {EVENTS_PER_PARAMETER} events for each of {parameters} parameters")
        try:
            fits = [
                models.fit(sample, beside(x, others, others.columns[columns]), term)
                for x, others in zip(own, self.others, strict=True)
            ]
        except TooThin as reason:
            if is_declared:
                raise
            why = "its levels follow from another variable" if isinstance(reason, Collinear) else str(reason)
            return [
                {"term": form.term + ": by level" * (form.term == term), **models.counts(sample), "note": why}
            ]
        if list(own[0]) == [term]:
            held = holders(values[0].to_frame(term), term, [term]) if term != DIFF else {}
            row = {"term": form.term, **models.counts(sample), **held}
            if is_declared and set(values[0].unique()) == {0, 1}:
                return [self._yes_or_no(row, values, fits, notes)]
            return [noted(row | self._told(fits, term), *notes)]
        return self._levels(form, values, list(own[0]), fits, notes)

    def _yes_or_no(self, row: Row, values: list[pd.Series], fits: list[Fitted], notes: list[str]) -> Row:
        """One row, which counts those with a yes."""
        yes, no = (self._at_level(values, level) for level in (1, 0))
        if note := self._too_few_events(yes, no):
            return row | yes | {"note": note}
        return noted(row | yes | self._told(fits, self.term), *notes)

    def _at_level(self, values: list[pd.Series], level: object) -> Row:
        members = np.mean([(copy == level).to_numpy() for copy in values], axis=0)
        events = self.models.events(self.sample)
        return {"level_n": round(members.sum())} | (
            {} if events is None else {"level_events": round(members @ events)}
        )

    def _too_few_events(self, level: Row, reference: Row, is_fitted: bool = True) -> str | None:
        own, others = (row.get("level_events", np.inf) for row in (level, reference))
        if is_fitted and min(own, others) >= self.min_events:
            return None
        return f"too few events ({own})" if own <= others else "too few events at the reference level"

    def _levels(
        self, form: Form, values: list[pd.Series], columns: list[str], fits: list[Fitted], notes: list[str]
    ) -> Rows:
        models, sample, term = self.models, self.sample, self.term
        rows: Rows = []
        observed = values[0].where(sample.covariates[term].notna()).to_frame(term)
        levels = {f"{term}: {level}": level for level in values[0].unique()}
        (reference,) = set(levels) - set(columns)
        for column in (reference, *columns):
            row: Row = {"term": column, **form.bounds.get(levels[column], {}), **models.counts(sample)}
            rows.append(row | self._at_level(values, levels[column]) | holders(observed, column, columns))
        for row in rows[1:]:
            if note := self._too_few_events(row, rows[0], all(row["term"] in fit.columns for fit in fits)):
                row["note"] = note
            else:
                row |= noted(self._told(fits, row["term"]), *notes)
        measure = models.measure(sample)
        if any(measure in row for row in rows) and rows[0].get("level_events", np.inf) >= self.min_events:
            rows[0] |= {measure: float(measure != "years"), "note": "reference"}
        return rows

    def _told(self, fits: Sequence[Fitted], column: str) -> Row:
        plain = [fit.unweighted[fit.columns.index(column)] for fit in fits if fit.unweighted]
        estimate = pool([fit.estimates[fit.columns.index(column)] for fit in fits])
        return self.models.told(self.sample, estimate, pool(plain) if plain else None)
