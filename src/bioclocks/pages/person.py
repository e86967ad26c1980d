"""One person's rows of a table, each scored, in order of time."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from unicodedata import normalize

import numpy as np
import pyarrow as pa

from bioclocks.clocks.inputs import People
from bioclocks.clocks.model import Scores
from bioclocks.clocks.scorer import Scorer
from bioclocks.cohort.long.columns import find_roles
from bioclocks.cohort.long.pivot import Pivot
from bioclocks.cohort.wording import COMMAND_LINE
from bioclocks.errors import BioclocksError
from bioclocks.reading.cells import Cells
from bioclocks.reading.dates import read_dates
from bioclocks.reading.table import Block
from bioclocks.stats.arrays import Mask


@dataclass(frozen=True)
class Visit:
    """One row. `values` are as the model took them, and `censored` are cells such as '<0.2', with headers."""

    values: People
    scores: Scores
    date: Cells | None
    censored: list[str]
    label: str = ""
    time: float = 0.0

    @property
    def age(self) -> float:
        return float(self.values["age"][0])

    @property
    def bioage(self) -> float:
        return float(self.scores.age[0])

    @property
    def diff(self) -> float:
        return float(self.scores.diff[0])

    @property
    def is_scored(self) -> bool:
        return not np.isnan(self.diff)

    def value(self, name: str) -> float:
        return float(self.values[name][0])

    def extra(self, name: str) -> float:
        return float(self.scores.extras.get(name, [np.nan])[0])


@dataclass(frozen=True)
class Person:
    id: str | None
    visits: list[Visit]


def find_person(scorer: Scorer, wanted: str | None) -> Person:
    """The whole table is read, so that its units are judged just as when it is scored."""
    table, file = scorer.table, scorer.table.dialect.file
    if isinstance(table, Pivot):
        roles = {role: at for at, role in enumerate(("id", "date")) if role in table.records.roles}
    else:
        roles = find_roles(table, ["id", "date"], scorer.stated.columns, COMMAND_LINE.column)
    name_the_id = COMMAND_LINE.column.format(name="id")
    if wanted is not None and "id" not in roles:
        raise BioclocksError(f"{file} has no column of ids in which to find '{wanted}'. {name_the_id}")
    chosen = None if wanted is None else normalize("NFC", wanted.strip())
    needed, visits = scorer.source.columns_of(table), list[Visit]()
    for block in table.blocks([*roles.values(), *needed], numeric=needed):
        people, impossible = scorer.read(block)
        is_theirs = np.ones(len(people["age"]), dtype=bool)
        if "id" in roles:
            ids = block[roles["id"]].text().fill_null("").to_numpy(zero_copy_only=False)
            chosen = next(iter(ids), None) if chosen is None else chosen
            is_theirs = ids == chosen
        if wanted is None and not is_theirs.all():
            raise BioclocksError(
                f"{block[roles['id']].where} has several people, such as '{chosen}' and "
                f"'{ids[is_theirs.argmin()]}'. Choose one with --id."
            )
        # A long table without ids is one person's report, while the rows of a wide one may be anyone's.
        if not (chosen or isinstance(table, Pivot)) and len(visits) + is_theirs.sum() > 1:
            raise BioclocksError(
                f"{file} has several rows, and no id to say whose they are. Add one. {name_the_id}"
            )
        if "date" in roles and is_theirs.any():
            with suppress(BioclocksError):  # anyone's date may show whether the day comes first
                read_dates(block[roles["date"]])
        visits += _visits(scorer, block, roles.get("date"), people, impossible, is_theirs)
    scorer.translate.finish()
    if not visits:
        where = f", column '{table.names[roles['id']].strip()}'," if "id" in roles else ""
        raise BioclocksError(
            f"{file}{where} has nobody with the id '{wanted}'. Give it as it is written there."
        )
    return Person(chosen or None, _in_order(visits, file))


def _visits(
    scorer: Scorer, block: Block, date: int | None, people: People, impossible: dict[str, Mask], rows: Mask
) -> Iterator[Visit]:
    model = scorer.models[0]
    view, needed = model.view(people), scorer.source.columns_of(scorer.table)
    for row in np.flatnonzero(rows):
        values = {name: column[[row]] for name, column in view.items()}
        scores = model.score(values, True, {name: mask[[row]] for name, mask in impossible.items()})
        texts = {block[at].header.strip(): str(block[at].values[row].as_py()).strip() for at in needed}
        censored = [f"{header} {text}" for header, text in texts.items() if text.startswith(tuple("<>≤≥"))]
        yield Visit(values, scores, None if date is None else block[date].take(pa.array([row])), censored)


def _in_order(visits: list[Visit], file: str) -> list[Visit]:
    """By date, or else by the visit's number, or else by age. The order of the rows is never trusted."""
    for place in (_by_date, _by_number, _by_age):
        with suppress(BioclocksError):
            placed = sorted(map(place, visits), key=lambda visit: visit.time)
            times = [visit.time for visit in placed]
            if not np.isnan(times).any() and (np.diff(times) > 0).all():
                return placed
    if len(visits) == 1:
        return visits
    remedy = f"Give each a date of its own, written as 2024-01-31. {COMMAND_LINE.column.format(name='date')}"
    dates = ", ".join(f"'{visit.date.text()[0].as_py() or ''}'" for visit in visits[:5] if visit.date)
    raise BioclocksError(
        f"{file} has {len(visits)} rows for this person, which cannot be put in order of time"
        f"{f' ({dates})' if dates else ''}. {remedy}"
    )


def _by_date(visit: Visit) -> Visit:
    day = read_dates(visit.date)[0] if visit.date else np.nan
    return replace(visit, time=day, label=str(visit.date.text()[0]) if visit.date else "")


def _by_number(visit: Visit) -> Visit:
    """A longer number, or a decimal, may be a date in a spelling that does not sort."""
    if not (visit.date and re.fullmatch(r"-?\d{1,4}", str(visit.date.text()[0]))):
        return replace(visit, time=np.nan)
    return replace(
        visit, time=visit.date.numbers()[0], label=f"{visit.date.header.strip()} {visit.date.text()[0]}"
    )


def _by_age(visit: Visit) -> Visit:
    written = visit.date.text()[0].as_py() if visit.date else None
    return replace(visit, time=visit.age, label=written or f"age {round(visit.age, 1):g}")
