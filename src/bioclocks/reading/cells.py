"""One column of a block of rows, and how its cells become numbers, codes or text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import isfinite, nan, sqrt
from typing import Any, NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bioclocks.errors import BioclocksError
from bioclocks.reading.arrow import as_typed, from_numbers, from_texts, to_numbers
from bioclocks.stats.arrays import Index, Mask, Vector

MISSING = {"", "na", "n/a", "n.a", "#n/a", "nan", "null", "none", "missing", "<na>", "-", "--", "–", "—", "?"}
# Block after block holds the same values, so this many are parsed only once.
REMEMBERED = 2**16

# As R, and SAS and Stata, write a missing number.
_USUAL_GAPS = from_texts(["NA", "."], np.arange(2, dtype=np.int32))
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
_PERCENTAGE = re.compile(r"(?i)%|pct|percent")
_BEYOND_LIMIT = re.compile(r"([<>≤≥])=?\s*(.+)")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
# A space, a second group or a decimal part shows what the separator is.
_SURELY_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?=[ ']|.\d{3}\D)([.,' ])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_SURELY_DECIMAL = re.compile(r"\s*[<>+-]?(?![1-9]\d{0,2}[.,]\d{3}\s*$)\d+([.,])\d+\s*")


class BadCell(Exception):
    """Raised with what is wrong with a value; `Cells` adds where it is."""


def clean(value: object) -> str:
    """Lower case, plain digits and letters, and no stray spaces or final full stop."""
    text = "" if value is None else unicodedata.normalize("NFKC", str(value))
    return text.replace("−", "-").strip().casefold().removesuffix(".")


def code(value: object) -> str:
    """One spelling of a category's code: 1, '1.0' and '001' are the same, as are 'M' and ' m'."""
    return _code("" if value is None else str(value))


@lru_cache(REMEMBERED)
def _code(spelling: str) -> str:
    text = clean(spelling)
    return format(float(text), ".15g") if _NUMBER.fullmatch(text) and "," not in text else text


def _listed(values: pa.Array) -> list[Any]:
    """Dates as text, which is quicker, and holds those beyond Python's calendar."""
    return (values.cast(pa.string()) if pa.types.is_date(values.type) else values).to_pylist()


