"""GOLD BioAge (Hao et al. 2025). Light, ProtAge and MetAge are the same fit on other markers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bioclocks.clocks.inputs import Input, People, fill_with_means, training_matrix
from bioclocks.clocks.linear import Formula, Linear
from bioclocks.clocks.model import Hazard, trained_on
from bioclocks.clocks.recipe import Recipe
from bioclocks.errors import TooThin
from bioclocks.stats.arrays import Mask, Matrix, Vector
from bioclocks.stats.cox import fit_cox
from bioclocks.stats.gompertz import LOG_RATE, SHAPE, SLOPES, fit_gompertz
from bioclocks.stats.risk_sets import RiskSets

SOURCE = "Hao M et al. Advanced Science 2025, e01765"
MARKERS = ["albumin", "alp", "creatinine", "glucose", "lymphocyte_pct", "mcv", "rdw", "wbc", "ggt"]
LIGHT_MARKERS = ["creatinine", "glucose", "crp"]
CANDIDATES = [
    *MARKERS,
    *("bmi", "bun", "bilirubin", "uric_acid", "basophil_pct", "eosinophil_pct", "monocyte_pct"),
    *("neutrophil_pct", "rbc", "crp", "sbp", "dbp", "hba1c", "hdl", "ldl", "total_cholesterol"),
]
LIGHT_CANDIDATES = [*LIGHT_MARKERS, "wbc", "mcv", "bun", "uric_acid", "hdl", "total_cholesterol", "hba1c"]
MIN_EVENTS = 10

GOLD = Recipe(
    "gold",
    "GOLD",
    SOURCE,
    MARKERS,
    settings=["limits", "method"],
    comparator=False,
    calculator=True,
    module="gold",
)
LIGHT = replace(GOLD, name="light", title="Light", markers=LIGHT_MARKERS)
OF_OMICS = {
    "proteins": replace(GOLD, name="protage", title="ProtAge", markers=(), calculator=False),
    "metabolites": replace(GOLD, name="metage", title="MetAge", markers=(), calculator=False),
}


def fit(
    people: People,
    inputs: Sequence[Input],
    limits: float | None = 5,
    method: str = "gompertz",
    max_missing: float = 0.0,
) -> Linear:
    """Each marker's weight is its log hazard ratio over that of one year of age."""
    inputs, x, kept = training_matrix(inputs, people, limits, max_missing)
    x = fill_with_means(inputs, x)
    age, time, event = outcome_of(people, kept, len(inputs))
    hazard = None
    if method == "cox":
        sets = RiskSets(time, event)
        per_year = _positive(fit_cox(sets, age[:, None]).values[0])
        effects = fit_cox(sets, x, offset=per_year * (age - age.mean())).values
    else:
        per_year = age_effect(age, time, event)
        full = fit_gompertz(time, event, x, offset=per_year * age).values
        effects = full[SLOPES]
        hazard = Hazard(
            log_rate=full[LOG_RATE] + x.mean(axis=0) @ effects, shape=full[SHAPE], per_year=per_year
        )
    weights = effects / per_year
    formula = Formula(intercept=-x.mean(axis=0) @ weights, weights=by_name(inputs, weights))
    model = Linear(
        inputs=inputs,
        formulas={"all": formula},
        hazard=hazard,
        max_missing=max_missing,
        **trained_on(age, event, len(inputs) + 1),
    )
    return _with_top_fifths(model, x)


def outcome_of(people: People, kept: Mask, parameters: int) -> tuple[Vector, Vector, Mask]:
    """Age, time and event of the training people, if they have enough events."""
    age, time = (np.asarray(people[name], dtype=float)[kept] for name in ("age", "time"))
    event = np.asarray(people["event"], dtype=bool)[kept]
    needed = max(MIN_EVENTS, parameters + 3)
    if event.sum() < needed:
        found = "no deaths or events" if not event.any() else f"only {event.sum()} deaths or events"
        raise TooThin(
            f"there are {found} among the {len(age):,} training people, and at least {needed} are needed. "
            "Check the outcome's column, or use fewer markers"
        )
    return age, time, event


def age_effect(age: Vector, time: Vector, event: Mask) -> float:
    """The log hazard ratio for one year, from the Gompertz model with age alone."""
    return _positive(fit_gompertz(time, event, age[:, None]).values[SLOPES][0])


def by_name(inputs: Sequence[Input], values: Vector) -> dict[str, float]:
    return {marker.name: float(value) for marker, value in zip(inputs, values, strict=True)}


def _positive(per_year: float) -> float:
    if per_year <= 0:
        raise TooThin(
            "risk does not rise with age here, so it cannot be told in years. Check the outcome's coding"
        )
    return float(per_year)


def _with_top_fifths(model: Linear, x: Matrix) -> Linear:
    tops = {name: float(np.quantile(part, 0.8)) for name, part in model.panel_parts(x).items()}
    return model.model_copy(update={"top_fifths": tops or None})
