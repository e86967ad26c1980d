"""Judging clocks, and studying exposures, in a table."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from bioclocks.api.arguments import Models, as_list, said
from bioclocks.clocks.registry import load_models
from bioclocks.clocks.scorer import map_model
from bioclocks.cohort.build import CanonicalBlocks
from bioclocks.cohort.recognise import Recogniser, Statements
from bioclocks.cohort.wording import PYTHON
from bioclocks.errors import BioclocksError, did_you_mean
from bioclocks.reading.cells import MISSING, code
from bioclocks.reading.frame import Frame
from bioclocks.study.config import EvaluationSettings, OwnStudy, Study
from bioclocks.study.in_memory import Association, Evaluation
from bioclocks.study.plan import Plan

COHORT = "cohort"


def evaluate(
    people: pd.DataFrame,
    clocks: Models = (),
    *,
    scores: Mapping[str, str] | Sequence[str] = (),
    follow_up: str = "follow_up",
    follow_up_unit: str | None = None,
    died: str = "died",
    survey: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    sex: Mapping[str, Any] | None = None,
    missing: Sequence[object] = (),
    trust_units: bool = False,
    horizon: float = 10,
    horizon_reached_at: float | None = None,
    min_events: int = 10,
    simulated: bool = False,
    seed: int = 1,
) -> Evaluation:
    """Judge clocks against an outcome: the league and the rest of the workflow's evidence section.

    Every row is used, so pass people whom the clocks were not trained on.

    Parameters
    ----------
    people
        A row for each person, with age, the outcome and the clocks' markers. Sex is adjusted for if it is
        there. An `id` column, or else the order of the rows, decides the folds and the split.
    clocks
        A shipped model's name, a model file, or what `fit` returned; or a list of them.
    scores
        Columns that already hold a biological age, as a list or by name: ``{"grimage": "GrimAge2Mort"}``.
    follow_up, follow_up_unit, died
        The columns of the outcome, and `years`, `months`, `weeks` or `days`.
    survey
        The columns of `weight`, and optionally `stratum` and `cluster`. They add the design-based tables.
    units, columns, sex, missing, trust_units
        As for `score`.
    horizon, horizon_reached_at, min_events
        As under `evaluation` in a study file: the years for AUC and calibration, the follow-up that counts
        as reaching them, and the fewest events for an estimate.
    simulated
        Mark every table and figure as simulated.
    seed
        For the split.

    Returns
    -------
    Evaluation
        With ``league``, ``tables``, ``figures``, ``scores`` and ``save(folder)``.

    Raises
    ------
    BioclocksError
        For what `score` refuses, for a repeated id, or if no clock is given.

    References
    ----------
    Harrell FE et al. JAMA 1982;247:2543-2546 (C). DeLong ER et al. Biometrics 1988;44:837-845 (AUC).
    """
    reading = _Reading(
        people, clocks, scores, Statements(units or {}, columns or {}, sex or {}, missing, trust_units)
    )
    reading.recogniser.add_deaths(follow_up, follow_up_unit, died)
    settings = {"horizon": horizon, "horizon_reached_at": horizon_reached_at, "min_events": min_events}
    about = {"survey": survey, "simulated": simulated}
    return Evaluation(*reading.study(about, seed=seed, evaluation=EvaluationSettings.parse(settings)))


def associate(
    people: pd.DataFrame,
    clocks: Models = (),
    *,
    exposures: str | Sequence[str],
    scores: Mapping[str, str] | Sequence[str] = (),
    adjustments: Mapping[str, Sequence[str]] | Sequence[str] | None = None,
    covariates: Mapping[str, Any] | None = None,
    include: str | Sequence[str] = (),
    subgroups: str | Sequence[str] | None = None,
    period: str | None = None,
    follow_up: str = "follow_up",
    follow_up_unit: str | None = None,
    died: str = "died",
    survey: Mapping[str, str] | None = None,
    units: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    sex: Mapping[str, Any] | None = None,
    missing: Sequence[object] = (),
    trust_units: bool = False,
    min_events: int = 10,
    simulated: bool = False,
    seed: int = 1,
    **settings: Any,
) -> Association:
    """Ask whether exposures go with faster ageing: the workflow's study section.

    Parameters
    ----------
    people
        A row for each person. For a survey pass the whole of it, and choose people by `include`, so that
        the errors allow for the clusters that lose everyone.
    clocks, scores
        As for `evaluate`.
    exposures
        Columns. One of numbers is a number. One of text is a category, against its commonest level. A pandas
        Categorical is against its first, and has a trend if it is ordered.
    adjustments
        The columns to adjust for, or named sets of them. The default is `crude`, and `minimal` with age,
        sex and period.
    covariates
        Variables as a study file declares them, to log, cut, sum or rename a column:
        ``{"cadmium": {"column": "LBXBCD", "transform": "log2"}}``.
    include
        Conditions such as ``"age >= 40"``, each counted in the flow.
    subgroups
        The default is sex and age.
    period
        The column of the survey cycle or centre, unless it is named `period`.
    follow_up, follow_up_unit, died
        The outcome, if there is one. It adds the exposure's hazard ratio and the share that Diff mediates.
    survey
        The columns of `weight`, and optionally `stratum` and `cluster`. Estimates are then design-based.
    units, columns, sex, missing, trust_units
        As for `score`.
    min_events, simulated, seed
        As for `evaluate`. The seed is also that of imputation and of the bootstrap.
    **settings
        Other keys of a study file's `study`: `imputations`, `resamples`, `strata`, `time_scale`, `clamp`.

    Returns
    -------
    Association
        With ``effects``, ``tables``, ``figures`` and ``save(folder)``.

    Raises
    ------
    BioclocksError
        For what `evaluate` refuses, for a variable that is not there, or for collinear variables.

    References
    ----------
    Rao JNK, Scott AJ. Annals of Statistics 1984;12:46-60. Rao JNK, Wu CFJ. JASA 1988;83:231-241.
    """
    reading = _Reading(
        people, clocks, scores, Statements(units or {}, columns or {}, sex or {}, missing, trust_units)
    )
    recogniser = reading.recogniser
    if follow_up_unit or {follow_up, died} <= set(people):
        recogniser.add_deaths(follow_up, follow_up_unit, died)
    if period or "period" in people:
        recogniser.columns["period"] = period or "period"
    if adjustments is not None and not isinstance(adjustments, Mapping):
        adjustments = {"crude": [], "adjusted": as_list(adjustments)}
    asked = {"exposures": exposures, "adjustments": adjustments, "include": include, "subgroups": subgroups}
    question = OwnStudy.parse({"cohort": COHORT, **asked, **settings})
    declared, mapped = dict(covariates or {}), recogniser.cohort().variables
    for name in (name for name in question.variables if name not in (*declared, *mapped)):
        declared[name] = _covariate(people, name)
    about = {"survey": survey, "simulated": simulated, "covariates": declared}
    evaluation = EvaluationSettings.parse({"min_events": min_events})
    return Association(
        *reading.study(about, seed=seed, evaluation=evaluation, study=question, evidence=False)
    )


class _Reading:
    """From a table and its clocks to a study of one cohort."""

    def __init__(
        self,
        people: pd.DataFrame,
        clocks: Models,
        scores: Mapping[str, str] | Sequence[str],
        stated: Statements,
    ) -> None:
        own = dict(scores) if isinstance(scores, Mapping) else {name: name for name in as_list(scores)}
        self.models, self.table = load_models(as_list(clocks), taken=own), Frame(people)
        if not (self.models or own):
            raise BioclocksError('there is no clock. Pass `clocks`, such as "phenoage", or `scores`.')
        self.scores = {
            name: {"column": column, "check_unit": not stated.trust_units} for name, column in own.items()
        }
        markers = [marker.name for model in self.models for marker in model.inputs]
        self.recogniser = Recogniser(self.table.headers, stated, PYTHON, markers)
        for model in self.models:
            map_model(self.recogniser, model)
        for name in ("id", "sex"):
            self.recogniser.add(name, required=False)

    def study(self, about: Mapping[str, Any], **sections: Any) -> tuple[Plan, pd.DataFrame, dict[str, int]]:
        """The plan, the canonical cohort, and what reading it changed."""
        cohort = self.recogniser.cohort(scores=self.scores, **about)
        study = Study.model_construct(name="in_memory", cohorts={COHORT: cohort}, **sections)
        plan = Plan(study, self.models)
        blocks = CanonicalBlocks(cohort, self.table, study.seed, study.split, PYTHON)
        (canonical,) = blocks
        notes = blocks.account(lambda: canonical["id"])["notes"]
        said(notes, blocks.source.remarks)
        return plan, canonical, notes


def _covariate(people: pd.DataFrame, name: str) -> dict[str, Any]:
    if name not in people:
        hint = did_you_mean(name, map(str, people.columns))
        raise BioclocksError(f"the DataFrame has no column '{name}'.{hint}")
    if not re.fullmatch(r"[A-Za-z0-9][\w-]*", name, re.ASCII):
        raise BioclocksError(
            f"give '{name}' a name of letters, digits and _: `covariates={{'x': '{name}'}}`."
        )
    values = people[name]
    if isinstance(values.dtype, pd.CategoricalDtype):
        levels = [str(level) for level in values.cat.remove_unused_categories().cat.categories]
        return {"column": name} | ({"order": levels} if values.cat.ordered else {"reference": levels[0]})
    if pd.api.types.infer_dtype(values) == "boolean":
        return {"column": name, "values": {"true": 1, "false": 0}}
    if pd.api.types.is_numeric_dtype(values.infer_objects()):
        return {"column": name}
    answers = [
        str(level) for level in values.value_counts().index if code(str(level)) not in MISSING - {"none"}
    ]
    return {"column": name, "reference": answers[0] if answers else None}