@dataclass
class Dialect:
    """What is known of how one file spells things, and a count of what reading it changed."""

    file: str
    decimal: str = "."
    day_first: bool | None = None
    counts: Counter[str] = field(default_factory=Counter)
    # Once the file has been read to its end. Only this can show a user that it was cut between two rows.
    rows_read: int = 0
    # Choices that reading made and the user should see, such as the encoding or the sheet.
    remarks: list[str] = field(default_factory=list)

    def learn_decimal_mark(self, columns: Sequence[pa.Array]) -> None:
        rows = min(1000, 1 + 200_000 // max(len(columns), 1))
        heads = [column[:rows] for column in columns if pa.types.is_string(column.type)]
        has_commas = any(pc.match_substring(head, ",").true_count for head in heads)
        texts = (text or "" for head in heads if has_commas for text in head.to_pylist())
        matches = map(_SURELY_DECIMAL.fullmatch, texts)
        marks = Counter(match[1] for match in matches if match)
        self.decimal = "," if marks[","] > marks["."] else "."


@dataclass(frozen=True)
class Cells:
    values: pa.Array
    header: str
    rows: Index
    dialect: Dialect
    _counted: set[str] = field(default_factory=set, init=False)

    @property
    def where(self) -> str:
        return f"{self.dialect.file}, column '{self.header.strip()}'"

    def quote(self, position: int) -> str:
        value = _listed(self.values[position : position + 1])[0]
        return f"{self.where}, row {self.rows[position]}: '{'' if value is None else value}'"

    def fail(self, position: int, problem: str) -> NoReturn:
        raise BioclocksError(f"{self.quote(position)} {problem}")

    def refuse(self, wrong: Mask, problem: str) -> None:
        if wrong.any():
            self.fail(int(wrong.argmax()), problem)

    def take(self, positions: pa.Array) -> "Cells":
        """The cells at `positions`, and an empty cell for each null."""
        return replace(self, values=self.values.take(positions), rows=self.rows[positions.fill_null(0)])

    def distinct(self) -> tuple[list[Any], Index]:
        values = self.values
        if pa.types.is_float32(values.type):
            values = from_numbers(as_typed(to_numbers(values.cast(pa.float64()))))
        elif pa.types.is_nested(values.type):  # which Arrow cannot compare
            values = pa.array(
                [None if cell is None else str(cell) for cell in values.to_pylist()], pa.string()
            )
        encoded = values.dictionary_encode(null_encoding="encode")
        return _listed(encoded.dictionary), np.asarray(np.from_dlpack(encoded.indices), np.int32)

    def convert(
        self, rule: Callable[[Any], float], missing: Sequence[object] = (), keep: Collection[str] = ()
    ) -> Vector:
        """Apply `rule` once to each distinct value that is not missing. Codes in `keep` never are."""
        distinct, positions = self.distinct()
        absent = MISSING.difference(keep) | set(map(code, missing))
        results = np.full(len(distinct), nan)
        for index, value in enumerate(distinct):
            try:
                if code(value) not in absent:
                    results[index] = rule(value)
            except BadCell as problem:
                self.fail(int((positions == index).argmax()), str(problem))
        return results[positions]

    def lookup(
        self,
        meanings: dict[Any, float],
        problem: str,
        missing: Sequence[object] = (),
        otherwise: float | None = None,
    ) -> Vector:
        """The meaning of each code. One that is not listed means `otherwise`, or is refused."""
        known = {code(key): meaning for key, meaning in meanings.items()}

        def meaning(value: object) -> float:
            if (found := known.get(code(value), otherwise)) is None:
                raise BadCell(problem)
            return found

        return self.convert(meaning, missing, keep=known)

    def recoded(self, replacements: dict[str, float]) -> "Cells":
        """With some texts, such as a top-coded '90+', replaced by numbers."""
        distinct, positions = self.distinct()
        known = {code(text): str(number) for text, number in replacements.items()}
        texts = [known.get(code(value), None if value is None else str(value)) for value in distinct]
        return replace(self, values=pa.array(texts, pa.string()).take(positions))

    def numbers(self, missing: Sequence[object] = (), laboratory: bool = False) -> Vector:
        """In a laboratory column <x is read as x / sqrt(2) and >x as x, and both are counted."""
        numbers = self._plain_numbers()
        if numbers is None:
            numbers = self.convert(lambda value: self._number(clean(value), laboratory), missing)
            if laboratory:
                beyond = self.convert(lambda value: bool(_BEYOND_LIMIT.fullmatch(clean(value)))) == 1
                self.count(f"{self.header.strip()}: beyond a detection limit", beyond)
        if codes := [
            float(text) for text in map(code, missing) if _NUMBER.fullmatch(text) and "," not in text
        ]:
            numbers = np.where(self._coded(numbers, codes), nan, numbers)
        self.refuse(np.isinf(numbers), "is not a finite number. Correct it, or leave the cell empty.")
        return numbers

    def text(self) -> pa.Array:
        """Trimmed text, null where empty. Whole numbers lose their '.0', and '007' stays '007'."""
        values = self.values
        if pa.types.is_floating(values.type):
            with suppress(pa.ArrowInvalid):  # unless all are whole
                values = values.cast(pa.int64())
        if not pa.types.is_string(values.type):
            return values.cast(pa.string())
        text = pc.utf8_trim_whitespace(values)
        if pc.string_is_ascii(text).false_count:
            text = pc.utf8_normalize(text, "NFC")
        if pc.any(pc.ends_with(text, "0")).as_py():
            text = pc.replace_substring_regex(text, r"^(\d+)\.0+$", r"\1")
        return pc.if_else(pc.equal(text, ""), None, text)

    def count(self, note: str, rows: Mask) -> None:
        """Once only, since several models can read the same cells."""
        if note not in self._counted:
            self._counted.add(note)
            self.dialect.counts[note] += int(rows.sum())

    def _coded(self, numbers: Vector, codes: list[float]) -> Mask:
        """A code that was ever stored in 32 bits, as Stata's are, has lost digits: 99.9 is 99.900002."""
        single = pa.types.is_float32(self.values.type)
        found = np.isin(numbers, codes)
        if blurred := [number for number in codes if single or number % 1]:
            with np.errstate(over="ignore"):
                found |= np.isin(numbers.astype(np.float32), np.array(blurred, np.float32))
        return found

    def _plain_numbers(self) -> Vector | None:
        """The fast path: every cell is empty or is a number as programs write them."""
        if self.dialect.decimal == "," and pa.types.is_string(self.values.type):
            return None
        values = self.values
        if pa.types.is_string(values.type) and (gaps := pc.is_in(values, _USUAL_GAPS)).true_count:
            values = pc.if_else(gaps, pa.nulls(len(values), pa.string()), values)
        try:
            numbers = to_numbers(values.cast(pa.float64(), safe=False))
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            return None
        return as_typed(numbers) if pa.types.is_float32(self.values.type) else numbers

    def _number(self, text: str, laboratory: bool) -> float:
        if laboratory and (beyond := _BEYOND_LIMIT.fullmatch(text)):
            return self._number(beyond[2], False) / (sqrt(2) if beyond[1] in "<≤" else 1)
        if text.endswith("%") and _PERCENTAGE.search(self.header):
            text = text[:-1].rstrip()
        if grouped := _SURELY_THOUSANDS.fullmatch(text):
            text = text.replace(grouped[1], "")
        if not _NUMBER.fullmatch(text) or not isfinite(number := float(text.replace(",", "."))):
            raise BadCell("is not a number. Correct it, or leave the cell empty.")
        if (mark := _MAYBE_THOUSANDS.fullmatch(text)) and mark[1] != self.dialect.decimal:
            raise BadCell("may be a decimal or a number of thousands. Save it without thousands separators.")
        return number
