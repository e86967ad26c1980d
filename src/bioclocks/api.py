"""The Python API: read, score, fit and evaluate on DataFrames, by the workflow's own code."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from bioclocks.clocks import gold
from bioclocks.clocks.inputs import standard_input
from bioclocks.clocks.model import Model
from bioclocks.clocks.registry import load_model, load_models, recipes
from bioclocks.clocks.scorer import Scorer, map_inputs, map_model
from bioclocks.clocks.training import Trainees, Training
from bioclocks.cohort.build import CanonicalBlocks
from bioclocks.cohort.cohort import DEATHS, NOT_MARKERS
from bioclocks.cohort.columns import DISEASES
from bioclocks.cohort.long.unaided import HEADERS
from bioclocks.cohort.measurements import NOT_USED, UNUSUAL
from bioclocks.cohort.recognise import Recogniser, Statements, known_headers
from bioclocks.cohort.split import Split
from bioclocks.cohort.wording import PYTHON
from bioclocks.errors import BioclocksError, TooThin, did_you_mean
from bioclocks.reading.frame import Frame, as_frame
from bioclocks.reading.table import Table
from bioclocks.study.config import EvaluationSettings, Study
from bioclocks.study.in_memory import Evaluation
from bioclocks.study.plan import Plan

__all__ = ["BioclocksError", "Evaluation", "evaluate", "fit", "load_model", "read_table", "score"]

Models = str | Path | Model | Sequence[str | Path | Model]

log = logging.getLogger("bioclocks")


def read_table(path: str | Path, encoding: str | None = None, sheet: str | None = None) -> pd.DataFrame:
    """Read a file as the command line and the workflow do.

    Parameters
    ----------
    path
        CSV or TSV (also gzipped), Parquet, Excel, SAS, Stata or SPSS.
    encoding
        The text encoding, if it is not found unaided.
    sheet
        The sheet of a workbook, if it is not found unaided.

    Returns
    -------
    DataFrame
        A text column becomes numbers if all of it is, and none has a leading zero.

    Raises
    ------
    BioclocksError
        If the file is absent, damaged or ambiguous.
    """
    table = Table(Path(path), [*known_headers(), *HEADERS], encoding, sheet)
    people = as_frame(table)
    _said(+table.dialect.counts, [*table.dialect.remarks, f"{path}: {len(people):,} rows read"])
    return people


def score(
    people: pd.DataFrame,
    model: Models,
    *,
    units: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    sex: Mapping[str, Any] | None = None,
    missing: Sequence[object] = (),
    explain: bool = False,
    trust_units: bool = False,
) -> pd.DataFrame:
    """Add biological ages to a table.

    Parameters
    ----------
    people
        A row for each person or visit, with age, the model's markers and, if the model needs it, sex.
        Or a row for each test, which is pivoted to one for each person and date.
    model
        A shipped model's name, a model file, or what `fit` returned; or a list of them.
    units
        A marker's unit, unless its header has it: ``{"creatinine": "umol/L"}``.
    columns
        A marker's column, unless `bioclocks markers` lists that header: ``{"creatinine": "SCR"}``.
    sex
        Codes other than M/F or male/female: ``{"male": 1, "female": 2}``.
    missing
        Further codes for missing, in every column.
    explain
        Also add ``<model>_years_<marker>``, each marker's part of the Diff.
    trust_units
        Go on even if a median looks wrong for its unit, or many values are impossible or look like a code.

    Returns
    -------
    DataFrame
        A copy of `people` with ``<model>_age``, ``<model>_diff`` (that, less age) and ``<model>_flag``,
        which says why a score is missing or doubtful.

    Raises
    ------
    BioclocksError
        If a column is lacking or ambiguous, a unit is unknown or wrong, or a cell cannot be read.
    """
    stated = Statements(units or {}, columns or {}, sex or {}, missing, trust_units)
    table = Frame(people, keep_empty_rows=True)
    scorer = Scorer(load_models(_listed(model)), table, stated, PYTHON, explain)
    blocks = [added for _, added in scorer.blocks()]
    _said(+table.dialect.counts, table.dialect.remarks)
    added = {name: pa.chunked_array([block[name] for block in blocks]).to_numpy() for name in blocks[0]}
    return (people if scorer.table is table else as_frame(scorer.table)).assign(**added)


def fit(
    clock: str,
    people: pd.DataFrame,
    *,
    markers: Sequence[str] | None = None,
    follow_up: str = "follow_up",
    follow_up_unit: str | None = None,
    died: str = "died",
    units: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    sex: Mapping[str, Any] | None = None,
    missing: Sequence[object] = (),
    trust_units: bool = False,
    min_age: float = 20,
    seed: int = 1,
    **settings: Any,
) -> Model:
    """Train a clock on every row, without survey weights. The split, and DAnHI's exclusions, are yours.

    Parameters
    ----------
    clock
        `danhi`, `gold`, `light`, `gold_spline`, `kdm`, `mahalanobis`, `pca_age` or `phenoage_refit`.
    people
        A row for each person.
    markers
        In place of the method's own. A name outside the dictionary is a column that is used as it is.
    follow_up, follow_up_unit, died
        The columns of the outcome, and `years`, `months`, `weeks` or `days`. DAnHI, KDM and PCA age use no
        outcome. Mahalanobis uses one, to tell its distance in years of equal hazard, if the unit is given.
    units, columns, sex, missing, trust_units
        As for `score`.
    min_age
        Younger people do not train.
    seed
        For GOLD spline's cross-validation.
    **settings
        For the method itself: `limits` and `method` for GOLD, `model_ages` for DAnHI.

    Returns
    -------
    Model
        For `score` and `evaluate`, with ``save(path)``. Its ``provenance`` counts the people that it was
        trained on, and notes any value that was not used.

    Raises
    ------
    BioclocksError
        For what `score` refuses, or if the data are too thin to train on.

    References
    ----------
    Yoo J et al. GeroScience 2024;46:3387-3403 (DAnHI). Hao M et al. Advanced Science 2025, e01765 (GOLD).
    Klemera P, Doubal S. Mechanisms of Ageing and Development 2006;127:240-248 (KDM).
    """
    known = recipes()
    if clock not in known:
        hint = did_you_mean(clock, known)
        raise BioclocksError(f"'{clock}' is not a clock.{hint} Choose from: {', '.join(known)}.")
    recipe, table = known[clock], Frame(people)
    stated = Statements(units or {}, columns or {}, sex or {}, missing, trust_units)
    names = dict.fromkeys(markers or recipe.markers or gold.MARKERS)
    if clashes := NOT_MARKERS.intersection(names):
        raise BioclocksError(f"'{min(clashes)}' already has a meaning. Give your marker another name.")
    inputs = [standard_input(name, stated.units.get(name)) for name in names]
    extra = [] if markers else [standard_input(name) for name in recipe.extra if name not in names]

    recogniser = Recogniser(table.headers, stated, PYTHON, list(names))
    map_inputs(recogniser, inputs)
    map_inputs(recogniser, extra, required=False)
    recogniser.add("id", required=False)
    if recipe.by_sex or recipe.extra:
        recogniser.add("sex", required=recipe.by_sex)
    for disease in DISEASES if recipe.uses_health else ():
        recogniser.add(disease, required=False)
    outcome = (
        "death" if recipe.outcome == "needed" or (recipe.outcome == "optional" and follow_up_unit) else None
    )
    if outcome:
        recogniser.add_deaths(follow_up, follow_up_unit, died)
    cohort = recogniser.cohort()
    inputs += [marker for marker in extra if marker.name in cohort.markers]

    blocks = CanonicalBlocks(cohort, table, seed, Split(), PYTHON)
    (canonical,) = blocks
    trainees = Trainees(min_age, everyone=True, endpoint=DEATHS[outcome] if outcome else None)
    training = Training(recipe, table.dialect.file, trainees, inputs, settings, outcome)
    try:
        model = training.fit(trainees.read(canonical.filter, canonical.filter, inputs, None), inputs)
    except TooThin as reason:
        raise BioclocksError(f"{recipe.title} cannot be trained: {reason}.") from None
    return model.noting(
        *(note for note in _said(+blocks.source.counts, blocks.source.remarks) if NOT_USED in note)
    )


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
    own = dict(scores) if isinstance(scores, Mapping) else {name: name for name in _listed(scores)}
    models, table = load_models(_listed(clocks), taken=own), Frame(people)
    if not (models or own):
        raise BioclocksError('there is nothing to evaluate. Pass `clocks`, such as "phenoage", or `scores`.')
    stated = Statements(units or {}, columns or {}, sex or {}, missing, trust_units)
    recogniser = Recogniser(table.headers, stated, PYTHON, [m.name for model in models for m in model.inputs])
    for model in models:
        map_model(recogniser, model)
    for name in ("id", "sex"):
        recogniser.add(name, required=False)
    recogniser.add_deaths(follow_up, follow_up_unit, died)
    supplied = {name: {"column": column, "check_unit": not trust_units} for name, column in own.items()}
    cohort = recogniser.cohort(scores=supplied, survey=survey, simulated=simulated)
    settings = {"horizon": horizon, "horizon_reached_at": horizon_reached_at, "min_events": min_events}
    study = Study.model_construct(
        name="evaluation",
        seed=seed,
        cohorts={"cohort": cohort},
        evaluation=EvaluationSettings.parse(settings),
    )
    plan = Plan(study, models)
    blocks = CanonicalBlocks(cohort, table, seed, study.split, PYTHON)
    (canonical,) = blocks
    notes = blocks.account(lambda: canonical["id"])["notes"]
    _said(notes, blocks.source.remarks)
    return Evaluation(plan, canonical, notes)


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | Path | Model) else list(given)


def _said(counts: Mapping[str, int], remarks: Sequence[str]) -> list[str]:
    """What reading changed, which is also logged, since a caller may never look for it."""
    notes = [f"{note}: {count:,}" for note, count in counts.items()]
    for note in (*remarks, *notes):
        log.log(logging.INFO if note in remarks or UNUSUAL in note else logging.WARNING, note)
    return notes
