"""Which column of a long table is which."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa

from bioclocks.errors import BioclocksError
from bioclocks.reading.cells import Cells
from bioclocks.reading.footer import names_a_summary
from bioclocks.reading.headers import Headers, header_key
from bioclocks.reading.table import Block, Table, no_such_column

# The usual headers of each role, the likeliest first.
USUAL = {
    "id": [
        *("patient id", "patient", "person id", "person", "subject id", "subject", "participant id"),
        *("participant", "patid", "pid", "usubjid", "subjid", "mrn", "eid", "seqn", "record id", "id"),
    ],
    "date": [
        *("collection date", "date collected", "collected", "specimen date", "sample date", "test date"),
        *("measurement date", "observation date", "event date", "event dt", "obsdate", "charttime", "lbdtc"),
        *("diagnosis date", "visit date", "date", "datetime", "result date", "start", "visit", "days", "day"),
    ],
    "test": [
        *("loinc", "loinc code", "test", "test name", "analyte", "component", "lbtest", "parameter"),
        *("marker", "biomarker", "test code", "code", "variable", "item", "name", "description"),
    ],
    "code": ["code", "icd10", "icd code", "icd", "diagnosis", "diag icd10", "event", "condition"],
    "value": [
        *("value", "result", "result value", "test result", "test value", "lab value", "value as number"),
        *("numeric value", "valuenum", "lborres", "measurement"),
    ],
    "unit": [
        *("unit", "units", "result unit", "result units", "unit of measure", "uom", "valueuom"),
        *("lborresu", "test unit", "value unit", "unit source value"),
    ],
    "specimen": [
        "specimen",
        "specimen type",
        "specimen source",
        "sample type",
        "material",
        "fluid",
        "lbspec",
    ],
    "status": ["result status", "observation status", "status"],
    "comparator": ["comparator", "value comparator", "operator", "result operator", "result modifier"],
}
# Beside the tests of a laboratory's report, these hold no one's results.
_ABOUT_THE_TEST = re.compile(
    r".*(ref|range|normal|optimal|flag|note|comment|categor|panel|status|method|code|loinc).*|low|high"
)
_LIKE_A_DATE = re.compile(r"\d{4}|\d+[-/.]\d+[-/.]\d+")


def find_roles(
    table: Table, roles: Sequence[str], named: Mapping[str, str | None], remedy: str
) -> dict[str, int]:
    """The position of each role that has a column. `remedy` is formatted with the role's `name`."""
    found: dict[str, int] = {}
    for role in sorted(roles, key=lambda role: not named.get(role)):
        if name := named.get(role):
            found[role] = table.require(name, remedy.format(name=role))[0]
        elif positions := [
            i for header in USUAL[role] for i in table.headers.like(header) if i not in found.values()
        ]:
            found[role] = positions[0]
    return found


def require_roles(table: Table, found: Mapping[str, int], roles: Sequence[str], remedy: str) -> None:
    for role in (role for role in roles if role not in found):
        no_such_column(table.dialect.file, role, table.names, remedy.format(name=role))


def column_of_tests(block: Block, is_wanted: Callable[[str], object]) -> tuple[int, int]:
    """The column that names the most wanted tests, and how many. A LOINC code is surer than a description."""

    def merit(position: int) -> tuple[int, bool]:
        values = block[position].values
        texts = values.unique().drop_null()[:2000].to_pylist() if pa.types.is_string(values.type) else []
        names = [text for text in texts if not re.fullmatch(r"[\d.,<>\s]+", text)]
        is_loinc = any(re.fullmatch(r"\d+-\d", name) for name in names)
        return len(set(filter(None, map(is_wanted, names)))), is_loinc

    merits = {position: merit(position) for position in block}
    best = max(merits, key=merits.__getitem__)
    return best, merits[best][0]


class Melted(Table):
    """Tests down the side, with dates or people across, as a row for each test and column."""

    def __init__(self, table: Table, roles: Mapping[str, int]) -> None:
        self.table, self.dialect = table, table.dialect
        self.kept = {role: roles[role] for role in ("id", "test", "unit") if role in roles}
        self.kept |= find_roles(table, ["specimen"], {}, "")
        others = [i for i, name in enumerate(table.names) if name.strip() and i not in self.kept.values()]
        self.across = [i for i in others if not _ABOUT_THE_TEST.fullmatch(header_key(table.names[i]))]
        while len(self.across) > 2 and names_a_summary(table.names[self.across[-1]]):
            self.across.pop()
        if not self.across:
            raise BioclocksError(
                f"{self.dialect.file} names tests, but has no column of results beside them."
            )
        if skipped := [table.names[i].strip() for i in others if i not in self.across]:
            self.dialect.remarks.append(f"Not results, and not used: {', '.join(skipped)}")
        are_dates = all(
            _LIKE_A_DATE.search(table.names[i]) and not table.names[i].isdigit() for i in self.across
        )
        self.names = ["date" if are_dates or "id" in roles else "id", "value", *self.kept]
        self.headers = Headers(self.dialect.file, self.names)
        self.roles = {name: position for position, name in enumerate(self.names)}
        if len({table.names[i].strip() for i in self.across}) < len(self.across):
            raise BioclocksError(
                f"{self.dialect.file} has two columns of results under one header. Rename one."
            )

    def blocks(self, columns: Sequence[int], numeric: Sequence[int] | None = None) -> Iterator[Block]:
        for block in self.table.blocks([*self.kept.values(), *self.across], self.across):
            rows, copies = block[self.across[0]].rows, len(self.across)
            labels = pa.array([self.table.names[i].strip() for i in self.across])
            arrays = [
                labels.take(np.repeat(np.arange(copies), len(rows))),
                pa.concat_arrays([block[i].values.cast(pa.string()) for i in self.across]),
                *(pa.concat_arrays([block[i].values] * copies) for i in self.kept.values()),
            ]
            yield {i: Cells(arrays[i], self.names[i], np.tile(rows, copies), self.dialect) for i in columns}
