"""Where to draw one person's Diff over time. Places are percentages of the picture, so it fits any width."""

from dataclasses import dataclass

import numpy as np

from bioclocks.clocks.reference import Retest
from bioclocks.pages.person import Visit

LEFT, RIGHT, TOP, BOTTOM = 14, 96, 6, 84


@dataclass(frozen=True)
class Course:
    """`band` is the top and bottom of the retest noise about the first result. A tick is years and height."""

    points: list[tuple[float, float]]
    ticks: list[tuple[int, float]]
    band: tuple[float, float] | None


def course_of(visits: list[Visit], retest: Retest | None) -> Course:
    diffs, times = [visit.diff for visit in visits], [visit.time for visit in visits]
    noise = [diffs[0] + retest.least_change, diffs[0] - retest.least_change] if retest else []
    low, high = min(-1, *diffs, *noise), max(1, *diffs, *noise)
    step = next(
        size * 10**power for power in range(309) for size in (1, 2, 5) if high - low <= 5 * size * 10**power
    )
    ticks = range(int(low // step) * step, int(np.ceil(high / step)) * step + 1, step)

    def height(years: float) -> float:
        return round(float(np.interp(years, [ticks[0], ticks[-1]], [BOTTOM, TOP])), 2)

    across = np.interp(times, [times[0], times[-1]], [LEFT, RIGHT]).round(2).tolist()
    return Course(
        points=list(zip(across, map(height, diffs), strict=True)),
        ticks=[(tick, height(tick)) for tick in ticks],
        band=(height(noise[0]), height(noise[1])) if noise else None,
    )
