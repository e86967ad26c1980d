"""Markers that follow exactly from others, all in the dictionary's units."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from bioclocks.stats.arrays import Vector

WHITE_CELLS = ("lymphocyte", "monocyte", "neutrophil", "eosinophil", "basophil")
# By mass: two atoms of nitrogen in CH4N2O.
NITROGEN_IN_UREA = 28.014 / 60.056


class Derivation(NamedTuple):
    parts: tuple[str, ...]
    formula: Callable[..., Vector]


def _percentage(count: Vector, wbc: Vector) -> Vector:
    """More of one kind than of all white cells is a wrong count or unit."""
    return np.where(count <= wbc, 100 * count / wbc, np.nan)


DERIVED = {
    "bmi": Derivation(("height", "weight"), lambda height, weight: weight / (height / 100) ** 2),
    # Any glucose will do for a model of glucose, but not for one of fasting glucose.
    "glucose": Derivation(("fasting_glucose",), np.copy),
    "bun": Derivation(("urea",), lambda urea: urea * NITROGEN_IN_UREA),
    "plateletcrit": Derivation(("mpv", "platelets"), lambda mpv, platelets: mpv * platelets / 10_000),
    "globulin": Derivation(("total_protein", "albumin"), np.subtract),
    "uacr": Derivation(
        ("urine_albumin", "urine_creatinine"), lambda albumin, creatinine: 100 * albumin / creatinine
    ),
    **{f"{cell}_pct": Derivation((f"{cell}_count", "wbc"), _percentage) for cell in WHITE_CELLS},
}


def derivable(measured: Collection[str]) -> list[str]:
    """Those that are not measured, and whose parts are."""
    return [
        name
        for name, derivation in DERIVED.items()
        if name not in measured and all(part in measured for part in derivation.parts)
    ]
