"""Numbers, markers and flags as a person would say them."""

from collections.abc import Iterator, Sequence

import numpy as np

from bioclocks.clocks.model import Model
from bioclocks.markers.dictionary import dictionary
from bioclocks.pages.person import Visit

MOST_NAMES = 40
# A flag that is not here is shown as the library words it.
_PLAIN = {
    "missing": "Missing",
    "imputed": "Not measured, and so estimated",
    "impossible": "Not used, as the value cannot be right (check it and its unit)",
    "unusual": "Used, but very unusual (check the value and its unit)",
    "outside training range": "Used, but beyond the values that the model was built on",
    "outside training range (clamped)": "Beyond the model's limit, and counted as at that limit",
    "age extrapolated": "The model was built on ages {0:.0f} to {1:.0f}, so it is less sure at this one",
    "too many markers missing": "Too many of the model's markers are missing",
    "no model for this sex": "The model has no formula for this sex",
}


def signed(years: float) -> str:
    return f"{years:+.1f}".replace("-", "−") if round(years, 1) else "0.0"


def listed(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMES
    return ", ".join(names[:MOST_NAMES]) + (f" and {more:,} more" if more > 0 else "")


def label(model: Model, name: str) -> str:
    """A user's own marker keeps its name, even if the dictionary has a namesake."""
    if any(marker.name == name and marker.kind != "marker" for marker in model.inputs):
        return name
    return dictionary()[name].label if name in dictionary() else name.replace("_", " ").capitalize()


def measured(model: Model, visit: Visit, name: str) -> str:
    """Empty for a term that the model works out from others."""
    marker = next((marker for marker in model.inputs if marker.name == name), None)
    if not marker:
        return ""
    value, unit = visit.value(name), marker.unit
    if marker.kind == "marker":
        entry = dictionary()[name]
        if value in entry.answers:
            return entry.answers[int(value)]
        unit = entry.unit
    digits = 4 if abs(value) >= 100 else 3
    return f"{np.format_float_positional(value, digits, fractional=False, trim='-')} {unit or ''}".strip()


def doubts(model: Model, visit: Visit, but: str = "") -> Iterator[str]:
    """A sentence for each kind of flag, `but` one."""
    kinds: dict[str, list[str]] = {}
    for flag in visit.scores.flags.counts:
        kind, _, name = flag.partition(": ")
        kinds.setdefault(kind, []).extend([label(model, name)] if name else [])
    kinds.pop(but, None)
    for kind, names in kinds.items():
        words = _PLAIN[kind].format(*model.ages) if kind in _PLAIN else kind.capitalize()
        yield f"{words}: {listed(names)}." if names else f"{words}."
    if visit.censored:
        yield f"Beyond what the laboratory can measure, and so approximate: {listed(visit.censored)}."
