"""The parts of a catalogue entry."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any

from bioclocks.evaluation.analysis import Analysis, Tabulation


@dataclass(frozen=True)
class Panel:
    """`width` is a share of the page; `height` is inches for each row of facets.

    also        a second analysis that it draws, listed as `also_title` if the study cannot have it
    says        its own sentence of the caption
    notes       sentences that it shares with other panels, which the caption has once
    """

    title: str
    analysis: Analysis
    plot: dict[str, Any]
    width: float = 1.0
    height: float = 1.5
    also: Analysis | None = None
    also_title: str = ""
    says: str = ""
    notes: Sequence[str] = ()


def facets(
    row: Sequence[str] = (),
    col: Sequence[str] = (),
    wrap: int | None = None,
    share: str = "",
    units: bool = False,
    own_order: bool = False,
    only: dict[str, Sequence[str]] | None = None,
) -> dict[str, Any]:
    """Facets by the columns `row` and `col`. `plot(...) | facets(...)` replaces all of a plot's own.

    `wrap` is the most in a row. `share` names an axis with one scale in all facets, or in each row as
    "y in rows". `units` adds them to markers' titles. With `own_order` each facet has only its own
    categories, which set its height. `only` lists the values of a column that are drawn.
    """
    grid = {"row": list(row), "col": list(col), "wrap": wrap}
    return grid | {"share": share, "units": units, "own_order": own_order, "only": only or {}}


def plot(kind: str, xlabel: str = "", ylabel: str = "", **options: Any) -> dict[str, Any]:
    """A kind of panel from figures/, with its options and any arguments of `facets`."""
    layout = {name: options.pop(name) for name in facets() if name in options}
    return {"kind": kind, "xlabel": xlabel, "ylabel": ylabel, "options": options} | facets(**layout)


def forest(label: str, **options: Any) -> dict[str, Any]:
    return plot("points", label, forest=True, **options)


def ratio_forest(label: str, **options: Any) -> dict[str, Any]:
    return forest(label, reference=1, log=True, **options)


@dataclass(frozen=True)
class Item:
    """A figure if its parts are panels, and a table if they are analyses.

    shown     values that a row must have to be printed in the report; the CSV has them all
    hidden    patterns of columns that only the CSV has
    same_as   for a figure, the table with the same numbers, which then need not be computed twice
    across    the column whose values the report prints side by side
    cited     a paper cites its panels by letter, so one that is skipped leaves its letter unused
    """

    name: str
    title: str
    caption: str
    parts: Sequence[Panel | Analysis]
    shown: dict[str, Any] = field(default_factory=dict)
    hidden: Sequence[str] = ("c_se",)
    same_as: str | None = None
    cited: bool = False
    across: str | None = None

    @property
    def is_figure(self) -> bool:
        return self.name.startswith("figure")

    @property
    def panels(self) -> dict[str, Panel]:
        """Those that the study can draw, by letter."""
        panels = [part for part in self.parts if isinstance(part, Panel)]
        placed = [panel for panel in panels if self.cited or not panel.analysis.lacks]
        lettered = zip(ascii_uppercase, placed, strict=False)
        return {letter: panel for letter, panel in lettered if not panel.analysis.lacks}

    def described(self) -> "Item":
        """With the sentences of the panels that are drawn, and of no others, added to its caption."""
        panels = self.panels
        own = [f"({key}) {p.says}" if len(panels) > 1 else p.says for key, p in panels.items() if p.says]
        shared = dict.fromkeys(note for panel in panels.values() for note in panel.notes)
        return replace(self, caption=" ".join(filter(None, [self.caption, *own, *shared])))

    @property
    def analyses(self) -> list[Analysis]:
        distinct = {id(analysis): analysis for part in self.parts for analysis in _analyses_of(part)}
        return [analysis for analysis in distinct.values() if not analysis.lacks]

    @property
    def lacks(self) -> list[str]:
        """What each part that is left out would need."""
        reasons = []
        for part in self.parts:
            if not isinstance(part, Panel):
                title, gap = "", part.lacks
            elif part.also and not part.analysis.lacks:
                title, gap = part.also_title or f"{part.title}, in part", part.also.lacks
            else:
                title, gap = part.title, part.analysis.lacks
            if gap:
                reasons.append(f"{title}: {gap}" if title and self.analyses else gap)
        return list(dict.fromkeys(reasons))

    def path(self, section: str, suffix: str = "csv") -> str:
        """Within a study's results."""
        return f"{section}/{'figures' if self.is_figure else 'tables'}/{self.name}.{suffix}"

    def tabulation(self, suppress_below: int | None) -> Tabulation:
        def letters(analysis: Analysis) -> str:
            drawn = self.panels.items()
            return "".join(key for key, panel in drawn if any(a is analysis for a in _analyses_of(panel)))

        return Tabulation([replace(one, panels=letters(one)) for one in self.analyses], suppress_below)

    def panel_specs(self) -> list[dict[str, Any]]:
        lettered = len(self.panels) > 1
        return [
            {"key": key, "letter": key if lettered else "", "title": panel.title, "plot": panel.plot}
            | {"width": panel.width, "height": panel.height}
            for key, panel in self.panels.items()
        ]


def _analyses_of(part: Panel | Analysis) -> list[Analysis]:
    return [part.analysis, *filter(None, [part.also])] if isinstance(part, Panel) else [part]
