"""Who is in a study: conditions such as 'age >= 40', which are parsed and never run as code."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bioclocks.errors import BioclocksError, did_you_mean
from bioclocks.reading.cells import code
from bioclocks.stats.arrays import Mask

_ORDERINGS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NAME, _NUMBER = r"[A-Za-z0-9][\w-]*", r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_VALUE = r"""(?:"[^"]*"|'[^']*'|[^\s"'\[\],<>=!&|][^"'\[\],<>=!&|]*?)"""
_COMPARISON = re.compile(
    rf"(?:(?P<low>{_NUMBER})\s*(?P<above><=?)\s*)?(?P<name>{_NAME}?)\s*(?P<sign>[<>]=?)\s*(?P<number>{_NUMBER})"
)
_EQUALITY = re.compile(rf"(?P<name>{_NAME}?)\s*(?P<sign>==?|!=)\s*(?P<values>{_VALUE})")
_MEMBERSHIP = re.compile(
    rf"(?P<name>{_NAME})\s+(?P<sign>in|not in)\s*\[(?P<values>\s*{_VALUE}(?:\s*,\s*{_VALUE})*\s*)\]"
)
_PRESENCE = re.compile(rf"(?P<name>{_NAME})\s+(?P<sign>is|is not)\s+missing")
_OUTSIDE_QUOTES = r"""(?=(?:[^"']|"[^"]*"|'[^']*')*$)"""
_YES_NO = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


@dataclass(frozen=True)
class Test:
    name: str
    sign: str
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class Condition:
    """It holds where all the tests of any of its `alternatives` do. A missing value passes no comparison."""

    text: str
    alternatives: tuple[tuple[Test, ...], ...]
    where: str = "study.include"

    @classmethod
    def parse(cls, text: str) -> "Condition":
        if re.search(rf"\sand\s{_OUTSIDE_QUOTES}", text):
            raise ValueError(f"in '{text}', give each part of an 'and' as an entry of its own.")
        parts = re.split(rf"\s+or\s+{_OUTSIDE_QUOTES}", text.strip())
        return cls(text.strip(), tuple(_tests(part) for part in parts))

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(test.name for tests in self.alternatives for test in tests))

    @property
    def required(self) -> list[str]:
        """The variables that everyone who meets it has."""
        known = [{test.name for test in tests if test.sign != "is"} for tests in self.alternatives]
        return sorted(set.intersection(*known))

    def holds(self, variables: pd.DataFrame) -> Mask:
        found = np.zeros(len(variables), dtype=bool)
        for tests in self.alternatives:
            found |= np.all([self._passes(test, variables[test.name]) for test in tests], axis=0)
        return found

    def _passes(self, test: Test, values: pd.Series) -> Mask:
        known = values.notna().to_numpy()
        if test.sign in ("is", "is not"):
            return known if test.sign == "is not" else ~known
        if test.sign in _ORDERINGS:
            numbers = self._numbers(test, values)
            return _ORDERINGS[test.sign](numbers, numbers.dtype.type(test.values[0]))
        return known & (self._is_among(test, values) == (test.sign in ("=", "==", "in")))

    def _numbers(self, test: Test, values: pd.Series) -> np.ndarray:
        """A survey's years are levels, and can still be compared."""
        if pd.api.types.is_float_dtype(values):
            return values.to_numpy()
        try:
            return values.astype(object).where(values.notna(), np.nan).to_numpy().astype(float)
        except ValueError:
            raise self._refusal(
                f"{test.name} has levels, not numbers. List them: {test.name} in [a, b]."
            ) from None

    def _is_among(self, test: Test, values: pd.Series) -> Mask:
        if pd.api.types.is_numeric_dtype(values):
            numbers = self._numbers(test, values)
            try:
                wanted = [_YES_NO.get(value.lower(), value) for value in test.values]
                return np.isin(numbers, np.array(wanted, dtype=numbers.dtype))
            except ValueError:
                raise self._refusal(f"{test.name} is a number, or 1 for yes and 0 for no.") from None
        levels = {code(str(level)): level for level in pd.Categorical(values).categories}
        for value in (value for value in test.values if code(value) not in levels):
            hint = did_you_mean(value, map(str, levels.values()))
            hint = hint or f" Its levels are: {', '.join(map(str, list(levels.values())[:12]))}."
            raise self._refusal(f"nobody's {test.name} is '{value}'.{hint}")
        return values.isin([levels[code(value)] for value in test.values]).to_numpy(dtype=bool)

    def _refusal(self, problem: str) -> BioclocksError:
        return BioclocksError(f"{self.where}: in '{self.text}', {problem}")


def _tests(text: str) -> tuple[Test, ...]:
    if found := _COMPARISON.fullmatch(text):
        test = Test(found["name"], found["sign"], (found["number"],))
        if not found["low"]:
            return (test,)
        if found["sign"].startswith("<"):
            return Test(found["name"], found["above"].replace("<", ">"), (found["low"],)), test
    elif found := _PRESENCE.fullmatch(text):
        return (Test(found["name"], found["sign"]),)
    elif found := _EQUALITY.fullmatch(text) or _MEMBERSHIP.fullmatch(text):
        values = (value.strip() for value in re.split(rf",{_OUTSIDE_QUOTES}", found["values"]))
        unquoted = tuple(value[1:-1] if value[0] in "\"'" else value for value in values)
        return (Test(found["name"], found["sign"], unquoted),)
    raise ValueError(
        f"'{text}' is not a condition. Write such as: age >= 40, 40 <= age < 80, sex == female, "
        "smoking in [never, former], or income is not missing."
    )
