"""Rows of totals, means and the like in a table, which are not people."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import prod, sqrt

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bioclocks.reading.arrow import from_numbers, to_numbers
from bioclocks.reading.cells import MISSING, clean
from bioclocks.stats.arrays import Index, Mask, Vector

LEFT_OUT = "rows of totals or means, left out"
LONGEST_FOOTER = 10
COLUMNS_JUDGED = 100
ROWS_GLANCED_AT = 2000
# A row is no person if the chance that one would so match the columns' sums or means is below this.
LABELLED_CHANCE, UNLABELLED_CHANCE = 1e-3, 1e-5
# What a gap adds to that evidence, in a column that every row above fills.
GAP_CHANCE = 1e-3
_LABEL = re.compile(
    r"((grand|column|overall|sample|group) )?"
    r"(totals?|sums?|means?|averages?|avg|overall|median|sd|std|st(an)?d(ard)?\.? ?dev(iation)?"
    r"|minimum|maximum|count|summe|gesamt|mittelwert|moyenne|promedio|합계|총계|평균|合计|总计|合計|平均值?)"
    r"( ?\(.*\)| of .*| values?)? ?:?"
)
# These could be an id or a name, so they count only beside another label.
_SHORT_LABEL = re.compile(r"(n|min|max|se|sem|iqr|range) ?:?")
_SUBTOTAL = rf"^\s*({_LABEL.pattern}|sub-? ?totals?\b.*|.* (total|average))\s*$"
_NUMBER = r"^[+-]?([0-9]{1,30}(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]{1,2})?$"

Arrays = Sequence[pa.Array]
# Cells, and the position of each of their rows in the table.
Part = tuple[Arrays, Index]


@dataclass(frozen=True)
class _Sums:
    """Of some rows of one column."""

    filled: int = 0
    with_digits: int = 0
    count: int = 0
    total: float = 0
    squares: float = 0

    def plus(self, cells: pa.Array, decimal: str) -> "_Sums":
        text, numbers = _text(cells), _numbers(cells, decimal)
        return _Sums(
            self.filled + len(text) - text.null_count,
            self.with_digits + pc.match_substring_regex(text, r"\d").true_count,
            self.count + len(numbers),
            self.total + float(numbers.sum()),
            self.squares + float(np.square(numbers).sum()),
        )

    @property
    def mean(self) -> float:
        return self.total / self.count

    @property
    def sd(self) -> float:
        return sqrt(max(self.squares / self.count - self.mean**2, 0))

    @property
    def varies(self) -> bool:
        return self.count > 1 and self.sd > 1e-6 * abs(self.mean)

    def chance(self, number: float, rounding: float) -> float | None:
        """That a person would be as near the sum or the mean as `number` is, or None if it is neither."""
        if abs(number - self.mean) <= rounding + 1e-6 * abs(self.mean):
            return min(1, max(rounding / self.sd, 1e-4) if self.count > 9 else max(rounding / self.sd, 0.2))
        # A sheet adds up more digits than it shows.
        if abs(number - self.total) <= rounding + 1e-3 * abs(self.total):
            return 1e-3 if abs(number - self.mean) > 4 * self.sd else 1
        return None


@dataclass(frozen=True)
class _Row:
    """`numbers` have each its rounding. `texts` are the other filled cells. Both are by column."""

    numbers: dict[int, tuple[float, float]]
    texts: dict[int, str]

    def label(self, pattern: re.Pattern[str]) -> int | None:
        """The column of its label, which is its first text."""
        column, text = next(iter(self.texts.items()), (None, ""))
        return column if pattern.fullmatch(text) else None

    @property
    def is_labelled(self) -> bool:
        return self.label(_LABEL) is not None or self.label(_SHORT_LABEL) is not None

    def is_a_summary(self, above: Sequence[_Sums], rows: int, labels: Sequence[re.Pattern[str]]) -> bool:
        """A label is enough among ids or numbers. Among words, Sum is a surname and Average an answer."""
        label = next((column for column in map(self.label, labels) if column is not None), None)
        if self.texts and label is None:
            return False
        is_first = label is not None and label < min(self.numbers, default=len(above))
        if label is not None and is_first and above[label].with_digits >= 0.9 * above[label].filled > 0:
            return True
        chances = [above[i].chance(*number) for i, number in self.numbers.items() if above[i].varies]
        agreeing = [chance for chance in chances if chance is not None]
        filled = self.numbers.keys() | self.texts.keys()
        has_a_gap = any(sums.filled == rows for i, sums in enumerate(above) if i not in filled)
        chance = prod(agreeing) * (GAP_CHANCE if has_a_gap else 1)
        if label is not None and len(self.texts) == 1:
            return 2 * len(agreeing) > len(chances) and chance <= LABELLED_CHANCE
        return len(agreeing) == len(chances) > 1 and chance <= UNLABELLED_CHANCE


def _last_rows(arrays: Arrays, decimal: str) -> list[_Row]:
    rows = [_Row({}, {}) for _ in range(min(len(arrays[0]), LONGEST_FOOTER))]
    for column, array in enumerate(arrays):
        cells = array[len(array) - len(rows) :]
        for row, text in zip(rows, _as_programs_write(cells, decimal).to_pylist(), strict=True):
            if re.match(_NUMBER, text or ""):
                row.numbers[column] = float(text), 0.5 * 10.0 ** -len(text.partition(".")[2])
            elif clean(text) not in MISSING and not text.startswith("#"):  # the mean of words is #DIV/0!
                row.texts[column] = clean(text)
    return rows


def footer_rows(last: Arrays, whole: Callable[[], Iterable[Part]], decimal: str) -> list[int]:
    """`last` are some columns of the last rows. The `whole` is read only if they raise the question."""
    if not _may_have_a_footer(last[:COLUMNS_JUDGED], decimal):
        return []
    above: list[_Sums] = []
    tail: list[tuple[int, Arrays]] = []
    rows = 0

    def add(arrays: Arrays) -> None:
        nonlocal above, rows
        above = [
            sums.plus(a, decimal) for sums, a in zip(above or [_Sums()] * len(arrays), arrays, strict=True)
        ]
        rows += len(arrays[0])

    for arrays, positions in whole():
        body = max(len(positions) - LONGEST_FOOTER, 0)
        add([array[:body] for array in arrays])
        tail += [(int(positions[i]), [a[i : i + 1] for a in arrays]) for i in range(body, len(positions))]
        while len(tail) > LONGEST_FOOTER:
            add(tail.pop(0)[1])
    judged = [(position, _last_rows(arrays, decimal)[0]) for position, arrays in tail]
    for start, (_, first) in enumerate(judged):
        # A note under the totals has no numbers.
        footer = {position: row for position, row in judged[start:] if row.numbers or row.is_labelled}
        is_named = any(row.label(_LABEL) is not None for row in footer.values())
        labels = [_LABEL, _SHORT_LABEL] if is_named else [_LABEL]
        if first.is_a_summary(above, rows, labels) and all(
            row.is_labelled or row.is_a_summary(above, rows, labels) for row in footer.values()
        ):
            return list(footer)
        add(tail[start][1])
    return []


def subtotals(first_column: pa.Array) -> Mask:
    """Above the footer only a label shows one, and only among ids, which have digits."""
    none = np.zeros(len(first_column), bool)
    if not pa.types.is_string(first_column.type) or not pc.ascii_is_decimal(first_column).false_count:
        return none
    labelled = pc.match_substring_regex(first_column, _SUBTOTAL, ignore_case=True)
    if not labelled.true_count:
        return none
    has_digits = pc.match_substring_regex(first_column.filter(pc.invert(labelled)), r"\d")
    is_of_ids = has_digits.true_count > 9 * has_digits.false_count
    return np.asarray(labelled.fill_null(False)) if is_of_ids else none


def names_a_summary(text: str) -> bool:
    return bool(_LABEL.fullmatch(clean(text)))


def _may_have_a_footer(arrays: Arrays, decimal: str) -> bool:
    length = len(arrays[0])
    rows = dict(enumerate(_last_rows(arrays, decimal), start=max(length - LONGEST_FOOTER, 0)))
    if any(row.label(_LABEL) is not None for row in rows.values()):
        return True
    end = max((i for i, row in rows.items() if row.numbers), default=0)
    if not end or rows[end].texts:
        return False
    # Both a row of sums and a row of means may be there, and the first would spoil the sample.
    stop = max(end - 1, min(end, 2))
    sample = from_numbers(np.arange(0.0, stop, 1 + stop // ROWS_GLANCED_AT)).cast(pa.int64())
    odd = []
    for column, (number, rounding) in rows[end].numbers.items():
        if (sums := _Sums().plus(arrays[column].take(sample), decimal)).varies:
            is_central = abs(number - sums.mean) <= rounding + sums.sd * (0.25 + 2 / sums.count)
            odd.append(is_central or abs(number) >= abs(sums.total))
    return 2 * sum(odd) > len(odd)


def _text(cells: pa.Array) -> pa.Array:
    try:
        return pc.utf8_trim_whitespace(cells.cast(pa.string()))
    except pa.ArrowException:  # a list, or bytes
        return pa.nulls(len(cells), pa.string())


def _as_programs_write(cells: pa.Array, decimal: str) -> pa.Array:
    """With a decimal point, and with no separators of thousands."""
    text = _text(cells)
    if not pa.types.is_string(cells.type):
        return text
    thousands = "[.' ]" if decimal == "," else "[,' ]"
    return pc.replace_substring(pc.replace_substring_regex(text, thousands + r"(\d{3})", r"\1"), ",", ".")


def _numbers(cells: pa.Array, decimal: str) -> Vector:
    text = _as_programs_write(cells, decimal)
    numbers = text.filter(pc.match_substring_regex(text, _NUMBER))
    return to_numbers(numbers.cast(pa.float64())) if len(numbers) else np.zeros(0)
