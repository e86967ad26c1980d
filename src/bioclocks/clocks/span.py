"""The range of some people's values, told without anyone's own minimum or maximum."""

import numpy as np

from bioclocks.stats.arrays import Vector

# Nothing that leaves a study rests on fewer people.
FEWEST = 5


def span(values: Vector, fewest: int = FEWEST) -> tuple[float, float]:
    """From the `fewest`-th lowest to the `fewest`-th highest, each rounded unless that many share it."""
    rank = min(fewest - 1, (len(values) - 1) // 2)
    # NumPy finds one rank several times as fast as two at once.
    low, high = (float(np.partition(values, place)[place]) for place in (rank, -1 - rank))
    digits = -int(np.floor(np.log10(((high - low) or abs(high) or 1) / 20)))
    ends = 0.0 - _upper_end(-values, -low, digits, fewest), _upper_end(values, high, digits, fewest)
    return min(ends), max(ends)


def _upper_end(values: Vector, end: float, digits: int, fewest: int) -> float:
    if (values == end).sum() >= fewest:
        return float(end)
    steps = np.ceil(round(end * 10.0**digits, 6))
    # Rounding outwards can land on the very value that it is to hide.
    steps -= np.isclose(steps, values.max() * 10.0**digits, rtol=0, atol=1e-4)
    return round(float(steps) / 10.0**digits, digits)


def narrowed(ends: tuple[float, float], values: Vector, fewest: int) -> tuple[float, float]:
    """A span within `ends`, for a custodian who asks for more than five people beyond each."""
    return span(values[(values >= ends[0]) & (values <= ends[1])], fewest)
