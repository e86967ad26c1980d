"""Which unit a column is in. It is stated or read from the header, and never guessed."""

import re
from statistics import median

from bioclocks.errors import BioclocksError
from bioclocks.markers.dictionary import dictionary
from bioclocks.markers.evidence import Reading, particulars
from bioclocks.markers.names import read_as
from bioclocks.markers.phrases import phrases, pieces, vocabulary
from bioclocks.markers.spelling import loose_key, unit_key
from bioclocks.reading.cells import Cells
from bioclocks.reading.headers import split_unit
from bioclocks.stats.arrays import Vector

YEARS = ("y", "yr", "yrs", "year", "years")
ROWS_JUDGED = 1000
_SHORTER_TIMES = ("months", "weeks", "days")
_UREA = {"bun", "urea"}
_NUMBER = re.compile(r"[<>\s]*(\d*[.,]?\d+)\s*")


def settle_unit(name: str, stated: str | None, cells: Cells, remedy: str) -> str:
    """The unit of a dictionary marker. No statement overrides a header that says it is something else."""
    try:
        unit = header_unit(name, stated, cells.header, remedy)
    except BioclocksError as error:
        raise BioclocksError(f"{cells.where}: {error}") from None
    if not stated and (doubt := look_alike_doubt(name, cells)):
        raise BioclocksError(
            f"{cells.where}: {doubt} Check the laboratory's report.{_if_a_count(name)} "
            f"Only if it says {unit}, confirm that unit. {remedy}"
        )
    return unit


def header_unit(name: str, stated: str | None, header: str, remedy: str) -> str:
    """As stated, as the header says, or the only one in common use."""
    marker, reading = dictionary()[name], read_as(name, header)
    unit = stated or reading.unit
    if objection := _objection(name, reading, unit):
        raise BioclocksError(objection)
    if unit is None and marker.state:
        raise BioclocksError(f"state the unit of {name} ({' or '.join(marker.accepted_units)}). {remedy}")
    conversion = marker.conversion(unit or marker.unit)
    # Where we cannot read the header's unit at all, the user can.
    written = reading.unit or ""
    agrees = marker.conversion(written) == conversion if marker.knows(written) else None
    if agrees is False or (agrees is None and written and loose_key(written) in vocabulary().units):
        raise BioclocksError(f"the header says {written}, but {unit} is stated. Correct one.")
    return unit or marker.unit


def look_alike_doubt(name: str, cells: Cells) -> str | None:
    """Why a column whose header leaves it open, such as 'Lymphocytes', may not be `name`."""
    marker = dictionary()[name]
    # A percentage's first values decide for the whole file, since a later block may hold one ill person.
    remark = f"'{cells.header.strip()}' is read as {name}, in {marker.unit}"
    if not marker.bare or remark in cells.dialect.remarks or not read_as(name, cells.header).bare:
        return None
    if (middle := _median(cells)) is None:
        return None
    if marker.bare[0] <= middle <= marker.bare[1]:
        if marker.count:
            cells.dialect.remarks.append(remark)
        return None
    return _is_it_mistaken(name, middle)


def count_doubt(name: str, cells: Cells, values: Vector) -> str | None:
    """One ill person can have a percentage as low as a count. Several are doubted, even with % stated."""
    marker, present = dictionary()[name], values[values >= 0]
    if not (marker.count and marker.bare and len(present) > 1 and read_as(name, cells.header).bare):
        return None
    if (middle := median(present)) >= min(marker.bare[0], marker.median[0]):
        return None
    return f"{_is_it_mistaken(name, middle)}{_if_a_count(name)}"


def _is_it_mistaken(name: str, middle: float) -> str:
    marker = dictionary()[name]
    return f"with a median of {middle:.4g}, is this {marker.mistaken}, and not {name} in {marker.unit}?"


def _if_a_count(name: str) -> str:
    count = dictionary()[name].count
    return f" If it is a count, state the unit of {count} instead." if count else ""


def require_unit(name: str, spellings: tuple[str, ...], cells: Cells) -> None:
    """What is outside the dictionary is never converted, so its header must not give another unit."""
    given = _any_unit(cells.header)
    if given and loose_key(unit_key(given)) not in {loose_key(unit_key(unit)) for unit in spellings}:
        raise BioclocksError(f"{cells.where}: {name} must be in {spellings[-1]}, not {given}. Convert it.")


def _objection(name: str, reading: Reading, unit: str | None) -> str | None:
    rename = "Name the right column or, if the header is wrong, correct it."
    if reading.other:
        return f"'{reading.other}' in the header makes this another test than {name}. {rename}"
    if reading.name in (None, name) or (name, reading.name) == ("glucose", "fasting_glucose"):
        return None
    if particulars().get(reading.name or "") == name:  # the user can say what the header leaves open
        is_open = not reading.says("not_fasting") if reading.name == "glucose" else reading.bare
        if is_open:
            return None
    if {name, reading.name} == _UREA and unit_key(unit or "") == "mmol/l":  # both count molecules of urea
        return None
    return f"the header says that this is {reading.name}, not {name}. Give it as {reading.name}. {rename}"


def _median(cells: Cells) -> float | None:
    """Roughly, since the cells have yet to be read. Codes such as -9 and 999 are left out."""
    matches = (_NUMBER.fullmatch(str(value)) for value in cells.values.drop_null()[:ROWS_JUDGED].to_pylist())
    values = [float(match[1].replace(",", ".")) for match in matches if match]
    values = [value for value in values if value < 99]
    return median(values) if values else None


def _any_unit(header: str) -> str | None:
    written = split_unit(header)[1] or ""
    if "/" in written and not re.fullmatch(r"[dmy/]+", written, re.IGNORECASE):
        return written
    *before, last = ["", *phrases(pieces(header))]
    units = vocabulary().units.get(loose_key(last), []) if len(last) > 2 else []
    if len(units) != 1 or (before and before[-1].isdigit() and not written):  # age_12_months is a visit
        return None
    return units[0] if units[0] in _SHORTER_TIMES or ("/" in units[0] and len(before) > 1) else None
