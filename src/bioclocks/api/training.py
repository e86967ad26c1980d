"""Training a clock on a table."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from bioclocks.api.arguments import said
from bioclocks.clocks import gold
from bioclocks.clocks.inputs import standard_input
from bioclocks.clocks.model import Model
from bioclocks.clocks.recipe import ENOUGH_MARKERS
from bioclocks.clocks.registry import recipes
from bioclocks.clocks.scorer import map_inputs
from bioclocks.clocks.training import Trainees, Training
from bioclocks.cohort.build import CanonicalBlocks
from bioclocks.cohort.cohort import DEATHS, NOT_MARKERS
from bioclocks.cohort.columns import DISEASES
from bioclocks.cohort.measurements import NOT_USED
from bioclocks.cohort.recognise import Recogniser, Statements
from bioclocks.cohort.split import Split
from bioclocks.cohort.wording import PYTHON
from bioclocks.errors import BioclocksError, TooThin, did_you_mean
from bioclocks.markers.derived import derivable
from bioclocks.markers.dictionary import OWN, dictionary, yields_its_name
from bioclocks.reading.frame import Frame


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
        `danhi`, `gold`, `light`, `gold_spline`, `gold_spline_history`, `kdm`, `mahalanobis`, `pca_age`
        or `phenoage_refit`.
    people
        A row for each person. GOLD spline allows for a column named `period`, the survey cycle or centre.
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
        For the people from whom GOLD spline learns its penalties, where there are over 60,000.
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
    names = dict.fromkeys(markers or recipe.markers or ([] if recipe.any_panel else gold.MARKERS))
    if clashes := NOT_MARKERS.intersection(names):
        raise BioclocksError(f"'{min(clashes)}' already has a meaning. Give your marker another name.")
    usual = {*(recipe.markers or ()), *recipe.extra}
    own = {name for name in names if name not in usual and _is_own(name, table.names, stated)}
    inputs = [standard_input(OWN + name if name in own else name, stated.units.get(name)) for name in names]
    extra = [] if markers else [standard_input(name) for name in recipe.extra if name not in names]

    recogniser = Recogniser(table.headers, stated, PYTHON, list(names))
    map_inputs(recogniser, inputs)
    map_inputs(recogniser, extra, required=False)
    for marker in extra:
        if marker.name not in (*recogniser.markers, *derivable(recogniser.markers)):
            recogniser.ask_before_imputing(marker.name)
    recogniser.add("id", required=False)
    if "period" in people:
        recogniser.columns["period"] = "period"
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
    if recipe.any_panel and not markers and len(inputs) < ENOUGH_MARKERS:
        raise BioclocksError(
            f"{recipe.title} needs any {ENOUGH_MARKERS} of its markers, and the DataFrame has {len(inputs)}. "
            "Name their columns with `columns=`, or list your own under `markers=`."
        )

    blocks = CanonicalBlocks(cohort, table, seed, Split(), PYTHON)
    (canonical,) = blocks
    trainees = Trainees(min_age, everyone=True, endpoint=DEATHS[outcome] if outcome else None)
    training = Training(recipe, table.dialect.file, trainees, inputs, settings, outcome)
    trained_on = trainees.read(canonical.filter, canonical.filter, inputs, None)
    del canonical  # a large table's memory is needed for the fit
    try:
        model = training.fit(trained_on, inputs)
    except TooThin as reason:
        raise BioclocksError(f"{recipe.title} cannot be trained: {reason}.") from None
    return model.noting(
        *(note for note in said(+blocks.source.counts, blocks.source.remarks) if NOT_USED in note)
    )


def _is_own(name: str, headers: Sequence[str], stated: Statements) -> bool:
    """A plain column is taken as it is, like any marker of one's own, unless it is given one of our units."""
    if not yields_its_name(name) or dictionary()[name].answers:
        return False
    unit = stated.units.get(name)
    return not dictionary()[name].knows(unit) if unit else name in (*headers, *stated.columns)
