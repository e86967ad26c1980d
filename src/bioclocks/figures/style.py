"""The look of every figure: a journal's page width, small type and colour-blind-safe colours."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan
from typing import Any

PAGE_WIDTH = 7.2
DPI = 300
SMALL = 5.5
INK, GREY, RULE, STRIPE, WARNING = "#222222", "#666666", "#b5b5b5", "#f3f3f3", "#a33b00"
# Okabe and Ito's palette, without the yellow that is faint on white, then Tol's wine and indigo.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#882255", "#332288"]
MARKERS = "os^DvP<X"
BACKING: dict[str, Any] = {"facecolor": "white", "linewidth": 0, "pad": 0.5}
FIXED_COLOURS = {
    "male": PALETTE[0],
    "female": PALETTE[1],
    "High": PALETTE[1],
    "Medium": PALETTE[2],
    "age": GREY,
}
SETTINGS: dict[Any, Any] = {
    "font.size": 6.5,
    "axes.titlesize": 6.5,
    "axes.titlepad": 3,
    "axes.labelpad": 2,
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 7),
    "lines.linewidth": 1.0,
    "legend.frameon": False,
    "legend.fontsize": 6,
    "legend.loc": "upper left",
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "legend.labelspacing": 0.25,
    "legend.columnspacing": 1.1,
    "legend.handletextpad": 0.4,
    "text.color": INK,
    # Users' labels stay text: a $ does not start a formula.
    "text.parse_math": False,
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize"], 6),
    **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 2),
    **dict.fromkeys(["xtick.major.width", "ytick.major.width"], 0.5),
    **dict.fromkeys(["xtick.major.pad", "ytick.major.pad"], 1.5),
    **dict.fromkeys(["xtick.minor.size", "ytick.minor.size"], 0),
}


@dataclass(frozen=True)
class Look:
    """What the facets of one panel share: readable names, and one colour and order for each level."""

    labels: Mapping[str, str]
    colours: Mapping[str, int] = field(default_factory=dict)
    hues: Sequence[Hashable] = ()
    order: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    spelling: Mapping[int, str] = field(default_factory=dict)

    def label(self, value: object, with_unit: bool = False) -> str:
        return self._named(value, with_unit).translate(self.spelling)

    def _named(self, value: object, with_unit: bool) -> str:
        text = f"{value:g}" if isinstance(value, float) else str(value)
        if with_unit and f"{text} with unit" in self.labels:
            return self.labels[f"{text} with unit"]
        name, separator, level = text.partition(": ")
        if separator:
            return f"{self.label(name)}: {self.labels.get(level, level)}"
        return self.labels.get(text, text.removeprefix("panel_"))

    def colour(self, hue: Hashable) -> str:
        """A level has its own colour unless an earlier one took it. The rest share out what is free."""
        own = FIXED_COLOURS | {level: PALETTE[index % len(PALETTE)] for level, index in self.colours.items()}
        taken: dict[Hashable, str] = {}
        for level in self.hues:
            if str(level) in own and own[str(level)] not in taken.values():
                taken[level] = own[str(level)]
        rest = [level for level in self.hues if level not in taken]
        if hue not in rest:
            return taken.get(hue, PALETTE[0])
        free = [colour for colour in PALETTE if colour not in taken.values()]
        if len(rest) > len(free):
            import seaborn as sns  # Slow to import, and seldom needed.

            free += sns.husl_palette(len(rest) - len(free), h=0.2, l=0.78).as_hex()
        return free[rest.index(hue)]

    def marker(self, hue: Hashable) -> str:
        return MARKERS[self.hues.index(hue) % len(MARKERS)] if hue in self.hues else MARKERS[0]


def exact_count(count: float) -> str:
    return "–" if isnan(count) else f"{count:,.0f}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"
