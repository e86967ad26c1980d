"""A calculator's fields: what the marker dictionary knows of each, as data for the page's script."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from bioclocks.clocks.inputs import Input
from bioclocks.clocks.model import Model
from bioclocks.cohort.measurements import OLDEST
from bioclocks.markers.derived import DERIVED
from bioclocks.markers.dictionary import dictionary

Bounds = tuple[float, float]


@dataclass(frozen=True)
class Unit:
    """A value in it, times `factor` and plus `offset`, is in the dictionary's unit."""

    name: str
    factor: float = 1.0
    offset: float = 0.0


@dataclass(frozen=True)
class Field:
    """Its ranges are the dictionary's.

    asks_unit  laboratories differ, so no unit is chosen beforehand
    formula    how it follows from the fields that are labelled `made_of`, if it is left empty
    serves     the key of the field that it is only there to work out
    """

    key: str
    label: str
    units: list[Unit]
    possible: Bounds | None = None
    usual: Bounds | None = None
    median: Bounds | None = None
    bare: Bounds | None = None
    mistaken: str | None = None
    answers: dict[int, str] = field(default_factory=dict)
    asks_unit: bool = False
    optional: bool = False
    formula: Any = None
    made_of: list[str] = field(default_factory=list)
    serves: str | None = None


def fields_of(model: Model) -> list[Field]:
    """Age, the model's markers, and then what else they can be worked out from."""
    found = {"age": Field("age", "Age", [Unit("years")], (0, OLDEST))}
    for marker in model.inputs:
        own = Field(marker.column, marker.name, [unit_of(marker)])
        own = _known(marker.name) if marker.kind == "marker" else own
        found[own.key] = replace(own, optional=bool(marker.optional))
    for name in [marker.name for marker in model.inputs if marker.kind == "marker"]:
        # A copy needs no second field: a fasting glucose can be typed as a glucose.
        if name in DERIVED and DERIVED[name].formula is not np.copy:
            parts, formula = DERIVED[name]
            for part in parts:
                found.setdefault(part, replace(_known(part), serves=name))
            steps = _expression(formula(*map(_Recorded, parts)))
            found[name] = replace(found[name], formula=steps, made_of=[found[part].label for part in parts])
    return list(found.values())


def unit_of(marker: Input) -> Unit:
    """The one that the model takes. What is outside the dictionary is never converted."""
    unit = marker.unit or ""
    return Unit(unit, *dictionary()[marker.name].conversion(unit)) if marker.kind == "marker" else Unit(unit)


def _known(name: str) -> Field:
    marker = dictionary()[name]
    units = [Unit(unit, *marker.conversion(unit)) for unit in marker.accepted_units]
    shared = ("possible", "usual", "median", "bare", "mistaken", "answers")
    facts = {key: getattr(marker, key) for key in shared}
    return Field(name, marker.label, units, asks_unit=marker.state, **facts)


class _Recorded(NDArrayOperatorsMixin):
    """Stands in for an array and records NumPy's steps, so that no formula is written again in the script."""

    def __init__(self, expression: Any) -> None:
        self.expression = expression

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> "_Recorded":
        return _Recorded({"step": ufunc.__name__, "of": list(map(_expression, inputs))})

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> "_Recorded":
        return self.__array_ufunc__(function, "__call__", *inputs)


def _expression(value: Any) -> Any:
    return value.expression if isinstance(value, _Recorded) else None if np.isnan(value) else value
