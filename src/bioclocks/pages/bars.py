"""The years that each marker adds or takes away."""

from dataclasses import dataclass

import numpy as np

from bioclocks.clocks.linear import Linear
from bioclocks.clocks.model import Model
from bioclocks.pages.person import Visit
from bioclocks.pages.words import label, measured

MOST_BARS = 60


@dataclass(frozen=True)
class Bar:
    name: str
    value: str
    years: float
    estimated: bool = False


@dataclass(frozen=True)
class Chart:
    """`start` and all the bars sum to the biological age. It is the peers' score, or the average person's."""

    bars: list[Bar]
    start: float
    against_peers: bool

    @property
    def longest(self) -> float:
        """At least a year, so that trifles do not look large."""
        return max(1.0, *(abs(bar.years) for bar in self.bars))


def chart_of(model: Model, visit: Visit) -> Chart | None:
    """None if the model is not a sum, or has no averages to compare with."""
    names = [name.removeprefix("years_") for name in visit.scores.extras if name.startswith("years_")]
    names = [name for name in names if name != "baseline"]
    typical = (
        model.reference.typical_parts(visit.values["age"], visit.values["male"]) if model.reference else {}
    )
    against_peers = all(name in typical and not np.isnan(typical[name][0]) for name in names)
    if not names or not (against_peers or any(marker.mean for marker in model.inputs)):
        return None
    gaps, bars = estimated(model, visit), []
    for name in names:
        years = visit.extra(f"years_{name}") - (float(typical[name][0]) if against_peers else 0)
        value = "estimated" if name in gaps else measured(model, visit, name)
        bars.append(Bar(label(model, name), value, years, name in gaps))
    start = visit.bioage - sum(bar.years for bar in bars)
    bars.sort(key=lambda bar: -abs(bar.years))
    shown = len(bars) if len(bars) <= MOST_BARS else MOST_BARS - 1
    rest = bars[shown:]
    together = [Bar(f"{len(rest):,} others together", "", sum(bar.years for bar in rest))] if rest else []
    return Chart([*sorted(bars[:shown], key=lambda bar: -bar.years), *together], start, against_peers)


def estimated(model: Model, visit: Visit) -> set[str]:
    """The inputs without a usable value, and the terms that are made of any."""
    gaps = {marker.name for marker in model.inputs if np.isnan(marker.values(visit.values)[0])}
    for term in (model.derived or ()) if isinstance(model, Linear) else ():
        if gaps & {*term.sum, *term.powers}:
            gaps.add(term.name)
    return gaps
